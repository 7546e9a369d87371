//! Comments, white space and `eval` change no output: each `language-` case, respelled at random, prints its recording.

use std::fs;
use std::ops::Range;
use std::path::Path;

use fastrand::Rng;
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};

use crate::support::Scratch;

const SEED: u64 = 1;

/// What may stand between any two tokens. Some of it looks like code.
const FILLERS: &[&str] = &[
    " ",
    "\t",
    "\u{a0}",
    "\u{feff}",
    " /**/",
    " /* é */ ",
    " /* using */",
    " /* async* import( a: b: for */",
];
/// The same, where a line break means nothing.
const BREAKS: &[&str] = &["\n", "\r\n", "\u{2028}", " // for await\n", " /*\n*/"];

/// The ways to run a text, which `CODE` stands for.
const WAYS: &[&str] = &[
    "eval(CODE)",
    "(0, eval)(CODE)",
    "new Function(CODE)()",
    "(function () { eval('new.target; // \\ud800\\n' + CODE); })()",
    "eval(`eval(${JSON.stringify(CODE)})`)",
];
const WAYS_OF_NODE: &[&str] =
    &["require('vm').runInThisContext(CODE)", "require('vm').compileFunction(CODE)()"];

/// The pieces of a text that are one token or comment, though they may look like several.
#[derive(Default)]
struct Literals(Vec<Range<usize>>);

impl<'a> Visit<'a> for Literals {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if node.is_literal() || matches!(node, AstKind::TemplateLiteral(_)) {
            self.0.push(node.span().start as usize..node.span().end as usize);
        }
    }
}

/// The same tokens, with other white space and comments between them.
fn respell(text: &str, random: &mut Rng) -> String {
    let allocator = Allocator::default();
    let program = Parser::new(&allocator, text, SourceType::cjs()).parse().program;
    let mut whole = Literals::default();
    whole.visit_program(&program);
    // A line comment takes its line break along.
    let comments =
        program.comments.iter().map(|it| it.span.start as usize..it.span.end as usize + 1);
    whole.0.extend(comments);

    let is_word = |c: char| c.is_alphanumeric() || "_$#\\".contains(c);
    let stands_alone = |c: char| c.is_whitespace() || "()[]{},;".contains(c);
    let (mut respelled, mut before) = (String::new(), ' ');
    for (at, c) in text.char_indices() {
        let is_gap = (is_word(before) != is_word(c) || stands_alone(before) || stands_alone(c))
            && !whole.0.iter().any(|piece| piece.start < at && at < piece.end);
        if is_gap && random.bool() {
            let may_break = "([{,;.".contains(before) || text[..at].ends_with(" for");
            let fillers = if may_break && random.bool() { BREAKS } else { FILLERS };
            respelled.push_str(fillers[random.usize(..fillers.len())]);
        }
        respelled.push(c);
        before = c;
    }
    respelled
}

fn check(folder: &str, host: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance").join(folder);
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let ending = format!(".{host}.out");
    let names: Vec<_> = files
        .filter_map(|file| Some(file.to_str()?.strip_suffix(&ending)?.to_owned()))
        .filter(|name| name.starts_with("language-") && folder.join(format!("{name}.js")).exists())
        .collect();
    assert!(!names.is_empty());
    for name in names {
        let read =
            |ending: &str| fs::read_to_string(folder.join(format!("{name}{ending}"))).unwrap();
        let (text, recorded) = (read(".js"), read(&ending));
        let mut random = Rng::with_seed(SEED);
        let mut programs = vec![respell(&text, &mut random), respell(&text, &mut random)];
        for way in WAYS.iter().chain(if host == "browser" { &[] } else { WAYS_OF_NODE }) {
            let code = serde_json::Value::from(respell(&text, &mut random));
            programs.push(way.replace("CODE", &code.to_string()));
        }
        for program in programs {
            let ran = Scratch::new().file("main.js", &program).run(&["--host", host, "main.js"]);
            assert_eq!(ran.stdout, recorded, "{name}, as\n{program}\n{}", ran.stderr);
        }
    }
}

#[test]
fn in_the_browser() {
    check("browser", "browser");
}

#[test]
fn on_node() {
    check("node", "node");
}

#[test]
fn on_node10() {
    check("node", "node10");
}
