//! Keeping a bounded queue's bound.
//!
//! A loop often empties its queue before it has run the last batch: to put a task of its own behind
//! what others have posted, or to find an urgent one. Each time, the senders would get fresh room. To
//! leave the queue alone would change the order, so the senders are held at a gate in front of it.
//!
//! The loop shuts the gate *before* it adds to the posted tasks that it holds, and opens it once they
//! are no more than the capacity. While the gate is open, the loop and the queue hold one capacity
//! each. While it is shut, only those get in who were already past it, with one task each.
//!
//! The gate opens under its lock, so no sender sleeps through that. An unbounded queue has no gate.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Posted;
use super::selector::Selector;
use crate::queue::{Closed, Consumer, Queue};
use crate::sync::{AtomicBool, Condvar, Mutex};

pub(super) struct Gate {
    capacity: NonZeroUsize,
    /// Only the loop writes it.
    is_shut: AtomicBool,
    queue_is_closed: Mutex<bool>,
    changed: Condvar,
}

impl Gate {
    /// Puts a gate in front of `queue`, if that is bounded.
    pub(super) fn fit(
        queue: Box<dyn Queue<Posted>>,
    ) -> (Box<dyn Queue<Posted>>, Option<Arc<Self>>) {
        let Some(capacity) = queue.capacity() else { return (queue, None) };
        let gate = Arc::new(Self {
            capacity,
            is_shut: AtomicBool::new(false),
            queue_is_closed: Mutex::new(false),
            changed: Condvar::default(),
        });
        (Box::new(Gated { queue, gate: gate.clone() }), Some(gate))
    }

    /// Call before a take. It is out of line, like the next, for the sake of loops with no gate.
    #[cold]
    pub(super) fn shut_unless_empty(&self, selector: &Selector) {
        if selector.posted_len() > 0 {
            self.is_shut.store(true, Release);
        }
    }

    /// Call after a take, and before a task leaves its line, so that the gate is open by the last.
    #[cold]
    pub(super) fn open_if_room(&self, selector: &Selector) {
        if self.is_shut.load(Relaxed) && selector.posted_len() <= self.capacity.get() {
            let _lock = self.queue_is_closed.lock();
            self.is_shut.store(false, Release);
            self.changed.notify_all();
        }
    }

    #[cold]
    fn wait(&self) {
        let mut queue_is_closed = self.queue_is_closed.lock();
        while self.is_shut.load(Acquire) && !*queue_is_closed {
            self.changed.wait(&mut queue_is_closed);
        }
    }
}

/// It keeps the default `push_all`, so that each task of a batch passes the gate.
struct Gated {
    queue: Box<dyn Queue<Posted>>,
    gate: Arc<Gate>,
}

impl Queue<Posted> for Gated {
    fn push(&self, task: Posted) -> Result<Consumer, Closed<Posted>> {
        if self.gate.is_shut.load(Acquire) {
            self.gate.wait();
        }
        self.queue.push(task)
    }

    fn take(&self, batch: &mut VecDeque<Posted>) {
        self.queue.take(batch);
    }

    fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        self.queue.prepare_to_sleep()
    }

    /// The queue closes first, so that it refuses those whom the gate then lets go.
    fn close(&self) {
        self.queue.close();
        *self.gate.queue_is_closed.lock() = true;
        self.gate.changed.notify_all();
    }

    fn gather(&self) {
        self.queue.gather();
    }

    fn lock_waits(&self) -> Option<u64> {
        self.queue.lock_waits()
    }
}
