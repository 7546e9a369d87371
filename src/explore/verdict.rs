//! What an exploration shows, in words and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Bounds, Difference, Exploration, Outcome, Progress};
use crate::trace::units::{counted, duration};

/// How many unsupported things a verdict names.
const MOST_NAMED: usize = 10;

/// The lines with which a verdict begins if its runs met something `unsupported`. The first follows `opening`.
pub(crate) fn name_unsupported(opening: &str, unsupported: &[String]) -> Vec<String> {
    let line = |(index, what)| format!("{}: {what}.", if index == 0 { opening } else { "Also" });
    let mut lines: Vec<_> = unsupported.iter().take(MOST_NAMED).enumerate().map(line).collect();
    if let more @ 1.. = unsupported.len() - lines.len() {
        lines.push(format!("And {more} more."));
    }
    lines
}

fn applying(sentences: impl IntoIterator<Item = (bool, String)>) -> impl Iterator<Item = String> {
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence))
}

impl Outcome {
    /// What it leaves besides its output, as text under each part's name: `document`, `localStorage`, `file out.txt`
    /// and so on.
    pub fn state(&self) -> &BTreeMap<String, String> {
        &self.effects.state
    }

    /// How its stderr and its state differ from those of `usual`.
    pub fn differences_from(&self, usual: &Self) -> Vec<Difference> {
        self.effects.differences_from(&usual.effects)
    }

    /// The index of the first line of stdout on which it differs from `usual`, if there is one.
    pub fn departure_from(&self, usual: &Self) -> Option<usize> {
        let pairs = self.stdout.split_inclusive('\n').zip(usual.stdout.split_inclusive('\n'));
        (self.stdout != usual.stdout)
            .then(|| pairs.take_while(|(ours, theirs)| ours == theirs).count())
    }
}

impl Exploration {
    /// Everything, in the form that `explore --json` prints.
    pub fn to_json(&self) -> String {
        let outcome = |(index, outcome): (usize, &Outcome)| {
            json!({
                "stdout": outcome.stdout,
                "exit": outcome.exit,
                "replay": outcome.token.to_string(),
                "stderr": outcome.stderr,
                "departs_at_line": outcome.departure_from(&self.outcomes[0]).map(|index| index + 1),
                "causes": outcome.causes,
                "usual": index == 0,
                "state": outcome.state(),
                "differences": outcome.differences_from(&self.outcomes[0]),
            })
        };
        let millis = |bound: std::time::Duration| bound.as_secs_f64() * 1e3;
        let bounds = json!({
            "lateness_ms": millis(self.bounds.lateness),
            "latency_ms": millis(self.bounds.latency),
            "network_latency_ms": millis(self.bounds.network_latency),
            "input_latency_ms": millis(self.bounds.input_latency),
            "slowdown": Bounds::SLOWDOWN,
            "speedup": Bounds::SPEEDUP,
            "native_speedup": Bounds::NATIVE_SPEEDUP,
            "spin_ms": millis(self.bounds.spin),
        });
        let all = json!({
            "complete": self.is_complete(),
            "schedules": self.progress.schedules,
            "outcomes": self.outcomes.iter().enumerate().map(outcome).collect::<Value>(),
            "waiting": self.progress.waiting,
            "spot_checks": self.spot_checks,
            "incomplete_because": self.shortcomings(),
            "unsupported": self.unsupported,
            "seconds": self.elapsed.as_secs_f64(),
            "bounds": bounds,
            "reads": self.reads,
            "verdict": self.verdict(),
        });
        format!("{all:#}\n")
    }

    /// What the search shows, and within which bounds, in a few lines.
    pub fn verdict(&self) -> String {
        let Bounds { lateness, latency, network_latency, input_latency, .. } = self.bounds;
        let [lateness, local, network, input] =
            [lateness, latency, network_latency, input_latency].map(duration);
        let bounds = format!(
            "Bounds: a thread runs up to {lateness} late (--lateness) and computes up to {} times as slowly or {} times as fast. Requests \
             vary by {network}, file calls and workers' starts by {local}, and input by {input} (--latency).",
            Bounds::SLOWDOWN,
            Bounds::SPEEDUP
        );
        let mut lines = name_unsupported("Not proved", &self.unsupported);
        lines.extend([self.headline(), self.coverage(), bounds]);
        lines.extend(self.reservations());
        lines.join("\n")
    }

