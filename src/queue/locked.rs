//! The default queue: one parking_lot lock around a buffer that the consumer swaps out whole.
//!
//! The buffer, the closed flag and the "consumer sleeps" flag all live under the one lock, so every
//! push is either wholly before or wholly after a take, a close or a decision to sleep. That gives
//! all three guarantees. The rest is about keeping the lock's cache line where it is:
//!
//! - The consumer learns from a separate flag whether a take is worth the lock.
//! - While pushes stream in, it lets a batch build up before it swaps.
//! - A producer that finds the lock taken stands back, so that the holder gets a long run of
//!   uncontended pushes where the two would otherwise trade the line at every message.
//! - A producer that gets far ahead offers its core, in case the consumer is waiting for one. The
//!   buffer then stays small enough for the cache.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use super::{Closed, Consumer, Queue};
use crate::platform::prefetch_for_write;
use crate::sync::{AtomicBool, Condvar, MAY_SPIN, Mutex, MutexGuard, Padded};

/// Batches of this size pay for their swap, so the consumer does not wait for more.
const WORTHWHILE_BATCH: usize = 4096;
/// How long the consumer lets a stream of pushes build up, for each message of the last batch. The
/// pause grows from batch to batch only while pushes come closer together than this.
const PAUSE_PER_MESSAGE: Duration = Duration::from_nanos(60);
const SHORTEST_PAUSE: Duration = Duration::from_micros(4);
const LONGEST_PAUSE: Duration = Duration::from_micros(40);
/// How often a producer stands back before it queues up for the lock.
const STAND_BACK_ROUNDS: u32 = 4;
/// A producer offers its core when this many more messages wait,
const YIELD_EVERY: usize = 1024;
/// but not for a consumer that is keeping up, nor for one that is evidently busy elsewhere.
const YIELD_WHILE: Range<usize> = 2 * WORTHWHILE_BATCH..RETAINED_CAPACITY;
/// The buffer was last in the consumer's cache, and the unlock would wait for each line to come back.
const PREFETCH_BYTES: usize = 4096;
/// A buffer that a burst grew past this many messages is not kept for the next batch.
const RETAINED_CAPACITY: usize = 1 << 16;

/// A locked queue whose consumer takes whole batches. The fastest here, and the default.
pub struct LockedQueue<T> {
    state: Padded<Mutex<State<T>>>,
    /// Whether the buffer holds anything. Written under the lock, once for each batch.
    has_messages: Padded<AtomicBool>,
    last_batch: Padded<AtomicUsize>,
    lock_waits: Padded<AtomicU64>,
    room: Condvar,
    /// Less in a bounded queue, which must not fill up during a pause.
    worthwhile_batch: usize,
}

struct State<T> {
    messages: Vec<T>,
    /// A push at this length must stop and look: it is the capacity, or zero once closed.
    limit: usize,
    consumer_asleep: bool,
}

impl<T> State<T> {
    fn is_closed(&self) -> bool {
        self.limit == 0
    }
}

impl<T> LockedQueue<T> {
    /// A queue that holds up to `capacity` messages, or any number.
    pub fn new(capacity: Option<NonZeroUsize>) -> Self {
        let limit = capacity.map_or(usize::MAX, NonZeroUsize::get);
        Self {
            state: Padded(Mutex::new(State {
                messages: Vec::new(),
                limit,
                consumer_asleep: false,
            })),
            has_messages: Padded::default(),
            last_batch: Padded::default(),
            lock_waits: Padded::default(),
            room: Condvar::default(),
            worthwhile_batch: WORTHWHILE_BATCH.min(limit / 4),
        }
    }

