//! One run's answers to the questions "which came first?", and the schedules that would change one of those answers.

mod probes;
mod sweep;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::sweep::{Borders, Dimension};
use super::solver::Solver;
use super::{
    Branch, Constraint, Key, MILLISECOND, Moment, Nanos, Steering, Target, Timeline, length,
};
use crate::event_loop::chooser::{Choices, Point, PointKind};

/// The solver's steps for one run. A run that needs more is not looked at to its end.
const MOST_EFFORT: usize = 20_000_000;

/// What part a page's frames had in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Frames {
    Absent,
    /// They changed no order, other than by holding tasks back after input.
    Unobserved,
    Observed,
}

/// A point whose length is one of the unknowns.
pub(crate) struct Slot {
    pub point: Point,
    from: Moment,
    to: Moment,
    usual: Nanos,
    /// Whether it would take `usual` in any run.
    pub is_steady: bool,
    /// For a boundary at which the loop has nothing to do.
    pub wake: Option<Wake>,
}

/// What ends a loop's sleep.
#[derive(Clone, Copy)]
pub(crate) struct Wake {
    pub due: Moment,
    /// Whether the loop would wake at that very moment, if it is not delayed.
    pub is_exact: bool,
}

/// The path condition of one run: the constraints that its answers put on the unknown times.
pub(crate) struct Path {
    solver: Solver,
    /// What each unknown was in this run.
    times: Vec<Nanos>,
    /// What each unknown is called in the history, and the last of those names.
    names: Vec<usize>,
    last_name: usize,
    pub slots: Vec<Slot>,
    /// The choices for the whole run, which its branches keep.
    pub settings: Choices,
    pub frames: Frames,
    /// When the latest segment of any loop began.
    pub last_start: Moment,
    /// The answers so far.
    pub history: Key,
    target: Target,
    /// Up to its target, a run repeats one whose branches are already known.
    is_branching: bool,
    pub steering: Steering,
    pub branches: Vec<Branch>,
    /// This run's answers up to each question that could have had the opposite answer. No branch need lead there again.
    pub taken: Vec<Key>,
    pub is_within_bounds: bool,
    /// The first thing in the run that the questions did not expect.
    pub disagreement: Option<&'static str>,
}

