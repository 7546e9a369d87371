//! A value that follows a chain of callbacks and promise reactions, for `AsyncLocalStorage`.
//!
//! A reaction must run in the context of the `then` or `await` that asked for it, and QuickJS tells of neither. But each
//! reaction has an owner that can be found from its job, and that is *stamped* with a context:
//!
//! | Reaction | Owner | Stamped |
//! | --- | --- | --- |
//! | `then` | the promise that it returned | when that is made |
//! | `await` in a function or module | the promise of that call | the same, and at each change of context while the call is on the stack |
//! | `await` in an async generator | the generator | when it is resumed, and at each such change |
//!
//! So an owner's stamp is always the context in which it was last suspended. Any other job runs in the context that
//! queued it, which is noted before that context ends. None of this exists until a script first sets a context.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use rquickjs::function::{Params, Rest, This};
use rquickjs::{Ctx, Function, Object, Result, Value};

use crate::script::bindings::native::bare_function;
use crate::script::ffi::internals::{Reader, owner_of_reaction};
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;
use crate::script::{Engine, Exports, Held, call_builtin, repairs, require};

pub(in crate::script) struct AsyncContext {
    /// The private name of stamps.
    key: Held,
    current: RefCell<Option<Held>>,
    /// The context of each job that has been seen and has not begun.
    noted: RefCell<VecDeque<Option<Held>>>,
    /// How many jobs and callbacks have begun or ended.
    turn: Cell<u64>,
}

pub(in crate::script) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("current", |ctx: Ctx<'js>| {
        Engine::of(&ctx).async_context.get().and_then(|it| it.current.borrow().clone())
    })?;
    exports.function("change", change)?;
    exports.function("turn", |ctx: Ctx<'js>| {
        Engine::of(&ctx).async_context.get().map_or(0.0, |it| it.turn.get() as f64)
    })?;
    exports.function("carry", |ctx: Ctx<'js>, callback| Engine::of(&ctx).carry(callback))?;
    exports.function(
        "inContextOf",
        |ctx: Ctx<'js>, owner: Object<'js>, callback: Value<'js>| {
            let engine = Engine::of(&ctx);
            let context = engine.async_context.get().and_then(|state| state.stamp_of(&owner));
            context.map_or(Ok(callback.clone()), |context| engine.bind(&callback, context))
        },
    )?;
    exports.function("stamp", |ctx: Ctx<'js>, owner| Engine::of(&ctx).stamp(&owner))?;
    exports.function("resume", |ctx: Ctx<'js>, owner| Engine::of(&ctx).resume(&owner))
}

fn change<'js>(ctx: Ctx<'js>, context: Option<Held>) -> Result<()> {
    let engine = Engine::of(&ctx);
    if context.is_some() && engine.async_context.get().is_none() {
        AsyncContext::install(&engine, &ctx)?;
    }
    let Some(state) = engine.async_context.get() else { return Ok(()) };
    state.switch(&ctx, context);
    engine.jobs.running_owners(&ctx).iter().for_each(|owner| state.stamp(owner));
    Ok(())
}

impl AsyncContext {
    fn install(engine: &Engine, ctx: &Ctx<'_>) -> Result<()> {
        let key = Held::new(ctx, raw::private_name(ctx)?);
        let stamp: Value = require::<Object>(ctx, "native:async_context")?.get("stamp")?;
        call_builtin::<()>(ctx, repairs::ASYNC_GENERATORS, "beforeEachRequest", (stamp,))?;
        let (current, noted, turn) = Default::default();
        engine.async_context.get_or_init(|| Self { key, current, noted, turn });
        engine.hook_promises();
        Ok(())
    }

    fn stamp(&self, owner: &Object<'_>) {
        let ctx = owner.ctx();
        let context = self.current.borrow().as_ref().map(|context| context.value(ctx));
        if context.is_some() || self.stamp_of(owner).is_some() {
            let context = context.unwrap_or_else(|| Value::new_undefined(ctx.clone()));
            // Only a full heap makes this fail, and that halts the script.
            let _ = self.key(ctx).and_then(|key| key.define(owner, &context, false));
        }
    }

