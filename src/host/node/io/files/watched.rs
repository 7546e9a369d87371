//! A file system that tells the command's outputs which real files the script opens or replaces.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Attribute, File, FileSystem, Follow, Stat};
use crate::host::OutputFile;
use crate::platform::FileId;

pub(crate) struct Watched {
    pub(crate) files: Arc<dyn FileSystem>,
    pub(crate) outputs: Vec<OutputFile>,
}

impl Watched {
    fn note_use(&self, path: &Path) {
        // A sandbox has a working folder and links of its own.
        if let Some(file) = self.files.realpath(path).ok().and_then(FileId::at) {
            self.outputs.iter().for_each(|output| _ = output.note_use(file));
        }
    }
}

macro_rules! pass_on {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            self.files.$name($($argument),*)
        })*
    };
}

impl FileSystem for Watched {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>> {
        self.note_use(path);
        self.files.open(path, flags, mode)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.note_use(to);
        self.files.rename(from, to)
    }

    pass_on! {
        stat(path: &Path) -> io::Result<Stat>;
        lstat(path: &Path) -> io::Result<Stat>;
        access(path: &Path, mode: i32) -> io::Result<()>;
        set(path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()>;
        read_dir(path: &Path) -> io::Result<Vec<(OsString, u32)>>;
        mkdir(path: &Path, mode: u32) -> io::Result<()>;
        rmdir(path: &Path) -> io::Result<()>;
        unlink(path: &Path) -> io::Result<()>;
        link(existing: &Path, new: &Path) -> io::Result<()>;
        symlink(target: &Path, new: &Path) -> io::Result<()>;
        read_link(path: &Path) -> io::Result<PathBuf>;
        realpath(path: &Path) -> io::Result<PathBuf>;
        cwd() -> io::Result<PathBuf>;
        chdir(path: &Path) -> io::Result<()>;
        set_time(now: Duration) -> ();
    }
}
