//! One file, folder or link of the overlay. It stands for its twin on the disk until something changes it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::super::{Attribute, Disk, FileSystem, OVERLAY_UMASK, Stat, Timestamp, fail};
use crate::platform::identity;
use crate::platform::{errno, flags};

/// The most that a run may keep in the overlay.
pub(super) const CAPACITY: u64 = 512 << 20;
/// What an empty file counts for, so that making them without end meets the limit too.
const INODE_SIZE: u64 = 256;
/// No real device has this number, so that no made-up inode number clashes with a real one.
const DEVICE: u64 = 0xfffff;

pub(super) type Node = Arc<Mutex<Inode>>;

/// What all the inodes of one overlay share.
#[derive(Default)]
pub(super) struct Volume {
    used: AtomicU64,
    inodes: AtomicU64,
    pub now: Mutex<Timestamp>,
}

pub(super) enum Content {
    /// A regular file whose bytes are still those of its origin.
    Unchanged,
    Bytes(Vec<u8>),
    /// The names seen so far. `None` hides a name that the origin has.
    Directory(BTreeMap<OsString, Option<Node>>),
    Link(PathBuf),
    /// `/dev/null`.
    Null,
    /// A socket, a pipe or any other device.
    Special,
}

pub(super) struct Inode {
    pub stat: Stat,
    pub content: Content,
    /// Where on the disk it came from.
    pub origin: Option<PathBuf>,
    /// Its mode on the disk, or else the one that it has if nobody asks for another.
    pub usual_mode: u32,
    volume: Arc<Volume>,
    charged: u64,
}

impl Inode {
    pub fn create(volume: &Arc<Volume>, mode: u32, content: Content) -> io::Result<Node> {
        let (now, [.., uid, gid]) = (*volume.now.lock(), identity());
        let (size, nlink, umask) = match &content {
            Content::Directory(_) => (4096, 2, OVERLAY_UMASK),
            Content::Link(target) => (target.as_os_str().len() as u64, 1, 0),
            _ => (0, 1, OVERLAY_UMASK),
        };
        let stat = Stat {
            dev: DEVICE,
            ino: volume.inodes.fetch_add(1, Relaxed) + 1,
            mode: mode & !umask,
            nlink,
            uid,
            gid,
            size,
            blksize: 4096,
            accessed: now,
            modified: now,
            changed: now,
            born: now,
            ..Stat::default()
        };
        let is_searchable = !matches!(content, Content::Bytes(_) | Content::Null);
        let usual_mode = stat.kind() | if is_searchable { 0o777 & !umask } else { 0o666 & !umask };
        let mut inode =
            Self { stat, content, origin: None, usual_mode, volume: volume.clone(), charged: 0 };
        inode.charge(0)?;
        Ok(Arc::new(Mutex::new(inode)))
    }

    pub fn mirror(volume: &Arc<Volume>, origin: PathBuf) -> io::Result<Node> {
        let stat = Disk.lstat(&origin)?;
        let content = match stat.kind() {
            flags::S_IFREG => Content::Unchanged,
            flags::S_IFDIR => Content::Directory(BTreeMap::new()),
            flags::S_IFLNK => Content::Link(Disk.read_link(&origin)?),
            _ if origin == Path::new("/dev/null") => Content::Null,
            _ => Content::Special,
        };
        Ok(Arc::new(Mutex::new(Self {
            stat,
            content,
            origin: Some(origin),
            usual_mode: stat.mode,
            volume: volume.clone(),
            charged: 0,
        })))
    }

    /// What `name` is in this folder.
    pub fn child(&mut self, name: &OsStr) -> io::Result<Option<Node>> {
        let Content::Directory(entries) = &mut self.content else { return fail(errno::ENOTDIR) };
        if let Some(known) = entries.get(name) {
            return Ok(known.clone());
        }
        match self.origin.as_ref().map(|origin| Self::mirror(&self.volume, origin.join(name))) {
            Some(Ok(node)) => Ok(entries.entry(name.to_owned()).or_insert(Some(node)).clone()),
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(None),
        }
    }

