//! Where the process's memory comes from.
//!
//! mimalloc gives each thread pages of its own for each size of block. That is quick in the long run, but at the start
//! it touches hundreds of pages to hold a few blocks each, and page faults are most of a short script's time. So the
//! first small blocks are packed end to end in a static area, and never reused.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

const AREA: usize = 512 << 10;
const LARGEST_PACKED: usize = 32 << 10;

#[global_allocator]
static ALLOCATOR: Allocator =
    Allocator { used: AtomicUsize::new(0), area: UnsafeCell::new([0; AREA]) };

/// `used` shares its cache line only with the first few blocks, which no hot path writes.
#[repr(C, align(64))]
struct Allocator {
    /// It only grows, so no two blocks overlap, and each starts as zeros.
    used: AtomicUsize,
    area: UnsafeCell<[u8; AREA]>,
}

// SAFETY: the area is only reached through the blocks that are cut from it, each of which has one owner.
unsafe impl Sync for Allocator {}

impl Allocator {
    #[inline]
    fn pack(&self, layout: Layout) -> Option<*mut u8> {
        if self.used.load(Relaxed) < AREA { self.cut(layout) } else { None }
    }

    #[cold]
    #[inline(never)]
    fn cut(&self, layout: Layout) -> Option<*mut u8> {
        if layout.size().max(layout.align()) > LARGEST_PACKED {
            return None;
        }
        let room = layout.size() + layout.align() - 1;
        let offset = self.used.fetch_add(room, Relaxed);
        let start = self.area.get().cast::<u8>().wrapping_add(offset);
        (offset + room <= AREA).then(|| start.map_addr(|at| at.next_multiple_of(layout.align())))
    }

    #[inline]
    fn is_packed(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.area.get().addr()) < AREA
    }
}

// SAFETY: a packed block is aligned, large enough and cut only once. All others are mimalloc's, and go back to it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        self.pack(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        self.pack(layout).unwrap_or_else(|| unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.is_packed(block) {
            // SAFETY: mimalloc made the block.
            unsafe { MiMalloc.dealloc(block, layout) };
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block and the new size, and two live blocks never overlap.
        unsafe {
            if !self.is_packed(block) {
                return MiMalloc.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            }
            moved
        }
    }
}

/// A new thread calls the C library's `malloc` a few times, and glibc would map an arena for each thread just for that.
pub fn share_one_c_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call only changes a setting.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
