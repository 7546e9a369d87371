//! What each step of a call is going to use, in the call's own terms.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::super::files::Follow;
use crate::script::Usage;

/// One system call of a job, or several that nothing can tell apart from one.
#[derive(Clone)]
pub(in crate::node) struct Step {
    /// Completes the sentence "The job … early".
    pub words: &'static str,
    pub uses: Vec<Use>,
}

#[derive(Clone)]
pub(in crate::node) enum Use {
    Path(PathBuf, Follow, Intent),
    Descriptor(i32, Intent),
    /// The file that an earlier step opens at this path.
    Opened(PathBuf, Intent),
    /// The same once that step is done, by device and inode.
    File((u64, u64), Intent),
    /// The descriptor's own position, which the step moves on.
    Position(i32),
    Close(i32),
    /// A free number, which the step gives to a file.
    NewDescriptor,
    /// The addresses of a buffer of the script's.
    Memory(Range<usize>, Usage),
    /// The working folder, which the step changes.
    WorkingFolder,
    /// The order of what is printed.
    Output,
}

/// What a step does with a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::node) enum Intent {
    /// Only finds it, and checks the rights to it.
    Find,
    Stat,
    /// Reads its size or its bytes, or a folder's names.
    Read,
    Write,
    Open {
        flags: i32,
        mode: u32,
    },
    /// Changes its mode, owner or times.
    Set,
    /// Makes, replaces or removes its name.
    Name,
    /// Makes a symbolic link there.
    Symlink,
    /// Gives it another name.
    Alias,
}

impl Step {
    pub fn new(words: &'static str, uses: impl IntoIterator<Item = Use>) -> Self {
        Self { words, uses: uses.into_iter().collect() }
    }

    /// The only step of a call.
    pub fn only(uses: impl IntoIterator<Item = Use>) -> Self {
        Self::new("takes effect", uses)
    }

    pub fn and(mut self, what: Use) -> Self {
        self.uses.push(what);
        self
    }

    pub fn uses_files(&self) -> bool {
        !self.uses.iter().all(|it| matches!(it, Use::Memory(..) | Use::Output))
    }

    /// The path that it opens, if it does.
    pub fn opens(&self) -> Option<&Path> {
        self.uses.iter().find_map(|it| match it {
            Use::Path(path, _, Intent::Open { .. }) => Some(&**path),
            _ => None,
        })
    }

    /// Learns which file an earlier step has opened at `path`. A change of names no longer matters to this one.
    pub fn learn_opened(&mut self, path: &Path, file: (u64, u64)) {
        for it in &mut self.uses {
            if let Use::Opened(own, intent) = it
                && own == path
            {
                *it = Use::File(file, *intent);
            }
        }
    }
}

impl Use {
    pub fn path(path: impl AsRef<Path>, intent: Intent) -> Self {
        let follows = !matches!(intent, Intent::Name | Intent::Symlink | Intent::Alias);
        Self::Path(path.as_ref().into(), if follows { Follow::Yes } else { Follow::No }, intent)
    }
}
