//! The globals that a window has and a worker does not.

use rquickjs::{Ctx, Result};

use crate::page::dom;
use crate::script::{Engine, Global, NativeModule, define_globals};

const NATIVES: &[NativeModule] = &[
    ("dom", dom::natives),
    ("iframes", super::iframes::natives),
    ("sites", super::sites::natives),
];

const WINDOW: &str = "page/window/js/window.js";
const BARS: &str = "page/window/js/bars.js";
const HISTORY: &str = "page/window/js/history.js";
const LOCATION: &str = "page/window/js/location.js";
const TIMING: &str = "page/window/js/navigation_timing.js";

const MEMBERS: &[Global] = &[
    Global::new("document", "page/dom/js/page_document.js"),
    Global::new("getComputedStyle", "page/dom/js/style.js"),
    Global::new("getSelection", "page/dom/js/selection.js"),
    Global::new("close", "page/window/js/lifecycle.js"),
    Global::new("history", HISTORY),
    Global::new("location", WINDOW).accessor(),
    Global::new("closed", WINDOW).accessor(),
    Global::new("length", WINDOW).accessor(),
    Global::new("postMessage", "page/window/js/window_messaging.js"),
    Global::new("name", WINDOW).accessor(),
    Global::new("status", WINDOW).accessor(),
    Global::new("locationbar", BARS).accessor(),
    Global::new("menubar", BARS).accessor(),
    Global::new("personalbar", BARS).accessor(),
    Global::new("scrollbars", BARS).accessor(),
    Global::new("statusbar", BARS).accessor(),
    Global::new("toolbar", BARS).accessor(),
    Global::new("focus", WINDOW),
    Global::new("blur", WINDOW),
    Global::new("scrollX", WINDOW).accessor(),
    Global::new("scrollY", WINDOW).accessor(),
    Global::new("pageXOffset", WINDOW).accessor(),
    Global::new("pageYOffset", WINDOW).accessor(),
    Global::new("scrollTo", WINDOW),
    Global::new("scroll", WINDOW).export("scrollTo"),
    Global::new("scrollBy", WINDOW),
    Global::new("innerWidth", WINDOW),
    Global::new("innerHeight", WINDOW),
    Global::new("devicePixelRatio", WINDOW),
    Global::new("open", WINDOW),
    Global::new("print", WINDOW),
    Global::new("alert", WINDOW),
    Global::new("confirm", WINDOW),
    Global::new("prompt", WINDOW),
];

const INTERFACES: &[Global] = &[
    Global::new("BarProp", BARS),
    Global::new("History", HISTORY),
    Global::new("Location", LOCATION),
    Global::new("PerformanceNavigation", TIMING),
    Global::new("PerformanceNavigationTiming", TIMING),
    Global::new("PerformanceTiming", TIMING),
];

/// Gives a window its document, and all that comes with one. Nothing loads yet.
pub(in crate::page) fn install(ctx: &Ctx<'_>) -> Result<()> {
    Engine::of(ctx).add_natives(NATIVES);
    define_globals(ctx, &MEMBERS.iter().map(|member| member.enumerable()).collect::<Vec<_>>())?;
    define_globals(ctx, INTERFACES)?;
    dom::define_interfaces(ctx)
}
