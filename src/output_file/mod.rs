//! Traces and reports, which must cost the user nothing else.
//!
//! Which files a script will use cannot be known before it runs. So an output is written beside its place, as a
//! *draft*, and takes that place only once it is whole and the run has not used the file that is there.
//!
//! A trace should outlive a kill, so its draft takes a free place *early*. It moves out again before the script or a
//! child process can meet it there.

mod earlier_output;
mod replacement;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::platform::{Blocking, FileId};
use earlier_output::is_replaceable;
pub(crate) use replacement::Replacement;

/// A path that was found writable before the work began. What it holds stays until the output is whole.
///
/// Give a clone to each run in [`Options::outputs`](crate::renderer::Options::outputs), so that a file that the run
/// opens is never replaced.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// As the user wrote it, for messages.
    name: PathBuf,
    /// Absolute, since a script may change the working folder, and past any symbolic link.
    place: PathBuf,
    /// The file that was there at first.
    earlier: Option<FileId>,
    was_used: Arc<AtomicBool>,
    early: Arc<Mutex<Option<EarlyDraft>>>,
    /// A pipe or a device has nothing to lose, and is written directly.
    stream: Option<Arc<File>>,
}

/// A draft that is in its place before it is whole.
#[derive(Debug)]
struct EarlyDraft {
    id: FileId,
    /// Where it came from.
    beside: PathBuf,
}

/// Why an output was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The system refused.
    #[error("cannot write {path}: {cause}", path = .0.display(), cause = .1)]
    Unwritable(PathBuf, io::Error),
    /// The output is another name for this file.
    #[error("writing {output} would overwrite {input}", output = .0.display(), input = .1.display())]
    Clash(PathBuf, PathBuf),
    /// The run opened the file that was to be replaced.
    #[error("writing {path} would overwrite a file that the run used, so it is left as it is", path = .0.display())]
    Used(PathBuf),
    /// The file holds something of the user's.
    #[error("writing {path} would overwrite a file that is no earlier trace or report; name another, or remove it first", path = .0.display())]
    Foreign(PathBuf),
}

/// An output while it is being written. Dropping it leaves everything as it was.
#[derive(Debug)]
pub(crate) struct Draft {
    output: OutputFile,
    file: Arc<File>,
    /// `None` for a stream.
    replacement: Option<Replacement>,
}

impl OutputFile {
    /// Refuses a path that cannot be written, that is one of `inputs` under any name, or that holds anything but an
    /// earlier trace or report. Nothing is changed.
    pub fn claim(name: &Path, inputs: &[PathBuf]) -> Result<Self, WriteError> {
        let unwritable = |cause| WriteError::Unwritable(name.to_owned(), cause);
        let metadata = fs::metadata(name).ok();
        let earlier = metadata.as_ref().map(FileId::of);
        let is_stream = metadata.is_some_and(|metadata| !metadata.is_file());
        let place = if is_stream { name.to_owned() } else { place_of(name).map_err(unwritable)? };
        Self::refuse_clash(name, inputs)?;
        let stream = match earlier.and_then(FileId::as_standard_output) {
            Some(standard) => Some(standard),
            None => Some(try_opening(&place, earlier.is_none()).map_err(unwritable)?)
                .filter(|_| is_stream),
        };
        if earlier.is_some() && stream.is_none() && !is_replaceable(&place).map_err(unwritable)? {
            return Err(WriteError::Foreign(name.to_owned()));
        }
        let stream = stream.map(Arc::new);
        let (was_used, early) = Default::default();
        Ok(Self { name: name.to_owned(), place, earlier, was_used, early, stream })
    }

    /// Refuses a file to write that is one of `inputs` under any name. Neither need exist.
    pub fn refuse_clash(name: &Path, inputs: &[PathBuf]) -> Result<(), WriteError> {
        let is_same = |input: &&PathBuf| match fs::metadata(name) {
            Ok(metadata) => metadata.is_file() && FileId::at(input) == Some(FileId::of(&metadata)),
            Err(_) => place_of(name).is_ok_and(|place| place_of(input).ok() == Some(place)),
        };
        let clash = inputs.iter().find(is_same);
        clash.map_or(Ok(()), |input| Err(WriteError::Clash(name.to_owned(), input.clone())))
    }

