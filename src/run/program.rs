//! The script or page that a run starts from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::Host;
use crate::platform::Blocking;

/// Turns a file's bytes into text: UTF-8, or UTF-16 if it starts with that byte order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// A script or a page, with its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// What messages and stack traces call it: the path as it was given, `[eval]` or `[stdin]`.
    pub name: Arc<str>,
    /// The text, as [`decode_text`] reads it. A replay token is bound to this, so it heeds no declared charset.
    pub source: Arc<str>,
    /// Present for a page that was read from a file, which may declare an encoding of its own.
    pub bytes: Option<PageBytes>,
    /// How the text is to be read.
    pub kind: ProgramKind,
    /// Where the text came from.
    pub origin: Origin,
}

/// What a page is decoded from, in the encoding which its byte order mark or its `meta` element names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PageBytes {
    /// The file is plain UTF-8, so [`Program::source`] holds its very bytes.
    SameAsSource,
    /// The bytes of any other file.
    Other(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// How a program's text is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramKind {
    /// `.js`, or code with no file: a classic script in a page, and whatever Node would take it for.
    Script,
    /// `.cjs`
    CommonJs,
    /// `.mjs`
    Module,
    /// `.html`
    Page,
}

/// Where a program's text came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A file, by its absolute path.
    File(#[serde(with = "crate::platform::any_path")] PathBuf),
    /// Standard input.
    Stdin,
    /// A string.
    Eval,
}

/// Why a text could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused.
    #[error("cannot read {name}: {cause}")]
    Unreadable {
        /// The file's name.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is longer than [`Program::MAX_BYTES`].
    #[error("{0} is larger than the limit of {limit}", limit = ByteSize(Program::MAX_BYTES))]
    TooLarge(String),
}

impl Program {
    /// The size of the largest script or page.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// A script given as a string.
    pub fn script(code: &str) -> Self {
        Self {
            name: "[eval]".into(),
            source: code.into(),
            bytes: None,
            kind: ProgramKind::Script,
            origin: Origin::Eval,
        }
    }

    /// A page given as a string. It is text already, so a charset that it declares changes nothing.
    pub fn page(html: &str) -> Self {
        Self { kind: ProgramKind::Page, ..Self::script(html) }
    }

    /// Reads a file. Its extension, in any letter case, gives the kind.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let (bytes, kind) = (read_bytes(&name, File::open(path))?, ProgramKind::of(path));
        let source = decode_text(&bytes);
        let bytes = (kind == ProgramKind::Page).then(|| match bytes == source.as_bytes() {
            true => PageBytes::SameAsSource,
            false => PageBytes::Other(bytes),
        });
        let origin = Origin::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        Ok(Self { name: name.into(), source: source.into(), bytes, kind, origin })
    }

    /// Reads a script from standard input, to its end.
    pub fn from_stdin() -> Result<Self, ReadError> {
        let name = "[stdin]";
        let code = read_text(name, Ok(Blocking(io::stdin())))?;
        Ok(Self { name: name.into(), origin: Origin::Stdin, ..Self::script(&code) })
    }

    /// The absolute path of the program's file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            Origin::Stdin | Origin::Eval => None,
        }
    }

    /// The host that runs the program unless another is chosen.
    pub fn default_host(&self) -> Host {
        if self.kind == ProgramKind::CommonJs { Host::Node } else { Host::Browser }
    }
}

impl ProgramKind {
    pub(crate) fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("cjs") => Self::CommonJs,
            Some("mjs") => Self::Module,
            Some("html" | "htm") => Self::Page,
            _ => Self::Script,
        }
    }
}

/// Reads the text of a file that has been opened, up to [`Program::MAX_BYTES`]. Errors call it `name`.
pub fn read_text(name: &str, opened: io::Result<impl Read>) -> Result<String, ReadError> {
    read_bytes(name, opened).map(|bytes| decode_text(&bytes))
}

/// Like [`read_text`], without decoding.
pub fn read_bytes(name: &str, opened: io::Result<impl Read>) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    match opened.and_then(|file| file.take(Program::MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > Program::MAX_BYTES => {
            Err(ReadError::TooLarge(name.to_owned()))
        }
        Ok(_) => Ok(bytes),
        Err(cause) => Err(ReadError::Unreadable { name: name.to_owned(), cause }),
    }
}
