//! What leaving the page does that a recording of Chromium's console cannot show.

use serde_json::Value;

use crate::support::{Ran, Scratch};

const NEXT: &str = "<script>console.log('next', localStorage.draft, document.hidden)</script>";

fn site(html: &str, input: &str) -> Scratch {
    Scratch::new()
        .file("page.html", html)
        .file("next.html", NEXT)
        .file("picture.svg", "<svg/>")
        .file("input", input)
}

fn run(html: &str, input: &str, arguments: &[&str]) -> Ran {
    site(html, input).run(&[&["page.html", "--input", "input"][..], arguments].concat())
}

fn json_of(command: &[&str], html: &str, input: &str) -> Value {
    let rest = ["page.html", "--input", "input", "--budget", "10min", "--json"];
    let ran = site(html, input).start(&[command, &rest].concat()).finish();
    serde_json::from_str(&ran.stdout).unwrap()
}

fn explore(html: &str, input: &str) -> Value {
    json_of(&["explore", "--jobs", "1"], html, input)
}

#[test]
fn what_is_not_built_is_refused_by_name_and_the_page_stays() {
    let stays = "<script>setTimeout(() => console.log('stayed'), 500)</script>";
    for (html, input, words) in [
        ("<a href=http://other.test/></a>", "0ms click a", "a page from another site"),
        ("", "0ms navigate http://other.test/", "a page from another site"),
        ("<form action=http://other.test/><button>", "0ms click button", "another site"),
        ("<a href=http://other.test/ target=_blank></a>", "0ms click a", "another site"),
        ("<a href=next.html download></a>", "0ms click a", "downloads"),
        ("<a href=mailto:a@localhost></a>", "0ms click a", "mailto: URLs"),
        ("<a href=data:,text></a>", "0ms click a", "a data: URL in a page"),
        ("<a href=picture.svg></a>", "0ms click a", "image/svg+xml in a page"),
        ("<form method=post><button>", "0ms click button\n50ms reload", "a form's POST again"),
        ("<meta http-equiv=Refresh content=0;next.html>", "", "http-equiv=\"refresh\""),
    ] {
        let html = format!("{stays}{html}");
        run(&html, input, &[]).reports(words).prints(&["stayed"]);
    }
}

#[test]
fn what_chromium_would_add_to_a_navigation_is_recorded_as_unsupported() {
    let back = "0ms click input\n50ms navigate next.html\n3s back";
    for (html, words) in [
        ("<input type=checkbox>", "restores its form fields"),
        ("<input>", "back/forward cache"),
        ("<input><script>onbeforeunload = () => 'sure?'</script>", "answered with Leave"),
    ] {
        let notes = explore(html, back)["unsupported"].to_string();
        assert!(notes.contains(words), "{html}: {notes}");
    }
}

#[test]
fn going_back_from_the_first_entry_fails_the_run() {
    run("", "0ms back", &[]).reports("input `back`: the history has no such entry").exits(1);
}

#[test]
fn times_count_from_the_first_load_and_input_goes_to_the_new_page() {
    let html = "<button onclick='console.log(location.search, Date.now() - sessionStorage.start < 550)'></button>
        <script>sessionStorage.start ??= Date.now()</script>";
    run(html, "300ms navigate ?next\n500ms click button", &[]).prints(&["?next true"]).succeeds();
}

#[test]
fn a_hidden_tab_stays_hidden() {
    run("", "0ms hide\n10ms navigate next.html", &[]).prints(&["next undefined true"]).succeeds();
}

#[test]
fn code_with_no_file_can_reload() {
    let code = "console.log(sessionStorage.n = Number(sessionStorage.n ?? 0) + 1); if (sessionStorage.n < 2) location.reload()";
    Scratch::new().run(&["-e", code]).prints(&["1", "2"]).succeeds();
}

#[test]
fn an_answer_with_no_content_leaves_the_page_and_its_input_going() {
    let html =
        "<button onclick='console.log(`clicked`)'></button><script>location = '/none'</script>";
    let scratch = site(html, "10ms click button");
    let arguments = ["page.html", "--input", "input", "--route", "/none=next.html,status=204"];
    scratch.run(&arguments).prints(&["clicked"]).succeeds();
}

