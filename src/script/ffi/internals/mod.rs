//! Reaches QuickJS's job queue, async calls, modules, compiler, [calls], [objects], [views] and [realms], for which it has no API.
//!
//! The structs mirror private ones in `quickjs.c`, so `Cargo.toml` pins the engine's version.

mod call_site;
mod calls;
mod objects;
mod operators;
mod realms;
mod sizes;
mod views;

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::offset_of;
use std::panic::{self, AssertUnwindSafe};
use std::{iter, ptr, slice};

use rquickjs::{Context, Ctx, Object, Result, Runtime, Value, qjs};

pub(in crate::script) use self::calls::{Call, NativeId, native_id, watch_calls};
pub(in crate::script) use self::objects::{is_delegating, rest_of_iterator, tracks_length};
pub(super) use self::operators::Interpreter;
pub(in crate::script) use self::operators::Operator;
pub(in crate::script) use self::realms::{
    call_in_own_contexts, context_of_function, move_global, replace_global, take_properties,
};
pub(in crate::script) use self::sizes::{Size, is_sticky};
pub(in crate::script) use self::views::{Disguised, Disguises, is_buffer, is_memory};
use super::raw::{self, borrow};
use crate::script::Engine;
use crate::trace::Location;

const MIRRORED_VERSION: &CStr = c"0.18.0";

// The engine's own classes.
const BYTECODE_FUNCTION: qjs::JSClassID = 13;
const FUNCTION_WITH_DATA: qjs::JSClassID = 15;
const PROMISE_RESOLVE: qjs::JSClassID = 53;
const ASYNC_FUNCTION: qjs::JSClassID = 55;
const AWAIT_FULFILLED: qjs::JSClassID = 56;
const AWAIT_REJECTED: qjs::JSClassID = 57;
const ASYNC_GENERATOR_FUNCTION: qjs::JSClassID = 59;

#[repr(C)]
struct ListHead {
    previous: *mut ListHead,
    next: *mut ListHead,
}

/// `JSRuntime`, from `current_stack_frame` to `job_list`.
#[repr(C)]
struct RuntimePart {
    current_frame: *mut StackFrame,
    interrupt_handler: [usize; 2],
    random_bytes: [usize; 2],
    promise_hook: usize,
    promise_hook_opaque: usize,
    parent_promise: usize,
    rejection_tracker: [usize; 2],
    jobs: ListHead,
}

#[repr(C)]
struct JobEntry {
    link: ListHead,
    context: *mut qjs::JSContext,
    function: *const c_void,
    argument_count: c_int,
    arguments: [qjs::JSValue; 0],
}

/// `JSStackFrame`. In that of a C function, only the first two fields and `is_strict` are set.
#[repr(C)]
struct StackFrame {
    previous: *mut StackFrame,
    function: qjs::JSValue,
    buffers: [usize; 3],
    program_counter: *const u8,
    counts: [u16; 2],
    is_strict: bool,
    is_constructor: bool,
    stack_pointer: usize,
    /// The `AsyncCall` or generator that holds this frame, if any does.
    coroutine: *mut c_void,
}

/// `JSCFunctionDataRecord`.
#[repr(C)]
struct FunctionData {
    function: *const c_void,
    length: u8,
    count: u8,
    magic: u16,
    values: [qjs::JSValue; 0],
}

/// `JSAsyncFunctionData`, with its `JSAsyncFunctionState` spelled out.
#[repr(C)]
struct AsyncCall {
    header: ListHead,
    resolving_functions: [qjs::JSValue; 2],
    is_active: bool,
    this: qjs::JSValue,
    argument_count: c_int,
    is_throwing: bool,
    frame: StackFrame,
}

/// A growable array of the engine's.
#[repr(C)]
struct Table {
    items: usize,
    count_and_capacity: [c_int; 2],
}

/// The start of `JSModuleDef`.
#[repr(C)]
struct ModulePart {
    name: qjs::JSAtom,
    link: ListHead,
    entry_tables: [Table; 4],
    values: [qjs::JSValue; 3],
    initializer: usize,
    flags: [bool; 3],
    status: u8,
    search_indices: [c_int; 2],
    stack_and_parents: [usize; 2],
    counts: [c_int; 3],
    is_async: bool,
}

