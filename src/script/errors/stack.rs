//! `error.stack` as V8 has it: an own property that starts with the message, and is written out when first read.
//!
//! QuickJS calls its `prepareStackTrace` hook for each new error and for each throw. We keep that hook for ourselves,
//! and give scripts a `captureStackTrace`, `stackTraceLimit` and `prepareStackTrace` that work on top of it.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;
use std::{env, fmt};

use rquickjs::function::{Opt, This};
use rquickjs::{Array, Ctx, Exception, FromJs, Function, IntoJs, Object, Result, Value};

use super::{missing_globals, wording};
use crate::script::bindings::lazy::define_lazy;
use crate::script::bindings::native;
use crate::script::engine::watch::disguised;
use crate::script::ffi::bytecode::SCHEME;
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;
use crate::script::repairs::EVAL_NAME;
use crate::script::{Engine, Held, Kept, Realm, Source, Text, function, intrinsics, require};
use crate::trace::Location;

const DEFAULT_LIMIT: f64 = 10.0;

/// The engine counts builtin frames, which we then hide, so it is asked for this many more.
const HIDDEN_FRAMES: f64 = 14.0;

static SHOW_BUILTINS: LazyLock<bool> =
    LazyLock::new(|| env::var_os("RENDERLOOP_BUILTIN_FRAMES").is_some());

#[derive(Default)]
pub(in crate::script) struct Stacks {
    /// The latest value thrown that has no stack to say where: it is no error, or it came from the parser.
    last_throw: RefCell<Option<(Held, Location)>>,
    /// The object for which `captureStackTrace` is at work.
    capturing: RefCell<Option<Held>>,
}

impl Stacks {
    pub(super) fn throw_site_of(&self, value: &Value<'_>) -> Option<Location> {
        let last_throw = self.last_throw.borrow();
        let (thrown, site) = last_throw.as_ref()?;
        thrown.value(value.ctx()).same_value(value).then(|| site.clone())
    }
}

#[derive(Clone)]
struct Frame {
    function: Option<String>,
    is_constructor: bool,
    location: Location,
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let new = if self.is_constructor { "new " } else { "" };
        match &self.function {
            Some(function) => write!(f, "{new}{function} ({})", self.location),
            None => self.location.fmt(f),
        }
    }
}

pub(in crate::script) fn install<'js>(ctx: &Ctx<'js>) -> Result<()> {
    let error: Object = intrinsics(ctx)?.get("Error")?;
    let hook = native::bare_function(ctx, |params| {
        match (params.arg(0), params.arg(1).and_then(Value::into_array)) {
            (Some(value), Some(sites)) => {
                Engine::of(params.ctx()).with_spare_stack(params.ctx(), || on_error(&value, &sites))
            }
            _ => Ok(Value::new_null(params.ctx().clone())),
        }
    })?;
    error.set("prepareStackTrace", hook)?;
    error.remove("prepareStackTrace")?;
    error.get::<_, Object>("prototype")?.remove("stack")?;

    let capture: Kept = error.get("captureStackTrace")?;
    let capture = move |ctx: Ctx<'js>, target: Value<'js>, above: Opt<Value<'js>>| {
        capture_stack(&ctx, capture, target, above.0)
    };
    error.set("captureStackTrace", function(ctx, "captureStackTrace", capture)?)?;
    replace_limit(&error)
}

fn replace_limit<'js>(error: &Object<'js>) -> Result<()> {
    let ctx = error.ctx();
    let describe: Function =
        intrinsics(ctx)?.get::<_, Object>("Object")?.get("getOwnPropertyDescriptor")?;
    let set_in_engine: Kept =
        describe.call::<_, Object>((error.clone(), "stackTraceLimit"))?.get("set")?;
    let accessor = native::bare_function(ctx, move |params| {
        let (ctx, realm) = (params.ctx(), Realm::of(params.ctx()));
        if let Some(assigned) = params.arg(0) {
            let limit = assigned.as_number().unwrap_or(0.0);
            realm.stack_trace_limit.set(limit);
            set_in_engine.call::<_, ()>(ctx, (This(ctx.globals()), limit + HIDDEN_FRAMES))?;
        }
        realm.stack_trace_limit.get().into_js(ctx)
    })?;
    Key::new(ctx, "stackTraceLimit")?.define_accessor(error, &accessor, true)?;
    error.set("stackTraceLimit", DEFAULT_LIMIT)
}

