//! `native:worker`: threads that each run a Node loop of their own.
//!
//! A worker has two channels. Its messages travel on one, and the first tells it what to run. The other is for Node's
//! own use: `online`, the standard streams and an uncaught error. The exit code goes to an address on the parent's loop.
//! That is the last thing that a worker does, so the parent can join it then without waiting.

pub(super) mod atomics;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use rquickjs::{Ctx, Exception, Result};
use rustc_hash::FxHashMap;

pub(super) use self::atomics::Waiters;
use super::{Node, Thread, call_builtin, run_thread};
use crate::event_loop::chooser::Transit;
use crate::event_loop::{Address, Ending, Halt, Kind, LoopThread, Spec};
use crate::script::{Exports, Held, Opaque};
use crate::web::PortHandle;

const WORKER_THREAD: &str = "node/worker/js/thread.js";
const EXIT: Spec = Spec::new(Kind::Lifecycle).label("worker's exit");
const ENDING: Spec = Spec::new(Kind::Lifecycle).label("worker is ending");

/// About how long Node takes to dispose of a worker. An idle parent has the last messages by then, and the exit after.
const TEARDOWN: Duration = Duration::from_millis(1);
/// On the real clock, a parent that has not polled for this long is taken to be busy, and not just slow to wake.
const TIME_TO_WAKE: Duration = Duration::from_millis(20);

/// Where a worker sends its exit code.
pub(super) type Parent = Address<i32>;

/// A thread's own workers, by their ids.
#[derive(Default)]
pub(super) struct Workers(RefCell<FxHashMap<u64, Worker>>);

struct Worker {
    /// Absent once it has been joined.
    thread: Option<LoopThread<()>>,
    /// The exit code of an explored worker that was terminated, which its parent sends for it.
    unsent_code: Arc<OnceLock<i32>>,
    parent: Parent,
}

impl Workers {
    /// Halts them all, and then joins them.
    pub fn stop(&self) {
        let workers = self.0.take();
        workers
            .values()
            .flat_map(|it| &it.thread)
            .for_each(|thread| thread.handle().halt(Halt::Terminated));
    }
}

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("spawn", spawn)?;
    exports.function("terminate", |ctx: Ctx<'_>, id| Node::of(&ctx).terminate_worker(id))
}

fn spawn(
    ctx: Ctx<'_>,
    port: Opaque<PortHandle>,
    control: Opaque<PortHandle>,
    shares_variables: bool,
    on_exit: Held,
) -> Result<u64> {
    let node = Node::of(&ctx);
    let refuse = |cause: &dyn std::error::Error| {
        Exception::throw_message(&ctx, &format!("cannot start a worker: {cause}"))
    };
    let place = node.thread.cluster.reserve_worker().map_err(|cause| refuse(&cause))?;
    let (id, host) = (place.number(), node.clone());
    let (port, control) = (port.detach(&ctx)?, control.detach(&ctx)?);
    let parent = node.cx.address(move |_, code| host.on_worker_exit(id, code, &on_exit));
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
    let unsent_code = Arc::<OnceLock<i32>>::default();
    let left_code = unsent_code.clone();
    let running = place.spawn(&node.cx, move |event_loop| {
        let has_started = Rc::new(Cell::new(false));
        let started = has_started.clone();
        let start = move |ctx: &Ctx<'_>| {
            started.set(true);
            let ports = (PortHandle::wrap(ctx, control)?, PortHandle::wrap(ctx, port)?);
            call_builtin(ctx, WORKER_THREAD, "startWorker", ports)
        };
        let exit = run_thread(event_loop, settings, thread, start);
        // Node reports 0 for a worker that was terminated before its script began.
        let code = if has_started.get() { exit.code } else { 0 };
        let ending = exit.report.ending;
        if ending == Ending::Halted(Halt::Terminated) && parent.handle().is_explored() {
            left_code.get_or_init(|| code);
        } else {
            send_exit(&parent, code);
        }
        ending
    });
    let running =
        running.inspect_err(|_| node.cx.vacate(&address)).map_err(|cause| refuse(&cause))?;
    node.workers
        .0
        .borrow_mut()
        .insert(id, Worker { thread: Some(running), unsent_code, parent: address });
    Ok(id)
}

/// An exit overtakes what waits on the ports. We end a worker much sooner than Node does, so that must not show.
fn send_exit(parent: &Parent, code: i32) {
    let handle = parent.handle();
    if !handle.is_virtual() {
        let (polling, has_polled) = mpsc::channel::<()>();
        drop(handle.post_with(ENDING, move |_| drop(polling)));
        let _ = has_polled.recv_timeout(TIME_TO_WAKE);
    }
    handle.post_in_transit(
        EXIT,
        Transit { delay: TEARDOWN, ..Transit::default() },
        parent.delivery(code),
    );
}

impl Node {
    pub(super) fn is_worker(&self) -> bool {
        self.thread.parent.is_some()
    }

    pub(super) fn has_other_threads(&self) -> bool {
        self.is_worker() || !self.workers.0.borrow().is_empty()
    }

    /// Node starts a worker's script from the first of its own messages, so the rest come right after the script's ticks.
    pub(super) fn after_worker_script(&self) {
        if !self.is_worker() || self.cx.is_halted() {
            return;
        }
        if !self.is_drain_postponed() && !self.drain() {
            self.postpone_drain();
        }
        self.invoke(|ctx| call_builtin(ctx, WORKER_THREAD, "takeEarlyOrders", ()));
    }

    /// An explored worker ends within the call, so that a search need not order its last steps among the parent's.
    fn terminate_worker(&self, id: u64) {
        self.cx.before_stopping_another();
        let mut workers = self.workers.0.borrow_mut();
        let Some(Worker { thread, unsent_code, parent }) = workers.get_mut(&id) else { return };
        thread.iter().for_each(|it| it.handle().halt(Halt::Terminated));
        let ended = thread.take_if(|_| parent.handle().is_explored()).and_then(LoopThread::join);
        if let Some(&code) = ended.and(unsent_code.get()) {
            send_exit(parent, code);
        }
    }

    fn on_worker_exit(&self, id: u64, code: i32, on_exit: &Held) {
        let worker = self.workers.0.borrow_mut().remove(&id);
        if let Some(Worker { thread, parent, .. }) = worker {
            thread.and_then(LoopThread::join);
            self.cx.vacate(&parent);
        }
        // An exception from a listener must not keep back the rest.
        let mut has_returned = false;
        while !has_returned && !self.cx.is_halted() {
            self.call(|ctx| on_exit.call(ctx, (code,)).map(|()| has_returned = true));
        }
    }

    /// Returns `false` on the main thread, which has nobody to tell.
    pub(super) fn send_error_to_parent(&self, error: &Held) -> bool {
        let send = |ctx: Ctx<'_>| call_builtin::<()>(&ctx, WORKER_THREAD, "sendError", (error,));
        self.is_worker() && self.engine.enter(send).is_ok()
    }
}
