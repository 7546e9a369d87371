//! Tells a loop that only waits for the clock from one that works until a deadline.

use oxc_ast::AstKind;
use oxc_ast::ast::{Statement, VariableDeclarationKind};
use oxc_syntax::operator::UnaryOperator;

use super::clock_read_by;
use super::tree::Node;
use crate::event_loop::chooser::ClockUse;

/// What the readings within `part` are for, if it is a part of a busy wait, or decides whether a loop goes on.
pub(super) fn watch(part: Node<'_, '_>) -> Option<ClockUse> {
    let parent = part.parent()?;
    if is_repeated(part) && is_wait(parent) {
        return Some(ClockUse::Wait);
    }
    let ends_loop = match parent.kind() {
        AstKind::WhileStatement(it) => part.is(&it.test),
        AstKind::DoWhileStatement(it) => part.is(&it.test),
        AstKind::ForStatement(it) => it.test.as_ref().is_some_and(|test| part.is(test)),
        AstKind::IfStatement(it) => part.is(&it.test) && leaves(&it.consequent),
        _ => false,
    };
    let whole = ends_loop.then(|| parent.outwards().find(|it| is_loop(*it)))??;
    let is_deadline = !is_wait(whole) && !whole.inside().any(Node::suspends);
    is_deadline.then_some(ClockUse::Deadline)
}

/// Whether this is a function that changes nothing, and calls no other of the script's.
pub(super) fn is_helper(function: Node<'_, '_>) -> bool {
    let is_allowed = |node: Node<'_, '_>| match node.kind() {
        AstKind::FormalParameters(_)
        | AstKind::FormalParameter(_)
        | AstKind::FunctionBody(_)
        | AstKind::ReturnStatement(_) => true,
        _ => changes_nothing(node),
    };
    let is_plain = match function.kind() {
        AstKind::Function(it) => !it.r#async && !it.generator,
        AstKind::ArrowFunctionExpression(it) => !it.r#async,
        _ => false,
    };
    is_plain && function.inside().all(is_allowed)
}

fn is_loop(node: Node<'_, '_>) -> bool {
    node.kind().is_iteration_statement()
}

/// Whether this is a direct part of a loop, other than what it begins with.
fn is_repeated(part: Node<'_, '_>) -> bool {
    part.parent().is_some_and(|whole| match whole.kind() {
        AstKind::ForStatement(it) => !it.init.as_ref().is_some_and(|init| part.is(init)),
        kind => matches!(kind, AstKind::WhileStatement(_) | AstKind::DoWhileStatement(_)),
    })
}

/// Such a loop leaves no trace but the time at which it ends, so its speed cannot matter.
fn is_wait(whole: Node<'_, '_>) -> bool {
    let calls_helper = |node: Node<'_, '_>| {
        let function = node.kind().as_call_expression().and_then(|it| node.definition(&it.callee));
        function.is_some_and(is_helper)
    };
    let start = match whole.kind() {
        AstKind::ForStatement(it) => it.init.as_ref().and_then(|init| whole.child(init)),
        AstKind::WhileStatement(_) | AstKind::DoWhileStatement(_) => None,
        _ => return false,
    };
    let mut repeated = whole.inside().filter(|&it| !start.is_some_and(|start| start.contains(it)));
    repeated.all(|node| changes_nothing(node) || calls_helper(node))
}

/// Leaves the node's children aside.
fn changes_nothing(node: Node<'_, '_>) -> bool {
    match node.kind() {
        AstKind::CallExpression(_) | AstKind::NewExpression(_) => {
            clock_read_by(node).is_some()
                || matches!(
                    node.callee(),
                    Some(
                        (Some("Math"), _) | (_, "Number" | "BigInt" | "getTime" | "isInputPending")
                    )
                )
        }
        AstKind::UnaryExpression(it) => it.operator != UnaryOperator::Delete,
        AstKind::VariableDeclaration(it) => it.kind != VariableDeclarationKind::Var,
        AstKind::BreakStatement(it) => it.label.is_none(),
        AstKind::ContinueStatement(it) => it.label.is_none(),
        AstKind::BigIntLiteral(_)
        | AstKind::BinaryExpression(_)
        | AstKind::BindingIdentifier(_)
        | AstKind::BlockStatement(_)
        | AstKind::BooleanLiteral(_)
        | AstKind::ComputedMemberExpression(_)
        | AstKind::EmptyStatement(_)
        | AstKind::ExpressionStatement(_)
        | AstKind::IdentifierName(_)
        | AstKind::IdentifierReference(_)
        | AstKind::IfStatement(_)
        | AstKind::LogicalExpression(_)
        | AstKind::NumericLiteral(_)
        | AstKind::ParenthesizedExpression(_)
        | AstKind::StaticMemberExpression(_)
        | AstKind::ThisExpression(_)
        | AstKind::VariableDeclarator(_) => true,
        _ => false,
    }
}

fn leaves(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.last().is_some_and(leaves),
        Statement::BreakStatement(_) | Statement::ReturnStatement(_) => true,
        _ => matches!(statement, Statement::ThrowStatement(_)),
    }
}
