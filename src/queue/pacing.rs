//! Two ways to speed up a flood that any queue can use.
//!
//! - **The consumer's pause.** While pushes stream in, it lets a batch build up before it takes, so
//!   that it does not pull each cache line away from a producer who is still writing there.
//! - **The producer's yield.** One that gets far ahead offers its core, in case the consumer is
//!   waiting for one. What waits then stays small enough for the cache.

use std::cell::Cell;
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Closed, Consumer, Queue};
use crate::sync::{MAY_SPIN, Padded};

/// Batches of this size pay for their take, so the consumer does not wait for more.
const WORTHWHILE_BATCH: usize = 4096;
/// How long the consumer lets a stream of pushes build up, for each message of the last batch. The
/// pause grows from batch to batch only while pushes come closer together than this.
const PAUSE_PER_MESSAGE: Duration = Duration::from_nanos(60);
const SHORTEST_PAUSE: Duration = Duration::from_micros(4);
const LONGEST_PAUSE: Duration = Duration::from_micros(40);
/// A producer offers its core when this many more messages wait,
const YIELD_EVERY: usize = 1024;
/// but not for a consumer that is keeping up, nor for one that is evidently busy elsewhere.
const YIELD_WHILE: Range<usize> = 2 * WORTHWHILE_BATCH..16 * WORTHWHILE_BATCH;

/// The consumer's pause.
pub(super) struct Pause {
    last_batch: Padded<AtomicUsize>,
    /// Less in a bounded queue, which must not fill up during a pause.
    worthwhile_batch: usize,
}

impl Pause {
    pub(super) fn new(capacity: Option<NonZeroUsize>) -> Self {
        let limit = capacity.map_or(usize::MAX, NonZeroUsize::get);
        Self { last_batch: Padded::default(), worthwhile_batch: WORTHWHILE_BATCH.min(limit / 4) }
    }

    #[inline]
    pub(super) fn note_batch(&self, messages: usize) {
        self.last_batch.store(messages, Relaxed);
    }

    /// Pauses only in a stream: the last batch was small, and the next has already begun. A lone
    /// message, or a reply to one, never waits.
    #[inline]
    pub(super) fn in_a_stream(&self, is_empty: impl FnOnce() -> bool) {
        let last_batch = self.last_batch.load(Relaxed);
        if MAY_SPIN && (1..self.worthwhile_batch).contains(&last_batch) && !is_empty() {
            let pause =
                (PAUSE_PER_MESSAGE * last_batch as u32).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            let start = Instant::now();
            while start.elapsed() < pause {
                std::hint::spin_loop();
            }
        }
    }
}

/// The producer's yield, after a push that left this many messages `waiting`.
#[inline]
pub(super) fn yield_if_far_ahead(waiting: usize) {
    if MAY_SPIN && waiting.is_multiple_of(YIELD_EVERY) && YIELD_WHILE.contains(&waiting) {
        std::thread::yield_now();
    }
}

/// Which of two aids to throughput a queue gets. [`LockedQueue`](super::LockedQueue) has both built in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pacing {
    /// Neither.
    #[default]
    None,
    /// In a stream of pushes, the consumer waits up to 40 µs for a batch to build up.
    Pause,
    /// A producer that is thousands of messages ahead offers its core.
    Yield,
    /// The pause and the yield.
    Both,
}

impl Pacing {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::None, Self::Pause, Self::Yield, Self::Both];

    /// The name in tables and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Pause => "pause",
            Self::Yield => "yield",
            Self::Both => "both",
        }
    }

    /// Gives these aids to `queue`.
    pub fn apply<T: 'static>(self, queue: Box<dyn Queue<T>>) -> Box<dyn Queue<T>> {
        if self == Self::None {
            return queue;
        }
        Box::new(Paced {
            pause: (self != Self::Yield).then(|| Pause::new(queue.capacity())),
            waiting: (self != Self::Pause).then(Padded::default),
            queue,
        })
    }
}

struct Paced<T> {
    queue: Box<dyn Queue<T>>,
    pause: Option<Pause>,
    /// For the yield: about how many messages wait. Each thread reports [`YIELD_EVERY`] pushes at a
    /// time, so that counting adds no contention.
    waiting: Option<Padded<AtomicUsize>>,
}

impl<T> Queue<T> for Paced<T> {
    fn push(&self, message: T) -> Result<Consumer, Closed<T>> {
        thread_local!(static PUSHES: Cell<usize> = const { Cell::new(0) });
        if let Some(waiting) = &self.waiting {
            PUSHES.set(PUSHES.get().wrapping_add(1));
            if PUSHES.get().is_multiple_of(YIELD_EVERY) {
                yield_if_far_ahead(waiting.fetch_add(YIELD_EVERY, Relaxed) + YIELD_EVERY);
            }
        }
        self.queue.push(message)
    }

    fn push_all(&self, messages: &mut VecDeque<T>, wake: &dyn Fn()) {
        self.queue.push_all(messages, wake);
    }

    fn take(&self, batch: &mut VecDeque<T>) {
        let before = batch.len();
        self.waiting.iter().for_each(|waiting| waiting.store(0, Relaxed));
        self.queue.take(batch);
        self.pause.iter().for_each(|pause| pause.note_batch(batch.len().saturating_sub(before)));
    }

    fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        self.queue.prepare_to_sleep()
    }

    fn close(&self) {
        self.queue.close();
    }

    fn capacity(&self) -> Option<NonZeroUsize> {
        self.queue.capacity()
    }

    fn gather(&self) {
        self.queue.gather();
        self.pause.iter().for_each(|pause| pause.in_a_stream(|| self.queue.is_empty()));
    }

    fn lock_waits(&self) -> Option<u64> {
        self.queue.lock_waits()
    }
}
