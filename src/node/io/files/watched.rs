//! A file system that tells the command's outputs which real files the script is about to use.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Attribute, File, FileSystem, Follow, Stat};
use crate::output_file::OutputFile;
use crate::platform::FileId;

pub(crate) struct Watched {
    pub(crate) files: Arc<dyn FileSystem>,
    pub(crate) outputs: Vec<OutputFile>,
}

impl Watched {
    fn tell_outputs(&self, path: &Path, tell: fn(&OutputFile, FileId)) {
        // A sandbox has a working folder and links of its own.
        if let Some(file) = self.files.realpath(path).ok().and_then(FileId::at) {
            self.outputs.iter().for_each(|output| tell(output, file));
        }
    }
}

/// Each call first tells the outputs what follows its `after`, about the argument in brackets.
macro_rules! pass_on {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty $(, after $($tell:ident($path:ident)),+)?;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            $($(self.tell_outputs($path, OutputFile::$tell);)+)?
            self.files.$name($($argument),*)
        })*
    };
}

impl FileSystem for Watched {
    pass_on! {
        open(path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>>,
            after make_way_at(path), note_use(path);
        rename(from: &Path, to: &Path) -> io::Result<()>,
            after make_way_at(from), make_way_at(to), note_use(to);
        stat(path: &Path) -> io::Result<Stat>, after make_way_at(path);
        lstat(path: &Path) -> io::Result<Stat>, after make_way_at(path);
        access(path: &Path, mode: i32) -> io::Result<()>, after make_way_at(path);
        set(path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()>, after make_way_at(path);
        read_dir(path: &Path) -> io::Result<Vec<(OsString, u32)>>, after make_way_in(path);
        mkdir(path: &Path, mode: u32) -> io::Result<()>, after make_way_at(path);
        rmdir(path: &Path) -> io::Result<()>;
        unlink(path: &Path) -> io::Result<()>, after make_way_at(path);
        link(existing: &Path, new: &Path) -> io::Result<()>, after make_way_at(existing), make_way_at(new);
        symlink(target: &Path, new: &Path) -> io::Result<()>, after make_way_at(new);
        read_link(path: &Path) -> io::Result<PathBuf>;
        realpath(path: &Path) -> io::Result<PathBuf>, after make_way_at(path);
        cwd() -> io::Result<PathBuf>;
        chdir(path: &Path) -> io::Result<()>;
        set_time(now: Duration) -> ();
    }
}
