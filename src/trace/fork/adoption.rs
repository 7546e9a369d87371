//! Puts a child's events in the parent's terms: its lanes, ids, names and times.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::MAIN;
use super::wire::Record;
use crate::trace::{Event, Id, LaneId, Location, Text, Time, Tracer, What};

/// The parent's time axis.
pub(crate) enum Axis {
    /// Real time, counted from this reading of the machine's monotonic clock.
    Real { epoch_nanos: u64 },
    /// Virtual time, which does not wait for a child and so has no room for its real times. Each of its events takes
    /// the time at which the parent learns of it. That keeps causes before effects, and the parent's own times as they are.
    Virtual,
}

pub(super) struct Adoption {
    tracer: Tracer,
    pid: u32,
    script: String,
    axis: Axis,
    /// How much later than the parent's the child's clock started.
    head_start: Duration,
    lanes: FxHashMap<LaneId, LaneId>,
    /// The child's main lane, once it is open.
    main: Option<LaneId>,
    /// The task that began last on that lane, and how many works are running there.
    last_task: Option<Id>,
    depth: usize,
    /// The processes that are still being recorded: the child, and its own children.
    processes: Vec<u32>,
}

impl Adoption {
    pub fn new(tracer: Tracer, pid: u32, script: String, axis: Axis) -> Self {
        Self {
            tracer,
            pid,
            script,
            axis,
            head_start: Duration::ZERO,
            lanes: FxHashMap::default(),
            main: None,
            last_task: None,
            depth: 0,
            processes: Vec::new(),
        }
    }

    /// The parent's number for one of the child's lanes.
    pub fn lane(&mut self, lane: LaneId) -> LaneId {
        *self.lanes.entry(lane).or_insert_with(|| self.tracer.reserve_lane().unwrap_or(lane))
    }

    /// Adds a record, which the parent has read at the time `now`, to its trace.
    pub fn take(&mut self, record: Record, now: Time) {
        match (record, &self.axis) {
            (Record::Event(event), _) => self.adopt(event, now),
            (Record::Epoch(start), Axis::Real { epoch_nanos }) => {
                self.head_start = Duration::from_nanos(start.saturating_sub(*epoch_nanos));
            }
            (Record::Epoch(_), Axis::Virtual) => {}
        }
    }

    /// Records that the child's last task has led to `message`, which tells of its exit. Returns whether it could.
    pub fn send_exit(&self, message: Id, now: Time) -> bool {
        self.record(now, What::Send { id: message, label: "exit".into(), cause: self.last_task });
        self.main.is_some()
    }

    /// Records that nothing more will come. The child's own children were heard only through it.
    pub fn end(&mut self, how: &Text, now: Time) {
        for pid in std::mem::take(&mut self.processes) {
            let how = if pid == self.pid { how.clone() } else { "is no longer recorded".into() };
            self.record(now, What::Gone { pid, lanes: None, how });
        }
    }

    fn record(&self, time: Time, what: What) {
        if let Some(lane) = self.main {
            self.tracer.forward(Event { time, lane, what });
        }
    }

    fn adopt(&mut self, Event { time, lane, mut what }: Event, now: Time) {
        let (is_main, lane) = (lane == MAIN, self.lane(lane));
        self.renumber(&mut what);
        self.rename(&mut what);
        self.note(&what, is_main.then_some(lane));
        if let What::Post { due: Some(due), .. } = &mut what {
            *due = self.on_axis(*due, now);
        }
        let opens_lane = matches!(what, What::Lane { .. });
        let time = self.on_axis(time, now);
        self.tracer.forward(Event { time: if opens_lane { Time::ZERO } else { time }, lane, what });
        if opens_lane && matches!(self.axis, Axis::Virtual) {
            self.tracer.forward(Event { time, lane, what: What::Untimed });
        }
    }

    fn on_axis(&self, time: Time, now: Time) -> Time {
        match self.axis {
            Axis::Real { .. } => time + self.head_start,
            Axis::Virtual => now,
        }
    }

    /// Keeps what the child's end will need. `main` is the event's lane, if that is the main one.
    fn note(&mut self, what: &What, main: Option<LaneId>) {
        self.main = self.main.or(main);
        match *what {
            What::Lane { pid, .. } if !self.processes.contains(&pid) => self.processes.push(pid),
            What::Gone { pid, .. } => self.processes.retain(|&other| other != pid),
            What::Begin { id, .. } if main.is_some() => {
                if self.depth == 0 {
                    self.last_task = Some(id);
                }
                self.depth += 1;
            }
            What::End { .. } if main.is_some() => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    fn renumber(&mut self, what: &mut What) {
        if let What::Post { to, .. } = what {
            *to = self.lane(*to);
        }
        for id in what.ids_mut() {
            *id = Id::on(self.lane(id.lane()), id.count()).unwrap_or(*id);
        }
    }

    /// Every process has a `renderer-main`, and each may have an `[eval]` with a text of its own.
    fn rename(&self, what: &mut What) {
        let file = match what {
            What::Lane { name, pid } if *pid == self.pid => {
                return *name = format!("{name} ({})", self.script).into();
            }
            What::Post { source: Some(Location { file, .. }), .. }
            | What::Await { source: Some(Location { file, .. }), .. }
            | What::Console { source: Some(Location { file, .. }), .. }
            | What::Deliver { source: Some(Location { file, .. }) }
            | What::Line(Location { file, .. })
            | What::Source { file, .. } => file,
            _ => return,
        };
        if file.starts_with('[') && file.ends_with(']') {
            *file = format!("{file}@{}", self.pid).into();
        }
    }
}
