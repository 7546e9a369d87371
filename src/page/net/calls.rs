//! The requests, sockets and reads that one global has under way.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::connections::Turn;
use crate::event_loop::chooser::Answered;
use crate::event_loop::{Address, Context, KeepAlive, Kind, Priority, Spec, TaskId};
use crate::page::peers::{Delivery, Peers};
use crate::protocol::locks::LockNews;
use crate::protocol::{Answer, Call, ToNetwork};
use crate::trace::Location;

/// Each call's listener hears its answers in tasks of their own, until the last one or until it is cancelled.
pub(super) struct Calls {
    cx: Context,
    peers: Peers,
    /// This loop's number at the exchange, from its first call to a peer on.
    client: OnceCell<u64>,
    address: OnceCell<Address<Delivery>>,
    /// In the order of their making, which is the order in which they fail.
    open: RefCell<BTreeMap<u32, Open>>,
    last_id: Cell<u32>,
    is_closed: Cell<bool>,
}

struct Open {
    spec: Spec,
    listener: Rc<dyn Fn(Answer)>,
    /// Absent for an open socket: all that can come on it is input, which keeps the page alive by itself.
    /// Absent too for a lock that is held or waited for.
    alive: Option<KeepAlive>,
    source: Source,
    /// A request's place among others, in an explored run.
    turn: Option<Turn>,
}

/// The rest of an answer, which may be late in an explored run.
pub(super) struct Remainder {
    pub first: Answered,
    pub name: String,
    pub source: Option<Location>,
    pub priority: Priority,
}

/// Where a call's answer comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Browser,
    Network,
    Socket,
    Task(TaskId),
}

impl Calls {
    pub fn new(cx: &Context, peers: Peers) -> Rc<Self> {
        let (client, address, open, last_id, is_closed) = Default::default();
        Rc::new(Self { cx: cx.clone(), peers, client, address, open, last_id, is_closed })
    }

    /// Opens a call, which must then be sent on its way by one of the methods below.
    pub fn open(&self, label: &'static str, listener: impl Fn(Answer) + 'static) -> u32 {
        let (id, spec) =
            (self.last_id.get().wrapping_add(1), Spec::new(Kind::Network).label(label));
        self.last_id.set(id);
        if self.is_closed.get() {
            return id;
        }
        let alive = Some(self.cx.keep_alive(spec));
        self.open.borrow_mut().insert(
            id,
            Open { spec, listener: Rc::new(listener), alive, source: Source::Browser, turn: None },
        );
        id
    }

    pub fn ask_browser(self: &Rc<Self>, id: u32) {
        if !self.is_closed.get() {
            self.peers.read_blob(self.call(id));
        }
    }

    /// Sends the network peer a message about the call, and keeps the loop alive until it answers.
    pub fn ask_network(self: &Rc<Self>, id: u32, message: impl FnOnce(Call) -> ToNetwork) {
        if self.is_closed.get() {
            return;
        }
        let message = message(self.call(id));
        self.update(id, |open| {
            open.source = if matches!(message, ToNetwork::Fetch(..)) {
                Source::Network
            } else {
                Source::Socket
            };
            open.alive.get_or_insert_with(|| self.cx.keep_alive(open.spec));
        });
        if !self.peers.tell_network(message) {
            self.answer_here(id, None, Answer::Lost);
        }
    }

    /// Sends the network peer a message that gets no answer.
    pub fn tell_network(self: &Rc<Self>, id: u32, message: impl FnOnce(Call) -> ToNetwork) {
        self.peers.tell_network(message(self.call(id)));
    }

    /// Answers the call from this loop: in the next task, or after `delay`.
    pub fn answer_here(self: &Rc<Self>, id: u32, delay: Option<Duration>, answer: Answer) {
        let calls = self.clone();
        let deliver = move |_: &Context| calls.deliver(id, answer);
        self.update(id, |open| {
            open.alive = None;
            open.source = Source::Task(match delay {
                Some(delay) => self.cx.post_after(delay, open.spec, deliver),
                None => self.cx.post(open.spec, deliver),
            });
        });
    }

