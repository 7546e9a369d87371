//! Chooses when the rest of an answer arrives, such as the body behind a response's headers.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Chooser, Entry, Origin, PointKind, Runs, TaskNumber, Timing, Variation};
use crate::event_loop::{Context, Spec};
use crate::trace::{Kind, Location, Priority, Time};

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

    /// The running task as the first part of a document, whose rest comes over the network.
    pub(crate) fn running_navigation(&self) -> Option<Answered> {
        let usual = self.now();
        let Runs::Task(task) = self.chooser()?.0.state.lock().segment().runs else { return None };
        Some(Answered { task, usual, origin: Origin::Network })
    }

    /// Whether the running task, in an explored run, got between two ordinary tasks that one task queued while it was on
    /// its way. That is so if one of the two has run and the other still waits.
    pub(crate) fn came_between_posts(&self) -> bool {
        let Some(chooser) = self.chooser() else { return false };
        let mut state = chooser.0.state.lock();
        let Runs::Task(running) = state.segment().runs else { return false };
        let (mut ran, mut gone) = (FxHashSet::default(), FxHashSet::default());
        for segment in state.log.segments.iter().rev().filter(|it| it.thread == self.shared().id) {
            let mut posts = Vec::new();
            for entry in &segment.entries {
                match *entry {
                    Entry::Created { task, .. } if task == running => return false,
                    // The priority of a scheduler's task can change.
                    Entry::Created {
                        task,
                        kind,
                        priority: Priority::Normal,
                        timing: Timing::Ready,
                        ..
                    } if kind != Kind::Scheduler => posts.push(task),
                    Entry::Removed(task) => drop(gone.insert(task)),
                    _ => {}
                }
            }
            if posts.iter().any(|it| ran.contains(it)) && posts.iter().any(|it| !gone.contains(it))
            {
                return true;
            }
            if let Runs::Task(task) = segment.runs {
                ran.insert(task);
                gone.insert(task);
            }
        }
        false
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
