//! A story at a glance, in the terminal: a row for each thread.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::story::{Sort, Story};
use super::terminal::{BOLD, DIM, Family, Styled};
use super::units;
use crate::trace::Time;

const LEAST_CELLS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Idle,
    Sent,
    Relayed,
    Busy(Family),
}

/// Draws what each thread did when, within `columns`. The text has ANSI styles.
pub fn timeline(story: &Story, columns: usize) -> String {
    let names: Vec<_> =
        story.threads.iter().map(|thread| format!("{} ({})", thread.name, thread.pid)).collect();
    let margin = names.iter().map(|name| name.chars().count() + 2).max().unwrap_or(0);
    let cells = columns.saturating_sub(margin).max(LEAST_CELLS);
    let rows = rows(story, cells);

    let end = units::duration(story.end - Time::ZERO);
    let axis = format!("{:margin$}0{end:>rest$}", "thread (pid)", rest = cells - 1);
    let mut text = format!("{}\n", Styled(DIM, axis));
    for (name, row) in names.iter().zip(&rows) {
        let _ = write!(text, "{}", Styled(BOLD, format!("{name:margin$}")));
        for run in row.chunk_by(|a, b| a == b) {
            text += &run[0].draw(run.len());
        }
        text.push('\n');
    }
    let used: BTreeSet<_> = rows.iter().flatten().filter(|cell| **cell != Cell::Idle).collect();
    let legend =
        used.iter().rev().map(|cell| format!("{} {}", cell.draw(1), Styled(DIM, cell.name())));
    format!("{text}{:margin$}{}\n", "", legend.collect::<Vec<_>>().join("  "))
}

fn rows(story: &Story, cells: usize) -> Vec<Vec<Cell>> {
    let span = u128::from(story.end.as_nanos()) + 1;
    let cell_at = |time: Time| (u128::from(time.as_nanos()) * cells as u128 / span) as usize;
    let mut rows = vec![vec![Cell::Idle; cells]; story.threads.len()];
    let mut paint = |thread: usize, from: Time, to: Time, cell: Cell| {
        rows[thread][cell_at(from)..=cell_at(to)].iter_mut().for_each(|old| *old = cell.max(*old));
    };
    for work in &story.works {
        if work.sort == Sort::Message {
            paint(work.origin, work.posted, work.posted, Cell::Sent);
        }
        let Some(began) = work.began else { continue };
        if work.is_task() {
            paint(
                work.thread,
                began,
                work.ended.unwrap_or(story.end),
                Cell::Busy(Family::of(work)),
            );
        } else if work.sort == Sort::Message {
            paint(work.thread, began, began, Cell::Relayed);
        }
    }
    rows
}

impl Cell {
    fn draw(self, count: usize) -> String {
        let (style, letter) = match self {
            Self::Idle => (DIM, '·'),
            Self::Sent => (BOLD, '↑'),
            Self::Relayed => (BOLD, '◆'),
            Self::Busy(family) => (family.style(), family.letter()),
        };
        Styled(style, letter.to_string().repeat(count)).to_string()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Sent => "sends",
            Self::Relayed => "receives",
            Self::Busy(family) => family.name(),
        }
    }
}
