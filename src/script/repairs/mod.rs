//! Makes QuickJS take the same steps as V8, where it would take others.
//!
//! A standard function is repaired by a builtin that [replaces](replacements) it. The compiler is
//! repaired by [rewriting](rewrite) the syntax into calls of `js/syntax.js`, in files and in code from `eval` alike.
//! Either builtin loads only once some code needs it.

mod prefilter;
mod replacements;
mod rewrite;
mod weak;

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter;

use rquickjs::{Ctx, Result, Value};

pub(super) use self::replacements::install;
pub(super) use self::weak::Collection;
use super::compile::splice::{self, ColumnMap, Insertions};
use super::compile::syntax::Goal;
use super::engine::intercepted::{hand_over_declarations, is_intercepted};
use super::ffi::{internals, raw};
use super::{Engine, Exports, Source, require};
use crate::trace::Location;

/// How the engine's name for any code from `eval` starts.
pub(super) const EVAL_NAME: &str = "<input";

pub(super) const ASYNC_GENERATORS: &str = "script/repairs/js/async-generators.js";
const SYNTAX: &str = "script/repairs/js/syntax.js";

/// Whose V8 to follow, where they differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Chromium,
    Node26,
    Node10,
}

#[derive(Default)]
pub(super) struct Repairs {
    dialect: Cell<Dialect>,
    columns: RefCell<ColumnMap>,
}

impl Engine {
    /// Call before any script runs.
    pub(crate) fn set_dialect(&self, dialect: Dialect) {
        self.repairs.dialect.set(dialect);
    }
}

impl Repairs {
    /// Loads what `source` needs, and returns the code to compile in its place.
    pub(super) fn apply(&self, ctx: &Ctx<'_>, source: Source, goal: Goal) -> Result<Source> {
        let file = Engine::of(ctx).sources.file_of(&source.name);
        self.columns.borrow_mut().forget_lines(&file, &source);
        let insertions = self.prepare(ctx, &source.text, goal, || source.name.clone())?;
        if insertions.is_empty() {
            return Ok(source);
        }
        let text = self.columns.borrow_mut().splice(file.into(), &source, &insertions);
        Ok(Source { text: text.into(), ..source })
    }

    /// The same for the code that `eval` or `new Function` was given, which may encode lone surrogates. Returns a name
    /// and the code to compile, unless it can stay as it is.
    pub(super) fn apply_to_eval(
        &self,
        ctx: &Ctx<'_>,
        code: &[u8],
    ) -> Result<Option<(String, Vec<u8>)>> {
        let mut text = String::with_capacity(code.len());
        for chunk in code.utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(iter::repeat_n('?', chunk.invalid().len()));
        }
        // A direct `eval` may use the `new.target` of the function around it.
        let insertions =
            self.prepare(ctx, &text, Goal::FunctionBody, || Engine::of(ctx).running_script())?;
        if insertions.is_empty() {
            return Ok(None);
        }
        // Columns are kept by name, so each text has its own.
        let mut hasher = DefaultHasher::new();
        code.hash(&mut hasher);
        let name = format!("{EVAL_NAME} {:x}>", hasher.finish());
        self.columns.borrow_mut().splice(name.as_str().into(), &Source::new("", text), &insertions);
        Ok(Some((name, insertions.apply_to(code))))
    }

    /// Plans the changes to `text`, and loads the builtins that it then needs.
    fn prepare(
        &self,
        ctx: &Ctx<'_>,
        text: &str,
        goal: Goal,
        referrer: impl FnOnce() -> String,
    ) -> Result<Insertions> {
        let engine = Engine::of(ctx);
        let is_intercepted = engine.has_several_realms() && is_intercepted(ctx);
        let plan = rewrite::plan(text, goal, self.dialect.get(), is_intercepted, referrer);
        if plan.has_async_generator {
            require::<Value>(ctx, ASYNC_GENERATORS)?;
        }
        if !plan.insertions.is_empty()
            && !engine.record(ctx)?.borrow().builtins.borrow().contains_key(SYNTAX)
        {
            splice::declare_global(ctx, rewrite::HELPERS, require(ctx, SYNTAX)?)?;
            splice::hide_from_to_string(ctx)?;
        }
        Ok(plan.insertions)
    }

    pub(super) fn original_location(&self, at: Location) -> Location {
        self.columns.borrow().original_location(at)
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.value("dialect", format!("{:?}", Engine::of(exports.ctx()).repairs.dialect.get()))?;
    exports
        .function("isDelegating", |generator: Value<'_>| internals::is_delegating(&generator))?;
    exports.function("settleAtOnce", settle_at_once)?;
    exports.function("handOverDeclarations", hand_over_declarations)?;
    weak::natives(exports)
}

/// Settles a promise that is being awaited, and ends that `await` and the next few without a microtask for any.
fn settle_at_once<'js>(settle: Value<'js>, outcome: Value<'js>, awaits: u32) -> Result<()> {
    let (ctx, engine) = (settle.ctx(), Engine::of(settle.ctx()));
    raw::apply(&settle, &Value::new_undefined(ctx.clone()), &[outcome])?;
    (0..awaits).try_for_each(|_| engine.jobs.run_newest(ctx))
}
