//! Structured clone: a copy of a JavaScript value that can cross to another thread.
//!
//! Rust walks the graph and copies primitives, plain objects, arrays and buffers. The rarer standard classes are taken
//! apart and rebuilt by `js/clone.js`, and the host's own classes by the hooks that it passes (see `js/clone.d.ts`).

mod read;
mod write;

use std::sync::Arc;

use rquickjs::class::{JsClass, Readable, Trace, Tracer};
use rquickjs::function::{Constructor, IntoArgs, Opt};
use rquickjs::{Class, Ctx, FromJs, Function, IntoJs, Object, Result, Value};
use serde::{Deserialize, Serialize};

use super::ffi::raw;
use super::ffi::shared_memory::SharedBuffer;
use super::{Exports, Work, call_builtin, js_lifetime};

/// A serialized value. It can be restored any number of times, in any engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cloned(Form);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Form {
    Scalar(Scalar),
    String(#[serde(with = "serde_bytes")] Box<[u8]>),
    Graph(Tape),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Scalar {
    Undefined,
    Null,
    Bool(bool),
    Int(i32),
    Float(f64),
}

/// A graph in the order of a depth-first walk. Most are one block of memory, since another thread will free them.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tape {
    /// Encoded, end to end.
    tokens: Arc<[u8]>,
    /// Of the tokens.
    count: usize,
    buffers: Option<Arc<[Buffer]>>,
}

/// Objects are numbered in the order in which their tokens appear.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Token<'a> {
    Scalar(Scalar),
    String(#[serde(with = "serde_bytes")] &'a [u8]),
    /// In decimal digits.
    BigInt(#[serde(with = "serde_bytes")] &'a [u8]),
    /// An object that has appeared before.
    Seen(usize),
    /// Properties follow.
    Object,
    /// If `dense`, the elements follow. Then properties do.
    Array {
        length: u32,
        dense: bool,
    },
    Buffer(usize),
    /// Two lists follow: what `clone.js` needs to create the object, and what it then fills it with.
    Standard,
    /// The stand-in that the host gave follows.
    Host,
    /// A property. Its value follows.
    Name(#[serde(with = "serde_bytes")] &'a [u8]),
    /// The same, and the name gets the next number.
    NumberedName(#[serde(with = "serde_bytes")] &'a [u8]),
    /// A property whose name has this number.
    SeenName(usize),
    /// Ends a list, or an object's properties.
    End,
}

impl Tape {
    fn buffers(&self) -> &[Buffer] {
        self.buffers.as_deref().unwrap_or_default()
    }
}

#[derive(Debug, Serialize, Deserialize)]
enum Buffer {
    Copied {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        resizable_to: Option<usize>,
    },
    #[serde(skip)]
    Shared(SharedBuffer),
}

impl Buffer {
    fn byte_size(&self) -> usize {
        match self {
            Self::Copied { bytes, .. } => bytes.len(),
            Self::Shared(_) => 0,
        }
    }
}

impl Cloned {
    /// Serializes `value`, and then detaches the `ArrayBuffer`s in `transfer`.
    pub(crate) fn new<'js>(
        ctx: &Ctx<'js>,
        value: &Value<'js>,
        transfer: &[Value<'js>],
        hooks: Option<&Object<'js>>,
    ) -> Result<Self> {
        let cloned = Self(match (Scalar::of(value), value.as_string(), transfer) {
            (Some(scalar), _, []) => Form::Scalar(scalar),
            (_, Some(string), []) => Form::String(string.clone().to_cstring()?.as_bytes().into()),
            _ => Form::Graph(write::serialize(ctx, value, transfer, hooks)?),
        });
        cloned.charge(ctx);
        Ok(cloned)
    }

    /// For writing it or reading it, apart from its buffers.
    fn charge(&self, ctx: &Ctx<'_>) {
        match &self.0 {
            Form::Scalar(_) => {}
            Form::String(text) => Work::Copy.charge(ctx, text.len()),
            Form::Graph(tape) => {
                Work::SerializeValue.charge(ctx, tape.count);
                Work::Copy.charge(ctx, tape.tokens.len());
            }
        }
    }

    /// If so, it cannot leave its process.
    pub(crate) fn shares_memory(&self) -> bool {
        let is_shared = |buffer: &Buffer| matches!(buffer, Buffer::Shared(_));
        matches!(&self.0, Form::Graph(tape) if tape.buffers().iter().any(is_shared))
    }

    /// Whether it may hold objects. If not, restoring it needs no hooks.
    pub(crate) fn is_graph(&self) -> bool {
        matches!(self.0, Form::Graph(_))
    }

    /// About how much memory it takes.
    pub(crate) fn byte_size(&self) -> usize {
        match &self.0 {
            Form::Scalar(_) => 0,
            Form::String(text) => text.len(),
            Form::Graph(tape) => {
                tape.tokens.len() + tape.buffers().iter().map(Buffer::byte_size).sum::<usize>()
            }
        }
    }

    pub(crate) fn restore<'js>(
        &self,
        ctx: &Ctx<'js>,
        hooks: Option<&Object<'js>>,
    ) -> Result<Value<'js>> {
        self.charge(ctx);
        match &self.0 {
            Form::Scalar(scalar) => Ok(scalar.to_value(ctx)),
            Form::String(text) => raw::new_string(ctx, text),
            Form::Graph(tape) => read::deserialize(ctx, tape, hooks),
        }
    }
}

impl Scalar {
    fn of(value: &Value<'_>) -> Option<Self> {
        (value.as_int().map(Self::Int))
            .or_else(|| value.as_float().map(Self::Float))
            .or_else(|| value.as_bool().map(Self::Bool))
            .or_else(|| value.is_undefined().then_some(Self::Undefined))
            .or_else(|| value.is_null().then_some(Self::Null))
    }

    fn to_value<'js>(self, ctx: &Ctx<'js>) -> Value<'js> {
        let ctx = ctx.clone();
        match self {
            Self::Undefined => Value::new_undefined(ctx),
            Self::Null => Value::new_null(ctx),
            Self::Bool(value) => Value::new_bool(ctx, value),
            Self::Int(value) => Value::new_int(ctx, value),
            Self::Float(value) => Value::new_float(ctx, value),
        }
    }
}

