//! All that passes between the browser's process and one of its renderers.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::browser::Stop;
use crate::event_loop::{Report, Time};
use crate::network::FileServer;
use crate::page::SiteRole;
use crate::platform::FileId;
use crate::protocol::sites::{self, FromSite, Order, ToSite};
use crate::protocol::{Answer, Call, Request, StorageAreas, ToBrowser, ToNetwork};
use crate::trace::{Location, Stream};

/// What a renderer starts with.
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub role: SiteRole,
    pub server: FileServer,
    /// No other renderer writes to its site's areas, so this copy stays true.
    pub storage: StorageAreas,
    pub memory_limit: usize,
    pub seed: Option<u64>,
    pub is_compared: bool,
    pub leak_heap: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToRenderer {
    Site(ToSite),
    Vsync(Time),
    Answer(Call, Answer),
    NetworkLost,
    Stop(Stop),
    /// On the real clock: asks for [`FromRenderer::AtRest`] once all that was sent before has run its course.
    Probe,
    /// On the virtual clock: lets its loops run until this time, and asks for [`FromRenderer::Stalled`].
    RunUntil(Time),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FromRenderer {
    Site(FromSite),
    Page(ToBrowser),
    /// Asks for an [`Answer::Ready`].
    RoundTrip(Call),
    Network(ToNetwork),
    /// It has answered a request by itself, from this file.
    Served(Request, Option<FileId>),
    Printed(Stream, #[serde(with = "serde_bytes")] Vec<u8>),
    Remark(String),
    /// These two are said at once, since the renderer may be killed before its end.
    Failed,
    Unsupported(String),
    AtRest,
    /// With the time at which it next has something to do.
    Stalled(Time),
    Ended(Box<LastWord>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LastWord {
    pub report: Report,
    pub halted_at: Option<Location>,
    pub page_state: BTreeMap<String, String>,
}

impl FromRenderer {
    /// What the trace calls the browser's task for it.
    pub(super) fn news(&self) -> &'static str {
        use sites::{Purpose, Report};
        match self {
            Self::Site(FromSite { report, .. }) => match report {
                Report::Created(_) => "a frame was made",
                Report::Changed { .. } => "a frame has changed",
                Report::Detached { .. } => "a frame was removed",
                Report::Relay { purpose: Purpose::PostMessage, .. } => "a postMessage is relayed",
                Report::Relay { .. } => "a request about a frame is relayed",
                Report::HandOver { .. } => "a frame moves to another site",
                Report::Visited { .. } => "a tab's history has changed",
                Report::PortMessage(_) => "a port's message is relayed",
                Report::PortClosed(_) => "a port has closed",
                Report::PortsJoined(_) => "a port is passed on",
                Report::Unloading(true) => "a page is being left",
                Report::Unloading(false) => "a page has been left",
                Report::Answered(_) => "a renderer has answered",
            },
            Self::Page(ToBrowser::Loaded) => "the first page has loaded",
            Self::Page(ToBrowser::NeedFrame) => "a renderer asks for a frame",
            Self::Network(_) => "a request goes to the network",
            Self::AtRest => "a renderer is at rest",
            _ => "a renderer's request",
        }
    }

    /// Whether Chromium would send such a message too. The trace shows no others.
    pub(super) fn is_traced(&self) -> bool {
        matches!(self, Self::Site(_) | Self::Page(_) | Self::RoundTrip(_) | Self::Network(_))
    }
}

// A trace names a message by the first word of its `Debug` output, so each wrapper gives way to what it holds.
impl fmt::Debug for ToRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Site(ToSite { order: Order::Relay { purpose, .. }, .. }) => {
                return purpose.fmt(f);
            }
            Self::Site(ToSite { order: Order::Input { input, .. }, .. }) => return input.fmt(f),
            Self::Site(message) => return message.order.fmt(f),
            Self::Stop(way) => return way.fmt(f),
            Self::Vsync(_) => "Vsync",
            Self::Answer(..) => "Answer",
            Self::NetworkLost => "NetworkLost",
            Self::Probe => "Probe",
            Self::RunUntil(_) => "RunUntil",
        })
    }
}

impl fmt::Debug for FromRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Site(FromSite { report: sites::Report::Relay { purpose, .. }, .. }) => {
                return purpose.fmt(f);
            }
            Self::Site(message) => return message.report.fmt(f),
            Self::Page(message) => return message.fmt(f),
            Self::Network(message) => return message.fmt(f),
            Self::RoundTrip(_) => "RoundTrip",
            Self::Printed(..) => "Printed",
            Self::Ended(_) => "Ended",
            _ => "Bookkeeping",
        })
    }
}
