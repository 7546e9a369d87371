//! Makes QuickJS take the same steps as V8, where it would take others.
//!
//! A fault of a standard function is mended by a builtin that replaces it. A fault of the compiler is mended by
//! [rewriting](rewrite) the syntax into calls of `js/syntax.js`. Either happens only once some code needs it.

mod rewrite;
mod weak;

use std::cell::{Cell, RefCell};

use rquickjs::{Ctx, Result, Value};

pub(super) use self::weak::Collection;
use super::syntax::Goal;
use super::weave::{self, Columns};
use super::{Engine, Exports, Source, raw, require};
use crate::trace::Location;

/// Each of these builtins loads with the first code that has all its words.
const REPLACEMENTS: [(&[&str], &str); 7] = [
    (&["async", "*"], ASYNC_GENERATORS),
    (&["AsyncDisposableStack"], "script/repairs/js/disposable-stack.js"),
    (&["FinalizationRegistry"], "script/repairs/js/weak.js"),
    (&["fromAsync"], "script/repairs/js/from-async.js"),
    (&["Promise", ".any"], "script/repairs/js/promise-any.js"),
    (&["Promise", ".try"], "script/repairs/js/promise-try.js"),
    (&["WeakRef"], "script/repairs/js/weak.js"),
];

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
    columns: RefCell<Columns>,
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
        let engine = Engine::of(ctx);
        for (words, builtin) in REPLACEMENTS {
            if words.iter().all(|word| source.text.contains(word)) {
                require::<Value>(ctx, builtin)?;
            }
        }
        let file = engine.sources.file_of(&source.name);
        self.columns.borrow_mut().make_room(&file, &source);
        let insertions = rewrite::plan(&source, goal, self.dialect.get());
        if insertions.is_empty() {
            return Ok(source);
        }
        if !engine.is_loaded(SYNTAX) {
            weave::declare_global(ctx, rewrite::HELPERS, require(ctx, SYNTAX)?)?;
            weave::hide_from_to_string(ctx)?;
        }
        let text = self.columns.borrow_mut().weave(file.into(), &source, &insertions);
        Ok(Source { text: text.into(), ..source })
    }

    pub(super) fn true_place(&self, at: Location) -> Location {
        self.columns.borrow().true_place(at)
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.value("dialect", format!("{:?}", Engine::of(exports.ctx()).repairs.dialect.get()))?;
    exports.function("settleAtOnce", settle_at_once)?;
    weak::natives(exports)
}

/// Settles a promise that is being awaited, and ends that `await` and the next few without a microtask for any.
fn settle_at_once<'js>(settle: Value<'js>, outcome: Value<'js>, awaits: u32) -> Result<()> {
    let (ctx, engine) = (settle.ctx(), Engine::of(settle.ctx()));
    raw::apply(&settle, &Value::new_undefined(ctx.clone()), &[outcome])?;
    (0..awaits).try_for_each(|_| engine.jobs.run_newest(ctx))
}
