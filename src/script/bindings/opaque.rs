//! Rust values that builtins hold and hand back, but cannot look into.

use std::ops::Deref;
use std::rc::Rc;

use rquickjs::class::{JsClass, Readable, Trace, Tracer};
use rquickjs::function::Constructor;
use rquickjs::{Class, Ctx, FromJs, IntoJs, Result, Value};

/// Crosses into JavaScript as an empty object. The value is dropped once neither side refers to it.
pub(crate) struct Opaque<T>(Rc<T>);

impl<T> Opaque<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Deref for Opaque<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'js, T: 'static> IntoJs<'js> for Opaque<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        Ok(Class::instance(ctx.clone(), self)?.into_value())
    }
}

impl<'js, T: 'static> FromJs<'js> for Opaque<T> {
    fn from_js(_: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        Ok(Self(Class::<Self>::from_value(&value)?.borrow().0.clone()))
    }
}

impl<'js, T: 'static> JsClass<'js> for Opaque<T> {
    const NAME: &'static str = "Opaque";
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js, T> Trace<'js> for Opaque<T> {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}
