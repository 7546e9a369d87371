//! The far end of a link, as the author of a peer sees it.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::{self, JoinHandle};

use ipc_channel::ipc::IpcReceiver;
use parking_lot::{Condvar, Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::outbox::{FRAME_BYTES, Outbox};
use super::record::{Record, label};
use super::serve::receive_through_signals;
use super::{Refusal, SendError};
use crate::event_loop::{Epoch, cost};
use crate::platform::SharedCounters;
use crate::trace::{Id, Lane, Time, What};

/// What can cross a link. The encoding is postcard, which has no untagged enums or flattening.
/// Wrap a large `Vec<u8>` with `serde_bytes` to have it copied whole.
pub trait Message: Serialize + DeserializeOwned + Debug + Send + 'static {}

impl<T: Serialize + DeserializeOwned + Debug + Send + 'static> Message for T {}

/// A renderer's neighbour, such as its browser or network process.
///
/// The value itself is sent to the thread or child process that runs it, where it reacts to one
/// message at a time. If it takes all its timing from [`PeerLink::now`] and [`PeerLink::send_at`],
/// it works on both clocks. Virtual time stands still until each call returns.
///
/// Like a [`Message`], it must be plain data that postcard can encode.
pub trait Peer: Serialize + DeserializeOwned + Send + 'static {
    /// Names its thread, and picks it among a program's [`PeerEntry`](super::PeerEntry)s.
    const NAME: &'static str;
    /// What the renderer sends to it.
    type In: Message;
    /// What it sends to the renderer.
    type Out: Message;

    /// Called first.
    fn start(&mut self, _link: &mut PeerLink<Self::Out>) {}

    /// Called with each message, in order.
    fn receive(&mut self, message: Self::In, link: &mut PeerLink<Self::Out>);

    /// Called last, after everything that the renderer sent, unless the peer is killed.
    fn stop(&mut self) {}
}

/// The counters that both ends can reach, and that outlive a killed peer. Each has one writer.
#[derive(Clone, Copy)]
pub(super) enum Counter {
    /// Sends that returned `Ok`, and messages that `send_at` keeps for later.
    Accepted,
    /// Sends that handed their message back.
    Bounced,
    /// Accepted messages that found their loop's queue closed.
    TurnedAway,
    /// Not zero once the renderer takes no more.
    Closed,
    /// Not zero once a peer on a thread is to act as dead.
    Killed,
    /// The renderer's messages from which `receive` has returned.
    Handled,
}

impl From<Counter> for usize {
    fn from(counter: Counter) -> Self {
        counter as Self
    }
}

/// The peer's sending end, shared by its threads.
pub(super) struct Uplink {
    pub(super) outbox: Mutex<Outbox>,
    room: Condvar,
    pub(super) counters: SharedCounters,
    /// Acknowledgements are read on a thread of their own, so that what is buffered leaves even
    /// while the peer is busy. It starts when the first one is asked for.
    acknowledgements: Mutex<Listener>,
    pub(super) epoch: Epoch,
}

enum Listener {
    Unneeded(IpcReceiver<u64>),
    Started(Option<JoinHandle<()>>),
}

impl Uplink {
    pub(super) fn new(
        outbox: Outbox,
        acknowledgements: IpcReceiver<u64>,
        counters: SharedCounters,
        epoch: Epoch,
    ) -> Self {
        let acknowledgements = Mutex::new(Listener::Unneeded(acknowledgements));
        Self { outbox: Mutex::new(outbox), room: Condvar::new(), counters, acknowledgements, epoch }
    }

    pub(super) fn is_set(&self, flag: Counter) -> bool {
        self.counters.get(flag).load(Acquire) != 0
    }

    /// Only the counter's one writer may call this.
    #[inline]
    pub(super) fn count(&self, counter: Counter) {
        let count = self.counters.get(counter);
        count.store(count.load(Relaxed) + 1, Release);
    }

    /// Counts a message that is to leave later. The outbox's lock makes the senders one writer.
    fn accept_for_later(&self) {
        let _outbox = self.outbox.lock();
        self.count(Counter::Accepted);
    }

    /// Sends bookkeeping, which is never held up. A thread that was killed stands for a process, and sends none.
    pub(super) fn send_record(self: &Arc<Self>, record: &Record<()>) {
        let mut outbox = self.outbox.lock();
        if !self.is_set(Counter::Killed) && outbox.append(record).is_ok() {
            self.flush(&mut outbox);
        }
    }