#[test]
fn an_error_in_a_later_page_goes_to_that_page() {
    let html = "<script>if (!location.search) location = '?next';
        else { onerror = (message) => console.log(message); queueMicrotask(() => missing()) }</script>";
    run(html, "", &[])
        .prints(&["Uncaught ReferenceError: missing is not defined"])
        .reports("page.html:2:")
        .exits(1);
}

#[test]
fn ports_work_in_a_later_page_if_an_earlier_one_used_some() {
    let html =
        "<script>const { port1, port2 } = new MessageChannel(); port1.postMessage(location.search);
        port2.onmessage = ({ data }) => (data ? console.log(data) : (location = '?next'))</script>";
    run(html, "", &[]).prints(&["?next"]).succeeds();
}

#[test]
fn a_page_can_go_to_another_origin_of_its_site_and_back() {
    let html = "<script>console.log(localStorage.draft); localStorage.draft = 'saved'</script>";
    let input =
        "0ms navigate http://localhost:81/\n100ms navigate about:blank\n200ms back\n300ms back";
    let other = "next undefined false";
    run(html, input, &["--route", "http://localhost:81/=next.html"])
        .prints(&["undefined", other, other, "saved"])
        .succeeds();
}

#[test]
fn pages_that_are_left_are_freed_and_their_number_is_limited() {
    let code = "window.big = new ArrayBuffer(2e6); history.pushState({}, '');
        const visit = (sessionStorage.visit = Number(sessionStorage.visit ?? 0) + 1);
        if (visit >= 30) console.log(visit);
        for (let i = visit === 30 ? 29 : 1000; i <= 1000 && visit <= 30; i++) location.reload()";
    Scratch::new()
        .run(&["-e", code, "--memory-limit", "24MiB"])
        .prints(&["30", "31"])
        .reports("more than 1000 navigations of a page")
        .exits(1);
}

/// Saves 50 ms after it has set out for the next page.
const LATE_SAVE: &str = "<script>onload = () => {
    setTimeout(() => { localStorage.draft = 'saved' }, 50); location = 'next.html' }</script>";

#[test]
fn a_search_varies_when_the_next_page_arrives() {
    let json = explore(LATE_SAVE, "");
    let outcomes = json["outcomes"].as_array().unwrap();
    let printed: Vec<_> = outcomes.iter().map(|it| it["stdout"].as_str().unwrap()).collect();
    assert_eq!(printed, ["next undefined false\n", "next saved false\n"], "{json:#}");
    assert_eq!(json["complete"], true, "{json:#}");
}

#[test]
fn the_explanation_and_the_sweep_name_what_a_navigation_drops() {
    let ran = run(LATE_SAVE, "", &["--explain"]);
    assert!(format!("{}{}", ran.stdout, ran.stderr).contains("the page is left"), "{}", ran.stdout);
    let json = json_of(&["shutdown", "--by", "close"], LATE_SAVE, "");
    let (lost, last) = (json["lost"].to_string(), json["runs"].as_array().unwrap().last().unwrap());
    assert!(lost.contains("set draft: saved") && last["losses"] == 1, "{json:#}");
    assert!(lost.contains("setTimeout (by a navigation)"), "{lost}");
}

#[test]
fn a_form_posts_its_entries_in_each_encoding() {
    for (encoding, body) in [
        ("", "a=b+c"),
        ("text/plain", r"a=b c\r\n"),
        ("multipart/form-data", r#"name=\"a\"\r\n\r\nb c\r\n"#),
    ] {
        let html = format!(
            "<form method=post action=next.html enctype='{encoding}'><input name=a value='b c'><button>"
        );
        let lost =
            json_of(&["shutdown", "--by", "close"], &html, "0ms click button")["lost"].to_string();
        assert!(lost.contains("POST http://localhost/next.html") && lost.contains(body), "{lost}");
    }
}
