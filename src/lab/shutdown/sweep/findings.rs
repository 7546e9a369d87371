//! What a sweep found, grouped by effect.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::observer::Run;
use super::{Effect, EffectKind, Point};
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
    /// The policies that were tried.
    pub policies: Vec<ShutdownPolicy>,
    /// Each run that was stopped, by policy and point.
    #[serde(rename = "runs")]
    pub closings: Vec<Closing>,
    /// What some of them lost.
    pub lost: Vec<Difference>,
    /// What some of them did that the whole run does not, such as leaving half a file.
    pub instead: Vec<Difference>,
    /// The description of each effect that any run had.
    #[serde(skip)]
    seen: FxHashSet<String>,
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

/// One run that was stopped.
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
pub struct Difference {
    /// The effect.
    #[serde(flatten)]
    pub effect: Effect,
    /// The most times that one run lost it, or added it.
    pub most: usize,
    /// At which points, as the first and the last of each range. Within a range, that holds
    /// for every point that was tried.
    pub at: BTreeMap<ShutdownPolicy, Vec<[usize; 2]>>,
    /// The same ranges, by how many of the main loop's tasks had ended.
    pub after: BTreeMap<ShutdownPolicy, Vec<[usize; 2]>>,
}

impl Findings {
    /// Whether the program ran to its end with no [`Flaw`], every point was tried under `policy`,
    /// and nothing was lost at any. That holds for the order of tasks that the virtual clock gives.
    pub fn is_safe(&self, policy: ShutdownPolicy) -> bool {
        let is_whole = self.complete && self.reach == Reach::End && self.policies.contains(&policy);
        is_whole && self.flaw.is_none() && self.under(policy).all(|closing| closing.losses == 0)
    }

    /// The points at which `policy` loses an effect with this description. One that no run had at
    /// all is lost at every point.
    pub fn lost_at(&self, what: &str, policy: ShutdownPolicy) -> Vec<usize> {
        let named = self.lost.iter().filter(|it| it.effect.what == what);
        let ranges: Vec<_> = named.filter_map(|it| it.at.get(&policy)).flatten().collect();
        let is_lost = |at: &usize| {
            !self.seen.contains(what) || ranges.iter().any(|[from, to]| (from..=to).contains(&at))
        };
        self.under(policy).map(|closing| closing.at).filter(is_lost).collect()
    }

    /// The same points, by how many of the main loop's tasks had ended. So 0 stands for a stop
    /// before or during the first.
    pub fn lost_after(&self, what: &str, policy: ShutdownPolicy) -> Vec<usize> {
        let points = self.lost_at(what, policy).into_iter();
        let mut counts: Vec<_> = points.map(|at| self.points[at - 1].after).collect();
        counts.dedup();
        counts
    }

    pub(super) fn under(&self, policy: ShutdownPolicy) -> impl Iterator<Item = &Closing> {
        self.closings.iter().filter(move |closing| closing.policy == policy)
    }
}

/// Gathers the runs of a sweep.
pub(super) struct Collator {
    findings: Findings,
    /// Each effect's place in `entries`, which is the order in which they were first seen.
    places: FxHashMap<Effect, usize>,
    entries: Vec<Entry>,
    /// The effects of the whole run are the first this many.
    expected: usize,
}

#[derive(Default)]
struct Entry {
    expected: usize,
    lost: Sightings,
    added: Sightings,
}

#[derive(Default)]
struct Sightings {
    most: usize,
    at: BTreeMap<ShutdownPolicy, Vec<usize>>,
}

impl Collator {
    pub fn new(policies: &[ShutdownPolicy], mut whole: Run, farewell: Option<Run>) -> Self {
        let fails = match whole.reach {
            Reach::End | Reach::MostTasks => whole.exit_code != 0,
            Reach::Trouble(_) => !whole.was_waiting,
        };
        let findings = Findings {
            flaw: fails.then_some(Flaw::FailsAlone),
            unsupported: BTreeSet::new(),
            complete: false,
            reach: whole.reach.clone(),
            exit_code: (whole.reach == Reach::End).then_some(whole.exit_code),
            tasks: std::mem::take(&mut whole.tasks),
            points: std::mem::take(&mut whole.points),
            policies: ShutdownPolicy::ALL.into_iter().filter(|it| policies.contains(it)).collect(),
            closings: Vec::new(),
            lost: Vec::new(),
            instead: Vec::new(),
            seen: FxHashSet::default(),
        };
        let mut this =
            Self { findings, places: FxHashMap::default(), entries: Vec::new(), expected: 0 };
        for run in [whole].into_iter().chain(farewell) {
            this.findings.unsupported.extend(run.unsupported);
            let lasting = run.effects.into_iter().filter(|effect| !effect.kind.is_casualty());
            for (place, count) in this.count(lasting) {
                let expected = &mut this.entries[place].expected;
                *expected = count.max(*expected);
            }
        }
        if this.entries.is_empty() {
            this.findings.flaw.get_or_insert(Flaw::NoEffect);
        }
        Self { expected: this.entries.len(), ..this }
    }

