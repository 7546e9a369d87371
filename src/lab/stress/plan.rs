//! What to measure.

use std::num::NonZeroUsize;
use std::time::Duration;
use std::{fmt, io, thread};

use serde::{Deserialize, Serialize};

use super::contest::{Contest, Entrant};
use super::producer::{SAMPLED_FROM, UI_RATE};
use super::{Contender, Defect, Results, adapter};
use crate::event_loop::Posted;
use crate::ipc::Placement;
use crate::platform::process::allow_many_descriptors;
use crate::queue::QueueKind;

const MAX_THREADS: usize = 4096;
const MAX_PEERS: usize = 256;
const MAX_MESSAGES: u64 = u32::MAX as u64;
const MAX_PAYLOAD: usize = 64 << 20;
const MAX_WORK: Duration = Duration::from_secs(1);
const MAX_CAPACITY: usize = 1 << 24;
const MAX_REPEAT: usize = 1000;
/// What may pile up, at worst, in a queue that nothing bounds.
const MAX_PILE_BYTES: u64 = 8 << 30;

/// Without a number of messages, a run has this many, or as many as fit in `USUAL_RUN`.
const USUAL_MESSAGES: u64 = 500_000;
const USUAL_RUN: Duration = Duration::from_millis(150);
/// Missed frames are rare, so the UI load needs longer to show them.
const USUAL_UI_RUN: Duration = Duration::from_millis(500);
const USUAL_BYTES: u64 = 128 << 20;

/// How messages reach the queue.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Via {
    /// Each producer is a thread that posts.
    #[default]
    Direct,
    /// Each producer is a peer, and the IO thread posts. For processes, see [`PEERS`](crate::lab::PEERS).
    Ipc(Placement),
}

/// The shape of the traffic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Load {
    /// Equal tasks, evenly spaced or as fast as they go.
    #[default]
    Steady,
    /// Bursts of tasks with mixed costs, beside a frame at 60 Hz.
    Ui,
}

/// A sweep: every combination of its lists is a row.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The built-in five by default.
    pub queues: Vec<Contender>,
    /// 1, 4 and 16 by default.
    pub producers: Vec<usize>,
    /// Bytes in a message, 32 by default. The first 16 number it and time it, and are always there.
    pub payloads: Vec<usize>,
    /// How long each task spins. Not at all by default.
    pub work: Vec<Duration>,
    /// The queue's bound. None by default.
    pub capacities: Vec<Option<NonZeroUsize>>,
    /// Messages in a run, from all producers together. By default, enough for a fraction of a second.
    pub messages: Option<u64>,
    /// How they travel.
    pub via: Via,
    /// The shape of the traffic.
    pub load: Load,
    /// Messages a second, from all producers together. Latency then counts from the moment at which
    /// a message should have been sent, so that a stall is not hidden.
    pub rate: Option<f64>,
    /// The fewest runs for each row, 3 by default.
    pub repeat: usize,
    /// Until a setting has a winner, its queues run again while they fit in this time. 10 s by
    /// default. With zero, each runs just `repeat` times.
    pub budget: Duration,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            queues: QueueKind::ALL.map(Contender::from).into(),
            producers: vec![1, 4, 16],
            payloads: vec![32],
            work: vec![Duration::ZERO],
            capacities: vec![None],
            messages: None,
            via: Via::Direct,
            load: Load::Steady,
            rate: None,
            repeat: 3,
            budget: Duration::from_secs(10),
        }
    }
}

/// Why there are no results.
#[derive(Debug, thiserror::Error)]
pub enum StressError {
    /// A value of the plan cannot be run.
    #[error("{0}")]
    Impossible(String),
    /// The system refused a thread, a process or a descriptor, or a producer died.
    #[error("cannot run the producers: {0}")]
    Producers(#[from] io::Error),
}

/// How far a plan has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// Runs that are finished, or were not needed.
    pub done: usize,
    /// Runs in all, at most.
    pub total: usize,
    /// The queue that is being measured.
    pub queue: &'a str,
    /// With this many producers.
    pub producers: usize,
}

/// Everything about a row but its queue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Setting {
    pub(super) producers: usize,
    pub(super) payload: usize,
    pub(super) work: Duration,
    pub(super) capacity: Option<NonZeroUsize>,
    pub(super) messages: u64,
    pub(super) load: Load,
    pub(super) rate: Option<f64>,
}

impl Setting {
    /// Whether messages come so fast, and for so long, that the queue's pacing can matter.
    pub(super) fn is_flood(&self) -> bool {
        self.rate.is_none() && self.work.is_zero() && self.messages >= SAMPLED_FROM
    }
}

