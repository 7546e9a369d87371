//! One loop's jobs for the pool: where each runs, when it takes effect, and when its callback is due.
//!
//! On the real clock a job runs on a pool thread. The exception is a [`Nature::Glance`] that overtakes no other job: a
//! small read takes a tenth of the time of the trip, so the loop does it itself and calls back in the next poll phase,
//! just as if a thread had been quick. It never does on a machine with files that could keep it waiting.
//!
//! On the virtual clock, a job ends at a time worked out from its cost and from which of the threads is free
//! first. A job on files takes effect at that time, on the loop's own thread: either just before its callback, or
//! before a `Sync` call that comes later. So jobs that depend on one another always meet in the same order. A job
//! that only computes runs on a pool thread, and time waits for it; in an explored run it is treated like the others.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rquickjs::{Ctx, Null, Result, Value};
use slab::Slab;

use super::System;
use super::claims::Claim;
use super::failure::Failure;
use super::files::GivesUp;
use super::values::Answer;
use crate::event_loop::chooser::Look;
use crate::event_loop::{Address, Kind, Spec, Task, Time};
use crate::host::node::Node;
use crate::host::node::phases::Phase;
use crate::host::node::resources::Resource;
use crate::platform::are_all_files_local;
use crate::script::Held;

/// The virtual costs of the way to a pool thread and back, of a call that only looks at files, and of one that changes
/// them.
const TRIP: Duration = Duration::from_micros(40);
const LOOK: Duration = Duration::from_micros(10);
const CHANGE: Duration = Duration::from_micros(110);
/// What waking a sleeping thread costs the caller. In Node, a quick job is nearly always done by the next poll.
const WAKING: Duration = Duration::from_micros(50);

pub(super) type Outcome = std::result::Result<Answer, Box<Failure>>;
type Work = Box<dyn FnOnce(&System, GivesUp) -> Outcome + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nature {
    /// Reads a little, which the kernel most likely has in memory.
    Glance,
    /// Reads more than that.
    Look,
    /// Changes files.
    Change,
    /// Touches nothing outside itself, and takes Node about this long.
    Computation(Duration),
    /// Waits for another program, for which virtual time does not stop.
    Wait,
}

impl Nature {
    fn cost(self) -> Duration {
        match self {
            Self::Glance | Self::Look | Self::Wait => LOOK,
            Self::Change => CHANGE,
            Self::Computation(cost) => cost,
        }
    }
}

pub(super) struct Job {
    /// Its name in traces and reports.
    label: &'static str,
    nature: Nature,
    work: Work,
    claim: Option<Rc<Claim>>,
}

impl Job {
    pub fn new(
        label: &'static str,
        nature: Nature,
        work: impl FnOnce(&System, GivesUp) -> Outcome + Send + 'static,
    ) -> Self {
        Self { label, nature, work: Box::new(work), claim: None }
    }

    pub fn holding(self, claim: Option<Rc<Claim>>) -> Self {
        Self { claim, ..self }
    }

    fn spec(&self) -> Spec {
        Spec::new(Kind::Io).label(self.label)
    }
}

/// A job whose callback has not run yet.
struct Request {
    callback: Held,
    resource: Resource,
    claim: Option<Rc<Claim>>,
    outcome: Option<Outcome>,
}

pub(super) struct Jobs {
    system: System,
    requests: RefCell<Slab<Request>>,
    /// Where an answer goes. One without an outcome announces a job that the loop runs itself.
    answers: Address<(usize, Option<Outcome>)>,
    /// How many jobs have gone to the pool and not been answered here.
    away: Cell<usize>,
    is_finished: Arc<AtomicBool>,
    /// Virtual clock: the jobs on files that have not taken effect, by their end and their number.
    scheduled: RefCell<BTreeMap<(Time, u64), (usize, Work)>>,
    submitted: Cell<u64>,
    /// Virtual clock: when each thread is free.
    free_at: RefCell<Vec<Time>>,
}

impl Jobs {
    fn new(node: &Rc<Node>) -> Self {
        node.system.pool().enter();
        let threads = node.system.pool().size();
        node.cx.chooser().inspect(|chooser| chooser.set_pool_width(threads));
        let for_answers = node.clone();
        Self {
            system: node.system.clone(),
            requests: RefCell::default(),
            answers: node.cx.address(move |_, (key, outcome)| for_answers.answer(key, outcome)),
            away: Cell::default(),
            is_finished: Arc::default(),
            scheduled: RefCell::default(),
            submitted: Cell::default(),
            free_at: RefCell::new(vec![Time::ZERO; threads]),
        }
    }

    fn may_skip_the_pool(&self) -> bool {
        self.away.get() == 0 && self.system.pool().is_idle() && are_all_files_local()
    }

    /// Gives the job to the thread that is free first, and returns when its answer arrives.
    fn book(&self, now: Time, cost: Duration) -> Time {
        let mut free_at = self.free_at.borrow_mut();
        free_at.sort_unstable();
        free_at[0] = free_at[0].max(now) + cost;
        free_at[0] + TRIP
    }

    /// Lets the scheduled jobs that end by `time` take effect.
    fn settle(&self, time: Time, gives_up: GivesUp) {
        let mut scheduled = self.scheduled.borrow_mut();
        while let Some(first) = scheduled.first_entry().filter(|first| first.key().0 <= time) {
            let (key, work) = first.remove();
            self.requests.borrow_mut()[key].outcome = Some(work(&self.system, gives_up));
        }
    }

