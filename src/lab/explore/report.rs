//! An exploration as text for a terminal, and as JSON.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::{Exploration, Outcome, Progress};
use crate::view::terminal::Styled;
use crate::view::units::duration;

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const DEPARTURE: Style = AnsiColor::Yellow.on_default().bold();

/// How many outcomes the text shows, and how many lines of each.
const MOST_OUTCOMES: usize = 10;
const MOST_LINES: usize = 12;
const LINES_BEFORE_DEPARTURE: usize = 3;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn applying(sentences: impl IntoIterator<Item = (bool, String)>) -> impl Iterator<Item = String> {
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence))
}

impl Outcome {
    /// The index of the first line on which it differs from `usual`. `None` if only the exit code does.
    pub fn departure_from(&self, usual: &Self) -> Option<usize> {
        let pairs = self.stdout.split_inclusive('\n').zip(usual.stdout.split_inclusive('\n'));
        (self.stdout != usual.stdout)
            .then(|| pairs.take_while(|(ours, theirs)| ours == theirs).count())
    }
}

impl Exploration {
    /// Everything, in the form that `explore --json` prints.
    pub fn to_json(&self) -> String {
        let outcome = |outcome: &Outcome| {
            json!({
                "stdout": outcome.stdout,
                "exit": outcome.exit,
                "replay": outcome.token.to_string(),
                "stderr": outcome.stderr,
                "departs_at_line": outcome.departure_from(&self.outcomes[0]).map(|index| index + 1),
                "causes": outcome.causes,
            })
        };
        let millis = |bound: std::time::Duration| bound.as_secs_f64() * 1e3;
        let bounds = json!({
            "lateness_ms": millis(self.bounds.lateness),
            "latency_ms": millis(self.bounds.latency),
            "spin_ms": millis(self.bounds.spin),
        });
        let all = json!({
            "complete": self.is_complete(),
            "schedules": self.progress.schedules,
            "outcomes": self.outcomes.iter().map(outcome).collect::<Value>(),
            "waiting": self.progress.waiting,
            "spot_checks": self.spot_checks,
            "incomplete_because": self.shortcomings(),
            "seconds": self.elapsed.as_secs_f64(),
            "bounds": bounds,
            "reads": self.reads,
            "verdict": self.verdict(),
        });
        format!("{all:#}\n")
    }

    /// The first outcomes and the verdict, with terminal styles.
    pub fn render(&self) -> String {
        let mut out = String::new();
        for (index, outcome) in self.outcomes.iter().take(MOST_OUTCOMES).enumerate() {
            let _ = write_outcome(&mut out, index + 1, outcome, &self.outcomes[0]);
        }
        if let Some(more @ 1..) = self.outcomes.len().checked_sub(MOST_OUTCOMES) {
            let _ = writeln!(out, "--json lists {} more.\n", counted(more, "outcome"));
        }
        out + &self.verdict() + "\n"
    }

    /// What the search shows, and within which bounds, in a few lines.
    pub fn verdict(&self) -> String {
        let headline = match (self.outcomes.len(), self.is_complete()) {
            (1, true) => "One outcome: the order is guaranteed within the bounds.".to_owned(),
            (0 | 1, _) => {
                format!("{} so far, which proves nothing.", counted(self.outcomes.len(), "outcome"))
            }
            (count, true) => format!("{count} outcomes: the order is not guaranteed."),
            (count, false) => format!("At least {count} outcomes: the order is not guaranteed."),
        };
        let (lateness, latency) = (duration(self.bounds.lateness), duration(self.bounds.latency));
        let bounds = format!(
            "Bounds: a thread runs up to {lateness} late (--lateness), and an outside operation takes up to {latency} \
             more or less than usual (--latency)."
        );
        let lines = [headline, self.coverage(), bounds].into_iter().chain(self.reservations());
        lines.collect::<Vec<_>>().join("\n")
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
        let tried = counted(depth.unwrap_or_default().saturating_sub(1), "deviation");
        let (missed, unforeseen) =
            (counted(self.missed, "order"), counted(self.unforeseen, "outcome"));
        applying([
            (waiting > 0, format!("It tried those with up to {tried}; {waiting} or more are left (--budget).")),
            (self.missed > 0, format!("It could not reach {missed} that may be possible.")),
            (self.has_gaps, "It could not follow every run to its end.".to_owned()),
            (self.unforeseen > 0, format!("Only random schedules gave {unforeseen}, so there may be more.")),
            (self.reads.shared_memory, "The script shares memory, and races on that are not explored.".to_owned()),
            (self.reads.half_written_file, "The script uses a file while writeFile replaces it. Node can show it empty or half written then, which is not explored.".to_owned()),
            (self.reads.worker_output, "A worker prints beside another thread. Node can print a worker's lines later, which is not explored.".to_owned()),
        ])
        .collect()
    }

