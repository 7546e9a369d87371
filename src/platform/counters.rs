#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use ipc_channel::ipc::IpcSharedMemory;

/// Each counter has a cache line to itself, since different processes write them.
const STRIDE: usize = 128;
const COUNTERS: usize = 8;

/// A few counters in memory that processes share. They outlive a process that is killed.
pub(crate) struct SharedCounters(IpcSharedMemory);

impl SharedCounters {
    /// Zeroed counters, and their memory once more, to be sent to whoever shares them.
    pub(crate) fn allocate() -> io::Result<(Self, IpcSharedMemory)> {
        // The two need a descriptor each, and ipc-channel would panic for want of one.
        drop(io::pipe()?);
        let memory = IpcSharedMemory::from_byte(0, COUNTERS * STRIDE);
        Ok((Self(memory.clone()), memory))
    }

    #[inline]
    pub(crate) fn get(&self, index: impl Into<usize>) -> &AtomicU64 {
        let offset = index.into() * STRIDE;
        assert!(offset + size_of::<u64>() <= self.0.len());
        // SAFETY: the offset lies inside a writable mapping that lives as long as `self`. A mapping
        // begins on a page, so the counter is aligned. Its bytes are only ever accessed as atomics.
        unsafe { AtomicU64::from_ptr(self.0.as_ptr().add(offset).cast_mut().cast()) }
    }
}

impl From<IpcSharedMemory> for SharedCounters {
    fn from(memory: IpcSharedMemory) -> Self {
        Self(memory)
    }
}
