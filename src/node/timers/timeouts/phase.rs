//! The timers phase.
//!
//! Node 26 has one libuv timer, the *alarm*, for all its lists. A phase runs the lists that had expired when it began,
//! and drains after each callback. Node 10 has a libuv timer for each list. It reads the clock anew for each list,
//! drains after each list, and gives an unreferenced timer a list of its own.

use std::rc::Rc;
use std::time::Duration;

use rquickjs::{Class, Result};

use super::{Listed, Pass};
use crate::event_loop::chooser::{Sees, Step};
use crate::event_loop::{Task, Time};
use crate::node::questions::{Note, Phase, Start};
use crate::node::timers::handles::Timeout;
use crate::node::timers::lists::{ListKey, Millis, Rank, Slot};
use crate::node::{Node, Version};
use crate::script::{self, Held};
use crate::timing::{Exact, Timeline};
use crate::trace::What;

const RETURN_TO_LIST: Step =
    Step { is_counted_apart: true, ..Step::new("a timer's callback returns", Sees::Time) };

/// When an interval of `delay` milliseconds is next due. It counts from when it was `fired`. On Node 10 a late one
/// still waits a millisecond, and one with its own list counts from the end of its callback.
pub(in crate::node) fn next_beat<T: Timeline>(
    timeline: &mut T,
    version: Version,
    (list, delay): (ListKey, f64),
    fired: Option<T::Moment>,
    read_clock: impl FnOnce(&mut T) -> T::Moment,
) -> T::Moment {
    match (version, fired) {
        (Version::Node26, Some(fired)) => fired + list.duration(),
        (Version::Node10, Some(fired)) if list.owner == 0 => {
            let least_wait = Duration::from_millis(1 + u64::from(list.duration) - delay as u64);
            let soonest = read_clock(timeline) + least_wait;
            timeline.later(soonest, fired + list.duration())
        }
        _ => read_clock(timeline) + list.duration(),
    }
}

impl Node {
    /// When poll must wake. Like epoll it waits whole milliseconds, so a timer is not early by the script's clock.
    pub(in crate::node) fn timer_deadline(&self) -> Option<Time> {
        let (alarm, now) = (self.timers.next_alarm()?, self.cx.now());
        Some(now + Duration::from_millis(alarm.saturating_sub(self.timers.read_clock(now))))
    }

    #[inline]
    pub(in crate::node) fn begin_timers(&self) {
        let timers = &self.timers;
        let Some(alarm) = timers.next_alarm() else { return };
        self.cx.note(|| Note::PhaseBegan(Phase::Timers));
        let now = timers.read_clock(self.cx.now());
        if alarm <= now {
            timers.alarm.set(None);
            timers.pass.set(Some(Pass { now, list: None }));
        }
    }

    #[inline]
    pub(in crate::node) fn next_timer(self: &Rc<Self>, owes_drain: bool) -> Option<Task> {
        if let Some(list) = self.timers.ended_list.take().filter(|_| owes_drain)
            && !self.repeat_batch(list)
        {
            return Some(self.leftovers_task(
                "Node 10 tries a timer list's drain again until it throws no more",
            ));
        }
        let has_rung = self.version == Version::Node26 && self.timers.pass.get().is_some();
        let slot = match self.version {
            Version::Node26 => self.seek_due(),
            Version::Node10 => self.seek_in_batch().or_else(|| self.open_batch()),
        };
        let Some(slot) = slot else {
            return (has_rung && owes_drain).then(|| {
                self.leftovers_task("the timers phase drains even if its timer has been cleared")
            });
        };
        let Listed { handle, mut ticket } = self.timers.lists.borrow_mut().remove(slot);
        if let Some(id) = ticket.id() {
            self.cx.record(|| What::Due { id });
        }
        ticket.because(
            || "the timers phase runs the list that expired first, one list for each duration",
        );
        self.timers.chosen_source.set(ticket.source().cloned());
        let node = self.clone();
        Some(Task::new(ticket, move |_| node.run_timer(&handle)))
    }

    /// Node 26: finds the pass's next timer. If there is none, it ends the pass and sets the alarm.
    #[inline]
    fn seek_due(&self) -> Option<Slot> {
        let timers = &self.timers;
        let Pass { now, .. } = timers.pass.get()?;
        let mut lists = timers.lists.borrow_mut();
        while let Some(list) = lists.first().filter(|list| list.expiry <= now) {
            match lists.head(list) {
                Some((slot, due)) if due <= now => return Some(slot),
                _ => _ = lists.retire_first(|| now + 1),
            }
            self.note_renewed(list.key);
        }
        timers.pass.set(None);
        self.cx.note(|| Note::AlarmSet);
        timers
            .alarm
            .set(lists.first().map(|list| (list.expiry.max(timers.cached.get() + 1), list.expiry)));
        None
    }

