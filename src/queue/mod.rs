//! Message queues from many threads to one, behind one trait.
//!
//! # Guarantees
//!
//! - **Order.** If one push returned before another began, it is taken first.
//! - **One fate.** A push either hands the message back or is seen by a later take, also when it
//!   races with a close.
//! - **No lost wake-up, and one at most for each sleep.** A [`Queue`] knows whether its consumer sleeps, but not
//!   how. The consumer calls [`Queue::prepare_to_sleep`] and sleeps only if that finds the queue
//!   empty. The next push, and no other, is told to wake it. An [`Inbox`] does so with a bell that
//!   remembers a ring, so the wake-up may even come before the sleep.
//!
//! [`conformance::check`] tries a queue of your own against these.
//!
//! ```
//! use std::{collections::VecDeque, thread};
//! use renderloop::queue::{Inbox, LockedQueue};
//!
//! let inbox = Inbox::new(LockedQueue::new(None));
//! let mut batch = VecDeque::new();
//! thread::scope(|scope| {
//!     scope.spawn(|| inbox.post("hello"));
//!     while batch.is_empty() {
//!         inbox.wait(None);
//!         inbox.take(&mut batch);
//!     }
//! });
//! inbox.close();
//! assert_eq!(inbox.post("too late").unwrap_err().0, "too late");
//! ```

mod bell;
mod channel;
pub mod conformance;
mod inbox;
mod linger;
mod locked;
mod naive;
mod pacing;

use std::collections::VecDeque;
use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

pub(crate) use bell::Bell;
pub use channel::{Channel, ChannelQueue, CrossbeamQueue, FlumeQueue, StdQueue};
pub use inbox::{Inbox, Statistics};
pub(crate) use linger::Linger;
pub use locked::LockedQueue;
pub use naive::NaiveQueue;
pub use pacing::Pacing;

/// A queue with any number of producers and one consumer. See the [module's guarantees](self).
pub trait Queue<T>: Send + Sync {
    /// Appends a message, waiting for room if the queue is bounded and full.
    fn push(&self, message: T) -> Result<Consumer, Closed<T>>;

    /// Appends `messages` in order. Those that a closed queue refuses stay in `messages`.
    fn push_all(&self, messages: &mut VecDeque<T>, wake: &dyn Fn()) {
        while let Some(message) = messages.pop_front() {
            match self.push(message) {
                Ok(Consumer::Asleep) => wake(),
                Ok(Consumer::Awake) => {}
                Err(Closed(message)) => return messages.push_front(message),
            }
        }
    }

    /// Moves every waiting message to the back of `batch`, without waiting for more.
    fn take(&self, batch: &mut VecDeque<T>);

    /// Whether nothing waits. It sees every push that returned before the call.
    fn is_empty(&self) -> bool;

    /// If the queue is empty, returns `true` and makes the next push report [`Consumer::Asleep`].
    fn prepare_to_sleep(&self) -> bool;

    /// Refuses all further pushes, including those that wait for room. Once this returns, one
    /// [`take`](Self::take) yields everything that was accepted. Any thread may call it, and again.
    fn close(&self);

    /// How many messages it holds at most. A bounded queue should tell: a loop then keeps its senders
    /// waiting also while the tasks that it has taken pile up.
    fn capacity(&self) -> Option<NonZeroUsize> {
        None
    }

    /// Called when the consumer has used up its batch and is about to take the next. A queue may
    /// spend some microseconds here to let a stream of pushes build up.
    fn gather(&self) {}

    /// How often a push found the queue's lock taken, if it has one and counts that.
    fn lock_waits(&self) -> Option<u64> {
        None
    }
}

/// What a push learnt about the consumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a sleeping consumer must be woken"]
pub enum Consumer {
    /// It will see the message without help.
    Awake,
    /// The pusher must wake it.
    Asleep,
}

impl Consumer {
    /// Reads and lowers a "the consumer sleeps" flag.
    #[inline]
    fn claim(asleep: &mut bool) -> Self {
        if std::mem::take(asleep) { Self::Asleep } else { Self::Awake }
    }
}

/// The queue is closed. Holds the message that it refused.
#[derive(PartialEq, Eq, thiserror::Error)]
#[error("the queue is closed")]
pub struct Closed<T>(pub T);

impl<T> fmt::Debug for Closed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Closed(..)")
    }
}

/// The built-in queues, by name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum QueueKind {
    /// [`LockedQueue`].
    #[default]
    Locked,
    /// [`NaiveQueue`].
    Naive,
    /// [`CrossbeamQueue`].
    Crossbeam,
    /// [`FlumeQueue`].
    Flume,
    /// [`StdQueue`].
    Std,
}

impl QueueKind {
    /// All of them, the default first.
    pub const ALL: [Self; 5] = [Self::Locked, Self::Naive, Self::Crossbeam, Self::Flume, Self::Std];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Locked => "locked",
            Self::Naive => "naive",
            Self::Crossbeam => "crossbeam",
            Self::Flume => "flume",
            Self::Std => "std",
        }
    }

    /// Makes a queue that holds up to `capacity` messages, or any number.
    pub fn build<T: Send + 'static>(self, capacity: Option<NonZeroUsize>) -> Box<dyn Queue<T>> {
        match self {
            Self::Locked => Box::new(LockedQueue::new(capacity)),
            Self::Naive => Box::new(NaiveQueue::new(capacity)),
            Self::Crossbeam => Box::new(CrossbeamQueue::new(capacity)),
            Self::Flume => Box::new(FlumeQueue::new(capacity)),
            Self::Std => Box::new(StdQueue::new(capacity)),
        }
    }
}

impl fmt::Display for QueueKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// No built-in queue has this name.
#[derive(Debug, thiserror::Error)]
#[error("there is no queue called {0:?}; choose from locked, naive, crossbeam, flume and std")]
pub struct UnknownQueue(String);

impl FromStr for QueueKind {
    type Err = UnknownQueue;

    fn from_str(name: &str) -> Result<Self, UnknownQueue> {
        let named = |kind: &Self| kind.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownQueue(name.to_owned()))
    }
}
