//! Odd files, floods and hogs end in the clean result, or in a refusal that names its cause.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::support::{Running, Scratch, browser, renderloop, wait_until};

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_unicode() {
    let (scratch, odd) = (Scratch::new(), Path::new(OsStr::from_bytes(b"caf\xe9")));
    let [page, storage] = ["main.mjs", "storage.json"].map(|name| scratch.path(odd.join(name)));
    fs::create_dir(scratch.path(odd)).unwrap();
    fs::write(scratch.path(odd.join("lib.js")), "console.log(localStorage.word = 'ran')").unwrap();
    fs::write(&page, "import './lib.js'").unwrap();
    for peers in ["threads", "processes"] {
        let mut command = renderloop(&["run", "--peers", peers, "--storage"]);
        Running::start(command.args([&storage, &page])).finish().prints(&["ran"]).succeeds();
    }
    let explored = Running::start(renderloop(&["explore", "--check"]).arg(&page)).finish();
    assert!(explored.exits(0).stdout.contains("ran"));
}

#[test]
fn live_input_may_be_saved_in_any_way_that_a_file_may() {
    let utf16 = "\u{feff}key é\r\nkey b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, Vec::from("key é\rkey b\r")] {
        let scratch = Scratch::new();
        let mut running =
            scratch.start(&["run", "--input", "-", "-e", "onkeydown = (e) => console.log(e.key)"]);
        running.write(bytes).finish().prints(&["é", "b"]).succeeds();
    }
}

#[test]
fn a_broken_json_module_is_named() {
    let scratch = Scratch::new()
        .file("data.json", "{,}")
        .file("main.mjs", "import d from './data.json' with { type: 'json' }");
    for host in ["browser", "node"] {
        scratch.run(&["main.mjs", "--host", host]).reports("data.json").exits(1);
    }
}

#[test]
fn notes_spell_out_escape_sequences() {
    let scratch = Scratch::new().file("input", "1ms click #a\\\x1b");
    let ran = scratch.run(&["-e", "", "--input", "input"]);
    assert!(!ran.reports("\\u{1b}").stderr.contains('\x1b'));
}

#[test]
fn a_refusal_quotes_only_the_start_of_a_huge_word() {
    let scratch = Scratch::new().file("input", format!("1ms {}", "x".repeat(100_000)));
    assert!(scratch.run(&["-e", "", "--input", "input"]).exits(2).stderr.len() < 300);
}

#[test]
fn an_input_file_has_a_limit_on_its_keys() {
    let line = format!("1ms type {}\n", "x".repeat(600_000));
    let scratch = Scratch::new().file("input", line.repeat(2));
    scratch.run(&["-e", "", "--input", "input"]).reports("line 2: more than 1000000").exits(2);
}

#[test]
fn a_flood_of_storage_writes_loses_none() {
    let code =
        "const text = 'x'.repeat(1e6); for (let i = 0; i < 150; i++) localStorage.key = text + i";
    let scratch = Scratch::new();
    scratch.run(&["-e", code, "--storage", "storage"]).succeeds();
    assert!(fs::read_to_string(scratch.path("storage")).unwrap().contains("x149"));
}

#[test]
fn responses_that_wait_count_towards_the_memory_limit() {
    let scratch =
        Scratch::new().file("big", vec![0; 1 << 20]).file("main.js", "for (;;) fetch('big')");
    scratch
        .run(&["main.js", "--memory-limit", "32MiB"])
        .reports("passed the memory limit")
        .exits(1);
}

#[test]
fn a_line_too_long_to_hold_is_not_built_outside_the_memory_limit() {
    let code = "console.log(...Array(5000).fill('x'.repeat(1e7)))";
    Scratch::new().run(&["-e", code, "--memory-limit", "64MiB"]).prints(&[]).exits(1);
}

#[test]
fn text_and_markup_end_where_strings_do() {
    let code = "
        const text = 'x'.repeat(1e7).toUpperCase();
        for (let i = 0; i < 5000; i++) document.body.append(text);
        try { document.body.textContent } catch (error) { console.log(`${error}`) }";
    browser(code).prints(&["RangeError: Invalid string length"]);
}

#[test]
fn a_temporary_folder_that_is_missing_is_named() {
    let mut command = renderloop(&["run", "-e", "", "--peers", "processes"]);
    Running::start(command.env("TMPDIR", "/no/such/folder")).finish().reports("TMPDIR").exits(2);
}

#[test]
fn peers_start_whatever_the_temporary_folder_is_called() {
    let long = "long".repeat(30);
    for name in [&b""[..], b".", b"relative", b"\xff", b"two\nlines", long.as_bytes()] {
        let (scratch, name) = (Scratch::new(), OsStr::from_bytes(name));
        fs::create_dir_all(scratch.path("").join(name)).unwrap();
        let mut command = renderloop(&["run", "-e", "console.log(1)", "--peers", "processes"]);
        command.current_dir(scratch.path("")).env("TMPDIR", name);
        Running::start(&mut command).finish().prints(&["1"]).succeeds();
        assert_eq!(fs::read_dir(scratch.path(name)).unwrap().count(), 0);
    }
}

#[test]
fn sigterm_leaves_no_temporary_file_of_a_trial() {
    let scratch = Scratch::new();
    let count = || fs::read_dir(scratch.path("")).unwrap().count();
    let mut command = renderloop(&["shutdown", "--peers", "processes", "--trials", "1000000"]);
    let mut running = Running::start(command.env("TMPDIR", scratch.path("")));
    wait_until("a trial has begun", || count() > 0);
    running.signal("TERM").finish();
    assert_eq!(count(), 0);
}

#[test]
fn an_action_in_another_encoding_is_refused() {
    let scratch = Scratch::new().file("input", b"# caf\xe9\n1ms type caf\xe9");
    scratch.run(&["-e", "1", "--input", "input"]).reports("line 2 is not valid UTF-8").exits(2);
}

#[test]
fn a_live_action_in_another_encoding_is_skipped() {
    let page = "onkeydown = (event) => console.log(event.key)";
    let scratch = Scratch::new();
    let mut running = scratch.start(&["run", "-e", page, "--input", "-"]);
    let ran = running.write(b"# caf\xe9\ntype caf\xe9\ntype \xc3\xa9\n").finish();
    ran.prints(&["é"]).reports("input line 2 is not valid UTF-8").exits(0);
}

#[test]
fn a_file_in_place_of_a_command_gets_a_hint() {
    let scratch = Scratch::new().file("main.js", "");
    scratch.start(&["main.js"]).finish().reports("renderloop run main.js").exits(2);
}
