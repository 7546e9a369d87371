//! Decides whether some moments can be put in a given order, and finds the earliest times that do it.
//!
//! Every rule says that one moment, plus a constant, is no later than another. Such rules have a least solution, which
//! a new rule can only raise. So the solver keeps that solution and pushes each rise along the rules that it affects. A
//! rise that comes back round to its cause, or that moves the start of the run, shows that there is no solution.
//!
//! Node counts whole milliseconds, so a moment may also be tied to a grid. Rounding up keeps all of the above true,
//! except that a rise may go round a few times before it settles.

use std::collections::VecDeque;
use std::ops::{Add, Sub};

pub(super) type Nanos = i64;

/// A rise that is still going round after this many laps never settles: each lap rounds up once more.
const MOST_LAPS: usize = 8;

/// One of the solver's unknown times, plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Moment {
    /// Unknown 0 is the start of the run.
    pub unknown: usize,
    pub offset: Nanos,
}

/// The first is no later than the second.
pub(super) type Rule = (Moment, Moment);

impl Add<Nanos> for Moment {
    type Output = Self;

    fn add(self, nanos: Nanos) -> Self {
        Self { offset: self.offset + nanos, ..self }
    }
}

impl Sub<Nanos> for Moment {
    type Output = Self;

    fn sub(self, nanos: Nanos) -> Self {
        self + -nanos
    }
}

struct Unknown {
    least: Nanos,
    /// A bound that is cheap to keep, and cuts most hopeless rises short.
    most: Nanos,
    grid: Nanos,
    /// The unknowns that must lie at least so much after this one.
    followers: Vec<(usize, Nanos)>,
}

enum Change {
    Rose { unknown: usize, from: Nanos },
    GainedFollower { unknown: usize, most: Nanos },
}

pub(super) struct Solver {
    unknowns: Vec<Unknown>,
    changes: Vec<Change>,
    has_grid: bool,
    /// How many steps it has taken.
    pub effort: usize,
}

impl Solver {
    pub fn new() -> Self {
        let start = Unknown { least: 0, most: 0, grid: 1, followers: Vec::new() };
        Self { unknowns: vec![start], changes: Vec::new(), has_grid: false, effort: 0 }
    }

    /// A new moment, which is a multiple of `grid`.
    pub fn add_unknown(&mut self, grid: Nanos) -> Moment {
        self.has_grid |= grid > 1;
        self.unknowns.push(Unknown { least: 0, most: Nanos::MAX / 2, grid, followers: Vec::new() });
        Moment { unknown: self.unknowns.len() - 1, offset: 0 }
    }

    pub fn earliest(&self, moment: Moment) -> Nanos {
        self.unknowns[moment.unknown].least + moment.offset
    }

    /// Adds a rule, unless it contradicts the others.
    pub fn require(&mut self, (earlier, later): Rule) -> bool {
        let before = self.changes.len();
        let (from, to, distance) = (earlier.unknown, later.unknown, earlier.offset - later.offset);
        if from == to {
            return distance <= 0;
        }
        for _ in 0..MOST_LAPS {
            let needed = self.unknowns[from].least + distance;
            if self.unknowns[to].least >= needed {
                let (limit, leader) = (self.unknowns[to].most - distance, &mut self.unknowns[from]);
                self.changes.push(Change::GainedFollower { unknown: from, most: leader.most });
                leader.followers.push((to, distance));
                leader.most = leader.most.min(limit);
                return true;
            }
            if !self.raise(to, needed, from) {
                break;
            }
        }
        self.undo(before);
        false
    }

    /// If `rules` can all be added, looks at the solver with them. Afterwards it is as it was.
    pub fn supposing<R>(&mut self, rules: &[Rule], look: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let before = self.changes.len();
        let result = rules.iter().all(|&rule| self.require(rule)).then(|| look(self));
        self.undo(before);
        result
    }

    pub fn allows(&mut self, rule: Rule) -> bool {
        self.supposing(&[rule], |_| ()).is_some()
    }

    fn raise(&mut self, unknown: usize, time: Nanos, cause: usize) -> bool {
        let mut rises = VecDeque::from([(unknown, time)]);
        while let Some((index, time)) = rises.pop_front() {
            self.effort += 1;
            let unknown = &mut self.unknowns[index];
            if time <= unknown.least {
                continue;
            }
            let time = time + (-time).rem_euclid(unknown.grid);
            if time > unknown.most || index == cause && !self.has_grid {
                return false;
            }
            self.changes.push(Change::Rose { unknown: index, from: unknown.least });
            unknown.least = time;
            rises.extend(unknown.followers.iter().map(|&(next, distance)| (next, time + distance)));
        }
        true
    }

    fn undo(&mut self, keep: usize) {
        for change in self.changes.drain(keep..).rev() {
            match change {
                Change::Rose { unknown, from } => self.unknowns[unknown].least = from,
                Change::GainedFollower { unknown, most } => {
                    self.unknowns[unknown].followers.pop();
                    self.unknowns[unknown].most = most;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const LATEST: Nanos = 8;

    fn at(unknown: usize) -> Moment {
        Moment { unknown, offset: 0 }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn it_agrees_with_trying_every_time(
            grids in [1..4i64, 1..4i64, 1..4i64],
            rules in vec((0..4usize, -4..4i64, 0..4usize), 0..8),
        ) {
            let mut solver = Solver::new();
            for grid in grids {
                let unknown = solver.add_unknown(grid);
                solver.require((unknown, at(0) + LATEST));
            }
            let times = |index: usize| (0..=LATEST).step_by(grids[index] as usize);
            let mut solutions: Vec<_> = times(0)
                .flat_map(|a| times(1).flat_map(move |b| times(2).map(move |c| [0, a, b, c])))
                .collect();
            for (earlier, distance, later) in rules {
                let obeys = |times: &[Nanos; 4]| times[earlier] + distance <= times[later];
                let is_possible = solutions.iter().any(obeys);
                prop_assert_eq!(solver.require((at(earlier) + distance, at(later))), is_possible);
                if is_possible {
                    solutions.retain(obeys);
                }
                prop_assert_eq!([0, 1, 2, 3].map(|index| solver.earliest(at(index))), solutions[0]);
            }
        }
    }
}
