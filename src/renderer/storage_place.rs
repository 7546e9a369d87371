//! The `--storage` file, as the run's own process must know it, whoever writes it.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::links::Links;
use crate::browser::Storage;
use crate::platform::FileId;

pub(super) struct StoragePlace {
    path: Option<PathBuf>,
    /// The file that was there at the start. Each save makes another, and while this is open none gets its id.
    first: Option<File>,
    /// Whether the browser failed to write the file.
    pub is_unsaved: AtomicBool,
}

impl StoragePlace {
    pub fn of(storage: &Storage) -> Self {
        let path = storage.place().map(PathBuf::from);
        let first = path.as_ref().and_then(|path| File::open(path).ok());
        Self { path, first, is_unsaved: AtomicBool::new(false) }
    }

    pub fn is_file(&self) -> bool {
        self.path.is_some()
    }

    pub fn holds(&self, file: FileId) -> bool {
        let first = self.first.as_ref().and_then(|first| first.metadata().ok());
        [first.as_ref().map(FileId::of), self.path.as_ref().and_then(FileId::at)]
            .contains(&Some(file))
    }

    /// Says why saving fails. `None` says that a later save has made up for that.
    pub fn report(&self, why: Option<&str>, links: &Links) {
        self.is_unsaved.store(why.is_some(), SeqCst);
        links.note(why.unwrap_or("the storage has now been saved"));
    }
}
