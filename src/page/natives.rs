//! `native:page`: the loop as the page's builtins see it. Documented in `js/page.d.ts`.

use std::cell::Cell;
use std::time::Duration;

use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Function, Result, Value};
use url::Url;

use super::agent::Agent;
use super::environment::{Environment, Posted};
use super::errors::{self, Fault};
use super::handlers;
use crate::event_loop::chooser::ClockUse;
use crate::event_loop::chooser::Matters;
use crate::event_loop::{Kind, Priority, Spec, Ticket};
use crate::protocol::ToBrowser;
use crate::script::{Exports, Held, Opaque, Realm, Text, call_builtin, require};
use crate::trace::What;
use crate::web::script_delay;

#[derive(Clone, Copy)]
enum TaskHandle {
    Queued(Posted),
    /// A timer's id.
    Delayed(i32),
    Idle(u64),
    /// A window that has ended queues nothing.
    Dropped,
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let (agent, environment) = (Agent::of(exports.ctx()), Environment::of(exports.ctx()));
    exports.value("globalInterface", agent.scope().interface())?;
    exports.value("name", agent.owner.as_ref().map_or("", |owner| &owner.name))?;
    exports.value("url", environment.url.borrow().as_str())?;
    exports.value("origin", environment.origin_text())?;
    exports.value("partition", &*environment.origin.partition)?;
    exports.value("isMainWindow", environment.is_main())?;
    exports.function("hasFrames", |ctx: Ctx<'js>| Agent::of(&ctx).engine.has_several_realms())?;
    exports.function("originOf", |url: Text| {
        Url::parse(&url.0).ok().map(|url| url.origin().ascii_serialization())
    })?;
    exports.function("elementHandlers", handlers::of_element)?;
    exports.function("bodyHandlers", handlers::of_body)?;
    exports.function("eventsLoaded", |ctx: Ctx<'js>| Environment::of(&ctx).may_have_listeners())?;

    exports
        .function("reportError", |ctx: Ctx<'js>, error| errors::report_exception(&ctx, error))?;
    exports.function("reportRejection", |ctx: Ctx<'js>, reason: Value<'js>| {
        Agent::of(&ctx).fail(&Fault::in_promise(&ctx, &reason));
    })?;
    exports.function("fail", |ctx: Ctx<'js>, text: Text| {
        let agent = Agent::of(&ctx);
        agent.shared.note_failure();
        agent.warn(&text.0);
    })?;
    exports.function("warn", |ctx: Ctx<'js>, text: Text| Agent::of(&ctx).warn(&text.0))?;

    exports.function("builtinOfWindow", |window: Value<'js>, path: String| {
        let ctx =
            Environment::with_global(&window).map(|it| it.realm.context(window.ctx().clone()));
        ctx.map(|ctx| require::<Value>(&ctx?, &path)).transpose()
    })?;
    exports.function("askBrowser", ask_browser)?;
    exports.function("queueTask", queue_task)?;
    exports.function("queueIdleTask", |ctx: Ctx<'js>, steps: Held| {
        let agent = Agent::of(&ctx);
        // A frame that is on its way puts off an idle period.
        agent.observe_frames();
        let realm = Some(Realm::of(&ctx)).filter(|realm| !realm.has_ended());
        let id = realm.map(|realm| agent.idle.push(&agent.cx, realm, steps));
        Opaque::new(id.map_or(TaskHandle::Dropped, TaskHandle::Idle))
    })?;
    exports.function("cancelTask", cancel_task)?;
    exports.function("setTaskPriority", set_task_priority)?;
    exports.function("taskNumber", move || agent.task_number.get())?;
    exports.function("isInputPending", is_input_pending)?;

    exports.function("renewParserBudget", |ctx: Ctx<'js>, spent: u64| {
        let agent = Agent::of(&ctx);
        agent.parser_budget.renew(&agent.cx, Duration::from_nanos(spent))
    })?;
    exports.function("spentParserBudget", |ctx: Ctx<'js>| {
        let agent = Agent::of(&ctx);
        agent.parser_budget.spent(&agent.cx).as_nanos() as f64
    })?;
    exports.function("isParserBudgetSpent", |ctx: Ctx<'js>, yields: u32, is_varied: bool| {
        let agent = Agent::of(&ctx);
        agent.parser_budget.is_spent(&agent.cx, yields, is_varied)
    })?;
    exports.function("takesVariant", |ctx: Ctx<'js>, Text(words), needs_rival: bool| {
        let matters = if needs_rival { Matters::IfTasksAreReady } else { Matters::Always };
        Agent::of(&ctx).cx.takes_variant(matters, || words)
    })?;

    exports.function("requestFrame", |ctx: Ctx<'js>| Agent::of(&ctx).request_frame())?;
    exports.function("requestPaint", |ctx: Ctx<'js>| Agent::of(&ctx).request_paint())?;
    exports.function("requestCommit", |ctx: Ctx<'js>, Opt(brings_first_canceller)| {
        Agent::of(&ctx).commits.request(brings_first_canceller == Some(true))
    })?;
    exports.function("observeFrames", |ctx: Ctx<'js>| Agent::of(&ctx).observe_frames())?;
    exports.function("traceStep", trace_step)?;
    exports.function("announceFrameCallback", announce_frame_callback)?;
    exports.function("runFrameCallback", run_frame_callback)?;
    exports.function("cancelFrameCallback", |ctx: Ctx<'js>, slip: Option<Slip>| {
        let id = slip.and_then(|slip| slip.take()?.id());
        id.inspect(|&id| Agent::of(&ctx).cx.record(|| What::Cancel { id }));
    })?;
    exports.function("loaded", |ctx: Ctx<'js>| Agent::of(&ctx).tell_browser(ToBrowser::Loaded))?;
    exports.function("isClosing", |ctx: Ctx<'js>| Agent::of(&ctx).cx.is_quitting())?;
    exports.function("quit", |ctx: Ctx<'js>| {
        let agent = Agent::of(&ctx);
        if agent.owner.is_some() { agent.cx.quit() } else { agent.shared.peers.close_page() }
    })
}

/// What the trace calls a builtin's task or step.
fn spec_named(ctx: &Ctx<'_>, name: &str) -> Result<Spec> {
    let (kind, label) = match name {
        "task" => (Kind::Task, ""),
        "script" => (Kind::Script, ""),
        "parse" => (Kind::Parse, ""),
        "end-parse" => (Kind::Parse, "end of parsing"),
        "load" => (Kind::Parse, "end of loading"),
        "form" => (Kind::Task, "form submission"),
        "lifecycle" => (Kind::Lifecycle, ""),
        "input" => (Kind::Input, ""),
        "body" => (Kind::Task, "response body"),
        "network" => (Kind::Network, ""),
        "rejection" => (Kind::Rejection, ""),
        "message" => (Kind::Message, "postMessage"),
        "forward" => (Kind::Message, "a postMessage leaves for another site"),
        "post-task" => (Kind::Scheduler, "scheduler.postTask"),
        "yield" => (Kind::Scheduler, "scheduler.yield"),
        "idle" => (Kind::Idle, "requestIdleCallback's timeout"),
        "style" => (Kind::Render, "style"),
        "layout" => (Kind::Render, "layout"),
        "paint" => (Kind::Render, "paint"),
        _ => return Err(Exception::throw_type(ctx, &format!("'{name}' is not a kind of task"))),
    };
    Ok(Spec::new(kind).label(label))
}

fn priority_named(ctx: &Ctx<'_>, name: &str) -> Result<Priority> {
    let found = Priority::ALL.into_iter().find(|priority| priority.name() == name);
    found.ok_or_else(|| Exception::throw_type(ctx, &format!("'{name}' is not a priority")))
}

fn ask_browser(ctx: Ctx<'_>, purpose: String, done: Held) {
    let label = match purpose.as_str() {
        "navigation" => "navigation",
        "closing" => "closing of a pop-up",
        _ => "storage event",
    };
    let Environment { net, realm, .. } = &*Environment::of(&ctx);
    let realm = realm.clone();
    net.ask_browser(label, move || _ = realm.run_builtin(|ctx| done.apply(&ctx, None, &[])));
}

fn queue_task(
    ctx: Ctx<'_>,
    steps: Held,
    kind: Opt<String>,
    priority: Opt<String>,
    delay: Opt<f64>,
) -> Result<Opaque<TaskHandle>> {
    let spec = kind.0.map_or(Ok(Spec::default()), |kind| spec_named(&ctx, &kind))?;
    let priority = priority.0.map_or(Ok(Priority::Normal), |name| priority_named(&ctx, &name))?;
    let (environment, spec) = (Environment::of(&ctx), spec.priority(priority));
    let handle = match script_delay(delay.0.unwrap_or(0.0)) {
        Duration::ZERO => environment.post(spec, steps).map(TaskHandle::Queued),
        delay => environment.post_delayed(spec, delay, steps).map(TaskHandle::Delayed),
    };
    Ok(Opaque::new(handle.unwrap_or(TaskHandle::Dropped)))
}

fn cancel_task(ctx: Ctx<'_>, task: Opaque<TaskHandle>) {
    let agent = Agent::of(&ctx);
    match *task {
        TaskHandle::Queued(posted) => Environment::of(&ctx).cancel(posted),
        TaskHandle::Delayed(id) => Environment::of(&ctx).clear_timer(id),
        TaskHandle::Dropped => {}
        TaskHandle::Idle(id) => agent.idle.cancel(&agent.cx, id),
    }
}

fn set_task_priority(ctx: Ctx<'_>, tasks: Vec<Opaque<TaskHandle>>, priority: String) -> Result<()> {
    let (environment, priority) = (Environment::of(&ctx), priority_named(&ctx, &priority)?);
    let ids = tasks.iter().filter_map(|task| match **task {
        TaskHandle::Queued(posted) => Some(posted.id),
        TaskHandle::Delayed(id) => environment.keep_priority(id, priority),
        TaskHandle::Idle(_) | TaskHandle::Dropped => None,
    });
    environment.agent.cx.set_priority(ids, priority);
    Ok(())
}

fn is_input_pending(ctx: Ctx<'_>) -> bool {
    let cx = &Agent::of(&ctx).cx;
    cx.scheduler().admit_arrivals();
    cx.scheduler().top_priority() >= Some(Priority::Highest)
}

fn trace_step<'js>(ctx: Ctx<'js>, name: String, steps: Function<'js>) -> Result<()> {
    let cx = &Agent::of(&ctx).cx;
    cx.scheduler().step(cx.scheduler().ticket(spec_named(&ctx, &name)?), || steps.call(()))
}