    fn stamp_of(&self, owner: &Object<'_>) -> Option<Held> {
        let context = self.key(owner.ctx()).ok()?.data_in(owner).ok()??;
        (!context.is_undefined()).then(|| Held::new(owner.ctx(), context))
    }

    fn key<'js>(&self, ctx: &Ctx<'js>) -> Result<Key<'js>> {
        Key::from_value(&self.key.value(ctx))
    }

    /// Follows a job that has moved ahead of this many others.
    pub(super) fn promote(&self, passed: usize) {
        let mut noted = self.noted.borrow_mut();
        let context = noted.remove(passed).flatten();
        noted.push_front(context);
    }

    pub(super) fn note_jobs(&self, ctx: &Ctx<'_>) {
        let jobs = &Engine::of(ctx).jobs;
        while let Some(arguments) = jobs.next_unseen(Reader::AsyncContext, ctx) {
            let context = match owner_of_reaction(&arguments) {
                Some(owner) => self.stamp_of(&owner),
                None => self.current.borrow().clone(),
            };
            self.noted.borrow_mut().push_back(context);
        }
    }

    /// Returns the context that it replaces.
    fn switch(&self, ctx: &Ctx<'_>, context: Option<Held>) -> Option<Held> {
        self.note_jobs(ctx);
        self.current.replace(context)
    }

    fn begin_turn(&self, ctx: &Ctx<'_>, context: Option<Held>) -> Option<Held> {
        self.turn.update(|turn| turn + 1);
        self.switch(ctx, context)
    }

    /// Call just before the oldest job runs.
    pub(in crate::script) fn begin_job(&self, ctx: &Ctx<'_>) {
        self.note_jobs(ctx);
        let context = self.noted.borrow_mut().pop_front().flatten();
        self.begin_turn(ctx, context);
    }
}

impl Engine {
    /// Has `owner` remember the current context, for [`resume`](Self::resume).
    #[inline]
    pub(crate) fn stamp(&self, owner: &Object<'_>) {
        if let Some(state) = self.async_context.get() {
            state.stamp(owner);
        }
    }

    /// Enters the context that `owner` was stamped with. It lasts until [`leave_context`](Self::leave_context).
    #[inline]
    pub(crate) fn resume(&self, owner: &Object<'_>) {
        if let Some(state) = self.async_context.get() {
            state.begin_turn(owner.ctx(), state.stamp_of(owner));
        }
    }

    /// Call when a callback has ended, and what it threw has been dealt with.
    #[inline]
    pub(crate) fn leave_context(&self) {
        if let Some(state) = self.async_context.get().filter(|_| self.is_stack_empty()) {
            self.with(|ctx| state.begin_turn(&ctx, None));
        }
    }

    /// Runs `jobs` in the middle of a script, which then goes on in its own context.
    pub(super) fn keeping_context<R>(&self, ctx: &Ctx<'_>, jobs: impl FnOnce() -> R) -> R {
        let outer = self.async_context.get().and_then(|state| state.current.borrow().clone());
        let result = jobs();
        self.async_context.get().map(|state| state.begin_turn(ctx, outer));
        result
    }

    /// A function that calls `callback` in the current context: `callback` itself, if there is none.
    #[inline]
    pub(crate) fn carry<'js>(&self, callback: Value<'js>) -> Result<Value<'js>> {
        match self.async_context.get().and_then(|state| state.current.borrow().clone()) {
            Some(context) => self.bind(&callback, context),
            None => Ok(callback),
        }
    }

    /// A callback that throws stays in its context, for those who hear of the exception.
    #[cold]
    fn bind<'js>(&self, callback: &Value<'js>, context: Held) -> Result<Value<'js>> {
        let (engine, held) = (self.clone(), self.hold(callback));
        let bound = bare_function(callback.ctx(), move |call: Params<'_, 'js>| {
            let (ctx, state) = (call.ctx(), engine.async_context.get());
            let outer = state.and_then(|state| state.begin_turn(ctx, Some(context.clone())));
            let arguments = (0..call.len()).filter_map(|index| call.arg(index)).collect();
            let result = held.call(ctx, (This(call.this()), Rest(arguments)))?;
            state.map(|state| state.begin_turn(ctx, outer));
            Ok(result)
        });
        bound.map(Function::into_value)
    }
}
