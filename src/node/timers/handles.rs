//! `Timeout` and `Immediate`, the objects that a script gets for its timers.
//!
//! Their state lives in Rust, so making one sets no property. Node's underscored fields are accessors on the prototypes.

use rquickjs::class::{JsClass, Readable, Trace, Tracer, Writable};
use rquickjs::function::{Constructor, IntoJsFunc, This};
use rquickjs::object::{Accessor, Property};
use rquickjs::{Class, Coerced, Ctx, Exception, Function, IntoAtom, Object, Result, Symbol, Value};

use super::immediates::Position;
use super::lists::{Millis, Slot};
use crate::node::{Node, call_builtin};
use crate::script::{self, Held, js_lifetime};

pub(in crate::node) struct Timeout<'js> {
    callback: Value<'js>,
    /// Boxed twice, since most timers have none and a script may have millions.
    arguments: Option<Box<Box<[Value<'js>]>>>,
    /// In milliseconds. Negative once the timer is cleared.
    pub(super) delay: f64,
    /// 0 for a timer that fires once.
    pub(super) repeat: f64,
    pub(super) start: Millis,
    pub(super) slot: Option<Slot>,
    pub(super) id: u32,
    pub(super) has_ref: bool,
    /// It is neither waiting nor running.
    pub(super) is_destroyed: bool,
    pub(super) is_numbered: bool,
    pub(super) has_own_list: bool,
}

type ThisTimeout<'js> = This<Class<'js, Timeout<'js>>>;

impl<'js> Timeout<'js> {
    pub(super) fn new(
        id: u32,
        callback: Value<'js>,
        arguments: Vec<Value<'js>>,
        delay: f64,
        repeats: bool,
    ) -> Self {
        Self {
            callback,
            arguments: (!arguments.is_empty()).then(|| Box::new(arguments.into())),
            delay,
            repeat: if repeats { delay } else { 0.0 },
            start: 0,
            slot: None,
            id,
            has_ref: true,
            is_destroyed: true,
            is_numbered: false,
            has_own_list: false,
        }
    }

    #[inline]
    pub(super) fn keeps_alive(&self) -> bool {
        self.has_ref && !self.is_destroyed
    }

    pub(super) fn own_list(&self) -> u32 {
        if self.has_own_list { self.id } else { 0 }
    }

    pub(super) fn forget_callback(&mut self) {
        self.callback = Value::new_undefined(self.callback.ctx().clone());
        self.arguments = None;
    }

    #[inline]
    pub(super) fn prepare_call(&self) -> Option<(Value<'js>, Vec<Value<'js>>)> {
        self.callback.is_function().then(|| (self.callback.clone(), self.arguments().to_vec()))
    }

    fn arguments(&self) -> &[Value<'js>] {
        self.arguments.as_deref().map_or(&[], |arguments| arguments)
    }

    /// As in Node, a receiver that is no timer does no harm.
    fn set_ref(ctx: Ctx<'js>, This(this): This<Value<'js>>, has_ref: bool) -> Value<'js> {
        if let Ok(timer) = this.get() {
            Node::of(&ctx).set_timer_ref(&timer, has_ref);
        }
        this
    }

    fn refresh(ctx: Ctx<'js>, This(this): ThisTimeout<'js>) -> Class<'js, Self> {
        Node::of(&ctx).start_timer(&this);
        this
    }

    fn close(ctx: Ctx<'js>, This(this): ThisTimeout<'js>) -> Class<'js, Self> {
        Node::of(&ctx).clear_timer(&mut this.borrow_mut());
        this
    }

    fn number(ctx: Ctx<'js>, This(this): ThisTimeout<'js>) -> u32 {
        let mut timer = this.borrow_mut();
        timer.is_numbered = true;
        if !timer.is_destroyed {
            Node::of(&ctx)
                .timers
                .remember_number(timer.id, Held::new(&ctx, this.clone().into_value()));
        }
        timer.id
    }

    fn define_fields(prototype: &Object<'js>) -> Result<()> {
        let millis = |Coerced(value): Coerced<f64>| if value.is_nan() { 0.0 } else { value };
        let callback = Accessor::new(
            |this: ThisTimeout<'js>| this.borrow().callback.clone(),
            |this: ThisTimeout<'js>, callback: Value<'js>| this.borrow_mut().callback = callback,
        );
        let delay = Accessor::new(
            |this: ThisTimeout<'js>| this.borrow().delay,
            move |this: ThisTimeout<'js>, delay| {
                this.borrow_mut().delay = at_least_one(millis(delay))
            },
        );
        let repeat = Accessor::new(
            |ctx: Ctx<'js>, this: ThisTimeout<'js>| match this.borrow().repeat {
                0.0 => Value::new_null(ctx),
                repeat => Value::new_number(ctx, repeat),
            },
            move |this: ThisTimeout<'js>, repeat| {
                this.borrow_mut().repeat =
                    Some(millis(repeat)).filter(|&it| it > 0.0).map_or(0.0, at_least_one);
            },
        );
        prototype.prop("_onTimeout", callback.configurable())?;
        prototype.prop("_idleTimeout", delay.configurable())?;
        prototype.prop("_repeat", repeat.configurable())?;
        prototype.prop(
            "_idleStart",
            Accessor::from(|this: ThisTimeout<'js>| this.borrow().start as f64),
        )?;
        prototype
            .prop("_destroyed", Accessor::from(|this: ThisTimeout<'js>| this.borrow().is_destroyed))
    }
}

/// A list with no duration would never let the timers phase end.
fn at_least_one(millis: f64) -> f64 {
    if millis < 0.0 { millis } else { millis.max(1.0) }
}

impl<'js> JsClass<'js> for Timeout<'js> {
    const NAME: &'static str = "Timeout";
    type Mutable = Writable;

    fn prototype(ctx: &Ctx<'js>) -> Result<Option<Object<'js>>> {
        let class = Prototype::new(ctx, Self::NAME)?;
        class.method("refresh", Self::refresh)?;
        class.method("unref", |ctx, this| Self::set_ref(ctx, this, false))?;
        class.method("ref", |ctx, this| Self::set_ref(ctx, this, true))?;
        class.method("hasRef", |this: ThisTimeout<'js>| this.borrow().has_ref)?;
        class.method("close", Self::close)?;
        class.symbol_method("dispose", |ctx, this| drop(Self::close(ctx, this)))?;
        class.symbol_method("toPrimitive", Self::number)?;
        Self::define_fields(&class.0)?;
        Ok(Some(class.0))
    }

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js> Trace<'js> for Timeout<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        self.callback.trace(tracer);
        self.arguments().iter().for_each(|argument| argument.trace(tracer));
    }
}

js_lifetime!(Timeout<'js>);

/// An immediate cannot be started again, so its callback stays in the queue, and this is only its place there.
pub(in crate::node) struct Immediate(pub(super) Position);

type ThisImmediate<'js> = This<Class<'js, Immediate>>;

impl Immediate {
    fn set_ref<'js>(
        ctx: Ctx<'js>,
        This(this): ThisImmediate<'js>,
        has_ref: bool,
    ) -> Class<'js, Self> {
        Node::of(&ctx).immediates.set_ref(this.borrow().0, has_ref);
        this
    }

    /// Whether it is referenced, if it is still waiting.
    fn state<'js>(ctx: Ctx<'js>, this: ThisImmediate<'js>) -> Option<bool> {
        Node::of(&ctx).immediates.read(this.borrow().0, |entry| entry.has_ref)
    }

    fn callback<'js>(ctx: Ctx<'js>, this: ThisImmediate<'js>) -> Option<Held> {
        Node::of(&ctx).immediates.read(this.borrow().0, |entry| entry.callback.function.clone())
    }
}

