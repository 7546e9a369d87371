//! What an explored run did, as far as time had a say in it.

use std::any::Any;
use std::collections::BTreeMap;
use std::time::Duration;

use super::{
    Act, Choices, ClockUse, MAIN_THREAD, Matters, Point, Reading, Setting, Stretch, Touch,
    Variation,
};
use crate::event_loop::Work;
use crate::event_loop::simulation::LoopId;
use crate::trace::{Kind, Location, Priority, Time};

/// Names a task in the log. Later tasks have higher numbers.
pub(crate) type TaskNumber = u32;

pub(crate) struct Log {
    /// In the order of their starts. The first is what happened before the main loop's first task.
    pub segments: Vec<Segment>,
    /// The run was stopped for having too many tasks.
    pub is_cut: bool,
    /// The choices that it came to.
    pub choices: Choices,
    /// What a cause calls each loop but the first.
    pub loop_names: BTreeMap<LoopId, String>,
    /// How many jobs the pool works on at once.
    pub pool_width: usize,
    /// Whether a [`Setting::DateOffset`] could show.
    pub reads_date: bool,
    /// The script computed with a reading of the clock before which it could not be delayed.
    pub has_fixed_reading: bool,
}

/// What one loop did between two boundaries: usually one task, with its microtasks.
pub(crate) struct Segment {
    pub thread: LoopId,
    pub start: Time,
    pub runs: Runs,
    pub work: Option<Work>,
    pub entries: Vec<Entry>,
}

/// What a segment runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    Task(TaskNumber),
    /// What the loop was in the middle of: its own start, or a task that let another loop in.
    Rest,
    /// Nothing: the loop woke for work that had been cancelled, and goes back to sleep.
    Nothing,
    /// Nothing more: the loop has ended.
    End,
}

pub(crate) enum Entry {
    /// A task was made for the loop `to`.
    Created {
        task: TaskNumber,
        to: LoopId,
        kind: Kind,
        priority: Priority,
        at: Time,
        timing: Timing,
    },
    /// A task joined the loop's own ready queue, behind all that had arrived by then.
    Queued { task: TaskNumber, at: Time },
    /// The newest timer joined the loop's own delay queue, where it lines up as if it were due `leeway` later.
    Delayed { due: Time, leeway: Duration },
    /// A waiting task has a new priority.
    Moved { task: TaskNumber, priority: Priority },
    /// A task has run, or never will.
    Removed(TaskNumber),
    /// The segment stood still from `from` to `to`, just before `step`.
    Pause { point: Point, from: Time, to: Time, step: Step, source: Option<Location> },
    /// The script has computed. What a loop does between two readings of the clock is left out.
    Computed(Stretch),
    /// The script read the clock, at the end of the pause before this entry.
    ClockRead(Reading),
    /// A loop that reads the clock has come round, and does more than wait.
    WorkingLoop,
    /// The script was told when its task began, or when its frame did.
    StartTold(ClockUse),
    /// The run could go a less usual way. If it did, `taken` has that in words.
    Variant { point: Point, matters: Matters, taken: Option<String> },
    /// A worker's loop was made. It starts when the operation arrives.
    Spawn { thread: LoopId, at: Time, operation: Operation },
    /// The script printed, while there were other loops.
    Printed(Time),
    /// A step of a pool job was given its moment, between those of two other steps of that job.
    Acts { act: Act, words: &'static str, after: Option<Act>, before: Option<Act> },
    /// It mattered whether `act` came before `other`, or else by `now`.
    Compared { act: Act, other: Option<Act>, now: Time },
    /// The script or one of its jobs used things that other loops can use too.
    Touched { job: Option<TaskNumber>, at: Time, touches: Vec<Touch> },
    /// A loop was told to quit.
    Stop { thread: LoopId, at: Time },
    /// The segment ended at `from`, and the loop was held until `to`. The entries that follow are the policy's.
    Boundary { point: Point, from: Time, to: Time, is_within_task: bool },
    /// No other loop could go on at the boundary that follows.
    KeptTurn,
    /// The loop slept until then, whatever came meanwhile.
    Overslept(Time),
    /// Something that the loop does not understand, from a host to whoever reads the log for that host.
    Note { at: Time, note: Box<dyn Any + Send> },
}

/// When a task becomes ready.
#[derive(Debug)]
pub(crate) enum Timing {
    Ready,
    Timer(Time),
    /// From another loop.
    Message(Time),
    /// From a peer or the pool, and no sooner than the task `ahead`.
    Operation {
        operation: Operation,
        sequence: Sequence,
        ahead: Option<TaskNumber>,
    },
    /// The rest of the answer that the task `of` delivered.
    Remainder {
        operation: Operation,
        of: TaskNumber,
    },
    /// A fixed time after the task `ahead`.
    Follows {
        ahead: TaskNumber,
        arrives: Time,
    },
    /// At the next tick of an outside clock, such as a display's, which lies at most `interval` ahead.
    Tick {
        operation: Operation,
        interval: Duration,
    },
}

/// Something outside the loop that takes a time of its own.
#[derive(Debug)]
pub(crate) struct Operation {
    pub point: Point,
    pub usual: Time,
    pub arrives: Time,
    pub work: Work,
    pub origin: Origin,
    /// What its author would call it, if the host has said.
    pub name: Option<String>,
}

/// Where an operation spends its time, which decides how far that time can vary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// In the browser process, on its way from the user or from another loop.
    #[default]
    Browser,
    /// On this machine's disk or other threads.
    Machine,
    Network,
    /// Nowhere that a script could notice, so it takes its usual time.
    Nowhere,
}

