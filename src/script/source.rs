//! Compiles the user's code at its true place in its file.

use std::rc::Rc;

use rquickjs::{Ctx, Function, Result, Value, qjs};

use super::watch::Goal;
use super::{Engine, for_await, raw, require};

/// Builtins that make up for faults of QuickJS. Each loads with the first code that has its words.
const REPAIRS: [(&[&str], &str); 2] = [
    (&["async", "*"], "script/js/async-generators.js"),
    (&["Promise", ".any"], "script/js/promise-any.js"),
];

/// Some code, and where it is.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(super) name: String,
    pub(super) text: Rc<str>,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Source {
    /// The whole of the file `name`.
    pub(crate) fn new(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        Self { name: name.into(), text: text.as_ref().into(), line: 1, column: 1 }
    }

    /// Says where in its file the text starts, counting from 1. An inline script needs this.
    pub(crate) fn at(self, line: u32, column: u32) -> Self {
        Self { line: line.max(1), column: column.max(1), ..self }
    }

    /// Compiles the text between `prefix` and `suffix`, so that the engine's lines and columns are the file's.
    pub(super) fn compile<'js>(
        &self,
        ctx: &Ctx<'js>,
        prefix: &str,
        suffix: &str,
        flags: u32,
    ) -> Result<Value<'js>> {
        let engine = Engine::of(ctx);
        engine.sources.add(&self.name, (self.line, self.column), self.text.clone());
        for (words, repair) in REPAIRS {
            if words.iter().all(|word| self.text.contains(word)) {
                require::<Value>(ctx, repair)?;
            }
        }
        let goal = match prefix {
            "" if flags & qjs::JS_EVAL_TYPE_MODULE != 0 => Goal::Module,
            "" => Goal::Script,
            _ => Goal::FunctionBody,
        };
        let probed = engine.watch.get().and_then(|watch| watch.prepare(&engine, self, goal));
        let text = probed.as_deref().unwrap_or(&self.text);
        let repaired = for_await::repair(text, goal);
        let text = repaired.as_deref().unwrap_or(text);
        // A prefix goes on the line before, even if it is empty: in its first line, the engine is a column short.
        // It is given two, as the engine would not start counting at line 0.
        let (prefix, line) = match self.line as i32 {
            1 => (format!("\n{prefix}\n"), -1),
            line => (format!("{prefix}\n"), line - 1),
        };
        let indent = " ".repeat(self.column as usize - 1);
        let (comment, text) = text.strip_prefix("#!").map_or(("", text), |rest| ("//", rest));
        raw::eval(ctx, &self.name, &[&prefix, &indent, comment, text, suffix].concat(), line, flags)
    }
}

/// Runs a classic script, and returns its completion value.
pub(crate) fn evaluate<'js>(ctx: &Ctx<'js>, source: &Source) -> Result<Value<'js>> {
    source.compile(ctx, "", "", qjs::JS_EVAL_TYPE_GLOBAL)
}

/// Makes a function with the source as its body.
pub(crate) fn compile_function<'js>(
    ctx: &Ctx<'js>,
    source: &Source,
    parameters: &[&str],
) -> Result<Function<'js>> {
    let prefix = format!("(function ({}) {{", parameters.join(", "));
    source.compile(ctx, &prefix, "\n})", qjs::JS_EVAL_TYPE_GLOBAL)?.get()
}
