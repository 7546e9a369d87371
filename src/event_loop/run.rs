//! The loop itself.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::chooser::Runs;
use super::clock::cost;
use super::family::Presence;
use super::shutdown::tally;
use super::{
    Builder, ByPriority, Context, Ending, Handle, Next, Policy, Report, Shutdown, ShutdownPolicy,
    Task, Ticket, Work,
};
use crate::trace::{Time, What};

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
        shared.thread.get_or_init(|| std::thread::current().id());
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
        if let Some(chooser) = self.cx.chooser() {
            self.cx.gap(chooser, false);
        }
        self.guarded(|this| {
            while !this.cx.is_quitting() {
                match policy.next(&this.cx) {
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
            while !this.cx.is_quitting() {
                match this.cx.next_task() {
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

    /// When the loop next has something to do without being woken.
    pub fn next_deadline(&self) -> Option<Time> {
        let arrival = self.cx.is_virtual().then(|| self.cx.sort_arrivals()).flatten();
        self.cx.next_due().into_iter().chain(arrival).min()
    }

    /// Quits, and shuts down by the loop's policy.
    pub fn shut_down(self) -> Report {
        self.cx.quit();
        self.shut_down_with(&mut ByPriority)
    }

    #[inline(always)]
    fn run_task(&mut self, policy: &mut impl Policy, Task { job, ticket }: Task) {
        let cx = &self.cx;
        cx.count(|ledger| &mut ledger.ran);
        if let Some(chooser) = cx.chooser() {
            cx.begin_task(chooser, &ticket);
        }
        let mut witness = Witness { cx, ticket, running: &mut self.running };
        if cx.shared().is_plain {
            job.run(cx);
            policy.checkpoint(cx);
        } else {
            run_observed(cx, &mut witness.ticket, || {
                job.run(cx);
                policy.checkpoint(cx);
            });
        }
        witness.task_returned();
        if let Some(chooser) = cx.chooser() {
            cx.gap(chooser, false);
        }
    }

    /// Turns a panic into a quit.
    fn guarded(&mut self, work: impl FnOnce(&mut Self)) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| work(self))) {
            self.panic.get_or_insert_with(|| panic_message(&*payload));
            self.cx.quit();
        }
    }

    fn shut_down_with(mut self, policy: &mut impl Policy) -> Report {
        let was_told = self.cx.is_quitting();
        if let Some(chooser) = self.cx.chooser() {
            self.cx.begin_stretch(chooser, Runs::End, None);
        }
        let (mut passed_over, too_late) = (Vec::new(), self.cx.take_what_comes_too_late());
        if was_told {
            self.cx.record(|| What::Mark { text: "saw the quit flag".into() });
            self.run_last_tasks(policy, &mut passed_over);
        }
        let kept_alive =
            tally(self.cx.shared().awaited.lock().iter().map(|(_, work)| work.clone()));
        too_late.into_iter().for_each(|task| self.cx.refuse(task.ticket));
        let ending = match (self.panic.take(), self.cx.halt_reason()) {
            (Some(message), _) => Ending::Panicked(message),
            (None, Some(why)) => Ending::Halted(why.clone()),
            (None, None) if was_told => Ending::Quit,
            (None, None) => Ending::Finished,
        };
        self.cx.shared().seal();
        let dropped = self.cx.drop_everything(passed_over, policy.abandon(&self.cx));
        self.cx.record(|| What::Mark { text: "loop ended".into() });
        Report {
            ending,
            ledger: *self.cx.0.ledger.borrow(),
            running: self.running.take(),
            kept_alive,
            dropped,
        }
    }

    fn run_last_tasks(&mut self, policy: &mut impl Policy, passed_over: &mut Vec<Task>) {
        let mut done = false;
        // A panic costs only its own task, so that those that block shutdown still run.
        while !done {
            self.guarded(|this| {
                done = true;
                let task = this.cx.next_while_quitting(policy, this.shutdown(), passed_over);
                if let Some(task) = task {
                    done = false;
                    this.cx.renew_grace();
                    this.run_task(policy, task);
                }
            });
        }
        if self.panic.is_none() && !self.cx.is_halted() {
            self.guarded(|this| {
                if let Some(task) = policy.farewell(&this.cx) {
                    this.cx.renew_grace();
                    this.run_task(policy, task);
                }
            });
        }
    }

    fn shutdown(&self) -> Shutdown {
        let chosen = self.cx.shared().family.shutdown;
        if self.panic.is_some() {
            Shutdown { policy: ShutdownPolicy::Immediate, ..chosen }
        } else {
            chosen
        }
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

/// Runs a task that the virtual clock charges for, or that the trace records.
#[inline(never)]
fn run_observed(cx: &Context, ticket: &mut Ticket, work: impl FnOnce()) {
    let charged_work = || {
        cx.spend(cost::TASK);
        work();
    };
    let Some(id) = ticket.id() else { return charged_work() };
    let (ready, delayed) = (cx.ready_len(), cx.0.scheduler.borrow().delayed_len());
    cx.record(|| What::Depth { ready: ready as u32, delayed: delayed as u32 });
    cx.lane().span(id, ticket.take_rule(), || cx.now(), charged_work);
}

/// Notes which task was running when the loop was stopped. Dropping it means a panic.
struct Witness<'a> {
    cx: &'a Context,
    ticket: Ticket,
    running: &'a mut Option<Work>,
}

impl Witness<'_> {
    #[inline]
    fn task_returned(mut self) {
        let began_before_quit = || self.cx.0.grace.get().is_none();
        if self.cx.is_quitting() && (began_before_quit() || self.cx.is_halted()) {
            return;
        }
        drop(self.ticket.detail.take());
        std::mem::forget(self);
    }
}

impl Drop for Witness<'_> {
    #[cold]
    fn drop(&mut self) {
        *self.running = Some(self.ticket.describe());
    }
}

/// [`ByPriority`], for a loop that waits for more where that one would finish.
struct UntilQuit;

impl Policy for UntilQuit {
    #[inline]
    fn next(&mut self, cx: &Context) -> Next {
        cx.next_task().map_or_else(|| Next::Wait(cx.next_due()), Next::Run)
    }
}

/// The text of a caught panic.
pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("a panic without a message").to_owned()
}
