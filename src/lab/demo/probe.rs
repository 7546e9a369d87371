//! How a demo's Rust code gets into the trace.

use std::panic::Location;
use std::thread;
use std::time::{Duration, Instant};

use crate::event_loop::{Builder, EventLoop, Report};
use crate::trace::{Kind, Priority, Sink, Stream, Time, Tracer, What};

/// More than any run has threads.
const LANES_PER_RUN: usize = 16;

/// Records what the calling thread says and does.
#[derive(Clone)]
pub(super) struct Probe {
    pub tracer: Tracer,
    start: Instant,
}

impl Probe {
    /// Probes with different `number`s share no lane or id, so their events fit in one trace.
    pub fn new(number: usize, sink: impl Sink) -> Self {
        let tracer = Tracer::new(sink);
        for _ in 0..number * LANES_PER_RUN {
            tracer.reserve_lane();
        }
        Self { tracer, start: Instant::now() }
    }

    /// The renderer's own loop, traced.
    pub fn event_loop(&self) -> Builder {
        EventLoop::builder().tracer(self.tracer.clone())
    }

    /// Runs a loop until it quits. What this thread logs afterwards stays on the loop's lane.
    pub fn run(&self, event_loop: EventLoop) -> Report {
        let lane = self.tracer.current_lane();
        let report = event_loop.run();
        lane.enter();
        report
    }

    /// Starts a named thread in `scope`.
    pub fn spawn<'scope, R: Send + 'scope>(
        &self,
        scope: &'scope thread::Scope<'scope, '_>,
        name: &str,
        main: impl FnOnce() -> R + Send + 'scope,
    ) -> thread::ScopedJoinHandle<'scope, R> {
        let builder = thread::Builder::new().name(name.into());
        builder.spawn_scoped(scope, main).expect("the system refused a thread")
    }

    /// Prints a line, as `console.log` would.
    #[track_caller]
    pub fn log(&self, line: impl Into<String>) {
        let (text, source) = (line.into() + "\n", Some(Location::caller().into()));
        let what = What::Console { stream: Stream::Stdout, text, source };
        self.tracer.current_lane().record(self.now(), what);
    }

    /// Runs `work` as a task, on a thread that has no event loop to trace it.
    #[track_caller]
    pub fn task<R>(&self, label: &'static str, work: impl FnOnce() -> R) -> R {
        self.span(Kind::Task, label, work)
    }

    /// Makes a call that may block, so that the trace shows where a thread is stuck.
    #[track_caller]
    pub fn blocking<R>(&self, label: &'static str, call: impl FnOnce() -> R) -> R {
        self.span(Kind::Io, label, call)
    }

    /// Like [`task`](Self::task), for work of any kind.
    #[track_caller]
    pub fn span<R>(&self, kind: Kind, label: &'static str, work: impl FnOnce() -> R) -> R {
        let lane = self.tracer.current_lane();
        let (Some(id), Some(to)) = (lane.new_id(), lane.id()) else { return work() };
        let (label, source) = (label.into(), Some(Location::caller().into()));
        let (priority, cause) = (Priority::Normal, lane.running());
        let post = What::Post { id, to, kind, priority, label, source, cause, due: None };
        lane.record(self.now(), post);
        lane.span(id, "".into(), || self.now(), work)
    }

    fn now(&self) -> Time {
        Time::ZERO + self.start.elapsed()
    }
}

/// Stands for work that keeps its thread for a while.
pub(super) fn work_for(millis: u64) {
    thread::sleep(Duration::from_millis(millis));
}
