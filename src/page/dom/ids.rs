//! A document's elements by id.

use std::cell::RefCell;

use html5ever::local_name;
use rquickjs::class::{Trace, Tracer};
use rustc_hash::FxHashMap;

use super::node::{NodeRef, with_text};

/// The ids of the connected elements. Which of several with one id comes first is worked out only when asked.
#[derive(Default)]
pub(super) struct IdIndex<'js> {
    holders: RefCell<FxHashMap<Box<str>, Holders<'js>>>,
    /// How many ids with a capital letter there are, by their lower case. Quirks mode takes them all for one.
    capitalized: RefCell<FxHashMap<String, u32>>,
}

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
        self.count_capitalized(id, 1);
        let mut ids = self.holders.borrow_mut();
        let holders = ids.entry(id.into()).or_default();
        holders.count += 1;
        if holders.count == 1 {
            holders.first = Some(element.clone());
        } else if holders.newest.replace(element.clone()).is_some() {
            holders.first = None;
        }
    }

    fn remove(&self, id: &str, element: &NodeRef<'js>) {
        self.count_capitalized(id, -1);
        let mut ids = self.holders.borrow_mut();
        let Some(holders) = ids.get_mut(id) else { return };
        holders.count -= 1;
        holders.first.take_if(|first| first == element);
        holders.newest.take_if(|newest| newest == element);
        if holders.count == 0 {
            ids.remove(id);
        }
    }

    fn count_capitalized(&self, id: &str, change: i32) {
        if id.bytes().any(|byte| byte.is_ascii_uppercase()) {
            let (mut counts, lowercase) = (self.capitalized.borrow_mut(), id.to_ascii_lowercase());
            let count = counts.remove(&lowercase).unwrap_or(0).saturating_add_signed(change);
            counts.extend((count > 0).then_some((lowercase, count)));
        }
    }

    fn count(&self, id: &str) -> u32 {
        self.holders.borrow().get(id).map_or(0, |holders| holders.count)
    }

    fn count_in_any_case(&self, id: &str) -> u32 {
        let lowercase = id.to_ascii_lowercase();
        self.count(&lowercase) + self.capitalized.borrow().get(&lowercase).unwrap_or(&0)
    }
}

impl<'js> Trace<'js> for IdIndex<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        // References that go unreported merely keep their nodes alive through this collection.
        let Ok(ids) = self.holders.try_borrow() else { return };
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
        let mut ids = ids.holders.borrow_mut();
        let holders = ids.get_mut(id)?;
        holders.first = match (holders.first.take(), holders.newest.take()) {
            (Some(first), Some(newest)) if newest.precedes(&first) => Some(newest),
            (first, _) => first.or_else(search),
        };
        holders.first.clone()
    }

    /// Whether the index shows that `#id` matches nothing in this node's tree but what `element_by_id` finds.
    pub(super) fn is_unique_id(&self, id: &str) -> bool {
        let document = self.document();
        let unique = |ids: &IdIndex<'js>| {
            let count = ids.count(id);
            count <= 1 && (!document.quirks.get() || ids.count_in_any_case(id) == count)
        };
        self.links.connected.get() && document.ids.as_deref().is_some_and(unique)
    }
}
