//! What the browser host does that a recording of Chromium's console cannot show.

use crate::support::{Ran, Scratch, browser};

/// Starts a worker from a string.
const SPAWN: &str = "const spawn = (code) => new Worker(URL.createObjectURL(new Blob([code])));";

fn page(code: &str, input: &str) -> Ran {
    let scratch = Scratch::new().file("page.js", format!("{SPAWN} {code}")).file("actions", input);
    scratch.run(&["page.js", "--input", "actions"])
}

#[test]
fn a_page_goes_on_after_an_uncaught_error_and_fails_at_its_end() {
    page("setTimeout(() => console.log('later'));\nthrow new Error('early');", "")
        .prints(&["later"])
        .reports("page.js:2:")
        .reports("Error: early")
        .exits(1);
}

#[test]
fn cancelled_errors_and_rejections_do_not_fail_the_page() {
    let code = "onerror = () => true; onunhandledrejection = (event) => event.preventDefault();
        Promise.reject(1); throw 2;";
    page(code, "").succeeds();
}

#[test]
fn an_unhandled_rejection_fails_the_page() {
    page("Promise.reject(new RangeError('lost'))", "")
        .reports("Uncaught (in promise) RangeError: lost")
        .exits(1);
}

#[test]
fn an_error_in_an_error_listener_is_shown_and_not_announced_again() {
    page(
        "onerror = (text) => { console.log(text); throw new Error('second'); }; throw 'first';",
        "",
    )
    .prints(&["Uncaught first"])
    .reports("second")
    .exits(1);
}

#[test]
fn a_script_inside_svg_fails_the_page_by_name_if_it_would_have_run() {
    let svg = "<svg><script>console.log(1)</script></svg>";
    let scratch = Scratch::new().file("page.html", svg);
    scratch.run(&["page.html"]).prints(&[]).reports("a script inside <svg>").exits(1);
    page(&format!("document.body.innerHTML = '{svg}'"), "").prints(&[]).succeeds();
}

#[test]
fn a_window_for_another_site_is_refused_in_a_lone_renderer() {
    page("console.log(open('http://other.test/'))", "")
        .prints(&["null"])
        .reports("a pop-up from another site without --site")
        .exits(0);
}

#[test]
fn a_shared_workers_error_reaches_only_the_console() {
    let code = r#"onerror = () => console.log('page');
        new SharedWorker('data:text/javascript,throw new Error("shared")').onerror = () => console.log('object');"#;
    page(code, "").prints(&[]).reports("Error: shared").exits(1);
}

#[test]
fn a_shared_worker_that_has_closed_is_started_again() {
    let code = "const url = 'data:text/javascript,let n = 0; onconnect = (e) => { e.source.postMessage(++n); close() }';
        const connect = () => (new SharedWorker(url).port.onmessage = ({ data }) => console.log(data));
        connect(); setTimeout(connect, 1000);";
    page(code, "").prints(&["1", "1"]).succeeds();
}

#[test]
fn the_real_clock_waits_only_for_a_signal_that_something_would_notice() {
    let code = "const [unheeded, polled] = [AbortSignal.timeout(3600e3), AbortSignal.timeout(1)];
        fetch('data:,', { signal: AbortSignal.timeout(3600e3) });
        onkeydown = () => {
          console.log(polled.aborted);
          AbortSignal.any([AbortSignal.timeout(20)]).onabort = () => console.log('heard');
        };";
    let scratch = Scratch::new().file("page.js", code).file("actions", "500ms key a");
    let ran = scratch.start(&["run", "page.js", "--input", "actions"]).finish();
    ran.prints(&["true", "heard"]).succeeds();
}

#[test]
fn a_global_of_nodes_earns_a_hint() {
    page("require('fs')", "").reports("--host node").exits(1);
}

#[test]
fn an_error_in_a_nested_worker_reaches_the_console() {
    let code = r#"spawn(`new Worker('data:text/javascript,throw new Error("deep")')`)"#;
    page(code, "").reports("Error: deep").exits(1);
}

#[test]
fn a_page_waits_for_a_busy_worker_but_not_for_an_idle_one() {
    let code = "spawn('onmessage = () => {}; setTimeout(() => postMessage(1), 3600e3)').onmessage =
        () => console.log(Math.round(performance.now() / 1e3));";
    page(code, "").prints(&["3600"]).succeeds();
}

#[test]
fn workers_are_limited_and_terminating_one_makes_room() {
    let code = "const all = [];
        try { for (;;) all.push(spawn('')); } catch (error) { console.log(all.length, error.name); }
        for (const worker of all) worker.terminate();
        spawn('postMessage(`room`)').onmessage = ({ data }) => console.log(data);";
    page(code, "").prints(&["128 RangeError", "room"]).succeeds();
}

