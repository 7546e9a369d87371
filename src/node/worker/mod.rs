//! `native:worker`: threads that each run a Node loop of their own.
//!
//! A worker's messages travel on an ordinary port, and the first one tells it what to run. Its events (online, an error,
//! the exit code) goes to an address on its parent's loop. The exit code is the last thing that a worker does, so the
//! parent can join it then without waiting.

pub(super) mod atomics;

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;

use rquickjs::{Ctx, Exception, Result};
use rustc_hash::FxHashMap;

pub(super) use self::atomics::Waiters;
use super::{Node, Thread, call_builtin, run_thread};
use crate::event_loop::{Address, Halt, Kind, LoopThread, Spec};
use crate::script::{Cloned, Exports, Held, Opaque, Stream};
use crate::web::PortHandle;

const WORKER_THREAD: &str = "node/worker/js/thread.js";
const EVENT: Spec = Spec::new(Kind::Lifecycle).label("worker event");

pub(super) enum WorkerEvent {
    Online,
    Threw(Cloned),
    WriteFailed(Stream, io::Error),
    Exit(i32),
}

/// A thread's own workers, by their ids.
#[derive(Default)]
pub(super) struct Workers(RefCell<FxHashMap<u64, Worker>>);

type Worker = (LoopThread<()>, Address<WorkerEvent>);

impl Workers {
    /// Halts them all, and then joins them.
    pub fn stop(&self) {
        let workers = self.0.take();
        workers.values().for_each(|(thread, _)| thread.handle().halt(Halt::Terminated));
    }
}

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("spawn", spawn)?;
    exports.function("terminate", |ctx: Ctx<'_>, id: u64| {
        if let Some((thread, _)) = Node::of(&ctx).workers.0.borrow().get(&id) {
            thread.handle().halt(Halt::Terminated);
        }
    })
}

fn spawn(
    ctx: Ctx<'_>,
    port: Opaque<PortHandle>,
    shares_variables: bool,
    deliver_one: Held,
    report: Held,
) -> Result<u64> {
    let node = Node::of(&ctx);
    let refuse = |cause: &dyn std::error::Error| {
        Exception::throw_message(&ctx, &format!("cannot start a worker: {cause}"))
    };
    let place = node.thread.cluster.reserve_worker().map_err(|cause| refuse(&cause))?;
    let (id, port, host) = (place.number(), port.detach(&ctx)?, node.clone());
    let parent =
        node.cx.address(move |_, event| host.on_worker_event(id, event, &deliver_one, &report));
    let thread = Thread {
        id,
        parent: Some(parent.clone()),
        engine: node.engine.worker_options(),
        shared_variables: if shares_variables {
            node.thread.shared_variables.clone()
        } else {
            Default::default()
        },
        ..node.thread.clone()
    };

    let (settings, address) = (node.settings.clone(), parent.clone());
    let running = place.spawn(&node.cx, move |event_loop| {
        let _ = parent.send(EVENT, WorkerEvent::Online);
        let has_started = Rc::new(Cell::new(false));
        let started = has_started.clone();
        let start = move |ctx: &Ctx<'_>| {
            started.set(true);
            call_builtin(ctx, WORKER_THREAD, "startWorker", (PortHandle::wrap(ctx, port)?,))
        };
        let exit = run_thread(event_loop, settings, thread, start);
        // Node reports 0 for a worker that was terminated before its script began.
        let _ =
            parent.send(EVENT, WorkerEvent::Exit(if has_started.get() { exit.code } else { 0 }));
        exit.report.ending
    });
    let running =
        running.inspect_err(|_| node.cx.vacate(&address)).map_err(|cause| refuse(&cause))?;
    node.workers.0.borrow_mut().insert(id, (running, address));
    Ok(id)
}

impl Node {
    fn on_worker_event(&self, id: u64, event: WorkerEvent, deliver_one: &Held, report: &Held) {
        let has_more = Cell::new(!matches!(event, WorkerEvent::Online));
        while has_more.get() && !self.cx.is_halted() {
            self.call(|ctx| deliver_one.call(ctx, ()).map(|delivered| has_more.set(delivered)));
        }
        match event {
            WorkerEvent::Online => self.call(|ctx| {
                if report.call::<_, bool>(ctx, ("online",))? {
                    self.cx.note_use(|uses| &mut uses.worker_online);
                }
                Ok(())
            }),
            WorkerEvent::Threw(error) => self.call(|ctx| report.call(ctx, ("threw", error))),
            WorkerEvent::WriteFailed(stream, error) => self.hear_of_write_failure(stream, error),
            WorkerEvent::Exit(code) => {
                let worker = self.workers.0.borrow_mut().remove(&id);
                if let Some((thread, address)) = worker {
                    thread.join();
                    self.cx.vacate(&address);
                }
                self.call(|ctx| report.call(ctx, ("exit", code)));
            }
        }
    }

    /// Gives the error back on the main thread.
    pub(super) fn send_write_failure_to_parent(
        &self,
        stream: Stream,
        error: io::Error,
    ) -> io::Result<()> {
        let Some(parent) = &self.thread.parent else { return Err(error) };
        let _ = parent.send(EVENT, WorkerEvent::WriteFailed(stream, error));
        Ok(())
    }

    /// Returns `false` on the main thread, which has nobody to tell.
    pub(super) fn send_error_to_parent(&self, error: &Held) -> bool {
        let Some(parent) = &self.thread.parent else { return false };
        let copy =
            self.engine.enter(|ctx| call_builtin(&ctx, WORKER_THREAD, "copyError", (error,)));
        copy.is_ok_and(|copy| parent.send(EVENT, WorkerEvent::Threw(copy)).is_ok())
    }
}
