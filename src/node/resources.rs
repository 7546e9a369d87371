//! Handles and requests: what keeps the loop alive besides timers and immediates.

use std::cell::RefCell;
use std::rc::Rc;

use slab::Slab;

use crate::event_loop::{Context, KeepAlive, Kind, Spec};
use crate::trace::Location;

struct Entry {
    name: &'static str,
    source: Option<Location>,
    has_ref: bool,
    is_active: bool,
    alive: Option<KeepAlive>,
}

/// One loop's open handles and requests.
#[derive(Clone)]
pub(crate) struct Resources {
    cx: Context,
    entries: Rc<RefCell<Slab<Entry>>>,
}

impl Resources {
    pub(super) fn new(cx: Context) -> Self {
        Self { cx, entries: Rc::default() }
    }

    /// Opens a resource that is referenced and active. `name` is Node's, such as `TCPSocketWrap`.
    pub(crate) fn open(&self, name: &'static str) -> Resource {
        let entry =
            Entry { name, source: self.cx.locate(), has_ref: true, is_active: true, alive: None };
        let key = self.entries.borrow_mut().insert(entry);
        let resource = Resource { all: self.clone(), key };
        resource.change(|_| ());
        resource
    }

    /// The names of the referenced ones: as in Node, requests come before handles.
    pub(super) fn names(&self) -> Vec<&'static str> {
        let entries = self.entries.borrow();
        let mut names: Vec<_> =
            entries.iter().filter(|(_, it)| it.has_ref).map(|(_, it)| it.name).collect();
        names.sort_by_key(|name| !name.contains("Req"));
        names
    }
}

/// A handle or a request. It keeps the loop alive while it is both referenced and active. Dropping it closes it.
pub(crate) struct Resource {
    all: Resources,
    key: usize,
}

impl Resource {
    pub(crate) fn set_ref(&self, has_ref: bool) {
        self.change(|entry| entry.has_ref = has_ref);
    }

    /// The line that opened it.
    pub(crate) fn source(&self) -> Option<Location> {
        self.all.entries.borrow()[self.key].source.clone()
    }

    pub(crate) fn set_source(&self, source: Option<Location>) {
        if source != self.source() {
            self.change(|entry| (entry.source, entry.alive) = (source, None));
        }
    }

    pub(crate) fn has_ref(&self) -> bool {
        self.all.entries.borrow()[self.key].has_ref
    }

    pub(crate) fn set_active(&self, is_active: bool) {
        self.change(|entry| entry.is_active = is_active);
    }

    fn change(&self, change: impl FnOnce(&mut Entry)) {
        let entry = &mut self.all.entries.borrow_mut()[self.key];
        change(entry);
        if !(entry.has_ref && entry.is_active) {
            entry.alive = None;
        } else if entry.alive.is_none() {
            entry.alive = Some(
                self.all
                    .cx
                    .keep_alive_from(Spec::new(Kind::Io).label(entry.name), entry.source.clone()),
            );
        }
    }
}

impl Drop for Resource {
    fn drop(&mut self) {
        self.all.entries.borrow_mut().remove(self.key);
    }
}
