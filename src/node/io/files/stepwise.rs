//! A file system that takes each change in the steps that the kernel does, and announces them.
//!
//! No call that fills a file is atomic. `writeFile` and `copyFile` first empty it and then write it in [`pieces`], and
//! between two steps the process can die, or another call can see the file.

use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Attribute, File, FileSystem, Follow, Stat, fail};
use crate::platform::{errno, flags};
use crate::run::{FileChange, FileStep, OnFileStep};

/// The kernel copies a write into a file by pages, and looks for a fatal signal before each.
pub(crate) const PAGE: usize = 4096;

/// A write that fits a page is one piece. A longer one is two, whose border stands for all of its pages' borders.
pub(crate) fn first_piece(length: usize) -> usize {
    length.div_ceil(2).next_multiple_of(PAGE).min(length)
}

fn pieces(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunks(first_piece(bytes.len()).max(1))
}

pub(crate) struct Stepwise {
    pub(crate) files: Arc<dyn FileSystem>,
    pub(crate) on_step: OnFileStep,
}

fn announce(on_step: &OnFileStep, path: &Path, change: FileChange) -> io::Result<()> {
    match on_step(FileStep { path, change }) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => fail(errno::ECANCELED),
    }
}

/// A call that `changes` one of its arguments is a step.
macro_rules! pass_on {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty $(, changes $path:ident)?;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            $(announce(&self.on_step, $path, FileChange::Call(stringify!($name)))?;)?
            self.files.$name($($argument),*)
        })*
    };
}

const SET: FileChange = FileChange::Call("setting an attribute");

impl FileSystem for Stepwise {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>> {
        if flags & (flags::O_CREAT | flags::O_TRUNC) != 0 {
            announce(&self.on_step, path, FileChange::Open)?;
        }
        let file = self.files.open(path, flags, mode)?;
        if !file.stat()?.is_file() {
            return Ok(file);
        }
        Ok(Box::new(StepwiseFile { file, path: path.to_owned(), on_step: self.on_step.clone() }))
    }

    fn set(&self, path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()> {
        announce(&self.on_step, path, SET)?;
        self.files.set(path, attribute, follow)
    }

    pass_on! {
        mkdir(path: &Path, mode: u32) -> io::Result<()>, changes path;
        rmdir(path: &Path) -> io::Result<()>, changes path;
        unlink(path: &Path) -> io::Result<()>, changes path;
        rename(from: &Path, to: &Path) -> io::Result<()>, changes from;
        link(existing: &Path, new: &Path) -> io::Result<()>, changes new;
        symlink(target: &Path, new: &Path) -> io::Result<()>, changes new;
        stat(path: &Path) -> io::Result<Stat>;
        lstat(path: &Path) -> io::Result<Stat>;
        access(path: &Path, mode: i32) -> io::Result<()>;
        read_dir(path: &Path) -> io::Result<Vec<(OsString, u32)>>;
        read_link(path: &Path) -> io::Result<PathBuf>;
        realpath(path: &Path) -> io::Result<PathBuf>;
        cwd() -> io::Result<PathBuf>;
        chdir(path: &Path) -> io::Result<()>;
        set_time(now: Duration) -> ();
    }
}

struct StepwiseFile {
    file: Box<dyn File>,
    path: PathBuf,
    on_step: OnFileStep,
}

impl File for StepwiseFile {
    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        if bytes.is_empty() {
            return self.file.write(bytes, position);
        }
        let mut change = FileChange::Write { is_file_empty: self.file.stat()?.size == 0 };
        let mut written = 0;
        for piece in pieces(bytes) {
            announce(&self.on_step, &self.path, change)?;
            let count = self.file.write(piece, position.map(|start| start + written as u64))?;
            (written, change) = (written + count, FileChange::WriteMore);
            if count < piece.len() {
                break;
            }
        }
        Ok(written)
    }

    fn set(&self, attribute: Attribute) -> io::Result<()> {
        announce(&self.on_step, &self.path, SET)?;
        self.file.set(attribute)
    }

    fn truncate(&self, length: u64) -> io::Result<()> {
        announce(&self.on_step, &self.path, FileChange::Call("truncate"))?;
        self.file.truncate(length)
    }

    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        self.file.read(buffer, position)
    }

    fn stat(&self) -> io::Result<Stat> {
        self.file.stat()
    }

    fn sync(&self) -> io::Result<()> {
        self.file.sync()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_divided_once_at_a_page_s_border() {
        let lengths = |length| pieces(&vec![0; length]).map(<[u8]>::len).collect::<Vec<_>>();
        assert_eq!(lengths(PAGE), [PAGE]);
        assert_eq!(lengths(PAGE + 1), [PAGE, 1]);
        assert_eq!(lengths(5 * PAGE), [3 * PAGE, 2 * PAGE]);
    }
}
