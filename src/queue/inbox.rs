use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Bell, Closed, Consumer, Linger, Queue};
use crate::sync::Padded;

/// A [`Queue`] together with the means to sleep on it.
pub struct Inbox<T> {
    queue: Box<dyn Queue<T>>,
    bell: Bell,
    linger: Padded<Linger>,
    counters: Padded<Counters>,
}

/// Each changes once for a batch at most, so counting disturbs nothing.
#[derive(Default)]
struct Counters {
    wake_ups: AtomicU64,
    batches: AtomicU64,
    taken: AtomicU64,
    largest_batch: AtomicU64,
}

/// What has gone on at an [`Inbox`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Posts that had to wake the consumer.
    pub wake_ups: u64,
    /// Takes that found something.
    pub batches: u64,
    /// Messages taken.
    pub taken: u64,
    /// The most that one take found.
    pub largest_batch: u64,
    /// See [`Queue::lock_waits`].
    pub lock_waits: Option<u64>,
}

impl<T> Inbox<T> {
    /// Wraps a queue.
    pub fn new(queue: impl Queue<T> + 'static) -> Self {
        Self::from_boxed(Box::new(queue))
    }

    /// Wraps a queue that was chosen at run time.
    pub fn from_boxed(queue: Box<dyn Queue<T>>) -> Self {
        Self {
            queue,
            bell: Bell::default(),
            linger: Padded::default(),
            counters: Padded::default(),
        }
    }

    /// Appends a message and wakes the consumer if it sleeps.
    #[inline]
    pub fn post(&self, message: T) -> Result<(), Closed<T>> {
        if self.queue.push(message)? == Consumer::Asleep {
            self.wake_sleeper();
        }
        Ok(())
    }

    /// Appends `messages` in order. Those that a closed queue refuses stay in `messages`.
    pub fn post_all(&self, messages: &mut VecDeque<T>) {
        self.queue.push_all(messages, &|| self.wake_sleeper());
    }

    /// Moves every waiting message to the back of `batch`. Only the consumer calls this.
    #[inline]
    pub fn take(&self, batch: &mut VecDeque<T>) {
        let before = batch.len();
        self.queue.take(batch);
        let taken = batch.len().saturating_sub(before) as u64;
        if taken > 0 {
            self.counters.batches.fetch_add(1, Relaxed);
            self.counters.taken.fetch_add(taken, Relaxed);
            self.counters.largest_batch.fetch_max(taken, Relaxed);
        }
    }

    /// Waits until there may be something to take, [`wake`](Self::wake) is called, or `timeout`
    /// passes. It may return early. Only the consumer calls this.
    pub fn wait(&self, timeout: Option<Duration>) {
        if !self.linger() && self.queue.prepare_to_sleep() {
            self.bell.sleep(timeout);
        }
    }

    /// Ends the consumer's current or next wait.
    pub fn wake(&self) {
        self.bell.ring();
    }

    /// Refuses further posts and wakes the consumer. What was accepted can still be taken.
    pub fn close(&self) {
        self.queue.close();
        self.wake();
    }

    /// What has gone on so far.
    pub fn statistics(&self) -> Statistics {
        Statistics {
            wake_ups: self.counters.wake_ups.load(Relaxed),
            batches: self.counters.batches.load(Relaxed),
            taken: self.counters.taken.load(Relaxed),
            largest_batch: self.counters.largest_batch.load(Relaxed),
            lock_waits: self.queue.lock_waits(),
        }
    }

    #[inline]
    pub(crate) fn queue(&self) -> &dyn Queue<T> {
        &*self.queue
    }

    pub(crate) fn bell(&self) -> &Bell {
        &self.bell
    }

    /// Stays awake for a moment. Returns whether a message came.
    pub(crate) fn linger(&self) -> bool {
        self.queue.gather();
        !self.queue.is_empty() || self.linger.until(|| !self.queue.is_empty())
    }

    #[cold]
    fn wake_sleeper(&self) {
        self.counters.wake_ups.fetch_add(1, Relaxed);
        self.bell.ring();
    }
}
