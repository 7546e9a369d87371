//! An exploration as text for a terminal.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use super::terminal::Styled;
use crate::explore::{Difference, Exploration, Outcome};
use crate::trace::units::counted;

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const DEPARTURE: Style = AnsiColor::Yellow.on_default().bold();

/// How many outcomes the text shows, and how many lines of each.
const MOST_OUTCOMES: usize = 10;
const MOST_LINES: usize = 12;
const LINES_BEFORE_DEPARTURE: usize = 3;

impl Exploration {
    /// The first outcomes, failing ones before the others, and the verdict, with terminal styles.
    pub fn render(&self) -> String {
        let mut out = String::new();
        for (index, (outcome, is_usual)) in self.shown(MOST_OUTCOMES).into_iter().enumerate() {
            let usual = (!is_usual).then(|| &self.outcomes[0]);
            let _ = write_outcome(&mut out, index + 1, outcome, usual);
        }
        if let Some(more @ 1..) = self.outcomes.len().checked_sub(MOST_OUTCOMES) {
            let _ = writeln!(out, "--json lists {} more.\n", counted(more, "outcome"));
        }
        out + &self.verdict() + "\n"
    }
}

/// `usual` is absent if this is the usual one.
fn write_outcome(
    out: &mut String,
    number: usize,
    outcome: &Outcome,
    usual: Option<&Outcome>,
) -> fmt::Result {
    let departure = usual.and_then(|usual| outcome.departure_from(usual));
    let mut differences = usual.map(|usual| outcome.differences_from(usual)).unwrap_or_default();
    let relation = match (usual, departure) {
        (None, _) => "the usual one".to_owned(),
        (_, Some(index)) => format!("departs at line {}", index + 1),
        (_, None) => "the same stdout".to_owned(),
    };
    let exit = if outcome.exit == 0 && usual.is_none_or(|usual| usual.exit == 0) {
        String::new()
    } else {
        format!(", exit {}", outcome.exit)
    };
    writeln!(out, "{HEADING}Outcome {number}{HEADING:#}: {relation}{exit}")?;
    write_output(out, &outcome.stdout, departure)?;
    if outcome.stdout.is_empty() && outcome.stderr.is_empty() && departure.is_none() {
        writeln!(out, "    (prints nothing)")?;
    }
    // The others show their stderr as a diff from the usual one's.
    if outcome.exit != 0 || usual.is_none() {
        for line in outcome.stderr.lines().take(MOST_LINES) {
            writeln!(out, "  ! {}", Styled(PLAIN, line))?;
        }
        // Against an empty stderr, the diff would only repeat those lines.
        differences.retain(|it| {
            it.part != "stderr" || usual.is_some_and(|usual| !usual.stderr.is_empty())
        });
    }
    differences.iter().try_for_each(|difference| write_difference(out, difference))?;
    for (index, cause) in outcome.causes.iter().flatten().enumerate() {
        writeln!(out, "  {:<8}{}", if index == 0 { "when" } else { "and" }, Styled(PLAIN, cause))?;
    }
    if outcome.causes.is_none() {
        writeln!(out, "  when    (not worked out: the budget ran out, or the run crashed)")?;
    }
    writeln!(out, "  replay  --replay {}\n", outcome.token)
}

pub(crate) fn write_difference(
    out: &mut String,
    Difference { part, lines }: &Difference,
) -> fmt::Result {
    writeln!(out, "  {part}")?;
    lines.iter().try_for_each(|line| {
        writeln!(out, "    {}", Styled(if line.starts_with('+') { DEPARTURE } else { PLAIN }, line))
    })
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
        0 => Ok(()),
        more => writeln!(out, "    ({} more)", counted(more, "line")),
    }
}
