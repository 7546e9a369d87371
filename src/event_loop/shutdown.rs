//! Stopping a loop, and accounting for what it leaves undone.
//!
//! 1. **Quit** closes the queue, then sets the flag, then wakes the loop. From then on every post
//!    is refused, so the accepted work is a fixed set and no task can put the end off.
//! 2. The current task finishes, with its microtasks. If it polls for interrupts and outlasts the
//!    **grace**, the loop is halted. So it is if microtasks keep coming for another grace.
//! 3. The **policy** chooses among the accepted tasks, until the deadline. Those that block shutdown
//!    run however late it is. Each task gets a fresh grace.
//! 4. The host says **farewell**.
//! 5. What is left is **dropped**, counted and named, outside every lock, for a task's destructor
//!    may post or lock.
//!
//! A halt skips steps 3 and 4. A panic is an immediate quit without step 4.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Context, Next, Policy, Posted, Stamp, Task, Ticket, Work};
use crate::trace::{Priority, Time, What};

/// What a quitting loop does with the tasks that it has accepted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum ShutdownPolicy {
    /// Drops them, except those marked as [blocking shutdown](super::Spec::blocking_shutdown).
    #[default]
    Immediate,
    /// Runs them, including the delayed ones that fall due before the deadline.
    Drain,
}

impl ShutdownPolicy {
    /// Both, the default first.
    pub const ALL: [Self; 2] = [Self::Immediate, Self::Drain];
}

impl fmt::Display for ShutdownPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Immediate => "immediate",
            Self::Drain => "drain",
        })
    }
}

/// How a loop stops once it is told to quit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shutdown {
    /// Which accepted tasks still run.
    pub policy: ShutdownPolicy,
    /// How long one task may go on before it is interrupted. One second by default.
    pub grace: Duration,
    /// How long after the quit a task may still begin, unless it blocks shutdown. One second by default.
    pub deadline: Duration,
}

impl Default for Shutdown {
    fn default() -> Self {
        let second = Duration::from_secs(1);
        Self { policy: ShutdownPolicy::Immediate, grace: second, deadline: second }
    }
}

/// Why a loop was stopped in the middle of a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Halt {
    /// The task outlasted its grace.
    Stuck,
    /// The run took longer than it may.
    Timeout,
    /// The script needs more memory than it may have.
    OutOfMemory,
    /// Another stated limit was passed. Holds the message for the user.
    Limit(String),
    /// The script ended itself with this exit code.
    Exit(i32),
    /// The loop's owner ended it.
    Terminated,
    /// Nobody reads the output any more.
    OutputClosed,
}

/// How a loop ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Nothing was left to do.
    Finished,
    /// It saw the quit flag.
    Quit,
    /// It was halted.
    Halted(Halt),
    /// A task panicked with this message.
    Panicked(String),
}

/// The fates of a loop's tasks, each counted where it was met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    /// Began to run.
    pub ran: u64,
    /// Withdrawn before they ran, or sent to an address that was [vacated](Context::vacate).
    pub cancelled: u64,
    /// Accepted, and dropped at shutdown.
    pub dropped: u64,
    /// Posted by the loop's own thread after the quit; other threads get theirs back. On the
    /// virtual clock, also the answers of peers and pools whose time lay after the quit.
    pub refused: u64,
}

impl AddAssign for Ledger {
    fn add_assign(&mut self, other: Self) {
        self.ran += other.ran;
        self.cancelled += other.cancelled;
        self.dropped += other.dropped;
        self.refused += other.refused;
    }
}

/// What became of a loop and its tasks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// How it ended.
    pub ending: Ending,
    /// The counts.
    pub ledger: Ledger,
    /// The task that was halted or panicked, or else the one that was running at the quit.
    pub running: Option<Work>,
    /// What it was still waiting for, and how many of each.
    pub kept_alive: BTreeMap<Work, u64>,
    /// What it dropped, and how many of each.
    pub dropped: BTreeMap<Work, u64>,
    /// Those among them that were to block shutdown: the loop was halted, or they were not yet due.
    pub dropped_blockers: BTreeMap<Work, u64>,
    /// The messages that found their address vacated, by their label or else their type.
    #[serde(skip)]
    pub undelivered: BTreeMap<&'static str, u64>,
}

#[cfg(feature = "js")]
impl Report {
    /// Counts what another loop has left undone as this one's.
    pub(crate) fn add_work_left(&mut self, other: &Self) {
        let pairs =
            [(&mut self.kept_alive, &other.kept_alive), (&mut self.dropped, &other.dropped)];
        for (totals, counts) in pairs {
            counts
                .iter()
                .for_each(|(work, count)| *totals.entry(work.clone()).or_default() += count);
        }
    }
}

/// What a loop dropped at its end.
#[derive(Default)]
pub(super) struct Dropped {
    pub(super) all: BTreeMap<Work, u64>,
    pub(super) blockers: BTreeMap<Work, u64>,
}

/// Measures on the loop's clock, and on the real one too if somebody real is waiting.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    start: Time,
    real_start: Option<Time>,
}

impl Stopwatch {
    fn has_passed(self, limit: Duration, cx: &Context) -> bool {
        let real_now = || cx.shared().family.epoch.now();
        cx.now() - self.start >= limit
            || self.real_start.is_some_and(|start| real_now() - start >= limit)
    }
}