    pub fn finish(&self) {
        if !self.is_finished.swap(true, Relaxed) {
            self.settle(Time::NEVER, &|| true);
            self.system.pool().leave();
        }
    }
}

impl Node {
    /// Without a callback, runs the job now and returns or throws its result. With one, makes it a trip through the
    /// pool, which `getActiveResourcesInfo` lists as `name`.
    pub(super) fn perform<'js>(
        self: &Rc<Self>,
        ctx: &Ctx<'js>,
        job: Job,
        name: &'static str,
        callback: Value<'js>,
    ) -> Result<Value<'js>> {
        if callback.is_function() {
            self.submit(job, name, Held::new(ctx, self.engine.carry(callback)?))?;
            return Ok(Value::new_undefined(ctx.clone()));
        }
        self.begin_call(job.nature);
        match (job.work)(&self.system, &|| self.must_stop()) {
            Ok(answer) => answer.into_value(self, ctx),
            Err(failure) => Err(ctx.throw(failure.into_error(ctx)?)),
        }
    }

    /// Comes before each call that the script waits for.
    pub(super) fn begin_call(&self, nature: Nature) {
        self.cx.spend(nature.cost());
        self.cx.pause_before(Look::Files);
        self.settle();
    }

    /// Asked during a long call on the loop's own thread. It costs no virtual time, because it is asked by real time.
    pub(super) fn must_stop(&self) -> bool {
        self.cx.is_halted() || self.cx.is_quitting() && self.cx.poll_interrupt()
    }

    /// Brings the files up to the present.
    fn settle(&self) {
        if !self.system.is_real() {
            self.system.files().set_time(Duration::from_millis(self.engine.date() as u64));
        }
        if let Some(jobs) = self.io.jobs.get().filter(|_| self.cx.is_virtual()) {
            jobs.settle(self.cx.now(), &|| self.must_stop());
        }
    }

    fn submit(self: &Rc<Self>, mut job: Job, name: &'static str, callback: Held) -> io::Result<()> {
        let jobs = self.io.jobs.get_or_init(|| Jobs::new(self));
        let (resource, claim) = (self.resources.open(name), job.claim.take());
        let mut request = Request { callback, resource, claim, outcome: None };
        if job.nature == Nature::Glance && !self.cx.is_virtual() && jobs.may_skip_the_pool() {
            let (node, ticket) =
                (self.clone(), self.cx.ticket_from(job.spec(), request.resource.source(), None));
            request.outcome = Some((job.work)(&self.system, &|| true));
            let key = jobs.requests.borrow_mut().insert(request);
            self.defer_task(Phase::Poll, Task::new(ticket, move |_| node.answer(key, None)));
            return Ok(());
        }
        // A reply keeps the loop alive under the job's own name. Node does not list a computation as a resource.
        request.resource.set_active(job.nature == Nature::Wait);
        request.resource.set_ref(!matches!(job.nature, Nature::Computation(_)));
        let key = jobs.requests.borrow_mut().insert(request);
        self.start(jobs, key, job)?;
        if jobs.requests.borrow().len() <= self.system.pool().size() {
            self.cx.spend(WAKING);
        }
        Ok(())
    }

    fn start(&self, jobs: &Jobs, key: usize, job: Job) -> io::Result<()> {
        let (answers, spec, now) = (jobs.answers.clone(), job.spec(), self.cx.now());
        if job.nature == Nature::Wait && self.cx.chooser().is_none() {
            return self.hand_over(jobs, key, job.work, move |outcome| {
                drop(answers.send(spec, (key, Some(outcome))))
            });
        }
        let end = jobs.book(now, job.nature.cost());
        let reply = self.cx.expect(spec, end - now);
        let chosen = reply.chosen_arrival();
        let answer = move |outcome| drop(reply.post(answers.delivery((key, outcome))));
        let computes = matches!(job.nature, Nature::Computation(_));
        if !self.cx.is_virtual() || computes && chosen.is_none() {
            return self.hand_over(jobs, key, job.work, move |outcome| answer(Some(outcome)));
        }
        jobs.submitted.update(|count| count + 1);
        jobs.scheduled
            .borrow_mut()
            .insert((chosen.unwrap_or(end), jobs.submitted.get()), (key, job.work));
        answer(None);
        Ok(())
    }

    fn hand_over(
        &self,
        jobs: &Jobs,
        key: usize,
        work: Work,
        answer: impl FnOnce(Outcome) + Send + 'static,
    ) -> io::Result<()> {
        self.settle();
        let (system, is_finished) = (self.system.clone(), jobs.is_finished.clone());
        let started =
            self.system.pool().run(move || work(&system, &|| is_finished.load(Relaxed)), answer);
        jobs.away.update(|away| away + usize::from(started.is_ok()));
        started.inspect_err(|_| drop(jobs.requests.borrow_mut().remove(key)))
    }

    fn answer(&self, key: usize, outcome: Option<Outcome>) {
        let Some(jobs) = self.io.jobs.get() else { return };
        self.settle();
        jobs.away.update(|away| away - usize::from(outcome.is_some()));
        let request = jobs.requests.borrow_mut().remove(key);
        let Some(outcome) = outcome.or(request.outcome) else { return };
        drop((request.resource, request.claim));
        self.call(|ctx| match outcome {
            Ok(answer) => request.callback.call(ctx, (Null, answer.into_value(self, ctx)?)),
            Err(failure) => request.callback.call(ctx, (failure.into_error(ctx)?,)),
        });
    }
}
