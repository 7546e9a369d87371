//! What a script on Node finds: the native modules behind the builtins, and the globals. Each loads on first use.

use std::rc::Rc;

use rquickjs::Result;

use super::atomics::{self, EngineAtomics};
use super::{Node, Version, io, natives, process, sources, worker};
use crate::script::{self, Dialect, Global, Held, NativeModule};
use crate::web;

const NATIVES: &[NativeModule] = &[
    ("atomics", atomics::natives),
    ("children", io::net::children::natives),
    ("fs", io::fs::natives),
    ("hashes", io::hashes::natives),
    ("node", natives::natives),
    ("process", process::natives),
    ("sources", sources::natives),
    ("sockets", io::net::natives),
    ("terminal", io::terminal::natives),
    ("worker", worker::natives),
];

const PORTS: &str = "node/js/core/message-port.js";

const GLOBALS: &[Global] = &[
    Global::new("clearImmediate", "native:node").enumerable(),
    Global::new("setImmediate", "native:node").enumerable(),
    Global::new("clearInterval", "native:node").enumerable(),
    Global::new("clearTimeout", "native:node").enumerable(),
    Global::new("setInterval", "native:node").enumerable(),
    Global::new("setTimeout", "native:node").enumerable(),
    Global::new("queueMicrotask", "native:node").enumerable(),
    Global::new("performance", "node/js/core/perf-hooks.js").enumerable(),
    Global::new("fetch", "node/js/core/placeholders.js").enumerable(),
    Global::new("navigator", "node/js/core/navigator.js").enumerable(),
    Global::new("Navigator", "node/js/core/navigator.js"),
    Global::new("process", "node/js/core/process.js").whole(),
    Global::new("EventTarget", "web/js/event_target.js"),
    Global::new("Atomics", "node/js/core/atomics.js").whole(),
    Global::new("Buffer", "node/js/lib/buffer.js"),
    Global::new("BroadcastChannel", "node/js/core/broadcast-channel.js"),
    Global::new("MessageChannel", PORTS),
    Global::new("MessagePort", PORTS),
];

pub(super) fn install(node: &Rc<Node>) -> Result<()> {
    let engine = &node.engine;
    web::install(engine, node.clone(), node.thread.cluster.clone());
    engine.add_natives(NATIVES);
    engine.set_module_hooks("node/js/core/esm.js");
    engine.set_dialect(match node.version {
        Version::Node26 => Dialect::Node26,
        Version::Node10 => Dialect::Node10,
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
