//! A syntax tree in which one can also go up, and from a name to its declaration.

use std::iter;

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program, VariableDeclarationKind};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Tree<'a> {
    /// In the order of the text, so that each node is followed by all that it contains.
    entries: Vec<Entry<'a>>,
    open: Option<usize>,
    /// By name alone: scopes are not told apart.
    bindings: FxHashMap<&'a str, Vec<usize>>,
    references: FxHashMap<&'a str, Vec<usize>>,
}

struct Entry<'a> {
    kind: AstKind<'a>,
    parent: Option<usize>,
    /// The first node that it does not contain.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'t, 'a> {
    tree: &'t Tree<'a>,
    index: usize,
}

impl<'a> Visit<'a> for Tree<'a> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let index = self.entries.len();
        match kind {
            AstKind::BindingIdentifier(it) => {
                self.bindings.entry(it.name.as_str()).or_default().push(index);
            }
            AstKind::IdentifierReference(it) => {
                self.references.entry(it.name.as_str()).or_default().push(index);
            }
            _ => {}
        }
        self.entries.push(Entry { kind, parent: self.open.replace(index), end: index });
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        if let Some(index) = self.open {
            self.entries[index].end = self.entries.len();
            self.open = self.entries[index].parent;
        }
    }
}

impl<'a> Tree<'a> {
    pub fn of(program: &Program<'a>) -> Self {
        let mut tree = Self::default();
        tree.visit_program(program);
        tree
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_, 'a>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }

    pub fn references(&self, name: &str) -> impl Iterator<Item = Node<'_, 'a>> {
        let indices = self.references.get(name).map_or(&[][..], Vec::as_slice);
        indices.iter().map(|&index| Node { tree: self, index })
    }
}

impl<'t, 'a> Node<'t, 'a> {
    pub fn kind(self) -> AstKind<'a> {
        self.tree.entries[self.index].kind
    }

    pub fn span(self) -> Span {
        self.kind().span()
    }

    /// Whether this child of a node is that `part` of it.
    pub fn is(self, part: &impl GetSpan) -> bool {
        self.span() == part.span()
    }

    pub fn parent(self) -> Option<Self> {
        self.tree.entries[self.index].parent.map(|index| Self { index, ..self })
    }

    /// Itself, and what lies around it in the same function.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |node| node.parent().filter(|_| !node.is_function()))
    }

    /// The function or the program that it is in.
    pub fn body(self) -> Self {
        self.outwards().last().unwrap_or(self)
    }

    /// All that it contains.
    pub fn inside(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.tree.entries[self.index].end).map(move |index| Self { index, ..self })
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.tree.entries[self.index].end).contains(&other.index)
    }

    pub fn child(self, part: &impl GetSpan) -> Option<Self> {
        self.inside().find(|node| node.is(part))
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), AstKind::Function(_) | AstKind::ArrowFunctionExpression(_))
    }

    /// Whether other code can run here.
    pub fn suspends(self) -> bool {
        match self.kind() {
            AstKind::ForOfStatement(it) => it.r#await,
            kind => matches!(kind, AstKind::AwaitExpression(_) | AstKind::YieldExpression(_)),
        }
    }

    /// For a call, the last two names before its parenthesis.
    pub fn callee(self) -> Option<(Option<&'a str>, &'a str)> {
        let last_name = |value: &'a Expression<'a>| match value {
            Expression::Identifier(it) => Some(it.name.as_str()),
            Expression::StaticMemberExpression(it) => Some(it.property.name.as_str()),
            _ => None,
        };
        let callee = &self.kind().as_call_expression()?.callee;
        let holder = callee.as_member_expression().and_then(|it| last_name(it.object()));
        Some((holder, last_name(callee)?))
    }

    /// What a variable stands for, if the text declares that name once and does not assign to it.
    pub fn definition(self, variable: &Expression<'a>) -> Option<Self> {
        let name = variable.get_identifier_reference()?.name.as_str();
        let &[index] = &self.tree.bindings.get(name)?[..] else { return None };
        let (binding, is_called) = (Self { index, ..self }, |it: Self| {
            it.parent().is_some_and(|parent| parent.callee().is_some())
        });
        let owner = binding.parent()?;
        match (owner.kind(), owner.parent()?.kind()) {
            (AstKind::Function(_), _) => self.tree.references(name).all(is_called).then_some(owner),
            (AstKind::VariableDeclarator(it), AstKind::VariableDeclaration(all))
                if all.kind == VariableDeclarationKind::Const =>
            {
                owner.child(it.init.as_ref()?)
            }
            _ => None,
        }
    }
}
