//! The queues under one setting: each finds its pacing, and then they run in rounds until one has won.

use std::io;
use std::time::Instant;

use super::plan::Setting;
use super::trial::{self, Trial};
use super::verdict::{Sample, Score, median};
use super::{Contender, Plan, Row, Verdict, significance};
use crate::queue::{Pacing, QueueKind};

/// Queues that this many rounds cannot tell apart are as good as equal.
const MOST_ROUNDS: usize = 40;
/// Each pacing is tried this often, with this many messages at most.
const PILOT_RUNS: usize = 3;
const PILOT_MESSAGES: u64 = 100_000;

/// A queue that takes part, and what is known of it beforehand.
#[derive(Clone, Copy)]
pub(super) struct Entrant<'a> {
    pub(super) queue: &'a Contender,
    pub(super) conforms: bool,
    pub(super) adapter_ns: Option<f64>,
}

/// An entrant's part in one contest.
pub(super) struct Record<'a> {
    pub(super) entrant: Entrant<'a>,
    pub(super) pacing: Pacing,
    pub(super) trials: Vec<Trial>,
}

impl Record<'_> {
    /// `None` for a queue that is broken, since that cannot win.
    fn score(&self, setting: Setting) -> Option<Score<'_>> {
        let Entrant { queue, conforms, adapter_ns } = self.entrant;
        let is_sound = conforms && self.trials.iter().all(Trial::is_sound);
        let samples = self.trials.iter().map(|trial| Sample::of(trial, setting)).collect();
        (is_sound && !self.trials.is_empty()).then(|| Score {
            queue: &queue.name,
            adapter_ns,
            samples,
        })
    }
}

/// Is told the runs that are finished and the queue that runs, and answers whether to go on.
pub(super) type GoOn<'a> = dyn FnMut(usize, &str) -> bool + 'a;

pub(super) struct Contest<'a> {
    plan: &'a Plan,
    setting: Setting,
    records: Vec<Record<'a>>,
}

impl Plan {
    pub(super) fn most_rounds(&self) -> usize {
        if self.budget.is_zero() { self.repeat } else { self.repeat.max(MOST_ROUNDS) }
    }
}

impl<'a> Contest<'a> {
    pub(super) fn new(plan: &'a Plan, setting: Setting, entrants: &[Entrant<'a>]) -> Self {
        let record = |&entrant| Record { entrant, pacing: Pacing::None, trials: Vec::new() };
        Self { plan, setting, records: entrants.iter().map(record).collect() }
    }

    /// Returns `false` if it was called off.
    pub(super) fn play(&mut self, go_on: &mut GoOn) -> io::Result<bool> {
        Ok(self.choose_pacings(go_on)? && self.play_rounds(go_on)?)
    }

    fn choose_pacings(&mut self, go_on: &mut GoOn) -> io::Result<bool> {
        for at in 0..self.records.len() {
            let Entrant { queue, conforms, .. } = self.records[at].entrant;
            if !self.setting.is_flood() || !conforms || queue.kind == Some(QueueKind::Locked) {
                continue;
            }
            // A queue that is entered twice must be the same both times.
            let twin = self.records[..at].iter().find(|it| it.entrant.queue.is_same_as(queue));
            let pacing = match twin {
                Some(twin) => Some(twin.pacing),
                None => self.fastest_pacing(queue, go_on)?,
            };
            let Some(pacing) = pacing else { return Ok(false) };
            self.records[at].pacing = pacing;
        }
        Ok(true)
    }

    /// These runs do not count in the contest, where their luck would favour the queue.
    fn fastest_pacing(&self, queue: &Contender, go_on: &mut GoOn) -> io::Result<Option<Pacing>> {
        let pilot = Setting { messages: self.setting.messages.min(PILOT_MESSAGES), ..self.setting };
        let mut speeds = Pacing::ALL.map(|pacing| (pacing, Vec::new()));
        for _ in 0..PILOT_RUNS {
            for (pacing, speeds) in &mut speeds {
                let go_on = &mut || go_on(0, &queue.name);
                let Some(trial) = trial::run(queue, *pacing, pilot, &self.plan.via, go_on)? else {
                    return Ok(None);
                };
                speeds.push(trial.per_second());
            }
        }
        let medians = speeds.into_iter().map(|(pacing, speeds)| (pacing, median(speeds)));
        Ok(medians.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(pacing, _)| pacing))
    }

    fn play_rounds(&mut self, go_on: &mut GoOn) -> io::Result<bool> {
        let (start, mut order) = (Instant::now(), Vec::from_iter(0..self.records.len()));
        for round in 0..self.plan.most_rounds() {
            if round >= self.plan.repeat && !self.is_open(round, start) {
                break;
            }
            // The test of significance rests on this.
            fastrand::shuffle(&mut order);
            for (turn, &at) in order.iter().enumerate() {
                let Record { entrant: Entrant { queue, .. }, pacing, trials } =
                    &mut self.records[at];
                let go_on = &mut || go_on(round * order.len() + turn, &queue.name);
                let Some(trial) = trial::run(queue, *pacing, self.setting, &self.plan.via, go_on)?
                else {
                    return Ok(false);
                };
                trials.push(trial);
            }
        }
        Ok(true)
    }

    /// Whether the rounds that still fit in the budget could bring a winner.
    fn is_open(&self, rounds: usize, start: Instant) -> bool {
        let affordable = rounds as f64 * self.plan.budget.div_duration_f64(start.elapsed());
        let rounds_left = self.plan.most_rounds().min(affordable as usize).saturating_sub(rounds);
        significance::is_open(&Score::costs(&self.scores()), rounds_left)
    }

    fn scores(&self) -> Vec<Score<'_>> {
        self.records.iter().filter_map(|record| record.score(self.setting)).collect()
    }

    /// A row for each queue that has run, and the verdict on them. `None` if none has.
    pub(super) fn finish(self) -> Option<(Vec<Row>, Verdict)> {
        let verdict = Verdict::new(self.setting, &self.scores());
        let measured = self.records.into_iter().filter(|record| !record.trials.is_empty());
        let rows: Vec<_> = measured.map(|it| Row::new(it, self.setting, &self.plan.via)).collect();
        (!rows.is_empty()).then_some((rows, verdict))
    }
}
