//! `native:vm`: the realms behind `vm` contexts. Documented in `js/node.d.ts`.

use rquickjs::{Ctx, Object, Result, Value};

use crate::script::{Engine, Exports, Realm, function, intercept_global, require};

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("createRealm", create_realm)
}

fn create_realm<'js>(
    ctx: Ctx<'js>,
    hooks: Option<Object<'js>>,
    has_own_microtasks: bool,
) -> Result<Object<'js>> {
    let inner = Engine::of(&ctx).new_realm(&ctx, None)?;
    // The engine has its own, which is no part of the language.
    inner.globals().remove("queueMicrotask")?;
    let realm = Realm::of(&inner);
    realm.set_module_hooks("node/js/lib/vm/imports.js");
    if has_own_microtasks {
        realm.keep_jobs_apart();
    }
    // No task ever enters it, so it may be freed as soon as no script can reach it.
    realm.end();

    let made = Object::new(ctx)?;
    made.set("engine", require::<Value>(&inner, "native:engine")?)?;
    let run_jobs = |ctx: Ctx<'js>| Engine::of(&ctx).run_jobs_of(&ctx);
    made.set("runMicrotasks", function(&inner, "runMicrotasks", run_jobs)?)?;
    let standard = hooks.map_or(Ok(inner.globals()), |hooks| intercept_global(&inner, &hooks))?;
    made.set("standard", standard)?;
    made.set("global", inner.globals())?;
    Ok(made)
}
