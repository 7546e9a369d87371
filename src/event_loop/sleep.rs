//! Waiting for work, on either clock.

use std::time::Duration;

use super::shared::{flag, stamp_of};
use super::simulation::{Simulation, Turn};
use super::{Context, Policy};
use crate::trace::Time;

const GRACE_CHECK_INTERVAL: Duration = Duration::from_millis(1);

impl Context {
    /// Calls `hook`, on the waker's thread, whenever the loop must be woken. It should only signal:
    /// post an event to a UI toolkit, say.
    ///
    /// # Panics
    ///
    /// If the loop already has a hook.
    pub fn set_wake_hook(&self, hook: impl Fn() + Send + Sync + 'static) {
        assert!(
            self.shared().inbox.bell().set_hook(Box::new(hook)),
            "the loop already has a wake hook"
        );
    }

    /// On the virtual clock, empties the queue into `early`. Returns the first arrival's time.
    pub(super) fn sort_arrivals(&self) -> Option<Time> {
        let (mut batch, mut early) = (self.0.batch.borrow_mut(), self.0.early.borrow_mut());
        self.shared().inbox.take(&mut batch);
        early.extend(batch.drain(..).filter_map(|task| Some((stamp_of(&task)?, task))));
        early.first_key_value().map(|(stamp, _)| stamp.time)
    }

    /// Holds the current task up for `duration`, as a synchronous call would. A halt, or the end of
    /// a quitting loop's grace, cuts it short.
    pub fn block_for(&self, duration: Duration) {
        let (start, end) = (self.now(), self.now() + duration);
        while self.now() < end && !self.is_halted() {
            let left = end - self.now();
            let slice = if self.is_quitting() { left.min(GRACE_CHECK_INTERVAL) } else { left };
            if self.is_virtual() {
                let until_quit = self.shared().quit_time() - self.now();
                // Growing strides notice another loop's halt soon, and still get through any wait.
                let stride = GRACE_CHECK_INTERVAL.max((self.now() - start) / 16).min(slice);
                self.spend(if until_quit.is_zero() { stride } else { stride.min(until_quit) });
            } else {
                self.scheduler().park(Some(slice));
            }
            self.check_grace();
        }
    }

    /// Sleeps until something arrives, the loop is roused, or `deadline` comes.
    pub(super) fn sleep(&self, policy: &mut impl Policy, deadline: Option<Time>) {
        match &self.shared().family.simulation {
            Some(_) if self.chooser().is_some_and(|chooser| self.oversleep(chooser, deadline)) => {}
            Some(simulation) => self.sleep_in(simulation, policy, deadline),
            None => self.sleep_for_real(policy, deadline),
        }
    }

    fn sleep_for_real(&self, policy: &mut impl Policy, deadline: Option<Time>) {
        let inbox = &self.shared().inbox;
        let timeout = deadline.map(|deadline| deadline - self.now());
        // With a deadline this close, yielding to a busy neighbour could only make the loop late.
        let may_linger = timeout.is_none_or(|timeout| timeout.as_millis() >= 5);
        if !(may_linger && inbox.linger()) && inbox.queue().prepare_to_sleep() {
            policy.block(self.scheduler(), timeout);
        }
    }

    fn sleep_in(&self, simulation: &Simulation, policy: &mut impl Policy, deadline: Option<Time>) {
        let shared = self.shared();
        let was_quitting = self.is_quitting();
        let mut wake = deadline.unwrap_or(Time::NEVER);
        loop {
            wake = wake.min(self.sort_arrivals().unwrap_or(Time::NEVER));
            let all_seen = || {
                let quit_time = if was_quitting { Time::NEVER } else { shared.quit_time() };
                shared.inbox.queue().is_empty().then(|| wake.min(quit_time))
            };
            if simulation.give_up_turn(shared.id, self.now(), all_seen) {
                break;
            }
        }
        let time = loop {
            match simulation.turn(shared.id) {
                Turn::Granted(time) => break time,
                // Only a draining loop has reason to skip ahead once it is on its own.
                Turn::Free if was_quitting && !shared.has_flag(flag::HALT) => break wake,
                Turn::Free => return,
                Turn::Waiting if policy.block(self.scheduler(), None) => shared.rouse(),
                Turn::Waiting => {}
            }
        };
        self.spend(time - self.now());
    }

    /// Sleeps as a resting member of the family. Returns whether the family is finished.
    pub(super) fn rest(&self, policy: &mut impl Policy) -> bool {
        let shared = self.shared();
        if let Some(simulation) = &shared.family.simulation {
            simulation.wait_out_holds(shared, Time::NEVER);
            if self.sort_arrivals().is_some() {
                self.sleep(policy, None);
                return false;
            }
        }
        if !shared.family.set_resting(shared.id, true) {
            self.sleep(policy, None);
        }
        shared.family.set_resting(shared.id, false)
    }
}
