//! The order of a page's delayed tasks, as the loop's delay queue keeps it.
//!
//! A task with leeway lines up as if it were due that much later. Only the first task can leave the queue, so it is
//! then held back by any task without leeway that has gone ahead of it.

use std::collections::VecDeque;

use crate::event_loop::chooser::TaskNumber;
use crate::timing::{MILLISECOND, Moment, Nanos, Path, Scene, Timed, Timeline};
use crate::trace::Priority;

/// When a hidden page wakes for a timer.
#[derive(Clone, Copy)]
pub(super) struct WakeUp {
    pub at: Moment,
    /// The millisecond of the timer's deadline, which orders the timers that share a wake-up.
    pub order: Moment,
}

#[derive(Clone, Copy)]
struct Delayed {
    /// It is due later than its deadline if it waits for another task, or for a wake-up.
    timed: Timed,
    deadline: Moment,
    leeway: Nanos,
    wake_up: Option<WakeUp>,
}

#[derive(Default)]
pub(super) struct DelayedTasks {
    queue: VecDeque<Delayed>,
    /// A bit for each priority that a task has had, which spares most searches.
    priorities: u16,
}

impl Delayed {
    fn rank(&self) -> Moment {
        if self.wake_up.is_some() { self.timed.due } else { self.deadline + self.leeway }
    }

    fn lines_up_before(&self, path: &mut Path, newer: &Self) -> bool {
        match (self.wake_up, newer.wake_up) {
            (Some(ours), Some(theirs)) if ours.at == theirs.at => {
                path.ask(ours.order, theirs.order)
            }
            _ => path.ask(self.rank(), newer.rank()),
        }
    }

    fn is_held_back(&self) -> bool {
        self.leeway > 0 && self.timed.due != self.deadline
    }
}

impl DelayedTasks {
    pub fn first(&self) -> Option<Timed> {
        self.queue.front().map(|it| it.timed)
    }

    pub fn first_of(&self, priority: Priority) -> Option<Timed> {
        let mut tasks = self.queue.iter().map(|it| it.timed);
        (self.priorities >> priority as u16 & 1 == 1)
            .then(|| tasks.find(|it| it.priority == priority))?
    }

    /// Asks for the task's place, from the back. In this run the loop was told that it is due at `due`.
    pub fn add(
        &mut self,
        scene: &mut Scene<'_>,
        timed: Timed,
        (due, leeway): (Nanos, Nanos),
        wake_up: Option<WakeUp>,
    ) {
        let (last_look, path) = (scene.last_start(), &mut *scene.path);
        let mut new = Delayed { timed, deadline: timed.due, leeway, wake_up };
        // The timers of one wake-up are a few nanoseconds apart.
        let (base, tolerance) = wake_up.map_or((timed.due, 1), |it| (it.at, MILLISECOND));
        let offset = due - path.time(base);
        path.expect((0..tolerance).contains(&offset), "a timer was due at another time");
        new.timed.due = base + offset;
        self.priorities |= 1 << timed.priority as u16;

        let stays_ahead = |other: &Delayed| {
            other.lines_up_before(path, &new)
                || other.leeway > leeway && path.ask(other.timed.due, last_look)
        };
        let ahead = self.queue.iter().rposition(stays_ahead);
        if let Some(ahead) = ahead.map(|place| self.queue[place])
            && (ahead.leeway < leeway || ahead.is_held_back())
        {
            new.timed.due = path.later(ahead.timed.due, new.timed.due);
        }
        let place = ahead.map_or(0, |ahead| ahead + 1);
        for behind in self.queue.range_mut(place..) {
            if behind.leeway <= leeway || path.ask(new.timed.due, behind.timed.due) {
                break;
            }
            behind.timed.due = new.timed.due;
        }
        self.queue.insert(place, new);
    }

    /// Returns the place that the task had, and when it was due.
    pub fn remove(&mut self, task: TaskNumber) -> Option<(usize, Moment)> {
        let place = self.queue.iter().position(|it| it.timed.task == task)?;
        Some((place, self.queue.remove(place)?.timed.due))
    }

    /// Removes a task, and frees those that it held back. Returns when it was due.
    pub fn cancel(&mut self, scene: &mut Scene<'_>, task: TaskNumber) -> Option<Moment> {
        let ((place, due), last_look) = (self.remove(task)?, scene.last_start());
        let was_held = |task: &Delayed| task.is_held_back() && task.timed.due == due;
        if self.queue.get(place).is_some_and(was_held) && !scene.path.ask(due, last_look) {
            let ahead = place.checked_sub(1).map(|ahead| self.queue[ahead].timed.due);
            let free = scene.path.later(ahead.unwrap_or_default(), last_look + 1);
            for task in self.queue.range_mut(place..).take_while(|task| was_held(task)) {
                task.timed.due = scene.path.later(free, task.deadline);
            }
        }
        Some(due)
    }

    pub fn set_priority(&mut self, task: TaskNumber, priority: Priority) {
        if let Some(moved) = self.queue.iter_mut().find(|it| it.timed.task == task) {
            moved.timed.priority = priority;
            self.priorities |= 1 << priority as u16;
        }
    }
}
