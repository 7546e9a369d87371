//! Which task Node runs next, by the lists and batches that the questions keep.

use super::lists::{Head, Queue};
use super::{Boundary, LibuvQuestions, Phase};
use crate::node::Version;
use crate::timing::{Moment, Path, Prediction};

impl LibuvQuestions {
    pub(super) fn prediction(&self, path: &Path, boundary: &Boundary, start: Moment) -> Prediction {
        if let Some((first, _)) = boundary.awaited.filter(|_| !boundary.is_contested) {
            return Prediction { tasks: vec![first.task], or_untimed: false };
        }
        let batch = self.batch.map(|batch| (batch.phase, path.time(batch.began)));
        let mut tasks = Vec::new();
        for &(phase, began) in batch.iter().chain(&boundary.phases) {
            let due_by = |time| {
                let is_due = move |head: &Head| path.time(head.due) <= time;
                let is_live = |head: &Head| !matches!(head.queue, Queue::Cleared(_));
                boundary.heads_in(phase).filter(is_live).filter(is_due)
            };
            // Node 10 reads the clock anew for each list, so its batch can take in later timers.
            let may_grow = phase == Phase::Timers && self.version == Version::Node10;
            let due: Vec<_> = due_by(if may_grow { path.time(start) } else { began }).collect();
            let may_be_first = |head: &&Head| due.iter().all(|it| self.may_precede(path, head, it));
            tasks.extend(due.iter().filter(may_be_first).map(|head| head.task));
            if due_by(began).next().is_some() {
                // Poll serves the sockets first, and tasks that the loop has queued line up among the arrivals.
                let or_untimed = phase == Phase::Poll || boundary.outlook.owes_drain;
                return Prediction { tasks, or_untimed };
            }
        }
        Prediction { tasks, or_untimed: true }
    }

    /// For two tasks that are due in one phase. A list may still have the place that an earlier timer gave it.
    fn may_precede(&self, path: &Path, head: &Head, other: &Head) -> bool {
        match (head.queue, other.queue) {
            (Queue::Arrivals(ours), Queue::Arrivals(theirs)) => ours >= theirs,
            (Queue::List(key), _) => {
                path.was_by(head.due, other.due)
                    || self.running.is_some_and(|last| last.queue == head.queue)
                    || self.lists.cleared().any(|cleared| cleared.queue == Queue::Cleared(key))
            }
            _ => false,
        }
    }
}
