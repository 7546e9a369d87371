use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Bell, Closed, Consumer, Queue};
use crate::sync::MAY_SPIN;

/// A consumer that finds nothing yields this often before it sleeps: a sleep and its wake-up cost
/// both sides a system call, and a busy producer's next message is usually closer than that.
const YIELDS_BEFORE_SLEEP: u32 = 8;

/// A [`Queue`] together with the means to sleep on it.
pub struct Inbox<T> {
    queue: Box<dyn Queue<T>>,
    bell: Bell,
    wake_ups: AtomicU64,
}

impl<T> Inbox<T> {
    /// Wraps a queue.
    pub fn new(queue: impl Queue<T> + 'static) -> Self {
        Self::from_boxed(Box::new(queue))
    }

    /// Wraps a queue that was chosen at run time.
    pub fn from_boxed(queue: Box<dyn Queue<T>>) -> Self {
        Self { queue, bell: Bell::default(), wake_ups: AtomicU64::new(0) }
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
        self.queue.take(batch);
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

    /// How many posts had to wake the consumer.
    pub fn wake_ups(&self) -> u64 {
        self.wake_ups.load(Relaxed)
    }

    /// The queue inside.
    #[inline]
    pub fn queue(&self) -> &dyn Queue<T> {
        &*self.queue
    }

    pub(crate) fn bell(&self) -> &Bell {
        &self.bell
    }

    /// Stays awake for a moment. Returns whether a message came.
    pub(crate) fn linger(&self) -> bool {
        self.queue.gather();
        MAY_SPIN
            && (0..YIELDS_BEFORE_SLEEP).any(|_| {
                let came = !self.queue.is_empty();
                if !came {
                    std::thread::yield_now();
                }
                came
            })
    }

    #[cold]
    fn wake_sleeper(&self) {
        self.wake_ups.fetch_add(1, Relaxed);
        self.bell.ring();
    }
}
