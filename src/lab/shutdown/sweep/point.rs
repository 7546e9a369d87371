//! The moments at which a run is stopped.

use serde::Serialize;

/// A moment at which a stop can make a difference. A run's points are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// Its sort.
    pub place: Place,
    /// How many of the main loop's tasks have ended by then. With several renderers, those of all their main loops.
    pub after: usize,
    /// It, in words.
    pub what: String,
    /// With several renderers: the site of the one in whose main loop it lies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<String>,
}

/// The sorts of [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Place {
    /// Tasks in Rust have been set up, and none has begun.
    Start,
    /// A task of a main loop has ended.
    Boundary,
    /// A worker's task has ended.
    Worker,
    /// A task, on any loop, is about to post another.
    Post,
    /// A Node script is about to change a file, or is halfway through a write.
    File,
}
