//! How tasks from other threads reach things that must stay on the loop's thread.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Context, Handle, Posted, Spec};
use crate::queue::Closed;

type Handler<M> = Box<dyn Fn(&Context, M)>;

/// What a loop keeps for its tasks to find.
#[derive(Default)]
pub(super) struct Residents {
    handlers: FxHashMap<u64, Rc<dyn Any>>,
    last_key: u64,
    states: FxHashMap<TypeId, Rc<dyn Any>>,
    /// How many messages found no handler, by label.
    undelivered: BTreeMap<&'static str, u64>,
}

/// Sends messages from any thread to a handler that need not be `Send`. Each one is a task.
pub struct Address<M> {
    handle: Handle,
    key: u64,
    message: PhantomData<fn(M)>,
}

impl<M: Send + 'static> Address<M> {
    /// Posts a task that calls the handler with `message`.
    #[track_caller]
    pub fn send(&self, spec: Spec, message: M) -> Result<(), Closed<Posted>> {
        // Without a label to carry, a larger message still fits in its task.
        match (self.key, spec.label) {
            (_, "") => self.handle.post_with(spec, self.delivery(message)),
            (key, label) => self.handle.post_with(spec, move |cx| cx.deliver(key, message, label)),
        }
    }

    /// The work that delivers `message`, to be posted to [`handle`](Self::handle).
    #[inline]
    pub fn delivery(&self, message: M) -> impl FnOnce(&Context) + Send + use<M> {
        let key = self.key;
        move |cx| cx.deliver(key, message, type_name::<M>())
    }

    /// The loop on which the handler lives.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }
}

impl Context {
    /// Gives `handler` an address. It lives until [`vacate`](Self::vacate) or the loop's end.
    pub fn address<M: Send + 'static>(
        &self,
        handler: impl Fn(&Context, M) + 'static,
    ) -> Address<M> {
        let mut residents = self.0.residents.borrow_mut();
        residents.last_key += 1;
        let key = residents.last_key;
        residents.handlers.insert(key, Rc::<Handler<M>>::new(Box::new(handler)));
        Address { handle: self.handle().clone(), key, message: PhantomData }
    }

    /// Drops the handler at one of this loop's addresses. Its messages that have yet to run count
    /// as cancelled, and are listed in [`Report::undelivered`](super::Report::undelivered).
    pub fn vacate<M>(&self, address: &Address<M>) {
        assert!(address.handle == *self.handle(), "the address belongs to another loop");
        let handler = self.0.residents.borrow_mut().handlers.remove(&address.key);
        drop(handler);
    }

    #[inline]
    fn deliver<M: 'static>(&self, key: u64, message: M, label: &'static str) {
        let handler = self.0.residents.borrow().handlers.get(&key).cloned();
        match handler.as_ref().and_then(|it| it.downcast_ref::<Handler<M>>()) {
            Some(handler) => handler(self, message),
            None => self.note_undelivered(label),
        }
    }

    /// The loop has counted the message's task as run.
    #[cold]
    fn note_undelivered(&self, label: &'static str) {
        let mut ledger = self.0.ledger.borrow_mut();
        (ledger.ran, ledger.cancelled) = (ledger.ran.saturating_sub(1), ledger.cancelled + 1);
        *self.0.residents.borrow_mut().undelivered.entry(label).or_default() += 1;
    }

    pub(super) fn take_undelivered(&self) -> BTreeMap<&'static str, u64> {
        std::mem::take(&mut self.0.residents.borrow_mut().undelivered)
    }

    /// Keeps one value of type `T` for tasks to find, until the loop's end.
    pub fn set_state<T: 'static>(&self, state: Rc<T>) {
        let previous = self.0.residents.borrow_mut().states.insert(TypeId::of::<T>(), state);
        drop(previous);
    }

    /// The value that [`set_state`](Self::set_state) keeps.
    pub fn state<T: 'static>(&self) -> Option<Rc<T>> {
        self.0.residents.borrow().states.get(&TypeId::of::<T>())?.clone().downcast().ok()
    }
}

impl<M> Clone for Address<M> {
    fn clone(&self) -> Self {
        Self { handle: self.handle.clone(), key: self.key, message: PhantomData }
    }
}

impl<M> fmt::Debug for Address<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Address").field(&self.handle).field(&self.key).finish()
    }
}
