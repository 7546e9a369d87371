//! `setTimeout` and `setInterval`, as Chromium's `DOMTimer` has them, and the builtins' delayed tasks, which a hidden
//! page throttles alike.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rquickjs::function::{Params, Rest, This};
use rquickjs::{Coerced, Exception, FromJs, Result, Value};
use rustc_hash::FxHashMap;

use super::agent::Agent;
use super::deadlines::{clamped, next_beat, throttled};
use super::environment::Environment;
use super::questions::{Arming, Note};
use crate::event_loop::{Kind, Priority, Spec, Task, TaskId, Time};
use crate::script::{self, Exports, Held, Source, Text};
use crate::timing::Exact;
use crate::trace::Location;

/// Timers at least this long are not precise: they have the loop's leeway.
const LOOSE: Duration = Duration::from_millis(32);

const TIMEOUT: Spec = Spec::new(Kind::Timer).label("setTimeout");
const INTERVAL: Spec = Spec::new(Kind::Timer).label("setInterval");

/// The number of a timer's environment, and its id there.
pub(super) type TimerKey = (u32, i32);

/// One global's timers.
#[derive(Default)]
pub(super) struct TimerList {
    active: RefCell<FxHashMap<i32, Timer>>,
    last_id: Cell<i32>,
    /// Builtins' timers have negative ids, which no script sees.
    last_builtin_id: Cell<i32>,
    /// Present while its tab is hidden, if the loop has other tabs.
    hidden_since: Cell<Option<Time>>,
}

/// What all the timers of a loop have in common.
#[derive(Default)]
pub(super) struct Timers {
    /// The level of the timer whose task is running, or zero.
    nesting: Cell<u32>,
    hidden_since: Cell<Option<Time>>,
}

struct Timer {
    handler: Handler,
    /// Absent if it was queued at once.
    due: Option<Time>,
    interval: Option<Duration>,
    nesting: u32,
    is_loose: bool,
    source: Option<Location>,
    task: Option<TaskId>,
}

#[derive(Clone)]
enum Handler {
    Function(Held, Box<[Held]>),
    Code(Rc<str>),
    Builtin(Held, Box<Spec>),
}

impl Timers {
    pub(super) fn leave_task(&self) {
        self.nesting.set(0);
    }
}

impl TimerList {
    /// Counts on from `last` in steps of 1 or -1.
    fn new_id(&self, last: &Cell<i32>, step: i32) -> i32 {
        loop {
            last.update(|id| id.checked_add(step).unwrap_or(step));
            if !self.active.borrow().contains_key(&last.get()) {
                return last.get();
            }
        }
    }
}

impl Environment {
    fn set_timer(self: &Rc<Self>, handler: Handler, delay: Duration, repeats: bool) -> i32 {
        if self.realm.has_ended() {
            return 0;
        }
        let (id, nesting) = (
            self.timers.new_id(&self.timers.last_id, 1),
            self.agent.timers.nesting.get().saturating_add(1),
        );
        let delay = clamped(delay, nesting);
        let due = (!delay.is_zero()).then(|| self.agent.cx.timer_start() + delay);
        let interval = repeats.then_some(delay);
        let mut timer = Timer {
            handler,
            due,
            interval,
            nesting,
            is_loose: delay >= LOOSE,
            source: self.agent.cx.locate(),
            task: None,
        };
        self.arm(id, &mut timer, Arming::Set { delay });
        self.timers.active.borrow_mut().insert(id, timer);
        id
    }

    /// Calls a builtin's function after `delay`, unless the environment has ended. Returns the id of that timer.
    pub(super) fn post_delayed(
        self: &Rc<Self>,
        spec: Spec,
        delay: Duration,
        steps: Held,
    ) -> Option<i32> {
        if self.realm.has_ended() {
            return None;
        }
        let (cx, id) = (&self.agent.cx, self.timers.new_id(&self.timers.last_builtin_id, -1));
        let mut timer = Timer {
            handler: Handler::Builtin(steps, spec.into()),
            due: Some(cx.timer_start() + delay),
            interval: None,
            // A long hidden page treats the scheduler's tasks like deeply nested timers.
            nesting: if spec.kind() == Kind::Scheduler { u32::MAX } else { 0 },
            is_loose: true,
            source: cx.locate(),
            task: None,
        };
        self.arm(id, &mut timer, Arming::Set { delay });
        self.timers.active.borrow_mut().insert(id, timer);
        Some(id)
    }

