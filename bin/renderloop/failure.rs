//! Messages on stderr, and the error that ends a command.

use std::fmt::Display;
use std::io::{self, Write};

use renderloop::process::Blocking;
use renderloop::script::printable;

/// A wrong call or an unreadable input.
pub struct Failure(String);

impl Failure {
    const EXIT_CODE: i32 = 2;

    /// Prints the message, and returns the exit code.
    pub fn report(self) -> i32 {
        say(self.0);
        Self::EXIT_CODE
    }
}

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Tells the user something. With stderr closed there is nobody to tell.
pub fn say(message: impl Display) {
    let _ = Blocking(io::stderr().lock()).write_all(&line_of(message));
}

/// A message as [`say`] writes it.
pub fn line_of(message: impl Display) -> Vec<u8> {
    printable(&format!("renderloop: {message}\n")).into_bytes()
}
