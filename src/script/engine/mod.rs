//! Runs JavaScript for one loop. Here is an engine's life: creation, the state that it and its host keep, and closing.

pub(super) mod async_context;
mod determinism;
pub(super) mod entry;
mod halt;
pub(super) mod intercepted;
pub(super) mod output;
mod own_queues;
pub(super) mod realm;
pub(super) mod record;
mod rejections;
mod shapes;
pub(super) mod unsupported;
pub(super) mod watch;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use rquickjs::context::intrinsic::{
    Date, Eval, Json, MapSet, Promise, Proxy, RegExp, TypedArrays, WeakRef,
};
use rquickjs::{Ctx, Result, Runtime};

use self::async_context::AsyncContext;
use self::determinism::Determinism;
use self::entry::Entry;
use self::halt::HaltState;
use self::own_queues::OwnQueues;
use self::realm::Realms;
use self::rejections::Rejections;
use self::unsupported::Unsupported;
use self::watch::Watch;
use super::bindings::builtins::Builtins;
use super::bindings::{inspect, services};
use super::compile::modules::{self, Modules};
use super::compile::sources::Sources;
use super::costs::{self, Meter};
use super::errors::{Hint, Locator, Stacks};
use super::ffi::exotic::LookupClass;
use super::ffi::heap::{self, Budget};
use super::ffi::held::Roots;
use super::ffi::interceptor::InterceptorClass;
use super::ffi::internals::JobQueue;
use super::ffi::loader;
use super::ffi::raw;
use super::ffi::shared_memory::SharedBytes;
use super::js_lifetime;
use super::repairs::{self, Collection, Repairs};
use super::tracing::Tracing;
use super::{NativeModule, Output, clone};
use crate::event_loop::Context;

/// The stack that a thread needs to run JavaScript. Only the part that is used costs memory.
pub const THREAD_STACK_SIZE: usize = 32 << 20;

/// How much of it scripts may use: about 10,000 simple calls, as in V8. The rest is for natives.
pub(super) const SCRIPT_STACK_SIZE: usize = 8 << 20;

/// The language, without QuickJS's own takes on the web's APIs.
type Language = (Date, Eval, RegExp, Json, Proxy, MapSet, TypedArrays, Promise, WeakRef);

const NATIVES: &[NativeModule] = &[
    ("async_context", async_context::natives),
    ("determinism", determinism::natives),
    ("clone", clone::natives),
    ("engine", services::natives),
    ("inspect", inspect::natives),
    ("modules", modules::natives),
    ("repairs", repairs::natives),
];

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) output: Output,
    /// In bytes. A script that needs more halts its loop.
    pub(crate) memory_limit: usize,
    /// One for each renderer. Its workers inherit it.
    pub(crate) shared_bytes: SharedBytes,
    /// Makes `Math.random` repeatable. The virtual clock implies a seed.
    pub(crate) seed: Option<u64>,
    /// Makes [`Engine::close`] do nothing, for a process that is about to exit.
    pub(crate) leak_heap: bool,
    /// One for each renderer. Its workers inherit it.
    pub(crate) unsupported: Unsupported,
    /// The run will be compared with others, so builtins print no duration or process id, and a page reports its
    /// final state.
    pub(crate) is_compared: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            output: Output::standard(),
            memory_limit: 2 << 30,
            shared_bytes: SharedBytes::default(),
            seed: None,
            leak_heap: false,
            unsupported: Unsupported::default(),
            is_compared: false,
        }
    }
}

/// One loop's JavaScript: a heap, a microtask queue, and one [`Realm`](realm::Realm) or more. Clones are cheap, and it lives until [`Engine::close`].
#[derive(Clone)]
pub(crate) struct Engine(Rc<Parts>);

pub(crate) struct Parts {
    cx: Context,
    options: Options,
    /// The first realm's. It is borrowed while anyone uses the heap, and `None` once that is freed.
    context: RefCell<Option<rquickjs::Context>>,
    host_state: RefCell<Vec<Rc<dyn Any>>>,
    /// Set once a script has used one.
    pub(super) async_context: OnceCell<AsyncContext>,
    pub(super) budget: Rc<Budget>,
    pub(super) builtins: Builtins,
    pub(super) determinism: Determinism,
    pub(super) collection: Collection,
    pub(super) entry: Entry,
    pub(super) hint: RefCell<Option<Hint>>,
    pub(super) interceptor_class: InterceptorClass,
    pub(super) jobs: JobQueue,
    pub(super) halting: HaltState,
    pub(super) locator: Locator,
    pub(super) lookup_class: LookupClass,
    pub(super) meter: Meter,
    pub(super) modules: Modules,
    own_queues: OwnQueues,
    /// The real runtime's globals, one on each line.
    pub(super) real_globals: Cell<&'static str>,
    pub(super) real_members: Cell<&'static str>,
    pub(super) realms: Realms,
    pub(super) rejections: Rejections,
    pub(super) repairs: Repairs,
    pub(super) roots: Rc<Roots>,
    pub(super) sources: Sources,
    pub(super) stacks: Stacks,
    /// Set in a traced run.
    pub(super) tracing: OnceCell<Tracing>,
    pub(super) watch: Watch,
}

