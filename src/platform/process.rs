//! For a program that is to behave as Node does towards its parent, as the `renderloop` binary does.
//!
//! These concern the whole process, so a renderer calls none of them by itself.
#![allow(unsafe_code)]

pub use libc::{SIGHUP, SIGINT, SIGTERM};
use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};

pub use super::blocking::Blocking;
pub use super::signals::{die_of, is_ignored, reset_signals};

/// Raises the limit on open descriptors as far as the process may. The usual 1,024 is a hundred links.
pub fn allow_many_descriptors() {
    let Rlimit { current: Some(current), maximum } = getrlimit(Nofile) else { return };
    // macOS states no maximum, and yet refuses a high limit.
    let mut wanted = maximum.unwrap_or(1 << 20);
    while wanted > current && setrlimit(Nofile, Rlimit { current: Some(wanted), maximum }).is_err()
    {
        wanted /= 2;
    }
}
