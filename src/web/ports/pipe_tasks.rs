//! The tasks that one of Chromium's ports has waiting. Some run no script, but each can take the turn that is forced
//! after three overdue timers.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::event_loop::{Context, Kind, Spec, Task, TaskId};

const PEER_CLOSED: Spec = Spec::new(Kind::Message).label("the other port has closed");
const STOPPED: Spec = Spec::new(Kind::Message).label("a port stops listening");

/// Oldest first.
#[derive(Default)]
pub(super) struct PipeTasks(RefCell<VecDeque<TaskId>>);

impl PipeTasks {
    pub(super) fn queue(&self, cx: &Context, task: Task) {
        let id = cx.scheduler().schedule(task, None);
        let mut tasks = self.0.borrow_mut();
        while tasks.pop_front_if(|id| !cx.scheduler().is_waiting(*id)).is_some() {}
        tasks.push_back(id);
    }

    /// Chromium learns of the other port's closing in a task.
    pub(super) fn queue_peer_closed(&self, cx: &Context) {
        self.queue_empty(cx, PEER_CLOSED);
    }

    /// A port that is closed or transferred leaves at least one cancelled task, and no other.
    pub(super) fn stop(&self, cx: &Context) {
        self.queue_empty(cx, STOPPED);
        self.0.take().into_iter().for_each(|id| _ = cx.cancel(id));
    }

    fn queue_empty(&self, cx: &Context, spec: Spec) {
        self.queue(cx, Task::new(cx.scheduler().ticket_from(spec, None, None), |_| ()));
    }
}
