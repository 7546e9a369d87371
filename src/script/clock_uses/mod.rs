//! Works out from a script's syntax what it does with each reading of the clock, so that a search knows which times to
//! try. Whatever is not understood counts as [`ClockUse::Any`].

mod flow;
mod loops;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use oxc_ast::AstKind;
use oxc_span::Span;

use self::flow::Flow;
use self::tree::{Node, Tree};
use super::compile::syntax::{Goal, read_tree};
use crate::event_loop::chooser::{ClockUse, Purpose};

/// What one piece of code does with the clock.
#[derive(Default)]
pub(super) struct ClockUses {
    /// The calls that read it, outer ones first.
    readings: Vec<(Span, ClockUse)>,
    /// The parts of loops that watch it.
    watches: Vec<(Span, ClockUse)>,
    /// The functions that only return a value, so that their caller decides what becomes of it.
    helpers: Vec<Span>,
}

impl ClockUses {
    pub(super) fn of(text: &str, goal: Goal) -> Self {
        read_tree(text, goal, |program| {
            let tree = Tree::of(program);
            let flow = Flow { tree: &tree, shares_top_level: goal == Goal::Script };
            let readings = tree.nodes().filter(|&node| clock_read_by(node).is_some());
            Self {
                readings: readings.map(|node| (node.span(), flow.use_of(node))).collect(),
                watches: tree
                    .nodes()
                    .filter_map(|node| Some((node.span(), loops::watch(node)?)))
                    .collect(),
                helpers: tree.nodes().filter(|&it| loops::is_helper(it)).map(Node::span).collect(),
            }
        })
        .unwrap_or_default()
    }

    /// The reading at this offset, if the code there is known to be one.
    pub(super) fn reading_at(&self, offset: usize) -> Option<Purpose> {
        let (span, usage) = innermost(&self.readings, offset)?;
        Some(Purpose { usage: usage.clone(), place: Some(span.start) })
    }

    pub(super) fn watch_at(&self, offset: usize) -> Option<ClockUse> {
        innermost(&self.watches, offset).map(|(_, usage)| usage.clone())
    }

    pub(super) fn is_in_helper(&self, offset: usize) -> bool {
        self.helpers.iter().any(|span| covers(*span, offset))
    }
}

fn covers(span: Span, offset: usize) -> bool {
    (span.start as usize..span.end as usize).contains(&offset)
}

fn innermost(parts: &[(Span, ClockUse)], offset: usize) -> Option<&(Span, ClockUse)> {
    parts.iter().rfind(|(span, _)| covers(*span, offset))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clock {
    Date,
    Performance,
    /// One whose readings are not milliseconds since some start.
    Other,
}

/// The clock that this node reads, if it is such a call.
fn clock_read_by(node: Node<'_, '_>) -> Option<Clock> {
    match node.kind() {
        AstKind::NewExpression(it) if it.arguments.is_empty() => {
            it.callee.is_specific_id("Date").then_some(Clock::Date)
        }
        _ => match node.callee()? {
            (Some("Date"), "now") => Some(Clock::Date),
            (Some("performance"), "now") => Some(Clock::Performance),
            (_, "hrtime" | "timeRemaining")
            | (Some("hrtime"), "bigint")
            | (Some("process"), "uptime") => Some(Clock::Other),
            _ => None,
        },
    }
}

/// What a value is used for if it is used for both.
fn both(one: ClockUse, other: ClockUse) -> ClockUse {
    use ClockUse::{Any, Deadline, Digits, Limits, Start, Unused, Wait};
    match (one, other) {
        (Unused, it) | (it, Unused) => it,
        (Wait, it) | (it, Wait) => it,
        (Deadline, it) | (it, Deadline) => it,
        (Start, Start) => Start,
        (Limits { since, millis }, Limits { since: other, millis: more }) if since == other => {
            Limits { since, millis: millis.iter().chain(&*more).copied().collect::<Arc<_>>() }
        }
        (Digits, _) | (_, Digits) => Digits,
        _ => Any,
    }
}
