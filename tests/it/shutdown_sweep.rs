//! `renderloop shutdown FILE`, and the same sweep for tasks in Rust.

use std::fs;
use std::time::Duration;

use renderloop::event_loop::ShutdownPolicy::{Drain, Immediate};
use renderloop::event_loop::{Context, Halt, Kind, Spec};
use renderloop::lab::shutdown::{Flaw, Place, Reach, Sweep};
use serde_json::{Value, json};

use crate::support::Scratch;

/// With time enough for every point, however busy the machine is.
fn sweep_by(ways: &str, scratch: &Scratch, args: &[&str]) -> Value {
    let patient = ["shutdown", "--json", "--budget", "1h", "--timeout", "1min", "--by", ways];
    let ran = scratch.start(&[&patient, args].concat()).finish();
    serde_json::from_str(&ran.succeeds().stdout).unwrap()
}

fn sweep(scratch: &Scratch, args: &[&str]) -> Value {
    sweep_by("close", scratch, args)
}

/// The words for the last point at which `way` loses it.
#[track_caller]
fn last_loss<'a>(findings: &'a Value, way: &str, kind: &str, what: &str) -> &'a str {
    let ranges = &entry(&findings["side_by_side"]["lost"], kind, what)["at"][way];
    let Some([.., last]) = ranges.as_array().map(Vec::as_slice) else { return "never" };
    findings["points"][last[1].as_u64().unwrap() as usize - 1]["what"].as_str().unwrap()
}

/// The entry in `list` whose description begins with `what`.
#[track_caller]
fn entry<'a>(list: &'a Value, kind: &str, what: &str) -> &'a Value {
    let is_it = |it: &&Value| it["kind"] == kind && it["what"].as_str().unwrap().starts_with(what);
    let entry = list.as_array().unwrap().iter().find(is_it);
    entry.unwrap_or_else(|| panic!("no {kind} {what:?} in {list:#}"))
}

/// Its stretches, by how many tasks had ended.
#[track_caller]
fn after<'a>(list: &'a Value, kind: &str, what: &str) -> &'a Value {
    &entry(list, kind, what)["after"]
}

/// The words for the first point at which `immediate` has it.
#[track_caller]
fn first_point<'a>(findings: &'a Value, list: &str, kind: &str, what: &str) -> &'a str {
    let number = entry(&findings[list], kind, what)["at"]["immediate"][0][0].as_u64().unwrap();
    findings["points"][number as usize - 1]["what"].as_str().unwrap()
}

