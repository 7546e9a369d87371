#![allow(unsafe_code)]

/// The machine's monotonic clock. Unlike an `Instant`, a reading means the same in every process.
#[inline]
pub(crate) fn monotonic_nanos() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // Not rustix, which looks for the kernel's shortcut by itself, and crashes under valgrind.
    // SAFETY: `time` is a valid `timespec` to write to. The call cannot fail for this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
