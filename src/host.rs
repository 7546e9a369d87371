//! What a host is given and what it leaves: a [`Program`], the [`Host`] that runs it, and the files that it writes.

pub use crate::output_file::{Draft, OutputFile, WriteError};
pub use crate::run::{
    Access, DecodedPage, Host, Origin, Program, ProgramKind, ReadError, Written, decode_text,
    read_bytes, read_text,
};

/// What a [`Receipt`](crate::peers::Receipt) or an [`Action`](crate::peers::Action) holds.
pub mod protocol {
    pub use crate::protocol::{Input, JsString, Request, StorageChange};
}
