//! `renderloop compare`.

use std::fs;

use crate::support::{Ran, Scratch};

fn compare(scratch: &Scratch, options: &[&str]) -> Ran {
    scratch.start(&[&["compare", "main.js"], options].concat()).finish()
}

fn script(code: &str) -> Scratch {
    Scratch::new().file("main.js", code)
}

#[test]
fn marks_the_first_line_that_differs() {
    let code = "for (const n of [1, 2]) setTimeout(() => {
        console.log('timer', n);
        Promise.resolve().then(() => console.log('promise', n));
    })";
    compare(&script(code), &[]).succeeds().prints(&[
        "    │ browser      │ node         │ node10",
        "────┼──────────────┼──────────────┼─────────────",
        "  1 │ timer 1      │ timer 1      │ timer 1",
        "> 2 │ promise 1    │ promise 1    │ timer 2",
        "  3 │ timer 2      │ timer 2      │ promise 1",
        "  4 │ promise 2    │ promise 2    │ promise 2",
        "",
        "The first difference is on line 2.",
        "browser and node agree.",
    ]);
}

#[test]
fn shows_why_a_host_failed_and_still_compares_the_others() {
    let code = "for (const n of [1, 2]) setImmediate(() => { console.log(n); process.nextTick(console.log, 'tick') })";
    let stdout = compare(&script(code), &["--host", "node10"]).stdout;
    assert!(stdout.starts_with("    │ node10       │ browser "), "{stdout}");
    for expected in [
        "browser exited with code 1",
        "setImmediate is not defined",
        "node10 and node first differ on line 2.",
    ] {
        assert!(stdout.contains(expected), "no {expected:?} in:\n{stdout}");
    }
}

#[test]
fn stops_a_script_that_spins() {
    let ran = compare(&script("for (;;);"), &["--timeout", "200ms"]);
    assert_eq!(
        ran.succeeds().stdout.matches("stopped at the timeout of 200ms").count(),
        3,
        "{ran:?}"
    );
    assert!(
        ran.stdout.ends_with("The hosts print the same lines, as far as each got.\n"),
        "{ran:?}"
    );
}

#[test]
fn stops_a_script_that_prints_without_end() {
    let ran = compare(
        &script("setInterval(() => console.log('x'.repeat(999)), 1)"),
        &["--timeout", "50s"],
    );
    assert_eq!(ran.succeeds().stdout.matches("passed the limit of 1.0 MiB\n").count(), 3);
    assert!(ran.stdout.contains("(848 not shown)"));
}

#[test]
fn each_run_starts_from_the_real_files_and_changes_none() {
    let code = "const fs = require('fs');
        fs.appendFileSync('log.txt', ' again');
        console.log(fs.readFileSync('log.txt', 'utf8'));
        fs.unlinkSync('main.js')";
    let scratch = script(code).file("log.txt", "once");
    assert_eq!(compare(&scratch, &[]).stdout.matches("│ once again").count(), 2);
    assert_eq!(fs::read_to_string(scratch.path("log.txt")).unwrap(), "once");
    assert!(scratch.path("main.js").exists());
}

#[test]
fn a_scripts_control_characters_stay_text() {
    let stdout = compare(&script(r"console.log('\x1b[2Jwide 漢字\rx')"), &[]).stdout;
    assert!(stdout.contains(r"\u{1b}[2Jwide 漢字\rx"), "{stdout}");
}

#[test]
fn refuses_a_page() {
    Scratch::new()
        .file("a.html", "<p>")
        .start(&["compare", "a.html"])
        .finish()
        .exits(2)
        .reports("needs a script");
}

#[test]
fn says_when_the_hosts_agree_only_in_failing() {
    const WORDS: &str = "The script fails on every host.";
    assert!(compare(&script("throw 1"), &[]).stdout.contains(WORDS));
    assert!(!compare(&script("setImmediate(() => {})"), &[]).stdout.contains(WORDS));
}
