//! Reads one run's log, and works out every way in which its order could first have been different.
//!
//! Each point at which the run could be delayed is an unknown time, held within the [`Bounds`]. Wherever the order of
//! two moments decided something, a question is asked of the [`Path`]. Runs that give the same answers do the same
//! things in the same order, so one of them stands for all.
//!
//! This module asks what is the same for every host: which loop goes next, and in which order things arrive. Which task
//! a loop then runs is left to its host's [`Questions`](crate::timing::Questions). They only ask. The order itself
//! always comes from the real policy, so a missing question could hide an outcome, but nothing here can make one up.

mod acts;
mod entries;
mod operations;
mod readings;
mod thread;
mod turns;

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::acts::Acts;
use self::readings::Readings;
use self::thread::Thread;
use super::Bounds;
use super::causes::Deviation;
use crate::event_loop::chooser::{Log, Point, PointKind, Segment, TaskNumber};
use crate::timing::{
    Branch, Frames, HORIZON, Key, Model, Moment, Nanos, Path, Steering, Target, length, nanos,
};

/// What a run adds to the search.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Expansion {
    pub(super) branches: Vec<Branch>,
    /// The run's answers up to each question that could have had the opposite answer.
    pub(super) taken: Vec<Key>,
    pub(super) steering: Steering,
    /// It was followed to its end.
    pub(super) is_whole: bool,
    pub(super) frames: Frames,
    /// Its readings of the clock have combinations that no branch tries.
    pub(super) has_untried_times: bool,
}

/// What a run's log has to tell.
pub(super) struct Findings {
    pub expansion: Expansion,
    pub is_within_bounds: bool,
    /// A pool job and another loop raced for a file.
    pub have_loops_raced: bool,
    /// How the run departed from what its host's questions expected, if it did.
    pub disagreement: Option<&'static str>,
    /// The points that did not take their usual time, in order.
    pub deviations: Vec<(Point, Deviation)>,
    pub ranges: Vec<Range>,
    pub loop_names: BTreeMap<u32, String>,
}

/// How long a point usually takes, and about how long it may.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub point: Point,
    pub usual: Duration,
    pub most: Duration,
}

struct Analysis<'a> {
    log: &'a Log,
    model: Model,
    lateness: Nanos,
    bounds: Bounds,
    path: Path,
    threads: BTreeMap<u32, Thread>,
    /// The loop that each task is for, and when each operation arrives.
    owners: FxHashMap<TaskNumber, u32>,
    arrivals: FxHashMap<TaskNumber, Moment>,
    acts: Acts,
    /// The latest that each answer could have come.
    deadlines: FxHashMap<TaskNumber, Moment>,
    deviations: Vec<(Point, Deviation)>,
    ranges: Vec<Range>,
    readings: Readings,
}

/// Finds the branches that lie beyond `target`, or all of them if the run went another way.
pub(super) fn expand(log: &Log, model: Model, bounds: Bounds, target: Target) -> Findings {
    let read = |from_the_start| Analysis::of(log, model, bounds, Path::new(target, from_the_start));
    let beyond = matches!(target, Target::Answers(_)).then(|| read(false));
    beyond.filter(|it| it.path.has_branched()).unwrap_or_else(|| read(true)).into_findings()
}

/// Finds all but the branches.
pub(super) fn review(log: &Log, model: Model, bounds: Bounds) -> Findings {
    Analysis::of(log, model, bounds, Path::new(Target::Usual, false)).into_findings()
}

fn is_too_late(segment: &Segment) -> bool {
    nanos(segment.start) > HORIZON
}

impl<'a> Analysis<'a> {
    fn of(log: &'a Log, model: Model, bounds: Bounds, mut path: Path) -> Self {
        path.settings = log.choices.clone();
        path.settings.retain(|point, _| point.kind == PointKind::Setting);
        let settings = Deviation::SETTINGS.into_iter().filter(|&(setting, _)| log.has(setting));
        let mut analysis = Self {
            log,
            model,
            lateness: length(bounds.lateness.max(model.oversleep)),
            bounds,
            path,
            threads: BTreeMap::new(),
            owners: FxHashMap::default(),
            arrivals: FxHashMap::default(),
            acts: Acts::default(),
            deadlines: FxHashMap::default(),
            deviations: settings
                .map(|(it, words)| (it.point(), Deviation::Setting(words)))
                .collect(),
            ranges: Vec::new(),
            readings: Readings::default(),
        };
        analysis.note_speed();
        for (index, segment) in log.segments.iter().enumerate() {
            if analysis.path.is_exhausted() || is_too_late(segment) {
                break;
            }
            analysis.begin(index);
            analysis.read_entries(index);
        }
        analysis.probe_readings();
        analysis
    }

    fn into_findings(self) -> Findings {
        let has_untried_times = self.readings.is_partial || self.log.has_fixed_reading;
        let Self { log, path, acts: Acts { have_loops_raced, .. }, deviations, ranges, .. } = self;
        let is_whole = !log.is_cut && !path.is_exhausted() && !log.segments.iter().any(is_too_late);
        let Path { branches, taken, steering, is_within_bounds, disagreement, frames, .. } = path;
        let expansion =
            Expansion { branches, taken, steering, is_whole, frames, has_untried_times };
        let loop_names = log.loop_names.clone();
        Findings {
            expansion,
            is_within_bounds,
            have_loops_raced,
            disagreement,
            deviations,
            ranges,
            loop_names,
        }
    }

    /// A loop, with the path that its questions go to.
    fn thread(&mut self, id: u32) -> (&mut Thread, &mut Path) {
        let new = || Thread::new((self.model.questions)());
        (self.threads.entry(id).or_insert_with(new), &mut self.path)
    }

    /// Notes that a point at which a loop stands still could last until `latest`.
    fn note_range(&mut self, point: Point, usual: Duration, from: Moment, latest: Moment) {
        if self.log.choices.contains_key(&point) {
            let most = (self.path.time(latest) - self.path.time(from)).max(0).unsigned_abs();
            self.ranges.push(Range { point, usual, most: Duration::from_nanos(most) });
        }
    }

    /// The next segment of the same loop.
    fn after(&self, index: usize) -> Option<&'a Segment> {
        let (done, rest) = self.log.segments.split_at(index + 1);
        rest.iter().find(|segment| segment.thread == done[index].thread)
    }
}
