//! Tells a trace or a report that renderloop wrote from a file of the user's, by how it begins.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Room for the longest title.
const OPENING_BYTES: u64 = 32 << 10;

/// How each kind of output begins, and what follows its first name or title. A new opening is added here, and the
/// old one stays, since such files are still about.
const OPENINGS: [(&str, &str); 3] = [
    (
        "[\n{\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":",
        "},\n{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":",
    ),
    (
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta http-equiv=Content-Security-Policy ",
        "</title><style>html, body { height: 100%; margin: 0 }\n",
    ),
    (
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport ",
        "</title><style>:root {\n  color-scheme: light dark;\n  --ink: light-dark(#1c2330,",
    ),
];

/// Whether the file is empty, a trace or a report.
pub(super) fn is_replaceable(path: &Path) -> io::Result<bool> {
    let mut opening = Vec::new();
    File::open(path)?.take(OPENING_BYTES).read_to_end(&mut opening)?;
    let opening = String::from_utf8_lossy(&opening);
    let fits =
        |(start, later): &(&str, &str)| opening.starts_with(start) && opening.contains(later);
    Ok(opening.is_empty() || OPENINGS.iter().any(fits))
}
