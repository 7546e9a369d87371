//! Goes through one run's log, and works out every way in which its order could first have been different.
//!
//! Each point at which the run could be delayed is an unknown time, held within the [`Bounds`]. Wherever the order of
//! two moments decided something, the walk *asks* which came first. The run gives one answer; if the bounds and the
//! earlier answers allow the other, the solver finds a schedule that gets it, and that is a branch. Runs that give the
//! same answers do the same things in the same order, so one of them stands for all.
//!
//! The hosts' modules say which questions decide the next task. They only ask: the order itself always comes from the
//! real policy, so a question that is missing could hide an outcome, but nothing here can make one up. The
//! `dice` know none of these rules, and so can check them.

mod chromium;
mod entries;
mod errands;
mod libuv;
mod overdue;
mod path;
mod thread;
mod timers;
mod turns;

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::path::Path;
pub(super) use self::path::{Aim, Branch, Key, Reach};
use self::thread::Thread;
use super::Bounds;
use super::solver::{Moment, Nanos};
use super::words::Deviation;
use crate::event_loop::chooser::{Log, Point, Stretch};
use crate::host::Host;
use crate::trace::Time;

const MILLISECOND: Nanos = 1_000_000;

/// About 36 years. Later times count as this one, so that sums of a few do not overflow.
const END_OF_TIME: u64 = 1 << 60;

/// Where a run leads the search.
#[derive(Debug, Serialize, Deserialize)]
pub(in crate::lab) struct Leads {
    pub(super) branches: Vec<Branch>,
    /// The run's own answers, wherever another was possible, and all of them.
    pub(super) taken: Vec<Key>,
    pub(super) history: Key,
    pub(super) reach: Reach,
    /// It was followed to its end.
    pub(super) is_whole: bool,
}

/// What a run's log has to tell.
pub(super) struct Findings {
    pub leads: Leads,
    pub is_within_bounds: bool,
    /// The points that did not take their usual time, in order.
    pub deviations: Vec<(Point, Deviation)>,
}

struct Walk<'a> {
    log: &'a Log,
    host: Host,
    lateness: Nanos,
    latency: Nanos,
    path: Path,
    threads: BTreeMap<u32, Thread>,
    /// The loop that each task is for, and when each errand arrives.
    owners: FxHashMap<u32, u32>,
    arrivals: FxHashMap<u32, Moment>,
    deviations: Vec<(Point, Deviation)>,
}

fn nanos(time: Time) -> Nanos {
    time.as_nanos().min(END_OF_TIME) as Nanos
}

fn length(duration: Duration) -> Nanos {
    nanos(Time::ZERO + duration)
}

/// Finds the branches that lie beyond `aim`, or all of them if the run went another way.
pub(super) fn branches(log: &Log, host: Host, bounds: Bounds, aim: Aim) -> Findings {
    let walk = |from_the_start| Walk::through(log, host, bounds, Path::new(aim, from_the_start));
    let beyond = matches!(aim, Aim::Answers { .. }).then(|| walk(false));
    beyond.filter(|walk| walk.path.has_branched()).unwrap_or_else(|| walk(true)).into_findings()
}

/// Finds all but the branches.
pub(super) fn review(log: &Log, host: Host, bounds: Bounds) -> Findings {
    Walk::through(log, host, bounds, Path::new(Aim::Usual, false)).into_findings()
}

impl<'a> Walk<'a> {
    fn through(log: &'a Log, host: Host, bounds: Bounds, path: Path) -> Self {
        let mut walk = Self {
            log,
            host,
            lateness: length(bounds.lateness.max(super::oversleep_of(host))),
            latency: length(bounds.latency),
            path,
            threads: BTreeMap::new(),
            owners: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            deviations: Vec::new(),
        };
        for index in 0..log.stretches.len() {
            if walk.path.is_exhausted() {
                break;
            }
            walk.begin(index);
            walk.read_entries(index);
        }
        walk.path.judge_timing();
        walk
    }

    fn into_findings(self) -> Findings {
        let Self { log, path, deviations, .. } = self;
        let is_whole = !log.is_cut && !path.is_exhausted();
        let Path { branches, taken, history, reach, is_within_bounds, .. } = path;
        let leads = Leads { branches, taken, history, reach, is_whole };
        Findings { leads, is_within_bounds, deviations }
    }

    /// A loop, with the path that its questions go to.
    fn thread(&mut self, id: u32) -> (&mut Thread, &mut Path) {
        (self.threads.entry(id).or_default(), &mut self.path)
    }

    /// The next stretch of the same loop.
    fn after(&self, index: usize) -> Option<&'a Stretch> {
        let (done, rest) = self.log.stretches.split_at(index + 1);
        rest.iter().find(|stretch| stretch.thread == done[index].thread)
    }
}
