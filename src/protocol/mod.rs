//! The messages between a page's renderer and its two peers.

mod js_string;
pub(crate) mod locks;
pub(crate) mod sites;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::platform::FileId;
use crate::run::{Program, decode_text};
pub use js_string::JsString;
use locks::{LockNews, ToLocks};

/// The size of the largest request body, response body or WebSocket message.
pub const MAX_BODY_BYTES: usize = 64 << 20;

/// About what Chromium takes to hear from a server on the same machine. Were answers instant, they would overtake
/// the short timers that they never beat in Chromium.
pub(crate) const USUAL_LATENCY: Duration = Duration::from_millis(3);

/// What the browser peer tells the renderer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FromBrowser {
    /// The first message, sent once.
    Navigate(Navigation),
    /// The user did something.
    Input(Input),
    /// The tab was hidden or shown.
    Visibility {
        /// Whether it is hidden now.
        hidden: bool,
    },
    /// The answer to one [`ToBrowser::NeedFrame`], at the display's next refresh.
    Vsync {
        /// The time of that refresh on the loop's clock.
        frame_time: Duration,
    },
    /// The user asked for another document.
    Go(Destination),
}

/// Where the address bar and the buttons beside it lead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    /// A URL, which may be relative to the first page's.
    Url(String),
    /// The same document, afresh.
    Reload,
    /// The entry before this one in the session history.
    Back,
    /// The entry after it.
    Forward,
}

/// The action as an input file has it.
impl Display for Destination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Url(url) => write!(f, "navigate {url}"),
            Self::Reload => f.write_str("reload"),
            Self::Back => f.write_str("back"),
            Self::Forward => f.write_str("forward"),
        }
    }
}

/// The time between two refreshes of the display.
pub const FRAME_INTERVAL: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// The document to load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Navigation {
    /// The document's URL: `http://localhost/` and the file's path below the root.
    pub url: String,
    /// A page, or one script for an empty body.
    pub program: Program,
}

/// One action of the user's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Move to the element that this selector matches, press and release.
    Click(String),
    /// Move to the element that this selector matches.
    Move(String),
    /// Press and release a key: a character, or a `KeyboardEvent.key` name such as `Enter`.
    /// Modifiers to hold come first, as in `Shift+Tab`.
    Key(String),
    /// Turn the wheel by this many pixels.
    Scroll(f64),
}

impl Input {
    /// Whether the page's tasks wait for the frame that shows its result.
    pub(crate) fn is_discrete(&self) -> bool {
        matches!(self, Self::Click(_) | Self::Key(_))
    }
}

/// What the renderer tells the browser peer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum ToBrowser {
    /// The `load` event is firing. The times of input actions count from the first.
    Loaded,
    /// Asks for one [`FromBrowser::Vsync`].
    NeedFrame,
    /// The page changed its storage.
    Storage(StorageArea, StorageChange),
    /// Asks for an [`Answer::Lock`].
    Locks(Call, ToLocks),
}

/// Where the first page seems to come from.
pub(crate) const PAGE_ORIGIN: &str = "http://localhost";

/// One set of items that the browser keeps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct StorageArea {
    /// An origin. For a frame inside another site, ` in ` and the tab's site follow, since Chromium keeps those apart.
    pub key: String,
    pub kind: StorageKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum StorageKind {
    Local,
    /// It ends with the tab of this name.
    Session(String),
    /// Those of the site that is the key. The first line of each value is the cookie as a final state lists it.
    Cookies,
}

impl StorageArea {
    pub fn local(key: &str) -> Self {
        Self { key: key.to_owned(), kind: StorageKind::Local }
    }

    /// The site whose renderer uses it.
    pub fn site(&self) -> Option<String> {
        sites::site_of(self.key.split(' ').next()?)
    }
}

/// Such as `localStorage`, or `sessionStorage of http://other.test in tab 2`.
impl Display for StorageArea {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (kind, tab) = match &self.kind {
            StorageKind::Local => ("localStorage", ""),
            StorageKind::Session(tab) => ("sessionStorage", &**tab),
            StorageKind::Cookies => ("cookies", ""),
        };
        f.write_str(kind)?;
        if self.key != PAGE_ORIGIN {
            write!(f, " of {}", self.key)?;
        }
        if tab.is_empty() { Ok(()) } else { write!(f, " in {tab}") }
    }
}

