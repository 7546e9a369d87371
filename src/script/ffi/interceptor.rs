//! An object that leaves all its own properties to a script's hooks, and can be a context's global object.
//!
//! A `Proxy` cannot be one. The engine would take its answer for every unknown name, and throw no `ReferenceError`.
//! `../engine/js/interceptor.d.ts` describes the hooks.

use std::cell::Cell;
use std::ffi::c_int;

use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, Error, Exception, FromJs, Function, Object, Result, Value, qjs};

use super::raw::{self, callback, context_of};
use crate::script::Engine;
use crate::script::engine::watch::disguised;

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: Some(get_own_property_names),
    delete_property: Some(delete_property),
    define_own_property: Some(define_own_property),
    has_property: None,
    get_property: None,
    set_property: None,
};

/// The class of these objects, once an engine has one.
#[derive(Default)]
pub(in crate::script) struct InterceptorClass(Cell<Option<qjs::JSClassID>>);

/// Makes an object with the prototype of `like`. Its data is a reference to `hooks`.
pub(in crate::script) fn new_interceptor<'js>(
    like: &Object<'js>,
    hooks: &Object<'js>,
) -> Result<Object<'js>> {
    let (ctx, prototype) = (like.ctx(), like.get_prototype());
    let (context, runtime) = (context_of(ctx), raw::runtime_of(ctx));
    let class = &Engine::of(ctx).interceptor_class.0;
    let definition = qjs::JSClassDef {
        class_name: c"global".as_ptr(),
        finalizer: Some(finalize),
        gc_mark: Some(mark),
        call: None,
        exotic: (&raw const METHODS).cast_mut(),
    };
    // SAFETY: the engine copies the definition, and only reads `METHODS`. The new object is ours to own, and takes over
    // the reference that is made to the hooks.
    unsafe {
        let id = class.get().unwrap_or_else(|| qjs::JS_NewClassID(runtime, &mut 0));
        if class.get().is_none() && qjs::JS_NewClass(runtime, id, &definition) != 0 {
            return Err(Error::Allocation);
        }
        class.set(Some(id));
        let prototype = prototype.as_ref().map_or(qjs::JS_NULL, |it| it.as_raw());
        let object = raw::own(ctx, qjs::JS_NewObjectProtoClass(context, prototype, id))?;
        let hooks = qjs::JS_DupValue(context, hooks.as_raw());
        qjs::JS_SetOpaque(object.as_raw(), qjs::JS_VALUE_GET_PTR(hooks));
        object.get()
    }
}

/// The hooks of `object`, if it is an interceptor.
pub(in crate::script) fn hooks_of<'js>(object: &Object<'js>) -> Option<Object<'js>> {
    let class = Engine::of(object.ctx()).interceptor_class.0.get();
    // SAFETY: an interceptor keeps its hooks alive.
    (class == Some(raw::class_id(object)))
        .then(|| unsafe { raw::borrow(object.ctx(), data_of(object.as_raw())) })?
        .into_object()
}

/// # Safety
/// `object` is an interceptor. The result is borrowed from it.
unsafe fn data_of(object: qjs::JSValue) -> qjs::JSValue {
    // SAFETY: its data is null, or points to an object.
    let hooks = unsafe { qjs::JS_GetOpaque(object, qjs::JS_GetClassID(object)) };
    if hooks.is_null() { qjs::JS_UNDEFINED } else { qjs::JS_MKPTR(qjs::JS_TAG_OBJECT, hooks) }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    // SAFETY: the engine passes an interceptor, once, whose reference is given up.
    unsafe { qjs::JS_FreeValueRT(runtime, data_of(object)) };
}

unsafe extern "C" fn mark(
    runtime: *mut qjs::JSRuntime,
    object: qjs::JSValue,
    mark: qjs::JS_MarkFunc,
) {
    // SAFETY: the engine passes an interceptor.
    unsafe { qjs::JS_MarkValue(runtime, data_of(object), mark) };
}

