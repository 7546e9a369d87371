//! The engine's memory: where it comes from, how much there may be, and when cycles are collected.
//!
//! QuickJS carves small objects out of 4 KiB arenas, and asks us only for those and for large blocks. With a header, an
//! arena would just miss a size class of the usual allocators and waste a fifth of the heap, so arenas have a pool.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::ptr;
use std::rc::Rc;

use rquickjs::allocator::Allocator;
use rquickjs::context::Intrinsic;
use rquickjs::{Context, Ctx, Result, Runtime, qjs};

use super::internals::{Interpreter, JobQueue, Operator};
use super::shared_memory::{SharedBytes, share_buffers};

/// Every block starts with its size, padded to the alignment that `malloc` promises.
const HEADER: usize = 16;
const ARENA: usize = 4096;
/// An arena is a whole number of objects, so it may fall short by the largest of them.
const POOLED: RangeInclusive<usize> = ARENA - 512..=ARENA;
const SLOT: usize = HEADER + ARENA;
const CHUNK: Layout = match Layout::from_size_align(256 * 1024, HEADER) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

/// Small blocks are still granted this far past the limit: the engine needs some to unwind a halted script.
const RESERVE: usize = 32 << 20;

/// Reference counts free most garbage at once. The collector only finds cycles, and walks the whole heap to do so.
/// It therefore waits until the heap has grown by this factor, and is at least this large.
const GROWTH_BETWEEN_COLLECTIONS: usize = 4;
const SMALLEST_COLLECTED_HEAP: usize = 8 << 20;

/// The bytes of the large blocks that operators have asked for.
#[derive(Clone, Copy, Default)]
pub(in crate::script) struct OperatorBlocks {
    pub(in crate::script) for_properties: usize,
    pub(in crate::script) for_arithmetic: usize,
}

/// What the engine and its allocator share.
pub(in crate::script) struct Budget {
    limit: usize,
    used: Cell<usize>,
    allocated: Cell<usize>,
    exceeded: Cell<bool>,
    shared_bytes: SharedBytes,
    /// The one that the allocator serves, whose collector it paces.
    runtime: Cell<*mut qjs::JSRuntime>,
    /// That runtime's, if its operators are watched.
    interpreter: Cell<Option<Interpreter>>,
    operator_blocks: Cell<Option<OperatorBlocks>>,
}

impl Budget {
    fn new(limit: usize, shared_bytes: SharedBytes) -> Rc<Self> {
        Rc::new(Self {
            limit,
            used: Cell::new(0),
            allocated: Cell::new(0),
            exceeded: Cell::new(false),
            shared_bytes,
            runtime: Cell::new(ptr::null_mut()),
            interpreter: Cell::new(None),
            operator_blocks: Cell::new(None),
        })
    }

    pub(in crate::script) fn limit(&self) -> usize {
        self.limit
    }

    pub(in crate::script) fn used(&self) -> usize {
        self.used.get()
    }

    pub(super) fn shared_bytes(&self) -> &SharedBytes {
        &self.shared_bytes
    }

    /// How far the heap is from its limit.
    pub(in crate::script) fn room(&self) -> usize {
        self.limit.saturating_sub(self.used())
    }

    /// The sum of all blocks so far, freed or not.
    pub(in crate::script) fn allocated(&self) -> usize {
        self.allocated.get()
    }

    /// Whether the heap has ever asked for more than the limit.
    pub(in crate::script) fn is_exceeded(&self) -> bool {
        self.exceeded.get()
    }

    pub(in crate::script) fn mark_exceeded(&self) {
        self.exceeded.set(true);
    }

    /// # Panics
    /// If `ctx` is of another runtime.
    pub(in crate::script) fn watch_operators(&self, ctx: &Ctx<'_>, jobs: &JobQueue) {
        assert!(super::raw::runtime_of(ctx) == self.runtime.get());
        self.interpreter.set(Some(jobs.interpreter(ctx)));
    }

    #[inline]
    pub(in crate::script) fn take_operator_blocks(&self) -> Option<OperatorBlocks> {
        self.operator_blocks.get().and_then(|_| self.operator_blocks.take())
    }
}

