//! `--storage` loses no write: not to a kill, another run, a failed save or an odd string.

use std::time::Duration;
use std::{fs, thread};

use crate::support::{Running, Scratch, browser, renderloop, wait_until};

const PLACEMENTS: [&str; 2] = ["threads", "processes"];

fn read(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("items")).unwrap()
}

fn run(scratch: &Scratch, code: &str) -> crate::support::Ran {
    scratch.run(&["-e", code, "--storage", "items"])
}

/// Starts a page that runs `code` at each line that is typed, and ends with its stdin.
fn start_waiting(scratch: &Scratch, peers: &str, code: &str) -> Running {
    let code = format!("onkeydown = () => {{ {code} }}; console.log('up')");
    let mut running = scratch.start(&[
        "run",
        "-e",
        &code,
        "--storage",
        "items",
        "--input",
        "-",
        "--peers",
        peers,
    ]);
    running.wait_for("up");
    running
}

#[test]
fn a_write_is_saved_while_the_script_spins() {
    for (peers, clock) in PLACEMENTS.into_iter().zip(["virtual", "real"]) {
        let scratch = Scratch::new().file("items", "{}");
        let code = "localStorage.draft = 'text'; for (;;);";
        let _running = scratch.start(&[
            "run",
            "-e",
            code,
            "--storage",
            "items",
            "--peers",
            peers,
            "--clock",
            clock,
        ]);
        wait_until("the write is saved", || read(&scratch) == "{\n  \"draft\": \"text\"\n}\n");
    }
}

#[test]
fn the_last_write_of_a_flood_is_saved_while_the_script_spins() {
    let scratch = Scratch::new().file("items", "{}");
    let code = "const text = 'x'.repeat(1e6); for (let i = 0; i < 150; i++) localStorage.key = text + i; for (;;);";
    let _running = scratch.start(&["run", "-e", code, "--storage", "items"]);
    wait_until("the write is saved", || read(&scratch).ends_with("x149\"\n}\n"));
}

#[test]
fn runs_that_share_a_file_keep_each_others_keys() {
    for peers in PLACEMENTS {
        let scratch = Scratch::new().file("items", r#"{"old": "1"}"#);
        let mut first = start_waiting(&scratch, peers, "localStorage.clear(); localStorage.a = 2");
        run(&scratch, "localStorage.b = 3").succeeds();
        first.write("key a\n").finish().succeeds();
        assert_eq!(read(&scratch), "{\n  \"a\": \"2\",\n  \"b\": \"3\"\n}\n");
    }
}

#[test]
fn a_failed_save_is_reported_at_once_and_changes_nothing() {
    for peers in PLACEMENTS {
        let scratch = Scratch::new();
        let mut running = start_waiting(&scratch, peers, "localStorage.a = 1");
        fs::write(scratch.path("items"), "my notes").unwrap();
        running.write("key a\n").wait_for_report("items is not a JSON object").finish().exits(2);
        assert_eq!(read(&scratch), "my notes");
    }
}

#[test]
fn a_page_that_ends_by_itself_waits_for_a_slow_save() {
    let scratch = Scratch::new();
    let mut running = start_waiting(&scratch, "threads", "localStorage.a = 1");
    let lock = fs::File::open(scratch.path("items")).unwrap();
    lock.lock().unwrap();
    thread::scope(|scope| {
        scope.spawn(move || {
            // Longer than the peers get when a page is stopped.
            thread::sleep(Duration::from_millis(2500));
            drop(lock);
        });
        running.write("key a\n").finish().succeeds();
    });
    assert_eq!(read(&scratch), "{\n  \"a\": \"1\"\n}\n");
}

#[test]
fn a_failed_save_is_tried_again() {
    let scratch = Scratch::new();
    let mut running = start_waiting(&scratch, "threads", "localStorage.a = 1");
    fs::write(scratch.path("items"), "my notes").unwrap();
    running.write("key a\n").wait_for_report("items is not a JSON object");
    fs::remove_file(scratch.path("items")).unwrap();
    running.wait_for_report("has now been saved").finish().exits(0);
    assert_eq!(read(&scratch), "{\n  \"a\": \"1\"\n}\n");
}

#[test]
fn a_file_that_the_page_loads_after_a_save_is_put_back() {
    let page = "localStorage.a = 1; onkeydown = () => fetch('items')";
    let scratch = Scratch::new().file("items", "{ }").file("main.js", page);
    let mut running = scratch.start(&["run", "main.js", "--storage", "items", "--input", "-"]);
    wait_until("the write is saved", || read(&scratch) != "{ }");
    running.write("key a\n").finish().reports("a file that the run used").exits(2);
    assert_eq!(read(&scratch), "{ }");
}

#[test]
fn every_string_comes_back_as_it_was() {
    let texts = r#"const units = ['\ud800', '\ud801', '\udc00', '\ud7ff', '\ufffd', '\0', '\n', '"', '\\', 'é', ''];
        const texts = new Set(units.flatMap((a) => units.flatMap((b) => units.map((c) => a + b + c))));"#;
    let scratch = Scratch::new();
    run(&scratch, &format!("{texts} for (const text of texts) localStorage.setItem(text, text)"))
        .succeeds();
    let check = "console.log(localStorage.length === texts.size, [...texts].every((it) => localStorage.getItem(it) === it))";
    run(&scratch, &format!("{texts} {check}")).prints(&["true true"]).succeeds();
}

#[test]
fn a_file_that_a_save_would_alter_is_refused() {
    for content in [&b"{\"a\": \"caf\xe9\"}"[..], b"{\"a\": [1]}", b"{\"a\": 1}"] {
        let scratch = Scratch::new().file("items", content);
        run(&scratch, "localStorage.b = 1").reports("is not a JSON object of strings").exits(2);
        assert_eq!(fs::read(scratch.path("items")).unwrap(), content);
    }
}

#[test]
fn a_walk_that_removes_keys_meets_each_once() {
    let code = "for (let i = 0; i < 9; i++) localStorage[i] = '';
        for (let i = localStorage.length; i--; ) if (localStorage.key(i) % 2) localStorage.removeItem(localStorage.key(i));
        console.log(Object.keys(localStorage).sort().join());
        while (localStorage.length > 0) localStorage.removeItem(localStorage.key(0));
        console.log(localStorage.key(0));";
    browser(code).prints(&["0,2,4,6,8", "null"]).succeeds();
}

#[test]
fn a_file_that_is_also_stdout_is_refused() {
    let scratch = Scratch::new();
    let path = scratch.path("items");
    let mut command = renderloop(&["run", "-e", "localStorage.a = 1", "--storage"]);
    let ran = command.arg(&path).stdout(fs::File::create(&path).unwrap()).output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stderr).contains("stdout or stderr goes there too"));
    assert_eq!(ran.status.code(), Some(2));
}
