//! A command's results, on stdout.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstream::AutoStream;
use renderloop::script::{Output, Stream};
use serde::Serialize;

use crate::failure::Failure;

/// Prints a result.
pub fn print(text: impl Display) -> Result<(), Failure> {
    check(Output::standard().write(Stream::Stdout, text.to_string().as_bytes()))
}

/// Prints a result whose colours show only on a terminal.
pub fn print_styled(text: impl Display) -> Result<(), Failure> {
    check(write_styled(Stream::Stdout, &text.to_string()))
}

/// Prints the help, the version or the fault in a call, and returns the exit code.
pub fn print_usage(usage: &clap::Error) -> Result<i32, Failure> {
    let text = usage.render().ansi().to_string();
    if usage.use_stderr() {
        let _ = write_styled(Stream::Stderr, &text);
    } else {
        print_styled(text)?;
    }
    Ok(usage.exit_code())
}

/// Writes text whose colours show only on a terminal.
pub fn write_styled(stream: Stream, text: &str) -> io::Result<()> {
    let choice = match stream {
        Stream::Stdout => AutoStream::choice(&io::stdout()),
        Stream::Stderr => AutoStream::choice(&io::stderr()),
    };
    let mut adapted = AutoStream::new(Vec::new(), choice);
    adapted.write_all(text.as_bytes())?;
    Output::standard().write(stream, &adapted.into_inner())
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
fn check(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {error}").into())
        }
        _ => Ok(()),
    }
}
