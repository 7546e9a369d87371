//! A file system in memory, over the disk or over nothing.
//!
//! The tree is filled in from the disk as paths are walked, and every change stays in the tree. Nothing in this
//! module opens a real file for anything but reading.
//!
//! Locks: a call on a path holds the lock of the working folder throughout, which makes it atomic. Inodes are locked
//! one at a time, or a folder before its child. An open file locks only its own inode.

mod inode;
mod open;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Attribute, Disk, File, FileSystem, Follow, Stat, fail};
use crate::platform::{errno, flags};
use inode::{Content, Inode, Node, Volume};
use open::OpenNode;
use walk::{Place, walk, walk_telling};

use crate::run::Written;

pub(crate) struct Overlay {
    root: Node,
    volume: Arc<Volume>,
    cwd: Mutex<PathBuf>,
}

/// The way that a path leads.
pub(crate) struct Trace {
    /// Each name that is looked up, as an absolute path without links.
    pub names: Vec<PathBuf>,
    /// Where it ends, unless a folder on the way is missing.
    pub end: Option<End>,
}

pub(crate) struct End {
    pub path: PathBuf,
    pub folder: Stat,
    pub file: Option<Stat>,
}

impl Overlay {
    /// Starts as a view of the user's files.
    pub fn over_disk() -> io::Result<Self> {
        let volume = Arc::default();
        Ok(Self { root: Inode::mirror(&volume, "/".into())?, volume, cwd: Mutex::new(Disk.cwd()?) })
    }

    /// Starts with only `/tmp` and `/dev/null`, and never looks at the disk.
    pub fn empty() -> Self {
        let populate = || {
            let volume = Arc::default();
            let root = Inode::create(
                &volume,
                flags::S_IFDIR | 0o777,
                Content::Directory(BTreeMap::new()),
            )?;
            let overlay = Self { root, volume, cwd: Mutex::new("/".into()) };
            overlay.mkdir("/tmp".as_ref(), 0o777)?;
            overlay.mkdir("/dev".as_ref(), 0o777)?;
            overlay
                .create("/dev/null".as_ref(), flags::S_IFCHR | 0o666, Content::Null)
                .map(|()| overlay)
        };
        populate().expect("a new overlay has room for these, and no name is taken")
    }

