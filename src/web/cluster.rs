//! A main loop and all its workers: their threads, and the broadcast channels that they share.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::ports::Broadcasts;
use crate::event_loop::{Context, Ending, EventLoop, Halt, Handle, LoopThread};
use crate::script::THREAD_STACK_SIZE;

/// How many workers may exist at once, nested ones included. Each has a thread and a heap.
pub(crate) const MAX_WORKERS: u32 = 128;

/// Made once for a run, and cloned for each worker.
#[derive(Clone, Default)]
pub(crate) struct Cluster(Arc<Members>);

#[derive(Default)]
struct Members {
    /// What follows the number in a worker's name.
    name_suffix: String,
    workers: AtomicU32,
    ever_reserved: AtomicU64,
    broadcasts: Arc<Broadcasts>,
    bytes_in_flight: Arc<AtomicUsize>,
}

#[derive(Debug, thiserror::Error)]
#[error("too many workers: at most {MAX_WORKERS} can exist at once")]
pub(crate) struct TooManyWorkers;

impl Cluster {
    /// For one of several renderers.
    pub(crate) fn of_site(site: &str) -> Self {
        Self(Arc::new(Members { name_suffix: format!(" ({site})"), ..Members::default() }))
    }

    pub(crate) fn reserve_worker(&self) -> Result<WorkerPlace, TooManyWorkers> {
        let take_one = |count| (count < MAX_WORKERS).then_some(count + 1);
        self.0.workers.try_update(Relaxed, Relaxed, take_one).map_err(|_| TooManyWorkers)?;
        let number = self.0.ever_reserved.fetch_add(1, Relaxed) + 1;
        Ok(WorkerPlace { cluster: self.clone(), number })
    }

    pub(super) fn bytes_in_flight(&self) -> Arc<AtomicUsize> {
        self.0.bytes_in_flight.clone()
    }

    pub(super) fn broadcasts(&self) -> &Arc<Broadcasts> {
        &self.0.broadcasts
    }
}

/// The right to run one worker. It is given back when this is dropped, or when the worker ends.
pub(crate) struct WorkerPlace {
    cluster: Cluster,
    number: u64,
}

impl WorkerPlace {
    /// Counted from 1, and never used again.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// Starts the thread. `main` runs the loop, and says how it ended.
    pub(crate) fn spawn(
        self,
        cx: &Context,
        main: impl FnOnce(EventLoop) -> Ending + Send + 'static,
    ) -> io::Result<LoopThread<()>> {
        let name = format!("worker-{}{}", self.number, self.cluster.0.name_suffix);
        let owner = cx.handle().clone();
        cx.spawn_loop(name, THREAD_STACK_SIZE, move |event_loop| {
            pass_on_failure(main(event_loop), &owner);
            drop(self);
        })
    }
}

/// Limits and a closed stdout concern the whole run, whichever thread meets them.
fn pass_on_failure(ending: Ending, owner: &Handle) {
    match ending {
        Ending::Halted(why @ (Halt::OutOfMemory | Halt::Limit(_) | Halt::OutputClosed)) => {
            owner.halt(why)
        }
        Ending::Panicked(message) => {
            owner.halt(Halt::Limit(format!("a worker panicked: {message}")))
        }
        _ => {}
    }
}

impl Drop for WorkerPlace {
    fn drop(&mut self) {
        self.cluster.0.workers.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_refused_at_the_limit_until_one_is_given_back() {
        let cluster = Cluster::default();
        let mut places: Vec<_> =
            (0..MAX_WORKERS).map(|_| cluster.reserve_worker().unwrap()).collect();
        assert!(cluster.reserve_worker().is_err());
        places.pop();
        assert_eq!(cluster.reserve_worker().unwrap().number(), u64::from(MAX_WORKERS) + 1);
    }
}
