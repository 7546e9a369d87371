//! The steps in which a script changes files.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

/// Is told of each step before it is taken, on the thread that takes it. `Break` means that the process has died
/// there: the step is not taken, and its call fails.
pub(crate) type OnFileStep = Arc<dyn Fn(FileStep<'_>) -> ControlFlow<()> + Send + Sync>;

/// A change to a file that neither a signal nor another call can divide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileStep<'a> {
    /// As the script named it.
    pub path: &'a Path,
    pub change: FileChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "lab"), allow(dead_code))]
pub(crate) enum FileChange {
    /// Opens the file in a way that may create it or empty it.
    Open,
    /// Writes the first piece of a write, or all of a short one.
    Write { is_file_empty: bool },
    /// Writes a later piece.
    WriteMore,
    /// A system call that is a single step, by its name.
    Call(&'static str),
}

impl fmt::Display for FileStep<'_> {
    /// Names the moment at which the step is announced.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match self.change {
            FileChange::Open => write!(f, "before opening {path}"),
            FileChange::Write { .. } => write!(f, "before a write to {path}"),
            FileChange::WriteMore => write!(f, "halfway through a write to {path}"),
            FileChange::Call(name) => write!(f, "before {name} of {path}"),
        }
    }
}