fn capture_stack<'js>(
    ctx: &Ctx<'js>,
    capture: Kept,
    target: Value<'js>,
    above: Option<Value<'js>>,
) -> Result<()> {
    if !target.is_object() {
        return Err(Exception::throw_type(
            ctx,
            &format!("Invalid argument {}", Text::from_js(ctx, target)?.0),
        ));
    }
    let engine = Engine::of(ctx);
    engine.stacks.capturing.replace(Some(Held::new(ctx, target)));
    // The engine overwrites the `stack` of the object that it is given, so it gets a throwaway one.
    let captured = capture.call(ctx, (Object::new(ctx.clone())?, above));
    engine.stacks.capturing.take();
    captured
}

/// Our `prepareStackTrace` hook. If it returns `null`, the engine does not call it again until the next `catch`. If it
/// returns `undefined`, the engine calls it for the next throw too.
fn on_error<'js>(value: &Value<'js>, sites: &Array<'js>) -> Result<Value<'js>> {
    let (ctx, engine) = (value.ctx(), Engine::of(value.ctx()));
    let stacks = &engine.stacks;
    let first_location =
        || frames(&engine, sites).next().transpose().map(|frame| frame.map(|frame| frame.location));
    if engine.is_halted() {
        if engine.halted_at().is_none() {
            engine.set_halted_at(first_location()?);
        }
        raw::make_uncatchable(value);
    } else if let Some(target) = stacks.capturing.take() {
        attach(&target.get(ctx)?, limited_frames(&engine, sites)?)?;
    } else if let Some(error) = value.as_object().filter(|_| value.is_error()) {
        // Unless the script is halted, an internal error means that it met a limit, such as a string's length.
        if raw::make_catchable(value) {
            let range_error: Object = intrinsics(ctx)?.get("RangeError")?;
            error.set_prototype(Some(&range_error.get("prototype")?))?;
        }
        if !Key::new(ctx, "stack")?.is_own_in(error)? {
            let frames = limited_frames(&engine, sites)?;
            let top: Option<Object> = sites.get(0)?;
            let is_direct =
                top.map(|site| user_frame(&engine, &site)).transpose()?.flatten().is_some();
            let location = frames.first().map(|frame| &frame.location);
            // A script may have set the stack's limit to zero.
            let place = if location.is_some() { location.cloned() } else { first_location()? };
            missing_globals::notice(&engine, error, place.as_ref())?;
            wording::reword(&engine, error, location, is_direct)?;
            attach(error, frames)?;
            return Ok(Value::new_undefined(ctx.clone()));
        }
    } else if let Some(site) = first_location()? {
        stacks.last_throw.replace(Some((Held::new(ctx, value.clone()), site)));
    }
    Ok(Value::new_null(ctx.clone()))
}

/// If the parser has run out of stack, blames the place in `source` where brackets nest deepest.
pub(in crate::script) fn blame_nesting(ctx: &Ctx<'_>, source: &Source) {
    let (engine, thrown) = (Engine::of(ctx), ctx.catch());
    let message = thrown.as_exception().and_then(Exception::message);
    if message.is_some_and(|message| message == "Maximum call stack size exceeded")
        && engine.stacks.throw_site_of(&thrown).is_none()
    {
        let depths = source.text.bytes().scan(0, |depth, byte| {
            *depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            Some(*depth)
        });
        let deepest = depths.enumerate().min_by_key(|&(_, depth)| -depth);
        let (line, column) = source.place_of(deepest.map_or(0, |(offset, _)| offset));
        let site = Location { file: engine.sources.file_of(&source.name).into(), line, column };
        engine.stacks.last_throw.replace(Some((engine.hold(&thrown), site)));
    }
    ctx.throw(thrown);
}

