//! A loop's queues, as its policy and its host see them.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::chooser::{Chooser, Entry};
use super::delay::LEEWAY;
use super::selector::Selector;
use super::shared::flag;
use super::{Context, Next, Spec, Task, TaskId, Ticket};
use crate::trace::{Kind, Location, Priority, Time, What};

/// What a [`Policy`](super::Policy) is made of: it lines tasks up, looks at the queues, and takes the next task.
///
/// It also lets a host keep queues of its own, by way of [`Ticket`]s. An ordinary task needs none of this, and has its
/// [`Context`].
#[derive(Clone, Copy, Debug)]
pub struct Scheduler<'a>(&'a Context);

impl Context {
    /// For policies, and for hosts with queues of their own.
    #[inline]
    pub fn scheduler(&self) -> Scheduler<'_> {
        Scheduler(self)
    }
}

/// Choosing the next task.
impl<'a> Scheduler<'a> {
    /// The loop as a task sees it.
    #[inline]
    pub fn context(self) -> &'a Context {
        self.0
    }

    /// [`admit`](Self::admit)s what could matter, and [`pop`](Self::pop)s.
    pub fn next_task(self) -> Option<Task> {
        let top = self.top_priority();
        if top.is_none() && !self.0.is_virtual() {
            self.0.shared().inbox.queue().gather();
        }
        // Leaving the queue alone for as long as possible keeps its batches large.
        if top < Some(Priority::Normal)
            || self.0.is_virtual()
            || self.0.shared().has_flag(flag::URGENT)
            || self.next_due().is_some_and(|due| due <= self.0.now())
        {
            self.admit();
        }
        self.pop(Priority::BestEffort)
    }

    /// Lines up what other threads have posted, and behind it the delayed tasks that are due.
    pub fn admit(self) {
        self.admit_arrivals();
        let mut selector = self.0.0.selector.borrow_mut();
        if selector.delayed_len() > 0 {
            selector.promote_due(self.0.now(), |ticket| {
                self.0.record_about(ticket, |id| What::Due { id })
            });
        }
    }

    /// Lines up only what other threads have posted. Unlike [`admit`](Self::admit), it may be called
    /// in the middle of a task without changing any order.
    pub fn admit_arrivals(self) {
        self.admit_arrivals_until(Time::NEVER);
    }

    /// On the virtual clock, leaves out what has arrived since `time`.
    pub(crate) fn admit_arrivals_until(self, time: Time) {
        self.0.shared().clear_urgent();
        let mut selector = self.0.0.selector.borrow_mut();
        if self.0.is_virtual() {
            self.0.sort_arrivals();
            let (mut early, now) = (self.0.0.early.borrow_mut(), self.0.now().min(time));
            while let Some(first) = early.first_entry().filter(|first| first.key().time <= now) {
                selector.push_posted(first.remove());
            }
        } else {
            let mut batch = self.0.0.batch.borrow_mut();
            if let Some(gate) = &self.0.shared().gate {
                gate.shut_unless_empty(&selector);
            }
            self.0.shared().inbox.take(&mut batch);
            if !batch.is_empty() {
                selector.push_batch(&mut batch);
            }
            self.let_senders_in(&selector);
        }
    }

    #[inline]
    fn let_senders_in(self, selector: &Selector) {
        if let Some(gate) = &self.0.shared().gate {
            gate.open_if_room(selector);
        }
    }

    /// Takes the ready task that is next by priority and age, unless its priority is below `floor`.
    #[inline]
    pub fn pop(self, floor: Priority) -> Option<Task> {
        let mut selector = self.0.0.selector.borrow_mut();
        self.let_senders_in(&selector);
        selector.pop(floor)
    }

    /// Takes out of its turn the first ready task of `kind` that another thread posted at
    /// `priority`. It searches that line, so it is for rare promotions.
    pub fn pop_posted(self, priority: Priority, kind: Kind) -> Option<Task> {
        let mut selector = self.0.0.selector.borrow_mut();
        self.let_senders_in(&selector);
        selector.pop_posted(priority, kind)
    }

    /// Whether age alone decides within a priority. By default it does not: once three delayed
    /// tasks have run ahead of a waiting immediate one, that one is forced.
    pub fn set_strictly_by_age(self, strictly: bool) {
        self.0.0.selector.borrow_mut().strictly_by_age = strictly;
    }

    #[cfg(feature = "js")]
    pub(crate) fn is_strictly_by_age(self) -> bool {
        self.0.0.selector.borrow().strictly_by_age
    }

    /// Whether three delayed tasks have run ahead of an immediate one, so that the next may not.
    #[cfg(feature = "js")]
    pub(crate) fn is_forcing(self) -> bool {
        self.0.0.selector.borrow().is_forcing()
    }

    /// Lets one more delayed task go first.
    #[cfg(feature = "js")]
    pub(crate) fn put_off_forcing(self) {
        self.0.0.selector.borrow_mut().put_off_forcing();
    }

    /// Whether a task has neither begun nor been cancelled.
    #[cfg(feature = "js")]
    pub(crate) fn is_waiting(self, id: TaskId) -> bool {
        self.0.0.selector.borrow().contains(id)
    }

    /// The priority of the most urgent ready task.
    #[inline]
    pub fn top_priority(self) -> Option<Priority> {
        self.0.0.selector.borrow().top_priority()
    }

    /// How many tasks are ready.
    pub fn ready_len(self) -> usize {
        self.0.0.selector.borrow().ready_len()
    }

    /// How many delayed tasks are not yet ready.
    pub fn delayed_len(self) -> usize {
        self.0.0.selector.borrow().delayed_len()
    }

    /// When the first delayed task falls due.
    pub fn next_due(self) -> Option<Time> {
        self.0.0.selector.borrow_mut().next_due()
    }

    /// What to do when no task is ready: wait for a delayed task or for whatever keeps the loop
    /// alive, or else rest.
    pub fn idle(self) -> Next {
        match self.next_due() {
            None if !self.0.is_kept_alive() => Next::Rest,
            due => Next::Wait(due),
        }
    }

    /// Sleeps until the loop is woken, or for `timeout`. For [`Policy::block`](super::Policy::block).
    pub fn park(self, timeout: Option<Duration>) {
        self.0.shared().inbox.bell().sleep(timeout);
    }

    /// Runs microtasks until none is left, or the loop is halted.
    #[inline]
    pub fn run_microtasks(self) {
        if !self.0.0.microtasks.borrow().is_empty() {
            self.0.drain_microtasks();
        }
    }
}

