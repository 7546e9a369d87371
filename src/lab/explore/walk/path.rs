//! The answers that one run got from the clock, and the schedules that would get another.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::MILLISECOND;
use crate::event_loop::chooser::{Choices, Point, Site};
use crate::lab::explore::solver::{Moment, Nanos, Rule, Solver};

/// The solver's steps for one run. A run that needs more is not looked at to its end.
const MOST_EFFORT: usize = 20_000_000;

/// Names a sequence of questions and answers.
pub(in crate::lab::explore) type Key = u64;

/// A schedule to try.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::lab) struct Branch {
    pub choices: Choices,
    pub aim: Aim,
}

/// What a schedule was worked out to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::lab) enum Aim {
    #[default]
    Usual,
    /// To get these answers, in a run whose first so many tasks start at times with this sum.
    Answers { key: Key, tasks: usize, starts: Nanos },
    /// To have a step come as late as it can, such as a reading of the clock. What comes of that, only a run can tell.
    Probe(Key),
}

impl Aim {
    pub(in crate::lab::explore) fn key(self) -> Key {
        match self {
            Self::Usual => 0,
            Self::Answers { key, .. } | Self::Probe(key) => key,
        }
    }
}

/// How a run did at its aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::lab::explore) enum Reach {
    /// It got the answers.
    Hit,
    /// It had the planned timing, but was asked something else.
    Elsewhere,
    /// It came to the last question, but its timing was not as planned and it got the old answer.
    Near,
    Lost,
}

/// A point whose length is one of the unknowns.
pub(super) struct Slot {
    pub point: Point,
    from: Moment,
    to: Moment,
    usual: Nanos,
    /// Whether it would take `usual` in any run.
    pub is_steady: bool,
    /// For a gap with nothing to do: when something is due, and whether the loop would wake exactly then.
    pub wake: Option<(Moment, bool)>,
}

pub(super) struct Path {
    solver: Solver,
    /// What each unknown was in this run.
    times: Vec<Nanos>,
    pub slots: Vec<Slot>,
    pub starts: Vec<Moment>,
    pub history: Key,
    aim: Aim,
    /// Up to its aim, a run repeats one whose branches are already known.
    is_branching: bool,
    pub reach: Reach,
    pub branches: Vec<Branch>,
    /// This run's own answers, wherever another was possible.
    pub taken: Vec<Key>,
    pub is_within_bounds: bool,
}

