//! Branches to every combination of values that a script could tell apart in its readings of the clock.

use std::time::Duration;

use super::{Path, mix, schedule};
use crate::event_loop::chooser::{Choices, Point};
use crate::timing::solver::Solver;
use crate::timing::{Branch, Constraint, MILLISECOND, Moment, Nanos, Target};

/// An order that has more is not swept at all.
const MOST_COMBINATIONS: usize = 4096;

/// The time from one moment to another, divided into numbered intervals that are each tried once.
pub(crate) struct Dimension {
    pub from: Moment,
    pub to: Moment,
    pub borders: Borders,
}

/// Where the intervals begin.
pub(crate) enum Borders {
    EveryMillisecond,
    /// In rising order.
    At(Vec<Nanos>),
}

impl Dimension {
    fn interval_of(&self, length: Nanos) -> Nanos {
        match &self.borders {
            Borders::EveryMillisecond => length.div_euclid(MILLISECOND),
            Borders::At(borders) => borders.partition_point(|&it| it <= length) as Nanos - 1,
        }
    }

    fn start_of(&self, interval: Nanos) -> Option<Moment> {
        match &self.borders {
            Borders::EveryMillisecond => Some(self.from + interval * MILLISECOND),
            Borders::At(borders) => {
                Some(self.from + *borders.get(usize::try_from(interval).ok()?)?)
            }
        }
    }

    /// What holds within an interval, if there is one with that number.
    fn within(&self, interval: Nanos) -> Option<Vec<Constraint>> {
        let lower = self.start_of(interval).map(|start| (start, self.to));
        let upper = self.start_of(interval + 1).map(|end| (self.to + 1, end));
        Some(Vec::from_iter(lower.into_iter().chain(upper))).filter(|it| !it.is_empty())
    }
}

/// Visits a solution for each combination of intervals, until `visit` says no. Returns whether it came to the end.
fn for_each_combination(
    solver: &mut Solver,
    dimensions: &[Dimension],
    visit: &mut impl FnMut(&mut Solver) -> bool,
) -> bool {
    let Some((first, rest)) = dimensions.split_first() else { return visit(solver) };
    // The possible intervals lie side by side, around that of the present solution.
    let known = first.interval_of(solver.earliest(first.to) - solver.earliest(first.from));
    [(known, 1), (known - 1, -1)].into_iter().all(|(start, direction)| {
        let mut results = (0..).map_while(|step| {
            let constraints = first.within(start + step * direction)?;
            solver.supposing(&constraints, |solver| for_each_combination(solver, rest, visit))
        });
        results.all(|goes_on| goes_on)
    })
}

impl Path {
    /// The end of the date's millisecond in which `moment` lies. The date is on no grid: it can be shifted to fit.
    pub fn end_of_date_millisecond(&mut self, moment: Moment) -> Moment {
        let end = self.add_unknown(moment, self.time(moment) + MILLISECOND, false);
        self.know(moment + 1, end);
        self.know(end, moment + MILLISECOND);
        end
    }

    /// Branches to runs with all these answers, one for each combination. In each, the setting at the `date`'s point
    /// makes a millisecond begin at its moment. Returns `false` if they are too many.
    pub fn sweep(&mut self, dimensions: &[Dimension], date: Option<(Point, Moment)>) -> bool {
        let Self { solver, slots, settings, history: order, .. } = self;
        let mut schedules: Vec<Choices> = Vec::new();
        let is_whole = for_each_combination(solver, dimensions, &mut |solver| {
            let mut choices = schedule(solver, slots, settings);
            choices.extend(date.map(|(point, start)| {
                let offset = (-solver.earliest(start)).rem_euclid(MILLISECOND);
                (point, Duration::from_nanos(offset.unsigned_abs()))
            }));
            schedules.push(choices);
            schedules.len() <= MOST_COMBINATIONS
        });
        if is_whole {
            self.branches.extend(schedules.into_iter().map(|choices| {
                let key = mix(*order, super::probes::digest(&choices));
                Branch { choices, target: Target::Sweep { key, order: *order } }
            }));
        }
        is_whole
    }
}
