//! Random schedules within the bounds.
//!
//! They know nothing of the rules by which a host picks its next task. So they can check the host's questions, and they
//! reach orders that lie too deep for a search that runs out of time.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;

use super::Bounds;
use crate::event_loop::chooser::{Point, Setting, Variation};
use crate::event_loop::cost;

/// Races turn on lengths of every size, so each delay first picks how long it may be.
const SCALES: [Duration; 5] = [
    Duration::from_micros(100),
    Duration::from_millis(1),
    Duration::from_millis(4),
    Duration::from_millis(40),
    Duration::MAX,
];

/// However wide the bounds are, the delays of a run must fit the clock.
const LONGEST: Duration = Duration::from_secs(3600);

/// A run delays its loops at one point in so many.
const RARITIES: [u32; 4] = [2, 3, 6, 12];

pub(super) struct RandomDelays {
    rng: Rng,
    rarity: u32,
    lateness: Duration,
    bounds: Bounds,
    /// How far each loop has fallen behind since it last slept.
    behind: BTreeMap<u32, Duration>,
}

impl RandomDelays {
    pub fn new(seed: u64, oversleep: Duration, bounds: Bounds) -> Self {
        let mut rng = Rng::with_seed(seed);
        let rarity = RARITIES[rng.usize(..RARITIES.len())];
        let lateness = bounds.lateness.saturating_sub(oversleep).min(LONGEST);
        Self { rng, rarity, lateness, bounds, behind: BTreeMap::new() }
    }

    pub fn choose(
        &mut self,
        Point { thread, .. }: Point,
        variation: Variation,
    ) -> Option<Duration> {
        match variation {
            Variation::Delay { usual } if !usual.is_zero() && self.rng.bool() => {
                Some(self.between(Duration::ZERO, usual))
            }
            Variation::Delay { usual } => Some(usual + self.delay(thread)?),
            // A script may tell any two lengths apart, so each is as likely as the next.
            Variation::Reading if self.rng.bool() => Some(self.fall_behind(thread, Duration::MAX)),
            Variation::Reading => None,
            Variation::Sleep { usual } => {
                self.behind.remove(&thread);
                Some(usual?.saturating_add(self.delay(thread)?))
            }
            Variation::Operation { usual, may_be_early, origin } => {
                let by = self.scale().min(self.bounds.latency_of(origin)).min(LONGEST);
                let soonest = usual.saturating_sub(by).max(cost::HOP).min(usual);
                Some(
                    self.between(
                        if may_be_early { soonest } else { usual },
                        usual.saturating_add(by),
                    ),
                )
            }
            Variation::Act { usual } => {
                let latest = self.scale().min(usual);
                self.rng.bool().then(|| self.between(Duration::ZERO, latest))
            }
            Variation::Remainder { late, origin } => {
                let left = self.bounds.latency_of(origin).saturating_sub(late);
                let longest = self.scale().min(left).min(LONGEST);
                Some(self.between(Duration::ZERO, longest))
            }
            Variation::Variant => {
                (self.rng.u32(..self.rarity) == 0).then_some(Duration::from_nanos(1))
            }
            Variation::Tick { interval } => {
                let latest = self.scale().min(interval);
                Some(self.between(Duration::from_nanos(1), latest))
            }
            Variation::Computing if self.rng.u32(..self.rarity) > 1 => None,
            Variation::Computing => {
                let longest = self.scale().min(self.bounds.spin).min(LONGEST);
                Some(self.between(Duration::ZERO, longest))
            }
            Variation::Setting(Setting::DateOffset) => {
                Some(self.between(Duration::ZERO, Duration::from_millis(1)))
            }
            Variation::Setting(Setting::SplitsTasks) => self.rng.bool().then_some(Duration::ZERO),
            Variation::Setting(_) => None,
        }
    }

    fn delay(&mut self, thread: u32) -> Option<Duration> {
        if self.rng.u32(..self.rarity) > 0 {
            return None;
        }
        let longest = self.scale();
        Some(self.fall_behind(thread, longest)).filter(|delay| !delay.is_zero())
    }

    fn fall_behind(&mut self, thread: u32, longest: Duration) -> Duration {
        let left = self.lateness - self.behind.get(&thread).copied().unwrap_or_default();
        let delay = self.between(Duration::ZERO, longest.min(left));
        *self.behind.entry(thread).or_default() += delay;
        delay
    }

    fn scale(&mut self) -> Duration {
        SCALES[self.rng.usize(..SCALES.len())]
    }

    fn between(&mut self, least: Duration, most: Duration) -> Duration {
        Duration::from_nanos_u128(self.rng.u128(least.as_nanos()..=most.as_nanos()))
    }
}
