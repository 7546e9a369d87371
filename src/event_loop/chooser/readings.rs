//! A script's readings of the clock in an explored run.
//!
//! A task can be delayed before the first two readings at each place in its code. A second reading at one place shows a
//! loop that watches the clock. That may be a busy wait, which takes as long on any machine, so the computing in such a
//! loop is not logged as a stretch that could be shorter or longer. Instead, a [`Setting`] changes the speed of all that
//! a task does after it has read the clock, and the run shows what comes of that.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Chooser, Computing, Entry, PointKind, Sees, Setting, State, Step, Variation};
use crate::event_loop::{Context, cost};

/// The start and the end of what a task measures. A loop has to come round once to reach both.
const DELAYABLE_READS: u32 = 2;
/// After this many readings in a task, each one in a loop costs more, so that a busy wait takes little real time.
const BUSY_READS: u32 = 100;
const BUSY_READ_COST: Duration = Duration::from_micros(50);
/// A busy wait does more work the faster it goes. So a task is hurried through this part of the spin limit at most.
const HURRIED_SHARE: u32 = 4;

const READ_CLOCK: Step = Step::new("the clock is read", Sees::Clock);

/// Tells apart the places at which one task reads the clock.
pub(crate) type CallSite = u64;

/// What a segment has done with the clock.
#[derive(Default)]
pub(super) struct Readings {
    count: u32,
    by_site: FxHashMap<CallSite, u32>,
    /// The usual price of what it has been hurried through.
    hurried: Duration,
}

impl Readings {
    /// Returns how many there were before this one: in all, and at its site.
    fn add(&mut self, site: CallSite) -> (u32, u32) {
        let next = |count: &mut u32| std::mem::replace(count, count.saturating_add(1));
        (next(&mut self.count), next(self.by_site.entry(site).or_default()))
    }
}

impl State {
    /// Whether the running task has read the clock.
    pub(super) fn is_measuring(&mut self) -> bool {
        self.own_loop().readings.count > 0
    }

    /// Whether work of this usual `price` is done at the highest speed.
    pub(super) fn is_hurried(&mut self, price: Duration, spin_limit: Duration) -> bool {
        if !self.is_measuring() || self.setting(Setting::MeasuresQuickly).is_none() {
            return false;
        }
        let hurried = &mut self.own_loop().readings.hurried;
        *hurried += price;
        *hurried <= spin_limit / HURRIED_SHARE
    }
}

impl Context {
    /// Lets the task be delayed before a reading, and returns what the reading costs.
    #[cold]
    pub(in crate::event_loop) fn before_clock_read(
        &self,
        chooser: &Chooser,
        site: CallSite,
    ) -> Duration {
        let mut state = chooser.0.state.lock();
        let (earlier, earlier_here) = state.own_loop().readings.add(site);
        if earlier_here > 0 {
            state.own_loop().stretch = None;
        }
        if earlier_here >= DELAYABLE_READS {
            return match state.is_hurried(cost::CLOCK_READ, chooser.0.spin_limit) {
                true => cost::CLOCK_READ / Computing::Steps.speedup(),
                false if earlier < BUSY_READS => cost::CLOCK_READ,
                false => BUSY_READ_COST,
            };
        }
        drop(state);
        // The first release could delay only a task's first readings, and its tokens count those among the pauses.
        let kind = if earlier < DELAYABLE_READS { PointKind::Pause } else { PointKind::Reading };
        self.pause_at(chooser, chooser.visit(kind, Variation::Reading), READ_CLOCK);
        if earlier_here > 0 {
            chooser.log(Entry::ClockLoop);
        }
        cost::CLOCK_READ
    }

    /// Logs that the script has been told when its task began, as by an event's `timeStamp`.
    pub(crate) fn note_start_told(&self) {
        self.log(|| Entry::StartTold);
    }

    /// How far the milliseconds of the date lie ahead of those of the loop's clock.
    pub(crate) fn date_offset(&self) -> Duration {
        let Some(chooser) = self.chooser() else { return Duration::ZERO };
        let mut state = chooser.0.state.lock();
        state.log.reads_date = true;
        let offset = state.setting(Setting::DateOffset).unwrap_or_default();
        Duration::from_nanos((offset.subsec_nanos() % 1_000_000).into())
    }
}
