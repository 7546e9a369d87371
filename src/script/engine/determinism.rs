//! A script's view of time and randomness, which the virtual clock and a seed make repeatable.

use std::cell::{Cell, RefCell};
use std::time::{SystemTime, UNIX_EPOCH};

use fastrand::Rng;
use rquickjs::{Ctx, Object, Result, Value};

use crate::event_loop::chooser::{ClockUse, Purpose, Reader, Reading};
use crate::script::{Engine, Exports, Options, function, intrinsics, require};
use crate::trace::Time;

/// The virtual clock starts at 2025-01-01T00:00:00Z.
const VIRTUAL_EPOCH_MS: f64 = 1_735_689_600_000.0;

/// A date this close to the virtual present is taken to have come from it.
const NEAR_MS: f64 = 366.0 * 24.0 * 3600.0 * 1000.0;

/// What a script has read that would differ on another day. Noted only under the virtual clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    pub(crate) randomness: bool,
    pub(crate) calendar: bool,
}

pub(in crate::script) struct Determinism {
    rng: RefCell<Rng>,
    workers: Cell<u64>,
    reads: Cell<Reads>,
}

impl Determinism {
    pub(in crate::script) fn new(seed: Option<u64>) -> Self {
        let rng = RefCell::new(Rng::with_seed(seed.unwrap_or_default()));
        Self { rng, workers: Cell::new(0), reads: Cell::default() }
    }
}

impl Engine {
    /// Milliseconds since the renderer started, as a script reads them.
    pub(crate) fn now(&self) -> f64 {
        self.note_microtasks();
        self.read_clock().as_millis_f64()
    }

    /// The loop's time, for a script that asks for it.
    pub(crate) fn read_clock(&self) -> Time {
        self.context().read_clock_for(&ScriptReader { engine: self, is_date: false })
    }

    /// `Date.now()`.
    pub(crate) fn wall_clock(&self) -> f64 {
        if self.context().is_virtual() {
            self.note_microtasks();
            self.context().read_clock_for(&ScriptReader { engine: self, is_date: true });
        }
        self.date()
    }

    /// The same for the host's own use. Unlike a script's reading of the virtual clock, this does not advance it.
    pub(crate) fn date(&self) -> f64 {
        if self.context().is_virtual() {
            let time = self.context().now() + self.context().date_offset();
            return VIRTUAL_EPOCH_MS + time.as_millis_f64().floor();
        }
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as f64
    }

    /// `Math.random()`.
    pub(crate) fn random(&self) -> f64 {
        if !self.is_seeded() {
            return fastrand::f64();
        }
        self.determinism.reads.update(|reads| Reads { randomness: true, ..reads });
        self.determinism.rng.borrow_mut().f64()
    }

    pub(crate) fn is_seeded(&self) -> bool {
        self.options().seed.is_some() || self.context().is_virtual()
    }

    pub(crate) fn reads(&self) -> Reads {
        self.determinism.reads.get()
    }

    /// The options for the next worker's engine, which gets random numbers of its own.
    pub(crate) fn worker_options(&self) -> Options {
        self.determinism.workers.update(|count| count + 1);
        let seed = Rng::with_seed(self.options().seed.unwrap_or_default()).u64(..);
        let seed = self.is_seeded().then(|| seed.wrapping_add(self.determinism.workers.get()));
        Options { seed, leak_heap: false, ..self.options().clone() }
    }
}

#[derive(Clone, Copy)]
struct ScriptReader<'e> {
    engine: &'e Engine,
    is_date: bool,
}

impl Reader for ScriptReader<'_> {
    fn call_site(&self) -> u64 {
        self.engine.jobs.call_site()
    }

    fn describe(&self) -> Reading {
        let (Self { engine, is_date }, purpose) = (*self, self.purpose());
        // The last digits of the date are any at all on another day.
        if is_date && purpose.usage == ClockUse::Digits {
            engine.determinism.reads.update(|reads| Reads { calendar: true, ..reads });
        }
        Reading { purpose, is_date, is_repeated: false }
    }
}

impl ScriptReader<'_> {
    fn purpose(&self) -> Purpose {
        let (is_in_builtin, callers) = self.engine.callers();
        let mut callers = callers.iter().map(|at| self.engine.sources.clock_uses_at(at));
        let known = callers.next().flatten().and_then(|(uses, offset)| {
            let reading = uses.reading_at(offset)?;
            let outer = uses.is_in_helper(offset).then(|| callers.next()).flatten().flatten();
            let watch = outer.and_then(|(uses, offset)| uses.watch_at(offset));
            Some(Purpose { usage: watch.unwrap_or(reading.usage), ..reading })
        });
        let usage = if is_in_builtin { ClockUse::Deadline } else { ClockUse::Any };
        known.unwrap_or(Purpose { usage, place: None })
    }
}

pub(in crate::script) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let engine = Engine::of(ctx);
    if engine.context().is_virtual() {
        require::<Value>(ctx, "script/engine/js/virtual-date.js")?;
        intrinsics(ctx)?.set("Date", ctx.globals().get::<_, Value>("Date")?)?;
    }
    if engine.is_seeded() {
        let random = function(ctx, "random", move || engine.random())?;
        intrinsics(ctx)?.get::<_, Object>("Math")?.set("random", random)?;
    }
    Ok(())
}

pub(in crate::script) fn natives(exports: &Exports<'_>) -> Result<()> {
    let engine = Engine::of(exports.ctx());
    exports.function("now", move || engine.wall_clock())?;
    exports.function("noteCalendarRead", |ctx: Ctx<'_>, time: f64| {
        let engine = Engine::of(&ctx);
        if (time - VIRTUAL_EPOCH_MS - engine.context().now().as_millis_f64()).abs() <= NEAR_MS {
            engine.determinism.reads.update(|reads| Reads { calendar: true, ..reads });
        }
    })
}
