//! Finds the loop in which a script was interrupted.

use oxc_ast::ast::{Expression, Function, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::script::compile::syntax::{Goal, read_tree};

/// The start of the loop that follows `offset` in the same function and the same loop, with no call in between.
pub(in crate::script) fn loop_after(text: &str, offset: usize) -> Option<usize> {
    let search = |goal| {
        read_tree(text, goal, |program| {
            let mut search = Search { offset: offset as u32, found: None, is_over: false };
            search.visit_program(program);
            search.found
        })
    };
    search(Goal::FunctionBody).or_else(|| search(Goal::Module))?.map(|start| start as usize)
}

struct Search {
    offset: u32,
    found: Option<u32>,
    is_over: bool,
}

impl Search {
    /// A function's start is the place both of its own first steps and of the call that it is passed to.
    fn function(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        if !self.is_over && (span.start..span.end).contains(&self.offset) {
            walk(self);
            self.is_over = self.found.is_some() || self.offset > span.start;
        }
    }
}

impl<'a> Visit<'a> for Search {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        if !self.is_over && it.is_iteration_statement() && it.span().start >= self.offset {
            (self.found, self.is_over) = (Some(it.span().start), true);
        } else if !self.is_over && it.span().end > self.offset {
            walk::walk_statement(self, it);
            self.is_over |= it.is_iteration_statement();
        }
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        match it {
            Expression::ArrowFunctionExpression(arrow) => {
                self.function(arrow.span, |search| walk::walk_expression(search, it));
            }
            _ if it.is_call_like_expression() && it.span().start > self.offset => {
                self.is_over = true
            }
            _ => walk::walk_expression(self, it),
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, flags: ScopeFlags) {
        self.function(it.span, |search| walk::walk_function(search, it, flags));
    }
}

#[cfg(test)]
mod tests {
    use super::loop_after;

    /// The text from the loop that is found for the place `at`.
    fn found<'t>(text: &'t str, at: &str) -> Option<&'t str> {
        loop_after(text, text.find(at).unwrap()).map(|start| &text[start..])
    }

    #[test]
    fn a_loop_is_found_past_the_callbacks_of_the_last_call() {
        assert_eq!(found("f(() => { g(); for (;;); });\nwhile (1);", "f("), Some("while (1);"));
        assert_eq!(found("f(function () { g() });\nwhile (1);", "function"), Some("while (1);"));
        assert_eq!(found("f(function () { for (;;); })", "function"), Some("for (;;); })"));
    }

    #[test]
    fn the_search_ends_at_a_call_and_with_its_loop_or_function() {
        for text in ["f(); g(); for (;;);", "while (1) f(); for (;;);", "g(() => f()); for (;;);"] {
            assert_eq!(found(text, "f("), None);
        }
    }
}
