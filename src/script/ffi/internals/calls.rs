//! Shows each call of one of the engine's own functions to [`costs`](crate::script::costs), and to the [`watch`].
//!
//! QuickJS calls all of those through one pointer in its table of classes, and ours goes in front of it. The functions
//! stay as they are, and the engine's stack gets no frame for that, so no script can tell.

use std::ffi::c_int;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::slice;
use std::sync::OnceLock;

use rquickjs::{Ctx, Value, qjs};

use super::sizes::{last_index, native_identity};
use super::views::MEMORY;
use super::{ListHead, MARK, find_part};
use crate::script::costs::{self, Rule};
use crate::script::engine::watch::{self, Effect};
use crate::script::ffi::key::Key;
use crate::script::ffi::raw::{self, borrow};

pub(super) const C_FUNCTION: qjs::JSClassID = 12;

pub(super) type Caller = unsafe extern "C" fn(
    context: *mut qjs::JSContext,
    function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    flags: c_int,
) -> qjs::JSValue;

/// `JSRuntime`, from `class_array` to `malloc_gc_threshold`.
#[repr(C)]
struct ClassesPart {
    classes: *mut Class,
    lists: [ListHead; 4],
    collector_phase: u8,
    collector_threshold: usize,
}

/// `JSClass`.
#[repr(C)]
struct Class {
    id: qjs::JSClassID,
    name: qjs::JSAtom,
    finalizer_and_marker: [usize; 2],
    caller: Option<Caller>,
    exotic_methods: usize,
}

/// The engine's own, which is the same for every runtime.
static CALLER: OnceLock<Caller> = OnceLock::new();

pub(in crate::script) fn watch_calls(ctx: &Ctx<'_>) {
    // SAFETY: `call` keeps the contract of the function that was there.
    let replaced = unsafe { replace_caller(ctx, C_FUNCTION, call) };
    CALLER.get_or_init(|| replaced);
}

/// Changes how the objects of a class are called, and returns how they were.
///
/// # Panics
/// If the engine is not of the version that is mirrored.
///
/// # Safety
/// The runtime has this class, and `caller` keeps the contract of the function that it replaces.
pub(super) unsafe fn replace_caller(ctx: &Ctx<'_>, id: qjs::JSClassID, caller: Caller) -> Caller {
    let runtime = raw::runtime_of(ctx);
    // SAFETY: as in `JobQueue::find`, and nothing is allocated until the threshold is back.
    unsafe {
        let threshold = qjs::JS_GetGCThreshold(runtime);
        qjs::JS_SetGCThreshold(runtime, MARK.addr() as _);
        let offset = offset_of!(ClassesPart, collector_threshold);
        let part = find_part::<ClassesPart>(runtime.cast(), super::runtime_size(runtime), offset);
        qjs::JS_SetGCThreshold(runtime, threshold);
        let class = &mut *(*part).classes.add(id as usize);
        assert_eq!(class.id, id);
        class.caller.replace(caller).expect("a function can be called")
    }
}

/// Tells the engine's own functions apart, and is the same in every runtime.
pub(in crate::script) type NativeId = (usize, u16);

pub(in crate::script) fn native_id(function: &Value<'_>) -> Option<NativeId> {
    // SAFETY: it is alive, and of that class.
    (raw::class_id(function) == C_FUNCTION).then(|| unsafe { native_identity(function.as_raw()) })
}

/// A call that has returned.
pub(in crate::script) struct Call<'a, 'js> {
    pub(in crate::script) this: Value<'js>,
    pub(in crate::script) result: Value<'js>,
    /// If `this` is a regular expression, its `lastIndex` before the call.
    pub(in crate::script) last_index: usize,
    arguments: &'a [qjs::JSValue],
}

impl<'js> Call<'_, 'js> {
    pub(in crate::script) fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    pub(in crate::script) fn argument(&self, index: usize) -> Value<'js> {
        // SAFETY: the caller of the function still owns its arguments.
        unsafe { borrow(self.this.ctx(), *self.arguments.get(index).unwrap_or(&qjs::JS_UNDEFINED)) }
    }
}

unsafe extern "C" fn call(
    context: *mut qjs::JSContext,
    function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    flags: c_int,
) -> qjs::JSValue {
    // SAFETY: the engine passes a live context and values of it, which outlive the call. It only borrows the arguments.
    unsafe {
        let run = |arguments| priced_call(context, function, this, count, arguments, flags);
        let given = || (0..count as usize).map(|at| *arguments.add(at));
        let may_use_views = watch::may_watch()
            && (watch::is_watching()
                || given().chain([this]).any(|it| MEMORY.contains(&qjs::JS_GetClassID(it))));
        let Some(effect) = may_use_views.then(|| Effect::of(native_identity(function))).flatten()
        else {
            return run(arguments);
        };
        let ctx = Ctx::from_raw(NonNull::new_unchecked(context));
        let given = given().map(|it| borrow(&ctx, it)).collect();
        let result = effect.watch_call(&borrow(&ctx, this), given, |arguments| {
            run(arguments.iter().map(Value::as_raw).collect::<Vec<_>>().as_mut_ptr())
        });
        result.unwrap_or_else(|_| qjs::JS_ThrowOutOfMemory(context))
    }
}

/// # Safety
/// The arguments are those of [`call`].
unsafe fn priced_call(
    context: *mut qjs::JSContext,
    function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    flags: c_int,
) -> qjs::JSValue {
    let original = CALLER.wait();
    // SAFETY: the engine passes a live context and values of it, which outlive the call. The result stays its caller's.
    unsafe {
        let Some(rule) = rule_of(context, function) else {
            return original(context, function, this, count, arguments, flags);
        };
        let run = || original(context, function, this, count, arguments, flags);
        let arguments =
            if count == 0 { &[] } else { slice::from_raw_parts(arguments, count as usize) };
        let (ctx, last_index) = (Ctx::from_raw(NonNull::new_unchecked(context)), last_index(this));
        // The second argument of a `replace` may be a script's function, whose steps must count.
        let result = match (last_index, arguments) {
            (Some(_), [subject, rest @ ..]) if !rest.iter().any(|it| qjs::JS_IsObject(*it)) => {
                costs::while_matching(&borrow(&ctx, *subject), run)
            }
            _ => run(),
        };
        if qjs::JS_IsException(result) {
            if let (Some(name), [first, ..]) = (name_of(context, function), arguments) {
                costs::charge_failure(&name, &borrow(&ctx, *first));
            }
        } else {
            let (this, result) = (borrow(&ctx, this), borrow(&ctx, result));
            let last_index = last_index.unwrap_or(0);
            costs::charge_call(rule, &Call { this, result, last_index, arguments });
        }
        result
    }
}

/// # Safety
/// `function` is one of the engine's own, and alive in `context`.
unsafe fn rule_of(context: *mut qjs::JSContext, function: qjs::JSValue) -> Option<Rule> {
    // SAFETY: the caller vouches for both.
    unsafe { costs::rule_of(native_identity(function), || name_of(context, function)) }
}

/// # Safety
/// `function` is alive in `context`.
unsafe fn name_of(context: *mut qjs::JSContext, function: qjs::JSValue) -> Option<String> {
    // SAFETY: the caller vouches for both, and the context cannot leave this function.
    let function = unsafe { borrow(&Ctx::from_raw(NonNull::new_unchecked(context)), function) };
    let name = Key::new(function.ctx(), "name").ok()?.data_in(function.as_object()?).ok()??;
    name.as_string()?.to_string().ok()
}
