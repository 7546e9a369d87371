//! What each statement of a text calls, since the engine says neither what it could not call nor who made an error.

use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::global_uses::{Property, PropertyUses, mentions};
use crate::script::compile::syntax::{Goal, read_tree};

/// The calls of one statement, without those of the statements and functions inside it.
#[derive(Clone, Default)]
pub(in crate::script) struct Calls {
    count: usize,
    /// The last one's callee, if that is a name or a chain of them, and whether it is called with `new`.
    callee: Option<(String, bool)>,
    pub(super) makes_an_error: bool,
    /// The properties that it calls or looks into.
    pub(super) used_properties: Vec<Property>,
    /// Each mention of a global, in order, and whether that takes its value for granted.
    mentioned_globals: Vec<(String, bool)>,
}

impl Calls {
    /// Whether it computes with the global or prints it, without a test before that.
    pub(super) fn relies_on(&self, global: &str) -> bool {
        self.mentioned_globals
            .iter()
            .find(|(name, _)| name == global)
            .is_some_and(|(_, is_used)| *is_used)
    }

    /// The callee, if there is only one.
    pub(super) fn sole_callee(&self) -> Option<&(String, bool)> {
        self.callee.as_ref().filter(|_| self.count == 1)
    }
}

#[derive(Default)]
pub(in crate::script) struct Statements {
    calls: Vec<Calls>,
    /// From each of these offsets on, the innermost statement, if there is one.
    innermost: Vec<(u32, Option<usize>)>,
    /// The statements around the place that is being visited.
    open: Vec<usize>,
    properties: PropertyUses,
}

impl Statements {
    pub(in crate::script) fn of(text: &str) -> Self {
        let read = |goal| {
            read_tree(text, goal, |program| {
                let mut statements = Self::default();
                statements.visit_program(program);
                statements
            })
        };
        read(Goal::FunctionBody).or_else(|| read(Goal::Module)).unwrap_or_default()
    }

    pub(in crate::script) fn calls_at(&self, offset: usize) -> Option<&Calls> {
        let after = self.innermost.partition_point(|&(start, _)| start as usize <= offset);
        self.calls.get(self.innermost[..after].last()?.1?)
    }
}

/// An arrow function's or a field's expression counts as one.
fn is_statement(node: AstKind<'_>) -> bool {
    node.is_statement()
        || node.is_function_like()
        || matches!(node, AstKind::VariableDeclaration(_) | AstKind::PropertyDefinition(_))
}

fn name_of(callee: &Expression<'_>) -> Option<String> {
    Some(match callee {
        Expression::Identifier(it) => it.name.to_string(),
        Expression::ThisExpression(_) => "this".into(),
        Expression::StaticMemberExpression(it) if !it.optional => {
            format!("{}.{}", name_of(&it.object)?, it.property.name)
        }
        Expression::PrivateFieldExpression(it) if !it.optional => {
            format!("{}.#{}", name_of(&it.object)?, it.field.name)
        }
        _ => return None,
    })
}

impl<'a> Visit<'a> for Statements {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if is_statement(node) {
            self.open.push(self.calls.len());
            self.innermost.push((node.span().start, Some(self.calls.len())));
            self.calls.push(Calls::default());
        }
        if let Some(&index) = self.open.last() {
            self.calls[index].used_properties.extend(self.properties.enter(node));
            self.calls[index].mentioned_globals.extend(mentions(node));
        }
        let (callee, is_new) = match node {
            AstKind::CallExpression(it) => (&it.callee, false),
            AstKind::NewExpression(it) => (&it.callee, true),
            AstKind::TaggedTemplateExpression(it) => (&it.tag, false),
            _ => return,
        };
        let Some(calls) = self.open.last().map(|&index| &mut self.calls[index]) else { return };
        let name = name_of(callee);
        calls.makes_an_error |=
            callee.is_super() || name.as_ref().is_some_and(|name| name.ends_with("Error"));
        calls.callee = name.map(|name| (name, is_new));
        calls.count += 1;
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if is_statement(node) {
            self.open.pop();
            self.innermost.push((node.span().end, self.open.last().copied()));
        }
    }
}
