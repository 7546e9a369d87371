//! Turns the user's text into code, and places in that code back into places in the text.

mod long_lines;
pub(super) mod modules;
pub(super) mod source;
pub(super) mod sources;
pub(super) mod splice;
pub(super) mod syntax;
