//! What the search asks of a host.

use std::any::Any;
use std::time::Duration;

use super::{Moment, Nanos, Path, Ready, Timed, Waiting, Wake};
use crate::event_loop::chooser::{Entry, Runs, TaskNumber};
use crate::trace::Priority;

/// All that a search knows of a host.
#[derive(Clone, Copy)]
pub(crate) struct Model {
    /// Makes the questions for one loop.
    pub questions: fn() -> Box<dyn Questions>,
    /// How late a loop may wake with nothing holding it up.
    pub oversleep: Duration,
    /// Whether its loops [keep their turn](crate::event_loop::Context::keep_segments_whole) through a pause.
    pub keeps_segments_whole: bool,
}

/// One loop, at some place in the log.
pub(crate) struct Scene<'a> {
    pub path: &'a mut Path,
    /// Its tasks, other than the timers that the host has taken.
    pub waiting: &'a mut Waiting,
    /// When each of its tasks began.
    pub starts: &'a [Moment],
    /// When this happens. At a boundary, it is when the last task ended.
    pub now: Moment,
    /// What the segment does next.
    pub upcoming: &'a [Entry],
}

impl Scene<'_> {
    /// When the latest task began.
    pub fn last_start(&self) -> Moment {
        self.starts.last().copied().unwrap_or_default()
    }
}

/// What a loop has before it when a task has ended.
#[derive(Default)]
pub(crate) struct Prospect {
    /// It has something to do at once.
    pub is_busy: bool,
    /// When each timed task that could be next is due.
    pub deadlines: Vec<Moment>,
}

/// What could run next, by the answers so far.
#[derive(Debug, Default)]
pub(crate) struct Prediction {
    pub tasks: Vec<TaskNumber>,
    /// Or else anything that waits for no time: a ready task, or the loop's end.
    pub or_untimed: bool,
}

/// Adds an unknown time to the path.
pub(crate) type Choose<'a> = &'a mut dyn FnMut(&mut Path) -> Moment;

/// Follows one loop through the log, and asks the questions that decide each next task.
///
/// The methods are listed in the order in which a task and the boundary after it call them.
pub(crate) trait Questions {
    /// Takes in a fact that the host has logged with [`Context::note`](crate::event_loop::Context::note).
    fn note(&mut self, scene: &mut Scene<'_>, note: &dyn Any);

    /// A timer has joined the loop's own delay queue. In this run it is due at `due`.
    fn delay(&mut self, scene: &mut Scene<'_>, _timer: Timed, _due: Nanos, _leeway: Nanos) {
        scene.path.expect(false, "a task was delayed in a queue that this host does not serve");
    }

    /// When an outside clock next ticks. `choose` makes that an unknown, for a loop that cannot tell.
    fn tick(&mut self, scene: &mut Scene<'_>, choose: Choose<'_>) -> Moment {
        choose(scene.path)
    }

    /// A timer has a new priority.
    fn set_priority(&mut self, _timer: TaskNumber, _priority: Priority) {}

    /// A task will never run. `ready` is given if it was ready.
    fn cancel(&mut self, scene: &mut Scene<'_>, task: TaskNumber, ready: Option<Ready>);

    /// Asked at each turn of any loop, until this one goes on.
    fn prospect(&mut self, scene: &mut Scene<'_>) -> Prospect;

    /// Which of the prospect's deadlines ends the sleep, if the loop is not busy.
    fn wake(&mut self, path: &mut Path) -> Option<Wake>;

    /// Asks what decides the task that begins at `start`. `wake` is given if the loop was not busy.
    fn predict(&mut self, scene: &mut Scene<'_>, start: Moment, wake: Option<Wake>) -> Prediction;

    /// Learns what did begin, at `scene.now`.
    fn begin(&mut self, scene: &mut Scene<'_>, runs: Runs);
}
