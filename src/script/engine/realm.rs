//! Realms. Each is a global object with its own standard classes, builtins and modules. All the realms of an engine
//! share its heap and its microtask queue, and can call each other.
//!
//! A realm's functions can still be called after it has ended. So what they need is in a [`Record`], which belongs to
//! the realm's context and which the collector frees with it. A [`Held`] value is a root, and would keep the realm for
//! ever: a host lets go of those when it ends the realm, and a native that needs a value of its realm keeps a
//! [`Kept`](super::record::Kept).

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use rquickjs::{Class, Ctx, Object, Result, Value};

use super::record::Record;
use super::{Language, determinism};
use crate::script::bindings::{builtins, native};
use crate::script::compile::modules::RealmModules;
use crate::script::ffi::contexts::{self, ContextSlot};
use crate::script::ffi::key::Key;
use crate::script::ffi::{eval, internals};
use crate::script::tracing::Tracing;
use crate::script::{Engine, Held, contents, errors, repairs};

/// What an engine knows of its realms.
#[derive(Default)]
pub(in crate::script) struct Realms {
    records: OnceCell<ContextSlot>,
    main: RefCell<Option<Realm>>,
    /// Until there is a second realm, nothing needs to ask which one it is in.
    are_several: Cell<bool>,
}

impl Realms {
    #[inline]
    pub(in crate::script) fn are_several(&self) -> bool {
        self.are_several.get()
    }

    pub(super) fn close(&self) {
        self.main.take();
    }
}

/// One global and all that belongs to it. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Realm(Rc<RealmParts>);

pub(crate) struct RealmParts {
    pub(in crate::script) engine: Engine,
    is_first: bool,
    /// Keeps the realm alive until it is ended.
    record: RefCell<Option<Held>>,
    pub(super) host_state: RefCell<Vec<Rc<dyn Any>>>,
    pub(super) has_jobs_apart: Cell<bool>,
    pub(in crate::script) modules: RealmModules,
    pub(in crate::script) stack_trace_limit: Cell<f64>,
}

impl Engine {
    /// The realm that gets what belongs to no other, such as a job's error. At first, the one that the engine was made with.
    ///
    /// # Panics
    /// If the engine is closed.
    #[inline]
    pub(crate) fn main_realm(&self) -> Realm {
        self.realms.main.borrow().clone().expect("the engine is closed")
    }

    /// A host that ends its main realm names the next one before any script runs.
    pub(crate) fn set_main_realm(&self, realm: Realm) {
        self.realms.main.replace(Some(realm));
    }

    /// Makes one more realm, which has only the language's globals, and lives until [`Realm::end`].
    ///
    /// With `global`, that object loses all it has and becomes the realm's global. No script may be running then.
    pub(crate) fn new_realm<'js>(
        &self,
        ctx: &Ctx<'js>,
        global: Option<&Object<'js>>,
    ) -> Result<Ctx<'js>> {
        if !self.realms.are_several.replace(true) {
            internals::call_in_own_contexts(&native::bare_function(ctx, |call| Ok(call.this()))?);
        }
        // The engine would not tell us that it had no stack left to finish the standard classes.
        self.with_spare_stack(ctx, || {
            let ctx = contexts::new_context::<Language>(ctx)?;
            if let Some(global) = global {
                move_global(&ctx, global)?;
            }
            self.meter.for_free(|| self.set_up_realm(&ctx)).map(|()| ctx)
        })
    }

    pub(super) fn set_up_realm(&self, ctx: &Ctx<'_>) -> Result<()> {
        let is_first = !self.realms.are_several();
        if is_first {
            let _ = self.realms.records.set(ContextSlot::new(ctx)?);
        }
        let realm = Realm(Rc::new(RealmParts {
            engine: self.clone(),
            is_first,
            record: RefCell::default(),
            host_state: RefCell::default(),
            has_jobs_apart: Cell::new(false),
            modules: RealmModules::default(),
            stack_trace_limit: Cell::default(),
        }));
        let record = Record {
            realm: realm.clone(),
            ctx: ctx.clone(),
            intrinsics: builtins::capture_intrinsics(ctx)?,
            builtins: RefCell::default(),
            kept: RefCell::default(),
        };
        let record = Class::instance(ctx.clone(), record)?;
        self.records().set(ctx, &record);
        self.realms.main.borrow_mut().get_or_insert_with(|| realm.clone());
        eval::install(ctx);
        ctx.globals().remove("InternalError")?;
        errors::install(ctx)?;
        determinism::install(ctx)?;
        repairs::install(ctx)?;
        Tracing::install(ctx)?;
        realm.record.replace(Some(self.hold(&record)));
        Ok(())
    }

    fn records(&self) -> &ContextSlot {
        self.realms.records.get().expect("the first realm makes the slot")
    }

    /// A context of our own, such as the locator's, counts as the main realm's.
    pub(in crate::script) fn record<'js>(&self, ctx: &Ctx<'js>) -> Result<Class<'js, Record<'js>>> {
        let own = self.records().get(ctx)?;
        if own.is_object() { own.get() } else { self.main_realm().record(ctx) }
    }

    /// The realm in which a function was made. Anything else counts as the main realm's.
    #[inline]
    pub(crate) fn realm_of_function(&self, function: &Value<'_>) -> Realm {
        let home = self.realms.are_several().then(|| internals::context_of_function(function));
        home.flatten().map_or_else(|| self.main_realm(), |ctx| Realm::of(&ctx))
    }

    /// The same, for a function that is held.
    #[inline]
    pub(crate) fn realm_of_held(&self, function: &Held) -> Realm {
        match self.realms.are_several() {
            true => self.with(|ctx| self.realm_of_function(&function.value(&ctx))),
            false => self.main_realm(),
        }
    }

    /// Whether the engine has ever had a second realm.
    pub(crate) fn has_several_realms(&self) -> bool {
        self.realms.are_several()
    }

    /// The context of the script that is calling, which HTML calls the incumbent. With no script on the stack, `ctx`.
    pub(crate) fn calling_context<'js>(&self, ctx: &Ctx<'js>) -> Ctx<'js> {
        let running = self.realms.are_several().then(|| self.jobs.running_context(ctx));
        running.flatten().unwrap_or_else(|| ctx.clone())
    }
}