js_lifetime!(Engine);

impl Deref for Engine {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Engine {
    /// The thread must have a stack of [`THREAD_STACK_SIZE`].
    pub(crate) fn new(cx: &Context, options: Options) -> Result<Self> {
        let (context, budget) =
            heap::new_runtime::<Language>(options.memory_limit, options.shared_bytes.clone())?;
        let runtime = context.runtime().clone();
        let engine = Self(Rc::new(Parts {
            cx: cx.clone(),
            roots: Roots::new(&context),
            jobs: JobQueue::find(&context),
            context: RefCell::new(Some(context)),
            determinism: Determinism::new(options.seed),
            options,
            budget,
            host_state: RefCell::default(),
            async_context: OnceCell::new(),
            builtins: Builtins::default(),
            collection: Collection::default(),
            entry: Entry::default(),
            hint: RefCell::default(),
            interceptor_class: InterceptorClass::default(),
            halting: HaltState::default(),
            locator: Locator::default(),
            lookup_class: LookupClass::default(),
            meter: Meter::default(),
            modules: Modules::default(),
            own_queues: OwnQueues::default(),
            real_globals: Cell::default(),
            real_members: Cell::default(),
            realms: Realms::default(),
            rejections: Rejections::default(),
            repairs: Repairs::default(),
            sources: Sources::default(),
            stacks: Stacks::default(),
            tracing: OnceCell::new(),
            watch: Watch::default(),
        }));
        engine.add_natives(NATIVES);
        engine.with(|ctx| engine.set_up(&ctx)).inspect_err(|_| engine.close())?;

        let (interrupted, locating) = (engine.clone(), Rc::downgrade(&engine.0));
        runtime.set_interrupt_handler(Some(Box::new(move || interrupted.poll_interrupt())));
        runtime.set_host_promise_rejection_tracker(Some(Box::new(rejections::track)));
        cx.scheduler().set_locator(move || Self(locating.upgrade()?).locate());
        Ok(engine)
    }

    fn set_up(&self, ctx: &Ctx<'_>) -> Result<()> {
        ctx.store_userdata(self.clone()).map_err(|_| rquickjs::Error::Unknown)?;
        raw::set_stack_limit(ctx, SCRIPT_STACK_SIZE);
        loader::install(ctx);
        self.set_state(Rc::new(shapes::examples(ctx)?));
        // A worker may be terminated before it has started.
        self.despite_halt(|| self.set_up_realm(ctx))?;
        costs::install(ctx);
        Ok(())
    }

    pub(crate) fn of(ctx: &Ctx<'_>) -> Self {
        ctx.userdata::<Self>().expect("every context belongs to an engine").clone()
    }

    pub(crate) fn context(&self) -> &Context {
        &self.0.cx
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    /// The bytes that the heap takes up.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.budget.used()
    }

    /// Plain, re-entrant access. To run a script's code, use [`Engine::enter`] or [`Engine::run_callback`].
    ///
    /// # Panics
    /// If the engine is closed.
    #[inline]
    pub(crate) fn with<R>(&self, f: impl FnOnce(Ctx<'_>) -> R) -> R {
        raw::with(self.context.borrow().as_ref().expect("the engine is closed"), f)
    }

    pub(super) fn runtime(&self) -> Runtime {
        self.context.borrow().as_ref().expect("the engine is closed").runtime().clone()
    }

    /// Whether a call of [`Engine::with`] is under way.
    pub(super) fn is_running(&self) -> bool {
        self.context.try_borrow_mut().is_err()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.context.borrow().is_none()
    }

    /// Keeps a value of the host's, where the natives of any realm can find it by its type.
    pub(crate) fn set_state<T: 'static>(&self, state: Rc<T>) {
        self.host_state.borrow_mut().push(state);
    }

    /// # Panics
    /// If there is none.
    pub(crate) fn state<T: 'static>(&self) -> Rc<T> {
        state_in(&self.host_state.borrow())
    }

    /// Drops the host's state and frees the heap. Values that are still held become `undefined`,
    /// and no more code runs. A process that is about to exit can save the time.
    ///
    /// # Panics
    /// If called from inside the engine.
    pub(crate) fn close(&self) {
        self.cx.note(|| {
            let (randomness, calendar) = (self.reads().randomness, self.reads().calendar);
            crate::timing::Reads { randomness, calendar, ..Default::default() }
        });
        self.watch.close();
        if self.options.leak_heap {
            return;
        }
        let context = self.context.take();
        self.host_state.take();
        self.realms.close();
        self.collection.forget(|_| true);
        self.hint.take();
        self.entry.close();
        self.rejections.close();
        self.roots.release();
        self.jobs.close();
        self.locator.close();
        if let Some(context) = context {
            context.runtime().set_promise_hook(None);
        }
    }
}

fn state_in<T: 'static>(states: &[Rc<dyn Any>]) -> Rc<T> {
    let found =
        states.iter().rfind(|state| state.is::<T>()).and_then(|it| it.clone().downcast().ok());
    found.unwrap_or_else(|| panic!("no {} was set", std::any::type_name::<T>()))
}
