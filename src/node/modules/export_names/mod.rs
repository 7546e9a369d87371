//! The names that an ES module may import from a CommonJS file.
//!
//! They are needed before the file runs, so Node guesses them from the ways in which people and compilers write
//! exports. It looks only at neighbouring tokens: scopes mean nothing to it, and it notices how an expression starts
//! but not how it goes on. An import that it misses is a `SyntaxError`, so we must miss the same ones.

mod compiled;
mod text;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    CallExpression, Expression, MemberExpression, ObjectExpression, ObjectPropertyKind,
    PropertyKey, PropertyKind, Statement, StringLiteral,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

use self::text::Text;
use crate::script::{Goal, read_tree};

#[derive(Default)]
pub(super) struct Found {
    pub names: Vec<String>,
    /// The requests of the files whose exports are passed on.
    pub reexports: Vec<String>,
}

/// Finds nothing in a text with a syntax error.
pub(super) fn scan(text: &str) -> Found {
    let found = read_tree(text, Goal::FunctionBody, |program| {
        let mut scanner = Scanner {
            text: Text::of(program),
            found: Found::default(),
            replacements: FxHashSet::default(),
            passed_on: FxHashSet::default(),
            required: FxHashMap::default(),
            depth: 0,
        };
        scanner.visit_program(program);
        scanner.found
    });
    found.unwrap_or_default()
}

struct Scanner<'t> {
    text: Text<'t>,
    found: Found,
    /// The offsets at which a new value of `module.exports` starts.
    replacements: FxHashSet<u32>,
    /// The offsets at which a `require` would be a re-export.
    passed_on: FxHashSet<u32>,
    /// The request behind each top-level `var name = require(…)`.
    required: FxHashMap<String, String>,
    /// How many braces and parentheses are open. What compilers write counts only outside them all.
    depth: usize,
}

impl<'a> Visit<'a> for Scanner<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::CallExpression(call) => self.note_call(call),
            AstKind::ObjectExpression(object) if self.replacements.contains(&object.span.start) => {
                self.note_literal(object);
            }
            _ => {}
        }
        self.depth += usize::from(encloses(node));
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.depth -= usize::from(encloses(node));
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if self.depth == 0 {
            self.required.extend(compiled::required_variable(statement));
        }
        walk::walk_statement(self, statement);
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        self.note_member(member);
        walk::walk_member_expression(self, member);
    }
}

impl Scanner<'_> {
    /// `exports.name =` and `module.exports =`. A `==` counts too.
    fn note_member(&mut self, member: &MemberExpression<'_>) {
        let is_whole = is_module_exports(member);
        if !is_whole && !is_exports(member.object()) {
            return;
        }
        let next = self.text.token_from(member.span().end);
        if !self.text.has(next, '=') {
            return;
        }
        match member {
            _ if is_whole => {
                let value = self.text.token_from(next + 1);
                self.found.reexports.clear();
                self.replacements.insert(value);
                self.passed_on.insert(value);
            }
            MemberExpression::StaticMemberExpression(member) => {
                self.found.names.push(member.property.name.to_string());
            }
            MemberExpression::ComputedMemberExpression(member) => {
                self.found.names.extend(string_in(&member.expression));
            }
            MemberExpression::PrivateFieldExpression(_) => {}
        }
    }

    /// `module.exports = { … }`, up to the first property that is more than a word or two.
    fn note_literal(&mut self, object: &ObjectExpression<'_>) {
        for property in &object.properties {
            if !self.note_property(property) {
                break;
            }
        }
    }

    /// Says whether the next property counts.
    fn note_property(&mut self, property: &ObjectPropertyKind<'_>) -> bool {
        let property = match property {
            ObjectPropertyKind::ObjectProperty(property) => property,
            ObjectPropertyKind::SpreadProperty(spread) => {
                let source = &spread.argument;
                if self.text.word_at(spread.span.start + "...".len() as u32).is_none() {
                    return false;
                }
                self.passed_on.insert(source.span().start);
                return self.text.is_word(source.span()) || request_in(source).is_some();
            }
        };
        let (first_word, value) = (self.text.word_at(property.span.start), property.value.span());
        if property.kind == PropertyKind::Get || (property.computed && first_word.is_none()) {
            return false;
        }
        if property.shorthand || property.method || property.kind == PropertyKind::Set {
            self.found.names.extend(first_word.map(String::from));
            return property.shorthand;
        }
        let name = match &property.key {
            PropertyKey::StringLiteral(key) => well_formed(key),
            _ => first_word.map(String::from),
        };
        let Some(name) = name.filter(|_| self.text.word_at(value.start).is_some()) else {
            return false;
        };
        self.found.names.push(name);
        self.passed_on.insert(value.start);
        self.text.is_word(value) && self.text.has(value.end, ',')
    }

    fn note_call(&mut self, call: &CallExpression<'_>) {
        if self.passed_on.contains(&call.span.start) {
            self.found.reexports.extend(request_of(call));
        }
        self.found.names.extend(compiled::defined_name(&self.text, call));
        if self.depth > 0 {
            return;
        }
        if compiled::is_export_helper(&call.callee) {
            self.passed_on.insert(call.callee.span().end + "(".len() as u32);
        }
        let copied = compiled::copied_variable(&self.text, call);
        self.found.reexports.extend(copied.and_then(|name| self.required.get(name)).cloned());
    }
}

fn encloses(node: AstKind<'_>) -> bool {
    matches!(
        node,
        AstKind::BlockStatement(_)
            | AstKind::CallExpression(_)
            | AstKind::ClassBody(_)
            | AstKind::FunctionBody(_)
            | AstKind::ObjectExpression(_)
            | AstKind::ParenthesizedExpression(_)
            | AstKind::SwitchCase(_)
    )
}

fn is_named(expression: &Expression<'_>, name: &str) -> bool {
    matches!(expression, Expression::Identifier(identifier) if identifier.name == name)
}

/// What stands before `.property`.
fn owner_of<'e, 'a>(
    member: &'e MemberExpression<'a>,
    property: &str,
) -> Option<&'e Expression<'a>> {
    let MemberExpression::StaticMemberExpression(member) = member else { return None };
    (member.property.name == property).then_some(&member.object)
}

fn is_module_exports(member: &MemberExpression<'_>) -> bool {
    owner_of(member, "exports").is_some_and(|owner| is_named(owner, "module"))
}

fn is_exports(expression: &Expression<'_>) -> bool {
    is_named(expression, "exports")
        || expression.as_member_expression().is_some_and(is_module_exports)
}

fn well_formed(string: &StringLiteral<'_>) -> Option<String> {
    (!string.lone_surrogates).then(|| string.value.to_string())
}

fn string_in(expression: &Expression<'_>) -> Option<String> {
    let Expression::StringLiteral(string) = expression else { return None };
    well_formed(string)
}

/// The string in `require("…")`.
fn request_of(call: &CallExpression<'_>) -> Option<String> {
    let [request] = &call.arguments[..] else { return None };
    string_in(request.as_expression().filter(|_| is_named(&call.callee, "require"))?)
}

fn request_in(expression: &Expression<'_>) -> Option<String> {
    let Expression::CallExpression(call) = expression else { return None };
    request_of(call)
}
