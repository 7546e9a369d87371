//! `native:sockets`. A call on a socket that has been closed does nothing.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::super::buffers::Buffers;
use super::super::conflicts::{Intent, Use};
use super::super::failure::SystemFailure;
use super::super::files::fail;
use super::super::job::{Job, JobKind};
use super::super::values::Answer;
use super::kernel::Stdin;
use super::network::{Place, is_abstract, is_localhost};
use super::socket::Socket;
use super::transport::SocketOption;
use super::{EVENT_NAMES, Id};
use crate::node::Node;
use crate::platform::errno;
use crate::script::{Exports, Held, Opaque, Text};
use crate::trace::Location;

pub(crate) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("setListeners", set_listeners)?;
    exports.function("ipVersion", |Text(text): Text| {
        parse_ip(&text).map_or(0, |ip| if ip.is_ipv4() { 4 } else { 6 })
    })?;
    exports.function("lookup", lookup)?;
    exports.function("listen", listen)?;
    exports.function("callSite", |ctx: Ctx<'_>| Opaque::new(Node::of(&ctx).cx.locate()))?;
    exports.function("setCallSite", |ctx: Ctx<'_>, id, site: Opaque<Option<Location>>| {
        on(&ctx, id, |it| it.set_source((*site).clone()))
    })?;
    exports.function("create", |ctx: Ctx<'_>, is_unix: bool| {
        Node::of(&ctx).create_socket(if is_unix { "PipeWrap" } else { "TCPSocketWrap" }, false).id
    })?;
    exports.function("connect", connect)?;
    exports.function("openStdin", open_stdin)?;
    exports.function("adopt", |ctx: Ctx<'_>, id, owner: Held| {
        on(&ctx, id, |it| drop(it.owner.replace(Some(owner))))
    })?;
    exports.function("setReading", |ctx: Ctx<'_>, id, is_reading| {
        on(&ctx, id, |it| it.set_reading(is_reading))
    })?;
    exports.function("queued", |ctx: Ctx<'_>, id| on(&ctx, id, |it| it.queued()).unwrap_or(0))?;
    exports.function("shutdown", |ctx: Ctx<'_>, id| on(&ctx, id, Socket::shutdown))?;
    exports.function("close", close)?;
    exports.function("setRef", |ctx: Ctx<'_>, id, has_ref| {
        on(&ctx, id, |it| it.resource.set_ref(has_ref))
    })?;
    exports.function("setNoDelay", |ctx: Ctx<'_>, id, is_on| {
        set(&ctx, id, SocketOption::NoDelay(is_on))
    })?;
    exports.function("setKeepAlive", |ctx: Ctx<'_>, id, is_on, seconds: u32| {
        set(
            &ctx,
            id,
            SocketOption::KeepAlive(
                is_on,
                (seconds > 0).then(|| Duration::from_secs(seconds.into())),
            ),
        );
    })?;
    exports.function("addressOf", address_of)?;

    let node = Node::of(exports.ctx());
    exports.function("write", move |ctx: Ctx<'js>, id, source: Buffers| {
        let length = source.len() as f64;
        let written = match node.sockets().get(id) {
            Some(socket) => {
                socket.write(source).map(|is_done| if is_done { length } else { -length })
            }
            None => fail(errno::EBADF),
        };
        or_failure(&ctx, written)
    })
}

fn on<T>(ctx: &Ctx<'_>, id: Id, act: impl FnOnce(&Rc<Socket>) -> T) -> Option<T> {
    Node::of(ctx).sockets().get(id).as_ref().map(act)
}

fn set(ctx: &Ctx<'_>, id: Id, option: SocketOption) {
    on(ctx, id, |socket| socket.with(|transport| transport.set(option)));
}

fn or_failure<'js>(ctx: &Ctx<'js>, result: io::Result<impl IntoJs<'js>>) -> Result<Value<'js>> {
    result.map_or_else(|error| SystemFailure(error).into_js(ctx), |value| value.into_js(ctx))
}

/// An IPv6 address may name its zone, as in `fe80::1%eth0`.
fn parse_ip(text: &str) -> Option<IpAddr> {
    match text.split_once('%') {
        Some((address, zone)) => address.parse().ok().filter(|_| !zone.is_empty()).map(IpAddr::V6),
        None => text.parse().ok(),
    }
}

