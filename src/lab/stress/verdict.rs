//! Who won a contest, and at what price.

use std::num::NonZeroUsize;

use serde::Serialize;

use super::plan::Setting;
use super::significance::{self, FEWEST_ROUNDS};
use super::trial::Trial;
use crate::view::units::nanos;

/// The winner gives a figure up if its own is this many times a rival's.
const NOTABLY_WORSE: f64 = 1.1;

/// The outcome for the rows that differ only in their queue.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// How many producers.
    pub producers: usize,
    /// Bytes in a message.
    pub payload: usize,
    /// How long each task spins.
    pub work_ns: u64,
    /// The queues' bound.
    pub capacity: Option<NonZeroUsize>,
    /// What the contest was for.
    pub measure: Measure,
    /// How often each sound queue ran.
    pub rounds: usize,
    /// The queue that beat every other sound one. `None` where the runs cannot tell.
    pub winner: Option<String>,
    /// Where a rival did better than the winner.
    pub gives_up: Vec<Concession>,
    /// The outcome in words, if at least two queues were sound.
    #[serde(skip)]
    pub(super) words: Option<String>,
}

/// A figure by which queues are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Messages a second. It decides a contest without a rate.
    Throughput,
    /// The latency that one message in a hundred exceeds. It decides a contest at a fixed rate,
    /// where all queues carry the same load.
    P99Latency,
    /// The median latency.
    MedianLatency,
    /// Processor time.
    Cpu,
}

/// A figure in which the winner was over a tenth worse than a rival, at the median of its runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Concession {
    /// The figure.
    pub measure: Measure,
    /// The winner's.
    pub winner_ns: u64,
    /// The queue that did best in it.
    pub rival: String,
    /// That queue's.
    pub rival_ns: u64,
}

/// One run's figures, in nanoseconds.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// What decides: the time for a message, or the p99 latency.
    cost: f64,
    median_latency: f64,
    cpu: f64,
}

impl Sample {
    pub(super) fn of(trial: &Trial, setting: Setting) -> Self {
        let latency = |quantile| trial.tally.latency.value_at_quantile(quantile) as f64;
        Self {
            cost: if setting.rate.is_some() { latency(0.99) } else { 1e9 / trial.per_second() },
            median_latency: latency(0.5),
            cpu: trial.cpu.as_nanos() as f64,
        }
    }
}

/// A sound queue's runs, one for each round. There is at least one.
pub(super) struct Score<'a> {
    pub(super) queue: &'a str,
    pub(super) adapter_ns: Option<f64>,
    pub(super) samples: Vec<Sample>,
}

impl Score<'_> {
    pub(super) fn costs(scores: &[Self]) -> Vec<Vec<f64>> {
        scores.iter().map(|score| score.samples.iter().map(|it| it.cost).collect()).collect()
    }

    fn median(&self, figure: Figure) -> f64 {
        median(self.samples.iter().map(figure).collect())
    }
}

type Figure = fn(&Sample) -> f64;

const COST: Figure = |sample| sample.cost;

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The place of the queue with the lowest `figure`, leaving one out.
fn best(scores: &[Score], figure: Figure, except: Option<usize>) -> Option<usize> {
    let places = (0..scores.len()).filter(|&at| Some(at) != except);
    places.min_by(|&a, &b| scores[a].median(figure).total_cmp(&scores[b].median(figure)))
}

fn concessions(scores: &[Score], winner: usize) -> Vec<Concession> {
    let figures: [(_, Figure); 2] =
        [(Measure::MedianLatency, |it| it.median_latency), (Measure::Cpu, |it| it.cpu)];
    let concession = |(measure, figure)| {
        let rival = &scores[best(scores, figure, Some(winner))?];
        let (own, other) = (scores[winner].median(figure), rival.median(figure));
        (own > NOTABLY_WORSE * other).then(|| Concession {
            measure,
            winner_ns: own as u64,
            rival: rival.queue.to_owned(),
            rival_ns: other as u64,
        })
    };
    figures.into_iter().filter_map(concession).collect()
}

impl Measure {
    fn name(self) -> &'static str {
        match self {
            Self::Throughput => "throughput",
            Self::P99Latency => "p99 latency",
            Self::MedianLatency => "median latency",
            Self::Cpu => "CPU time",
        }
    }
}

