//! What the trials came to, as data and in words.

use std::fmt::Write;
use std::time::Duration;

use hdrhistogram::Histogram;
use humantime::format_duration;
use serde::Serialize;

use super::audit::{Trial, WayOut};
use super::trial::Setting;
use super::{Counts, Fault};
use crate::event_loop::{Shutdown, ShutdownPolicy};
use crate::ipc::Placement;
use crate::lab::contender::Defect;
use crate::lab::waits::{Percentiles, histogram, record};
use crate::view::table::Table;
use crate::view::units::nanos;

/// The typical way out is the median of this many, so that memory does not grow with the trials.
const SAMPLES: usize = 101;

/// A plan's rows. It serialises as the JSON of `renderloop shutdown --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    /// In the order in which they were run.
    #[serde(rename = "runs")]
    pub rows: Vec<Row>,
    /// What the conformance check found wrong with the queues.
    pub defects: Vec<Defect>,
    /// `false` if the plan was called off.
    pub complete: bool,
    /// Whether threads, children and descriptors were counted.
    pub census: bool,
}

/// The trials of one queue, policy and fault. Counts are summed over them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The queue's name.
    pub queue: String,
    /// The policy.
    pub policy: ShutdownPolicy,
    /// The fault.
    pub fault: Fault,
    /// `threads` or `processes`.
    pub peers: &'static str,
    /// The grace.
    pub grace_ns: u64,
    /// The deadline.
    pub deadline_ns: u64,
    /// How many were run. A row ends at its third failure.
    pub trials: u64,
    /// Trials that the watchdog gave up on. They add nothing to the other figures.
    pub hangs: u64,
    /// Threads, children, descriptors, temporary files and tasks that outlived their trial.
    pub leaked: u64,
    /// The ledger.
    #[serde(flatten)]
    pub counts: Counts,
    /// From the quit until every thread is joined and the child is reaped.
    pub quit_latency_ns: Percentiles,
    /// The trials that were not sound.
    pub failures: Vec<Failure>,
    /// Of a typical trial, and of the slowest.
    #[serde(skip)]
    pub(super) ways_out: Option<[WayOut; 2]>,
}

/// A trial that was not sound.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// As the seed of a plan, it makes this the row's first trial.
    pub seed: u64,
    /// What was wrong.
    pub problems: Vec<String>,
}

/// A row in the making.
pub(super) struct Tally {
    trials: u64,
    hangs: u64,
    leaked: u64,
    counts: Counts,
    latencies: Histogram<u64>,
    samples: Vec<WayOut>,
    slowest: Option<WayOut>,
    pub failures: Vec<Failure>,
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            trials: 0,
            hangs: 0,
            leaked: 0,
            counts: Counts::default(),
            latencies: histogram(),
            samples: Vec::new(),
            slowest: None,
            failures: Vec::new(),
        }
    }
}

impl Tally {
    pub fn add(&mut self, seed: u64, trial: Trial) {
        let Trial { counts, is_hung, leaked, latency, way_out, problems } = trial;
        self.trials += 1;
        self.hangs += u64::from(is_hung);
        self.leaked += leaked;
        self.counts += counts;
        latency.inspect(|latency| record(&mut self.latencies, *latency));
        self.samples.extend(way_out.filter(|_| self.samples.len() < SAMPLES));
        self.slowest = self.slowest.into_iter().chain(way_out).max_by_key(|it| it.all_joined);
        if !problems.is_empty() {
            self.failures.push(Failure { seed, problems });
        }
    }

    pub fn into_row(mut self, setting: &Setting) -> Row {
        let Shutdown { policy, grace, deadline } = setting.shutdown;
        self.samples.sort_by_key(|it| it.all_joined);
        Row {
            queue: setting.queue.name.clone(),
            policy,
            fault: setting.fault,
            peers: if setting.peers == Placement::Thread { "threads" } else { "processes" },
            grace_ns: grace.as_nanos() as u64,
            deadline_ns: deadline.as_nanos() as u64,
            trials: self.trials,
            hangs: self.hangs,
            leaked: self.leaked,
            counts: self.counts,
            quit_latency_ns: (&self.latencies).into(),
            failures: self.failures,
            ways_out: self.slowest.map(|slowest| [self.samples[self.samples.len() / 2], slowest]),
        }
    }
}

impl Row {
    /// The command that runs a trial of this row again.
    fn command(&self, seed: u64) -> String {
        let Self { queue, policy, fault, peers, .. } = self;
        let [grace, deadline] = [self.grace_ns, self.deadline_ns]
            .map(|nanos| format_duration(Duration::from_nanos(nanos)).to_string().replace(' ', ""));
        format!(
            "renderloop shutdown --queue {queue} --policy {policy} --fault {fault} --peers {peers} \
             --grace {grace} --deadline {deadline} --seed {seed} --trials 1"
        )
    }
}

impl Results {
    /// Whether every queue passed the conformance check, and no trial hung, leaked, lost a message or broke its policy.
    pub fn is_sound(&self) -> bool {
        self.defects.is_empty() && self.rows.iter().all(|row| row.failures.is_empty())
    }

    /// A line for each row.
    pub fn table(&self) -> Table {
        let each = |cell: fn(&Row) -> String| self.rows.iter().map(cell);
        let count = |cell: fn(&Row) -> u64| self.rows.iter().map(move |row| cell(row).to_string());
        let mut table = Table::default();
        table
            .words("queue", each(|row| row.queue.clone()))
            .words("policy", each(|row| row.policy.to_string()))
            .words("fault", each(|row| row.fault.to_string()))
            .figures("trials", count(|row| row.trials))
            .figures("hangs", count(|row| row.hangs))
            .figures("leaked", count(|row| row.leaked))
            .figures("sent", count(|row| row.counts.sent))
            .figures("ran", count(|row| row.counts.ran))
            .figures("dropped", count(|row| row.counts.dropped))
            .figures("refused", count(|row| row.counts.refused))
            .figures("died", count(|row| row.counts.died_with_peer))
            .figures("quit p50", each(|row| nanos(row.quit_latency_ns.p50)))
            .figures("p99", each(|row| nanos(row.quit_latency_ns.p99)))
            .figures("max", each(|row| nanos(row.quit_latency_ns.max)));
        table
    }

    /// A few lines: that all is well, or else each failure with the command that reruns it.
    pub fn verdict(&self) -> String {
        let mut text: String = self.defects.iter().map(|defect| format!("{defect}\n")).collect();
        for row in &self.rows {
            for Failure { seed, problems } in &row.failures {
                let (problems, command) = (problems.join("; "), row.command(*seed));
                let _ = writeln!(text, "FAILED with seed {seed}: {problems}\n  {command}");
            }
        }
        let sum = |figure: fn(&Row) -> u64| self.rows.iter().map(figure).sum::<u64>();
        if text.is_empty() && !self.rows.is_empty() {
            let (trials, sent) = (sum(|row| row.trials), sum(|row| row.counts.sent));
            text = format!(
                "Trials: {trials}. None hung or leaked, and each of {sent} messages met one fate.\n"
            );
        }
        if !self.census {
            text += "Threads, children and descriptors were not counted.\n";
        }
        if !self.complete {
            text += "Stopped early: only the finished rows are shown.\n";
        }
        text
    }
}
