use std::time::Duration;

use super::{bench, bench_with, check};
use crate::event_loop::{Clock, EventLoop, Halt, Shutdown};
use crate::script::{Options, Source, evaluate, function};

#[test]
fn a_halt_skips_catch_finally_and_microtasks() {
    bench(|bench| {
        bench.run(
            "var seen = 'start';
             queueMicrotask(() => seen += ' microtask');
             try { seen += exit() } catch { seen += ' catch' } finally { seen += ' finally' }",
        );
        bench.prints(&[]);
        assert_eq!(bench.engine.halted_at().map(|at| at.line), Some(3));
        let seen = bench
            .engine
            .after_halt(|ctx| evaluate(&ctx, &Source::new("last.js", "seen"))?.get::<String>());
        assert_eq!(seen.as_deref(), Some("start"));
    });
}

#[test]
fn host_calls_refuse_after_a_swallowed_halt() {
    check("log('before'); new Promise(() => exit()); log('after')", &["before"]);
}

/// Why the script was halted, and in which line.
fn run_while_quitting(code: &str) -> (Option<Halt>, Option<u32>) {
    let shutdown = Shutdown { grace: Duration::from_millis(1), ..Shutdown::default() };
    let builder = EventLoop::builder().clock(Clock::Virtual).shutdown(shutdown);
    bench_with(builder, Options::default(), |bench| {
        bench.engine.context().quit();
        bench.run(code).prints(&[]);
        (bench.engine.context().halt_reason().cloned(), bench.engine.halted_at().map(|at| at.line))
    })
}

#[test]
fn every_kind_of_spin_is_stopped() {
    for spin in [
        "for (;;);",
        "for (;;) try { for (;;); } catch {} finally { continue }",
        "for (;;) new Promise(() => { for (;;); })",
        "for (;;) try { new Promise(() => { for (;;); }) } catch {}",
        "for (;;) Promise.resolve({ get then() { for (;;); } })",
        "for (;;) (async () => { for (;;); })()",
        "for (;;) (async function* () { for (;;); })().next()",
        "(function f() { try { f() } finally { f() } })()",
        "(function f() { Promise.resolve().then(f) })()",
        "/(a+)+b/.test('a'.repeat(100))",
    ] {
        assert_eq!(run_while_quitting(spin).0, Some(Halt::Stuck), "{spin}");
    }
}

#[test]
fn a_stuck_script_is_located() {
    for (code, line) in [
        ("Date();\n\nwhile (true) {}\n\nDate()", 3),
        ("function f() {\n  let i = 0;\n  for (;;) {}\n}\nf()", 3),
        ("Date();\nwhile (Date.now() > 0) {}\nfor (;;);", 2),
    ] {
        assert_eq!(run_while_quitting(code).1, Some(line), "{code}");
    }
}

#[test]
fn a_last_report_cannot_spin_for_ever() {
    bench(|bench| {
        bench.run("exit()");
        let spin = Source::new("last.js", "for (;;);");
        assert_eq!(bench.engine.after_halt(|ctx| evaluate(&ctx, &spin).map(drop)), None);
    });
}

fn halt_within_16_mib(code: &str) -> Option<Halt> {
    bench_with(
        EventLoop::builder(),
        Options { memory_limit: 16 << 20, ..Options::default() },
        |bench| {
            bench.run(code).prints(&[]);
            bench.engine.context().halt_reason().cloned()
        },
    )
}

#[test]
fn the_memory_limit_cannot_be_caught() {
    for hog in [
        "for (const all = []; ; ) try { all.push({}) } catch {}",
        "for (let list; ; ) list = { list }",
        "for (const all = []; ; ) try { all.push(new SharedArrayBuffer(1e6)) } catch {}",
        "try { new ArrayBuffer(1e9) } catch {} log('went on')",
        "new Promise(() => 'x'.repeat(1e9)); log('went on')",
        "Array.from({ length: 1e9 }, Object)",
        "(async () => { for (let list; ; ) list = { list: await list } })()",
    ] {
        assert_eq!(halt_within_16_mib(hog), Some(Halt::OutOfMemory), "{hog}");
    }
}

#[test]
fn garbage_does_not_count_towards_the_limit() {
    let cycles = "for (let i = 0; i < 1e6; i++) { const a = { i }; a.a = a }";
    assert_eq!(halt_within_16_mib(cycles), None);
}

#[test]
fn the_stack_is_about_as_deep_as_v8s() {
    check(
        "let depth = 0;
         try { (function f() { depth++; f() })() } catch (e) { log(e) }
         log(depth > 10000 && depth < 40000 || depth);",
        &["RangeError: Maximum call stack size exceeded", "true"],
    );
}

#[test]
fn recursion_through_natives_overflows_safely() {
    bench(|bench| {
        let call = |callback: rquickjs::Function<'_>| callback.call::<_, ()>(());
        bench.engine.with(|ctx| ctx.globals().set("call", function(&ctx, "call", call)?)).unwrap();
        bench
            .run("try { (function f() { call(f) })() } catch (e) { log(e.name) }")
            .prints(&["RangeError"]);
    });
}