pub(crate) type Items = BTreeMap<JsString, JsString>;
pub(crate) type StorageAreas = BTreeMap<StorageArea, Items>;

/// A write to `localStorage`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StorageChange {
    /// A key and its new value.
    Set(JsString, JsString),
    /// A key to forget.
    Remove(JsString),
    /// Forget every key.
    Clear,
}

/// A request for a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// An absolute URL.
    pub url: String,
    /// An HTTP method.
    pub method: String,
    /// What is sent with it.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
}

impl Request {
    /// A `GET` of `url`.
    pub fn get(url: impl Into<String>) -> Self {
        Self { url: url.into(), method: "GET".to_owned(), body: Vec::new() }
    }
}

/// Its method and URL, as a page's author would write them.
impl Display for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let own_path = self.url.strip_prefix("http://localhost").filter(|it| it.starts_with('/'));
        write!(f, "{} {:.200}", self.method, own_path.unwrap_or(&self.url))
    }
}

/// The answer to a [`Request`]. A 404 is an answer too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Response {
    /// What messages and stack traces call the resource: its file's path, or else its URL.
    pub name: Arc<str>,
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: String,
    /// The content.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
    /// The length of the content that the answer to a `HEAD` leaves out.
    pub(crate) omitted: usize,
    /// The file that it was read from.
    pub(crate) file: Option<FileId>,
}

impl Response {
    /// Whether the status is one of success.
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The content as text.
    pub fn text(&self) -> String {
        decode_text(&self.body)
    }
}

/// Why a request got no answer, in words for the user. A script learns only that it failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct NetworkError {
    message: String,
    /// The fault is renderloop's: in a browser the request might have been answered.
    pub(crate) is_refusal: bool,
}

impl NetworkError {
    pub(crate) fn new(url: &str, reason: impl Display) -> Self {
        Self { message: format!("cannot load {url:.200}: {reason}"), is_refusal: false }
    }

    pub(crate) fn refusal(url: &str, reason: impl Display) -> Self {
        Self { is_refusal: true, ..Self::new(url, reason) }
    }
}

/// Names a request, a socket, a lock or a blob read, so that its answers find their way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Call {
    /// The global that asked, from the range of its renderer's [ids](sites::first_id_of).
    pub client: u64,
    pub id: u32,
}

impl Call {
    pub fn renderer(self) -> sites::RendererId {
        (self.client >> 32) as _
    }
}

/// What any loop of a page tells the network peer.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToNetwork {
    Fetch(Call, Request),
    /// A request whose answer nobody waits for.
    Beacon(Request),
    OpenSocket(Call, String),
    SendOnSocket(Call, #[serde(with = "serde_bytes")] Vec<u8>),
    CloseSocket(Call),
}

impl ToNetwork {
    /// The call that waits for its answer, if one does.
    pub fn call(&self) -> Option<Call> {
        match *self {
            Self::Fetch(call, _) | Self::OpenSocket(call, _) | Self::CloseSocket(call) => {
                Some(call)
            }
            Self::Beacon(_) | Self::SendOnSocket(..) => None,
        }
    }
}

/// What a peer says about a [`Call`].
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Answer {
    Response(Response),
    Failed(NetworkError),
    /// The network peer is gone, which has been reported once for all calls.
    Lost,
    /// A blob was read, or a timeout has passed.
    Ready,
    /// With the messages that the server sends first.
    SocketOpened(Vec<String>),
    SocketMessage(String),
    SocketClosed,
    Lock(LockNews),
}

/// A peer's word that something from the page reached it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Receipt {
    /// A request for a resource.
    Request(Request),
    /// What `navigator.sendBeacon` sent.
    Beacon(Request),
    /// What the page sent on a WebSocket.
    SocketMessage(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A write to `localStorage`. For another origin than the first page's, the key begins with that origin and a space.
    Storage(StorageChange),
}

impl Receipt {
    pub(crate) fn of_write(area: &StorageArea, change: &StorageChange) -> Self {
        let with_origin = |key: &JsString| JsString::from(&*format!("{} {key}", area.key));
        Self::Storage(match change {
            _ if area.key == PAGE_ORIGIN => change.clone(),
            StorageChange::Set(key, value) => StorageChange::Set(with_origin(key), value.clone()),
            StorageChange::Remove(key) => StorageChange::Remove(with_origin(key)),
            StorageChange::Clear => StorageChange::Remove(with_origin(&"*".into())),
        })
    }
}
