//! A trace, put in order and joined up: the one model that the views share.
//!
//! Parts refer to each other by their indices in the [`Story`]'s lists.

mod builder;
mod findings;
mod threads;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use findings::Finding;

use crate::trace::{Call, Event, Kind, Location, Priority, Stream, Text, Time};

/// What happened in a run.
#[derive(Debug, Default)]
pub struct Story {
    /// Each thread that took part.
    pub threads: Vec<Thread>,
    /// Every task, microtask, message and wait, as they came to be.
    pub works: Vec<Work>,
    /// Every change that is worth stopping at, in order.
    pub steps: Vec<Step>,
    /// Which work was in which queue, and when.
    pub stays: Vec<Stay>,
    /// What scripts printed.
    pub logs: Vec<Log>,
    /// The frames of call stacks, in a trace with lines.
    pub frames: Vec<Frame>,
    /// The text of the program's files.
    pub files: BTreeMap<Arc<str>, Arc<str>>,
    /// The time of the last event.
    pub end: Time,
    /// How many later events the story does not tell.
    pub left_out: u64,
}

/// One thread.
#[derive(Debug)]
pub struct Thread {
    /// Its name.
    pub name: Text,
    /// Its name, with its process if another process has a thread of that name.
    pub title: Text,
    /// Its process.
    pub pid: u32,
    /// Whether it runs an event loop.
    pub has_loop: bool,
    /// Whether that loop goes through phases, as Node's does.
    pub has_phases: bool,
    /// Whether it runs a script or a page.
    pub has_script: bool,
    /// Whether its times give lengths. A child process's do not on the virtual clock.
    pub is_timed: bool,
}

/// What a [`Work`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A task, or a step in one.
    Scheduled(Kind),
    /// A message over IPC.
    Message,
    /// A wait for something outside the loop.
    Wait,
}

/// How a [`Work`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It did not, within the story.
    Open,
    /// It ran, was delivered or is over.
    Done,
    /// It was withdrawn.
    Cancelled,
    /// It was dropped at shutdown.
    Dropped,
    /// Its loop was quitting.
    Refused,
    /// It was running when its process was [gone](crate::trace::What::Gone).
    Unfinished,
}

/// A task, a step in a task, a message or a wait.
#[derive(Debug)]
pub struct Work {
    /// What it is.
    pub sort: Sort,
    /// The API that scheduled it, a message's name, or empty.
    pub label: Text,
    /// The line that scheduled it.
    pub source: Option<Location>,
    /// The work that led to it, which always comes earlier in the list.
    pub cause: Option<usize>,
    /// The thread that scheduled or sent it.
    pub origin: usize,
    /// The thread that runs or receives it.
    pub thread: usize,
    /// The work that it ran inside of.
    pub parent: Option<usize>,
    /// The last queue that it was in.
    pub queue: Option<Queue>,
    /// The phase that it ran in.
    pub phase: Option<Text>,
    /// The rule that made it next, or empty.
    pub rule: Text,
    /// When it was scheduled or sent.
    pub posted: Time,
    /// When it was to run, if it was delayed.
    pub due: Option<Time>,
    /// When it began to run, or was relayed.
    pub began: Option<Time>,
    /// When it met its fate.
    pub ended: Option<Time>,
    /// How it ended.
    pub fate: Fate,
}

/// Where work waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Queue {
    /// `process.nextTick`'s.
    Ticks,
    /// Promise reactions and their kin.
    Microtasks,
    /// Ready tasks of one priority.
    Tasks(Priority),
    /// Tasks whose time has not come, and all of Node's timers.
    Delayed,
    /// `requestAnimationFrame`'s.
    FrameCallbacks,
    /// `requestIdleCallback`'s.
    IdleCallbacks,
    /// Node's callbacks for I/O that is done.
    IoCallbacks,
    /// `setImmediate`'s.
    Immediates,
    /// Node's callbacks for handles that are closing.
    CloseCallbacks,
    /// Not a queue, but all that the loop is waiting for.
    Pending,
}

/// A work's time in a queue, as a range of steps.
#[derive(Debug)]
pub struct Stay {
    /// Who.
    pub work: usize,
    /// Where.
    pub queue: Queue,
    /// The first step at which it is there.
    pub from: usize,
    /// The first step at which it is gone.
    pub until: Option<usize>,
}

/// One change, and the state of the loop that it concerns.
#[derive(Debug)]
pub struct Step {
    /// What changed.
    pub change: Change,
    /// When.
    pub time: Time,
    /// On which thread.
    pub thread: usize,
    /// The thread whose loop the other fields describe.
    pub focus: usize,
    /// Its innermost running work.
    pub running: Option<usize>,
    /// Its innermost frame.
    pub frame: Option<usize>,
    /// The line to show.
    pub place: Option<Location>,
}

