//! Workers' threads, and `native:worker`.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

use rquickjs::{Ctx, Exception, FromJs, Object, Result, Value};
use rustc_hash::FxHashMap;
use url::Url;

use super::agent::{Agent, PageShared};
use super::environment::{Environment, Origin};
use super::errors::Fault;
use super::globals::Scope;
use super::net::LockClients;
use super::policy::Chromium;
use crate::event_loop::{
    Address, Context, Ending, EventLoop, Halt, Kind, LoopThread, Report, Spec,
};
use crate::script::{Exports, Held, Opaque, Options, Text, call_builtin};
use crate::web::{Port, PortHandle, WorkerPlace};

/// The workers that one agent has started, by number. Dropping one halts it and joins its thread.
#[derive(Default)]
pub(super) struct Workers(RefCell<FxHashMap<u64, Running>>);

struct Running {
    /// The number of the environment that started it. A shared worker outlives that, and has none.
    owner: Option<u32>,
    lock_clients: LockClients,
    thread: LoopThread<()>,
    address: Address<WorkerEvent>,
    /// Left by the thread as it ends.
    report: Arc<OnceLock<Report>>,
}

/// A worker from `new Worker()` on. It holds its place until its script has loaded.
struct WorkerHandle {
    number: u64,
    place: Cell<Option<WorkerPlace>>,
}

enum WorkerEvent {
    Uncaught(Fault),
    NotLoaded(Fault),
    /// It closed itself, and its thread can be joined.
    Closed,
}

/// A worker's view of whoever started it.
pub(super) struct Owner {
    /// The name that the worker was given.
    pub(super) name: String,
    pub(super) scope: Scope,
    pub(super) lock_clients: LockClients,
    address: Address<WorkerEvent>,
}

impl Owner {
    pub(super) fn report(&self, fault: Fault) {
        self.send(WorkerEvent::Uncaught(fault));
    }

    fn send(&self, event: WorkerEvent) {
        // An owner that has quit is about to halt this worker.
        let _ = self.address.send(Spec::new(Kind::Message).label("worker error"), event);
    }
}

struct Script {
    url: Url,
    name: String,
    is_module: bool,
    scope: Scope,
    file: String,
    text: String,
}

impl<'js> FromJs<'js> for Script {
    fn from_js(ctx: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        let fields = Object::from_js(ctx, value)?;
        let text = |key| fields.get::<_, Text>(key).map(|text| text.0);
        let url = Url::parse(&text("url")?)
            .map_err(|error| Exception::throw_type(ctx, &error.to_string()))?;
        Ok(Self {
            url,
            name: text("name")?,
            is_module: fields.get("isModule")?,
            scope: if fields.get("isShared")? { Scope::Shared } else { Scope::Dedicated },
            file: text("file")?,
            text: text("text")?,
        })
    }
}

impl Workers {
    pub(super) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Returns the clients whose locks are now to be released.
    fn remove(&self, cx: &Context, is_doomed: impl Fn(u64, &Running) -> bool) -> Vec<u64> {
        let doomed: Vec<_> =
            self.0.borrow_mut().extract_if(|&number, worker| is_doomed(number, worker)).collect();
        // All are told before any is waited for.
        for (_, worker) in &doomed {
            worker.thread.handle().halt(Halt::Terminated);
            cx.vacate(&worker.address);
        }
        let join = |(_, worker): (u64, Running)| {
            drop(worker.thread);
            std::mem::take(&mut *worker.lock_clients.lock())
        };
        doomed.into_iter().flat_map(join).collect()
    }

    pub(super) fn terminate_those_of(&self, cx: &Context, owner: &Environment) -> Vec<u64> {
        self.remove(cx, |_, worker| worker.owner == Some(owner.number))
    }

    /// Ends the workers of a loop that has ended, and adds what they leave undone to its report.
    pub(super) fn terminate_all(&self, cx: &Context, report: &mut Report) -> Vec<u64> {
        let theirs: Vec<_> = self.0.borrow().values().map(|worker| worker.report.clone()).collect();
        let lock_clients = self.remove(cx, |_, _| true);
        for theirs in theirs.iter().filter_map(|report| report.get()) {
            report.add_work_left(theirs);
            if let Some(running) = &theirs.running {
                *report.kept_alive.entry(running.clone()).or_default() += 1;
            }
        }
        lock_clients
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    exports.function("reserveWorker", reserve)?;
    exports.function("startWorker", start)?;
    exports.function("terminateWorker", |ctx: Ctx<'js>, worker: Opaque<WorkerHandle>| {
        worker.place.take();
        Agent::of(&ctx).end_worker(worker.number);
    })?;
    exports.function("failToLoad", |ctx: Ctx<'js>, reason: Value<'js>| {
        let agent = Agent::of(&ctx);
        if let Some(owner) = &agent.owner {
            owner.send(WorkerEvent::NotLoaded(Fault::new(&ctx, &reason)));
            agent.cx.quit();
        }
    })
}

