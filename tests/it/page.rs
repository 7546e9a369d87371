//! What the recorded cases cannot show about a page: its errors, its input's errors, and its end.

use crate::support::{Ran, Scratch, browser};

const LAST_EVENTS: &str = "for (const type of ['beforeunload', 'visibilitychange', 'pagehide', 'unload']) \
    addEventListener(type, () => console.log(type, document.visibilityState));";

fn run_page(html: &str, input: &str) -> Ran {
    Scratch::new().file("page.html", html).file("page.input", input).run(&[
        "page.html",
        "--input",
        "page.input",
    ])
}

#[test]
fn an_error_names_its_place_in_the_html_file() {
    let html = "<!doctype html>\r\n<p>é</p><script></script>\r\n<p>é</p><script>missing;</script>\r\n\
        <script type=module>\r\n  absent;\r\n</script>\r\n<button onclick='gone'></button>";
    run_page(html, "10ms click button")
        .reports("page.html:3:17")
        .reports("page.html:5:3")
        .reports("page.html:7:")
        .exits(1);
}

#[test]
fn a_selector_that_matches_nothing_fails_the_run_unseen_by_the_page() {
    run_page("<script>onerror = () => console.log('seen')</script>", "10ms click #nobody")
        .prints(&[])
        .reports("`click #nobody`: no element matches")
        .exits(1);
}

#[test]
fn typing_edits_the_focused_field_and_enter_submits() {
    let html =
        "<form onsubmit='console.log(q.value); return false'><input name=q autofocus></form>";
    run_page(html, "50ms type né 😀😀\n60ms key Backspace\n70ms key Enter")
        .prints(&["né 😀"])
        .succeeds();
}

#[test]
fn hiding_and_showing_fire_visibilitychange() {
    run_page(&format!("<script>{LAST_EVENTS}</script>"), "10ms hide\n20ms show")
        .prints(&["visibilitychange hidden", "visibilitychange visible"]);
}

#[test]
fn a_closing_page_finishes_its_task_and_gets_its_last_events() {
    let code = format!(
        "{LAST_EVENTS} setTimeout(() => console.log('never'), 50); close(); console.log(closed)"
    );
    browser(&code)
        .prints(&[
            "true",
            "beforeunload visible",
            "visibilitychange hidden",
            "pagehide hidden",
            "unload hidden",
        ])
        .exits(0);
}

#[test]
fn a_script_that_cannot_be_loaded_is_named() {
    run_page("<script src=lost.js></script>", "").reports("lost.js: status 404");
}

#[test]
fn a_script_can_write_into_its_empty_body() {
    browser("document.write('<p>a', 'b</p>'); console.log(document.body.lastChild.outerHTML)")
        .prints(&["<p>ab</p>"]);
}
