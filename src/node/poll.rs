//! What the poll phase runs, and in which order.
//!
//! 1. Wake-ups. They call no script: each marks a port that another thread has posted to, or hands a socket a packet.
//! 2. Sockets, and file calls that the loop made itself.
//! 3. What other threads have finished: pool jobs and workers, then signals.
//! 4. The ports, in [their order](super::port_order).
//!
//! The first three are what was there when the phase began. But libuv looks at a port only when it comes to it, so
//! after each callback the new wake-ups are taken too.

use std::collections::VecDeque;

use super::Node;
use super::phases::Phase;
use super::port_order::Shortcut;
use crate::event_loop::chooser::{Sees, Step};
use crate::event_loop::{Priority, Task, Time};

/// The priority of wake-ups, and of no other task on Node.
pub(super) const WAKE_UPS: Priority = Priority::High;

/// Two threads that answer each other must not keep one poll phase going for ever.
const MOST_LOOKS: u32 = 1000;

const LOOK_AT_PORTS: Step =
    Step { is_counted_apart: true, ..Step::new("the loop looks for more messages", Sees::Time) };

#[derive(Default)]
pub(super) struct Poll {
    wake_ups: VecDeque<Task>,
    /// How many of those run in this phase.
    due_wake_ups: usize,
    is_running_wake_up: bool,
    /// The sockets are gathered once the first wake-ups have run.
    owes_sockets: bool,
    sockets: VecDeque<Task>,
    /// How many other tasks from other threads run in this phase.
    arrivals: usize,
    /// None, if the phase began with nothing but sockets: libuv then does not come to the ports.
    looks_left: u32,
    /// When the last task ended, if poll is to take the wake-ups that had come by then.
    looks_at: Option<Time>,
}

impl Poll {
    /// Takes what is ready, and says whether anything is.
    #[inline]
    pub fn begin(&mut self, node: &Node) -> bool {
        let scheduler = node.cx.scheduler();
        scheduler.admit();
        self.due_wake_ups = self.take_wake_ups(node);
        self.arrivals = if scheduler.top_priority().is_some() { scheduler.ready_len() } else { 0 };
        self.owes_sockets = self.due_wake_ups > 0;
        if !self.owes_sockets {
            self.gather_sockets(node);
        }
        let is_woken =
            self.due_wake_ups + self.arrivals > 0 || node.phases.ports.borrow().has_woken();
        self.looks_left = if is_woken { MOST_LOOKS } else { 0 };
        is_woken || !self.sockets.is_empty()
    }

    /// The next task that comes before the ports.
    pub fn next(&mut self, node: &Node) -> Option<Task> {
        if let Some(time) = self.looks_at.take() {
            node.cx.scheduler().admit_arrivals_until(time);
            self.due_wake_ups = self.take_wake_ups(node);
        }
        self.is_running_wake_up = self.due_wake_ups > 0;
        if self.is_running_wake_up {
            self.due_wake_ups -= 1;
            let is_last = self.due_wake_ups + self.sockets.len() + self.arrivals == 0
                && !(self.owes_sockets
                    && (node.may_have_ready_socket() || node.phases.has(Phase::Poll)));
            node.phases.ports.borrow_mut().shortcut =
                if is_last { Shortcut::Offered } else { Shortcut::Barred };
            let mut task = self.wake_ups.pop_front()?;
            task.ticket.because(|| "poll first takes what has woken it");
            return Some(task);
        }
        if std::mem::take(&mut self.owes_sockets) {
            self.gather_sockets(node);
        }
        if let Some(task) = self.sockets.pop_front() {
            return Some(task);
        }
        self.arrivals = self.arrivals.checked_sub(1)?;
        // A task may have lined up later ones, which would be popped first.
        self.take_wake_ups(node);
        let mut task = node.cx.scheduler().pop(Priority::BestEffort)?;
        task.ticket
            .because(|| "poll runs what other threads have finished or sent, in order of arrival");
        Some(task)
    }

    /// Call after each task of the phase. Returns whether poll now looks for new wake-ups.
    pub fn look_again(&mut self, node: &Node) -> bool {
        if self.is_running_wake_up {
            if node.phases.ports.borrow().shortcut != Shortcut::Taken {
                return false;
            }
            self.owes_sockets = false;
        }
        if self.looks_left == 0 || !node.has_other_threads() {
            return false;
        }
        self.looks_left -= 1;
        node.cx.pause_before(LOOK_AT_PORTS);
        self.looks_at = Some(node.cx.now());
        true
    }

    pub fn has_more_after_wake_up(&self, node: &Node) -> bool {
        self.is_running_wake_up
            && (self.due_wake_ups + self.arrivals > 0
                || node.phases.ports.borrow().has_woken_ahead())
    }

    pub fn has_sockets_left(&self) -> bool {
        !self.sockets.is_empty()
    }

    pub fn abandon(&mut self) -> impl Iterator<Item = Task> {
        self.wake_ups.drain(..).chain(self.sockets.drain(..))
    }

    /// Returns how many wait now.
    #[inline]
    fn take_wake_ups(&mut self, node: &Node) -> usize {
        let scheduler = node.cx.scheduler();
        while scheduler.top_priority() >= Some(WAKE_UPS) {
            self.wake_ups.extend(scheduler.pop(WAKE_UPS));
        }
        self.wake_ups.len()
    }

    fn gather_sockets(&mut self, node: &Node) {
        node.gather_sockets(&mut self.sockets);
        node.phases.take(Phase::Poll, &mut self.sockets);
    }
}
