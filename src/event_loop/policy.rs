//! What runs next: the one question on which hosts differ.

use std::time::Duration;

use super::{Scheduler, Task, Ticket};
use crate::trace::Time;

/// A policy's answer.
#[derive(Debug)]
pub enum Next {
    /// Run this task, then the checkpoint.
    Run(Task),
    /// Sleep until something arrives, or until this time.
    Wait(Option<Time>),
    /// Nothing of this loop's own is left. It finishes once that is so for its whole family: the
    /// main loop and all the workers.
    Rest,
    /// Finish now.
    Done,
}

/// Decides what runs next and when microtasks drain. The loop does everything else.
pub trait Policy {
    /// Promises that [`next`](Self::next) runs whatever [`Scheduler::next_task`] gives, and does
    /// nothing else while a task is ready. The loop then runs a flood without asking for each task.
    const IS_BY_PRIORITY: bool = false;

    /// Chooses. Asked after each task and each sleep, also while the loop drains.
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next;

    /// Runs at the end of each task, as part of it.
    #[inline]
    fn checkpoint(&mut self, scheduler: Scheduler<'_>) {
        scheduler.run_microtasks();
    }

    /// Sleeps for `timeout` at most, and may return early. A policy that has events of its own to
    /// poll for sleeps in its poller, which the [wake hook](super::Context::set_wake_hook) must interrupt, and returns
    /// whether it found any.
    fn block(&mut self, scheduler: Scheduler<'_>, timeout: Option<Duration>) -> bool {
        scheduler.park(timeout);
        false
    }

    /// Work for a loop that was told to quit, after the tasks that its shutdown policy runs and
    /// before the rest are dropped: a page's `unload`, say. Not asked after a halt or a panic.
    fn farewell(&mut self, _scheduler: Scheduler<'_>) -> Option<Task> {
        None
    }

    /// Gives up the work that waits in the policy's own queues, to be reported as dropped.
    fn abandon(&mut self, _scheduler: Scheduler<'_>) -> Vec<Ticket> {
        Vec::new()
    }
}

/// Chromium's selector: by priority, then by age.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByPriority;

impl Policy for ByPriority {
    const IS_BY_PRIORITY: bool = true;

    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        scheduler.next_task().map_or_else(|| scheduler.idle(), Next::Run)
    }
}