/// A context in a runtime of its own, whose memory is counted against `limit`.
pub(in crate::script) fn new_runtime<I: Intrinsic>(
    limit: usize,
    shared_bytes: SharedBytes,
) -> Result<(Context, Rc<Budget>)> {
    let budget = Budget::new(limit, shared_bytes);
    let realm = Context::custom::<I>(&Runtime::new_with_alloc(Heap::new(budget.clone()))?)?;
    budget.runtime.set(realm.get_runtime_ptr());
    // SAFETY: the runtime owns its allocator, which keeps the budget alive, and it has made no buffer yet.
    unsafe { share_buffers(&realm, &budget) };
    Ok((realm, budget))
}

struct Heap {
    budget: Rc<Budget>,
    /// The collector's threshold as we last set it. Any other value means that a collection has run since.
    threshold: usize,
    arenas: Pool,
}

impl Heap {
    fn new(budget: Rc<Budget>) -> Self {
        Self { budget, threshold: 0, arenas: Pool::default() }
    }

    /// Whether the heap may grow by `extra` bytes, for the sake of a block of `size`.
    fn admits(&mut self, extra: usize, size: usize) -> bool {
        self.pace_collector();
        let wanted = self.budget.used().saturating_add(extra);
        if wanted <= self.budget.limit {
            return true;
        }
        self.budget.mark_exceeded();
        size <= ARENA && wanted - self.budget.limit <= RESERVE
    }

    fn pace_collector(&mut self) {
        let runtime = self.budget.runtime.get();
        if runtime.is_null() {
            return;
        }
        // SAFETY: only a live runtime allocates, and this reads a field of it.
        if unsafe { qjs::JS_GetGCThreshold(runtime) } as usize == self.threshold {
            return;
        }
        self.threshold = next_collection(self.budget.used(), self.budget.limit);
        // SAFETY: as above; this writes the same field.
        unsafe { qjs::JS_SetGCThreshold(runtime, self.threshold as _) };
    }

    /// Counts a block if an operator wants it. Arenas and the runtime's own tables come when others have filled them, so
    /// they would not be the same in a traced run. Those tables are zeroed or resized, and so do not come here.
    fn count_for_operator(&self, size: usize) {
        let Some(interpreter) = self.budget.interpreter.get().filter(|_| size > ARENA) else {
            return;
        };
        let mut blocks = self.budget.operator_blocks.get().unwrap_or_default();
        // SAFETY: only a live runtime allocates.
        match unsafe { interpreter.operator() } {
            Some(Operator::Properties) => blocks.for_properties += size,
            Some(Operator::Arithmetic) => blocks.for_arithmetic += size,
            Some(Operator::Spread) | None => return,
        }
        self.budget.operator_blocks.set(Some(blocks));
    }

    fn allocate(&mut self, size: usize, zeroed: bool) -> *mut u8 {
        let Some(layout) = layout_for(size).filter(|_| self.admits(size, size)) else {
            return ptr::null_mut();
        };
        // SAFETY: the layout is never empty, and a pool slot has room for a header and any pooled size.
        unsafe {
            let block = match (POOLED.contains(&size), zeroed) {
                (true, _) => self.arenas.take(zeroed),
                (false, true) => alloc::alloc_zeroed(layout),
                (false, false) => alloc::alloc(layout),
            };
            self.hand_out(block, size)
        }
    }

    /// # Safety
    /// `block` is null, or has room for a header and `size` bytes.
    unsafe fn hand_out(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            self.budget.mark_exceeded();
            return block;
        }
        self.budget.used.update(|used| used + size);
        self.budget.allocated.update(|allocated| allocated.wrapping_add(size));
        // SAFETY: the caller vouches for the room, and all blocks are aligned to `HEADER`.
        unsafe {
            block.cast::<usize>().write(size);
            block.add(HEADER)
        }
    }
}

/// The heap size at which to collect next. Near the limit it comes sooner, so that garbage alone does not reach it.
fn next_collection(live: usize, limit: usize) -> usize {
    let relaxed = live.saturating_mul(GROWTH_BETWEEN_COLLECTIONS).max(SMALLEST_COLLECTED_HEAP);
    let halfway_to_limit = live + (limit.saturating_sub(live) / 2).max(live / 16);
    relaxed.min(halfway_to_limit)
}

fn layout_for(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()
}

