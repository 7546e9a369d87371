//! The way of an uncaught error: to the global's listeners, then to a worker's owner, and last to stderr.

use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::agent::Agent;
use super::environment::Environment;
use crate::script::{Engine, ErrorReport, call_builtin, printable};
use crate::trace::{Location, Stream};
use crate::web::show_contents;

const EVENTS: &str = "page/js/errors.js";

/// The globals whose absence means that a script was written for Node.
const NODE_GLOBALS: [&str; 10] = [
    "Buffer",
    "__dirname",
    "__filename",
    "clearImmediate",
    "exports",
    "global",
    "module",
    "process",
    "require",
    "setImmediate",
];

/// An uncaught error, in a form that can leave its thread.
pub(super) struct Fault {
    message: String,
    /// Events name the main script by its URL.
    location: Option<Location>,
    /// What the console shows.
    text: String,
}

impl Fault {
    pub(super) fn new<'js>(ctx: &Ctx<'js>, error: &Value<'js>) -> Self {
        let mut report = Engine::of(ctx).describe(ctx, error);
        let message = format!("Uncaught {}", report.summary);
        report.hint = report.hint.take().or_else(|| module_hint(&report));
        show_contents(ctx, error, &mut report);
        Self::from_report(ctx, message, report)
    }

    pub(super) fn in_promise<'js>(ctx: &Ctx<'js>, reason: &Value<'js>) -> Self {
        let mut report = Engine::of(ctx).describe(ctx, reason);
        show_contents(ctx, reason, &mut report);
        report.summary.insert_str(0, "(in promise) ");
        Self::from_report(ctx, format!("Uncaught {}", report.summary), report)
    }

    fn from_report(ctx: &Ctx<'_>, message: String, report: ErrorReport) -> Self {
        let (environment, text) = (Environment::of(ctx), report.to_string());
        let mut location = report.location.or_else(|| environment.agent.engine.locate());
        // Code without a file, such as a timer's string, has a name in angle brackets.
        let is_own =
            |file: &str| file.starts_with('<') || file == *environment.script_name.borrow();
        if let Some(at) = location.as_mut().filter(|at| is_own(&at.file)) {
            at.file = environment.url.borrow().as_str().into();
        }
        Self { message, location, text }
    }
}

impl<'js> IntoJs<'js> for &Fault {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let details = Object::new(ctx.clone())?;
        details.set("message", &self.message)?;
        if let Some(Location { file, line, column }) = &self.location {
            details.set("filename", &**file)?;
            details.set("lineno", line)?;
            details.set("colno", column)?;
        }
        Ok(details.into_value())
    }
}

pub(super) fn install(engine: &Engine) {
    engine.set_hint(node_hint);
    engine.on_uncaught(report_exception);
    engine.on_late_handler(|ctx, promise, _| {
        let announce = || call_builtin::<()>(ctx, EVENTS, "announceLateHandler", (promise,));
        let _ = Engine::of(ctx).enter(|_| announce());
    });
    let this = engine.clone();
    engine.on_rejections(move || {
        let mut rejections = this.take_rejections();
        while let Some(realm) = rejections.first().map(|first| first.realm.clone()) {
            let own: Vec<_> = rejections.extract_if(.., |it| it.realm == realm).collect();
            let _ =
                realm.enter(|ctx| call_builtin::<()>(&ctx, EVENTS, "announceRejections", (own,)));
        }
    });
}

fn node_hint(summary: &str) -> Option<String> {
    let name = summary.strip_prefix("ReferenceError: ")?.strip_suffix(" is not defined")?;
    NODE_GLOBALS
        .contains(&name)
        .then(|| format!("`{name}` belongs to Node. Run the script with --host node."))
}

/// The engine's own message does not say why a classic script cannot use a module's syntax.
fn module_hint(report: &ErrorReport) -> Option<String> {
    let line =
        report.excerpt.lines().nth(1).filter(|_| report.summary.starts_with("SyntaxError"))?;
    let caret = report.excerpt.lines().nth(2)?.len() - 1;
    let words: String = line.chars().take(caret).collect();
    let keyword = match words.split_whitespace().last() {
        Some(word) if word.ends_with("await") => "await",
        _ => ["import", "export"]
            .into_iter()
            .find(|word| line.split_whitespace().next() == Some(word))?,
    };
    let or_function = if keyword == "await" { " or an async function" } else { "" };
    Some(format!(
        "`{keyword}` needs a module{or_function}. A module is a .mjs file or a <script type=\"module\">."
    ))
}

pub(super) fn report_exception<'js>(ctx: &Ctx<'js>, error: Value<'js>) {
    let (agent, fault) = (Agent::of(ctx), Fault::new(ctx, &error));
    let announce = || call_builtin(ctx, EVENTS, "announceError", (&fault, error));
    if !Environment::of(ctx).may_have_listeners()
        || agent.engine.enter(|_| announce()).unwrap_or(true)
    {
        agent.escalate(fault);
    }
}

impl Agent {
    /// Passes on an error that this global's listeners did not cancel.
    pub(super) fn escalate(&self, fault: Fault) {
        match &self.owner {
            Some(owner) => owner.report(fault),
            None => self.fail(&fault),
        }
    }

    /// Shows an error on the console. The page goes on, and fails at its end.
    pub(super) fn fail(&self, fault: &Fault) {
        self.shared.note_failure();
        self.warn(&fault.text);
    }

    pub(super) fn warn(&self, text: &str) {
        self.engine.write(Stream::Stderr, format!("{}\n", printable(text.trim_end())).as_bytes());
    }
}
