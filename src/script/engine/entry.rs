//! The ways into JavaScript, and the microtask checkpoint that follows them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rquickjs::{Ctx, Error, Exception, Result, Value};

use super::watch::disguised;
use crate::script::ffi::raw;
use crate::script::tracing::Tracing;
use crate::script::{Engine, Held, Realm, Stream};

/// Why code did not run to its end.
#[derive(Debug)]
pub(crate) enum Abrupt {
    Threw(Held),
    Halted,
}

type UncaughtHandler = Rc<dyn for<'js> Fn(&Ctx<'js>, Value<'js>)>;

#[derive(Default)]
pub(in crate::script) struct Entry {
    /// How many scripts, callbacks and checkpoints are under way. Builtins do not count.
    depth: Cell<u32>,
    in_checkpoint: Cell<bool>,
    after_each_job: RefCell<Vec<(Realm, Held)>>,
    on_uncaught: RefCell<Option<UncaughtHandler>>,
    on_rejections: RefCell<Option<Rc<dyn Fn()>>>,
}

impl Entry {
    pub(in crate::script) fn close(&self) {
        self.after_each_job.take();
        self.on_uncaught.take();
        self.on_rejections.take();
    }

    #[inline]
    fn nested<R>(&self, f: impl FnOnce() -> R) -> R {
        self.depth.update(|depth| depth + 1);
        let result = f();
        self.depth.update(|depth| depth - 1);
        result
    }
}