    #[inline]
    fn send_message<M: Serialize>(
        self: &Arc<Self>,
        record: &Record<M>,
        is_counted: bool,
    ) -> Result<(), Refusal> {
        let mut outbox = self.outbox.lock();
        while outbox.unsent_bytes() >= 2 * *FRAME_BYTES {
            self.room.wait(&mut outbox);
        }
        let result =
            if self.is_set(Counter::Closed) { Err(Refusal::Closed) } else { outbox.append(record) };
        // Counted before it can leave, so that a kill never finds more received than sent.
        if !is_counted {
            self.count(if result.is_ok() { Counter::Accepted } else { Counter::Bounced });
        }
        self.flush(&mut outbox);
        result
    }

    #[inline]
    pub(super) fn flush(self: &Arc<Self>, outbox: &mut MutexGuard<'_, Outbox>) {
        let before = outbox.unsent_bytes();
        outbox.flush();
        if outbox.unsent_bytes() < before && outbox.awaits_acknowledgement() && !self.listen() {
            outbox.abandon();
        }
    }

    pub(super) fn on_acknowledged(
        self: &Arc<Self>,
        outbox: &mut MutexGuard<'_, Outbox>,
        frames: u64,
    ) {
        outbox.on_acknowledged(frames);
        self.room.notify_all();
    }

    /// Returns whether acknowledgements are being read.
    fn listen(self: &Arc<Self>) -> bool {
        let mut listener = self.acknowledgements.lock();
        if let Listener::Unneeded(_) = *listener
            && let Listener::Unneeded(channel) =
                std::mem::replace(&mut *listener, Listener::Started(None))
        {
            let uplink = self.clone();
            let thread = thread::Builder::new().name("peer-io".into()).spawn(move || {
                while let Ok(frames) = receive_through_signals(|| channel.recv()) {
                    uplink.on_acknowledged(&mut uplink.outbox.lock(), frames);
                }
                uplink.outbox.lock().abandon();
                uplink.room.notify_all();
            });
            *listener = Listener::Started(thread.ok());
        }
        matches!(*listener, Listener::Started(Some(_)))
    }

    /// Sends what is buffered, and closes the channel.
    pub(super) fn finish(&self) {
        let mut outbox = self.outbox.lock();
        outbox.end();
        self.room.wait_while(&mut outbox, |outbox| !outbox.has_ended());
    }

    /// Waits for the acknowledgement thread, which ends when the renderer has seen the peer go.
    pub(super) fn join(&self) {
        let listener =
            std::mem::replace(&mut *self.acknowledgements.lock(), Listener::Started(None));
        if let Listener::Started(Some(thread)) = listener {
            let _ = thread.join();
        }
    }
}

/// Sends to the renderer from a peer's other threads. On the virtual clock, its messages count as
/// happening whenever they really come.
pub struct PeerSender<M> {
    uplink: Arc<Uplink>,
    lane: Lane,
    message: PhantomData<fn(M)>,
}

impl<M: Message> PeerSender<M> {
    /// Sends a message. Waits while the renderer is too far behind.
    #[inline]
    pub fn send(&self, message: M) -> Result<(), SendError<M>> {
        self.send_leaving(message, None)
    }

    /// Whether the renderer has stopped taking messages.
    pub fn is_closed(&self) -> bool {
        self.uplink.is_set(Counter::Closed) || !self.uplink.outbox.lock().is_open()
    }

    /// Whether the peer has been killed. A thread cannot really be, so a long call should look.
    pub fn is_killed(&self) -> bool {
        self.uplink.is_set(Counter::Killed)
    }

    /// How many messages were accepted here, and then refused by a loop that was quitting.
    pub fn turned_away(&self) -> u64 {
        self.uplink.counters.get(Counter::TurnedAway).load(Acquire)
    }

    /// The same sender, whose messages are recorded on another lane, or with the default one on none.
    #[cfg(feature = "js")]
    pub(crate) fn on_lane(&self, lane: Lane) -> Self {
        Self { lane, ..self.clone() }
    }

    /// The lane of the peer's own thread, and the epoch of the renderer's clock.
    #[cfg(feature = "js")]
    pub(crate) fn surroundings(&self) -> (&Lane, Epoch) {
        (&self.lane, self.uplink.epoch)
    }

    /// `left` is the virtual time at which the message leaves.
    #[inline]
    pub(crate) fn send_leaving(&self, message: M, left: Option<Time>) -> Result<(), SendError<M>> {
        let record = self.announce(&message, left);
        self.uplink.send_message(&record, false).map_err(|refusal| SendError { message, refusal })
    }