fn reserve(ctx: Ctx<'_>) -> Result<Opaque<WorkerHandle>> {
    let place = Agent::of(&ctx).shared.cluster.reserve_worker();
    let place = place.map_err(|error| Exception::throw_range(&ctx, &error.to_string()))?;
    Ok(Opaque::new(WorkerHandle { number: place.number(), place: Cell::new(Some(place)) }))
}

fn start(
    ctx: Ctx<'_>,
    worker: Opaque<WorkerHandle>,
    script: Script,
    port: Opaque<PortHandle>,
    on_error: Held,
) -> Result<()> {
    let (agent, number) = (Agent::of(&ctx), worker.number);
    let Some(place) = worker.place.take() else { return Ok(()) };
    let (port, options) = (port.detach(&ctx)?, agent.engine.worker_options());
    let (environment, shared) = (Environment::of(&ctx), agent.shared.clone());
    let origin = match script.url.scheme() {
        "data" => Origin { text: None, partition: format!("worker {number}").into() },
        _ => environment.origin.clone(),
    };

    let this = agent.clone();
    let address = agent.cx.address(move |_, event| this.on_worker_event(number, event, &on_error));
    let (scope, lock_clients) = (script.scope, LockClients::default());
    let owner = Owner {
        name: script.name.clone(),
        scope,
        lock_clients: lock_clients.clone(),
        address: address.clone(),
    };
    let report = Arc::new(OnceLock::new());
    let left = report.clone();
    let main = move |event_loop| {
        left.get_or_init(|| run(event_loop, options, (shared, origin), owner, script, port))
            .ending
            .clone()
    };
    let thread = place.spawn(&agent.cx, main).map_err(|error| {
        Exception::throw_range(&ctx, &format!("a worker's thread could not be started: {error}"))
    })?;
    let owner = (scope == Scope::Dedicated).then_some(environment.number);
    let running = Running { owner, lock_clients, thread, address, report };
    agent.workers.0.borrow_mut().insert(number, running);
    Ok(())
}

impl Agent {
    fn end_worker(&self, number: u64) {
        self.release_locks_of(self.workers.remove(&self.cx, |other, _| other == number));
    }

    fn on_worker_event(&self, number: u64, event: WorkerEvent, on_error: &Held) {
        let is_unhandled =
            |fault| self.engine.run_builtin(|ctx| on_error.call(&ctx, (fault,))) == Some(true);
        match event {
            WorkerEvent::Uncaught(fault) if is_unhandled(Some(&fault)) => self.escalate(fault),
            WorkerEvent::NotLoaded(fault) if is_unhandled(None) => self.fail(&fault),
            WorkerEvent::Closed => self.end_worker(number),
            _ => {}
        }
    }
}

/// A worker's thread, from start to end.
fn run(
    event_loop: EventLoop,
    options: Options,
    (shared, origin): (PageShared, Origin),
    owner: Owner,
    script: Script,
    port: Port,
) -> Report {
    let (address, lock_clients) = (owner.address.clone(), owner.lock_clients.clone());
    let Ok(agent) = Agent::start(
        event_loop.context(),
        options,
        shared,
        (script.url.clone(), origin),
        Some(owner),
    ) else {
        event_loop.context().halt(Halt::OutOfMemory);
        return event_loop.shut_down();
    };
    agent.main().script_name.replace(script.file.clone());
    agent.set_drawable(true);
    let engine = agent.engine.clone();
    agent.cx.post(Spec::new(Kind::Script).label("worker script"), move |_| {
        engine.run_builtin(|ctx| {
            let args = (script.text, script.file, script.is_module, PortHandle::wrap(&ctx, port)?);
            call_builtin::<()>(&ctx, "page/js/worker_scope.js", "start", args)
        });
    });
    let mut report = event_loop.run_with(&mut Chromium::new(agent.clone()));
    let those_of_its_workers = agent.workers.terminate_all(&agent.cx, &mut report);
    lock_clients.lock().extend(those_of_its_workers);
    if let Some(running) = &mut report.running {
        running.source = agent.engine.halted_at().or(running.source.take());
        running.label = "a busy worker";
    }
    agent.engine.close();
    if matches!(report.ending, Ending::Quit | Ending::Halted(Halt::Stuck)) {
        let _ = address.send(Spec::new(Kind::Close).label("worker closed"), WorkerEvent::Closed);
    }
    report
}
