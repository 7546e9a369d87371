//! `native:net`, as `js/net.d.ts` describes it.

use std::time::Duration;

use bytesize::ByteSize;
use rquickjs::convert::List;
use rquickjs::function::{IntoArgs, Opt};
use rquickjs::{Ctx, Exception, FromJs, IntoJs, Object, Result, TypedArray, Value};
use url::Url;

use super::bodies::IncomingBody;
use super::connections::{Manner, Turn};
use super::{BLOB_READ, Net, blob_urls, integrity, locks, too_large};
use crate::protocol::sites::site_of;
use crate::protocol::{
    Answer, JsString, NetworkError, Request, StorageArea, StorageChange, StorageKind, ToBrowser,
    ToNetwork,
};
use crate::script::{Engine, Exports, Held, Opaque, Realm, Text, with_bytes};

type Bytes<'js> = TypedArray<'js, u8>;

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("baseUrl", |ctx: Ctx<'_>| Net::of(&ctx).base_url.borrow().to_string())?;
    exports.function("setBaseUrl", set_base_url)?;
    exports
        .function("resolve", |ctx: Ctx<'_>, url: Text| resolve(&ctx, &url.0).map(String::from))?;
    exports.function("siteOf", |url: Text| site_of(&url.0))?;

    exports.function("request", request)?;
    exports.function("expectBody", |ctx: Ctx<'_>, method: Text, url: Text| {
        Opaque::new(Net::of(&ctx).expect_body(Request { method: method.0, ..Request::get(url.0) }))
    })?;
    exports.function("awaitBody", |ctx: Ctx<'_>, body: Opaque<IncomingBody>, done: Held| {
        let done = Callback::new(&ctx, done);
        Net::of(&ctx).await_body(&body, move || done.call(()))
    })?;
    exports.function(
        "awaitWholeBody",
        |ctx: Ctx<'_>, body: Opaque<IncomingBody>, done: Held| {
            let done = Callback::new(&ctx, done);
            Net::of(&ctx).await_whole_body(&body, move || done.call(()))
        },
    )?;
    exports.function("abandonBody", |ctx: Ctx<'_>, body: Opaque<IncomingBody>| {
        Net::of(&ctx).abandon_body(&body)
    })?;
    exports.function("expectHtml", |ctx: Ctx<'_>, url: Text| {
        Net::of(&ctx).expect_html(Request::get(url.0)).map(Opaque::new)
    })?;
    exports.function("awaitHtml", |ctx: Ctx<'_>, html: Opaque<IncomingBody>, done: Held| {
        let done = Callback::new(&ctx, done);
        Net::of(&ctx).await_html(&html, move || done.call(()))
    })?;
    exports.function("bodyDoes", |ctx: Ctx<'_>, body: Opaque<IncomingBody>, words: Text| {
        Net::of(&ctx).body_does(&body, &words.0)
    })?;
    exports.function("noteChunksSeen", |ctx: Ctx<'_>| {
        Net::of(&ctx).cx.note_use(|uses| &mut uses.chunks)
    })?;
    exports.function("requestNow", request_now)?;
    exports.function("requestPreloaded", |ctx: Ctx<'_>, url: Text| {
        Net::of(&ctx).request_now(&Request::get(url.0), drop)
    })?;
    exports.function("readBlob", |ctx: Ctx<'_>, done| ask_browser(&ctx, BLOB_READ, done))?;
    exports.function("askToTraverse", |ctx: Ctx<'_>, done| {
        ask_browser(&ctx, "history traversal", done)
    })?;
    exports.function("startTimeout", start_timeout)?;
    exports.function("cancel", cancel)?;
    exports.function("sendBeacon", send_beacon)?;
    exports.function("reserveKeepalive", |ctx: Ctx<'_>, bytes: usize| {
        let net = Net::of(&ctx);
        net.keepalive.borrow_mut().reserve(&net.cx, bytes)
    })?;
    exports.function("releaseKeepalive", |ctx: Ctx<'_>, bytes: usize| {
        Net::of(&ctx).keepalive.borrow_mut().release(bytes)
    })?;
    exports.function("matchesIntegrity", |bytes: Bytes<'_>, metadata: Text| {
        with_bytes(&bytes, |bytes| integrity::matches(bytes, &metadata.0))
    })?;

    exports.function("openSocket", open_socket)?;
    exports.function("sendOnSocket", send_on_socket)?;
    exports.function("closeSocket", |ctx: Ctx<'_>, id: u32| {
        Net::of(&ctx).calls.ask_network(id, ToNetwork::CloseSocket)
    })?;

    exports.function("createBlobUrl", create_blob_url)?;
    exports.function("revokeBlobUrl", |ctx: Ctx<'_>, url: Text| {
        let net = Net::of(&ctx);
        net.blob_urls.borrow_mut().remove(&url.0);
        net.peers.blobs.revoke(&url.0)
    })?;

    exports.function("nameOfArea", |area: StorageArea| area.to_string())?;
    exports.function("storedItems", stored_items)?;
    exports.function("store", store)?;

    exports.function("hasEnded", |ctx: Ctx<'_>| Net::of(&ctx).calls.is_closed())?;
    locks::natives(exports)
}

