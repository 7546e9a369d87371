//! The files that a script has open, by number.
//!
//! The numbers are the run's own rather than the kernel's. They are the same in every run, and a script that closes
//! a number at random cannot take one of the renderer's descriptors with it.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use slab::Slab;

use super::{File, Stat, fail};
use crate::platform::errno;
use crate::platform::files::{Direction, is_ready};

/// Asked now and then during a wait for another program: has the run been stopped?
pub(crate) type GivesUp<'a> = &'a dyn Fn() -> bool;

/// Node's own descriptors come before this one.
const FIRST_NUMBER: i32 = 17;
/// The overlay has no kernel to refuse a script that opens files without end.
const MOST_OPEN: usize = 1 << 20;
/// The largest file that Node reads whole.
pub(crate) const MOST_READ_WHOLE: u64 = i32::MAX as u64;
/// How long a wait goes without asking whether to give up.
const WAIT_SLICE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Descriptors {
    table: Mutex<Slab<Arc<Open>>>,
    opened: AtomicU64,
}

impl Descriptors {
    pub fn insert(&self, open: Open) -> io::Result<i32> {
        let mut table = self.table.lock();
        if table.len() == MOST_OPEN {
            return fail(errno::EMFILE);
        }
        let serial = self.opened.fetch_add(1, Relaxed);
        Ok(table.insert(Arc::new(Open { serial, ..open })) as i32 + FIRST_NUMBER)
    }

    pub fn get(&self, number: i32) -> io::Result<Arc<Open>> {
        slot(number)
            .and_then(|slot| self.table.lock().get(slot).cloned())
            .map_or_else(|| fail(errno::EBADF), Ok)
    }

    pub fn close(&self, number: i32) -> io::Result<()> {
        slot(number)
            .and_then(|slot| self.table.lock().try_remove(slot))
            .map_or_else(|| fail(errno::EBADF), |_| Ok(()))
    }
}

fn slot(number: i32) -> Option<usize> {
    usize::try_from(number.checked_sub(FIRST_NUMBER)?).ok()
}

/// An open file whose reads and writes wait when it is a pipe or a terminal, but never past the end of the run.
pub(crate) struct Open {
    pub file: Box<dyn File>,
    /// Tells it from the other files that have had its number.
    pub serial: u64,
    may_wait: OnceLock<bool>,
    /// The script asked for reads that fail rather than wait.
    is_nonblocking: bool,
}

impl Open {
    pub fn new(file: Box<dyn File>) -> Self {
        Self { file, serial: 0, may_wait: OnceLock::new(), is_nonblocking: false }
    }

    pub fn nonblocking(self, is_nonblocking: bool) -> Self {
        Self { is_nonblocking, ..self }
    }

    /// Whether another program decides how long a read or a write takes.
    pub fn may_wait(&self) -> bool {
        *self.may_wait.get_or_init(|| {
            self.file.descriptor().is_some()
                && self
                    .file
                    .stat()
                    .is_ok_and(|stat| !stat.is_file() && !stat.is_dir() && !stat.is_memory_device())
        })
    }

    pub fn read(
        &self,
        buffer: &mut [u8],
        position: Option<u64>,
        gives_up: GivesUp,
    ) -> io::Result<usize> {
        if self.is_nonblocking {
            return self.file.read(buffer, position);
        }
        loop {
            // Waiting comes first, because a named pipe that has had no writer yet reads as if it had ended.
            if self.may_wait() {
                self.wait(Direction::Read, gives_up)?;
            }
            match self.file.read(buffer, position) {
                Err(error) if is_transient(&error) && !gives_up() => {}
                result => return result,
            }
        }
    }

    pub fn read_to_end(&self, gives_up: GivesUp) -> io::Result<Vec<u8>> {
        self.read_rest(&self.file.stat()?, gives_up)
    }

    /// Like [`read_to_end`](Self::read_to_end), for a caller that has looked at the file already.
    pub fn read_rest(&self, stat: &Stat, gives_up: GivesUp) -> io::Result<Vec<u8>> {
        // The files of /proc claim to be empty.
        if stat.is_file() && stat.size > 0 {
            return self.read_up_to(stat.size);
        }
        let (mut bytes, mut chunk) = (Vec::new(), vec![0; 64 << 10]);
        while bytes.len() as u64 <= MOST_READ_WHOLE {
            match self.read(&mut chunk, None, gives_up)? {
                0 => return Ok(bytes),
                _ if !stat.is_file() && gives_up() => return fail(errno::ECANCELED),
                count => bytes.extend_from_slice(&chunk[..count]),
            }
        }
        fail(errno::EFBIG)
    }

    /// Reads a regular file whose size is known, which saves the read that finds its end.
    fn read_up_to(&self, size: u64) -> io::Result<Vec<u8>> {
        if size > MOST_READ_WHOLE {
            return fail(errno::EFBIG);
        }
        let (mut bytes, mut filled) = (vec![0; size as usize], 0);
        while filled < bytes.len() {
            match self.file.read(&mut bytes[filled..], None)? {
                0 => break,
                count => filled += count,
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }

    pub fn write_all(
        &self,
        bytes: &[u8],
        position: Option<u64>,
        gives_up: GivesUp,
    ) -> io::Result<()> {
        let mut written = 0;
        loop {
            match self.file.write(&bytes[written..], position.map(|start| start + written as u64)) {
                Ok(count) if written + count == bytes.len() => return Ok(()),
                Ok(0) => return fail(errno::EIO),
                Ok(count) => written += count,
                Err(error) if is_transient(&error) => self.wait(Direction::Write, gives_up)?,
                Err(error) => return Err(error),
            }
        }
    }

    fn wait(&self, direction: Direction, gives_up: GivesUp) -> io::Result<()> {
        let Some(descriptor) = self.file.descriptor() else { return Ok(()) };
        while !is_ready(descriptor, direction, WAIT_SLICE) {
            if gives_up() {
                return fail(errno::ECANCELED);
            }
        }
        Ok(())
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
