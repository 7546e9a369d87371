//! The virtual clock of an explored run: delays at numbered points, and a log of what they could change.
//!
//! A [`Chooser`] never picks an order. It only says how long something takes, and the loops and their policies work
//! out the order as they always do. So whatever it is told, the run is one that a slow enough machine could give, and
//! the same [`Choices`] give the same run.
//!
//! Three things differ from the plain virtual clock, so that the log tells the whole story. Peers and pool jobs run on
//! the thread that calls them. Loops pass the turn after every task. And a busy wait makes the clock take longer steps.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod acts;
mod computing;
mod log;
mod operations;
mod readings;
mod remainders;
mod segments;
mod steps;
#[cfg(feature = "js")]
mod transit;
mod variants;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use self::acts::Arrival;
use self::computing::OpenStretch;
use self::operations::InFlight;
use self::readings::Readings;
use super::simulation::LoopId;
use super::{Spec, Ticket, Work};
use crate::trace::Time;
pub(crate) use acts::{Act, Manner, PoolJob, Touch};
pub(crate) use computing::{Computing, SLOWDOWN, Stretch};
pub(crate) use log::{
    Entry, Line, Lines, Log, Operation, Origin, Runs, Sees, Segment, Sequence, Step, TaskNumber,
    Timing,
};
pub(crate) use readings::{ClockUse, Purpose, Reader, Reading};
pub(crate) use remainders::Answered;
#[cfg(feature = "js")]
pub(crate) use transit::{InTransit, Transit};
pub(crate) use variants::Matters;

/// The first loop of a family.
pub(crate) const MAIN_THREAD: LoopId = 1;

/// Where a run can be delayed. Tokens store these, so their order is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum PointKind {
    /// At the end of a segment, which is usually the end of a task.
    Boundary,
    /// Inside a task, just before a [`Step`].
    Pause,
    /// On the way of something that comes from outside the loop.
    Operation,
    /// The sleep at a boundary. It has the boundary's number, and counts from the segment's end.
    Sleep,
    /// A [`Stretch`] of computing, which can be shorter than usual.
    Computing,
    /// Just before a reading of the clock, other than a task's first two.
    Reading,
    /// A [`Setting`], by its number.
    Setting,
    /// From the sending of a pool job to one of its steps.
    Act,
    /// Just before a task ends, where that can matter. It has the number of the boundary that follows.
    TaskEnd,
}

/// A choice that holds for a whole run. Tokens store these, so their order is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Setting {
    /// A frame that no script can observe takes no task.
    SkipsFrames,
    /// The date lies ahead of the loop's clock by the chosen part of a millisecond.
    DateOffset,
    /// Once a task has read the clock, it computes as fast as it may.
    MeasuresQuickly,
    /// Or as slowly, where it is not that fast.
    MeasuresSlowly,
    /// No operation waits in a [`Line`], as in the first release.
    IgnoresLines,
    /// Other loops can run between any two uses of a file.
    InterleavesCalls,
    /// Other loops get a turn between the posts of a task, even if its loop keeps its segments whole.
    SplitsTasks,
    /// Each turn of the wheel has an event of its own, and nothing scrolls ahead of it, as in the first release.
    LacksCompositor,
}

impl Setting {
    pub const fn point(self) -> Point {
        Point { thread: MAIN_THREAD, kind: PointKind::Setting, number: self as u32 }
    }
}

/// A choice point: the `number`th time, from 0, that a loop can be delayed in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Point {
    pub thread: LoopId,
    pub kind: PointKind,
    pub number: u32,
}

/// How long each point takes. One that is not listed takes its usual time.
pub(crate) type Choices = BTreeMap<Point, Duration>;

/// How the time of a point can vary.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Variation {
    /// The loop could stand still.
    Delay {
        usual: Duration,
    },
    /// The same, just before the script reads the clock.
    Reading,
    /// It could oversleep. Another loop may wake it at any time, so then there is no usual length.
    Sleep {
        usual: Option<Duration>,
    },
    Operation {
        usual: Duration,
        may_be_early: bool,
        origin: Origin,
    },
    /// The rest of an answer, which is already `late` by so much.
    Remainder {
        late: Duration,
        origin: Origin,
    },
    /// An outside clock could tick at any time within its interval.
    Tick {
        interval: Duration,
    },
    /// It could be faster. A length that is too short or too long counts as the least or the usual one.
    Computing,
    Setting(Setting),
    /// A step of a pool job could come sooner.
    Act {
        usual: Duration,
    },
    /// The run could go another way, which any length above zero chooses.
    Variant,
}

/// Says how long a point takes, unless it takes its usual time.
type Choose = Box<dyn FnMut(Point, Variation) -> Option<Duration> + Send>;

/// Makes the choices for one run on the virtual clock, as a search or a replay token says, and keeps that run's log.
#[derive(Clone)]
pub(crate) struct Chooser(Arc<Parts>);

struct Parts {
    /// How long one task may compute.
    spin_limit: Duration,
    finds_lines: bool,
    state: Mutex<State>,
}

struct State {
    choose: Choose,
    log: Log,
    loops: BTreeMap<LoopId, LoopState>,
    in_flight: BTreeMap<Sequence, Vec<InFlight>>,
    answers: BTreeMap<TaskNumber, Answered>,
    last_task: TaskNumber,
    settings: BTreeMap<Setting, Option<Duration>>,
}

