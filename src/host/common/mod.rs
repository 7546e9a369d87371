//! The APIs that a page and Node share. Most are JavaScript, in `js/`.

mod cluster;
mod console;
mod ports;
mod services;
mod text;
mod url;

use std::rc::Rc;

use crate::script::{Engine, Global, NativeModule};
pub(crate) use cluster::{Cluster, WorkerPlace};
pub(crate) use console::show_contents;
pub(crate) use ports::{Port, PortHandle};
pub(crate) use services::{Services, script_delay, script_time};

const NATIVES: &[NativeModule] = &[
    ("console", console::natives),
    ("host", services::natives),
    ("ports", ports::natives),
    ("text", text::natives),
    ("url", url::natives),
];

/// The globals that are the same on every host.
pub(crate) const GLOBALS: &[Global] = &[
    Global::new("AbortController", "host/common/js/abort.js"),
    Global::new("AbortSignal", "host/common/js/abort.js"),
    Global::new("Crypto", "host/common/js/crypto.js"),
    Global::new("CustomEvent", "host/common/js/custom_event.js"),
    Global::new("DOMException", "host/common/js/dom_exception.js"),
    Global::new("Event", "host/common/js/event.js"),
    Global::new("MessageEvent", "host/common/js/message_event.js"),
    Global::new("Performance", "host/common/js/performance.js"),
    Global::new("PerformanceEntry", "host/common/js/user_timing.js"),
    Global::new("PerformanceMark", "host/common/js/user_timing.js"),
    Global::new("PerformanceMeasure", "host/common/js/user_timing.js"),
    Global::new("PerformanceObserver", "host/common/js/user_timing.js"),
    Global::new("PerformanceObserverEntryList", "host/common/js/user_timing.js"),
    Global::new("TextDecoder", "host/common/js/encoding.js"),
    Global::new("TextEncoder", "host/common/js/encoding.js"),
    Global::new("URL", "host/common/js/url.js"),
    Global::new("URLSearchParams", "host/common/js/url.js"),
    Global::new("atob", "host/common/js/encoding.js").enumerable(),
    Global::new("btoa", "host/common/js/encoding.js").enumerable(),
    Global::new("console", "native:console"),
    Global::new("crypto", "host/common/js/crypto.js").enumerable(),
    Global::new("performance", "host/common/js/performance.js").enumerable(),
    Global::new("structuredClone", "host/common/js/transfer.js").enumerable(),
];

/// Adds the shared native modules. The host defines whichever [`GLOBALS`] it wants.
pub(crate) fn install(engine: &Engine, services: Rc<dyn Services>, cluster: Cluster) {
    engine.set_state(Rc::new(services::Realm::new(engine, services, cluster)));
    engine.add_natives(NATIVES);
}
