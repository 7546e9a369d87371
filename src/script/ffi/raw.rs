//! Safe forms of the QuickJS calls that rquickjs leaves out.
//!
//! Unless a comment says more, a call here is sound because its `Ctx` proves that the context is alive on this thread,
//! its arguments are borrowed values of that context, and [`own`] takes over the reference that it returns.

use std::ffi::{CString, c_int};
use std::ptr::NonNull;

use rquickjs::{Context, Ctx, Error, Object, Promise, Result, Value, qjs};

use crate::script::Engine;
use crate::script::compile::syntax::Goal;
use crate::script::engine::watch::disguised;

pub(super) fn context_of(ctx: &Ctx<'_>) -> *mut qjs::JSContext {
    ctx.as_raw().as_ptr()
}

pub(super) fn runtime_of(ctx: &Ctx<'_>) -> *mut qjs::JSRuntime {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_GetRuntime(context_of(ctx)) }
}

/// `Context::with`, without the lock that forbids re-entry.
pub(in crate::script) fn with<R>(context: &Context, f: impl FnOnce(Ctx<'_>) -> R) -> R {
    // SAFETY: a `Context` cannot leave its thread, so the lock excludes nobody, and the `Ctx` cannot leave `f`.
    f(unsafe { Ctx::from_raw(context.as_raw()) })
}

/// # Safety
/// `value` is an owned reference in `ctx`, or the marker of an exception.
pub(super) unsafe fn own<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    // SAFETY: the caller vouches for the value.
    let value = unsafe { Value::from_raw(ctx.clone(), value) };
    if value.is_exception() { Err(Error::Exception) } else { Ok(value) }
}

/// # Safety
/// `value` is alive in the runtime of `ctx`.
pub(super) unsafe fn borrow<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Value<'js> {
    // SAFETY: the result owns the reference that is made for it.
    unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValue(context_of(ctx), value)) }
}

/// Runs `f` for one of the engine's callbacks. `None` means that an exception is pending.
///
/// # Safety
/// `ctx` is the context that the engine passed.
pub(super) unsafe fn callback<R>(
    ctx: *mut qjs::JSContext,
    f: impl FnOnce(&Ctx<'_>) -> Result<R>,
) -> Option<R> {
    // SAFETY: the caller vouches for the context, which cannot leave `f`.
    let ctx = unsafe { Ctx::from_raw(NonNull::new_unchecked(ctx)) };
    let engine = Engine::of(&ctx);
    let result = engine.guard(&ctx, || f(&ctx));
    result.map_err(|error| ctx.throw(crate::script::engine::entry::thrown_value(&ctx, error))).ok()
}

/// Calls a function and discards its result.
///
/// # Safety
/// All the values are borrowed values of `ctx` that outlive the call.
#[inline]
pub(super) unsafe fn call(
    ctx: &Ctx<'_>,
    function: qjs::JSValue,
    this: qjs::JSValue,
    args: impl ExactSizeIterator<Item = qjs::JSValue>,
) -> Result<()> {
    let (mut few, mut many) = ([qjs::JS_UNDEFINED; 4], Vec::new());
    let args = match few.get_mut(..args.len()) {
        Some(few) => {
            few.iter_mut().zip(args).for_each(|(slot, arg)| *slot = arg);
            few
        }
        None => {
            many.extend(args);
            &mut many[..]
        }
    };
    let context = context_of(ctx);
    // SAFETY: the caller vouches for the values, and the result is ours to free.
    unsafe {
        let call = || qjs::JS_Call(context, function, this, args.len() as _, args.as_mut_ptr());
        let result = disguised(ctx, call);
        if qjs::JS_IsException(result) {
            return Err(Error::Exception);
        }
        qjs::JS_FreeValue(context, result);
    }
    Ok(())
}

/// [`Held::apply`](crate::script::Held::apply), for plain values.
#[inline]
pub(crate) fn apply<'js>(
    function: &Value<'js>,
    this: &Value<'js>,
    args: &[Value<'js>],
) -> Result<()> {
    let args = args.iter().map(Value::as_raw);
    // SAFETY: see the module's note.
    unsafe { call(function.ctx(), function.as_raw(), this.as_raw(), args) }
}

pub(super) fn check(status: c_int) -> Result<bool> {
    if status < 0 { Err(Error::Exception) } else { Ok(status > 0) }
}

/// Compiles `text`, whose first line counts as `line`. The engine reads line 0 as 1.
pub(in crate::script) fn compile<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    text: &str,
    line: i32,
    goal: Goal,
) -> Result<Value<'js>> {
    let kind =
        if goal == Goal::Module { qjs::JS_EVAL_TYPE_MODULE } else { qjs::JS_EVAL_TYPE_GLOBAL };
    let name = CString::new(name)?;
    let terminated = [text, "\0"].concat();
    let mut options = qjs::JSEvalOptions {
        version: qjs::JS_EVAL_OPTIONS_VERSION as _,
        eval_flags: (kind | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as _,
        filename: name.as_ptr(),
        line_num: line,
    };
    // SAFETY: both strings end in NUL and outlive the call.
    unsafe {
        own(
            ctx,
            qjs::JS_Eval2(
                context_of(ctx),
                terminated.as_ptr().cast(),
                text.len() as _,
                &mut options,
            ),
        )
    }
}

