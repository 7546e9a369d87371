//! libuv's thread pool: a few threads that take jobs in order.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

const USUAL_THREADS: usize = 4;
const MOST_THREADS: usize = 1024;

type Job = Box<dyn FnOnce() + Send>;

/// A thread starts only when a job would otherwise wait. All are joined when the last loop that used them leaves.
#[derive(Default)]
pub(super) struct Pool {
    state: Mutex<State>,
    wanted_size: Mutex<Option<usize>>,
    size: OnceLock<usize>,
}

#[derive(Default)]
struct State {
    users: usize,
    channel: Option<(Sender<Job>, Receiver<Job>)>,
    threads: Vec<JoinHandle<()>>,
    unfinished: Arc<AtomicUsize>,
}

/// Reads `UV_THREADPOOL_SIZE` as Node does: leading digits count, none or 0 is 1, and a negative number is the most.
fn parse_size(text: &str) -> usize {
    let text = text.trim_start();
    let digits =
        text.strip_prefix(['+', '-']).unwrap_or(text).chars().map_while(|c| c.to_digit(10));
    match digits.fold(0, |size, digit| MOST_THREADS.min(size * 10 + digit as usize)) {
        0 => 1,
        _ if text.starts_with('-') => MOST_THREADS,
        size => size,
    }
}

impl Pool {
    /// Takes a value of `UV_THREADPOOL_SIZE`.
    pub fn set_size(&self, text: &str) {
        *self.wanted_size.lock() = Some(parse_size(text));
    }

    /// How many threads it may have. The first to ask fixes that.
    pub fn size(&self) -> usize {
        *self.size.get_or_init(|| self.wanted_size.lock().unwrap_or(USUAL_THREADS))
    }

    pub fn enter(&self) {
        self.state.lock().users += 1;
    }

    /// The last to leave waits for the jobs that are still queued or running.
    pub fn leave(&self) {
        let mut state = self.state.lock();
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
        self.state.lock().unfinished.load(Relaxed) == 0
    }

    /// Makes sure that it has a thread. Call this before [`run`](Self::run).
    pub fn start(&self) -> io::Result<()> {
        let mut state = self.state.lock();
        if state.threads.is_empty() { state.add_thread() } else { Ok(()) }
    }

    /// Runs `work`, then gives its result to `answer`.
    pub fn run<T>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        answer: impl FnOnce(T) + Send + 'static,
    ) {
        let mut state = self.state.lock();
        let started = state.threads.len();
        if started < self.size() && state.unfinished.load(Relaxed) >= started {
            // If the system has no more threads, the job waits for one of ours.
            let _ = state.add_thread();
        }
        let unfinished = state.unfinished.clone();
        unfinished.fetch_add(1, Relaxed);
        let job = move || {
            let result = work();
            // First, so that whoever hears the answer finds this thread free.
            unfinished.fetch_sub(1, Relaxed);
            answer(result);
        };
        // The state has a receiver, so this cannot fail.
        let _ = state.channel().0.send(Box::new(job));
    }
}

impl State {
    fn channel(&mut self) -> &(Sender<Job>, Receiver<Job>) {
        self.channel.get_or_insert_with(crossbeam_channel::unbounded)
    }

    fn add_thread(&mut self) -> io::Result<()> {
        let jobs = self.channel().1.clone();
        let builder = thread::Builder::new().name(format!("pool-{}", self.threads.len() + 1));
        self.threads.push(builder.spawn(move || jobs.iter().for_each(|job| job()))?);
        Ok(())
    }
}
