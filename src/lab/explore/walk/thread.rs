//! One loop, as the walk sees it: where its clock stands, and what waits for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::chromium::Page;
use super::libuv::Phases;
use super::path::Path;
use crate::event_loop::chooser::{Look, TimerList};
use crate::lab::explore::solver::{Moment, Nanos};
use crate::trace::{Kind, Priority};

/// Tasks that become ready at a time, and that do so in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Queue {
    Arrivals(Priority),
    /// A page's delayed tasks, of every priority.
    Delayed,
    List(TimerList),
    /// The timer that was cleared at the front of such a list, and still gives it its expiry.
    Cleared(TimerList),
}

#[derive(Clone, Copy)]
pub(super) struct Timed {
    pub mark: u32,
    pub kind: Kind,
    pub priority: Priority,
    pub queue: Queue,
    /// When it was asked for, and when it becomes ready, which is later if it must wait for something else.
    pub deadline: Moment,
    pub due: Moment,
    /// How much later than its deadline it lines up.
    pub leeway: Nanos,
    /// For a page's timer: its delay.
    pub period: Nanos,
    /// For a hidden page's timer: its wake-up, and its deadline's millisecond, which orders those that share one.
    pub wake_up: Option<(Nanos, Moment)>,
}

/// A task that is ready as soon as it is made.
#[derive(Clone, Copy)]
pub(super) struct Ready {
    pub kind: Kind,
    /// When it was queued, and when the loop had last lined up its timers then.
    pub posted: Moment,
    pub after_look: Moment,
}

#[derive(Clone, Copy)]
pub(super) enum Waiting {
    Ready(Ready),
    /// With the place that it had in its queue.
    Timed(Timed, usize),
}

#[derive(Clone, Copy)]
enum Place {
    Ready(Priority),
    Timed(Queue),
}

/// Where a loop would stand had it never been late since `cause`, the last thing that it waited for.
#[derive(Clone, Copy, Default)]
pub(super) struct Ideal {
    pub cause: Moment,
    pub worked: Nanos,
}

/// The time between two stretches.
#[derive(Clone, Copy, Default)]
pub(super) struct Gap {
    pub slot: usize,
    pub end: Moment,
    pub next_start: Moment,
    pub ideal: Ideal,
    /// How long the run held the loop, and until when it made it sleep.
    pub held: Nanos,
    pub overslept: Option<Nanos>,
    pub is_midway: bool,
}

#[derive(Default)]
pub(super) struct Thread {
    /// The latest moment that could have been later, and the ideal for it.
    pub now: Moment,
    pub ideal: Ideal,
    pub gap: Option<Gap>,
    /// What the policy has looked at in the gap.
    pub looks: Vec<Look>,
    /// When each task began.
    pub starts: Vec<Moment>,
    /// When the latest stretch began, and when it printed.
    pub began: Moment,
    pub printed: Option<Moment>,
    pub is_stopped: bool,

    pub ready: BTreeMap<(Reverse<Priority>, u32), Ready>,
    pub queues: BTreeMap<Queue, VecDeque<Timed>>,
    places: FxHashMap<u32, Place>,
    /// A bit for each priority that a delayed task has had.
    delayed_priorities: u16,
    /// The timed task that runs, and the last that was cancelled.
    pub running: Option<Timed>,
    pub cancelled: Option<Timed>,

    /// When the jobs end that have the pool's threads.
    pub pool: Vec<Moment>,
    pub page: Page,
    pub phases: Phases,
}

impl Queue {
    /// Whether Node's timers phase serves it.
    pub fn is_list(self) -> bool {
        matches!(self, Self::List(_) | Self::Cleared(_))
    }
}

impl Timed {
    pub fn new(mark: u32, kind: Kind, priority: Priority, queue: Queue, due: Moment) -> Self {
        let (deadline, leeway, period, wake_up) = (due, 0, 0, None);
        Self { mark, kind, priority, queue, deadline, due, leeway, period, wake_up }
    }

    fn lines_up_before(&self, path: &mut Path, newer: &Self) -> bool {
        let rank = |it: &Self| if it.wake_up.is_some() { it.due } else { it.deadline + it.leeway };
        match (self.wake_up, newer.wake_up) {
            (Some((ours, mine)), Some((theirs, yours))) if ours == theirs => path.ask(mine, yours),
            _ => path.ask(rank(self), rank(newer)),
        }
    }

    fn is_held_back(&self) -> bool {
        self.leeway > 0 && self.due != self.deadline
    }
}

impl Ideal {
    pub fn moment(self) -> Moment {
        self.cause + self.worked
    }

    pub fn after(self, work: Nanos) -> Self {
        Self { worked: self.worked + work, ..self }
    }
}

impl Thread {
    /// The moment, and its ideal, that was `time` in this run.
    pub fn at(&self, path: &Path, time: Nanos) -> (Moment, Ideal) {
        let since = time - path.time(self.now);
        (self.now + since, self.ideal.after(since))
    }