/// A script's callback, for a task to call.
pub(super) struct Callback(Realm, Held);

impl Callback {
    pub fn new(ctx: &Ctx<'_>, function: Held) -> Self {
        Self(Realm::of(ctx), function)
    }

    pub fn call(&self, arguments: impl for<'js> IntoArgs<'js>) {
        self.0.run_builtin(|ctx| self.1.call::<_, ()>(&ctx, arguments));
    }
}

/// The answer to a request: a reply, or the reason that there is none.
impl<'js> IntoJs<'js> for Answer {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        match self {
            Answer::Response(response) => {
                let reply = Object::new(ctx.clone())?;
                reply.set("name", &*response.name)?;
                reply.set("status", response.status)?;
                reply.set("contentType", response.content_type)?;
                reply.set("contentLength", response.body.len() + response.omitted)?;
                reply.set("body", Bytes::new_copy(ctx.clone(), response.body)?)?;
                Ok(reply.into_value())
            }
            Answer::Failed(error) => {
                note_if_refusal(&Engine::of(ctx), &error);
                error.to_string().into_js(ctx)
            }
            _ => "the network peer died".into_js(ctx),
        }
    }
}

fn note_if_refusal(engine: &Engine, error: &NetworkError) {
    if error.is_refusal {
        engine.note_unsupported(&error.to_string());
    }
}

fn to_vec(bytes: Option<Bytes<'_>>) -> Vec<u8> {
    bytes.map(|bytes| with_bytes(&bytes, <[u8]>::to_vec)).unwrap_or_default()
}

fn resolve(ctx: &Ctx<'_>, url: &str) -> Option<Url> {
    Net::of(ctx).base_url.borrow().join(url).ok()
}

fn set_base_url(ctx: Ctx<'_>, url: Text) {
    if let Some(url) = resolve(&ctx, &url.0) {
        Net::of(&ctx).set_base_url(url);
    }
}

fn request(
    ctx: Ctx<'_>,
    url: Text,
    method: Text,
    body: Option<Bytes<'_>>,
    done: Held,
    manner: Opt<String>,
) -> u32 {
    let (request, done) =
        (Request { url: url.0, method: method.0, body: to_vec(body) }, Callback::new(&ctx, done));
    let manner = match manner.0.as_deref() {
        Some("plain") => Manner::Plain { has_credentials: true },
        Some("anonymous") => Manner::Plain { has_credentials: false },
        Some("resource") => Manner::Resource,
        _ => Manner::Other,
    };
    Net::of(&ctx).request(request, manner, move |answer| done.call((answer,)))
}

fn cancel(ctx: Ctx<'_>, id: u32) {
    let calls = &Net::of(&ctx).calls;
    if calls.take_turn(id).is_some_and(Turn::abort) {
        Engine::of(&ctx).note_unsupported(
            "renderloop does not hand an aborted request's connection to one that waits for it",
        );
    }
    calls.cancel(id);
}

fn request_now(ctx: Ctx<'_>, url: Text, method: Text, body: Option<Bytes<'_>>) -> Answer {
    let (net, request) =
        (Net::of(&ctx), Request { url: url.0, method: method.0, body: to_vec(body) });
    net.request_now(&request, |latency| net.cx.block_for(latency))
}