/// One round of SplitMix64.
fn mix(key: Key, value: usize) -> Key {
    let mut key = (key ^ value as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}

impl Path {
    pub fn new(target: Target, branches_from_the_start: bool) -> Self {
        Self {
            solver: Solver::new(MILLISECOND),
            times: vec![0],
            names: vec![0],
            last_name: 0,
            slots: Vec::new(),
            settings: Choices::new(),
            frames: Frames::Absent,
            last_start: Moment::default(),
            history: 0,
            target,
            is_branching: branches_from_the_start,
            steering: if matches!(target, Target::Answers(_)) {
                Steering::Lost
            } else {
                Steering::Hit
            },
            branches: Vec::new(),
            taken: Vec::new(),
            is_within_bounds: true,
            disagreement: None,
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
        let to = self.incidental_slot(point, from, time, usual);
        self.give_own_name(to);
        to
    }

    /// The same for a point that a run with the same answers may lack, such as one in a busy wait. So that it changes no
    /// key, it goes by the name of its start.
    pub fn incidental_slot(
        &mut self,
        point: Point,
        from: Moment,
        time: Nanos,
        usual: Nanos,
    ) -> Moment {
        let to = self.add_unknown(from, time, false);
        self.slots.push(Slot { point, from, to, usual, is_steady: true, wake: None });
        to
    }

    fn add_unknown(&mut self, namesake: Moment, time: Nanos, is_on_grid: bool) -> Moment {
        self.times.push(time);
        self.names.push(self.name(namesake));
        self.solver.add_unknown(is_on_grid)
    }

    fn give_own_name(&mut self, moment: Moment) {
        self.last_name += 1;
        self.names[moment.unknown] = self.last_name;
    }

    fn name(&self, moment: Moment) -> usize {
        self.names[moment.unknown]
    }

    /// The start of the millisecond that `moment` lies in.
    pub fn millisecond_of(&mut self, moment: Moment) -> Moment {
        let start = self.add_unknown(moment, self.time(moment) / MILLISECOND * MILLISECOND, true);
        self.give_own_name(start);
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
        let constraint = self.widened((earlier, later));
        self.solver.require(constraint);
    }

    /// The constraint, loosened by as much as this run breaks it. A run that does is outside the bounds.
    pub fn widened(&mut self, (earlier, later): Constraint) -> Constraint {
        let excess = (self.time(earlier) - self.time(later)).max(0);
        self.is_within_bounds &= excess == 0;
        (earlier, later + excess)
    }

    /// Whether `earlier` could come no later than `later`, given the answers so far. This is not a question.
    pub fn allows(&mut self, earlier: Moment, later: Moment) -> bool {
        self.solver.allows((earlier, later))
    }

    /// Checks that the run agrees with what the questions have worked out. `otherwise` says what is wrong if not.
    pub fn expect(&mut self, agrees: bool, otherwise: &'static str) {
        if !agrees {
            self.disagreement.get_or_insert(otherwise);
        }
    }

    /// Whether `earlier` came no later than `later` in this run. It does not ask what other runs could do.
    pub fn was_by(&self, earlier: Moment, later: Moment) -> bool {
        self.time(earlier) <= self.time(later)
    }

    /// Whether `earlier` came no later than `later`. If it need not have, that is a branch.
    pub fn ask(&mut self, earlier: Moment, later: Moment) -> bool {
        let answer = self.was_by(earlier, later);
        let options = [[(later + 1, earlier)], [(earlier, later)]];
        let names = (self.name(earlier), self.name(later));
        if names.0 != names.1 || self.solver.allows(options[usize::from(!answer)][0]) {
            self.history = mix(mix(self.history, names.0), names.1);
            self.decide(&options, answer.into());
        }
        answer
    }

    /// A timeline for comparisons whose answers cannot matter.
    pub fn unasked(&self) -> impl Timeline<Moment = Moment> {
        Unasked(self)
    }

    /// How many whole intervals after `first` a moment came in this run.
    fn ticks(&self, first: Moment, interval: Nanos, moment: Moment) -> Nanos {
        (self.time(moment) - self.time(first)).div_euclid(interval)
    }

    /// Notes which of some exclusive options this run took. Each other one that is possible is a branch.
    pub fn decide(&mut self, options: &[impl AsRef<[Constraint]>], taken: usize) {
        self.decide_from(0, options, taken);
    }

    /// The options are numbered from `first`, the same in every run.
    fn decide_from(&mut self, first: usize, options: &[impl AsRef<[Constraint]>], taken: usize) {
        let known = self.branches.len();
        for (index, constraints) in options.iter().enumerate().filter(|&(index, _)| index != taken)
        {
            let key = mix(self.history, first.wrapping_add(index));
            if self.targets(key) {
                self.steering = Steering::Near;
            }
            self.branch(constraints.as_ref(), Target::Answers(key));
        }
        self.note(first.wrapping_add(taken));
        if self.branches.len() > known {
            self.taken.push(self.history);
        }
        if self.targets(self.history) {
            (self.steering, self.is_branching) = (Steering::Hit, true);
        }
        for &constraint in options[taken].as_ref() {
            self.solver.require(constraint);
        }
    }

    /// Adds to the history something that the script did.
    pub fn note(&mut self, fact: usize) {
        self.history = mix(self.history, fact);
    }

    fn targets(&self, answers: Key) -> bool {
        self.target == Target::Answers(answers)
    }

    fn branch(&mut self, constraints: &[Constraint], target: Target) {
        if !self.is_branching || self.is_exhausted() {
            return;
        }
        let Self { solver, slots, settings, .. } = self;
        self.branches.extend(solver.supposing(constraints, |solver| {
            // The least solution has everything come early, but only what must should differ from the usual.
            for slot in slots.iter().filter(|slot| slot.usual > 0) {
                solver.require((slot.from + slot.usual, slot.to));
            }
            Branch { choices: schedule(solver, slots, settings), target }
        }));
    }
}

impl Timeline for Path {
    type Moment = Moment;

    fn is_by(&mut self, earlier: Moment, later: Moment) -> bool {
        self.ask(earlier, later)
    }

    /// One tick more and one fewer may be branches.
    fn last_tick(&mut self, first: Moment, interval: Duration, moment: Moment) -> Moment {
        let interval = length(interval);
        let (ticks, tick) = (self.ticks(first, interval, moment), |n: Nanos| first + n * interval);
        let between = |n| [(tick(n), moment), (moment + 1, tick(n + 1))];
        self.decide_from((ticks - 1) as usize, &[ticks - 1, ticks, ticks + 1].map(between), 1);
        tick(ticks)
    }
}

struct Unasked<'a>(&'a Path);

impl Timeline for Unasked<'_> {
    type Moment = Moment;

    fn is_by(&mut self, earlier: Moment, later: Moment) -> bool {
        self.0.was_by(earlier, later)
    }

    fn last_tick(&mut self, first: Moment, interval: Duration, moment: Moment) -> Moment {
        first + self.0.ticks(first, length(interval), moment) * length(interval)
    }
}

/// The choices that give the solver's solution.
fn schedule(solver: &mut Solver, slots: &[Slot], settings: &Choices) -> Choices {
    solver.effort += slots.len();
    slots.iter().filter_map(|slot| slot.choice(solver)).chain(settings.clone()).collect()
}

impl Slot {
    /// The choice that gives this point its length in the solver's solution, unless it has that length anyway.
    fn choice(&self, solver: &Solver) -> Option<(Point, Duration)> {
        let (start, end) = (solver.earliest(self.from), solver.earliest(self.to));
        let wake = self.wake.map(|Wake { due, is_exact }| (solver.earliest(due), is_exact));
        let point = match wake.filter(|&(due, _)| due > start) {
            Some((due, is_exact)) if end < due || end == due && is_exact => return None,
            Some(_) => Point { kind: PointKind::Sleep, ..self.point },
            None if self.is_steady && end - start == self.usual => return None,
            None => self.point,
        };
        Some((point, Duration::from_nanos((end - start).max(0).unsigned_abs())))
    }
}
