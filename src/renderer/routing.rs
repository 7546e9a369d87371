//! Where each of the peers' messages goes. The `route_` functions run on the IO thread.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use super::Cause;
use super::page::Page;
use crate::browser::{self, Browser};
use crate::event_loop::chooser::Origin;
use crate::event_loop::{Context, Halt, KeepAlive, Kind, Priority, Spec};
use crate::ipc::{Departure, Incoming, Peer, Relay};
use crate::network::{self, Network};
use crate::page::peers::{Delivery, Exchange, PageHandler};
use crate::protocol::Receipt;
use crate::protocol::{Answer, Call, FromBrowser, Input};
use crate::run::ProgramKind;

/// The renderer's own business, which no script can see.
const BOOKKEEPING: Spec = Spec::new(Kind::Ipc).priority(Priority::Control);
const ANSWER: Spec = Spec::new(Kind::Network);

/// What the page's loop keeps for the tasks that come from the peers.
pub(super) struct PageEnd {
    handler: PageHandler,
    navigation: RefCell<Option<KeepAlive>>,
    input: RefCell<Option<KeepAlive>>,
    /// One for each `ws` action whose message may still be on its way.
    ws_actions: RefCell<Vec<KeepAlive>>,
}

impl PageEnd {
    pub fn install(cx: &Context, handler: PageHandler, has_input: bool) {
        let await_peer = |label| cx.keep_alive_from(Spec::new(Kind::Ipc).label(label), None);
        let navigation = RefCell::new(Some(await_peer("the navigation")));
        let input = RefCell::new(has_input.then(|| await_peer("input that is still to come")));
        cx.set_state(Rc::new(Self { handler, navigation, input, ws_actions: RefCell::default() }));
    }

    fn with(work: impl FnOnce(&Self, &Context) + Send) -> impl FnOnce(&Context) + Send {
        move |cx| work(&cx.state().expect("the host connects before it runs its loop"), cx)
    }

    fn deliver(&self, cx: &Context, message: FromBrowser) {
        self.navigation.take();
        (self.handler)(cx, message);
    }
}

/// A response that is counted in [`Page::waiting_bytes`].
struct Waiting {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, SeqCst);
    }
}

fn size_of_lines(lines: &[String]) -> usize {
    size_of_val(lines) + lines.iter().map(String::len).sum::<usize>()
}

fn spec_of(message: &FromBrowser) -> Spec {
    match message {
        FromBrowser::Navigate(to) if to.program.kind == ProgramKind::Page => {
            Spec::new(Kind::Parse).label("navigation")
        }
        FromBrowser::Navigate(_) => Spec::new(Kind::Script),
        FromBrowser::Input(input) => {
            let label = match input {
                Input::Click(_) => "click",
                Input::Move(_) => "mouse move",
                Input::Key(_) => "key press",
                Input::Scroll(_) => "scroll",
            };
            Spec::new(Kind::Input).priority(Priority::Highest).label(label)
        }
        FromBrowser::Go(_) => Spec::new(Kind::Lifecycle).label("the user's navigation"),
        FromBrowser::Vsync { .. } => Spec::new(Kind::Frame),
        FromBrowser::Visibility { .. } => Spec::new(Kind::Lifecycle).label("visibility change"),
    }
}

fn name_of(input: &Input) -> String {
    match input {
        Input::Click(selector) => format!("the click on {selector}"),
        Input::Move(selector) => format!("the mouse's move to {selector}"),
        Input::Key(key) => format!("the key {key}"),
        Input::Scroll(_) => "the scroll".to_owned(),
    }
}

impl Page {
    pub fn route_browser(self: &Arc<Self>, incoming: Incoming<browser::Out>, relay: &mut Relay) {
        let (main, page) = (&self.control.main, self.clone());
        let message = match incoming {
            Incoming::Message(message) => message,
            Incoming::Gone(departure) => return self.on_browser_gone(&departure),
        };
        match message {
            browser::Out::Page(message) => {
                match &message {
                    FromBrowser::Input(input) => relay.set_name(|| name_of(input)),
                    FromBrowser::Go(to) => relay.set_name(|| format!("the action `{to}`")),
                    _ => {}
                }
                relay.post(
                    main,
                    spec_of(&message),
                    PageEnd::with(|end, cx| end.deliver(cx, message)),
                );
            }
            browser::Out::BlobRead(call) => self.answer(call, Answer::Ready, relay),
            browser::Out::WsDue(text) => {
                relay.post(
                    main,
                    BOOKKEEPING,
                    PageEnd::with(move |end, cx| page.await_ws(text, end, cx)),
                );
            }
            browser::Out::KillNetwork => {
                relay.post(main, BOOKKEEPING, PageEnd::with(move |_, _| page.kill_network()));
            }
            browser::Out::InputEnded => {
                relay.post(
                    main,
                    BOOKKEEPING.blocking_shutdown(),
                    PageEnd::with(|end, _| drop(end.input.take())),
                );
            }
            browser::Out::Close => self.close(relay),
            browser::Out::Receipt(receipt) => self.file(receipt),
            browser::Out::Unsaved(why) => self.report_unsaved(why.as_deref()),
            browser::Out::Flushed => drop(self.flushed.send(Browser::NAME)),
        }
    }

