//! A story as a page to step through: the data, and the viewer that shows it.

mod data;

use serde::Serialize;
use serde_json::{Value, json};

pub use data::Data;

use super::Story;
use super::html::Escaped;

/// The viewer's style sheet. Its rules apply only inside the viewer's element.
pub const STYLE: &str = concat!(
    include_str!("css/theme.css"),
    include_str!("css/frame.css"),
    include_str!("css/panels.css"),
    include_str!("css/timeline.css"),
    include_str!("css/narrow.css"),
);

/// The viewer's modules, each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("js/dom.js"),
    include_str!("js/story.js"),
    include_str!("js/words.js"),
    include_str!("js/highlight.js"),
    include_str!("js/source.js"),
    include_str!("js/panels.js"),
    include_str!("js/console.js"),
    include_str!("js/drawing.js"),
    include_str!("js/timeline.js"),
    include_str!("js/controls.js"),
    include_str!("js/viewer.js"),
];

/// The viewer as one ES module, which exports `mountViewer(element, data)`.
pub fn script() -> String {
    link(&MODULES)
}

/// Joins modules into one scope, so their names must differ. Each import must be on one line.
pub(crate) fn link(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// A run's [`Data`] as a tree, to be put inside other JSON. That takes several times the memory.
pub fn data(title: &str, story: &Story) -> Value {
    json!(Data::new(title, story))
}

/// A self-contained page for the [`Data`] of one run, or of several to choose from.
pub fn page(title: &str, runs: &[impl Serialize]) -> String {
    page_below("", title, runs)
}

/// The same, with some HTML above the viewer, which then has an element of its own.
pub(crate) fn page_below(preface: &str, title: &str, runs: &[impl Serialize]) -> String {
    // In JSON this character occurs only inside strings, and without it nothing can end the element.
    let runs = serde_json::to_string(runs).expect("JSON is JSON").replace('<', "\\u003c");
    let (title, script) = (Escaped(title), script());
    let (room, host) = match preface {
        "" => ("", "document.body"),
        _ => ("<div id=viewer style=height:100%></div>", "document.getElementById('viewer')"),
    };
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
         <meta http-equiv=Content-Security-Policy \
           content=\"default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\
         <title>{title}</title><style>html, body {{ height: 100%; margin: 0 }}\n{STYLE}</style>\
         <body>{preface}{room}<script type=application/json id=runs>{runs}</script>\
         <script type=module>{script}\
         mountRuns({host}, JSON.parse(document.getElementById('runs').textContent));\
         </script></html>\n"
    )
}
