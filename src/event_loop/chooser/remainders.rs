//! Chooses when the rest of an answer arrives, such as the body behind a response's headers.

use std::time::Duration;

use super::{Chooser, Origin, PointKind, Runs, TaskNumber, Timing, Variation};
use crate::event_loop::{Context, Spec};
use crate::trace::{Location, Time};

/// The first part of an answer. The rest may be as late as this part could have been.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answered {
    pub(super) task: TaskNumber,
    pub(super) usual: Time,
    pub(super) origin: Origin,
}

impl Context {
    /// The answer that the running task delivers, if the run is explored.
    pub(crate) fn running_answer(&self) -> Option<Answered> {
        let mut state = self.chooser()?.0.state.lock();
        let Runs::Task(task) = state.segment().runs else { return None };
        state.answers.get(&task).copied()
    }

    /// Runs `work` when the rest of an answer has come. Usually that is there already, and this is like a post.
    pub(crate) fn post_remainder(
        &self,
        chooser: &Chooser,
        (spec, source): (Spec, Option<Location>),
        first: Answered,
        work: impl FnOnce(&Context) + Send + 'static,
    ) {
        // A search takes an arrival to be ahead of a task that was queued at the same time, and this one is not.
        self.spend(Duration::from_nanos(1));
        let now = self.now();
        chooser.note_awaited(spec, source.clone());
        let variation = Variation::Remainder { late: now - first.usual, origin: first.origin };
        let chosen = chooser.visit_apart(PointKind::Operation, variation);
        let operation = chooser.operation_at(chosen, (now, now), spec, variation);
        let (arrives, timing) =
            (operation.arrives, Timing::Remainder { operation, of: first.task });
        let logged = chooser.log_task(self.shared().id, spec, now, timing);
        let task = self.handle().prepare_logged(spec, source, (arrives, logged), work);
        // A loop that is quitting counts the refusal.
        let _ = self.handle().submit(task);
    }
}
