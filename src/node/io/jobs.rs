//! One loop's jobs for the pool: where each runs, when it takes effect, and when its callback is due.
//!
//! On the real clock a job runs on a pool thread, except for a [`JobKind::SmallRead`] that overtakes no other job:
//! it takes a tenth of the time of the trip, so the loop does it itself and calls back in the next poll phase,
//! just as if a thread had been quick. It never does on a machine with files that could keep it waiting.
//!
//! On the virtual clock, a job ends at a time worked out from its cost and from which of the threads is free
//! first. A job on files takes effect at that time, on the loop's own thread: either just before its callback, or
//! before a `Sync` call that comes later. So jobs that depend on one another always meet in the same order. A job
//! that only computes runs on a pool thread, and time waits for it. An explored run leaves all jobs to
//! [`conflicts`](super::conflicts) instead.
//!
//! A job *acts* in one step and *reports* in another. It reads or fills the script's buffers when it acts, and that
//! is always done by the loop, in [`Node::catch_up`]: after each task, before each `Sync` call, and now and then in a
//! long computation. So on the real clock a write waits there to be copied for its thread, with the later jobs behind
//! it, and a read's bytes wait there to be stored.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use rquickjs::{Ctx, Null, Result, Value};
use slab::Slab;

use super::System;
use super::buffers::Buffers;
use super::files::GivesUp;
use super::job::{Action, Destination, Job, JobKind, Outcome};
use crate::event_loop::chooser::{Sees, Step, TaskNumber};
use crate::event_loop::{Address, Task, Time};
use crate::node::Node;
use crate::node::phases::Phase;
use crate::node::resources::Resource;
use crate::platform::are_all_files_local;
use crate::script::{Engine, Held, Work};

/// A job's result, with the key of its request.
type Keyed = (usize, Outcome);

/// The virtual cost of the way to a pool thread and back.
const TRIP: Duration = Duration::from_micros(40);
/// What waking a sleeping thread costs the caller. In Node, a quick job is nearly always done by the next poll.
const WAKING: Duration = Duration::from_micros(50);
/// Once every thread has a job, no more bytes than this are copied for those that wait.
const MOST_COPIED_AHEAD: usize = 8 << 20;

/// A job whose callback has not run yet.
struct Request {
    callback: Held,
    resource: Resource,
    /// In an explored run, the task of its answer.
    task: Option<TaskNumber>,
    destination: Destination,
    /// The size of its buffers, if it has any.
    bytes: Option<usize>,
    /// Set when it has acted.
    outcome: Option<Outcome>,
}

/// A job on its way to a pool thread.
struct PoolRequest {
    key: usize,
    action: Action,
    /// Tells the loop to report it.
    announce: Box<dyn FnOnce() + Send>,
}

pub(super) struct Jobs {
    system: System,
    engine: Engine,
    requests: RefCell<Slab<Request>>,
    /// How many of those have buffers.
    with_buffers: Cell<usize>,
    /// How many of those did not skip the pool.
    pooled: Cell<usize>,
    /// Where a job is announced, once it is to report.
    reports: Address<usize>,
    waiting: RefCell<VecDeque<PoolRequest>>,
    /// The pool's results. Each is sent before its job is announced.
    results: (Sender<Keyed>, Receiver<Keyed>),
    /// How many results are still to be taken, and the size of their buffers.
    in_pool: Cell<(usize, usize)>,
    /// No job has been submitted since the engine's last poll.
    is_quiet: Cell<bool>,
    is_finished: Arc<AtomicBool>,
    /// Virtual clock: the jobs on files that have not acted, by their end and their number.
    scheduled: RefCell<BTreeMap<(Time, u64), (usize, Action)>>,
    submitted: Cell<u64>,
    /// Virtual clock: when each thread is free.
    free_at: RefCell<Vec<Time>>,
}

