use std::rc::Rc;

use rquickjs::{Ctx, Value};

use super::{bench, check};
use crate::script::{Abrupt, Engine, Held, Source, evaluate, function};

#[test]
fn a_lazy_global_loads_its_module_when_first_read() {
    bench(|bench| {
        bench.run("'queueMicrotask' in globalThis");
        assert!(!bench.engine.is_loaded("native:engine"));
        bench.run(
            "queueMicrotask;
             const { value, ...rest } = Object.getOwnPropertyDescriptor(globalThis, 'queueMicrotask');
             log(value.name + JSON.stringify(rest));",
        );
        bench.prints(&[r#"queueMicrotask{"writable":true,"enumerable":true,"configurable":true}"#]);
    });
}

#[test]
fn a_lazy_global_can_be_redeclared_assigned_and_deleted() {
    check("var exit; log(typeof exit)", &["function"]);
    check("var exit = 1; log(globalThis.exit)", &["1"]);
    check("let exit = 1; log(exit + typeof globalThis.exit)", &["1function"]);
    check("function exit() { return 1 } log(exit()); exit = 2; log(exit)", &["1", "2"]);
    check("'use strict'; exit = 1; log(exit)", &["1"]);
    check("delete globalThis.exit; log(typeof exit)", &["undefined"]);
    check("Object.create(globalThis).exit = 1; log(typeof exit)", &["function"]);
    check("Object.freeze(globalThis); log(exit === exit)", &["true"]);
}

#[test]
fn builtins_keep_the_standard_globals_that_a_script_replaces() {
    check(
        "const { serialize, deserialize } = require('native:clone');
         const map = new Map([[1, 2]]);
         Map = Object = Reflect = null;
         log(deserialize(serialize(map)).get(1));",
        &["2"],
    );
}

#[test]
fn a_missing_builtin_is_named() {
    check(
        "for (const path of ['nowhere.js', 'native:nothing']) try { require(path) } catch (e) { log(e.message) }",
        &["there is no builtin 'nowhere.js'", "this host has no native module 'nothing'"],
    );
}

#[test]
fn lone_surrogates_reach_rust_as_one_replacement_each() {
    check(r"log('a\ud800b\udc00\u{1f600}')", &["a\u{fffd}b\u{fffd}😀"]);
}

#[test]
fn a_held_value_may_outlive_its_engine() {
    bench(|bench| {
        let held = bench
            .engine
            .enter(|ctx| evaluate(&ctx, &Source::new("a.js", "() => 7"))?.get::<Held>())
            .unwrap();
        assert_eq!(bench.engine.enter(|ctx| held.clone().call::<_, u8>(&ctx, ())).unwrap(), 7);
        bench.engine.close();
        assert!(matches!(
            bench.engine.enter(|ctx| held.call::<_, u8>(&ctx, ())),
            Err(Abrupt::Halted)
        ));
        drop((held.clone(), held));
    });
}

#[test]
fn closing_frees_cycles_through_natives_and_host_state() {
    bench(|bench| {
        let witness = Rc::new(());
        bench.engine.set_state(Rc::new((bench.engine.clone(), witness.clone())));
        bench.engine.with(|ctx| {
            let captured = (Held::new(&ctx, ctx.globals()), witness.clone());
            let native = function(&ctx, "native", move || Rc::strong_count(&captured.1)).unwrap();
            ctx.globals().set("native", native).unwrap();
        });
        bench.run(
            "log(native()); require('native:engine').callSite(); Promise.reject(new Error(native))",
        );
        bench.prints(&["3"]);
        bench.engine.close();
        assert_eq!(Rc::strong_count(&witness), 1);
    });
}

#[test]
#[should_panic = "the native's bug"]
fn a_panic_in_a_native_cannot_be_caught_by_the_script() {
    bench(|bench| {
        let buggy = |ctx: Ctx<'_>| assert!(Engine::of(&ctx).is_stack_empty(), "the native's bug");
        bench
            .engine
            .with(|ctx| ctx.globals().set("buggy", function(&ctx, "buggy", buggy)?))
            .unwrap();
        bench.run("Promise.resolve().then(() => { try { buggy() } catch {} })");
    });
}

#[test]
fn an_error_from_entering_is_handed_back() {
    bench(|bench| {
        let thrown = bench
            .engine
            .enter(|ctx| evaluate(&ctx, &Source::new("a.js", "throw 7")).map(|_: Value| ()));
        let Err(Abrupt::Threw(thrown)) = thrown else { panic!("it threw nothing") };
        assert_eq!(bench.engine.with(|ctx| thrown.get::<u8>(&ctx)).unwrap(), 7);
    });
}

#[test]
fn inspection_runs_none_of_the_scripts_code() {
    check(
        "const { classOf, promiseState, proxyDetails, ownNonIndexKeys } = require('native:inspect');
         const trap = new Proxy({}, new Proxy({}, { get: () => log('trap') }));
         log([1, {}, [], trap, log, new Map().keys(), new RangeError(), async () => {}].map(classOf));
         log(promiseState(Promise.resolve(5)) + ' ' + promiseState(new Promise(() => {})));
         const { proxy, revoke } = Proxy.revocable([1], [2]);
         log(proxyDetails(proxy)); revoke(); log(JSON.stringify(proxyDetails(proxy)));
         const array = Object.assign([1, 2, 3], { a: 1, '01': 2, [Symbol('s')]: 3 });
         log(ownNonIndexKeys(array, false).map(String)); log(ownNonIndexKeys(array, true).length);",
        &[
            ",Object,Array,Proxy,Function,Map Iterator,Error,AsyncFunction",
            "1,5 0,",
            "1,2",
            "[null,null]",
            "a,01,Symbol(s)",
            "4",
        ],
    );
}
