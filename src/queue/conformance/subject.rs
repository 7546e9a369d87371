//! A queue under test, with numbers for messages and threads for producers.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{hint, io};

use super::{Numbered, PATIENCE};
use crate::queue::{Consumer, Queue};

/// A wait spins for this long before it sleeps, since only threads that both run can race.
const SPIN: Duration = Duration::from_micros(200);

/// Why a check ended early.
pub(super) enum Stop {
    Wrong(String),
    Hung,
    Panicked,
    NoThread(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::NoThread(error)
    }
}

pub(super) struct Subject<T>(Arc<Shared<T>>);

pub(super) struct Shared<T> {
    pub(super) queue: Box<dyn Queue<T>>,
    pub(super) capacity: Option<NonZeroUsize>,
    /// How often a push has asked for the consumer to be woken.
    pub(super) wake_ups: AtomicU32,
    is_over: AtomicBool,
}

impl<T> Deref for Subject<T> {
    type Target = Shared<T>;

    fn deref(&self) -> &Shared<T> {
        &self.0
    }
}

pub(super) struct Producer<R>(JoinHandle<R>);

impl<R> Producer<R> {
    pub(super) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub(super) fn join(self) -> Result<R, Stop> {
        self.0.join().map_err(|_| Stop::Panicked)
    }
}

impl<T: Numbered> Subject<T> {
    pub(super) fn new(queue: Box<dyn Queue<T>>, capacity: Option<NonZeroUsize>) -> Self {
        Self(Arc::new(Shared { queue, capacity, wake_ups: 0.into(), is_over: false.into() }))
    }

    /// Returns once the thread runs.
    pub(super) fn spawn<R: Send + 'static>(
        &self,
        produce: impl FnOnce(&Self) -> R + Send + 'static,
    ) -> Result<Producer<R>, Stop> {
        let (subject, has_begun) = (Self(self.0.clone()), Arc::new(AtomicBool::new(false)));
        let thread = thread::Builder::new().name("queue-check".into()).spawn({
            let has_begun = has_begun.clone();
            move || {
                has_begun.store(true, SeqCst);
                produce(&subject)
            }
        })?;
        self.wait_until(|| has_begun.load(SeqCst))?;
        Ok(Producer(thread))
    }

    /// Returns the number of a message that is handed back.
    pub(super) fn push(&self, number: u32) -> Result<(), u32> {
        let consumer = self.queue.push(T::with_number(number)).map_err(|it| it.0.number())?;
        self.wake_ups.fetch_add((consumer == Consumer::Asleep).into(), SeqCst);
        Ok(())
    }

    /// Returns those that were refused.
    pub(super) fn push_all(&self, numbers: Range<u32>) -> Vec<u32> {
        let mut messages = numbers.map(T::with_number).collect();
        self.queue.push_all(&mut messages, &|| _ = self.wake_ups.fetch_add(1, SeqCst));
        messages.iter().map(T::number).collect()
    }

    pub(super) fn take(&self) -> Vec<u32> {
        let mut batch = VecDeque::new();
        self.queue.take(&mut batch);
        batch.iter().map(T::number).collect()
    }

    /// Takes until the producers are through, and once more.
    pub(super) fn take_from<R>(&self, producers: &[Producer<R>]) -> Result<Vec<u32>, Stop> {
        let mut taken = Vec::new();
        self.wait_until(|| {
            let is_last = producers.iter().all(Producer::is_finished);
            taken.extend(self.take());
            is_last
        })?;
        Ok(taken)
    }

    pub(super) fn wait_until(&self, mut is_so: impl FnMut() -> bool) -> Result<(), Stop> {
        let start = Instant::now();
        while !is_so() {
            match start.elapsed() {
                waited if waited >= PATIENCE || self.is_over.load(SeqCst) => {
                    return Err(Stop::Hung);
                }
                waited if waited >= SPIN => thread::sleep(SPIN),
                _ => hint::spin_loop(),
            }
        }
        Ok(())
    }

    /// Ends the waits of those that a failed check leaves behind.
    pub(super) fn release_producers(&self) {
        self.is_over.store(true, SeqCst);
        self.queue.close();
    }
}
