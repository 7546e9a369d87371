//! What a step would touch if it were taken now. Two steps whose footprints do not conflict can swap unseen.
//!
//! Paths are resolved by the sandbox itself, so a footprint has every name on the way, through links too, and knows a
//! file by its inode.

use std::hash::BuildHasher;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::super::System;
use super::super::files::{Follow, Open, Stat};
use super::cuts::Cut;
use super::uses::{Intent, Step, Use};
use crate::event_loop::chooser::Manner::{self, Changes, Commutes, Reads};
use crate::event_loop::chooser::Touch;
use crate::platform::flags;
use crate::script::Usage;

/// Folders gain and lose different names in any order, and a file can be emptied twice.
const ANY_ORDER: Manner = Commutes(0);

#[derive(Hash)]
enum Thing<'a> {
    /// What an absolute path without links stands for.
    Name(&'a Path),
    /// A file's size and bytes, or a folder's names.
    Contents(File<'a>),
    Attributes(File<'a>),
    /// An open file, by its serial number.
    Descriptor(u64),
    Position(u64),
    /// The numbers that no open file has. A call that comes after a `close` may find that another has got its number.
    FreeDescriptors,
    WorkingFolder,
    Output,
}

#[derive(Clone, Copy, Hash)]
enum File<'a> {
    Existing((u64, u64)),
    ToBeMade(&'a Path),
}

#[derive(Default)]
pub(super) struct Footprint {
    reads: Vec<Touch>,
    changes: Vec<Touch>,
    memory: Vec<(Range<usize>, Manner)>,
    /// The files whose size or bytes it looks at or changes.
    contents: Vec<((u64, u64), Usage)>,
    /// It can make a path lead to files that the footprint does not have, as a new symbolic link does.
    pub redirects: bool,
}

fn any_pair(ours: &[Touch], theirs: &[Touch], holds: fn(Manner, Manner) -> bool) -> bool {
    ours.iter().any(|a| theirs.iter().any(|b| a.thing == b.thing && holds(a.manner, b.manner)))
}

impl Footprint {
    pub fn of(step: &Step, system: &System) -> Self {
        let mut footprint = Self::default();
        step.uses.iter().for_each(|it| footprint.add(it, system));
        footprint
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.changes_the_same_as(other)
            || any_pair(&self.changes, &other.reads, Manner::conflicts_with)
            || any_pair(&self.reads, &other.changes, Manner::conflicts_with)
            || self.conflicts_in_memory_with(other)
    }

    pub fn conflicts_in_memory_with(&self, other: &Self) -> bool {
        self.memory.iter().any(|(ours, how)| {
            other.memory.iter().any(|(theirs, manner)| {
                ours.start.max(theirs.start) < ours.end.min(theirs.end)
                    && how.conflicts_with(*manner)
            })
        })
    }

    /// Whether this step, taken now, could end otherwise if the write had been cut elsewhere.
    pub fn depends_on(&self, cut: &Cut) -> bool {
        let matters = |usage| usage == Usage::Write || !cut.is_only_one;
        self.contents.iter().any(|&(file, usage)| file == cut.file && matters(usage))
    }

    pub fn changes_the_same_as(&self, other: &Self) -> bool {
        any_pair(&self.changes, &other.changes, Manner::conflicts_with)
    }

    /// Whether taking this step could change what the other's paths lead to.
    pub fn outdates(&self, other: &Self) -> bool {
        let any = |_, _| true;
        any_pair(&self.changes, &other.reads, any) || any_pair(&self.changes, &other.changes, any)
    }

    pub fn changes_anything(&self) -> bool {
        !self.changes.is_empty()
    }

    /// All but the loop's own memory.
    pub fn touches(&self) -> Vec<Touch> {
        [&self.reads[..], &self.changes].concat()
    }

    fn touch(&mut self, thing: Thing<'_>, manner: Manner) {
        let touch = Touch { thing: FxBuildHasher.hash_one(thing), manner };
        if manner == Reads { self.reads.push(touch) } else { self.changes.push(touch) }
    }

    fn add(&mut self, what: &Use, system: &System) {
        match *what {
            Use::Path(ref path, follow, intent) => self.add_path(path, follow, intent, system),
            Use::Opened(ref path, intent) => self.add_opened(path, intent, system),
            Use::File(file, intent) => self.add_file(File::Existing(file), intent),
            Use::Descriptor(fd, intent) => {
                let Some(open) = self.find_descriptor(fd, system) else { return };
                self.touch(Thing::Descriptor(open.serial), Reads);
                if let Ok(stat) = open.file.stat() {
                    self.add_file(File::Existing(stat.identity()), intent);
                }
            }
            Use::Position(fd) => self.change_descriptor(fd, Thing::Position, system),
            Use::Close(fd) => self.change_descriptor(fd, Thing::Descriptor, system),
            Use::Memory(ref range, Usage::Write) => self.memory.push((range.clone(), Changes)),
            Use::Memory(ref range, Usage::Read) => self.memory.push((range.clone(), Reads)),
            Use::NewDescriptor => self.touch(Thing::FreeDescriptors, ANY_ORDER),
            Use::WorkingFolder => self.touch(Thing::WorkingFolder, Changes),
            Use::Output => self.touch(Thing::Output, Changes),
        }
    }

    fn find_descriptor(&mut self, fd: i32, system: &System) -> Option<Arc<Open>> {
        let open = system.descriptors().get(fd).ok();
        if open.is_none() && fd > 2 {
            self.touch(Thing::FreeDescriptors, Reads);
        }
        open
    }

    fn change_descriptor(&mut self, fd: i32, part: fn(u64) -> Thing<'static>, system: &System) {
        if let Some(open) = self.find_descriptor(fd, system) {
            self.touch(part(open.serial), Changes);
        }
    }

    /// The way there is in the footprint of the step that opens it.
    fn add_opened(&mut self, path: &Path, intent: Intent, system: &System) {
        let end = system.overlay().and_then(|overlay| overlay.trace(path, Follow::Yes).end);
        if let Some(end) = end {
            self.add_file(file_at(&end.path, end.file), intent);
        }
    }

    fn add_path(&mut self, path: &Path, follow: Follow, intent: Intent, system: &System) {
        let Some(mut trace) = system.overlay().map(|it| it.trace(path, follow)) else { return };
        if path.is_relative() {
            self.touch(Thing::WorkingFolder, Reads);
        }
        if let Some(end) = &trace.end {
            let naming = match intent {
                Intent::Name | Intent::Symlink => Some(Changes),
                Intent::Open { flags, mode }
                    if flags & flags::O_CREAT != 0 && end.file.is_none() =>
                {
                    Some(if flags & flags::O_EXCL == 0 { Commutes(mode) } else { Changes })
                }
                _ => None,
            };
            if let Some(manner) = naming {
                trace.names.retain(|name| *name != end.path);
                let folder = File::Existing(end.folder.identity());
                self.touch(Thing::Name(&end.path), manner);
                self.touch(Thing::Contents(folder), ANY_ORDER);
                self.touch(Thing::Attributes(folder), Reads);
            }
            let leads_on = end.file.is_some_and(|file| !file.is_file());
            self.redirects |= intent == Intent::Symlink || intent == Intent::Alias && leads_on;
            self.add_file(file_at(&end.path, end.file), intent);
        }
        trace.names.iter().for_each(|name| self.touch(Thing::Name(name), Reads));
    }

    fn add_file(&mut self, file: File<'_>, intent: Intent) {
        let (contents, attributes) = match intent {
            Intent::Open { flags, .. } if flags & flags::O_TRUNC != 0 => {
                (Some(ANY_ORDER), Some(Reads))
            }
            Intent::Find | Intent::Open { .. } | Intent::Symlink => (None, Some(Reads)),
            Intent::Stat => (Some(Reads), Some(Reads)),
            Intent::Read => (Some(Reads), None),
            Intent::Write => (Some(Changes), None),
            // A write sets the times too, a removal lowers the count of links, and only an empty folder can be removed.
            Intent::Set | Intent::Name => (Some(Reads), Some(Changes)),
            // Whoever uses the new name could then do anything to it.
            Intent::Alias => (Some(Changes), Some(Changes)),
        };
        if let (File::Existing(file), Some(manner)) = (file, contents)
            && !matches!(intent, Intent::Set | Intent::Name | Intent::Alias)
        {
            self.contents.push((file, if manner == Reads { Usage::Read } else { Usage::Write }));
        }
        contents.inspect(|&manner| self.touch(Thing::Contents(file), manner));
        attributes.inspect(|&manner| self.touch(Thing::Attributes(file), manner));
    }
}

fn file_at(path: &Path, found: Option<Stat>) -> File<'_> {
    found.map_or(File::ToBeMade(path), |stat| File::Existing(stat.identity()))
}
