//! Operations that are one job for the pool but several calls to the file system.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Attribute, FileSystem, GivesUp, Open, Stat, fail};
use crate::platform::{errno, flags};

/// Makes a folder whose name is `prefix` and six characters that follow from `seed`.
pub(crate) fn make_temporary_directory(
    files: &dyn FileSystem,
    prefix: &Path,
    seed: u64,
) -> io::Result<PathBuf> {
    let mut random = fastrand::Rng::with_seed(seed);
    loop {
        let mut name = prefix.as_os_str().to_owned();
        name.push((0..6).map(|_| random.alphanumeric()).collect::<String>());
        match files.mkdir(name.as_ref(), 0o700) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return result.map(|()| name.into()),
        }
    }
}

/// The copying of a file's bytes and its mode, once both files are open.
pub(crate) struct Copying {
    source: Open,
    pub target: Open,
    /// How many bytes are left, if the source is a regular file.
    pub left: Option<u64>,
    pub copied: usize,
}

impl Copying {
    pub fn open_source(files: &dyn FileSystem, path: &Path) -> io::Result<(Open, Stat)> {
        let source = Open::new(files.open(path, flags::O_RDONLY, 0)?);
        let stat = source.file.stat()?;
        if stat.is_dir() { fail(errno::EISDIR) } else { Ok((source, stat)) }
    }

    /// Opens and empties the target.
    pub fn begin(
        files: &dyn FileSystem,
        (source, stat): (Open, Stat),
        path: &Path,
        flags: i32,
    ) -> io::Result<Self> {
        let target = Open::new(files.open(path, flags & !flags::O_TRUNC, stat.mode)?);
        let target_stat = target.file.stat()?;
        if target_stat.identity() == stat.identity() {
            return Ok(Self { source, target, left: Some(0), copied: 0 });
        }
        if target_stat.is_file() {
            target.file.truncate(0)?;
            target.file.set(Attribute::Mode(stat.mode))?;
        }
        Ok(Self { source, target, left: stat.is_file().then_some(stat.size), copied: 0 })
    }

    /// Copies up to `most` bytes, and says whether that was the end.
    pub fn copy(&mut self, most: usize, gives_up: GivesUp) -> io::Result<bool> {
        match self.left {
            Some(0) => return Ok(true),
            None if gives_up() => return fail(errno::ECANCELED),
            _ => {}
        }
        let mut chunk = vec![0; self.left.map_or(most, |left| left.min(most as u64) as usize)];
        let count = self.source.read(&mut chunk, None, gives_up)?;
        if count > 0 {
            self.target.write_all(&chunk[..count], None, gives_up)?;
        }
        self.left = self.left.map(|left| left - count as u64);
        self.copied += count;
        Ok(count == 0 || self.left == Some(0))
    }
}
