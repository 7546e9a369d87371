//! What tabs, frames and workers share: shared workers, locks, cookies, storage and broadcasts.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Ran, Scratch};

const SITES: [&str; 4] = ["--site", "http://other.test=.", "--site", "http://www.other.test=."];

const COUNTER: &str = "let clients = 0; onconnect = ({ source }) => source.postMessage(++clients)";
const CONNECT: &str =
    "new SharedWorker('/counter.js').port.onmessage = ({ data }) => console.log(me, data);";
const HOLD: &str =
    "navigator.locks.request('a', () => new Promise(() => console.log(me, 'holds it')));";

/// One page for every origin and tab. Its script knows its URL's query as `me`.
fn site(code: &str, input: &str) -> Scratch {
    let script = format!(
        "const me = location.search.slice(1) || 'first';
        const embed = (src) => document.body.append(Object.assign(document.createElement('iframe'), {{ src }}));
        {code}"
    );
    Scratch::new()
        .file("page.html", format!("<body><script>{script}</script>"))
        .file("counter.js", COUNTER)
        .file("input", input)
}

fn run(scratch: &Scratch, more: &[&str]) -> Ran {
    scratch.run(&[&["page.html", "--input", "input"][..], &SITES, more].concat())
}

fn explore(scratch: &Scratch) -> Value {
    let command = ["explore", "page.html", "--json", "--lateness", "0ms", "--budget", "10min"];
    serde_json::from_str(&scratch.start(&command).finish().stdout).unwrap()
}

fn outputs_of(search: &Value) -> Vec<&str> {
    let outcomes = search["outcomes"].as_array().unwrap();
    let mut outputs: Vec<_> = outcomes.iter().map(|it| it["stdout"].as_str().unwrap()).collect();
    outputs.sort_unstable();
    outputs
}

#[test]
fn a_shared_worker_lasts_while_any_tab_uses_it() {
    let input = "100ms open page.html?second\n200ms tab 1\n200ms close\n300ms open page.html?third
        400ms tab 1\n400ms close\n500ms reload";
    run(&site(CONNECT, input), &[])
        .prints(&["first 1", "second 2", "third 3", "third 1"])
        .succeeds();
}

#[test]
fn another_window_loads_a_shared_worker_whose_starter_has_gone() {
    let code = format!(
        "embed(''); new frames[0].SharedWorker('/counter.js'); {CONNECT}
        document.querySelector('iframe').remove()"
    );
    site(&code, "").run(&["page.html"]).prints(&["first 2"]).succeeds();
}

#[test]
fn a_frame_inside_another_site_has_state_of_its_own() {
    let code = format!(
        "if (me === 'host') embed('http://localhost/page.html?guest');
        else {{
            console.log(me, localStorage.owner ??= me, (document.cookie = `${{me}}=1`, `[${{document.cookie}}]`));
            const channel = new BroadcastChannel('news');
            channel.onmessage = onstorage = () => console.log(me, 'heard');
            channel.postMessage(1);
            {HOLD} {CONNECT}
        }}"
    );
    let lines = ["first first [first=1]", "first holds it", "first 1"];
    run(&site(&code, "100ms open http://other.test/page.html?host"), &[])
        .prints(&[lines, ["guest guest []", "guest holds it", "guest 1"]].concat())
        .succeeds();
}

#[test]
fn a_lock_passes_on_when_its_tab_closes_or_its_renderer_dies() {
    let input =
        "100ms open page.html?second\n200ms tab 1\n200ms close\n300ms kill renderer\n400ms reload";
    for peers in ["threads", "processes"] {
        let lines = ["first holds it", "second holds it", "second holds it"];
        run(&site(HOLD, input), &["--peers", peers]).prints(&lines);
    }
}

#[test]
fn a_run_waits_for_a_grant_but_not_for_one_that_cannot_come() {
    let code = format!(
        "const worker = new Worker('worker.js');
        worker.onmessage = () => {{ {HOLD} {HOLD} worker.postMessage('close') }}"
    );
    let worker = "onmessage = () => close(); navigator.locks.request('a', () => new Promise(() => postMessage(1)))";
    let scratch = site(&code, "").file("worker.js", worker);
    for wiring in [&[][..], &["--tabs"]] {
        for clock in ["real", "virtual"] {
            let command = [&["run", "page.html", "--clock", clock], wiring].concat();
            scratch.start(&command).finish().prints(&["first holds it"]).succeeds();
        }
    }
}

