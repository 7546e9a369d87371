//! `localStorage`, as the browser peer keeps it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::protocol::StorageChange;
use crate::host::{ReadError, read_text};

/// A page's items, and the file that they came from, if any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Storage {
    items: BTreeMap<String, String>,
    file: Option<PathBuf>,
    is_changed: bool,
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
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(|cause| StorageError::Write(path.to_owned(), cause))?;
        let items = match read_text(&path.to_string_lossy(), Ok(file))?.trim() {
            "" => BTreeMap::new(),
            json => serde_json::from_str(json)
                .map_err(|cause| StorageError::Foreign(path.to_owned(), cause))?,
        };
        Ok(Self { items, file: Some(path.to_owned()), is_changed: false })
    }

    pub fn items(&self) -> Vec<(String, String)> {
        self.items.clone().into_iter().collect()
    }

    pub(super) fn apply(&mut self, change: StorageChange) {
        self.is_changed = true;
        match change {
            StorageChange::Set(key, value) => drop(self.items.insert(key, value)),
            StorageChange::Remove(key) => drop(self.items.remove(&key)),
            StorageChange::Clear => self.items.clear(),
        }
    }

    pub(super) fn save(&self) -> Result<(), StorageError> {
        let Some(path) = self.file.as_ref().filter(|_| self.is_changed) else { return Ok(()) };
        let json =
            serde_json::to_string_pretty(&self.items).expect("strings make valid JSON") + "\n";
        fs::write(path, json).map_err(|cause| StorageError::Write(path.clone(), cause))
    }
}
