//! Says when weak references are cleared: in a task, and about as seldom as V8 collects all its garbage.
//!
//! `js/weak.js` does the clearing.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use rquickjs::{Ctx, Result};

use crate::event_loop::{Kind, Spec};
use crate::script::{Engine, Exports, Held, Realm};
use crate::trace::Time;

const COLLECTION: Spec = Spec::new(Kind::Task).label("garbage collection");

/// A collection is due once this much has been allocated, or as much as the heap holds if that is more.
const BYTES_BETWEEN: usize = 32 << 20;
/// It is also due after this long.
const TIME_BETWEEN: Duration = Duration::from_secs(8);

#[derive(Default)]
pub(in crate::script) struct Collection {
    /// The total of allocated bytes, and the time.
    due: Cell<Option<(usize, Time)>>,
    /// A function for each realm that has weak references.
    collectors: RefCell<Vec<(Realm, Held)>>,
}

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("collectGarbage", |ctx: Ctx<'_>| ctx.run_gc())?;
    exports.function("whenCollectionIsDue", |ctx: Ctx<'_>, collect: Held| {
        if Realm::of(&ctx).has_ended() {
            return;
        }
        let engine = Engine::of(&ctx);
        let budget = &engine.budget;
        let bytes = budget.used().max(BYTES_BETWEEN).min(budget.room() / 2);
        let due = (budget.allocated() + bytes, engine.context().now() + TIME_BETWEEN);
        engine.collection.due.update(|earlier| earlier.or(Some(due)));
        engine.collection.collectors.borrow_mut().push((Realm::of(&ctx), collect));
    })
}

impl Collection {
    pub(in crate::script) fn forget(&self, is_gone: impl Fn(&Realm) -> bool) {
        let mut collectors = self.collectors.take();
        collectors.retain(|(realm, _)| !is_gone(realm));
        self.collectors.replace(collectors);
    }

    #[inline]
    pub(in crate::script) fn post_if_due(&self, engine: &Engine) {
        let Some((bytes, time)) = self.due.get() else { return };
        if engine.budget.allocated() >= bytes || engine.context().now() >= time {
            self.post(engine);
        }
    }

    #[cold]
    fn post(&self, engine: &Engine) {
        self.due.take();
        let collectors = self.collectors.take();
        engine.context().post(COLLECTION, move |_| {
            for (realm, collect) in collectors {
                realm.run_builtin(|ctx| collect.apply(&ctx, None, &[]));
            }
        });
    }
}