/// # Safety
/// `object` is an interceptor that is alive in `ctx`.
unsafe fn ask<'js, R: FromJs<'js>>(
    ctx: &Ctx<'js>,
    object: qjs::JSValue,
    hook: &str,
    arguments: impl IntoArgs<'js>,
) -> Result<R> {
    // SAFETY: the caller vouches for the object.
    let hooks: Object = unsafe { raw::borrow(ctx, data_of(object)) }.get()?;
    disguised(ctx, || hooks.get::<_, Function>(hook)?.call(arguments))
}

/// # Safety
/// `name` is alive in `ctx`.
unsafe fn key_of<'js>(ctx: &Ctx<'js>, name: qjs::JSAtom) -> Result<Value<'js>> {
    // SAFETY: the caller vouches for the atom, and the call returns an owned value.
    unsafe { raw::own(ctx, qjs::JS_AtomToValue(context_of(ctx), name)) }
}

unsafe extern "C" fn get_own_property(
    context: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes valid arguments, and is given the same descriptor to fill in.
    unsafe {
        let found = callback(context, |ctx| {
            let holder: Option<Object> = ask(ctx, object, "holderOf", (key_of(ctx, name)?,))?;
            let Some(holder) = holder else { return Ok(false) };
            raw::check(qjs::JS_GetOwnProperty(context, descriptor, holder.as_raw(), name))
        });
        found.map_or(-1, c_int::from)
    }
}

unsafe extern "C" fn get_own_property_names(
    context: *mut qjs::JSContext,
    table: *mut *mut qjs::JSPropertyEnum,
    count: *mut u32,
    object: qjs::JSValue,
) -> c_int {
    let flags = (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_SYMBOL_MASK) as c_int;
    // SAFETY: the engine passes valid arguments, and is given the same places to fill in.
    unsafe {
        let listed = callback(context, |ctx| {
            let holder: Object = ask(ctx, object, "holderOfAll", ())?;
            raw::check(qjs::JS_GetOwnPropertyNames(context, table, count, holder.as_raw(), flags))
        });
        listed.map_or(-1, |_| 0)
    }
}

unsafe extern "C" fn delete_property(
    context: *mut qjs::JSContext,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes valid arguments.
    unsafe { callback(context, |ctx| ask::<bool>(ctx, object, "remove", (key_of(ctx, name)?,))) }
        .map_or(-1, c_int::from)
}

unsafe extern "C" fn define_own_property(
    context: *mut qjs::JSContext,
    object: qjs::JSValue,
    name: qjs::JSAtom,
    value: qjs::JSValue,
    getter: qjs::JSValue,
    setter: qjs::JSValue,
    flags: c_int,
) -> c_int {
    let has = |flag: u32| flags as u32 & flag != 0;
    let parts = [
        ("value", qjs::JS_PROP_HAS_VALUE, value),
        ("get", qjs::JS_PROP_HAS_GET, getter),
        ("set", qjs::JS_PROP_HAS_SET, setter),
        ("writable", qjs::JS_PROP_HAS_WRITABLE, boolean(has(qjs::JS_PROP_WRITABLE))),
        ("enumerable", qjs::JS_PROP_HAS_ENUMERABLE, boolean(has(qjs::JS_PROP_ENUMERABLE))),
        ("configurable", qjs::JS_PROP_HAS_CONFIGURABLE, boolean(has(qjs::JS_PROP_CONFIGURABLE))),
    ];
    // SAFETY: the engine passes valid arguments, which outlive the call.
    let defined = unsafe {
        callback(context, |ctx| {
            let descriptor = Object::new_proto(ctx.clone(), None)?;
            for (field, _, part) in parts.into_iter().filter(|(_, flag, _)| has(*flag)) {
                descriptor.set(field, raw::borrow(ctx, part))?;
            }
            match ask(ctx, object, "define", (key_of(ctx, name)?, descriptor))? {
                false if has(qjs::JS_PROP_THROW) => {
                    Err(Exception::throw_type(ctx, "Cannot redefine a property of the context"))
                }
                is_defined => Ok(is_defined),
            }
        })
    };
    defined.map_or(-1, c_int::from)
}

fn boolean(value: bool) -> qjs::JSValue {
    if value { qjs::JS_TRUE } else { qjs::JS_FALSE }
}
