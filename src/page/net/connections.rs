//! Which requests Chromium keeps waiting for others, so that a search gives them no order that it cannot.
//!
//! It opens six HTTP/1 connections to a host. And its cache lets one `GET` of a URL wait for headers at a time, whatever
//! those turn out to say. Each rule has exceptions, and a search must not miss what they allow. So the rules are applied
//! only among *plain* requests: those that cannot be aborted, and that leave priority, credentials and caching as usual.

use std::collections::hash_map::Entry;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use url::{Position, Url};

use crate::event_loop::chooser::{Line, Lines};
use crate::protocol::Request;

const CONNECTIONS_PER_HOST: usize = 6;

/// What a page and its workers have requested.
#[derive(Default)]
pub(crate) struct Connections(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    hosts: FxHashMap<String, Line>,
    /// A URL has no line once any other request may have replaced its entry in the cache.
    urls: FxHashMap<String, Option<Line>>,
    last_line: u32,
}

impl Connections {
    /// Notes a request that is about to be sent, and says which earlier ones it cannot overtake.
    pub(super) fn line_up(&self, request: &Request, is_plain: bool) -> Lines {
        let Ok(url) = Url::parse(&request.url) else { return Lines::default() };
        let Seen { hosts, urls, last_line } = &mut *self.0.lock();
        let mut new_line = |width| {
            *last_line += 1;
            Line { number: *last_line, width }
        };
        let takes_cache_lock = is_plain && request.method == "GET";
        match urls.entry(url[..Position::AfterQuery].to_owned()) {
            // The cache may answer it, or keep it waiting while later requests take the connections.
            Entry::Occupied(mut known) => {
                known.get_mut().take_if(|_| !takes_cache_lock);
                Lines { waits_in: *known.get(), begins: None }
            }
            Entry::Vacant(new) => {
                // An `https:` server may speak HTTP/2, which has no such limit.
                let waits_in = (is_plain && url.scheme() == "http").then(|| {
                    let host = hosts.entry(url[..Position::BeforePath].to_owned());
                    *host.or_insert_with(|| new_line(CONNECTIONS_PER_HOST))
                });
                Lines { waits_in, begins: *new.insert(takes_cache_lock.then(|| new_line(1))) }
            }
        }
    }
}
