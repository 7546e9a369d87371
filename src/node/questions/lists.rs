//! Node's timer lists, with each timer's time as an unknown.
//!
//! A list keeps its place when its first timer is cleared. Such a timer stays here as a task that does nothing, until
//! the log shows that Node has been to the list.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::Phase;
use crate::event_loop::chooser::TaskNumber;
use crate::node::timers::ListKey;
use crate::timing::{Moment, Path, Timed};
use crate::trace::Priority;

/// Where a timed task waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    Arrivals(Priority),
    List(ListKey),
    /// At the front of a list, where it was cleared. It still gives the list its expiry.
    Cleared(ListKey),
}

/// The first task of a queue.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub queue: Queue,
    pub task: TaskNumber,
    pub due: Moment,
}

#[derive(Default)]
pub(super) struct Lists {
    lists: BTreeMap<ListKey, VecDeque<Head>>,
    cleared: BTreeMap<ListKey, Head>,
    /// Each timer's list and its own deadline. The first of a list may be due later than that.
    timers: FxHashMap<TaskNumber, (ListKey, Moment)>,
}

impl Queue {
    pub fn phase(self) -> Phase {
        if matches!(self, Self::Arrivals(_)) { Phase::Poll } else { Phase::Timers }
    }
}

impl Head {
    pub fn of_arrival(Timed { task, priority, due, .. }: Timed) -> Self {
        Self { queue: Queue::Arrivals(priority), task, due }
    }

    pub fn is_timer(&self) -> bool {
        self.queue.phase() == Phase::Timers
    }
}

impl Lists {
    pub fn append(&mut self, key: ListKey, task: TaskNumber, due: Moment) {
        self.timers.insert(task, (key, due));
        self.lists.entry(key).or_default().push_back(Head { queue: Queue::List(key), task, due });
    }

    /// Also says whether the timer was the first of its list.
    pub fn remove(&mut self, task: TaskNumber) -> Option<(Head, bool)> {
        let (key, _) = self.timers.remove(&task)?;
        let list = self.lists.get_mut(&key)?;
        let place = list.iter().position(|it| it.task == task)?;
        let timer = list.remove(place)?;
        if list.is_empty() {
            self.lists.remove(&key);
        }
        Some((timer, place == 0))
    }

    /// Keeps the place of a list whose first timer was cleared.
    pub fn keep_place(&mut self, key: ListKey, timer: Head) {
        self.cleared.entry(key).or_insert(Head { queue: Queue::Cleared(key), ..timer });
    }

    /// Node has dropped the list, or has set its expiry by the timer that is now its first.
    pub fn renew(&mut self, key: ListKey) {
        self.cleared.remove(&key);
    }

    pub fn bring_forward(&mut self, key: ListKey) {
        if let Some(first) = self.lists.get_mut(&key).and_then(VecDeque::front_mut) {
            first.due = self.timers.get(&first.task).map_or(first.due, |&(_, deadline)| deadline);
        }
    }

    pub fn first_mut(&mut self, key: ListKey) -> Option<&mut Head> {
        self.lists.get_mut(&key)?.front_mut()
    }

    /// The first timer of each list.
    pub fn firsts(&self) -> impl Iterator<Item = Head> {
        self.lists.values().filter_map(|list| list.front().copied())
    }

    pub fn cleared(&self) -> impl Iterator<Item = Head> {
        self.cleared.values().copied()
    }

    pub fn heads(&self) -> impl Iterator<Item = Head> {
        self.firsts().chain(self.cleared())
    }

    /// Asks where each cleared timer that is due stands among the lists. Returns whether any could be due.
    pub fn ask_about_cleared(&self, path: &mut Path, now: Moment) -> bool {
        let mut is_any_near = false;
        for cleared in self.cleared() {
            is_any_near |= path.allows(cleared.due, now);
            if path.ask(cleared.due, now) {
                for other in self.heads() {
                    _ = path.ask(cleared.due, other.due) && path.ask(other.due, cleared.due);
                }
            }
        }
        is_any_near
    }
}

/// Asks which is due first, and whether another timer is due with it.
pub(super) fn earliest(path: &mut Path, heads: impl Iterator<Item = Head>) -> Option<(Head, bool)> {
    heads.map(|head| (head, false)).reduce(|(first, is_tied), (other, _)| {
        if !path.ask(first.due, other.due) {
            return (other, false);
        }
        (first, first.is_timer() && other.is_timer() && path.ask(other.due, first.due) || is_tied)
    })
}
