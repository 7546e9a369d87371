//! A comparison as text for a terminal.

use std::fmt::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Comparison, Run};
use crate::script::printable;
use crate::view::exploration::write_difference;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const MARKED: Style = AnsiColor::Yellow.on_default().bold();

const NARROWEST_COLUMN: usize = 12;
/// A longer output shows only this many lines, around the first difference.
const MOST_LINES: usize = 200;
const LINES_BEFORE_DIFFERENCE: usize = 20;
const MOST_STDERR_LINES: usize = 12;

impl Comparison {
    /// The outputs side by side within `width` columns, then how each run ended, then the verdict. It has ANSI styles,
    /// and the script's own control characters are escaped.
    pub fn render(&self, width: usize) -> String {
        let mut text = String::new();
        let written = self.write_table(&mut text, width).and_then(|()| {
            self.runs.iter().try_for_each(|run| write_ending(&mut text, run))?;
            self.write_differences(&mut text)?;
            self.write_verdict(&mut text)
        });
        written.expect("a String takes any text");
        text
    }

    fn write_table(&self, out: &mut String, width: usize) -> fmt::Result {
        let (total, marked) = (
            self.runs.iter().map(|run| run.lines.len()).max().unwrap_or(0),
            self.first_difference(),
        );
        let shown = shown_lines(total, marked);
        let layout = Layout::new(self, &shown, width);
        layout.write_row(out, BOLD, "", self.runs.iter().map(|run| run.host.to_string()))?;
        layout.write_rule(out)?;
        write_skipped(out, shown.start)?;
        for index in shown.clone() {
            let (style, mark) =
                if Some(index) == marked { (MARKED, "> ") } else { (Style::new(), "") };
            let cells = self
                .runs
                .iter()
                .map(|run| run.lines.get(index).map_or_else(String::new, |line| printable(line)));
            layout.write_row(out, style, &format!("{mark}{}", index + 1), cells)?;
        }
        write_skipped(out, total - shown.end)
    }

    /// Each run against the one before it. A host's stderr is shown whole, with its ending.
    fn write_differences(&self, out: &mut String) -> fmt::Result {
        for (left, right) in self.runs.iter().zip(self.runs.iter().skip(1)) {
            let mut differences = right.differences_from(left);
            differences.retain(|difference| difference.part != "stderr");
            if !differences.is_empty() && !left.is_cut_short() && !right.is_cut_short() {
                writeln!(
                    out,
                    "\n{BOLD}{}{BOLD:#} (-) and {BOLD}{}{BOLD:#} (+) leave",
                    left.host, right.host
                )?;
                differences.iter().try_for_each(|difference| write_difference(out, difference))?;
            }
        }
        Ok(())
    }

    fn write_verdict(&self, out: &mut String) -> fmt::Result {
        let verdict = self.verdict();
        let mut lines = verdict.lines();
        writeln!(out, "\n{BOLD}{}{BOLD:#}", lines.next().unwrap_or_default())?;
        lines.try_for_each(|line| writeln!(out, "{line}"))
    }
}

fn shown_lines(total: usize, marked: Option<usize>) -> Range<usize> {
    let start = marked.map_or(0, |marked| marked.saturating_sub(LINES_BEFORE_DIFFERENCE));
    let start = start.min(total.saturating_sub(MOST_LINES));
    start..total.min(start + MOST_LINES)
}

fn write_skipped(out: &mut String, count: usize) -> fmt::Result {
    if count == 0 { Ok(()) } else { writeln!(out, "{DIM}({count} not shown){DIM:#}") }
}

/// Says nothing of a run that ended well and in silence.
fn write_ending(out: &mut String, run: &Run) -> fmt::Result {
    let Run { host, stderr, outcome, .. } = run;
    let explanation = outcome.explanation();
    if outcome.code == 0 && stderr.is_empty() && explanation.is_none() {
        return Ok(());
    }
    writeln!(out, "\n{BOLD}{host}{BOLD:#} exited with code {}", outcome.code)?;
    let left_out = stderr.lines().count().saturating_sub(MOST_STDERR_LINES);
    stderr
        .lines()
        .take(MOST_STDERR_LINES)
        .try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    write_skipped(out, left_out)?;
    explanation
        .iter()
        .flat_map(|text| text.lines())
        .try_for_each(|line| writeln!(out, "  {}", printable(line)))
}

struct Layout {
    gutter: usize,
    columns: Vec<usize>,
}

impl Layout {
    /// Each column is as wide as its longest line, up to an even share of the width.
    fn new(comparison: &Comparison, shown: &Range<usize>, width: usize) -> Self {
        let gutter = format!("> {}", shown.end).len();
        let share = (width.saturating_sub(gutter) / comparison.runs.len().max(1))
            .saturating_sub(3)
            .max(NARROWEST_COLUMN);
        let widest = |run: &Run| {
            let lines = run.lines.iter().take(shown.end).skip(shown.start);
            lines
                .map(|line| printable(line).width())
                .max()
                .unwrap_or(0)
                .clamp(NARROWEST_COLUMN, share)
        };
        Self { gutter, columns: comparison.runs.iter().map(widest).collect() }
    }

    fn write_rule(&self, out: &mut String) -> fmt::Result {
        let columns: String =
            self.columns.iter().map(|width| format!("─┼─{}", "─".repeat(*width))).collect();
        writeln!(out, "{DIM}{}{columns}{DIM:#}", "─".repeat(self.gutter))
    }

    /// A cell that is too wide goes on below.
    fn write_row(
        &self,
        out: &mut String,
        style: Style,
        label: &str,
        cells: impl Iterator<Item = String>,
    ) -> fmt::Result {
        let cells: Vec<_> =
            cells.zip(&self.columns).map(|(cell, width)| wrap(&cell, *width)).collect();
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line =
                format!("{:>width$}", if depth == 0 { label } else { "" }, width = self.gutter);
            for (pieces, width) in cells.iter().zip(&self.columns) {
                let piece = pieces.get(depth).map_or("", String::as_str);
                write!(line, " │ {piece}{}", " ".repeat(width.saturating_sub(piece.width())))?;
            }
            writeln!(out, "{style}{}{style:#}", line.trim_end())?;
        }
        Ok(())
    }
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let (mut pieces, mut piece, mut used) = (Vec::new(), String::new(), 0);
    for character in text.chars() {
        let needed = character.width().unwrap_or(0);
        if used + needed > width {
            pieces.push(std::mem::take(&mut piece));
            used = 0;
        }
        piece.push(character);
        used += needed;
    }
    pieces.push(piece);
    pieces
}
