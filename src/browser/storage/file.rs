//! A storage file, which several runs may share.
//!
//! A save locks the file, reads it, changes only the keys that this run wrote, and renames the result over it. The lock
//! stays with the file that was replaced, so whoever gets a lock checks that its file is still the one in place.

use std::fs::File;
use std::fs::TryLockError::{Error as LockError, WouldBlock};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use super::format::{Lines, Origins, line_of, lines_of, parse, to_json};
use super::{Changes, StorageError};
use crate::output_file::Replacement;
use crate::platform::FileId;
use crate::run::{Program, read_bytes};

/// No save holds the lock for this long.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct StorageFile {
    /// As the user wrote it, for messages.
    #[serde(with = "crate::platform::any_path")]
    name: PathBuf,
    /// Absolute, and past any symbolic link.
    #[serde(with = "crate::platform::any_path")]
    place: PathBuf,
    #[serde(skip)]
    saves: Option<Saves>,
}

/// What this run's saves did, since another run last made one.
struct Saves {
    before: Vec<u8>,
    after: Vec<u8>,
    /// Those of `after`, so that the next save encodes only what it changes.
    lines: Lines,
}

impl StorageFile {
    pub fn open(name: &Path) -> Result<(Self, Origins), StorageError> {
        let mut file = Self { name: name.to_owned(), place: name.to_owned(), saves: None };
        let (_lock, content) = file.lock_and_read()?;
        file.place = name.canonicalize().map_err(|cause| file.unwritable(cause))?;
        let items = file.parse(&content)?;
        file.check_place().map_err(|cause| file.unwritable(cause))?;
        Ok((file, items))
    }

    pub fn place(&self) -> &Path {
        &self.place
    }

    /// Merges `changes` into the file, all or nothing.
    pub fn save(&mut self, changes: &Changes) -> Result<(), StorageError> {
        if changes.is_empty() {
            return Ok(());
        }
        let (_lock, before) = self.lock_and_read()?;
        let mut lines = match &self.saves {
            Some(saves) if saves.after == before => saves.lines.clone(),
            _ => lines_of(&self.parse(&before)?),
        };
        for (key, value) in changes {
            match value {
                Some(value) => lines.insert(key.clone(), line_of(&key.1, value)),
                None => lines.remove(key),
            };
        }
        let after = to_json(&lines).into_bytes();
        self.replace(&after).map_err(|cause| self.unwritable(cause))?;
        let earlier = self.saves.take().filter(|saves| saves.after == before);
        let before = earlier.map_or(before, |saves| saves.before);
        self.saves = Some(Saves { before, after, lines });
        Ok(())
    }

    /// For a file that has turned out to be one of the page's own. Takes back the saves so far, unless another
    /// run's came after them, and fails if the page has written anything.
    pub fn give_up(&mut self, changes: &Changes) -> Result<(), StorageError> {
        if let Some(saves) = &self.saves {
            let (_lock, content) = self.lock_and_read()?;
            if content == saves.after {
                self.replace(&saves.before).map_err(|cause| self.unwritable(cause))?;
            }
        } else if changes.is_empty() {
            return Ok(());
        }
        let why = "that would overwrite a file that the run used, so it is left as it is";
        Err(self.unwritable(io::Error::other(why)))
    }

    fn check_place(&self) -> io::Result<()> {
        if FileId::at(&self.place).and_then(FileId::as_standard_output).is_some() {
            return Err(io::Error::other("stdout or stderr goes there too"));
        }
        Replacement::rehearse(&self.place)
    }

    fn lock_and_read(&self) -> Result<(File, Vec<u8>), StorageError> {
        let file = self.lock().map_err(|cause| self.unwritable(cause))?;
        let content = read_bytes(&self.name.to_string_lossy(), Ok(&file))?;
        Ok((file, content))
    }

    fn lock(&self) -> io::Result<File> {
        if self.place.exists() && !self.place.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let start = Instant::now();
        while start.elapsed() < LOCK_PATIENCE {
            let file = File::options().read(true).append(true).create(true).open(&self.place)?;
            match file.try_lock() {
                Ok(()) if FileId::at(&self.place) == Some(FileId::of(&file.metadata()?)) => {
                    return Ok(file);
                }
                Ok(()) => {}
                Err(WouldBlock) => thread::sleep(Duration::from_millis(1)),
                Err(LockError(cause)) => return Err(cause),
            }
        }
        Err(io::Error::new(ErrorKind::TimedOut, "another process keeps it locked"))
    }

    fn replace(&self, content: &[u8]) -> io::Result<()> {
        if content.len() as u64 > Program::MAX_BYTES {
            let limit = ByteSize(Program::MAX_BYTES);
            return Err(io::Error::other(format!("it would be larger than the limit of {limit}")));
        }
        let replacement = Replacement::new(&self.place)?;
        (&*replacement.file).write_all(content)?;
        replacement.file.sync_data()?;
        replacement.commit()
    }

    fn parse(&self, content: &[u8]) -> Result<Origins, StorageError> {
        parse(content).map_err(|cause| StorageError::Foreign(self.name.clone(), cause))
    }

    fn unwritable(&self, cause: io::Error) -> StorageError {
        StorageError::Write(self.name.clone(), cause)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn set(key: &str) -> Changes {
        [(("http://a.test".into(), key.into()), Some("".into()))].into()
    }

    #[test]
    fn saves_at_the_same_time_keep_each_others_keys() {
        let place = tempfile::NamedTempFile::new().unwrap();
        thread::scope(|scope| {
            for run in 0..4 {
                let (mut file, _) = StorageFile::open(place.path()).unwrap();
                scope.spawn(move || {
                    (0..10).for_each(|key| file.save(&set(&format!("{run} {key}"))).unwrap())
                });
            }
        });
        assert_eq!(StorageFile::open(place.path()).unwrap().1["http://a.test"].len(), 40);
    }

    #[test]
    fn giving_up_takes_back_this_runs_saves_and_no_others() {
        let place = tempfile::NamedTempFile::new().unwrap();
        let [mut ours, mut theirs] = [(); 2].map(|()| StorageFile::open(place.path()).unwrap().0);
        theirs.save(&set("theirs")).unwrap();
        let before = fs::read(&place).unwrap();
        ["a", "b"].iter().for_each(|key| ours.save(&set(key)).unwrap());
        assert!(ours.give_up(&Changes::new()).is_err());
        assert_eq!(fs::read(&place).unwrap(), before);
    }
}