fn ask_browser(ctx: &Ctx<'_>, label: &'static str, done: Held) -> u32 {
    let done = Callback::new(ctx, done);
    Net::of(ctx).ask_browser(label, move || done.call(()))
}

fn start_timeout(ctx: Ctx<'_>, milliseconds: f64, done: Held) -> u32 {
    let (net, done) = (Net::of(&ctx), Callback::new(&ctx, done));
    let id = net.calls.open("request timeout", move |_| done.call(()));
    net.calls.answer_here(id, Some(Duration::from_millis(milliseconds as u64)), Answer::Ready);
    id
}

fn send_beacon(ctx: Ctx<'_>, url: Text, body: Option<Bytes<'_>>) -> bool {
    let (net, body) = (Net::of(&ctx), to_vec(body));
    let fits = net.keepalive.borrow_mut().reserve_for_beacon(&net.cx, body.len());
    if fits {
        let beacon = Request { url: url.0, method: "POST".to_owned(), body };
        net.note_unqueued(&beacon);
        net.peers.tell_network(ToNetwork::Beacon(beacon));
    }
    fits
}

fn open_socket(ctx: Ctx<'_>, url: Text, listener: Held) -> u32 {
    let (net, listener) = (Net::of(&ctx), Callback::new(&ctx, listener));
    let engine = Engine::of(&ctx);
    let id = net.calls.open("WebSocket", move |answer| {
        if let Answer::Failed(error) = &answer {
            note_if_refusal(&engine, error);
        }
        listener.call(match answer {
            Answer::SocketOpened(_) => ("open", String::new()),
            Answer::SocketMessage(text) => ("message", text),
            Answer::SocketClosed => ("closed", String::new()),
            _ => ("failed", String::new()),
        });
    });
    net.calls.ask_network(id, |call| ToNetwork::OpenSocket(call, url.0));
    id
}

fn send_on_socket(ctx: Ctx<'_>, id: u32, data: Bytes<'_>) -> Result<()> {
    let data = to_vec(Some(data));
    if let Some(problem) = too_large("A WebSocket message", data.len()) {
        return Err(Exception::throw_range(&ctx, &problem));
    }
    Net::of(&ctx).calls.tell_network(id, |call| ToNetwork::SendOnSocket(call, data));
    Ok(())
}

fn create_blob_url(ctx: Ctx<'_>, content_type: Text, bytes: Bytes<'_>) -> Result<String> {
    let net = Net::of(&ctx);
    let origin = net.base_url.borrow().origin().ascii_serialization();
    let url = net.peers.blobs.create(&origin, content_type.0, to_vec(Some(bytes)));
    net.blob_urls.borrow_mut().extend(url.clone());
    url.ok_or_else(|| {
        let limit = ByteSize(blob_urls::MAX_BYTES as u64);
        Exception::throw_range(
            &ctx,
            &format!("Object URLs may hold {limit} in all; revoke those that are done with"),
        )
    })
}

/// From `{ key, tab, holdsCookies }`. Only a `sessionStorage` has a tab.
impl<'js> FromJs<'js> for StorageArea {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let fields = Object::from_js(ctx, value)?;
        let kind = match (fields.get("tab")?, fields.get("holdsCookies")?) {
            (Some(tab), _) => StorageKind::Session(tab),
            (None, Some(true)) => StorageKind::Cookies,
            (None, _) => StorageKind::Local,
        };
        Ok(Self { key: fields.get("key")?, kind })
    }
}

fn stored_items(ctx: Ctx<'_>, area: StorageArea) -> Vec<List<(JsString, JsString)>> {
    let items = Net::of(&ctx).peers.stored_areas().get(&area).cloned();
    items.into_iter().flatten().map(List).collect()
}

fn store(ctx: Ctx<'_>, area: StorageArea, key: Opt<JsString>, value: Opt<JsString>) {
    let change = match (key.0, value.0) {
        (Some(key), Some(value)) => StorageChange::Set(key, value),
        (Some(key), None) => StorageChange::Remove(key),
        (None, _) => StorageChange::Clear,
    };
    Net::of(&ctx).peers.tell_browser(ToBrowser::Storage(area, change));
}