    /// When the latest task began. That is also when the loop last lined up its timers.
    pub fn last_start(&self) -> Moment {
        self.starts.last().copied().unwrap_or_default()
    }

    pub fn add_ready(&mut self, mark: u32, priority: Priority, task: Ready) {
        self.places.insert(mark, Place::Ready(priority));
        self.ready.insert((Reverse(priority), mark), task);
    }

    /// Finds the task's place in its queue, from the back. Only a queue's first can leave it, so a task with leeway is
    /// held back by one without that has gone ahead of it.
    pub fn add_timed(&mut self, path: &mut Path, mut task: Timed) {
        self.places.insert(task.mark, Place::Timed(task.queue));
        self.delayed_priorities |= u16::from(task.queue == Queue::Delayed) << task.priority as u16;
        let (last_look, queue) = (self.last_start(), self.queues.entry(task.queue).or_default());
        let stays_ahead = |other: &Timed| {
            task.queue.is_list()
                || other.lines_up_before(path, &task)
                || other.leeway > task.leeway && path.ask(other.due, last_look)
        };
        let ahead = queue.iter().rposition(stays_ahead);
        if let Some(ahead) = ahead.map(|place| queue[place])
            && (ahead.leeway < task.leeway || ahead.is_held_back())
        {
            task.due = path.later(ahead.due, task.due);
        }
        let place = ahead.map_or(0, |ahead| ahead + 1);
        for behind in queue.range_mut(place..) {
            if behind.leeway <= task.leeway || path.ask(task.due, behind.due) {
                break;
            }
            behind.due = task.due;
        }
        queue.insert(place, task);
    }

    /// Frees the tasks that a cancelled one held back. It had the place `place`.
    pub fn release(&mut self, path: &mut Path, cancelled: Timed, place: usize) {
        let last_look = self.last_start();
        let Some(queue) = self.queues.get_mut(&cancelled.queue) else { return };
        let was_held = |task: &Timed| task.is_held_back() && task.due == cancelled.due;
        if !queue.get(place).is_some_and(was_held) || path.ask(cancelled.due, last_look) {
            return;
        }
        let ahead = place.checked_sub(1).map_or_else(Moment::default, |ahead| queue[ahead].due);
        let free = path.later(ahead, last_look + 1);
        for task in queue.range_mut(place..).take_while(|task| was_held(task)) {
            task.due = path.later(free, task.deadline);
        }
    }

    pub fn remove(&mut self, mark: u32) -> Option<Waiting> {
        match self.places.remove(&mark)? {
            Place::Ready(priority) => {
                self.ready.remove(&(Reverse(priority), mark)).map(Waiting::Ready)
            }
            Place::Timed(name) => {
                let queue = self.queues.get_mut(&name)?;
                let place = queue.iter().position(|task| task.mark == mark)?;
                let task = queue.remove(place)?;
                if queue.is_empty() {
                    self.queues.remove(&name);
                }
                Some(Waiting::Timed(task, place))
            }
        }
    }

    pub fn set_priority(&mut self, mark: u32, priority: Priority) {
        if let Some(queue) = self.queue_of(mark).and_then(|name| self.queues.get_mut(&name)) {
            self.delayed_priorities |= 1 << priority as u16;
            queue.iter_mut().filter(|task| task.mark == mark).for_each(|it| it.priority = priority);
        } else if let Some(Waiting::Ready(task)) = self.remove(mark) {
            self.add_ready(mark, priority, task);
        }
    }

    /// The queue that a waiting task is in, if it is a timed one.
    pub fn queue_of(&self, mark: u32) -> Option<Queue> {
        match self.places.get(&mark)? {
            Place::Timed(queue) => Some(*queue),
            Place::Ready(_) => None,
        }
    }

    pub fn waiting(&self) -> usize {
        self.places.len()
    }

    pub fn has(&self, queue: Queue) -> bool {
        self.queues.contains_key(&queue)
    }

    pub fn tasks_in(&self, queue: Queue) -> impl Iterator<Item = Timed> {
        self.queues.get(&queue).into_iter().flatten().copied()
    }

    pub fn first_delayed(&self, priority: Priority) -> Option<Timed> {
        let may_have = self.delayed_priorities >> priority as u16 & 1 == 1;
        may_have.then(|| self.tasks_in(Queue::Delayed).find(|task| task.priority == priority))?
    }

    /// The first of each queue.
    pub fn heads(&self) -> impl Iterator<Item = Timed> {
        self.queues.values().filter_map(|queue| queue.front().copied())
    }

    pub fn arrivals(&self) -> impl Iterator<Item = Timed> {
        let queues = self.queues.iter().filter(|(name, _)| matches!(name, Queue::Arrivals(_)));
        queues.flat_map(|(_, queue)| queue).copied()
    }
}
