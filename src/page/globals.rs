//! The native modules and the globals of a page and of its workers. Each loads when it is first used.

use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::{Ctx, Null, Object, Result};

use super::environment::Environment;
use super::{handlers, natives, net, timers, worker};
use crate::script::{
    self, Global, NativeModule, call_builtin, define_globals, disguise_lazy_globals,
};
use crate::web;

const NATIVES: &[NativeModule] =
    &[("page", natives::natives), ("timers", timers::natives), ("worker", worker::natives)];

const SCOPE: &str = "page/js/global_scope.js";
const WORKER_SCOPE: &str = "page/js/worker_scope.js";

/// The kinds of global object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Window,
    Dedicated,
    Shared,
}

impl Scope {
    pub(super) fn interface(self) -> &'static str {
        match self {
            Self::Window => "Window",
            Self::Dedicated => "DedicatedWorkerGlobalScope",
            Self::Shared => "SharedWorkerGlobalScope",
        }
    }

    fn real_members(self) -> &'static str {
        match self {
            Self::Window => include_str!("real_globals/window_members.txt"),
            _ => include_str!("real_globals/worker_members.txt"),
        }
    }

    fn real_globals(self) -> &'static str {
        match self {
            Self::Window => include_str!("real_globals/window.txt"),
            Self::Dedicated => include_str!("real_globals/dedicated.txt"),
            Self::Shared => include_str!("real_globals/shared.txt"),
        }
    }

    /// The globals that only this kind has, beside its interface.
    fn globals(self) -> &'static [&'static [Global]] {
        match self {
            Self::Window => &[DRAWING, WINDOW, net::WINDOW_GLOBALS],
            Self::Dedicated => &[DRAWING, WORKER, DEDICATED],
            Self::Shared => &[WORKER],
        }
    }
}

/// An operation or an attribute, which unlike an interface is enumerable.
const fn member(name: &'static str, module: &'static str) -> Global {
    Global::new(name, module).enumerable()
}

const EVERYWHERE: &[Global] = &[
    member("setTimeout", "native:timers"),
    member("setInterval", "native:timers"),
    member("clearTimeout", "native:timers"),
    member("clearInterval", "native:timers"),
    member("queueMicrotask", "native:engine"),
    member("createImageBitmap", "page/js/image_bitmap.js"),
    member("reportError", "native:page"),
    member("origin", "native:page"),
    member("addEventListener", SCOPE),
    member("removeEventListener", SCOPE),
    member("dispatchEvent", SCOPE),
    member("navigator", "page/js/navigator.js"),
    member("scheduler", "page/js/scheduler.js"),
    Global::new("EventTarget", SCOPE),
    Global::new("ErrorEvent", "web/js/error_events.js"),
    Global::new("PromiseRejectionEvent", "web/js/error_events.js"),
    Global::new("MessageChannel", "page/js/message_port.js"),
    Global::new("MessagePort", "page/js/message_port.js"),
    Global::new("BroadcastChannel", "page/js/broadcast_channel.js"),
    Global::new("Lock", "page/js/locks.js"),
    Global::new("LockManager", "page/js/locks.js"),
    Global::new("Scheduler", "page/js/scheduler.js"),
    Global::new("TaskController", "page/js/task_signal.js"),
    Global::new("TaskSignal", "page/js/task_signal.js"),
    Global::new("TaskPriorityChangeEvent", "page/js/task_signal.js"),
    Global::new("Worker", "page/js/worker.js"),
];

const DRAWING: &[Global] = &[
    member("requestAnimationFrame", "page/js/frames.js"),
    member("cancelAnimationFrame", "page/js/frames.js"),
];

const WINDOW: &[Global] = &[
    member("requestIdleCallback", "page/js/idle.js"),
    member("cancelIdleCallback", "page/js/idle.js"),
    member("event", SCOPE).accessor(),
    Global::new("IdleDeadline", "page/js/idle.js"),
    Global::new("Navigator", "page/js/navigator.js"),
    Global::new("UserActivation", "page/js/user_activation.js"),
    Global::new("SharedWorker", "page/js/shared_worker.js"),
];

const WORKER: &[Global] = &[
    member("name", "native:page"),
    member("close", WORKER_SCOPE),
    member("importScripts", WORKER_SCOPE),
    member("location", WORKER_SCOPE),
    Global::new("WorkerLocation", WORKER_SCOPE),
    Global::new("WorkerNavigator", "page/js/navigator.js"),
    Global::new("WorkerGlobalScope", SCOPE),
];

const DEDICATED: &[Global] = &[member("postMessage", WORKER_SCOPE)];

pub(super) fn install(environment: &Environment, ctx: &Ctx<'_>) -> Result<()> {
    let agent = &environment.agent;
    agent.engine.add_natives(NATIVES);
    let (scope, global) = (agent.scope(), ctx.globals());
    agent.engine.set_real_globals(scope.real_globals());
    agent.engine.set_real_members(scope.real_members());
    let attributes = handlers::of_global(scope).map(|name| member(name, SCOPE).accessor());
    let own: Vec<_> = attributes.chain([Global::new(scope.interface(), SCOPE)]).collect();
    for table in [web::GLOBALS, net::GLOBALS, EVERYWHERE, &own].iter().chain(scope.globals()) {
        define_globals(ctx, table)?;
    }
    disguise_lazy_globals(ctx)?;
    refuse_waiting(ctx)?;
    global.set("isSecureContext", true)?;
    global.set("crossOriginIsolated", false)?;
    let tag = Property::from(scope.interface()).configurable();
    global.prop(PredefinedAtom::SymbolToStringTag, tag)?;
    match scope {
        Scope::Window => install_window(ctx, environment.is_main()),
        _ => global.prop("self", Property::from(global.clone()).enumerable().configurable()),
    }
}

/// The engine has no `Atomics.waitAsync`, and its `Atomics.wait` blocks no thread, though a worker's may.
fn refuse_waiting(ctx: &Ctx<'_>) -> Result<()> {
    let atomics: Object = ctx.globals().get("Atomics")?;
    let is_worker = Environment::of(ctx).agent.owner.is_some();
    for name in ["waitAsync"].into_iter().chain(is_worker.then_some("wait")) {
        let refuse = move |ctx: Ctx<'_>| -> Result<()> {
            let what = format!("Atomics.{name}()");
            Err(ctx.throw(call_builtin(&ctx, "web/js/webidl.js", "unsupported", (what,))?))
        };
        let function = script::function(ctx, name, refuse)?;
        atomics.prop(name, Property::from(function).writable().configurable())?;
    }
    Ok(())
}

/// Any window but the page's own gets its relatives, such as `top`, from the tree of frames.
fn install_window(ctx: &Ctx<'_>, is_main: bool) -> Result<()> {
    let global = ctx.globals();
    global.prop("window", Property::from(global.clone()).enumerable())?;
    for replaceable in ["self", "frames"] {
        global.set(replaceable, global.clone())?;
    }
    if is_main {
        global.set("opener", Null)?;
        global.prop("top", Property::from(global.clone()).enumerable())?;
        global.set("parent", global.clone())?;
        global.set("frameElement", Null)?;
    }
    super::window::install(ctx)
}