fn limited_frames(engine: &Engine, sites: &Array<'_>) -> Result<Vec<Frame>> {
    frames(engine, sites).take(Realm::of(sites.ctx()).stack_trace_limit.get() as usize).collect()
}

fn frames<'js>(engine: &Engine, sites: &Array<'js>) -> impl Iterator<Item = Result<Frame>> {
    sites.iter().filter_map(|site: Result<Object>| {
        site.and_then(|site| user_frame(engine, &site)).transpose()
    })
}

fn user_frame<'js>(engine: &Engine, site: &Object<'js>) -> Result<Option<Frame>> {
    fn ask<'js, T: FromJs<'js>>(site: &Object<'js>, method: &str) -> Result<T> {
        site.get::<_, Function>(method)?.call((This(site.clone()),))
    }

    let file = match ask::<Option<Text>>(site, "getFileName")? {
        Some(Text(name)) if *SHOW_BUILTINS || !name.starts_with(SCHEME) => {
            engine.sources.file_of(&name)
        }
        _ => return Ok(None),
    };
    // Code ahead of a script's first recorded place has none, and is given the script's start.
    let [line, column] = ["getLineNumber", "getColumnNumber"]
        .map(|method| ask::<Option<i32>>(site, method).map(|at| at.unwrap_or(1).max(1) as u32));
    let mut location =
        engine.original_location(Location { file: file.into(), line: line?, column: column? });
    if location.file.starts_with(EVAL_NAME) {
        location.file = "<anonymous>".into();
    }
    Ok(Some(Frame {
        function: ask::<Option<Text>>(site, "getFunctionName")?
            .map(|name| name.0)
            .filter(|name| name != "<eval>"),
        is_constructor: ask(site, "isConstructor")?,
        location,
    }))
}

fn attach(error: &Object<'_>, frames: Vec<Frame>) -> Result<()> {
    let is_formatting = Cell::new(false);
    define_lazy(error, "stack", false, move |error| {
        // The script's formatter may read the very stack that it was asked for.
        let nested = is_formatting.replace(true);
        let stack = format(error, &frames, !nested);
        is_formatting.set(nested);
        stack
    })
}

fn format<'js>(error: &Object<'js>, frames: &[Frame], may_prepare: bool) -> Result<Value<'js>> {
    let ctx = error.ctx();
    let sources = &Engine::of(ctx).sources;
    let frames = frames
        .iter()
        .cloned()
        .map(|frame| Frame { location: sources.in_code_units(frame.location), ..frame });
    let prepare: Value = intrinsics(ctx)?.get::<_, Object>("Error")?.get("prepareStackTrace")?;
    if let Some(prepare) = prepare.as_function().filter(|_| may_prepare) {
        let sites = frames.map(|frame| call_site(ctx, &frame)).collect::<Result<Vec<_>>>()?;
        return disguised(ctx, || prepare.call((error.clone(), sites)));
    }
    let lines: String = frames.map(|frame| format!("\n    at {frame}")).collect();
    (heading(error)? + &lines).into_js(ctx)
}

fn call_site<'js>(ctx: &Ctx<'js>, frame: &Frame) -> Result<Value<'js>> {
    let Frame { function, is_constructor, location } = frame;
    let parts = (
        frame.to_string(),
        function.as_deref(),
        *is_constructor,
        &*location.file,
        location.line,
        location.column,
    );
    require::<Function>(ctx, "script/errors/js/call-site.js")?.call(parts)
}

/// `Name: message`, as `Error.prototype.toString` writes it.
pub(super) fn heading(error: &Object<'_>) -> Result<String> {
    let part = |key, default: &str| -> Result<String> {
        let value: Value = error.get(key)?;
        Ok(if value.is_undefined() { default.into() } else { value.get::<Text>()?.0 })
    };
    let (name, message) = (part("name", "Error")?, part("message", "")?);
    let separator = if name.is_empty() || message.is_empty() { "" } else { ": " };
    Ok(format!("{name}{separator}{message}"))
}
