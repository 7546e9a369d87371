//! More contexts in one runtime, and a place in each for a value that lives exactly as long as it does.

use std::ffi::CStr;
use std::ptr::{self, NonNull};

use rquickjs::context::Intrinsic;
use rquickjs::{Ctx, Error, Result, Value, qjs};

use super::raw::{self, context_of};
use crate::script::Engine;

/// Makes a context that lives for as long as a `Ctx` or one of its functions does. The collector then frees it.
///
/// rquickjs's own contexts cannot be used once their owner has let go, and a removed frame's functions can still be called.
pub(in crate::script) fn new_context<'js, I: Intrinsic>(ctx: &Ctx<'js>) -> Result<Ctx<'js>> {
    let engine = Engine::of(ctx);
    engine.jobs.expect_several_contexts();
    let first = engine.with(|first| context_of(&first));
    // SAFETY: the runtime is alive, and the `Ctx` takes a reference before ours is given up. The opaque pointer is
    // rquickjs's cache of prototypes. The first context owns it until the engine closes, after which no code runs.
    unsafe {
        let context =
            NonNull::new(qjs::JS_NewContextRaw(raw::runtime_of(ctx))).ok_or(Error::Allocation)?;
        qjs::JS_SetContextOpaque(context.as_ptr(), qjs::JS_GetContextOpaque(first));
        qjs::JS_AddIntrinsicBaseObjects(context.as_ptr());
        I::add_intrinsic(context);
        let made = Ctx::from_raw(context);
        qjs::JS_FreeContext(context.as_ptr());
        Ok(made)
    }
}

/// Registers a class whose objects hold no data.
pub(super) fn new_class(
    ctx: &Ctx<'_>,
    name: &CStr,
    exotic: Option<&'static qjs::JSClassExoticMethods>,
) -> Result<qjs::JSClassID> {
    let class = qjs::JSClassDef {
        class_name: name.as_ptr(),
        finalizer: None,
        gc_mark: None,
        call: None,
        exotic: exotic.map_or(ptr::null(), ptr::from_ref).cast_mut(),
    };
    let runtime = raw::runtime_of(ctx);
    // SAFETY: the engine copies `class` and its name, and only reads `exotic`.
    unsafe {
        let id = qjs::JS_NewClassID(runtime, &mut 0);
        if qjs::JS_NewClass(runtime, id, &class) == 0 { Ok(id) } else { Err(Error::Allocation) }
    }
}

/// One value for each context of a runtime, which the collector sees as the context's own.
///
/// It is kept as the prototype of a class that has no objects. Its methods panic if given a context of another runtime.
pub(in crate::script) struct ContextSlot(qjs::JSClassID);

impl ContextSlot {
    pub(in crate::script) fn new(ctx: &Ctx<'_>) -> Result<Self> {
        new_class(ctx, c"ContextSlot", None).map(Self)
    }

    /// `null` until it is set.
    pub(in crate::script) fn get<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // SAFETY: the class exists, and the call returns an owned value.
        unsafe { raw::own(ctx, qjs::JS_GetClassProto(context_of(ctx), self.class_in(ctx))) }
    }

    pub(in crate::script) fn set<'js>(&self, ctx: &Ctx<'js>, value: &Value<'js>) {
        let (context, class) = (context_of(ctx), self.class_in(ctx));
        // SAFETY: the class exists, and the call consumes the reference that is made for it.
        unsafe { qjs::JS_SetClassProto(context, class, qjs::JS_DupValue(context, value.as_raw())) };
    }

    fn class_in(&self, ctx: &Ctx<'_>) -> qjs::JSClassID {
        // SAFETY: the runtime is alive.
        assert!(unsafe { qjs::JS_IsRegisteredClass(raw::runtime_of(ctx), self.0) });
        self.0
    }
}
