//! What the shared APIs need from whichever host they run in, and `native:host`, which offers it to them.

use std::rc::Rc;
use std::time::Duration;

use rquickjs::{Ctx, Object, Result, TypedArray, Value};

use super::Cluster;
use crate::event_loop::chooser::ClockUse;
use crate::event_loop::{Context, Task, Time};
use crate::script::{Engine, Exports, Held, Realm, Stream, Work};

/// The points at which a page and Node differ.
pub(crate) trait Services {
    /// The folder of the builtins that `require('host:NAME')` loads. `js/services.d.ts` says what they must export.
    fn builtins_folder(&self) -> &'static str;

    /// What `performance.now()` counts from, for a global that starts `now`.
    fn time_origin(&self, now: Time) -> Time {
        now
    }

    /// Adds the host's own members to `console`.
    fn extend_console(&self, _console: &Object<'_>) -> Result<()> {
        Ok(())
    }

    /// Runs a callback from a task. What it throws is reported, and microtasks follow by the host's rule.
    fn call(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>);

    /// Like `call`, for steps that the real runtime takes without entering JavaScript: on Node no drain follows them.
    fn call_internal(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) {
        self.call(steps);
    }

    /// Prints a line for the console.
    fn print(&self, ctx: &Ctx<'_>, stream: Stream, text: &str) -> Result<()> {
        Engine::of(ctx).write(stream, text.as_bytes());
        Ok(())
    }

    /// Takes an exception that no script caught.
    fn report_exception<'js>(&self, ctx: &Ctx<'js>, error: Value<'js>) -> Result<()>;

    /// Queues an ordinary task that calls `steps`.
    fn queue_task(&self, steps: Held);

    /// Calls `steps` in a task after `delay`.
    fn after_delay(&self, steps: Held, delay: Duration);

    /// Whether the last [`call`](Self::call) ended in an exception, and left microtasks for a later task.
    fn was_cut_short(&self) -> bool {
        false
    }

    /// A port has been made on this thread, or has arrived.
    fn open_port(&self, _serial: u64) {}

    /// A port will get no more messages on this thread.
    fn close_port(&self, _serial: u64) {}

    /// Whether a port that another thread has woken may be served in the running task. If so, that is its turn.
    fn take_port_turn(&self, _serial: u64) -> bool {
        true
    }

    /// Queues the task of a port that was woken from its own thread.
    fn wake_port(&self, cx: &Context, _serial: u64, task: Task) {
        cx.scheduler().schedule(task, None);
    }
}

/// What the shared APIs keep for one global.
pub(super) struct Scope {
    pub(super) services: Rc<dyn Services>,
    pub(super) cluster: Cluster,
    time_origin: Time,
}

impl Scope {
    pub(super) fn new(engine: &Engine, services: Rc<dyn Services>, cluster: Cluster) -> Self {
        let time_origin = services.time_origin(engine.context().now());
        Self { services, cluster, time_origin }
    }

    pub(super) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Realm::of(ctx).state()
    }

    fn millis_at(&self, time: Time) -> f64 {
        (time - self.time_origin).as_secs_f64() * 1e3
    }
}

/// A time as the realm's `performance.now()` would give it.
pub(crate) fn script_time(realm: &Realm, time: Time) -> f64 {
    realm.state::<Scope>().millis_at(time)
}

/// A script's delay in milliseconds. One that is too long to represent never ends.
pub(crate) fn script_delay(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis.max(0.0) / 1e3).unwrap_or(Duration::MAX)
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let (scope, engine) = (Scope::of(exports.ctx()), Engine::of(exports.ctx()));
    let shared = || (scope.clone(), engine.context().clone());

    let (this, clock) = (scope.clone(), engine.clone());
    exports.function("now", move || this.millis_at(clock.read_clock()))?;
    let cx = engine.context().clone();
    exports.function("noteStartTold", move || cx.note_start_told(ClockUse::Any))?;
    let (this, cx) = shared();
    exports.function("timestamp", move || this.millis_at(cx.now()))?;
    let origin = std::cell::OnceCell::new();
    let (this, cx) = shared();
    exports.function("timeOrigin", move |ctx: Ctx<'js>| {
        *origin.get_or_init(|| Engine::of(&ctx).wall_clock() - this.millis_at(cx.now()))
    })?;

    exports.function("reportException", |ctx: Ctx<'js>, error: Value<'js>| {
        Scope::of(&ctx).services.report_exception(&ctx, error)
    })?;
    exports.function("queueTask", |ctx: Ctx<'js>, steps: Held| {
        Scope::of(&ctx).services.queue_task(steps)
    })?;
    exports.function("afterDelay", |ctx: Ctx<'js>, steps: Held, delay: f64| {
        Scope::of(&ctx).services.after_delay(steps, script_delay(delay));
    })?;
    exports.function("randomBytes", random_bytes)
}

/// From the operating system, unless the run has a seed and so must be repeatable.
fn random_bytes(ctx: Ctx<'_>, count: usize) -> Result<TypedArray<'_, u8>> {
    Work::Copy.charge(&ctx, count);
    let (engine, mut bytes) = (Engine::of(&ctx), vec![0; count]);
    if engine.is_seeded() {
        bytes.fill_with(|| (engine.random() * 256.0) as u8);
    } else if let Err(error) = getrandom::fill(&mut bytes) {
        return Err(rquickjs::Exception::throw_message(&ctx, &format!("no randomness: {error}")));
    }
    TypedArray::new(ctx, bytes)
}
