//! The callbacks that wait for the pending, poll and close phases.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::Node;
use super::port_order::PortOrder;
use crate::event_loop::{Context, Spec, Task};

/// A phase that I/O can queue a callback for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// For a request that finished at once, but whose callback may not run inside the call.
    Pending,
    /// For a file call that the loop made itself.
    Poll,
    /// For a handle that is closing.
    Close,
}

impl Phase {
    fn rule(self) -> &'static str {
        match self {
            Self::Pending => "the pending phase runs I/O callbacks that were put off, in order",
            Self::Poll => "poll runs the I/O that is ready",
            Self::Close => "the close phase runs close callbacks, the latest first",
        }
    }
}

#[derive(Default)]
pub(super) struct Phases {
    queues: RefCell<[VecDeque<Task>; 3]>,
    pub ports: RefCell<PortOrder>,
}

impl Phases {
    /// Moves a phase's callbacks to the end of `batch`.
    #[inline]
    pub fn take(&self, phase: Phase, batch: &mut VecDeque<Task>) {
        let queue = &mut self.queues.borrow_mut()[phase as usize];
        if !queue.is_empty() {
            batch.append(queue);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queues.borrow().iter().all(VecDeque::is_empty)
    }

    pub fn has(&self, phase: Phase) -> bool {
        !self.queues.borrow()[phase as usize].is_empty()
    }

    pub fn abandon(&self) -> impl Iterator<Item = Task> + use<> {
        let ports = self.ports.take().into_tasks();
        self.queues.take().into_iter().flatten().chain(ports)
    }
}

impl Node {
    /// Queues a task for the next time that `phase` begins.
    pub(crate) fn defer(&self, phase: Phase, spec: Spec, work: impl FnOnce(&Context) + 'static) {
        self.defer_task(phase, Task::new(self.cx.scheduler().ticket(spec), work));
    }

    /// Like [`defer`](Self::defer), for a task that has its ticket already.
    pub(crate) fn defer_task(&self, phase: Phase, mut task: Task) {
        if self.cx.is_quitting() {
            return self.cx.scheduler().refuse(task.ticket);
        }
        task.ticket.because(|| phase.rule());
        let queue = &mut self.phases.queues.borrow_mut()[phase as usize];
        match phase {
            Phase::Close => queue.push_front(task),
            Phase::Pending | Phase::Poll => queue.push_back(task),
        }
    }
}
