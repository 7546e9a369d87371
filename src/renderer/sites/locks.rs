//! The way from a renderer to the browser's table of Web Locks, and back.

use super::Sites;
use super::browser_loop::BrowserLoop;
use super::messages::ToRenderer;
use crate::browser::LockNewsList;
use crate::event_loop::cost;
use crate::protocol::locks::ToLocks;
use crate::protocol::{Answer, Call};

impl BrowserLoop {
    pub fn send_lock_news(&mut self, all: LockNewsList) {
        for (call, news) in all {
            self.send(call.renderer(), ToRenderer::Answer(call, Answer::Lock(news)));
        }
    }
}

impl Sites {
    /// Runs on the thread of the embedded renderer's loop that calls.
    pub(super) fn serve_embedded_locks(&self, call: Call, message: ToLocks) {
        let renderer_of = |call: Call| self.embedded.lock().get(&call.renderer()).cloned();
        if renderer_of(call).is_none() {
            return;
        }
        let (all, arrival) =
            (self.locks.lock().receive(call, message), self.control.main.now() + 2 * cost::HOP);
        for (call, news) in all {
            let Some(inlet) = renderer_of(call) else { continue };
            let answer =
                |relay: &mut _| inlet.renderer.clients.answer(call, Answer::Lock(news), relay);
            self.round_trips.lock().pass(arrival, answer);
        }
    }
}