    /// Notes the priority that a builtin's timer has from now on, and returns its task, which is to be moved there.
    pub(super) fn keep_priority(&self, id: i32, priority: Priority) -> Option<TaskId> {
        let mut active = self.timers.active.borrow_mut();
        let timer = active.get_mut(&id)?;
        if let Handler::Builtin(_, spec) = &mut timer.handler {
            **spec = spec.priority(priority);
        }
        timer.task
    }

    fn arm(self: &Rc<Self>, id: i32, timer: &mut Timer, arming: Arming) {
        let hidden_since = self.timers.hidden_since.get().or(self.agent.timers.hidden_since.get());
        let nesting = timer.nesting;
        let due = timer.due.map(|due| hidden_since.map_or(due, |it| throttled(due, it, nesting)));
        let spec = match &timer.handler {
            Handler::Builtin(_, spec) => **spec,
            _ if timer.interval.is_some() => INTERVAL,
            _ => TIMEOUT,
        };
        let (ticket, environment) =
            (self.agent.cx.scheduler().ticket_from(spec, timer.source.clone(), due), self.clone());
        self.agent.cx.note(|| Note::TimerArmed { id: (self.number, id), nesting, arming });
        let task = Task::new(ticket, move |_| environment.fire_timer(id));
        timer.task = Some(match due {
            Some(due) if timer.is_loose && hidden_since.is_none() => {
                self.agent.cx.scheduler().schedule_loosely(task, due)
            }
            _ => self.agent.cx.scheduler().schedule(task, due),
        });
    }

    pub(super) fn clear_timer(&self, id: i32) {
        let timer = self.timers.active.borrow_mut().remove(&id);
        if let Some(task) = timer.and_then(|timer| timer.task) {
            self.agent.cx.cancel(task);
        }
    }

    fn fire_timer(self: &Rc<Self>, id: i32) {
        let Some(timer) = self.timers.active.borrow_mut().remove(&id) else { return };
        if id > 0 {
            self.agent.timers.nesting.set(timer.nesting);
        }
        let handler = match timer.interval {
            Some(interval) => self.repeat(id, timer, interval),
            None => timer.handler,
        };
        match &handler {
            Handler::Function(callback, args) => {
                let realm = self.agent.engine.realm_of_held(callback);
                if realm.has_ended() {
                    // It can never be called again, and an interval would keep the page running for nothing.
                    return self.clear_timer(id);
                }
                realm.run_callback(|ctx| {
                    let global = self.realm.context(ctx.clone())?.globals();
                    callback.call::<_, ()>(&ctx, (This(global), Rest(args.iter().collect())))
                })
            }
            Handler::Builtin(steps, _) => {
                self.realm.run_builtin(|ctx| steps.call::<_, ()>(&ctx, ()))
            }
            Handler::Code(code) => self.realm.run_callback(|ctx| {
                script::evaluate(&ctx, &Source::new("<timer>", &**code)).map(drop)
            }),
        };
    }

    /// Queues the next tick before this one runs. Each tick counts as one more level of nesting.
    fn repeat(self: &Rc<Self>, id: i32, mut timer: Timer, interval: Duration) -> Handler {
        timer.nesting = timer.nesting.saturating_add(1);
        let next = next_beat(&mut Exact, timer.due, self.agent.cx.now(), interval, timer.nesting);
        let next_interval = clamped(interval, timer.nesting);
        (timer.due, timer.interval) =
            ((!next_interval.is_zero()).then_some(next), Some(next_interval));
        self.arm(id, &mut timer, Arming::Repeated { interval });
        let handler = timer.handler.clone();
        self.timers.active.borrow_mut().insert(id, timer);
        handler
    }

    pub(super) fn clear_timers(&self) {
        let mut ids: Vec<_> = self.timers.active.borrow().keys().copied().collect();
        ids.sort_unstable();
        ids.into_iter().for_each(|id| self.clear_timer(id));
    }

