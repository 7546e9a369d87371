use super::{bench, check};
use crate::script::{Source, compile_function};

#[test]
fn an_uncaught_error_shows_its_line_and_stack() {
    bench(|bench| {
        bench.engine.set_hint(|summary| summary.contains("process").then(|| "try Node".into()));
        bench.run("function f() {\n  return process;\n}\nf();").reports(&[
            "test.js:2:10",
            "  return process;",
            "         ^",
            "Uncaught ReferenceError: process is not defined",
            "    at f (test.js:2:10)",
            "    at test.js:4:1",
            "hint: try Node",
        ]);
    });
}

#[test]
fn a_syntax_error_in_an_inline_script_is_placed_in_its_page() {
    bench(|bench| {
        bench.run_source(&Source::new("page.html", "let a = );").at(7, 9)).reports(&[
            "page.html:7:17",
            "let a = );",
            "        ^",
            "Uncaught SyntaxError: Unexpected token ')'",
            "    at page.html:7:17",
        ]);
    });
}

#[test]
fn any_thrown_value_is_located() {
    for (thrown, summary) in [
        ("'text'", "text"),
        ("Symbol('s')", "Symbol(s)"),
        ("Object.create(null)", "#<Object>"),
        ("{ get stack() { throw 1 } }", "[object Object]"),
    ] {
        let report =
            bench(|bench| bench.run(&format!("new Error();\nthrow {thrown}")).output.stderr());
        assert!(
            report.starts_with("test.js:2:") && report.ends_with(&format!("Uncaught {summary}\n")),
            "{report}"
        );
    }
}

#[test]
fn a_stack_overflow_is_located() {
    let report = bench(|bench| bench.run("\nfunction f() { f() }\nf()").output.stderr());
    assert!(report.starts_with("test.js:2:") && report.contains("Uncaught RangeError"), "{report}");
    assert_eq!(report.matches("at f (test.js:2:").count(), 10);
}

#[test]
fn a_compiled_function_has_true_lines_and_columns() {
    bench(|bench| {
        for (body, place) in [("a + b", "1:5"), ("#!/bin/node\n\na + b // end", "3:5")] {
            let source = Source::new("m.js", body);
            bench
                .engine
                .run_callback(|ctx| compile_function(&ctx, &source, &["a"])?.call::<_, ()>(()));
            assert!(
                bench.output.stderr().ends_with(&format!("at m.js:{place}\n")),
                "{}",
                bench.output.stderr()
            );
        }
    });
}

#[test]
fn a_stack_is_an_own_property_that_is_written_when_first_read() {
    check(
        "class Mine extends Error { name = 'Mine' }
         const error = new Mine('text');
         log(error.stack.split('\\n')[0]);
         error.message = 'later';
         log(error.stack.split('\\n')[0]);
         error.stack = 5;
         log([error.stack, Object.hasOwn(error, 'stack'), Object.keys(error), 'stack' in Error.prototype]);",
        &["Mine: text", "Mine: text", "5,true,name,false"],
    );
}

#[test]
fn builtin_frames_are_hidden() {
    check(
        "const { serialize } = require('native:clone');
         serialize(Object.defineProperty(new Error(), 'stack', { get: function name() {
           log(new Error().stack.replace(/:\\d+(?=\\)?$)/gm, '')) } }))",
        &["Error", "    at name (test.js:3)", "    at test.js:2"],
    );
}

#[test]
fn stacks_can_be_captured_limited_and_prepared() {
    check(
        "function inner(above) { const o = { name: 'O' }; Error.captureStackTrace(o, above); return o.stack }
         function outer(above) { return inner(above) }
         const words = (stack) => log(stack.replace(/\\s+at |\\S*test.js\\S*/g, ' ').trim().split(/ +/));
         words(outer());
         words(outer(inner));
         Error.stackTraceLimit = 1;
         words(outer());
         Error.prepareStackTrace = (o, sites) => `${o.stack[0]} ${sites[0].getFunctionName()} ${sites[0].getLineNumber()}`;
         log(outer());",
        &["O,inner,outer", "O,outer", "O,inner", "O inner 1"],
    );
}

#[test]
fn the_engines_messages_are_v8s_and_a_scripts_are_its_own() {
    check(
        "const show = (f) => { try { f() } catch (e) { log(e.message) } };
         show(() => undefined.x);
         show(() => { early; let early });
         show(() => { throw new Error('the cache is not initialized') });",
        &[
            "Cannot read properties of undefined (reading 'x')",
            "Cannot access 'early' before initialization",
            "the cache is not initialized",
        ],
    );
}

#[test]
fn what_is_not_a_function_is_named_only_if_that_is_certain() {
    for (call, message) in [
        ("const x = Math.nothing(1, Math.PI);", "Math.nothing is not a function"),
        ("new Math.PI();", "Math.PI is not a constructor"),
        ("Math.nothing(Date());", "not a function"),
        ("Math.nothing(\nDate());", "not a function"),
        ("const all = [1];\nall.map(5);", "not a function"),
    ] {
        check(&format!("try {{\n{call}\n}} catch (e) {{ log(e.message) }}"), &[message]);
    }
}

#[test]
fn the_error_of_promise_any_is_complete() {
    check(
        "Promise.any([Promise.reject(1)]).catch((e) => log([e.stack, e.errors]));
         Promise.any([Promise.reject(1), 2]).then(log);",
        &["AggregateError: All promises were rejected,1", "2"],
    );
}

#[test]
fn a_call_is_located_where_it_starts_and_not_at_its_last_argument() {
    check(
        "const { callSite } = require('native:engine'), delay = 1;
         const site = callSite(() => {
           nothing();
         }, delay);
         log(site.split(':')[1]);",
        &["2"],
    );
}

#[test]
fn the_calling_line_is_found_in_a_file_of_any_name() {
    bench(|bench| {
        let code = "const o = { 'f (x:1:1)'() {\n log(require('native:engine').callSite().slice(0, -3)) } }; o['f (x:1:1)']()";
        bench.run_source(&Source::new("my (1).js", code)).prints(&["my (1).js:2"]);
    });
}

#[test]
fn a_string_that_grows_too_long_is_a_range_error() {
    check(
        "try { for (let s = 'x'; ; ) s += s } catch (e) { log(e) }",
        &["RangeError: Invalid string length"],
    );
}

#[test]
fn source_that_nests_too_deep_is_blamed_where_it_is_deepest() {
    bench(|bench| {
        bench.run(&format!("let a = [];\n{}", "[".repeat(100_000)));
        assert!(bench.output.stderr().starts_with("test.js:2:100000\n"));
    });
}

#[test]
fn rewritten_code_keeps_its_text_and_columns() {
    let function = "async () => { await using r = null; a: b: for await (const x of [1]) { missing; continue a } }";
    let column = function.find("missing").unwrap() + "const f = ".len() + 1;
    check(
        &format!("const f = {function}; log(f); f().catch((e) => log(e.stack.split('\\n')[1]))"),
        &[function, &format!("    at f (test.js:1:{column})")],
    );
}