    pub fn route_network(self: &Arc<Self>, incoming: Incoming<network::Out>, relay: &mut Relay) {
        match incoming {
            Incoming::Message(network::Out::Answer(call, answer)) => {
                self.answer(call, answer, relay)
            }
            Incoming::Message(network::Out::WsSent { was_heard }) => {
                let page = self.clone();
                let settle = PageEnd::with(move |end, _| page.settle_ws(was_heard, end));
                relay.post(&self.control.main, BOOKKEEPING, settle);
            }
            Incoming::Message(network::Out::Receipt(receipt)) => self.file(receipt),
            Incoming::Message(network::Out::Flushed) => drop(self.flushed.send(Network::NAME)),
            Incoming::Gone(departure) => {
                let _ = self.flushed.send(Network::NAME);
                if departure != Departure::Finished {
                    self.lose_network(&departure);
                }
            }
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

    /// A worker that has ended since it made the call gets nothing.
    fn answer(&self, call: Call, answer: Answer, relay: &mut Relay) {
        let waiting = match &answer {
            Answer::Response(response) => {
                self.note_use(response);
                Some(self.count_waiting(response.body.len()))
            }
            Answer::SocketOpened(lines) => Some(self.count_waiting(size_of_lines(lines))),
            _ => None,
        };
        let address = self.clients.lock().addresses.get(&call.client).cloned();
        if matches!(answer, Answer::Response(_) | Answer::Failed(_) | Answer::Ready) {
            relay.set_independent();
        }
        relay.set_origin(if matches!(answer, Answer::Ready) {
            Origin::Machine
        } else {
            Origin::Network
        });
        if let Some(address) = address {
            let deliver = address.delivery(Delivery::Answer(call.id, answer));
            relay.post(address.handle(), ANSWER, move |cx| {
                drop(waiting);
                deliver(cx);
            });
        }
    }

    /// Virtual time waits for the peer, so the peer cannot be slowed, and a busy page's responses pile up.
    fn count_waiting(&self, bytes: usize) -> Waiting {
        if self.waiting_bytes.fetch_add(bytes, SeqCst) > self.memory_limit {
            self.control.main.halt(Halt::OutOfMemory);
        }
        Waiting { total: self.waiting_bytes.clone(), bytes }
    }

    pub fn file(&self, receipt: Receipt) {
        if let Receipt::Beacon(beacon) = &receipt {
            self.note(&format!(
                "the network peer got a beacon of {} bytes for {}",
                beacon.body.len(),
                beacon.url
            ));
        }
        if let Some(receipts) = &self.receipts {
            receipts.lock().push(receipt);
        }
    }

    fn await_ws(&self, live_text: Option<String>, end: &PageEnd, cx: &Context) {
        if self.ask_network(network::In::WsDue(live_text)) {
            end.ws_actions.borrow_mut().push(cx.keep_alive_from(ANSWER.label("a ws action"), None));
        }
    }

    fn settle_ws(&self, was_heard: bool, end: &PageEnd) {
        end.ws_actions.borrow_mut().pop();
        if !was_heard {
            self.note("a ws message was dropped: no WebSocket is open at its time");
        }
    }

    fn on_browser_gone(&self, departure: &Departure) {
        let _ = self.flushed.send(Browser::NAME);
        if let Departure::Died(why) = departure {
            self.control.stop(Cause::BrowserLost(why.clone()));
        }
    }

    fn kill_network(&self) {
        // On the virtual clock the loss must show now, and not whenever the IO thread happens to notice it.
        let link = self.network();
        if self.control.main.is_virtual() {
            self.lose_network(&Departure::Died("it was killed".to_owned()));
        }
        link.inspect(|link| link.kill());
    }

    /// The flag goes up first, so each request is either refused or pending at a client that is about to be told.
    fn lose_network(&self, departure: &Departure) {
        if self.network_is_lost.swap(true, SeqCst) {
            return;
        }
        self.note(&format!("the network peer {departure}; its requests fail"));
        let clients: Vec<_> = self.clients.lock().addresses.values().cloned().collect();
        for client in clients {
            let _ = client.send(ANSWER, Delivery::NetworkLost);
        }
        let _ = self
            .control
            .main
            .post_with(BOOKKEEPING, PageEnd::with(|end, _| drop(end.ws_actions.take())));
    }
}
