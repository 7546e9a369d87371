//! `renderloop shutdown FILE`, and the same sweep for tasks in Rust.

use std::fs;
use std::time::Duration;

use renderloop::event_loop::ShutdownPolicy::{Drain, Immediate};
use renderloop::event_loop::{Context, Spec};
use renderloop::lab::shutdown::{Reach, Sweep};
use serde_json::{Value, json};

use crate::support::Scratch;

/// With time enough for every boundary, however busy the machine is.
fn sweep(scratch: &Scratch, args: &[&str]) -> Value {
    let all = [&["shutdown", "--json", "--budget", "1h", "--timeout", "1min"], args].concat();
    serde_json::from_str(&scratch.start(&all).finish().succeeds().stdout).unwrap()
}

/// The boundaries of the entry in `list` whose description begins with `what`.
#[track_caller]
fn after<'a>(list: &'a Value, kind: &str, what: &str) -> &'a Value {
    let is_it = |it: &&Value| it["kind"] == kind && it["what"].as_str().unwrap().starts_with(what);
    let entry = list.as_array().unwrap().iter().find(is_it);
    &entry.unwrap_or_else(|| panic!("no {kind} {what:?} in {list:#}"))["after"]
}

const EDITOR: &str = "let edits = 0;
    onpagehide = () => navigator.sendBeacon('https://stats.test/', `${edits} edits`);
    setTimeout(() => {
      edits++;
      setTimeout(() => localStorage.setItem('draft', 'text'), 300);
      setTimeout(() => fetch('main.js', { method: 'POST', body: 'text' }), 5000);
      console.log('edited');
    }, 2000);";

#[test]
fn a_page_loses_each_effect_up_to_the_task_that_has_it() {
    let scratch = Scratch::new().file("main.js", EDITOR);
    let findings = sweep(&scratch, &["main.js"]);
    let tasks = findings["tasks"].as_array().unwrap();
    let before = |line| tasks.iter().position(|it| it.as_str().unwrap().contains(line)).unwrap();
    let [edit, save, post] = ["main.js:3:", "main.js:5:", "main.js:6:"].map(before);
    let up_to = |immediate, drain| json!({"immediate": [[1, immediate]], "drain": [[1, drain]]});

    let (lost, instead) = (&findings["lost"], &findings["instead"]);
    assert_eq!(after(lost, "output", "edited"), &up_to(edit, edit));
    assert_eq!(after(lost, "storage", "set draft: text"), &up_to(save, edit));
    assert_eq!(after(lost, "request", "POST http://localhost/main.js: text"), &up_to(post, post));
    assert_eq!(after(lost, "beacon", "https://stats.test/: 1 edits"), &up_to(edit, edit));
    assert_eq!(after(instead, "beacon", "https://stats.test/: 0 edits"), &up_to(edit, edit));
    assert_eq!((&findings["complete"], &findings["reach"]), (&json!(true), &json!("end")));
    assert_eq!(findings, sweep(&scratch, &["main.js", "--peers", "processes"]));
}

#[test]
fn a_worker_s_messages_are_lost_in_both_directions() {
    let main = "const worker = new Worker('echo.js');\nworker.onmessage = () => {};\nworker.postMessage(1);";
    let scratch =
        Scratch::new().file("main.js", main).file("echo.js", "onmessage = () => postMessage(2)");
    let findings = sweep(&scratch, &["main.js"]);
    for thread in ["to worker-1", "to renderer-main"] {
        assert_eq!(after(&findings["lost"], "message", thread)["immediate"][0][0], 1);
    }
}