/// Makes `other` the global object of `ctx`, with all that the old one held. The old one gets what `other` held, and
/// can become a new realm's global. That is how a reference to a window outlives its document.
///
/// # Panics
/// If a script is running, or `other` is neither an ordinary object nor a proxy for one.
pub(crate) fn move_global<'js>(ctx: &Ctx<'js>, other: &Object<'js>) -> Result<()> {
    internals::move_global(ctx, other);
    Key::new(ctx, "globalThis")?.define(other, other, false)
}

impl Realm {
    /// In a native, this is the realm that made the native, whoever calls it.
    pub(crate) fn of(ctx: &Ctx<'_>) -> Self {
        let engine = Engine::of(ctx);
        let record = engine.realms.are_several().then(|| engine.record(ctx).ok()).flatten();
        record.map_or_else(|| engine.main_realm(), |record| contents(&record).realm.clone())
    }

    /// Whether the engine was made with it. The engine's own ways in lead there, so it is never freed.
    #[inline]
    pub(crate) fn is_first(&self) -> bool {
        self.0.is_first
    }

    #[inline]
    pub(crate) fn has_ended(&self) -> bool {
        self.record.borrow().is_none()
    }

    /// From now on, no task or callback enters the realm. It is freed once no script can reach it.
    pub(crate) fn end(&self) {
        self.modules.forget();
        self.engine.collection.forget(|realm| realm == self);
        self.record.take();
    }

    fn record<'js>(&self, ctx: &Ctx<'js>) -> Result<Class<'js, Record<'js>>> {
        self.record.borrow().as_ref().ok_or(rquickjs::Error::Unknown)?.get(ctx)
    }

    /// The realm's context, given any of its engine's. It must not have ended.
    #[inline]
    pub(crate) fn context<'js>(&self, any: Ctx<'js>) -> Result<Ctx<'js>> {
        let is_alone = !self.engine.realms.are_several();
        if is_alone { Ok(any) } else { Ok(contents(&self.record(&any)?).ctx.clone()) }
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(in crate::script) fn owns(&self, ctx: &Ctx<'_>) -> bool {
        self.engine.record(ctx).is_ok_and(|record| {
            contents(&record).realm == *self && contents(&record).ctx.as_raw() == ctx.as_raw()
        })
    }

    /// Whether anything has required the builtin at `path`, in a realm that has not ended.
    pub(crate) fn is_loaded(&self, path: &str) -> bool {
        let is_in = |ctx: Ctx<'_>| {
            self.record(&ctx).is_ok_and(|it| contents(&it).builtins.borrow().contains_key(path))
        };
        !self.engine.is_closed() && self.engine.with(is_in)
    }

    /// Keeps a value of the host's, where natives can find it by its type, until the realm is freed.
    pub(crate) fn set_state<T: 'static>(&self, state: Rc<T>) {
        self.host_state.borrow_mut().push(state);
    }

    /// # Panics
    /// If there is none.
    pub(crate) fn state<T: 'static>(&self) -> Rc<T> {
        super::state_in(&self.host_state.borrow())
    }
}

impl Deref for Realm {
    type Target = RealmParts;

    fn deref(&self) -> &RealmParts {
        &self.0
    }
}

impl PartialEq for Realm {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Realm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Realm").field("has_ended", &self.has_ended()).finish_non_exhaustive()
    }
}
