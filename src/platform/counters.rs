//! Counters in memory that two processes share.
//!
//! The memory is a mapped file that has no name. ipc-channel's shared memory would not do: on macOS, whoever receives
//! it gets a private copy.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

/// Each counter has a cache line to itself, since different processes write them.
const STRIDE: usize = 128;
const COUNTERS: usize = 8;
const BYTES: usize = COUNTERS * STRIDE;

/// A few counters that start at zero, and outlive a process that is killed. A clone has the same counters.
#[derive(Clone)]
pub(crate) struct SharedCounters(Arc<MmapRaw>);

impl SharedCounters {
    /// For the threads of this process.
    pub(crate) fn in_memory() -> io::Result<Self> {
        Ok(Self(Arc::new(MmapMut::map_anon(BYTES)?.into())))
    }

    /// Also returns the file, for another process to [map](Self::map).
    pub(crate) fn in_file(folder: &Path) -> io::Result<(Self, File)> {
        let mut file = tempfile::tempfile_in(folder)?;
        // Written out, so that a full disk is an error here and not a fault at the first count.
        file.write_all(&[0; BYTES])?;
        Ok((Self::map(&file)?, file))
    }

    pub(crate) fn map(file: &File) -> io::Result<Self> {
        MmapRaw::map_raw(file).map(Arc::new).map(Self)
    }

    #[inline]
    pub(crate) fn get(&self, index: impl Into<usize>) -> &AtomicU64 {
        let offset = index.into() * STRIDE;
        assert!(offset + size_of::<u64>() <= self.0.len());
        // SAFETY: the offset lies inside a writable mapping that lives as long as `self`. A mapping
        // begins on a page, so the counter is aligned. Its bytes are only ever accessed as atomics.
        unsafe { AtomicU64::from_ptr(self.0.as_mut_ptr().add(offset).cast()) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn two_mappings_see_each_others_counts_and_leave_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, file) = SharedCounters::in_file(folder.path()).unwrap();
        let theirs = SharedCounters::map(&file).unwrap();
        ours.get(0usize).store(1, Relaxed);
        theirs.get(COUNTERS - 1).store(theirs.get(0usize).load(Relaxed) + 1, Relaxed);
        drop((theirs, file));
        assert_eq!(ours.get(COUNTERS - 1).load(Relaxed), 2);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
