//! Realms that have a microtask queue of their own, as a `vm` context may.
//!
//! The engine has only one queue. So such a realm's jobs are picked out of it, and run ahead of the others.

use std::cell::Cell;

use rquickjs::{Ctx, Result};

use crate::script::{Engine, Realm};

const STRAY_JOB: &str = "renderloop ran a microtask of a context with its own queue, though no script of that context had just ended";

#[derive(Default)]
pub(in crate::script) struct OwnQueues {
    exist: Cell<bool>,
    is_draining: Cell<bool>,
}

impl OwnQueues {
    #[inline]
    pub(super) fn exist(&self) -> bool {
        self.exist.get()
    }
}

impl Realm {
    /// Says that the realm has a microtask queue of its own, which only [`Engine::run_jobs_of`] should run.
    pub(crate) fn keep_jobs_apart(&self) {
        self.has_jobs_apart.set(true);
        self.engine.own_queues.exist.set(true);
    }
}

impl Engine {
    /// Runs the jobs of a realm that [keeps them apart](Realm::keep_jobs_apart), now. All others stay queued.
    pub(crate) fn run_jobs_of(&self, ctx: &Ctx<'_>) -> Result<()> {
        let was_draining = self.own_queues.is_draining.replace(true);
        let drain = || {
            while !self.is_halted() && self.promote_job_of(ctx) {
                match self.tracing.get() {
                    Some(tracing) => self.run_traced_job(tracing, ctx, false),
                    None => self.finish_job(ctx, self.run_job(ctx)?),
                }?;
            }
            Ok(())
        };
        let drained = self.keeping_context(ctx, drain);
        self.own_queues.is_draining.set(was_draining);
        drained
    }

    /// Makes the realm's first job the oldest, for all who follow the queue. Says whether it has one.
    fn promote_job_of(&self, ctx: &Ctx<'_>) -> bool {
        self.note_microtasks();
        self.async_context.get().inspect(|context| context.note_jobs(ctx));
        let Some(passed) = self.with(|first| self.jobs.promote(ctx, &first)) else { return false };
        self.tracing.get().inspect(|tracing| tracing.microtasks.promote(passed));
        self.async_context.get().inspect(|context| context.promote(passed));
        true
    }

    /// The real runtime would leave such a job until the realm's next script has ended, perhaps for ever.
    #[cold]
    pub(super) fn notice_stray_job(&self, ctx: &Ctx<'_>) {
        let is_apart = |home: Ctx<'_>| Realm::of(&home).has_jobs_apart.get();
        if !self.own_queues.is_draining.get() && self.jobs.rehome_oldest(ctx).is_some_and(is_apart)
        {
            self.note_unsupported(STRAY_JOB);
        }
    }
}
