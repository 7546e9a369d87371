//! A trace on its way into a file that the user has named.

use super::TraceFile;
use crate::output_file::{Draft, OutputFile, WriteError};
use crate::platform::Blocking;

/// A trace that is written to an [`OutputFile`]. Dropping it unfinished leaves that file as it was.
pub struct TraceOutput {
    draft: Draft,
    file: TraceFile,
}

impl TraceOutput {
    /// Begins a trace that is of use even if the process is killed.
    pub fn begin(output: &OutputFile) -> Result<Self, WriteError> {
        let draft = output.begin()?;
        let file = TraceFile::new(Blocking(draft.file())).map_err(|it| output.unwritable(it))?;
        Ok(Self { draft, file })
    }

    /// Where the events go.
    pub fn sink(&self) -> TraceFile {
        self.file.clone()
    }

    /// Puts the trace in its place, if all of it was written.
    pub fn finish(self) -> Result<(), WriteError> {
        self.draft.finish(self.file.finish())
    }
}
