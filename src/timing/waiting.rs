//! The tasks that wait for one loop, in the queues that every host has.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::{Moment, Path};
use crate::event_loop::chooser::TaskNumber;
use crate::trace::{Kind, Priority};

/// A task that becomes ready at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timed {
    pub task: TaskNumber,
    pub kind: Kind,
    pub priority: Priority,
    pub due: Moment,
}

/// A task that is ready as soon as it is made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ready {
    pub task: TaskNumber,
    pub kind: Kind,
    pub priority: Priority,
    /// When it was queued, and when the task that queued it began.
    pub posted: Moment,
    pub poster_start: Moment,
}

/// Ready tasks are in order of priority, and then of age.
type Rank = (Reverse<Priority>, u32);

#[derive(Default)]
pub(crate) struct Waiting {
    ready: BTreeMap<Rank, Ready>,
    ranks: FxHashMap<TaskNumber, Rank>,
    last_place: u32,
    /// What comes from other threads, for each priority in order of arrival.
    arrivals: BTreeMap<Priority, VecDeque<Timed>>,
    /// The timer that was just made, until its host takes it. It counts from the moment at which it was made.
    pub new_timer: Option<Timed>,
}

impl Waiting {
    /// The most urgent first.
    pub fn ready(&self) -> impl DoubleEndedIterator<Item = Ready> {
        self.ready.values().copied()
    }

    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn add_ready(&mut self, task: Ready) {
        self.last_place += 1;
        self.insert_ready(task, self.last_place);
    }

    pub fn remove_ready(&mut self, task: TaskNumber) -> Option<Ready> {
        self.ready.remove(&self.ranks.remove(&task)?)
    }

    /// Keeps the task's age. Returns whether it is ready.
    pub fn set_priority(&mut self, task: TaskNumber, priority: Priority) -> bool {
        let place = self.ranks.get(&task).map(|&(_, place)| place);
        let moved = self.remove_ready(task).zip(place);
        moved.map(|(task, place)| self.insert_ready(Ready { priority, ..task }, place)).is_some()
    }

    fn insert_ready(&mut self, task: Ready, place: u32) {
        self.ranks.insert(task.task, (Reverse(task.priority), place));
        self.ready.insert((Reverse(task.priority), place), task);
    }

    pub fn arrivals(&self) -> impl Iterator<Item = Timed> {
        self.arrivals.values().flatten().copied()
    }

    /// The first arrival of each priority.
    pub fn first_arrivals(&self) -> impl Iterator<Item = Timed> {
        self.arrivals.values().filter_map(|queue| queue.front().copied())
    }

    pub fn first_arrival(&self, priority: Priority) -> Option<Timed> {
        self.arrivals.get(&priority)?.front().copied()
    }

    /// Asks where the task stands among those of its priority, from the back.
    pub fn add_arrival(&mut self, path: &mut Path, task: Timed) {
        let queue = self.arrivals.entry(task.priority).or_default();
        let ahead = queue.iter().rposition(|other| path.ask(other.due, task.due));
        queue.insert(ahead.map_or(0, |ahead| ahead + 1), task);
    }

    pub fn remove_arrival(&mut self, task: TaskNumber) -> Option<Timed> {
        let remove = |queue: &mut VecDeque<Timed>| {
            queue.remove(queue.iter().position(|it| it.task == task)?)
        };
        self.arrivals.values_mut().find_map(remove)
    }

    /// How many tasks are ready or on their way.
    pub fn count(&self) -> usize {
        self.ready.len() + self.arrivals.values().map(VecDeque::len).sum::<usize>()
    }
}
