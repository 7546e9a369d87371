//! Turns a schedule into one that a person can understand and try: few delays, in round numbers.
//!
//! The solver's delays are only just long enough, and it spreads them over whichever points come first. Here each
//! simpler schedule is tried by running it, and is kept if it gives the same outcome within the bounds.

use std::time::{Duration, Instant};

use super::analysis::Findings;
use super::causes::Deviation;
use super::runner::Run;
use crate::event_loop::chooser::{Choices, Point, PointKind};
use crate::renderer::StartError;

const MILLISECOND: Duration = Duration::from_millis(1);

/// A little more on each delay can make up for one that is dropped.
const SLACK: [Duration; 3] = [Duration::ZERO, MILLISECOND, Duration::from_millis(10)];

/// How many points are tried as an outcome's only cause.
const MOST_SOLE_CAUSES: usize = 16;

/// A cause with a shorter delay than this is likely enough, and no better one is looked for.
const NOTABLE_DELAY: Duration = Duration::from_millis(100);

pub(super) type Reviewed = (Run, Findings);

/// Why shrinking stopped early.
pub(super) enum Interruption {
    OutOfTime,
    Refused(StartError),
}

type Result<T> = std::result::Result<T, Interruption>;

pub(super) struct Shrinker<F> {
    review: F,
    deadline: Option<Instant>,
    /// The simplest schedule so far.
    run: Run,
    findings: Findings,
}

/// 1, 2, 5, 10, 20, 50 ms and so on, between the limits, and then the upper limit.
fn round_lengths(above: Duration, most: Duration) -> impl Iterator<Item = Duration> {
    let decades = std::iter::successors(Some(MILLISECOND), |it| it.checked_mul(10));
    let lengths = decades.flat_map(|decade| [1, 2, 5].map(|digit| decade.saturating_mul(digit)));
    lengths.take_while(move |&it| it < most).chain([most]).filter(move |&it| it > above)
}

/// The unit of a length's second digit, but no less than a millisecond.
fn rounding_unit(length: Duration) -> Duration {
    let digits = length.as_millis().checked_ilog10().unwrap_or(0);
    MILLISECOND * 10u32.saturating_pow(digits.saturating_sub(1))
}

fn round_up(length: Duration, unit: Duration) -> Duration {
    Duration::from_nanos_u128(length.as_nanos().next_multiple_of(unit.as_nanos()))
}

impl<F: Fn(Choices) -> std::result::Result<Reviewed, StartError>> Shrinker<F> {
    /// `review` runs a schedule.
    pub fn new(review: F, (run, findings): Reviewed, deadline: Option<Instant>) -> Self {
        Self { review, deadline, run, findings }
    }

    pub fn into_choices(self) -> Choices {
        self.run.choices
    }

    /// Returns the causes, in words. The outcome needs each of them.
    pub fn shrink(&mut self) -> Result<Vec<String>> {
        self.drop_needless()?;
        if !self.find_sole_cause()? {
            self.round_each()?;
        }
        let mut causes = Vec::new();
        for (point, deviation) in &self.findings.deviations {
            if self.run.choices.contains_key(point) {
                let place = self.findings.loop_names.get(&point.thread).map(String::as_str);
                causes.push(deviation.in_words(place, self.is_open_ended(*point, deviation)?));
            }
        }
        Ok(causes)
    }

