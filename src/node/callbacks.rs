//! Calling the script, and what follows each call: ticks, then microtasks, then the report of rejected promises.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use rquickjs::function::Params;
use rquickjs::{Ctx, Function, Result, Value};

use super::{Node, Version};
use crate::event_loop::{Kind, Spec, Task, Ticket};
use crate::script::{Abrupt, Engine, Held};

const TICK: Spec = Spec::new(Kind::Tick).label("process.nextTick");
const LEFTOVERS: Spec = Spec::new(Kind::Task).label("leftover ticks");

/// A function, with the arguments that it is to get.
pub(super) struct Callback {
    pub function: Held,
    arguments: Box<[Held]>,
}

impl Callback {
    pub fn new<'js>(ctx: &Ctx<'js>, function: Function<'js>, arguments: Vec<Held>) -> Self {
        Self { function: Held::new(ctx, function), arguments: arguments.into() }
    }

    /// Reads a call such as `nextTick(callback, ...arguments)`.
    #[inline]
    pub fn from_call(engine: &Engine, call: &Params<'_, '_>) -> Result<Self> {
        let arguments = arguments_from(call, 1).map(|argument| engine.hold(&argument)).collect();
        Ok(Self { function: engine.hold(&engine.carry(expect_callback(call)?)?), arguments })
    }

    #[inline]
    pub fn call(&self, ctx: &Ctx<'_>, this: Option<&Held>) -> Result<()> {
        self.function.apply(ctx, this, &self.arguments)
    }
}

/// A call's first argument. Throws as Node does unless that is a function.
#[inline]
pub(super) fn expect_callback<'js>(call: &Params<'_, 'js>) -> Result<Value<'js>> {
    match call.arg(0) {
        Some(callback) if callback.is_function() => Ok(callback),
        other => super::call_builtin(call.ctx(), "node/js/faults.js", "badCallback", (other,)),
    }
}

#[inline]
pub(super) fn arguments_from<'js>(
    call: &Params<'_, 'js>,
    first: usize,
) -> impl Iterator<Item = Value<'js>> {
    (first..call.len()).filter_map(|index| call.arg(index))
}

#[derive(Default)]
pub(super) struct Ticks {
    queue: RefCell<VecDeque<(Callback, Ticket)>>,
    /// The current task is not to end with a drain.
    postponed: Cell<bool>,
    /// On Node 10: the task's last callback has had its drain. A second would run what `rejectionHandled` left behind.
    has_drained: Cell<bool>,
    /// The last report of rejections ran listeners, which may have left more to report.
    owes_report: Cell<bool>,
}

impl Ticks {
    #[inline]
    fn pop(&self) -> Option<(Callback, Ticket)> {
        self.queue.borrow_mut().pop_front()
    }

    pub fn abandon(&self) -> impl Iterator<Item = Ticket> + use<> {
        self.queue.take().into_iter().map(|(_, ticket)| ticket)
    }
}

impl Node {
    /// Runs a callback as Node runs one from I/O: a throw is an uncaught exception, and otherwise a drain follows.
    pub(crate) fn call(&self, callback: impl FnOnce(&Ctx<'_>) -> Result<()>) {
        if !self.invoke(callback) {
            self.postpone_drain();
        } else if self.engine.is_stack_empty() {
            let has_drained = self.drain();
            self.ticks.postponed.set(!has_drained);
            self.ticks.has_drained.set(has_drained && self.version == Version::Node10);
        }
    }

    /// Runs a callback with no drain. Returns `false` if it threw or was halted.
    #[inline]
    pub(super) fn invoke(&self, callback: impl FnOnce(&Ctx<'_>) -> Result<()>) -> bool {
        self.ticks.has_drained.set(false);
        self.show_forks_the_time();
        let outcome = self.engine.enter(|ctx| callback(&ctx));
        if let Err(Abrupt::Threw(error)) = &outcome {
            self.throw_uncaught(error, "uncaughtException");
        }
        self.engine.leave_context();
        outcome.is_ok()
    }

    pub(super) fn next_tick(&self, callback: Callback) {
        self.queue_tick(TICK, callback);
    }

    #[inline]
    pub(super) fn queue_tick(&self, spec: Spec, callback: Callback) {
        if !self.is_exiting.get() {
            let ticket = self.cx.scheduler().ticket(spec);
            self.ticks.queue.borrow_mut().push_back((callback, ticket));
        }
    }

    /// Leaves the current task's ticks and microtasks to a later drain.
    pub(super) fn postpone_drain(&self) {
        self.ticks.postponed.set(true);
    }

    pub(super) fn is_drain_postponed(&self) -> bool {
        self.ticks.postponed.get()
    }

    /// Returns whether nothing is left over.
    #[inline]
    pub(super) fn drain_after_task(&self) -> bool {
        let has_drained = self.ticks.has_drained.take();
        !self.ticks.postponed.take() && (has_drained || self.drain())
    }

    /// Returns `false` if an exception cut it short. As in Node, the rest then waits for the next drain.
    #[inline]
    pub(super) fn drain(&self) -> bool {
        loop {
            while let Some((tick, mut ticket)) = self.ticks.pop() {
                ticket.because(|| "the tick queue drains before the microtask queue");
                if !self.cx.scheduler().step(ticket, || self.invoke(|ctx| tick.call(ctx, None))) {
                    return false;
                }
            }
            self.engine.checkpoint();
            if !self.ticks.queue.borrow().is_empty() {
                continue;
            }
            if !self.engine.has_rejections() && !self.ticks.owes_report.get() {
                return true;
            }
            let mut drains_again = false;
            let returned = self.invoke(|ctx| {
                super::call_builtin(ctx, "node/js/rejections.js", "reportRejections", ())
                    .map(|again| drains_again = again)
            });
            self.ticks.owes_report.set(!returned || drains_again);
            if !drains_again {
                return returned;
            }
        }
    }

    /// A task that is nothing but its drain.
    pub(super) fn leftovers_task(&self, rule: &'static str) -> Task {
        let mut ticket = self.cx.scheduler().ticket_from(LEFTOVERS, None, None);
        ticket.because(|| rule);
        Task::new(ticket, |_| ())
    }
}
