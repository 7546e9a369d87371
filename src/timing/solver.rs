//! Decides whether some moments can be put in a given order, and finds the earliest times that do it.
//!
//! Every constraint says that one moment, plus a constant, is no later than another. Such constraints have a least solution, which
//! a new constraint can only raise. So the solver keeps that solution and pushes each rise along the constraints that it affects. A
//! rise that comes back round to its cause, or that moves the start of the run, shows that there is no solution.
//!
//! A host may count whole milliseconds, so a moment may also be tied to a grid. A rise that was rounded up on its way may
//! come back to its cause and still settle. But moving every time by one step of the grid changes nothing, so a rise
//! that has gained a whole step by going round will go round for ever.

use std::collections::VecDeque;

use super::{Constraint, HORIZON, Moment, Nanos};

struct Unknown {
    least: Nanos,
    /// A bound that is cheap to keep, and cuts most hopeless rises short.
    most: Nanos,
    is_on_grid: bool,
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
    /// Still to be made: an unknown, its new time, and whether that comes by way of the grid.
    rises: VecDeque<(usize, Nanos, bool)>,
    grid: Nanos,
    /// How many steps it has taken.
    pub effort: usize,
}

impl Solver {
    pub fn new(grid: Nanos) -> Self {
        let start = Unknown { least: 0, most: 0, is_on_grid: false, followers: Vec::new() };
        Self { unknowns: vec![start], changes: Vec::new(), rises: VecDeque::new(), grid, effort: 0 }
    }

    pub fn add_unknown(&mut self, is_on_grid: bool) -> Moment {
        self.unknowns.push(Unknown {
            least: 0,
            most: Nanos::MAX / 2,
            is_on_grid,
            followers: Vec::new(),
        });
        Moment { unknown: self.unknowns.len() - 1, offset: 0 }
    }

    pub fn earliest(&self, moment: Moment) -> Nanos {
        self.unknowns[moment.unknown].least + moment.offset
    }

    /// The latest time that a moment can have, to within `precision`.
    pub fn latest(&mut self, moment: Moment, precision: Nanos) -> Nanos {
        let (mut possible, mut step) = (self.earliest(moment), self.grid);
        let mut is_growing = true;
        while step >= precision {
            let time = possible + step;
            let is_possible = time < HORIZON && self.allows((Moment::default() + time, moment));
            possible = if is_possible { time } else { possible };
            is_growing &= is_possible;
            step = if is_growing { step * 2 } else { step / 2 };
        }
        possible
    }

    /// Whether any unknown that was added after this moment's is tied to the grid.
    pub fn has_grid_after(&self, moment: Moment) -> bool {
        self.unknowns[moment.unknown..].iter().any(|unknown| unknown.is_on_grid)
    }

    /// Adds a constraint, unless it contradicts the others.
    pub fn require(&mut self, (earlier, later): Constraint) -> bool {
        let before = self.changes.len();
        let (from, to, distance) = (earlier.unknown, later.unknown, earlier.offset - later.offset);
        if from == to {
            return distance <= 0;
        }
        let endless = self.earliest(earlier) - later.offset + self.grid;
        loop {
            let needed = self.unknowns[from].least + distance;
            if self.unknowns[to].least >= needed {
                let (limit, leader) = (self.unknowns[to].most - distance, &mut self.unknowns[from]);
                self.changes.push(Change::GainedFollower { unknown: from, most: leader.most });
                leader.followers.push((to, distance));
                leader.most = leader.most.min(limit);
                return true;
            }
            if needed >= endless || !self.raise(to, needed, from) {
                break;
            }
        }
        self.undo(before);
        false
    }

    /// If `constraints` can all be added, looks at the solver with them. Afterwards it is as it was.
    pub fn supposing<R>(
        &mut self,
        constraints: &[Constraint],
        look: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        let before = self.changes.len();
        let result = constraints.iter().all(|&it| self.require(it)).then(|| look(self));
        self.undo(before);
        result
    }

    pub fn allows(&mut self, (earlier, later): Constraint) -> bool {
        self.earliest(earlier) <= self.earliest(later)
            || self.supposing(&[(earlier, later)], |_| ()).is_some()
    }

    fn raise(&mut self, unknown: usize, time: Nanos, cause: usize) -> bool {
        self.rises.clear();
        self.rises.push_back((unknown, time, false));
        while let Some((index, time, was_rounded)) = self.rises.pop_front() {
            let unknown = &mut self.unknowns[index];
            if time <= unknown.least {
                continue;
            }
            let time = if unknown.is_on_grid { time + (-time).rem_euclid(self.grid) } else { time };
            let was_rounded = was_rounded || unknown.is_on_grid;
            if time > unknown.most || index == cause && !was_rounded {
                return false;
            }
            self.changes.push(Change::Rose { unknown: index, from: unknown.least });
            unknown.least = time;
            self.effort += unknown.followers.len();
            for &(next, distance) in &self.unknowns[index].followers {
                if time + distance > self.unknowns[next].least {
                    self.rises.push_back((next, time + distance, was_rounded));
                }
            }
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

    const GRID: Nanos = 3;
    const LATEST: Nanos = 9;

    fn at(unknown: usize) -> Moment {
        Moment { unknown, offset: 0 }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn it_agrees_with_trying_every_time(
            are_on_grid: [bool; 3],
            constraints in vec((0..4usize, -4..4i64, 0..4usize), 0..8),
        ) {
            let mut solver = Solver::new(GRID);
            for is_on_grid in are_on_grid {
                let unknown = solver.add_unknown(is_on_grid);
                solver.require((unknown, at(0) + LATEST));
            }
            let times = |index: usize| (0..=LATEST).step_by(if are_on_grid[index] { GRID as usize } else { 1 });
            let mut solutions: Vec<_> = times(0)
                .flat_map(|a| times(1).flat_map(move |b| times(2).map(move |c| [0, a, b, c])))
                .collect();
            for (earlier, distance, later) in constraints {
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
