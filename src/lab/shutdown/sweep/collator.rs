//! Compares each stopped run with the whole one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::observer::Run;
use super::{
    Closing, Difference, Effect, EffectKind, Findings, Flaw, Point, Reach, SideBySide, Stopping,
    Way,
};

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

/// For each way: the highest count in one run, and the points.
#[derive(Default)]
struct Sightings(BTreeMap<Way, (usize, Vec<usize>)>);

impl Collator {
    pub fn new(ways: &[Way], mut whole: Run, farewell: Option<Run>) -> Self {
        let fails = match whole.reach {
            Reach::End | Reach::MostTasks => whole.exit_code != 0,
            Reach::Trouble(_) => !whole.was_waiting,
        };
        let ways = Vec::from_iter(BTreeSet::from_iter(ways.iter().copied()));
        let findings = Findings {
            flaw: fails.then_some(Flaw::FailsAlone),
            unsupported: BTreeSet::new(),
            complete: false,
            reach: whole.reach.clone(),
            exit_code: (whole.reach == Reach::End).then_some(whole.exit_code),
            tasks: std::mem::take(&mut whole.tasks),
            points: std::mem::take(&mut whole.points),
            policies: ways.iter().filter_map(|way| way.closing_policy()).collect(),
            closings: Vec::new(),
            lost: Vec::new(),
            instead: Vec::new(),
            side_by_side: SideBySide { ways, ..SideBySide::default() },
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

    pub fn ways(&self) -> Vec<Way> {
        self.findings.side_by_side.ways.clone()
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

    pub fn add(&mut self, at: usize, way: Way, run: Run) {
        self.findings.unsupported.extend(run.unsupported);
        let (casualties, deeds): (Vec<_>, Vec<_>) =
            run.effects.into_iter().partition(|effect| effect.kind.is_casualty());
        let mut losses = casualties.iter().filter(|it| it.kind != EffectKind::Task).count();
        for (place, count) in self.count(casualties.into_iter()) {
            self.entries[place].lost.note(count, way, at);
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
            entry.lost.note(missing, way, at);
            losses += missing;
        }
        for (place, count) in counts {
            let entry = &mut self.entries[place];
            entry.added.note(count.saturating_sub(entry.expected), way, at);
        }
        let after = self.findings.points[at - 1].after;
        let closing = |policy| Closing { policy, at, after, losses, ledger: run.ledger };
        self.findings.closings.extend(way.closing_policy().map(closing));
        self.findings.side_by_side.runs.push(Stopping { way, at, losses });
    }

    pub fn finish(self) -> Findings {
        let Self { mut findings, places, entries, .. } = self;
        findings.closings.sort_by_key(|closing| (closing.policy, closing.at));
        findings.side_by_side.runs.sort_by_key(|run| (run.way, run.at));
        if !findings.unsupported.is_empty() {
            findings.flaw = Some(Flaw::Unsupported);
        }
        let tried = findings.tried();
        findings.complete = tried.len() == findings.points.len();
        let mut effects: Vec<_> = places.into_iter().collect();
        effects.sort_by_key(|(effect, place)| (effect.kind, *place));
        for (effect, place) in effects {
            let (Entry { lost, added, .. }, scale) =
                (&entries[place], (&*tried, &*findings.points));
            findings.lost.extend(lost.difference(&effect, scale, Way::closing_policy));
            findings.instead.extend(added.difference(&effect, scale, Way::closing_policy));
            findings.side_by_side.lost.extend(lost.difference(&effect, scale, Some));
            findings.side_by_side.instead.extend(added.difference(&effect, scale, Some));
            findings.seen.insert(effect.what);
        }
        findings
    }
}

impl Sightings {
    fn note(&mut self, count: usize, way: Way, at: usize) {
        if count > 0 {
            let (most, points) = self.0.entry(way).or_default();
            *most = count.max(*most);
            points.push(at);
        }
    }

    /// Of the ways for which `key` gives one.
    fn difference<By: Copy + Ord>(
        &self,
        effect: &Effect,
        (tried, points): (&[usize], &[Point]),
        key: fn(Way) -> Option<By>,
    ) -> Option<Difference<By>> {
        let chosen = || self.0.iter().filter_map(|(&way, seen)| Some((key(way)?, seen)));
        let most = chosen().map(|(_, (most, _))| *most).max()?;
        let at: BTreeMap<_, _> =
            chosen().map(|(by, (_, at))| (by, ranges(at.clone(), tried))).collect();
        let after = at.iter().map(|(&by, at)| (by, by_tasks(at, points))).collect();
        Some(Difference { effect: effect.clone(), most, at, after })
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
