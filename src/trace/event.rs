use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Kind, Priority, Time};

/// A label: nearly always a constant.
pub type Text = Cow<'static, str>;

/// Names one thread of one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LaneId(pub u32);

/// Names a task, a step or a message. Unique across a trace's processes, and never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub NonZeroU64);

impl Id {
    /// An id is its lane above a counter, so lanes in other processes need no coordination.
    const COUNTER_BITS: u32 = 32;

    pub(super) fn on(lane: LaneId, count: u64) -> Option<Self> {
        NonZeroU64::new((u64::from(lane.0) << Self::COUNTER_BITS) + count).map(Self)
    }

    #[cfg(feature = "js")]
    pub(super) fn lane(self) -> LaneId {
        LaneId((self.0.get() >> Self::COUNTER_BITS) as u32)
    }

    #[cfg(feature = "js")]
    pub(super) fn count(self) -> u64 {
        self.0.get() % (1 << Self::COUNTER_BITS)
    }
}

/// A place in a script, a page or a Rust file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file, as it is shown to the user.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl From<&std::panic::Location<'_>> for Location {
    fn from(caller: &std::panic::Location<'_>) -> Self {
        Self { file: caller.file().into(), line: caller.line(), column: caller.column() }
    }
}

/// Where a script's output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stream {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}

/// One thing that happened on one thread.
///
/// A lane's events reach the sink in the order in which they happened. Lanes interleave freely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// When.
    pub time: Time,
    /// On which thread.
    pub lane: LaneId,
    /// What.
    pub what: What,
}

/// The kinds of [`Event`].
///
/// Work is announced by `Post`. It then runs, from `Begin` to `End`, or meets `Cancel`, `Drop` or
/// `Refuse`. A peer's message is a `Send`, then a `Relay` on the IO thread, which is the cause of
/// the `Post` of the task that delivers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum What {
    /// The first event of a lane.
    Lane {
        /// The thread's name.
        name: Text,
        /// Its process.
        pid: u32,
    },
    /// Work was scheduled.
    Post {
        /// The work.
        id: Id,
        /// The lane that is to run it.
        to: LaneId,
        /// Its sort.
        kind: Kind,
        /// Its priority.
        priority: Priority,
        /// The API that scheduled it, or empty.
        label: Text,
        /// The line that scheduled it.
        source: Option<Location>,
        /// The work that was running, or the message that was being relayed.
        cause: Option<Id>,
        /// When it falls due, if it is delayed.
        due: Option<Time>,
    },
    /// The loop began to wait for something outside it, such as a pool job or a request.
    Await {
        /// The wait. If its answer is a task, that task names it as its cause.
        id: Id,
        /// What is awaited.
        label: Text,
        /// The line that asked for it.
        source: Option<Location>,
        /// The work that asked for it.
        cause: Option<Id>,
    },
    /// An `Await` is over.
    Release {
        /// The wait.
        id: Id,
    },
    /// Delayed work fell due and joined its queue.
    Due {
        /// The work.
        id: Id,
    },
    /// Waiting work moved to another priority.
    Reprioritise {
        /// The work.
        id: Id,
        /// Its new priority.
        priority: Priority,
    },
    /// Work began. Steps, such as microtasks, nest inside their task.
    Begin {
        /// The work.
        id: Id,
        /// The rule that made it next, or empty.
        rule: Text,
    },
    /// Work ended. A task ends after its microtasks.
    End {
        /// The work.
        id: Id,
    },
    /// Work was withdrawn before it ran.
    Cancel {
        /// The work.
        id: Id,
    },
    /// Accepted work was dropped at shutdown.
    Drop {
        /// The work.
        id: Id,
    },
    /// Work was refused because its loop was quitting.
    Refuse {
        /// The work.
        id: Id,
    },
    /// A message left for another process or thread, over IPC.
    Send {
        /// The message.
        id: Id,
        /// Its variant's name.
        label: Text,
        /// The work that sent it.
        cause: Option<Id>,
    },
    /// The IO thread passed a message on.
    Relay {
        /// The message.
        id: Id,
    },
    /// A host entered a phase of its loop.
    Phase {
        /// The phase.
        name: Text,
        /// What it decided there, or empty.
        note: Text,
    },
    /// A script wrote something.
    Console {
        /// Where to.
        stream: Stream,
        /// What, with its line end.
        text: String,
        /// The line that wrote it.
        source: Option<Location>,
    },
    /// A port handed a message to its listener. One task may deliver many.
    Deliver {
        /// The line that posted it.
        source: Option<Location>,
    },
    /// How much is waiting, measured as a task begins.
    Depth {
        /// Tasks that could run now.
        ready: u32,
        /// Tasks that are not due yet.
        delayed: u32,
    },
    /// Something happened that takes no time, such as a step of shutdown.
    Mark {
        /// What.
        text: Text,
    },
    /// A file of the program was loaded. The first event for a file counts.
    Source {
        /// The file, as locations name it.
        file: Arc<str>,
        /// All of its text.
        text: Arc<str>,
    },
    /// A frame joined the call stack: a call began or resumed. Only in a trace
    /// [with lines](super::Tracer::with_lines).
    Call(Box<Call>),
    /// The innermost frame left the call stack.
    Return,
    /// A statement began in the innermost frame, or an `await` or a `yield` there was reached or left.
    Line(Location),
    /// A process has ended, or is no longer recorded. What was running on its lanes stops here, unfinished. Any lane
    /// may record this.
    Gone {
        /// The process.
        pid: u32,
        /// Present if it was a renderer on threads, which stood for a process: only these lanes stop.
        lanes: Option<std::ops::Range<LaneId>>,
        /// What became of it, such as "is killed by SIGKILL".
        how: Text,
    },
    /// The lane runs in real time beside a virtual clock, so its times give its events' order and not their lengths.
    Untimed,
}

#[cfg(feature = "js")]
impl What {
    /// Every id that it names.
    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let ids = match self {
            Self::Post { id, cause, .. }
            | Self::Await { id, cause, .. }
            | Self::Send { id, cause, .. } => [Some(id), cause.as_mut()],
            Self::Release { id }
            | Self::Due { id }
            | Self::Reprioritise { id, .. }
            | Self::Begin { id, .. }
            | Self::End { id }
            | Self::Cancel { id }
            | Self::Drop { id }
            | Self::Refuse { id }
            | Self::Relay { id } => [Some(id), None],
            Self::Lane { .. }
            | Self::Phase { .. }
            | Self::Console { .. }
            | Self::Deliver { .. }
            | Self::Depth { .. }
            | Self::Mark { .. }
            | Self::Source { .. }
            | Self::Call(_)
            | Self::Return
            | Self::Line(_)
            | Self::Gone { .. }
            | Self::Untimed => [None, None],
        };
        ids.into_iter().flatten()
    }
}

/// A frame of a script's call stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The function's name, or a description in parentheses.
    pub function: Arc<str>,
    /// The name of each parameter, and of `this`, with a preview of its value as the call began.
    pub values: Vec<(Arc<str>, String)>,
}

/// A path as a message shows it: from the current folder, if it lies in that.
#[cfg(feature = "js")]
pub(crate) fn shortened(path: &std::path::Path) -> &std::path::Path {
    path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path)
}
