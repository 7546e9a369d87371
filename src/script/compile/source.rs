//! Compiles the user's code at its true place in its file.

use std::rc::Rc;

use rquickjs::{Ctx, Function, Result, Value};

use super::syntax::Goal;
use crate::script::engine::watch;
use crate::script::ffi::raw;
use crate::script::{Engine, Work, errors};

/// Some code, and where it is.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(in crate::script) name: String,
    pub(in crate::script) text: Rc<str>,
    pub(in crate::script) line: u32,
    pub(in crate::script) column: u32,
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

    /// The line and column of a byte of the text.
    pub(in crate::script) fn place_of(&self, offset: usize) -> (u32, u32) {
        let before = &self.text.as_bytes()[..offset];
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        let width = lines.next().map_or(0, <[u8]>::len) as u32;
        match lines.count() as u32 {
            0 => (self.line, self.column + width),
            above => (self.line + above, 1 + width),
        }
    }

    /// Compiles the text, and does not run it.
    pub(in crate::script) fn compile<'js>(&self, ctx: &Ctx<'js>, goal: Goal) -> Result<Value<'js>> {
        self.compile_between(ctx, goal, "", "")
    }

    fn compile_between<'js>(
        &self,
        ctx: &Ctx<'js>,
        goal: Goal,
        prefix: &str,
        suffix: &str,
    ) -> Result<Value<'js>> {
        let engine = Engine::of(ctx);
        Work::Compile.charge(ctx, self.text.len());
        engine.sources.add(self.clone(), goal);
        let probed = engine.tracing.get().and_then(|tracing| tracing.prepare(&engine, self, goal));
        let text = probed.map_or_else(|| self.text.clone(), Rc::from);
        let Self { text, .. } = engine.repairs.apply(ctx, Self { text, ..self.clone() }, goal)?;
        let (line, column) = engine.sources.long_lines.place(self);
        // A prefix goes on the line before, even if it is empty: in its first line, the engine is a column short.
        // It is given two, as the engine would not start counting at line 0.
        let (prefix, line) = match line as i32 {
            1 => (format!("\n{prefix}\n"), -1),
            line => (format!("{prefix}\n"), line - 1),
        };
        let indent = " ".repeat(column as usize - 1);
        let (comment, text) = text.strip_prefix("#!").map_or(("", &*text), |rest| ("//", rest));
        let text = [&prefix, &indent, comment, text, suffix].concat();
        raw::compile(ctx, &self.name, &text, line, goal)
            .inspect_err(|_| errors::blame_nesting(ctx, self))
    }
}

/// Runs a classic script, and returns its completion value.
pub(crate) fn evaluate<'js>(ctx: &Ctx<'js>, source: &Source) -> Result<Value<'js>> {
    let compiled = source.compile(ctx, Goal::Script)?;
    watch::disguised(ctx, || raw::run_compiled(&compiled))
}

/// Makes a function with the source as its body.
pub(crate) fn compile_function<'js>(
    ctx: &Ctx<'js>,
    source: &Source,
    parameters: &[&str],
) -> Result<Function<'js>> {
    let prefix = format!("(function ({}) {{", parameters.join(", "));
    raw::run_compiled(&source.compile_between(ctx, Goal::FunctionBody, &prefix, "\n})")?)?.get()
}
