//! What an explored run did, as far as time had a say in it.

use std::time::Duration;

use super::Point;
use crate::event_loop::Work;
use crate::event_loop::simulation::LoopId;
use crate::trace::{Kind, Location, Priority, Time};

pub(crate) struct Log {
    /// In the order of their starts. The first is what happened before the main loop's first task.
    pub stretches: Vec<Stretch>,
    /// The run was stopped for having too many tasks.
    pub is_cut: bool,
    pub reads_randomness: bool,
    pub reads_calendar: bool,
}

/// What one loop did between two gaps.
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
    /// Nothing more: the loop has ended.
    End,
}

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
    /// A loop was told to quit.
    Stop {
        thread: LoopId,
        at: Time,
    },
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

/// When a task becomes ready.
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
    /// Node polls.
    PollPhase,
    /// A page runs nothing but input until its next frame.
    AwaitFrame,
}

impl Log {
    pub(super) fn opened_by(thread: LoopId) -> Self {
        let (start, runs) = (Time::ZERO, Runs::Rest);
        let first = Stretch { thread, start, runs, work: None, entries: Vec::new() };
        let stretches = vec![first];
        Self { stretches, is_cut: false, reads_randomness: false, reads_calendar: false }
    }
}