fn loses_nothing(findings: &Value) -> bool {
    findings["runs"].as_array().unwrap().iter().all(|run| run["losses"] == 0)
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
    let up_to = |immediate, drain| json!({"immediate": [[0, immediate]], "drain": [[0, drain]]});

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
fn a_reload_loses_what_the_old_page_had_not_done_and_a_kill_its_last_events_too() {
    let page = "<button id=b></button><script>onpagehide = () => navigator.sendBeacon('/bye');
        setTimeout(() => { localStorage.a = 1; queueMicrotask(() => {}); setTimeout(() => {});
          localStorage.b = 2 }, 100)</script>";
    let scratch = Scratch::new().file("page.html", page).file("input", "50ms click #b");
    let findings = sweep_by("reload,kill", &scratch, &["page.html", "--input", "input"]);
    let last = |way, kind, what| last_loss(&findings, way, kind, what);
    // The fresh page would save again, and has no button for the rest of the input.
    assert!(last("reload", "storage", "set b").starts_with("after task"), "{findings:#}");
    assert_eq!(last("reload", "storage", "set b"), last("kill", "storage", "set a"));
    assert!(last("kill", "storage", "set b").contains("before it posts setTimeout"));
    assert_eq!(last("reload", "beacon", ""), "never");
    assert_eq!(
        last("kill", "beacon", ""),
        findings["points"].as_array().unwrap().last().unwrap()["what"]
    );
    assert!(!findings.to_string().contains("trouble"), "{findings:#}");
    assert_eq!((&findings["runs"], &findings["side_by_side"]["instead"]), (&json!([]), &json!([])));
}

#[test]
fn a_kill_stops_a_worker_at_its_point() {
    let worker = "setTimeout(() => {}); fetch('main.js', { method: 'POST' })";
    let scratch = Scratch::new().file("main.js", "new Worker('w.js')").file("w.js", worker);
    let findings = sweep_by("kill", &scratch, &["main.js"]);
    assert!(last_loss(&findings, "kill", "request", "POST").starts_with("in a task of worker-1"));
}

#[test]
fn an_iframe_of_another_site_has_points_and_losses_of_its_own() {
    let frame = "<script>onpagehide = () => navigator.sendBeacon('/bye');
        setTimeout(() => { localStorage.draft = 1 }, 300)</script>";
    let scratch = Scratch::new().file("page.html", "<iframe src=http://other.test/frame.html>");
    let args = ["page.html", "--site", "http://other.test=.", "--policy", "drain"];
    let findings = sweep_by("close,reload,kill", &scratch.file("frame.html", frame), &args);
    let points = findings["points"].as_array().unwrap();
    let [.., before_save, save] = &points[..] else { panic!("{findings:#}") };
    assert_eq!((&points[0]["site"], &save["site"]), (&json!("localhost"), &json!("other.test")));
    let last = |way, kind| last_loss(&findings, way, kind, "");
    assert!(last("drain", "storage").contains("other.test, before it posts setTimeout"));
    assert_eq!([last("reload", "storage"), last("kill", "storage")], [&before_save["what"]; 2]);
    assert_eq!(last("kill", "beacon"), save["what"]);
    assert!(last("reload", "beacon").contains("localhost"), "{findings:#}");
}

#[test]
fn a_tab_s_navigation_cuts_off_its_iframe_s_save() {
    let page = "<iframe srcdoc='<script>setTimeout(() => { localStorage.late = 1 }, 500)</script>'
        ></iframe><script>console.log(1); onload = () => { location = 'about:blank' }</script>";
    let scratch = Scratch::new().file("page.html", page);
    let findings = sweep_by("kill", &scratch, &["page.html", "--tabs"]);
    let last = findings["points"].as_array().unwrap().last().unwrap();
    assert_eq!(last_loss(&findings, "kill", "storage", "set late"), last["what"]);
}

#[test]
fn a_worker_s_messages_are_lost_in_both_directions() {
    let main = "const worker = new Worker('echo.js');\nworker.onmessage = () => {};\nworker.postMessage(1);";
    let scratch =
        Scratch::new().file("main.js", main).file("echo.js", "onmessage = () => postMessage(2)");
    let findings = sweep(&scratch, &["main.js"]);
    for thread in ["to worker-1", "to renderer-main"] {
        assert_eq!(entry(&findings["lost"], "message", thread)["at"]["immediate"][0][0], 1);
    }
    let points = findings["points"].to_string();
    assert!(
        points.contains("after a task of worker-1") && points.contains("in a task of worker-1")
    );
    assert_eq!(findings, sweep(&scratch, &["main.js"]));
}

#[test]
fn a_node_script_loses_its_buffers_and_changes_no_real_file() {
    let script = "const out = require('fs').createWriteStream('out.txt');
        out.write('one');
        setTimeout(() => out.end('two'), 5000);";
    let scratch = Scratch::new().file("job.cjs", script).file("out.txt", "mine");
    let findings = sweep(&scratch, &["job.cjs"]);
    assert_eq!(after(&findings["lost"], "unfinished", "3 bytes buffered")["immediate"][0][0], 0);
    assert_eq!(after(&findings["lost"], "file", "out.txt, 6 bytes: onetwo")["drain"][0][0], 0);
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
    let is_safe = |signal| loses_nothing(&sweep(&scratch, &["job.cjs", "--signal", signal]));
    assert!(is_safe("SIGTERM") && !is_safe("SIGINT"));
}

#[test]
fn a_signal_leaves_a_file_empty_or_cut_however_it_is_filled() {
    let saves = [
        "fs.writeFile('db.json', data, () => {})",
        "fs.writeFile('db.json', data, () => {}); process.exit()",
        "fs.writeFileSync('db.json', data)",
        "fs.promises.writeFile('db.json', data)",
        "fs.copyFile('new.json', 'db.json', () => {})",
        "fs.createWriteStream('db.json').end(data)",
        "new (require('worker_threads').Worker)(`require('fs').copyFileSync('new.json', 'db.json')`, { eval: true })",
    ];
    for save in saves {
        let script = format!("const fs = require('fs'), data = 'x'.repeat(16384); {save}");
        let scratch = Scratch::new().file("job.cjs", &script).file("db.json", "old");
        let scratch = scratch.file("new.json", "x".repeat(16384));
        let findings = sweep(&scratch, &["job.cjs", "--policy", "immediate"]);
        let (before, halfway) = ("before a write to db.json", "halfway through a write to db.json");
        assert_eq!(first_point(&findings, "lost", "cut", "db.json, left empty"), before, "{save}");
        assert_eq!(first_point(&findings, "lost", "cut", "db.json, cut off"), halfway, "{save}");
        assert_eq!(first_point(&findings, "instead", "file", "db.json, 8192 bytes"), halfway);
        entry(&findings["instead"], "file", "db.json, 0 bytes");
        assert_eq!(fs::read_to_string(scratch.path("db.json")).unwrap(), "old");
    }
}

#[test]
fn a_listener_or_a_rename_keeps_the_file_whole() {
    let save = "const fs = require('fs'), data = 'x'.repeat(16384);";
    let listens =
        format!("process.on('SIGTERM', () => {{}}); {save} fs.writeFile('db', data, () => {{}})");
    let renames = format!("{save} fs.writeFileSync('tmp', data); fs.renameSync('tmp', 'db')");
    let scratch = Scratch::new().file("listens.cjs", &listens).file("renames.cjs", &renames);
    assert!(loses_nothing(&sweep(&scratch, &["listens.cjs"])));
    let findings = sweep(&scratch, &["renames.cjs"]);
    assert_eq!(first_point(&findings, "instead", "file", "tmp, 16384"), "before rename of tmp");
    let instead = findings["instead"].as_array().unwrap();
    assert!(instead.iter().all(|it| it["what"].as_str().unwrap().starts_with("tmp")));
}

#[test]
fn a_listener_that_raises_its_signal_again_does_not_keep_the_file_whole() {
    let script = "process.once('SIGTERM', () => process.kill(process.pid));
        require('fs').writeFile('db', 'x'.repeat(16384), () => {})";
    let findings = sweep(&Scratch::new().file("job.cjs", script), &["job.cjs"]);
    assert!(after(&findings["lost"], "cut", "db, left empty")["immediate"].is_array());
}

#[test]
fn a_file_that_a_killed_script_leaves_out_of_place_is_a_loss() {
    let script = "const fs = require('fs');
        console.log('begun');
        fs.renameSync('db', 'aside');
        fs.renameSync('aside', 'db');";
    let scratch = Scratch::new().file("job.cjs", script).file("db", "old");
    let findings = sweep(&scratch, &["job.cjs", "--policy", "immediate"]);
    assert_eq!(first_point(&findings, "instead", "file", "db, removed"), "before rename of aside");
    assert!(
        findings["runs"][0]["losses"] == 0 && findings["runs"][1]["losses"] != 0,
        "{findings:#}"
    );
}

#[test]
fn a_killed_script_does_not_finish_its_task() {
    let script = "setTimeout(() => {}, 1); console.log('still here')";
    let findings = sweep(&Scratch::new().file("job.cjs", script), &["job.cjs"]);
    assert_eq!(entry(&findings["lost"], "output", "still")["at"], json!({"immediate": [[1, 1]]}));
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
    let scratch =
        Scratch::new().file("main.js", "console.log(1); onpagehide = () => { for (;;); }");
    let findings = sweep(&scratch, &["main.js", "--grace", "5ms", "--report", "out.html"]);
    assert!(after(&findings["lost"], "trouble", "a task was interrupted")["drain"].is_array());
    let page = fs::read_to_string(scratch.path("out.html")).unwrap();
    assert!(
        page.contains("What each way of stopping loses")
            && page.contains("immediate, ")
            && page.contains("left alone")
    );
}

#[test]
fn a_script_that_fails_by_itself_is_not_passed_off_as_safe() {
    const REFUSED_WHEN_STOPPED: &str = "console.log(1); setTimeout(() => {}, 9);
        process.on('SIGTERM', () => { try { require('child_process').execSync('true') } catch {} })";
    const SILENT_WORKER: &str = "new (require('worker_threads').Worker)('', { eval: true })";
    let cases: [(&[&str], _); 8] = [
        (&["--host", "node", "-e", SILENT_WORKER], "it has no effect"),
        (
            &["-e", "document.title; console.log(window.indexedDB)"],
            "it met what renderloop does not",
        ),
        (&["-e", "console.log(1); require('fs')"], "even left alone, it exits with 1"),
        (&["--host", "node", "-e", "missing()"], "even left alone, it exits with 1"),
        (&["-e", "setInterval(() => missing(console.log(1)))", "--tasks", "9"], "it fails even"),
        (&["-e", "for (;;);", "--timeout", "300ms", "--budget", "0s"], "it fails even"),
        (&["--host", "node", "-e", REFUSED_WHEN_STOPPED], "it met what renderloop does not"),
        (&["-e", "setTimeout(() => {})"], "it has no effect"),
    ];
    for (args, why) in cases {
        let ran = Scratch::new().start(&[&["shutdown"], args].concat()).finish();
        assert!(ran.stdout.starts_with(&format!("Not a pass: {why}")), "{}", ran.stdout);
        assert!(ran.code == Some(1) && !ran.stdout.contains("loses no effect"), "{}", ran.stdout);
    }
}

#[test]
fn an_uncaught_error_on_the_way_out_is_trouble_and_a_chosen_exit_code_is_not() {
    let findings = |host, code: &str| {
        sweep(&Scratch::new(), &["--host", host, "-e", &format!("console.log(1); {code}")])
    };
    let on_signal = |act| format!("process.on('SIGTERM', () => {act}); setTimeout(() => {{}}, 9)");
    for (host, code) in
        [("browser", "onpagehide = () => missing()"), ("node", &on_signal("missing()"))]
    {
        entry(&findings(host, code)["lost"], "trouble", "an error was not caught");
    }
    assert!(loses_nothing(&findings("node", &on_signal("process.exit(1)"))));
}

#[test]
fn a_cookie_can_be_lost() {
    let code = "setTimeout(() => document.cookie = 'draft=1; max-age=99', 5000)";
    entry(&sweep(&Scratch::new(), &["-e", code])["lost"], "storage", "cookie: draft=1");
}

#[test]
fn the_conclusion_speaks_only_of_the_order_and_the_points_that_were_tried() {
    let code = "console.log(1); setTimeout(() => {})";
    let ran = Scratch::new().start(&["shutdown", "-e", code, "--budget", "0s"]).finish();
    for words in [
        "In this order of tasks",
        "  reload loses",
        "  kill loses",
        "drain loses no effect at the points tried in 1.",
    ] {
        assert!(ran.stdout.contains(words), "{}", ran.stdout);
    }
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
    assert_eq!(findings.lost_after("saved", Immediate), [0, 1, 2]);
    assert_eq!(findings.lost_after("saved", Drain), [0, 1]);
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
    assert_eq!((&endless.reach, endless.closings.len()), (&Reach::MostTasks, 22));
    assert!(!endless.is_safe(Drain));
    assert_eq!(patient().tasks(|_, _| {}).points.len(), 1);
}

const SAVE: Spec = Spec::new(Kind::Task).blocking_shutdown();

#[test]
fn a_blocker_is_lost_if_the_quit_comes_before_it_is_posted() {
    let late = patient().tasks(|cx, notebook| {
        cx.post(Spec::default(), move |cx| _ = cx.post(SAVE, move |_| notebook.note("saved")));
    });
    let places = late.lost_at("saved", Immediate).into_iter().map(|at| late.points[at - 1].place);
    assert_eq!(places.collect::<Vec<_>>(), [Place::Start, Place::Post]);
    assert_eq!(late.lost_after("saved", Immediate), [0]);
    assert!(!late.is_safe(Immediate) && !late.is_safe(Drain));

    let early = patient().tasks(|cx, notebook| _ = cx.post(SAVE, move |_| notebook.note("saved")));
    assert!(early.is_safe(Immediate) && early.is_safe(Drain), "{early}");
    assert!(early.lost_after("saved", Immediate).is_empty());
    assert_eq!(early.lost_after("misspelt", Immediate), [0, 1]);
}

#[test]
fn a_worker_s_note_is_lost_until_the_worker_has_made_it() {
    let findings = patient().tasks(|cx, notebook| {
        let worker =
            cx.spawn_loop("saver".into(), 1 << 20, |event_loop| event_loop.run_to_completion());
        let (worker, main) = (worker.unwrap(), cx.handle().clone());
        let answer = move |_: &Context| _ = main.post_with(SAVE, move |_| notebook.note("saved"));
        worker.handle().post(|_| {}).unwrap();
        worker.handle().post(answer).unwrap();
        cx.set_state(std::rc::Rc::new(worker));
    });
    let lost = findings.lost_at("saved", Immediate).into_iter();
    let places: Vec<_> = lost.map(|at| findings.points[at - 1].place).collect();
    assert_eq!(places, [Place::Start, Place::Worker, Place::Post], "{findings}");
}

#[test]
fn tasks_that_note_nothing_fail_or_differ_between_runs_are_not_safe() {
    let silent = patient().tasks(|cx, _| _ = cx.post(SAVE, |_| {}));
    assert_eq!((silent.flaw, silent.is_safe(Drain)), (Some(Flaw::NoEffect), false));

    let failing = patient().tasks(|cx, notebook| {
        notebook.note("saved");
        cx.post(SAVE, |cx| cx.halt(Halt::Exit(3)));
    });
    assert_eq!((failing.flaw, failing.is_safe(Drain)), (Some(Flaw::FailsAlone), false));

    let mut tasks = 3;
    let fickle = patient().tasks(|cx, notebook| {
        notebook.note("saved");
        (0..std::mem::take(&mut tasks)).for_each(|_| _ = cx.post(SAVE, |_| {}));
    });
    assert!(!fickle.is_safe(Drain) && fickle.to_string().contains("the run differed"), "{fickle}");
}
