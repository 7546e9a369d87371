//! What was measured.

use std::num::NonZeroUsize;

use hdrhistogram::Histogram;
use serde::Serialize;

use super::contest::Record;
use super::plan::Setting;
use super::trial::Trial;
use super::{Defect, Load, Verdict, Via};
use crate::ipc::Placement;
use crate::lab::waits::{Percentiles, histogram};
use crate::queue::{Pacing, QueueKind};

/// The points of a latency curve.
pub(super) const QUANTILES: [f64; 6] = [0.1, 0.5, 0.9, 0.99, 0.999, 1.0];

/// A plan's rows. It serialises as the JSON of `renderloop stress --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    /// In the order in which they were measured.
    #[serde(rename = "runs")]
    pub rows: Vec<Row>,
    /// One for each group of rows that differ only in their queue, in the same order.
    pub verdicts: Vec<Verdict>,
    /// What the conformance check found. A queue with a defect cannot win, and one that hung or
    /// panicked has no rows.
    pub defects: Vec<Defect>,
    /// The machine's cores.
    pub cores: usize,
    /// `false` if the plan was called off.
    pub complete: bool,
}

/// One queue under one setting. Its figures are those of the run with the median throughput, except
/// for the faults, which are summed over all runs, and the waits, which are pooled.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The queue's name.
    pub queue: String,
    /// How many producers.
    pub producers: usize,
    /// `direct` or `ipc`.
    pub via: &'static str,
    /// `threads` or `processes`.
    pub peers: &'static str,
    /// Bytes in a message.
    pub payload: usize,
    /// How long each task spins.
    pub work_ns: u64,
    /// The queue's bound.
    pub capacity: Option<NonZeroUsize>,
    /// The shape of the traffic.
    pub load: Load,
    /// The intended messages a second.
    pub rate: Option<f64>,
    /// The aids to throughput that it ran with.
    pub pacing: Pacing,
    /// For a built-in channel: what making a queue of it adds to a message, measured on one thread.
    pub adapter_ns: Option<f64>,
    /// How many runs.
    pub repeats: usize,
    /// Messages that the producers sent.
    pub sent: u64,
    /// Messages whose task ran.
    pub received: u64,
    /// Messages whose task never ran.
    pub lost: u64,
    /// Messages that ran more than once.
    pub duplicated: u64,
    /// Messages that ran after a later one of the same producer.
    pub reordered: u64,
    /// Messages run in a second.
    pub per_second: f64,
    /// The same in the slowest run.
    pub per_second_min: f64,
    /// The same in the fastest run.
    pub per_second_max: f64,
    /// From a message's post to the start of its task.
    pub latency_ns: Percentiles,
    /// The same for a task of input priority, posted every 2 ms. `None` in too short a run.
    pub input_wait_ns: Option<Percentiles>,
    /// Posts that found the lock taken, for a queue that can tell.
    pub lock_waits: Option<u64>,
    /// Posts that had to wake the main thread.
    pub wake_ups: u64,
    /// How many messages the main thread took at a time.
    pub mean_batch: f64,
    /// The most tasks that the main thread saw waiting.
    pub peak_depth: u64,
    /// Processor time of all threads and child processes, their start included.
    pub cpu_ns: u64,
    /// Jain's index of the producers' progress when the first was through: 1 is even.
    pub fairness: f64,
    /// Under the UI load: vsyncs in all runs.
    pub frames: Option<u64>,
    /// Those that passed without their frame.
    pub missed_frames: Option<u64>,
    #[serde(skip)]
    pub(super) latency_curve: [u64; QUANTILES.len()],
}

impl Row {
    /// There is at least one trial.
    pub(super) fn new(record: Record, setting: Setting, via: &Via) -> Self {
        let Record { entrant, pacing, mut trials } = record;
        trials.sort_by(|a, b| a.per_second().total_cmp(&b.per_second()));
        let median = &trials[trials.len() / 2];
        let sum = |count: fn(&Trial) -> u64| trials.iter().map(count).sum::<u64>();
        let pool = |of: fn(&Trial) -> &Histogram<u64>| {
            trials.iter().map(of).fold(histogram(), |all, one| all + one)
        };
        let (latency, input_wait) = (pool(|it| &it.tally.latency), pool(|it| &it.tally.input_wait));
        let has_frames = setting.load == Load::Ui;
        Self {
            queue: entrant.queue.name.clone(),
            producers: setting.producers,
            via: if *via == Via::Direct { "direct" } else { "ipc" },
            peers: if matches!(via, Via::Direct | Via::Ipc(Placement::Thread)) {
                "threads"
            } else {
                "processes"
            },
            payload: setting.payload,
            work_ns: setting.work.as_nanos() as u64,
            capacity: setting.capacity,
            load: setting.load,
            rate: setting.rate,
            pacing: if entrant.queue.kind == Some(QueueKind::Locked) {
                Pacing::Both
            } else {
                pacing
            },
            adapter_ns: entrant.adapter_ns,
            repeats: trials.len(),
            sent: median.sent,
            received: median.tally.received,
            lost: sum(Trial::lost),
            duplicated: sum(|it| it.tally.duplicated),
            reordered: sum(|it| it.tally.reordered),
            per_second: median.per_second(),
            per_second_min: trials[0].per_second(),
            per_second_max: trials[trials.len() - 1].per_second(),
            latency_ns: (&latency).into(),
            input_wait_ns: (!input_wait.is_empty()).then(|| (&input_wait).into()),
            lock_waits: median.queue.lock_waits,
            wake_ups: median.queue.wake_ups,
            mean_batch: median.queue.taken as f64 / median.queue.batches.max(1) as f64,
            peak_depth: median.queue.largest_batch.max(median.tally.peak_ready as u64),
            cpu_ns: median.cpu.as_nanos() as u64,
            fairness: median.tally.fairness.unwrap_or(1.0),
            frames: has_frames.then(|| sum(|it| it.tally.frames)),
            missed_frames: has_frames.then(|| sum(|it| it.tally.missed_frames)),
            latency_curve: QUANTILES.map(|it| latency.value_at_quantile(it)),
        }
    }

    /// Whether every message ran once, in order.
    pub fn is_sound(&self) -> bool {
        self.lost + self.duplicated + self.reordered == 0
    }
}

impl Results {
    /// Whether every queue passed the conformance check, and every message of every run ran once, in order.
    pub fn is_sound(&self) -> bool {
        self.defects.is_empty() && self.rows.iter().all(Row::is_sound)
    }
}
