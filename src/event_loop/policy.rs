//! What runs next: the one question on which hosts differ.

use std::time::Duration;

use super::shared::{flag, stamp_of};
use super::{Context, Task, Ticket};
use crate::trace::{Kind, Priority, Time, What};

/// A policy's answer.
#[derive(Debug)]
pub enum Next {
    /// Run this task, then the checkpoint.
    Run(Task),
    /// Sleep until something arrives, or until this time.
    Wait(Option<Time>),
    /// Nothing of this loop's own is left. It finishes once that is so for its whole family: the
    /// main loop and all the workers.
    Rest,
    /// Finish now.
    Done,
}

/// Decides what runs next and when microtasks drain. The loop does everything else.
pub trait Policy {
    /// Promises that [`next`](Self::next) runs whatever [`Context::next_task`] gives, and does
    /// nothing else while a task is ready. The loop then runs a flood without asking for each task.
    const IS_BY_PRIORITY: bool = false;

    /// Chooses. Asked after each task and each sleep, also while the loop drains.
    fn next(&mut self, cx: &Context) -> Next;

    /// Runs at the end of each task, as part of it.
    #[inline]
    fn checkpoint(&mut self, cx: &Context) {
        cx.run_microtasks();
    }

    /// Sleeps for `timeout` at most, and may return early. A policy that has events of its own to
    /// poll for sleeps in its poller, which [`Context::set_wake_hook`] must interrupt, and returns
    /// whether it found any.
    fn block(&mut self, cx: &Context, timeout: Option<Duration>) -> bool {
        cx.park(timeout);
        false
    }

    /// Work for a loop that was told to quit, after the tasks that its shutdown policy runs and
    /// before the rest are dropped: a page's `unload`, say. Not asked after a halt or a panic.
    fn farewell(&mut self, _cx: &Context) -> Option<Task> {
        None
    }

    /// Gives up the work that waits in the policy's own queues, to be reported as dropped.
    fn abandon(&mut self, _cx: &Context) -> Vec<Ticket> {
        Vec::new()
    }
}

/// Chromium's selector: by priority, then by age.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByPriority;

impl Policy for ByPriority {
    const IS_BY_PRIORITY: bool = true;

    fn next(&mut self, cx: &Context) -> Next {
        cx.next_task().map_or_else(|| cx.idle(), Next::Run)
    }
}

/// The parts that policies are made of.
impl Context {
    /// [`admit`](Self::admit)s what could matter, and [`pop`](Self::pop)s.
    pub fn next_task(&self) -> Option<Task> {
        let top = self.top_priority();
        if top.is_none() && !self.is_virtual() {
            self.shared().inbox.queue().gather();
        }
        // Leaving the queue alone for as long as possible keeps its batches large.
        if top < Some(Priority::Normal)
            || self.is_virtual()
            || self.shared().has_flag(flag::URGENT)
            || self.next_due().is_some_and(|due| due <= self.now())
        {
            self.admit();
        }
        self.pop(Priority::BestEffort)
    }

    /// Lines up what other threads have posted, and behind it the delayed tasks that are due.
    pub fn admit(&self) {
        self.admit_arrivals();
        let mut scheduler = self.0.scheduler.borrow_mut();
        if scheduler.delayed_len() > 0 {
            scheduler
                .promote_due(self.now(), |ticket| self.record_about(ticket, |id| What::Due { id }));
        }
    }

    /// Lines up only what other threads have posted. Unlike [`admit`](Self::admit), it may be called
    /// in the middle of a task without changing any order.
    pub fn admit_arrivals(&self) {
        self.shared().clear_urgent();
        let mut scheduler = self.0.scheduler.borrow_mut();
        if self.is_virtual() {
            self.sort_arrivals();
            let (mut early, now) = (self.0.early.borrow_mut(), self.now());
            while let Some(first) = early.first_entry().filter(|first| first.key().time <= now) {
                scheduler.push_posted(first.remove());
            }
        } else {
            let mut batch = self.0.batch.borrow_mut();
            self.shared().inbox.take(&mut batch);
            if !batch.is_empty() {
                scheduler.push_batch(&mut batch);
            }
        }
    }

    /// On the virtual clock, empties the queue into `early`. Returns the first arrival's time.
    pub(super) fn sort_arrivals(&self) -> Option<Time> {
        let (mut batch, mut early) = (self.0.batch.borrow_mut(), self.0.early.borrow_mut());
        self.shared().inbox.take(&mut batch);
        early.extend(batch.drain(..).filter_map(|task| Some((stamp_of(&task)?, task))));
        early.first_key_value().map(|(stamp, _)| stamp.time)
    }

    /// Takes the ready task that is next by priority and age, unless its priority is below `floor`.
    #[inline]
    pub fn pop(&self, floor: Priority) -> Option<Task> {
        self.0.scheduler.borrow_mut().pop(floor)
    }

    /// Takes out of its turn the first ready task of `kind` that another thread posted at
    /// `priority`. It searches that line, so it is for rare promotions.
    pub fn pop_posted(&self, priority: Priority, kind: Kind) -> Option<Task> {
        self.0.scheduler.borrow_mut().pop_posted(priority, kind)
    }

    /// Whether age alone decides within a priority. By default it does not: once three delayed
    /// tasks have run ahead of a waiting immediate one, that one is forced.
    pub fn set_strictly_by_age(&self, strictly: bool) {
        self.0.scheduler.borrow_mut().strictly_by_age = strictly;
    }

    /// The priority of the most urgent ready task.
    #[inline]
    pub fn top_priority(&self) -> Option<Priority> {
        self.0.scheduler.borrow().top_priority()
    }

    /// How many tasks are ready.
    pub fn ready_len(&self) -> usize {
        self.0.scheduler.borrow().ready_len()
    }

    /// How many delayed tasks are not yet ready.
    pub fn delayed_len(&self) -> usize {
        self.0.scheduler.borrow().delayed_len()
    }

    /// When the first delayed task falls due.
    pub fn next_due(&self) -> Option<Time> {
        self.0.scheduler.borrow_mut().next_due()
    }

    /// What to do when no task is ready: wait for a delayed task or for whatever keeps the loop
    /// alive, or else rest.
    pub fn idle(&self) -> Next {
        match self.next_due() {
            None if !self.is_kept_alive() => Next::Rest,
            due => Next::Wait(due),
        }
    }

    /// Sleeps until the loop is woken, or for `timeout`. For [`Policy::block`].
    pub fn park(&self, timeout: Option<Duration>) {
        self.shared().inbox.bell().sleep(timeout);
    }

    /// Calls `hook`, on the waker's thread, whenever the loop must be woken. It should only signal:
    /// post an event to a UI toolkit, say.
    ///
    /// # Panics
    ///
    /// If the loop already has a hook.
    pub fn set_wake_hook(&self, hook: impl Fn() + Send + Sync + 'static) {
        assert!(
            self.shared().inbox.bell().set_hook(Box::new(hook)),
            "the loop already has a wake hook"
        );
    }
}