    fn reservations(&self) -> impl Iterator<Item = String> {
        let seed = self.seed.unwrap_or_default();
        applying([
            (self.reads.randomness, format!("The script reads randomness, so this holds for that seed only (--seed {seed}).")),
            (self.reads.calendar, format!("The script reads the date, so this holds for that seed only (--seed {seed}), which starts on 1 January 2025.")),
            (self.reads.clock, "The script reads the clock. Its readings were tried early and late, not at every value.".to_owned()),
            (self.reads.sockets, "The script uses sockets. Its own servers always answered by the next poll phase, as a loopback does, and any other was refused.".to_owned()),
            (self.reads.children, "The script tries to start a process. The sandbox refused, so what would follow was not tried.".to_owned()),
            (self.reads.responses, "The script makes requests. A response's body always came right behind its headers, where Chromium can run other tasks in between.".to_owned()),
            (self.reads.worker_online, "The script listens for a worker's online event. It always came first, where Node gives it after the messages of a worker that has already ended.".to_owned()),
        ])
    }
}

fn write_outcome(
    out: &mut String,
    number: usize,
    outcome: &Outcome,
    usual: &Outcome,
) -> fmt::Result {
    let departure = outcome.departure_from(usual);
    let relation = match departure {
        _ if number == 1 => "the usual one".to_owned(),
        Some(index) => format!("departs at line {}", index + 1),
        None => "prints the same".to_owned(),
    };
    let exit = if outcome.exit == usual.exit && outcome.exit == 0 {
        String::new()
    } else {
        format!(", exit {}", outcome.exit)
    };
    writeln!(out, "{HEADING}Outcome {number}{HEADING:#}: {relation}{exit}")?;
    write_output(out, &outcome.stdout, departure)?;
    for line in outcome.stderr.lines().take(MOST_LINES).filter(|_| outcome.exit != 0) {
        writeln!(out, "  ! {}", Styled(PLAIN, line))?;
    }
    for (index, cause) in outcome.causes.iter().flatten().enumerate() {
        writeln!(out, "  {:<8}{}", if index == 0 { "when" } else { "and" }, Styled(PLAIN, cause))?;
    }
    writeln!(out, "  replay  --replay {}\n", outcome.token)
}

fn write_output(out: &mut String, stdout: &str, departure: Option<usize>) -> fmt::Result {
    let lines: Vec<_> = stdout.lines().collect();
    let latest_start = lines.len().saturating_sub(MOST_LINES);
    let start = departure.unwrap_or(0).saturating_sub(LINES_BEFORE_DEPARTURE).min(latest_start);
    if start > 0 {
        writeln!(out, "    ({} before)", counted(start, "line"))?;
    }
    for (index, line) in lines.iter().enumerate().skip(start).take(MOST_LINES) {
        match departure == Some(index) {
            true => writeln!(out, "  > {}", Styled(DEPARTURE, line))?,
            false => writeln!(out, "  | {}", Styled(PLAIN, line))?,
        }
    }
    match latest_start - start {
        0 if departure == Some(lines.len()) => {
            writeln!(out, "  > {}", Styled(DEPARTURE, "(ends here)"))
        }
        0 if lines.is_empty() => writeln!(out, "    (prints nothing)"),
        0 => Ok(()),
        more => writeln!(out, "    ({} more)", counted(more, "line")),
    }
}