const MODULE_EVALUATED: u8 = 5;

/// `eval_internal`, which compiles a text and may run it.
pub(super) type Evaluator = unsafe extern "C" fn(
    context: *mut qjs::JSContext,
    this: qjs::JSValue,
    code: *const c_char,
    length: usize,
    name: *const c_char,
    line: c_int,
    flags: c_int,
    scope: c_int,
) -> qjs::JSValue;

/// The end of `JSContext`.
#[repr(C)]
struct ContextPart {
    global: qjs::JSValue,
    lexical_globals: qjs::JSValue,
    time_and_randomness: [u64; 2],
    interrupt_counter: c_int,
    modules: ListHead,
    regexp_compiler: usize,
    evaluator: Option<Evaluator>,
    opaque: usize,
}

/// Put into a field that has a setter, to learn where that field is.
const MARK: *mut c_void = ptr::without_provenance_mut(0x6d61_726b);

/// Finds the mirrored part of a struct, in which the field at `offset` holds the [`MARK`].
///
/// # Panics
/// If the engine is not of the version that is mirrored, or the struct has no such part.
///
/// # Safety
/// `whole` is aligned for pointers, and starts `size` bytes that are initialised up to the mark.
unsafe fn find_part<Part>(whole: *mut c_void, size: usize, offset: usize) -> *mut Part {
    // SAFETY: the version is a constant string.
    assert_eq!(unsafe { CStr::from_ptr(qjs::JS_GetVersion()) }, MIRRORED_VERSION);
    let starts = (0..(size + 1).saturating_sub(size_of::<Part>())).step_by(size_of::<usize>());
    let mut parts = starts.map(|start| whole.wrapping_byte_add(start));
    // SAFETY: each of these parts lies wholly inside the struct.
    let found =
        parts.find(|part| unsafe { part.byte_add(offset).cast::<*mut c_void>().read() } == MARK);
    found.expect("the engine's struct has the mirrored fields").cast()
}

/// # Safety
/// `runtime` is alive.
unsafe fn runtime_size(runtime: *mut qjs::JSRuntime) -> usize {
    // SAFETY: a runtime starts with the functions of the allocator that it came from.
    unsafe {
        let usable_size = (*runtime.cast::<qjs::JSMallocFunctions>()).js_malloc_usable_size;
        usable_size.map_or(0, |size_of| size_of(runtime.cast()) as usize)
    }
}

/// Where a context keeps its evaluator.
pub(super) fn evaluator_of(ctx: &Ctx<'_>) -> *mut Option<Evaluator> {
    context_part(ctx).wrapping_byte_add(offset_of!(ContextPart, evaluator)).cast()
}

/// Changes with each call of a function, and with each turn of a loop.
pub(in crate::script) fn steps_until_poll(ctx: &Ctx<'_>) -> c_int {
    // SAFETY: the part lies in the context, which is alive.
    unsafe { (*context_part(ctx)).interrupt_counter }
}

fn context_part(ctx: &Ctx<'_>) -> *mut ContextPart {
    let context = raw::context_of(ctx);
    // SAFETY: the engine zeroed the context when it allocated it. Nothing runs until the opaque pointer is back.
    unsafe {
        let size = qjs::js_malloc_usable_size(context, context.cast()) as usize;
        let opaque = qjs::JS_GetContextOpaque(context);
        qjs::JS_SetContextOpaque(context, MARK);
        let part = find_part::<ContextPart>(context.cast(), size, offset_of!(ContextPart, opaque));
        qjs::JS_SetContextOpaque(context, opaque);
        part
    }
}

/// Those who follow the queue, each at its own pace.
#[derive(Clone, Copy)]
pub(in crate::script) enum Reader {
    Trace,
    AsyncContext,
}

