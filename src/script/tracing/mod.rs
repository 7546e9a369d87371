//! What a traced engine records beyond its output: microtasks as they are queued, and on request
//! statements and calls.
//!
//! Tracing must not change a run. Virtual time is charged by the engine's interrupt poll, which
//! counts a realm's calls and jumps, so nothing here makes either in the script's realm.
//!
//! The engine does not say when it queues a job, and a frame's end is seen in a finalizer, where
//! nothing may be allocated. So [`Tracing::catch_up`] records both afterwards, and is called before
//! any other event is recorded.

mod instrument;
mod lines;
mod microtasks;
mod preview;

use rquickjs::promise::PromiseHookType;
use rquickjs::{Ctx, Function, Result, Value};

use super::compile::syntax::Goal;
use super::{Engine, Source};
use crate::trace::{Location, What};
use lines::Lines;
use microtasks::Microtasks;

pub(super) struct Tracing {
    pub(super) microtasks: Microtasks,
    lines: Option<Lines>,
}

impl Tracing {
    /// Does nothing unless the run is traced.
    pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
        let engine = Engine::of(ctx);
        let lane = engine.context().lane();
        if lane.is_on() {
            let lines = lane.wants_lines().then(|| Lines::install(ctx)).transpose()?;
            engine.tracing.get_or_init(|| Self { microtasks: Microtasks::default(), lines });
            engine.hook_promises();
        }
        Ok(())
    }

    /// Records the jobs that were queued, and the frames that were left, since the last call.
    pub(super) fn catch_up(&self, engine: &Engine) {
        self.microtasks.announce(engine);
        self.lines.iter().for_each(|lines| lines.pop_inactive(engine));
    }

    /// Call as script code is entered, and give the result to [`leave`](Self::leave) afterwards.
    pub(super) fn enter(&self, engine: &Engine) -> usize {
        self.catch_up(engine);
        self.lines.as_ref().map_or(0, Lines::depth)
    }

    /// Also ends the frames that had no way to tell of their end, such as a script that threw.
    pub(super) fn leave(&self, engine: &Engine, depth: usize) {
        self.catch_up(engine);
        self.lines.iter().for_each(|lines| lines.pop_to(engine, depth));
    }

    /// Records the source, and returns it with probes in it if lines are wanted.
    pub(super) fn prepare(&self, engine: &Engine, source: &Source, goal: Goal) -> Option<String> {
        // A name such as `<timer>` stands for many texts.
        if source.name.starts_with('<') && source.name.ends_with('>') {
            return None;
        } else if (source.line, source.column) == (1, 1) {
            let (file, text) = (engine.sources.file_of(&source.name).into(), (*source.text).into());
            engine.context().record(|| What::Source { file, text });
        }
        self.lines.as_ref()?.instrument(engine, source, goal)
    }
}

impl Engine {
    /// Queues a microtask that a trace shows under `label`, or not at all if that is empty.
    pub(crate) fn queue_microtask(&self, label: &str, callback: &Function<'_>) -> Result<()> {
        let Some(tracing) = self.tracing.get() else { return callback.defer(()) };
        let source = self.locate();
        callback.defer(())?;
        tracing.microtasks.announce_as(self, label, source);
        Ok(())
    }

    /// Call before time passes, so that a microtask's wait is counted from when it was queued.
    #[inline]
    pub(super) fn note_microtasks(&self) {
        if let Some(tracing) = self.tracing.get().filter(|_| self.is_running()) {
            tracing.microtasks.announce(self);
        }
    }

    /// Has [`note_promise`](Self::note_promise) called from now on.
    pub(super) fn hook_promises(&self) {
        self.runtime().set_promise_hook(Some(Box::new(|ctx, event, promise, _| {
            Engine::of(&ctx).note_promise(&event, &promise);
        })));
    }

    /// The promise hook's part in async contexts and in a trace.
    pub(super) fn note_promise(&self, event: &PromiseHookType, promise: &Value<'_>) {
        if let (PromiseHookType::Init, Some(promise)) = (event, promise.as_object()) {
            self.stamp(promise);
        }
        let Some(tracing) = self.tracing.get() else { return };
        tracing.microtasks.announce(self);
        // A function that awaits is shown until its continuation is.
        tracing.lines.iter().for_each(|lines| lines.pop_returned(self));
        if let (PromiseHookType::Init, Some(promise)) = (event, promise.as_object()) {
            tracing.microtasks.note_origin(promise, self.top_location());
        }
    }

    /// The place in the user's text for a place in the text that the engine was given.
    pub(super) fn original_location(&self, at: Location) -> Location {
        let at = self.repairs.original_location(self.sources.long_lines.original_location(at));
        match self.tracing.get().and_then(|tracing| tracing.lines.as_ref()) {
            Some(lines) => lines.original_location(at),
            None => at,
        }
    }
}
