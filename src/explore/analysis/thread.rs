//! One loop, as the analysis sees it: where its clock stands, and what waits for it.

use std::collections::BTreeMap;

use crate::event_loop::chooser::{Entry, Line};
use crate::timing::{Moment, Nanos, Path, Questions, Scene, Waiting};

/// The time from which a loop's lateness is measured: `cause`, the last thing that it waited for, plus how long it has
/// `worked` since, at the slowest speed that the bounds allow.
#[derive(Clone, Copy, Default)]
pub(super) struct OnTime {
    pub cause: Moment,
    pub worked: Nanos,
}

/// The time between two segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Boundary {
    pub slot: usize,
    /// When the segment before it ends, and when the next one starts.
    pub end: Moment,
    pub next_start: Moment,
    pub on_time: OnTime,
    /// How long the run held the loop, and until when it made it sleep.
    pub held: Nanos,
    pub overslept: Option<Nanos>,
    pub is_within_task: bool,
}

pub(super) struct Thread {
    /// The end of the loop's latest choice point, from which its time counts on, and when that would be on time.
    pub now: Moment,
    pub on_time: OnTime,
    pub boundary: Option<Boundary>,
    /// When each task began.
    pub starts: Vec<Moment>,
    /// When the latest segment began, and when it printed.
    pub began: Moment,
    /// When its task began, as the script is told: for a frame, that is the time of the tick.
    pub told_start: Moment,
    pub printed: Option<Moment>,
    pub is_stopped: bool,
    /// It goes on from its boundary before any other loop can.
    pub keeps_turn: bool,
    /// When the jobs end that have the pool's threads.
    pub pool: Vec<Moment>,
    /// The same for the places in each line.
    pub lines: BTreeMap<Line, Vec<Moment>>,
    pub waiting: Waiting,
    pub questions: Box<dyn Questions>,
}

impl OnTime {
    pub fn moment(self) -> Moment {
        self.cause + self.worked
    }

    pub fn after(self, work: Nanos) -> Self {
        Self { worked: self.worked + work, ..self }
    }
}

impl Thread {
    pub fn new(questions: Box<dyn Questions>) -> Self {
        let (now, on_time, boundary, starts, began, printed, is_stopped, pool, waiting) =
            Default::default();
        Self {
            now,
            on_time,
            boundary,
            starts,
            began,
            told_start: began,
            printed,
            is_stopped,
            keeps_turn: false,
            pool,
            lines: BTreeMap::new(),
            waiting,
            questions,
        }
    }

    /// The moment that was `time` in this run, and when it would be on time.
    pub fn at(&self, path: &Path, time: Nanos) -> (Moment, OnTime) {
        let since = time - path.time(self.now);
        (self.now + since, self.on_time.after(since))
    }

    pub fn last_start(&self) -> Moment {
        self.starts.last().copied().unwrap_or_default()
    }

    /// The host's questions, and what they see of this loop at `now`.
    pub fn ask<'a>(
        &'a mut self,
        path: &'a mut Path,
        now: Moment,
        upcoming: &'a [Entry],
    ) -> (&'a mut dyn Questions, Scene<'a>) {
        let Self { questions, waiting, starts, .. } = self;
        (&mut **questions, Scene { path, waiting, starts, now, upcoming })
    }
}
