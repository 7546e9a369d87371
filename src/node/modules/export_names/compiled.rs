//! What TypeScript, Babel and Rollup write for `export` and `export *`, as far as Node knows it.

use oxc_ast::ast::{
    Argument, CallExpression, Expression, Function, MemberExpression, ObjectProperty,
    ObjectPropertyKind, PropertyKey, Statement,
};
use oxc_span::GetSpan;

use super::text::Text;
use super::{is_exports, is_named, owner_of, request_in, string_in};

/// The name in `Object.defineProperty(exports, "name", …)`, if reading it can have no side effect.
pub(super) fn defined_name(text: &Text<'_>, call: &CallExpression<'_>) -> Option<String> {
    let (key, properties) = definition(call)?;
    let is_harmless = match getter_result(properties) {
        Some(result) => is_plain_read(text, result),
        None => plain(properties.first()?, "value").is_some_and(|it| !it.shorthand && !it.method),
    };
    string_in(key).filter(|_| is_harmless)
}

/// TypeScript's `export *`.
pub(super) fn is_export_helper(callee: &Expression<'_>) -> bool {
    ["__export", "__exportStar"].into_iter().any(|name| {
        is_named(callee, name)
            || callee.as_member_expression().is_some_and(|it| owner_of(it, name).is_some())
    })
}

/// The name and the request in `var name = require("…")`.
pub(super) fn required_variable(statement: &Statement<'_>) -> Option<(String, String)> {
    let Statement::VariableDeclaration(declaration) = statement else { return None };
    let variable = declaration.declarations.first()?;
    let value = match variable.init.as_ref()? {
        Expression::CallExpression(call) if is_named(&call.callee, "_interopRequireWildcard") => {
            call.arguments.first()?.as_expression()?
        }
        value => value,
    };
    Some((variable.id.get_identifier_name()?.to_string(), request_in(value)?))
}

/// Babel's and Rollup's `export *`: the name in `Object.keys(name).forEach(function (key) { … })`.
pub(super) fn copied_variable<'e>(
    text: &Text<'_>,
    call: &'e CallExpression<'_>,
) -> Option<&'e str> {
    let Expression::CallExpression(keys) =
        owner_of(call.callee.as_member_expression()?, "forEach")?
    else {
        return None;
    };
    let ([Argument::Identifier(source)], [Argument::FunctionExpression(callback)]) =
        (arguments_of(keys, "keys")?, &call.arguments[..])
    else {
        return None;
    };
    let [parameter] = &callback.params.items[..] else { return None };
    let key = parameter.pattern.get_identifier_name()?;
    let copy = CopyLoop { text, source: source.name.as_str(), key: key.as_str() };
    copy.is_body(&callback.body.as_ref()?.statements).then_some(source.name.as_str())
}

/// A loop over each `key` of `source`.
struct CopyLoop<'c> {
    text: &'c Text<'c>,
    source: &'c str,
    key: &'c str,
}

impl CopyLoop<'_> {
    fn is_body(&self, statements: &[Statement<'_>]) -> bool {
        let key = self.key;
        match statements {
            [Statement::IfStatement(only)] if only.alternate.is_none() => {
                let test = self.text.compact(only.test.span());
                let rest = test.strip_prefix(&format!(r#"{key}!=="default""#));
                rest.is_some_and(|rest| {
                    rest.is_empty() || rest.strip_prefix("&&!").is_some_and(|it| self.tests_own(it))
                }) && self.copies(&only.consequent)
            }
            [first, others @ .., last] => {
                let special = format!(r#"{key}==="default"||{key}==="__esModule""#);
                let is_known = |test: String| {
                    self.tests_own(&test) || test.starts_with(&format!("{key}inexports&&"))
                };
                self.skips(first) == Some(special)
                    && others.iter().all(|other| self.skips(other).is_some_and(is_known))
                    && self.copies(last)
            }
            _ => false,
        }
    }

    /// The test in `if (test) return;`.
    fn skips(&self, statement: &Statement<'_>) -> Option<String> {
        let Statement::IfStatement(guard) = statement else { return None };
        matches!(guard.consequent, Statement::ReturnStatement(_))
            .then(|| self.text.compact(guard.test.span()))
    }

    fn tests_own(&self, test: &str) -> bool {
        test.contains(".hasOwnProperty") && test.ends_with(&format!("{})", self.key))
    }

    fn copies(&self, statement: &Statement<'_>) -> bool {
        let Statement::ExpressionStatement(statement) = statement else { return false };
        let (key, value) = (self.key, format!("{}[{}]", self.source, self.key));
        let Expression::CallExpression(call) = &statement.expression else {
            let code = self.text.compact(statement.expression.span());
            return code.trim_start_matches("module.") == format!("exports[{key}]={value}");
        };
        definition(call).is_some_and(|(name, properties)| {
            is_named(name, key)
                && getter_result(properties).is_some_and(|it| self.text.compact(it.span()) == value)
        })
    }
}

/// The arguments of `Object.method(…)`.
fn arguments_of<'e, 'a>(call: &'e CallExpression<'a>, method: &str) -> Option<&'e [Argument<'a>]> {
    let owner = owner_of(call.callee.as_member_expression()?, method)?;
    is_named(owner, "Object").then_some(&call.arguments[..])
}

/// The key of `Object.defineProperty(exports, key, { … })`, and the properties after any `enumerable: true`.
fn definition<'e, 'a>(
    call: &'e CallExpression<'a>,
) -> Option<(&'e Expression<'a>, &'e [ObjectPropertyKind<'a>])> {
    let [target, key, Argument::ObjectExpression(descriptor)] =
        arguments_of(call, "defineProperty")?
    else {
        return None;
    };
    let is_enumerable = plain(descriptor.properties.first()?, "enumerable")
        .is_some_and(|it| matches!(&it.value, Expression::BooleanLiteral(flag) if flag.value));
    let properties = &descriptor.properties[usize::from(is_enumerable)..];
    is_exports(target.as_expression()?).then_some((key.as_expression()?, properties))
}

/// The property, if it has this name without quotes.
fn plain<'e, 'a>(
    property: &'e ObjectPropertyKind<'a>,
    name: &str,
) -> Option<&'e ObjectProperty<'a>> {
    let ObjectPropertyKind::ObjectProperty(property) = property else { return None };
    matches!(&property.key, PropertyKey::StaticIdentifier(key) if key.name == name)
        .then_some(property)
}

/// What is returned, if the only property is a `get` that does nothing else.
fn getter_result<'e, 'a>(properties: &'e [ObjectPropertyKind<'a>]) -> Option<&'e Expression<'a>> {
    let [only] = properties else { return None };
    let Expression::FunctionExpression(getter) = &plain(only, "get")?.value else { return None };
    let Function { params, body, .. } = &**getter;
    let [Statement::ReturnStatement(result)] = &body.as_ref()?.statements[..] else { return None };
    result.argument.as_ref().filter(|_| params.items.is_empty())
}

/// `a`, `a.b` or `a["b"]`.
fn is_plain_read(text: &Text<'_>, expression: &Expression<'_>) -> bool {
    match expression.as_member_expression() {
        Some(MemberExpression::ComputedMemberExpression(member)) => {
            text.is_word(member.object.span()) && string_in(&member.expression).is_some()
        }
        Some(member) => text.is_word(member.object().span()),
        None => text.is_word(expression.span()),
    }
}
