//! The calls on files and terminals that the standard library lacks, or has only for some systems.

use std::ffi::OsString;
use std::fs::{DirBuilder, File, FileType, Permissions};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, FileTypeExt, PermissionsExt};
pub(crate) use std::os::unix::fs::{chown, fchown, lchown, symlink};
use std::path::Path;
use std::time::Duration;

use libc::c_int;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{self, Access, AtFlags, Mode, OFlags, Timespec, Timestamps};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use super::flags;

/// Seconds and nanoseconds since 1970: of the last read, then of the last write.
type Times = [(i64, i64); 2];

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

fn timestamps(times: Times) -> Timestamps {
    let [last_access, last_modification] =
        times.map(|(tv_sec, tv_nsec)| Timespec { tv_sec, tv_nsec });
    Timestamps { last_access, last_modification }
}

/// `open(2)`, with any flags: `OpenOptions` refuses some that Node allows.
pub(crate) fn open(path: &Path, flags: c_int, mode: u32) -> io::Result<File> {
    let flags = OFlags::from_bits_retain(flags as _) | OFlags::CLOEXEC;
    Ok(fs::open(path, flags, Mode::from_bits_retain(mode as _))?.into())
}

pub(crate) fn access(path: &Path, mode: c_int) -> io::Result<()> {
    Ok(fs::access(path, Access::from_bits_retain(mode as _))?)
}

/// A file's name is any bytes.
pub(crate) fn name_from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

pub(crate) fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)
}

pub(crate) fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

pub(crate) fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<usize> {
    file.read_at(buffer, position)
}

pub(crate) fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<usize> {
    file.write_at(bytes, position)
}

/// The `S_IFMT` bits that such a file has in its mode.
pub(crate) fn kind_of(kind: FileType) -> u32 {
    let kinds = [
        (kind.is_file(), flags::S_IFREG),
        (kind.is_dir(), flags::S_IFDIR),
        (kind.is_symlink(), flags::S_IFLNK),
        (kind.is_fifo(), flags::S_IFIFO),
        (kind.is_socket(), flags::S_IFSOCK),
        (kind.is_char_device(), flags::S_IFCHR),
        (kind.is_block_device(), flags::S_IFBLK),
    ];
    kinds.into_iter().find_map(|(is, bits)| is.then_some(bits)).unwrap_or(0)
}

pub(crate) fn set_times(path: &Path, times: Times, follows_link: bool) -> io::Result<()> {
    let flags = if follows_link { AtFlags::empty() } else { AtFlags::SYMLINK_NOFOLLOW };
    Ok(fs::utimensat(fs::CWD, path, &timestamps(times), flags)?)
}

pub(crate) fn set_file_times(file: BorrowedFd<'_>, times: Times) -> io::Result<()> {
    Ok(fs::futimens(file, &timestamps(times))?)
}

/// Waits at most `timeout` for a read or a write to become possible, or to fail at once.
pub(crate) fn is_ready(file: BorrowedFd<'_>, direction: Direction, timeout: Duration) -> bool {
    let events = match direction {
        Direction::Read => PollFlags::IN,
        Direction::Write => PollFlags::OUT,
    };
    let timeout = Timespec::try_from(timeout).ok();
    poll(&mut [PollFd::new(&file, events)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Columns and rows, if the file is a terminal that knows them.
pub(crate) fn terminal_size(terminal: BorrowedFd<'_>) -> Option<(u16, u16)> {
    termios::tcgetwinsize(terminal).ok().map(|size| (size.ws_col, size.ws_row))
}

/// Has a terminal hand over each key at once, unechoed and unread, until this is dropped.
pub(crate) struct RawMode {
    terminal: OwnedFd,
    before: Termios,
}

impl RawMode {
    pub(crate) fn enter(terminal: BorrowedFd<'_>) -> io::Result<Self> {
        use {InputModes as In, LocalModes as Local};
        let before = termios::tcgetattr(terminal)?;
        let mut raw = before.clone();
        raw.input_modes -= In::BRKINT | In::ICRNL | In::INPCK | In::ISTRIP | In::IXON;
        raw.local_modes -= Local::ECHO | Local::ICANON | Local::IEXTEN | Local::ISIG;
        raw.special_codes[SpecialCodeIndex::VMIN] = 1;
        raw.special_codes[SpecialCodeIndex::VTIME] = 0;
        let mode = Self { terminal: terminal.try_clone_to_owned()?, before };
        mode.apply(&raw).map(|()| mode)
    }

    fn apply(&self, settings: &Termios) -> io::Result<()> {
        Ok(termios::tcsetattr(&self.terminal, OptionalActions::Now, settings)?)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // A terminal that has gone needs no restoring.
        let _ = self.apply(&self.before);
    }
}