/// What a [`Step`] changed. A number is a work's, unless it says otherwise.
#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    /// Work was scheduled, a message was sent, or a wait began.
    Made(usize),
    /// Work moved to another queue.
    Moved(usize),
    /// Work began, or a message was relayed.
    Began(usize),
    /// A task ended, work was left unfinished, or waiting work was cancelled, dropped or refused.
    Ended(usize),
    /// A statement began.
    Line,
    /// The log with this number was printed.
    Printed(usize),
    /// The loop entered the phase with this name, and made this decision.
    Phase(Text, Text),
    /// The thread's process ended in this way, or left the record.
    Gone(Text),
    /// Something else happened.
    Mark(Text),
}

/// Something that a script printed.
#[derive(Debug)]
pub struct Log {
    /// Where to.
    pub stream: Stream,
    /// What, with its line end.
    pub text: String,
}

/// A frame of a call stack.
#[derive(Debug)]
pub struct Frame {
    /// The function and its values.
    pub call: Call,
    /// The frame below.
    pub caller: Option<usize>,
    /// The line at which that frame stands meanwhile.
    pub called_from: Option<Location>,
}

impl Story {
    /// Joins up events, in the order in which a sink got them.
    pub fn new(events: Vec<Event>) -> Self {
        builder::build(events)
    }

    /// The work's cause, that one's cause, and so on.
    pub fn causes<'a>(&'a self, work: &Work) -> impl Iterator<Item = &'a Work> + use<'a> {
        let first = work.cause.map(|cause| &self.works[cause]);
        std::iter::successors(first, |work| work.cause.map(|cause| &self.works[cause]))
    }

    /// How long a work ran, or has run by the end of the story.
    pub fn time_running(&self, work: &Work) -> Option<Duration> {
        Some(work.ended.unwrap_or(self.end) - work.began?)
    }

    /// What waits in a thread's queues after a step, oldest first.
    pub fn waiting(&self, thread: usize, step: usize) -> impl Iterator<Item = &Stay> {
        let begun = self.stays.iter().take_while(move |stay| stay.from <= step);
        begun.filter(move |stay| {
            stay.until.is_none_or(|until| step < until) && self.works[stay.work].thread == thread
        })
    }

    /// A sentence on what the story leaves out, if it does.
    pub fn omission(&self) -> Option<String> {
        let end = super::units::duration(self.end - Time::ZERO);
        (self.left_out > 0).then(|| {
            format!(
                "Only the first {end} of the run are shown: {} later events were left out.",
                self.left_out
            )
        })
    }
}

/// A file's name for people: without the current folder, which Node puts before every name.
pub(super) fn shown_name(file: &str) -> &str {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| env::current_dir().unwrap_or_default());
    let path = Path::new(file.strip_prefix("file://").unwrap_or(file));
    path.strip_prefix(&*FOLDER).ok().and_then(Path::to_str).unwrap_or(file)
}

impl Work {
    /// What to call it.
    pub fn title(&self) -> &str {
        match self.sort {
            _ if !self.label.is_empty() => &self.label,
            Sort::Scheduled(kind) => kind.name(),
            Sort::Message => "message",
            Sort::Wait => "I/O",
        }
    }

    /// Its kind, if it is a task or a step in one.
    pub fn kind(&self) -> Option<Kind> {
        match self.sort {
            Sort::Scheduled(kind) => Some(kind),
            Sort::Message | Sort::Wait => None,
        }
    }

    /// Whether it is a task that the loop picked, and not a step inside one.
    pub fn is_task(&self) -> bool {
        self.kind().is_some() && self.began.is_some() && self.parent.is_none()
    }

    /// Whether it is the renderer's own business with a peer, which no script sees.
    pub fn is_bookkeeping(&self) -> bool {
        self.kind() == Some(Kind::Ipc) && self.label.is_empty()
    }

    /// How long it waited although it could have run.
    pub fn wait(&self) -> Option<Duration> {
        Some(self.began? - self.due.unwrap_or(self.posted).max(self.posted))
    }

    /// How long it ran, with the steps inside it.
    pub fn duration(&self) -> Option<Duration> {
        Some(self.ended? - self.began?)
    }
}

impl Queue {
    /// The name for people, in lower case.
    pub fn name(self) -> String {
        match self {
            Self::Ticks => "tick queue",
            Self::Microtasks => "microtask queue",
            Self::Tasks(Priority::Normal) => "task queue",
            Self::Tasks(priority) => return format!("task queue ({} priority)", priority.name()),
            Self::Delayed => "delay queue",
            Self::FrameCallbacks => "frame callbacks",
            Self::IdleCallbacks => "idle callbacks",
            Self::IoCallbacks => "I/O callbacks",
            Self::Immediates => "immediates",
            Self::CloseCallbacks => "close callbacks",
            Self::Pending => "pending I/O",
        }
        .into()
    }
}
