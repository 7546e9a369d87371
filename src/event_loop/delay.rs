//! The delay queue: keys by deadline, and by insertion among equal deadlines.
//!
//! New keys are only appended, and put in order when somebody asks what is first. A few go into a
//! heap. A crowd is sorted, which is several times faster than passing it through a heap.
//!
//! Cancelled keys are not searched for. They are skipped when they surface, and swept out once they
//! are the majority, so a cancellation is O(1) amortised and memory follows the live keys.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use crate::trace::Time;

/// Sorting or sweeping fewer keys is not worth its fixed cost.
const CROWD: usize = 64;

/// A loose key lines up as if it were due this much later, but may leave on time once it is first.
pub(super) const LEEWAY: Duration = Duration::from_millis(8);

/// The greatest is first. The number counts insertions, and its lowest bit marks a loose key.
type Entry<K> = Reverse<(Time, u64, K)>;

pub(super) struct DelayQueue<K> {
    fresh: Vec<Entry<K>>,
    heap: BinaryHeap<Entry<K>>,
    sorted: Vec<Entry<K>>,
    inserted: u64,
    live: usize,
}

impl<K> Default for DelayQueue<K> {
    fn default() -> Self {
        Self {
            fresh: Vec::new(),
            heap: BinaryHeap::new(),
            sorted: Vec::new(),
            inserted: 0,
            live: 0,
        }
    }
}

impl<K: Copy + Ord> DelayQueue<K> {
    /// How many keys are waiting, cancelled ones aside.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.live
    }

    #[inline]
    pub(super) fn insert(&mut self, due: Time, loose: bool, key: K) {
        self.inserted += 1;
        self.live += 1;
        let latest = if loose { due + LEEWAY } else { due };
        self.fresh.push(Reverse((latest, self.inserted << 1 | u64::from(loose), key)));
    }

    /// Notes that `is_live` has turned false for one key.
    #[inline]
    pub(super) fn note_cancelled(&mut self, is_live: impl Fn(K) -> bool) {
        self.live -= 1;
        let cancelled = self.cancelled();
        if cancelled >= CROWD && cancelled > self.live {
            let keep = |&Reverse((_, _, key)): &Entry<K>| is_live(key);
            self.fresh.retain(keep);
            self.heap.retain(keep);
            self.sorted.retain(keep);
        }
    }

    pub(super) fn next_due(&mut self, is_live: impl Fn(K) -> bool) -> Option<Time> {
        if !self.fresh.is_empty() {
            self.order_fresh(&is_live);
        }
        loop {
            let &Reverse((latest, number, key)) = self.heap.peek().max(self.sorted.last())?;
            if self.cancelled() == 0 || is_live(key) {
                let leeway = (number & 1) * LEEWAY.as_nanos() as u64;
                return Some(Time::from_nanos(latest.as_nanos() - leeway));
            }
            self.pop();
        }
    }

    #[inline]
    pub(super) fn pop_due(&mut self, now: Time, is_live: impl Fn(K) -> bool) -> Option<K> {
        self.next_due(is_live).filter(|&due| due <= now)?;
        self.live -= 1;
        self.pop()
    }

    /// A key that will be first after about `pops` more, if that is cheap to tell.
    #[inline]
    pub(super) fn upcoming(&self, pops: usize) -> Option<K> {
        self.sorted.iter().nth_back(pops).map(|&Reverse((_, _, key))| key)
    }

    fn cancelled(&self) -> usize {
        self.fresh.len() + self.heap.len() + self.sorted.len() - self.live
    }

    fn pop(&mut self) -> Option<K> {
        let first =
            if self.heap.peek() > self.sorted.last() { self.heap.pop() } else { self.sorted.pop() };
        first.map(|Reverse((_, _, key))| key)
    }

    /// A crowd is merged only with a run of about its own size, so each key is moved O(1) times.
    fn order_fresh(&mut self, is_live: impl Fn(K) -> bool) {
        if self.fresh.len() < CROWD.max(self.sorted.len() / 4) {
            return self.heap.extend(self.fresh.drain(..));
        }
        self.fresh.retain(|&Reverse((_, _, key))| is_live(key));
        self.fresh.sort_unstable_by_key(|&Reverse((due, inserted, _))| {
            Reverse(u128::from(due.as_nanos()) << 64 | u128::from(inserted))
        });
        if self.sorted.is_empty() {
            self.sorted = std::mem::take(&mut self.fresh);
        } else {
            self.sorted.append(&mut self.fresh);
            // The stable sort finds the two runs, and merges them.
            self.sorted.sort();
        }
    }
}
