//! Children by their number, and the order of two nodes.
//!
//! A parent with many children keeps a table of the first so many. The table grows when a later child is asked for,
//! and a change cuts it back to the place of that change. So a loop over the children is linear in either direction,
//! even if it changes them as it goes.

use std::cell::RefMut;
use std::iter::successors;

use rquickjs::class::{Trace, Tracer};

use super::node::NodeRef;

/// A child this near to either end is found by walking.
const NEAR: usize = 16;

#[derive(Default)]
pub(super) struct ChildTable<'js> {
    /// Each knows its own place here, as `position`.
    nodes: Vec<NodeRef<'js>>,
    /// The places of those that are elements.
    elements: Vec<u32>,
}

impl<'js> Trace<'js> for ChildTable<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.nodes.trace(tracer);
    }
}

impl<'js> ChildTable<'js> {
    fn place_of(&self, child: &NodeRef<'js>) -> Option<usize> {
        let place = child.links.position.get() as usize;
        (self.nodes.get(place) == Some(child)).then_some(place)
    }

    fn elements_before(&self, place: usize) -> usize {
        self.elements.partition_point(|element| (*element as usize) < place)
    }

    fn get(&self, index: usize, elements_only: bool) -> Option<NodeRef<'js>> {
        let place = if elements_only { *self.elements.get(index)? as usize } else { index };
        self.nodes.get(place).cloned()
    }

    /// Adds children until `find` succeeds.
    fn grow_until<T>(
        &mut self,
        parent: &NodeRef<'js>,
        find: impl Fn(&Self) -> Option<T>,
    ) -> Option<T> {
        loop {
            if let Some(found) = find(self) {
                return Some(found);
            }
            let child = self.nodes.last().map_or_else(|| parent.first_child(), NodeRef::next)?;
            let place = self.nodes.len() as u32;
            child.links.position.set(place);
            self.elements.extend(child.is_element().then_some(place));
            self.nodes.push(child);
        }
    }
}

impl<'js> NodeRef<'js> {
    pub(super) fn child_count(&self, elements_only: bool) -> usize {
        (if elements_only { &self.links.element_count } else { &self.links.child_count }).get()
            as usize
    }

    pub(super) fn child_at(&self, index: usize, elements_only: bool) -> Option<Self> {
        let from_end = self.child_count(elements_only).checked_sub(index + 1)?;
        let counts = |child: &Self| !elements_only || child.is_element();
        if index < NEAR {
            self.children().filter(counts).nth(index)
        } else if from_end < NEAR {
            successors(self.links.last_child.get(), Self::previous).filter(counts).nth(from_end)
        } else {
            self.table().grow_until(self, |table| table.get(index, elements_only))
        }
    }

    /// How many siblings come before this node. With `elements_only`, it must be an element itself.
    pub(super) fn index(&self, elements_only: bool) -> usize {
        let Some(parent) = self.parent() else { return 0 };
        let count = |step: fn(&Self) -> Option<Self>| {
            successors(step(self), step).enumerate().try_fold(0, |count, (distance, sibling)| {
                (distance < NEAR)
                    .then(|| count + usize::from(!elements_only || sibling.is_element()))
            })
        };
        let from_end = || Some(parent.child_count(elements_only) - 1 - count(Self::next)?);
        let in_table = |table: &ChildTable<'js>| {
            let place = table.place_of(self)?;
            Some(if elements_only { table.elements_before(place) } else { place })
        };
        let found = count(Self::previous).or_else(from_end);
        found.or_else(|| parent.table().grow_until(&parent, in_table)).unwrap_or_default()
    }

    /// Whether this node comes before another of the same tree.
    pub(super) fn precedes(&self, other: &Self) -> bool {
        let ancestry =
            |node: &Self| successors(Some(node.clone()), Self::parent).collect::<Vec<_>>();
        let (mine, theirs) = (ancestry(self), ancestry(other));
        match mine.iter().rev().zip(theirs.iter().rev()).find(|(mine, theirs)| mine != theirs) {
            Some((mine, theirs)) => mine.index(false) < theirs.index(false),
            None => mine.len() < theirs.len(),
        }
    }

    /// Forgets the places of `child` and of all after it, which are about to change.
    pub(super) fn renumber_from(&self, child: &Self) {
        let mut table = self.links.table.borrow_mut();
        let Some(table) = table.as_deref_mut() else { return };
        let Some(place) = table.place_of(child) else { return };
        table.nodes.truncate(place);
        table.elements.truncate(table.elements_before(place));
    }

    fn table(&self) -> RefMut<'_, ChildTable<'js>> {
        RefMut::map(self.links.table.borrow_mut(), |table| &mut **table.get_or_insert_default())
    }
}
