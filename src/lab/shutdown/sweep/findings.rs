//! What a sweep found, grouped by effect.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Effect, Point, Way};
use crate::event_loop::{Ledger, ShutdownPolicy};

/// The result of a [`Sweep`](super::Sweep). It displays as tables, and serialises as the JSON of
/// `renderloop shutdown FILE --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// What keeps it from being a pass, whatever was lost.
    pub flaw: Option<Flaw>,
    /// What any run met that renderloop refuses, skips or only approximates.
    pub unsupported: BTreeSet<String>,
    /// Whether every point was tried.
    pub complete: bool,
    /// How far the run got that was left alone.
    pub reach: Reach,
    /// Its exit code, if it came to its own end.
    pub exit_code: Option<i32>,
    /// The names of its tasks.
    pub tasks: Vec<String>,
    /// Its points. The first has the number 1.
    pub points: Vec<Point>,
    /// The policies under which it was closed.
    pub policies: Vec<ShutdownPolicy>,
    /// Each run that was closed, by policy and point.
    #[serde(rename = "runs")]
    pub closings: Vec<Closing>,
    /// What some of them lost.
    pub lost: Vec<Difference>,
    /// What some of them did that the whole run does not, such as leaving half a file.
    pub instead: Vec<Difference>,
    /// The same for all the ways that were tried, reloads and kills among them.
    pub side_by_side: SideBySide,
    /// The description of each effect that any run had.
    #[serde(skip)]
    pub(super) seen: FxHashSet<String>,
}

/// What each [`Way`] of stopping loses.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SideBySide {
    /// Those that were tried.
    pub ways: Vec<Way>,
    /// Each run that was stopped, by way and point.
    pub runs: Vec<Stopping>,
    /// What some of them lost.
    pub lost: Vec<Difference<Way>>,
    /// What some of them did that the whole run does not.
    pub instead: Vec<Difference<Way>>,
}

/// One run that was stopped, in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stopping {
    /// In which.
    pub way: Way,
    /// The number of its point.
    pub at: usize,
    /// How many effects it lost.
    pub losses: usize,
}

/// Why a sweep proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flaw {
    /// Left alone, the program exits with an error, panics, passes a limit or is busy until the timeout.
    FailsAlone,
    /// Left alone, it makes no note and has no other effect, so there was nothing to lose.
    NoEffect,
    /// A run met something [unsupported](Findings::unsupported), so the real runtime may lose other things.
    Unsupported,
}

/// How far a run got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// To its own end.
    End,
    /// To [`Sweep::most_tasks`](super::Sweep::most_tasks).
    MostTasks,
    /// To a timeout, a limit or a panic, which this describes.
    Trouble(String),
}

/// One run that was closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Closing {
    /// Under which policy.
    pub policy: ShutdownPolicy,
    /// The number of its point.
    pub at: usize,
    /// How many of the main loop's tasks had ended by then.
    pub after: usize,
    /// How many effects it lost. A dropped task is none, unless it would have had one.
    pub losses: usize,
    /// The fates of the main loop's tasks.
    #[serde(flatten)]
    pub ledger: Ledger,
}

/// An effect that depends on where the run is stopped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference<By = ShutdownPolicy> {
    /// The effect.
    #[serde(flatten)]
    pub effect: Effect,
    /// The most times that one run lost it, or added it.
    pub most: usize,
    /// At which points, as the first and the last of each range. Within a range, that holds
    /// for every point that was tried.
    pub at: BTreeMap<By, Vec<[usize; 2]>>,
    /// The same ranges, by how many of the main loop's tasks had ended.
    pub after: BTreeMap<By, Vec<[usize; 2]>>,
}

impl Findings {
    /// Whether the program ran to its end with no [`Flaw`], every point was tried under `policy`,
    /// and nothing was lost at any. That holds for the order of tasks that the virtual clock gives.
    pub fn is_safe(&self, policy: ShutdownPolicy) -> bool {
        self.survives(Way::Close(policy))
    }

    /// The same for any way of stopping.
    pub fn survives(&self, way: Way) -> bool {
        let was_tried = self.complete && self.side_by_side.ways.contains(&way);
        let is_whole = was_tried && self.reach == Reach::End && self.flaw.is_none();
        is_whole && self.under(way).all(|run| run.losses == 0)
    }

    /// The points at which `policy` loses an effect with this description. One that no run had at
    /// all is lost at every point.
    pub fn lost_at(&self, what: &str, policy: ShutdownPolicy) -> Vec<usize> {
        let named = self.lost.iter().filter(|it| it.effect.what == what);
        let ranges: Vec<_> = named.filter_map(|it| it.at.get(&policy)).flatten().collect();
        let is_lost = |at: &usize| {
            !self.seen.contains(what) || ranges.iter().any(|[from, to]| (from..=to).contains(&at))
        };
        self.under(Way::Close(policy)).map(|run| run.at).filter(is_lost).collect()
    }

    /// The same points, by how many of the main loop's tasks had ended. So 0 stands for a stop
    /// before or during the first.
    pub fn lost_after(&self, what: &str, policy: ShutdownPolicy) -> Vec<usize> {
        let points = self.lost_at(what, policy).into_iter();
        let mut counts: Vec<_> = points.map(|at| self.points[at - 1].after).collect();
        counts.dedup();
        counts
    }

    pub(super) fn under(&self, way: Way) -> impl Iterator<Item = &Stopping> {
        self.side_by_side.runs.iter().filter(move |run| run.way == way)
    }

    /// The points that were tried, in order.
    pub(super) fn tried(&self) -> Vec<usize> {
        let runs = self.side_by_side.ways.iter().take(1).flat_map(|&way| self.under(way));
        runs.map(|run| run.at).collect()
    }
}
