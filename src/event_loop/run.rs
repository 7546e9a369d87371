//! The loop itself.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::thread;

use super::chooser::{MAIN_THREAD, Runs};
use super::clock::cost;
use super::family::Presence;
use super::job::Job;
use super::shared::flag;
use super::shutdown::{Dropped, tally};
use super::{
    Builder, ByPriority, Context, Ending, Handle, Next, Policy, Report, Scheduler, Shutdown,
    ShutdownPolicy, Task, Ticket, Work,
};
use crate::trace::{Id, Text, Time, What};

/// Runs tasks on the thread that made it. Dropping it drops the tasks that are left.
pub struct EventLoop {
    cx: Context,
    /// The task that was running when the loop was stopped.
    running: Option<Work>,
    panic: Option<String>,
    _presence: Rc<Presence>,
}

/// Why [`EventLoop::run_until_idle`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// Nothing is ready. Come back when the wake hook is called, or at the deadline.
    Idle {
        /// When a delayed task falls due, on the clock of [`Context::now`].
        deadline: Option<Time>,
    },
    /// The loop was told to quit, or a task panicked. Call [`EventLoop::shut_down`].
    Stopped,
}

impl EventLoop {
    /// A loop on the real clock, with the locked queue and no trace.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Chooses the clock, the queue, the trace and the shutdown policy.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Takes up a loop on this thread, once a simulation gives it its first turn.
    pub(super) fn start(presence: Rc<Presence>) -> Self {
        let shared = presence.0.clone();
        if let Some(simulation) = &shared.family.simulation {
            simulation.wait_for_turn(&shared);
        }
        shared.thread.get_or_init(|| thread::current().id());
        shared.lane.enter();
        let cx = Context::new(Handle(shared));
        if let Some(chooser) = cx.chooser() {
            cx.begin_loop(chooser);
        }
        Self { cx, running: None, panic: None, _presence: presence }
    }

    /// Schedules from this thread.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Posts and quits from other threads.
    pub fn handle(&self) -> Handle {
        self.cx.handle().clone()
    }

    /// Runs until it is told to quit, sleeping whenever there is nothing to do.
    pub fn run(self) -> Report {
        self.run_with(&mut UntilQuit)
    }

    /// Runs until nothing is left that could run, or until it is told to quit.
    pub fn run_to_completion(self) -> Report {
        self.run_with(&mut ByPriority)
    }

    /// Runs in the order that `policy` gives, until that finishes or the loop is told to quit.
    pub fn run_with(mut self, policy: &mut impl Policy) -> Report {
        // A worker's first task follows straight on its start, whose time is already a choice.
        if let Some(chooser) = self.cx.chooser().filter(|_| self.cx.shared().id == MAIN_THREAD) {
            self.cx.end_segment(chooser, false);
        }
        self.guarded(|this| {
            this.cx.scheduler().run_microtasks();
            while !this.cx.is_quitting() {
                match policy.next(this.cx.scheduler()) {
                    Next::Run(task) => this.run_task(policy, task),
                    Next::Wait(deadline) => this.cx.sleep(policy, deadline),
                    Next::Rest if this.cx.rest(policy) => break,
                    Next::Rest => {}
                    Next::Done => break,
                }
            }
        });
        self.shut_down_with(policy)
    }

    /// Runs what is ready and never sleeps, for embedding in another loop. Afterwards, the next
    /// post or quit from another thread calls the [wake hook](Context::set_wake_hook).
    pub fn run_until_idle(&mut self) -> Pause {
        self.guarded(|this| {
            this.cx.scheduler().run_microtasks();
            while !this.cx.is_quitting() {
                match this.cx.scheduler().next_task() {
                    Some(task) => this.run_task(&mut ByPriority, task),
                    None if this.cx.shared().inbox.queue().prepare_to_sleep() => break,
                    None => {}
                }
            }
        });
        if self.cx.is_quitting() {
            Pause::Stopped
        } else {
            Pause::Idle { deadline: self.next_deadline() }
        }
    }

    /// When the loop next has something to do without being woken. Ask again after scheduling
    /// through the [`Context`] from outside a task: that calls no wake hook.
    pub fn next_deadline(&self) -> Option<Time> {
        if self.cx.scheduler().top_priority().is_some() || !self.cx.0.microtasks.borrow().is_empty()
        {
            return Some(self.cx.now());
        }
        let arrival = self.cx.is_virtual().then(|| self.cx.sort_arrivals()).flatten();
        self.cx.scheduler().next_due().into_iter().chain(arrival).min()
    }

    /// Quits, and shuts down by the loop's policy.
    pub fn shut_down(self) -> Report {
        self.cx.quit();
        self.shut_down_with(&mut ByPriority)
    }

    fn run_task<P: Policy>(&mut self, policy: &mut P, Task { job, mut ticket }: Task) {
        let (cx, rule) = (&self.cx, ticket.take_rule());
        cx.chooser().inspect(|chooser| cx.begin_task(chooser, &ticket));
        let returned = observed(cx, ticket.id(), rule, || run_to_checkpoint(cx, policy, job));
        cx.chooser().inspect(|chooser| cx.end_segment(chooser, false));
        if returned.is_err() || cx.is_quitting() {
            self.note_stopped_in(ticket, returned);
        } else if P::IS_BY_PRIORITY && cx.shared().is_plain {
            self.run_flood(policy);
        }
    }

