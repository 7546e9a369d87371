//! Branches that change no answer, but try a timing whose effect only a run can tell.

use std::hash::BuildHasher;
use std::time::Duration;

use rustc_hash::FxBuildHasher;

use super::{Path, mix, schedule};
use crate::event_loop::chooser::{Choices, Point};
use crate::timing::{Branch, Moment, Nanos, Target};

pub(super) fn digest(choices: &Choices) -> usize {
    FxBuildHasher.hash_one(choices) as usize
}

impl Path {
    /// Branches to a run in which `step` comes at `latest`.
    pub fn probe(&mut self, step: Moment, latest: Moment) {
        let key = mix(!self.history, self.name(step));
        self.branch(&[(latest, step)], Target::Probe(key));
    }

    /// Branches to a run that has the answers so far, and one more setting.
    pub fn probe_setting(&mut self, setting: Point) {
        let (key, known) = (mix(!self.history, !(setting.number as usize)), self.branches.len());
        self.branch(&[], Target::Probe(key));
        self.branches[known..]
            .iter_mut()
            .for_each(|it| _ = it.choices.insert(setting, Duration::ZERO));
    }

    /// Like [`probe_setting`](Self::probe_setting), even ahead of the target: the run that came this way before may
    /// have had no use for the setting.
    pub fn probe_setting_anew(&mut self, setting: Point) {
        let was_branching = std::mem::replace(&mut self.is_branching, true);
        self.probe_setting(setting);
        self.is_branching = was_branching;
    }

    /// Whether the readings of the clock are still to be probed, for the answers that this run ends with.
    pub fn is_new_order(&self) -> bool {
        self.is_branching && self.target.order() != Some(self.history)
    }

    /// The earliest and the latest that a moment could be, to a microsecond.
    pub fn range(&mut self, moment: Moment) -> (Nanos, Nanos) {
        let earliest = self.solver.earliest(moment);
        (earliest, if self.is_exhausted() { earliest } else { self.solver.latest(moment, 500) })
    }

    pub fn counts_milliseconds_after(&self, moment: Moment) -> bool {
        self.solver.has_grid_after(moment)
    }

    /// Branches to a run with all these answers, in which `moment` comes no sooner than `time` and everything is as early
    /// as it then can be. `settings` is told the moment's time in that run.
    pub fn probe_earliest(
        &mut self,
        moment: Moment,
        time: Nanos,
        settings: impl FnOnce(Nanos) -> Choices,
    ) {
        let Self { solver, slots, settings: kept, history: order, .. } = self;
        self.branches.extend(solver.supposing(&[(Moment::default() + time, moment)], |solver| {
            let mut choices = schedule(solver, slots, kept);
            choices.extend(settings(solver.earliest(moment)));
            let key = mix(*order, digest(&choices));
            Branch { choices, target: Target::Readings { key, order: *order } }
        }));
    }
}
