//! Operations that are one job for the pool but several calls to the file system.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Attribute, FileSystem, GivesUp, Open, fail};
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

/// Copies a file's bytes and its mode.
pub(crate) fn copy_file(
    files: &dyn FileSystem,
    from: &Path,
    to: &Path,
    is_exclusive: bool,
    gives_up: GivesUp,
) -> io::Result<()> {
    let source = Open::new(files.open(from, flags::O_RDONLY, 0)?);
    let stat = source.file.stat()?;
    if stat.is_dir() {
        return fail(errno::EISDIR);
    }
    let exclusive = if is_exclusive { flags::O_EXCL } else { 0 };
    let target =
        Open::new(files.open(to, flags::O_WRONLY | flags::O_CREAT | exclusive, stat.mode)?);
    let target_stat = target.file.stat()?;
    if target_stat.identity() == stat.identity() {
        return Ok(());
    }
    if target_stat.is_file() {
        target.file.truncate(0)?;
        target.file.set(Attribute::Mode(stat.mode))?;
    }
    let mut chunk = vec![0; 128 << 10];
    while stat.is_file() || !gives_up() {
        match source.read(&mut chunk, None, gives_up)? {
            0 => return Ok(()),
            count => target.write_all(&chunk[..count], None, gives_up)?,
        }
    }
    fail(errno::ECANCELED)
}
