//! `native:engine`: the engine's services, for builtins. `js/engine.d.ts` describes them.

use rquickjs::function::{Opt, Rest, This};
use rquickjs::promise::PromiseState;
use rquickjs::{Ctx, Exception, Function, Object, Promise, Result, TypedArray, Value};

use super::builtins::across_realms;
use super::native::bare_function;
use crate::script::compile::syntax::Goal;
use crate::script::ffi::raw;
use crate::script::{
    Engine, Exports, Held, Realm, Source, Stream, Text, compile_function, evaluate, with_bytes,
};

type Place = Opt<Option<u32>>;

pub(in crate::script) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    // Polyfills replace a `queueMicrotask` whose length is not 1.
    let queue = crate::script::function(exports.ctx(), "queueMicrotask", queue_microtask)?;
    exports.value("queueMicrotask", queue.with_length(1)?)?;
    exports.function(
        "queueHostMicrotask",
        |ctx: Ctx<'_>, label: String, callback: Function<'_>| {
            Engine::of(&ctx).queue_microtask(&label, &callback)
        },
    )?;
    exports.function("invoke", |callback: Value<'js>, this, args| {
        invoke_for(callback.clone(), callback, this, args)
    })?;
    exports.function("invokeFor", invoke_for)?;
    exports.function("acrossRealms", across_realms)?;
    exports.function("isStackEmpty", |ctx: Ctx<'_>| Engine::of(&ctx).is_stack_empty())?;
    exports.function("checkpoint", |ctx: Ctx<'_>| Engine::of(&ctx).checkpoint())?;
    exports.function("takeRejections", |ctx: Ctx<'_>| Engine::of(&ctx).take_rejections())?;
    exports.function("markHandled", |promise: Promise<'_>| raw::mark_handled(&promise))?;
    exports
        .function("isPending", |promise: Promise<'_>| promise.state() == PromiseState::Pending)?;
    exports.function("afterEachMicrotask", |ctx: Ctx<'_>, callback: Option<Held>| {
        Engine::of(&ctx).after_each_job(Realm::of(&ctx), callback)
    })?;
    exports.function("then", then)?;
    exports.function("now", |ctx: Ctx<'_>| Engine::of(&ctx).now())?;
    exports.function("write", write)?;
    exports.value("isCompared", Engine::of(exports.ctx()).options().is_compared)?;
    exports.function("noteUnsupported", |ctx: Ctx<'_>, Text(what)| {
        Engine::of(&ctx).note_unsupported(&what);
        what
    })?;
    exports.function("noticeAbsentGlobal", |ctx: Ctx<'_>, Text(name)| {
        Engine::of(&ctx).notice_absent_global(&name)
    })?;
    exports.function("describe", describe)?;
    exports
        .function("callSite", |ctx: Ctx<'_>| Engine::of(&ctx).locate().map(|at| at.to_string()))?;
    exports.function("evaluate", |ctx: Ctx<'js>, name, text, line, column| {
        evaluate(&ctx, &source(name, text, line, column))
    })?;
    exports.function("checkSyntax", |ctx: Ctx<'js>, name, text, line, column| {
        source(name, text, line, column).compile(&ctx, Goal::Script).map(drop)
    })?;
    exports.function(
        "compileFunction",
        |ctx: Ctx<'js>, name, text, names: Vec<String>, line, column| {
            let parameters: Vec<_> = names.iter().map(String::as_str).collect();
            compile_function(&ctx, &source(name, text, line, column), &parameters)
        },
    )
}

fn source(name: Text, text: Text, line: Place, column: Place) -> Source {
    Source::new(name.0, text.0).at(line.0.flatten().unwrap_or(1), column.0.flatten().unwrap_or(1))
}

fn queue_microtask<'js>(ctx: Ctx<'js>, callback: Opt<Value<'js>>) -> Result<()> {
    match callback.0.and_then(Value::into_function) {
        Some(callback) => {
            let engine = Engine::of(&ctx);
            engine.queue_microtask("queueMicrotask", &as_job(&engine, callback)?)
        }
        None => Err(Exception::throw_type(
            &ctx,
            "The callback provided as parameter 1 is not a function.",
        )),
    }
}

/// A job's errors go to the main realm. A callback of any other is called as a task would call it.
fn as_job<'js>(engine: &Engine, callback: Function<'js>) -> Result<Function<'js>> {
    if !engine.realms.are_several() || engine.realm_of_function(&callback) == engine.main_realm() {
        return Ok(callback);
    }
    let (held, engine) = (engine.hold(&callback), engine.clone());
    bare_function(callback.ctx(), move |call| {
        engine.call_back(&held.value(call.ctx()), |ctx| held.apply(&ctx, None, &[]));
        Ok(call.this())
    })
}

fn invoke_for<'js>(
    owner: Value<'js>,
    callback: Value<'js>,
    this: Opt<Value<'js>>,
    args: Rest<Value<'js>>,
) -> Option<Value<'js>> {
    let owner = if owner.is_function() { &owner } else { &callback };
    let call = |_: Ctx<'_>| callback.get::<Function>()?.call((This(this.0), args));
    Engine::of(owner.ctx()).call_back(owner, call)
}

fn then<'js>(
    promise: Promise<'js>,
    fulfilled: Value<'js>,
    rejected: Opt<Value<'js>>,
) -> Result<Value<'js>> {
    raw::then(
        &promise,
        &fulfilled,
        &rejected.0.unwrap_or_else(|| Value::new_undefined(promise.ctx().clone())),
    )
}

fn write<'js>(ctx: Ctx<'js>, descriptor: u8, data: Value<'js>) -> Result<()> {
    let engine = Engine::of(&ctx);
    let stream = if descriptor == 1 { Stream::Stdout } else { Stream::Stderr };
    if data.is_string() {
        engine.write(stream, data.get::<Text>()?.0.as_bytes());
    } else {
        engine.write(stream, &with_bytes(&data.get::<TypedArray<u8>>()?, <[u8]>::to_vec));
    }
    Ok(())
}

fn describe<'js>(ctx: Ctx<'js>, thrown: Value<'js>) -> Result<Object<'js>> {
    let report = Engine::of(&ctx).describe(&ctx, &thrown);
    let at = report.location.as_ref();
    let description = Object::new(ctx)?;
    description.set("text", report.to_string())?;
    description.set("file", at.map_or("", |at| &at.file))?;
    description.set("line", at.map_or(0, |at| at.line))?;
    description.set("column", at.map_or(0, |at| at.column))?;
    description.set("summary", report.summary)?;
    description.set("excerpt", report.excerpt)?;
    Ok(description)
}