impl Verdict {
    pub(super) fn new(setting: Setting, scores: &[Score]) -> Self {
        let winner = significance::winner(&Score::costs(scores));
        let mut verdict = Self {
            producers: setting.producers,
            payload: setting.payload,
            work_ns: setting.work.as_nanos() as u64,
            capacity: setting.capacity,
            measure: if setting.rate.is_some() { Measure::P99Latency } else { Measure::Throughput },
            rounds: scores.iter().map(|score| score.samples.len()).min().unwrap_or(0),
            winner: winner.map(|at| scores[at].queue.to_owned()),
            gives_up: winner.map(|at| concessions(scores, at)).unwrap_or_default(),
            words: None,
        };
        let first = winner.or_else(|| best(scores, COST, None));
        let leaders = first.zip(best(scores, COST, first));
        verdict.words = leaders.map(|(first, second)| verdict.say(&scores[first], &scores[second]));
        verdict
    }

    fn say(&self, first: &Score, second: &Score) -> String {
        let (leader, rival, rounds) = (first.queue, second.queue, self.rounds);
        let (own, other, name) = (first.median(COST), second.median(COST), self.measure.name());
        let lead = if self.measure == Measure::Throughput {
            format!("{:.2}× the {name} of {rival}", other / own)
        } else {
            format!("a {name} of {} against {} for {rival}", nanos(own as u64), nanos(other as u64))
        };
        if self.winner.is_none() {
            let why = if rounds < FEWEST_ROUNDS {
                format!(
                    "it takes {FEWEST_ROUNDS} rounds, not {rounds}, to tell that from the noise"
                )
            } else {
                format!("after {rounds} rounds its lead is within the noise")
            };
            return format!("there is no winner: {leader} had {lead}, but {why}.");
        }
        let adapter = second.adapter_ns.filter(|_| self.measure == Measure::Throughput).map(|cost| {
            let weight = if cost >= other - own { ", which is more than the margin" } else { "" };
            format!("\n  Our adapter takes about {cost:.0} of {rival}'s {other:.0} ns for a message{weight}.")
        });
        format!(
            "{leader} won, with {lead}: after {rounds} rounds the margin exceeds the noise.\n  {}{}",
            self.price(),
            adapter.unwrap_or_default()
        )
    }

    fn price(&self) -> String {
        if self.gives_up.is_empty() {
            return "No rival did a tenth better in median latency or CPU time.".to_owned();
        }
        let each =
            self.gives_up.iter().map(|Concession { measure, winner_ns, rival, rival_ns }| {
                let (own, other) = (nanos(*winner_ns), nanos(*rival_ns));
                format!("{} ({own} against {other} for {rival})", measure.name())
            });
        format!("It gives up {}.", each.collect::<Vec<_>>().join(" and "))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::lab::stress::Load;

    fn verdict(rounds: usize, rate: Option<f64>) -> Verdict {
        let score = |(queue, adapter_ns, [cost, median_latency, cpu]): (_, _, [f64; 3])| Score {
            queue,
            adapter_ns,
            samples: vec![Sample { cost, median_latency, cpu }; rounds],
        };
        let scores = [
            ("prompt", None, [90.0, 100.0, 900.0]),
            ("fast", None, [20.0, 700.0, 500.0]),
            ("frugal", Some(12.0), [30.0, 800.0, 480.0]),
        ];
        let (work, load) = (Duration::ZERO, Load::Steady);
        let setting =
            Setting { producers: 4, payload: 32, work, capacity: None, messages: 1, load, rate };
        Verdict::new(setting, &scores.map(score))
    }

    #[test]
    fn a_win_comes_with_its_price_and_the_adapters_share() {
        let verdict = verdict(FEWEST_ROUNDS, None);
        assert_eq!(verdict.winner.as_deref(), Some("fast"));
        assert_eq!(
            verdict.words.unwrap().lines().collect::<Vec<_>>(),
            [
                "fast won, with 1.50× the throughput of frugal: after 9 rounds the margin exceeds the noise.",
                "  It gives up median latency (700 ns against 100 ns for prompt).",
                "  Our adapter takes about 12 of frugal's 30 ns for a message, which is more than the margin.",
            ]
        );
    }

    #[test]
    fn a_few_rounds_name_no_winner_however_wide_the_margin() {
        let verdict = verdict(3, Some(1000.0));
        assert!(verdict.winner.is_none() && verdict.gives_up.is_empty());
        assert!(verdict.words.unwrap().starts_with("there is no winner: fast had a p99 latency"));
    }
}
