//! ES modules. The engine links and runs them; a builtin of the host's says what a name means (see `js/modules.d.ts`).
//!
//! QuickJS loads static imports synchronously, as it compiles. A host that must fetch them first walks the graph with
//! `staticImports`, and starts the engine once every file is at hand.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

use rquickjs::context::intrinsic::{Eval, RegExpCompiler};
use rquickjs::function::{IntoArgs, Opt, Rest};
use rquickjs::{
    Array, Context, Ctx, Exception, FromJs, Function, IntoJs, Object, Result, Value, qjs,
};
use rustc_hash::FxHashMap;

use super::syntax::Goal;
use crate::script::ffi::internals;
use crate::script::ffi::raw::{self, callback};
use crate::script::{Engine, Exports, Held, Source, Text, call_builtin};

/// As a referrer, says that the specifier is a resolved name already.
const RESOLVED: &str = "renderloop:import";

#[derive(Default)]
pub(in crate::script) struct Modules {
    hooks: Cell<Option<&'static str>>,
    /// While `staticImports` is at work, the imports that it has met.
    listed: RefCell<Option<Vec<Request>>>,
    entries: RefCell<FxHashMap<Request, Held>>,
    /// The modules that are not known to have been evaluated.
    unfinished: RefCell<Vec<*mut qjs::JSModuleDef>>,
}

/// A specifier and its `type` attribute.
type Request = (String, Option<String>);
type Kind = Opt<Option<String>>;

impl Engine {
    /// Names the builtin that resolves and loads modules. It is required when the first one is needed.
    pub(crate) fn set_module_hooks(&self, path: &'static str) {
        self.modules.hooks.set(Some(path));
    }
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

pub(in crate::script) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("staticImports", static_imports)?;
    exports.function("loadModule", load_module)?;
    exports.function("importDynamically", |ctx: Ctx<'js>, request: Rest<Value<'js>>| {
        call_hook::<Value>(&ctx, "importDynamically", (request,))
    })?;
    exports.function("evaluateModule", evaluate_module)
}

