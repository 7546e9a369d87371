//! The library's own text, for the tests that hold its rules.

use std::fs;
use std::path::Path;

pub struct Source {
    /// Below `src`.
    pub path: String,
    pub text: String,
}

/// The files below `src` whose names end in one of these ways.
pub fn sources(endings: &[&str]) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut folders) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let file = entry.unwrap().path();
            let path = file.strip_prefix(&root).unwrap().display().to_string();
            if file.is_dir() {
                folders.push(file);
            } else if endings.iter().any(|ending| path.ends_with(ending)) {
                found.push(Source { path, text: fs::read_to_string(file).unwrap() });
            }
        }
    }
    found
}
