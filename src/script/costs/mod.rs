//! Charges the virtual clock for native work, by its size.
//!
//! The interrupt poll charges for calls and jumps, so to it a `JSON.parse` of any length is one step. The rest comes from:
//!
//! - the [`standard`] functions, which are priced by their arguments and their result;
//! - operators, which are priced by the large blocks that they allocate;
//! - the hosts' natives, which call [`Work::charge`].
//!
//! Other allocation is no measure: it depends on when the collector ran, and so on whether the run is traced.

mod prices;
mod standard;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use rquickjs::{Ctx, Value};
use rustc_hash::FxHashMap;

use self::prices::Nanos;
pub(crate) use self::prices::Work;
use super::Engine;
use super::ffi::internals::{self, Call, Size};
use crate::event_loop::chooser::Computing;
use crate::event_loop::cost;

/// Less than this is covered by the steps around a call.
const NEGLIGIBLE: Nanos = 50.0;

/// A regular expression that goes through its subject once polls the interrupt handler at most this often.
const CHARACTERS_PER_POLL: usize = 2500;

/// What a call of one standard function costs.
pub(super) type Rule = fn(&Call<'_, '_>) -> Nanos;

thread_local! {
    /// For each of the engine's functions that has been called.
    static RULES: RefCell<FxHashMap<(usize, u16), Option<Rule>>> = RefCell::default();
}

#[derive(Default)]
pub(super) struct Meter {
    /// Like steps, work is paid for once it adds up to a poll's worth. So a small program pays nothing.
    owed: Cell<Duration>,
    is_stopped: Cell<bool>,
    /// How many more polls are covered by the price of the match that is under way.
    covered_polls: Cell<usize>,
}

impl Meter {
    /// Runs `f`, whose native work is our own and not the script's.
    pub(super) fn for_free<R>(&self, f: impl FnOnce() -> R) -> R {
        let was_stopped = self.is_stopped.replace(true);
        let result = f();
        self.is_stopped.set(was_stopped);
        result
    }

    pub(super) fn price_of_poll(&self) -> Duration {
        let covered = self.covered_polls.replace(self.covered_polls.get().saturating_sub(1));
        if covered > 0 { Duration::ZERO } else { cost::INTERRUPT_POLL }
    }
}

pub(super) fn install(ctx: &Ctx<'_>) {
    let engine = Engine::of(ctx);
    if engine.context().is_virtual() {
        internals::watch_calls(ctx);
        engine.budget.watch_operators(ctx, &engine.jobs);
    }
}

pub(super) fn rule_of(
    function: (usize, u16),
    name: impl FnOnce() -> Option<String>,
) -> Option<Rule> {
    RULES.with_borrow(|rules| rules.get(&function).copied()).unwrap_or_else(|| {
        let rule = standard::rule_for(&name()?);
        RULES.with_borrow_mut(|rules| rules.insert(function, rule));
        rule
    })
}

/// Runs a regular expression. V8 goes through a text far faster than a script takes steps, so that is priced by its length,
/// and only backtracking by polls.
pub(super) fn while_matching<R>(subject: &Value<'_>, run: impl FnOnce() -> R) -> R {
    let polls = Size::of(subject).count() / CHARACTERS_PER_POLL;
    if polls == 0 {
        return run();
    }
    let engine = Engine::of(subject.ctx());
    let before = engine.meter.covered_polls.replace(polls);
    let result = run();
    engine.meter.covered_polls.set(before);
    result
}

pub(super) fn charge_call(rule: Rule, call: &Call<'_, '_>) {
    charge(call.this.ctx(), rule(call));
}

/// For a call that has thrown, by its first argument.
pub(super) fn charge_failure(name: &str, argument: &Value<'_>) {
    charge(argument.ctx(), standard::failure(name, argument));
}

impl Work {
    /// Charges the virtual clock for `count` units of this work.
    #[inline]
    pub(crate) fn charge(self, ctx: &Ctx<'_>, count: usize) {
        charge(ctx, self.times(count));
    }
}

#[inline]
fn charge(ctx: &Ctx<'_>, price: Nanos) {
    if price >= NEGLIGIBLE {
        Engine::of(ctx).owe(price);
    }
}

impl Engine {
    /// The allocator cannot let time pass, so it counts, and this comes before anything can see the time.
    #[inline]
    pub(super) fn charge_operators(&self) {
        if let Some(blocks) = self.budget.take_operator_blocks() {
            let properties = Work::PropertyTable.times(blocks.for_properties);
            self.owe(properties + Work::Arithmetic.times(blocks.for_arithmetic));
        }
    }

    /// For one write to stdout or stderr.
    pub(super) fn charge_printing(&self, bytes: usize) {
        self.owe(Work::Print.times(bytes));
    }

    fn owe(&self, price: Nanos) {
        let Meter { owed, is_stopped, .. } = &self.meter;
        if !self.context().is_virtual() || is_stopped.get() || self.locator.is_in_helper_realm() {
            return;
        }
        owed.update(|owed| owed + Duration::from_nanos(price as u64));
        if owed.get() >= cost::INTERRUPT_POLL {
            self.note_microtasks();
            self.context().compute(owed.take(), Computing::Native);
        }
    }
}
