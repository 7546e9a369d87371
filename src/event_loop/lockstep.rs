//! One virtual clock for several families, which may be in different processes.
//!
//! One loop *leads*, and every message between the families passes through it. Each other family has a [`Follower`],
//! which keeps its loops short of a *limit*. Only one family runs at a time:
//!
//! 1. The leader knows when each follower next has something to do. When its own time reaches the earliest of those, it
//!    works out the first moment at which anything could reach that follower, and sends it that as its limit.
//! 2. The follower's loops run until each is asleep or at the limit, even in the middle of a task. A message that they
//!    send brings the limit forward, since its answer could be back two [hops](cost::HOP) later.
//! 3. The follower answers with the time at which it next has something to do, and the leader goes on.
//!
//! So no message arrives in a loop's past, and real timing never shows.

use std::sync::Arc;

use super::clock::cost;
use super::simulation::Simulation;
use super::{Context, Handle};
use crate::trace::Time;

/// The clock of a family that follows a leader.
#[derive(Clone)]
pub(crate) struct Follower(Arc<Simulation>);

impl Handle {
    /// Present on the virtual clock, for a loop that was built to [join](super::Builder::joining) another family.
    pub(crate) fn follower(&self) -> Option<Follower> {
        self.family().simulation.clone().map(Follower)
    }
}

impl Follower {
    /// Lets the loops run until `limit`. Returns when they next have something to do.
    pub(crate) fn run_until(&self, limit: Time) -> Time {
        self.0.run_until(limit)
    }

    /// Call when a loop sends the leader a message. Returns the time at which that leaves.
    pub(crate) fn note_message(&self) -> Time {
        let now = self.0.now();
        self.0.lower_limit(now + 2 * cost::HOP);
        now
    }
}

impl Context {
    /// For the leader: the earliest time at which it, or a relative, could next do anything. All the answers that are on
    /// their way must be in, as after [`Handle::await_answers`].
    pub(crate) fn next_activity(&self) -> Time {
        if self.scheduler().top_priority().is_some() {
            return self.now();
        }
        let relatives = self.shared().family.simulation.as_ref().map(|it| it.next_wake_of_others());
        let own = [self.scheduler().next_due(), self.sort_arrivals(), relatives];
        own.into_iter().flatten().fold(self.shared().quit_time(), Time::min)
    }
}
