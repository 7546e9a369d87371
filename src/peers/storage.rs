//! `localStorage`, as the browser peer keeps it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::host::protocol::StorageChange;
use crate::host::{OutputFile, ReadError, WriteError, read_text};
use crate::platform::FileId;

/// A page's items, and the file that they came from, if any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Storage {
    items: BTreeMap<String, String>,
    file: Option<OutputFile>,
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
        let unwritable = |cause| StorageError::Write(path.to_owned(), cause);
        if path == Path::new("/dev/null") {
            return Ok(Self::default());
        }
        if path.exists() && !path.is_file() {
            return Err(unwritable(io::Error::other("it is not a regular file")));
        }
        let file = File::options().read(true).append(true).create(true).open(path);
        let items = parse(&read_text(&path.to_string_lossy(), Ok(file.map_err(unwritable)?))?)
            .map_err(|cause| StorageError::Foreign(path.to_owned(), cause))?;
        let file = OutputFile::claim(path, &[]).map_err(|error| match error {
            WriteError::Unwritable(_, cause) => unwritable(cause),
            other => unwritable(io::Error::other(other)),
        })?;
        Ok(Self { items, file: Some(file), is_changed: false })
    }

    pub fn file(&self) -> Option<&OutputFile> {
        self.file.as_ref()
    }

    /// Hears that the page has loaded a file, which is then no place to save to.
    pub(super) fn note_use(&self, file: FileId) {
        self.file.iter().for_each(|own| _ = own.note_use(file));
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

    /// Tries once to write the changes so far.
    pub(super) fn save(&mut self) -> Result<(), WriteError> {
        let is_changed = std::mem::take(&mut self.is_changed);
        let Some(file) = self.file.as_ref().filter(|_| is_changed) else { return Ok(()) };
        file.write(
            &(serde_json::to_string_pretty(&self.items).expect("strings make valid JSON") + "\n"),
        )
    }
}

fn parse(json: &str) -> serde_json::Result<BTreeMap<String, String>> {
    if json.trim().is_empty() { Ok(BTreeMap::new()) } else { serde_json::from_str(json) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(64))]

        #[test]
        fn what_is_saved_opens_whole(items: BTreeMap<String, String>) {
            let file = tempfile::NamedTempFile::new().unwrap();
            let mut storage = Storage::open(file.path()).unwrap();
            items.clone().into_iter().for_each(|(key, value)| storage.apply(StorageChange::Set(key, value)));
            storage.save().unwrap();
            prop_assert_eq!(Storage::open(file.path()).unwrap().items, items);
        }

        #[test]
        fn a_file_that_was_cut_short_is_refused(items: BTreeMap<String, String>, cut: prop::sample::Index) {
            let json = serde_json::to_string(&items).unwrap();
            let kept = json.floor_char_boundary(1 + cut.index(json.len() - 1));
            prop_assert!(parse(&json[..kept]).is_err());
        }
    }
}