    /// [`Agent::throttle_timers`], for this window alone.
    pub(super) fn throttle_timers(self: &Rc<Self>, is_hidden: bool) {
        let cx = &self.agent.cx;
        if self.timers.hidden_since.get().is_some() != is_hidden {
            self.timers.hidden_since.set(is_hidden.then(|| cx.now()));
            cx.note(|| Note::Visibility { is_hidden, window: Some(self.number) });
            self.move_timers();
        }
    }

    fn move_timers(self: &Rc<Self>) {
        let mut active = self.timers.active.borrow_mut();
        let mut delayed: Vec<_> =
            active.iter_mut().filter(|(_, timer)| timer.due.is_some()).collect();
        delayed.sort_unstable_by_key(|(id, timer)| (timer.due, id.unsigned_abs(), **id));
        for (&id, timer) in delayed {
            if timer.task.is_some_and(|task| self.agent.cx.cancel(task)) {
                self.arm(id, timer, Arming::Moved);
            }
        }
    }
}

impl Agent {
    /// Moves the delayed timers onto a hidden page's wake-ups, or back to their own deadlines.
    pub(super) fn throttle_timers(&self, hidden: bool) {
        self.timers.hidden_since.set(hidden.then(|| self.cx.now()));
        self.cx.note(|| Note::Visibility { is_hidden: hidden, window: None });
        self.environments.all().iter().for_each(Environment::move_timers);
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let ctx = exports.ctx();
    for (name, repeats) in [("setTimeout", false), ("setInterval", true)] {
        let environment = Environment::of(ctx);
        let set = move |call: Params<'_, 'js>| {
            let other = other_window(&call)?;
            let (handler, millis) = (Handler::of(&call, name)?, integer(&call, 1)?);
            let delay = Duration::from_millis(millis.try_into().unwrap_or(0));
            Ok(Value::new_int(
                call.ctx().clone(),
                other.as_ref().unwrap_or(&environment).set_timer(handler, delay, repeats),
            ))
        };
        exports.value(name, script::hot_function(ctx, name, 1, set)?)?;
    }
    for name in ["clearTimeout", "clearInterval"] {
        let environment = Environment::of(ctx);
        let clear = move |call: Params<'_, 'js>| {
            other_window(&call)?
                .as_ref()
                .unwrap_or(&environment)
                .clear_timer(integer(&call, 0)?.max(0));
            Ok(Value::new_undefined(call.ctx().clone()))
        };
        exports.value(name, script::hot_function(ctx, name, 0, clear)?)?;
    }
    Ok(())
}

impl Handler {
    /// What a call of the function `name` asks to have run.
    fn of(call: &Params<'_, '_>, name: &str) -> Result<Self> {
        let ctx = call.ctx();
        match call.arg(0) {
            Some(callback) if callback.is_function() => {
                let args = (2..call.len()).filter_map(|index| call.arg(index));
                let args = args.map(|arg| Held::new(ctx, arg)).collect();
                Ok(Self::Function(Held::new(ctx, callback), args))
            }
            Some(code) => Ok(Self::Code(Text::from_js(ctx, code)?.0.into())),
            None => {
                let reason = "1 argument required, but only 0 present.";
                Err(Exception::throw_type(ctx, &format!("Failed to execute '{name}': {reason}")))
            }
        }
    }
}

/// The window that a call is made on, unless that is the function's own. Chromium refuses a call such as
/// `this.timers.setTimeout(…)`.
fn other_window(call: &Params<'_, '_>) -> Result<Option<Rc<Environment>>> {
    let this = call.this();
    if this.type_of().is_void() || this == call.ctx().globals().into_value() {
        return Ok(None);
    }
    let other = Environment::with_global(&this).map(Some);
    other.ok_or_else(|| Exception::throw_type(call.ctx(), "Illegal invocation"))
}

fn integer(call: &Params<'_, '_>, index: usize) -> Result<i32> {
    call.arg(index).map_or(Ok(0), |value| value.get().map(|Coerced(number)| number))
}
