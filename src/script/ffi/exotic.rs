//! An object whose properties are looked up by a function, as a window finds its elements by id.
//!
//! A `Proxy` or one of rquickjs's exotic classes cannot stand in the global object's prototype chain for this. The
//! engine would take their answer for every unknown name, and throw no `ReferenceError`.

use std::cell::Cell;
use std::ffi::{CStr, c_int};

use rquickjs::{Function, Object, Result, Symbol, qjs};

use super::contexts::new_class;
use super::raw::{self, context_of};
use crate::script::Engine;

/// The registered symbol under which the object keeps its function.
const LOOKUP: &CStr = c"renderloop.namedLookup";

/// The bit of an atom that is an array index. An assignment can hide a name, but not one of those.
const IS_INDEX: qjs::JSAtom = 1 << 31;

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: None,
    delete_property: None,
    define_own_property: None,
    has_property: None,
    get_property: None,
    set_property: None,
};

/// The class of these objects, once an engine has one. Every context has a place for every class, so they share it.
#[derive(Default)]
pub(in crate::script) struct LookupClass(Cell<Option<qjs::JSClassID>>);

/// Makes an object that has a property for each name for which `lookup` returns an object.
pub(crate) fn object_with_lookup<'js>(lookup: Function<'js>) -> Result<Object<'js>> {
    let ctx = lookup.ctx().clone();
    let class = &Engine::of(&ctx).lookup_class.0;
    let id =
        class.get().map_or_else(|| new_class(&ctx, c"WindowProperties", Some(&METHODS)), Ok)?;
    class.set(Some(id));
    // SAFETY: the class is this runtime's, and the new value is ours to own.
    let object: Object =
        unsafe { raw::own(&ctx, qjs::JS_NewObjectClass(context_of(&ctx), id)) }?.get()?;
    object.prop(Symbol::new_global(ctx, LOOKUP.to_bytes())?, lookup)?;
    Ok(object)
}

/// Returns 1 and fills `descriptor` if the property exists, 0 if it does not, and -1 for an exception.
unsafe extern "C" fn get_own_property(
    ctx: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes a live context, object and atom, and a descriptor that is null or writable. Each value
    // made here is freed once, or handed over in the descriptor. The function is an ordinary property that cannot be
    // deleted, so reading it does not lead back here.
    unsafe {
        let symbol = qjs::JS_NewSymbol(ctx, LOOKUP.as_ptr(), true);
        if qjs::JS_IsException(symbol) {
            return -1;
        }
        let key = qjs::JS_ValueToAtom(ctx, symbol);
        let lookup = qjs::JS_GetProperty(ctx, object, key);
        let mut argument = qjs::JS_AtomToValue(ctx, name);
        let value = if qjs::JS_IsException(argument) {
            argument
        } else {
            qjs::JS_Call(ctx, lookup, qjs::JS_UNDEFINED, 1, &mut argument)
        };
        qjs::JS_FreeAtom(ctx, key);
        for used in [symbol, lookup, argument] {
            qjs::JS_FreeValue(ctx, used);
        }
        let outcome =
            if qjs::JS_IsException(value) { -1 } else { c_int::from(qjs::JS_IsObject(value)) };
        if outcome == 1 && !descriptor.is_null() {
            let writable = if name & IS_INDEX == 0 { qjs::JS_PROP_WRITABLE } else { 0 };
            let flags = (writable | qjs::JS_PROP_CONFIGURABLE) as c_int;
            let (getter, setter) = (qjs::JS_UNDEFINED, qjs::JS_UNDEFINED);
            descriptor.write(qjs::JSPropertyDescriptor { flags, value, getter, setter });
        } else {
            qjs::JS_FreeValue(ctx, value);
        }
        outcome
    }
}
