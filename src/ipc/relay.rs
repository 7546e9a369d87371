//! From a peer's frames to tasks in a loop's queue.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Release;

use super::Message;
use super::link::LinkState;
use super::outbox::Frame;
use super::peer::Counter;
use super::record::{Decoder, Garbled, Record};
use crate::event_loop::{Context, Handle, Posted, Spec, Stamp};
use crate::trace::{Id, Lane, Time, What};

/// What the IO thread has from a peer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incoming<M> {
    /// A message.
    Message(M),
    /// The last word: the peer is gone.
    Gone(Departure),
}

/// How a peer ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Departure {
    /// In order, after the renderer closed the link.
    Finished,
    /// Otherwise. Holds the cause, for the user.
    Died(String),
}

impl fmt::Display for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Died(cause) => write!(f, "died ({cause})"),
        }
    }
}

/// Posts a peer's message as a task. A frame's tasks reach the queue under one lock.
pub struct Relay {
    link: Arc<LinkState>,
    lane: Lane,
    /// The current message's place among virtual arrivals.
    stamp: Stamp,
    is_timed: bool,
    target: Option<Handle>,
    tasks: VecDeque<Posted>,
    /// The memory that `tasks` stand for.
    bytes: usize,
}

impl Relay {
    /// Posts the task that delivers the current message. Call it once for a message, at most.
    #[inline]
    pub fn post(&mut self, to: &Handle, spec: Spec, work: impl FnOnce(&Context) + Send + 'static) {
        if self.target.as_ref() != Some(to) {
            self.flush();
            self.target = Some(to.clone());
        }
        self.tasks.push_back(to.prepare(spec, None, self.is_timed.then_some(self.stamp), work));
    }

    /// When the current message arrives, on the renderer's clock. On the virtual one, that may lie
    /// ahead. Messages that were posted before this call are in their queues after it.
    pub fn arrival(&mut self) -> Time {
        self.flush();
        self.time()
    }

    fn time(&self) -> Time {
        if self.is_timed { self.stamp.time } else { self.link.family.now() }
    }

    /// Puts the tasks so far in their queues now, and not at the end of the frame.
    pub fn flush(&mut self) {
        let turned_away = self.submit();
        self.link.counters.get(Counter::TurnedAway).fetch_add(turned_away, Release);
    }

    /// Returns how many tasks were refused.
    fn submit(&mut self) -> u64 {
        let runs_last = self.tasks.iter_mut().rev().min_by_key(|task| task.priority());
        let (Some(target), Some(runs_last)) = (&self.target, runs_last) else { return 0 };
        runs_last.carry(self.link.charge(std::mem::take(&mut self.bytes)));
        target.submit_all(&mut self.tasks);
        self.tasks.drain(..).count() as u64
    }
}

/// One link, as the IO thread sees it.
pub(super) trait Connection: Send {
    fn on_frame(&mut self, frame: Frame) -> Result<(), Garbled>;
    fn on_gone(&mut self);
}

pub(super) struct Router<M, F> {
    decoder: Decoder,
    relay: Relay,
    route: F,
    message: PhantomData<fn(M)>,
}

impl<M: Message, F: FnMut(Incoming<M>, &mut Relay) + Send> Router<M, F> {
    /// `sender` ranks this link's messages among others that arrive at the same virtual time.
    pub(super) fn new(link: Arc<LinkState>, lane: Lane, sender: u32, route: F) -> Self {
        let stamp = Stamp { time: Time::ZERO, sender, sequence: 0 };
        let relay = Relay {
            link,
            lane,
            stamp,
            is_timed: false,
            target: None,
            tasks: VecDeque::new(),
            bytes: 0,
        };
        Self { decoder: Decoder::default(), relay, route, message: PhantomData }
    }
}

impl<M: Message, F: FnMut(Incoming<M>, &mut Relay) + Send> Connection for Router<M, F> {
    fn on_frame(&mut self, frame: Frame) -> Result<(), Garbled> {
        let Self { decoder, relay, route, .. } = self;
        relay.link.on_frame(&frame);
        let (mut messages, mut settled) = (0, 0);
        let decoded = decoder.decode(frame.bytes, |record, size| {
            let (message, arrival, id) = match record {
                Record::Message(message) => (message, None, None),
                Record::Detailed { message, arrival, id } => (message, arrival, id),
                Record::Settled(calls) => return settled = calls.saturating_add(settled),
                Record::Trace(event) => return relay.link.family.tracer.forward(*event),
            };
            messages += 1;
            relay.bytes += size + size_of::<Posted>();
            pass_on(relay, arrival, id, |relay| route(Incoming::Message(message), relay));
        });
        relay.flush();
        relay.bytes = 0;
        relay.link.on_relayed(messages, settled);
        decoded
    }

    fn on_gone(&mut self) {
        let Self { relay, route, .. } = self;
        let departure =
            relay.link.departure.get_or_init(|| Departure::Died("its link broke".into())).clone();
        let text = format!("{} {departure}", relay.link.name).into();
        relay.lane.record(relay.link.family.now(), What::Mark { text });
        pass_on(relay, None, None, |relay| route(Incoming::Gone(departure), relay));
        relay.submit();
    }
}

#[inline]
fn pass_on(
    relay: &mut Relay,
    arrival: Option<Time>,
    id: Option<Id>,
    route: impl FnOnce(&mut Relay),
) {
    relay.is_timed = arrival.is_some();
    relay.stamp.time = arrival.unwrap_or_default();
    relay.stamp.sequence += 1;
    let Some(id) = id else { return route(relay) };
    let lane = relay.lane.clone();
    lane.record(relay.time(), What::Relay { id });
    lane.caused_by(Some(id), || route(relay));
}
