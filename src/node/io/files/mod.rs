//! The one file system interface, with the disk and an in-memory overlay behind it.
//!
//! Each method is one system call's worth of work and fails with that call's `errno`, so that everything built on
//! top behaves the same on both.

mod compound;
mod descriptors;
mod disk;
mod overlay;
mod stepwise;
mod watched;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use compound::{Copying, make_temporary_directory};
pub(crate) use descriptors::{Descriptors, GivesUp, MOST_READ_WHOLE, Open};
pub(crate) use disk::Disk;
pub(crate) use overlay::Overlay;
pub(crate) use stepwise::{PAGE, Stepwise, first_piece};
pub(crate) use watched::Watched;

use crate::platform::descriptors::BorrowedFd;
use crate::platform::flags;
pub(crate) use crate::platform::{Stat, Timestamp};

/// The permissions that a new file of the overlay is denied.
pub(crate) const OVERLAY_UMASK: u32 = 0o022;

/// A change to what is known about a file, rather than to its bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Attribute {
    Mode(u32),
    /// `None` leaves that half as it is.
    Owner(Option<u32>, Option<u32>),
    /// When it was last read, and last written.
    Times(Timestamp, Timestamp),
}

/// Whether a call on a symbolic link means the link's target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follow {
    Yes,
    No,
}

/// Paths and folders. Flags and modes are those of `open(2)` and `access(2)`.
pub(crate) trait FileSystem: Send + Sync {
    /// Never waits, not even for a pipe's other end.
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>>;
    fn stat(&self, path: &Path) -> io::Result<Stat>;
    fn lstat(&self, path: &Path) -> io::Result<Stat>;
    fn access(&self, path: &Path, mode: i32) -> io::Result<()>;
    fn set(&self, path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()>;
    /// The names in a folder, sorted, each with the `S_IFMT` bits of its mode.
    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, u32)>>;
    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()>;
    fn rmdir(&self, path: &Path) -> io::Result<()>;
    fn unlink(&self, path: &Path) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn link(&self, existing: &Path, new: &Path) -> io::Result<()>;
    fn symlink(&self, target: &Path, new: &Path) -> io::Result<()>;
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;
    fn realpath(&self, path: &Path) -> io::Result<PathBuf>;
    fn cwd(&self) -> io::Result<PathBuf>;
    fn chdir(&self, path: &Path) -> io::Result<()>;

    /// Tells a file system that has no clock of its own the time since 1970, to stamp changes with.
    fn set_time(&self, _now: Duration) {}

    /// The whole of a file.
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        Open::new(self.open(path, flags::O_RDONLY, 0)?).read_to_end(&|| false)
    }
}

/// An open file. A `position` of `None` means the file's own, which then moves on.
pub(crate) trait File: Send + Sync {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize>;
    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize>;
    fn stat(&self) -> io::Result<Stat>;
    fn set(&self, attribute: Attribute) -> io::Result<()>;
    fn truncate(&self, length: u64) -> io::Result<()>;
    fn sync(&self) -> io::Result<()>;

    /// The kernel's descriptor, if there is one to wait on.
    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }
}

/// Fails as a system call does.
pub(crate) fn fail<T>(errno: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(errno))
}
