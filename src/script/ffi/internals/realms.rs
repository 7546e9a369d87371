//! Which context a function, a job or the running script belongs to, and moving a context's global object.
//!
//! QuickJS switches contexts only to call bytecode or a C function. Anything else runs in its caller's. So a frame's
//! async function would make and await its caller's promises, and a frame's native would serve its caller's window.

use std::ffi::c_int;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::{mem, slice};

use rquickjs::{Ctx, FromJs, Function, Object, Result, Value, qjs};

use super::calls::{C_FUNCTION, Caller, replace_caller};
use super::{
    ASYNC_FUNCTION, ASYNC_GENERATOR_FUNCTION, BYTECODE_FUNCTION, JobEntry, JobQueue, ListHead,
    context_part,
};
use crate::script::ffi::bytecode::SCHEME;
use crate::script::ffi::interceptor::hooks_of;
use crate::script::ffi::raw::{self, ORDINARY_CLASS};
use crate::script::{Engine, Kept};

const BOUND_FUNCTION: qjs::JSClassID = 14;
const GENERATOR_FUNCTION: qjs::JSClassID = 17;
const PROXY: qjs::JSClassID = 51;

/// `JSFunctionBytecode`, up to `filename`.
#[repr(C)]
struct Bytecode {
    header: ListHead,
    flags: [u8; 2],
    code: usize,
    length_and_name: [u32; 2],
    variables: [usize; 2],
    counts: [u16; 6],
    constant_count: c_int,
    context: *mut qjs::JSContext,
    constants: usize,
    file: qjs::JSAtom,
}

/// `JSObject`, as an ordinary object or a proxy uses it.
#[repr(C)]
struct ObjectPart {
    header: ListHead,
    flags: [u8; 2],
    class: u16,
    shape_and_properties: [usize; 2],
    weak_references: usize,
    data: usize,
}

const EXTENSIBLE_AND_EXOTIC: u8 = 0b1010;

/// # Safety
/// `function` is alive, and the result is used only while it is.
unsafe fn bytecode_of(function: qjs::JSValue) -> Option<*const Bytecode> {
    // SAFETY: this reads fields of a live value.
    unsafe {
        let class = qjs::JS_GetClassID(function);
        matches!(
            class,
            BYTECODE_FUNCTION | GENERATOR_FUNCTION | ASYNC_FUNCTION | ASYNC_GENERATOR_FUNCTION
        )
        .then(|| qjs::JS_GetOpaque(function, class).cast_const().cast::<Bytecode>())
        .filter(|bytecode| !bytecode.is_null())
    }
}

/// The context in which a function was made. A function that keeps no note of that has its `Function.prototype`.
///
/// # Safety
/// `function` is alive in the runtime of `context`. It keeps the result alive until a script runs.
unsafe fn home_of(
    context: *mut qjs::JSContext,
    mut function: qjs::JSValue,
) -> Option<NonNull<qjs::JSContext>> {
    // SAFETY: each value is kept alive by the one before. A C function's data starts with its context, and that of a
    // bound function or a proxy with its target. Only a proxy would run a script to give its prototype.
    unsafe {
        while qjs::JS_IsFunction(context, function) {
            let class = qjs::JS_GetClassID(function);
            match (class, bytecode_of(function)) {
                (_, Some(bytecode)) => return NonNull::new((*bytecode).context),
                (C_FUNCTION, _) => return NonNull::new(qjs::JS_GetOpaque(function, class).cast()),
                (BOUND_FUNCTION | PROXY, _) => {
                    function = NonNull::new(qjs::JS_GetOpaque(function, class))?.cast().read();
                }
                _ => {
                    function = qjs::JS_GetPrototype(context, function);
                    qjs::JS_FreeValue(context, function);
                    // Anything else could lead back here, by way of a proxy.
                    (qjs::JS_GetClassID(function) == C_FUNCTION).then_some(())?;
                }
            }
        }
    }
    None
}

/// The context of the function that a job calls, or else `fallback`.
///
/// # Safety
/// The job is queued in the runtime of `fallback`. It keeps the result alive.
pub(super) unsafe fn home_of_job(
    fallback: &Ctx<'_>,
    job: *mut JobEntry,
) -> NonNull<qjs::JSContext> {
    // SAFETY: an entry owns its arguments.
    unsafe {
        let first = (&raw const (*job).arguments).cast::<qjs::JSValue>();
        let home_of = |function: &qjs::JSValue| home_of(raw::context_of(fallback), *function);
        let home = match slice::from_raw_parts(first, (*job).argument_count as usize) {
            [resolve, _, handler, _, _] => home_of(handler).or_else(|| home_of(resolve)),
            others => others.last().and_then(home_of),
        };
        home.unwrap_or(fallback.as_raw())
    }
}

/// The context in which `function` was made, if it is a function.
pub(in crate::script) fn context_of_function<'js>(function: &Value<'js>) -> Option<Ctx<'js>> {
    // SAFETY: the value is alive, and the `Ctx` takes a reference of its own.
    unsafe {
        home_of(raw::context_of(function.ctx()), function.as_raw()).map(|it| Ctx::from_raw(it))
    }
}

/// The engine's way to call an async function, and rquickjs's way to call a native. Every runtime has the same.
static CALLERS: [OnceLock<Caller>; 2] = [const { OnceLock::new() }; 2];

