//! One event of the Trace Event format.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use crate::trace::{Id, Location};

#[derive(Serialize)]
pub(super) struct Record<'a> {
    #[serde(flatten)]
    pub phase: Phase<'a>,
    pub pid: u32,
    pub tid: u32,
    /// In microseconds.
    pub ts: f64,
}

#[derive(Serialize)]
#[serde(tag = "ph")]
pub(super) enum Phase<'a> {
    #[serde(rename = "M")]
    Metadata { name: &'a str, args: Args<'a> },
    #[serde(rename = "B")]
    Begin(Titled<'a>),
    #[serde(rename = "E")]
    End,
    #[serde(rename = "i")]
    Instant(Titled<'a>),
    #[serde(rename = "C")]
    Counter { name: &'a str, args: Args<'a> },
    #[serde(rename = "b")]
    BeginWait { name: &'a str, cat: &'a str, id: Hex, args: Args<'a> },
    #[serde(rename = "e")]
    EndWait { name: &'a str, cat: &'a str, id: Hex },
    #[serde(rename = "s")]
    StartFlow(Flow<'a>),
    #[serde(rename = "t")]
    StepFlow(Flow<'a>),
    #[serde(rename = "f")]
    FinishFlow(Flow<'a>),
}

#[derive(Serialize)]
pub(super) struct Titled<'a> {
    pub name: &'a str,
    pub cat: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Args<'a>>,
}

#[derive(Serialize)]
pub(super) struct Flow<'a> {
    name: &'a str,
    cat: &'static str,
    id: Hex,
    bp: &'static str,
}

impl<'a> Flow<'a> {
    /// It binds to the slice that encloses it, and not to the next.
    pub fn new(id: Id, name: &'a str) -> Self {
        Self { name, cat: "flow", id: Hex(id), bp: "e" }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Args<'a> {
    Name {
        name: &'a str,
    },
    Work {
        #[serde(flatten)]
        origin: Option<&'a Origin>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<&'a str>,
    },
    Wait {
        #[serde(rename = "asked for by")]
        source: Source,
    },
    Phase {
        decision: &'a str,
    },
    Console {
        text: &'a str,
        source: Source,
    },
    Depth {
        ready: u32,
        delayed: u32,
    },
}

/// How a task was scheduled.
#[derive(Serialize)]
pub(super) struct Origin {
    pub priority: &'static str,
    #[serde(rename = "scheduled by")]
    pub source: Source,
}

/// A line as text, which is empty if the line is not known.
pub(super) struct Source(pub Option<Location>);

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0.as_ref().map_or(&"" as &dyn Display, |source| source))
    }
}

/// Perfetto reads a string id as hexadecimal.
pub(super) struct Hex(pub Id);

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:#x}", self.0.0))
    }
}
