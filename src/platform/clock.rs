use rustix::time::{ClockId, clock_gettime};

/// The machine's monotonic clock. Unlike an `Instant`, a reading means the same in every process.
#[inline]
pub(crate) fn monotonic_nanos() -> u64 {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
