//! `--explain`, `--trace` and `--report`. The report's page is tested in `tests/browser`.

use std::collections::HashMap;
use std::{fs, thread};

use renderloop::event_loop::Clock;
use renderloop::host::{Host, Program};
use renderloop::renderer::{Options, Renderer};
use renderloop::script::Output;
use renderloop::trace::Tracer;
use renderloop::view::story::{Change, Queue};
use renderloop::view::{Journal, Story, timeline};
use serde_json::Value;

use crate::support::{PATIENCE, Ran, Running, Scratch, renderloop};

fn explained(host: &str, code: &str) -> Ran {
    Scratch::new().file("main.js", code).run(&["--host", host, "--explain", "main.js"])
}

/// The heading of each task and step, without its facts.
fn headings(ran: &Ran) -> Vec<&str> {
    let after_bullets = ran.stderr.lines().filter_map(|line| line.split_once(['●', '○']));
    after_bullets.filter_map(|(_, rest)| rest.trim().split(" · ").next()).collect()
}

fn story_of(code: &str) -> Story {
    let journal = Journal::default();
    let options = Options {
        host: Host::Browser,
        clock: Clock::Virtual,
        output: Output::capture().0,
        tracer: Tracer::new(journal.clone()).with_lines(),
        ..Options::new(Program::script(code))
    };
    assert_eq!(Renderer::start(options).unwrap().wait().code, 0);
    journal.story()
}

/// For each line that is printed, the stack, as `inner(a=1) < outer()`.
fn stacks(code: &str) -> Vec<String> {
    let story = story_of(code);
    let describe = |frame: usize| {
        let call = &story.frames[frame].call;
        let values: Vec<_> = call.values.iter().map(|(name, it)| format!("{name}={it}")).collect();
        format!("{}({})", call.function, values.join(", "))
    };
    let printing = story.steps.iter().filter(|step| matches!(step.change, Change::Printed(_)));
    let frames = |top| std::iter::successors(top, |frame: &usize| story.frames[*frame].caller);
    printing.map(|step| frames(step.frame).map(describe).collect::<Vec<_>>().join(" < ")).collect()
}

/// Asserts that a report changes nothing that the script prints, and returns that.
#[track_caller]
fn unchanged_by_a_report(name: &str, code: &str, args: &[&str]) -> Ran {
    let scratch = Scratch::new().file(name, code);
    let plain = scratch.run(&[args, &[name]].concat());
    let watched = scratch.run(&[args, &[name, "--report", "report.html"]].concat());
    assert_eq!((&watched.stdout, &watched.stderr), (&plain.stdout, &plain.stderr));
    assert_eq!(watched.code, plain.code);
    let page = fs::read_to_string(scratch.path("report.html")).unwrap();
    assert!(page.contains("\"(top level)\""), "the script got no probes");
    plain
}

#[test]
fn each_microtask_has_the_line_that_scheduled_it() {
    let code = "async function f() {
          console.log('f');
          const one = await 1;
          await new Promise((resolve) => {
            setTimeout(resolve, 5);
          });
        }
        f();
        Promise.reject(1)
          .catch(() => {});
        queueMicrotask(() => process.nextTick(() => {}));";
    let expected = [
        "main script",
        "await in f from main.js:3",
        "promise reaction from main.js:10",
        "queueMicrotask from main.js:11",
        "process.nextTick from main.js:11",
        "setTimeout from main.js:5",
        "await in f from main.js:4",
    ];
    let ran = explained("node", code);
    assert_eq!(headings(ran.prints(&["f"]))[..expected.len()], expected);
    ran.reports("timers phase · due after 5 ms").reports("log  f");
    ran.reports("why  the tick queue drains before the microtask queue");
}

#[test]
fn a_microtask_waits_from_when_it_was_queued() {
    let code =
        "Promise.resolve().then(() => {}); for (const end = Date.now() + 30; Date.now() < end; );";
    explained("node", code).reports("from main.js:1 · microtask queue · waited 30.0 ms");
}

#[test]
fn the_summary_names_long_tasks_late_timers_and_input_delay() {
    let code = "setTimeout(() => { for (const end = Date.now() + 80; Date.now() < end; ); }, 5);
        setTimeout(() => {}, 10);";
    Scratch::new()
        .file("main.js", code)
        .file("main.input", "20ms click body")
        .run(&["main.js", "--input", "main.input", "--explain"])
        .reports("long task    setTimeout from main.js:1 ran for ")
        .reports("late timer   setTimeout from main.js:2 was late by ")
        .reports("input delay  click waited ")
        .reports(", behind setTimeout from main.js:1");
    explained("browser", "setTimeout(() => {}, 10)")
        .reports("no long task, late timer or input delay");
}