    /// Goes on for as long as the choice is obvious. Unless the flags say that it is urgent,
    /// whatever waits in the queue would line up behind these tasks.
    #[inline(never)]
    fn run_flood(&mut self, policy: &mut impl Policy) {
        let cx = &self.cx.clone();
        let (shared, selector) = (cx.shared(), &cx.0.selector);
        while !shared.has_flag(flag::QUIT | flag::URGENT) {
            let Some(task) = selector.borrow_mut().pop_from_flood() else { return };
            let Task { job, ticket } = task.into();
            let returned = run_to_checkpoint(cx, policy, job);
            if returned.is_err() || shared.has_flag(flag::QUIT) {
                self.note_stopped_in(ticket, returned);
            }
        }
    }

    #[cold]
    fn note_stopped_in(&mut self, ticket: Ticket, returned: thread::Result<()>) {
        let began_before_quit = self.cx.0.grace.get().is_none();
        if began_before_quit || returned.is_err() || self.cx.is_halted() {
            self.running = Some(ticket.describe());
        }
        self.note_panic(returned);
    }

    /// Turns a panic into a quit.
    fn note_panic(&mut self, returned: thread::Result<()>) {
        if let Err(payload) = returned {
            self.panic.get_or_insert_with(|| panic_message(&*payload));
            self.cx.quit();
        }
    }

    /// For a panic outside any task: in a policy, or in a destructor.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        let returned = catch_unwind(AssertUnwindSafe(|| work(self)));
        self.note_panic(returned);
    }

    fn shut_down_with(mut self, policy: &mut impl Policy) -> Report {
        let was_told = self.cx.is_quitting();
        if let Some(chooser) = self.cx.chooser() {
            self.cx.begin_segment(chooser, Runs::End, None);
        }
        let (mut passed_over, too_late) = (Vec::new(), self.cx.take_what_comes_too_late());
        if was_told {
            self.cx.record(|| What::Mark { text: "saw the quit flag".into() });
            self.guarded(|this| this.run_last_tasks(policy, &mut passed_over));
        }
        let kept_alive =
            tally(self.cx.shared().awaited.lock().iter().map(|(_, work)| work.clone()));
        too_late.into_iter().for_each(|task| self.cx.scheduler().refuse(task.ticket));
        self.cx.shared().seal();
        if !was_told {
            // Until the seal, another thread could still have a blocker accepted.
            self.guarded(|this| this.run_blockers(policy, &mut passed_over));
        }
        let (halt, undelivered) = (self.cx.halt_reason().cloned(), self.cx.take_undelivered());
        let mut dropped = Dropped::default();
        self.guarded(|this| {
            dropped = this.cx.drop_everything(passed_over, policy.abandon(this.cx.scheduler()))
        });
        let ending = match (self.panic.take(), halt) {
            (Some(message), _) => Ending::Panicked(message),
            (None, Some(why)) => Ending::Halted(why),
            (None, None) if was_told => Ending::Quit,
            (None, None) => Ending::Finished,
        };
        self.cx.record(|| What::Mark { text: "loop ended".into() });
        Report {
            ending,
            ledger: *self.cx.0.ledger.borrow(),
            running: self.running.take(),
            kept_alive,
            dropped: dropped.all,
            dropped_blockers: dropped.blockers,
            undelivered,
        }
    }

    fn run_last_tasks(&mut self, policy: &mut impl Policy, passed_over: &mut Vec<Task>) {
        let Shutdown { policy: chosen, deadline, .. } = self.cx.shared().family.shutdown;
        while chosen == ShutdownPolicy::Drain
            && self.panic.is_none()
            && let Some(task) = self.cx.next_to_drain(policy, deadline)
        {
            self.run_last_task(policy, task);
        }
        self.run_blockers(policy, passed_over);
        if self.panic.is_none()
            && !self.cx.is_halted()
            && let Some(task) = policy.farewell(self.cx.scheduler())
        {
            self.run_last_task(policy, task);
        }
    }

    fn run_blockers(&mut self, policy: &mut impl Policy, passed_over: &mut Vec<Task>) {
        while let Some(task) = self.cx.next_blocker(passed_over) {
            self.run_last_task(policy, task);
        }
    }

    fn run_last_task(&mut self, policy: &mut impl Policy, task: Task) {
        self.cx.renew_grace();
        self.run_task(policy, task);
    }
}

impl Default for EventLoop {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for EventLoop {
    fn drop(&mut self) {
        self.cx.shared().seal();
        self.cx.drop_everything(Vec::new(), Vec::new());
    }
}

#[inline(always)]
fn run_to_checkpoint(cx: &Context, policy: &mut impl Policy, job: Job) -> thread::Result<()> {
    cx.count(|ledger| &mut ledger.ran);
    catch_unwind(AssertUnwindSafe(|| {
        job.run(cx);
        policy.checkpoint(cx.scheduler());
    }))
}

/// Lets the virtual clock charge for a task, and the trace record it.
#[inline]
fn observed<R>(cx: &Context, id: Option<Id>, rule: Text, task: impl FnOnce() -> R) -> R {
    let charged = || {
        cx.spend(cost::TASK);
        task()
    };
    let Some(id) = id else { return charged() };
    let (ready, delayed) = (cx.scheduler().ready_len(), cx.scheduler().delayed_len());
    cx.record(|| What::Depth { ready: ready as u32, delayed: delayed as u32 });
    cx.lane().span(id, rule, || cx.now(), charged)
}

/// [`ByPriority`], for a loop that waits for more where that one would finish.
struct UntilQuit;

impl Policy for UntilQuit {
    const IS_BY_PRIORITY: bool = true;

    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        scheduler.next_task().map_or_else(|| Next::Wait(scheduler.next_due()), Next::Run)
    }
}

/// The text of a caught panic.
pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic without a message").to_owned()
}
