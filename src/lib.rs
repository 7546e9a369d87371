//! A multi-threaded emulator of a browser's renderer process.

#[cfg(feature = "js")]
pub mod host;
