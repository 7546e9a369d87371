//! Things outside the loop that it is waiting for.

use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::time::Duration;

#[cfg(feature = "js")]
use super::chooser::PoolJob;
use super::chooser::{LoggedTask, Origin, Sequence};
use super::clock::cost;
use super::simulation::Hold;
use super::{Chooser, Context, Handle, Posted, Spec, Work};
use crate::queue::Closed;
use crate::trace::{Id, Location, Time, What};

/// Keeps a loop from finishing, and says why in its report, until it is dropped.
#[derive(Debug)]
#[must_use = "the loop is kept alive only until this is dropped"]
pub struct KeepAlive {
    handle: Handle,
    key: usize,
    id: Option<Id>,
}

impl KeepAlive {
    /// The wait's id in the trace.
    pub fn id(&self) -> Option<Id> {
        self.id
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        let shared = &self.handle.0;
        if let Some(id) = self.id {
            self.handle.tracer().current_lane().record(self.handle.now(), What::Release { id });
        }
        shared.awaited.lock().remove(self.key);
        if shared.awaited_len.fetch_sub(1, AcqRel) == 1 && !shared.is_own_thread() {
            shared.rouse();
        }
    }
}

/// The promise of one task from another thread, such as a pool job's result.
///
/// It keeps the loop alive until that task runs. On the virtual clock, time waits for it.
#[must_use = "the loop is waiting for this"]
pub struct Reply {
    spec: Spec,
    source: Option<Location>,
    alive: KeepAlive,
    hold: Option<Hold>,
    /// In an explored run, which has no hold: when the answer arrives.
    arrival: Option<(Time, LoggedTask)>,
}

impl Reply {
    /// Posts the answer, or hands it back if the loop is quitting.
    pub fn post(self, work: impl FnOnce(&Context) + Send + 'static) -> Result<(), Closed<Posted>> {
        let Self { spec, source, alive, hold, arrival } = self;
        let (handle, cause) = (alive.handle.clone(), alive.id);
        let answer = move |cx: &Context| {
            drop(alive);
            work(cx);
        };
        let stamp = hold.as_ref().map(Hold::stamp);
        let lane = handle.tracer().current_lane();
        handle.submit(lane.caused_by(cause, || match arrival {
            Some(arrival) => handle.prepare_logged(spec, source, arrival, answer),
            None => handle.prepare(spec, source, stamp, answer),
        }))
    }

    /// In an explored run: the job that was `sent` to the pool. Its answer must be posted at once, by the loop itself.
    #[cfg(feature = "js")]
    pub(crate) fn pool_job(&self, sent: Time) -> Option<PoolJob> {
        let (arrives, answer) = self.arrival.as_ref()?;
        Some(PoolJob::new(sent, *arrives, answer))
    }

    /// The loop that waits.
    pub fn handle(&self) -> &Handle {
        &self.alive.handle
    }
}

impl Context {
    /// Keeps the loop from finishing while the result lives. `spec` names the reason.
    #[track_caller]
    pub fn keep_alive(&self, spec: Spec) -> KeepAlive {
        self.keep_alive_from(spec, self.locate())
    }

    /// Like [`keep_alive`](Self::keep_alive), with the line that is responsible.
    pub fn keep_alive_from(&self, spec: Spec, source: Option<Location>) -> KeepAlive {
        let (shared, lane) = (self.shared(), self.lane());
        let id = lane.new_id();
        if let Some(id) = id {
            let (label, source, cause) = (spec.label.into(), source.clone(), lane.running());
            lane.record(self.now(), What::Await { id, label, source, cause });
        }
        if let Some(chooser) = self.chooser() {
            chooser.note_awaited(spec, source.clone());
        }
        let key = shared.awaited.lock().insert(Work { kind: spec.kind, label: spec.label, source });
        shared.awaited_len.fetch_add(1, AcqRel);
        KeepAlive { handle: self.handle().clone(), key, id }
    }

    /// Whether a [`KeepAlive`] or a [`Reply`] is outstanding.
    #[inline]
    pub fn is_kept_alive(&self) -> bool {
        self.shared().awaited_len.load(Acquire) > 0
    }

    /// Expects one task from another thread. On the virtual clock it arrives `latency` from now.
    #[track_caller]
    pub fn expect(&self, spec: Spec, latency: Duration) -> Reply {
        let source = self.locate();
        let (shared, alive) = (self.shared(), self.keep_alive_from(spec, source.clone()));
        let usual = || self.now() + latency.max(cost::HOP);
        let choose = |it: &Chooser| {
            it.choose_arrival(
                shared.id,
                spec,
                (self.now(), usual()),
                (Sequence::Pool(shared.id), Origin::Machine),
            )
        };
        let arrival = self.chooser().map(choose);
        let simulation = shared.family.simulation.as_ref().filter(|_| arrival.is_none());
        Reply { spec, alive, source, hold: simulation.map(|it| it.hold(usual())), arrival }
    }
}
