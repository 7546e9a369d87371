//! Stopping a renderer from any thread, and waiting for it with a bound.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::Cause;
use crate::event_loop::{Halt, Handle, Shutdown, ShutdownPolicy, Time};

/// What the last tasks, a page's farewell among them, get beyond the grace or the deadline.
const ALLOWANCE: Duration = Duration::from_millis(400);
/// While a closing page is on the virtual clock, that must run at no less than this fraction of real time.
const SLOWEST_PACE: u32 = 20;
/// How often to look whether a quit that wakes nobody has come.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a halted loop may take to unwind.
const UNWINDING: Duration = Duration::from_millis(250);

/// What the peers get to finish in, less the time that the main loop has taken since the trigger.
const PEERS_PATIENCE: Duration = Duration::from_millis(1500);
const LEAST_PEERS_PATIENCE: Duration = Duration::from_millis(100);

/// What the triggers, the main thread and the waiting thread tell each other.
pub(super) struct Control {
    pub main: Handle,
    /// Present if the main loop is a browser's, which must close its tabs before it quits.
    pub closer: OnceLock<Box<dyn Fn() + Send + Sync>>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The first trigger, if it came before the main thread ended.
    trigger: Option<Cause>,
    /// The moment of the first trigger, however late.
    triggered_at: Option<Instant>,
    /// The loop may be quit with no trigger: at a virtual time, or through its handle.
    may_quit_silently: bool,
    main_ended: bool,
}

impl State {
    fn is_stopping(&self) -> bool {
        self.main_ended || self.trigger.is_some()
    }
}

/// Tells the waiting thread that the main thread is done, however it got there.
pub(super) struct EndGuard(pub Arc<Control>);

impl Drop for EndGuard {
    fn drop(&mut self) {
        self.0.state.lock().main_ended = true;
        self.0.changed.notify_all();
    }
}

impl Control {
    pub fn new(main: Handle) -> Self {
        Self { main, closer: OnceLock::new(), state: Mutex::default(), changed: Condvar::new() }
    }

    /// Quits the main loop, or halts it for a timeout. The first cause is kept.
    pub fn stop(&self, cause: Cause) {
        let is_timeout = matches!(cause, Cause::Timeout(_));
        let mut state = self.state.lock();
        state.triggered_at.get_or_insert_with(Instant::now);
        if !state.main_ended {
            state.trigger.get_or_insert(cause);
        }
        drop(state);
        match self.closer.get() {
            _ if is_timeout => self.main.halt(Halt::Timeout),
            Some(close) => close(),
            None => self.main.quit(),
        }
        self.changed.notify_all();
    }

    /// Closes the page. On the virtual clock, that is at `time`, and real time has a say only if the loop stalls.
    pub fn close_at(&self, time: Time) {
        match self.main.is_virtual() {
            true if time > self.main.now() => self.main.quit_at(time),
            true => self.main.quit(),
            false => return self.stop(Cause::Closed),
        }
        self.expect_silent_quit();
    }

    /// Has the waiting thread look at the loop's quit flag from now on.
    pub fn expect_silent_quit(&self) {
        self.state.lock().may_quit_silently = true;
        self.changed.notify_all();
    }

    pub fn cause(&self) -> Option<Cause> {
        self.state.lock().trigger.clone()
    }

    pub fn was_triggered(&self) -> bool {
        self.state.lock().triggered_at.is_some()
    }

    /// How long the peers may take to finish, from now.
    pub fn peers_patience(&self) -> Duration {
        let spent =
            self.state.lock().triggered_at.map_or(Duration::ZERO, |moment| moment.elapsed());
        PEERS_PATIENCE.saturating_sub(spent).max(LEAST_PEERS_PATIENCE)
    }

    /// Waits for the main thread, with ever less patience once there is a cause. Until then it calls `look` now and then.
    /// Returns whether the thread ended.
    pub fn supervise(
        &self,
        (started, timeout): (Instant, Option<Duration>),
        shutdown: Shutdown,
        look: Option<impl Fn()>,
    ) -> bool {
        let time_left = || timeout.map_or(Duration::MAX, |it| it.saturating_sub(started.elapsed()));
        let must_poll = |state: &State| state.may_quit_silently || look.is_some();
        self.wait(time_left(), |state| state.is_stopping() || must_poll(state));
        let look = || look.iter().for_each(|look| look());
        if self.stalls_while_closing(patience(shutdown), time_left, look) {
            self.stop(Cause::Closed);
            self.main.halt(Halt::Stuck);
        }
        let is_stopping = self.state.lock().is_stopping();
        if let (false, Some(timeout)) = (is_stopping, timeout) {
            self.stop(Cause::Timeout(timeout));
        }
        let has_ended = |state: &State| state.main_ended;
        if !self.main.is_halted() && !self.wait(patience(shutdown).min(time_left()), has_ended) {
            self.main.halt(if time_left().is_zero() { Halt::Timeout } else { Halt::Stuck });
        }
        self.wait(UNWINDING, has_ended)
    }

    /// A virtual grace ends only if virtual time passes, which it does not in a native call or a blocked write. A
    /// loop that is merely slow is left to end by its own clock, so that the run stays repeatable.
    fn stalls_while_closing(
        &self,
        patience: Duration,
        time_left: impl Fn() -> Duration,
        look: impl Fn(),
    ) -> bool {
        loop {
            look();
            let (has_closed, before) = (self.main.is_quitting(), self.main.now());
            let span = if has_closed { patience } else { POLL_INTERVAL };
            if self.wait(span.min(time_left()), State::is_stopping) || time_left().is_zero() {
                return false;
            }
            let is_moving =
                self.main.is_virtual() && self.main.now() - before >= patience / SLOWEST_PACE;
            if has_closed && !is_moving {
                return true;
            }
        }
    }

    /// Returns whether `condition` came true within `limit`.
    fn wait(&self, limit: Duration, condition: impl Fn(&State) -> bool) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| !condition(state), limit);
        condition(&state)
    }
}

/// How long a quitting loop may go on by its own rules.
pub(super) fn longest_wait(Shutdown { policy, grace, deadline }: Shutdown) -> Duration {
    if policy == ShutdownPolicy::Drain { grace.max(deadline) } else { grace }
}

fn patience(shutdown: Shutdown) -> Duration {
    longest_wait(shutdown).saturating_add(ALLOWANCE)
}
