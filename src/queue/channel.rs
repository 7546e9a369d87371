//! Other libraries' channels as [`Queue`]s.
//!
//! A channel neither closes without losing messages nor says whether its receiver sleeps, so two
//! flags are added around it. Each is one half of a store-then-load handshake, in which at least one
//! side must see the other:
//!
//! - **Close.** A producer counts itself in, then reads `closed`. A closer sets `closed`, then waits
//!   until nobody is counted in, emptying the channel meanwhile for those who wait for room. The
//!   counters are striped by thread, so they add no contention of their own.
//! - **Sleep.** A producer sends, then reads `consumer_asleep`. The consumer sets it, then looks in
//!   the channel.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize, fence};
use std::sync::mpsc;

use parking_lot::Mutex;

use super::{Closed, Consumer, Queue};
use crate::sync::Padded;

const STRIPES: usize = 32;

/// A [`Queue`] on crossbeam-channel.
pub type CrossbeamQueue<T> = ChannelQueue<T, crossbeam_channel::Sender<T>>;
/// A [`Queue`] on flume.
pub type FlumeQueue<T> = ChannelQueue<T, flume::Sender<T>>;
/// A [`Queue`] on [`std::sync::mpsc`].
pub type StdQueue<T> = ChannelQueue<T, StdSender<T>>;

/// The sending half of a channel, which [`ChannelQueue`] turns into a [`Queue`].
pub trait Channel<T>: Send + Sync + Sized {
    /// The other half.
    type Receiver: Send;

    /// Opens a channel that holds up to `capacity` messages, or any number.
    fn open(capacity: Option<NonZeroUsize>) -> (Self, Self::Receiver);

    /// Sends, waiting for room. The receiver outlives every call.
    fn send(&self, message: T) -> Result<(), Closed<T>>;

    /// Moves the waiting messages to the back of `batch`, in the fastest way that the library has.
    fn drain(receiver: &Self::Receiver, batch: &mut VecDeque<T>);

    /// Whether nothing waits. A channel that can tell only by receiving puts what it gets in `early`,
    /// which is empty. That makes room beyond the capacity, so the less it takes the better.
    fn is_empty(receiver: &Self::Receiver, early: &mut VecDeque<T>) -> bool {
        Self::drain(receiver, early);
        early.is_empty()
    }
}

/// A [`Queue`] on any [`Channel`].
pub struct ChannelQueue<T, C: Channel<T>> {
    sender: C,
    capacity: Option<NonZeroUsize>,
    closed: AtomicBool,
    consumer_asleep: AtomicBool,
    pushing: Box<[Padded<AtomicUsize>]>,
    receiving: Padded<Mutex<Receiving<T, C::Receiver>>>,
}

struct Receiving<T, R> {
    receiver: R,
    /// Messages that left the channel early: not every channel can be looked into otherwise.
    early: VecDeque<T>,
}

impl<T, C: Channel<T>> ChannelQueue<T, C> {
    /// A queue that holds up to `capacity` messages, or any number.
    pub fn new(capacity: Option<NonZeroUsize>) -> Self {
        let (sender, receiver) = C::open(capacity);
        Self {
            sender,
            capacity,
            closed: AtomicBool::new(false),
            consumer_asleep: AtomicBool::new(false),
            pushing: (0..STRIPES).map(|_| Padded::default()).collect(),
            receiving: Padded(Mutex::new(Receiving { receiver, early: VecDeque::new() })),
        }
    }
}

fn this_threads_stripe() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static STRIPE: usize = THREADS.fetch_add(1, Relaxed) % STRIPES);
    STRIPE.with(|stripe| *stripe)
}

impl<T: Send, C: Channel<T>> Queue<T> for ChannelQueue<T, C> {
    fn push(&self, message: T) -> Result<Consumer, Closed<T>> {
        let pushing = &self.pushing[this_threads_stripe()];
        pushing.fetch_add(1, SeqCst);
        let sent =
            if self.closed.load(SeqCst) { Err(Closed(message)) } else { self.sender.send(message) };
        pushing.fetch_sub(1, SeqCst);
        sent?;
        let asleep = self.consumer_asleep.load(SeqCst) && self.consumer_asleep.swap(false, SeqCst);
        Ok(if asleep { Consumer::Asleep } else { Consumer::Awake })
    }

    fn take(&self, batch: &mut VecDeque<T>) {
        let Receiving { receiver, early } = &mut *self.receiving.lock();
        if batch.is_empty() && !early.is_empty() {
            std::mem::swap(batch, early);
        }
        batch.append(early);
        C::drain(receiver, batch);
    }

