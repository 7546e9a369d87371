//! A multi-threaded emulator of a browser's renderer process.
