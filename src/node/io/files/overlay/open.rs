//! A file that is open in the overlay.

use std::io::{self, ErrorKind};

use parking_lot::Mutex;

use super::super::{Attribute, Disk, File, FileSystem, Stat, fail};
use super::inode::{Content, Node};
use crate::platform::{errno, flags};

pub(super) struct OpenNode {
    node: Node,
    flags: i32,
    position: Mutex<u64>,
    /// Serves reads until the file is first written. It is only ever open for reading.
    origin: Option<Box<dyn File>>,
}

impl OpenNode {
    pub fn new(node: Node, flags: i32) -> io::Result<Self> {
        let mut inode = node.lock();
        let is_writable = flags & flags::O_ACCMODE != flags::O_RDONLY;
        match inode.content {
            Content::Directory(_) if is_writable || flags & flags::O_CREAT != 0 => {
                return fail(errno::EISDIR);
            }
            Content::Directory(_) => {}
            Content::Link(_) => return fail(errno::ELOOP),
            _ if flags & flags::O_DIRECTORY != 0 => return fail(errno::ENOTDIR),
            Content::Special => {
                return Err(io::Error::new(
                    ErrorKind::PermissionDenied,
                    "the sandbox opens no device or pipe",
                ));
            }
            Content::Unchanged | Content::Bytes(_) if flags & flags::O_TRUNC != 0 => {
                inode.resize(0).map(drop)?
            }
            _ => {}
        }
        let origin = match (&inode.content, &inode.origin) {
            (Content::Unchanged, Some(origin)) => Some(Disk.open(origin, flags::O_RDONLY, 0)?),
            _ => None,
        };
        drop(inode);
        Ok(Self { node, flags, position: Mutex::new(0), origin })
    }

    fn refuse_if(&self, access_mode: i32, errno: i32) -> io::Result<()> {
        if self.flags & flags::O_ACCMODE == access_mode { fail(errno) } else { Ok(()) }
    }
}

impl File for OpenNode {
    fn read(&self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        self.refuse_if(flags::O_WRONLY, errno::EBADF)?;
        let mut own_position = self.position.lock();
        let start = position.unwrap_or(*own_position);
        let count = match (&self.node.lock().content, &self.origin) {
            (Content::Bytes(bytes), _) => {
                io::Read::read(&mut bytes.get(start as usize..).unwrap_or(&[]), buffer)?
            }
            (Content::Directory(_), _) => return fail(errno::EISDIR),
            (_, Some(origin)) => origin.read(buffer, Some(start))?,
            _ => 0,
        };
        if position.is_none() {
            *own_position += count as u64;
        }
        Ok(count)
    }

    fn write(&self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        self.refuse_if(flags::O_RDONLY, errno::EBADF)?;
        let mut own_position = self.position.lock();
        let mut inode = self.node.lock();
        if bytes.is_empty() || matches!(inode.content, Content::Null) {
            return Ok(bytes.len());
        }
        let size = inode.stat.size;
        let start = if self.flags & flags::O_APPEND == 0 {
            position.unwrap_or(*own_position)
        } else {
            size
        };
        let end = start.saturating_add(bytes.len() as u64);
        inode.resize(end.max(size))?[start as usize..end as usize].copy_from_slice(bytes);
        if position.is_none() {
            *own_position = end;
        }
        Ok(bytes.len())
    }

    fn stat(&self) -> io::Result<Stat> {
        Ok(self.node.lock().stat)
    }

    fn set(&self, attribute: Attribute) -> io::Result<()> {
        self.node.lock().set(attribute);
        Ok(())
    }

    fn truncate(&self, length: u64) -> io::Result<()> {
        self.refuse_if(flags::O_RDONLY, errno::EINVAL)?;
        self.node.lock().resize(length).map(drop)
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}
