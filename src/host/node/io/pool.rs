//! libuv's thread pool: four threads that take jobs in order.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

pub(super) const THREADS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

/// A thread starts only when a job would otherwise wait. All are joined when the last loop that used them leaves.
#[derive(Default)]
pub(super) struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    users: usize,
    channel: Option<(Sender<Job>, Receiver<Job>)>,
    threads: Vec<JoinHandle<()>>,
    unfinished: Arc<AtomicUsize>,
}

impl Pool {
    pub fn enter(&self) {
        self.0.lock().users += 1;
    }

    /// The last to leave waits for the jobs that are still queued or running.
    pub fn leave(&self) {
        let mut state = self.0.lock();
        state.users -= 1;
        if state.users > 0 {
            return;
        }
        let State { threads, .. } = std::mem::take(&mut *state);
        drop(state);
        for thread in threads {
            // The panic hook has reported a job that panicked.
            let _ = thread.join();
        }
    }

    pub fn is_idle(&self) -> bool {
        self.0.lock().unfinished.load(Relaxed) == 0
    }

    /// Runs `work`, then gives its result to `answer`. Fails only if not one thread can be started.
    pub fn run<T>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        answer: impl FnOnce(T) + Send + 'static,
    ) -> io::Result<()> {
        let state = &mut *self.0.lock();
        let (sender, receiver) = state.channel.get_or_insert_with(crossbeam_channel::unbounded);
        let started = state.threads.len();
        if started < THREADS && state.unfinished.load(Relaxed) >= started {
            let jobs = receiver.clone();
            let builder = thread::Builder::new().name(format!("pool-{}", started + 1));
            match builder.spawn(move || jobs.iter().for_each(|job| job())) {
                Ok(thread) => state.threads.push(thread),
                Err(error) if started == 0 => return Err(error),
                Err(_) => {}
            }
        }
        let unfinished = state.unfinished.clone();
        unfinished.fetch_add(1, Relaxed);
        let job = move || {
            let result = work();
            // First, so that whoever hears the answer finds this thread free.
            unfinished.fetch_sub(1, Relaxed);
            answer(result);
        };
        sender.send(Box::new(job)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}