/// These are the engine's own ways in, for any realm. They do nothing once it has ended.
impl Realm {
    #[inline]
    pub(crate) fn enter<R>(
        &self,
        f: impl FnOnce(Ctx<'_>) -> Result<R>,
    ) -> std::result::Result<R, Abrupt> {
        self.engine.entry.nested(|| self.attempt(f))
    }

    #[inline]
    pub(crate) fn run_callback<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> Option<R> {
        let result = self.enter(f).map_err(|abrupt| self.engine.report(Some(self), abrupt)).ok();
        self.engine.clean_up_after_script();
        result
    }

    #[inline]
    pub(crate) fn run_builtin<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> Option<R> {
        self.attempt(f).map_err(|abrupt| self.engine.report(Some(self), abrupt)).ok()
    }

    #[inline]
    fn attempt<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> std::result::Result<R, Abrupt> {
        if self.has_ended() {
            return Err(Abrupt::Halted);
        }
        self.engine.attempt(|first| f(self.context(first)?))
    }
}

impl Engine {
    /// Runs a script's code, and leaves errors and microtasks to the caller.
    #[inline]
    pub(crate) fn enter<R>(
        &self,
        f: impl FnOnce(Ctx<'_>) -> Result<R>,
    ) -> std::result::Result<R, Abrupt> {
        self.entry.nested(|| self.attempt(f))
    }

    /// Runs a script's code as HTML does: reports an error, then drains microtasks if no other
    /// script is on the stack.
    #[inline]
    pub(crate) fn run_callback<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> Option<R> {
        let result = self.enter(f).map_err(|abrupt| self.report(None, abrupt)).ok();
        self.clean_up_after_script();
        result
    }

    /// The same, for code that calls `callback`. It runs in that function's realm, and so errors go there. A function
    /// whose realm has ended is not called back.
    #[inline]
    pub(crate) fn call_back<R>(
        &self,
        callback: &Value<'_>,
        f: impl FnOnce(Ctx<'_>) -> Result<R>,
    ) -> Option<R> {
        match self.realms.are_several() {
            true => self.realm_of_function(callback).run_callback(f),
            false => self.run_callback(f),
        }
    }

    #[inline]
    fn clean_up_after_script(&self) {
        if self.is_stack_empty() {
            self.checkpoint();
        }
    }

    /// Runs a builtin's code, during which the stack still counts as empty. Reports an error.
    #[inline]
    pub(crate) fn run_builtin<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> Option<R> {
        self.attempt(f).map_err(|abrupt| self.report(None, abrupt)).ok()
    }

    #[inline]
    fn attempt<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> std::result::Result<R, Abrupt> {
        if self.is_closed() || self.is_halted() {
            return Err(Abrupt::Halted);
        }
        let is_outermost = !self.is_running();
        self.with(|ctx| {
            if is_outermost {
                raw::start_stack_here(&ctx);
            }
            let result = self.traced(|| disguised(&ctx, || f(ctx.clone())));
            self.charge_operators();
            if self.is_halted() {
                self.absorb_halt(&ctx);
                return Err(Abrupt::Halted);
            }
            result.map_err(|error| Abrupt::Threw(Held::new(&ctx, thrown_value(&ctx, error))))
        })
    }

    /// An error goes to the main realm, unless it has one of its own that has not ended.
    #[cold]
    fn report(&self, realm: Option<&Realm>, abrupt: Abrupt) {
        let Abrupt::Threw(error) = abrupt else { return };
        let handler = self.entry.on_uncaught.borrow().clone();
        let _ = self.enter(|first| {
            let ctx = match realm.filter(|realm| !realm.has_ended()) {
                Some(realm) => realm.context(first)?,
                None => self.main_realm().context(first)?,
            };
            match handler {
                Some(handler) => handler(&ctx, error.value(&ctx)),
                None => {
                    let report = self.describe(&ctx, &error.value(&ctx));
                    self.write(Stream::Stderr, format!("{report}\n").as_bytes());
                }
            }
            Ok(())
        });
    }

    /// Says what becomes of an error from a callback or a microtask. By default it is printed.
    /// No checkpoint starts by itself while the handler runs.
    pub(crate) fn on_uncaught(&self, handler: impl for<'js> Fn(&Ctx<'js>, Value<'js>) + 'static) {
        self.entry.on_uncaught.replace(Some(Rc::new(handler)));
    }

    /// Has `notify` called at the end of each checkpoint that leaves rejections to take.
    pub(crate) fn on_rejections(&self, notify: impl Fn() + 'static) {
        self.entry.on_rejections.replace(Some(Rc::new(notify)));
    }

    /// Whether no script's code is running, though a builtin's may be.
    #[inline]
    pub(crate) fn is_stack_empty(&self) -> bool {
        self.entry.depth.get() == 0
    }

    #[inline]
    pub(crate) fn has_microtasks(&self) -> bool {
        !self.is_closed() && self.with(|ctx| raw::has_jobs(&ctx))
    }

    /// Runs microtasks until none is left or the loop is halted. Does nothing inside a microtask.
    #[inline]
    pub(crate) fn checkpoint(&self) {
        if self.entry.in_checkpoint.get() {
            return;
        }
        if self.has_microtasks() {
            self.drain_jobs();
        }
        if self.has_rejections() && !self.is_halted() {
            let notify = self.entry.on_rejections.borrow().clone();
            notify.inspect(|notify| notify());
        }
        self.collection.post_if_due(self);
    }

    fn drain_jobs(&self) {
        self.entry.in_checkpoint.set(true);
        while let Err(threw @ Abrupt::Threw(_)) = self.enter(|ctx| self.run_jobs(&ctx)) {
            self.report(None, threw);
        }
        self.entry.in_checkpoint.set(false);
        self.leave_context();
    }

    /// Stops at the first job that throws.
    fn run_jobs(&self, ctx: &Ctx<'_>) -> Result<()> {
        let Some(tracing) = self.tracing.get() else {
            while !self.is_halted() && self.finish_job(ctx, self.run_job(ctx)?)? {}
            return Ok(());
        };
        let mut is_first = true;
        while !self.is_halted() && raw::has_jobs(ctx) {
            self.run_traced_job(tracing, ctx, std::mem::take(&mut is_first))?;
        }
        Ok(())
    }

    pub(super) fn run_traced_job(
        &self,
        tracing: &Tracing,
        ctx: &Ctx<'_>,
        is_first: bool,
    ) -> Result<bool> {
        let around = |job: &dyn Fn() -> Result<bool>| self.traced(|| self.finish_job(ctx, job()?));
        tracing.microtasks.run(self, ctx, is_first, around)
    }

    /// Runs the oldest job, and says whether there was one.
    #[inline]
    pub(in crate::script) fn run_job(&self, ctx: &Ctx<'_>) -> Result<bool> {
        if let Some(context) = self.async_context.get() {
            context.begin_job(ctx);
        }
        if self.own_queues.exist() {
            self.notice_stray_job(ctx);
        }
        self.jobs.run_oldest(ctx)
    }

    /// Lets a trace see what `code` leaves behind.
    #[inline]
    fn traced<R>(&self, code: impl FnOnce() -> R) -> R {
        let entered = self.tracing.get().map(|tracing| (tracing, tracing.enter(self)));
        let result = code();
        if let Some((tracing, depth)) = entered {
            tracing.leave(self, depth);
        }
        result
    }

    #[inline]
    pub(super) fn finish_job(&self, ctx: &Ctx<'_>, ran: bool) -> Result<bool> {
        if !self.entry.after_each_job.borrow().is_empty() {
            let callbacks = self.entry.after_each_job.borrow().clone();
            callbacks.iter().try_for_each(|(_, callback)| callback.apply(ctx, None, &[]))?;
        }
        Ok(ran)
    }

    /// Sets or clears a realm's one callback.
    pub(in crate::script) fn after_each_job(&self, realm: Realm, callback: Option<Held>) {
        let mut callbacks = self.entry.after_each_job.take();
        callbacks.retain(|(other, _)| *other != realm);
        callbacks.extend(callback.map(|callback| (realm, callback)));
        self.entry.after_each_job.replace(callbacks);
    }
}

/// The JavaScript value for a failure, which may also have been a conversion's on the Rust side.
pub(in crate::script) fn thrown_value<'js>(ctx: &Ctx<'js>, error: Error) -> Value<'js> {
    if !error.is_exception() {
        Exception::throw_type(ctx, &error.to_string());
    }
    ctx.catch()
}
