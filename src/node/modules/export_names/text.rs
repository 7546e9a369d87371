//! The tokens around a node of the syntax tree, which the tree itself does not keep.

use oxc_ast::ast::Program;
use oxc_span::Span;
use oxc_syntax::identifier::{is_identifier_part, is_identifier_start};
use rustc_hash::FxHashMap;

pub(super) struct Text<'t> {
    source: &'t str,
    /// Where each comment ends, by where it starts.
    comments: FxHashMap<u32, u32>,
}

impl<'t> Text<'t> {
    pub(super) fn of(program: &Program<'t>) -> Self {
        let comments = program.comments.iter().map(|it| (it.span.start, it.span.end)).collect();
        Self { source: program.source_text, comments }
    }

    fn rest(&self, offset: u32) -> &'t str {
        self.source.get(offset as usize..).unwrap_or_default()
    }

    pub(super) fn has(&self, offset: u32, character: char) -> bool {
        self.rest(offset).starts_with(character)
    }

    /// Skips white space and comments.
    pub(super) fn token_from(&self, mut offset: u32) -> u32 {
        loop {
            offset = (self.source.len() - self.rest(offset).trim_start().len()) as u32;
            match self.comments.get(&offset) {
                Some(&end) => offset = end,
                None => return offset,
            }
        }
    }

    /// The name or keyword that starts here.
    pub(super) fn word_at(&self, offset: u32) -> Option<&'t str> {
        let rest = self.rest(offset);
        rest.split(|c| !is_identifier_part(c))
            .next()
            .filter(|_| rest.starts_with(is_identifier_start))
    }

    pub(super) fn is_word(&self, span: Span) -> bool {
        self.word_at(span.start).is_some_and(|word| word.len() == span.size() as usize)
    }

    /// The code without white space or comments, and with double quotes for single ones.
    pub(super) fn compact(&self, span: Span) -> String {
        let (mut code, mut offset) = (String::new(), span.start);
        while let Some(character) = self.rest(offset).chars().next().filter(|_| offset < span.end) {
            code.push(if character == '\'' { '"' } else { character });
            offset = self.token_from(offset + character.len_utf8() as u32);
        }
        code
    }
}
