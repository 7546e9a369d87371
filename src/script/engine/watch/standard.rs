//! What the engine's own functions do with the buffers that they are given.
//!
//! These functions check a view's class once and trust it from then on, so each must run with the views revealed. They
//! are known by their addresses, since a script can change their names. Any other function can reach the elements only one
//! by one, or by a further call.

use std::sync::LazyLock;

use rquickjs::function::{Params, Rest, This};
use rquickjs::{Context, Ctx, Function, Result, Runtime, Value};
use rustc_hash::FxHashMap;

use super::{Usage, conflicts, report_whole, revealed, revealed_with_conversions};
use crate::script::Engine;
use crate::script::bindings::native::bare_function;
use crate::script::ffi::internals::{NativeId, is_buffer, is_memory, native_id};

/// Gives each such function with its name. A typed array's `toString` is that of any array.
const LIST: &str = "
    const View = Object.getPrototypeOf(Uint8Array);
    const globals = Object.getOwnPropertyNames(globalThis).map((name) => globalThis[name]);
    const classes = [View, Uint8Array, DataView, ArrayBuffer, SharedArrayBuffer];
    [Atomics, ...classes.map((it) => it.prototype)]
        .flatMap((owner) => Reflect.ownKeys(owner)
            .filter((key) => key !== 'constructor' && key !== 'toString')
            .map((key) => Reflect.getOwnPropertyDescriptor(owner, key)))
        .map(({ get, value }) => get ?? value)
        .concat(ArrayBuffer.isView, DataView, globals.filter((it) => it?.prototype instanceof View))
        .filter((it) => typeof it === 'function')";

static EFFECTS: LazyLock<FxHashMap<NativeId, Effect>> =
    LazyLock::new(|| list_effects().expect("a new engine has the standard functions"));

/// What a function does with the first buffer or view that it is given. It reads any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Effect {
    /// Looks at no element.
    None,
    Uses(Usage),
    /// Uses it between the calls of its first argument.
    CallsBack(Usage),
    /// Makes a view of a buffer, or a copy of a view.
    Constructs,
    Resizes,
}

fn list_effects() -> Result<FxHashMap<NativeId, Effect>> {
    Context::full(&Runtime::new()?)?.with(|ctx| {
        let mut effects = FxHashMap::default();
        for function in ctx.eval::<Vec<Function>, _>(LIST)? {
            let effect = Effect::named(&function.get::<_, String>("name")?);
            effects.extend(native_id(&function).map(|id| (id, effect)));
        }
        Ok(effects)
    })
}

impl Effect {
    pub(in crate::script) fn of(function: NativeId) -> Option<Self> {
        EFFECTS.get(&function).copied()
    }

    fn named(name: &str) -> Self {
        match name {
            "isView" | "subarray" | "keys" | "values" | "entries" | "grow" => Self::None,
            "forEach" | "map" | "filter" | "every" | "some" | "reduce" | "reduceRight"
            | "toSorted" => Self::CallsBack(Usage::Read),
            "sort" => Self::CallsBack(Usage::Write),
            "fill" | "copyWithin" | "reverse" | "store" | "add" | "sub" | "and" | "or" | "xor"
            | "exchange" | "compareExchange" => Self::Uses(Usage::Write),
            "resize" => Self::Resizes,
            _ if name.starts_with("get ") => Self::None,
            _ if name.starts_with("find") => Self::CallsBack(Usage::Read),
            _ if name.starts_with("set") || name.starts_with("transfer") => {
                Self::Uses(Usage::Write)
            }
            _ if name.starts_with(char::is_uppercase) => Self::Constructs,
            _ => Self::Uses(Usage::Read),
        }
    }

    /// Reports what a function with this effect is going to do, and has `call` call it with the arguments to use.
    pub(in crate::script) fn watch_call<'js, R>(
        self,
        this: &Value<'js>,
        mut arguments: Vec<Value<'js>>,
        call: impl FnOnce(&[Value<'js>]) -> R,
    ) -> Result<R> {
        let ctx = this.ctx();
        let buffers: Vec<_> =
            [this].into_iter().chain(&arguments).filter(|it| has_bytes(it)).collect();
        let [first, others @ ..] = &buffers[..] else { return Ok(call(&arguments)) };
        self.report(first);
        if self != Self::None {
            others.iter().for_each(|other| report_whole(other, Usage::Read));
        }
        if let (Self::CallsBack(usage), [callback, ..]) = (self, &mut arguments[..])
            && callback.is_function()
        {
            *callback = watching_callback(ctx, callback, this, usage)?;
        } else if arguments.iter().any(|it| it.is_object() && !has_bytes(it)) {
            return Ok(revealed_with_conversions(ctx, || call(&arguments)));
        }
        Ok(revealed(ctx, || call(&arguments)))
    }

    fn report(self, first: &Value<'_>) {
        match self {
            Self::None => {}
            Self::Constructs if is_buffer(first) => {}
            Self::Constructs => report_whole(first, Usage::Read),
            Self::Uses(usage) | Self::CallsBack(usage) => report_whole(first, usage),
            Self::Resizes => report_whole(first, Usage::Write),
        }
        let approximated = match self {
            // QuickJS may move the bytes away from the addresses that are watched.
            Self::Resizes if conflicts(first, Usage::Write) => {
                "the script resizes a buffer while a call is reading or filling it"
            }
            // V8 sorts a copy, and QuickJS the elements themselves.
            Self::CallsBack(Usage::Write) if conflicts(first, Usage::Read) => {
                "the script sorts a buffer while a call is filling it"
            }
            _ => return,
        };
        Engine::of(first.ctx()).note_unsupported(approximated);
    }
}

fn has_bytes(value: &Value<'_>) -> bool {
    is_memory(value) || Engine::of(value.ctx()).watch.disguises().is_some_and(|it| it.hides(value))
}

/// Stands in for the callback of a view's method. The script's code runs with the disguises on, and the method goes on to
/// use the view when that returns.
fn watching_callback<'js>(
    ctx: &Ctx<'js>,
    callback: &Value<'js>,
    view: &Value<'js>,
    usage: Usage,
) -> Result<Value<'js>> {
    let [callback, view] = [callback, view].map(|it| Engine::of(ctx).hold(it));
    let stand_in = bare_function(ctx, move |call: Params<'_, 'js>| {
        let arguments = (0..call.len()).filter_map(|index| call.arg(index)).collect();
        let result = callback.call(call.ctx(), (This(call.this()), Rest(arguments)))?;
        report_whole(&view.value(call.ctx()), usage);
        Ok(result)
    });
    stand_in.map(Function::into_value)
}
