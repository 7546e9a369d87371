//! From a peer's frames to tasks in a loop's queue.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Release;

use super::Message;
use super::link::LinkState;
use super::outbox::Frame;
use super::peer::Counter;
use super::record::{Decoder, Record};
use crate::event_loop::chooser::{Origin, Sequence};
use crate::event_loop::{Context, Family, Handle, Posted, Spec, Stamp, panic_message};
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
    family: Arc<Family>,
    /// Absent for an inline peer.
    link: Option<Arc<LinkState>>,
    lane: Lane,
    /// The current message's place among virtual arrivals.
    stamp: Stamp,
    is_timed: bool,
    /// In an explored run: whether the current message may overtake others, and when the last one arrives.
    is_independent: bool,
    sequence: Sequence,
    origin: Origin,
    last_arrival: Time,
    target: Option<Handle>,
    tasks: VecDeque<Posted>,
    /// The memory that `tasks` stand for.
    bytes: usize,
    /// The current message's size. It is charged to the loop that gets the message.
    message_bytes: usize,
}

impl Relay {
    /// `sender` ranks this link's messages among others that arrive at the same virtual time.
    pub(super) fn new(
        family: Arc<Family>,
        link: Option<Arc<LinkState>>,
        lane: Lane,
        sender: u32,
    ) -> Self {
        Self {
            family,
            link,
            lane,
            stamp: Stamp { time: Time::ZERO, sender, sequence: 0 },
            is_timed: false,
            is_independent: false,
            sequence: Sequence::Peer(sender),
            origin: Origin::default(),
            last_arrival: Time::ZERO,
            target: None,
            tasks: VecDeque::new(),
            bytes: 0,
            message_bytes: 0,
        }
    }

    /// For messages that reach the family of `main` by some other way than a link of its own.
    #[cfg(feature = "js")]
    pub(crate) fn unlinked(main: &Handle, sender: u32) -> Self {
        let relay = Self::new(main.family().clone(), None, Lane::default(), sender);
        Self { sequence: Sequence::Renderer(sender), ..relay }
    }

    /// Has `route` post one such message. On the virtual clock, it arrives at `arrival`.
    #[cfg(feature = "js")]
    pub(crate) fn pass(&mut self, arrival: Time, route: impl FnOnce(&mut Self)) {
        pass_on(self, self.family.simulation.is_some().then_some(arrival), None, route);
        self.flush();
    }

    /// Says that the current message, such as the answer to one request, has no order with the peer's others.
    #[cfg(feature = "js")]
    pub(crate) fn set_independent(&mut self) {
        self.is_independent = true;
    }

    /// Says where the current message has spent its time, if not in the browser process.
    #[cfg(feature = "js")]
    pub(crate) fn set_origin(&mut self, origin: Origin) {
        self.origin = origin;
    }

    /// Says what a search should call the current message.
    #[cfg(feature = "js")]
    pub(crate) fn set_name(&self, name: impl FnOnce() -> String) {
        if let Some(chooser) = &self.family.chooser {
            chooser.name_next_operation(name);
        }
    }

    /// Posts the task that delivers the current message. Call it once for a message, at most.
    #[inline]
    pub fn post(&mut self, to: &Handle, spec: Spec, work: impl FnOnce(&Context) + Send + 'static) {
        if self.target.as_ref() != Some(to) {
            self.flush();
            self.target = Some(to.clone());
        }
        self.bytes += self.message_bytes + size_of::<Posted>();
        let Some(chooser) = &self.family.chooser else {
            return self.tasks.push_back(to.prepare(
                spec,
                None,
                self.is_timed.then_some(self.stamp),
                work,
            ));
        };
        let sequence = if self.is_independent { Sequence::Independent } else { self.sequence };
        let (arrival, task) =
            to.prepare_operation(chooser, spec, self.stamp.time, (sequence, self.origin), work);
        self.last_arrival = arrival;
        self.tasks.push_back(task);
    }

    /// When the current message arrives, on the renderer's clock. On the virtual one, that may lie
    /// ahead. Messages that were posted before this call are in their queues after it.
    pub fn arrival(&mut self) -> Time {
        self.flush();
        self.time().max(self.last_arrival)
    }

