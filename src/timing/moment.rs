//! Times that are unknown, and the rules that work on known and unknown times alike.

use std::ops::{Add, Sub};
use std::time::Duration;

use crate::trace::Time;

pub(crate) type Nanos = i64;

pub(crate) const MILLISECOND: Nanos = 1_000_000;

/// About 36 years. Later times count as this one, so that sums of a few do not overflow.
const END_OF_TIME: u64 = 1 << 60;

/// A run is followed only this far, so that the timers which it sets are still due before [`END_OF_TIME`].
pub(crate) const HORIZON: Nanos = END_OF_TIME as Nanos / 2;

pub(crate) fn nanos(time: Time) -> Nanos {
    time.as_nanos().min(END_OF_TIME) as Nanos
}

pub(crate) fn length(duration: Duration) -> Nanos {
    nanos(Time::ZERO + duration)
}

/// An unknown time, plus a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    /// Unknown 0 is the start of the run.
    pub unknown: usize,
    pub offset: Nanos,
}

/// The first is no later than the second.
pub(crate) type Constraint = (Moment, Moment);

impl Add<Nanos> for Moment {
    type Output = Self;

    fn add(self, nanos: Nanos) -> Self {
        Self { offset: self.offset + nanos, ..self }
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        self + length(duration)
    }
}

impl Sub<Nanos> for Moment {
    type Output = Self;

    fn sub(self, nanos: Nanos) -> Self {
        self + -nanos
    }
}

/// Compares moments, for a rule that both a policy and its questions follow.
pub(crate) trait Timeline {
    /// Its default is the start of the run.
    type Moment: Copy + Default + Add<Duration, Output = Self::Moment>;

    /// Whether `earlier` comes no later than `later`.
    fn is_by(&mut self, earlier: Self::Moment, later: Self::Moment) -> bool;

    /// The last of `first`, `first + interval`, `first + 2 * interval` and so on that is no later than `moment`.
    fn last_tick(
        &mut self,
        first: Self::Moment,
        interval: Duration,
        moment: Self::Moment,
    ) -> Self::Moment;

    /// Of two at one time, this is `second`.
    fn later(&mut self, first: Self::Moment, second: Self::Moment) -> Self::Moment {
        if self.is_by(first, second) { second } else { first }
    }

    /// Of two at one time, this is `first`.
    fn earlier(&mut self, first: Self::Moment, second: Self::Moment) -> Self::Moment {
        if self.is_by(first, second) { first } else { second }
    }
}

/// The timeline of the code that runs, whose times are known.
pub(crate) struct Exact;

impl Timeline for Exact {
    type Moment = Time;

    #[inline]
    fn is_by(&mut self, earlier: Time, later: Time) -> bool {
        earlier <= later
    }

    fn last_tick(&mut self, first: Time, interval: Duration, moment: Time) -> Time {
        let elapsed = (moment - first).as_nanos();
        first + Duration::from_nanos_u128(elapsed - elapsed % interval.as_nanos())
    }
}