/// Compiles the text in a scratch realm where every import is an empty module, and notes what it asks for.
fn static_imports(ctx: Ctx<'_>, text: Text) -> Result<Vec<Object<'_>>> {
    if !text.0.contains("import") && !text.0.contains("from") {
        return Ok(Vec::new());
    }
    let engine = Engine::of(&ctx);
    let scratch = Context::custom::<(Eval, RegExpCompiler)>(&engine.runtime())?;
    engine.modules.listed.replace(Some(Vec::new()));
    if raw::with(&scratch, |ctx| raw::compile(&ctx, RESOLVED, &text.0, 1, Goal::Module).is_err()) {
        ctx.catch();
    }
    let to_object = |(specifier, kind): Request| {
        let request = Object::new(ctx.clone())?;
        request.set("specifier", specifier)?;
        request.set("type", kind)?;
        Ok(request)
    };
    engine.modules.listed.take().into_iter().flatten().map(to_object).collect()
}

fn load_module(ctx: Ctx<'_>, name: Text, kind: Kind) -> Result<()> {
    with_entry(&ctx, (name.0, kind.0.flatten()), |_| Ok(()))
}

fn evaluate_module(ctx: Ctx<'_>, name: Text, kind: Kind) -> Result<Object<'_>> {
    with_entry(&ctx, (name.0, kind.0.flatten()), |entry| {
        // SAFETY: these modules were compiled, so the realm keeps them. The engine frees some earlier only in its
        // own `import()`, which `on_dynamic_import` replaces.
        let is_evaluated = |module| unsafe { internals::release_importers(module) };
        Engine::of(&ctx).modules.unfinished.borrow_mut().retain(|&module| !is_evaluated(module));
        let evaluation = Object::new(ctx.clone())?;
        evaluation.set("promise", raw::run_compiled(entry)?)?;
        // SAFETY: `entry` is a linked module, and the call returns an owned value.
        let exports = unsafe {
            raw::own(&ctx, qjs::JS_GetModuleNamespace(raw::context_of(&ctx), definition_of(entry)))
        }?;
        evaluation.set("namespace", exports.get::<Object>()?.get::<_, Value>("namespace")?)?;
        Ok(evaluation)
    })
}

/// The engine offers no way to look a module up, so this lends a module of ours that imports it.
fn with_entry<'js, R>(
    ctx: &Ctx<'js>,
    request: Request,
    f: impl FnOnce(&Value<'js>) -> Result<R>,
) -> Result<R> {
    let engine = Engine::of(ctx);
    let known = engine.modules.entries.borrow_mut().remove(&request);
    let entry = known.map(|entry| Ok(entry.value(ctx))).unwrap_or_else(|| {
        let quoted = |text: &str| serde_json::Value::from(text);
        let attributes =
            request.1.as_ref().map(|kind| format!("with {{ type: {} }}", quoted(kind)));
        let (name, attributes) = (quoted(&request.0), attributes.unwrap_or_default());
        let text = format!("export * as namespace from {name} {attributes};");
        raw::compile(ctx, RESOLVED, &text, 1, Goal::Module)
    })?;
    let result = f(&entry);
    engine.modules.entries.borrow_mut().insert(request, engine.hold(&entry));
    result
}

/// The realm owns its modules, so this stays valid after `module` is dropped.
fn definition_of(module: &Value<'_>) -> *mut qjs::JSModuleDef {
    assert!(module.is_module());
    // SAFETY: a module's payload is its definition.
    unsafe { qjs::JS_VALUE_GET_PTR(module.as_raw()).cast() }
}

fn call_hook<'js, R: FromJs<'js>>(
    ctx: &Ctx<'js>,
    name: &str,
    args: impl IntoArgs<'js>,
) -> Result<R> {
    let Some(path) = Engine::of(ctx).modules.hooks.get() else {
        return Err(Exception::throw_type(ctx, "this host has no ES modules"));
    };
    call_builtin(ctx, path, name, args)
}

fn resolve(
    ctx: &Ctx<'_>,
    specifier: String,
    referrer: String,
    kind: Option<String>,
) -> Result<String> {
    if let Some(listed) = Engine::of(ctx).modules.listed.borrow_mut().as_mut() {
        listed.push((specifier, kind));
        return Ok("empty".into());
    }
    if referrer == RESOLVED {
        Ok(specifier)
    } else {
        call_hook(ctx, "resolve", (specifier, referrer))
    }
}

fn load(ctx: &Ctx<'_>, name: &str, kind: Option<String>) -> Result<*mut qjs::JSModuleDef> {
    let engine = Engine::of(ctx);
    if engine.modules.listed.borrow().is_some() {
        return Ok(definition_of(&raw::compile(ctx, name, "", 1, Goal::Module)?));
    }
    let loaded: Object = call_hook(ctx, "load", (name, kind))?;
    let Some(Text(text)) = loaded.get("text")? else { return declare_synthetic(name, loaded) };
    if let Some(file) = loaded.get("file")? {
        engine.sources.set_home(name, file);
    }
    let [line, column] = ["line", "column"].map(|key| loaded.get::<_, Option<u32>>(key));
    let source = Source::new(name, text).at(line?.unwrap_or(1), column?.unwrap_or(1));
    let module = definition_of(&source.compile(ctx, Goal::Module)?);
    engine.modules.unfinished.borrow_mut().push(module);
    // SAFETY: the module is alive, and the call returns an owned value.
    let meta = unsafe { raw::own(ctx, qjs::JS_GetImportMeta(raw::context_of(ctx), module)) }?;
    call_hook::<()>(ctx, "initMeta", (meta, name))?;
    Ok(module)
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
    // SAFETY: the caller vouches for the value, and a reference is made for `own`.
    let attributes = unsafe { raw::own(ctx, qjs::JS_DupValue(raw::context_of(ctx), attributes)) }?;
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
            Ok(CString::new(resolve(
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
            let promise =
                call_hook::<rquickjs::Promise>(ctx, "importDynamically", request)?.into_js(ctx)?;
            // The engine attaches its handlers in a later job.
            raw::mark_handled(&promise.get()?);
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
