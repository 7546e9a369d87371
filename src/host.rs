//! What a host is given and what it leaves: a [`Program`], the [`Host`] that runs it, and the files that it writes.

pub use crate::output_file::{OutputFile, WriteError};
pub use crate::run::{
    Access, Host, Origin, PageBytes, Program, ProgramKind, ReadError, Written, decode_text,
    read_bytes, read_text,
};
