//! An object whose properties are looked up by a function, as a window finds its elements by id.
//!
//! A `Proxy` or one of rquickjs's exotic classes cannot stand in the global object's prototype chain for this. The engine
//! would take their answer for every unknown name, and throw no `ReferenceError`.

use std::ffi::{CStr, c_int};

use rquickjs::{Ctx, Error, Function, Object, Result, Symbol, Value, qjs};

use super::raw::{self, context_of};

/// The registered symbol under which the object keeps its function.
const LOOKUP: &str = "renderloop.namedLookup";

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: None,
    delete_property: None,
    define_own_property: None,
    has_property: None,
    get_property: None,
    set_property: None,
};

/// Makes an object of a new class, which has a property for each name for which `lookup` returns an object.
pub(crate) fn object_with_lookup<'js>(class: &CStr, lookup: Function<'js>) -> Result<Object<'js>> {
    let ctx = lookup.ctx().clone();
    let class = qjs::JSClassDef {
        class_name: class.as_ptr(),
        finalizer: None,
        gc_mark: None,
        call: None,
        exotic: (&raw const METHODS).cast_mut(),
    };
    // SAFETY: the engine copies `class` and its name, and only reads `METHODS`. The new value is ours to own.
    let object: Object = unsafe {
        let runtime = raw::runtime_of(&ctx);
        let id = qjs::JS_NewClassID(runtime, &mut 0);
        if qjs::JS_NewClass(runtime, id, &class) != 0 {
            return Err(Error::Allocation);
        }
        raw::own(&ctx, qjs::JS_NewObjectClass(context_of(&ctx), id))
    }?
    .get()?;
    object.prop(Symbol::new_global(ctx, LOOKUP)?, lookup)?;
    Ok(object)
}

/// The function is an ordinary property that cannot be deleted, so reading it does not lead back here.
fn look_up<'js>(ctx: &Ctx<'js>, object: Value<'js>, name: Value<'js>) -> Result<Value<'js>> {
    let key = Symbol::new_global(ctx.clone(), LOOKUP)?;
    object.get::<Object>()?.get::<_, Function>(key)?.call((name,))
}

/// Returns 1 and fills `descriptor` if the property exists, 0 if it does not, and -1 for an exception.
unsafe extern "C" fn get_own_property(
    context: *mut qjs::JSContext,
    descriptor: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    name: qjs::JSAtom,
) -> c_int {
    // SAFETY: the engine passes a live context, object and atom, and a descriptor that is null or writable. The
    // descriptor takes over the reference that is made for it.
    let exists = unsafe {
        raw::callback(context, |ctx| {
            let name = raw::own(ctx, qjs::JS_AtomToValue(context, name))?;
            let value = look_up(ctx, raw::borrow(ctx, object), name)?;
            if value.is_object() && !descriptor.is_null() {
                descriptor.write(qjs::JSPropertyDescriptor {
                    flags: (qjs::JS_PROP_WRITABLE | qjs::JS_PROP_CONFIGURABLE) as c_int,
                    value: qjs::JS_DupValue(context, value.as_raw()),
                    getter: qjs::JS_UNDEFINED,
                    setter: qjs::JS_UNDEFINED,
                });
            }
            Ok(value.is_object())
        })
    };
    exists.map_or(-1, c_int::from)
}