/// A frame callback's place in the trace, if there is one.
type Slip = Opaque<Cell<Option<Ticket>>>;

fn announce_frame_callback(ctx: Ctx<'_>) -> Option<Slip> {
    let cx = &Agent::of(&ctx).cx;
    (cx.lane().is_on() && !Realm::of(&ctx).has_ended()).then(|| {
        let mut ticket =
            cx.scheduler().ticket(Spec::new(Kind::Frame).label("requestAnimationFrame"));
        ticket.because(|| "a frame runs the callbacks that were requested before it, in order");
        Opaque::new(Cell::new(Some(ticket)))
    })
}

fn run_frame_callback<'js>(ctx: Ctx<'js>, slip: Option<Slip>, callback: Function<'js>, time: f64) {
    let agent = Agent::of(&ctx);
    let check = |test| call_builtin(&ctx, "page/js/frames.js", test, (callback.clone(),)).ok();
    if agent.cx.chooser().is_some() && check("mayTakeArgument") != Some(false) {
        let is_kept = check("isResolver") == Some(true);
        agent.cx.note_start_told(if is_kept { ClockUse::Deadline } else { ClockUse::Any });
    }
    let run = || agent.engine.call_back(&callback, |_| callback.call::<_, ()>((time,)));
    match slip.and_then(|slip| slip.take()) {
        Some(ticket) => agent.cx.scheduler().step(ticket, run),
        None => run(),
    };
}