/// The queue of the runtime that it was found in. All its jobs are run from here, so that no reader's place is freed.
///
/// Its methods panic if they are given a context or a value of another runtime.
pub(in crate::script) struct JobQueue {
    /// Keeps `part` alive, and so keeps any other runtime from having the same address.
    owner: Cell<Option<Runtime>>,
    /// Null once the owner has been let go.
    runtime: Cell<*mut qjs::JSRuntime>,
    part: *mut RuntimePart,
    /// For each reader, the last job that `next_unseen` gave, while it is queued, and otherwise the list's head.
    last_seen: [Cell<*mut ListHead>; 2],
    /// Set once scripts can run in more than one context.
    has_several_contexts: Cell<bool>,
}

impl JobQueue {
    /// Clears the promise hook.
    ///
    /// # Panics
    /// If the engine is not of the version that is mirrored.
    pub(in crate::script) fn find(context: &Context) -> Self {
        let runtime = context.get_runtime_ptr();
        // SAFETY: the context keeps its runtime alive, which the engine zeroed when it allocated it.
        unsafe {
            qjs::JS_SetPromiseHook(runtime, None, MARK);
            let offset = offset_of!(RuntimePart, promise_hook_opaque);
            let part = find_part::<RuntimePart>(runtime.cast(), runtime_size(runtime), offset);
            Self {
                owner: Cell::new(Some(context.runtime().clone())),
                runtime: Cell::new(runtime),
                part,
                last_seen: [&raw mut (*part).jobs; 2].map(Cell::new),
                has_several_contexts: Cell::new(false),
            }
        }
    }

    pub(super) fn expect_several_contexts(&self) {
        self.has_several_contexts.set(true);
    }

    /// Lets the runtime be freed.
    pub(in crate::script) fn close(&self) {
        self.runtime.set(ptr::null_mut());
        self.owner.take();
    }

    /// The mirrored fields, which live at least as long as `ctx`.
    #[inline]
    fn part(&self, ctx: &Ctx<'_>) -> *mut RuntimePart {
        assert!(
            raw::runtime_of(ctx) == self.runtime.get(),
            "a job queue was used in another engine"
        );
        self.part
    }

    #[inline]
    fn head(&self, ctx: &Ctx<'_>) -> *mut ListHead {
        self.part(ctx).cast::<ListHead>().wrapping_byte_add(offset_of!(RuntimePart, jobs))
    }

    /// Runs the oldest job, and says whether there was one.
    #[inline]
    pub(in crate::script) fn run_oldest(&self, ctx: &Ctx<'_>) -> Result<bool> {
        let head = self.head(ctx);
        let _home = self.has_several_contexts.get().then(|| self.rehome_oldest(ctx));
        // SAFETY: the head is part of the runtime. The context that the call writes back is borrowed.
        unsafe {
            let oldest = (*head).next;
            self.last_seen
                .iter()
                .filter(|seen| seen.get() == oldest)
                .for_each(|seen| seen.set(head));
            raw::check(qjs::JS_ExecutePendingJob(self.runtime.get(), &mut ptr::null_mut()))
        }
    }