    /// Counts effects that the whole run may lack among those that can be lost. Call before any [`add`](Self::add).
    pub fn expect(&mut self, effects: Vec<Effect>) {
        for place in self.count(effects.into_iter()).into_keys() {
            let expected = &mut self.entries[place].expected;
            *expected = 1.max(*expected);
        }
        self.expected = self.entries.len();
    }

    pub fn policies(&self) -> Vec<ShutdownPolicy> {
        self.findings.policies.clone()
    }

    /// How often each effect occurs, by its place.
    fn count(&mut self, effects: impl Iterator<Item = Effect>) -> FxHashMap<usize, usize> {
        let mut counts = FxHashMap::default();
        for effect in effects {
            *counts.entry(*self.places.entry(effect).or_insert(self.entries.len())).or_default() +=
                1;
            self.entries.resize_with(self.places.len(), Entry::default);
        }
        counts
    }

    pub fn add(&mut self, at: usize, policy: ShutdownPolicy, run: Run) {
        self.findings.unsupported.extend(run.unsupported);
        let (casualties, deeds): (Vec<_>, Vec<_>) =
            run.effects.into_iter().partition(|effect| effect.kind.is_casualty());
        let mut losses = casualties.iter().filter(|it| it.kind != EffectKind::Task).count();
        for (place, count) in self.count(casualties.into_iter()) {
            self.entries[place].lost.note(count, policy, at);
        }
        // A killed script had no say in how it left its files, so a state of theirs that the whole
        // run does not end in is a loss, even if nothing is missing: a lock that stays, say.
        let is_stray = |it: &&Effect| {
            it.kind == EffectKind::File && self.places.get(it).is_none_or(|&at| at >= self.expected)
        };
        losses += deeds.iter().filter(|_| run.was_killed).filter(is_stray).count();
        let counts = self.count(deeds.into_iter());
        for (place, entry) in self.entries[..self.expected].iter_mut().enumerate() {
            let missing = entry.expected.saturating_sub(counts.get(&place).copied().unwrap_or(0));
            entry.lost.note(missing, policy, at);
            losses += missing;
        }
        for (place, count) in counts {
            let entry = &mut self.entries[place];
            entry.added.note(count.saturating_sub(entry.expected), policy, at);
        }
        let after = self.findings.points[at - 1].after;
        self.findings.closings.push(Closing { policy, at, after, losses, ledger: run.ledger });
    }

    pub fn finish(self) -> Findings {
        let Self { mut findings, places, mut entries, .. } = self;
        findings.closings.sort_by_key(|closing| (closing.policy, closing.at));
        if !findings.unsupported.is_empty() {
            findings.flaw = Some(Flaw::Unsupported);
        }
        let tried = findings.tried();
        findings.complete = tried.len() == findings.points.len();
        let mut effects: Vec<_> = places.into_iter().collect();
        effects.sort_by_key(|(effect, place)| (effect.kind, *place));
        for (effect, place) in effects {
            let Entry { lost, added, .. } = std::mem::take(&mut entries[place]);
            findings.lost.extend(lost.into_difference(&effect, &tried, &findings.points));
            findings.instead.extend(added.into_difference(&effect, &tried, &findings.points));
            findings.seen.insert(effect.what);
        }
        findings
    }
}

impl Findings {
    /// The points that were tried, in order.
    pub(super) fn tried(&self) -> Vec<usize> {
        let closings = self.policies.iter().take(1).flat_map(|&policy| self.under(policy));
        closings.map(|closing| closing.at).collect()
    }
}

impl Sightings {
    fn note(&mut self, count: usize, policy: ShutdownPolicy, at: usize) {
        if count > 0 {
            self.most = self.most.max(count);
            self.at.entry(policy).or_default().push(at);
        }
    }

    fn into_difference(
        self,
        effect: &Effect,
        tried: &[usize],
        points: &[Point],
    ) -> Option<Difference> {
        let at: BTreeMap<_, _> =
            self.at.into_iter().map(|(policy, at)| (policy, ranges(at, tried))).collect();
        let after = at.iter().map(|(&policy, at)| (policy, by_tasks(at, points))).collect();
        (self.most > 0).then(|| Difference { effect: effect.clone(), most: self.most, at, after })
    }
}

/// Joins the points that are neighbours among those that were `tried`.
pub(super) fn ranges(mut points: Vec<usize>, tried: &[usize]) -> Vec<[usize; 2]> {
    points.sort_unstable();
    let rank = |point: &usize| tried.partition_point(|other| other < point);
    let runs = points.chunk_by(|a, b| rank(a) + 1 == rank(b));
    runs.map(|run| [run[0], run[run.len() - 1]]).collect()
}

fn by_tasks(ranges: &[[usize; 2]], points: &[Point]) -> Vec<[usize; 2]> {
    let tasks: Vec<_> = ranges.iter().map(|ends| ends.map(|at| points[at - 1].after)).collect();
    let runs = tasks.chunk_by(|[_, end], [start, _]| *start <= end + 1);
    runs.map(|run| [run[0][0], run[run.len() - 1][1]]).collect()
}
