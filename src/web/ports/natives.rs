//! `native:ports`: ports and messages as builtins hold them. Documented in `../js/ports.d.ts`.

use std::cell::{Cell, RefCell};

use rquickjs::convert::List;
use rquickjs::function::{Opt, Params};
use rquickjs::{Ctx, Exception, FromJs, Function, IntoJs, Result, Value};

use super::Port;
use super::listeners::{Delivery, Listeners};
use super::mailbox::Message;
use crate::script::{self, Cloned, Engine, Exports, Held, Opaque, Realm, Text};
use crate::web::services::Scope;

/// A port while a script has it.
pub(crate) struct PortHandle {
    serial: u64,
    /// Absent once it has been transferred.
    port: RefCell<Option<Port>>,
}

/// A message outside any port. It can be unpacked once.
pub(crate) struct Packed(pub(super) Message);

impl<'js> IntoJs<'js> for Packed {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Opaque::new(Cell::new(Some(self))).into_js(ctx)
    }
}

impl<'js> FromJs<'js> for Packed {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let packed = Opaque::<Cell<Option<Self>>>::from_js(ctx, value)?.take();
        packed.ok_or_else(|| Exception::throw_type(ctx, "the message has already been unpacked"))
    }
}

impl PortHandle {
    pub(crate) fn wrap<'js>(ctx: &Ctx<'js>, port: Port) -> Result<Value<'js>> {
        let serial = Listeners::of(ctx).new_serial();
        Opaque::new(Self { serial, port: RefCell::new(Some(port)) }).into_js(ctx)
    }

    /// Takes the port away from this thread's scripts, with its waiting messages.
    pub(crate) fn detach(&self, ctx: &Ctx<'_>) -> Result<Port> {
        Listeners::of(ctx).stop(self.serial);
        self.port
            .take()
            .ok_or_else(|| Exception::throw_type(ctx, "the port has already been transferred"))
    }

    fn status(&self) -> &'static str {
        match &*self.port.borrow() {
            None => "detached",
            Some(port) if port.is_closed() => "closed",
            Some(_) => "open",
        }
    }
}

impl FromJs<'_> for Delivery {
    fn from_js(ctx: &Ctx<'_>, value: Value<'_>) -> Result<Self> {
        match value.get::<String>()?.as_str() {
            "pipe" => Ok(Self::Pipe),
            "each" => Ok(Self::Each),
            "relayed" => Ok(Self::Relayed),
            "drain" => Ok(Self::Drain),
            other => {
                Err(Exception::throw_type(ctx, &format!("'{other}' is not a way of delivery")))
            }
        }
    }
}

pub(in super::super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("createChannel", |ctx: Ctx<'js>| {
        let (first, second) = Port::pair();
        Result::Ok(List((PortHandle::wrap(&ctx, first)?, PortHandle::wrap(&ctx, second)?)))
    })?;
    exports.function("joinBroadcast", |ctx: Ctx<'js>, name: Text| {
        PortHandle::wrap(&ctx, Port::join(Scope::of(&ctx).cluster.broadcasts(), name.0))
    })?;
    exports.function("listen", listen)?;
    exports.function("markInternal", |ctx: Ctx<'js>, handle: Opaque<PortHandle>| {
        Listeners::of(&ctx).mark_internal(handle.serial)
    })?;
    exports.function("pause", |ctx: Ctx<'js>, handle: Opaque<PortHandle>| {
        Listeners::of(&ctx).pause(handle.serial)
    })?;
    exports.function("retire", |ctx: Ctx<'js>, handle: Opaque<PortHandle>| {
        Listeners::of(&ctx).retire(handle.serial)
    })?;
    exports.function("close", close)?;
    exports.function("statusOf", |handle: Opaque<PortHandle>| handle.status())?;
    let (engine, listeners) = (Engine::of(exports.ctx()), Listeners::of(exports.ctx()));
    let post = move |call: Params<'_, 'js>| post(&engine, &listeners, &call);
    exports.value("post", script::hot_function(exports.ctx(), "post", 2, post)?)?;
    exports.function("notify", notify)?;
    exports.function("takeMessage", |ctx: Ctx<'js>, handle: Opaque<PortHandle>| {
        let message = handle.port.borrow().as_ref().and_then(|port| port.inbox.pop());
        message.map(|message| unpack(&ctx, &Listeners::of(&ctx), message).map(List)).transpose()
    })?;
    exports.function("undelivered", undelivered)?;
    exports.function("pack", |ctx: Ctx<'js>, value, Opt(buffers), Opt(ports)| {
        pack(&Engine::of(&ctx), &Listeners::of(&ctx), &value, buffers, ports).map(Packed)
    })?;
    exports.function("unpack", |ctx: Ctx<'js>, Packed(message)| {
        unpack(&ctx, &Listeners::of(&ctx), message).map(List)
    })
}

