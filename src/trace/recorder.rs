use std::cell::RefCell;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

#[cfg(feature = "js")]
use super::fork::Uplink;
use super::{Event, Id, LaneId, Text, Time, What};

/// How many lanes another process may open. Ids beyond that would be somebody else's.
#[cfg(feature = "js")]
const LANES_IN_BLOCK: u32 = 1 << 16;

/// Receives a trace's events, from any thread.
pub trait Sink: Send + Sync + 'static {
    /// Takes one event.
    fn record(&self, event: Event);
}

impl<F: Fn(Event) + Send + Sync + 'static> Sink for F {
    fn record(&self, event: Event) {
        self(event);
    }
}

/// A [`Sink`] that keeps everything in memory. Clones share their events.
#[derive(Clone, Debug, Default)]
pub struct Recording(Arc<Mutex<Vec<Event>>>);

impl Recording {
    /// Removes and returns the events so far.
    pub fn take(&self) -> Vec<Event> {
        std::mem::take(&mut self.0.lock())
    }
}

impl Sink for Recording {
    fn record(&self, event: Event) {
        self.0.lock().push(event);
    }
}

/// Hands out the lanes of one trace. The default is off.
#[derive(Clone, Default)]
pub struct Tracer(Option<Arc<Trace>>);

struct Trace {
    sink: Box<dyn Sink>,
    next_lane: AtomicU32,
    wants_lines: AtomicBool,
    /// Present if this process has joined the trace of the script that forked it.
    #[cfg(feature = "js")]
    uplink: std::sync::OnceLock<Arc<Uplink>>,
}

/// The right to add lanes to a trace that is kept elsewhere.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LaneBlock {
    pub(super) first: u32,
    pub(super) wants_lines: bool,
}

#[cfg(feature = "js")]
impl LaneBlock {
    pub(crate) fn ids(self) -> std::ops::Range<LaneId> {
        LaneId(self.first)..LaneId(self.first + LANES_IN_BLOCK)
    }
}

thread_local! {
    static THIS_THREAD: RefCell<Lane> = const { RefCell::new(Lane(None)) };
}

impl Tracer {
    /// A tracer that feeds `sink`.
    pub fn new(sink: impl Sink) -> Self {
        Self::in_block(LaneBlock { first: 1, wants_lines: false }, sink)
    }

    /// A tracer whose `sink` sends each event to be [forwarded](Self::forward) to the trace that `block` is from.
    pub(crate) fn in_block(block: LaneBlock, sink: impl Sink) -> Self {
        Self(Some(Arc::new(Trace {
            sink: Box::new(sink),
            next_lane: block.first.into(),
            wants_lines: block.wants_lines.into(),
            #[cfg(feature = "js")]
            uplink: Default::default(),
        })))
    }

    #[cfg(feature = "js")]
    pub(super) fn with_uplink(self, uplink: Arc<Uplink>) -> Self {
        self.0.as_ref().map(|trace| trace.uplink.get_or_init(|| uplink));
        self
    }

    /// The link to the script that forked this process, if this is its trace.
    #[cfg(feature = "js")]
    pub(crate) fn uplink(&self) -> Option<&Arc<Uplink>> {
        self.0.as_ref()?.uplink.get()
    }

    /// Asks script engines to record statements and calls too. That slows a script down, though
    /// not on the virtual clock.
    #[must_use]
    pub fn with_lines(self) -> Self {
        self.0.iter().for_each(|trace| trace.wants_lines.store(true, Relaxed));
        self
    }

    /// Whether events are recorded.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Opens a lane for a thread of this process.
    pub fn lane(&self, name: impl Into<Text>) -> Lane {
        self.reserve_lane().map_or_else(Lane::default, |id| self.open_lane(id, name.into()))
    }

    /// The calling thread's lane. A thread that has entered none gets one under its own name.
    pub fn current_lane(&self) -> Lane {
        let Some(trace) = &self.0 else { return Lane::default() };
        let entered = THIS_THREAD.with_borrow(Lane::clone);
        if entered.0.as_ref().is_some_and(|lane| Arc::ptr_eq(&lane.trace, trace)) {
            return entered;
        }
        let lane = self.lane(std::thread::current().name().unwrap_or("thread").to_owned());
        lane.enter();
        lane
    }