/// One round of SplitMix64.
fn mix(key: Key, value: usize) -> Key {
    let mut key = (key ^ value as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

impl Path {
    pub fn new(aim: Aim, branches_from_the_start: bool) -> Self {
        Self {
            solver: Solver::new(MILLISECOND),
            times: vec![0],
            slots: Vec::new(),
            starts: Vec::new(),
            history: 0,
            aim,
            is_branching: branches_from_the_start,
            reach: if matches!(aim, Aim::Answers { .. }) { Reach::Lost } else { Reach::Hit },
            branches: Vec::new(),
            taken: Vec::new(),
            is_within_bounds: true,
        }
    }

    pub fn has_branched(&self) -> bool {
        self.is_branching
    }

    pub fn is_exhausted(&self) -> bool {
        self.solver.effort > MOST_EFFORT
    }

    /// The end of a point that begins at `from`, and that ended at `time` in this run.
    pub fn slot(&mut self, point: Point, from: Moment, time: Nanos, usual: Nanos) -> Moment {
        self.times.push(time);
        let to = self.solver.add_unknown(false);
        self.slots.push(Slot { point, from, to, usual, is_steady: true, wake: None });
        to
    }

    /// The start of the millisecond that `moment` lies in.
    pub fn millisecond_of(&mut self, moment: Moment) -> Moment {
        self.times.push(self.time(moment) / MILLISECOND * MILLISECOND);
        let start = self.solver.add_unknown(true);
        self.know(start, moment);
        self.know(moment + 1, start + MILLISECOND);
        start
    }

    /// What a moment was in this run.
    pub fn time(&self, moment: Moment) -> Nanos {
        self.times[moment.unknown] + moment.offset
    }

    /// States what is so in every run that has come this way.
    pub fn know(&mut self, earlier: Moment, later: Moment) {
        self.solver.require((earlier, later));
    }

    /// States a bound of the model. If this run is outside it, it is widened to fit.
    pub fn bound(&mut self, earlier: Moment, later: Moment) {
        let rule = self.widened((earlier, later));
        self.solver.require(rule);
    }

    pub fn widened(&mut self, (earlier, later): Rule) -> Rule {
        let excess = (self.time(earlier) - self.time(later)).max(0);
        self.is_within_bounds &= excess == 0;
        (earlier, later + excess)
    }

    pub fn allows(&mut self, earlier: Moment, later: Moment) -> bool {
        self.solver.allows((earlier, later))
    }

    /// Whether `earlier` came no later than `later`. If it need not have, that is a branch.
    pub fn ask(&mut self, earlier: Moment, later: Moment) -> bool {
        let answer = self.time(earlier) <= self.time(later);
        if earlier.unknown != later.unknown {
            self.history = mix(mix(self.history, earlier.unknown), later.unknown);
            self.decide(&[[(later + 1, earlier)], [(earlier, later)]], answer.into());
        }
        answer
    }

    /// Asks which is later. Of two at one time, that is `second`.
    pub fn later(&mut self, first: Moment, second: Moment) -> Moment {
        if self.ask(first, second) { second } else { first }
    }

    /// How many whole steps after `base` a moment came. One more and one fewer may be branches.
    pub fn steps(&mut self, base: Moment, step: Nanos, moment: Moment) -> Nanos {
        let steps = (self.time(moment) - self.time(base)).div_euclid(step);
        let after =
            |steps| [(base + steps * step, moment), (moment + 1, base + (steps + 1) * step)];
        self.decide_from((steps - 1) as usize, &[steps - 1, steps, steps + 1].map(after), 1);
        steps
    }

    /// Notes which of some exclusive options this run took. Each other one that is possible is a branch.
    pub fn decide(&mut self, options: &[impl AsRef<[Rule]>], taken: usize) {
        self.decide_from(0, options, taken);
    }

    /// The options are numbered from `first`, the same in every run.
    fn decide_from(&mut self, first: usize, options: &[impl AsRef<[Rule]>], taken: usize) {
        let known = self.branches.len();
        for (index, rules) in options.iter().enumerate().filter(|&(index, _)| index != taken) {
            let key = mix(self.history, first.wrapping_add(index));
            if self.aims_at(key) {
                self.reach = Reach::Near;
            }
            let tasks = self.starts.len();
            self.branch(rules.as_ref(), |starts| Aim::Answers { key, tasks, starts });
        }
        self.note(first.wrapping_add(taken));
        if self.branches.len() > known {
            self.taken.push(self.history);
        }
        if self.aims_at(self.history) {
            (self.reach, self.is_branching) = (Reach::Hit, true);
        }
        for &rule in options[taken].as_ref() {
            self.solver.require(rule);
        }
    }

    /// Branches to a run in which `step` comes at `latest`.
    pub fn probe(&mut self, step: Moment, latest: Moment) {
        let key = mix(!self.history, step.unknown);
        self.branch(&[(latest, step)], |_| Aim::Probe(key));
    }

    /// Adds to the history something that the script did.
    pub fn note(&mut self, fact: usize) {
        self.history = mix(self.history, fact);
    }

    /// Call at the end.
    pub fn judge_timing(&mut self) {
        if let (Aim::Answers { tasks, starts, .. }, Reach::Lost) = (self.aim, self.reach) {
            let sum = |all: &[Moment]| sum(all.iter().map(|&start| self.time(start)));
            if self.starts.get(..tasks).map(sum) == Some(starts) {
                self.reach = Reach::Elsewhere;
            }
        }
    }

    fn aims_at(&self, answers: Key) -> bool {
        matches!(self.aim, Aim::Answers { key, .. } if key == answers)
    }

    fn branch(&mut self, rules: &[Rule], aim: impl FnOnce(Nanos) -> Aim) {
        if !self.is_branching || self.is_exhausted() {
            return;
        }
        let Self { solver, slots, starts, .. } = self;
        self.branches.extend(solver.supposing(rules, |solver| {
            // The least solution has everything come early, but only what must should differ from the usual.
            for slot in slots.iter().filter(|slot| slot.usual > 0) {
                solver.require((slot.from + slot.usual, slot.to));
            }
            solver.effort += slots.len();
            let choices = slots.iter().filter_map(|slot| slot.choice(solver)).collect();
            Branch { choices, aim: aim(sum(starts.iter().map(|&start| solver.earliest(start)))) }
        }));
    }
}

fn sum(times: impl Iterator<Item = Nanos>) -> Nanos {
    times.fold(0, Nanos::wrapping_add)
}

impl Slot {
    fn choice(&self, solver: &Solver) -> Option<(Point, Duration)> {
        let (start, end) = (solver.earliest(self.from), solver.earliest(self.to));
        let wake = self.wake.map(|(due, is_exact)| (solver.earliest(due), is_exact));
        let point = match wake.filter(|&(due, _)| due > start) {
            Some((due, is_exact)) if end < due || end == due && is_exact => return None,
            Some(_) => Point { site: Site::Sleep, ..self.point },
            None if self.is_steady && end - start == self.usual => return None,
            None => self.point,
        };
        Some((point, Duration::from_nanos((end - start).max(0).unsigned_abs())))
    }
}
