//! Stopping a script in mid-statement.
//!
//! The engine's interrupt is an error that skips `catch` and `finally`, but a `Promise` executor
//! turns it into a rejection and carries on. So a halt has three layers:
//!
//! 1. It is latched: every later interrupt poll and host call throws again.
//! 2. The script's stack limit drops to nothing, so its next call fails, and no executor can
//!    start. Any error from then on is as uncatchable as the interrupt.
//! 3. The checkpoint runs no further job.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::panic::{self, AssertUnwindSafe};

use rquickjs::{Ctx, Exception, Result};

use super::SCRIPT_STACK_SIZE;
use super::watch;
use crate::event_loop::Halt;
use crate::script::Engine;
use crate::script::ffi::raw;
use crate::trace::Location;

/// What the engine's own hooks may use beyond a script's limit.
const SPARE_STACK: usize = 256 << 10;

/// How many interrupt polls a last report may take, in case it runs into a script's getter.
const POLLS_AFTER_HALT: u32 = 1000;

/// A held value stands for a timer or a task, whose memory lies outside the heap but counts towards its limit.
const BYTES_FOR_EACH_HELD: usize = 192;

#[derive(Default)]
pub(in crate::script) struct HaltState {
    /// A native panicked. The panic cannot unwind through C, so it waits in `payload`.
    panicked: Cell<bool>,
    payload: Cell<Option<Box<dyn Any + Send>>>,
    /// The stack limit is so low that every call fails.
    are_calls_blocked: Cell<bool>,
    /// The script was stopped by a poll, and not in a host call.
    was_interrupted: Cell<bool>,
    /// For this many more interrupt polls, a halt is ignored.
    grace_polls: Cell<u32>,
    halted_at: RefCell<Option<Location>>,
    on_poll: OnceCell<Box<dyn Fn()>>,
}

impl Engine {
    /// Whether scripts must stop.
    #[inline]
    pub(crate) fn is_halted(&self) -> bool {
        let stopped =
            self.context().is_halted() || self.budget.is_exceeded() || self.halting.panicked.get();
        stopped && self.confirm_halt()
    }

    #[cold]
    fn confirm_halt(&self) -> bool {
        if self.budget.is_exceeded() && !self.context().is_halted() {
            self.context().halt(Halt::OutOfMemory);
        }
        self.halting.grace_polls.get() == 0
    }

    /// The line that was running when the halt came.
    pub(crate) fn halted_at(&self) -> Option<Location> {
        self.halting.halted_at.borrow().clone()
    }

    pub(in crate::script) fn set_halted_at(&self, location: Option<Location>) {
        let refine =
            |at| if self.halting.was_interrupted.get() { self.sources.loop_at(at) } else { at };
        self.halting.halted_at.replace(location.map(refine));
    }

    /// Calls `hook` now and then while a script computes. It must run no script.
    pub(crate) fn on_poll(&self, hook: impl Fn() + 'static) {
        self.halting.on_poll.get_or_init(|| Box::new(hook));
    }

    /// The interrupt handler.
    pub(in crate::script) fn poll_interrupt(&self) -> bool {
        if self.locator.is_in_helper_realm() {
            return false;
        }
        self.note_microtasks();
        self.charge_operators();
        self.context().poll_interrupt_at_price(self.meter.price_of_poll());
        self.halting.on_poll.get().inspect(|hook| hook());
        if self.budget.used() + self.roots.len() * BYTES_FOR_EACH_HELD > self.budget.limit() {
            self.budget.mark_exceeded();
        }
        self.halting.grace_polls.update(|polls| polls.saturating_sub(1));
        let halted = self.is_halted();
        if halted {
            self.halting.was_interrupted.set(true);
            self.with(|ctx| self.block_calls(&ctx, true));
        }
        halted
    }

    /// Runs a host call, unless halted, and stops its caller if it halted or panicked.
    #[inline]
    pub(in crate::script) fn guard<R>(
        &self,
        ctx: &Ctx<'_>,
        call: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        self.charge_operators();
        if !self.is_halted() {
            let call = || panic::catch_unwind(AssertUnwindSafe(call));
            match if watch::may_watch() { watch::revealed(ctx, call) } else { call() } {
                Ok(result) if !self.is_halted() => return result,
                Ok(_) => {}
                Err(payload) => {
                    self.halting.panicked.set(true);
                    self.halting.payload.set(Some(payload));
                }
            }
        }
        self.block_calls(ctx, true);
        // No script can catch an internal error.
        Err(Exception::throw_internal(ctx, "halted"))
    }

    /// Tidies up when a halted script has unwound to Rust.
    #[cold]
    pub(in crate::script) fn absorb_halt(&self, ctx: &Ctx<'_>) {
        ctx.catch();
        self.block_calls(ctx, false);
        if let Some(payload) = self.halting.payload.take() {
            panic::resume_unwind(payload);
        }
    }

    /// Runs builtin code for a last report, even if the loop is halted. `None` if it fails.
    pub(crate) fn after_halt<R>(&self, f: impl FnOnce(Ctx<'_>) -> Result<R>) -> Option<R> {
        if self.is_closed() {
            return None;
        }
        self.with(|ctx| self.block_calls(&ctx, false));
        self.despite_halt(|| self.enter(f)).ok()
    }

    pub(in crate::script) fn despite_halt<R>(&self, f: impl FnOnce() -> R) -> R {
        let before = self.halting.grace_polls.replace(POLLS_AFTER_HALT);
        let result = f();
        self.halting.grace_polls.set(before);
        result
    }

    /// Runs one of the engine's own hooks, which must work even when the script has no stack left.
    pub(in crate::script) fn with_spare_stack<R>(&self, ctx: &Ctx<'_>, f: impl FnOnce() -> R) -> R {
        raw::set_stack_limit(ctx, SCRIPT_STACK_SIZE + SPARE_STACK);
        let result = f();
        self.block_calls(ctx, self.halting.are_calls_blocked.get());
        result
    }

    fn block_calls(&self, ctx: &Ctx<'_>, blocked: bool) {
        self.halting.are_calls_blocked.set(blocked);
        // Zero would mean no limit.
        raw::set_stack_limit(ctx, if blocked { 1 } else { SCRIPT_STACK_SIZE });
    }
}
