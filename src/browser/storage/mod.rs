//! `localStorage`, as the browser peer keeps it.

mod file;
mod saver;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::protocol::{JsString, StorageChange};
use crate::run::ReadError;
use file::StorageFile;
use saver::Saver;

pub(crate) type Items = BTreeMap<JsString, JsString>;
/// The last value that each key was given, or `None` if it was removed.
type Changes = BTreeMap<JsString, Option<JsString>>;

/// Saves a page's writes, if there is a file to keep them in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Storage {
    file: Option<StorageFile>,
    /// The keys that the page can see. Its `clear` removes no others.
    keys: BTreeSet<JsString>,
    #[serde(skip)]
    saver: Option<Saver>,
}

/// Why a file cannot keep `localStorage`.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// It cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It cannot be created or written.
    #[error("cannot write {path}: {cause}", path = .0.display(), cause = .1)]
    Write(PathBuf, io::Error),
    /// It holds something else, which is not to be overwritten.
    #[error("{path} is not a JSON object of strings: {cause}", path = .0.display(), cause = .1)]
    Foreign(PathBuf, serde_json::Error),
}

impl Storage {
    /// Reads the items in `path`, or creates it. A file that could not be saved to is refused now.
    pub fn open(path: &Path) -> Result<(Self, Items), StorageError> {
        if path == Path::new("/dev/null") {
            return Ok(Default::default());
        }
        let (file, items) = StorageFile::open(path)?;
        Ok((Self { file: Some(file), keys: items.keys().cloned().collect(), saver: None }, items))
    }

    /// The file's real path, until the peer has started.
    pub fn place(&self) -> Option<&Path> {
        self.file.as_ref().map(StorageFile::place)
    }

    /// Begins to save, if there is a file. Only then is `listener` made. It hears why saving has begun to fail, and
    /// `None` when it works again.
    pub(super) fn start<F>(&mut self, listener: impl FnOnce() -> F) -> io::Result<()>
    where
        F: Fn(Option<String>) + Send + 'static,
    {
        self.saver = self.file.take().map(|file| Saver::start(file, listener())).transpose()?;
        Ok(())
    }

    pub(super) fn apply(&mut self, change: StorageChange) {
        let Some(saver) = &self.saver else { return };
        match change {
            StorageChange::Set(key, value) => {
                self.keys.insert(key.clone());
                saver.add([(key, Some(value))]);
            }
            StorageChange::Remove(key) => saver.add(self.keys.take(&key).map(|key| (key, None))),
            StorageChange::Clear => {
                saver.add(std::mem::take(&mut self.keys).into_iter().map(|key| (key, None)))
            }
        }
    }

    /// Hears that the page has loaded the file, which is then no place to save to.
    pub(super) fn note_use(&self) {
        self.saver.iter().for_each(Saver::note_use);
    }

    /// Waits for a try at saving the changes so far.
    pub(super) fn flush(&self) {
        self.saver.iter().for_each(Saver::flush);
    }
}