    /// Replaces the file with `content`, all or nothing.
    pub fn write(&self, content: &str) -> Result<(), WriteError> {
        let draft = self.draft().map_err(|cause| self.unwritable(cause))?;
        let written = Blocking(draft.file()).write_all(content.as_bytes());
        draft.finish(written)
    }

    /// Begins an output that is of use even if the process is killed. It grows in its place while that is free, and
    /// otherwise beside it, as `NAME.PID.partial`.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))]
    pub(crate) fn begin(&self) -> Result<Draft, WriteError> {
        let draft = self.draft().map_err(|cause| self.unwritable(cause))?;
        if let Some(Replacement { path, .. }) = &draft.replacement
            && !self.place.exists()
            && let Some(id) = FileId::at(path)
            && fs::rename(path, &self.place).is_ok()
        {
            *self.early.lock() = Some(EarlyDraft { id, beside: path.clone() });
        }
        Ok(draft)
    }

    /// Hears that the run has opened a file.
    pub(crate) fn note_use(&self, file: FileId) {
        let is_this = self.earlier == Some(file) && self.stream.is_none();
        self.was_used.fetch_or(is_this || self.is_early(file), Relaxed);
    }

    /// Frees the place if `file`, which the script is about to name, is the draft there.
    pub(crate) fn make_way_at(&self, file: FileId) {
        if self.is_early(file) {
            self.make_way();
        }
    }

    /// Frees the place if it is in `folder`, which the script is about to list.
    pub(crate) fn make_way_in(&self, folder: FileId) {
        if self.place.parent().and_then(FileId::at) == Some(folder) {
            self.make_way();
        }
    }

    /// Moves the draft out of its place, if it is there early.
    pub(crate) fn make_way(&self) {
        // Held until the place is free, since another of the script's threads may be on its way there.
        let mut early = self.early.lock();
        if let Some(EarlyDraft { id, beside }) = early.take()
            && FileId::at(&self.place) == Some(id)
        {
            // If this fails, `finish` finds the place taken.
            let _ = fs::rename(&self.place, beside);
        }
    }

    fn is_early(&self, file: FileId) -> bool {
        self.early.lock().as_ref().is_some_and(|early| early.id == file)
    }

    fn draft(&self) -> io::Result<Draft> {
        let (file, replacement) = match &self.stream {
            Some(stream) => (stream.clone(), None),
            None => Replacement::new(&self.place).map(|new| (new.file.clone(), Some(new)))?,
        };
        Ok(Draft { output: self.clone(), file, replacement })
    }

    pub(crate) fn unwritable(&self, cause: io::Error) -> WriteError {
        WriteError::Unwritable(self.name.clone(), cause)
    }
}

impl Draft {
    /// Where the content goes.
    pub fn file(&self) -> Arc<File> {
        self.file.clone()
    }

    /// Puts the draft in its place, if all of it was `written`.
    pub fn finish(self, written: io::Result<()>) -> Result<(), WriteError> {
        let output = &self.output;
        written.map_err(|cause| output.unwritable(cause))?;
        let Some(replacement) = &self.replacement else { return Ok(()) };
        output.make_way();
        // A file that has appeared or changed in the meantime is the script's, or its child's.
        let is_taken = output.place.exists()
            && (output.earlier.is_none() || !is_replaceable(&output.place).unwrap_or(false));
        if is_taken || output.was_used.load(Relaxed) {
            return Err(WriteError::Used(output.name.clone()));
        }
        replacement.commit_or_overwrite().map_err(|cause| output.unwritable(cause))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The replacement then removes it.
        self.output.make_way();
    }
}

/// Opens a file for writing, and leaves it as it was. One that `is_new` is removed again.
fn try_opening(place: &Path, is_new: bool) -> io::Result<File> {
    let file = File::options().append(true).create_new(is_new).open(place)?;
    if is_new {
        fs::remove_file(place)?;
    }
    Ok(file)
}

/// The real path of a file that need not exist.
fn place_of(name: &Path) -> io::Result<PathBuf> {
    let missing = match name.canonicalize() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => cause,
        found => return found,
    };
    let name = std::path::absolute(name)?;
    let is_folder = name.as_os_str().as_encoded_bytes().ends_with(b"/");
    let (Some(folder), Some(file), false) = (name.parent(), name.file_name(), is_folder) else {
        return Err(missing);
    };
    match fs::read_link(&name) {
        Ok(target) => place_of(&folder.join(target)),
        Err(_) => Ok(folder.canonicalize()?.join(file)),
    }
}
