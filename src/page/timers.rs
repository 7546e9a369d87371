//! `setTimeout` and `setInterval`, as Chromium's `DOMTimer` has them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rquickjs::function::{Params, Rest, This};
use rquickjs::{Coerced, Exception, FromJs, Result, Value};
use rustc_hash::FxHashMap;

use super::agent::Agent;
use super::environment::Environment;
use super::questions::{Arming, Note};
use crate::event_loop::{Kind, Spec, Task, TaskId, Time};
use crate::script::{self, Exports, Held, Source, Text};
use crate::timing::{Exact, Timeline};
use crate::trace::Location;

/// Timers nested deeper than this wait at least [`CLAMP`].
const MAX_FREE_NESTING: u32 = 6;
const CLAMP: Duration = Duration::from_millis(4);

/// Timers at least this long are not precise: they have the loop's leeway.
const LOOSE: Duration = Duration::from_millis(32);

/// A hidden page's timers wake it once a second. After five minutes, the deeply nested ones do so once a minute.
const HIDDEN_PERIOD: Duration = Duration::from_secs(1);
const LONG_HIDDEN_PERIOD: Duration = Duration::from_secs(60);
const LONG_HIDDEN: Duration = Duration::from_secs(300);

const TIMEOUT: Spec = Spec::new(Kind::Timer).label("setTimeout");
const INTERVAL: Spec = Spec::new(Kind::Timer).label("setInterval");

/// The number of a timer's environment, and its id there.
pub(super) type TimerKey = (u32, i32);

/// One global's timers.
#[derive(Default)]
pub(super) struct TimerList {
    active: RefCell<FxHashMap<i32, Timer>>,
    last_id: Cell<i32>,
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
}

fn clamped(delay: Duration, nesting: u32) -> Duration {
    if nesting > MAX_FREE_NESTING { delay.max(CLAMP) } else { delay }
}

/// The first tick after `now` of a clock that ticked at `due`.
pub(super) fn next_tick<T: Timeline>(
    timeline: &mut T,
    due: T::Moment,
    now: T::Moment,
    interval: Duration,
) -> T::Moment {
    if interval.is_zero() { now } else { timeline.last_tick(due, interval, now) + interval }
}

/// The next deadline of an interval that was due at `due` and runs at `now`. It keeps to its grid, and skips the beats
/// that it missed.
pub(super) fn next_beat<T: Timeline>(
    timeline: &mut T,
    due: Option<T::Moment>,
    now: T::Moment,
    interval: Duration,
    nesting: u32,
) -> T::Moment {
    let tick = next_tick(timeline, due.unwrap_or(now), now, interval);
    tick + (clamped(interval, nesting) - interval)
}

/// When a hidden page wakes for a timer, and how often it wakes for such timers.
pub(super) fn wake_up<T: Timeline>(
    timeline: &mut T,
    deadline: T::Moment,
    hidden_since: T::Moment,
    nesting: u32,
) -> (T::Moment, Duration) {
    let is_slow =
        nesting > MAX_FREE_NESTING && timeline.is_by(hidden_since + LONG_HIDDEN, deadline);
    let period = if is_slow { LONG_HIDDEN_PERIOD } else { HIDDEN_PERIOD };
    // A deadline that falls on a wake-up need not wait for the next.
    let instant = Duration::from_nanos(1);
    let last = timeline.last_tick(T::Moment::default() + instant, period, deadline);
    (last + (period - instant), period)
}

/// When a hidden page's timer is due. Those that share a wake-up stay in the order of their deadlines, a few
/// nanoseconds apart.
fn throttled(deadline: Time, hidden_since: Time, nesting: u32) -> Time {
    let (wake_up, period) = wake_up(&mut Exact, deadline, hidden_since, nesting);
    wake_up + Duration::from_nanos_u128((period - (wake_up - deadline)).as_millis())
}

impl Timers {
    pub(super) fn leave_task(&self) {
        self.nesting.set(0);
    }
}

impl TimerList {
    fn new_id(&self) -> i32 {
        loop {
            self.last_id.update(|id| id.checked_add(1).unwrap_or(1));
            if !self.active.borrow().contains_key(&self.last_id.get()) {
                return self.last_id.get();
            }
        }
    }
}

