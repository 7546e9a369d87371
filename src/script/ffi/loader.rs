//! The engine's hooks for ES modules, which pass its questions on to [`modules`].

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

use rquickjs::{Array, Ctx, Function, Object, Result, Value, qjs};

use super::internals;
use super::raw::{self, callback};
use crate::script::Realm;
use crate::script::compile::modules;

/// What the host found for a module's name.
pub(in crate::script) enum Loaded<'js> {
    Compiled(Value<'js>),
    /// An object with the `names` of the exports, and a function that gives their `values`.
    Synthetic(Object<'js>),
}

/// The modules of a realm that are not known to have been evaluated.
#[derive(Default)]
pub(in crate::script) struct Unevaluated(RefCell<Vec<*mut qjs::JSModuleDef>>);

/// Adds a module that was just compiled to those that [`release_evaluated_modules`] looks at.
///
/// # Panics
/// If it is no module, or was compiled in a context that is no realm's, which could be freed first.
pub(in crate::script) fn track_evaluation(module: &Value<'_>) {
    let realm = Realm::of(module.ctx());
    assert!(realm.owns(module.ctx()));
    realm.modules.unevaluated.0.borrow_mut().push(definition_of(module));
}

/// Makes sure that no later importer in this realm waits for a module that has been evaluated.
pub(in crate::script) fn release_evaluated_modules(ctx: &Ctx<'_>) {
    // SAFETY: `ctx` keeps its realm's context alive, and that keeps its compiled modules. The engine frees some earlier
    // only in its own `import()`, which `on_dynamic_import` replaces.
    let is_evaluated = |module| unsafe { internals::release_importers(module) };
    Realm::of(ctx).modules.unevaluated.0.borrow_mut().retain(|&module| !is_evaluated(module));
}

pub(in crate::script) fn install(ctx: &Ctx<'_>) {
    let runtime = raw::runtime_of(ctx);
    // SAFETY: the callbacks keep the contracts in quickjs.h, and need no opaque pointer.
    unsafe {
        qjs::JS_SetModuleLoaderFunc2(runtime, None, Some(on_load), None, ptr::null_mut());
        qjs::JS_SetModuleNormalizeFunc2(runtime, Some(on_resolve));
        qjs::JS_SetDynamicImportFunc(runtime, Some(on_dynamic_import), ptr::null_mut());
    }
}

/// Links and runs a compiled module. Gives the promise of its end, and its namespace.
pub(in crate::script) fn evaluate<'js>(module: &Value<'js>) -> Result<(Value<'js>, Object<'js>)> {
    let (ctx, definition) = (module.ctx(), definition_of(module));
    let promise = raw::run_compiled(module)?;
    // SAFETY: running the module has linked it, and the call returns an owned value.
    let namespace =
        unsafe { raw::own(ctx, qjs::JS_GetModuleNamespace(raw::context_of(ctx), definition)) }?;
    Ok((promise, namespace.get()?))
}

pub(in crate::script) fn import_meta_of<'js>(module: &Value<'js>) -> Result<Value<'js>> {
    let ctx = module.ctx();
    // SAFETY: the module is alive, and the call returns an owned value.
    unsafe { raw::own(ctx, qjs::JS_GetImportMeta(raw::context_of(ctx), definition_of(module))) }
}

/// The realm owns its modules, so this stays valid after `module` is dropped.
fn definition_of(module: &Value<'_>) -> *mut qjs::JSModuleDef {
    assert!(module.is_module());
    // SAFETY: a module's payload is its definition.
    unsafe { qjs::JS_VALUE_GET_PTR(module.as_raw()).cast() }
}

fn load(ctx: &Ctx<'_>, name: &str, kind: Option<String>) -> Result<*mut qjs::JSModuleDef> {
    match modules::load(ctx, name, kind)? {
        Loaded::Compiled(module) => Ok(definition_of(&module)),
        Loaded::Synthetic(description) => declare_synthetic(name, description),
    }
}

