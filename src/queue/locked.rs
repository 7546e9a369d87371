//! The default queue: one parking_lot lock around a buffer that the consumer swaps out whole.
//!
//! The buffer, the closed flag and the "consumer sleeps" flag all live under the one lock, so every
//! push is either wholly before or wholly after a take, a close or a decision to sleep. That gives
//! all three guarantees. The rest is about keeping the lock's cache line where it is:
//!
//! - The consumer learns from a separate flag whether a take is worth the lock.
//! - A producer that finds the lock taken stands back, so that the holder gets a long run of
//!   uncontended pushes where the two would otherwise trade the line at every message.
//! - The consumer's pause and the producer's yield of [`Pacing`](super::Pacing) are built in.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::pacing::{Pause, yield_if_far_ahead};
use super::{Closed, Consumer, Queue};
use crate::platform::prefetch_for_write;
use crate::sync::{AtomicBool, Condvar, MAY_SPIN, Mutex, MutexGuard, Padded};

/// How often a producer stands back before it queues up for the lock.
const STAND_BACK_ROUNDS: u32 = 4;
/// The buffer was last in the consumer's cache, and the unlock would wait for each line to come back.
const PREFETCH_BYTES: usize = 4096;
/// A buffer that a burst grew past this many messages is not kept for the next batch.
const RETAINED_CAPACITY: usize = 1 << 16;

/// A locked queue whose consumer takes whole batches. The fastest here, and the default.
pub struct LockedQueue<T> {
    state: Padded<Mutex<State<T>>>,
    /// Whether the buffer holds anything. Written under the lock, once for each batch.
    has_messages: Padded<AtomicBool>,
    pause: Pause,
    lock_waits: Padded<AtomicU64>,
    room: Condvar,
    capacity: Option<NonZeroUsize>,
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
            pause: Pause::new(capacity),
            lock_waits: Padded::default(),
            room: Condvar::default(),
            capacity,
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
        yield_if_far_ahead(waiting);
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
            return self.pause.note_batch(0);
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
        self.pause.note_batch(taken.len());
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

    fn capacity(&self) -> Option<NonZeroUsize> {
        self.capacity
    }

    fn gather(&self) {
        self.pause.in_a_stream(|| self.is_empty());
    }

    fn lock_waits(&self) -> Option<u64> {
        Some(self.lock_waits.load(Relaxed))
    }
}
