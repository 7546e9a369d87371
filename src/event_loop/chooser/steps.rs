//! What a task tells the chooser, and where it can be delayed. Without a chooser, each of these is one test and no more.

use std::any::Any;
use std::time::Duration;

use super::{Chooser, Computing, Entry, Point, PointKind, Sees, Setting, Step, Timing};
use crate::event_loop::{Context, Halt, Spec, Ticket};
use crate::trace::{Kind, Time};

const SET_TIMER: Step = Step::new("the timer is set", Sees::Time);
const END_TASK: Step = Step::new("the task ends", Sees::Deadlines);
const QUEUE_TASK: Step = Step::new("the task is queued", Sees::Queue);

impl Context {
    /// The chooser, if this run is explored or replayed.
    #[inline]
    pub(crate) fn chooser(&self) -> Option<&Chooser> {
        self.0.chooser.as_ref()
    }

    /// The time from which a new timer counts.
    #[inline]
    pub(crate) fn timer_start(&self) -> Time {
        self.pause_before(SET_TIMER);
        self.now()
    }

    /// Lets the running task end late, if `matters` says that this can give another order than a sleep that ends late.
    #[inline]
    pub(crate) fn pause_before_end(&self, matters: impl FnOnce() -> bool) {
        if let Some(chooser) = self.chooser().filter(|_| !self.is_quitting() && matters()) {
            let mut state = chooser.0.state.lock();
            let own = state.own_loop();
            let number = if own.ends_apart {
                u32::MAX - own.visits_apart
            } else {
                own.visits[PointKind::Boundary as usize]
            };
            let point = Point { thread: state.caller(), kind: PointKind::TaskEnd, number };
            let choice = state.choice(point, END_TASK.variation());
            drop(state);
            self.pause_at(chooser, (point, choice), END_TASK);
        }
    }

    /// Lets the running task be delayed here.
    #[inline]
    pub(crate) fn pause_before(&self, step: Step) {
        if let Some(chooser) = self.chooser() {
            self.pause(chooser, step);
        }
    }

    /// Logs a fact of a host's own, if the run is explored.
    #[inline]
    pub(crate) fn note<Note: Any + Send>(&self, note: impl FnOnce() -> Note) {
        self.log(|| Entry::Note { at: self.now(), note: Box::new(note()) });
    }

    #[inline]
    pub(in crate::event_loop) fn log(&self, entry: impl FnOnce() -> Entry) {
        if let Some(chooser) = self.chooser() {
            chooser.log(entry());
        }
    }

    /// Comes before a task joins the loop's ready queue.
    #[inline]
    pub(in crate::event_loop) fn before_queueing(&self, ticket: &Ticket) {
        self.pause_before(QUEUE_TASK);
        if let Some(task) = super::number_of(ticket) {
            self.log(|| Entry::Queued { task, at: self.now() });
        }
    }

    /// Logs a waiting task's new priority.
    pub(in crate::event_loop) fn log_moved(&self, ticket: &Ticket) {
        if let Some(task) = super::number_of(ticket) {
            self.log(|| Entry::Moved { task, priority: ticket.priority() });
        }
    }

    /// Logs a task that the loop has made for itself. What runs as part of another task is not logged.
    #[cold]
    pub(in crate::event_loop) fn log_own_task(
        &self,
        chooser: &Chooser,
        ticket: &mut Ticket,
        spec: Spec,
        due: Option<Time>,
    ) {
        if !matches!(spec.kind, Kind::Tick | Kind::Microtask | Kind::Render) {
            let timing = due.map_or(Timing::Ready, Timing::Timer);
            let logged = chooser.log_task(self.shared().id, spec, self.now(), timing);
            let detail = ticket.detail.get_or_insert_default();
            (detail.label, detail.logged) = (spec.label, Some(logged));
        }
    }

    #[cold]
    fn pause(&self, chooser: &Chooser, step: Step) {
        let visit = if step.is_counted_apart { Chooser::visit_apart } else { Chooser::visit };
        self.pause_at(chooser, visit(chooser, PointKind::Pause, step.variation()), step);
    }

    pub(super) fn pause_at(
        &self,
        chooser: &Chooser,
        (point, choice): (Point, Option<Duration>),
        step: Step,
    ) {
        let (from, length) = (self.now(), choice.unwrap_or(step.usual));
        let source = choice.and_then(|_| self.locate());
        chooser.log(Entry::Pause { point, from, to: from + length, step, source });
        self.keep_turn_through(step, length);
        self.spend(length);
    }

    /// Counts a script's steps, and stops a spin at a point that is the same in every run. Native work does not count,
    /// since one call always ends.
    pub(in crate::event_loop) fn stop_if_spinning(&self, chooser: &Chooser, length: Duration) {
        let (limit, mut state) = (chooser.0.spin_limit, chooser.0.state.lock());
        let is_quick = state.measures(Setting::MeasuresQuickly);
        let own = state.own_loop();
        own.stepped += if is_quick { length / Computing::Steps.speedup() } else { length };
        if own.stepped > limit {
            drop(state);
            self.halt(Halt::Limit(format!("a task was still computing after {limit:?}")));
        }
    }
}
