//! Tells apart the places from which a script calls a native function.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::JobQueue;
use super::operators::program_counter;

/// Enough to see past a few helpers, and few enough that a deep recursion is quick to look at.
const MOST_FRAMES: usize = 16;

impl JobQueue {
    /// A hash of where the innermost functions on the stack stand. It means something within one run only.
    pub(in crate::script) fn call_site(&self) -> u64 {
        let mut hasher = FxHasher::default();
        if !self.runtime.get().is_null() {
            // SAFETY: until it is closed, the queue keeps its runtime alive, and with it the frames of the stack.
            unsafe {
                let mut frame = (*self.part).current_frame;
                for _ in 0..MOST_FRAMES {
                    if frame.is_null() {
                        break;
                    }
                    hasher.write_usize(program_counter(frame).addr());
                    frame = (*frame).previous;
                }
            }
        }
        hasher.finish()
    }
}
