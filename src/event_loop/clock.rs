//! The two clocks, and what things cost on the virtual one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::platform::monotonic_nanos;
use crate::trace::Time;

/// Where a loop's time comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Clock {
    /// The machine's monotonic clock.
    #[default]
    Real,
    /// Simulated time, which makes a run repeatable. It passes only as work is charged for, and
    /// jumps ahead when every loop waits.
    Virtual,
}

/// The price list of the virtual clock.
pub(crate) mod cost {
    use super::Duration;

    /// Each task, so that a chain of tasks lets timers fall due.
    pub(crate) const TASK: Duration = Duration::from_micros(5);
    /// Each look at the clock, so that a busy wait ends.
    pub(crate) const CLOCK_READ: Duration = Duration::from_micros(2);
    /// Each poll of a script engine's interrupt handler, which comes every 10,000 steps or so.
    pub(crate) const INTERRUPT_POLL: Duration = Duration::from_micros(100);
    /// A message's way to another thread or process. Nothing may travel faster.
    pub(crate) const HOP: Duration = Duration::from_micros(50);
    /// Starting a loop on a new thread.
    pub(crate) const THREAD_START: Duration = Duration::from_millis(2);
}

/// The moment from which all threads and processes of one renderer count real time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Epoch(u64);

impl Epoch {
    pub(crate) fn starting_now() -> Self {
        Self(monotonic_nanos())
    }

    /// The reading of the machine's monotonic clock.
    #[cfg(feature = "js")]
    pub(crate) fn as_nanos(self) -> u64 {
        self.0
    }

    #[inline]
    pub(crate) fn now(self) -> Time {
        Time::from_nanos(monotonic_nanos().saturating_sub(self.0))
    }
}
