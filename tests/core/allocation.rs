#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use renderloop::event_loop::EventLoop;

struct Counting;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_for_100_posts<const WORDS: usize>() -> u64 {
    let mut event_loop = EventLoop::new();
    let handle = event_loop.handle();
    let mut round = || {
        let (before, payload) = (ALLOCATIONS.get(), [7usize; WORDS]);
        for _ in 0..100 {
            handle.post(move |_| assert_eq!(black_box(payload), [7; WORDS])).unwrap();
        }
        event_loop.run_until_idle();
        ALLOCATIONS.get() - before
    };
    // The first rounds grow the buffers that take turns.
    (0..5).map(|_| round()).last().unwrap()
}

#[test]
fn a_closure_of_five_words_costs_no_allocation_and_a_larger_one_costs_one() {
    assert_eq!(allocations_for_100_posts::<5>(), 0);
    assert_eq!(allocations_for_100_posts::<6>(), 100);
}
