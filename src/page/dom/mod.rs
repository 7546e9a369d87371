//! The document tree.
//!
//! Rust keeps the nodes and does whatever walks many of them: parsing, selectors, serialising and the index of ids.
//! The JavaScript in `js/` holds the interfaces that a script sees, and every algorithm that can run a script.
//! `js/loader` parses a page and decides when its scripts run.

mod attributes;
mod bindings;
mod builder;
mod css;
mod encoding;
mod globals;
mod ids;
mod markup_limits;
mod matcher;
mod node;
mod parser;
mod positions;
mod pseudo;
mod selector;
mod selector_syntax;
mod serialize;
mod sink;
mod tree;

pub(super) use bindings::natives;
pub(super) use encoding::{decode_page, decode_program};
pub(super) use globals::define_interfaces;

/// Whether `text` has the syntax of a selector list.
pub(crate) fn is_selector(text: &str) -> bool {
    selector_syntax::parse(text, &|_| true).is_ok_and(|list| list.is_some())
}