    /// Sends a message that was accepted earlier, and so cannot be handed back.
    fn send_accepted(&self, message: &M) {
        if self.uplink.send_message(&self.announce(message, None), true).is_err() {
            self.uplink.send_record(&Record::Withheld(label(message), 1));
        }
    }

    #[inline]
    fn announce<'a>(&self, message: &'a M, left: Option<Time>) -> Record<&'a M> {
        let id = self.lane.new_id();
        if let Some(id) = id {
            let time = left.unwrap_or_else(|| self.uplink.epoch.now());
            self.lane
                .record(time, What::Send { id, label: label(message), cause: self.lane.running() });
        }
        Record::new(message, left.map(|time| time + cost::HOP), id)
    }
}

impl<M> Clone for PeerSender<M> {
    fn clone(&self) -> Self {
        Self { uplink: self.uplink.clone(), lane: self.lane.clone(), message: PhantomData }
    }
}

/// A peer's clock, and its way to the renderer.
pub struct PeerLink<M> {
    /// Absent for an inline peer, all of whose messages wait in `later`.
    sender: Option<PeerSender<M>>,
    /// On the virtual clock: when the message that is being handled arrived.
    pub(super) time: Option<Time>,
    /// On the real clock: what is to be sent later.
    later: BTreeMap<(Time, u64), (M, Option<Id>)>,
    scheduled: u64,
}

impl<M: Message> PeerLink<M> {
    pub(super) fn new(uplink: Arc<Uplink>, lane: Lane, time: Option<Time>) -> Self {
        let sender = Some(PeerSender { uplink, lane, message: PhantomData });
        Self { sender, time, later: BTreeMap::new(), scheduled: 0 }
    }

    #[cfg(feature = "js")]
    pub(super) fn inline(time: Time) -> Self {
        Self { sender: None, time: Some(time), later: BTreeMap::new(), scheduled: 0 }
    }

    /// An inline peer's messages, each with the time at which it leaves.
    #[cfg(feature = "js")]
    pub(super) fn into_sent(self) -> impl Iterator<Item = (Time, M)> {
        self.later.into_iter().map(|((time, _), (message, _))| (time, message))
    }

    /// The time on the renderer's clock.
    pub fn now(&self) -> Time {
        self.time.unwrap_or_else(|| self.sender().uplink.epoch.now())
    }

    /// Whether the renderer runs on the virtual clock.
    pub fn is_virtual(&self) -> bool {
        self.time.is_some()
    }

    /// Sends a message. Waits while the renderer is too far behind.
    #[inline]
    pub fn send(&mut self, message: M) -> Result<(), SendError<M>> {
        if let Some(sender) = &self.sender {
            return sender.send_leaving(message, self.time);
        }
        self.send_at(self.now(), message);
        Ok(())
    }

    /// Sends a message when `time` comes, if the link is still open then; otherwise it is
    /// [withheld](super::LinkReport::withheld). Messages for one time keep their order.
    pub fn send_at(&mut self, time: Time, message: M) {
        let time = self.time.map_or(time, |now| time.max(now));
        if let (Some(sender), true) = (&self.sender, self.is_virtual()) {
            let _ = sender.send_leaving(message, Some(time));
        } else {
            self.sender.iter().for_each(|sender| sender.uplink.accept_for_later());
            self.scheduled += 1;
            let cause = self.sender.as_ref().and_then(|sender| sender.lane.running());
            self.later.insert((time, self.scheduled), (message, cause));
        }
    }

    /// For the peer's other threads, and for asking how the link is.
    pub fn sender(&self) -> &PeerSender<M> {
        self.sender.as_ref().expect("only our own peers run inline, and they do not ask")
    }

    /// Sends what has fallen due, and says when the next is.
    pub(super) fn send_due(&mut self) -> Option<Time> {
        let sender = self.sender.as_ref()?;
        loop {
            let first = self.later.first_entry()?;
            let (due, _) = *first.key();
            if due > sender.uplink.epoch.now() {
                return Some(due);
            }
            let (message, cause) = first.remove();
            sender.lane.caused_by(cause, || sender.send_accepted(&message));
        }
    }

    /// Tells the renderer of the messages whose time has not come, now that the link has closed.
    pub(super) fn withhold_the_rest(&mut self) {
        let mut counts = BTreeMap::new();
        for (message, _) in std::mem::take(&mut self.later).into_values() {
            *counts.entry(label(&message)).or_default() += 1;
        }
        for (label, count) in counts {
            self.sender().uplink.send_record(&Record::Withheld(label, count));
        }
    }
}
