//! A response's body, which arrives after its headers.
//!
//! The peer sends both at once, since nothing can tell when a body comes until a script reads it. From then on a search
//! varies its time.

use std::cell::RefCell;
use std::rc::Rc;

use super::Net;
use super::calls::Remainder;
use crate::event_loop::Priority;
use crate::event_loop::chooser::{Answered, Matters};
use crate::protocol::Request;

const BODY: &str = "response body";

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

    fn remainder(&self, net: &Net, priority: Priority) -> Option<Remainder> {
        self.headers.map(|first| Remainder {
            first,
            name: self.name(),
            source: net.cx.locate(),
            priority,
        })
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
        let id = self.calls.open(BODY, move |_| done());
        self.ask_for_rest(body, id, Priority::Normal);
    }

    /// The same for a promise of the whole body. Chromium queues that from its main thread, so a body that comes during
    /// a task is behind all that the task queues.
    pub(super) fn await_whole_body(&self, body: &IncomingBody, done: impl Fn() + 'static) {
        let (cx, calls, done) = (self.cx.clone(), Rc::downgrade(&self.calls), Rc::new(done));
        self.await_body(body, move || match calls.upgrade() {
            Some(calls) if cx.came_between_posts() => {
                let done = Rc::clone(&done);
                calls.answer_after(calls.open(BODY, move |_| done()), None);
            }
            _ => done(),
        });
    }

    fn ask_for_rest(&self, body: &IncomingBody, id: u32, priority: Priority) {
        let (calls, rest) = (Rc::clone(&self.calls), body.remainder(self, priority));
        let ask = move || calls.answer_after(id, rest);
        if body.headers_task == self.cx.tasks_run() {
            self.early_reads.0.borrow_mut().push(Box::new(ask));
        } else {
            ask();
        }
    }

    /// Call in the task that begins to parse a document. Only in an explored run can the rest of it be late.
    pub(super) fn expect_html(&self, request: Request) -> Option<IncomingBody> {
        let headers = Some(self.cx.running_navigation()?);
        Some(IncomingBody { request, headers_task: self.cx.tasks_run(), headers })
    }

    /// Calls `done` when more of a document has come. If that is there already, no other task gets in between.
    pub(super) fn await_html(&self, html: &IncomingBody, done: impl Fn() + 'static) {
        let id = self.calls.open(BODY, move |_| done());
        self.ask_for_rest(html, id, Priority::Highest);
    }

    pub(super) fn abandon_body(&self, body: &IncomingBody) {
        self.peers.connections.forget(&body.request.url);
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