    /// Has the oldest job run in the context of the function that it calls, or else in `ctx`. Keep the result until the
    /// job has run.
    ///
    /// The engine would use the context that queued the job, and does not keep that alive.
    pub(in crate::script) fn rehome_oldest<'js>(&self, ctx: &Ctx<'js>) -> Option<Ctx<'js>> {
        let head = self.head(ctx);
        // SAFETY: every link but the head starts an entry that owns its arguments, which keep their contexts alive.
        unsafe {
            let entry = ((*head).next != head).then_some((*head).next.cast::<JobEntry>())?;
            let home = realms::home_of_job(ctx, entry);
            (*entry).context = home.as_ptr();
            Some(Ctx::from_raw(home))
        }
    }

    /// Makes the first job that belongs to `home` the oldest, and says how many it has passed. Any other job counts as
    /// belonging to `first`. A reader must have seen all the jobs or none.
    pub(in crate::script) fn promote(&self, home: &Ctx<'_>, first: &Ctx<'_>) -> Option<usize> {
        let head = self.head(home);
        // SAFETY: the list is a ring through the head, in which every other link starts an entry. That entry moves to
        // the start, and a reader that had seen it last has then seen the one before it last.
        unsafe {
            let links = iter::successors(Some((*head).next), |&link| Some((*link).next));
            let mut jobs = links.take_while(|&link| link != head).enumerate();
            let (passed, job) =
                jobs.find(|(_, job)| realms::home_of_job(first, job.cast()) == home.as_raw())?;
            if passed > 0 {
                let ListHead { previous, next } = *job;
                self.last_seen.iter().filter(|it| it.get() == job).for_each(|it| it.set(previous));
                ((*previous).next, (*next).previous) = (next, previous);
                *job = ListHead { previous: head, next: (*head).next };
                ((*(*job).next).previous, (*head).next) = (job, job);
            }
            Some(passed)
        }
    }

    /// Runs the newest job ahead of the others, unless a reader has seen it.
    pub(in crate::script) fn run_newest(&self, ctx: &Ctx<'_>) -> Result<()> {
        let head = self.head(ctx);
        // SAFETY: the list is a ring through the head. An entry moves from its end to its start, and nobody else
        // points to that entry.
        unsafe {
            let newest = (*head).previous;
            if newest == head || self.last_seen.iter().any(|seen| seen.get() == newest) {
                return Ok(());
            }
            ((*(*newest).previous).next, (*head).previous) = (head, (*newest).previous);
            *newest = ListHead { previous: head, next: (*head).next };
            (*(*newest).next).previous = newest;
            (*head).next = newest;
        }
        self.run_oldest(ctx).map(drop)
    }

    /// The arguments of the oldest job that this reader has not been given yet.
    pub(in crate::script) fn next_unseen<'js>(
        &self,
        reader: Reader,
        ctx: &Ctx<'js>,
    ) -> Option<Vec<Value<'js>>> {
        let (head, last_seen) = (self.head(ctx), &self.last_seen[reader as usize]);
        // SAFETY: `last_seen` is in the list, where every link but the head
        // starts an entry that owns its arguments.
        unsafe {
            let next = (*last_seen.get()).next;
            let entry = (next != head).then_some(next.cast::<JobEntry>())?;
            let first = (&raw const (*entry).arguments).cast::<qjs::JSValue>();
            let arguments = slice::from_raw_parts(first, (*entry).argument_count as usize);
            last_seen.set(next);
            Some(arguments.iter().map(|value| borrow(ctx, *value)).collect())
        }
    }

    /// If `handler` resumes an async function: that function, and the place in the user's code at which it waits.
    pub(in crate::script) fn waiting_call<'js>(
        &self,
        engine: &Engine,
        handler: &Value<'js>,
    ) -> Option<(Value<'js>, Option<Location>)> {
        let part = self.part(handler.ctx());
        let call = payload(handler, &[AWAIT_FULFILLED, AWAIT_REJECTED])?.cast::<AsyncCall>();
        // SAFETY: the handler keeps the call alive, and an active call has a whole frame. That poses as the whole stack
        // for one backtrace, which runs no script. Both links are put back, even after a panic.
        unsafe {
            let frame = (*call).is_active.then_some(&raw mut (*call).frame)?;
            let below = ptr::replace(&raw mut (*frame).previous, ptr::null_mut());
            let current = ptr::replace(&raw mut (*part).current_frame, frame);
            let place = panic::catch_unwind(AssertUnwindSafe(|| engine.top_location()));
            ((*part).current_frame, (*frame).previous) = (current, below);
            let place = place.unwrap_or_else(|payload| panic::resume_unwind(payload));
            Some((borrow(handler.ctx(), (*frame).function), place))
        }
    }

    fn is_in_strict_code(&self, ctx: &Ctx<'_>) -> bool {
        // SAFETY: the frames of the stack are alive, and the engine sets this field in each.
        unsafe {
            let frame = (*self.part(ctx)).current_frame;
            !frame.is_null() && (*frame).is_strict
        }
    }

    /// The owners of the async calls and generators that are on the stack, as [`owner_of_reaction`] would give them.
    pub(in crate::script) fn running_owners<'js>(&self, ctx: &Ctx<'js>) -> Vec<Object<'js>> {
        let mut owners = Vec::new();
        // SAFETY: the frames of the stack are alive, and `coroutine` is read only for bytecode. A module's frame has a
        // plain function and an `AsyncCall`. An async generator's holder is its object.
        unsafe {
            let mut frame = (*self.part(ctx)).current_frame;
            while !frame.is_null() {
                let holder = || Some((*frame).coroutine).filter(|holder| !holder.is_null());
                owners.extend(match qjs::JS_GetClassID((*frame).function) {
                    BYTECODE_FUNCTION | ASYNC_FUNCTION => {
                        holder().and_then(|call| promise_of_call(ctx, call))
                    }
                    ASYNC_GENERATOR_FUNCTION => holder().and_then(|generator| {
                        borrow(ctx, qjs::JS_MKPTR(qjs::JS_TAG_OBJECT, generator)).into_object()
                    }),
                    _ => None,
                });
                frame = (*frame).previous;
            }
        }
        owners
    }
}

