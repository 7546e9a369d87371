//! The user's real files.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, FileType, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{self as unix, DirBuilderExt, FileExt, FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::{Attribute, File, FileSystem, Follow, Stat, Timestamp, fail};
use crate::platform::files as platform;

pub(crate) struct Disk;

impl FileSystem for Disk {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>> {
        Ok(Box::new(platform::open(path, flags | libc::O_NONBLOCK, mode)?))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        fs::metadata(path).map(Stat::from)
    }

    fn lstat(&self, path: &Path) -> io::Result<Stat> {
        fs::symlink_metadata(path).map(Stat::from)
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        platform::access(path, mode)
    }

    fn set(&self, path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()> {
        match (attribute, follow) {
            (Attribute::Mode(mode), Follow::Yes) => {
                fs::set_permissions(path, Permissions::from_mode(mode))
            }
            (Attribute::Mode(_), Follow::No) => fail(libc::ENOTSUP),
            (Attribute::Owner(user, group), Follow::Yes) => unix::chown(path, user, group),
            (Attribute::Owner(user, group), Follow::No) => unix::lchown(path, user, group),
            (Attribute::Times(read, written), _) => {
                platform::set_times(path, [read, written].map(pair), follow == Follow::Yes)
            }
        }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, u32)>> {
        let mut entries = fs::read_dir(path)?
            .map(|entry| {
                entry.map(|entry| (entry.file_name(), entry.file_type().map_or(0, kind_of)))
            })
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable();
        Ok(entries)
    }

    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()> {
        DirBuilder::new().mode(mode).create(path)
    }

    fn rmdir(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn unlink(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn link(&self, existing: &Path, new: &Path) -> io::Result<()> {
        fs::hard_link(existing, new)
    }

    fn symlink(&self, target: &Path, new: &Path) -> io::Result<()> {
        unix::symlink(target, new)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn realpath(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn cwd(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn chdir(&self, path: &Path) -> io::Result<()> {
        std::env::set_current_dir(path)
    }
}

impl File for fs::File {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        match position {
            Some(position) => self.read_at(buffer, position),
            None => Read::read(&mut &*self, buffer),
        }
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        match position {
            Some(position) => self.write_at(bytes, position),
            None => Write::write(&mut &*self, bytes),
        }
    }

    fn stat(&self) -> io::Result<Stat> {
        self.metadata().map(Stat::from)
    }

    fn set(&self, attribute: Attribute) -> io::Result<()> {
        match attribute {
            Attribute::Mode(mode) => self.set_permissions(Permissions::from_mode(mode)),
            Attribute::Owner(user, group) => unix::fchown(self, user, group),
            Attribute::Times(read, written) => {
                platform::set_file_times(self.as_fd(), [read, written].map(pair))
            }
        }
    }

    fn truncate(&self, length: u64) -> io::Result<()> {
        self.set_len(length)
    }

    fn sync(&self) -> io::Result<()> {
        self.sync_all()
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.as_fd())
    }
}

fn pair(time: Timestamp) -> (i64, i64) {
    (time.seconds, time.nanoseconds)
}

fn kind_of(kind: FileType) -> u32 {
    let kinds = [
        (kind.is_file(), libc::S_IFREG),
        (kind.is_dir(), libc::S_IFDIR),
        (kind.is_symlink(), libc::S_IFLNK),
        (kind.is_fifo(), libc::S_IFIFO),
        (kind.is_socket(), libc::S_IFSOCK),
        (kind.is_char_device(), libc::S_IFCHR),
        (kind.is_block_device(), libc::S_IFBLK),
    ];
    kinds.into_iter().find_map(|(is, bits)| is.then_some(bits)).unwrap_or(0)
}
