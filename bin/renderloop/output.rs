//! A command's results, on stdout.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;

use crate::failure::Failure;

/// Prints a result.
pub fn print(text: impl Display) -> Result<(), Failure> {
    print_to(io::stdout(), text)
}

/// Prints a result whose colours show only on a terminal.
pub fn print_styled(text: impl Display) -> Result<(), Failure> {
    print_to(anstream::stdout(), text)
}

/// Prints a lab's result as JSON, or else `in_words`.
pub fn print_result(
    as_json: bool,
    result: &impl Serialize,
    in_words: impl Display,
) -> Result<(), Failure> {
    if as_json { print(serde_json::to_string_pretty(result)? + "\n") } else { print(in_words) }
}

/// The terminal's width, or `usual` for output that goes elsewhere.
pub fn width_or(usual: usize) -> usize {
    console::Term::stdout().size_checked().map_or(usual, |(_, columns)| columns.into())
}

/// A reader that has gone away, as `head` does, is no error.
fn print_to(mut stdout: impl Write, text: impl Display) -> Result<(), Failure> {
    match stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {error}").into())
        }
        _ => Ok(()),
    }
}