#[test]
fn colour_follows_the_environment_and_a_script_cannot_add_its_own() {
    let code = r"({ async '\x1b[2J'() { await 0; console.log('\x1b]0;title\x07\r\u202e') } })['\x1b[2J']()";
    let stderr = |variable| {
        let mut command = renderloop(&["run", "--explain", "-e", code]);
        Running::start(command.env_remove("NO_COLOR").env(variable, "1")).finish().stderr
    };
    let (plain, coloured) = (stderr("NO_COLOR"), stderr("CLICOLOR_FORCE"));
    assert!(
        plain.contains(r"await in \u{1b}[2J") && plain.contains(r"\u{1b}]0;title\u{7}\r\u{202e}")
    );
    assert!(!plain.contains(['\x1b', '\x07', '\r', '\u{202e}']));
    let is_style =
        |rest: &str| rest.trim_start_matches(|c: char| "[;0123456789".contains(c)).starts_with('m');
    assert!(coloured.contains('\x1b') && coloured.split('\x1b').skip(1).all(is_style));
}

#[test]
fn a_trace_follows_a_message_across_processes() {
    let scratch = Scratch::new().file("main.js", "Promise.resolve().then(() => {})");
    scratch.run(&["main.js", "--peers", "processes", "--trace", "trace.json"]).succeeds();
    let events: Vec<Value> =
        serde_json::from_slice(&fs::read(scratch.path("trace.json")).unwrap()).unwrap();

    let threads: HashMap<_, _> = (events.iter().filter(|event| event["name"] == "thread_name"))
        .map(|event| (event["tid"].as_u64(), event["args"]["name"].as_str().unwrap()))
        .collect();
    let flow: Vec<_> =
        events.iter().filter(|it| it["cat"] == "flow" && it["name"] == "Navigate").collect();
    let hops: Vec<_> =
        flow.iter().map(|it| (it["ph"].as_str().unwrap(), threads[&it["tid"].as_u64()])).collect();
    assert_eq!(hops, [("s", "browser"), ("t", "renderer-io"), ("f", "renderer-main")]);
    assert!(flow.iter().all(|hop| hop["id"] == flow[0]["id"]));
    assert!(flow[0]["pid"] != flow[1]["pid"] && flow[1]["pid"] == flow[2]["pid"]);
    assert!(events.iter().any(|event| event["ph"] == "C" && event["args"]["ready"].is_u64()));

    let mut stacks = HashMap::<_, Vec<_>>::new();
    let mut is_nested = false;
    for event in &events {
        let stack = stacks.entry(event["tid"].as_u64()).or_default();
        match event["ph"].as_str().unwrap() {
            "B" => stack.push(event["name"].as_str().unwrap()),
            "E" => assert!(stack.pop().is_some()),
            "s" | "t" | "f" => assert!(!stack.is_empty(), "{event} lies outside any slice"),
            _ => {}
        }
        is_nested |= *stack == ["script", "promise reaction"];
    }
    assert!(is_nested && stacks.values().all(Vec::is_empty));
}

#[test]
fn the_trace_of_a_killed_run_lacks_only_its_bracket() {
    let scratch = Scratch::new().file("main.js", "console.log('spinning'); for (;;);");
    let mut running = scratch.start(&["run", "main.js", "--trace", "trace.json"]);
    running.wait_for("spinning");
    let read = || fs::read_to_string(scratch.path("trace.json")).unwrap();
    let is_written = |_| {
        read().contains("spinning") || {
            thread::sleep(PATIENCE / 6000);
            false
        }
    };
    assert!((0..6000).any(is_written));
    running.signal("KILL").finish();
    assert!(serde_json::from_str::<Vec<Value>>(&(read() + "]")).unwrap().len() > 5);
}

#[test]
fn a_view_that_cannot_be_written_stops_the_run_before_it_starts() {
    let scratch = Scratch::new().file("main.js", "console.log('ran')");
    for flag in ["--trace", "--report"] {
        scratch
            .run(&["main.js", flag, "./main.js"])
            .exits(2)
            .prints(&[])
            .reports("would overwrite");
        scratch.run(&["main.js", flag, "no/folder"]).exits(2).prints(&[]).reports("cannot write");
    }
    scratch.run(&["main.js", "--trace", "same", "--report", "same"]).exits(2);
    scratch.run(&["main.js"]).prints(&["ran"]);
}

#[test]
fn the_stack_follows_returns_throws_yields_and_awaits() {
    let code = "'use strict';
        const log = console.log;
        function thrower(a, { b }, ...c) { log(); throw 1; }
        function* numbers(n) { log(); yield n; log(); }
        async function waiter(w) { await 0; log(); }
        class A { constructor(x) { this.x = x; } get y() { log(); } }
        class B extends A { constructor(x) { super(x); log(); } }
        try { thrower(1, { b: 'two' }, 3n); } catch { log(); }
        const each = numbers(5);
        each.next(), waiter(null), log(), each.next();
        new B([1]).y;";
    let expected = [
        r#"thrower(a=1, b="two", c=[3n], this=undefined) < (top level)()"#,
        "(top level)()",
        "numbers(n=5, this=undefined) < (top level)()",
        "(top level)()",
        "numbers(n=5, this=undefined) < (top level)()",
        "constructor(x=[1]) < (top level)()",
        "y(this=B {x: Array(1)}) < (top level)()",
        "waiter(w=null, this=undefined)",
    ];
    assert_eq!(stacks(code), expected);
}