    /// The same, unless a search delays it.
    pub(crate) fn time(&self) -> Time {
        if self.is_timed { self.stamp.time } else { self.family.now() }
    }

    /// Puts the tasks so far in their queues now, and not at the end of the frame.
    pub fn flush(&mut self) {
        let turned_away = self.submit();
        if let Some(link) = &self.link {
            link.counters.get(Counter::TurnedAway).fetch_add(turned_away, Release);
        }
    }

    /// Returns how many tasks were refused.
    fn submit(&mut self) -> u64 {
        let runs_last = self.tasks.iter_mut().rev().min_by_key(|task| task.priority());
        let (Some(target), Some(runs_last)) = (&self.target, runs_last) else { return 0 };
        if let Some(link) = &self.link {
            runs_last.carry(link.charge(std::mem::take(&mut self.bytes)));
        }
        target.submit_all(&mut self.tasks);
        self.tasks.drain(..).count() as u64
    }
}

/// One link, as the IO thread sees it.
pub(super) trait Connection: Send {
    /// An error says why the peer must be killed. No frame may follow it.
    fn on_frame(&mut self, frame: Frame) -> Result<(), String>;
    fn on_gone(&mut self);
}

pub(super) struct Router<M, F> {
    link: Arc<LinkState>,
    decoder: Decoder,
    relay: Relay,
    route: F,
    message: PhantomData<fn(M)>,
}

impl<M: Message, F: FnMut(Incoming<M>, &mut Relay) + Send> Router<M, F> {
    pub(super) fn new(link: Arc<LinkState>, lane: Lane, sender: u32, route: F) -> Self {
        let relay = Relay::new(link.family.clone(), Some(link.clone()), lane, sender);
        Self { link, decoder: Decoder::default(), relay, route, message: PhantomData }
    }
}

impl<M: Message, F: FnMut(Incoming<M>, &mut Relay) + Send> Connection for Router<M, F> {
    fn on_frame(&mut self, frame: Frame) -> Result<(), String> {
        let Self { link, decoder, relay, route, .. } = self;
        link.on_frame(&frame);
        let (mut messages, mut settled) = (0, 0);
        let each = |record, size| {
            let (message, arrival, id) = match record {
                Record::Message(message) => (message, None, None),
                Record::Detailed { message, arrival, id } => (message, arrival, id),
                Record::Settled(calls) => return settled = calls.saturating_add(settled),
                Record::Withheld(label, count) => return link.on_withheld(label, count),
                Record::Trace(event) => return link.family.tracer.forward(*event),
            };
            relay.message_bytes = size;
            pass_on(relay, arrival, id, |relay| route(Incoming::Message(message), relay));
            messages += 1;
        };
        let decoded = catch_unwind(AssertUnwindSafe(|| decoder.decode(frame.bytes, each)));
        relay.flush();
        link.on_relayed(messages, settled);
        decoded
            .map_err(|panic| format!("its router panicked: {}", panic_message(&*panic)))?
            .map_err(|garbled| garbled.to_string())
    }

    fn on_gone(&mut self) {
        let Self { link, relay, route, .. } = self;
        let departure =
            link.departure.get_or_init(|| Departure::Died("its link broke".into())).clone();
        let text = format!("{} {departure}", link.name).into();
        relay.lane.record(link.family.now(), What::Mark { text });
        pass_on(relay, None, None, |relay| route(Incoming::Gone(departure), relay));
        relay.submit();
    }
}

#[inline]
pub(super) fn pass_on(
    relay: &mut Relay,
    arrival: Option<Time>,
    id: Option<Id>,
    route: impl FnOnce(&mut Relay),
) {
    (relay.is_timed, relay.is_independent) = (arrival.is_some(), false);
    relay.origin = Origin::default();
    relay.stamp.time = arrival.unwrap_or_default();
    relay.stamp.sequence += 1;
    let Some(id) = id else { return route(relay) };
    let lane = relay.lane.clone();
    lane.record(relay.time(), What::Relay { id });
    lane.caused_by(Some(id), || route(relay));
}
