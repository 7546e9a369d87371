//! JavaScript values that Rust keeps between calls.
//!
//! A task may outlive its engine, and a `rquickjs::Persistent` in it would then free into a heap that is gone. So the
//! engine owns all held values, in one table that it empties before it closes, and a [`Held`] is only a slot number.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::{fmt, mem};

use rquickjs::function::IntoArgs;
use rquickjs::{Context, Ctx, FromJs, Function, IntoJs, Result, Runtime, Value, qjs};
use slab::Slab;

use super::raw;
use crate::script::Engine;
use crate::script::engine::watch::disguised;

/// The values held in one engine. Each entry owns a reference.
pub(in crate::script) struct Roots {
    /// Keeps the runtime alive for as long as there are `values`.
    owner: Cell<Option<Runtime>>,
    runtime: *mut qjs::JSRuntime,
    /// `None` once the engine has closed.
    values: RefCell<Option<Slab<qjs::JSValue>>>,
}

impl Roots {
    pub(in crate::script) fn new(context: &Context) -> Rc<Self> {
        Rc::new(Self {
            owner: Cell::new(Some(context.runtime().clone())),
            runtime: context.get_runtime_ptr(),
            values: RefCell::new(Some(Slab::new())),
        })
    }

    pub(in crate::script) fn len(&self) -> usize {
        self.values.borrow().as_ref().map_or(0, Slab::len)
    }

    #[inline]
    fn check_owner(&self, ctx: &Ctx<'_>) {
        assert!(raw::runtime_of(ctx) == self.runtime, "a held value was used in another engine");
    }

    /// Frees the values, and lets the runtime be freed.
    pub(in crate::script) fn release(&self) {
        let _owner = self.owner.take();
        for (_, value) in self.values.take().into_iter().flatten() {
            // SAFETY: the runtime is still alive, and the table's reference is given up.
            unsafe { qjs::JS_FreeValueRT(self.runtime, value) };
        }
    }
}

/// A JavaScript value that is kept alive until this is dropped, or its engine closes.
///
/// The collector cannot see through it: a value that leads back to its own holder lives as long as the engine.
pub(crate) struct Held {
    roots: Rc<Roots>,
    slot: usize,
}

impl Engine {
    /// [`Held::new`], for a caller that has the engine at hand.
    ///
    /// # Panics
    /// If the value belongs to another engine.
    #[inline]
    pub(crate) fn hold(&self, value: &Value<'_>) -> Held {
        self.roots.check_owner(value.ctx());
        // SAFETY: the value is alive, and of this runtime.
        unsafe { Held::retain(self.roots.clone(), value.as_raw()) }
    }
}

impl Held {
    pub(crate) fn new<'js>(ctx: &Ctx<'js>, value: impl Into<Value<'js>>) -> Self {
        Engine::of(ctx).hold(&value.into())
    }

    /// # Safety
    /// `value` is alive in the runtime of `roots`, unless they have been released.
    unsafe fn retain(roots: Rc<Roots>, value: qjs::JSValue) -> Self {
        let slot = roots.values.borrow_mut().as_mut().map_or(0, |values| {
            // SAFETY: the table exists, so the runtime does, and the caller vouches for the value.
            values.insert(unsafe { qjs::JS_DupValueRT(roots.runtime, value) })
        });
        Self { roots, slot }
    }

    fn peek(&self) -> qjs::JSValue {
        self.roots.values.borrow().as_ref().map_or(qjs::JS_UNDEFINED, |values| values[self.slot])
    }

    /// # Panics
    /// If `ctx` belongs to another engine.
    pub(crate) fn value<'js>(&self, ctx: &Ctx<'js>) -> Value<'js> {
        self.roots.check_owner(ctx);
        // SAFETY: the value is used only in the runtime that it belongs to, with a reference of its own.
        unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValueRT(self.roots.runtime, self.peek())) }
    }

    pub(crate) fn get<'js, T: FromJs<'js>>(&self, ctx: &Ctx<'js>) -> Result<T> {
        T::from_js(ctx, self.value(ctx))
    }

    pub(crate) fn call<'js, A: IntoArgs<'js>, R: FromJs<'js>>(
        &self,
        ctx: &Ctx<'js>,
        args: A,
    ) -> Result<R> {
        disguised(ctx, || self.get::<Function>(ctx)?.call(args))
    }

    /// Calls it for its effect. This converts nothing, so it is the way to run a queued callback.
    #[inline]
    pub(crate) fn apply(&self, ctx: &Ctx<'_>, this: Option<&Self>, args: &[Self]) -> Result<()> {
        let peek = |held: &Self| {
            held.roots.check_owner(ctx);
            held.peek()
        };
        let (function, this) = (peek(self), this.map_or(qjs::JS_UNDEFINED, peek));
        // SAFETY: all the values are this runtime's, and their holders outlive the call.
        unsafe { raw::call(ctx, function, this, args.iter().map(peek)) }
    }
}

impl Clone for Held {
    fn clone(&self) -> Self {
        // SAFETY: the table keeps the value alive.
        unsafe { Self::retain(self.roots.clone(), self.peek()) }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // Freeing may run a finalizer that drops another `Held`, so the borrow ends first.
        let mut values = self.roots.values.borrow_mut();
        let Some(value) = values.as_mut().map(|values| values.remove(self.slot)) else { return };
        mem::drop(values);
        // SAFETY: the table existed, so the runtime does, and the table's reference is given up.
        unsafe { qjs::JS_FreeValueRT(self.roots.runtime, value) };
    }
}

impl fmt::Debug for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Held").field(&self.slot).finish()
    }
}

impl<'js> FromJs<'js> for Held {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        Ok(Self::new(ctx, value))
    }
}

impl<'js> IntoJs<'js> for Held {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(self.value(ctx))
    }
}

impl<'js> IntoJs<'js> for &Held {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(self.value(ctx))
    }
}