impl Plan {
    /// Checks that the queues conform, and measures each setting in turn.
    /// `go_on` is called every few milliseconds; once it returns
    /// `false`, the runs that are finished are the result.
    pub fn run(&self, mut go_on: impl FnMut(Progress) -> bool) -> Result<Results, StressError> {
        self.check()?;
        allow_many_descriptors();
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let (entrants, defects) = self.admit_queues()?;
        let mut results =
            Results { rows: Vec::new(), verdicts: Vec::new(), defects, cores, complete: true };
        let (settings, runs_each) = (self.settings(), entrants.len() * self.most_rounds());
        let total = settings.len() * runs_each;
        for (index, setting) in settings.into_iter().enumerate() {
            let mut contest = Contest::new(self, setting, &entrants);
            results.complete = contest.play(&mut |runs, queue| {
                let done = index * runs_each + runs;
                go_on(Progress { done, total, queue, producers: setting.producers })
            })?;
            if let Some((rows, verdict)) = contest.finish() {
                results.rows.extend(rows);
                results.verdicts.push(verdict);
            }
            if !results.complete {
                break;
            }
        }
        Ok(results)
    }

    /// Checks each queue. One that hangs or panics is left out, since it would do so in a run.
    fn admit_queues(&self) -> io::Result<(Vec<Entrant<'_>>, Vec<Defect>)> {
        let (mut entrants, mut all_defects) = (Vec::new(), Vec::new());
        for queue in &self.queues {
            let defects = queue.defects()?;
            if !defects.iter().any(|defect| defect.violation.is_fatal) {
                let adapter_ns = queue.kind.and_then(adapter::cost);
                entrants.push(Entrant { queue, conforms: defects.is_empty(), adapter_ns });
            }
            all_defects.extend(defects);
        }
        Ok((entrants, all_defects))
    }

    fn settings(&self) -> Vec<Setting> {
        let (load, rate) = (self.load, self.rate.or((self.load == Load::Ui).then_some(UI_RATE)));
        let mut settings = Vec::new();
        for &payload in &self.payloads {
            for &work in &self.work {
                let messages =
                    self.messages.unwrap_or_else(|| usual_messages(payload, work, rate, load));
                for &capacity in &self.capacities {
                    let with = |&producers| Setting {
                        producers,
                        payload,
                        work,
                        capacity,
                        messages,
                        load,
                        rate,
                    };
                    settings.extend(self.producers.iter().map(with));
                }
            }
        }
        settings
    }

    /// Says which value cannot be run, if any.
    pub fn check(&self) -> Result<(), StressError> {
        let most_producers = if self.via == Via::Direct { MAX_THREADS } else { MAX_PEERS };
        let settings = self.settings();
        require(!settings.is_empty() && !self.queues.is_empty(), || {
            "a list of values is empty".into()
        })?;
        let repeats_one = |at: usize| settings[..at].contains(&settings[at]);
        require(!(0..settings.len()).any(repeats_one), || {
            "a list has the same value twice".into()
        })?;
        within("repeat", self.repeat, 1, MAX_REPEAT)?;
        let rate = self.rate.unwrap_or(1.0);
        require((0.001..=1e12).contains(&rate), || {
            format!("rate must be from 0.001 to 10^12 a second, not {rate}")
        })?;
        for Setting { producers, payload, work, capacity, messages, .. } in settings {
            within("producers", producers, 1, most_producers)?;
            within("messages", messages, 1, MAX_MESSAGES)?;
            within("payload", payload, 0, MAX_PAYLOAD)?;
            within("work", work, Duration::ZERO, MAX_WORK)?;
            within("capacity", capacity.map_or(1, NonZeroUsize::get), 1, MAX_CAPACITY)?;
            let waiting = match (&self.via, capacity) {
                (Via::Direct, None) => messages,
                (Via::Direct, Some(capacity)) => {
                    messages.min((2 * capacity.get() + producers) as u64)
                }
                (Via::Ipc(_), _) => messages.min(4 * producers as u64),
            };
            require(waiting * (payload + size_of::<Posted>()) as u64 <= MAX_PILE_BYTES, || {
                format!(
                    "{waiting} messages of {payload} bytes could pile up, which is over 8 GiB; send fewer or smaller ones, or set a capacity"
                )
            })?;
        }
        Ok(())
    }
}

fn usual_messages(payload: usize, work: Duration, rate: Option<f64>, load: Load) -> u64 {
    let run = if load == Load::Ui { USUAL_UI_RUN } else { USUAL_RUN };
    let by_work = run.div_duration_f64(work) as u64;
    let by_rate = rate.map_or(u64::MAX, |rate| (rate * run.as_secs_f64()) as u64);
    let by_size = USUAL_BYTES / payload.max(1) as u64;
    USUAL_MESSAGES.min(by_work).min(by_rate).min(by_size).max(16)
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), StressError> {
    if holds { Ok(()) } else { Err(StressError::Impossible(otherwise())) }
}

fn within<T: PartialOrd + fmt::Debug>(
    name: &str,
    value: T,
    least: T,
    most: T,
) -> Result<(), StressError> {
    require(least <= value && value <= most, || {
        format!("{name} must be from {least:?} to {most:?}, not {value:?}")
    })
}
