//! Which requests Chromium keeps waiting for others, so that a search gives them no order that it cannot.
//!
//! It opens six HTTP/1 connections to a host. And its cache lets one request of a URL wait for headers at a time, for
//! as long as it has an entry for that URL. A `GET` makes one. A `PUT`, `PATCH` or `DELETE` only uses one that is
//! there, and its answer removes it, as a `POST`'s does.
//!
//! A search must not miss an order, so a request waits only where it surely would. Hence a third `PUT` waits for the
//! first and not for the second: the entry may be gone by the time that it is sent.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use url::{Position, Url};

use crate::event_loop::chooser::{Line, Lines};
use crate::protocol::{Answer, Request};

const CONNECTIONS_PER_HOST: usize = 6;
/// The cache may decline a larger response.
const SURELY_CACHED_BYTES: usize = 1 << 20;

/// How a request was made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// By `fetch` or `XMLHttpRequest`, with the usual priority and caching, and with no preflight.
    Plain {
        has_credentials: bool,
    },
    /// For a script, a style sheet or an image, which Chromium may hold back.
    Resource,
    Other,
}

/// What a request does with its URL's entry in the cache.
#[derive(Clone, Copy)]
enum Access {
    Reads,
    /// At a time that we do not know.
    ReadsSometime,
    Writes,
    Unknown,
}

/// What is certain about a URL's entry.
#[derive(Clone, Copy, Default)]
enum Entry {
    /// No request is under way, and there may be no entry.
    #[default]
    Idle,
    /// No request is under way, and there is one.
    Stored,
    /// Only `GET`s are under way, which take turns.
    Reading(Line),
    /// The last in the line has the entry until it is answered. What comes after that is open.
    Held(Line),
    Unknown,
}

/// What a page and its workers have requested.
#[derive(Default)]
pub(crate) struct Connections(Mutex<Seen>);

/// Requests with credentials and without have connections of their own.
type Host = (String, bool);

#[derive(Default)]
struct Seen {
    /// Each with the number of its requests that are under way.
    hosts: FxHashMap<Host, (Line, usize)>,
    urls: FxHashMap<String, (Entry, usize)>,
    last_line: u32,
}

/// A request that is under way. If it is never answered, its URL is never taken to be idle again.
pub(super) struct Turn {
    connections: Arc<Connections>,
    url: String,
    host: Option<(Host, Line)>,
}

impl Access {
    fn of(request: &Request, manner: Manner) -> Self {
        match (manner, request.method.as_str()) {
            (Manner::Resource, _) => Self::ReadsSometime,
            (Manner::Plain { .. }, "GET") => Self::Reads,
            (Manner::Plain { .. }, "PATCH" | "DELETE") => Self::Writes,
            (Manner::Plain { .. }, "PUT") if !request.body.is_empty() => Self::Writes,
            _ => Self::Unknown,
        }
    }
}

impl Entry {
    /// The entry once another request is sent, and that request's place. `new` is a line that nothing has used.
    fn admit(self, access: Access, new: Line) -> (Self, Lines) {
        let none = Lines::default();
        let begins = Lines { begins: Some(new), ..none };
        match (self, access) {
            (Self::Idle | Self::Stored, Access::Reads) => (Self::Reading(new), begins),
            (Self::Idle | Self::Stored, Access::ReadsSometime) => (Self::Reading(new), none),
            (Self::Stored, Access::Writes) => (Self::Held(new), begins),
            (Self::Reading(line), Access::Reads) => (self, Lines { waits_in: Some(line), ..none }),
            (Self::Reading(line) | Self::Held(line), Access::Reads | Access::Writes) => {
                (Self::Held(line), Lines { waits_in: Some(line), takes_no_place: true, ..none })
            }
            _ => (Self::Unknown, none),
        }
    }
}

impl Connections {
    /// Notes a request that is about to be sent, and says which earlier ones it cannot overtake.
    pub(super) fn line_up(
        self: &Arc<Self>,
        request: &Request,
        manner: Manner,
    ) -> Option<(Turn, Lines)> {
        let url = Url::parse(&request.url).ok()?;
        let Seen { hosts, urls, last_line } = &mut *self.0.lock();
        let mut new_line = |width| {
            *last_line += 1;
            Line { number: *last_line, width }
        };
        let key = url[..Position::AfterQuery].to_owned();
        // The cache may answer a known URL, or keep it waiting while later requests take the connections.
        let needs_connection = !urls.contains_key(&key) || request.method == "POST";
        let (entry, under_way) = urls.entry(key.clone()).or_default();
        let mut lines;
        (*entry, lines) = entry.admit(Access::of(request, manner), new_line(1));
        *under_way += 1;

        let host = match manner {
            // An `https:` server may speak HTTP/2, which has no such limit.
            Manner::Plain { has_credentials } if needs_connection && url.scheme() == "http" => {
                let host = (url[..Position::BeforePath].to_owned(), has_credentials);
                let (line, under_way) =
                    hosts.entry(host.clone()).or_insert((new_line(CONNECTIONS_PER_HOST), 0));
                *under_way += 1;
                lines.waits_in = Some(*line);
                Some((host, *line))
            }
            _ => None,
        };
        Some((Turn { connections: Arc::clone(self), url: key, host }, lines))
    }

    /// The page gave up a body on its way, which the cache then does not keep.
    pub(super) fn forget(&self, url: &str) {
        let key = url.split('#').next().unwrap_or(url);
        if let Some((entry, under_way)) = self.0.lock().urls.get_mut(key) {
            *entry = if *under_way == 0 { Entry::Idle } else { Entry::Unknown };
        }
    }
}

impl Turn {
    pub(super) fn end(self, answer: &Answer) {
        let Seen { hosts, urls, .. } = &mut *self.connections.0.lock();
        if let Some((host, line)) = &self.host
            && let Some((_, under_way)) = hosts.get_mut(host).filter(|it| it.0 == *line)
        {
            *under_way -= 1;
        }
        let Some((entry, under_way)) = urls.get_mut(&self.url) else { return };
        *under_way -= 1;
        if *under_way == 0 {
            let is_kept = matches!(answer, Answer::Response(it)
                if matches!(it.status, 200 | 404) && it.body.len() <= SURELY_CACHED_BYTES);
            let was_read = matches!(entry, Entry::Reading(_));
            *entry = if was_read && is_kept { Entry::Stored } else { Entry::Idle };
        }
    }

    /// Frees the request's connection, by giving later requests a new line. Returns whether some are waiting already:
    /// their times are chosen, and do not get any earlier.
    pub(super) fn abort(self) -> bool {
        let hosts = &mut self.connections.0.lock().hosts;
        let left = self.host.and_then(|(host, _)| hosts.remove(&host));
        left.is_some_and(|(line, under_way)| under_way > line.width)
    }
}
