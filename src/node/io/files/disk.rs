//! The user's real files.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Attribute, File, FileSystem, Follow, Stat, Timestamp, fail};
use crate::platform::descriptors::{AsFd, BorrowedFd};
use crate::platform::files as platform;
use crate::platform::{errno, flags};

pub(crate) struct Disk;

impl FileSystem for Disk {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>> {
        Ok(Box::new(platform::open(path, flags | flags::O_NONBLOCK, mode)?))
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
                fs::set_permissions(path, platform::permissions(mode))
            }
            (Attribute::Mode(_), Follow::No) => fail(errno::ENOTSUP),
            (Attribute::Owner(user, group), Follow::Yes) => platform::chown(path, user, group),
            (Attribute::Owner(user, group), Follow::No) => platform::lchown(path, user, group),
            (Attribute::Times(read, written), _) => {
                platform::set_times(path, [read, written].map(pair), follow == Follow::Yes)
            }
        }
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, u32)>> {
        let mut entries = fs::read_dir(path)?
            .map(|entry| {
                entry.map(|entry| {
                    (entry.file_name(), entry.file_type().map_or(0, platform::kind_of))
                })
            })
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable();
        Ok(entries)
    }

    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()> {
        platform::make_folder(path, mode)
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
        platform::symlink(target, new)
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
            Some(position) => platform::read_at(self, buffer, position),
            None => Read::read(&mut &*self, buffer),
        }
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        match position {
            Some(position) => platform::write_at(self, bytes, position),
            None => Write::write(&mut &*self, bytes),
        }
    }

    fn stat(&self) -> io::Result<Stat> {
        self.metadata().map(Stat::from)
    }

    fn set(&self, attribute: Attribute) -> io::Result<()> {
        match attribute {
            Attribute::Mode(mode) => self.set_permissions(platform::permissions(mode)),
            Attribute::Owner(user, group) => platform::fchown(self, user, group),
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
