//! Parses a script, for the code that needs to know its structure.

use std::{iter, panic, thread};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{Parser, ParserReturn};
use oxc_span::SourceType;

use crate::script::engine::{SCRIPT_STACK_SIZE, THREAD_STACK_SIZE};

/// How a text is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Script,
    Module,
    FunctionBody,
}

/// The parser and its visitors recurse, at worst once for each byte.
const STACK_FOR_EACH_BYTE: usize = 8 << 10;
/// What an engine's thread can spare, however deep its script is.
const STACK_AT_HAND: usize = (THREAD_STACK_SIZE - SCRIPT_STACK_SIZE) / 2;

/// What `read` makes of the text's syntax tree, or nothing if the text has a syntax error.
pub(crate) fn read_tree<R: Send>(
    text: &str,
    goal: Goal,
    read: impl Fn(&Program<'_>) -> R + Sync,
) -> Option<R> {
    read_parsed(text, goal, |parsed| read(&parsed.program))
}

/// [`read_tree`], with all else that the parser has found.
pub(in crate::script) fn read_parsed<R: Send>(
    text: &str,
    goal: Goal,
    read: impl Fn(&ParserReturn<'_>) -> R + Sync,
) -> Option<R> {
    let work = || {
        let allocator = Allocator::default();
        let source_type = match goal {
            Goal::Script => SourceType::script(),
            Goal::Module => SourceType::mjs(),
            Goal::FunctionBody => SourceType::cjs(),
        };
        let parsed = Parser::new(&allocator, text, source_type).parse();
        parsed.diagnostics.is_empty().then(|| read(&parsed))
    };
    // For a large bundle the system may refuse that much address space. It gets what there is.
    let worst_case = (text.len() + 128) * STACK_FOR_EACH_BYTE;
    let sizes = iter::successors(Some(worst_case), |size| Some(size / 2));
    thread::scope(|scope| {
        let spawn = |size| thread::Builder::new().stack_size(size).spawn_scoped(scope, work).ok();
        match sizes.take_while(|&size| size > STACK_AT_HAND).find_map(spawn) {
            Some(parser) => parser.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            None => work(),
        }
    })
}
