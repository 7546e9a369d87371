//! The native modules and the globals of a page and of its workers. Each loads when it is first used.

use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::{Ctx, Null, Result};

use super::agent::Agent;
use super::{natives, net, timers, worker};
use crate::host::common;
use crate::script::{Global, NativeModule, define_globals};

const NATIVES: &[NativeModule] =
    &[("page", natives::natives), ("timers", timers::natives), ("worker", worker::natives)];

const SCOPE: &str = "host/browser/js/global_scope.js";
const WORKER_SCOPE: &str = "host/browser/js/worker_scope.js";

/// An operation or an attribute, which unlike an interface is enumerable.
const fn member(name: &'static str, module: &'static str) -> Global {
    Global::new(name, module).enumerable()
}

const EVERYWHERE: &[Global] = &[
    member("setTimeout", "native:timers"),
    member("setInterval", "native:timers"),
    member("clearTimeout", "native:timers"),
    member("clearInterval", "native:timers"),
    member("queueMicrotask", "host/browser/js/task_context.js"),
    member("requestAnimationFrame", "host/browser/js/frames.js"),
    member("cancelAnimationFrame", "host/browser/js/frames.js"),
    member("reportError", "native:page"),
    member("name", "native:page"),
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

const WINDOW: &[Global] = &[
    member("postMessage", "host/browser/js/window_messaging.js"),
    member("requestIdleCallback", "host/browser/js/idle.js"),
    member("cancelIdleCallback", "host/browser/js/idle.js"),
    member("event", SCOPE).accessor(),
    Global::new("IdleDeadline", "host/browser/js/idle.js"),
    Global::new("Navigator", "host/browser/js/navigator.js"),
    Global::new("Window", SCOPE),
];

const WORKER: &[Global] = &[
    member("postMessage", WORKER_SCOPE),
    member("close", WORKER_SCOPE),
    member("importScripts", WORKER_SCOPE),
    member("location", WORKER_SCOPE),
    Global::new("WorkerLocation", WORKER_SCOPE),
    Global::new("WorkerNavigator", "host/browser/js/navigator.js"),
    Global::new("WorkerGlobalScope", SCOPE),
    Global::new("DedicatedWorkerGlobalScope", SCOPE),
];

const WORKER_HANDLERS: &str =
    "onerror onmessage onmessageerror onrejectionhandled onunhandledrejection";

/// A window has those, and one for each event that can reach it here.
const WINDOW_HANDLERS: &str = "onbeforeinput onbeforeunload onblur onchange onclick ondblclick onfocus onhashchange \
    oninput onkeydown onkeypress onkeyup onload onmousedown onmousemove onmouseout onmouseover onmouseup onpagehide \
    onpageshow onpointerdown onpointermove onpointerout onpointerover onpointerup onpopstate onreset onresize onscroll \
    onscrollend onstorage onsubmit onunload onwheel";

pub(super) fn handler_names(agent: &Agent) -> Vec<&'static str> {
    let more = if agent.owner.is_some() { "" } else { WINDOW_HANDLERS };
    WORKER_HANDLERS.split_whitespace().chain(more.split_whitespace()).collect()
}

pub(super) fn install(agent: &Agent, ctx: &Ctx<'_>) -> Result<()> {
    agent.engine.add_natives(NATIVES);
    let handlers: Vec<_> =
        handler_names(agent).into_iter().map(|name| member(name, SCOPE).accessor()).collect();
    for table in [common::GLOBALS, net::GLOBALS, EVERYWHERE, &handlers] {
        define_globals(ctx, table)?;
    }
    let global = ctx.globals();
    global.set("self", global.clone())?;
    global.set("isSecureContext", true)?;
    global.set("crossOriginIsolated", false)?;
    let interface = if agent.owner.is_some() { "DedicatedWorkerGlobalScope" } else { "Window" };
    global.prop(PredefinedAtom::SymbolToStringTag, Property::from(interface).configurable())?;
    if agent.owner.is_some() { define_globals(ctx, WORKER) } else { install_window(ctx) }
}

fn install_window(ctx: &Ctx<'_>) -> Result<()> {
    let global = ctx.globals();
    for fixed in ["window", "top"] {
        global.prop(fixed, Property::from(global.clone()).enumerable())?;
    }
    for replaceable in ["parent", "frames"] {
        global.set(replaceable, global.clone())?;
    }
    global.set("opener", Null)?;
    global.set("frameElement", Null)?;
    global.set("length", 0)?;
    define_globals(ctx, WINDOW)?;
    super::page::install(ctx)?;
    define_globals(ctx, net::WINDOW_GLOBALS)
}
