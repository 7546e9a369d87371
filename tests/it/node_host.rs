//! What the Node hosts do beyond a recorded case's stdout: reports on stderr, real signals, and limits.

use crate::support::{Scratch, node};

#[test]
fn an_uncaught_error_names_its_line() {
    let ran = node("setImmediate(() => {\n  null.length;\n});");
    ran.exits(1).reports("main.js:2:").reports("null.length").reports("TypeError");
}

#[test]
fn a_syntax_error_in_a_required_file_names_that_file() {
    let scratch =
        Scratch::new().file("main.cjs", "require('./broken');").file("broken.js", "\nlet let = 1;");
    scratch.run(&["main.cjs"]).exits(1).reports("broken.js:2:").reports("SyntaxError");
}

#[test]
fn a_thrown_object_shows_what_it_holds() {
    node("throw { status: 404 };").exits(1).reports("Uncaught { status: 404 }");
}

#[test]
fn an_uncaught_error_shows_its_fields_and_its_cause() {
    let ran = node("throw Object.assign(new Error('a', { cause: 'b' }), { code: 'C' });");
    ran.exits(1).reports("Uncaught Error: a").reports("cause: 'b'").reports("code: 'C'");
}

#[test]
fn a_placeholder_loads_and_refuses_when_it_is_called() {
    let ran = node("const { gzipSync } = require('zlib');\nconsole.log('loaded');\ngzipSync('');");
    ran.exits(1).prints(&["loaded"]).reports("zlib.gzipSync is not supported");
    node("require('async_hooks').createHook({}).enable();").exits(1).reports("Enabling a hook");
    node("require('vm').measureMemory();").exits(1).reports("vm.measureMemory is not");
    node("fetch('data:,');").exits(1).reports("fetch is not supported");
}

#[test]
fn a_module_that_we_lack_is_refused_by_name_even_if_a_package_has_that_name() {
    let scratch =
        Scratch::new().file("main.cjs", "require('repl');").file("node_modules/repl/index.js", "");
    scratch.run(&["main.cjs"]).exits(1).reports("The module 'repl' is not supported");
}

#[test]
fn a_global_of_pages_gets_a_hint() {
    node("document.title").exits(1).reports("--host browser");
}

#[test]
fn modules_may_be_saved_with_a_byte_order_mark_a_hashbang_or_as_utf16() {
    let utf16: Vec<u8> =
        "\u{feff}{ \"name\": \"zoë\" }\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::new()
        .file(
            "main.cjs",
            "#!/usr/bin/env node\r\nconsole.log(require('tool'), require('./data.json').name);\r\n",
        )
        .file("node_modules/tool/package.json", "\u{feff}{ \"main\": \"tool.js\" }")
        .file(
            "node_modules/tool/tool.js",
            "\u{feff}#!/usr/bin/env node\r\nmodule.exports = 'tool';",
        )
        .file("data.json", utf16);
    scratch.run(&["main.cjs"]).prints(&["tool zoë"]).succeeds();
}

