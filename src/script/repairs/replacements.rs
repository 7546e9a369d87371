//! The standard functions that builtins replace. Each builtin loads when its function is first used, by whatever name.

use rquickjs::function::{Constructor, Rest, This};
use rquickjs::{Ctx, Function, Object, Result, Value};

use crate::script::bindings::native;
use crate::script::ffi::key::Key;
use crate::script::{Global, Kept, call_builtin, define_globals};

const GLOBALS: &[Global] = &[
    Global::new("AsyncDisposableStack", "script/repairs/js/disposable-stack.js"),
    Global::new("FinalizationRegistry", "script/repairs/js/weak.js"),
    Global::new("WeakRef", "script/repairs/js/weak.js"),
];

/// A class, its static method, and the builtin whose `replacement` gets the original, `this` and the arguments.
const METHODS: [(&str, &str, &str); 3] = [
    ("Array", "fromAsync", "script/repairs/js/from-async.js"),
    ("Promise", "any", "script/repairs/js/promise-any.js"),
    ("Promise", "try", "script/repairs/js/promise-try.js"),
];

pub(in crate::script) fn install(ctx: &Ctx<'_>) -> Result<()> {
    for (class, name, builtin) in METHODS {
        let class: Object = ctx.globals().get(class)?;
        let original: Kept = class.get(name)?;
        let method = native::hot_function(ctx, name, 1, move |call| {
            let args = Rest((0..call.len()).filter_map(|index| call.arg(index)).collect());
            call_builtin(
                call.ctx(),
                builtin,
                "replacement",
                (original.get::<Value>(call.ctx())?, call.this(), args),
            )
        })?;
        Key::new(ctx, name)?.define(&class, &method, false)?;
    }
    check_stack_in_iterators(ctx)?;
    define_globals(ctx, GLOBALS)
}

/// An iterator that wraps another calls the engine's own `next` without checking the stack, so a long chain of them
/// would overflow it. The call of a proxy is checked.
fn check_stack_in_iterators<'js>(ctx: &Ctx<'js>) -> Result<()> {
    let iterator: Object = ctx.globals().get("Iterator")?;
    let from: Function = iterator.get("from")?;
    let wrapper: Object = from.call((Object::new(ctx.clone())?,))?;
    let helper: Object = wrapper.get::<_, Function>("drop")?.call((This(wrapper.clone()), 0))?;
    let proxy: Constructor = ctx.globals().get("Proxy")?;
    for prototype in [wrapper, helper].iter().filter_map(Object::get_prototype) {
        let (next, no_traps) =
            (prototype.get::<_, Value>("next")?, Object::new_proto(ctx.clone(), None)?);
        prototype.set("next", proxy.construct::<_, Value<'js>>((next, no_traps))?)?;
    }
    Ok(())
}