    /// Sets an id aside for a lane that a peer will open.
    pub(crate) fn reserve_lane(&self) -> Option<LaneId> {
        self.0.as_ref().map(|trace| LaneId(trace.next_lane.fetch_add(1, Relaxed)))
    }

    /// Sets ids aside for a process that opens lanes of its own.
    #[cfg(feature = "js")]
    pub(crate) fn reserve_block(&self) -> Option<LaneBlock> {
        self.0.as_ref().map(|trace| LaneBlock {
            first: trace.next_lane.fetch_add(LANES_IN_BLOCK, Relaxed),
            wants_lines: trace.wants_lines.load(Relaxed),
        })
    }

    pub(crate) fn open_lane(&self, id: LaneId, name: Text) -> Lane {
        let lane = Lane(self.0.clone().map(|trace| {
            Arc::new(OpenLane { trace, id, issued: AtomicU64::new(0), running: AtomicU64::new(0) })
        }));
        lane.record(Time::ZERO, What::Lane { name, pid: std::process::id() });
        lane
    }

    /// Adds an event that a peer recorded.
    pub(crate) fn forward(&self, event: Event) {
        if let Some(trace) = &self.0 {
            trace.sink.record(event);
        }
    }
}

impl fmt::Debug for Tracer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_on() { "Tracer(on)" } else { "Tracer(off)" })
    }
}

/// One thread's part of a trace. The default is off.
#[derive(Clone, Default)]
pub struct Lane(Option<Arc<OpenLane>>);

struct OpenLane {
    trace: Arc<Trace>,
    id: LaneId,
    issued: AtomicU64,
    running: AtomicU64,
}

impl Lane {
    /// Whether events are recorded.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Whether statements and calls are recorded.
    pub fn wants_lines(&self) -> bool {
        self.0.as_ref().is_some_and(|lane| lane.trace.wants_lines.load(Relaxed))
    }

    /// The trace that it is part of.
    #[cfg(feature = "js")]
    pub(crate) fn tracer(&self) -> Tracer {
        Tracer(self.0.as_ref().map(|lane| lane.trace.clone()))
    }

    /// The lane's id, if tracing is on.
    pub fn id(&self) -> Option<LaneId> {
        self.0.as_ref().map(|lane| lane.id)
    }

    /// Makes this the lane on which the calling thread's posts and sends are recorded.
    pub fn enter(&self) {
        THIS_THREAD.set(self.clone());
    }

    /// A fresh id, if tracing is on.
    pub fn new_id(&self) -> Option<Id> {
        let lane = self.0.as_ref()?;
        Id::on(lane.id, lane.issued.fetch_add(1, Relaxed))
    }

    /// The innermost work that is running here: the cause of whatever happens now.
    pub fn running(&self) -> Option<Id> {
        NonZeroU64::new(self.0.as_ref()?.running.load(Relaxed)).map(Id)
    }

    /// Records an event.
    pub fn record(&self, time: Time, what: What) {
        if let Some(lane) = &self.0 {
            lane.trace.sink.record(Event { time, lane: lane.id, what });
        }
    }

    /// Runs `work` between a `Begin` and an `End`, as the cause of what it schedules.
    pub fn span<R>(
        &self,
        id: Id,
        rule: Text,
        now: impl Fn() -> Time,
        work: impl FnOnce() -> R,
    ) -> R {
        self.record(now(), What::Begin { id, rule });
        let _end = EndOnDrop { lane: self, id, now };
        self.caused_by(Some(id), work)
    }

    /// Runs `work` with `cause` as the cause of what it schedules.
    pub fn caused_by<R>(&self, cause: Option<Id>, work: impl FnOnce() -> R) -> R {
        let Some(lane) = &self.0 else { return work() };
        let outer = lane.running.swap(cause.map_or(0, |id| id.0.get()), Relaxed);
        let result = work();
        lane.running.store(outer, Relaxed);
        result
    }
}

/// Closes a span even when its work panics.
struct EndOnDrop<'a, F: Fn() -> Time> {
    lane: &'a Lane,
    id: Id,
    now: F,
}

impl<F: Fn() -> Time> Drop for EndOnDrop<'_, F> {
    fn drop(&mut self) {
        self.lane.record((self.now)(), What::End { id: self.id });
    }
}

impl fmt::Debug for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lane").field(&self.id()).finish()
    }
}