impl Jobs {
    fn new(node: &Rc<Node>) -> Self {
        node.system.pool().enter();
        let threads = node.system.pool().size();
        node.cx.chooser().inspect(|chooser| chooser.set_pool_width(threads));
        let (for_reports, for_polls) = (node.clone(), Rc::downgrade(node));
        node.engine.on_poll(move || for_polls.upgrade().iter().for_each(|node| node.hear_poll()));
        Self {
            system: node.system.clone(),
            engine: node.engine.clone(),
            requests: RefCell::default(),
            with_buffers: Cell::default(),
            pooled: Cell::default(),
            reports: node.cx.address(move |_, key| {
                for_reports.io.jobs.get().inspect(|jobs| jobs.pooled.update(|count| count - 1));
                for_reports.report(key)
            }),
            waiting: RefCell::default(),
            results: crossbeam_channel::unbounded(),
            in_pool: Cell::default(),
            is_quiet: Cell::default(),
            is_finished: Arc::default(),
            scheduled: RefCell::default(),
            submitted: Cell::default(),
            free_at: RefCell::new(vec![Time::ZERO; threads]),
        }
    }

    fn may_skip_the_pool(&self) -> bool {
        self.pooled.get() == 0 && self.system.pool().is_idle() && are_all_files_local()
    }

    /// Gives the job to the thread that is free first, and returns when its answer arrives.
    fn book(&self, now: Time, cost: Duration) -> Time {
        let mut free_at = self.free_at.borrow_mut();
        free_at.sort_unstable();
        free_at[0] = free_at[0].max(now) + cost;
        free_at[0] + TRIP
    }

    fn bytes_of(&self, key: usize) -> usize {
        self.requests.borrow()[key].bytes.unwrap_or(0)
    }

    fn work_here(&self, action: Action, gives_up: GivesUp) -> Outcome {
        self.engine.with(|ctx| action.begin(&ctx))(&self.system, gives_up)
    }

    /// Ends a job's acting.
    fn store(&self, key: usize, outcome: Outcome) {
        let destination = take(&mut self.requests.borrow_mut()[key].destination);
        let outcome = self.engine.with(|ctx| destination.receive(&ctx, outcome));
        self.requests.borrow_mut()[key].outcome = Some(outcome);
    }

    /// Lets the scheduled jobs that end by `time` act.
    fn act_until(&self, time: Time, gives_up: GivesUp) {
        let next = || {
            let mut scheduled = self.scheduled.borrow_mut();
            Some(scheduled.first_entry().filter(|first| first.key().0 <= time)?.remove())
        };
        while let Some((key, action)) = next() {
            self.store(key, self.work_here(action, gives_up));
        }
    }

    fn count_in_pool(&self, key: usize) {
        self.in_pool.update(|(jobs, bytes)| (jobs + 1, bytes + self.bytes_of(key)));
    }

    /// Does a thread's work at once. Its bytes reach the script's buffers no sooner than a thread's would.
    fn run_inline(&self, key: usize, action: Action) {
        let outcome = self.work_here(action, &|| true);
        if self.requests.borrow()[key].bytes.is_none() {
            self.requests.borrow_mut()[key].outcome = Some(outcome);
        } else {
            self.count_in_pool(key);
            let _ = self.results.0.send((key, outcome));
        }
    }

    fn send_to_pool(&self, PoolRequest { key, action, announce }: PoolRequest) {
        let (system, is_finished) = (self.system.clone(), self.is_finished.clone());
        let (work, results) = (self.engine.with(|ctx| action.begin(&ctx)), self.results.0.clone());
        self.count_in_pool(key);
        self.system.pool().run(
            move || work(&system, &|| is_finished.load(Relaxed)),
            move |outcome| {
                let _ = results.send((key, outcome));
                announce();
            },
        );
    }

    fn has_room_for(&self, key: usize) -> bool {
        let (jobs, bytes) = self.in_pool.get();
        jobs < self.system.pool().size() || bytes + self.bytes_of(key) <= MOST_COPIED_AHEAD
    }

    /// Takes the pool's results, and gives it the jobs that there is room for.
    fn exchange_with_pool(&self) {
        while self.in_pool.get().0 > 0
            && let Ok((key, outcome)) = self.results.1.try_recv()
        {
            self.in_pool.update(|(jobs, bytes)| (jobs - 1, bytes - self.bytes_of(key)));
            self.store(key, outcome);
        }
        let next = || self.waiting.borrow_mut().pop_front_if(|first| self.has_room_for(first.key));
        std::iter::from_fn(next).for_each(|job| self.send_to_pool(job));
    }