    /// Adds, replaces or removes a name in this folder.
    pub fn set_child(&mut self, name: &OsStr, child: Option<Node>) {
        let Content::Directory(entries) = &mut self.content else { return };
        let is_on_disk =
            || self.origin.as_ref().is_some_and(|origin| Disk.lstat(&origin.join(name)).is_ok());
        if child.is_some() || is_on_disk() {
            entries.insert(name.to_owned(), child);
        } else {
            entries.remove(name);
        }
        self.touch();
    }

    pub fn list(&self) -> io::Result<Vec<(OsString, u32)>> {
        let Content::Directory(entries) = &self.content else { return fail(errno::ENOTDIR) };
        let mut names =
            self.origin.as_deref().map_or(Ok(Vec::new()), |origin| Disk.read_dir(origin))?;
        names.retain(|(name, _)| !entries.contains_key(name));
        names.extend(
            entries
                .iter()
                .filter_map(|(name, node)| Some((name.clone(), node.as_ref()?.lock().stat.kind()))),
        );
        names.sort_unstable();
        Ok(names)
    }

    /// Gives a regular file a new length, and returns its bytes for changing.
    pub fn resize(&mut self, length: u64) -> io::Result<&mut [u8]> {
        self.charge(length)?;
        if let (Content::Unchanged, Some(origin)) = (&self.content, &self.origin) {
            self.content =
                Content::Bytes(if length == 0 { Vec::new() } else { Disk.read_file(origin)? });
        }
        (self.stat.size, self.stat.blocks) = (length, length.div_ceil(4096) * 8);
        self.touch();
        let Content::Bytes(bytes) = &mut self.content else { return fail(errno::EINVAL) };
        bytes.resize(length as usize, 0);
        if bytes.len() < bytes.capacity() / 4 {
            bytes.shrink_to_fit();
        }
        Ok(bytes)
    }

    pub fn set(&mut self, attribute: Attribute) {
        let stat = &mut self.stat;
        match attribute {
            Attribute::Mode(mode) => stat.mode = stat.kind() | mode & 0o7777,
            Attribute::Owner(uid, gid) => {
                (stat.uid, stat.gid) = (uid.unwrap_or(stat.uid), gid.unwrap_or(stat.gid))
            }
            Attribute::Times(read, written) => (stat.accessed, stat.modified) = (read, written),
        }
        stat.changed = *self.volume.now.lock();
    }

    /// Checks the `R_OK`, `W_OK` and `X_OK` bits of `wanted` against the mode.
    pub fn permit(&self, wanted: i32) -> io::Result<()> {
        let ([.., uid, gid], stat) = (identity(), &self.stat);
        let granted = match uid {
            0 => 0o6 | u32::from(stat.is_dir() || stat.mode & 0o111 != 0),
            _ if uid == stat.uid => stat.mode >> 6,
            _ if gid == stat.gid => stat.mode >> 3,
            _ => stat.mode,
        };
        if wanted as u32 & !granted & 0o7 == 0 { Ok(()) } else { fail(errno::EACCES) }
    }

    fn touch(&mut self) {
        let now = *self.volume.now.lock();
        (self.stat.modified, self.stat.changed) = (now, now);
    }

    fn charge(&mut self, length: u64) -> io::Result<()> {
        let wanted = length.saturating_add(INODE_SIZE);
        let fits = |used: u64| {
            Some((used - self.charged).saturating_add(wanted)).filter(|&used| used <= CAPACITY)
        };
        if self.volume.used.try_update(Relaxed, Relaxed, fits).is_err() {
            let message =
                format!("the sandbox holds at most {} MiB of written files", CAPACITY >> 20);
            return Err(io::Error::new(ErrorKind::StorageFull, message));
        }
        self.charged = wanted;
        Ok(())
    }
}

impl Drop for Inode {
    fn drop(&mut self) {
        self.volume.used.fetch_sub(self.charged, Relaxed);
    }
}