/// From now on, async functions and functions like `native` run in the context that made them.
pub(in crate::script) fn call_in_own_contexts(native: &Function<'_>) {
    let hooks: [(_, Caller); 2] =
        [(ASYNC_FUNCTION, call_at_home::<0>), (raw::class_id(native), call_at_home::<1>)];
    for ((class, hook), original) in hooks.into_iter().zip(&CALLERS) {
        // SAFETY: the hook keeps the contract of the function that was there.
        let replaced = unsafe { replace_caller(native.ctx(), class, hook) };
        original.get_or_init(|| replaced);
    }
}

unsafe extern "C" fn call_at_home<const ORIGINAL: usize>(
    caller: *mut qjs::JSContext,
    function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    flags: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes a live context and values of its runtime. The home is kept alive during the call.
    unsafe {
        let home = qjs::JS_DupContext(home_of(caller, function).map_or(caller, NonNull::as_ptr));
        let result = CALLERS[ORIGINAL].wait()(home, function, this, count, arguments, flags);
        qjs::JS_FreeContext(home);
        result
    }
}

impl JobQueue {
    /// The context of the innermost function on the stack that a script wrote.
    pub(in crate::script) fn running_context<'js>(&self, ctx: &Ctx<'js>) -> Option<Ctx<'js>> {
        // SAFETY: the frames of the stack are alive, and keep their functions alive. The name is an owned value.
        unsafe {
            let mut frame = (*self.part(ctx)).current_frame;
            while !frame.is_null() {
                if let Some(bytecode) = bytecode_of((*frame).function) {
                    let file = qjs::JS_AtomToString(raw::context_of(ctx), (*bytecode).file);
                    let file = raw::own(ctx, file).and_then(|file| file.get::<String>());
                    if !file.is_ok_and(|file| file.starts_with(SCHEME)) {
                        return NonNull::new((*bytecode).context).map(|it| Ctx::from_raw(it));
                    }
                }
                frame = (*frame).previous;
            }
        }
        None
    }
}

/// Makes `other` the global object of `ctx`, with all that the old one held. The old one gets what `other` held.
///
/// Code finds its globals through its context, so it notices nothing. Whoever refers to either object now sees the other.
///
/// # Panics
/// If a script is running, or either object is neither ordinary nor a proxy for an ordinary one.
pub(in crate::script) fn move_global<'js>(ctx: &Ctx<'js>, other: &Object<'js>) {
    let global = ctx.globals();
    let is_plain = |object: &Object<'_>| {
        [ORDINARY_CLASS, PROXY].contains(&raw::class_id(object)) && !object.is_function()
    };
    assert!(Engine::of(ctx).is_stack_empty() && is_plain(&global) && is_plain(other));
    assert!(global != *other);
    // SAFETY: the two are different, live objects. No script runs, so the engine is in the midst of no operation on
    // either. Each reference that one owned is now owned by the other, and weak references to them stay where they are.
    unsafe {
        let [a, b] = [&global, other].map(|object| &mut *part_of(object));
        let differences = (a.flags[0] ^ b.flags[0]) & EXTENSIBLE_AND_EXOTIC;
        a.flags[0] ^= differences;
        b.flags[0] ^= differences;
        mem::swap(&mut a.class, &mut b.class);
        mem::swap(&mut a.shape_and_properties, &mut b.shape_and_properties);
        mem::swap(&mut a.data, &mut b.data);
        set_global(ctx, other);
    }
}

fn part_of(object: &Object<'_>) -> *mut ObjectPart {
    // SAFETY: an object's payload is a pointer.
    unsafe { qjs::JS_VALUE_GET_PTR(object.as_raw()) }.cast()
}

/// # Safety
/// If code of `ctx` is running, something else keeps its present global object alive until that has ended.
unsafe fn set_global<'js>(ctx: &Ctx<'js>, global: &Object<'js>) {
    let context = raw::context_of(ctx);
    // SAFETY: the slot is a field of a live context, which gives up one reference and takes another.
    unsafe {
        let slot = &raw mut (*context_part(ctx)).global;
        assert_eq!(qjs::JS_VALUE_GET_PTR(*slot).cast(), part_of(&ctx.globals()));
        qjs::JS_FreeValue(context, slot.replace(qjs::JS_DupValue(context, global.as_raw())));
    }
}

/// Makes `global` the global object of a realm. The old one stays as it is.
pub(in crate::script) fn replace_global<'js>(ctx: &Ctx<'js>, global: &Object<'js>) -> Result<()> {
    Kept::from_js(ctx, ctx.globals().into_value())?;
    // SAFETY: the realm keeps the old one from now on.
    unsafe { set_global(ctx, global) };
    Ok(())
}

/// Moves the properties that an interceptor has in spite of its hooks into a new object, even if they cannot be deleted.
///
/// # Panics
/// If it is no interceptor.
pub(in crate::script) fn take_properties<'js>(object: &Object<'js>) -> Result<Object<'js>> {
    assert!(hooks_of(object).is_some());
    let taken = Object::new_proto(object.ctx().clone(), object.get_prototype().as_ref())?;
    // SAFETY: the two are different, live objects with one prototype, and their classes expect no particular properties.
    // The engine keeps no pointer to a property while a native runs, since that could add another.
    unsafe {
        let [a, b] = [object, &taken].map(|object| &mut *part_of(object));
        mem::swap(&mut a.shape_and_properties, &mut b.shape_and_properties);
    }
    Ok(taken)
}