/// Tickets, for hosts with queues of their own.
impl Scheduler<'_> {
    /// Announces work that is scheduled now, by the current line.
    #[inline]
    #[track_caller]
    pub fn ticket(self, spec: Spec) -> Ticket {
        self.ticket_from(spec, self.0.locate(), None)
    }

    /// Announces work that `source` scheduled, and that is delayed until `due`.
    #[inline]
    pub fn ticket_from(self, spec: Spec, source: Option<Location>, due: Option<Time>) -> Ticket {
        let mut ticket = Ticket::new(spec, source);
        if let Some(here) = self.0.lane().id() {
            ticket.announce(spec, self.0.lane(), here, self.0.now(), due);
        }
        if let Some(chooser) = self.0.chooser() {
            self.0.log_own_task(chooser, &mut ticket, spec, due);
        }
        ticket
    }

    /// Queues a task that already has its ticket, now or when `due` comes.
    pub fn schedule(self, task: Task, due: Option<Time>) -> TaskId {
        if self.0.is_quitting() {
            self.refuse(task.ticket);
            return TaskId::REFUSED;
        }
        if let Some(due) = due {
            self.0.log(|| Entry::Delayed { due, leeway: Duration::ZERO });
            return self.0.0.selector.borrow_mut().push_delayed(due, false, task);
        }
        // What other threads have already posted goes first.
        self.0.before_queueing(&task.ticket);
        self.admit_arrivals();
        self.0.0.selector.borrow_mut().push_local(task)
    }

    /// Like [`schedule`](Self::schedule), with the leeway that Chromium gives most delayed tasks:
    /// others that are due up to 8 ms later go first, and this one waits for them.
    pub fn schedule_loosely(self, task: Task, due: Time) -> TaskId {
        if self.0.is_quitting() {
            return self.schedule(task, Some(due));
        }
        self.0.log(|| Entry::Delayed { due, leeway: LEEWAY });
        self.0.0.selector.borrow_mut().push_delayed(due, true, task)
    }

    /// Runs part of the current task, such as a microtask or a paint, as a step of its own.
    #[inline]
    pub fn step<R>(self, ticket: Ticket, work: impl FnOnce() -> R) -> R {
        match ticket.detail.and_then(|detail| Some((detail.id?, detail.rule))) {
            Some((id, rule)) => self.0.lane().span(id, rule, || self.0.now(), work),
            None => work(),
        }
    }

    /// Accounts for work that was cancelled.
    pub fn withdraw(self, ticket: Ticket) {
        self.0.count(|ledger| &mut ledger.cancelled);
        self.0.record_about(&ticket, |id| What::Cancel { id });
    }

    /// Accounts for work that came too late, because the loop is quitting.
    pub fn refuse(self, ticket: Ticket) {
        self.0.count(|ledger| &mut ledger.refused);
        self.0.record_about(&ticket, |id| What::Refuse { id });
    }

    /// Lets a script engine say which line is scheduling something. Without a locator, a traced
    /// loop names the calling line of Rust.
    pub fn set_locator(self, locator: impl Fn() -> Option<Location> + 'static) {
        self.0.shared().runs_scripts.store(true, Relaxed);
        if self.0.chooser().is_none_or(Chooser::finds_lines) {
            self.0.0.locator.replace(Some(Rc::new(locator)));
        }
    }
}
