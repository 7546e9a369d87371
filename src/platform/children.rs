//! What a script's child processes need beyond `std::process`.
#![allow(unsafe_code)]

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

/// Above the numbers that a child is given, so that placing one descriptor does not close another.
const OUT_OF_THE_WAY: RawFd = 64;

/// One end of a two-way stream to a child.
pub(crate) type Pipe = UnixStream;

fn check(status: libc::c_int) -> io::Result<libc::c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

/// Has the child find `descriptor` under `number`.
pub(crate) fn pass_descriptor(
    command: &mut Command,
    descriptor: &OwnedFd,
    number: RawFd,
) -> io::Result<()> {
    if number >= OUT_OF_THE_WAY {
        return Err(io::Error::from_raw_os_error(libc::EMFILE));
    }
    // SAFETY: the copy is new, so it has no other owner. `dup2` may be called between a fork and an exec.
    unsafe {
        let copy = libc::fcntl(descriptor.as_raw_fd(), libc::F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
        let copy = OwnedFd::from_raw_fd(check(copy)?);
        command.pre_exec(move || check(libc::dup2(copy.as_raw_fd(), number)).map(drop));
    }
    Ok(())
}

/// Has the child see `name` as its own, whatever its file is called.
pub(crate) fn set_argv0(command: &mut Command, name: &str) {
    command.arg0(name);
}

/// The signal that killed a child, if one did.
pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Has the child lead a session of its own, so that it outlives the terminal.
pub(crate) fn detach(command: &mut Command) {
    // SAFETY: `setsid` may be called between a fork and an exec.
    unsafe { command.pre_exec(|| check(libc::setsid()).map(drop)) };
}

/// A copy of one of our standard streams, for a child. Most programs fail on a non-blocking one, so it is made to block.
pub(crate) fn share_stream(stream: impl AsFd) -> io::Result<OwnedFd> {
    fcntl_setfl(&stream, fcntl_getfl(&stream)? - OFlags::NONBLOCK)?;
    stream.as_fd().try_clone_to_owned()
}

/// Takes a descriptor that the parent passed, unless it has been taken. For the main thread only.
pub(crate) fn claim_descriptor(number: RawFd) -> Option<OwnedFd> {
    // SAFETY: all that this process owns is closed on exec, so a descriptor without that flag has no owner.
    unsafe {
        let is_inherited = number > 2 && libc::fcntl(number, libc::F_GETFD) == 0;
        (is_inherited && libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0)
            .then(|| OwnedFd::from_raw_fd(number))
    }
}

/// Waits for a child to end, and leaves it to be reaped: until then its number cannot go to another process.
pub(crate) fn await_end(pid: u32) -> Option<ExitStatus> {
    let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
    // SAFETY: the call only writes to `info`.
    let mut wait = || unsafe {
        libc::waitid(libc::P_PID, pid, info.as_mut_ptr(), libc::WEXITED | libc::WNOWAIT)
    };
    while check(wait()).is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {}
    // SAFETY: `info` is all zeros, or else describes a child.
    let (code, status) = unsafe { (info.assume_init().si_code, info.assume_init().si_status()) };
    match code {
        libc::CLD_EXITED => Some(ExitStatus::from_raw(status << 8)),
        libc::CLD_KILLED | libc::CLD_DUMPED => Some(ExitStatus::from_raw(status)),
        _ => None,
    }
}
