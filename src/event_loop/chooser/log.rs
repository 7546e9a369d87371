//! What an explored run did, as far as time had a say in it.

use std::time::Duration;

use super::{Choices, MAIN_THREAD, Point, Reads};
use crate::event_loop::Work;
use crate::event_loop::simulation::LoopId;
use crate::trace::{Kind, Location, Priority, Time};

pub(crate) struct Log {
    /// In the order of their starts. The first is what happened before the main loop's first task.
    pub stretches: Vec<Stretch>,
    /// The run was stopped for having too many tasks.
    pub is_cut: bool,
    /// The choices that it came to.
    pub choices: Choices,
    pub uses: Reads,
    /// How many jobs the pool works on at once.
    pub pool_width: usize,
}

/// What one loop did between two gaps.
#[derive(Debug)]
pub(crate) struct Stretch {
    pub thread: LoopId,
    pub start: Time,
    pub runs: Runs,
    pub work: Option<Work>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    /// The task with this mark, and its microtasks.
    Task(u32),
    /// What it was in the middle of: its own start, or a task that gave way.
    Rest,
    /// Nothing: Node has looked for a timer that was cleared, and goes back to sleep.
    Nothing,
    /// Nothing more: the loop has ended.
    End,
}

#[derive(Debug)]
pub(crate) enum Entry {
    /// A task was made for the loop `to`.
    Born {
        mark: u32,
        to: LoopId,
        kind: Kind,
        priority: Priority,
        at: Time,
        timing: Timing,
    },
    /// The timer that was just born lines up as if it were due this much later.
    Loose(Duration),
    /// The timer that was just born had this deadline, and waits for a hidden page's next wake-up.
    Throttled {
        deadline: Time,
        period: Duration,
    },
    /// The timer that was just born is in this list of Node's.
    Listed(TimerList),
    /// Node has dropped this list, or has set its expiry by the timer that is now its first.
    Renewed(TimerList),
    /// The page was hidden. Some timers that are due from `slower_from` on wait for a longer period.
    Hidden {
        slower_from: Time,
    },
    /// A waiting task has a new priority.
    Moved {
        mark: u32,
        priority: Priority,
    },
    /// A task has run, or never will.
    Gone(u32),
    /// The stretch stood still from `from` to `to`, just before `before`.
    Pause {
        point: Point,
        from: Time,
        to: Time,
        before: Look,
        source: Option<Location>,
    },
    Spawn {
        thread: LoopId,
        at: Time,
        errand: Errand,
    },
    /// The script printed, while there were other loops.
    Printed(Time),
    /// A loop was told to quit.
    Stop {
        thread: LoopId,
        at: Time,
    },
    Outlook(Outlook),
    /// The stretch ended at `from`, and the loop was held until `to`. What follows is the policy's doing.
    Gap {
        point: Point,
        from: Time,
        to: Time,
        is_midway: bool,
    },
    /// The loop slept until then, whatever came meanwhile.
    Overslept(Time),
    Looked(Look),
}

/// Says which of Node's lists a timer joins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TimerList {
    /// In milliseconds.
    pub duration: u32,
    /// 0 for the list that all timers of this duration share.
    pub owner: u32,
}

/// How Node's loop stands at the end of a stretch.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook {
    /// Nothing keeps it alive.
    pub is_ending: bool,
    /// It has no immediate that would keep poll from blocking.
    pub may_block: bool,
}

/// When a task becomes ready.
#[derive(Debug)]
pub(crate) enum Timing {
    Ready,
    Timer(Time),
    /// From another loop.
    Message(Time),
    /// From a peer or the pool, and no sooner than the task `ahead`.
    Errand {
        errand: Errand,
        line: Line,
        ahead: Option<u32>,
    },
    /// A fixed time after the task `ahead`.
    Follows {
        ahead: u32,
        arrives: Time,
    },
    /// At the display's next refresh, which is open only if the loop has missed the last one.
    Frame {
        errand: Errand,
        interval: Duration,
    },
}

/// Something outside the loop that takes a time of its own.
#[derive(Debug)]
pub(crate) struct Errand {
    pub point: Point,
    pub usual: Time,
    pub arrives: Time,
    pub work: Work,
}

/// Which errands keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Line {
    Alone,
    /// One loop's pool jobs: each waits for a free thread.
    Pool(LoopId),
    /// One peer's messages.
    Peer(u32),
    /// What a loop sends itself by way of another process.
    Detour(LoopId),
}

/// A step whose result depends on its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// Setting a timer.
    SetTimer,
    /// Queueing a task behind whatever has arrived.
    Post,
    /// Printing or sending a message, while there are other loops.
    Reach,
    /// A script reads the clock.
    Clock,
    /// A synchronous call sees the files as the pool has left them.
    Files,
    /// Node starts its loop, which usually takes this long.
    LoopStart(Duration),
    /// Node begins a timers phase.
    TimersPhase,
    /// Node ends a timers phase, and works out when the next has something to do.
    SetAlarm,
    /// Node 10 has run a timer, and may read the clock to set the rest of its list going.
    RestOfList,
    /// Node polls.
    PollPhase,
    /// A page runs nothing but input until its next frame.
    AwaitFrame,
}

impl Log {
    /// Whether two loops have printed while they had company.
    pub fn has_two_printers(&self) -> bool {
        let prints = |it: &&Stretch| it.entries.iter().any(|it| matches!(it, Entry::Printed(_)));
        let mut printers = self.stretches.iter().filter(prints).map(|stretch| stretch.thread);
        printers.next().is_some_and(|first| printers.any(|other| other != first))
    }
}

impl Default for Log {
    fn default() -> Self {
        let (thread, start, runs) = (MAIN_THREAD, Time::ZERO, Runs::Rest);
        let first = Stretch { thread, start, runs, work: None, entries: Vec::new() };
        Self {
            stretches: vec![first],
            is_cut: false,
            choices: Choices::new(),
            uses: Reads::default(),
            pool_width: 4,
        }
    }
}
