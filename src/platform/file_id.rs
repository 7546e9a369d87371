use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// What all names of one file have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino() }
    }

    /// The file that `path` leads to, if there is one.
    pub(crate) fn at(path: impl AsRef<Path>) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }

    /// The process's stdout or stderr, if that goes to this file. Opened again, it would have a position of its own.
    pub(crate) fn as_standard_output(self) -> Option<File> {
        let (stdout, stderr) = (io::stdout(), io::stderr());
        let streams = [stdout.as_fd(), stderr.as_fd()].map(|stream| stream.try_clone_to_owned());
        let is_this =
            |file: &File| file.metadata().is_ok_and(|metadata| Self::of(&metadata) == self);
        streams.into_iter().flatten().map(File::from).find(is_this)
    }
}
