//! Where each of the peers' messages goes. The `route_` and `on_` functions run on the IO thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::Page;
use crate::browser::{self, Browser};
use crate::event_loop::{Context, Halt, Time};
use crate::ipc::{Departure, Incoming, Peer, Relay};
use crate::network;
use crate::protocol::{Answer, Call, FromBrowser, Input};
use crate::renderer::Cause;
use crate::renderer::clients::ANSWER;
use crate::renderer::compositor::Acknowledge;
use crate::renderer::links::{Links, NetworkUser};
use crate::renderer::page_end::{BOOKKEEPING, PageEnd, spec_of};

impl Page {
    pub fn route_browser(self: &Arc<Self>, incoming: Incoming<browser::Out>, relay: &mut Relay) {
        let (main, page) = (&self.control.main, self.clone());
        let message = match incoming {
            Incoming::Message(message) => message,
            Incoming::Gone(departure) => return self.on_browser_gone(&departure),
        };
        match message {
            browser::Out::Page(FromBrowser::Input(Input::Scroll(pixels))) => {
                let ack = WheelAck { page, arrival: relay.time() };
                self.compositor.route((0, pixels), relay, ack);
            }
            browser::Out::Page(message) => {
                let spec = spec_of(&message, relay);
                let is_input = matches!(message, FromBrowser::Input(_) | FromBrowser::Go(_));
                if is_input {
                    self.hang_monitor.lock().expect(relay.time());
                }
                let deliver = PageEnd::with(move |end, cx| {
                    is_input.then(|| page.check_for_hang());
                    if !(is_input && page.ignores_input.load(SeqCst)) {
                        end.deliver(cx, message);
                    }
                    is_input.then(|| page.note_answer(cx));
                });
                relay.post(main, spec, deliver);
            }
            browser::Out::BlobRead(call) => self.clients.answer(call, Answer::Ready, relay),
            browser::Out::Lock(call, news) => self.clients.answer(call, Answer::Lock(news), relay),
            browser::Out::WsDue(text) => {
                let await_ws = PageEnd::with(move |end, cx| page.await_ws(text, end, cx));
                relay.post(main, BOOKKEEPING, await_ws);
            }
            browser::Out::KillNetwork => {
                relay.post(main, BOOKKEEPING, move |_| page.links.kill_network());
            }
            browser::Out::NeedsTabs => {
                let refusal = "live input can open a tab or kill a process only with --tabs";
                relay.post(main, BOOKKEEPING, |cx| cx.halt(Halt::Limit(refusal.to_owned())));
            }
            browser::Out::InputEnded => {
                let end_input = PageEnd::with(|end, _| drop(end.input.take()));
                relay.post(main, BOOKKEEPING.blocking_shutdown(), end_input);
            }
            browser::Out::Close => self.close(relay),
            browser::Out::Receipt(receipt) => self.links.file(receipt),
            browser::Out::Unsaved(why) => self.report_unsaved(why.as_deref()),
            browser::Out::Flushed => drop(self.links.flushed.send(Browser::NAME)),
        }
    }

    /// The input ends with a close, and is not listed as unfinished.
    fn close(self: &Arc<Self>, relay: &mut Relay) {
        let page = self.clone();
        let end_input = PageEnd::with(move |end, cx| {
            // This task may be ahead of the quit below. A page that ran out of work first would get no last events.
            page.control.close_at(cx.now());
            end.input.take();
        });
        relay.post(&self.control.main, BOOKKEEPING.blocking_shutdown(), end_input);
        // This quit is no task, so that it also reaches a page that is stuck.
        self.control.close_at(relay.arrival());
    }

    fn await_ws(&self, live_text: Option<String>, end: &PageEnd, cx: &Context) {
        if self.links.ask_network(network::In::WsDue(live_text)) {
            end.ws_actions.borrow_mut().push(cx.keep_alive_from(ANSWER.label("a ws action"), None));
        }
    }

    fn on_browser_gone(&self, departure: &Departure) {
        let _ = self.links.flushed.send(Browser::NAME);
        if let Departure::Died(why) = departure {
            self.control.stop(Cause::BrowserLost(why.clone()));
        }
    }

    /// The browser peer has no timer on the virtual clock, so the thread that supervises the run looks now and then.
    pub fn check_for_hang(&self) {
        let news = self.hang_monitor.lock().check(self.control.main.now());
        news.inspect(|news| self.links.note(&format!("the page {news}")));
    }

    fn note_answer(&self, cx: &Context) {
        let news = self.hang_monitor.lock().note_answer(cx.now()).filter(|_| !cx.is_halted());
        news.inspect(|news| self.links.note(&format!("the page {news}")));
    }
}

/// The hang monitor waits only for a turn that is held for the main thread.
struct WheelAck {
    page: Arc<Page>,
    arrival: Time,
}

impl Acknowledge for WheelAck {
    fn on_settled(&self, is_held: bool) {
        is_held.then(|| self.page.hang_monitor.lock().expect(self.arrival));
    }

    fn on_taken(&self, cx: &Context, was_held: bool) {
        if was_held {
            self.page.check_for_hang();
            self.page.note_answer(cx);
        }
    }
}

impl NetworkUser for Page {
    fn links(&self) -> &Links {
        &self.links
    }

    fn on_answer(self: Arc<Self>, call: Call, answer: Answer, relay: &mut Relay) {
        if let Answer::Response(response) = &answer {
            self.note_use(response);
        }
        self.clients.answer(call, answer, relay);
    }

    fn on_ws_sent(self: Arc<Self>, was_heard: bool, relay: &mut Relay) {
        let main = self.control.main.clone();
        let settle = PageEnd::with(move |end, _| {
            end.ws_actions.borrow_mut().pop();
            self.links.settle_ws(was_heard);
        });
        relay.post(&main, BOOKKEEPING, settle);
    }

    fn on_network_lost(self: Arc<Self>) {
        self.clients.lose_network();
        let forget_ws = PageEnd::with(|end, _| drop(end.ws_actions.take()));
        let _ = self.control.main.post_with(BOOKKEEPING, forget_ws);
    }
}
