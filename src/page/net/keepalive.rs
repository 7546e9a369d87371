//! The 64 KiB that beacons and `keepalive` requests share. Each holds its part until it has been answered.

use std::collections::VecDeque;

use crate::event_loop::{Context, Time};
use crate::protocol::USUAL_LATENCY;

const QUOTA: usize = 64 << 10;

#[derive(Default)]
pub(super) struct KeepaliveQuota {
    held: usize,
    beacons: VecDeque<Beacon>,
}

/// No task delivers a beacon's answer. It counts as answered in any later task, once a response would have come.
struct Beacon {
    bytes: usize,
    task: u64,
    answered: Time,
}

impl KeepaliveQuota {
    /// Returns whether there was room.
    pub fn reserve(&mut self, cx: &Context, bytes: usize) -> bool {
        let is_answered = |it: &mut Beacon| it.task < cx.tasks_run() && it.answered <= cx.now();
        while let Some(beacon) = self.beacons.pop_front_if(is_answered) {
            self.release(beacon.bytes);
        }
        let fits = bytes <= QUOTA - self.held;
        if fits {
            self.held += bytes;
        }
        fits
    }

    pub fn release(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes);
    }

    /// Like `reserve`, and needs no `release`.
    pub fn reserve_for_beacon(&mut self, cx: &Context, bytes: usize) -> bool {
        let fits = self.reserve(cx, bytes);
        if fits && bytes > 0 {
            let (task, answered) = (cx.tasks_run(), cx.now() + USUAL_LATENCY);
            self.beacons.push_back(Beacon { bytes, task, answered });
        }
        fits
    }
}
