//! Parses a script for the code that inserts text into it.

use std::thread;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::watch::Goal;

/// The parser and its visitors recurse, at worst once for each byte.
const STACK_FOR_EACH_BYTE: usize = 8 << 10;

/// What `read` makes of the text's syntax tree, or nothing if the text has a syntax error.
pub(super) fn read_tree<R: Send>(
    text: &str,
    goal: Goal,
    read: impl FnOnce(&Program<'_>) -> R + Send,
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
    let builder = thread::Builder::new().stack_size((text.len() + 128) * STACK_FOR_EACH_BYTE);
    thread::scope(|scope| builder.spawn_scoped(scope, work).ok()?.join().ok()?)
}
