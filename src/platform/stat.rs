//! What is known about a file.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, UNIX_EPOCH};

use super::flags;

/// A moment, counted from 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timestamp {
    pub seconds: i64,
    pub nanoseconds: i64,
}

impl Timestamp {
    /// Keeps whole microseconds, as libuv does: the digits beyond them are rounding noise.
    pub fn from_seconds(seconds: f64) -> Self {
        let microseconds = (seconds * 1e6).round() as i64;
        Self {
            seconds: microseconds.div_euclid(1_000_000),
            nanoseconds: microseconds.rem_euclid(1_000_000) * 1000,
        }
    }
}

impl From<Duration> for Timestamp {
    fn from(since_1970: Duration) -> Self {
        Self { seconds: since_1970.as_secs() as i64, nanoseconds: since_1970.subsec_nanos().into() }
    }
}

/// The fields of `stat(2)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stat {
    pub dev: u64,
    pub ino: u64,
    pub mode: u32,
    pub nlink: u64,
    pub uid: u32,
    pub gid: u32,
    pub rdev: u64,
    pub size: u64,
    pub blksize: u64,
    pub blocks: u64,
    pub accessed: Timestamp,
    pub modified: Timestamp,
    pub changed: Timestamp,
    pub born: Timestamp,
}

impl Stat {
    /// The `S_IFMT` bits of the mode.
    pub fn kind(&self) -> u32 {
        self.mode & flags::S_IFMT
    }

    pub fn is_file(&self) -> bool {
        self.kind() == flags::S_IFREG
    }

    pub fn is_dir(&self) -> bool {
        self.kind() == flags::S_IFDIR
    }

    /// Whether it is `/dev/null`, `/dev/zero`, `/dev/urandom` or one of their kin, which never keep a caller waiting.
    pub fn is_memory_device(&self) -> bool {
        // The numbers are Linux's. Elsewhere such a device is waited for like any other.
        let (major, minor) = (libc::major(self.rdev as _), libc::minor(self.rdev as _));
        cfg!(target_os = "linux")
            && self.kind() == flags::S_IFCHR
            && major == 1
            && (3..=9).contains(&minor)
    }

    /// What two names share when they are one file.
    pub fn identity(&self) -> (u64, u64) {
        (self.dev, self.ino)
    }
}

impl From<Metadata> for Stat {
    fn from(metadata: Metadata) -> Self {
        let changed = Timestamp { seconds: metadata.ctime(), nanoseconds: metadata.ctime_nsec() };
        let born = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self {
            dev: metadata.dev(),
            ino: metadata.ino(),
            mode: metadata.mode(),
            nlink: metadata.nlink(),
            uid: metadata.uid(),
            gid: metadata.gid(),
            rdev: metadata.rdev(),
            size: metadata.size(),
            blksize: metadata.blksize(),
            blocks: metadata.blocks(),
            accessed: Timestamp { seconds: metadata.atime(), nanoseconds: metadata.atime_nsec() },
            modified: Timestamp { seconds: metadata.mtime(), nanoseconds: metadata.mtime_nsec() },
            changed,
            born: born.map_or(changed, Timestamp::from),
        }
    }
}
