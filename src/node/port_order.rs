//! The order in which poll serves message ports.
//!
//! libuv walks its list of wake-up handles once a turn. It takes the whole list first, and puts each handle back just
//! before serving it. So a port that a callback opens is not served in that walk, and from then on comes ahead of all
//! those that the walk had not reached.
//!
//! Here each port has a rank in place of a link in that list, so a walk visits only the ports that have been woken.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::event_loop::Task;

/// Above 0 and below `2^RANK_BITS`.
type Rank = u64;

const RANK_BITS: u32 = 62;
/// How far apart new ranks are put while there is room.
const STRIDE: Rank = 1 << 32;

#[derive(Default)]
pub(super) struct PortOrder {
    /// The open ports' ranks by their serial numbers, and the reverse.
    ranks: FxHashMap<u64, Rank>,
    serials: BTreeMap<Rank, u64>,
    woken: BTreeMap<Rank, Task>,
    /// During a walk, the last rank that it has passed.
    cursor: Option<Rank>,
    pub shortcut: Shortcut,
}

/// Whether the running task, a wake-up from another thread, may serve its port itself. That saves a task.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shortcut {
    #[default]
    Barred,
    /// Poll has nothing left but the ports.
    Offered,
    Taken,
}

impl PortOrder {
    pub fn open(&mut self, serial: u64) -> Rank {
        if let Some(&rank) = self.ranks.get(&serial) {
            return rank;
        }
        let last = || self.serials.last_key_value().map_or(0, |(&rank, _)| rank);
        let rank = self.free_rank_after(self.cursor.unwrap_or_else(last));
        self.place(serial, rank, None);
        self.cursor = self.cursor.map(|_| rank);
        rank
    }

    /// Returns the port's task, which will not run.
    pub fn close(&mut self, serial: u64) -> Option<Task> {
        let rank = self.ranks.remove(&serial)?;
        self.serials.remove(&rank);
        self.woken.remove(&rank)
    }

    /// Wake-ups merge: the task comes back if the port has one already.
    pub fn wake(&mut self, serial: u64, task: Task) -> Option<Task> {
        let rank = self.open(serial);
        if self.woken.contains_key(&rank) {
            return Some(task);
        }
        self.woken.insert(rank, task)
    }

    #[inline]
    pub fn has_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    /// Whether the walk that is under way will come to a port that has been woken.
    pub fn has_woken_ahead(&self) -> bool {
        self.woken.last_key_value().is_some_and(|(&rank, _)| Some(rank) > self.cursor)
    }

    /// Starts a walk, unless one is under way.
    pub fn begin_walk(&mut self) {
        self.cursor.get_or_insert(0);
    }

    /// The task of the next port that has been woken. If there is none, the walk ends.
    pub fn next_woken(&mut self) -> Option<Task> {
        self.cursor = self.woken.range(self.cursor? + 1..).next().map(|(&rank, _)| rank);
        self.woken.remove(&self.cursor?)
    }

    /// Moves the walk on to this port, if it is the next or the one just served, and the [`Shortcut`] is offered.
    pub fn take_turn(&mut self, serial: u64) -> bool {
        let Some((cursor, &rank)) = self.cursor.zip(self.ranks.get(&serial)) else { return false };
        let is_next = self.shortcut == Shortcut::Offered
            && cursor <= rank
            && self.woken.range(cursor..=rank).next().is_none();
        if is_next {
            (self.cursor, self.shortcut) = (Some(rank), Shortcut::Taken);
        }
        is_next
    }

    pub fn into_tasks(self) -> impl Iterator<Item = Task> {
        self.woken.into_values()
    }

    fn place(&mut self, serial: u64, rank: Rank, task: Option<Task>) {
        self.ranks.insert(serial, rank);
        self.serials.insert(rank, serial);
        self.woken.extend(task.map(|task| (rank, task)));
    }

    fn free_rank_after(&mut self, after: Rank) -> Rank {
        let next = self.serials.range(after + 1..).next().map_or(1 << RANK_BITS, |(&rank, _)| rank);
        match (next - after) / 2 {
            0 => self.spread_around(after),
            half => after + half.min(STRIDE),
        }
    }

    /// Spaces out the smallest block of ranks around `after` that is sparse, and returns the place that it leaves free
    /// behind `after`. A larger block must be sparser, so this takes logarithmic time on average.
    #[cold]
    fn spread_around(&mut self, after: Rank) -> Rank {
        let block_of = |bits: u32| after >> bits << bits..((after >> bits) + 1) << bits;
        let is_sparse =
            |&bits: &u32| self.serials.range(block_of(bits)).count() + 2 <= 1 << (bits / 2);
        let block = block_of((2..RANK_BITS).find(is_sparse).unwrap_or(RANK_BITS));
        let members: Vec<_> = self.serials.extract_if(block.clone(), |_, _| true).collect();
        let mut tasks: BTreeMap<_, _> = self.woken.extract_if(block.clone(), |_, _| true).collect();

        let step = (block.end - block.start) / (members.len() as Rank + 2);
        let rank_at = |index: usize| block.start + step * (index as Rank + 1);
        let gap = members.partition_point(|&(rank, _)| rank <= after);
        for (index, (rank, serial)) in members.into_iter().enumerate() {
            self.place(serial, rank_at(index + usize::from(index >= gap)), tasks.remove(&rank));
        }
        rank_at(gap)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ports_keep_their_order_when_ranks_run_out() {
        let (mut order, mut list) = (PortOrder::default(), Vec::new());
        let mut random = fastrand::Rng::with_seed(1);
        for serial in 0..3000 {
            let passed = random.usize(..=list.len().min(3));
            order.cursor = Some(list[..passed].last().map_or(0, |last| order.ranks[last]));
            order.open(serial);
            list.insert(passed, serial);
        }
        assert_eq!(order.serials.into_values().collect::<Vec<_>>(), list);
    }
}
