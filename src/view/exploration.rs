//! An exploration as text for a terminal.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use super::terminal::Styled;
use crate::explore::{Exploration, Outcome};
use crate::trace::units::counted;

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const DEPARTURE: Style = AnsiColor::Yellow.on_default().bold();

/// How many outcomes the text shows, and how many lines of each.
const MOST_OUTCOMES: usize = 10;
const MOST_LINES: usize = 12;
const LINES_BEFORE_DEPARTURE: usize = 3;

impl Exploration {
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
