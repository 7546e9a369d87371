//! Several realms in one engine.

use rquickjs::function::Opt;
use rquickjs::{Ctx, Object, Result, Value};

use super::{Bench, GLOBALS, bench};
use crate::script::{Engine, Realm, define_globals, disguise_lazy_globals, function, move_global};

fn new_realm<'js>(ctx: Ctx<'js>, global: Opt<Object<'js>>) -> Result<Object<'js>> {
    let inner = Engine::of(&ctx).new_realm(&ctx, global.0.as_ref())?;
    define_globals(&inner, GLOBALS)?;
    disguise_lazy_globals(&inner)?;
    inner.globals().set("end", function(&inner, "end", |ctx: Ctx<'_>| Realm::of(&ctx).end())?)?;
    let vacate = |ctx: Ctx<'js>, other: Object<'js>| move_global(&ctx, &other);
    inner.globals().set("vacate", function(&inner, "vacate", vacate)?)?;
    Ok(inner.globals())
}

/// Runs `test` with the globals `newRealm()` and `collect()`.
fn with_realms(test: impl FnOnce(&Bench) + Send) {
    bench(|bench| {
        let define = |ctx: Ctx<'_>| {
            ctx.globals().set("newRealm", function(&ctx, "newRealm", new_realm)?)?;
            ctx.globals().set("collect", function(&ctx, "collect", |ctx: Ctx<'_>| ctx.run_gc())?)
        };
        bench.engine.with(define).unwrap();
        test(bench);
    });
}

#[test]
fn each_realm_loads_its_own_builtins_whoever_asks_first() {
    with_realms(|bench| {
        let code = "const other = newRealm();
            log([other.WeakRef === WeakRef, other.queueMicrotask instanceof other.Function]);
            try { other.queueMicrotask() } catch (error) { log(error instanceof other.TypeError) }";
        bench.run(code).prints(&["false,true", "true"]);
    });
}

#[test]
fn an_async_function_awaits_the_promises_of_its_own_realm_in_one_tick() {
    with_realms(|bench| {
        let code = "const other = newRealm();
            const wait = other.eval(`async (gate) => {
                await Promise.resolve(); log('a');
                await Promise.resolve(); log('b');
            }`);
            log(wait() instanceof other.Promise);
            Promise.resolve().then(() => log(1)).then(() => log(2));";
        bench.run(code).prints(&["true", "a", "1", "b", "2"]);
    });
}

#[test]
fn an_ended_realm_is_called_back_no_more_but_its_functions_still_work() {
    with_realms(|bench| {
        let code = "const other = newRealm();
            other.eval(`queueMicrotask(() => log('dropped')); Promise.resolve().then(() => log('reaction'))`);
            other.end();
            collect();
            other.Promise.any([1]).then(log);";
        bench.run(code).prints(&["reaction", "1"]);
    });
}

#[test]
fn a_job_outlives_the_realm_that_queued_it() {
    with_realms(|bench| {
        let code = "new Promise((resolve) => newRealm().eval('(resolve) => (end(), resolve(1))')(resolve)).then(log);
            collect();";
        bench.run(code).prints(&["1"]);
    });
}

#[test]
fn ended_realms_are_freed() {
    with_realms(|bench| {
        let use_some = |count: u32| {
            bench.run(&format!(
                "for (let i = 0; i < {count}; i++) newRealm().eval(`
                    var big = new Array(10_000).fill(0);
                    Promise.any([1]); new Error().stack; (async function* () {{ yield* [] }})().next();
                    end()`)"
            ));
            bench.run("collect()").prints(&[]);
            bench.engine.heap_bytes()
        };
        let (before, after) = (use_some(3), use_some(20));
        assert!(after < before + 150_000, "{before} bytes grew to {after}");
    });
}

#[test]
fn a_global_object_can_pass_to_a_new_realm() {
    with_realms(|bench| {
        bench.run("var view = newRealm(), read = view.eval('var colour = `red`; () => colour')");
        bench.engine.run_builtin(|ctx| {
            let view: Object = ctx.globals().get("view")?;
            ctx.eval::<Value, _>(
                "view.vacate(new Proxy({}, { get: () => 'between' })); log(view.colour)",
            )?;
            new_realm(ctx, Opt(Some(view))).map(drop)
        });
        let code = "collect(); log([read(), view.colour, view.eval('this') === view, view.globalThis === view])";
        bench.run(code).prints(&["between", "red,,true,true"]);
    });
}
