//! The calls on files and terminals that the standard library lacks.

use std::fs::File;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use libc::c_int;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{self, Access, AtFlags, Mode, OFlags, Timespec, Timestamps};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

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
