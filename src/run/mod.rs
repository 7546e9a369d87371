//! A run, as every host and process sees it: the program, its settings, and how it ended.
//!
//! A host is handed a loop and its [`Settings`], runs one [`Program`] on it, and says how that went in an [`Exit`].

mod duration;
mod file_steps;
mod program;
mod signals;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::event_loop::Report;
use crate::output_file::OutputFile;
use crate::script;
use crate::trace::Location;
pub use duration::{DurationError, parse_duration};
pub(crate) use file_steps::{FileChange, FileStep, OnFileStep};
pub use program::{
    Origin, PageBytes, Program, ProgramKind, ReadError, decode_text, read_bytes, read_text,
};
pub(crate) use signals::Signals;

/// The runtime whose order and APIs a program gets.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// A page in Chromium.
    #[default]
    Browser,
    /// Today's Node.
    Node,
    /// Node 10, where microtasks wait for the end of a batch.
    Node10,
}

impl Host {
    /// Every host.
    pub const ALL: [Host; 3] = [Host::Browser, Host::Node, Host::Node10];
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Host::Browser => "browser",
            Host::Node => "node",
            Host::Node10 => "node10",
        })
    }
}

/// What a script may reach outside the renderer. A page can only read its site, which is empty when sealed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Access {
    /// The user's files, sockets, environment and stdin, as with Node.
    #[default]
    Full,
    /// For reruns: files are read, but writes go to an overlay, sockets are simulated and stdin is empty.
    Overlay,
    /// For a stranger's script: like `Overlay`, with no real files and an empty environment.
    Sealed,
}

impl Access {
    /// This, or less if that is needed for a rerun to change nothing.
    #[must_use]
    pub fn sandboxed(self) -> Self {
        if self == Self::Full { Self::Overlay } else { self }
    }
}

/// What a host needs to know about a run. Each worker takes a clone.
#[derive(Clone)]
pub(crate) struct Settings {
    pub host: Host,
    /// Node runs this. A page takes its source from the browser peer's `Navigation` instead.
    pub program: Program,
    /// The words after `--`: `process.argv` without the program and the script.
    pub args: Vec<String>,
    /// Seeds `Math.random`. Always set on the virtual clock.
    pub seed: Option<u64>,
    /// The bytes that scripts may allocate.
    pub memory_limit: usize,
    pub access: Access,
    /// What must hear of each file that the script opens.
    pub outputs: Vec<OutputFile>,
    pub on_file_step: Option<OnFileStep>,
    pub signals: Signals,
    pub output: script::Output,
    /// Whether the main thread's heap is left for the process's exit to free.
    pub leak_heap: bool,
    /// Whether this executable can stand in for Node in a child process.
    pub spawns_self: bool,
    pub unsupported: script::Unsupported,
    /// Whether the run will be compared with others.
    pub is_compared: bool,
}

impl Settings {
    pub fn engine_options(&self) -> script::Options {
        let Self { memory_limit, seed, leak_heap, is_compared, .. } = *self;
        script::Options {
            output: self.output.clone(),
            memory_limit,
            seed,
            leak_heap,
            unsupported: self.unsupported.clone(),
            is_compared,
            ..Default::default()
        }
    }
}

/// How a program ended, in its host's own view. The renderer overrides the code after a signal or a limit.
#[derive(Debug)]
pub(crate) struct Exit {
    /// 0, 1 after an uncaught error, or a Node script's own code.
    pub code: i32,
    /// It has reported an error that nothing caught.
    pub has_uncaught_error: bool,
    /// The signal with which a Node script ended itself.
    pub signal: Option<i32>,
    pub report: Report,
    /// The line at which a script was interrupted.
    pub halted_at: Option<Location>,
    /// What a Node script changed in its sandbox.
    pub written: Vec<(PathBuf, Written)>,
    /// The unusual permissions that it gave to files there.
    pub modes: Vec<(PathBuf, u32)>,
    /// The writes, buffers and messages that a Node script abandoned.
    pub unfinished: Vec<String>,
    /// What a compared page left in its document and its storage.
    pub page_state: BTreeMap<String, String>,
}

impl Exit {
    pub fn new(code: i32, report: Report, halted_at: Option<Location>) -> Self {
        Self {
            code,
            has_uncaught_error: false,
            signal: None,
            report,
            halted_at,
            written: Vec::new(),
            modes: Vec::new(),
            unfinished: Vec::new(),
            page_state: BTreeMap::new(),
        }
    }
}

/// What a sandboxed run left at a path, where that differs from the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written {
    /// A file with these bytes.
    File(Vec<u8>),
    /// A new folder.
    Directory,
    /// A symbolic link with this target.
    Link(PathBuf),
    /// The real file or folder at that other path, renamed or linked.
    From(PathBuf),
    /// Nothing, where the disk has something.
    Removed,
}
