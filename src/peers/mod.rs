//! What a page's two neighbours do.
//!
//! The *browser peer* stands for the browser process and the user: it sends the navigation, input, vsync and close,
//! and keeps `localStorage`. The *network peer* stands for the network process and every server. Each is the same
//! code on a thread and in a child process, and on both clocks.

pub(crate) mod browser;
mod duration;
mod input;
pub(crate) mod network;
mod route;
mod site;
mod storage;

use serde::{Deserialize, Serialize};

use crate::host::protocol::{Request, StorageChange};
pub use duration::{DurationError, parse_duration};
pub use input::{Action, InputError, Step, parse_input, parse_live_line};
pub use route::{Route, RouteError};
pub(crate) use site::Site;
pub use site::SiteError;
pub use storage::StorageError;
pub(crate) use storage::{Items, Storage};

/// A peer's word that something from the page reached it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Receipt {
    /// A request for a resource.
    Request(Request),
    /// What `navigator.sendBeacon` sent.
    Beacon(Request),
    /// What the page sent on a WebSocket.
    SocketMessage(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A write to `localStorage`.
    Storage(StorageChange),
}
