//! A document's elements by id.

use std::cell::RefCell;

use html5ever::local_name;
use rquickjs::class::{Trace, Tracer};
use rustc_hash::FxHashMap;

use super::node::{NodeRef, with_text};

/// The ids of the connected elements. Which of several with one id comes first is worked out only when asked.
#[derive(Default)]
pub(super) struct IdIndex<'js>(RefCell<FxHashMap<Box<str>, Holders<'js>>>);

#[derive(Default)]
struct Holders<'js> {
    count: u32,
    /// The first of them but for `newest`, if that is known.
    first: Option<NodeRef<'js>>,
    /// One that came since, and has not been compared with `first`.
    newest: Option<NodeRef<'js>>,
}

impl<'js> IdIndex<'js> {
    fn add(&self, id: &str, element: &NodeRef<'js>) {
        let mut ids = self.0.borrow_mut();
        let holders = ids.entry(id.into()).or_default();
        holders.count += 1;
        if holders.count == 1 {
            holders.first = Some(element.clone());
        } else if holders.newest.replace(element.clone()).is_some() {
            holders.first = None;
        }
    }

    fn remove(&self, id: &str, element: &NodeRef<'js>) {
        let mut ids = self.0.borrow_mut();
        let Some(holders) = ids.get_mut(id) else { return };
        holders.count -= 1;
        holders.first.take_if(|first| first == element);
        holders.newest.take_if(|newest| newest == element);
        if holders.count == 0 {
            ids.remove(id);
        }
    }
}

impl<'js> Trace<'js> for IdIndex<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        // References that go unreported merely keep their nodes alive through this collection.
        let Ok(ids) = self.0.try_borrow() else { return };
        for holders in ids.values() {
            holders.first.trace(tracer);
            holders.newest.trace(tracer);
        }
    }
}

impl<'js> NodeRef<'js> {
    fn with_id<R>(&self, read: impl FnOnce(&str) -> R) -> Option<R> {
        with_text(self.attribute(&local_name!("id"))?, read).ok()
    }

    /// Enters this node's id, if it has one, in its document's index, or takes it out.
    pub(super) fn index_id(&self, present: bool) {
        self.with_id(|id| match &self.document().ids {
            Some(ids) if present => ids.add(id, self),
            Some(ids) => ids.remove(id, self),
            None => {}
        });
    }

    /// The first descendant that has this id.
    pub(super) fn element_by_id(&self, id: &str) -> Option<Self> {
        if id.is_empty() {
            return None;
        }
        let search = || self.descendants().find(|node| node.with_id(|own| own == id) == Some(true));
        let Some(ids) = &self.ids else { return search() };
        let mut ids = ids.0.borrow_mut();
        let holders = ids.get_mut(id)?;
        holders.first = match (holders.first.take(), holders.newest.take()) {
            (Some(first), Some(newest)) if newest.precedes(&first) => Some(newest),
            (first, _) => first.or_else(search),
        };
        holders.first.clone()
    }

    /// Whether the index shows that at most one element of this node's tree has this id.
    pub(super) fn is_unique_id(&self, id: &str) -> bool {
        let unique =
            |ids: &IdIndex<'js>| ids.0.borrow().get(id).is_none_or(|holders| holders.count == 1);
        self.links.connected.get() && self.document().ids.as_deref().is_some_and(unique)
    }
}