#[test]
fn a_package_type_makes_the_main_script_a_module() {
    let scratch = Scratch::new().file("package.json", r#"{ "type": "module" }"#);
    let scratch = scratch.file("main.js", "console.log(typeof require, this);");
    scratch.run(&["--host", "node", "main.js"]).prints(&["undefined undefined"]).succeeds();
}

#[test]
fn a_file_that_the_script_writes_can_be_required_after_a_miss() {
    let code = "try { require('./late'); } catch { require('fs').writeFileSync('late.js', 'exports.n = 1'); }
                console.log(require('./late').n);";
    node(code).prints(&["1"]).succeeds();
}

#[test]
fn code_with_no_file_gets_require_the_builtins_and_its_arguments() {
    let code = "var top = 1; console.log(globalThis.top, path === require('path'), process.argv.slice(1).join());";
    Scratch::new()
        .run(&["--host", "node", "-e", code, "--", "a", "--b"])
        .prints(&["1 true a,--b"])
        .succeeds();
}

#[test]
fn an_unsettled_top_level_await_is_explained() {
    let scratch = Scratch::new().file("main.mjs", "await new Promise(() => {});");
    scratch.run(&["--host", "node", "main.mjs"]).exits(13).reports("unsettled top-level await");
}

#[test]
fn node10_only_warns_of_an_unhandled_rejection() {
    let ran = Scratch::new().run(&["--host", "node10", "-e", "Promise.reject(new Error('lost'))"]);
    ran.exits(0).reports("UnhandledPromiseRejectionWarning: Error: lost");
}

#[test]
fn a_listener_takes_a_real_signal_until_it_is_removed() {
    let code = "process.once('SIGINT', (name) => console.log(name)).once('SIGUSR2', (name) => console.log(name));
                setInterval(() => {}, 1e6);
                console.log('ready');";
    let mut running = Scratch::new().start(&["run", "--host", "node", "-e", code]);
    running.wait_for("ready").signal("USR2").wait_for("SIGUSR2").signal("INT").wait_for("SIGINT");
    running.signal("INT").wait().exits(130);
}

#[test]
fn exit_lists_a_workers_undelivered_messages_with_their_lines() {
    let code = "const { Worker, isMainThread, parentPort } = require('worker_threads');
                if (isMainThread) {
                  new Worker(__filename).on('message', () => {
                    for (const end = Date.now() + 50; Date.now() < end; );
                    process.exit(3);
                  });
                } else for (const n of [1, 2, 3]) parentPort.postMessage(n);";
    node(code).exits(3).reports("2 × message from a worker").reports("main.js:7:");
}

#[test]
fn exit_lists_the_output_that_a_worker_loses() {
    let code = "const { Worker, isMainThread, workerData } = require('worker_threads');
                const flag = workerData ?? new Int32Array(new SharedArrayBuffer(4));
                if (isMainThread) {
                  new Worker(__filename, { workerData: flag });
                  Atomics.wait(flag, 0, 0);
                  process.exit(3);
                }
                console.log('lost');
                Atomics.store(flag, 0, 1);
                Atomics.notify(flag, 0);";
    assert_eq!(node(code).exits(3).reports("output from a worker").stdout, "");
}

#[test]
fn exit_says_nothing_of_timers() {
    node("setTimeout(() => {}, 10); setImmediate(() => {}); process.exit();").succeeds();
}

#[test]
fn a_worker_bomb_meets_the_limit() {
    let code = "for (;;) new (require('worker_threads').Worker)('setInterval(() => {}, 1e6)', { eval: true });";
    node(code).exits(1).reports("too many workers");
}

#[test]
fn a_timeout_stops_an_endless_chain_of_ticks() {
    let code = "(function again() { process.nextTick(again); })()";
    Scratch::new()
        .start(&["run", "--host", "node", "--timeout", "50ms", "-e", code])
        .finish()
        .exits(124);
}

/// On the real clock a quick file operation skips the pool, and so reaches poll by another way.
#[test]
fn a_port_opened_in_a_file_callback_waits_a_turn_on_the_real_clock() {
    let code = "fs.stat('/', () => {
                  const { port1, port2 } = new MessageChannel();
                  port1.once('message', console.log);
                  port2.postMessage('message');
                  setImmediate(console.log, 'immediate');
                });";
    let ran = Scratch::new().start(&["run", "--host", "node", "-e", code]).finish();
    ran.prints(&["immediate", "message"]).succeeds();
}

#[test]
fn a_rerun_cannot_signal_another_process() {
    let code = "try { process.kill(process.ppid, 0); } catch (error) { console.log(error.code); }";
    let scratch = Scratch::new().file("main.js", code);
    assert!(scratch.start(&["compare", "main.js"]).finish().stdout.contains("EPERM"));
    scratch.run(&["--host", "node", "main.js"]).prints(&[]).succeeds();
}

#[test]
fn weak_references_are_cleared_in_a_later_task() {
    let script = "
        globalThis.registry = new FinalizationRegistry(console.log);
        const cycle = () => { const it = {}; it.self = it; return it; };
        const references = [registry, cycle()].map((target) => new WeakRef(target));
        const show = () => console.log(references.map((it) => it.deref() !== undefined).join());
        registry.register(cycle(), 'finalized');
        registry.register(references, 'still in use');
        setTimeout(() => (show(), setTimeout(show, 50)), 9000);";
    node(script).exits(0).prints(&["true,true", "finalized", "true,false"]);
}