    /// Node 10: finds the running list's next timer. If there is none, it retires the list.
    fn seek_in_batch(&self) -> Option<Slot> {
        let timers = &self.timers;
        let Pass { now, list } = timers.pass.get()?;
        let mut lists = timers.lists.borrow_mut();
        let mut next_rank = None;
        if let Some(list) = list.filter(|&list| lists.first() == Some(list)) {
            match lists.head(list) {
                Some((slot, due)) if due <= now => return Some(slot),
                head => timers.closing.update(|closing| closing || head.is_none()),
            }
            next_rank = lists.retire_first(|| timers.read_clock(self.cx.now()) + 1);
            self.note_renewed(list.key);
        }
        timers.ended_list.set(list.filter(|list| list.is_shared()).map(|_| next_rank));
        timers.pass.set(Some(Pass { now, list: None }));
        None
    }

    /// Node 10: enters a list again after an exception, at the present time. Returns whether a timer is due in it.
    fn repeat_batch(&self, list: Option<Rank>) -> bool {
        let timers = &self.timers;
        self.cx.note(|| Note::PhaseBegan(Phase::Timers));
        list.inspect(|list| self.cx.note(|| Note::BroughtForward(list.key)));
        let list = list.and_then(|list| timers.lists.borrow_mut().bring_forward(list));
        timers.pass.set(Some(Pass { now: timers.read_clock(self.cx.now()), list }));
        if list.is_none() {
            timers.ended_list.set(Some(None));
            return false;
        }
        self.seek_in_batch().is_some()
    }

    /// Node 10: goes on to the next list that has expired by the cached time. If there is none, it ends the pass.
    fn open_batch(&self) -> Option<Slot> {
        let timers = &self.timers;
        timers.pass.take()?;
        loop {
            timers.ended_list.take();
            let list =
                timers.lists.borrow().first().filter(|list| list.expiry <= timers.cached.get())?;
            timers.pass.set(Some(Pass { now: timers.read_clock(self.cx.now()), list: Some(list) }));
            if let Some(slot) = self.seek_in_batch() {
                return Some(slot);
            }
            timers.pass.set(None);
        }
    }

    fn run_timer(&self, handle: &Held) {
        let returned = self.invoke(|ctx| self.fire(&handle.get(ctx)?));
        let postpones = match self.version {
            Version::Node26 => {
                // After a throw Node re-enters the phase, which drains only once it has run a timer or ended a list.
                let list = self.timers.lists.borrow().first();
                self.seek_due().is_some() && !returned && self.timers.lists.borrow().first() == list
            }
            Version::Node10 => {
                let list = self.timers.pass.get().and_then(|pass| pass.list);
                let is_shared = list.is_some_and(Rank::is_shared);
                if returned
                    && list.is_some_and(|list| self.timers.lists.borrow().head(list).is_some())
                {
                    self.cx.pause_before(RETURN_TO_LIST);
                    self.cx.note(|| Note::RestOfList);
                }
                if !returned && is_shared {
                    self.cx.note(|| Note::ClockRead);
                    self.timers
                        .pass
                        .set(Some(Pass { now: self.timers.read_clock(self.cx.now()), list }));
                }
                self.seek_in_batch().is_some() || !returned && !is_shared
            }
        };
        if postpones {
            self.postpone_drain();
        }
    }

    fn fire<'js>(&self, handle: &Class<'js, Timeout<'js>>) -> Result<()> {
        let (timers, source) = (&self.timers, self.timers.chosen_source.take());
        let mut timer = handle.borrow_mut();
        timer.slot = None;
        let Some((callback, arguments)) = timer.prepare_call() else {
            timers.destroy(&mut timer);
            return Ok(());
        };
        let start = (timer.repeat > 0.0).then(|| {
            self.cx.note(|| Note::IntervalFired);
            timers.read_clock(self.cx.now())
        });
        let had_own_list = timer.has_own_list;
        drop(timer);
        self.engine.resume(handle);
        let result = script::apply(&callback, handle, &arguments);

        let mut timer = handle.borrow_mut();
        let survives = result.is_ok() || self.version == Version::Node26;
        if survives && timer.repeat > 0.0 && timer.delay >= 0.0 {
            timer.delay = timer.repeat;
            let start = (self.next_beat_start(start, &timer), Start::Beat(timer.delay));
            drop(timer);
            self.enlist(handle, start, source);
        } else if had_own_list {
            // Node 10 closes such a timer for good, so that no `refresh()` can start it again.
            self.clear_timer(&mut timer);
        } else if timer.slot.is_none() {
            timers.destroy(&mut timer);
        }
        result
    }

    fn next_beat_start(&self, fired: Option<Millis>, timer: &Timeout<'_>) -> Millis {
        let (list, time) = (self.list_key(timer), |it| Time::ZERO + Duration::from_millis(it));
        let read_clock = |_: &mut _| time(self.timers.read_clock(self.cx.now()));
        let due =
            next_beat(&mut Exact, self.version, (list, timer.delay), fired.map(time), read_clock);
        (due - Time::ZERO - list.duration()).as_millis() as Millis
    }
}
