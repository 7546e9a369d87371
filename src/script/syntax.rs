//! Parses a script, for the code that needs to know its structure.

use std::{iter, thread};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

/// How a text is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Script,
    Module,
    FunctionBody,
}

/// The parser and its visitors recurse, at worst once for each byte.
const STACK_FOR_EACH_BYTE: usize = 8 << 10;
const MOST_TRIES: usize = 10;

/// What `read` makes of the text's syntax tree, or nothing if the text has a syntax error.
pub(crate) fn read_tree<R: Send>(
    text: &str,
    goal: Goal,
    read: impl Fn(&Program<'_>) -> R + Sync,
) -> Option<R> {
    let work = || {
        let allocator = Allocator::default();
        let source_type =
            if goal == Goal::Module { SourceType::mjs() } else { SourceType::script() };
        let options = ParseOptions {
            allow_return_outside_function: goal == Goal::FunctionBody,
            ..ParseOptions::default()
        };
        let parsed = Parser::new(&allocator, text, source_type).with_options(options).parse();
        parsed.diagnostics.is_empty().then(|| read(&parsed.program))
    };
    // For a large bundle the system may refuse that much address space. It gets what there is.
    let worst_case = (text.len() + 128) * STACK_FOR_EACH_BYTE;
    let mut sizes = iter::successors(Some(worst_case), |size| Some(size / 2)).take(MOST_TRIES);
    thread::scope(|scope| {
        let spawn = |size| thread::Builder::new().stack_size(size).spawn_scoped(scope, work).ok();
        sizes.find_map(spawn)?.join().ok()?
    })
}