/// Which operations keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sequence {
    /// It may overtake any other.
    Independent,
    /// One loop's pool jobs: each waits for a free thread.
    Pool(LoopId),
    /// One peer's messages.
    Peer(u32),
    /// What a browser with several renderers sends to one of them.
    Renderer(u32),
    /// What a loop sends itself by way of another process.
    Relay(LoopId),
    /// One loop's operations that wait for a place in a line.
    Line(LoopId, Line),
}

/// Something that only `width` operations can use at once, such as a host's connections. They take their turns in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub number: u32,
    pub width: usize,
}

/// The line that an operation waits in, and a new one of width 1 in which later operations wait for it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lines {
    pub waits_in: Option<Line>,
    /// It only waits for the one in that line, of width 1. So do later operations, which may overtake it.
    pub takes_no_place: bool,
    pub begins: Option<Line>,
}

/// A step within a task whose result depends on its time. The task can be delayed just before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// Completes the sentence "1 ms passes just before …".
    pub words: &'static str,
    pub sees: Sees,
    /// How long the pause before it usually lasts.
    pub usual: Duration,
    /// Tokens count pauses, so a kind of step that the first release lacked must have a count of its own.
    pub is_counted_apart: bool,
}

/// What a [`Step`] could find changed after a delay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sees {
    /// The time, which decides when something else happens.
    Time,
    /// The time, which the script is told and may use in any way.
    Clock,
    /// What is due by the time that the loop looks for its next task.
    Deadlines,
    /// Which tasks have arrived in the queue.
    Queue,
    /// The effects of the jobs that have acted.
    Effects,
}

impl Step {
    pub const fn new(words: &'static str, sees: Sees) -> Self {
        Self { words, sees, usual: Duration::ZERO, is_counted_apart: false }
    }

    pub(super) fn variation(self) -> Variation {
        Variation::Delay { usual: self.usual }
    }
}

impl Log {
    pub fn has(&self, setting: Setting) -> bool {
        self.choices.contains_key(&setting.point())
    }

    /// Whether a [`Setting::SplitsTasks`] could show: a worker prints for itself, or a loop that has a task of several
    /// steps is stopped while others go on.
    pub fn could_show_split_tasks(&self) -> bool {
        let (mut stopped, mut joined, mut worker_prints) = (Vec::new(), Vec::new(), false);
        for Segment { thread: id, runs, entries, .. } in &self.segments {
            let has_posted =
                entries.iter().any(|it| matches!(it, Entry::Created { to, .. } if to != id));
            for entry in entries {
                match *entry {
                    Entry::Stop { thread, .. } if thread != *id && *runs != Runs::End => {
                        stopped.push(thread)
                    }
                    Entry::Printed(_) => worker_prints |= *id != MAIN_THREAD,
                    Entry::Boundary { is_within_task: true, .. } => joined.push(*id),
                    Entry::KeptTurn if has_posted => joined.push(*id),
                    _ => {}
                }
            }
        }
        worker_prints || joined.iter().any(|id| stopped.contains(id))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.segments.iter().flat_map(|segment| &segment.entries)
    }
}

impl Default for Log {
    fn default() -> Self {
        let (thread, start, runs) = (MAIN_THREAD, Time::ZERO, Runs::Rest);
        let first = Segment { thread, start, runs, work: None, entries: Vec::new() };
        Self {
            segments: vec![first],
            is_cut: false,
            choices: Choices::new(),
            loop_names: BTreeMap::new(),
            pool_width: 4,
            reads_date: false,
            has_fixed_reading: false,
        }
    }
}
