//! Which values of the clock to try on a script that reads it.
//!
//! The search cannot see what a script does with a time, so it cannot ask about it. But a script goes by the time between
//! two readings, and compares that with limits. So for each order, the search runs *probes* in which the time between any
//! two readings is as long and as short as that order allows.
//!
//! One probe for each reading is enough. With that reading as late as it can be and all else as early, every other
//! reading lies as far before it, or as close behind it, as the constraints permit.
//!
//! A script may also single out a time in between. A few readings in the usual order are therefore swept through their
//! range, and the rest is left to random schedules.

use std::time::Duration;

use super::Analysis;
use crate::event_loop::chooser::{Choices, Setting};
use crate::event_loop::cost;
use crate::timing::{MILLISECOND, Moment, Nanos, length};

/// Time enough to read the clock and to set a timer.
const SHORT_WHILE: Nanos = 20_000;

/// So many of the usual run's first readings are swept, in whole milliseconds and about so many steps at most.
/// A run that has a loop watch the clock is not, since most of those are busy waits.
const SWEPT_READINGS: usize = 4;
const SWEEP_STEPS: Nanos = 32;

#[derive(Default)]
pub(super) struct Readings {
    /// When the script read the clock, or the moments that it was told of.
    pub moments: Vec<Moment>,
    /// How many of them came round again in a loop. That depends on the time even in a busy wait.
    repeats: usize,
    /// The reading before each such loop, from which a busy wait counts.
    wait_starts: Vec<Moment>,
}

impl Analysis<'_> {
    /// The latest reading is the second at its place. The first such loop has the script tried at both extremes of speed.
    pub(super) fn clock_loop(&mut self) {
        let Readings { moments, repeats, wait_starts } = &mut self.readings;
        wait_starts.extend(moments.iter().nth_back(2));
        *repeats += 1;
        if *repeats == 1 && !self.log.has(Setting::MeasuresQuickly) {
            for speed in [Setting::MeasuresQuickly, Setting::MeasuresSlowly] {
                self.path.probe_setting(speed.point());
            }
        }
    }

    /// Call at the end of the run.
    pub(super) fn probe_readings(&mut self) {
        let Readings { mut moments, repeats, wait_starts } = std::mem::take(&mut self.readings);
        self.path.note(moments.len() - repeats);
        if moments.is_empty() || !self.path.is_new_order() {
            return;
        }
        moments.dedup();
        self.probe_reading(Moment::default(), 0, 0);
        for (index, moment) in moments.into_iter().enumerate() {
            let (earliest, latest) = self.path.range(moment);
            if index < SWEPT_READINGS && repeats == 0 && self.path.is_usual() {
                let step = ((latest - earliest) / SWEEP_STEPS / MILLISECOND + 1) * MILLISECOND;
                for time in (earliest + step / 2..latest).step_by(step as usize) {
                    self.probe_reading(moment, time, 0);
                }
            }
            self.probe_reading(moment, latest, 0);
            // A timer that counts whole milliseconds is shortest if it is set at the end of one.
            if self.path.counts_milliseconds_after(moment) {
                self.probe_reading(moment, latest - latest % MILLISECOND - SHORT_WHILE, 0);
            }
        }
        // So is a wait for the date.
        for moment in wait_starts.into_iter().filter(|_| self.log.reads_date) {
            self.probe_reading(moment, 0, MILLISECOND - 1000);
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
}
