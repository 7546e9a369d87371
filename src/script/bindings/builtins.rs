//! `require` for the embedded JavaScript, which `build.rs` has compiled, and for the native modules that it uses.

use std::cell::{Cell, RefCell};

use rquickjs::function::{IntoArgs, This};
use rquickjs::{Ctx, Exception, FromJs, Function, Object, Result, Value};
use rustc_hash::FxHashMap;

use super::native::{self, Exports};
use crate::script::engine::watch::disguised;
use crate::script::ffi::bytecode::{Bytecode, INTRINSICS};
use crate::script::ffi::raw;
use crate::script::{Engine, Held, contents};

/// A native module's name, and the function that fills in its exports when it is first required.
pub(crate) type NativeModule = (&'static str, Fill);
type Fill = fn(&Exports<'_>) -> Result<()>;

#[derive(Default)]
pub(in crate::script) struct Builtins {
    natives: RefCell<FxHashMap<&'static str, Fill>>,
    host_folder: Cell<&'static str>,
    /// What the builtins of all realms have in common.
    shared: RefCell<FxHashMap<String, Held>>,
}

impl Engine {
    /// Makes each module available to every realm as `require('native:NAME')`, in the place of any of that name.
    pub(crate) fn add_natives(&self, modules: &[NativeModule]) {
        self.builtins.natives.borrow_mut().extend(modules.iter().copied());
    }

    /// Makes `require('host:NAME')` load `NAME.js` from this folder, so that shared builtins need not name a host.
    pub(crate) fn set_host_folder(&self, folder: &'static str) {
        self.builtins.host_folder.set(folder);
    }

    /// Whether anything in the main realm has required the builtin at `path`.
    pub(crate) fn is_loaded(&self, path: &str) -> bool {
        !self.is_closed() && self.main_realm().is_loaded(path)
    }
}

/// The first value that any realm offered under this name.
pub(super) fn across_realms<'js>(ctx: Ctx<'js>, name: String, offered: Value<'js>) -> Value<'js> {
    let engine = Engine::of(&ctx);
    let mut shared = engine.builtins.shared.borrow_mut();
    shared.entry(name).or_insert_with(|| engine.hold(&offered)).value(&ctx)
}

/// The exports of `native:NAME` or `host:NAME`, or of the builtin at `path` below `src/`.
pub(crate) fn require<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, path: &str) -> Result<T> {
    let engine = Engine::of(ctx);
    if let Some(name) = path.strip_prefix("host:") {
        return require(ctx, &format!("{}/{name}.js", engine.builtins.host_folder.get()));
    }
    let record = engine.record(ctx)?;
    let modules = &contents(&record).builtins;
    let known = modules.borrow().get(path).cloned();
    if let Some(module) = known {
        return module.get("exports");
    }

    let exports = Object::new(ctx.clone())?;
    let module = Object::new_proto(ctx.clone(), None)?;
    module.set("exports", exports.clone())?;
    modules.borrow_mut().insert(path.into(), module.clone());
    let loaded = match path.strip_prefix("native:") {
        Some(name) => load_native(&engine, name, exports),
        None => engine.meter.for_free(|| load_script(ctx, path, module.clone(), exports)),
    };
    if loaded.is_err() {
        // The first use may have come on a full stack, and the next one can succeed.
        modules.borrow_mut().remove(path);
    }
    loaded.and_then(|()| module.get("exports"))
}

/// Calls the function that a builtin exports under `name`.
pub(crate) fn call_builtin<'js, R: FromJs<'js>>(
    ctx: &Ctx<'js>,
    path: &str,
    name: &str,
    args: impl IntoArgs<'js>,
) -> Result<R> {
    disguised(ctx, || require::<Object>(ctx, path)?.get::<_, Function>(name)?.call(args))
}

fn load_native(engine: &Engine, name: &str, exports: Object<'_>) -> Result<()> {
    let found = engine.builtins.natives.borrow().get(name).copied();
    match found {
        Some(fill) => fill(&Exports::new(exports)),
        None => Err(Exception::throw_message(
            exports.ctx(),
            &format!("this host has no native module '{name}'"),
        )),
    }
}

fn load_script<'js>(
    ctx: &Ctx<'js>,
    path: &str,
    module: Object<'js>,
    exports: Object<'js>,
) -> Result<()> {
    let Some(builtin) = Bytecode::of(path) else {
        return Err(Exception::throw_message(ctx, &format!("there is no builtin '{path}'")));
    };
    let (path, compiled) = (builtin.path(), builtin.read(ctx)?);
    let bind_intrinsics: Function = raw::run_compiled(&compiled)?.get()?;
    let body: Function = bind_intrinsics.call((intrinsics(ctx)?,))?;
    let require = native::function(ctx, "require", move |ctx: Ctx<'js>, request: String| {
        require::<Value>(&ctx, &resolve(path, &request))
    })?;
    body.call((This(exports.clone()), require, module, exports))
}

fn resolve(from: &str, request: &str) -> String {
    if !request.starts_with('.') {
        return request.into();
    }
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in request.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// Notes the standard globals, before any script can replace them.
pub(in crate::script) fn capture_intrinsics<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    let (globals, intrinsics) = (ctx.globals(), Object::new_proto(ctx.clone(), None)?);
    for &name in INTRINSICS {
        intrinsics.set(name, globals.get::<_, Value>(name)?)?;
    }
    Ok(intrinsics)
}

/// The standard globals, as they were before any script ran.
pub(crate) fn intrinsics<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    Ok(contents(&Engine::of(ctx).record(ctx)?).intrinsics.clone())
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn requests_are_relative_to_the_requiring_file() {
        assert_eq!(resolve("b/js/a.js", "./b.js"), "b/js/b.js");
        assert_eq!(resolve("b/js/a.js", "../../a/js/b.js"), "a/js/b.js");
        assert_eq!(resolve("b/js/a.js", "native:engine"), "native:engine");
    }
}
