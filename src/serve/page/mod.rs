//! The files of the playground's page, all inside the binary.

use super::examples;
use super::http::{JSON, Response};
use crate::view::report;

/// Each after those that it imports. They follow the viewer's modules, in the same scope.
const MODULES: [&str; 6] = [
    include_str!("js/draft.js"),
    include_str!("js/api.js"),
    include_str!("js/editor.js"),
    include_str!("js/form.js"),
    include_str!("js/results.js"),
    include_str!("js/playground.js"),
];

pub(super) fn file(path: &str) -> Option<Response> {
    let (content_type, text) = match path {
        "/" => ("text/html", include_str!("index.html").to_owned()),
        "/icon.svg" => ("image/svg+xml", include_str!("icon.svg").to_owned()),
        "/playground.css" => ("text/css", [report::STYLE, include_str!("playground.css")].concat()),
        "/playground.js" => ("text/javascript", report::script() + &report::link(&MODULES)),
        "/examples.json" => (JSON, examples::all().to_string()),
        _ => return None,
    };
    Some(Response::ok(content_type, text))
}
