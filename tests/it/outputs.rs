//! No output costs the user a file: not an input, however late it is loaded, and not an earlier result.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Scratch, renderloop, wait_until};

/// As a script it does nothing, and as JSON it is an empty storage.
const PRECIOUS: &str = "{ }";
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

/// Runs the command, whose last word is a flag for an output, with that output named as the script's input is.
#[track_caller]
fn assert_spares(script: (&str, &str), command: &[&str]) {
    let scratch = Scratch::new().file("lib.js", PRECIOUS).file(script.0, script.1);
    fs::hard_link(scratch.path("lib.js"), scratch.path("other-name")).unwrap();
    let before = names(&scratch);
    scratch.start(&[command, &["other-name", script.0]].concat()).finish().reports(USED).exits(2);
    assert_eq!((read(&scratch, "other-name").as_str(), names(&scratch)), (PRECIOUS, before));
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
    let scratch = Scratch::new().file("main.cjs", "require('fs').writeFileSync('out', 'mine')");
    scratch.run(&["main.cjs", "--report", "out"]).reports(USED).exits(2);
    assert_eq!(read(&scratch, "out"), "mine");
}

#[test]
fn after_a_child_process_only_an_earlier_output_is_replaced() {
    let code = "require('child_process').execSync('cat data')";
    let scratch = Scratch::new().file("main.cjs", code).file("data", PRECIOUS);
    let run = |flag, name| scratch.start(&["run", "main.cjs", flag, name]).finish();
    for (flag, own) in [("--trace", "trace"), ("--report", "report")] {
        run(flag, "data").reports("a child process may have used").exits(2);
        run(flag, own).succeeds();
        run(flag, own).succeeds();
    }
    assert_eq!(read(&scratch, "data"), PRECIOUS);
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
    let scratch = Scratch::new().file("old", "earlier");
    for (trace, report) in [("old", "new"), ("new", "old")] {
        scratch
            .run(&["-e", "1", "--root", "missing", "--trace", trace, "--report", report])
            .exits(2);
        assert_eq!((read(&scratch, "old").as_str(), names(&scratch).len()), ("earlier", 1));
    }
}

#[test]
fn a_killed_run_leaves_its_trace_beside_an_earlier_one() {
    let scratch = Scratch::new().file("trace", "earlier");
    let code = "console.log('up'); setInterval(() => {}, 1e6)";
    let mut running = scratch.start(&["run", "-e", code, "--trace", "trace"]);
    let partial = format!("trace.{}.partial", running.wait_for("up").pid());
    wait_until("the trace has events", || read(&scratch, &partial).contains("setInterval"));
    running.signal("KILL").finish();
    serde_json::from_str::<serde_json::Value>(&(read(&scratch, &partial) + "]")).unwrap();
    assert_eq!(read(&scratch, "trace"), "earlier");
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
