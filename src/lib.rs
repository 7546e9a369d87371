//! A multi-threaded emulator of a browser's renderer process.

pub mod event_loop;
#[cfg(feature = "js")]
pub mod host;
mod platform;
pub mod queue;
#[cfg(feature = "js")]
pub mod script;
mod sync;
pub mod trace;