// SAFETY: each block is aligned to 16 bytes and as large as asked for. Its header gives that size back, and the size
// decides where the block is returned to, just as it decided where it came from.
unsafe impl Allocator for Heap {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        let block = self.allocate(size, false);
        if !block.is_null() {
            self.count_for_operator(size);
        }
        block
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        self.allocate(count.saturating_mul(size), true)
    }

    unsafe fn dealloc(&mut self, data: *mut u8) {
        // SAFETY: `data` came from `hand_out`, so a header precedes it and its layout was valid.
        unsafe {
            let size = Self::usable_size(data);
            self.budget.used.update(|used| used - size);
            if POOLED.contains(&size) {
                self.arenas.free.push(data.sub(HEADER));
            } else {
                alloc::dealloc(data.sub(HEADER), layout_for(size).unwrap_unchecked());
            }
        }
    }

    unsafe fn realloc(&mut self, data: *mut u8, size: usize) -> *mut u8 {
        if data.is_null() {
            return self.alloc(size);
        }
        // SAFETY: as in `dealloc`. On failure the old block is left as it was.
        unsafe {
            let old_size = Self::usable_size(data);
            if POOLED.contains(&old_size) || POOLED.contains(&size) {
                let moved = self.allocate(size, false);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(data, size.min(old_size));
                    self.dealloc(data);
                }
                return moved;
            }
            let Some(layout) =
                layout_for(size).filter(|_| self.admits(size.saturating_sub(old_size), size))
            else {
                return ptr::null_mut();
            };
            let block = alloc::realloc(
                data.sub(HEADER),
                layout_for(old_size).unwrap_unchecked(),
                layout.size(),
            );
            if !block.is_null() {
                self.budget.used.update(|used| used - old_size);
            }
            self.hand_out(block, size)
        }
    }

    unsafe fn usable_size(data: *mut u8) -> usize {
        // SAFETY: `hand_out` wrote the size there.
        unsafe { data.sub(HEADER).cast::<usize>().read() }
    }
}

/// Slots for arenas. They are reused, and go back to the system only with the engine.
#[derive(Default)]
struct Pool {
    chunks: Vec<*mut u8>,
    free: Vec<*mut u8>,
}

impl Pool {
    /// A slot, or null if the system has no memory.
    fn take(&mut self, zeroed: bool) -> *mut u8 {
        if self.free.is_empty() {
            self.grow();
        }
        let slot = self.free.pop().unwrap_or(ptr::null_mut());
        if zeroed && !slot.is_null() {
            // SAFETY: the slot is free, and lies wholly inside its chunk.
            unsafe { slot.write_bytes(0, SLOT) };
        }
        slot
    }

    fn grow(&mut self) {
        // SAFETY: the layout is not empty.
        let chunk = unsafe { alloc::alloc(CHUNK) };
        if !chunk.is_null() {
            self.chunks.push(chunk);
            self.free
                .extend((0..CHUNK.size() / SLOT).rev().map(|slot| chunk.wrapping_add(slot * SLOT)));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for &chunk in &self.chunks {
            // SAFETY: `grow` allocated it so, and the runtime that used it is gone.
            unsafe { alloc::dealloc(chunk, CHUNK) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    #[test]
    fn collections_are_rare_until_the_limit_is_near() {
        assert_eq!(next_collection(MIB, 2048 * MIB), 8 * MIB);
        assert_eq!(next_collection(100 * MIB, 2048 * MIB), 400 * MIB);
        assert_eq!(next_collection(1024 * MIB, 2048 * MIB), 1536 * MIB);
        assert_eq!(next_collection(2048 * MIB, 2048 * MIB), 2176 * MIB);
    }

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_through_the_pool() {
        let mut heap = Heap::new(Budget::new(MIB, SharedBytes::default()));
        let mut data = heap.calloc(100, 1);
        // SAFETY: `data` is always this heap's, and at least 100 bytes long.
        unsafe {
            data.add(99).write(7);
            for size in [200, ARENA - 1, ARENA, ARENA + 1, 100_000, ARENA, 100] {
                data = heap.realloc(data, size);
                assert_eq!((data.read(), data.add(99).read(), heap.budget.used()), (0, 7, size));
            }
            heap.dealloc(data);
        }
        assert_eq!(heap.budget.used(), 0);
    }

    #[test]
    fn past_the_limit_only_small_blocks_are_granted() {
        let budget = Budget::new(ARENA, SharedBytes::default());
        let mut heap = Heap::new(budget.clone());
        assert!(!heap.alloc(ARENA).is_null() && !budget.is_exceeded());
        assert!(!heap.alloc(ARENA).is_null() && budget.is_exceeded());
        assert!(heap.alloc(ARENA + 1).is_null());
        assert!(heap.calloc(usize::MAX, 2).is_null());
    }
}