    /// Runs a schedule, and returns it if it has the same outcome within the bounds.
    fn attempt(&self, choices: Choices) -> Result<Option<Reviewed>> {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Interruption::OutOfTime);
        }
        let (run, findings) = (self.review)(choices).map_err(Interruption::Refused)?;
        let holds = run.ending.is_same_outcome(&self.run.ending) && findings.is_within_bounds;
        Ok(holds.then_some((run, findings)))
    }

    /// Keeps the first of these schedules that has the same outcome, and says whether there was one.
    fn adopt_any(&mut self, schedules: impl IntoIterator<Item = Choices>) -> Result<bool> {
        for choices in schedules {
            if let Some(simpler) = self.attempt(choices)? {
                (self.run, self.findings) = simpler;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn with(&self, point: Point, length: Duration) -> Choices {
        let mut choices = self.run.choices.clone();
        choices.insert(point, length);
        choices
    }

    /// Drops choices, by halves and then one by one.
    fn drop_needless(&mut self) -> Result<()> {
        let (mut group, mut kept) = (self.run.choices.len().div_ceil(2), 0);
        while kept < self.run.choices.len() {
            let others = self.run.choices.iter().enumerate();
            let others = others.filter(|(place, _)| !(kept..kept + group).contains(place));
            let fewer = SLACK.map(|slack| {
                others.clone().map(|(_, (&point, &length))| (point, length + slack)).collect()
            });
            kept = if self.adopt_any(fewer)? { 0 } else { kept + group };
            if kept >= self.run.choices.len() && group > 1 {
                (group, kept) = (group / 2, 0);
            }
        }
        Ok(())
    }

    /// Looks for one slow operation, or else one late task, that is enough by itself.
    fn find_sole_cause(&mut self) -> Result<bool> {
        if self.run.choices.is_empty() {
            return Ok(true);
        }
        let mut candidates = self.findings.ranges.clone();
        let is_chosen = |point: &Point| self.run.choices.contains_key(point);
        candidates.retain(|it| it.point.kind == PointKind::Operation || is_chosen(&it.point));
        // A whole operation is easier to slow down by hand than a part that usually takes no time.
        candidates.sort_by_key(|it| {
            (it.point.kind != PointKind::Operation, it.usual.is_zero(), !is_chosen(&it.point))
        });
        // How much later than usual the best cause so far is.
        let mut least_excess = None;
        for range in candidates.into_iter().take(MOST_SOLE_CAUSES) {
            let alone = |length| Choices::from([(range.point, length)]);
            // A person cannot make something less than a millisecond slower.
            let mut too_short = range.usual + MILLISECOND / 2;
            let mut most = range.most;
            // Another whole operation takes its place if it needs under half the delay, since that is likelier.
            if let Some(excess) = least_excess {
                let is_whole = range.point.kind == PointKind::Operation && !range.usual.is_zero();
                if !is_whole || excess < NOTABLE_DELAY {
                    break;
                }
                most = most.min(round_up(range.usual + excess / 2, rounding_unit(excess / 2)));
                if self.attempt(alone(most))?.is_none() {
                    continue;
                }
            }
            for length in round_lengths(too_short, most) {
                if self.adopt_any([alone(length)])? {
                    let enough = self.shorten(range.point, too_short, length)?;
                    least_excess = Some(enough - range.usual);
                    break;
                }
                too_short = length;
            }
        }
        Ok(least_excess.is_some())
    }

    /// Bisects between a length that fails and one that works, down to two digits. Returns the shortest that works.
    fn shorten(
        &mut self,
        point: Point,
        mut fails: Duration,
        mut works: Duration,
    ) -> Result<Duration> {
        loop {
            let middle = round_up((fails + works) / 2, rounding_unit(fails));
            if middle <= fails || middle >= works {
                return Ok(works);
            }
            let is_enough = self.adopt_any([self.with(point, middle)])?;
            *(if is_enough { &mut works } else { &mut fails }) = middle;
        }
    }

    fn round_each(&mut self) -> Result<()> {
        for (point, length) in self.run.choices.clone() {
            let unit = rounding_unit(length);
            let near = [unit, unit / 10].map(|unit| round_up(length, unit));
            let near = near.into_iter().take_while(|&it| it != length);
            let schedules: Vec<_> = near.map(|it| self.with(point, it)).collect();
            self.adopt_any(schedules)?;
        }
        Ok(())
    }

    /// Whether a slow operation could just as well take as long as the bounds allow.
    fn is_open_ended(&self, point: Point, deviation: &Deviation) -> Result<bool> {
        let range = self.findings.ranges.iter().find(|it| it.point == point);
        match range.filter(|_| deviation.is_slow_operation()) {
            Some(range) => Ok(self.attempt(self.with(point, range.most))?.is_some()),
            None => Ok(false),
        }
    }
}
