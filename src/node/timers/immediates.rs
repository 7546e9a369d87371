//! `setImmediate`, and the check phase.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use rquickjs::{Class, Ctx, Result};

use super::handles::Immediate;
use crate::event_loop::{Kind, Spec, Task, Ticket};
use crate::node::callbacks::Callback;
use crate::node::{Node, Version};
use crate::script::Held;

const IMMEDIATE: Spec = Spec::new(Kind::Immediate).label("setImmediate");

/// An immediate's number among all that its loop has ever queued.
pub(super) type Position = u64;

pub(super) struct Entry {
    pub callback: Callback,
    pub has_ref: bool,
    handle: Held,
    ticket: Ticket,
}

#[derive(Default)]
pub(in crate::node) struct Immediates {
    /// A cleared immediate leaves a gap, so that the others keep their positions.
    queue: RefCell<VecDeque<Option<Entry>>>,
    front: Cell<Position>,
    batch_end: Cell<Position>,
    referenced: Cell<usize>,
    /// An immediate has thrown in this phase, with others left behind it.
    has_outstanding: Cell<bool>,
    /// The one that `next_immediate` chose. It is too large to travel in its task without an allocation.
    chosen: Cell<Option<(Callback, Held)>>,
}

impl Immediates {
    #[inline]
    pub fn keep_alive(&self) -> bool {
        self.referenced.get() > 0
    }

    pub fn has_any(&self) -> bool {
        self.queue.borrow().iter().any(Option::is_some)
    }

    pub fn referenced(&self) -> usize {
        self.referenced.get()
    }

    #[inline]
    pub fn begin_batch(&self) {
        self.batch_end.set(self.end());
    }

    #[inline]
    fn end(&self) -> Position {
        self.front.get() + self.queue.borrow().len() as Position
    }

    /// Steps over gaps, and says whether the batch has an immediate left.
    #[inline]
    fn has_more(&self) -> bool {
        let mut queue = self.queue.borrow_mut();
        while self.front.get() < self.batch_end.get() {
            if queue.pop_front_if(|entry| entry.is_none()).is_none() {
                return true;
            }
            self.front.update(|front| front + 1);
        }
        false
    }

    fn with_slot<R>(
        &self,
        position: Position,
        f: impl FnOnce(&mut Option<Entry>) -> Option<R>,
    ) -> Option<R> {
        let index = position.checked_sub(self.front.get())?;
        f(self.queue.borrow_mut().get_mut(index as usize)?)
    }

    /// Looks at an immediate, if it is still waiting.
    pub(super) fn read<R>(&self, position: Position, f: impl FnOnce(&Entry) -> R) -> Option<R> {
        self.with_slot(position, |slot| slot.as_ref().map(f))
    }

    pub(super) fn set_ref(&self, position: Position, has_ref: bool) {
        let had_ref = self.with_slot(position, |slot| {
            Some(std::mem::replace(&mut slot.as_mut()?.has_ref, has_ref))
        });
        if let Some(had_ref) = had_ref {
            self.referenced.update(|count| count + usize::from(has_ref) - usize::from(had_ref));
        }
    }

    #[inline]
    fn take(&self, position: Position) -> Option<Entry> {
        let entry = self.with_slot(position, Option::take)?;
        self.referenced.update(|count| count - usize::from(entry.has_ref));
        Some(entry)
    }

    pub fn abandon(&self) -> impl Iterator<Item = Ticket> + use<> {
        self.front.set(self.end());
        self.queue.take().into_iter().flatten().map(|entry| entry.ticket)
    }
}

impl Node {
    #[inline]
    pub(in crate::node) fn set_immediate<'js>(
        &self,
        ctx: &Ctx<'js>,
        callback: Callback,
    ) -> Result<Class<'js, Immediate>> {
        let immediates = &self.immediates;
        let ticket = self.cx.scheduler().ticket(IMMEDIATE);
        let handle = Class::instance(ctx.clone(), Immediate(immediates.end()))?;
        let entry = if self.cx.is_quitting() {
            self.cx.scheduler().refuse(ticket);
            None
        } else {
            immediates.referenced.update(|count| count + 1);
            Some(Entry { callback, has_ref: true, handle: self.engine.hold(&handle), ticket })
        };
        immediates.queue.borrow_mut().push_back(entry);
        Ok(handle)
    }

    pub(super) fn clear_immediate(&self, position: Position) {
        if let Some(entry) = self.immediates.take(position) {
            self.cx.scheduler().withdraw(entry.ticket);
        }
    }

    #[inline]
    pub(in crate::node) fn next_immediate(self: &Rc<Self>) -> Option<Task> {
        let immediates = &self.immediates;
        if !immediates.has_more() {
            return None;
        }
        let Entry { callback, handle, mut ticket, .. } = immediates.take(immediates.front.get())?;
        ticket.because(
            || "the check phase runs the immediates that were waiting when it began, in order",
        );
        immediates.chosen.set(Some((callback, handle)));
        let node = self.clone();
        Some(Task::new(ticket, move |_| node.run_immediate()))
    }

    #[inline]
    fn run_immediate(&self) {
        let immediates = &self.immediates;
        let Some((callback, handle)) = immediates.chosen.take() else { return };
        let returned = self.invoke(|ctx| callback.call(ctx, Some(&handle)));
        let has_more = immediates.has_more();
        if !returned || has_more && self.version == Version::Node10 {
            self.postpone_drain();
        }
        // Node re-enters the phase after a throw, and with the batch done it takes the next one. Node 10 does so only
        // if it has had to re-enter already.
        let had_outstanding = immediates.has_outstanding.get();
        immediates.has_outstanding.set(if returned {
            has_more && had_outstanding
        } else {
            has_more || had_outstanding
        });
        if !returned && !has_more && (self.version == Version::Node26 || had_outstanding) {
            immediates.begin_batch();
        }
    }
}
