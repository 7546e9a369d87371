//! Reaching a loop from other threads.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location as Caller;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::chooser::Timing;
use super::family::Family;
use super::job::SendJob;
use super::shared::{Shared, flag, stamp_of};
use super::simulation::Stamp;
use super::{Context, Halt, Posted, Spec, Ticket};
use crate::queue::{Closed, Statistics};
use crate::trace::{Location, Time, Tracer};

/// Posts to a loop, and stops it, from any thread.
#[derive(Clone)]
pub struct Handle(pub(super) Arc<Shared>);

impl Handle {
    /// Posts a task at normal priority. See [`post_with`](Self::post_with).
    #[inline]
    #[track_caller]
    pub fn post(&self, work: impl FnOnce(&Context) + Send + 'static) -> Result<(), Closed<Posted>> {
        self.post_with(Spec::default(), work)
    }

    /// Posts a task, or hands it back if the loop is quitting.
    ///
    /// If one post returned before another began, at the same priority, its task runs first. A
    /// closure of up to five words costs no allocation. Waits only if the queue is bounded and full,
    /// so a loop with such a queue must post to itself through its [`Context`].
    #[inline]
    #[track_caller]
    pub fn post_with(
        &self,
        spec: Spec,
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Result<(), Closed<Posted>> {
        if !self.0.is_plain {
            let names_rust = self.tracer().is_on() && !self.0.runs_scripts.load(Relaxed);
            let source = names_rust.then_some(Caller::caller()).map(Location::from);
            return self.submit(self.prepare(spec, source, None, work));
        }
        self.0.inbox.post(Posted { job: SendJob::new(work), ticket: Ticket::new(spec, None) })?;
        self.0.note_priority(spec.priority);
        Ok(())
    }

    /// Refuses all further posts and sets the quit flag. The current task and its microtasks finish;
    /// the loop's [`Shutdown`](super::Shutdown) says what happens to the rest. Calling it again, or
    /// before the loop runs, is fine.
    pub fn quit(&self) {
        self.0.stop(flag::QUIT);
    }

    /// Quits when the virtual clock reaches `time`, even in the middle of a task. On the real clock
    /// it quits now: messages arrive there when their time has come.
    pub fn quit_at(&self, time: Time) {
        let Some(simulation) = &self.0.family.simulation else { return self.quit() };
        self.0.quit_at.fetch_min(time.as_nanos(), Relaxed);
        simulation.wake_at(self.0.id, time);
    }

    /// Quits, and asks the current task to stop where it is. Nothing more runs. The first reason
    /// is the one that is reported.
    pub fn halt(&self, why: Halt) {
        self.0.halt(why);
    }

    /// Whether the loop has been told to quit, or has ended.
    #[inline]
    pub fn is_quitting(&self) -> bool {
        self.0.has_flag(flag::QUIT)
    }

    /// Whether the loop has been halted.
    #[inline]
    pub fn is_halted(&self) -> bool {
        self.0.has_flag(flag::HALT)
    }

    /// The time on the loop's clock. On the virtual one, that of the loop that is running.
    pub fn now(&self) -> Time {
        self.0.family.now()
    }

    /// Whether the loop runs on the virtual clock.
    pub fn is_virtual(&self) -> bool {
        self.0.family.simulation.is_some()
    }

    /// The trace that the loop writes to.
    pub fn tracer(&self) -> &Tracer {
        &self.0.family.tracer
    }

    /// What has gone on at the loop's queue so far.
    pub fn queue_statistics(&self) -> Statistics {
        self.0.inbox.statistics()
    }

    /// On the virtual clock, waits until every answer that is on its way is in its queue. It does so
    /// only on the thread of the loop, this one or a relative, that has the turn.
    #[cfg(feature = "js")]
    pub(crate) fn await_answers(&self) {
        if let Some(simulation) = &self.0.family.simulation {
            simulation.wait_out_all_holds();
        }
    }

    pub(crate) fn family(&self) -> &Arc<Family> {
        &self.0.family
    }

    /// Makes a task for this loop, recorded on the caller's lane. On the virtual clock it arrives at
    /// `stamp`, or else a hop from now.
    #[inline]
    pub(crate) fn prepare(
        &self,
        spec: Spec,
        source: Option<Location>,
        stamp: Option<Stamp>,
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Posted {
        let mut ticket = Ticket::new(spec, source);
        if !self.0.is_plain {
            self.add_detail(&mut ticket, spec, stamp);
        }
        Posted { job: SendJob::new(work), ticket }
    }

    fn add_detail(&self, ticket: &mut Ticket, spec: Spec, stamp: Option<Stamp>) {
        if let Some(to) = self.0.lane.id() {
            let now = stamp.map_or_else(|| self.now(), |stamp| stamp.time);
            ticket.announce(spec, &self.tracer().current_lane(), to, now, None);
        }
        if let Some(simulation) = &self.0.family.simulation {
            let detail = ticket.detail.get_or_insert_default();
            (detail.label, detail.is_foreseen) = (spec.label, stamp.is_some());
            detail.stamp = stamp.or_else(|| {
                let Some(chooser) = &self.0.family.chooser else {
                    return Some(simulation.stamp(self.0.id));
                };
                // Only its own time counts, and not which of two senders happened to have the turn first.
                let arrives = simulation.arrival_at(self.0.id);
                detail.logged =
                    Some(chooser.log_task(self.0.id, spec, self.now(), Timing::Message(arrives)));
                Some(simulation.stamp_at(arrives))
            });
        }
    }

    pub(super) fn submit(&self, task: Posted) -> Result<(), Closed<Posted>> {
        let (priority, stamp) = (task.ticket.priority(), stamp_of(&task));
        self.0.inbox.post(task).inspect_err(|Closed(task)| self.0.note_refused(task))?;
        self.0.note_priority(priority);
        self.0.note_stamp(stamp);
        Ok(())
    }

    /// Posts prepared tasks under one lock. Those that are refused stay in `tasks`.
    pub(crate) fn submit_all(&self, tasks: &mut VecDeque<Posted>) {
        self.0.post_all(tasks);
    }
}

impl PartialEq for Handle {
    /// Whether both reach the same loop.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Handle {}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&self.0.id).finish()
    }
}
