//! The calls on files and terminals that the standard library lacks.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use libc::c_int;

/// Seconds and nanoseconds since 1970: of the last read, then of the last write.
type Times = [(i64, i64); 2];

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}

fn check(status: c_int) -> io::Result<c_int> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(status) }
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn timespecs(times: Times) -> [libc::timespec; 2] {
    times.map(|(tv_sec, tv_nsec)| libc::timespec { tv_sec, tv_nsec })
}

/// `open(2)`, with any flags: `OpenOptions` refuses some that Node allows.
pub(crate) fn open(path: &Path, flags: c_int, mode: u32) -> io::Result<File> {
    let path = c_path(path)?;
    // SAFETY: the path ends in a nul, and a descriptor that `open` returns is ours alone.
    unsafe {
        Ok(File::from_raw_fd(check(libc::open(path.as_ptr(), flags | libc::O_CLOEXEC, mode))?))
    }
}

pub(crate) fn access(path: &Path, mode: c_int) -> io::Result<()> {
    let path = c_path(path)?;
    // SAFETY: the path ends in a nul.
    check(unsafe { libc::access(path.as_ptr(), mode) }).map(drop)
}

pub(crate) fn set_times(path: &Path, times: Times, follows_link: bool) -> io::Result<()> {
    let (path, times) = (c_path(path)?, timespecs(times));
    let flags = if follows_link { 0 } else { libc::AT_SYMLINK_NOFOLLOW };
    // SAFETY: the path ends in a nul, and there are two times.
    check(unsafe { libc::utimensat(libc::AT_FDCWD, path.as_ptr(), times.as_ptr(), flags) })
        .map(drop)
}

pub(crate) fn set_file_times(file: BorrowedFd<'_>, times: Times) -> io::Result<()> {
    let times = timespecs(times);
    // SAFETY: there are two times.
    check(unsafe { libc::futimens(file.as_raw_fd(), times.as_ptr()) }).map(drop)
}

/// Waits at most `timeout` for a read or a write to become possible, or to fail at once.
pub(crate) fn is_ready(file: BorrowedFd<'_>, direction: Direction, timeout: Duration) -> bool {
    let events = match direction {
        Direction::Read => libc::POLLIN,
        Direction::Write => libc::POLLOUT,
    };
    let mut entry = libc::pollfd { fd: file.as_raw_fd(), events, revents: 0 };
    // SAFETY: there is one entry.
    unsafe { libc::poll(&raw mut entry, 1, timeout.as_millis() as c_int) > 0 }
}

/// Columns and rows, if the file is a terminal that knows them.
pub(crate) fn terminal_size(terminal: BorrowedFd<'_>) -> Option<(u16, u16)> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request writes one `winsize`.
    check(unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCGWINSZ, &raw mut size) }).ok()?;
    Some((size.ws_col, size.ws_row))
}

/// Has a terminal hand over each key at once, unechoed and unread, until this is dropped.
pub(crate) struct RawMode {
    terminal: OwnedFd,
    before: libc::termios,
}

impl RawMode {
    pub(crate) fn enter(terminal: BorrowedFd<'_>) -> io::Result<Self> {
        let mut before = MaybeUninit::uninit();
        // SAFETY: `tcgetattr` fills the settings in when it succeeds.
        let before = unsafe {
            check(libc::tcgetattr(terminal.as_raw_fd(), before.as_mut_ptr()))?;
            before.assume_init()
        };
        let mut raw = before;
        raw.c_iflag &= !(libc::BRKINT | libc::ICRNL | libc::INPCK | libc::ISTRIP | libc::IXON);
        raw.c_lflag &= !(libc::ECHO | libc::ICANON | libc::IEXTEN | libc::ISIG);
        (raw.c_cc[libc::VMIN], raw.c_cc[libc::VTIME]) = (1, 0);
        let mode = Self { terminal: terminal.try_clone_to_owned()?, before };
        mode.apply(&raw).map(|()| mode)
    }

    fn apply(&self, settings: &libc::termios) -> io::Result<()> {
        // SAFETY: the settings are whole, and only read.
        check(unsafe { libc::tcsetattr(self.terminal.as_raw_fd(), libc::TCSANOW, settings) })
            .map(drop)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // A terminal that has gone needs no restoring.
        let _ = self.apply(&self.before);
    }
}
