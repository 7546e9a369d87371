//! Node's I/O: files, sockets, hashes and the terminal. The JavaScript faces are in `js/`.
//!
//! A [`System`] is everything that one run can reach, real or sandboxed, and its workers share it. [`Io`] is one
//! loop's side of that: its jobs in flight and its sockets.

mod buffers;
mod conflicts;
mod failure;
mod files;
pub(super) mod fs;
pub(super) mod hashes;
mod job;
mod jobs;
pub(super) mod net;
mod pool;
mod printing;
mod system;
pub(super) mod terminal;
mod values;

use std::cell::{Cell, OnceCell, RefCell};

use super::Node;
use crate::platform::files::RawMode;
use crate::script::Held;

pub(super) use conflicts::{Intent, Use};
pub(super) use files::OVERLAY_UMASK;
pub(crate) use system::System;

/// One loop's I/O. Each part costs nothing until a script uses it.
#[derive(Default)]
pub(crate) struct Io {
    jobs: OnceCell<jobs::Jobs>,
    sockets: OnceCell<net::Sockets>,
    forks: net::Forks,
    conflicts: conflicts::Conflicts,
    /// How many temporary folders it has asked for.
    temporaries: Cell<u64>,
    buffer_class: OnceCell<Held>,
    raw_mode: RefCell<Option<RawMode>>,
}

impl Io {
    pub(crate) fn has_used_the_pool(&self) -> bool {
        self.jobs.get().is_some()
    }
}

impl Node {
    /// Ends this loop's I/O. As in Node, the calls that were handed to the pool still take effect.
    pub(crate) fn finish_io(&self) {
        self.io.raw_mode.take();
        if let Some(sockets) = self.io.sockets.get() {
            sockets.abandon();
        }
        if let Some(jobs) = self.io.jobs.get() {
            self.finish_all_steps(self.signals.fatal.get().is_some());
            jobs.finish();
        }
        self.abandon_forks();
    }
}