    /// Lets the loop rest while the call is open.
    pub fn stop_awaiting(&self, id: u32) {
        self.update(id, |open| open.alive = None);
    }

    pub fn set_turn(&self, id: u32, turn: Turn) {
        self.update(id, |open| open.turn = Some(turn));
    }

    pub fn take_turn(&self, id: u32) -> Option<Turn> {
        self.open.borrow_mut().get_mut(&id)?.turn.take()
    }

    /// Answers the call with the rest of an answer, or without one in the next task.
    pub fn answer_after(self: &Rc<Self>, id: u32, rest: Option<Remainder>) {
        let Some((chooser, rest)) = self.cx.chooser().zip(rest) else {
            return self.answer_here(id, None, Answer::Ready);
        };
        let Some(spec) = self.open.borrow().get(&id).map(|open| open.spec) else { return };
        let deliver = self.address().delivery(Delivery::Answer(id, Answer::Ready));
        chooser.name_next_operation(|| rest.name);
        let spec = spec.priority(rest.priority);
        self.cx.post_remainder(chooser, (spec, rest.source), rest.first, deliver);
    }

    pub fn cancel(self: &Rc<Self>, id: u32) {
        let source = self.open.borrow_mut().remove(&id).map(|open| open.source);
        match source {
            Some(Source::Task(task)) => drop(self.cx.cancel(task)),
            Some(Source::Socket) => self.tell_network(id, ToNetwork::CloseSocket),
            _ => {}
        }
    }

    /// Cancels every call, and makes no more.
    pub fn close(self: &Rc<Self>) {
        let open: Vec<_> = self.open.borrow().keys().copied().collect();
        open.into_iter().for_each(|id| self.cancel(id));
        self.leave_exchange();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    fn leave_exchange(&self) {
        if let (false, Some(client)) = (self.is_closed.replace(true), self.client.get()) {
            self.peers.remove_client(*client);
        }
    }

    fn update(&self, id: u32, change: impl FnOnce(&mut Open)) {
        self.open.borrow_mut().get_mut(&id).map(change);
    }

    pub fn call(self: &Rc<Self>, id: u32) -> Call {
        let client = self.client.get_or_init(|| self.peers.add_client(self.address().clone()));
        Call { client: *client, id }
    }

    fn address(self: &Rc<Self>) -> &Address<Delivery> {
        self.address.get_or_init(|| {
            let calls = Rc::downgrade(self);
            self.cx.address(move |_, delivery| match (calls.upgrade(), delivery) {
                (Some(calls), Delivery::Answer(id, answer)) => calls.deliver(id, answer),
                (Some(calls), Delivery::NetworkLost) => calls.lose_network(),
                (None, _) => {}
            })
        })
    }

    fn deliver(self: &Rc<Self>, id: u32, answer: Answer) {
        let Some(listener) = self.open.borrow().get(&id).map(|open| open.listener.clone()) else {
            return;
        };
        if let Some(turn) = self.take_turn(id) {
            turn.end(&answer);
        }
        match &answer {
            Answer::SocketOpened(greeting) => self.update(id, |open| {
                open.alive = None;
                for text in greeting {
                    let (calls, message) = (self.clone(), Answer::SocketMessage(text.clone()));
                    self.cx.post(open.spec, move |_| calls.deliver(id, message));
                }
            }),
            Answer::SocketMessage(_) => {}
            Answer::Lock(LockNews::Waiting | LockNews::Granted) => self.stop_awaiting(id),
            _ => drop(self.open.borrow_mut().remove(&id)),
        }
        if let Answer::Failed(error) = &answer {
            self.peers.note(&error.to_string());
        }
        listener(answer);
    }

    fn lose_network(self: &Rc<Self>) {
        let is_lost = |(id, open): (&u32, &Open)| {
            matches!(open.source, Source::Network | Source::Socket).then_some(*id)
        };
        let lost: Vec<_> = self.open.borrow().iter().filter_map(is_lost).collect();
        lost.into_iter().for_each(|id| self.answer_here(id, None, Answer::Lost));
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        self.leave_exchange();
    }
}
