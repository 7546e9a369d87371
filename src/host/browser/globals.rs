//! The native modules and the globals of a page and of its workers. Each loads when it is first used.

use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::{Ctx, Null, Result};

use super::agent::Agent;
use super::{handlers, natives, net, timers, worker};
use crate::host::common;
use crate::script::{Global, NativeModule, define_globals, disguise_lazy_globals};

const NATIVES: &[NativeModule] =
    &[("page", natives::natives), ("timers", timers::natives), ("worker", worker::natives)];

const SCOPE: &str = "host/browser/js/global_scope.js";
const WORKER_SCOPE: &str = "host/browser/js/worker_scope.js";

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
    member("createImageBitmap", "host/browser/js/image_bitmap.js"),
    member("reportError", "native:page"),
    member("origin", "native:page"),
    member("addEventListener", SCOPE),
    member("removeEventListener", SCOPE),
    member("dispatchEvent", SCOPE),
    member("navigator", "host/browser/js/navigator.js"),
    member("scheduler", "host/browser/js/scheduler.js"),
    Global::new("EventTarget", SCOPE),
    Global::new("ErrorEvent", "host/common/js/error_events.js"),
    Global::new("PromiseRejectionEvent", "host/common/js/error_events.js"),
    Global::new("MessageChannel", "host/browser/js/message_port.js"),
    Global::new("MessagePort", "host/browser/js/message_port.js"),
    Global::new("BroadcastChannel", "host/browser/js/broadcast_channel.js"),
    Global::new("Scheduler", "host/browser/js/scheduler.js"),
    Global::new("TaskController", "host/browser/js/task_signal.js"),
    Global::new("TaskSignal", "host/browser/js/task_signal.js"),
    Global::new("TaskPriorityChangeEvent", "host/browser/js/task_signal.js"),
    Global::new("Worker", "host/browser/js/worker.js"),
];

const DRAWING: &[Global] = &[
    member("requestAnimationFrame", "host/browser/js/frames.js"),
    member("cancelAnimationFrame", "host/browser/js/frames.js"),
];

const WINDOW: &[Global] = &[
    member("postMessage", "host/browser/js/window_messaging.js"),
    member("requestIdleCallback", "host/browser/js/idle.js"),
    member("cancelIdleCallback", "host/browser/js/idle.js"),
    member("event", SCOPE).accessor(),
    Global::new("IdleDeadline", "host/browser/js/idle.js"),
    Global::new("Navigator", "host/browser/js/navigator.js"),
    Global::new("UserActivation", "host/browser/js/user_activation.js"),
    Global::new("SharedWorker", "host/browser/js/shared_worker.js"),
];

const WORKER: &[Global] = &[
    member("name", "native:page"),
    member("close", WORKER_SCOPE),
    member("importScripts", WORKER_SCOPE),
    member("location", WORKER_SCOPE),
    Global::new("WorkerLocation", WORKER_SCOPE),
    Global::new("WorkerNavigator", "host/browser/js/navigator.js"),
    Global::new("WorkerGlobalScope", SCOPE),
];

const DEDICATED: &[Global] = &[member("postMessage", WORKER_SCOPE)];

pub(super) fn install(agent: &Agent, ctx: &Ctx<'_>) -> Result<()> {
    agent.engine.add_natives(NATIVES);
    let (scope, global) = (agent.scope(), ctx.globals());
    let attributes = handlers::of_global(scope).map(|name| member(name, SCOPE).accessor());
    let own: Vec<_> = attributes.chain([Global::new(scope.interface(), SCOPE)]).collect();
    for table in [common::GLOBALS, net::GLOBALS, EVERYWHERE, &own].iter().chain(scope.globals()) {
        define_globals(ctx, table)?;
    }
    disguise_lazy_globals(ctx)?;
    global.set("isSecureContext", true)?;
    global.set("crossOriginIsolated", false)?;
    let tag = Property::from(scope.interface()).configurable();
    global.prop(PredefinedAtom::SymbolToStringTag, tag)?;
    match scope {
        Scope::Window => install_window(ctx),
        _ => global.prop("self", Property::from(global.clone()).enumerable().configurable()),
    }
}

fn install_window(ctx: &Ctx<'_>) -> Result<()> {
    let global = ctx.globals();
    for fixed in ["window", "top"] {
        global.prop(fixed, Property::from(global.clone()).enumerable())?;
    }
    for replaceable in ["self", "parent", "frames"] {
        global.set(replaceable, global.clone())?;
    }
    global.set("opener", Null)?;
    global.set("frameElement", Null)?;
    global.set("length", 0)?;
    super::page::install(ctx)
}
