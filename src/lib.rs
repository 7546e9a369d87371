//! A multi-threaded emulator of a browser's renderer process.

pub mod event_loop;
#[cfg(feature = "js")]
pub mod host;
mod platform;
pub mod queue;
mod sync;
pub mod trace;
