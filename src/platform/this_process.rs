//! What the system knows about this process.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::time::Duration;

use rustix::fs::Mode;
use rustix::process;

/// The user and group ids: real, then effective.
pub(crate) fn identity() -> [u32; 4] {
    use process::{getegid, geteuid, getgid, getuid};
    [getuid().as_raw(), getgid().as_raw(), geteuid().as_raw(), getegid().as_raw()]
}

/// Returns the mask for new files' permissions, and replaces it if given another.
pub(crate) fn umask(mask: Option<u32>) -> u32 {
    // It can be read only by replacing it. A file that another thread makes meanwhile stays private.
    let before = process::umask(Mode::RWXG | Mode::RWXO);
    process::umask(mask.map_or(before, |mask| Mode::from_bits_retain(mask as _)));
    before.bits() as _
}

pub(crate) fn parent_pid() -> u32 {
    std::os::unix::process::parent_id()
}

/// The processor time used so far, in the program and in the system.
pub(crate) fn cpu_times() -> [Duration; 2] {
    cpu_times_of(libc::RUSAGE_SELF)
}

/// All processor time used so far, with that of the children that have been waited for.
#[cfg(feature = "lab")]
pub(crate) fn cpu_time_with_children() -> Duration {
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(cpu_times_of).sum()
}

fn cpu_times_of(who: libc::c_int) -> [Duration; 2] {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the pointer is valid, and all zeros is a valid `rusage` should the call fail.
    let usage = unsafe {
        libc::getrusage(who, usage.as_mut_ptr());
        usage.assume_init()
    };
    [usage.ru_utime, usage.ru_stime]
        .map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
}

/// Keeps glibc from giving memory back to the system after every message, which costs a third of a round trip.
///
/// ipc-channel allocates some 200 KiB to receive each one. glibc keeps up to twice the largest block that was freed.
pub(crate) fn keep_receive_buffers() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
}
