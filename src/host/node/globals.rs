//! What a script on Node finds: the native modules behind the builtins, and the globals. Each loads on first use.

use std::rc::Rc;

use rquickjs::Result;

use super::atomics::{self, EngineAtomics};
use super::{Node, Version, io, natives, process, sources, worker};
use crate::host::common;
use crate::script::{self, Dialect, Global, Held, NativeModule};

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

const PORTS: &str = "host/node/js/core/message-port.js";

const GLOBALS: &[Global] = &[
    Global::new("clearImmediate", "native:node").enumerable(),
    Global::new("setImmediate", "native:node").enumerable(),
    Global::new("clearInterval", "native:node").enumerable(),
    Global::new("clearTimeout", "native:node").enumerable(),
    Global::new("setInterval", "native:node").enumerable(),
    Global::new("setTimeout", "native:node").enumerable(),
    Global::new("queueMicrotask", "native:node").enumerable(),
    Global::new("performance", "host/node/js/core/perf-hooks.js").enumerable(),
    Global::new("fetch", "host/node/js/core/placeholders.js").enumerable(),
    Global::new("navigator", "host/node/js/core/navigator.js").enumerable(),
    Global::new("Navigator", "host/node/js/core/navigator.js"),
    Global::new("process", "host/node/js/core/process.js").whole(),
    Global::new("EventTarget", "host/common/js/event_target.js"),
    Global::new("Atomics", "host/node/js/core/atomics.js").whole(),
    Global::new("Buffer", "host/node/js/lib/buffer.js"),
    Global::new("BroadcastChannel", "host/node/js/core/broadcast-channel.js"),
    Global::new("MessageChannel", PORTS),
    Global::new("MessagePort", PORTS),
];

pub(super) fn install(node: &Rc<Node>) -> Result<()> {
    let engine = &node.engine;
    common::install(engine, node.clone(), node.thread.cluster.clone());
    engine.add_natives(NATIVES);
    engine.set_module_hooks("host/node/js/core/esm.js");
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
        script::define_globals(&ctx, common::GLOBALS)?;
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
