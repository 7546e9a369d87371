//! The renderer's end of a link.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::marker::PhantomData;
use std::process::Child;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, OnceLock};

use ipc_channel::ipc::IpcSender;
use parking_lot::Mutex;

use super::fates::Outgoing;
use super::outbox::{Frame, Outbox};
use super::peer::Counter;
use super::record::{Record, label};
use super::{Departure, LinkReport, Message, Refusal, SendError};
use crate::event_loop::{Family, Hold, cost};
use crate::platform::SharedCounters;
use crate::trace::{Lane, Text, Time, What};

/// How much may wait for a peer that does not read, before sends to it are refused: 64 MiB.
pub const MAX_UNSENT_BYTES: usize = 64 << 20;

/// How much of one peer's messages may wait to run before it is slowed.
const BACKLOG_BYTES: usize = 1 << 20;

/// Sends to one peer, from any thread, without ever waiting for it.
pub struct Link<M>(pub(super) Way<M>);

pub(super) enum Way<M> {
    Channel(Arc<LinkState>, PhantomData<fn(M)>),
    #[cfg(feature = "js")]
    Inline(Arc<dyn super::inline::Callee<M>>),
}

impl<M: Message> Link<M> {
    /// Sends a message, or hands it back.
    pub fn send(&self, message: M) -> Result<(), SendError<M>> {
        self.send_on(LinkState::callers_lane, MAX_UNSENT_BYTES, message)
    }

    /// The same for a peer that always reads, and sets its own bound on what it has read.
    #[cfg(feature = "js")]
    pub(crate) fn send_unbounded(&self, message: M) -> Result<(), SendError<M>> {
        self.send_on(LinkState::callers_lane, usize::MAX, message)
    }

    /// The same for bookkeeping, which the trace leaves out.
    #[cfg(feature = "js")]
    pub(crate) fn send_untraced(&self, message: M) -> Result<(), SendError<M>> {
        self.send_on(|_| Lane::default(), usize::MAX, message)
    }

    fn send_on(
        &self,
        lane: fn(&LinkState) -> Lane,
        bound: usize,
        message: M,
    ) -> Result<(), SendError<M>> {
        match &self.0 {
            Way::Channel(state, _) => state
                .send(&lane(state), bound, &message)
                .map_err(|refusal| SendError { message, refusal }),
            #[cfg(feature = "js")]
            Way::Inline(peer) => peer
                .call(message)
                .map_err(|message| SendError { message, refusal: Refusal::Closed }),
        }
    }
}

impl<M> Link<M> {
    /// The id of the peer's process: this one's, for a thread.
    pub fn pid(&self) -> u32 {
        match &self.0 {
            Way::Channel(state, _) => state.pid,
            #[cfg(feature = "js")]
            Way::Inline(_) => std::process::id(),
        }
    }

    /// Tells the peer to finish, once it has read what was sent. Nothing more is taken from it.
    #[cfg(feature = "js")]
    pub(crate) fn close(&self) {
        match &self.0 {
            Way::Channel(state, _) => state.close(),
            Way::Inline(peer) => peer.end(),
        }
    }

    /// Kills the peer's process. A peer on a thread is cut off, and ends when its current call returns.
    pub fn kill(&self) {
        match &self.0 {
            Way::Channel(state, _) => state.kill("it was killed"),
            #[cfg(feature = "js")]
            Way::Inline(peer) => peer.end(),
        }
    }
}

impl<M> Clone for Link<M> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Way::Channel(state, _) => Way::Channel(state.clone(), PhantomData),
            #[cfg(feature = "js")]
            Way::Inline(peer) => Way::Inline(peer.clone()),
        })
    }
}

impl<M> fmt::Debug for Link<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.pid()).finish()
    }
}

pub(super) struct LinkState {
    pub(super) name: &'static str,
    pub(super) family: Arc<Family>,
    pub(super) counters: SharedCounters,
    pub(super) pid: u32,
    pub(super) child: Option<Mutex<Child>>,
    /// Set before the peer's channel closes.
    pub(super) departure: OnceLock<Departure>,
    pub(super) flow: Mutex<Flow>,
    /// Outlives the link, so that a dead peer's descriptor need not be kept for the sake of its report.
    pub(super) last_report: Arc<OnceLock<LinkReport>>,
}

impl Drop for LinkState {
    fn drop(&mut self) {
        self.last_report.get_or_init(|| self.report());
    }
}

pub(super) struct Flow {
    outbox: Outbox,
    acknowledgements: Option<IpcSender<u64>>,
    frames_read: u64,
    acknowledgement_wanted: bool,
    /// The size of the peer's messages that have been relayed and have not yet run.
    backlog: usize,
    messages_read: u64,
    withheld: BTreeMap<Text, u64>,
    outgoing: Outgoing,
    /// On the virtual clock: one for each call that the peer has yet to answer in full.
    holds: VecDeque<Hold>,
    last_arrival: Time,
}

impl Flow {
    pub(super) fn new(to_peer: IpcSender<Frame>, acknowledgements: IpcSender<u64>) -> Self {
        Self {
            outbox: Outbox::new(to_peer),
            acknowledgements: Some(acknowledgements),
            frames_read: 0,
            acknowledgement_wanted: false,
            backlog: 0,
            messages_read: 0,
            withheld: BTreeMap::new(),
            outgoing: Outgoing::default(),
            holds: VecDeque::new(),
            last_arrival: Time::ZERO,
        }
    }

