//! Linking nodes and walking trees. Nothing here recurses.

use std::iter::{once, successors};

use rquickjs::{Result, String as JsString};

use super::node::{Kind, NodeRef, check_length, with_text};
use crate::script::Work;

impl<'js> NodeRef<'js> {
    pub(super) fn parent(&self) -> Option<Self> {
        self.links.parent.get()
    }

    pub(super) fn first_child(&self) -> Option<Self> {
        self.links.first_child.get()
    }

    pub(super) fn previous(&self) -> Option<Self> {
        self.links.previous.get()
    }

    pub(super) fn next(&self) -> Option<Self> {
        self.links.next.get()
    }

    /// The document that this node belongs to, or is.
    pub(super) fn document(&self) -> Self {
        self.links.document.get().unwrap_or_else(|| self.clone())
    }

    pub(super) fn children(&self) -> impl Iterator<Item = Self> + use<'js> {
        successors(self.first_child(), Self::next)
    }

    /// The node after this one in tree order, as long as it is inside `root`.
    pub(super) fn following(&self, root: &Self) -> Option<Self> {
        self.first_child().or_else(|| {
            let mut node = self.clone();
            while node != *root {
                match node.next() {
                    None => node = node.parent()?,
                    next => return next,
                }
            }
            None
        })
    }

    /// The descendants in tree order.
    pub(super) fn descendants(&self) -> impl Iterator<Item = Self> {
        successors(self.first_child(), move |node| node.following(self))
    }

    pub(super) fn first_element(&self) -> Option<Self> {
        self.children().find(|child| child.is_element())
    }

    pub(super) fn previous_element(&self) -> Option<Self> {
        successors(self.previous(), Self::previous).find(|sibling| sibling.is_element())
    }

    pub(super) fn next_element(&self) -> Option<Self> {
        successors(self.next(), Self::next).find(|sibling| sibling.is_element())
    }

    /// Whether `other` is this node or a descendant. It costs the lesser of this node's size and the other's depth.
    pub(super) fn contains(&self, other: &Self) -> bool {
        if self.kind == Kind::Document {
            return other.links.connected.get() && other.document() == *self;
        }
        let mut above = successors(other.parent(), Self::parent).zip(self.descendants());
        self == other || above.any(|(ancestor, _)| ancestor == *self)
    }

    /// Whether putting this node into `parent` would put it inside itself, through templates too.
    pub(super) fn would_enclose(&self, parent: &Self) -> bool {
        let up = |node: &Self| {
            if node.kind == Kind::Fragment { node.links.partner.get() } else { node.parent() }
        };
        let may_hide_parent = |node: &Self| {
            let content = node.links.partner.get().filter(|_| node.is_element());
            content.is_some_and(|content| content == *parent || content.links.first_child.is_some())
        };
        // The way up to this node cannot be longer than it has descendants, unless it leads through a template.
        let mut inside = once(self.clone()).chain(self.descendants());
        let mut is_bounded = true;
        let within_reach = |_: &Self| {
            !is_bounded
                || inside.next().inspect(|node| is_bounded = !may_hide_parent(node)).is_some()
        };
        successors(Some(parent.clone()), up).take_while(within_reach).any(|above| above == *self)
    }

    /// The nearest node at or above this one that observers may be registered on.
    pub(super) fn nearest_watched(&self) -> Option<Self> {
        if self.links.watched.get() { Some(self.clone()) } else { self.links.watcher.get() }
    }

    pub(super) fn watch(&self) {
        if !self.links.watched.replace(true) {
            self.children().for_each(|child| drop(child.settle()));
        }
    }

    /// Inserts a node that has no parent before the child `next`, or last.
    /// Returns the reactive elements that this connected to a document.
    pub(super) fn link(&self, node: &Self, next: Option<Self>) -> Vec<Self> {
        debug_assert!(!node.links.parent.is_some());
        let previous = next.as_ref().map_or_else(|| self.links.last_child.get(), Self::previous);
        if let Some(next) = &next {
            self.renumber_from(next);
        }
        self.join(previous.as_ref(), Some(node));
        self.join(Some(node), next.as_ref());
        node.links.parent.set(Some(self.clone()));
        self.count(node, 1);
        node.settle()
    }

    /// Whether appending `node` needs no check, moves nothing and sets off no script or fetch.
    pub(super) fn takes_plainly(&self, node: &Self) -> bool {
        let fits = matches!(self.kind, Kind::Element | Kind::Fragment)
            && matches!(node.kind, Kind::Element | Kind::Text | Kind::Comment);
        if !fits || self.reactive || node.links.parent.is_some() || node.would_enclose(self) {
            return false;
        }
        let reacts = || node.reactive || node.descendants().any(|inner| inner.reactive);
        !(self.links.connected.get() && reacts())
    }

    pub(super) fn unlink(&self) {
        let Some(parent) = self.links.parent.take() else { return };
        parent.renumber_from(self);
        parent.join(self.links.previous.take().as_ref(), self.links.next.take().as_ref());
        parent.count(self, -1);
        self.settle();
    }

    /// Gives a node that has no parent, and its descendants, to another document.
    pub(super) fn adopt(&self, document: &Self) {
        for node in self.descendants().chain([self.clone()]) {
            node.links.document.set(Some(document.clone()));
        }
    }

    /// Makes two children neighbours. `None` is the edge of the list.
    fn join(&self, left: Option<&Self>, right: Option<&Self>) {
        left.map_or(&self.links.first_child, |left| &left.links.next).set(right.cloned());
        right.map_or(&self.links.last_child, |right| &right.links.previous).set(left.cloned());
    }

    fn count(&self, child: &Self, change: i32) {
        let links = &self.links;
        links.version.update(|version| version.wrapping_add(1));
        links.child_count.update(|count| count.wrapping_add_signed(change));
        if child.is_element() {
            links.element_count.update(|count| count.wrapping_add_signed(change));
        }
    }

    /// Brings what a subtree inherits up to date after a move. Building a detached tree never walks it.
    fn settle(&self) -> Vec<Self> {
        let mut reactive = Vec::new();
        if self.inherit(&mut reactive) {
            for node in self.descendants() {
                node.inherit(&mut reactive);
            }
        }
        reactive
    }

    /// Takes the document, the connection and the watcher from the parent. Returns whether any changed.
    fn inherit(&self, reactive: &mut Vec<Self>) -> bool {
        let links = &self.links;
        let (document, connected, watcher) = match self.parent() {
            Some(parent) => {
                (Some(parent.document()), parent.links.connected.get(), parent.nearest_watched())
            }
            None => (links.document.get(), false, None),
        };
        let was_connected = links.connected.replace(connected);
        let changed = connected != was_connected
            || watcher != links.watcher.get()
            || document != links.document.get();
        if changed {
            links.document.set(document);
            links.watcher.set(watcher);
        }
        if connected != was_connected {
            self.index_id(connected);
            if connected && self.reactive {
                reactive.push(self.clone());
            }
        }
        changed
    }

    /// The text of all descendants.
    pub(super) fn text_content(&self) -> Result<JsString<'js>> {
        let mut pieces = self
            .descendants()
            .filter(|node| node.kind == Kind::Text)
            .filter_map(|node| node.data.get());
        let (first, second) = (pieces.next(), pieces.next());
        if let (Some(only), None) = (&first, &second) {
            return Ok(only.clone());
        }
        let (mut text, mut count) = (String::new(), 0);
        for piece in first.into_iter().chain(second).chain(pieces) {
            with_text(piece, |piece| text.push_str(piece))?;
            check_length(self.ctx(), text.len())?;
            count += 1;
        }
        Work::Node.charge(self.ctx(), count);
        Work::Copy.charge(self.ctx(), text.len());
        JsString::from_str(self.ctx().clone(), &text)
    }
}