#[test]
fn a_node_script_loses_its_buffers_and_changes_no_real_file() {
    let script = "const out = require('fs').createWriteStream('out.txt');
        out.write('one');
        setTimeout(() => out.end('two'), 5000);";
    let scratch = Scratch::new().file("job.cjs", script).file("out.txt", "mine");
    let findings = sweep(&scratch, &["job.cjs"]);
    assert_eq!(after(&findings["lost"], "unfinished", "3 bytes buffered")["immediate"][0][0], 1);
    assert_eq!(after(&findings["lost"], "file", "out.txt, 6 bytes: onetwo")["drain"][0][0], 1);
    assert!(after(&findings["instead"], "file", "out.txt, 3 bytes: one")["immediate"].is_array());
    assert_eq!(fs::read_to_string(scratch.path("out.txt")).unwrap(), "mine");
}

#[test]
fn a_node_script_that_listens_for_the_signal_can_save_itself() {
    let script =
        "const save = () => (require('fs').writeFileSync('out.txt', 'all'), process.exit());
        process.on('SIGTERM', save);
        setTimeout(save, 5000);";
    let scratch = Scratch::new().file("job.cjs", script);
    let loses_nothing = |signal| {
        let findings = sweep(&scratch, &["job.cjs", "--signal", signal]);
        findings["runs"].as_array().unwrap().iter().all(|run| run["losses"] == 0)
    };
    assert!(loses_nothing("SIGTERM") && !loses_nothing("SIGINT"));
}

#[test]
fn an_endless_page_is_followed_to_a_bound_and_a_spent_budget_is_admitted() {
    let endless = ["shutdown", "-e", "setInterval(console.log, 5, '\\x1b[31m')", "--tasks", "20"];
    let ran = Scratch::new().start(&[&endless[..], &["--budget", "0s"]].concat()).finish();
    let text = &ran.succeeds().stdout;
    assert!(text.contains("Only the first 20 tasks") && text.contains("Incomplete"), "{text}");
    assert!(text.contains("\\u{1b}[31m") && !text.contains('\x1b'), "{text}");
}

#[test]
fn a_farewell_that_spins_is_trouble_and_the_report_shows_the_runs() {
    let scratch = Scratch::new().file("main.js", "onpagehide = () => { for (;;); }");
    let findings = sweep(&scratch, &["main.js", "--grace", "5ms", "--report", "out.html"]);
    assert!(after(&findings["lost"], "trouble", "a task was interrupted")["drain"].is_array());
    let page = fs::read_to_string(scratch.path("out.html")).unwrap();
    assert!(page.contains("immediate, after task 1") && page.contains("left alone"));
}

#[test]
fn a_script_that_fails_by_itself_is_not_passed_off_as_safe() {
    let ran = Scratch::new().start(&["shutdown", "-e", "require('fs')"]).finish();
    assert!(ran.succeeds().stdout.contains("Even left alone, it exits with 1"));
}

fn patient() -> Sweep {
    Sweep { budget: Duration::MAX, timeout: Duration::MAX, ..Sweep::default() }
}

#[test]
fn a_drain_does_not_save_work_that_has_yet_to_be_posted() {
    let findings = patient().tasks(|cx, notebook| {
        cx.post(Spec::default(), |_| {});
        cx.post(Spec::default(), |cx| {
            _ = cx.post(Spec::default(), move |_| notebook.note("saved"))
        });
    });
    assert_eq!(findings.lost_after("saved", Immediate), [1, 2]);
    assert_eq!(findings.lost_after("saved", Drain), [1]);
    let first_drain = findings.closings.iter().find(|it| it.policy == Drain).unwrap();
    assert_eq!((first_drain.ledger.ran, first_drain.ledger.refused), (2, 1));
    assert!(!findings.is_safe(Drain));
}

#[test]
fn tasks_that_never_end_or_never_begin_are_swept_too() {
    fn again(cx: &Context) {
        cx.post(Spec::default(), again);
    }
    let endless = Sweep { most_tasks: 5, ..patient() }.tasks(|cx, _| again(cx));
    assert_eq!((&endless.reach, endless.closings.len()), (&Reach::MostTasks, 10));
    assert!(!endless.is_safe(Drain));
    assert!(patient().tasks(|_, _| {}).closings.is_empty());
}
