//! Finds where code uses a property, of the global object or another, and does not just test for it.

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, Expression, VariableDeclarator};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};
use rustc_hash::FxHashMap;

const GLOBAL_OBJECT: [&str; 4] = ["globalThis", "window", "self", "global"];

/// A property that some code reads.
#[derive(Clone)]
pub(super) struct Property {
    pub name: String,
    /// The last name in the expression for its object.
    pub holder: Option<String>,
    pub is_global: bool,
    pub is_called: bool,
}

impl Property {
    fn of(object: &Expression<'_>, name: &str) -> Self {
        let holder = match object.without_parentheses() {
            Expression::Identifier(variable) => Some(variable.name.to_string()),
            other => other
                .as_member_expression()
                .and_then(|it| it.static_property_name())
                .map(|it| it.to_string()),
        };
        Self { name: name.into(), holder, is_global: is_global_object(object), is_called: false }
    }
}

/// Follows a text from its start, to know the variables that stand for a property.
#[derive(Default)]
pub(super) struct PropertyUses {
    aliases: FxHashMap<String, Property>,
}

impl PropertyUses {
    /// The property that `node` would fail without.
    pub(super) fn enter(&mut self, node: AstKind<'_>) -> Option<Property> {
        let (value, is_called) = match node {
            AstKind::CallExpression(it) if !it.optional => (&it.callee, true),
            AstKind::NewExpression(it) => (&it.callee, true),
            AstKind::StaticMemberExpression(it) if !it.optional => (&it.object, false),
            AstKind::ComputedMemberExpression(it) if !it.optional => (&it.object, false),
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Instanceof => {
                (&it.right, false)
            }
            AstKind::Class(it) => (&it.heritage.as_ref()?.expression, false),
            AstKind::VariableDeclarator(it) => return self.declare(it),
            _ => return None,
        };
        Some(Property { is_called, ..self.property_in(value)? })
    }

    fn declare(&mut self, declarator: &VariableDeclarator<'_>) -> Option<Property> {
        let value = declarator.init.as_ref()?;
        let needed = self.property_in(value);
        match &declarator.id {
            BindingPattern::BindingIdentifier(variable) => {
                self.aliases.insert(variable.name.to_string(), needed?);
                return None;
            }
            BindingPattern::ObjectPattern(pattern) => {
                self.aliases.extend(pattern.properties.iter().filter_map(|property| {
                    let variable = property.value.get_identifier_name()?;
                    Some((variable.to_string(), Property::of(value, &property.key.static_name()?)))
                }));
            }
            _ => {}
        }
        needed
    }

    /// The property that `value` reads.
    fn property_in(&self, value: &Expression<'_>) -> Option<Property> {
        match value.without_parentheses() {
            Expression::Identifier(variable) => self.aliases.get(variable.name.as_str()).cloned(),
            // As in `window.AudioContext || window.webkitAudioContext`.
            Expression::LogicalExpression(either) if !either.operator.is_and() => {
                let fallback = self.property_in(&either.right)?;
                self.property_in(&either.left).filter(|first| first.holder == fallback.holder)
            }
            other => {
                let member = other.as_member_expression()?;
                Some(Property::of(member.object(), member.static_property_name()?))
            }
        }
    }
}

/// The globals that `node` names, each with whether its value is computed with or printed. Any other mention may be a
/// test. A node comes before its children, so a statement's first mention of a global is the one that counts.
pub(super) fn mentions(node: AstKind<'_>) -> Vec<(String, bool)> {
    let values = match node {
        AstKind::BinaryExpression(it)
            if it.operator.is_arithmetic() || it.operator.is_compare() =>
        {
            vec![&it.left, &it.right]
        }
        AstKind::TemplateLiteral(it) => it.expressions.iter().collect(),
        AstKind::CallExpression(it) if is_console_method(&it.callee) => {
            it.arguments.iter().filter_map(|argument| argument.as_expression()).collect()
        }
        _ => return Vec::from_iter(name_in(node).map(|name| (name.to_owned(), false))),
    };
    values.into_iter().filter_map(member_of_global).map(|name| (name, true)).collect()
}

/// The `X` of `window.X`, `typeof X` or `'X' in window`.
fn name_in<'a>(node: AstKind<'a>) -> Option<&'a str> {
    match node {
        AstKind::StaticMemberExpression(it) if is_global_object(&it.object) => {
            Some(it.property.name.as_str())
        }
        AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Typeof => {
            Some(it.argument.get_identifier_reference()?.name.as_str())
        }
        AstKind::BinaryExpression(it) if it.operator.is_in() => match &it.left {
            Expression::StringLiteral(name) => Some(name.value.as_str()),
            _ => None,
        },
        _ => None,
    }
}

fn is_console_method(callee: &Expression<'_>) -> bool {
    callee.as_member_expression().is_some_and(|member| member.object().is_specific_id("console"))
}

fn member_of_global(value: &Expression<'_>) -> Option<String> {
    let member = value.without_parentheses().as_member_expression()?;
    member
        .static_property_name()
        .filter(|_| is_global_object(member.object()))
        .map(|name| name.to_string())
}

fn is_global_object(value: &Expression<'_>) -> bool {
    GLOBAL_OBJECT.iter().any(|name| value.is_specific_id(name))
}
