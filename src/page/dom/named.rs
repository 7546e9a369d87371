//! The object in the window's prototype chain that makes each id a global.
//!
//! A `Proxy` cannot do this: the engine would take its answer for every unknown name, and throw no `ReferenceError`.
#![allow(unsafe_code)]

use std::ffi::c_int;

use rquickjs::{Ctx, Error, Function, Object, Result, Symbol, Value, qjs};

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: None,
    delete_property: None,
    define_own_property: None,
    has_property: None,
    get_property: None,
    set_property: None,
};

/// Makes an object that has a property for each name for which `lookup` returns an object.
pub(super) fn named_properties<'js>(ctx: Ctx<'js>, lookup: Function<'js>) -> Result<Object<'js>> {
    let class = qjs::JSClassDef {
        class_name: c"WindowProperties".as_ptr(),
        finalizer: None,
        gc_mark: None,
        call: None,
        exotic: (&raw const METHODS).cast_mut(),
    };
    // SAFETY: the context is live; the engine copies `class` and only reads `METHODS`; the new value is ours to own.
    let object = unsafe {
        let runtime = qjs::JS_GetRuntime(ctx.as_raw().as_ptr());
        let id = qjs::JS_NewClassID(runtime, &mut 0);
        if qjs::JS_NewClass(runtime, id, &class) != 0 {
            return Err(Error::Allocation);
        }
        Value::from_raw(ctx.clone(), qjs::JS_NewObjectClass(ctx.as_raw().as_ptr(), id))
    };
    let object = object.into_object().ok_or(Error::Exception)?;
    object.prop(Symbol::new_global(ctx, LOOKUP.to_bytes())?, lookup)?;
    Ok(object)
}

/// The registered symbol under which the object keeps its `lookup`.
const LOOKUP: &std::ffi::CStr = c"renderloop.namedLookup";

/// Returns 1 and fills `descriptor` if the property exists, 0 if it does not, and -1 for an exception.
unsafe extern "C" fn get_own_property(
    ctx: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes a live context, object and atom, and a descriptor that is null or writable. Each
    // value made here is freed once, or handed over in the descriptor. `lookup` is an ordinary own property, which
    // the engine finds without calling this function again.
    unsafe {
        let symbol = qjs::JS_NewSymbol(ctx, LOOKUP.as_ptr(), true);
        let key = qjs::JS_ValueToAtom(ctx, symbol);
        let lookup = qjs::JS_GetProperty(ctx, object, key);
        let mut argument = qjs::JS_AtomToValue(ctx, name);
        let value = qjs::JS_Call(ctx, lookup, qjs::JS_UNDEFINED, 1, &mut argument);
        qjs::JS_FreeAtom(ctx, key);
        for used in [symbol, lookup, argument] {
            qjs::JS_FreeValue(ctx, used);
        }
        let outcome =
            if qjs::JS_IsException(value) { -1 } else { c_int::from(qjs::JS_IsObject(value)) };
        if outcome == 1 && !descriptor.is_null() {
            let flags = (qjs::JS_PROP_WRITABLE | qjs::JS_PROP_CONFIGURABLE) as c_int;
            descriptor.write(qjs::JSPropertyDescriptor {
                flags,
                value,
                getter: qjs::JS_UNDEFINED,
                setter: qjs::JS_UNDEFINED,
            });
        } else {
            qjs::JS_FreeValue(ctx, value);
        }
        outcome
    }
}
