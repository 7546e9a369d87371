//! What was measured, as data and in words.

use std::num::NonZeroUsize;
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

use super::plan::Setting;
use super::tally::histogram;
use super::trial::Trial;
use super::{Load, Via};
use crate::ipc::Placement;
use crate::view::table::Table;
use crate::view::units;

/// The points of a latency curve.
pub(super) const QUANTILES: [f64; 6] = [0.1, 0.5, 0.9, 0.99, 0.999, 1.0];

/// A plan's rows. It serialises as the JSON of `renderloop stress --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    /// In the order in which they were measured.
    #[serde(rename = "runs")]
    pub rows: Vec<Row>,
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
    /// In the best run and the worst.
    #[serde(skip)]
    latency_p99_range: (u64, u64),
}

/// A distribution of waits, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Percentiles {
    /// The median.
    pub p50: u64,
    /// One in a hundred waited longer.
    pub p99: u64,
    /// One in a thousand waited longer.
    pub p999: u64,
    /// The longest.
    pub max: u64,
}

impl From<&Histogram<u64>> for Percentiles {
    fn from(histogram: &Histogram<u64>) -> Self {
        let [p50, p99, p999, max] =
            [0.5, 0.99, 0.999, 1.0].map(|it| histogram.value_at_quantile(it));
        Self { p50, p99, p999, max }
    }
}

impl Trial {
    fn per_second(&self) -> f64 {
        self.tally.received as f64 / self.elapsed.as_secs_f64().max(1e-9)
    }
}

impl Row {
    /// There is at least one trial.
    pub(super) fn new(queue: &str, setting: Setting, via: &Via, mut trials: Vec<Trial>) -> Self {
        trials.sort_by(|a, b| a.per_second().total_cmp(&b.per_second()));
        let median = &trials[trials.len() / 2];
        let sum = |count: fn(&Trial) -> u64| trials.iter().map(count).sum::<u64>();
        let pool = |of: fn(&Trial) -> &Histogram<u64>| {
            trials.iter().map(of).fold(histogram(), |all, one| all + one)
        };
        let (latency, input_wait) = (pool(|it| &it.tally.latency), pool(|it| &it.tally.input_wait));
        let p99s = trials.iter().map(|it| it.tally.latency.value_at_quantile(0.99));
        let has_frames = setting.load == Load::Ui;
        Self {
            queue: queue.to_owned(),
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
            repeats: trials.len(),
            sent: median.sent,
            received: median.tally.received,
            lost: sum(|it| (it.sent + it.tally.duplicated).saturating_sub(it.tally.received)),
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
            latency_p99_range: (p99s.clone().min().unwrap_or(0), p99s.max().unwrap_or(0)),
            latency_curve: QUANTILES.map(|it| latency.value_at_quantile(it)),
        }
    }

    /// Whether every message ran once, in order.
    pub fn is_sound(&self) -> bool {
        self.lost + self.duplicated + self.reordered == 0
    }

    /// The setting in words, but for the producers.
    pub(super) fn conditions(&self) -> String {
        let work = if self.work_ns == 0 { "no".to_owned() } else { nanos(self.work_ns) + " of" };
        let capacity = self.capacity.map_or("unbounded".to_owned(), |it| format!("capacity {it}"));
        format!("{} bytes, {work} work, {capacity}", self.payload)
    }

    fn is_rival_of(&self, other: &Self) -> bool {
        self.producers == other.producers && self.conditions() == other.conditions()
    }
}

pub(in crate::lab) fn nanos(nanos: u64) -> String {
    units::duration(Duration::from_nanos(nanos))
}

pub(super) fn producers(count: usize) -> String {
    format!("{count} producer{}", if count == 1 { "" } else { "s" })
}

impl Results {
    /// Whether every message of every run ran once, in order.
    pub fn is_sound(&self) -> bool {
        self.rows.iter().all(Row::is_sound)
    }

    /// The rows that differ only in their queue.
    pub(super) fn contests(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(Row::is_rival_of)
    }

    fn varies<T: PartialEq>(&self, value: impl Fn(&Row) -> T) -> bool {
        self.rows.windows(2).any(|pair| value(&pair[0]) != value(&pair[1]))
    }