#[test]
fn a_search_finds_either_winner_of_a_page_and_its_worker() {
    let code = format!("new Worker('worker.js').onmessage = () => {{ {HOLD} }}");
    let worker = format!("const me = 'worker'; postMessage(1); {HOLD}");
    let search = explore(&site(&code, "").file("worker.js", worker));
    assert_eq!(outputs_of(&search), ["first holds it\n", "worker holds it\n"], "{search:#}");
}

#[test]
fn a_search_finds_either_winner_of_two_tabs() {
    let code = "const take = (view, name) => view.navigator.locks.request('a', () => new Promise(() => console.log(name)));
        const other = open(); take(window, 'first'); take(other, 'second')";
    let search = explore(&site(code, ""));
    assert_eq!(outputs_of(&search), ["first\n", "second\n"], "{search:#}");
}

#[test]
fn cookies_belong_to_hosts_and_outlive_a_renderer() {
    let code = "console.log(`${location.host} [${document.cookie}]`);
        if (me === 'sets') ['own=1', 'wide=1; domain=other.test', 'gone=1', 'gone=; max-age=0']
            .forEach((text) => document.cookie = text)";
    let input =
        "100ms navigate http://www.other.test/page.html?sets\n200ms kill renderer\n300ms reload
        400ms navigate http://localhost/page.html\n500ms navigate http://other.test/page.html";
    run(&site(code, input), &["--storage", "saved.json"]).prints(&[
        "localhost []",
        "www.other.test []",
        "www.other.test [own=1; wide=1]",
        "localhost []",
        "other.test [wide=1]",
    ]);
}

#[test]
fn a_sweep_counts_the_cookies_of_a_site_that_was_left() {
    let code = "if (me === 'first') setTimeout(() => {
            document.cookie = 'left=1'; location = 'http://other.test/page.html?next' }, 5000);
        else document.cookie = 'here=1'";
    let command = [&["shutdown", "page.html"][..], &SITES].concat();
    let report = site(code, "").start(&command).finish().stdout;
    assert!(report.contains("left=1") && report.contains("here=1; domain=other.test"), "{report}");
}

#[test]
fn tabs_hear_each_others_writes_and_broadcasts() {
    let code = "onstorage = (event) => console.log(me, 'sees', event.key, event.newValue);
        const channel = new BroadcastChannel('news');
        channel.onmessage = ({ data }) => console.log(me, 'hears', data);
        sessionStorage.tab = localStorage.latest = me;
        setTimeout(() => channel.postMessage(me), 10)";
    run(&site(code, "100ms open page.html?second"), &[])
        .prints(&["first sees latest second", "first hears second"])
        .succeeds();
}

#[test]
fn each_tab_keeps_its_session_through_a_crash_and_a_trip() {
    let code = "console.log(me, sessionStorage.visits = +(sessionStorage.visits ?? 0) + 1)";
    let input = "100ms kill renderer\n200ms reload\n300ms navigate http://other.test/page.html?away
        400ms back\n500ms open page.html?second";
    run(&site(code, input), &[]).prints(&["first 1", "first 2", "away 1", "first 3", "second 1"]);
}

#[test]
fn a_flat_file_opens_whole_and_grows_to_hold_origins() {
    let code = "console.log(me, JSON.stringify(Object.entries(localStorage).sort()));
        if (me === 'first') embed('http://other.test/page.html?guest'); else localStorage.a = 'b'";
    let scratch = site(code, "")
        .file("saved.json", "\u{feff}{\r\n  \"version\": \"2\",\r\n  \"origins\": \"{}\"\r\n}\r\n");
    let first = r#"first [["origins","{}"],["version","2"]]"#;
    run(&scratch, &["--storage", "saved.json"]).prints(&[first, "guest []"]).succeeds();
    run(&scratch, &["--storage", "saved.json"]).prints(&[first, r#"guest [["a","b"]]"#]).succeeds();

    // A run that knows only the first origin keeps the others.
    let code = "localStorage.clear(); localStorage.c = 'd'; document.cookie = 'e=f'";
    scratch.run(&["-e", code, "--storage", "saved.json"]).succeeds();
    let saved: Value =
        serde_json::from_slice(&fs::read(scratch.path("saved.json")).unwrap()).unwrap();
    let origins = json!({"http://localhost": {"c": "d"}, "http://other.test in http://localhost": {"a": "b"}});
    assert_eq!(saved, json!({"version": 2, "origins": origins}));
}
