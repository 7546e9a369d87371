//! For a program that is to behave as Node does towards its parent, as the `renderloop` binary does.
//!
//! These concern the whole process, so a renderer calls none of them by itself.

pub use crate::platform::{Blocking, allow_many_descriptors, die_of, is_ignored, reset_signals};