#[test]
fn a_preview_runs_no_getter_and_no_trap() {
    let code = "'use strict';
        const caught = () => console.log('caught');
        const proxy = new Proxy({}, new Proxy({}, { get: caught }));
        const sly = { get a() { caught() }, toString: caught, proxy, more: 1 };
        const named = Object.defineProperty(() => {}, 'name', { get: caught });
        (function show(a, b, c, d, e) { console.log(); })(proxy, sly, Object.create(proxy), named, Symbol('s'));";
    let expected = "show(a=Proxy, b={a: (…), toString: ƒ caught, proxy: Proxy, …}, c={}, \
        d=ƒ (anonymous), e=Symbol(s), this=undefined) < (top level)()";
    assert_eq!(stacks(code), [expected]);
}

#[test]
fn a_story_knows_each_queue_at_each_step() {
    let story = story_of(
        "requestAnimationFrame(() => {}); cancelAnimationFrame(requestAnimationFrame(() => {}));
        setTimeout(() => {}, 50); Promise.resolve().then(() => {}); console.log('now')",
    );
    let step = story.steps.iter().position(|step| step.change == Change::Printed(0)).unwrap();
    let waiting: Vec<_> = (story.waiting(story.steps[step].focus, step))
        .map(|stay| (stay.queue, story.works[stay.work].title()))
        .collect();
    let expected = [
        (Queue::FrameCallbacks, "requestAnimationFrame"),
        (Queue::Delayed, "setTimeout"),
        (Queue::Microtasks, "promise reaction"),
    ];
    assert_eq!(waiting, expected);

    let drawing = timeline(&story, 80);
    let row = |name| drawing.lines().find(|row| row.contains(name)).unwrap();
    assert!(row("browser (").contains('↑') && row("renderer-io").contains('◆'));
    assert!(row("renderer-main").contains('F') && row("renderer-main").contains('T'));
}

#[test]
fn a_full_journal_says_what_it_left_out() {
    let story = story_of("for (let i = 0; i < 20; i++) console.log('x'.repeat(1 << 20))");
    assert_eq!(story.logs.len(), 15);
    assert!(story.omission().unwrap().contains("were left out"));
}

#[test]
fn probes_are_hidden_from_errors_sources_and_globals() {
    let code = "const f = (a) => a.b.c, g = async (x) => 6/await x; class C { m(é) { if (é) return é; else é = 2 } }
        console.log(`${f}`, `${g}`, `${C}`, `${Math.max}`, `${Function.prototype.toString}`);
        console.log(Object.getOwnPropertyNames(globalThis).length, Object.keys(Function.prototype));
        try { 1; f({}); } catch (error) { console.log(error.stack); }
        with (new Proxy({}, { has: (_, name) => console.log(name) })) { Math; }
        try { Function.prototype.toString.call(1) } catch (error) { console.log(error.name) }
        setTimeout(() => { let a = 1; a++; missing(a); });";
    for host in ["browser", "node"] {
        unchanged_by_a_report("main.js", code, &["--host", host]).reports("main.js:7:");
    }
}

#[test]
fn scripts_that_share_a_line_keep_their_columns() {
    let page = "<b id=b onclick='1; null.x'></b><script>1; 2; b.click(); null.y</script><script>3; null.z</script>";
    unchanged_by_a_report("page.html", page, &[]).exits(1).reports("page.html:1:");
}

#[test]
fn probes_survive_code_without_semicolons() {
    let code = "#!/usr/bin/env node
        function* g() { 'use strict'
          yield
          [1].forEach(x => console.log(x, this))
          const f = () => yielded++
          ;[f].map(f)
        }
        let yielded = 0
        outer: for (const _ of g()) for (;;) if (yielded) break outer
        else continue outer
        do console.log(yielded)
        while (false)
        for (const [a, b = () => a] of [[2]]) switch (a) { case 2: console.log(b()) }
        export default await (async () => ({ a: 1 }))()
        export const { z } = { z: console.log('end') }";
    unchanged_by_a_report("main.mjs", code, &["--host", "node"]).prints(&[
        "1 undefined",
        "1",
        "2",
        "end",
    ]);
}

#[test]
fn probes_cost_no_virtual_time() {
    let code = "const twice = (x) => x > 3 ? x * 2 : x;
        function mix(i, { n }, k = 1) {
          if (i % 2) n++; else n--;
          const [a] = [n];
          if (i % 3) n++; else n--;
          for (const x of [a]) if (x) continue; else n += twice(x);
          try { return `${twice}`.length + n; } finally { k++; }
        }
        (async () => {
          for (let round = 0; round < 3; round++) {
            let calls = 0;
            for (const start = performance.now(); performance.now() - start < 10; calls++) mix(calls, await { n: 1 });
            console.log(calls, performance.now());
          }
        })();";
    unchanged_by_a_report("main.js", code, &["--host", "node"]).succeeds();
}