    /// Adds a file, and the folders above it.
    pub fn add_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let is_missing = |folder: &&Path| *folder != Path::new("") && self.stat(folder).is_err();
        let missing: Vec<_> = path.ancestors().skip(1).take_while(is_missing).collect();
        missing.iter().rev().try_for_each(|folder| self.mkdir(folder, 0o777))?;
        self.open(path, flags::O_WRONLY | flags::O_CREAT | flags::O_TRUNC, 0o666)?
            .write(bytes, None)
            .map(drop)
    }

    /// Adds the name that a Unix socket listens on.
    pub fn add_socket(&self, path: &Path) -> io::Result<()> {
        self.create(path, flags::S_IFSOCK | 0o777, Content::Special)
    }

    /// Every path whose content is no longer the disk's, in order.
    pub fn written(&self) -> Vec<(PathBuf, Written)> {
        self.list(|inode, path| match inode {
            Some(inode) => written_at(inode, path),
            None => Some(Written::Removed),
        })
    }

    /// Every path whose permissions are neither those that it had on the disk nor a new one's usual ones.
    pub fn changed_modes(&self) -> Vec<(PathBuf, u32)> {
        self.list(|inode, _| {
            inode.filter(|it| it.stat.mode != it.usual_mode).map(|it| it.stat.mode & 0o7777)
        })
    }

    /// Asks `describe` about each name that the run has come to. One that it has removed has no inode.
    fn list<T>(&self, describe: impl Fn(Option<&Inode>, &Path) -> Option<T>) -> Vec<(PathBuf, T)> {
        let (_tree, mut found) = (self.cwd.lock(), Vec::new());
        visit(Some(&self.root), Path::new("/"), &mut |inode, path| {
            found.extend(describe(inode, path).map(|it| (path.to_owned(), it)));
        });
        found
    }

    pub fn trace(&self, path: &Path, follow: Follow) -> Trace {
        let (cwd, mut names) = (self.cwd.lock(), Vec::new());
        let place = walk_telling(&self.root, &cwd, path, follow, |folder, name| {
            names.push(folder.join(name))
        });
        let stat = |node: Node| node.lock().stat;
        let end =
            |Place { folder, node, path }| End { path, folder: stat(folder), file: node.map(stat) };
        Trace { names, end: place.ok().map(end) }
    }

    fn at<T>(
        &self,
        path: &Path,
        follow: Follow,
        act: impl FnOnce(Place) -> io::Result<T>,
    ) -> io::Result<T> {
        let cwd = self.cwd.lock();
        act(walk(&self.root, &cwd, path, follow)?)
    }

    fn with<T>(
        &self,
        path: &Path,
        follow: Follow,
        act: impl FnOnce(&mut Inode) -> io::Result<T>,
    ) -> io::Result<T> {
        self.at(path, follow, |place| act(&mut place.existing()?.lock()))
    }

    /// The calls differ in whether a fault in the second path counts before a missing first file.
    fn between(
        &self,
        from: &Path,
        to: &Path,
        act: impl FnOnce(Place, io::Result<Place>) -> io::Result<()>,
    ) -> io::Result<()> {
        let cwd = self.cwd.lock();
        act(walk(&self.root, &cwd, from, Follow::No)?, walk(&self.root, &cwd, to, Follow::No))
    }

    fn create(&self, path: &Path, mode: u32, content: Content) -> io::Result<()> {
        self.at(path, Follow::No, |place| match place.node {
            Some(_) => fail(errno::EEXIST),
            None => place.put(Some(Inode::create(&self.volume, mode, content)?)),
        })
    }
}

