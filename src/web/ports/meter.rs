//! Counts the memory of messages in flight, which lies outside every engine's heap.
//!
//! Small messages are counted in batches, and the one that fills a batch is charged for all of it until it is read. So a
//! flood costs the threads one shared write for each 64 KiB, not for each message.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::event_loop::Halt;
use crate::script::{Cloned, Engine};

const BATCH_BYTES: usize = 64 << 10;

/// A message's place in its mailbox, and its task.
const OVERHEAD: usize = 128;

/// One thread's way to charge the bytes that all threads have in flight.
pub(super) struct Meter {
    in_flight: Arc<AtomicUsize>,
    uncharged: Cell<usize>,
}

/// Refunded when it is dropped.
pub(super) struct Charge {
    in_flight: Arc<AtomicUsize>,
    bytes: usize,
}

impl Meter {
    pub(super) fn new(in_flight: Arc<AtomicUsize>) -> Self {
        Self { in_flight, uncharged: Cell::new(0) }
    }

    /// Halts the loop if the messages in flight now pass its memory limit.
    pub(super) fn charge(&self, engine: &Engine, data: &Cloned) -> Option<Box<Charge>> {
        self.uncharged.update(|uncharged| uncharged + OVERHEAD + data.byte_size());
        let bytes = (self.uncharged.get() >= BATCH_BYTES).then(|| self.uncharged.take())?;
        if self.in_flight.fetch_add(bytes, Relaxed) + bytes > engine.options().memory_limit {
            engine.context().halt(Halt::OutOfMemory);
        }
        Some(Box::new(Charge { in_flight: self.in_flight.clone(), bytes }))
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.in_flight.fetch_sub(self.bytes, Relaxed);
    }
}
