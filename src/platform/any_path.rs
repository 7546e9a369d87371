//! For `#[serde(with)]`: serde's own form of a path refuses one that is not UTF-8.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use serde::{Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(path: &Path, output: S) -> Result<S::Ok, S::Error> {
    match path.to_str() {
        Some(text) => output.serialize_str(text),
        None => output.serialize_bytes(path.as_os_str().as_bytes()),
    }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<PathBuf, D::Error> {
    serde_bytes::deserialize(input).map(|bytes: Vec<u8>| OsString::from_vec(bytes).into())
}
