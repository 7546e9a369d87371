//! The part of a loop that other threads can reach.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use slab::Slab;

use super::chooser::Entry;
use super::family::Family;
use super::gate::Gate;
use super::shutdown::Halt;
use super::simulation::{LoopId, Stamp};
use super::{Posted, Work};
use crate::queue::{Inbox, Queue};
use crate::sync::{AtomicU8, Padded};
use crate::trace::{Lane, Priority, Time, What};

/// The bits of the one word that the loop reads after every task.
pub(super) mod flag {
    /// Stop after this task.
    pub(in super::super) const QUIT: u8 = 1;
    /// Stop in the middle of it.
    pub(in super::super) const HALT: u8 = 2;
    /// The queue holds a task that may outrank those that are ready.
    pub(in super::super) const URGENT: u8 = 4;
}

pub(super) struct Shared {
    pub(super) id: LoopId,
    pub(super) inbox: Inbox<Posted>,
    /// Present if the queue is bounded.
    pub(super) gate: Option<Arc<Gate>>,
    pub(super) family: Arc<Family>,
    pub(super) lane: Lane,
    /// Set when the loop starts.
    pub(super) thread: OnceLock<ThreadId>,
    /// Neither traced nor simulated, so a post needs no detail.
    pub(super) is_plain: bool,
    /// It has a locator, so lines of Rust mean nothing to whoever reads its trace.
    pub(super) runs_scripts: AtomicBool,
    pub(super) flags: Padded<AtomicU8>,
    pub(super) quit: OnceLock<QuitRequest>,
    pub(super) halt: OnceLock<Halt>,
    /// The virtual time at which the loop is to quit.
    pub(super) quit_at: AtomicU64,
    pub(super) awaited: parking_lot::Mutex<Slab<Work>>,
    pub(super) awaited_len: AtomicUsize,
}

#[derive(Clone, Copy)]
pub(super) struct QuitRequest {
    /// On the loop's clock.
    pub(super) time: Time,
    /// On the real one, if the request did not come from inside a simulation.
    pub(super) real_time: Option<Time>,
}

impl Shared {
    pub(super) fn adopted_by(
        family: &Arc<Family>,
        name: String,
        queue: Box<dyn Queue<Posted>>,
        start: Time,
    ) -> Arc<Self> {
        let (queue, gate) = Gate::fit(queue);
        family.adopt(start, |id| Self {
            id,
            inbox: Inbox::from_boxed(queue),
            gate,
            family: family.clone(),
            lane: family.tracer.lane(name),
            thread: OnceLock::new(),
            is_plain: !family.tracer.is_on() && family.simulation.is_none(),
            runs_scripts: AtomicBool::new(false),
            flags: Padded::default(),
            quit: OnceLock::new(),
            halt: OnceLock::new(),
            quit_at: AtomicU64::new(u64::MAX),
            awaited: parking_lot::Mutex::default(),
            awaited_len: AtomicUsize::new(0),
        })
    }

    #[inline]
    pub(super) fn has_flag(&self, flags: u8) -> bool {
        self.flags.load(Acquire) & flags != 0
    }

    /// Call after posting, so that the loop finds the task when it sees the flag.
    #[inline]
    pub(super) fn note_priority(&self, priority: Priority) {
        if priority > Priority::Normal {
            self.flags.fetch_or(flag::URGENT, Release);
        }
    }

    /// Call before taking from the queue.
    #[inline]
    pub(super) fn clear_urgent(&self) {
        if self.has_flag(flag::URGENT) {
            self.flags.fetch_and(!flag::URGENT, AcqRel);
        }
    }

    /// Posts tasks that already have their tickets. Those that are refused stay in `tasks`.
    pub(super) fn post_all(&self, tasks: &mut VecDeque<Posted>) {
        let top = tasks.iter().map(|task| task.ticket.priority()).max();
        let first =
            self.family.simulation.as_ref().and_then(|_| tasks.iter().filter_map(stamp_of).min());
        self.inbox.post_all(tasks);
        self.note_priority(top.unwrap_or_default());
        self.note_stamp(first);
        tasks.iter().for_each(|task| self.note_refused(task));
    }

    pub(super) fn note_stamp(&self, stamp: Option<Stamp>) {
        if let (Some(simulation), Some(stamp)) = (&self.family.simulation, stamp) {
            simulation.wake_at(self.id, stamp.time);
        }
    }

    pub(super) fn note_refused(&self, task: &Posted) {
        if let Some(id) = task.ticket.id() {
            self.family.tracer.current_lane().record(self.family.now(), What::Refuse { id });
        }
    }

    /// Makes the loop look at its flags and counters soon.
    pub(super) fn rouse(&self) {
        match &self.family.simulation {
            Some(simulation) => simulation.rouse(self.id),
            None => self.inbox.wake(),
        }
    }

    /// The queue closes before the flag goes up, so a loop that sees the flag sees every task that
    /// was accepted. The bell rings last and is remembered, so the flag cannot be slept through.
    pub(super) fn stop(&self, flags: u8) {
        let simulation = self.family.simulation.as_ref();
        let from_outside = simulation.is_none_or(|simulation| !simulation.is_called_from_a_loop());
        let time = self.family.now();
        let real_time = from_outside.then(|| self.family.epoch.now());
        if self.quit.set(QuitRequest { time, real_time }).is_ok() {
            self.family
                .tracer
                .current_lane()
                .record(time, What::Mark { text: "quit requested".into() });
            if let Some(chooser) = &self.family.chooser {
                chooser.log(Entry::Stop { thread: self.id, at: time });
            }
        }
        self.inbox.queue().close();
        self.flags.fetch_or(flags, Release);
        match simulation {
            Some(simulation) if from_outside => simulation.leave(self.id),
            _ => self.rouse(),
        }
    }

    /// Refuses everything from now on, on behalf of a loop that has ended.
    pub(super) fn seal(&self) {
        self.inbox.queue().close();
        self.flags.fetch_or(flag::QUIT, Release);
    }

    pub(super) fn is_own_thread(&self) -> bool {
        self.thread.get() == Some(&thread::current().id())
    }

    pub(super) fn halt(&self, why: Halt) {
        self.halt.get_or_init(|| why);
        self.stop(flag::QUIT | flag::HALT);
    }

    pub(super) fn quit_time(&self) -> Time {
        Time::from_nanos(self.quit_at.load(Relaxed))
    }
}

pub(super) fn stamp_of(task: &Posted) -> Option<Stamp> {
    task.ticket.detail.as_ref()?.stamp
}
