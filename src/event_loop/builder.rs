//! Making loops: the first of a family, and workers on threads of their own.

use std::rc::Rc;
use std::sync::Arc;
use std::{io, thread};

use super::chooser::{Entry, Origin};
use super::clock::cost;
use super::family::{Family, Presence};
use super::shared::Shared;
use super::{Chooser, Clock, Context, EventLoop, Halt, Handle, Posted, Shutdown};
use crate::queue::{Queue, QueueKind};
use crate::trace::{Time, Tracer};

/// The choices for a loop. Its workers inherit all but the name and the queue.
#[derive(Default)]
#[must_use]
pub struct Builder {
    name: Option<String>,
    clock: Clock,
    chooser: Option<Chooser>,
    queue: Option<Box<dyn Queue<Posted>>>,
    tracer: Tracer,
    shutdown: Shutdown,
    /// Another family's epoch, and the time at which this one starts.
    #[cfg(feature = "js")]
    joins: Option<(super::Epoch, Time)>,
}

impl Builder {
    /// Names the loop's lane in the trace, and its thread if it is spawned. `renderer-main` by default.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Chooses the clock.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// With a chooser, the loop runs on the virtual clock and is delayed as that says.
    #[cfg(feature = "js")]
    pub(crate) fn chooser(self, chooser: Option<Chooser>) -> Self {
        Self { chooser, ..self }
    }

    /// Shares the clock of a family that has this epoch. On the virtual clock, the loop starts at `start` and
    /// [follows](super::lockstep) that family.
    #[cfg(feature = "js")]
    pub(crate) fn joining(self, epoch: super::Epoch, start: Time) -> Self {
        Self { joins: Some((epoch, start)), ..self }
    }

    /// Chooses the queue for posts from other threads, such as a [`QueueKind::build`].
    ///
    /// With a [capacity](Queue::capacity), senders wait so that at most twice as many of their tasks
    /// are accepted and not yet begun, plus one for each sender.
    ///
    /// A bounded queue is for the real clock: on the virtual one, a loop that waited for room in
    /// another's queue would be keeping that loop from its turn.
    pub fn queue(self, queue: Box<dyn Queue<Posted>>) -> Self {
        Self { queue: Some(queue), ..self }
    }

    /// Records what the loop does.
    pub fn tracer(self, tracer: Tracer) -> Self {
        Self { tracer, ..self }
    }

    /// Chooses how the loop stops.
    pub fn shutdown(self, shutdown: Shutdown) -> Self {
        Self { shutdown, ..self }
    }

    /// Makes the loop, for this thread to run.
    pub fn build(self) -> EventLoop {
        EventLoop::start(Rc::new(Presence(self.into_shared().1)))
    }

    /// Makes the loop on a new thread, and gives it to `main` there.
    pub fn spawn<R: Send + 'static>(
        self,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<LoopThread<R>> {
        let (name, shared) = self.into_shared();
        LoopThread::spawn(name, shared, stack_size, main)
    }

    fn into_shared(self) -> (String, Arc<Shared>) {
        let name = self.name.unwrap_or_else(|| "renderer-main".to_owned());
        let (family, start) =
            (Family::new(self.clock, self.chooser, self.tracer, self.shutdown), Time::ZERO);
        #[cfg(feature = "js")]
        let (family, start) = match self.joins {
            Some((epoch, start)) => (family.joining(epoch, start), start),
            None => (family, start),
        };
        let queue = self.queue.unwrap_or_else(|| QueueKind::Locked.build(None));
        (name.clone(), Shared::adopted_by(&Arc::new(family), name, queue, start))
    }
}

impl Context {
    /// Starts a worker: a loop on a new thread that shares this one's clock, trace and shutdown
    /// policy. `main` sets it up and runs it. It accepts posts at once.
    pub fn spawn_loop<R: Send + 'static>(
        &self,
        name: String,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<LoopThread<R>> {
        self.spawn_loop_from(Origin::Machine, name, stack_size, main)
    }

    /// The same for a loop whose start a search need not delay.
    #[cfg(feature = "js")]
    pub(crate) fn spawn_punctual_loop<R: Send + 'static>(
        &self,
        name: String,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<LoopThread<R>> {
        self.spawn_loop_from(Origin::Nowhere, name, stack_size, main)
    }

    fn spawn_loop_from<R: Send + 'static>(
        &self,
        origin: Origin,
        name: String,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<LoopThread<R>> {
        let operation = self.chooser().map(|chooser| self.choose_worker_start(chooser, origin));
        let start = operation.as_ref().map_or(self.now() + cost::THREAD_START, |it| it.arrives);
        let queue = QueueKind::Locked.build(None);
        let shared = Shared::adopted_by(&self.shared().family, name.clone(), queue, start);
        if let Some((chooser, operation)) = self.chooser().zip(operation) {
            chooser.name_loop(shared.id, &name);
            chooser.log(Entry::Spawn { thread: shared.id, at: self.now(), operation });
        }
        LoopThread::spawn(name, shared, stack_size, main)
    }
}

#[cfg(feature = "js")]
impl Handle {
    /// [`Context::spawn_loop`] for any thread, in a run that is not explored. On the virtual clock, it begins at `start`.
    pub(crate) fn spawn_relative<R: Send + 'static>(
        &self,
        name: String,
        start: Time,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<LoopThread<R>> {
        let (queue, start) = (QueueKind::Locked.build(None), start.max(self.now()));
        let shared = Shared::adopted_by(self.family(), name.clone(), queue, start);
        LoopThread::spawn(name, shared, stack_size, main)
    }
}

/// A loop on a thread of its own. Dropping this halts the loop and joins the thread.
#[derive(Debug)]
pub struct LoopThread<R> {
    handle: Handle,
    thread: Option<thread::JoinHandle<R>>,
}

impl<R: Send + 'static> LoopThread<R> {
    fn spawn(
        name: String,
        shared: Arc<Shared>,
        stack_size: usize,
        main: impl FnOnce(EventLoop) -> R + Send + 'static,
    ) -> io::Result<Self> {
        let handle = Handle(shared.clone());
        let presence = Presence(shared);
        let thread = thread::Builder::new().name(name).stack_size(stack_size).spawn(move || {
            let presence = Rc::new(presence);
            main(EventLoop::start(presence.clone()))
        })?;
        Ok(Self { handle, thread: Some(thread) })
    }
}

impl<R> LoopThread<R> {
    /// Posts to the loop, and stops it.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Whether [`join`](Self::join) would return at once.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(thread::JoinHandle::is_finished)
    }

    /// Waits for the thread, whose loop must be ending. Returns `None` if `main` panicked.
    pub fn join(mut self) -> Option<R> {
        self.join_thread()
    }

    /// Lets the thread go on without anybody waiting for it.
    pub fn detach(mut self) {
        self.thread = None;
    }

    fn join_thread(&mut self) -> Option<R> {
        let thread = self.thread.take()?;
        // A loop that joins keeps its turn, so the other must be let out of the simulation.
        let shared = &self.handle.0;
        match shared.family.simulation.as_ref().filter(|it| it.is_called_from_a_loop()) {
            Some(simulation) => simulation.let_out(shared.id, || thread.join().ok()),
            None => thread.join().ok(),
        }
    }
}

impl<R> Drop for LoopThread<R> {
    fn drop(&mut self) {
        if self.thread.is_some() {
            self.handle.halt(Halt::Terminated);
            self.join_thread();
        }
    }
}
