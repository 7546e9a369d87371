//! Loading, for a page and for its workers: `fetch`, `XMLHttpRequest`, `WebSocket`, blobs, beacons, storage and locks.
//!
//! The APIs are in `js/`. They make *calls*, which go to a peer and are answered through the IO thread, each on the
//! loop that made it.

mod blob_urls;
mod bodies;
mod calls;
mod connections;
mod integrity;
mod keepalive;
mod locks;
mod natives;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use bytesize::ByteSize;
use data_url::DataUrl;
use rquickjs::Ctx;
use rustc_hash::FxHashSet;
use url::Url;

use crate::event_loop::Context;
use crate::page::peers::Peers;
use crate::protocol::{Answer, MAX_BODY_BYTES, NetworkError, Request, Response, ToNetwork};
use crate::script::{Global, Realm};
pub(crate) use blob_urls::BlobUrls;
pub(crate) use bodies::EarlyReads;
use calls::Calls;
pub(crate) use connections::Connections;
use connections::Manner;
use keepalive::KeepaliveQuota;
pub(in crate::page) use locks::LockClients;
use locks::LockUse;

/// The globals that pages and workers both have.
pub(crate) const GLOBALS: &[Global] = &[
    Global::new("Blob", "web/js/blob.js"),
    Global::new("CloseEvent", "page/net/js/web_socket.js"),
    Global::new("File", "web/js/blob.js"),
    Global::new("FileReader", "page/net/js/file_reader.js"),
    Global::new("FormData", "web/js/fetch/form_data.js"),
    Global::new("Headers", "web/js/fetch/headers.js"),
    Global::new("ProgressEvent", "page/net/js/progress_event.js"),
    Global::new("Request", "web/js/fetch/request.js"),
    Global::new("Response", "web/js/fetch/response.js"),
    Global::new("WebSocket", "page/net/js/web_socket.js"),
    Global::new("XMLHttpRequest", "page/net/js/xhr.js"),
    Global::new("XMLHttpRequestEventTarget", "page/net/js/xhr.js"),
    Global::new("XMLHttpRequestUpload", "page/net/js/xhr.js"),
    Global::new("ByteLengthQueuingStrategy", "web/js/streams/parts.js"),
    Global::new("CountQueuingStrategy", "web/js/streams/parts.js"),
    Global::new("ReadableStream", "web/js/streams/readable.js"),
    Global::new("ReadableStreamDefaultController", "web/js/streams/readable.js"),
    Global::new("ReadableStreamDefaultReader", "web/js/streams/readable.js"),
    Global::new("TextDecoderStream", "web/js/streams/transform.js"),
    Global::new("TextEncoderStream", "web/js/streams/transform.js"),
    Global::new("TransformStream", "web/js/streams/transform.js"),
    Global::new("TransformStreamDefaultController", "web/js/streams/transform.js"),
    Global::new("WritableStream", "web/js/streams/writable.js"),
    Global::new("WritableStreamDefaultController", "web/js/streams/writable.js"),
    Global::new("WritableStreamDefaultWriter", "web/js/streams/writable.js"),
    Global::new("fetch", "page/net/js/fetch.js").enumerable(),
];

/// The globals that only pages have.
pub(crate) const WINDOW_GLOBALS: &[Global] = &[
    Global::new("Storage", "page/net/js/storage.js"),
    Global::new("localStorage", "page/net/js/storage.js").enumerable(),
    Global::new("sessionStorage", "page/net/js/storage.js").enumerable(),
];

const BLOB_READ: &str = "blob read";

/// One global's access to resources.
pub(crate) struct Net {
    cx: Context,
    peers: Peers,
    base_url: RefCell<Url>,
    calls: Rc<Calls>,
    keepalive: RefCell<KeepaliveQuota>,
    early_reads: Rc<EarlyReads>,
    locks: LockUse,
    /// Those that it has made and not revoked.
    blob_urls: RefCell<FxHashSet<String>>,
}

impl Net {
    /// Gives a realm `native:net`.
    pub fn install(
        cx: &Context,
        realm: &Realm,
        peers: Peers,
        early_reads: Rc<EarlyReads>,
        base_url: Url,
    ) -> Rc<Self> {
        let calls = Calls::new(cx, peers.clone());
        let net = Rc::new(Self {
            cx: cx.clone(),
            peers,
            base_url: base_url.into(),
            calls,
            keepalive: RefCell::default(),
            early_reads,
            locks: LockUse::default(),
            blob_urls: RefCell::default(),
        });
        realm.set_state(net.clone());
        realm.engine().add_natives(&[("net", natives::natives)]);
        net
    }

