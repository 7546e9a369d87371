//! Files that a command writes, and that must cost the user nothing else.
//!
//! Which files a script will read cannot be known before it runs. So an output is written beside its place, as a
//! *draft*, and takes that place only once it is whole and the run has not used the file that is there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, process};

use serde::{Deserialize, Serialize};

use crate::platform::FileId;

/// A path that was found writable before the work began. What it holds stays until the output is whole.
///
/// Give a clone to each run in [`Options::outputs`](crate::renderer::Options::outputs), so that a file that the run
/// opens is never replaced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutputFile {
    /// As the user wrote it, for messages.
    #[serde(with = "crate::platform::any_path")]
    name: PathBuf,
    /// Absolute, since a script may change the working folder, and past any symbolic link.
    #[serde(with = "crate::platform::any_path")]
    place: PathBuf,
    /// The file that was there at first.
    earlier: Option<FileId>,
    #[serde(skip)]
    was_used: Arc<AtomicBool>,
    /// Whether the run started a process, whose use of files cannot be seen.
    #[serde(skip)]
    may_be_used: Arc<AtomicBool>,
    /// A pipe or a device has nothing to lose, and is written directly.
    #[serde(skip)]
    stream: Option<Arc<File>>,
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
    /// The run started a process, and the file is no earlier output.
    #[error("writing {path} would overwrite a file that a child process may have used; remove it first", path = .0.display())]
    MaybeUsed(PathBuf),
}

/// An output while it is being written. Dropping it leaves everything as it was.
#[derive(Debug)]
pub struct Draft {
    output: OutputFile,
    file: Arc<File>,
    /// `None` for a stream, and once the draft is in its place.
    path: Option<PathBuf>,
}

impl OutputFile {
    /// Refuses a path that cannot be written, or that is one of `inputs` under any name. Nothing is changed.
    pub fn claim(name: &Path, inputs: &[PathBuf]) -> Result<Self, WriteError> {
        let unwritable = |cause| WriteError::Unwritable(name.to_owned(), cause);
        let metadata = fs::metadata(name).ok();
        let earlier = metadata.as_ref().map(FileId::of);
        let is_stream = metadata.is_some_and(|metadata| !metadata.is_file());
        let place = if is_stream { name.to_owned() } else { place_of(name).map_err(unwritable)? };
        let is_same = |input: &&PathBuf| match earlier {
            Some(id) => FileId::at(input) == Some(id),
            None => place_of(input).is_ok_and(|other| other == place),
        };
        if let Some(input) = inputs.iter().find(is_same).filter(|_| !is_stream) {
            return Err(WriteError::Clash(name.to_owned(), input.clone()));
        }
        let stream = match earlier.and_then(FileId::as_standard_output) {
            Some(standard) => Some(standard),
            None => Some(try_opening(&place, earlier.is_none()).map_err(unwritable)?)
                .filter(|_| is_stream),
        };
        let stream = stream.map(Arc::new);
        let (was_used, may_be_used) = Default::default();
        Ok(Self { name: name.to_owned(), place, earlier, was_used, may_be_used, stream })
    }

    /// Replaces the file with `content`, all or nothing.
    pub fn write(&self, content: &str) -> Result<(), WriteError> {
        let draft = self.draft(false).map_err(|cause| self.unwritable(cause))?;
        let written = draft.file().write_all(content.as_bytes());
        draft.finish(written)
    }

    /// Begins an output that is of use even if the process is killed. It grows in its place if nothing is there to
    /// lose, and otherwise beside it, as `NAME.PID.partial`.
    pub fn begin(&self) -> Result<Draft, WriteError> {
        let is_vacant = fs::metadata(&self.place).map_or(true, |metadata| metadata.len() == 0);
        self.draft(is_vacant).map_err(|cause| self.unwritable(cause))
    }

    /// Hears that the run has opened a file. Returns whether it is this one.
    pub(crate) fn note_use(&self, file: FileId) -> bool {
        let is_this = self.earlier == Some(file) && self.stream.is_none();
        self.was_used.fetch_or(is_this, Relaxed);
        is_this
    }

    /// Hears that the run has started a process. Only an earlier output of the same kind may now be replaced.
    pub(crate) fn note_child(&self) {
        self.may_be_used.store(true, Relaxed);
    }

    fn draft(&self, in_place: bool) -> io::Result<Draft> {
        let (file, path) = match &self.stream {
            Some(stream) => (stream.clone(), None),
            None if in_place => (Arc::new(File::create(&self.place)?), Some(self.place.clone())),
            None => self.create_partial().map(|(file, path)| (Arc::new(file), Some(path)))?,
        };
        Ok(Draft { output: self.clone(), file, path })
    }

    /// A file may be writable though its folder is not.
    fn create_partial(&self) -> io::Result<(File, PathBuf)> {
        let create = |path: PathBuf| {
            let path = path.with_added_extension(format!("{}.partial", process::id()));
            File::create_new(&path).map(|file| (file, path))
        };
        let elsewhere = env::temp_dir().join(format!("renderloop-{:x}", fastrand::u64(..)));
        let (file, path) =
            create(self.place.clone()).or_else(|cause| create(elsewhere).map_err(|_| cause))?;
        if let Ok(earlier) = fs::metadata(&self.place) {
            // Some file systems have no permissions.
            let _ = file.set_permissions(earlier.permissions());
        }
        Ok((file, path))
    }

    fn unwritable(&self, cause: io::Error) -> WriteError {
        WriteError::Unwritable(self.name.clone(), cause)
    }
}

impl Draft {
    /// Where the content goes.
    pub fn file(&self) -> Arc<File> {
        self.file.clone()
    }

    /// Puts the draft in its place, if all of it was `written`.
    pub fn finish(mut self, written: io::Result<()>) -> Result<(), WriteError> {
        let output = &self.output;
        written.map_err(|cause| output.unwritable(cause))?;
        let Some(path) = &self.path else { return Ok(()) };
        // A file that has appeared in the meantime is the script's.
        let is_new = output.earlier.is_none() && *path != output.place && output.place.exists();
        if is_new || output.was_used.load(Relaxed) {
            return Err(WriteError::Used(output.name.clone()));
        }
        if output.may_be_used.load(Relaxed)
            && !opening_of(path).starts_with(&opening_of(&output.place))
        {
            return Err(WriteError::MaybeUsed(output.name.clone()));
        }
        match fs::rename(path, &output.place) {
            Ok(()) => self.path = None,
            // The draft is on another file system, or the place is a mount.
            Err(_) => {
                _ = fs::copy(path, &output.place).map_err(|cause| output.unwritable(cause))?
            }
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There is nothing more to do about a failure.
        let _ = match &self.path {
            Some(path) if *path == self.output.place && self.output.earlier.is_some() => {
                self.file.set_len(0)
            }
            Some(path) => fs::remove_file(path),
            None => Ok(()),
        };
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

/// As much of a file as all outputs of one kind have in common.
fn opening_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(40).read_to_end(&mut bytes));
    bytes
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
