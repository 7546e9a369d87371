//! The storage of every origin, as the browser keeps it.

mod file;
mod format;
mod saver;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::protocol::{JsString, StorageArea, StorageAreas, StorageChange, StorageKind};
use crate::run::ReadError;
use file::StorageFile;
use saver::Saver;

/// An [area's key](StorageArea::key), and an item's.
type Key = (String, JsString);
/// The last value that each item was given, or `None` if it was removed.
type Changes = BTreeMap<Key, Option<JsString>>;

/// Follows the pages' writes, and saves those to `localStorage` if there is a file to keep them in.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Storage {
    file: Option<StorageFile>,
    /// What the pages can see. A `clear` removes no more than that from a file that other runs share.
    areas: StorageAreas,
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
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        if path == Path::new("/dev/null") {
            return Ok(Default::default());
        }
        let (file, origins) = StorageFile::open(path)?;
        let areas = origins.into_iter().map(|(key, items)| (StorageArea::local(&key), items));
        Ok(Self { file: Some(file), areas: areas.collect(), saver: None })
    }

    pub fn areas(&self) -> &StorageAreas {
        &self.areas
    }

    /// Those that the renderer for `site` may see.
    pub fn areas_of(&self, site: &str) -> StorageAreas {
        let own = self.areas.iter().filter(|(area, _)| area.site().as_deref() == Some(site));
        own.map(|(area, items)| (area.clone(), items.clone())).collect()
    }

    /// For comparing runs: a line for each item, under the name of each area that has any. All cookies are one part.
    pub fn describe(&self) -> impl Iterator<Item = (String, String)> {
        let mut parts = BTreeMap::<String, Vec<String>>::new();
        for (area, items) in &self.areas {
            for (key, value) in items {
                let (part, line) = match area.kind {
                    StorageKind::Cookies => {
                        ("cookies".to_owned(), value.to_string().lines().take(1).collect())
                    }
                    _ => (area.to_string(), format::line_of(key, value)),
                };
                parts.entry(part).or_default().push(line);
            }
        }
        parts.get_mut("cookies").into_iter().for_each(|lines| lines.sort());
        parts.into_iter().map(|(part, lines)| (part, lines.join("\n")))
    }

    pub fn end_session(&mut self, tab: &str) {
        self.areas.retain(|area, _| !matches!(&area.kind, StorageKind::Session(it) if it == tab));
    }

    /// The file's real path, until the peer has started.
    pub fn place(&self) -> Option<&Path> {
        self.file.as_ref().map(StorageFile::place)
    }

    /// Begins to save, if there is a file. Only then is `listener` made. It hears why saving has begun to fail, and
    /// `None` when it works again.
    pub fn start<F>(&mut self, listener: impl FnOnce() -> F) -> io::Result<()>
    where
        F: Fn(Option<String>) + Send + 'static,
    {
        self.saver = self.file.take().map(|file| Saver::start(file, listener())).transpose()?;
        Ok(())
    }

    pub fn apply(&mut self, area: StorageArea, change: StorageChange) {
        let saver = self.saver.as_ref().filter(|_| area.kind == StorageKind::Local);
        let items = self.areas.entry(area.clone()).or_default();
        let save = |key, value| saver.inspect(|it| it.add((area.key.clone(), key), value));
        match change {
            StorageChange::Set(key, value) => {
                items.insert(key.clone(), value.clone());
                save(key, Some(value));
            }
            StorageChange::Remove(key) => _ = items.remove(&key).map(|_| save(key, None)),
            StorageChange::Clear => {
                let keys = std::mem::take(items).into_keys();
                saver.inspect(|it| it.remove_all(keys.map(|key| (area.key.clone(), key))));
            }
        }
    }

    /// Hears that the page has loaded the file, which is then no place to save to.
    pub fn note_use(&self) {
        self.saver.iter().for_each(Saver::note_use);
    }

    /// Waits for a try at saving the changes so far.
    pub fn flush(&self) {
        self.saver.iter().for_each(Saver::flush);
    }
}
