//! No output costs the user a file: not an input, however late it is loaded, and not an earlier result.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Scratch, renderloop, wait_until};

/// As a script it does nothing, and as JSON it is an empty storage.
const PRECIOUS: &str = "{ }";
const FOREIGN: &str = "would overwrite a file that is no earlier trace or report";
const USED: &str = "would overwrite a file that the run used";

fn read(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

fn names(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A folder with an earlier trace in it, and that trace's text.
fn with_trace(name: &str) -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.run(&["-e", "1", "--trace", name]).succeeds();
    let text = read(&scratch, name);
    (scratch, text)
}

/// Runs the command, whose last word is a flag for an output, with that output named as the script's input is.
#[track_caller]
fn assert_spares(script: (&str, &str), command: &[&str]) {
    // Anything else in a trace's or a report's place would be refused before the run.
    let content = if command.contains(&"--storage") { PRECIOUS } else { "" };
    let scratch = Scratch::new().file("lib.js", content).file(script.0, script.1);
    fs::hard_link(scratch.path("lib.js"), scratch.path("other-name")).unwrap();
    let before = names(&scratch);
    scratch.start(&[command, &["other-name", script.0]].concat()).finish().reports(USED).exits(2);
    assert_eq!((read(&scratch, "other-name").as_str(), names(&scratch)), (content, before));
}

#[test]
fn a_file_that_a_page_loads_is_spared() {
    let loaders = [
        ("main.html", "<script src=lib.js></script><script>localStorage.a = 1</script>"),
        ("main.mjs", "import './lib.js'; localStorage.a = 1"),
        ("main.js", "new Worker('lib.js'); localStorage.a = 1"),
        ("main.js", "fetch('lib.js'); localStorage.a = 1"),
        (
            "main.js",
            "const r = new XMLHttpRequest(); r.open('GET', 'lib.js', false); r.send(); localStorage.a = 1",
        ),
    ];
    for script in loaders {
        for flag in ["--trace", "--report", "--storage"] {
            assert_spares(script, &["run", "--clock", "virtual", flag]);
        }
    }
    assert_spares(loaders[0], &["run", "--peers", "processes", "--storage"]);
    assert_spares(loaders[0], &["run", "--peers", "processes", "--trace"]);
    assert_spares(loaders[0], &["shutdown", "--report"]);
}

#[test]
fn a_file_that_a_node_script_opens_is_spared() {
    for code in [
        "require('./lib.js')",
        "import('./lib.js')",
        "new (require('worker_threads').Worker)('./lib.js')",
        "const path = process.cwd(); process.chdir('/'); require('fs').readFile(`${path}/lib.js`, () => {})",
    ] {
        assert_spares(("main.cjs", code), &["run", "--trace"]);
        assert_spares(("main.cjs", code), &["shutdown", "--report"]);
    }
}

#[test]
fn a_file_that_the_script_makes_is_spared() {
    for code in [
        "fs.writeFileSync('out', 'mine')",
        "fs.appendFile('out', 'mine', () => {})",
        "fs.createWriteStream('out', { flags: 'wx' }).end('mine')",
        "fs.existsSync('out') || fs.writeFileSync('out', 'mine')",
        "fs.readdirSync('.').includes('out') || fs.writeFileSync('out', 'mine')",
        "fs.renameSync('source', 'out')",
        "fs.copyFileSync('source', 'out')",
        "fs.linkSync('source', 'out')",
        "require('child_process').execSync('cat source >> out')",
    ] {
        for flag in ["--trace", "--report"] {
            let code = format!("const fs = require('fs'); {code}");
            let scratch = Scratch::new().file("source", "mine");
            let ran = scratch.start(&["run", "--host", "node", "-e", &code, flag, "out"]).finish();
            ran.reports(USED).exits(2);
            assert_eq!(read(&scratch, "out"), "mine", "{flag}, {code}");
            assert!(!names(&scratch).concat().contains("partial"));
        }
    }
}

#[test]
fn a_trace_that_made_way_takes_its_place_in_the_end() {
    let code = "console.log(require('fs').existsSync('out'))";
    let scratch = Scratch::new();
    scratch.run(&["--host", "node", "-e", code, "--trace", "out"]).prints(&["false"]).succeeds();
    serde_json::from_str::<serde_json::Value>(&read(&scratch, "out")).unwrap();
    assert_eq!(names(&scratch), ["out"]);
}

#[test]
fn an_empty_file_that_a_child_process_fills_is_spared() {
    let code = "require('child_process').execSync('printf mine > out')";
    let scratch = Scratch::new().file("main.cjs", code).file("out", "");
    scratch.start(&["run", "main.cjs", "--trace", "out"]).finish().reports(USED).exits(2);
    assert_eq!(read(&scratch, "out"), "mine");
}

#[test]
fn every_command_replaces_only_an_empty_file_or_an_earlier_output() {
    let users = [
        "console.log(1)",
        "[\n]\n",
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=x><title>Mine</title>",
    ];
    for command in [
        "run -e console.log(1) --trace",
        "run -e console.log(1) --report",
        "demo puzzle-1 --trace",
        "demo puzzle-1 --report",
        "shutdown -e console.log(1) --report",
        "shutdown --trials 1 --fault none --report",
        "stress --queue locked --producers 1 --messages 100 --report",
    ] {
        let command: Vec<_> = command.split(' ').chain(["out"]).collect();
        for content in users {
            let scratch = Scratch::new().file("out", content);
            scratch.start(&command).finish().prints(&[]).reports(FOREIGN).exits(2);
            assert_eq!(read(&scratch, "out"), content);
        }
        let scratch = Scratch::new().file("out", "");
        for _ in 0..2 {
            scratch.start(&command).finish().exits(0);
            assert_ne!(read(&scratch, "out"), "");
        }
    }
}

#[test]
fn named_inputs_and_stdin_are_refused_before_the_run() {
    let scratch = Scratch::new().file("main.js", PRECIOUS);
    scratch.run(&["main.js", "--storage", "main.js"]).reports("would overwrite main.js").exits(2);
    scratch
        .run(&["main.js", "--storage", "new", "--trace", "./new"])
        .reports("would overwrite new");
    let mut command = renderloop(&["run", "--trace", scratch.path("main.js").to_str().unwrap()]);
    let status =
        command.stdin(fs::File::open(scratch.path("main.js")).unwrap()).output().unwrap().status;
    assert_eq!((status.code(), read(&scratch, "main.js").as_str()), (Some(2), PRECIOUS));
}

#[test]
fn a_run_that_does_not_start_changes_nothing() {
    let (scratch, earlier) = with_trace("old");
    for (trace, report) in [("old", "new"), ("new", "old")] {
        scratch
            .run(&["-e", "1", "--root", "missing", "--trace", trace, "--report", report])
            .exits(2);
        assert_eq!((read(&scratch, "old").as_str(), names(&scratch).len()), (&*earlier, 1));
    }
}

#[test]
fn a_killed_run_leaves_its_trace_beside_an_earlier_one() {
    let (scratch, earlier) = with_trace("trace");
    let code = "console.log('up'); setInterval(() => {}, 1e6)";
    let mut running = scratch.start(&["run", "-e", code, "--trace", "trace"]);
    let partial = format!("trace.{}.partial", running.wait_for("up").pid());
    wait_until("the trace has events", || read(&scratch, &partial).contains("setInterval"));
    running.signal("KILL").finish();
    serde_json::from_str::<serde_json::Value>(&(read(&scratch, &partial) + "]")).unwrap();
    assert_eq!(read(&scratch, "trace"), earlier);
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let scratch = Scratch::new().file("real", "{}");
    fs::set_permissions(scratch.path("real"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real", scratch.path("link")).unwrap();
    scratch.run(&["-e", "localStorage.key = 'value'", "--storage", "link"]).succeeds();
    assert!(read(&scratch, "real").contains("value") && scratch.path("link").is_symlink());
    assert_eq!(fs::metadata(scratch.path("real")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_report_can_follow_the_script_on_stdout() {
    let scratch = Scratch::new();
    let mut command = renderloop(&["run", "-e", "console.log('first')", "--report", "/dev/stdout"]);
    assert!(
        command.stdout(fs::File::create(scratch.path("out")).unwrap()).status().unwrap().success()
    );
    assert!(read(&scratch, "out").starts_with("first\n<!"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_every_command() {
    for flag in ["--trace", "--report"] {
        Scratch::new().run(&["-e", "1", flag, "/dev/full"]).reports("No space left").exits(2);
    }
    for command in ["demo", "compare -e 1", "explore -e 1", "shutdown -e 1", "completions bash"] {
        let mut command = renderloop(&command.split(' ').collect::<Vec<_>>());
        let ran = command.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(ran.status.code(), Some(2), "{command:?}");
    }
}
