//! Which values of the clock to try on a script that reads it. That depends on each reading's [`ClockUse`].
//!
//! **Extremes.** For each order, *probes* make the time between any two readings as long and as short as that order
//! allows. One probe for each reading is enough. With that reading as late as it can be and all else as early, every other
//! reading lies as far before it, or as close behind it, as the constraints permit.
//!
//! **Sweeps.** The readings that the script computes with are also tried in every combination of their distances from the
//! first of them: on each side of their limits where those are known, and otherwise in each millisecond.

use std::time::Duration;

use super::Analysis;
use crate::event_loop::chooser::{Choices, ClockUse, Purpose, Reading, Setting};
use crate::event_loop::cost;
use crate::timing::{Borders, Dimension, HORIZON, MILLISECOND, Moment, Nanos, length};

/// Time enough to read the clock and to set a timer.
const SHORT_WHILE: Nanos = 20_000;
/// Enough to be past a limit, whatever the rounding.
const MARGIN: Nanos = 100;

const SPEEDS: [Setting; 2] = [Setting::MeasuresQuickly, Setting::MeasuresSlowly];

#[derive(Default)]
pub(super) struct Readings {
    /// When the script read the clock, or the moments that it was told of.
    all: Vec<(Moment, Reading)>,
    /// The reading before each loop that watches the clock, from which that counts.
    loop_starts: Vec<Moment>,
    are_speeds_probed: bool,
    /// Some combination of values is not tried.
    pub is_partial: bool,
}

impl Analysis<'_> {
    pub(super) fn read_clock(&mut self, moment: Moment, reading: &Reading) {
        let Readings { all, loop_starts, .. } = &mut self.readings;
        if reading.is_repeated {
            loop_starts.extend(all.iter().nth_back(1).map(|(start, _)| start));
        }
        all.push((moment, reading.clone()));
    }

    /// What a loop gets done by its deadline may show in any order, so each speed has a history of its own.
    pub(super) fn note_speed(&mut self) {
        if let Some(speed) = SPEEDS.into_iter().find(|&speed| self.log.has(speed)) {
            self.path.note(speed as usize);
            self.readings.are_speeds_probed = true;
        }
    }

    /// The first loop that works while it watches the clock has the script tried at both extremes of speed.
    pub(super) fn working_loop(&mut self) {
        if !std::mem::replace(&mut self.readings.are_speeds_probed, true) {
            SPEEDS.into_iter().for_each(|speed| self.path.probe_setting(speed.point()));
        }
    }

    /// Call at the end of the run.
    pub(super) fn probe_readings(&mut self) {
        let mut readings = std::mem::take(&mut self.readings.all);
        // Whether a loop comes round again depends on the time, even in a busy wait.
        self.path.note(readings.iter().filter(|(_, it)| !it.is_repeated).count());
        if !self.path.is_new_order() {
            return;
        }
        // A wait for the date is shortest if it begins at the end of a millisecond.
        for moment in std::mem::take(&mut self.readings.loop_starts) {
            if self.log.reads_date {
                self.probe_reading(moment, 0, MILLISECOND - 1000);
            }
        }
        readings.retain(|(_, it)| !matches!(it.purpose.usage, ClockUse::Unused | ClockUse::Wait));
        readings.dedup_by_key(|(moment, it)| (*moment, it.purpose.usage.clone()));
        self.probe_extremes(&readings);
        readings.retain(|(_, it)| it.purpose.usage.is_measurement());
        self.readings.is_partial |= !self.sweep(&readings);
    }

    fn probe_extremes(&mut self, readings: &[(Moment, Reading)]) {
        if !readings.is_empty() {
            self.probe_reading(Moment::default(), 0, 0);
        }
        for &(moment, ref reading) in readings {
            let (earliest, latest) = self.path.range(moment);
            self.probe_reading(moment, latest, 0);
            // A timer that counts whole milliseconds is shortest if it is set at the end of one.
            if self.path.counts_milliseconds_after(moment) {
                self.probe_reading(moment, latest - latest % MILLISECOND - SHORT_WHILE, 0);
            }
            if reading.purpose.usage == ClockUse::Digits {
                self.probe_reading(moment, earliest + MILLISECOND, 0);
            }
        }
    }

    /// Tries a reading no sooner than `time`, when the date is `fraction` into a millisecond.
    fn probe_reading(&mut self, moment: Moment, time: Nanos, fraction: Nanos) {
        let reads_date = self.log.reads_date;
        self.path.probe_earliest(moment, time, |time| {
            let offset = (fraction - time - length(cost::CLOCK_READ)).rem_euclid(MILLISECOND);
            let choice = (Setting::DateOffset.point(), Duration::from_nanos(offset.unsigned_abs()));
            Choices::from_iter(reads_date.then_some(choice))
        });
    }

    /// Returns whether it covers all combinations.
    fn sweep(&mut self, readings: &[(Moment, Reading)]) -> bool {
        let Some(((start, first), later)) = readings.split_first() else { return true };
        // Other clocks than the date count from the script's start, so their first reading is a length too.
        let origin =
            (!first.is_date && first.purpose.usage != ClockUse::Start).then(|| Dimension {
                from: Moment::default() + MARGIN,
                to: *start,
                borders: Borders::EveryMillisecond,
            });
        let date_start = (later.iter().any(|(_, it)| it.is_date))
            .then(|| self.path.end_of_date_millisecond(*start) + -MILLISECOND);
        let is_only_start = later.iter().all(|(_, it)| it.purpose.place != first.purpose.place);
        let place = first.purpose.place.filter(|_| is_only_start);
        let distances = later.iter().map(|&(to, ref reading)| Dimension {
            from: date_start.filter(|_| reading.is_date).unwrap_or(*start + MARGIN),
            to,
            borders: borders(reading, place),
        });
        let dimensions: Vec<_> = origin.into_iter().chain(distances).collect();
        let date = date_start.map(|it| (Setting::DateOffset.point(), it + cost::CLOCK_READ));
        dimensions.is_empty() || self.path.sweep(&dimensions, date)
    }
}

/// Where a script can tell a reading's distances from the one at the place `start` apart.
fn borders(
    Reading { purpose: Purpose { usage, .. }, is_date, .. }: &Reading,
    start: Option<u32>,
) -> Borders {
    let millis = match usage {
        ClockUse::Limits { since, millis } if Some(*since) == start => millis.iter().copied(),
        _ => return Borders::EveryMillisecond,
    };
    // A date can be equal to a limit, which is then a case of its own.
    let sides =
        |limit: f64| if *is_date { [limit.ceil(), limit.floor() + 1.0] } else { [limit; 2] };
    let nanos = |millis: f64| ((millis * MILLISECOND as f64) as Nanos).min(HORIZON);
    let mut borders: Vec<_> = millis.flat_map(sides).map(nanos).collect();
    borders.sort_unstable();
    borders.dedup();
    Borders::At(borders)
}
