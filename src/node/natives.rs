//! `native:node`: the loop's own calls.

use std::cell::RefCell;
use std::rc::Rc;

use rquickjs::function::Params;
use rquickjs::{Ctx, Exception, Function, Object, Result, Value};

use super::callbacks::{Callback, expect_callback};
use super::phases::Phase;
use super::resources::Resource;
use super::{Node, Version, timers};
use crate::event_loop::{Kind, Spec};
use crate::script::{self, Exports, Held};

const CLOSE: Spec = Spec::new(Kind::Close).label("close");

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let (ctx, node) = (exports.ctx(), Node::of(exports.ctx()));
    timers::natives(exports, &node)?;
    exports.value("version", if node.version == Version::Node10 { 10 } else { 26 })?;
    exports.value(
        "queueMicrotask",
        script::hot_function(ctx, "queueMicrotask", 1, queue_microtask)?,
    )?;
    exports.function("resource", resource)?;
    exports.function("inClosePhase", in_close_phase)?;
    let next_tick = script::hot_function(ctx, "nextTick", 1, move |call| {
        node.next_tick(Callback::from_call(&node.engine, &call)?);
        Ok(Value::new_undefined(call.ctx().clone()))
    });
    exports.value("nextTick", next_tick?)
}

fn queue_microtask<'js>(call: Params<'_, 'js>) -> Result<Value<'js>> {
    let callback = Function::from_value(expect_callback(&call)?)?;
    script::Engine::of(call.ctx()).queue_microtask("queueMicrotask", &callback)?;
    Ok(Value::new_undefined(call.ctx().clone()))
}

fn in_close_phase(ctx: Ctx<'_>, callback: Held) {
    let node = Node::of(&ctx);
    node.clone().defer(Phase::Close, CLOSE, move |_| node.call(|ctx| callback.call(ctx, ())));
}

/// The sorts of resource that builtins open.
const RESOURCES: [&str; 3] = ["MessagePort", "ProcessWrap", "Worker"];

fn resource<'js>(ctx: Ctx<'js>, name: String) -> Result<Object<'js>> {
    type Method = fn(&mut Option<Resource>) -> Option<bool>;
    let methods: [(&str, Method); 4] = [
        ("ref", |resource| resource.as_ref().map(|it| it.set_ref(true)).and(None)),
        ("unref", |resource| resource.as_ref().map(|it| it.set_ref(false)).and(None)),
        ("hasRef", |resource| Some(resource.as_ref().is_some_and(Resource::has_ref))),
        ("close", |resource| resource.take().and(None)),
    ];
    let Some(name) = RESOURCES.into_iter().find(|known| *known == name) else {
        return Err(Exception::throw_type(&ctx, &format!("there is no resource '{name}'")));
    };
    let resource = Rc::new(RefCell::new(Some(Node::of(&ctx).resources.open(name))));
    let object = Object::new(ctx.clone())?;
    for (name, method) in methods {
        let resource = resource.clone();
        object
            .set(name, script::function(&ctx, name, move || method(&mut resource.borrow_mut()))?)?;
    }
    Ok(object)
}
