//! What a script on Node finds: the native modules behind the builtins, and the globals. Each loads on first use.

use std::rc::Rc;

use rquickjs::Result;

use super::worker::atomics::{self, EngineAtomics};
use super::{Node, Version, io, modules, natives, os, process, vm, worker};
use crate::script::{self, Dialect, Global, Held, NativeModule};
use crate::web;

const NATIVES: &[NativeModule] = &[
    ("atomics", atomics::natives),
    ("children", io::net::children::natives),
    ("fs", io::fs::natives),
    ("hashes", io::hashes::natives),
    ("node", natives::natives),
    ("os", os::natives),
    ("process", process::natives),
    ("sources", modules::natives),
    ("sockets", io::net::natives),
    ("terminal", io::terminal::natives),
    ("vm", vm::natives),
    ("worker", worker::natives),
];

const PORTS: &str = "node/worker/js/message-port.js";

const GLOBALS: &[Global] = &[
    Global::new("clearImmediate", "native:node").enumerable(),
    Global::new("setImmediate", "native:node").enumerable(),
    Global::new("clearInterval", "native:node").enumerable(),
    Global::new("clearTimeout", "native:node").enumerable(),
    Global::new("setInterval", "native:node").enumerable(),
    Global::new("setTimeout", "native:node").enumerable(),
    Global::new("queueMicrotask", "native:node").enumerable(),
    Global::new("performance", "node/js/lib/perf-hooks.js").enumerable(),
    Global::new("fetch", "node/modules/js/placeholders.js").enumerable(),
    Global::new("navigator", "node/js/lib/navigator.js").enumerable(),
    Global::new("Navigator", "node/js/lib/navigator.js"),
    Global::new("process", "node/process/js/process.js").whole(),
    Global::new("EventTarget", "web/js/event_target.js"),
    Global::new("Atomics", "node/worker/js/atomics.js").whole(),
    Global::new("Buffer", "node/js/lib/buffer.js"),
    Global::new("BroadcastChannel", "node/worker/js/broadcast-channel.js"),
    Global::new("MessageChannel", PORTS),
    Global::new("MessagePort", PORTS),
];

pub(super) fn install(node: &Rc<Node>) -> Result<()> {
    let engine = &node.engine;
    web::install(&engine.main_realm(), node.clone(), node.thread.cluster.clone());
    engine.add_natives(NATIVES);
    engine.main_realm().set_module_hooks("node/modules/js/esm.js");
    engine.set_dialect(match node.version {
        Version::Node26 => Dialect::Node26,
        Version::Node10 => Dialect::Node10,
    });
    engine.set_real_globals(match node.version {
        Version::Node26 => include_str!("real_globals/node26.txt"),
        Version::Node10 => include_str!("real_globals/node10.txt"),
    });
    engine.set_hint(hint);
    engine.on_uncaught(|ctx, error| {
        Node::of(ctx).throw_uncaught(&Held::new(ctx, error), "uncaughtException")
    });
    engine.with(|ctx| {
        ctx.globals().set("global", ctx.globals())?;
        engine.set_state(Rc::new(EngineAtomics(ctx.globals().get("Atomics")?)));
        script::define_globals(&ctx, web::GLOBALS)?;
        script::define_globals(&ctx, GLOBALS)
    })
}

/// Explains a global that is missing here.
fn hint(summary: &str) -> Option<String> {
    const IN_PAGES: &str = "window document self location requestAnimationFrame requestIdleCallback scheduler \
        MutationObserver XMLHttpRequest";
    const LACKING: &str = "Request Response Headers FormData Blob File WebSocket ReadableStream WritableStream \
        TransformStream WebAssembly Intl";
    let name = summary.strip_prefix("ReferenceError: ")?.strip_suffix(" is not defined")?;
    let is_in = |names: &str| names.split(' ').any(|listed| listed == name);
    if is_in(IN_PAGES) {
        return Some(format!("`{name}` belongs to a page: try --host browser"));
    }
    is_in(LACKING).then(|| format!("Node has `{name}`, but renderloop's Node hosts do not"))
}