    /// On the virtual clock, stops time short of the peer's answer to a call that is made now.
    /// Returns when the call reaches the peer.
    pub(super) fn await_answer(&mut self, family: &Family) -> Option<Time> {
        let simulation = family.simulation.as_ref()?;
        self.last_arrival = self.last_arrival.max(family.now() + cost::HOP);
        self.holds.push_back(simulation.hold(self.last_arrival + cost::HOP));
        self.acknowledge();
        Some(self.last_arrival)
    }

    fn sever(&mut self) {
        self.outbox.abandon();
        self.acknowledgements = None;
    }

    /// Lets the peer send more, unless it is to be slowed. It never is while virtual time waits for
    /// it, or once the link is closing: no task could run to shorten the backlog.
    fn acknowledge(&mut self) {
        if self.backlog > BACKLOG_BYTES && self.holds.is_empty() && self.outbox.is_open() {
            return;
        }
        self.outbox.frames_read = self.frames_read;
        if let (true, Some(channel)) =
            (std::mem::take(&mut self.acknowledgement_wanted), &self.acknowledgements)
        {
            // If the peer is gone, its channel is about to say so.
            let _ = channel.send(self.frames_read);
        }
    }
}

impl LinkState {
    fn callers_lane(&self) -> Lane {
        self.family.tracer.current_lane()
    }

    fn send<M: Message>(&self, lane: &Lane, bound: usize, message: &M) -> Result<(), Refusal> {
        let label = label(message);
        let mut flow = self.flow.lock();
        if flow.outbox.unsent_bytes() >= bound {
            flow.outgoing.note_refused();
            return Err(Refusal::Full);
        }
        let (id, arrival) = (lane.new_id(), flow.await_answer(&self.family));
        if let Err(refusal) = flow.outbox.append(&Record::new(message, arrival, id)) {
            arrival.and_then(|_| flow.holds.pop_back());
            flow.outgoing.note_refused();
            return Err(refusal);
        }
        if let Some(id) = id {
            lane.record(
                self.family.now(),
                What::Send { id, label: label.clone(), cause: lane.running() },
            );
        }
        flow.outgoing.note_accepted(label, self.counters.get(Counter::Handled).load(Acquire));
        flow.outbox.flush();
        Ok(())
    }

    /// Does a frame's bookkeeping, before its messages are relayed: a reply to one can then carry
    /// the acknowledgement.
    pub(super) fn on_frame(&self, frame: &Frame) {
        let mut flow = self.flow.lock();
        flow.frames_read += u64::from(!frame.bytes.is_empty());
        flow.acknowledgement_wanted |= frame.wants_acknowledgement;
        flow.acknowledge();
        flow.outbox.on_acknowledged(frame.acknowledged);
    }

    /// Call once the frame's messages are in their queues.
    pub(super) fn on_relayed(&self, messages: u64, settled: u32) {
        let mut flow = self.flow.lock();
        flow.messages_read += messages;
        let settled = flow.holds.len().min(settled as usize);
        flow.holds.drain(..settled);
    }

    pub(super) fn on_withheld(&self, label: Text, count: u64) {
        let mut flow = self.flow.lock();
        let total = flow.withheld.entry(label).or_default();
        *total = total.saturating_add(count);
    }

    pub(super) fn charge(self: &Arc<Self>, bytes: usize) -> Credit {
        self.flow.lock().backlog += bytes;
        Credit { link: self.clone(), bytes }
    }

    /// Takes nothing more from the peer, and tells it to stop once it has read what was sent.
    pub(super) fn close(&self) {
        self.counters.get(Counter::Closed).store(1, Release);
        let mut flow = self.flow.lock();
        flow.outbox.end();
        flow.acknowledge();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.counters.get(Counter::Closed).load(Acquire) != 0
    }

    pub(super) fn kill(&self, why: &str) {
        self.departure.get_or_init(|| Departure::Died(why.to_owned()));
        if let Some(child) = &self.child {
            // Fails only if it is already gone.
            let _ = child.lock().kill();
        }
        self.counters.get(Counter::Killed).store(1, Release);
        self.flow.lock().sever();
    }

    /// Whoever hears of the departure from `announce` finds the link closed, and virtual time goes
    /// on only once the news is in its queue.
    pub(super) fn on_gone(&self, announce: impl FnOnce()) {
        self.flow.lock().sever();
        announce();
        self.flow.lock().holds.clear();
    }

    pub(super) fn report(&self) -> LinkReport {
        let flow = self.flow.lock();
        let (read, withheld) = (flow.messages_read, flow.withheld.values().sum::<u64>());
        let count = |counter| self.counters.get(counter).load(Acquire);
        let (accepted, bounced) = (count(Counter::Accepted), count(Counter::Bounced));
        let turned_away = count(Counter::TurnedAway);
        LinkReport {
            name: self.name,
            departure: self.departure.get().cloned(),
            sent: accepted + bounced,
            delivered: read.saturating_sub(turned_away),
            refused: bounced + turned_away + withheld,
            died_with_peer: accepted.saturating_sub(read + withheld),
            withheld: flow.withheld.clone(),
            to_peer: flow.outgoing.report(count(Counter::Handled)),
        }
    }
}

/// Rides with the last of some relayed messages, and gives their room back when that has run.
pub(super) struct Credit {
    link: Arc<LinkState>,
    bytes: usize,
}

impl Drop for Credit {
    fn drop(&mut self) {
        let mut flow = self.link.flow.lock();
        flow.backlog -= self.bytes;
        flow.acknowledge();
    }
}