/// The promise that `resolve` belongs to, if it is one of the engine's resolving functions.
pub(in crate::script) fn promise_of<'js>(resolve: &Value<'js>) -> Option<Object<'js>> {
    let data = payload(resolve, &[PROMISE_RESOLVE])?;
    // SAFETY: `JSPromiseFunctionData` starts with its promise.
    unsafe { borrow(resolve.ctx(), *data.cast()) }.into_object()
}

/// For the arguments of a reaction's job: the promise that `then` returned, or what awaits. That is an async
/// generator, or the promise of an async call.
pub(in crate::script) fn owner_of_reaction<'js>(arguments: &[Value<'js>]) -> Option<Object<'js>> {
    let [resolve, _, handler, _, _] = arguments else { return None };
    let ctx = handler.ctx();
    if !resolve.is_undefined() {
        return promise_of(resolve);
    }
    if let Some(call) = payload(handler, &[AWAIT_FULFILLED, AWAIT_REJECTED]) {
        // SAFETY: the handler keeps the call alive.
        return unsafe { promise_of_call(ctx, call) };
    }
    let data = payload(handler, &[FUNCTION_WITH_DATA])?.cast::<FunctionData>();
    // SAFETY: the handler owns `count` values. That of an async generator has one, the generator.
    unsafe {
        let first = (&raw const (*data).values).cast::<qjs::JSValue>();
        ((*data).count == 1).then(|| borrow(ctx, *first))?.into_object()
    }
}

/// # Safety
/// `call` is a live `AsyncCall` in the runtime of `ctx`.
unsafe fn promise_of_call<'js>(ctx: &Ctx<'js>, call: *mut c_void) -> Option<Object<'js>> {
    // SAFETY: a call owns its resolving functions until it is freed.
    promise_of(&unsafe { borrow(ctx, (*call.cast::<AsyncCall>()).resolving_functions[0]) })
}

/// Says whether the module has been evaluated, and if so makes sure that no importer waits for it. QuickJS would have
/// them wait for ever if the module had itself waited for an import's top-level `await`.
///
/// # Safety
/// `module` is alive.
pub(super) unsafe fn release_importers(module: *mut qjs::JSModuleDef) -> bool {
    let module = module.cast::<ModulePart>();
    // SAFETY: the caller vouches for the module, which starts with these fields.
    unsafe {
        let is_evaluated = (*module).status == MODULE_EVALUATED;
        (*module).is_async &= !is_evaluated;
        is_evaluated
    }
}

/// The engine's own data for an object of one of these classes.
fn payload(value: &Value<'_>, classes: &[qjs::JSClassID]) -> Option<*mut c_void> {
    let class = Some(raw::class_id(value)).filter(|class| classes.contains(class))?;
    // SAFETY: this reads a field of a live object.
    let data = unsafe { qjs::JS_GetOpaque(value.as_raw(), class) };
    (!data.is_null()).then_some(data)
}
