//! Makes a `for await` loop whose body throws wait for its iterator to close.
//!
//! QuickJS calls `return()` then, but does not await it, so a `catch` would run before the iterator's cleanup. It does
//! wait after a `break`. So the exception is caught, the loop is left by `break`, and the exception is thrown again:
//!
//! ```text
//! {let THROWN;try{ for await (x of y) try{ BODY }catch(e){THROWN=[e];break} }finally{if(THROWN)throw THROWN[0]}}
//! ```
//!
//! The `finally` also makes the body's exception win over one from `return()`. No line break is inserted.

use oxc_ast::ast::{ForOfStatement, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::syntax::read_tree;
use super::watch::Goal;

const AROUND_LOOP: [&str; 2] = ["{let ᐅthrown;try{", "}finally{if(ᐅthrown)throw ᐅthrown[0]}}"];
const AROUND_BODY: [&str; 2] = ["try{", "}catch(e){ᐅthrown=[e];break}"];

/// The text with its loops repaired, or nothing if it needs no change.
pub(super) fn repair(text: &str, goal: Goal) -> Option<String> {
    text.match_indices("await").find(|&(offset, _)| text[..offset].trim_end().ends_with("for"))?;
    let mut repairer = Repairer::default();
    read_tree(text, goal, |program| repairer.visit_program(program))?;
    repairer.insertions.sort_by_key(|&(offset, _)| offset);
    let (mut repaired, mut copied) = (String::new(), 0);
    for (offset, insertion) in repairer.insertions {
        repaired.extend([&text[copied..offset], insertion]);
        copied = offset;
    }
    Some(repaired + &text[copied..])
}

#[derive(Default)]
struct Repairer {
    insertions: Vec<(usize, &'static str)>,
    /// The end of a loop that has been wrapped along with its labels, until the walk reaches its body.
    wrapped_end: Option<u32>,
}

impl Repairer {
    fn insert(&mut self, offset: u32, insertion: &'static str) {
        self.insertions.push((offset as usize, insertion));
    }
}

fn is_for_await(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::LabeledStatement(labeled) => is_for_await(&labeled.body),
        Statement::ForOfStatement(for_of) => for_of.r#await,
        _ => false,
    }
}

impl<'a> Visit<'a> for Repairer {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span();
        if self.wrapped_end == Some(span.end) || !is_for_await(statement) {
            return walk::walk_statement(self, statement);
        }
        self.insert(span.start, AROUND_LOOP[0]);
        self.wrapped_end = Some(span.end);
        walk::walk_statement(self, statement);
        self.insert(span.end, AROUND_LOOP[1]);
    }

    fn visit_for_of_statement(&mut self, for_of: &ForOfStatement<'a>) {
        if !for_of.r#await {
            return walk::walk_for_of_statement(self, for_of);
        }
        self.wrapped_end = None;
        self.visit_for_statement_left(&for_of.left);
        self.visit_expression(&for_of.right);
        self.insert(for_of.body.span().start, AROUND_BODY[0]);
        self.visit_statement(&for_of.body);
        self.insert(for_of.body.span().end, AROUND_BODY[1]);
    }
}