    /// Locks the queue once it has room, or returns `None` if it is closed.
    #[inline]
    fn lock_with_room(&self) -> Option<MutexGuard<'_, State<T>>> {
        let state = self.state.try_lock().unwrap_or_else(|| self.lock_contended());
        if state.messages.len() < state.limit { Some(state) } else { self.wait_for_room(state) }
    }

    #[cold]
    fn lock_contended(&self) -> MutexGuard<'_, State<T>> {
        self.lock_waits.fetch_add(1, Relaxed);
        for _ in (0..STAND_BACK_ROUNDS).filter(|_| MAY_SPIN) {
            std::thread::yield_now();
            if let Some(state) = self.state.try_lock() {
                return state;
            }
        }
        self.state.lock()
    }

    #[cold]
    fn wait_for_room<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<T>>,
    ) -> Option<MutexGuard<'a, State<T>>> {
        while state.messages.len() >= state.limit {
            if state.is_closed() {
                return None;
            }
            self.room.wait(&mut state);
        }
        Some(state)
    }

    /// Call before appending. Only the first message of a batch can find the consumer asleep.
    #[inline]
    fn announce(&self, state: &mut State<T>) -> Consumer {
        if !state.messages.is_empty() {
            return Consumer::Awake;
        }
        self.has_messages.store(true, Release);
        Consumer::claim(&mut state.consumer_asleep)
    }
}

impl<T: Send> Queue<T> for LockedQueue<T> {
    #[inline]
    fn push(&self, message: T) -> Result<Consumer, Closed<T>> {
        let Some(mut state) = self.lock_with_room() else { return Err(Closed(message)) };
        let consumer = self.announce(&mut state);
        state.messages.push(message);
        let waiting = state.messages.len();
        let ahead = state.messages.as_ptr().wrapping_add(waiting).wrapping_byte_add(PREFETCH_BYTES);
        drop(state);
        prefetch_for_write(ahead);
        if MAY_SPIN && waiting.is_multiple_of(YIELD_EVERY) && YIELD_WHILE.contains(&waiting) {
            std::thread::yield_now();
        }
        Ok(consumer)
    }

    fn push_all(&self, messages: &mut VecDeque<T>, wake: &dyn Fn()) {
        while !messages.is_empty() {
            let Some(mut state) = self.lock_with_room() else { return };
            let consumer = self.announce(&mut state);
            let fitting = messages.len().min(state.limit - state.messages.len());
            state.messages.extend(messages.drain(..fitting));
            drop(state);
            if consumer == Consumer::Asleep {
                wake();
            }
        }
    }

    fn take(&self, batch: &mut VecDeque<T>) {
        if self.is_empty() {
            return self.last_batch.store(0, Relaxed);
        }
        // An empty batch lends its buffer to the producers; converting it moves nothing.
        let reusable = batch.is_empty() && batch.capacity() <= RETAINED_CAPACITY;
        let spare = if reusable { Vec::from(std::mem::take(batch)) } else { Vec::new() };
        let mut state = self.state.lock();
        let taken = std::mem::replace(&mut state.messages, spare);
        self.has_messages.store(false, Relaxed);
        let was_full = taken.len() >= state.limit;
        drop(state);
        if was_full {
            self.room.notify_all();
        }
        self.last_batch.store(taken.len(), Relaxed);
        if batch.is_empty() {
            *batch = taken.into();
        } else {
            batch.extend(taken);
        }
    }

    #[inline]
    fn is_empty(&self) -> bool {
        !self.has_messages.load(Acquire)
    }

    fn prepare_to_sleep(&self) -> bool {
        let mut state = self.state.lock();
        state.consumer_asleep = state.messages.is_empty();
        state.consumer_asleep
    }

    fn close(&self) {
        self.state.lock().limit = 0;
        self.room.notify_all();
    }

    /// Pauses only in a stream: the last batch was small, and the next has already begun. A lone
    /// message, or a reply to one, never waits.
    fn gather(&self) {
        let last_batch = self.last_batch.load(Relaxed);
        if MAY_SPIN && (1..self.worthwhile_batch).contains(&last_batch) && !self.is_empty() {
            let pause =
                (PAUSE_PER_MESSAGE * last_batch as u32).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            let start = Instant::now();
            while start.elapsed() < pause {
                std::hint::spin_loop();
            }
        }
    }

    fn lock_waits(&self) -> Option<u64> {
        Some(self.lock_waits.load(Relaxed))
    }
}
