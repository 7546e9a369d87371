//! The things that a run does, and that a close can prevent.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::protocol::Receipt;
use crate::protocol::{Request, StorageChange};
use crate::run::{FileChange, FileStep, Written};
use crate::trace::Location;
use crate::trace::units::counted;

/// How much of a body, a file or a line is shown.
const PREVIEW_BYTES: usize = 200;

/// The sorts of [`Effect`], the most lasting first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EffectKind {
    /// The run was interrupted, panicked, threw an uncaught error or did not end.
    Trouble,
    /// A file that a Node script was filling when a signal killed it.
    Cut,
    /// A line in a [`Notebook`](super::Notebook).
    Note,
    /// What a Node script left at a path.
    File,
    /// A write, a stream's buffer or a worker's message that a Node script had begun and abandoned.
    Unfinished,
    /// A write to `localStorage` that reached the browser peer, or a cookie that a page left.
    Storage,
    /// A beacon that reached the network peer.
    Beacon,
    /// A request or a WebSocket message that reached it.
    Request,
    /// A message that a worker or a port received.
    Message,
    /// A write to stdout or stderr.
    Output,
    /// A task that was accepted and dropped.
    Task,
}

impl EffectKind {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Trouble => "trouble",
            Self::Cut => "cut",
            Self::Note => "note",
            Self::File => "file",
            Self::Unfinished => "unfinished",
            Self::Storage => "storage",
            Self::Beacon => "beacon",
            Self::Request => "request",
            Self::Message => "message",
            Self::Output => "output",
            Self::Task => "task",
        }
    }

    /// Whether it takes something out of a page that is about to end.
    pub(super) fn is_save(self) -> bool {
        matches!(self, Self::Storage | Self::Beacon | Self::Request)
    }

    /// Whether it is itself a loss, and not something that can be lost.
    pub(super) fn is_casualty(self) -> bool {
        matches!(self, Self::Trouble | Self::Cut | Self::Unfinished | Self::Task)
    }
}

/// One thing that a run did.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Effect {
    /// Its sort.
    pub kind: EffectKind,
    /// What it was. Long content is cut short.
    pub what: String,
    /// The line that did it, if that is known.
    #[serde(serialize_with = "as_text")]
    pub source: Option<Location>,
    /// Of all the content, so that two that begin alike are told apart.
    #[serde(skip)]
    digest: u64,
}

fn as_text<S: Serializer>(source: &Option<Location>, serializer: S) -> Result<S::Ok, S::Error> {
    source.as_ref().map(Location::to_string).serialize(serializer)
}

impl Effect {
    pub(super) fn new(kind: EffectKind, what: impl Into<String>, source: Option<Location>) -> Self {
        Self { kind, what: what.into(), source, digest: 0 }
    }

    /// Adds `content` to the description.
    pub(super) fn with(mut self, content: &[u8]) -> Self {
        self.digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(content);
        if !self.what.is_empty() && !content.is_empty() {
            self.what += ": ";
        }
        self.what += &String::from_utf8_lossy(&content[..content.len().min(PREVIEW_BYTES)]);
        if content.len() > PREVIEW_BYTES {
            self.what.push('…');
        }
        self
    }

    pub(super) fn of_receipt(receipt: Receipt) -> Self {
        let plain = |kind, what: &str| Self::new(kind, what, None);
        match receipt {
            Receipt::Request(Request { method, url, body }) => {
                plain(EffectKind::Request, &format!("{method} {url}")).with(&body)
            }
            Receipt::Beacon(beacon) => plain(EffectKind::Beacon, &beacon.url).with(&beacon.body),
            Receipt::SocketMessage(data) => plain(EffectKind::Request, "WebSocket").with(&data),
            Receipt::Storage(StorageChange::Set(key, value)) => {
                plain(EffectKind::Storage, &format!("set {key}")).with(value.as_bytes())
            }
            Receipt::Storage(StorageChange::Remove(key)) => {
                plain(EffectKind::Storage, &format!("remove {key}"))
            }
            Receipt::Storage(StorageChange::Clear) => plain(EffectKind::Storage, "clear"),
        }
    }

    pub(super) fn of_cookie(pair: &str) -> Self {
        Self::new(EffectKind::Storage, "cookie", None).with(pair.as_bytes())
    }

    /// The damage to a file whose writer dies before `step`, if there is any.
    pub(super) fn of_cut(step: FileStep<'_>) -> Option<Self> {
        let damage = match step.change {
            FileChange::Write { is_file_empty: true } => "left empty",
            FileChange::WriteMore => "cut off in the middle of a write",
            _ => return None,
        };
        Some(Self::new(EffectKind::Cut, format!("{}, {damage}", step.path.display()), None))
    }

    /// The path is shown from `home` if it lies below that.
    pub(super) fn of_file(path: &Path, written: &Written, home: &Path) -> Self {
        let (state, content) = match written {
            Written::File(bytes) => (counted(bytes.len(), "byte"), &bytes[..]),
            Written::Directory => ("a folder".to_owned(), &[][..]),
            Written::Link(target) => (format!("a link to {}", target.display()), &[][..]),
            Written::From(other) => (format!("from {}", other.display()), &[][..]),
            Written::Removed => ("removed".to_owned(), &[][..]),
        };
        let path = path.strip_prefix(home).unwrap_or(path).display();
        Self::new(EffectKind::File, format!("{path}, {state}"), None).with(content)
    }
}
