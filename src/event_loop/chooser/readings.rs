//! A script's readings of the clock in an explored run.
//!
//! A task can be delayed before the first two readings at each place in its code. A second reading at one place shows a
//! loop that watches the clock. Such a loop may take as long on any machine, so its computing is not logged as a stretch
//! that could be shorter or longer. If it does more than wait, a [`Setting`] changes the speed of all that a task does
//! after it has read the clock, and the run shows what comes of that.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Chooser, Computing, Entry, PointKind, Sees, Setting, State, Step, Variation};
use crate::event_loop::{Context, cost};

/// The start and the end of what a task measures. A loop has to come round once to reach both.
const DELAYABLE_READS: u32 = 2;
/// After this many readings in a task, each one in a loop costs more, so that a busy wait takes little real time.
const BUSY_READS: u32 = 100;
const BUSY_READ_COST: Duration = Duration::from_micros(50);

const READ_CLOCK: Step = Step::new("the clock is read", Sees::Clock);

/// What a script does with a reading.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum ClockUse {
    Unused,
    /// It only decides when a loop ends that changes nothing.
    Wait,
    /// It decides when work ends, or a builtin or a promise keeps it. Only its extremes are tried.
    Deadline,
    /// It is only subtracted from later readings.
    Start,
    /// The time since the reading at the place `since` is only compared with these numbers.
    Limits {
        since: u32,
        millis: Arc<[f64]>,
    },
    /// Its last digits are looked at.
    Digits,
    #[default]
    Any,
}

/// What the syntax tells of a reading.
#[derive(Clone, Debug, Default)]
pub(crate) struct Purpose {
    pub usage: ClockUse,
    /// The offset of its call in the script's text.
    pub place: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub purpose: Purpose,
    /// It is in the whole milliseconds of the date.
    pub is_date: bool,
    /// Its task has read the clock at this place before.
    pub is_repeated: bool,
}

/// Whoever reads the clock. Only an explored run asks.
pub(crate) trait Reader {
    /// Tells apart the places at which one task reads the clock.
    fn call_site(&self) -> u64;
    fn describe(&self) -> Reading;
}

/// A reader of which nothing is known.
impl Reader for () {
    fn call_site(&self) -> u64 {
        0
    }

    fn describe(&self) -> Reading {
        Reading::default()
    }
}

/// What a segment has done with the clock.
#[derive(Default)]
pub(super) struct Readings {
    count: u32,
    sites: FxHashMap<u64, Site>,
    has_working_loop: bool,
}

struct Site {
    count: u32,
    reading: Reading,
}

impl ClockUse {
    /// Whether values between the extremes can matter.
    pub fn is_measurement(&self) -> bool {
        !matches!(self, Self::Unused | Self::Wait | Self::Deadline)
    }
}

impl State {
    /// Whether the running task has read the clock, and therefore computes at this `speed`.
    pub(super) fn measures(&mut self, speed: Setting) -> bool {
        self.own_loop().readings.count > 0 && self.setting(speed).is_some()
    }

    /// Forgets the computing of a loop that has come round to a reading, and logs it if it does more than wait.
    fn come_round(&mut self, is_wait: bool) {
        let own = self.own_loop();
        // A wait's own steps add up to one poll at most. More is the work of a loop around it.
        let has_worked = own.stretch.take().is_some_and(|it| it.exceeds(cost::INTERRUPT_POLL));
        if (has_worked || !is_wait) && !std::mem::replace(&mut own.readings.has_working_loop, true)
        {
            self.log(Entry::WorkingLoop);
        }
    }
}

impl Context {
    /// Lets the task be delayed before a reading, and returns what the reading costs.
    #[cold]
    pub(in crate::event_loop) fn before_clock_read(
        &self,
        chooser: &Chooser,
        reader: &impl Reader,
    ) -> Duration {
        let (key, mut state) = (reader.call_site(), chooser.0.state.lock());
        let Readings { count, sites, .. } = &mut state.own_loop().readings;
        let earlier = std::mem::replace(count, count.saturating_add(1));
        let reading = match sites.get_mut(&key) {
            Some(site) => {
                site.count = site.count.saturating_add(1);
                let (count, usage) = (site.count, &site.reading.purpose.usage);
                let (is_wait, is_measurement) = (*usage == ClockUse::Wait, usage.is_measurement());
                let delayable = (count <= DELAYABLE_READS).then(|| site.reading.clone());
                state.come_round(is_wait);
                let Some(reading) = delayable else {
                    state.log.has_fixed_reading |= is_measurement;
                    return match !is_wait && state.measures(Setting::MeasuresQuickly) {
                        true => cost::CLOCK_READ / Computing::Steps.speedup(),
                        false if earlier < BUSY_READS => cost::CLOCK_READ,
                        false => BUSY_READ_COST,
                    };
                };
                drop(state);
                Reading { is_repeated: true, ..reading }
            }
            None => {
                drop(state);
                let reading = reader.describe();
                let site = Site { count: 1, reading: reading.clone() };
                chooser.0.state.lock().own_loop().readings.sites.insert(key, site);
                reading
            }
        };
        // The first release could delay only a task's first readings, and its tokens count those among the pauses.
        let kind = if earlier < DELAYABLE_READS { PointKind::Pause } else { PointKind::Reading };
        self.pause_at(chooser, chooser.visit(kind, Variation::Reading), READ_CLOCK);
        chooser.log(Entry::ClockRead(reading));
        cost::CLOCK_READ
    }

    /// Logs that the script has been told when its task began, as by an event's `timeStamp`.
    pub(crate) fn note_start_told(&self, usage: ClockUse) {
        self.log(|| Entry::StartTold(usage));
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