    fn headline(&self) -> String {
        let count = self.outcomes.len();
        let failures = match self.outcomes.iter().filter(|outcome| outcome.exit != 0).count() {
            0 => String::new(),
            failing if failing == count => " The program fails in all of them.".to_owned(),
            failing => format!(" The program fails in {failing} of them."),
        };
        match (&self.outcomes[..], self.is_complete()) {
            _ if !self.unsupported.is_empty() => {
                format!(
                    "{} here, but the real runtime may do otherwise.",
                    counted(count, "outcome")
                )
            }
            ([Outcome { exit: 0, .. }], true) if self.depends_on_seed() => match self.seed {
                Some(seed) => format!(
                    "One outcome: the order is guaranteed for --seed {seed}, within the bounds."
                ),
                None => {
                    "One outcome for one seed, which proves nothing about the others.".to_owned()
                }
            },
            ([Outcome { exit: 0, .. }], true) => {
                "One outcome: the order is guaranteed within the bounds.".to_owned()
            }
            ([Outcome { exit, .. }], true) => {
                format!("The program fails in its only order, with exit code {exit}.")
            }
            ([] | [Outcome { exit: 0, .. }], _) => {
                format!("{} so far, which proves nothing.", counted(count, "outcome"))
            }
            ([Outcome { exit, .. }], false) => {
                format!("The program fails in the one outcome so far, with exit code {exit}.")
            }
            (_, true) => format!("{count} outcomes: the order is not guaranteed.{failures}"),
            (_, false) => {
                format!("At least {count} outcomes: the order is not guaranteed.{failures}")
            }
        }
    }

    fn coverage(&self) -> String {
        let shortcomings = self.shortcomings();
        let state = if shortcomings.is_empty() { "complete" } else { "incomplete" };
        let (runs, time) = (counted(self.progress.schedules, "schedule"), duration(self.elapsed));
        let effort = format!("The search is {state}: {runs} in {time}.");
        [effort].into_iter().chain(shortcomings).collect::<Vec<_>>().join(" ")
    }

    /// Why the search is incomplete, a sentence for each reason.
    pub(super) fn shortcomings(&self) -> Vec<String> {
        let Progress { waiting, depth, .. } = self.progress;
        let tried = match depth.unwrap_or_default().saturating_sub(1) {
            0 => "It tried the usual schedule".to_owned(),
            depth => format!("It tried those with up to {}", counted(depth, "deviation")),
        };
        let (missed, unforeseen) =
            (counted(self.missed, "order"), counted(self.unforeseen, "outcome"));
        let disagreement = self.disagreement.as_deref().unwrap_or_default();
        applying([
            (!self.unsupported.is_empty(), "It could not try what renderloop refuses, skips or only approximates.".to_owned()),
            (!disagreement.is_empty(), format!("In one run {disagreement}, so the search cannot be trusted. That is a fault in renderloop; please report it.")),
            (waiting > 0, format!("{tried}; {waiting} or more are left (--budget).")),
            (self.missed > 0, format!("It could not reach {missed} that may be possible.")),
            (self.has_gaps, "It could not follow every run to its end.".to_owned()),
            (self.has_untried_times, "The script computes with more readings of the clock than can be tried in every combination.".to_owned()),
            (self.unforeseen > 0, format!("Only random schedules gave {unforeseen}, so there may be more.")),
            (self.reads.chunks, "The script looks at a body that is still on its way. A network can cut that into any chunks, and only a few were tried.".to_owned()),
            (self.reads.shared_memory, "The script shares memory, and races on that are not explored.".to_owned()),
            (self.reads.half_written_file, "Something meets a long write that is half done. It can be cut at any page, and only one place was tried.".to_owned()),
            (self.reads.shared_files, "An asynchronous call races with another thread for a file, and not every order of their steps is explored.".to_owned()),
        ])
        .collect()
    }

    fn reservations(&self) -> impl Iterator<Item = String> {
        let seed = self.seed.unwrap_or_default();
        applying([
            (self.reads.randomness, format!("The script reads randomness, so this holds for that seed only (--seed {seed}).")),
            (self.reads.calendar, format!("The script reads the date, so this holds for that seed only (--seed {seed}), which starts on 1 January 2025.")),
            (self.reads.clock, "The script reads the clock. Times are tried at their extremes, and by the millisecond where it computes with them.".to_owned()),
        ])
    }
}