fn parse_place(text: String, port: Option<u16>) -> io::Result<Place> {
    match port {
        Some(port) => parse_ip(&text)
            .map_or_else(|| fail(errno::EINVAL), |ip| Ok(Place::Tcp((ip, port).into()))),
        None => Ok(Place::Unix(text.into())),
    }
}

/// A Unix socket's path is a name like any other, for which file calls can race.
fn before_using(node: &Node, place: &Place, intent: Intent) {
    if let Place::Unix(path) = place
        && !is_abstract(path)
    {
        node.before_using(|| Use::path(path, intent));
    }
}

fn set_listeners<'js>(ctx: Ctx<'js>, listeners: Object<'js>) -> Result<()> {
    let held = EVENT_NAMES.into_iter().map(|name| listeners.get(name)).collect::<Result<_>>()?;
    Node::of(&ctx).sockets().listeners.replace(held);
    Ok(())
}

fn lookup<'js>(ctx: Ctx<'js>, Text(host): Text, done: Value<'js>) -> Result<Value<'js>> {
    let node = Node::of(&ctx);
    let kind = if node.system.is_real() && !is_localhost(&host) {
        JobKind::Wait
    } else {
        JobKind::LargeRead
    };
    let job =
        Job::new("dns.lookup", kind, move |system, _| Ok(Answer::Addresses(system.look_up(&host))));
    node.perform(&ctx, job, "GetAddrInfoReqWrap", done)
}

fn listen(
    ctx: Ctx<'_>,
    Text(place): Text,
    port: Option<u16>,
    backlog: i32,
    is_v6_only: bool,
) -> Result<Value<'_>> {
    let node = Node::of(&ctx);
    let name = if port.is_some() { "TCPServerWrap" } else { "PipeWrap" };
    let listener = parse_place(place, port).and_then(|place| {
        before_using(&node, &place, Intent::Name);
        node.system.listen(&place, backlog, is_v6_only)
    });
    let server = listener.and_then(|listener| node.open_socket(name, true, listener));
    or_failure(&ctx, server.inspect(|server| server.set_reading(true)).map(|server| server.id))
}

fn connect(ctx: Ctx<'_>, id: Id, Text(place): Text, port: Option<u16>) -> Option<SystemFailure> {
    let node = Node::of(&ctx);
    let attempt = |socket: &Socket| {
        let place = parse_place(place, port)?;
        before_using(&node, &place, Intent::Find);
        node.system.connect(&place, &socket.waker())
    };
    on(&ctx, id, |socket| socket.connect(attempt(socket), port.is_none()))?.err().map(SystemFailure)
}

fn open_stdin(ctx: Ctx<'_>) -> Option<Id> {
    let node = Node::of(&ctx);
    let stdin = node.system.file(0).ok().filter(|stdin| stdin.may_wait())?;
    let name = if io::stdin().is_terminal() { "TTYWrap" } else { "PipeWrap" };
    // The poller refuses a device such as /dev/null, which is then read as a file.
    node.open_socket(name, false, Box::new(Stdin(stdin))).ok().map(|socket| socket.id)
}

fn close(ctx: Ctx<'_>, id: Id, with_reset: bool) {
    if with_reset {
        set(&ctx, id, SocketOption::Reset);
    }
    let node = Node::of(&ctx);
    let file = on(&ctx, id, |socket| socket.with(|it| it.file().map(Path::to_owned))?);
    file.flatten().inspect(|file| node.before_using(|| Use::path(file, Intent::Name)));
    let socket = node.sockets().open.borrow_mut().remove(&id);
    socket.iter().for_each(Socket::close);
}

fn address_of(ctx: Ctx<'_>, id: Id, is_remote: bool) -> Result<Option<Object<'_>>> {
    let ask = |socket: &Rc<Socket>| {
        socket.with(|it| if is_remote { it.peer_address() } else { it.local_address() })?
    };
    let describe = |address: SocketAddr| {
        let object = Object::new(ctx.clone())?;
        object.set("address", address.ip().to_string())?;
        object.set("family", if address.is_ipv4() { "IPv4" } else { "IPv6" })?;
        object.set("port", address.port()).map(|()| object)
    };
    on(&ctx, id, ask).flatten().map(describe).transpose()
}
