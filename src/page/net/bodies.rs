//! A response's body, which arrives after its headers.
//!
//! The peer sends both at once, since nothing can tell when a body comes until a script reads it. From then on a search
//! varies its time.

use std::cell::RefCell;
use std::rc::Rc;

use super::Net;
use crate::event_loop::chooser::{Answered, Matters};
use crate::protocol::Request;

pub(super) const BODY: &str = "response body";

pub(super) struct IncomingBody {
    request: Request,
    /// The task that delivered the headers, by the loop's count and as a search knows it.
    headers_task: u64,
    headers: Option<Answered>,
}

/// The reads, by any global of a loop, that began in the task of their headers.
#[derive(Default)]
pub(crate) struct EarlyReads(RefCell<Vec<Box<dyn FnOnce()>>>);

impl IncomingBody {
    fn name(&self) -> String {
        format!("the body of {}", self.request)
    }
}

impl Net {
    /// Call in the task that delivers the headers.
    pub(super) fn expect_body(&self, request: Request) -> IncomingBody {
        let (headers_task, headers) = (self.cx.tasks_run(), self.cx.running_answer());
        IncomingBody { request, headers_task, headers }
    }

    /// Calls `done` in a task when more of the body has come. That task is behind all that the headers' task queues.
    pub(super) fn await_body(&self, body: &IncomingBody, done: impl Fn() + 'static) {
        let (calls, id) = (Rc::clone(&self.calls), self.calls.open(BODY, move |_| done()));
        let (headers, source) = (body.headers.map(|it| (it, body.name())), self.cx.locate());
        let ask = move || calls.answer_after(id, headers, source);
        if body.headers_task == self.cx.tasks_run() {
            self.early_reads.0.borrow_mut().push(Box::new(ask));
        } else {
            ask();
        }
    }

    /// Whether an explored run has the body do the unusual thing that `words` say.
    pub(super) fn body_does(&self, body: &IncomingBody, words: &str) -> bool {
        self.cx.takes_variant(Matters::Always, || format!("{} {words}", body.name()))
    }
}

impl EarlyReads {
    #[inline]
    pub(in crate::page) fn leave_task(&self) {
        if !self.0.borrow().is_empty() {
            self.0.take().into_iter().for_each(|ask| ask());
        }
    }
}