    pub fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Realm::of(ctx).state()
    }

    /// Gives up all that is under way, and revokes its `blob:` URLs. Nothing is sent from now on.
    pub fn close(&self) {
        self.calls.close();
        self.blob_urls.take().iter().for_each(|url| self.peers.blobs.revoke(url));
    }

    pub fn set_base_url(&self, url: Url) {
        self.base_url.replace(url);
    }

    /// Sends a request. `done` gets the response, or `Failed` or `Lost`, in a later task. Returns the call's id.
    fn request(&self, request: Request, manner: Manner, done: impl Fn(Answer) + 'static) -> u32 {
        let Some(answer) = self.answer_locally(&request) else {
            let id = self.calls.open("request", done);
            if let Some(chooser) = self.cx.chooser() {
                chooser.name_next_operation(|| request.to_string());
                if let Some((turn, lines)) = self.peers.connections.line_up(&request, manner) {
                    self.calls.set_turn(id, turn);
                    chooser.line_up_next_operation(lines);
                }
            }
            self.calls.ask_network(id, |call| ToNetwork::Fetch(call, request));
            return id;
        };
        match answer {
            // A blob is looked up now, so that its URL may be revoked at once, but reading it takes a round trip.
            Ok(blob) if request.url.starts_with("blob:") => {
                let blob = Cell::new(Some(blob));
                self.ask_browser(BLOB_READ, move || {
                    done(blob.take().map_or(Answer::Lost, Answer::Response))
                })
            }
            answer => {
                let id = self.calls.open("request", done);
                self.calls.answer_here(
                    id,
                    None,
                    answer.map_or_else(Answer::Failed, Answer::Response),
                );
                id
            }
        }
    }

    /// Answers a request while the loop stands still. No loop may block on a peer, so this thread does the reading.
    fn request_now(&self, request: &Request, wait: impl FnOnce(Duration)) -> Answer {
        let served = || {
            self.note_unqueued(request);
            let (latency, answer) = self.peers.serve_here(request);
            wait(latency);
            answer
        };
        self.answer_locally(request)
            .unwrap_or_else(served)
            .inspect_err(|error| self.peers.note(&error.to_string()))
            .map_or_else(Answer::Failed, Answer::Response)
    }

    /// For a request whose answer does not come in a task, though it may change what the cache holds.
    fn note_unqueued(&self, request: &Request) {
        if self.cx.chooser().is_some() {
            self.peers.connections.line_up(request, Manner::Other);
        }
    }

    /// Calls `done` after a round trip to the browser peer.
    pub(in crate::page) fn ask_browser(
        &self,
        label: &'static str,
        done: impl Fn() + 'static,
    ) -> u32 {
        let id = self.calls.open(label, move |_| done());
        self.calls.ask_browser(id);
        id
    }

    /// The answer to a request that the network peer has no part in.
    fn answer_locally(
        &self,
        Request { url, body, .. }: &Request,
    ) -> Option<Result<Response, NetworkError>> {
        let answer = match url.split_once(':') {
            Some(("data", _)) => decode_data_url(url).ok_or("it is malformed".to_owned()),
            Some(("blob", _)) => {
                let url = url.split('#').next().unwrap_or(url);
                self.peers.blobs.get(url).ok_or("it was revoked, or never created".to_owned())
            }
            _ => Err(too_large("the request", url.len().max(body.len()))?),
        };
        Some(answer.map_err(|reason| NetworkError::new(url, reason)))
    }
}

/// Says so if `what` is too large to send.
fn too_large(what: &str, bytes: usize) -> Option<String> {
    (bytes > MAX_BODY_BYTES)
        .then(|| format!("{what} is larger than the limit of {}", ByteSize(MAX_BODY_BYTES as u64)))
}

fn decode_data_url(url: &str) -> Option<Response> {
    let data = DataUrl::process(url).ok()?;
    let (body, _fragment) = data.decode_to_vec().ok()?;
    Some(Response {
        omitted: 0,
        file: None,
        name: url.into(),
        status: 200,
        content_type: data.mime_type().to_string(),
        body,
    })
}
