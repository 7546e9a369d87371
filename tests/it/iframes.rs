//! What iframes do that a recording of Chromium's console cannot show.

use serde_json::Value;

use crate::support::{Ran, Scratch};

/// Adds an iframe with these properties, and waits for its `load`.
const ADD: &str = "const add = (properties) => new Promise((resolve) => {
    const frame = Object.assign(document.createElement('iframe'), properties);
    frame.onload = () => resolve(frame);
    document.body.append(frame);
});";

fn page(code: &str, arguments: &[&str]) -> Ran {
    let scratch = Scratch::new()
        .file("page.mjs", format!("{ADD} {code}"))
        .file("inner.html", "<script>parent.postMessage(origin, '*')</script>")
        .file("picture.svg", "<svg/>")
        .file("input", "0ms click iframe");
    scratch.run(&[&["page.mjs"][..], arguments].concat())
}

fn explore(html: &str, arguments: &[&str]) -> Ran {
    let command = [&["explore", "page.html", "--jobs", "1", "--budget", "10min"], arguments];
    Scratch::new().file("page.html", html).start(&command.concat()).finish()
}

#[test]
fn what_a_frame_cannot_do_is_refused_by_name() {
    for (code, words) in [
        ("add({ src: 'http://other.test/' })", "an iframe from another site"),
        ("add({ src: 'picture.svg' })", "image/svg+xml in an iframe"),
        ("document.open()", "document.open()"),
    ] {
        page(code, &[]).reports(words).exits(1);
    }
    page("open('http://other.test/')", &[]).reports("a pop-up from another site");
    page("document.body.innerHTML = '<embed src=inner.html>'", &[]).reports("content of <embed>");
    page("add()", &["--input", "input"]).reports("input to an iframe").exits(1);
    let code = "const frame = await add(); frames[0].history.pushState(1, ''); frame.remove(); history.back()";
    page(code, &[]).reports("the history of iframes that are gone");
    let code = "(await add({ src: 'http://other.test/inner.html' })).contentWindow.focus()";
    page(code, &["--site", "http://other.test=."]).reports("focus into a frame of another site");
}

#[test]
fn a_search_does_not_pass_a_frame_that_chromium_gives_another_process() {
    for frame in ["src=http://other.test/", "sandbox=allow-scripts srcdoc=text"] {
        let ran = explore(&format!("<iframe {frame}></iframe>"), &["--check"]);
        assert!(ran.status() != 0 && ran.stdout.contains("iframe"), "{}", ran.stdout);
    }
}

#[test]
fn another_port_is_the_same_site_but_another_origin() {
    let code = "onmessage = ({ data, origin }) => console.log(data, origin);
        console.log((await add({ src: 'http://localhost:81/' })).contentDocument)";
    page(code, &["--route", "http://localhost:81/=inner.html"])
        .prints(&["http://localhost:81 http://localhost:81", "null"])
        .succeeds();
}

#[test]
fn an_uncaught_error_in_a_frame_fails_the_run_and_shows_its_line() {
    page("add({ srcdoc: '\\n<script>missing()</script>' })", &[])
        .reports("about:srcdoc#1:2:9")
        .reports("missing()\n^")
        .exits(1);
}

#[test]
fn a_frame_past_the_limit_is_refused() {
    page("for (let i = 0; i < 1001; i++) add(); console.log(length)", &[])
        .prints(&["1000"])
        .reports("at most 1000 iframes")
        .exits(1);
}

#[test]
fn a_page_embeds_itself_only_once() {
    let scratch = Scratch::new()
        .file("page.html", "<script>console.log(window === top)</script><iframe src=page.html>");
    scratch.run(&["page.html"]).prints(&["true", "false"]).succeeds();
}

#[test]
fn a_window_that_has_ended_is_freed_and_keeps_nothing_running() {
    let code = "const script = `<p id=a>text<script>big = new ArrayBuffer(2e6); setInterval(() => {}, 5);
            requestAnimationFrame(function again() { requestAnimationFrame(again) });
            new BroadcastChannel('a').onmessage = () => {}; new WeakRef(a); parent.postMessage({}, '*');
            AbortSignal.timeout(1e9).onabort = () => console.log('never')</script>`;
        for (let i = 0; i < 20; i++) {
            const frame = await add({ src: 'data:text/html,' + encodeURIComponent(script) });
            await new Promise((onload) => Object.assign(frame, { srcdoc: script, onload }));
            setInterval(frame.contentWindow.eval('() => {}'));
            frame.remove();
        }
        console.log('done')";
    page(code, &["--memory-limit", "24MiB"]).prints(&["done"]).succeeds();
}

#[test]
fn a_frames_document_is_part_of_an_outcome() {
    let html = "<iframe></iframe><script>
        const write = (text) => () => frames[0].document.body.append(text);
        setTimeout(write('a'), 3); frames[0].setTimeout(write('b'), 1)</script>";
    let json: Value = serde_json::from_str(&explore(html, &["--json"]).stdout).unwrap();
    assert_eq!(json["complete"], true, "{json:#}");
    assert_eq!(json["outcomes"][1]["differences"][0]["part"], "document of iframe 0", "{json:#}");
}

#[test]
fn frames_are_hidden_and_closed_with_their_page() {
    let code = "const view = (await add()).contentWindow;
        for (const [name, each] of Object.entries({ top: window, frame: view })) {
            for (const type of ['beforeunload', 'visibilitychange', 'unload']) {
                each.addEventListener(type, () => console.log(name, type));
            }
        }
        view.close(); console.log(view.closed); close()";
    let events = ["beforeunload", "visibilitychange", "unload"];
    let lines = events.map(|it| format!("top {it}\nframe {it}\n")).concat();
    assert_eq!(page(code, &[]).exits(0).stdout, format!("false\n{lines}"));
}

#[test]
fn a_search_finds_that_a_lock_mends_a_race_between_frames() {
    let html = |guard: &str| {
        format!(
            "<iframe></iframe><script>
            let count = 0;
            const add = (view) => async () => {{
                const seen = count;
                await new Promise((resolve) => view.setTimeout(resolve, 1));
                count = seen + 1;
            }};
            const start = (view, delay) => new Promise((resolve) => view.setTimeout(resolve, delay)).then(() => {guard});
            Promise.all([start(window, 0), start(frames[0], 5)]).then(() => console.log(count))</script>"
        )
    };
    explore(&html("add(view)()"), &["--check"]).exits(1);
    explore(&html("view.navigator.locks.request('count', add(view))"), &["--check"]).exits(0);
}