impl FileSystem for Overlay {
    fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Box<dyn File>> {
        let creates = flags & flags::O_CREAT != 0;
        let is_exclusive = creates && flags & flags::O_EXCL != 0;
        let follow =
            if is_exclusive || flags & flags::O_NOFOLLOW != 0 { Follow::No } else { Follow::Yes };
        let node = self.at(path, follow, |place| match &place.node {
            _ if creates && path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                fail(errno::EISDIR)
            }
            Some(_) if is_exclusive => fail(errno::EEXIST),
            Some(node) => node.lock().permit(rights_for(flags)).map(|()| node.clone()),
            None if creates => {
                let node = Inode::create(
                    &self.volume,
                    flags::S_IFREG | mode & 0o7777,
                    Content::Bytes(Vec::new()),
                )?;
                place.put(Some(node.clone())).map(|()| node)
            }
            None => fail(errno::ENOENT),
        })?;
        Ok(Box::new(OpenNode::new(node, flags)?))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        self.with(path, Follow::Yes, |inode| Ok(inode.stat))
    }

    fn lstat(&self, path: &Path) -> io::Result<Stat> {
        self.with(path, Follow::No, |inode| Ok(inode.stat))
    }

    fn access(&self, path: &Path, mode: i32) -> io::Result<()> {
        self.with(path, Follow::Yes, |inode| inode.permit(mode))
    }

    fn set(&self, path: &Path, attribute: Attribute, follow: Follow) -> io::Result<()> {
        self.at(path, follow, |place| place.existing().map(|node| node.lock().set(attribute)))
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<(OsString, u32)>> {
        self.with(path, Follow::Yes, |inode| inode.list())
    }

    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()> {
        self.create(path, flags::S_IFDIR | mode & 0o7777, Content::Directory(BTreeMap::new()))
    }

    fn rmdir(&self, path: &Path) -> io::Result<()> {
        self.at(path, Follow::No, |place| {
            require_empty(&place.existing()?.lock())?;
            place.put(None)
        })
    }

    fn unlink(&self, path: &Path) -> io::Result<()> {
        self.at(path, Follow::No, |place| {
            let node = place.existing()?;
            if node.lock().stat.is_dir() {
                return fail(errno::EISDIR);
            }
            place.put(None)?;
            let stat = &mut node.lock().stat;
            stat.nlink = stat.nlink.saturating_sub(1);
            Ok(())
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.between(from, to, |from, to| {
            let (to, node) = (to?, from.existing()?);
            let is_folder = node.lock().stat.is_dir();
            match &to.node {
                Some(replaced) if Arc::ptr_eq(replaced, &node) => return Ok(()),
                _ if to.path.starts_with(&from.path) => return fail(errno::EINVAL),
                _ if from.path.starts_with(&to.path) => return fail(errno::ENOTEMPTY),
                Some(replaced) if is_folder => require_empty(&replaced.lock())?,
                Some(replaced) if replaced.lock().stat.is_dir() => return fail(errno::EISDIR),
                _ => {}
            }
            to.folder.lock().permit(flags::W_OK)?;
            from.put(None)?;
            to.put(Some(node))
        })
    }

    fn link(&self, existing: &Path, new: &Path) -> io::Result<()> {
        self.between(existing, new, |existing, new| {
            let (node, new) = (existing.existing()?, new?);
            if new.node.is_some() {
                return fail(errno::EEXIST);
            }
            if node.lock().stat.is_dir() {
                return fail(errno::EPERM);
            }
            new.put(Some(node.clone()))?;
            node.lock().stat.nlink += 1;
            Ok(())
        })
    }

    fn symlink(&self, target: &Path, new: &Path) -> io::Result<()> {
        if target.as_os_str().is_empty() {
            return fail(errno::ENOENT);
        }
        self.create(new, flags::S_IFLNK | 0o777, Content::Link(target.to_owned()))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.with(path, Follow::No, |inode| match &inode.content {
            Content::Link(target) => Ok(target.clone()),
            _ => fail(errno::EINVAL),
        })
    }

    fn realpath(&self, path: &Path) -> io::Result<PathBuf> {
        self.at(path, Follow::Yes, |place| place.existing().map(|_| place.path))
    }

    fn cwd(&self) -> io::Result<PathBuf> {
        Ok(self.cwd.lock().clone())
    }

    fn chdir(&self, path: &Path) -> io::Result<()> {
        let mut cwd = self.cwd.lock();
        let place = walk(&self.root, &cwd, path, Follow::Yes)?;
        if !place.existing()?.lock().stat.is_dir() {
            return fail(errno::ENOTDIR);
        }
        *cwd = place.path;
        Ok(())
    }

    fn set_time(&self, now: Duration) {
        *self.volume.now.lock() = now.into();
    }
}

fn rights_for(flags: i32) -> i32 {
    match flags & flags::O_ACCMODE {
        flags::O_RDONLY => flags::R_OK,
        flags::O_WRONLY => flags::W_OK,
        _ => flags::R_OK | flags::W_OK,
    }
}

fn require_empty(folder: &Inode) -> io::Result<()> {
    if folder.list()?.is_empty() { Ok(()) } else { fail(errno::ENOTEMPTY) }
}

fn written_at(inode: &Inode, path: &Path) -> Option<Written> {
    match (&inode.content, &inode.origin) {
        (Content::Bytes(bytes), _) => Some(Written::File(bytes.clone())),
        (Content::Directory(_), None) => Some(Written::Directory),
        (Content::Link(target), None) => Some(Written::Link(target.clone())),
        (_, Some(origin)) if origin != path => Some(Written::From(origin.clone())),
        _ => None,
    }
}

fn visit(node: Option<&Node>, path: &Path, visitor: &mut impl FnMut(Option<&Inode>, &Path)) {
    let inode = node.map(|node| node.lock());
    visitor(inode.as_deref(), path);
    if let Some(Content::Directory(entries)) = inode.as_ref().map(|inode| &inode.content) {
        entries.iter().for_each(|(name, child)| visit(child.as_ref(), &path.join(name), visitor));
    }
}