/// Runs a script or module that was compiled but not yet run.
pub(in crate::script) fn run_compiled<'js>(compiled: &Value<'js>) -> Result<Value<'js>> {
    let ctx = compiled.ctx();
    // SAFETY: the call consumes the reference that is made for it, and checks the value's type.
    unsafe {
        own(
            ctx,
            qjs::JS_EvalFunction(
                context_of(ctx),
                qjs::JS_DupValue(context_of(ctx), compiled.as_raw()),
            ),
        )
    }
}

pub(in crate::script) fn has_jobs(ctx: &Ctx<'_>) -> bool {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_IsJobPending(runtime_of(ctx)) }
}

/// Makes the stack limit count from the caller's frame.
pub(in crate::script) fn start_stack_here(ctx: &Ctx<'_>) {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_UpdateStackTop(runtime_of(ctx)) };
}

pub(in crate::script) fn set_stack_limit(ctx: &Ctx<'_>, bytes: usize) {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_SetMaxStackSize(runtime_of(ctx), bytes as _) };
}

/// An error whose stack is that of the running script.
pub(in crate::script) fn new_error<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    // SAFETY: see the module's note.
    unsafe { own(ctx, qjs::JS_NewError(context_of(ctx))) }?.get()
}

/// If `value` is an error, makes it skip `catch` and `finally`.
pub(in crate::script) fn make_uncatchable(value: &Value<'_>) {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_SetUncatchableError(context_of(value.ctx()), value.as_raw()) };
}

/// Makes an error an ordinary one, and says whether it was uncatchable.
pub(in crate::script) fn make_catchable(value: &Value<'_>) -> bool {
    // SAFETY: see the module's note.
    unsafe {
        let was_uncatchable = qjs::JS_IsUncatchableError(value.as_raw());
        qjs::JS_ClearUncatchableError(context_of(value.ctx()), value.as_raw());
        was_uncatchable
    }
}

/// `promise.then(..)`, whatever a script has done to `Promise`.
pub(in crate::script) fn then<'js>(
    promise: &Promise<'js>,
    fulfilled: &Value<'js>,
    rejected: &Value<'js>,
) -> Result<Value<'js>> {
    let ctx = promise.ctx();
    // SAFETY: see the module's note.
    unsafe {
        own(
            ctx,
            qjs::JS_PromiseThen(
                context_of(ctx),
                promise.as_raw(),
                fulfilled.as_raw(),
                rejected.as_raw(),
            ),
        )
    }
}

