//! Rust functions that scripts call.

use rquickjs::function::{IntoJsFunc, Params, RustFunction};
use rquickjs::{Class, Coerced, Ctx, FromJs, Function, IntoJs, Object, Result, Value};

use crate::script::Engine;
use crate::script::engine::watch::disguised;

/// The exports of a native module, while it is being filled in.
pub(crate) struct Exports<'js>(Object<'js>);

impl<'js> Exports<'js> {
    pub(in crate::script) fn new(object: Object<'js>) -> Self {
        Self(object)
    }

    pub(crate) fn ctx(&self) -> &Ctx<'js> {
        self.0.ctx()
    }

    /// Exports a [`function`].
    pub(crate) fn function<P>(&self, name: &str, f: impl IntoJsFunc<'js, P> + 'js) -> Result<()> {
        self.value(name, function(self.ctx(), name, f)?)
    }

    pub(crate) fn value(&self, name: &str, value: impl IntoJs<'js>) -> Result<()> {
        self.0.set(name, value)
    }
}

/// A host call. It refuses to run after a halt, and it stops its caller if a halt came while it ran.
///
/// `f` must not capture a `Ctx` or a value, which would keep the heap from being freed. It may capture a `Kept`.
pub(crate) fn function<'js, P, F>(ctx: &Ctx<'js>, name: &str, f: F) -> Result<Function<'js>>
where
    F: IntoJsFunc<'js, P> + 'js,
{
    hot_function(ctx, name, F::param_requirements().min(), move |params| {
        params.check_params(F::param_requirements())?;
        f.call(params)
    })
}

/// A [`function`] that reads its own arguments, for calls so frequent that converting them would show.
pub(crate) fn hot_function<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    length: usize,
    f: impl Fn(Params<'_, 'js>) -> Result<Value<'js>> + 'js,
) -> Result<Function<'js>> {
    let engine = Engine::of(ctx);
    let guarded = move |params: Params<'_, 'js>| {
        let ctx = params.ctx().clone();
        engine.guard(&ctx, || f(params))
    };
    bare_function(ctx, guarded)?.with_length(length)?.with_name(name)
}

/// A function with no name, length or guard.
pub(in crate::script) fn bare_function<'js>(
    ctx: &Ctx<'js>,
    f: impl Fn(Params<'_, 'js>) -> Result<Value<'js>> + 'js,
) -> Result<Function<'js>> {
    // Its prototype says which realm it runs in.
    let prototype = Function::prototype(ctx.clone());
    Function::from_value(Class::instance_proto(RustFunction(Box::new(f)), prototype)?.into_value())
}

/// Any value, converted to a string as JavaScript does it, with U+FFFD for each lone surrogate.
#[derive(Debug)]
pub(crate) struct Text(pub(crate) String);

impl<'js> FromJs<'js> for Text {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let Coerced::<rquickjs::String>(string) =
            if value.is_object() { disguised(ctx, || value.get()) } else { value.get() }?;
        let string = string.to_cstring()?;
        if let Ok(text) = str::from_utf8(string.as_bytes()) {
            return Ok(Self(text.into()));
        }
        let mut text = String::with_capacity(string.len());
        for chunk in string.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            // A lone surrogate is three invalid chunks, of which only the first starts with this byte.
            if chunk.invalid().first() == Some(&0xED) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(Self(text))
    }
}
