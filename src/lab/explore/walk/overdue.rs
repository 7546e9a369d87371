//! The questions for Chromium's rule that at most three delayed tasks run ahead of a waiting immediate one.
//!
//! The usual questions settle that count, but for two things. A task that is cancelled once it has lined up still takes
//! a turn, and the rule holds only once the page has been idle. Both would cost many schedules, and seldom matter. So
//! their questions are put off until a fourth delayed task in a row could overtake.

use super::path::Path;
use super::thread::{Gap, Queue, Timed, Waiting};
use crate::lab::explore::solver::{Moment, Rule};
use crate::trace::Kind;

const MOST_IN_A_ROW: usize = 3;

#[derive(Default)]
pub(super) struct Streak {
    /// How many delayed tasks, cancelled ones too, may have overtaken in a row.
    length: usize,
    has_cancelled: bool,
    /// Put off: in which gap each of these lined up, and whether an arrival came before each of these posts.
    dues: Vec<Moment>,
    posts: Vec<Moment>,
    /// Put off, until the loop has surely been idle: whether what it waited for had come when it looked.
    waits: Vec<Rule>,
    has_idled: bool,
}

impl Streak {
    pub fn note_cancelled(&mut self, path: &mut Path, task: Waiting, last_look: Moment) {
        match task {
            Waiting::Ready(task) if task.kind != Kind::Idle => self.posts.push(task.posted),
            Waiting::Timed(task, _)
                if task.queue == Queue::Delayed && path.allows(task.due, last_look) =>
            {
                self.length += 1;
                self.dues.push(task.due);
            }
            _ => return,
        }
        self.has_cancelled = true;
    }

    /// The loop has no ready task, and waits for something that is due at `due`.
    pub fn note_wait(&mut self, path: &mut Path, gap: Gap, due: Moment) {
        if self.has_idled && !self.has_cancelled {
            return;
        }
        if !path.allows(due, gap.end) {
            *self = Self { has_idled: true, ..Self::default() };
        } else if !self.has_idled {
            self.waits.push((due, gap.end));
        }
    }

    /// A task that was not delayed has run.
    pub fn interrupt(&mut self) {
        if !self.has_cancelled {
            self.length = 0;
            self.dues.clear();
        }
    }

    /// `timer` is first in line. `rival` is there if an immediate task waits, with the arrival if it is one.
    pub fn note_turn(
        &mut self,
        path: &mut Path,
        looks: &[Moment],
        timer: Timed,
        rival: Option<Option<Timed>>,
    ) {
        self.dues.push(timer.due);
        self.length += 1;
        match rival {
            None => self.interrupt(),
            Some(arrival) if self.length > MOST_IN_A_ROW => self.settle(path, looks, arrival),
            Some(_) => {}
        }
    }

    fn settle(&mut self, path: &mut Path, looks: &[Moment], arrival: Option<Timed>) {
        self.has_idled |= self.waits.drain(..).any(|(due, looked)| !path.ask(due, looked));
        if !self.has_cancelled {
            return;
        }
        for due in self.dues.drain(..).chain(arrival.map(|task| task.due)) {
            looks.iter().rfind(|&&look| !path.ask(due, look));
        }
        if let Some(arrival) = arrival {
            self.posts.iter().for_each(|&posted| _ = path.ask(arrival.due, posted));
        }
    }
}