    pub fn finish(&self) {
        if self.is_finished.swap(true, Relaxed) {
            return;
        }
        self.act_until(Time::NEVER, &|| true);
        self.exchange_with_pool();
        self.system.pool().leave();
        for job in self.waiting.take() {
            let _ = self.work_here(job.action, &|| true);
        }
    }
}

impl Node {
    /// Without a callback, runs the job now and returns or throws its result. With one, makes it a trip through the
    /// pool, which `getActiveResourcesInfo` lists as `name`.
    pub(super) fn perform<'js>(
        self: &Rc<Self>,
        ctx: &Ctx<'js>,
        mut job: Job,
        name: &'static str,
        callback: Value<'js>,
    ) -> Result<Value<'js>> {
        if self.cx.chooser().is_some() {
            job.complete_steps(ctx);
        }
        if callback.is_function() {
            self.submit(job, name, Held::new(ctx, self.engine.carry(callback)?))?;
            return Ok(Value::new_undefined(ctx.clone()));
        }
        self.begin_call(job.kind);
        let written = job.bytes_to_write();
        let outcome = match self.cx.chooser() {
            Some(_) => self.take_own_steps(ctx, job.action, job.steps),
            None => job.action.begin(ctx)(&self.system, &|| self.must_stop()),
        };
        if let Ok(answer) = &outcome {
            Work::Transfer.charge(ctx, written);
            answer.charge(ctx);
        }
        match job.destination.receive(ctx, outcome) {
            Ok(answer) => answer.into_value(self, ctx),
            Err(failure) => Err(ctx.throw(failure.into_error(ctx)?)),
        }
    }

    /// Comes before each call that the script waits for.
    pub(super) fn begin_call(&self, kind: JobKind) {
        self.cx.spend(kind.cost());
        self.cx.pause_before(Step::new("the synchronous call", Sees::Effects));
        self.catch_up();
    }

    /// Asked during a long call on the loop's own thread. It costs no virtual time, because it is asked by real time.
    pub(super) fn must_stop(&self) -> bool {
        self.cx.is_halted() || self.cx.is_quitting() && self.cx.poll_interrupt()
    }

    /// Brings the files and the script's buffers up to the present.
    fn catch_up(&self) {
        self.act_on_time();
        self.io.jobs.get().inspect(|jobs| jobs.exchange_with_pool());
    }

    /// The part of that which follows the clock.
    fn act_on_time(&self) {
        if !self.system.is_real() {
            self.system.files().set_time(Duration::from_millis(self.engine.date() as u64));
        }
        if let Some(jobs) = self.io.jobs.get().filter(|_| self.cx.is_virtual()) {
            jobs.act_until(self.cx.now(), &|| self.must_stop());
        }
    }

    /// Call this where time passes, so that the jobs with buffers do not lag behind the script.
    #[inline]
    pub(crate) fn attend_to_buffers(&self) {
        if self.io.jobs.get().is_some_and(|jobs| jobs.with_buffers.get() > 0) {
            self.catch_up();
        }
    }

    /// A thread is slow to wake, so the statements that follow a call always come before its acting.
    fn hear_poll(&self) {
        if self.io.jobs.get().is_some_and(|jobs| jobs.is_quiet.replace(true)) {
            self.attend_to_buffers();
        }
    }

    fn submit(self: &Rc<Self>, job: Job, name: &'static str, callback: Held) -> io::Result<()> {
        let jobs = self.io.jobs.get_or_init(|| Jobs::new(self));
        let (spec, now, is_virtual) = (job.spec(), self.cx.now(), self.cx.is_virtual());
        let bytes = job.buffers().map(Buffers::len);
        let watched = self.cx.chooser().and(job.buffers()).map(|it| (it.views(), job.usage()));
        let Job { kind, action, destination, steps, .. } = job;
        let skips_the_pool = kind == JobKind::SmallRead && !is_virtual && jobs.may_skip_the_pool();
        let (computes, waits) = (matches!(kind, JobKind::Computation(_)), kind == JobKind::Wait);
        let needs_a_thread =
            !skips_the_pool && (!is_virtual || (computes || waits) && self.cx.chooser().is_none());
        if needs_a_thread {
            self.system.pool().start()?;
        }

        let resource = self.resources.open(name);
        let source = resource.source();
        if !skips_the_pool {
            // A reply keeps the loop alive under the job's own name. Node does not list a computation as a resource.
            resource.set_active(waits);
            resource.set_ref(!computes);
        }
        let request = Request { callback, resource, task: None, destination, bytes, outcome: None };
        let key = jobs.requests.borrow_mut().insert(request);
        jobs.with_buffers.update(|count| count + usize::from(bytes.is_some()));
        jobs.is_quiet.set(false);

        if skips_the_pool {
            let (node, ticket) =
                (self.clone(), self.cx.scheduler().ticket_from(spec, source, None));
            jobs.run_inline(key, action);
            self.defer_task(Phase::Poll, Task::new(ticket, move |_| node.report(key)));
            return Ok(());
        }
        jobs.pooled.update(|count| count + 1);
        let reports = jobs.reports.clone();
        if waits && needs_a_thread {
            let announce = Box::new(move || drop(reports.send(spec, key)));
            self.hand_over(jobs, PoolRequest { key, action, announce }, kind);
        } else {
            let end = jobs.book(now, kind.cost());
            let reply = self.cx.expect(spec, end - now);
            let explored = reply.pool_job(now);
            let announce = move || drop(reply.post(reports.delivery(key)));
            if needs_a_thread {
                self.hand_over(
                    jobs,
                    PoolRequest { key, action, announce: Box::new(announce) },
                    kind,
                );
            } else if let Some(job) = explored {
                jobs.requests.borrow_mut()[key].task = Some(job.task());
                self.begin_steps(key, job, action, steps);
                if let Some((views, usage)) = watched.filter(|(views, _)| !views.is_empty()) {
                    self.engine.watch_views(key, views, usage).map_err(io::Error::other)?;
                }
                announce();
            } else {
                jobs.submitted.update(|count| count + 1);
                jobs.scheduled.borrow_mut().insert((end, jobs.submitted.get()), (key, action));
                announce();
            }
        }
        if jobs.requests.borrow().len() <= self.system.pool().size() {
            self.cx.spend(WAKING);
        }
        Ok(())
    }

    fn hand_over(&self, jobs: &Jobs, job: PoolRequest, kind: JobKind) {
        self.act_on_time();
        if self.cx.is_virtual() && kind != JobKind::Wait {
            // Time stands still for this one, so it cannot queue behind a job that waits for another program.
            return jobs.send_to_pool(job);
        }
        let may_change = job.action.source().is_some_and(Buffers::are_mutable);
        if may_change || !jobs.waiting.borrow().is_empty() || !jobs.has_room_for(job.key) {
            jobs.waiting.borrow_mut().push_back(job);
        } else {
            jobs.send_to_pool(job);
        }
    }

    pub(super) fn store_outcome(&self, key: usize, outcome: Outcome) {
        if let Some(jobs) = self.io.jobs.get() {
            jobs.store(key, outcome);
            self.engine.stop_watching(key);
        }
    }

    fn report(&self, key: usize) {
        let Some(jobs) = self.io.jobs.get() else { return };
        self.catch_up();
        let task = jobs.requests.borrow()[key].task;
        task.inspect(|&task| self.finish_steps(task));
        let request = jobs.requests.borrow_mut().remove(key);
        jobs.with_buffers.update(|count| count - usize::from(request.bytes.is_some()));
        let Some(outcome) = request.outcome else { return };
        drop(request.resource);
        self.call(|ctx| match outcome {
            Ok(answer) => request.callback.call(ctx, (Null, answer.into_value(self, ctx)?)),
            Err(failure) => request.callback.call(ctx, (failure.into_error(ctx)?,)),
        });
    }
}
