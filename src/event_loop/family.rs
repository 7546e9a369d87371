//! A main loop and its workers: what they share, and how they learn that all of them are done.
//!
//! A loop with nothing of its own left *rests*: only a message from a relative could give it work.
//! It marks itself before it sleeps, and clears the mark before it next looks in its queue. So when,
//! under the lock, every loop is marked and every queue is empty, no loop runs, none will, and the
//! family is finished. Whoever rests or leaves last sees that, and wakes the others.
//!
//! A family that has joined another can always be given more work from there, so it never finishes. It tells whoever
//! has asked that it is at rest.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Chooser;
use super::clock::{Clock, Epoch};
use super::shared::Shared;
use super::shutdown::Shutdown;
use super::simulation::{LoopId, Simulation};
use crate::trace::{Lane, Time, Tracer};

pub(crate) struct Family {
    pub(crate) epoch: Epoch,
    /// Present on the virtual clock.
    pub(crate) simulation: Option<Arc<Simulation>>,
    /// Present if the virtual clock is explored.
    pub(crate) chooser: Option<Chooser>,
    pub(crate) tracer: Tracer,
    pub(super) shutdown: Shutdown,
    roll: Mutex<Roll>,
}

#[derive(Default)]
struct Roll {
    loops: BTreeMap<LoopId, Relative>,
    born: LoopId,
    finished: bool,
    has_joined_another: bool,
    on_rest: Option<Box<dyn FnOnce() + Send>>,
}

struct Relative {
    shared: Weak<Shared>,
    resting: bool,
}

impl Family {
    pub(super) fn new(
        clock: Clock,
        chooser: Option<Chooser>,
        tracer: Tracer,
        shutdown: Shutdown,
    ) -> Self {
        let simulation = (clock == Clock::Virtual || chooser.is_some()).then(Arc::default);
        Self {
            epoch: Epoch::starting_now(),
            simulation,
            chooser,
            tracer,
            shutdown,
            roll: Mutex::default(),
        }
    }

    /// Puts a family that has no loop yet on another's clock, which stands at `now`.
    #[cfg(feature = "js")]
    pub(super) fn joining(mut self, epoch: Epoch, now: Time) -> Self {
        self.roll.get_mut().has_joined_another = true;
        self.simulation.iter().for_each(|simulation| simulation.lower_limit(now));
        Self { epoch, ..self }
    }

    /// For a family that has joined another: calls `listener` once, on any thread, when all that was posted so far has
    /// run and nothing is left.
    #[cfg(feature = "js")]
    pub(crate) fn when_at_rest(&self, listener: impl FnOnce() + Send + 'static) {
        self.change(|roll| roll.on_rest = Some(Box::new(listener)));
    }

    /// Halts every loop at once, as the death of their process would.
    #[cfg(feature = "lab")]
    pub(crate) fn halt_all(&self) {
        let loops = Vec::from_iter(self.roll.lock().loops.values().map(|it| it.shared.clone()));
        loops.iter().filter_map(Weak::upgrade).for_each(|it| it.halt(super::Halt::Terminated));
    }

    /// The time as any thread sees it.
    #[inline]
    pub(crate) fn now(&self) -> Time {
        self.simulation.as_ref().map_or_else(|| self.epoch.now(), |simulation| simulation.now())
    }

    pub(super) fn adopt(&self, start: Time, make: impl FnOnce(LoopId) -> Shared) -> Arc<Shared> {
        let mut roll = self.roll.lock();
        roll.born += 1;
        let shared = Arc::new(make(roll.born));
        roll.loops.insert(shared.id, Relative { shared: Arc::downgrade(&shared), resting: false });
        drop(roll);
        if let Some(simulation) = &self.simulation {
            simulation.join(&shared, start);
        }
        shared
    }

    /// Marks a loop as resting or not. Returns whether the family is finished.
    pub(super) fn set_resting(&self, id: LoopId, resting: bool) -> bool {
        self.change(|roll| roll.loops.get_mut(&id).map(|me| me.resting = resting))
    }

    pub(super) fn leave(&self, id: LoopId) {
        self.change(|roll| roll.loops.remove(&id));
        if let Some(simulation) = &self.simulation {
            simulation.leave(id);
        }
    }

    fn change<R>(&self, change: impl FnOnce(&mut Roll) -> R) -> bool {
        let mut roll = self.roll.lock();
        change(&mut roll);
        if roll.finished || !roll.loops.values().all(|relative| relative.resting) {
            return roll.finished;
        }
        let loops: Vec<_> = roll.loops.values().filter_map(|it| it.shared.upgrade()).collect();
        let is_at_rest = loops.iter().all(|shared| shared.inbox.queue().is_empty());
        let finished = is_at_rest && !roll.has_joined_another;
        let listener = roll.on_rest.take_if(|_| is_at_rest);
        roll.finished = finished;
        drop(roll);
        listener.into_iter().for_each(|listener| listener());
        if finished {
            loops.iter().for_each(|shared| shared.rouse());
        }
        finished
    }
}

/// A thread's place in its family. It outlasts the loop, so that the thread can still post its last
/// word in its turn, and before the others conclude that nothing more can come.
pub(super) struct Presence(pub(super) Arc<Shared>);

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.family.leave(self.0.id);
        Lane::default().enter();
    }
}
