//! When a timer is due: the clamp, an interval's grid and a hidden page's wake-ups.

use std::time::Duration;

use crate::event_loop::Time;
use crate::timing::{Exact, Timeline};

/// Timers nested deeper than this wait at least [`CLAMP`].
const MAX_FREE_NESTING: u32 = 6;
const CLAMP: Duration = Duration::from_millis(4);

/// A hidden page's timers wake it once a second. After five minutes, the deeply nested ones do so once a minute.
const HIDDEN_PERIOD: Duration = Duration::from_secs(1);
const LONG_HIDDEN_PERIOD: Duration = Duration::from_secs(60);
const LONG_HIDDEN: Duration = Duration::from_secs(300);

pub(super) fn clamped(delay: Duration, nesting: u32) -> Duration {
    if nesting > MAX_FREE_NESTING { delay.max(CLAMP) } else { delay }
}

/// The first tick after `now` of a clock that ticked at `due`.
pub(super) fn next_tick<T: Timeline>(
    timeline: &mut T,
    due: T::Moment,
    now: T::Moment,
    interval: Duration,
) -> T::Moment {
    if interval.is_zero() { now } else { timeline.last_tick(due, interval, now) + interval }
}

/// The next deadline of an interval that was due at `due` and runs at `now`. It keeps to its grid, and skips the beats
/// that it missed.
pub(super) fn next_beat<T: Timeline>(
    timeline: &mut T,
    due: Option<T::Moment>,
    now: T::Moment,
    interval: Duration,
    nesting: u32,
) -> T::Moment {
    let tick = next_tick(timeline, due.unwrap_or(now), now, interval);
    tick + (clamped(interval, nesting) - interval)
}

/// When a hidden page wakes for a timer, and how often it wakes for such timers.
pub(super) fn wake_up<T: Timeline>(
    timeline: &mut T,
    deadline: T::Moment,
    hidden_since: T::Moment,
    nesting: u32,
) -> (T::Moment, Duration) {
    let is_slow =
        nesting > MAX_FREE_NESTING && timeline.is_by(hidden_since + LONG_HIDDEN, deadline);
    let period = if is_slow { LONG_HIDDEN_PERIOD } else { HIDDEN_PERIOD };
    // A deadline that falls on a wake-up need not wait for the next.
    let instant = Duration::from_nanos(1);
    let last = timeline.last_tick(T::Moment::default() + instant, period, deadline);
    (last + (period - instant), period)
}

/// When a hidden page's timer is due. Those that share a wake-up stay in the order of their deadlines, a few
/// nanoseconds apart.
pub(super) fn throttled(deadline: Time, hidden_since: Time, nesting: u32) -> Time {
    let (wake_up, period) = wake_up(&mut Exact, deadline, hidden_since, nesting);
    wake_up + Duration::from_nanos_u128((period - (wake_up - deadline)).as_millis())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millis: u64) -> Time {
        Time::ZERO + Duration::from_millis(millis)
    }

    #[test]
    fn a_late_interval_returns_to_its_grid() {
        let interval = Duration::from_millis(10);
        assert_eq!(next_tick(&mut Exact, at(10), at(10), interval), at(20));
        assert_eq!(next_tick(&mut Exact, at(10), at(13), interval), at(20));
        assert_eq!(next_tick(&mut Exact, at(10), at(47), interval), at(50));
    }

    #[test]
    fn throttled_timers_share_a_wake_up_in_the_order_of_their_deadlines() {
        let [early, late, exact] = [1001, 1999, 2000].map(|due| throttled(at(due), Time::ZERO, 1));
        assert!(at(2000) <= early && early < late && late < exact && exact < at(2001));
    }
}
