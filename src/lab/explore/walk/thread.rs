//! One loop, as the walk sees it: where its clock stands, and what waits for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::libuv::Phases;
use super::path::Path;
use crate::event_loop::chooser::Look;
use crate::lab::explore::solver::{Moment, Nanos};
use crate::trace::{Kind, Priority};

/// Tasks that become ready at a time, and that run in the order of those times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Queue {
    Arrivals(Priority),
    Delayed(Priority),
    /// Node's timers of one duration.
    List(Nanos),
}

#[derive(Clone, Copy)]
pub(super) struct Timed {
    pub mark: u32,
    pub kind: Kind,
    pub queue: Queue,
    pub due: Moment,
    /// How much later than `due` it lines up.
    pub leeway: Nanos,
    /// For a page's timer: its delay.
    pub period: Nanos,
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
#[derive(Clone, Copy)]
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
    pub is_stopped: bool,

    pub ready: BTreeMap<(Reverse<Priority>, u32), Ready>,
    queues: BTreeMap<Queue, VecDeque<Timed>>,
    places: FxHashMap<u32, Place>,
    pub running: Option<Timed>,

    /// The refresh that it last asked for, and the end of the last frame.
    pub refresh: Option<Moment>,
    pub has_had_frame: bool,
    pub frame_end: Moment,
    /// When the jobs end that have the pool's threads.
    pub pool: Vec<Moment>,
    pub phases: Phases,
}

impl Queue {
    pub fn is_list(self) -> bool {
        matches!(self, Self::List(_))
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

    pub fn add_ready(&mut self, mark: u32, priority: Priority, task: Ready) {
        self.places.insert(mark, Place::Ready(priority));
        self.ready.insert((Reverse(priority), mark), task);
    }

    /// Finds the task's place in its queue, from the back.
    pub fn add_timed(&mut self, path: &mut Path, task: Timed) {
        self.places.insert(task.mark, Place::Timed(task.queue));
        let queue = self.queues.entry(task.queue).or_default();
        let stays_ahead = |other: &Timed| {
            task.queue.is_list() || path.ask(other.due + other.leeway, task.due + task.leeway)
        };
        queue.insert(queue.iter().rposition(stays_ahead).map_or(0, |ahead| ahead + 1), task);
    }

    /// Returns the task if it was a timed one.
    pub fn remove(&mut self, mark: u32) -> Option<Timed> {
        match self.places.remove(&mark)? {
            Place::Ready(priority) => self.ready.remove(&(Reverse(priority), mark)).and(None),
            Place::Timed(name) => {
                let queue = self.queues.get_mut(&name)?;
                let task = queue.remove(queue.iter().position(|task| task.mark == mark)?);
                if queue.is_empty() {
                    self.queues.remove(&name);
                }
                task
            }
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

    pub fn head(&self, queue: Queue) -> Option<Timed> {
        self.queues.get(&queue)?.front().copied()
    }

    /// The timed tasks that could run next.
    pub fn heads(&self) -> Vec<Timed> {
        let heads = self.queues.values().filter_map(|queue| queue.front().copied());
        if self.awaits_frame() {
            return heads.filter(|task| task.kind == Kind::Input).chain(self.frame()).collect();
        }
        heads.collect()
    }

    pub fn arrivals(&self) -> impl Iterator<Item = &Timed> {
        let queues = self.queues.iter().filter(|(name, _)| matches!(name, Queue::Arrivals(_)));
        queues.flat_map(|(_, queue)| queue)
    }

    pub fn frame(&self) -> Option<Timed> {
        self.arrivals().find(|task| task.kind == Kind::Frame).copied()
    }

    pub fn awaits_frame(&self) -> bool {
        self.looks.contains(&Look::AwaitFrame)
    }

    /// Whether it has something to do at once. An idle callback waits for a frame that is coming.
    pub fn is_busy(&self) -> bool {
        let may_run = |task: &Ready| task.kind != Kind::Idle || self.frame().is_none();
        self.gap.is_some_and(|gap| gap.is_midway)
            || !self.awaits_frame() && self.ready.values().next().is_some_and(may_run)
    }
}