fn listen(
    ctx: Ctx<'_>,
    handle: Opaque<PortHandle>,
    delivery: Delivery,
    receiver: Held,
    on_close: Opt<Option<Held>>,
) {
    let inbox = handle
        .port
        .borrow()
        .as_ref()
        .filter(|port| !port.is_closed())
        .map(|port| port.inbox.clone());
    if let Some(inbox) = inbox {
        let (realm, port) = (Realm::of(&ctx), (handle.serial, inbox));
        Listeners::of(&ctx).add(&realm, port, delivery, receiver, on_close.0.flatten());
    }
}

fn close(ctx: Ctx<'_>, handle: Opaque<PortHandle>) {
    Listeners::of(&ctx).stop(handle.serial);
    if let Some(port) = &mut *handle.port.borrow_mut() {
        port.close(Some(Engine::of(&ctx).context()));
    }
}

fn post<'js>(engine: &Engine, listeners: &Listeners, call: &Params<'_, 'js>) -> Result<Value<'js>> {
    let undefined = || Value::new_undefined(call.ctx().clone());
    let handle = Opaque::<PortHandle>::from_js(call.ctx(), call.arg(0).unwrap_or_else(undefined))?;
    let buffers = call.arg(2).map(|list| list.get()).transpose()?;
    let ports = call.arg(3).map(|list| list.get()).transpose()?;
    let message = pack(engine, listeners, &call.arg(1).unwrap_or_else(undefined), buffers, ports)?;
    let cx = engine.context();
    if let Some(port) = &*handle.port.borrow() {
        port.post(cx, Message { source: cx.locate(), ..message });
    }
    Ok(undefined())
}

fn notify<'js>(ctx: Ctx<'js>, handle: Opaque<PortHandle>, value: Value<'js>) -> Result<()> {
    let engine = Engine::of(&ctx);
    let message = pack(&engine, &Listeners::of(&ctx), &value, None, None)?;
    if let Some(port) = &*handle.port.borrow() {
        port.post_at_once(engine.context(), message);
    }
    Ok(())
}

fn undelivered(handle: Opaque<PortHandle>) -> Vec<Option<String>> {
    let port = handle.port.borrow();
    let Some(Port { inbox, .. }) = port.as_ref() else { return Vec::new() };
    (0..inbox.len()).map(|index| inbox.source_at(index).map(|line| line.to_string())).collect()
}

/// Nothing is detached unless the value can be cloned.
fn pack<'js>(
    engine: &Engine,
    listeners: &Listeners,
    value: &Value<'js>,
    buffers: Option<Vec<Value<'js>>>,
    ports: Option<Vec<Opaque<PortHandle>>>,
) -> Result<Message> {
    let ctx = value.ctx();
    let needs_hooks = value.is_object() || value.is_symbol() || buffers.is_some();
    let hooks = needs_hooks.then(|| listeners.hooks(ctx)).transpose()?;
    let data = Cloned::new(ctx, value, &buffers.unwrap_or_default(), hooks.as_ref())?;
    let ports = match ports {
        Some(handles) => handles.iter().map(|handle| handle.detach(ctx)).collect::<Result<_>>()?,
        None => Box::default(),
    };
    let charge = listeners.meter.charge(engine, &data);
    Ok(Message { data, ports, source: None, charge })
}

/// The message's data, and the host's objects for its ports if it has any.
pub(super) fn unpack<'js>(
    ctx: &Ctx<'js>,
    listeners: &Listeners,
    Message { data, ports, .. }: Message,
) -> Result<(Value<'js>, Option<Value<'js>>)> {
    if ports.is_empty() {
        let hooks = data.is_graph().then(|| listeners.hooks(ctx)).transpose()?;
        return Ok((data.restore(ctx, hooks.as_ref())?, None));
    }
    let hooks = listeners.hooks(ctx)?;
    let handles =
        ports.into_iter().map(|port| PortHandle::wrap(ctx, port)).collect::<Result<Vec<_>>>()?;
    let ports = hooks.get::<_, Function>("adopt")?.call((handles,))?;
    let data = data.restore(ctx, Some(&hooks));
    hooks.get::<_, Function>("finish")?.call::<_, ()>(())?;
    Ok((data?, Some(ports)))
}