fn declare_synthetic(name: &str, loaded: Object<'_>) -> Result<*mut qjs::JSModuleDef> {
    let ctx = raw::context_of(loaded.ctx());
    let (name, exports) = (CString::new(name)?, export_names(&loaded)?);
    // SAFETY: the strings outlive the calls, and the module takes over the reference that is made for it.
    unsafe {
        let module = qjs::JS_NewCModule(ctx, name.as_ptr(), Some(on_evaluate_synthetic));
        if module.is_null() {
            return Err(rquickjs::Error::Exception);
        }
        qjs::JS_SetModulePrivateValue(ctx, module, qjs::JS_DupValue(ctx, loaded.as_raw()));
        for export in exports {
            raw::check(qjs::JS_AddModuleExport(ctx, module, export.as_ptr()))?;
        }
        Ok(module)
    }
}

fn export_names(loaded: &Object<'_>) -> Result<Vec<CString>> {
    let mut names: Vec<String> = loaded.get::<_, Array>("names")?.iter().collect::<Result<_>>()?;
    names.sort();
    names.dedup();
    names.into_iter().map(|name| Ok(CString::new(name)?)).collect()
}

/// # Safety
/// `text` ends in NUL.
unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller vouches for it.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

/// # Safety
/// `attributes` is a borrowed value of `ctx`.
unsafe fn type_attribute(ctx: &Ctx<'_>, attributes: qjs::JSValue) -> Result<Option<String>> {
    // SAFETY: the caller vouches for the value.
    let attributes = unsafe { raw::borrow(ctx, attributes) };
    attributes.as_object().map_or(Ok(None), |attributes| attributes.get("type"))
}

unsafe extern "C" fn on_resolve(
    context: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    attributes: qjs::JSValue,
    _: *mut c_void,
) -> *mut c_char {
    // SAFETY: the engine passes valid arguments, and frees the name with its own allocator.
    unsafe {
        let name = callback(context, |ctx| {
            Ok(CString::new(modules::resolve(
                ctx,
                string(specifier),
                string(referrer),
                type_attribute(ctx, attributes)?,
            )?)?)
        });
        name.map_or(ptr::null_mut(), |name| qjs::js_strdup(context, name.as_ptr()))
    }
}

unsafe extern "C" fn on_load(
    context: *mut qjs::JSContext,
    name: *const c_char,
    _: *mut c_void,
    attributes: qjs::JSValue,
) -> *mut qjs::JSModuleDef {
    // SAFETY: the engine passes valid arguments.
    unsafe { callback(context, |ctx| load(ctx, &string(name), type_attribute(ctx, attributes)?)) }
        .unwrap_or_default()
}

unsafe extern "C" fn on_evaluate_synthetic(
    context: *mut qjs::JSContext,
    module: *mut qjs::JSModuleDef,
) -> c_int {
    // SAFETY: the engine passes valid arguments, and each export takes over the reference that is made for it.
    let evaluated = unsafe {
        callback(context, |ctx| {
            let loaded: Object =
                raw::own(ctx, qjs::JS_GetModulePrivateValue(context, module))?.get()?;
            let values: Object = loaded.get::<_, Function>("values")?.call(())?;
            for name in export_names(&loaded)? {
                let value: Value = values.get(name.to_str()?)?;
                let value = qjs::JS_DupValue(context, value.as_raw());
                raw::check(qjs::JS_SetModuleExport(context, module, name.as_ptr(), value))?;
            }
            Ok(())
        })
    };
    if evaluated.is_some() { 0 } else { -1 }
}

/// Keeps the engine from loading a module its own way. A script's `import()` has been rewritten to call the host itself.
unsafe extern "C" fn on_dynamic_import(
    context: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    token: qjs::JSValue,
    attributes: qjs::JSValue,
    _: *mut c_void,
) {
    // SAFETY: the engine passes valid arguments. The last call consumes the token, and the promise or the exception.
    unsafe {
        let promise = callback(context, |ctx| {
            let request = (string(specifier), string(referrer), type_attribute(ctx, attributes)?);
            let promise = modules::import_dynamically(ctx, request)?;
            // The engine attaches its handlers in a later job.
            raw::mark_handled(&promise);
            Ok(qjs::JS_DupValue(context, promise.as_raw()))
        });
        let exception =
            if promise.is_some() { qjs::JS_UNDEFINED } else { qjs::JS_GetException(context) };
        qjs::JS_FinishDynamicImport(
            context,
            token,
            promise.unwrap_or(qjs::JS_EXCEPTION),
            exception,
        );
    }
}
