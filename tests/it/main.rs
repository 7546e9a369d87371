//! The integration tests: one binary, with a module for each topic.

#[cfg(feature = "cli")]
mod support;