    fn is_empty(&self) -> bool {
        let Receiving { receiver, early } = &mut *self.receiving.lock();
        early.is_empty() && C::is_empty(receiver, early)
    }

    fn prepare_to_sleep(&self) -> bool {
        self.consumer_asleep.store(true, SeqCst);
        fence(SeqCst);
        self.is_empty()
    }

    fn close(&self) {
        self.closed.store(true, SeqCst);
        while self.pushing.iter().any(|pushing| pushing.load(SeqCst) > 0) {
            let mut receiving = self.receiving.lock();
            let Receiving { receiver, early } = &mut *receiving;
            C::drain(receiver, early);
            drop(receiving);
            std::thread::yield_now();
        }
    }

    fn capacity(&self) -> Option<NonZeroUsize> {
        self.capacity
    }
}

impl<T: Send> Channel<T> for crossbeam_channel::Sender<T> {
    type Receiver = crossbeam_channel::Receiver<T>;

    fn open(capacity: Option<NonZeroUsize>) -> (Self, Self::Receiver) {
        capacity.map_or_else(crossbeam_channel::unbounded, |n| crossbeam_channel::bounded(n.get()))
    }

    fn send(&self, message: T) -> Result<(), Closed<T>> {
        self.send(message).map_err(|refused| Closed(refused.0))
    }

    fn drain(receiver: &Self::Receiver, batch: &mut VecDeque<T>) {
        batch.extend(receiver.try_iter().take(receiver.len()));
    }

    fn is_empty(receiver: &Self::Receiver, _: &mut VecDeque<T>) -> bool {
        receiver.is_empty()
    }
}

impl<T: Send> Channel<T> for flume::Sender<T> {
    type Receiver = flume::Receiver<T>;

    fn open(capacity: Option<NonZeroUsize>) -> (Self, Self::Receiver) {
        capacity.map_or_else(flume::unbounded, |n| flume::bounded(n.get()))
    }

    fn send(&self, message: T) -> Result<(), Closed<T>> {
        self.send(message).map_err(|refused| Closed(refused.0))
    }

    fn drain(receiver: &Self::Receiver, batch: &mut VecDeque<T>) {
        batch.extend(receiver.drain());
    }

    fn is_empty(receiver: &Self::Receiver, _: &mut VecDeque<T>) -> bool {
        receiver.is_empty()
    }
}

/// The standard library has one sender type for bounded channels and one for unbounded ones.
pub enum StdSender<T> {
    Unbounded(mpsc::Sender<Option<T>>),
    Bounded(mpsc::SyncSender<T>),
}

/// This channel has no length, and a drain that went on until it was empty might never end. So it
/// stops at the capacity, or else at a `None` that it sends to itself.
pub enum StdReceiver<T> {
    Unbounded(mpsc::Receiver<Option<T>>, mpsc::Sender<Option<T>>),
    Bounded(mpsc::Receiver<T>, usize),
}

impl<T: Send> Channel<T> for StdSender<T> {
    type Receiver = StdReceiver<T>;

    fn open(capacity: Option<NonZeroUsize>) -> (Self, Self::Receiver) {
        if let Some(capacity) = capacity.map(NonZeroUsize::get) {
            let (sender, receiver) = mpsc::sync_channel(capacity);
            (Self::Bounded(sender), StdReceiver::Bounded(receiver, capacity))
        } else {
            let (sender, receiver) = mpsc::channel();
            (Self::Unbounded(sender.clone()), StdReceiver::Unbounded(receiver, sender))
        }
    }

    fn send(&self, message: T) -> Result<(), Closed<T>> {
        let refused = match self {
            Self::Unbounded(sender) => sender.send(Some(message)).err().and_then(|it| it.0),
            Self::Bounded(sender) => sender.send(message).err().map(|it| it.0),
        };
        refused.map_or(Ok(()), |message| Err(Closed(message)))
    }

    fn drain(receiver: &Self::Receiver, batch: &mut VecDeque<T>) {
        match receiver {
            StdReceiver::Bounded(receiver, most) => batch.extend(receiver.try_iter().take(*most)),
            StdReceiver::Unbounded(receiver, to_self) => {
                if let Ok(first) = receiver.try_recv() {
                    batch.extend(first);
                    let _ = to_self.send(None);
                    batch.extend(receiver.iter().map_while(|message| message));
                }
            }
        }
    }

    fn is_empty(receiver: &Self::Receiver, early: &mut VecDeque<T>) -> bool {
        early.extend(match receiver {
            StdReceiver::Bounded(receiver, _) => receiver.try_recv().ok(),
            StdReceiver::Unbounded(receiver, _) => receiver.try_recv().ok().flatten(),
        });
        early.is_empty()
    }
}
