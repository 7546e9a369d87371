//! Chooses when a pool job *acts*, which is some time between its start and its answer.
//!
//! A job may act in several steps. The moment of a step is chosen only when its host first compares it with that of
//! something which it conflicts with. So a job without conflicts has no such choice, and costs a search nothing.

use super::{Entry, LoggedTask, Point, PointKind, TaskNumber, Variation};
use crate::event_loop::Context;
use crate::trace::Time;

/// A job's place in the order in which the pool's answers arrive.
pub(super) type Arrival = (Time, TaskNumber);

/// A job in the pool of an explored run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolJob {
    sent: Time,
    arrival: Arrival,
    /// The job whose thread it takes over.
    ahead: Option<Arrival>,
}

/// The moment of one step of a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Act {
    pub point: Point,
    /// Of two steps at one time, that of the older job comes first.
    pub job: TaskNumber,
    pub at: Time,
}

/// A use of something that other jobs and other loops can use too, such as a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    /// A hash of its name.
    pub thing: u64,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    Reads,
    Changes,
    /// Changes it in a way whose order among others with the same number does not show, as with emptying a file.
    Commutes(u32),
}

impl Manner {
    pub fn conflicts_with(self, other: Self) -> bool {
        self != other || self == Self::Changes
    }
}

impl PoolJob {
    pub(in crate::event_loop) fn new(sent: Time, arrives: Time, answer: &LoggedTask) -> Self {
        Self { sent, arrival: (arrives, answer.number), ahead: answer.ahead }
    }

    pub fn task(&self) -> TaskNumber {
        self.arrival.1
    }

    pub fn arrives(&self) -> Time {
        self.arrival.0
    }

    /// Whether it gets a thread only when `other` has ended. Then so does every later job.
    pub fn waits_for(&self, other: &Self) -> bool {
        self.ahead.is_some_and(|ahead| ahead >= other.arrival)
    }
}

impl Context {
    /// Chooses the moment of a step that lies between two others of its job, if those have been chosen. Usually it is as
    /// late as it can be. `words` says what the step does, as in "opens the file".
    pub(crate) fn choose_act(
        &self,
        job: &PoolJob,
        words: &'static str,
        (after, before): (Option<Act>, Option<Act>),
    ) -> Act {
        let chooser = self.chooser().expect("only an explored run has a `PoolJob`");
        let starts = job.ahead.map_or(job.sent, |(free, _)| free.max(job.sent));
        let earliest = after.map_or(starts, |act| act.at);
        let latest = before.map_or(job.arrives(), |act| act.at);
        let variation = Variation::Act { usual: latest - job.sent };
        let (point, choice) = chooser.visit(PointKind::Act, variation);
        let at = choice.map_or(latest, |length| (job.sent + length).clamp(earliest, latest));
        let act = Act { point, job: job.task(), at };
        chooser.log(Entry::Acts { act, words, after, before });
        act
    }

    /// Whether `act` comes before `other`, or without one, by the present moment.
    pub(crate) fn acts_before(&self, act: Act, other: Option<Act>) -> bool {
        let now = self.now();
        self.log(|| Entry::Compared { act, other, now });
        other.map_or(act.at <= now, |other| (act.at, act.job) < (other.at, other.job))
    }

    /// Whether the run is explored, and has had another loop.
    pub(crate) fn has_had_relatives(&self) -> bool {
        self.chooser().is_some_and(|it| it.0.state.lock().loops.len() > 1 || self.has_relatives())
    }

    /// Logs what the script or one of its jobs has just used, so that a search can tell whether two loops race for it.
    pub(crate) fn log_touches(&self, job: Option<&PoolJob>, touches: Vec<Touch>) {
        self.log(|| Entry::Touched { job: job.map(PoolJob::task), at: self.now(), touches });
    }
}