impl Environment {
    fn set_timer(self: &Rc<Self>, handler: Handler, delay: Duration, repeats: bool) -> i32 {
        if self.realm.has_ended() {
            return 0;
        }
        let (id, nesting) =
            (self.timers.new_id(), self.agent.timers.nesting.get().saturating_add(1));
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

    fn arm(self: &Rc<Self>, id: i32, timer: &mut Timer, arming: Arming) {
        let (hidden_since, nesting) = (self.agent.timers.hidden_since.get(), timer.nesting);
        let due = timer.due.map(|due| hidden_since.map_or(due, |it| throttled(due, it, nesting)));
        let spec = if timer.interval.is_some() { INTERVAL } else { TIMEOUT };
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

    fn clear_timer(&self, id: i32) {
        let timer = self.timers.active.borrow_mut().remove(&id);
        if let Some(task) = timer.and_then(|timer| timer.task) {
            self.agent.cx.cancel(task);
        }
    }

    fn fire_timer(self: &Rc<Self>, id: i32) {
        let Some(timer) = self.timers.active.borrow_mut().remove(&id) else { return };
        self.agent.timers.nesting.set(timer.nesting);
        let handler = match timer.interval {
            Some(interval) => self.repeat(id, timer, interval),
            None => timer.handler,
        };
        match &handler {
            Handler::Function(callback, args) => {
                self.agent.engine.realm_of_held(callback).run_callback(|ctx| {
                    let global = self.realm.context(ctx.clone())?.globals();
                    callback.call::<_, ()>(&ctx, (This(global), Rest(args.iter().collect())))
                })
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

    fn move_timers(self: &Rc<Self>) {
        let mut active = self.timers.active.borrow_mut();
        let mut delayed: Vec<_> =
            active.iter_mut().filter(|(_, timer)| timer.due.is_some()).collect();
        delayed.sort_unstable_by_key(|(id, timer)| (timer.due, **id));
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
        self.cx.note(|| Note::Visibility { is_hidden: hidden });
        self.environments.all().iter().for_each(Environment::move_timers);
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let ctx = exports.ctx();
    for (name, repeats) in [("setTimeout", false), ("setInterval", true)] {
        let environment = Environment::of(ctx);
        let set = move |call: Params<'_, 'js>| {
            let (handler, millis) = (Handler::of(&call, name)?, integer(&call, 1)?);
            let delay = Duration::from_millis(millis.try_into().unwrap_or(0));
            Ok(Value::new_int(call.ctx().clone(), environment.set_timer(handler, delay, repeats)))
        };
        exports.value(name, script::hot_function(ctx, name, 1, set)?)?;
    }
    for name in ["clearTimeout", "clearInterval"] {
        let environment = Environment::of(ctx);
        let clear = move |call: Params<'_, 'js>| {
            require_global(&call)?;
            environment.clear_timer(integer(&call, 0)?);
            Ok(Value::new_undefined(call.ctx().clone()))
        };
        exports.value(name, script::hot_function(ctx, name, 0, clear)?)?;
    }
    Ok(())
}

impl Handler {
    /// What a call of the function `name` asks to have run.
    fn of(call: &Params<'_, '_>, name: &str) -> Result<Self> {
        require_global(call)?;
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

/// Chromium refuses a call such as `this.timers.setTimeout(…)`.
fn require_global(call: &Params<'_, '_>) -> Result<()> {
    let this = call.this();
    if this.type_of().is_void() || this == call.ctx().globals().into_value() {
        return Ok(());
    }
    Err(Exception::throw_type(call.ctx(), "Illegal invocation"))
}

fn integer(call: &Params<'_, '_>, index: usize) -> Result<i32> {
    call.arg(index).map_or(Ok(0), |value| value.get().map(|Coerced(number)| number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millis: u64) -> Time {
        Time::ZERO + Duration::from_millis(millis)
    }

    #[test]
    fn a_late_interval_returns_to_its_grid() {
        let interval = Duration::from_millis(10);
        assert_eq!(next_tick(&mut Exact, at(10), at(10), interval), at(20));
        assert_eq!(next_tick(&mut Exact, at(10), at(13), interval), at(20));
        assert_eq!(next_tick(&mut Exact, at(10), at(47), interval), at(50));
    }

    #[test]
    fn throttled_timers_share_a_wake_up_in_the_order_of_their_deadlines() {
        let [early, late, exact] = [1001, 1999, 2000].map(|due| throttled(at(due), Time::ZERO, 1));
        assert!(at(2000) <= early && early < late && late < exact && exact < at(2001));
    }
}
