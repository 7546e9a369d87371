//! Pages that are not UTF-8, in each command. The recorded `charset-*` cases show how they are decoded.

use std::fs;

use crate::support::Scratch;

const PAGE: &[u8] = b"<meta charset=windows-1252>\r\n<p id=p>caf\xe9 \x80</p>\r\n<script>\r\n\
    setTimeout(() => console.log(p.textContent), 1); requestAnimationFrame(() => {});\r\n</script>";

#[test]
fn each_command_decodes_the_page() {
    let scratch = Scratch::new().file("page.html", PAGE);
    scratch.run(&["page.html", "--peers", "processes"]).prints(&["café €"]).succeeds();
    let explored = scratch.start(&["explore", "page.html"]).finish();
    assert!(explored.stdout.contains("café €"), "{explored:?}");

    scratch.run(&["page.html", "--report", "report.html"]).exits(0);
    let report = fs::read_to_string(scratch.path("report.html")).unwrap();
    assert!(report.contains("id=p>café €") && !report.contains('\u{fffd}'));
}

#[test]
fn an_error_shows_the_decoded_line() {
    let page = b"<meta charset=gbk>\n<p>\xc4\xe3\xba\xc3<script>missing('\xc4\xe3')</script>";
    let ran = Scratch::new().file("page.html", page).run(&["page.html"]);
    ran.reports("page.html:2:14\nmissing('你')\n^").exits(1);
}

#[test]
fn a_page_that_declares_nothing_is_utf8() {
    let page =
        "<link rel=help charset=gbk><script>console.log(document.characterSet, 'é')</script>";
    Scratch::new().file("page.html", page).run(&["page.html"]).prints(&["UTF-8 é"]).succeeds();
}

#[test]
fn the_search_for_a_declaration_stops_at_the_limits() {
    let page = format!("{}<meta charset=gbk>", "<div>".repeat(1_000_000));
    Scratch::new().file("page.html", page).run(&["page.html"]).reports("limit").exits(1);
}
