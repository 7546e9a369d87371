//! ES modules. The engine links and runs them; a builtin of the host's says what a name means (see `js/modules.d.ts`).
//!
//! QuickJS loads static imports synchronously, as it compiles. A host that must fetch them first walks the graph with
//! `staticImports`, and starts the engine once every file is at hand.

use std::cell::{Cell, RefCell};

use rquickjs::context::intrinsic::{Eval, RegExpCompiler};
use rquickjs::function::{IntoArgs, Opt, Rest};
use rquickjs::{Context, Ctx, Exception, FromJs, Object, Promise, Result, Value};
use rustc_hash::FxHashMap;

use super::syntax::Goal;
use crate::script::engine::watch;
use crate::script::ffi::loader::{self, Loaded, Unevaluated};
use crate::script::ffi::raw;
use crate::script::{Engine, Exports, Held, Realm, Source, Text, call_builtin};

/// As a referrer, says that the specifier is a resolved name already.
const RESOLVED: &str = "renderloop:import";

#[derive(Default)]
pub(in crate::script) struct Modules {
    /// While `staticImports` is at work, the imports that it has met.
    listed: RefCell<Option<Vec<Request>>>,
}

/// Each realm has its own instance of a module.
#[derive(Default)]
pub(in crate::script) struct RealmModules {
    hooks: Cell<Option<&'static str>>,
    entries: RefCell<FxHashMap<Request, Held>>,
    pub(in crate::script) unevaluated: Unevaluated,
}

impl RealmModules {
    /// A held module does not keep its context alive, so none may be held when the context is freed.
    pub(in crate::script) fn forget(&self) {
        self.entries.take();
    }
}

/// A specifier and its `type` attribute.
type Request = (String, Option<String>);
type Kind = Opt<Option<String>>;

impl Realm {
    /// Names the builtin that resolves and loads modules. It is required when the first one is needed.
    pub(crate) fn set_module_hooks(&self, path: &'static str) {
        self.modules.hooks.set(Some(path));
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
        loader::release_evaluated_modules(&ctx);
        let evaluation = Object::new(ctx.clone())?;
        let (promise, exports) = watch::disguised(&ctx, || loader::evaluate(entry))?;
        evaluation.set("promise", promise)?;
        evaluation.set("namespace", exports.get::<_, Value>("namespace")?)?;
        Ok(evaluation)
    })
}

/// The engine offers no way to look a module up, so this lends a module of ours that imports it.
fn with_entry<'js, R>(
    ctx: &Ctx<'js>,
    request: Request,
    f: impl FnOnce(&Value<'js>) -> Result<R>,
) -> Result<R> {
    let realm = Realm::of(ctx);
    let known = realm.modules.entries.borrow_mut().remove(&request);
    let entry = known.map(|entry| Ok(entry.value(ctx))).unwrap_or_else(|| {
        let quoted = |text: &str| serde_json::Value::from(text);
        let attributes =
            request.1.as_ref().map(|kind| format!("with {{ type: {} }}", quoted(kind)));
        let (name, attributes) = (quoted(&request.0), attributes.unwrap_or_default());
        let text = format!("export * as namespace from {name} {attributes};");
        raw::compile(ctx, RESOLVED, &text, 1, Goal::Module)
    })?;
    let result = f(&entry);
    if !realm.has_ended() {
        realm.modules.entries.borrow_mut().insert(request, Held::new(ctx, entry));
    }
    result
}

fn call_hook<'js, R: FromJs<'js>>(
    ctx: &Ctx<'js>,
    name: &str,
    args: impl IntoArgs<'js>,
) -> Result<R> {
    let Some(path) = Realm::of(ctx).modules.hooks.get() else {
        return Err(Exception::throw_type(ctx, "this host has no ES modules"));
    };
    call_builtin(ctx, path, name, args)
}

pub(in crate::script) fn resolve(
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

pub(in crate::script) fn load<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    kind: Option<String>,
) -> Result<Loaded<'js>> {
    let engine = Engine::of(ctx);
    if engine.modules.listed.borrow().is_some() {
        return raw::compile(ctx, name, "", 1, Goal::Module).map(Loaded::Compiled);
    }
    let loaded: Object = call_hook(ctx, "load", (name, kind))?;
    let Some(Text(text)) = loaded.get("text")? else { return Ok(Loaded::Synthetic(loaded)) };
    if let Some(file) = loaded.get("file")? {
        engine.sources.set_containing_file(name, file);
    }
    let [line, column] = ["line", "column"].map(|key| loaded.get::<_, Option<u32>>(key));
    let source = Source::new(name, text).at(line?.unwrap_or(1), column?.unwrap_or(1));
    let module = source.compile(ctx, Goal::Module)?;
    loader::track_evaluation(&module);
    call_hook::<()>(ctx, "initMeta", (loader::import_meta_of(&module)?, name))?;
    Ok(Loaded::Compiled(module))
}

/// The host's answer to `import()`.
pub(in crate::script) fn import_dynamically<'js>(
    ctx: &Ctx<'js>,
    request: impl IntoArgs<'js>,
) -> Result<Promise<'js>> {
    call_hook(ctx, "importDynamically", request)
}
