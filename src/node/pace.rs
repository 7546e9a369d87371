//! How long Node takes to start its loop, and how long the loop idles.
//!
//! Node spends time between a script's last line and the first turn, and its first printed line or pool job costs it
//! much more. We are much faster, and the virtual clock charges for neither. But the races of a script's top level turn
//! on that time, so it is put back where it decides an order.

use std::cell::Cell;
use std::time::Duration;

use super::Node;
use crate::event_loop::{Context, Time};

/// Enough for a quick file operation to finish, and too little for a 1 ms timer.
const LOOP_START: Duration = Duration::from_micros(400);
/// Enough for that timer too.
const LOOP_START_AFTER_FIRST_USE: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Pace {
    script_end: Cell<Option<Time>>,
    blocked_since: Cell<Time>,
    idle: Cell<Duration>,
}

impl Pace {
    pub fn note_loop_start(&self, cx: &Context) {
        self.script_end.set(Some(cx.now()));
    }

    pub fn note_blocked(&self, cx: &Context) {
        self.blocked_since.set(cx.now());
    }

    pub fn note_awake(&self, cx: &Context) {
        self.idle.update(|idle| idle + (cx.now() - self.blocked_since.get()));
    }

    pub fn loop_start(&self) -> Option<Time> {
        self.script_end.get()
    }

    /// The time spent blocked in poll.
    pub fn idle(&self) -> Duration {
        self.idle.get()
    }
}

impl Node {
    pub(super) fn start_up_cost(&self) -> Duration {
        if self.engine.is_loaded("native:console") || self.io.has_used_the_pool() {
            LOOP_START_AFTER_FIRST_USE
        } else {
            LOOP_START
        }
    }

    /// When the first turn may begin, if something races with it. An explored run has already spent that time.
    pub(super) fn earliest_start(&self) -> Option<Time> {
        let start =
            self.pace.loop_start().filter(|_| self.cx.chooser().is_none())? + self.start_up_cost();
        let has_outside_work = self.cx.is_kept_alive();
        let has_early_timer = self.timers.first_due().is_some_and(|due| due <= start);
        (has_early_timer || has_outside_work && self.immediates.keep_alive()).then_some(start)
    }
}
