//! What a script has used that no schedule varies.

use serde::{Deserialize, Serialize};

use crate::event_loop::Context;
use crate::event_loop::chooser::{Entry, Log, Sees};

/// What a program has read that the search does not vary, or not fully.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reads {
    /// Random numbers, which follow the seed.
    pub randomness: bool,
    /// The date or the time of day, which start at a fixed moment.
    pub calendar: bool,
    /// Elapsed time, which is tried in each order as far as the script uses it.
    pub clock: bool,
    /// Never set, since a script's own sockets are varied.
    pub sockets: bool,
    /// Memory or a `process.env` that it has shared, whose races are not explored. The search is then incomplete.
    pub shared_memory: bool,
    /// A long write that is half done, which is tried at one of the places where it can be cut. The search is then
    /// incomplete.
    pub half_written_file: bool,
    /// A file for which an asynchronous call races with another thread. The search is then incomplete.
    pub shared_files: bool,
    /// Child processes, which the sandbox refuses.
    pub children: bool,
    /// Never set, since a Node worker's output is varied.
    pub worker_output: bool,
    /// Never set, since the time of a response's body is varied.
    pub responses: bool,
    /// The chunks of a body, which are tried in a few ways only. The search is then incomplete.
    pub chunks: bool,
    /// Never set, since a Node worker's `online` event is varied.
    pub worker_online: bool,
}

impl Context {
    /// Logs that the script has used something which no schedule varies.
    pub(crate) fn note_use(&self, which: impl FnOnce(&mut Reads) -> &mut bool) {
        self.note(|| {
            let mut reads = Reads::default();
            *which(&mut reads) = true;
            reads
        });
    }
}

impl Reads {
    pub(crate) fn in_log(log: &Log) -> Self {
        log.entries().fold(Self::default(), |reads, entry| match entry {
            Entry::Note { note, .. } => note.downcast_ref().map_or(reads, |&it| reads.with(it)),
            Entry::Pause { step, .. } if step.sees == Sees::Clock => Self { clock: true, ..reads },
            _ => reads,
        })
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self {
            randomness: self.randomness || other.randomness,
            calendar: self.calendar || other.calendar,
            clock: self.clock || other.clock,
            sockets: self.sockets || other.sockets,
            shared_memory: self.shared_memory || other.shared_memory,
            half_written_file: self.half_written_file || other.half_written_file,
            shared_files: self.shared_files || other.shared_files,
            children: self.children || other.children,
            worker_output: self.worker_output || other.worker_output,
            responses: self.responses || other.responses,
            chunks: self.chunks || other.chunks,
            worker_online: self.worker_online || other.worker_online,
        }
    }
}
