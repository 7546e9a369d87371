//! All that a run leaves behind. Two runs have the same outcome if this is equal.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::renderer::Outcome;
use crate::run::{Access, Written};
use crate::script::{Captured, Stream};

/// How many bytes of a run's state are kept as text. A part that does not fit is known by its digest.
const MOST_STATE: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub exit: i32,
    /// What the script printed, cut wherever it changed streams.
    pub printed: Vec<(Stream, String)>,
    /// The page's document, its storage and each changed file, as text under their names.
    pub state: BTreeMap<String, String>,
}

impl Effects {
    pub fn of(outcome: &Outcome, captured: &Captured, access: Access) -> Self {
        let mut room = MOST_STATE;
        let mut keep = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) if text.len() <= room => {
                room -= text.len();
                text.to_owned()
            }
            _ => summary(bytes),
        };
        let mut state: BTreeMap<_, _> = outcome
            .page_state
            .iter()
            .map(|(name, text)| (name.clone(), keep(text.as_bytes())))
            .collect();
        for (path, written) in &outcome.written {
            let (kind, text) = match written {
                Written::File(bytes) if access != Access::Sealed && is_on_disk(path, bytes) => {
                    continue;
                }
                Written::File(bytes) => ("file", keep(bytes)),
                Written::Directory => ("folder", String::new()),
                Written::Link(target) => ("link", shown(target)),
                Written::From(origin) => {
                    ("moved or linked file", format!("from {}", shown(origin)))
                }
                Written::Removed => ("removal of", String::new()),
            };
            state.insert(format!("{kind} {}", shown(path)), text);
        }
        let mode = |(path, mode): &(PathBuf, u32)| {
            (format!("mode of {}", shown(path)), format!("{mode:03o}"))
        };
        state.extend(outcome.modes.iter().map(mode));
        let printed =
            captured.printed().into_iter().map(|(stream, bytes)| (stream, escaped(&bytes)));
        Self { exit: outcome.code, printed: printed.collect(), state }
    }

    /// All that the script printed to one stream.
    pub fn text_of(&self, wanted: Stream) -> String {
        self.printed
            .iter()
            .filter(|(stream, _)| *stream == wanted)
            .map(|(_, text)| &**text)
            .collect()
    }

    /// About how many bytes it takes up.
    pub fn size(&self) -> usize {
        let printed = self.printed.iter().map(|(_, text)| text.len());
        printed.chain(self.state.iter().map(|(name, text)| name.len() + text.len())).sum()
    }
}

/// To write what a file already holds is to change nothing.
fn is_on_disk(path: &Path, bytes: &[u8]) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|real| real == bytes)
}

/// A path from the working folder, if it lies below that.
fn shown(path: &Path) -> String {
    let folder = env::current_dir().unwrap_or_else(|_| PathBuf::new());
    escaped(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes())
}

fn summary(bytes: &[u8]) -> String {
    let mut text = format!("{} bytes whose SHA-256 begins with ", bytes.len());
    for byte in &Sha256::digest(bytes)[..8] {
        let _ = write!(text, "{byte:02x}");
    }
    text
}

/// Spells out the bytes that are not UTF-8, which a lossy reading would make all alike.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let _ = write!(text, "{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    text
}
