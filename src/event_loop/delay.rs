//! The delay queue: keys by deadline, and by insertion among equal deadlines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::trace::Time;

/// Cancelled keys are not searched for. They are skipped when they surface, and swept out once they
/// are the majority, so a cancellation is O(1) amortised and memory follows the live keys.
pub(super) struct DelayQueue<K> {
    heap: BinaryHeap<Reverse<(Time, u64, K)>>,
    inserted: u64,
    live: usize,
}

/// Sweeping a smaller queue is not worth its fixed cost.
const SWEEP_FROM: usize = 64;

impl<K> Default for DelayQueue<K> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), inserted: 0, live: 0 }
    }
}

impl<K: Copy + Ord> DelayQueue<K> {
    /// How many keys are waiting, cancelled ones aside.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.live
    }

    pub(super) fn insert(&mut self, due: Time, key: K) {
        self.inserted += 1;
        self.live += 1;
        self.heap.push(Reverse((due, self.inserted, key)));
    }

    /// Notes that `is_live` has turned false for one key.
    pub(super) fn note_cancelled(&mut self, is_live: impl Fn(K) -> bool) {
        self.live -= 1;
        if self.heap.len() >= SWEEP_FROM && self.heap.len() > 2 * self.live {
            self.heap.retain(|&Reverse((_, _, key))| is_live(key));
        }
    }

    pub(super) fn next_due(&mut self, is_live: impl Fn(K) -> bool) -> Option<Time> {
        loop {
            let &Reverse((due, _, key)) = self.heap.peek()?;
            if is_live(key) {
                return Some(due);
            }
            self.heap.pop();
        }
    }

    pub(super) fn pop_due(&mut self, now: Time, is_live: impl Fn(K) -> bool) -> Option<K> {
        self.next_due(is_live).filter(|&due| due <= now)?;
        self.live -= 1;
        self.heap.pop().map(|Reverse((_, _, key))| key)
    }
}
