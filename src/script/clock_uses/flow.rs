//! Follows a reading through arithmetic and variables to its uses.

use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryExpression, Expression, VariableDeclarationKind};
use oxc_syntax::operator::BinaryOperator;

use super::tree::{Node, Tree};
use super::{Clock, both, clock_read_by, loops};
use crate::event_loop::chooser::ClockUse;

/// A reading is followed through this many variables in a row.
const MOST_VARIABLES: u8 = 3;

pub(super) struct Flow<'t, 'a> {
    pub tree: &'t Tree<'a>,
    /// Other scripts can see the variables of the top level, and the value of the last statement.
    pub shares_top_level: bool,
}

/// What has become of a reading so far.
#[derive(Clone, Copy)]
struct Value {
    form: Form,
    variables: u8,
}

#[derive(Clone, Copy)]
enum Form {
    Reading(Clock),
    /// The time since the reading at this place.
    Elapsed(u32),
    Other,
}

impl<'t, 'a> Flow<'t, 'a> {
    pub fn use_of(&self, reading: Node<'t, 'a>) -> ClockUse {
        let form = clock_read_by(reading).map_or(Form::Other, Form::Reading);
        self.use_at(reading, Value { form, variables: 0 })
    }

    fn use_at(&self, node: Node<'t, 'a>, value: Value) -> ClockUse {
        node.outwards().find_map(loops::watch).unwrap_or_else(|| self.follow(node, value))
    }

    fn follow(&self, node: Node<'t, 'a>, value: Value) -> ClockUse {
        let Some(parent) = node.parent() else { return ClockUse::Any };
        match parent.kind() {
            AstKind::ParenthesizedExpression(_) => self.follow(parent, value),
            AstKind::StaticMemberExpression(it) if it.property.name == "getTime" => {
                parent.parent().map_or(ClockUse::Any, |call| self.follow(call, value))
            }
            AstKind::BinaryExpression(it) => self.follow_operand(node, parent, it, value),
            AstKind::ExpressionStatement(_) => {
                let is_seen = self.shares_top_level && parent.body().parent().is_none();
                if is_seen { ClockUse::Deadline } else { ClockUse::Unused }
            }
            AstKind::VariableDeclarator(_) if value.variables < MOST_VARIABLES => {
                let value = Value { variables: value.variables + 1, ..value };
                self.follow_variable(parent, value).unwrap_or(ClockUse::Any)
            }
            _ => ClockUse::Any,
        }
    }

    fn follow_operand(
        &self,
        operand: Node<'t, 'a>,
        whole: Node<'t, 'a>,
        BinaryExpression { left, operator, right, .. }: &BinaryExpression<'a>,
        value: Value,
    ) -> ClockUse {
        use BinaryOperator::{
            Addition, BitwiseAnd, Division, Multiplication, Remainder, Subtraction,
        };
        let is_left = operand.is(left);
        let other = if is_left { right } else { left };
        let reading_of = |clock| {
            let source = whole.definition(other).or_else(|| whole.child(other));
            source.filter(|&it| clock != Clock::Other && clock_read_by(it) == Some(clock))
        };
        let form = match (value.form, operator) {
            (Form::Reading(_), Remainder | BitwiseAnd) => return ClockUse::Digits,
            (Form::Reading(clock), Subtraction) => match reading_of(clock) {
                Some(start) if is_left => Form::Elapsed(start.span().start),
                Some(_) => return ClockUse::Start,
                None => Form::Other,
            },
            (Form::Elapsed(since), _) if operator.is_compare() => {
                let limits = |limit| ClockUse::Limits { since, millis: [limit].into() };
                return number(whole, other).map_or(ClockUse::Any, limits);
            }
            (_, Addition | Subtraction | Multiplication | Division) => Form::Other,
            _ => return ClockUse::Any,
        };
        self.follow(whole, Value { form, ..value })
    }

    /// Every mention of the name within the variable's scope counts as a use.
    fn follow_variable(&self, declarator: Node<'t, 'a>, value: Value) -> Option<ClockUse> {
        let name = declarator.kind().as_variable_declarator()?.id.get_identifier_name()?;
        let declaration = declarator.parent()?;
        let scope = match (declaration.kind(), declaration.parent()?) {
            (_, parent) if matches!(parent.kind(), AstKind::ExportDeclaration(_)) => return None,
            (AstKind::VariableDeclaration(it), _) if it.kind == VariableDeclarationKind::Var => {
                declaration.body()
            }
            (_, parent) if matches!(parent.kind(), AstKind::SwitchCase(_)) => parent.parent()?,
            (_, parent) => parent,
        };
        let mentions = |name| self.tree.references(name).filter(move |&it| scope.contains(it));
        if mentions("eval").next().is_some() {
            return None;
        }
        let uses = mentions(name.as_str()).map(|mention| match self.use_at(mention, value) {
            // How long a wait in a later task takes depends on when the reading was made.
            ClockUse::Wait if !is_in_one_task(declarator, mention) => ClockUse::Deadline,
            usage => usage,
        });
        match (uses.fold(ClockUse::Unused, both), self.shares_top_level && scope.parent().is_none())
        {
            (ClockUse::Unused, true) => None,
            (usage, true) => Some(both(usage, ClockUse::Deadline)),
            (usage, false) => Some(usage),
        }
    }
}

fn is_in_one_task(first: Node<'_, '_>, second: Node<'_, '_>) -> bool {
    first.body().span() == second.body().span() && !first.body().inside().any(Node::suspends)
}

/// The value of a literal, or of a constant that is one.
fn number<'a>(around: Node<'_, 'a>, value: &Expression<'a>) -> Option<f64> {
    let node = around.definition(value).or_else(|| around.child(value))?;
    Some(node.kind().as_numeric_literal()?.value)
}
