//! A verdict counts all that a program leaves behind, and never passes a run that met something unsupported.

use renderloop::event_loop::Clock;
use renderloop::host::{Access, Host, Program};
use renderloop::renderer::{Options, Renderer};
use renderloop::script::Output;
use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

/// Calls `first` and `second` in either order, on Node.
const NODE_RACE: &str = "setTimeout(first); setImmediate(second);";
/// The same in a page.
const PAGE_RACE: &str = "setTimeout(first, 3); setTimeout(second, 1);";

fn explore(scratch: &Scratch, arguments: &[&str]) -> Ran {
    scratch.start(&[&["explore", "--check", "--budget", "10min"], arguments].concat()).finish()
}

fn explore_file(name: &str, code: &str) -> Ran {
    explore(&Scratch::new().file(name, code), &[name])
}

fn outcomes(scratch: &Scratch, name: &str) -> Vec<Value> {
    let json: Value = serde_json::from_str(&explore(scratch, &[name, "--json"]).stdout).unwrap();
    assert_eq!(json["complete"], true, "{json:#}");
    json["outcomes"].as_array().unwrap().clone()
}

/// A program in which `step`, a function of one letter, runs for `a` and for `b` in either order.
fn race(race: &str, step: &str) -> String {
    format!("const step = {step}, first = () => step('a'), second = () => step('b'); {race}")
}

fn page(step: &str) -> String {
    let body = "<p id=out></p><input id=field><input type=checkbox id=box><select id=list><option>a<option>b</select>";
    format!("<!doctype html>{body}<script>{}</script>", race(PAGE_RACE, step))
}

#[track_caller]
fn differs_in(name: &str, code: &str, part: &str, either: &str) {
    let outcomes = outcomes(&Scratch::new().file(name, code), name);
    let [usual, other] = &outcomes[..] else { panic!("{code}: {outcomes:#?}") };
    assert_eq!((&usual["usual"], &other["usual"]), (&json!(true), &json!(false)));
    let difference = &other["differences"][0];
    assert_eq!(difference["part"], part, "{code}");
    let lines = difference["lines"].as_array().unwrap();
    assert!(lines.iter().any(|line| line.as_str().unwrap()[2..] == *either), "{code}: {lines:?}");
}

#[test]
fn each_part_of_a_page_is_an_outcome() {
    for (step, part, either) in [
        ("(x) => out.textContent = x", "document", "<p id=\"out\">a</p>"),
        ("(x) => field.value = x", "form fields", "input#field: \"a\""),
        ("(x) => box.checked = x == 'a'", "form fields", "input#box: checked"),
        ("(x) => list.value = x", "form fields", "select#list: option 2"),
        ("(x) => localStorage.k = x", "localStorage", "\"k\": \"a\""),
        ("(x) => sessionStorage.k = x", "sessionStorage", "\"k\": \"a\""),
        ("(x) => document.cookie = `k=${x}`", "cookies", "k=a"),
        ("(x) => history.pushState(0, '', `/${x}`)", "location", "http://localhost/a"),
    ] {
        differs_in("page.html", &page(step), part, either);
    }
}

#[test]
fn stderr_and_files_are_outcomes() {
    for (step, part, either) in [
        ("(x) => globalThis.said ??= console.error(x) ?? 1", "stderr", "a"),
        ("(x) => console[x == 'a' ? 'log' : 'error']('x')", "order of stdout and stderr", ""),
        ("(x) => require('fs').writeFileSync('out', x)", "file out", "a"),
        (
            "(x) => require('fs').writeFileSync('out', 'x'.repeat(500) + x)",
            "file out",
            &format!("…{}a", "x".repeat(99)),
        ),
        (r"(x) => require('fs').writeFileSync('out', '\x1b[2J' + x)", "file out", r"\u{1b}[2Ja"),
    ] {
        let code = race(NODE_RACE, step);
        match either {
            "" => assert!(explore_file("main.cjs", &code).exits(1).stdout.contains(part)),
            _ => differs_in("main.cjs", &code, part, either),
        }
    }
    for step in [
        "(x) => require('fs').writeFileSync('out', Buffer.from([x == 'a' ? 254 : 255]))",
        "(x) => process.stdout.write(Buffer.from([x == 'a' ? 254 : 255]))",
    ] {
        explore_file("main.cjs", &race(NODE_RACE, step)).exits(1).reports("more than one outcome");
    }
}

