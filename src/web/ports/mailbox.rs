//! Where a port's messages wait, and when a new one wakes its listener.

use std::collections::VecDeque;
use std::mem;

use parking_lot::Mutex;

use super::Port;
use super::bridge::Outlet;
use super::listeners::{Delivery, Waker};
use super::meter::Charge;
use crate::event_loop::Context;
use crate::script::Cloned;
use crate::trace::Location;

pub(super) struct Message {
    pub(super) data: Cloned,
    pub(super) ports: Box<[Port]>,
    /// The line that posted it.
    pub(super) source: Option<Location>,
    pub(super) charge: Option<Box<Charge>>,
}

#[derive(Default)]
pub(super) struct Mailbox(Mutex<State>);

#[derive(Default)]
struct State {
    messages: VecDeque<Message>,
    /// How many of the newest have yet to arrive. An explored run gives each message from another thread a wake-up of its
    /// own, and hides it until then, so that what a drain finds depends only on times that the search knows.
    in_transit: usize,
    waker: Option<Waker>,
    /// Whether the next message wakes the listener. If not, a task that will look here is already on its way.
    armed: bool,
    closed: bool,
    sender_closed: bool,
    /// The sender was closed on purpose, and not just dropped.
    sender_hung_up: bool,
    /// Present if its port has left for another renderer.
    outlet: Option<Outlet>,
}

impl State {
    fn waker_for_message(&mut self, cx: &Context) -> Option<Waker> {
        let waker = self.waker.as_ref()?;
        let is_in_transit = cx.chooser().is_some() && waker.drains_on_another_loop(cx);
        self.in_transit += usize::from(is_in_transit);
        (is_in_transit || waker.delivery.has_a_task_for_each() || mem::take(&mut self.armed))
            .then(|| waker.clone())
    }

    fn arrived(&self) -> usize {
        self.messages.len().saturating_sub(self.in_transit)
    }
}

/// What a listener finds after it has taken a message.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Backlog {
    /// Nothing, so the next message will wake the listener.
    Empty,
    Waiting(usize),
    /// Nothing, and nothing can come.
    Exhausted,
}

impl Mailbox {
    pub(super) fn push(&self, cx: &Context, message: Message) {
        let mut state = self.0.lock();
        // A loop can be halted while it waits to post.
        if state.closed || cx.is_halted() {
            drop(state);
            return;
        }
        if let Some(outlet) = state.outlet.clone() {
            drop(state);
            return outlet.send(message);
        }
        let wake_up = state.waker_for_message(cx).map(|waker| (waker, message.source.clone()));
        state.messages.push_back(message);
        drop(state);
        if let Some((waker, source)) = wake_up {
            waker.wake(cx, source);
        }
    }

    /// Takes the oldest message, even one that is in transit.
    pub(super) fn pop(&self) -> Option<Message> {
        self.0.lock().messages.pop_front()
    }

    /// The same, but if there is none, all later ones go to `outlet`.
    pub(super) fn pop_or_divert(&self, outlet: &Outlet) -> Option<Message> {
        let mut state = self.0.lock();
        state.outlet = state.messages.is_empty().then(|| outlet.clone());
        state.messages.pop_front()
    }

    pub(super) fn outlet(&self) -> Option<Outlet> {
        self.0.lock().outlet.clone()
    }

    pub(super) fn pop_arrived(&self) -> Option<Message> {
        let mut state = self.0.lock();
        (state.arrived() > 0).then(|| state.messages.pop_front())?
    }

    /// A wake-up from another thread has come.
    pub(super) fn note_arrival(&self) {
        let mut state = self.0.lock();
        state.in_transit = state.in_transit.saturating_sub(1);
    }

    /// Looks, and in the same step arms the waker if there is nothing, so that no message can slip in between.
    pub(super) fn backlog(&self) -> Backlog {
        let mut state = self.0.lock();
        state.armed = state.arrived() == 0;
        match state.arrived() {
            0 if state.sender_closed && state.messages.is_empty() => Backlog::Exhausted,
            0 => Backlog::Empty,
            waiting => Backlog::Waiting(waiting),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.lock().messages.len()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        let state = self.0.lock();
        state.sender_closed && state.messages.is_empty()
    }

    pub(super) fn has_sender_hung_up(&self) -> bool {
        self.0.lock().sender_hung_up
    }

    /// The line that posted the message at this place in the line.
    pub(super) fn source_at(&self, index: usize) -> Option<Location> {
        self.0.lock().messages.get(index)?.source.clone()
    }

    /// Changes who is woken. Returns how many messages came before, and so did not use this waker.
    pub(super) fn set_waker(&self, waker: Option<Waker>) -> usize {
        let mut state = self.0.lock();
        (state.waker, state.in_transit) = (waker, 0);
        state.armed = state.messages.is_empty();
        state.messages.len()
    }

    /// Drops all that comes later, and returns what was waiting.
    pub(super) fn close(&self) -> VecDeque<Message> {
        let mut state = self.0.lock();
        (state.closed, state.waker) = (true, None);
        mem::take(&mut state.messages)
    }

    /// Notes that nothing more will come. Returns the waker, if its listener wants to hear of that.
    pub(super) fn close_sender(&self, on_purpose: bool) -> Option<Waker> {
        let mut state = self.0.lock();
        (state.sender_closed, state.sender_hung_up) = (true, on_purpose);
        if let Some(outlet) = state.outlet.take() {
            drop(state);
            outlet.close();
            return None;
        }
        // A `Pipe` that is on its way here finds out by itself.
        let is_idle_pipe = |waker: &Waker| waker.delivery == Delivery::Pipe && state.armed;
        state
            .waker
            .clone()
            .filter(|waker| waker.wakes_on_close || on_purpose && is_idle_pipe(waker))
    }
}