impl Context {
    fn since_quit(&self) -> Option<Stopwatch> {
        let request = self.shared().quit.get()?;
        Some(Stopwatch { start: request.time, real_start: request.real_time })
    }

    #[inline]
    pub(super) fn check_grace(&self) {
        if self.is_quitting() && !self.is_halted() {
            let stopwatch = self.0.grace.get().or_else(|| self.since_quit());
            if stopwatch.is_some_and(|it| it.has_passed(self.shared().family.shutdown.grace, self))
            {
                self.halt(Halt::Stuck);
            }
        }
    }

    /// Ends an endless chain of microtasks. The chain has a `grace` of its own: their task has
    /// returned, so its slowness is no reason for a halt.
    #[inline]
    pub(super) fn check_grace_of_microtasks(&self, grace: &mut Option<Stopwatch>) {
        if self.is_quitting() && !self.0.microtasks.borrow().is_empty() {
            let stopwatch = grace.get_or_insert_with(|| self.start_stopwatch());
            if stopwatch.has_passed(self.shared().family.shutdown.grace, self) {
                self.halt(Halt::Stuck);
            }
        }
    }

    pub(super) fn renew_grace(&self) {
        self.0.grace.set(Some(self.start_stopwatch()));
    }

    fn start_stopwatch(&self) -> Stopwatch {
        let real_start = self.since_quit().and_then(|it| it.real_start);
        let real_start = real_start.map(|_| self.shared().family.epoch.now());
        Stopwatch { start: self.now(), real_start }
    }

    /// The next ready task that blocks shutdown. Those that it passes over go to `dropped`.
    pub(super) fn next_blocker(&self, dropped: &mut Vec<Task>) -> Option<Task> {
        if self.is_halted() {
            return None;
        }
        self.admit_all();
        let ready = std::iter::from_fn(|| self.scheduler().pop(Priority::BestEffort));
        set_aside_until(ready, dropped, |task| task.ticket.blocks_shutdown())
    }

    /// The next accepted task that can begin within `deadline` of the quit.
    pub(super) fn next_to_drain(
        &self,
        policy: &mut impl Policy,
        deadline: Duration,
    ) -> Option<Task> {
        let since_quit = self.since_quit()?;
        let last_moment = since_quit.start + deadline;
        let in_time = |time: &Time| *time < last_moment;
        while !self.is_halted() && !since_quit.has_passed(deadline, self) {
            let due = match policy.next(self.scheduler()) {
                Next::Run(task) => return Some(task),
                Next::Wait(due) => due,
                Next::Rest => None,
                Next::Done => return None,
            };
            let arrival = self.is_virtual().then(|| self.sort_arrivals()).flatten();
            let wake = due.into_iter().chain(arrival).min().filter(in_time);
            match wake {
                Some(wake) => self.sleep(policy, Some(wake)),
                // The policy was holding these back for something that will not come now.
                None => return self.scheduler().pop(Priority::BestEffort),
            }
        }
        None
    }

    /// On the virtual clock, an answer is posted as soon as it is known, which may be long before
    /// its time. One whose time lies after the quit is to be refused, as on the real clock.
    pub(super) fn take_what_comes_too_late(&self) -> Vec<Posted> {
        let Some(quit) = self.since_quit().filter(|_| self.is_virtual()) else { return Vec::new() };
        self.sort_arrivals();
        let is_too_late = |stamp: &Stamp, task: &mut Posted| {
            stamp.time > quit.start && task.ticket.detail.as_ref().is_some_and(|it| it.is_foreseen)
        };
        self.0.early.borrow_mut().extract_if(.., is_too_late).map(|(_, task)| task).collect()
    }

    /// Admits every accepted task, even those that a simulation has still on their way.
    fn admit_all(&self) {
        self.scheduler().admit();
        let on_their_way = self.0.early.take().into_values();
        on_their_way.for_each(|task| self.0.selector.borrow_mut().push_posted(task));
    }

    /// Drops everything that the loop still holds. The queue must be closed.
    pub(super) fn drop_everything(
        &self,
        passed_over: Vec<Task>,
        abandoned: Vec<Ticket>,
    ) -> Dropped {
        self.admit_all();
        let tasks = passed_over.into_iter().chain(self.0.selector.take().into_tasks());
        let tasks = tasks.chain(self.0.microtasks.take());
        let mut dropped = Dropped::default();
        for ticket in tasks.map(|task| task.ticket).chain(abandoned) {
            self.count(|ledger| &mut ledger.dropped);
            self.record_about(&ticket, |id| What::Drop { id });
            *dropped.all.entry(ticket.describe()).or_default() += 1;
            if ticket.blocks_shutdown() {
                *dropped.blockers.entry(ticket.describe()).or_default() += 1;
            }
        }
        drop((self.0.residents.take(), self.0.locator.take()));
        dropped
    }
}

fn set_aside_until(
    tasks: impl Iterator<Item = Task>,
    aside: &mut Vec<Task>,
    wanted: impl Fn(&Task) -> bool,
) -> Option<Task> {
    for task in tasks {
        if wanted(&task) {
            return Some(task);
        }
        aside.push(task);
    }
    None
}

pub(super) fn tally(work: impl Iterator<Item = Work>) -> BTreeMap<Work, u64> {
    let mut counts = BTreeMap::new();
    work.for_each(|work| *counts.entry(work).or_default() += 1);
    counts
}
