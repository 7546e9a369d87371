//! Signals: their numbers, sending them, and what they do to this process.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::{io, ptr};

use libc::{SIG_DFL, SIG_IGN, c_int};
pub(crate) use libc::{
    SIGABRT, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGPIPE, SIGSTOP, SIGTERM, SIGTSTP, SIGTTIN,
    SIGTTOU, SIGURG, SIGWINCH, SIGXFSZ,
};

#[cfg(feature = "lab")]
pub(crate) use libc::SIGKILL;

use super::constants::named;

/// Each signal by name. Of two names for one number, the usual one comes first.
pub(crate) const NAMED: &[(&str, i32)] = named! {
    SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE SIGALRM
    SIGTERM SIGCHLD
    #[cfg(target_os = "linux")] SIGSTKFLT
    SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGIO
    #[cfg(target_os = "linux")] SIGPOLL
    #[cfg(target_os = "linux")] SIGPWR
    #[cfg(target_os = "macos")] SIGINFO
    SIGSYS
};

/// The highest signal number.
pub(crate) const LAST: i32 = if cfg!(target_os = "linux") { 64 } else { 31 };

/// The signals that every system has. Higher numbers differ, and the C library keeps some for itself.
const STANDARD_SIGNALS: std::ops::RangeInclusive<c_int> = 1..=31;

pub(crate) fn send(pid: i32, signal: i32) -> io::Result<()> {
    // SAFETY: the call touches no memory of ours.
    if unsafe { libc::kill(pid, signal) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Whether a program can listen for a signal and then carry on.
pub(crate) fn can_be_caught(signal: i32) -> bool {
    !signal_hook::consts::FORBIDDEN.contains(&signal)
}

/// Undoes the blocking and ignoring of signals that the process has inherited. An ignored `SIGCHLD`, for one, would
/// hide how each child ended. `SIGHUP` stays as it is, for `nohup`.
///
/// A write to a closed pipe, or past the limit on file size, then fails and does not kill.
/// Call this before any thread starts, since each has its own mask.
pub fn reset_signals() {
    extern "C" fn do_nothing(_: c_int) {}

    unblock_all();
    for signal in STANDARD_SIGNALS {
        if ![SIGHUP, SIGPIPE].contains(&signal) && is_ignored(signal) {
            restore_default(signal);
        }
    }
    // Children would inherit `SIG_IGN`, but not a handler.
    // SAFETY: a handler that does nothing may run at any moment.
    unsafe { libc::signal(SIGXFSZ, do_nothing as extern "C" fn(c_int) as libc::sighandler_t) };
}

/// Ends the process as `signal` does when nothing catches it. A shell stops its loop or its script only for a command
/// that died of Ctrl-C, and not for one that exited with 130.
pub fn die_of(signal: i32) -> ! {
    restore_default(signal);
    unblock_all();
    // SAFETY: neither call touches our memory.
    unsafe {
        libc::raise(signal);
        // The first process of a container survives every signal that it does not catch.
        libc::_exit(128 + signal)
    }
}

/// Whether the process ignores a signal, as it does `SIGHUP` under `nohup`.
pub fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: the call only writes to `action`, for which all zeros is valid should it fail.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == SIG_IGN
    }
}

fn restore_default(signal: c_int) {
    // SAFETY: this installs no code of ours.
    unsafe { libc::signal(signal, SIG_DFL) };
}

fn unblock_all() {
    let mut none = MaybeUninit::uninit();
    // SAFETY: the first call fills the set that the second reads.
    unsafe {
        libc::sigemptyset(none.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
    }
}
