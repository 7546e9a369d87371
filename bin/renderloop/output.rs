//! Where a command's results go.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::failure::Failure;

/// Prints a result. A reader that has gone away, as `head` does, is no error.
pub fn print(text: impl Display) {
    let mut stdout = io::stdout();
    let _ = stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush());
}

/// Prints a lab's result as JSON, or else `in_words`.
pub fn print_result(
    as_json: bool,
    result: &impl Serialize,
    in_words: impl Display,
) -> Result<(), Failure> {
    print(if as_json {
        serde_json::to_string_pretty(result)? + "\n"
    } else {
        in_words.to_string()
    });
    Ok(())
}

/// A file that was found writable before the work began. What it held stays until it is written.
pub struct OutputFile {
    path: PathBuf,
    file: File,
}

impl OutputFile {
    /// Refuses a path that cannot be written, or that is one of `inputs` under any name.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Failure> {
        if let Some(input) =
            inputs.iter().find(|input| same_file::is_same_file(input, path).unwrap_or(false))
        {
            return Err(
                format!("writing {} would overwrite {}", path.display(), input.display()).into()
            );
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        Ok(Self { path: path.to_owned(), file: file.map_err(|error| cannot_write(path, &error))? })
    }

    /// Empties the file, for writing as the work goes on.
    pub fn into_empty_file(self) -> File {
        // Pipes and terminals have no length, and need none.
        let _ = self.file.set_len(0);
        self.file
    }

    pub fn write(self, content: &str) -> Result<(), Failure> {
        let path = self.path.clone();
        self.into_empty_file()
            .write_all(content.as_bytes())
            .map_err(|error| cannot_write(&path, &error))
    }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write {}: {error}", path.display()).into()
}
