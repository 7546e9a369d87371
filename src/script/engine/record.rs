//! The values that belong to a realm's context, and that the collector frees with it.

use std::cell::RefCell;

use rquickjs::class::{JsClass, Readable, Trace, Tracer};
use rquickjs::function::{Constructor, IntoArgs};
use rquickjs::{Ctx, FromJs, Function, Object, Result, Value};
use rustc_hash::FxHashMap;

use crate::script::{Engine, Realm, contents, js_lifetime};

pub(in crate::script) struct Record<'js> {
    pub(super) realm: Realm,
    pub(super) ctx: Ctx<'js>,
    pub(in crate::script) intrinsics: Object<'js>,
    /// The `module` object of each builtin that is loaded or loading.
    pub(in crate::script) builtins: RefCell<FxHashMap<Box<str>, Object<'js>>>,
    pub(super) kept: RefCell<Vec<Value<'js>>>,
}

js_lifetime!(Record<'js>);

impl<'js> JsClass<'js> for Record<'js> {
    const NAME: &'static str = "Record";
    type Mutable = Readable;

    fn prototype(_: &Ctx<'js>) -> Result<Option<Object<'js>>> {
        Ok(None)
    }

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js> Trace<'js> for Record<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        tracer.mark_ctx(&self.ctx);
        self.intrinsics.trace(tracer);
        // No object is made while these are being changed, so the collector cannot run then.
        self.builtins.borrow().values().for_each(|module| module.trace(tracer));
        self.kept.borrow().iter().for_each(|value| value.trace(tracer));
    }
}

impl Drop for Record<'_> {
    /// The host's state leads back to the realm.
    fn drop(&mut self) {
        self.realm.host_state.take();
    }
}

/// A value that lives as long as its realm, and does not keep that alive. It is for use in that realm only.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kept(usize);

impl Kept {
    pub(crate) fn get<'js, T: FromJs<'js>>(self, ctx: &Ctx<'js>) -> Result<T> {
        let value = contents(&Engine::of(ctx).record(ctx)?).kept.borrow().get(self.0).cloned();
        T::from_js(ctx, value.unwrap_or_else(|| Value::new_undefined(ctx.clone())))
    }

    pub(crate) fn call<'js, A: IntoArgs<'js>, R: FromJs<'js>>(
        self,
        ctx: &Ctx<'js>,
        args: A,
    ) -> Result<R> {
        self.get::<Function>(ctx)?.call(args)
    }
}

impl<'js> FromJs<'js> for Kept {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let record = Engine::of(ctx).record(ctx)?;
        let mut kept = contents(&record).kept.borrow_mut();
        kept.push(value);
        Ok(Self(kept.len() - 1))
    }
}