#[test]
fn a_race_that_leaves_the_same_is_proved() {
    explore_file("page.html", &page("(x) => { localStorage[x] = 1; out.append('.') }")).succeeds();
    let looks = race(PAGE_RACE, "(x) => globalThis.seen ??= x == 'a' && document.body");
    explore_file("main.js", &looks).succeeds();
    for step in [
        "(x) => require('fs').writeFileSync(x, x)",
        "(x) => globalThis.seen ??= x == 'a' && !require('fs').writeFileSync('kept', 'same')",
        "() => process.emitWarning('the process id is no outcome')",
    ] {
        let scratch = Scratch::new().file("main.cjs", race(NODE_RACE, step)).file("kept", "same");
        explore(&scratch, &["main.cjs", "--jobs", "2"]).succeeds();
    }
}

#[test]
fn a_test_report_has_no_durations_and_its_failure_comes_first() {
    let test = |body: &str| format!("require('node:test').test('order', async () => {{ {body} }})");
    let steady = test("await new Promise((done) => setTimeout(done, 5))");
    explore_file("main.cjs", &steady).succeeds();
    let scratch = Scratch::new().file("main.cjs", steady);
    assert!(scratch.run(&["main.cjs"]).stdout.contains("duration_ms"));

    let flaky = test(
        "const late = new Promise((done) => setTimeout(done, 50, 'late'));
         if (await Promise.race([late, require('fs/promises').stat('.')]) == 'late') throw Error('late');",
    );
    let report = explore_file("main.cjs", &flaky).stdout;
    assert!(report.starts_with("Outcome 1: departs at line 1, exit 1\n  > ✖ order\n"), "{report}");
    assert!(report.contains("Outcome 2: the usual one\n"), "{report}");
    assert!(
        report.contains("2 outcomes: the order is not guaranteed. The program fails in 1 of them.")
    );
}

#[test]
fn a_program_that_always_fails_is_not_called_guaranteed() {
    let report = explore_file("main.cjs", "misspelt()").stdout;
    assert!(
        report.contains("\nThe program fails in its only order, with exit code 1.\n"),
        "{report}"
    );
    assert!(!report.contains("guaranteed"), "{report}");
}

/// Both outcomes have the same stdout, and the longer timer makes the token's delay too short.
#[test]
fn a_renewed_token_keeps_to_its_own_outcome() {
    let code = "setTimeout(console.error, require('./delay.js'), 'timer'); setImmediate(console.error, 'immediate');";
    let scratch = Scratch::new().file("main.cjs", code).file("delay.js", "module.exports = 2;");
    let found = outcomes(&scratch, "main.cjs");
    assert_eq!(found.len(), 2);
    let scratch = scratch.file("delay.js", "module.exports = 6;");
    for outcome in found {
        let ran = scratch
            .start(&["run", "main.cjs", "--replay", outcome["replay"].as_str().unwrap()])
            .finish();
        assert_eq!(outcome["stderr"], ran.stderr);
    }
}

fn unsupported(host: Host, code: &str) -> Vec<String> {
    let (output, _) = Output::capture();
    let base = Options::new(Program::script(&format!("try {{ {code} }} catch {{}}")));
    let options = Options { host, output, clock: Clock::Virtual, access: Access::Overlay, ..base };
    Renderer::start(options).unwrap().wait().unsupported
}

#[test]
fn a_refusal_is_recorded_though_the_script_catches_it() {
    let own_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = own_port.local_addr().unwrap().port();
    for (host, code, named) in [
        (Host::Node, "require('fs').watch('.')", "fs.watch"),
        (Host::Node, "require('child_process').execSync('true')", "Starting a process"),
        (
            Host::Node,
            &*format!("require('net').connect({port}, '127.0.0.1').on('error', () => {{}})"),
            "only the servers",
        ),
        (
            Host::Node,
            "new (require('worker_threads').Worker)('Intl', { eval: true }).on('error', () => {})",
            "global Intl",
        ),
        (Host::Node, "globalThis.Intl.DateTimeFormat()", "global Intl"),
        (
            Host::Node,
            "const { WebAssembly: wasm } = globalThis;\nwasm.compile()",
            "global WebAssembly",
        ),
        (Host::Node, "Error.stackTraceLimit = 0; new globalThis.Headers()", "global Headers"),
        (Host::Browser, "indexedDB.open('a')", "global indexedDB"),
        (Host::Browser, "new window.ResizeObserver(() => {})", "global ResizeObserver"),
        (
            Host::Browser,
            "const Audio = window.AudioContext || window.webkitAudioContext;\nnew Audio()",
            "global AudioContext",
        ),
        (Host::Browser, "if (!self['matchMedia']('print').matches);", "global matchMedia"),
        (Host::Browser, "document.body.attachShadow({ mode: 'open' })", "attachShadow"),
        (Host::Browser, "navigator.clipboard.writeText('a')", "navigator.clipboard"),
        (
            Host::Browser,
            "const { storage } = window.navigator;\nstorage.estimate()",
            "navigator.storage",
        ),
        (Host::Browser, "document.startViewTransition(() => {})", "document.startViewTransition"),
        (
            Host::Browser,
            "document.querySelector('body').computedStyleMap()",
            "Element.prototype.computedStyleMap",
        ),
        (Host::Browser, "Atomics.waitAsync()", "Atomics.waitAsync"),
        (Host::Browser, "document.body.offsetWidth", "no layout"),
        (Host::Browser, "confirm('sure?')", "dismissed"),
        (Host::Browser, "location.href = 'http://other.test/'", "another site"),
        (Host::Browser, "fetch('/data').catch(() => {})", "cannot load"),
        (Host::Browser, "new WebSocket('ws://localhost/')", "no server"),
    ] {
        let notes = unsupported(host, code);
        assert!(matches!(&notes[..], [only] if only.contains(named)), "{code}: {notes:?}");
    }
}

