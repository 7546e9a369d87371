//! The messages between a parent and a child, as one of the two records them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::trace::{Id, Lane, LaneId, Time, What};

/// One side's count of the messages in each direction.
pub(crate) struct Channel {
    outgoing: Direction,
    incoming: Direction,
}

struct Direction {
    lane: LaneId,
    count: AtomicU64,
}

impl Direction {
    fn next_id(&self) -> Option<Id> {
        Id::on(self.lane, self.count.fetch_add(1, Relaxed) + 1)
    }
}

impl Channel {
    pub(super) fn new(outgoing: LaneId, incoming: LaneId) -> Self {
        let direction = |lane| Direction { lane, count: AtomicU64::new(0) };
        Self { outgoing: direction(outgoing), incoming: direction(incoming) }
    }

    /// Records that the work which runs on `lane` sends the next message. Call this before it leaves.
    pub(crate) fn send(&self, lane: &Lane, now: Time) {
        if let Some(id) = self.outgoing.next_id() {
            lane.record(now, What::Send { id, label: "send".into(), cause: lane.running() });
        }
    }

    /// Records that the next message has arrived, and returns it as the cause of its delivery.
    pub(crate) fn receive(&self, lane: &Lane, now: Time) -> Option<Id> {
        self.incoming.next_id().inspect(|&id| lane.record(now, What::Relay { id }))
    }
}
