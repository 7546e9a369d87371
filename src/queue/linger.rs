//! Staying awake for a moment before a sleep.
//!
//! A sleep and its wake-up cost both sides a system call, and the sleeper some tens of microseconds.
//! In a conversation the next message is usually closer than that, so it pays to look again for a
//! while, offering the core to others in between. It does not pay when messages are rare, and it
//! hurts on a busy machine, where an offer is taken for a whole time slice. So a thread whose
//! lingering failed goes straight to sleep for a while, and longer after each further failure.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::sync::MAY_SPIN;

/// About one round trip between sleeping threads.
const PATIENCE: Duration = Duration::from_micros(100);
/// Even the most discouraged thread tries again after this many sleeps.
const MOST_SKIPS: u32 = 128;

/// One thread's habit of lingering.
pub(crate) struct Linger {
    skips_left: AtomicU32,
    skips_after_failure: AtomicU32,
}

impl Default for Linger {
    /// A thread that has only a few messages to handle in its life never lingers.
    fn default() -> Self {
        Self { skips_left: AtomicU32::new(8), skips_after_failure: AtomicU32::new(1) }
    }
}

impl Linger {
    /// Returns whether `is_ready` turned true. It may give up without asking at all.
    pub(crate) fn until(&self, mut is_ready: impl FnMut() -> bool) -> bool {
        if !MAY_SPIN
            || self.skips_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok()
        {
            return false;
        }
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if is_ready() {
                self.skips_after_failure.store(1, Relaxed);
                return true;
            }
            std::thread::yield_now();
        }
        let skips = self.skips_after_failure.load(Relaxed);
        self.skips_left.store(skips, Relaxed);
        self.skips_after_failure.store(MOST_SKIPS.min(4 * skips), Relaxed);
        false
    }
}
