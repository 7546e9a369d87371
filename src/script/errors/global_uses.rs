//! Finds where code uses a property of the global object, and does not just test for it.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, Expression, VariableDeclarator};
use oxc_syntax::operator::BinaryOperator;
use rustc_hash::FxHashMap;

const GLOBAL_OBJECT: [&str; 4] = ["globalThis", "window", "self", "global"];

/// Follows a text from its start, to know the variables that stand for a global.
#[derive(Default)]
pub(super) struct GlobalUses {
    aliases: FxHashMap<String, String>,
}

impl GlobalUses {
    /// The global that `node` would fail without.
    pub(super) fn enter(&mut self, node: AstKind<'_>) -> Option<String> {
        self.global_in(match node {
            AstKind::CallExpression(it) if !it.optional => &it.callee,
            AstKind::NewExpression(it) => &it.callee,
            AstKind::StaticMemberExpression(it) if !it.optional => &it.object,
            AstKind::ComputedMemberExpression(it) if !it.optional => &it.object,
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Instanceof => &it.right,
            AstKind::Class(it) => &it.heritage.as_ref()?.expression,
            AstKind::VariableDeclarator(it) => return self.declare(it),
            _ => return None,
        })
    }

    fn declare(&mut self, declarator: &VariableDeclarator<'_>) -> Option<String> {
        let value = declarator.init.as_ref()?;
        match &declarator.id {
            BindingPattern::BindingIdentifier(variable) => {
                self.aliases.insert(variable.name.to_string(), self.global_in(value)?);
                None
            }
            BindingPattern::ObjectPattern(pattern) if is_global_object(value) => {
                self.aliases.extend(pattern.properties.iter().filter_map(|property| {
                    let variable = property.value.get_identifier_name()?;
                    Some((variable.to_string(), property.key.static_name()?.into()))
                }));
                None
            }
            _ => self.global_in(value),
        }
    }

    /// The global that `value` reads.
    fn global_in(&self, value: &Expression<'_>) -> Option<String> {
        match value.without_parentheses() {
            Expression::Identifier(variable) => self.aliases.get(variable.name.as_str()).cloned(),
            // As in `window.AudioContext || window.webkitAudioContext`.
            Expression::LogicalExpression(either) if !either.operator.is_and() => {
                self.global_in(&either.right).and(self.global_in(&either.left))
            }
            other => {
                let member =
                    other.as_member_expression().filter(|it| is_global_object(it.object()))?;
                Some(member.static_property_name()?.to_string())
            }
        }
    }
}

fn is_global_object(value: &Expression<'_>) -> bool {
    GLOBAL_OBJECT.iter().any(|name| value.is_specific_id(name))
}