/// Calls a function of `js/clone.js`.
fn helper<'js, R: FromJs<'js>>(ctx: &Ctx<'js>, name: &str, args: impl IntoArgs<'js>) -> Result<R> {
    call_builtin(ctx, "script/clone/js/clone.js", name, args)
}

/// One of the host's hooks, if it gave that one.
fn hook<'js>(hooks: Option<&Object<'js>>, name: &str) -> Result<Option<Function<'js>>> {
    hooks.map_or(Ok(None), |hooks| hooks.get(name))
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    type Hooks<'js> = Opt<Option<Object<'js>>>;
    exports.function(
        "serialize",
        |ctx: Ctx<'js>,
         value: Value<'js>,
         transfer: Opt<Option<Vec<Value<'js>>>>,
         hooks: Hooks<'js>| {
            Cloned::new(
                &ctx,
                &value,
                &transfer.0.flatten().unwrap_or_default(),
                hooks.0.flatten().as_ref(),
            )
        },
    )?;
    exports.function("deserialize", |ctx: Ctx<'js>, cloned: Cloned, hooks: Hooks<'js>| {
        cloned.restore(&ctx, hooks.0.flatten().as_ref())
    })
}

/// In JavaScript, a serialized primitive is simply that primitive, and anything else is an opaque object.
impl<'js> IntoJs<'js> for Cloned {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        match self.0 {
            Form::Graph(_) => Ok(Class::instance(ctx.clone(), self)?.into_value()),
            _ => self.restore(ctx, None),
        }
    }
}

impl<'js> FromJs<'js> for Cloned {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        if value.is_object() {
            Ok(Class::<Self>::from_value(&value)?.borrow().clone())
        } else {
            Self::new(ctx, &value, &[], None)
        }
    }
}

js_lifetime!(Cloned);

impl<'js> JsClass<'js> for Cloned {
    const NAME: &'static str = "Cloned";
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js> Trace<'js> for Cloned {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}