pub(in crate::script) fn mark_handled(promise: &Promise<'_>) {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_PromiseMarkAsHandled(context_of(promise.ctx()), promise.as_raw()) };
}

/// The value or reason of a settled promise, else `undefined`.
pub(in crate::script) fn promise_result<'js>(promise: &Promise<'js>) -> Result<Value<'js>> {
    let ctx = promise.ctx();
    // SAFETY: see the module's note.
    unsafe { own(ctx, qjs::JS_PromiseResult(context_of(ctx), promise.as_raw())) }
}

/// A new property key that no script can list or name.
pub(in crate::script) fn private_name<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    // SAFETY: see the module's note.
    unsafe { own(ctx, qjs::JS_NewPrivateSymbol(context_of(ctx), c"#private".as_ptr())) }
}

/// `Value::as_object`, which would first ask the engine what sort of object it is.
#[inline]
pub(in crate::script) fn as_object<'v, 'js>(value: &'v Value<'js>) -> Option<&'v Object<'js>> {
    // SAFETY: the value is an object.
    value.is_object().then(|| unsafe { value.ref_object() })
}

/// Tells live objects apart.
pub(in crate::script) fn address_of(object: &Object<'_>) -> usize {
    // SAFETY: an object's payload is a pointer.
    unsafe { qjs::JS_VALUE_GET_PTR(object.as_raw()) }.addr()
}

/// The class of `{}`, which the engine registers first.
pub(in crate::script) const ORDINARY_CLASS: qjs::JSClassID = 1;

/// Whether this is `Object.prototype`.
pub(in crate::script) fn is_object_prototype(object: &Object<'_>) -> bool {
    let ctx = object.ctx();
    // SAFETY: see the module's note.
    unsafe { own(ctx, qjs::JS_GetClassProto(context_of(ctx), ORDINARY_CLASS)) }
        .is_ok_and(|prototype| prototype == **object)
}

pub(in crate::script) fn class_id(value: &Value<'_>) -> qjs::JSClassID {
    // SAFETY: see the module's note.
    unsafe { qjs::JS_GetClassID(value.as_raw()) }
}

/// The engine's name for the object's class, which no script can change.
pub(in crate::script) fn class_name(object: &Object<'_>) -> Result<String> {
    let ctx = object.ctx();
    // SAFETY: every object has a registered class, and its name is freed after use.
    let name = unsafe {
        let atom = qjs::JS_GetClassName(runtime_of(ctx), class_id(object));
        let name = qjs::JS_AtomToString(context_of(ctx), atom);
        qjs::JS_FreeAtom(context_of(ctx), atom);
        own(ctx, name)
    };
    name?.get()
}

pub(in crate::script) fn length_of(string: &Value<'_>) -> Result<usize> {
    let mut length = 0;
    // SAFETY: see the module's note.
    check(unsafe { qjs::JS_GetLength(context_of(string.ctx()), string.as_raw(), &mut length) })?;
    Ok(length as usize)
}

/// A string from UTF-8 that may encode lone surrogates, as the engine itself writes it.
pub(in crate::script) fn new_string<'js>(ctx: &Ctx<'js>, bytes: &[u8]) -> Result<Value<'js>> {
    // SAFETY: the engine copies that many bytes, and validates them.
    unsafe {
        own(ctx, qjs::JS_NewStringLen(context_of(ctx), bytes.as_ptr().cast(), bytes.len() as _))
    }
}

/// Defines an element, without consulting setters on the prototype.
pub(in crate::script) fn define_element<'js>(
    array: &Object<'js>,
    index: u32,
    value: &Value<'js>,
) -> Result<()> {
    let ctx = context_of(array.ctx());
    // SAFETY: the call consumes the reference that is made for it.
    check(unsafe {
        let value = qjs::JS_DupValue(ctx, value.as_raw());
        qjs::JS_DefinePropertyValueUint32(
            ctx,
            array.as_raw(),
            index,
            value,
            qjs::JS_PROP_C_W_E as _,
        )
    })
    .map(drop)
}