#[derive(Default)]
struct LoopState {
    thread: Option<ThreadId>,
    /// The index of its latest segment in the log, and what it has done in that.
    segment: usize,
    readings: Readings,
    stepped: Duration,
    stretch: Option<OpenStretch>,
    is_in_task: bool,
    has_touched_other_loops: bool,
    /// The boundary after its task is [counted apart](Chooser::visit_apart).
    ends_apart: bool,
    /// No other loop gets a turn at that boundary.
    keeps_turn: bool,
    /// How many steps of its task other loops could notice.
    steps_in_task: u32,
    /// The boundaries since its last task at which it has not slept yet, and their times.
    possible_sleeps: Vec<(Point, Time)>,
    /// How often it has come to each kind of point, and to the points that are counted apart.
    visits: [u32; PointKind::Act as usize + 1],
    visits_apart: u32,
    /// What it last began to wait for, which names the peer's answer that follows.
    awaited: Option<Work>,
    operation_name: Option<String>,
    operation_lines: Lines,
}

/// Travels with a task. Dropping it logs that the task no longer waits.
pub(crate) struct LoggedTask {
    chooser: Chooser,
    number: TaskNumber,
    /// The operation that it had to stay behind.
    ahead: Option<Arrival>,
}

fn number_of(ticket: &Ticket) -> Option<TaskNumber> {
    Some(ticket.detail.as_ref()?.logged.as_ref()?.number)
}

impl Chooser {
    /// Finding the lines that schedule work takes time, and changes nothing in the run.
    pub(crate) fn new(choices: Choices, spin_limit: Duration, finds_lines: bool) -> Self {
        Self::asking(
            Box::new(move |point, _| choices.get(&point).copied()),
            spin_limit,
            finds_lines,
        )
    }

    /// Makes its choices as the run comes to them. The log has them afterwards.
    pub(crate) fn asking(choose: Choose, spin_limit: Duration, finds_lines: bool) -> Self {
        let (log, loops, in_flight, answers, settings) = Default::default();
        let state =
            Mutex::new(State { choose, log, loops, in_flight, answers, last_task: 0, settings });
        Self(Arc::new(Parts { spin_limit, finds_lines, state }))
    }

    /// What the run has done. Call it when the run is over.
    pub(crate) fn take_log(&self) -> Log {
        std::mem::take(&mut self.0.state.lock().log)
    }

    pub(super) fn name_loop(&self, id: LoopId, name: &str) {
        self.0.state.lock().log.loop_names.insert(id, name.to_owned());
    }

    pub(crate) fn set_pool_width(&self, width: usize) {
        self.0.state.lock().log.pool_width = width;
    }

    pub(super) fn finds_lines(&self) -> bool {
        self.0.finds_lines
    }

    pub(crate) fn has(&self, setting: Setting) -> bool {
        self.0.state.lock().setting(setting).is_some()
    }

    pub(super) fn log(&self, entry: Entry) {
        self.0.state.lock().log(entry);
    }

    /// Logs a new task for the loop `to`.
    pub(super) fn log_task(&self, to: LoopId, spec: Spec, at: Time, timing: Timing) -> LoggedTask {
        let mut state = self.0.state.lock();
        state.last_task += 1;
        let (task, Spec { kind, priority, .. }) = (state.last_task, spec);
        state.log(Entry::Created { task, to, kind, priority, at, timing });
        LoggedTask { chooser: self.clone(), number: task, ahead: None }
    }

    /// Numbers the calling thread's next point of this kind, and looks up its choice.
    fn visit(&self, kind: PointKind, variation: Variation) -> (Point, Option<Duration>) {
        let mut state = self.0.state.lock();
        let thread = state.caller();
        let visits = &mut state.own_loop().visits[kind as usize];
        let point = Point { thread, kind, number: *visits };
        *visits += 1;
        (point, state.choice(point, variation))
    }

    /// The same for points that the first release did not have. They count down, so that its tokens keep their meaning.
    fn visit_apart(&self, kind: PointKind, variation: Variation) -> (Point, Option<Duration>) {
        let mut state = self.0.state.lock();
        let number = u32::MAX - state.own_loop().visits_apart;
        let point = Point { thread: state.caller(), kind, number };
        state.own_loop().visits_apart += 1;
        (point, state.choice(point, variation))
    }
}

impl State {
    fn log(&mut self, entry: Entry) {
        if !matches!(entry, Entry::Removed(_) | Entry::Moved { .. } | Entry::StartTold(_)) {
            self.close_stretch();
        }
        self.segment().entries.push(entry);
    }

    /// Each is chosen when the run first needs it.
    fn setting(&mut self, setting: Setting) -> Option<Duration> {
        self.settings.get(&setting).copied().unwrap_or_else(|| {
            let choice = self.choice(setting.point(), Variation::Setting(setting));
            *self.settings.entry(setting).or_insert(choice)
        })
    }

    fn choice(&mut self, point: Point, variation: Variation) -> Option<Duration> {
        let length = (self.choose)(point, variation)?;
        self.log.choices.insert(point, length);
        Some(length)
    }

    /// Before the main loop starts, the thread that sets it up acts for it.
    fn caller(&self) -> LoopId {
        let me = Some(thread::current().id());
        self.loops.iter().find(|(_, it)| it.thread == me).map_or(MAIN_THREAD, |(&id, _)| id)
    }

    fn own_loop(&mut self) -> &mut LoopState {
        self.loops.entry(self.caller()).or_default()
    }

    fn segment(&mut self) -> &mut Segment {
        let index = self.own_loop().segment;
        let last = self.log.segments.len() - 1;
        &mut self.log.segments[index.min(last)]
    }
}

impl Drop for LoggedTask {
    fn drop(&mut self) {
        self.chooser.log(Entry::Removed(self.number));
    }
}

impl fmt::Debug for LoggedTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LoggedTask").field(&self.number).finish()
    }
}

impl fmt::Debug for Chooser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chooser").finish_non_exhaustive()
    }
}
