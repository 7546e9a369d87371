//! Timeouts, intervals and immediates.

mod handles;
mod immediates;
mod lists;
mod timeouts;

use std::rc::Rc;

use rquickjs::function::Opt;
use rquickjs::object::Accessor;
use rquickjs::{Class, Coerced, Ctx, Function, Result, Symbol, Value};

use self::handles::{Immediate, Timeout};
pub(super) use self::immediates::Immediates;
pub(super) use self::lists::ListKey;
pub(super) use self::timeouts::{Timers, next_beat};
use super::callbacks::{Callback, arguments_from, expect_callback};
use super::{Node, call_builtin};
use crate::script::{self, Exports};

const LONGEST_DELAY: f64 = i32::MAX as f64;

type Argument<'js> = Opt<Value<'js>>;

/// Adds the functions of Node's `timers`.
pub(super) fn natives<'js>(exports: &Exports<'js>, node: &Rc<Node>) -> Result<()> {
    let ctx = exports.ctx();
    for (name, clear_name, repeats) in
        [("setTimeout", "clearTimeout", false), ("setInterval", "clearInterval", true)]
    {
        let (setter, clearer) = (node.clone(), node.clone());
        let set = script::hot_function(ctx, name, 2, move |call| {
            let (ctx, callback) = (call.ctx(), expect_callback(&call)?);
            let (delay, arguments) =
                (to_delay(ctx, call.arg(1))?, arguments_from(&call, 2).collect());
            setter.set_timer(ctx, callback, delay, arguments, repeats).map(Class::into_value)
        })?;
        exports.value(name, if repeats { set } else { with_promise_form(set, name)? })?;
        let clear =
            move |ctx: Ctx<'js>, timer: Argument<'js>| clearer.clear_any_timer(&ctx, timer.0);
        exports.value(clear_name, script::function(ctx, clear_name, clear)?.with_length(1)?)?;
    }

    let (setter, clearer) = (node.clone(), node.clone());
    let set = script::hot_function(ctx, "setImmediate", 1, move |call| {
        setter
            .set_immediate(call.ctx(), Callback::from_call(&setter.engine, &call)?)
            .map(Class::into_value)
    })?;
    exports.value("setImmediate", with_promise_form(set, "setImmediate")?)?;
    exports.function("clearImmediate", move |immediate: Argument<'js>| {
        if let Some(immediate) =
            immediate.0.as_ref().and_then(|it| it.as_object()?.as_class::<Immediate>())
        {
            clearer.clear_immediate(immediate.borrow().0);
        }
    })
}

/// Tells `util.promisify` to use the function of the same name in `timers/promises`.
fn with_promise_form<'js>(function: Function<'js>, name: &'static str) -> Result<Function<'js>> {
    let key = Symbol::new_global(function.ctx().clone(), "nodejs.util.promisify.custom")?;
    let get = move |ctx: Ctx<'js>| {
        script::require::<rquickjs::Object>(&ctx, "node/timers/js/promises.js")?
            .get::<_, Value<'js>>(name)
    };
    function.prop(key, Accessor::from(get).enumerable())?;
    Ok(function)
}

#[inline]
fn to_delay<'js>(ctx: &Ctx<'js>, value: Option<Value<'js>>) -> Result<f64> {
    let Some(value) = value.filter(|value| !value.is_undefined()) else { return Ok(1.0) };
    let convert =
        || crate::script::disguised(value.ctx(), || value.get()).map(|Coerced(delay)| delay);
    let delay = value.as_number().map_or_else(convert, Ok)?;
    if (0.0..=LONGEST_DELAY).contains(&delay) {
        return Ok(delay.max(1.0));
    }
    call_builtin::<()>(ctx, "node/process/js/warnings.js", "warnOfDelay", (delay,))?;
    Ok(1.0)
}

impl Node {
    #[inline]
    fn set_timer<'js>(
        &self,
        ctx: &Ctx<'js>,
        callback: Value<'js>,
        delay: f64,
        arguments: Vec<Value<'js>>,
        repeats: bool,
    ) -> Result<Class<'js, Timeout<'js>>> {
        let handle = Class::instance(
            ctx.clone(),
            Timeout::new(self.timers.new_id(), callback, arguments, delay, repeats),
        )?;
        self.start_timer(&handle);
        Ok(handle)
    }

    /// Calls back after `delay` milliseconds, if something else keeps the loop alive that long.
    pub(super) fn set_unreferenced_timer<'js>(
        &self,
        ctx: &Ctx<'js>,
        callback: Value<'js>,
        delay: f64,
    ) -> Result<()> {
        let handle =
            self.set_timer(ctx, callback, delay.clamp(1.0, LONGEST_DELAY), Vec::new(), false)?;
        self.set_timer_ref(&handle, false);
        Ok(())
    }

    /// Takes a `Timeout` or its number, also as a string, and ignores anything else.
    fn clear_any_timer<'js>(&self, ctx: &Ctx<'js>, timer: Option<Value<'js>>) -> Result<()> {
        let Some(mut timer) = timer else { return Ok(()) };
        if timer.is_number() || timer.is_string() {
            let id = timer.get::<Coerced<String>>().ok().and_then(|id| id.parse().ok());
            timer = id
                .and_then(|id| self.timers.by_number(id))
                .map_or(timer, |handle| handle.value(ctx));
        }
        if let Some(handle) = timer.as_object().and_then(|object| object.as_class::<Timeout>()) {
            self.clear_timer(&mut handle.borrow_mut());
        }
        Ok(())
    }
}
