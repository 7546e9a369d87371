//! Timers as Node keeps them: a FIFO list for each duration, and the lists in order of expiry.
//!
//! A list's expiry is set when it is made or retired, not when its first timer goes, so it may be earlier than any of
//! its timers. That is Node's rule, and it shows: an overdue list runs all its due timers before the next list runs one.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry as MapEntry;
use std::num::NonZeroU32;
use std::time::Duration;

use rustc_hash::FxHashMap;
use slab::Slab;

/// Says which list a timer joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::node) struct ListKey {
    /// In milliseconds.
    pub duration: u32,
    /// 0 for the list that all timers of this duration share.
    pub owner: u32,
}

impl ListKey {
    pub fn duration(self) -> Duration {
        Duration::from_millis(self.duration.into())
    }
}

/// Whole milliseconds of loop time.
pub(super) type Millis = u64;

/// A list's place in the order of expiry. No two lists ever have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub expiry: Millis,
    serial: u64,
    pub key: ListKey,
}

impl Rank {
    pub fn is_shared(self) -> bool {
        self.key.owner == 0
    }
}

/// A listed timer. It is void once the timer is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(NonZeroU32);

impl Slot {
    fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

struct Entry<T> {
    timer: T,
    due: Millis,
    key: ListKey,
    previous: Option<Slot>,
    next: Option<Slot>,
}

struct List {
    rank: Rank,
    head: Option<Slot>,
    tail: Option<Slot>,
}

pub(super) struct Lists<T> {
    entries: Slab<Entry<T>>,
    lists: FxHashMap<ListKey, List>,
    order: BTreeSet<Rank>,
    serial: u64,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            entries: Slab::new(),
            lists: FxHashMap::default(),
            order: BTreeSet::new(),
            serial: 0,
        }
    }
}

impl<T> Lists<T> {
    /// Appends a timer to its list. Also says whether that made a new list, which then expires at `due`.
    pub fn append(&mut self, key: ListKey, due: Millis, timer: T) -> (Slot, bool) {
        let (list, is_new) = match self.lists.entry(key) {
            MapEntry::Occupied(list) => (list.into_mut(), false),
            MapEntry::Vacant(vacant) => {
                self.serial += 1;
                let rank = Rank { expiry: due, serial: self.serial, key };
                self.order.insert(rank);
                (vacant.insert(List { rank, head: None, tail: None }), true)
            }
        };
        let slot = Slot::at(self.entries.insert(Entry {
            timer,
            due,
            key,
            previous: list.tail,
            next: None,
        }));
        match list.tail.replace(slot) {
            Some(tail) => self.entries[tail.index()].next = Some(slot),
            None => list.head = Some(slot),
        }
        (slot, is_new)
    }

    /// Takes a timer out. Its list stays, even if that empties it.
    pub fn remove(&mut self, slot: Slot) -> T {
        let Entry { timer, key, previous, next, .. } = self.entries.remove(slot.index());
        let list = self.lists.get_mut(&key).expect("a list outlives its timers");
        match previous {
            Some(previous) => self.entries[previous.index()].next = next,
            None => list.head = next,
        }
        match next {
            Some(next) => self.entries[next.index()].previous = previous,
            None => list.tail = previous,
        }
        timer
    }

    /// Returns whether the list was there, and empty.
    pub fn discard_if_empty(&mut self, key: ListKey) -> bool {
        match self.lists.entry(key) {
            MapEntry::Occupied(list) if list.get().head.is_none() => {
                self.order.remove(&list.remove().rank)
            }
            _ => false,
        }
    }

    /// The list that expires first.
    pub fn first(&self) -> Option<Rank> {
        self.order.first().copied()
    }

    /// A list's first timer, and when it is due.
    pub fn head(&self, list: Rank) -> Option<(Slot, Millis)> {
        let slot = self.lists.get(&list.key)?.head?;
        Some((slot, self.entries[slot.index()].due))
    }

    /// Ends the first list's turn. An empty list goes; another expires with its first timer, but not before `earliest`,
    /// and its new rank is returned.
    pub fn retire_first(&mut self, earliest: impl FnOnce() -> Millis) -> Option<Rank> {
        let Rank { key, .. } = self.order.pop_first()?;
        let MapEntry::Occupied(mut list) = self.lists.entry(key) else { return None };
        let Some(head) = list.get().head else {
            list.remove();
            return None;
        };
        self.serial += 1;
        let rank = Rank {
            expiry: self.entries[head.index()].due.max(earliest()),
            serial: self.serial,
            key,
        };
        list.get_mut().rank = rank;
        self.order.insert(rank);
        Some(rank)
    }

    /// Gives a list another turn at once, if it is still there.
    pub fn bring_forward(&mut self, list: Rank) -> Option<Rank> {
        let rank = Rank { expiry: 0, ..self.order.take(&list)? };
        self.lists.get_mut(&rank.key)?.rank = rank;
        self.order.insert(rank);
        Some(rank)
    }

    pub fn into_timers(self) -> impl Iterator<Item = T> {
        self.entries.into_iter().map(|(_, entry)| entry.timer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(lists: &mut Lists<char>, name: char, start: Millis, duration: u32) -> Slot {
        lists.append(ListKey { duration, owner: 0 }, start + Millis::from(duration), name).0
    }

    fn run_until(lists: &mut Lists<char>, now: Millis) -> String {
        let mut ran = String::new();
        while let Some(list) = lists.first().filter(|list| list.expiry <= now) {
            match lists.head(list) {
                Some((slot, due)) if due <= now => ran.push(lists.remove(slot)),
                _ => _ = lists.retire_first(|| now + 1),
            }
        }
        ran
    }

    #[test]
    fn an_overdue_list_drains_before_the_next_one() {
        let mut lists = Lists::default();
        add(&mut lists, 'a', 0, 10);
        add(&mut lists, 'b', 0, 45);
        add(&mut lists, 'c', 75, 10);
        add(&mut lists, 'd', 110, 10);
        assert_eq!(run_until(&mut lists, 115), "acb");
        assert_eq!(lists.first().map(|list| list.expiry), Some(120));
    }

    #[test]
    fn a_timer_can_be_removed_from_any_place_in_its_list() {
        for (removed, rest) in [(0, "bcd"), (1, "acd"), (2, "abd")] {
            let mut lists = Lists::default();
            let slots = ['a', 'b', 'c'].map(|name| add(&mut lists, name, 0, 5));
            lists.remove(slots[removed]);
            add(&mut lists, 'd', 0, 5);
            assert_eq!(run_until(&mut lists, 5), rest);
            assert_eq!(lists.first(), None);
        }
    }

    #[test]
    fn only_an_empty_list_is_discarded() {
        let mut lists = Lists::default();
        let [first, second] = ['a', 'b'].map(|name| add(&mut lists, name, 0, 5));
        let key = ListKey { duration: 5, owner: 0 };
        lists.remove(first);
        lists.discard_if_empty(key);
        assert!(lists.first().is_some());
        lists.remove(second);
        lists.discard_if_empty(key);
        assert_eq!(lists.first(), None);
    }
}
