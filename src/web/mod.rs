//! The APIs that a page and Node share. Most are JavaScript, in `js/`.
//!
//! Nothing here knows which host it runs in. Where the hosts differ, each supplies the behaviour from its own
//! `services` folder: in Rust through [`Services`], and in JavaScript through the modules of `js/services.d.ts`.

mod cluster;
mod console;
mod ports;
mod services;
mod text;
mod url;

use std::rc::Rc;

use crate::script::{Global, NativeModule, Realm};
pub(crate) use cluster::{Cluster, WorkerPlace};
pub(crate) use console::show_contents;
pub(crate) use ports::{Bridge, Packed, Port, PortHandle, stop_listening};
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
    Global::new("AbortController", "web/js/abort.js"),
    Global::new("AbortSignal", "web/js/abort.js"),
    Global::new("Crypto", "web/js/crypto.js"),
    Global::new("CustomEvent", "web/js/custom_event.js"),
    Global::new("DOMException", "web/js/dom_exception.js"),
    Global::new("Event", "web/js/event.js"),
    Global::new("MessageEvent", "web/js/message_event.js"),
    Global::new("Performance", "web/js/performance.js"),
    Global::new("PerformanceEntry", "web/js/user_timing.js"),
    Global::new("PerformanceMark", "web/js/user_timing.js"),
    Global::new("PerformanceMeasure", "web/js/user_timing.js"),
    Global::new("PerformanceObserver", "web/js/user_timing.js"),
    Global::new("PerformanceObserverEntryList", "web/js/user_timing.js"),
    Global::new("TextDecoder", "web/js/encoding.js"),
    Global::new("TextEncoder", "web/js/encoding.js"),
    Global::new("URL", "web/js/url.js"),
    Global::new("URLSearchParams", "web/js/url.js"),
    Global::new("atob", "web/js/encoding.js").enumerable(),
    Global::new("btoa", "web/js/encoding.js").enumerable(),
    Global::new("console", "native:console"),
    Global::new("crypto", "web/js/crypto.js").enumerable(),
    Global::new("performance", "web/js/performance.js").enumerable(),
    Global::new("structuredClone", "web/js/transfer.js").enumerable(),
];

/// Gives a realm the shared native modules. The host defines whichever [`GLOBALS`] it wants.
pub(crate) fn install(realm: &Realm, services: Rc<dyn Services>, cluster: Cluster) {
    let engine = realm.engine();
    engine.set_host_folder(services.builtins_folder());
    realm.set_state(Rc::new(services::Scope::new(engine, services, cluster)));
    engine.add_natives(NATIVES);
}