impl<'js> JsClass<'js> for Immediate {
    const NAME: &'static str = "Immediate";
    type Mutable = Readable;

    fn prototype(ctx: &Ctx<'js>) -> Result<Option<Object<'js>>> {
        let class = Prototype::new(ctx, Self::NAME)?;
        class.method("ref", |ctx: Ctx<'js>, this| Self::set_ref(ctx, this, true))?;
        class.method("unref", |ctx: Ctx<'js>, this| Self::set_ref(ctx, this, false))?;
        class.method("hasRef", |ctx: Ctx<'js>, this| Self::state(ctx, this) == Some(true))?;
        class.symbol_method("dispose", |ctx: Ctx<'js>, this: ThisImmediate<'js>| {
            Node::of(&ctx).clear_immediate(this.borrow().0);
        })?;
        class.0.prop("_onImmediate", Accessor::from(Self::callback))?;
        class.0.prop(
            "_destroyed",
            Accessor::from(|ctx: Ctx<'js>, this| Self::state(ctx, this).is_none()),
        )?;
        Ok(Some(class.0))
    }

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js> Trace<'js> for Immediate {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}

js_lifetime!(Immediate);

/// A prototype that looks like that of a `class`.
struct Prototype<'js>(Object<'js>);

impl<'js> Prototype<'js> {
    fn new(ctx: &Ctx<'js>, name: &'static str) -> Result<Self> {
        let class = Self(Object::new(ctx.clone())?);
        let refuse = move |ctx: Ctx<'js>| -> Result<()> {
            let message = format!("renderloop cannot make a {name} from its constructor");
            script::Engine::of(&ctx).note_unsupported(&message);
            Err(Exception::throw_type(&ctx, &message))
        };
        let constructor = script::function(ctx, name, refuse)?.with_constructor(true);
        constructor.prop("prototype", class.0.clone())?;
        class.define("constructor", constructor)?;
        let show = |ctx: Ctx<'js>, This(timer): This<Value<'js>>| -> Result<Value<'js>> {
            call_builtin(&ctx, "node/timers/js/show-timer.js", "showTimer", (timer,))
        };
        let inspect = Symbol::new_global(ctx.clone(), "nodejs.util.inspect.custom")?;
        class.define(inspect, script::function(ctx, "inspect", show)?)?;
        Ok(class)
    }

    fn method<P>(&self, name: &str, f: impl IntoJsFunc<'js, P> + 'js) -> Result<()> {
        self.define(name, script::function(self.0.ctx(), name, f)?)
    }

    fn symbol_method<P>(&self, name: &str, f: impl IntoJsFunc<'js, P> + 'js) -> Result<()> {
        let symbol: Symbol = self.0.ctx().globals().get::<_, Object>("Symbol")?.get(name)?;
        self.define(symbol, script::function(self.0.ctx(), &format!("[Symbol.{name}]"), f)?)
    }

    fn define(&self, key: impl IntoAtom<'js>, function: Function<'js>) -> Result<()> {
        self.0.prop(key, Property::from(function).writable().configurable())
    }
}