#[test]
fn a_test_for_a_global_or_a_real_error_is_not_recorded() {
    for (host, code) in [
        (
            Host::Browser,
            "typeof indexedDB; 'indexedDB' in window; window.indexedDB && indexedDB.open('a')",
        ),
        (
            Host::Browser,
            "window.indexedDB?.open('a'); window.matchMedia?.('print'); if (self.caches) caches.keys()",
        ),
        (Host::Browser, "window.matchMedia ??= () => null; window.matchMedia('print').matches"),
        (Host::Browser, "misspelt()"),
        (Host::Browser, "navigator.clipboard?.writeText('a'); document.startViewTransition?.()"),
        (Host::Browser, "document.body.misspelt()"),
        (Host::Browser, "const reply = {}; reply.error.message"),
        (Host::Browser, "const user = {}; user.permissions.includes('a')"),
        (Host::Browser, "process.exit()"),
        (Host::Browser, "fetch('data:').catch(() => {})"),
        (Host::Node, "document.title"),
        (Host::Node, "require('fs').readFileSync('missing')"),
        (Host::Node10, "WebSocket"),
    ] {
        assert_eq!(unsupported(host, code), [""; 0], "{code}");
    }
}

#[test]
fn a_verdict_begins_with_what_is_unsupported() {
    let rare = race(NODE_RACE, "(x) => { try { globalThis.seen ??= x == 'b' && Intl } catch {} }");
    let ran = explore_file("main.cjs", &rare);
    ran.exits(1).reports("refuses, skips or only approximates");
    assert!(ran.stdout.contains("\n\nNot proved: renderloop lacks the global Intl.\n"), "{ran:?}");
    assert!(!ran.stdout.contains("guaranteed"), "{ran:?}");

    let scratch =
        Scratch::new().file("spin.js", "for (;;);").file("main.js", "try { Intl } catch {}");
    let report = explore(&scratch, &["spin.js", "--spin", "5ms"]).stdout;
    assert!(
        report.contains("Not proved: renderloop stopped the run: a task was still computing"),
        "{report}"
    );
    let report = scratch.start(&["compare", "main.js"]).finish().stdout;
    assert!(
        report.contains(
            "\nNot a true comparison: renderloop lacks the global Intl (browser, node, node10).\n"
        ),
        "{report}"
    );
}

#[test]
fn a_page_may_test_for_a_missing_global_but_not_compute_with_it() {
    let explore = |code: &str| explore_file("page.html", &format!("<script>{code}</script>"));
    let uses = "if (window.outerWidth > 600) document.title = 'wide';
                console.log(window.screen);
                document.title = `${self.screenX}`;";
    let report = explore(uses).stdout;
    for name in ["outerWidth", "screen", "screenX"] {
        assert!(report.contains(&format!("renderloop lacks the global {name}.")), "{report}");
    }
    let tests =
        "console.log(window.outerWidth && window.outerWidth > 600, typeof screen, window.mine + 1);
                 if ('screenX' in window && window.screenX > 0 || window.screenY === undefined);
                 if (window.caches) console.log(window.caches);
                 (window.webkitURL || window.URL).canParse('/');";
    explore(tests).succeeds();
}

#[test]
fn compare_sees_more_than_stdout() {
    let code = "const log = (x) => typeof require == 'function' && require('fs').appendFileSync('log', `${x}\\n`);
                for (const n of [1, 2]) setTimeout(() => { log(n); Promise.resolve('then').then(log) })";
    let report =
        Scratch::new().file("main.js", code).start(&["compare", "main.js"]).finish().stdout;
    for part in [
        "but their outcomes differ.",
        "node and node10 differ in: file log.",
        "  file log\n    - (none)\n    + 1\n",
    ] {
        assert!(report.contains(part), "{part:?} is not in {report}");
    }
}
