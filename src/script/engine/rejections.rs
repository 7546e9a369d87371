//! Promises that were rejected with nobody listening.
//!
//! A handler often comes a moment after the rejection, so they wait here until the host asks, after a checkpoint.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use rustc_hash::FxHashMap;

use crate::script::ffi::raw;
use crate::script::{Engine, Held, Realm};

#[derive(Debug)]
pub(crate) struct Rejection {
    pub(crate) promise: Held,
    pub(crate) reason: Held,
    /// That of the code which rejected it.
    pub(crate) realm: Realm,
    /// A handler has come for a promise that the host took earlier.
    pub(crate) handled: bool,
}

type LateHandler = Rc<dyn for<'js> Fn(&Ctx<'js>, Value<'js>, Value<'js>)>;

#[derive(Default)]
pub(in crate::script) struct Rejections {
    /// By the promise's address, with a number that gives their order.
    unhandled: RefCell<FxHashMap<usize, (u64, Rejection)>>,
    count: Cell<u64>,
    handled_late: RefCell<Vec<Rejection>>,
    on_late_handler: RefCell<Option<LateHandler>>,
}

impl Rejections {
    pub(in crate::script) fn close(&self) {
        self.on_late_handler.take();
        self.unhandled.take();
        self.handled_late.take();
    }
}

/// The engine calls this when a promise with no handler is rejected, and again if it then gets one.
pub(in crate::script) fn track<'js>(
    ctx: Ctx<'js>,
    promise: Value<'js>,
    reason: Value<'js>,
    handled: bool,
) {
    let engine = Engine::of(&ctx);
    let rejections = &engine.rejections;
    let Some(address) = promise.as_object().map(raw::address_of) else { return };
    let rejection = || Rejection {
        promise: Held::new(&ctx, promise.clone()),
        reason: Held::new(&ctx, reason.clone()),
        realm: Realm::of(&ctx),
        handled,
    };
    if !handled {
        promise.as_object().inspect(|promise| engine.stamp(promise));
        rejections.count.update(|count| count + 1);
        rejections.unhandled.borrow_mut().insert(address, (rejections.count.get(), rejection()));
    } else if rejections.unhandled.borrow_mut().remove(&address).is_none() {
        let on_late_handler = rejections.on_late_handler.borrow().clone();
        match on_late_handler {
            Some(tell) => tell(&ctx, promise, reason),
            None => rejections.handled_late.borrow_mut().push(rejection()),
        }
    }
}

impl Engine {
    pub(crate) fn has_rejections(&self) -> bool {
        !self.rejections.unhandled.borrow().is_empty()
            || !self.rejections.handled_late.borrow().is_empty()
    }

    /// All that has happened since the last call: late handlers first, then new rejections, each in order.
    pub(crate) fn take_rejections(&self) -> Vec<Rejection> {
        let mut unhandled: Vec<_> = self.rejections.unhandled.take().into_values().collect();
        unhandled.sort_unstable_by_key(|&(number, _)| number);
        let mut all = self.rejections.handled_late.take();
        all.extend(unhandled.into_iter().map(|(_, rejection)| rejection));
        all
    }

    /// Has late handlers told at once, with the promise and its reason, and no longer through `take_rejections`.
    pub(crate) fn on_late_handler(
        &self,
        tell: impl for<'js> Fn(&Ctx<'js>, Value<'js>, Value<'js>) + 'static,
    ) {
        self.rejections.on_late_handler.replace(Some(Rc::new(tell)));
    }
}

impl<'js> IntoJs<'js> for Rejection {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let object = Object::new(ctx.clone())?;
        object.set("promise", self.promise)?;
        object.set("reason", self.reason)?;
        object.set("handled", self.handled)?;
        Ok(object.into_value())
    }
}
