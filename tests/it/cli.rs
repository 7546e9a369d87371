//! The command line: where programs come from, and how a wrong call is refused.

use crate::support::{Running, Scratch, browser, renderloop};

#[test]
fn the_examples_print_their_lines_in_order() {
    let run = |args: &[&str]| {
        Running::start(renderloop(args).current_dir(env!("CARGO_MANIFEST_DIR"))).finish()
    };
    for host in ["browser", "node"] {
        let ran = run(&["run", "--host", host, "--clock", "virtual", "examples/order.js"]);
        assert_eq!(
            ran.succeeds().stdout.lines().map(|line| &line[..1]).collect::<String>(),
            "1234567"
        );
    }
    let page = "examples/search/page";
    run(&[
        "run",
        "--clock",
        "virtual",
        &format!("{page}.html"),
        "--input",
        &format!("{page}.input"),
    ])
    .succeeds()
    .prints(&[
        "input: search for Eur",
        "network: got 4 moons",
        "microtask: the list now shows Europa",
        "frame: the user sees it",
    ]);
}

#[test]
fn code_comes_from_an_argument_or_stdin() {
    let scratch = Scratch::new();
    scratch.run(&["-e", "-1 < 0 && console.log('argument')"]).succeeds().prints(&["argument"]);
    scratch.start(&["run", "-"]).write("console.log('dash')").finish().succeeds().prints(&["dash"]);
    scratch.start(&["run"]).write("console.log('piped')").finish().succeeds().prints(&["piped"]);
}

#[test]
fn the_extension_in_any_case_gives_the_kind_and_the_host() {
    let scratch = Scratch::new()
        .file("A.CJS", "console.log(typeof require)")
        .file("B.MJS", "console.log(await Promise.resolve(typeof window))")
        .file("C.HTML", "<p id=p>text</p><script>console.log(p.textContent)</script>");
    scratch.run(&["A.CJS"]).succeeds().prints(&["function"]);
    scratch.run(&["B.MJS"]).succeeds().prints(&["object"]);
    scratch.run(&["B.MJS", "--host", "NODE"]).succeeds().prints(&["undefined"]);
    scratch.run(&["C.HTML"]).succeeds().prints(&["text"]);
}

#[test]
fn files_are_read_as_people_save_them() {
    let utf8 = |text: &str| text.as_bytes().to_vec();
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for encode in [utf8 as fn(&str) -> Vec<u8>, little, big] {
        Scratch::new()
            .file(
                "page.html",
                encode("\u{feff}<!doctype html>\r\n<script src=keys.js></script>\r\n"),
            )
            .file(
                "keys.js",
                encode("\u{feff}// é\r\nonkeydown = (e) => console.log(`é\r\n${e.key}`);\r\n"),
            )
            .file("page.input", encode("\u{feff}10ms key ü\r\n"))
            .run(&["page.html", "--input", "page.input"])
            .succeeds()
            .prints(&["é", "ü"]);
    }
}

#[test]
fn words_after_two_dashes_reach_a_node_script() {
    let scratch = Scratch::new().file("a.cjs", "console.log(process.argv.slice(2).join('|'))");
    scratch.run(&["a.cjs", "--", "--host", "b c"]).succeeds().prints(&["--host|b c"]);
}

#[test]
fn a_wrong_call_exits_2_and_names_its_cause() {
    let scratch = Scratch::new()
        .file("a.js", "console.log('ran')")
        .file("a.html", "")
        .file("sub/b.js", "")
        .file("coloured.input", "\x1b[31m5ms hide")
        .file("good.input", "5ms hide")
        .file("bad.input", "5ms hide\n\n9ms clik #a");
    for (args, cause) in [
        (&["missing.js"][..], "cannot read missing.js"),
        (&["sub"], "cannot read sub"),
        (&["a.js", "-e", "1"], "cannot be used with"),
        (&["a.js", "--timeout", "5"], "`5` is not a time"),
        (&["a.js", "--memory-limit", "lots"], "`lots` is not a size"),
        (&["a.js", "--input", "missing.input"], "cannot read missing.input"),
        (&["a.js", "--input", "bad.input"], "bad.input: line 3: `clik`"),
        (&["a.js", "--input", "coloured.input"], r"`\u{1b}[31m5ms`"),
        (&["-", "--input", "-"], "stdin cannot carry both"),
        (&["a.js", "--route", "/x=missing.json"], "cannot route to missing.json"),
        (&["a.js", "--route", "ftp://x/=a.js"], "cannot route `ftp://x/`"),
        (&["a.js", "--root", "sub"], "a.js is not below the root sub"),
        (&["a.js", "--root", "a.js"], "cannot use a.js as the root"),
        (&["-e", "1", "--storage", "a.js"], "a.js is not a JSON object"),
        (&["a.js", "--storage", "missing/items.json"], "missing/items.json"),
        (&["a.js", "--", "word"], "only for the Node hosts"),
        (&["a.html", "--host", "node"], "only for the browser host"),
        (&["a.js", "--host", "node", "--input", "good.input"], "only for the browser host"),
    ] {
        scratch.run(args).exits(2).reports(cause).prints(&[]);
    }
}

#[test]
fn an_endless_program_is_refused() {
    Scratch::new().run(&["/dev/zero"]).exits(2).reports("larger than the limit of 64");
}

#[test]
fn a_page_goes_on_after_an_uncaught_error_and_exits_1() {
    browser("setTimeout(() => console.log('later'));\nnull.x")
        .exits(1)
        .prints(&["later"])
        .reports("main.js:2:");
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let stdout = |args: &[&str]| Scratch::new().start(args).finish().succeeds().stdout.clone();
    assert!(stdout(&["run", "--help"]).contains("Examples:"));
    assert!(stdout(&["completions", "bash"]).contains("--memory-limit"));
}