#[test]
fn a_port_keeps_its_order_while_it_is_passed_between_threads() {
    let code = "const relay = (send) => ({ ports: [port] }) => {
            port.onmessage = ({ data }) => { port.postMessage(data); if (data % 7 === 0) send(port); };
        };
        const worker = spawn(`onmessage = (${relay})((port) => postMessage(0, [port]))`);
        worker.onmessage = relay((port) => worker.postMessage(0, [port]));
        const { port1, port2 } = new MessageChannel();
        let expected = 0;
        port1.onmessage = ({ data }) => {
            if (data !== expected++) throw new Error(`${data} is out of order`);
            if (expected === 500) console.log('all in order');
        };
        worker.postMessage(0, [port2]);
        for (let n = 0; n < 500; n++) port1.postMessage(n);";
    page(code, "").prints(&["all in order"]).succeeds();
}

#[test]
fn channels_that_nothing_can_reach_are_freed() {
    let code = "function next(left) {
            const { port1, port2 } = new MessageChannel();
            port1.ballast = new Uint8Array(100e3);
            port1.onmessage = () => (left ? next(left - 1) : console.log('done'));
            port2.postMessage(0);
        }
        next(2000);";
    let args = ["page.js", "--memory-limit", "64MiB"];
    Scratch::new().file("page.js", code).run(&args).prints(&["done"]).succeeds();
}

#[test]
fn a_hidden_page_has_timers_once_a_second_and_no_frames() {
    let code =
        "const log = (what) => () => console.log(what, Math.round(performance.now() / 50) * 50);
        setTimeout(() => {
            setTimeout(log('longer'), 300);
            setTimeout(log('shorter'), 20);
            setTimeout(log('zero'));
            requestAnimationFrame(log('frame'));
        }, 500);
        setTimeout(log('after show'), 2750);";
    page(code, "100ms hide\n2550ms show")
        .prints(&["zero 1000", "shorter 2000", "longer 2000", "frame 2550", "after show 2750"])
        .succeeds();
}

#[test]
fn a_hidden_page_throttles_delayed_tasks_and_signals_too() {
    let code =
        "const log = (what) => () => console.log(what, Math.round(performance.now() / 50) * 50);
        const controller = new TaskController();
        scheduler.postTask(log('plain'), { delay: 200 });
        scheduler.postTask(log('raised'), { delay: 300, signal: controller.signal });
        controller.setPriority('user-blocking');
        AbortSignal.timeout(1200).onabort = log('signal');
        for (let id = -3; id < 0; id++) clearTimeout(id);
        onkeydown = () => { for (const end = performance.now() + 200; performance.now() < end; ); };";
    page(code, "100ms hide\n900ms key a")
        .prints(&["raised 1100", "plain 1100", "signal 2000"])
        .succeeds();
}

#[test]
fn a_chain_of_idle_callbacks_takes_one_period_each() {
    let code = "let left = 3, last;
        requestIdleCallback(function again() {
            if (last) console.log(Math.round(performance.now() - last));
            last = performance.now();
            if (--left) requestIdleCallback(again);
        });";
    page(code, "").prints(&["50", "50"]).succeeds();
}

#[test]
fn timers_and_messages_count_towards_the_memory_limit() {
    let hogs = [
        "for (;;) setTimeout(Object, 1e6)",
        "const { port1, port2 } = new MessageChannel(); for (;;) port1.postMessage(0)",
        "const text = 'x'.repeat(1e6); for (;;) postMessage(text)",
    ];
    for hog in hogs {
        let scratch = Scratch::new().file("page.js", hog);
        scratch.run(&["page.js", "--memory-limit", "16MiB"]).reports("memory limit").exits(1);
    }
}

#[test]
fn a_closed_page_names_what_its_workers_left_undone() {
    let scratch = Scratch::new()
        .file("page.js", "new Worker('spins.js'); new Worker('ticks.js');")
        .file("spins.js", "for (;;) {}")
        .file("ticks.js", "setInterval(() => {}, 10);")
        .file("actions", "100ms close");
    scratch
        .run(&["page.js", "--input", "actions"])
        .reports("a busy worker from spins.js")
        .reports("setInterval from ticks.js:1");
}

#[test]
fn a_thrown_object_shows_what_it_holds() {
    let ran = browser("Promise.reject({ status: 404 });\nthrow { status: 500 };");
    ran.exits(1).reports("Uncaught { status: 500 }").reports("(in promise) { status: 404 }");
}

#[test]
fn module_syntax_in_a_classic_script_gets_a_hint() {
    browser("import a from './a.js';").exits(1).reports("`import` needs a module");
    browser("export const a = 1;").exits(1).reports("`export` needs a module");
    browser("const a = await 1;").exits(1).reports("`await` needs a module or an async function");
    assert!(!browser("const a = 1 1;").exits(1).stderr.contains("hint"));
}
