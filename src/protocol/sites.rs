//! What a browser with several renderers and each of those tell each other about tabs and frames.
//!
//! A frame's *owner* is the renderer that has its document. Every other renderer that could reach the frame keeps a copy
//! of its place in the tree. Scripts see these types as JSON; `page/window/js/frames/sites.d.ts` has their twins.

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::{Destination, Input};
use crate::script::Cloned;
use crate::trace::Location;

/// Counted from 1. A lone renderer is 0.
pub(crate) type RendererId = u32;
/// Whoever makes a frame picks its id, from the range of its own [`RendererId`]. The browser has the range of 0.
pub(crate) type FrameId = u64;
/// Picked in the same way.
pub(crate) type EntryId = u64;
/// One end of a pipe, which joins two ports in different renderers. The two ends differ in their lowest bit.
pub(crate) type PipeEnd = u64;

/// The first id of a renderer's range.
pub(crate) fn first_id_of(renderer: RendererId) -> u64 {
    u64::from(renderer) << 32
}

/// The scheme and the registrable domain, such as `https://example.co.uk`. Only a URL with a real origin has a site.
pub(crate) fn site_of(url: &str) -> Option<String> {
    let url::Origin::Tuple(scheme, host, _) = Url::parse(url).ok()?.origin() else { return None };
    Some(match &host {
        Host::Domain(name) => format!("{scheme}://{}", psl::domain_str(name).unwrap_or(name)),
        address => format!("{scheme}://{address}"),
    })
}

/// A site as messages and lanes name it.
pub(crate) fn site_name(site: &str) -> &str {
    site.strip_prefix("http://").unwrap_or(site)
}

/// A value on its way to another renderer. The browser does not look inside.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub data: Cloned,
    /// For each port that it carries, the end of a new pipe that stays with the sender.
    pub pipes: Vec<PipeEnd>,
    /// The line that posted it.
    pub source: Option<Location>,
}

/// What a frame's owner says about it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameState {
    pub name: String,
    /// The `name` attribute of its element.
    pub element_name: String,
    pub url: String,
    pub origin: String,
    pub opener: Option<FrameId>,
    pub is_closing: bool,
    pub history_length: u32,
    /// Its document listens for one of the events that come when it is left.
    pub hears_unload: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FrameInfo {
    pub id: FrameId,
    pub parent: Option<FrameId>,
    /// What messages call its tab, such as `tab 2`. The first tab's name is empty.
    pub tab: String,
    /// The tabs of a group have opened each other, and can reach each other's frames. It has the id of its first.
    pub group: FrameId,
    pub state: FrameState,
    pub is_hidden: bool,
    /// Its owner has died.
    pub is_crashed: bool,
}

/// Why one renderer writes to the owner of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    PostMessage,
    Navigate,
    /// Show this document, which has been fetched.
    Commit,
    /// A child frame's loading has begun or ended.
    ChildLoading,
    /// Something about a frame's place in its tab: a move through the history, say.
    TabRequest,
}

/// What a renderer tells the browser.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Report {
    Created(FrameInfo),
    Changed {
        frame: FrameId,
        state: FrameState,
    },
    Detached {
        frame: FrameId,
    },
    /// Asks for an [`Order::Relay`] to the frame's owner.
    Relay {
        frame: FrameId,
        purpose: Purpose,
    },
    /// The same, once the renderer for `site` has become the owner in the sender's place.
    HandOver {
        frame: FrameId,
        purpose: Purpose,
        site: String,
    },
    /// A frame's history has changed. The parcel is its current entry.
    Visited {
        frame: FrameId,
        url: String,
        entries: Vec<EntryId>,
        current: EntryId,
    },
    /// A message for the other end.
    PortMessage(PipeEnd),
    PortClosed(PipeEnd),
    /// What arrives at either of these ends leaves by the other, so the sender is needed until they close.
    PortsJoined([PipeEnd; 2]),
    /// The last events of a document that is being replaced have begun, or have ended.
    Unloading(bool),
    /// The order with this [number](ToSite::number) has been carried out.
    Answered(u64),
}

/// What the browser tells a renderer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Parents come before their children.
    AddFrames(Vec<FrameInfo>),
    UpdateFrame(Box<FrameInfo>),
    Detach {
        frame: FrameId,
    },
    /// The user has closed the tab.
    CloseTab {
        frame: FrameId,
    },
    /// Show the run's own program.
    FirstPage {
        frame: FrameId,
    },
    Go {
        frame: FrameId,
        to: Destination,
    },
    Input {
        frame: FrameId,
        input: Input,
    },
    Relay {
        frame: FrameId,
        purpose: Purpose,
    },
    /// A message for this end.
    PortMessage(PipeEnd),
    PortClosed(PipeEnd),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FromSite {
    pub report: Report,
    pub parcels: Vec<Parcel>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ToSite {
    pub order: Order,
    pub parcels: Vec<Parcel>,
    /// Present if the renderer becomes the owner of the order's frame.
    pub adoption: Option<History>,
    /// Present if the browser waits to hear that the order was carried out.
    pub number: Option<u64>,
}

/// The entries of a frame's session history.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub entries: Vec<(EntryId, Parcel)>,
    pub current: EntryId,
}

impl ToSite {
    /// About how much memory it holds.
    pub fn byte_size(&self) -> usize {
        size_of_val(self)
            + self.parcels.iter().map(|it| size_of_val(it) + it.data.byte_size()).sum::<usize>()
    }
}

impl From<Report> for FromSite {
    fn from(report: Report) -> Self {
        Self { report, parcels: Vec::new() }
    }
}

impl From<Order> for ToSite {
    fn from(order: Order) -> Self {
        Self { order, parcels: Vec::new(), adoption: None, number: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_a_scheme_and_a_registrable_domain() {
        for (url, site) in [
            ("http://localhost:8080/a", Some("http://localhost")),
            ("https://a.b.example.co.uk", Some("https://example.co.uk")),
            ("http://shop.other.test/", Some("http://other.test")),
            ("blob:http://other.test/1", Some("http://other.test")),
            ("http://127.0.0.1:81", Some("http://127.0.0.1")),
            ("about:blank", None),
        ] {
            assert_eq!(site_of(url).as_deref(), site, "{url}");
        }
    }
}
