//! Properties that cost nothing until they are read: the hosts' globals, and an error's `stack`.

use rquickjs::class::{ClassKind, JsCell, JsClass, Readable, Trace, Tracer};
use rquickjs::function::{Constructor, Params};
use rquickjs::{Atom, Class, Ctx, Function, Object, Result, Value};

use super::native;
use crate::script::ffi::key::Key;
use crate::script::{Kept, intrinsics, js_lifetime, require};

/// A global whose value is an export of a builtin or a native module, which loads when the global is first read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Global {
    name: &'static str,
    module: &'static str,
    takes: Takes,
    enumerable: bool,
}

#[derive(Clone, Copy, Debug)]
enum Takes {
    Export(&'static str),
    Whole,
    Accessor,
}

impl Global {
    /// The export of the same name, not enumerable.
    pub(crate) const fn new(name: &'static str, module: &'static str) -> Self {
        Self { name, module, takes: Takes::Export(name), enumerable: false }
    }

    pub(crate) const fn enumerable(self) -> Self {
        Self { enumerable: true, ..self }
    }

    /// Takes `module.exports` itself.
    pub(crate) const fn whole(self) -> Self {
        Self { takes: Takes::Whole, ..self }
    }

    /// Takes an export of another name.
    pub(crate) const fn export(self, name: &'static str) -> Self {
        Self { takes: Takes::Export(name), ..self }
    }

    /// Forwards each read and write to the accessor of the same name among the exports, with the global as `this`.
    pub(crate) const fn accessor(self) -> Self {
        Self { takes: Takes::Accessor, ..self }
    }

    fn forward<'js>(self, params: &Params<'_, 'js>) -> Result<Value<'js>> {
        let ctx = params.ctx();
        let exports: Object = require(ctx, self.module)?;
        let reflect: Object = intrinsics(ctx)?.get("Reflect")?;
        match params.arg(0) {
            Some(assigned) => reflect.get::<_, Function>("set")?.call((
                exports,
                self.name,
                assigned,
                ctx.globals(),
            )),
            None => reflect.get::<_, Function>("get")?.call((exports, self.name, ctx.globals())),
        }
    }
}

js_lifetime!(Global);

impl<'js> Trace<'js> for Global {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}

/// A global is its own getter and setter. A page has hundreds, and a closure for each would slow its start.
impl<'js> JsClass<'js> for Global {
    const NAME: &'static str = "Global";
    const KIND: ClassKind = ClassKind::Callable;
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }

    fn call<'a>(this: &JsCell<'js, Self>, params: Params<'a, 'js>) -> Result<Value<'js>> {
        let global = *this.borrow();
        let Self { name, module, takes, enumerable } = global;
        match takes {
            Takes::Export(export) => become_plain(&params, name, enumerable, |this| {
                require::<Object>(this.ctx(), module)?.get(export)
            }),
            Takes::Whole => {
                become_plain(&params, name, enumerable, |this| require(this.ctx(), module))
            }
            Takes::Accessor => global.forward(&params),
        }
    }
}

/// Defines the globals. Scripts may assign, redeclare and delete them like any others.
pub(crate) fn define_globals(ctx: &Ctx<'_>, table: &[Global]) -> Result<()> {
    let (globals, prototype) = (ctx.globals(), Function::prototype(ctx.clone()));
    for global in table {
        let accessor = Class::instance_proto(*global, prototype.clone())?;
        Key::new(ctx, global.name)?.define_accessor(&globals, &accessor, global.enumerable)?;
    }
    Ok(())
}

/// Has a script that asks for a global's descriptor see the plain property that it stands for. Fake timers save and
/// restore globals that way.
pub(crate) fn disguise_lazy_globals<'js>(ctx: &Ctx<'js>) -> Result<()> {
    const ONE: &str = "getOwnPropertyDescriptor";
    const ALL: &str = "getOwnPropertyDescriptors";
    for (holder, name, length) in [("Object", ONE, 2), ("Reflect", ONE, 2), ("Object", ALL, 1)] {
        let holder: Object = ctx.globals().get(holder)?;
        let original: Kept = holder.get(name)?;
        let disguised = native::bare_function(ctx, move |params| {
            let ctx = params.ctx();
            let describe = || original.call::<_, Value>(ctx, (params.arg(0), params.arg(1)));
            let found = describe()?;
            if params.arg(0) != Some(ctx.globals().into_value()) {
                return Ok(found);
            }
            match found.as_object() {
                Some(all) if name == ALL => {
                    all.props::<Atom, Object>().try_for_each(|entry| settle(&entry?.1))?
                }
                Some(one) => settle(one)?,
                None => {}
            }
            describe()
        })?;
        holder.set(name, disguised.with_length(length)?.with_name(name)?)?;
    }
    Ok(())
}

/// Reads a global if its descriptor is one of this module's.
fn settle(descriptor: &Object<'_>) -> Result<()> {
    let getter: Value = descriptor.get("get")?;
    if Class::<Global>::from_value(&getter).is_ok() {
        getter.get::<Function>()?.call::<_, ()>(())?;
    }
    Ok(())
}

/// Defines an accessor that turns into a plain property when it is first read or written.
pub(in crate::script) fn define_lazy<'js>(
    object: &Object<'js>,
    name: &'static str,
    enumerable: bool,
    compute: impl Fn(&Object<'js>) -> Result<Value<'js>> + 'js,
) -> Result<()> {
    let access = move |params: Params<'_, 'js>| become_plain(&params, name, enumerable, &compute);
    let accessor = native::bare_function(object.ctx(), access)?;
    Key::new(object.ctx(), name)?.define_accessor(object, &accessor, enumerable)
}

/// Serves a call of a lazy getter or setter, and puts a plain property in its place.
fn become_plain<'js>(
    params: &Params<'_, 'js>,
    name: &str,
    enumerable: bool,
    compute: impl FnOnce(&Object<'js>) -> Result<Value<'js>>,
) -> Result<Value<'js>> {
    let ctx = params.ctx();
    let this = params.this().into_object().unwrap_or_else(|| ctx.globals());
    let key = Key::new(ctx, name)?;
    if let Some(assigned) = params.arg(0) {
        key.define(&this, &assigned, enumerable)?;
        return Ok(Value::new_undefined(ctx.clone()));
    }
    let value = compute(&this)?;
    if key.is_own_in(&this)? {
        key.define(&this, &value, enumerable)?;
    }
    Ok(value)
}