    /// The main figures. A setting has a column only if it varies.
    pub fn table(&self) -> Table {
        let each = |cell: fn(&Row) -> String| self.rows.iter().map(cell);
        let mut table = Table::default();
        table.words("queue", each(|row| row.queue.clone()));
        table.figures("producers", each(|row| row.producers.to_string()));
        let settings: [(_, fn(&Row) -> String); 3] = [
            ("bytes", |row| row.payload.to_string()),
            ("work", |row| nanos(row.work_ns)),
            ("capacity", |row| or_dash(row.capacity.map(|it| it.to_string()))),
        ];
        for (heading, cell) in settings.into_iter().filter(|(_, cell)| self.varies(cell)) {
            table.figures(heading, each(cell));
        }
        table
            .figures("msg/s", each(|row| units::count(row.per_second)))
            .figures(
                "spread",
                each(|row| {
                    format!(
                        "±{:.0}%",
                        50.0 * (row.per_second_max - row.per_second_min) / row.per_second.max(1e-9)
                    )
                }),
            )
            .figures("p50", each(|row| nanos(row.latency_ns.p50)))
            .figures("p99", each(|row| nanos(row.latency_ns.p99)))
            .figures("input p99", each(|row| or_dash(row.input_wait_ns.map(|it| nanos(it.p99)))))
            .figures(
                "lock waits",
                each(|row| or_dash(row.lock_waits.map(|it| units::count(it as f64)))),
            )
            .figures("wakes", each(|row| units::count(row.wake_ups as f64)))
            .figures("batch", each(|row| units::count(row.mean_batch)))
            .figures("depth", each(|row| units::count(row.peak_depth as f64)))
            .figures("CPU", each(|row| nanos(row.cpu_ns)))
            .figures("fairness", each(|row| format!("{:.2}", row.fairness)));
        if self.rows.iter().any(|row| row.frames.is_some()) {
            table.figures(
                "missed frames",
                each(|row| {
                    or_dash(
                        row.missed_frames
                            .zip(row.frames)
                            .map(|(missed, all)| format!("{missed} of {all}")),
                    )
                }),
            );
        }
        table
    }

    /// A line for each setting on what won and whether that is more than noise, then the faults and
    /// what else the reader must know.
    pub fn verdict(&self) -> String {
        let name_conditions = self.varies(Row::conditions);
        let winners = self.contests().filter_map(|contest| {
            let conditions = if name_conditions {
                format!(" ({})", contest[0].conditions())
            } else {
                String::new()
            };
            Some(format!(
                "With {}{conditions}, {}.",
                producers(contest[0].producers),
                winner(contest)?
            ))
        });
        let faults = self.rows.iter().filter(|row| !row.is_sound()).map(|row| {
            let Row { queue, lost, duplicated, reordered, .. } = row;
            format!("FAILED: {queue} with {} lost {lost}, duplicated {duplicated} and reordered {reordered} messages.", producers(row.producers))
        });
        let sound = (self.is_sound() && !self.rows.is_empty())
            .then(|| "No message was lost, duplicated or reordered.".to_owned());
        let stopped =
            (!self.complete).then(|| "Stopped early: only the finished rows are shown.".to_owned());
        let lines = winners.chain(self.crowding()).chain(faults).chain(sound).chain(stopped);
        lines.map(|line| line + "\n").collect()
    }

    fn crowding(&self) -> Option<String> {
        let threads = |row: &Row| row.producers + if row.via == "ipc" { 2 } else { 1 };
        let first = self
            .rows
            .iter()
            .filter(|row| threads(row) > self.cores)
            .map(|row| row.producers)
            .min()?;
        Some(format!(
            "From {} up, threads outnumber this machine's {} cores, so those rows also measure the system's scheduler.",
            producers(first),
            self.cores
        ))
    }
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}

/// At a fixed rate all queues carry the same load, so there the contest is for latency.
fn winner(contest: &[Row]) -> Option<String> {
    let mut ranked: Vec<_> = contest.iter().filter(|row| row.is_sound()).collect();
    if contest[0].rate.is_some() {
        ranked.sort_by_key(|row| row.latency_ns.p99);
        let [first, second] = [*ranked.first()?, *ranked.get(1)?];
        let [best, next] = [first, second].map(|row| nanos(row.latency_ns.p99));
        let is_clear = first.latency_p99_range.1 < second.latency_p99_range.0;
        return Some(format!(
            "{} had the lowest p99 latency, {best} against {next} for {}: {}",
            first.queue,
            second.queue,
            margin(first, is_clear)
        ));
    }
    ranked.sort_by(|a, b| b.per_second.total_cmp(&a.per_second));
    let [first, second] = [*ranked.first()?, *ranked.get(1)?];
    let (ratio, is_clear) =
        (first.per_second / second.per_second, first.per_second_min > second.per_second_max);
    Some(format!(
        "{} won, at {ratio:.2}× the throughput of {}: {}",
        first.queue,
        second.queue,
        margin(first, is_clear)
    ))
}

/// A margin is clear when the winner's worst run beat the runner-up's best.
fn margin(winner: &Row, is_clear: bool) -> &'static str {
    match (winner.repeats, is_clear) {
        (1, _) => "one run says nothing about the noise",
        (_, true) => "the margin exceeds the noise",
        (_, false) => "the margin is within the noise",
    }
}
