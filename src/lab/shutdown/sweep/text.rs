//! A sweep's findings, for the terminal.

use std::collections::BTreeSet;
use std::fmt;

use super::collator::ranges;
use super::{Difference, Findings, Flaw, Reach, SideBySide, Way};
use crate::view::table::Table;
use crate::view::terminal::one_line;

/// For each kind of effect.
const MOST_ROWS: usize = 8;
const MOST_RANGES: usize = 4;
const MOST_CHARACTERS: usize = 60;
/// Of a longer run, only the points that the tables mention are named.
const MOST_POINTS: usize = 30;

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tried, points) = (self.tried(), self.points.len());
        self.introduce(f, tried.len())?;
        let mut mentioned = BTreeSet::new();
        let SideBySide { lost, instead, .. } = &self.side_by_side;
        self.list(f, "Lost, if stopped at these points:", lost, &mut mentioned)?;
        self.list(f, "Done instead, if stopped at these points:", instead, &mut mentioned)?;
        if self.flaw.is_none() {
            self.conclude(f, &tried, &mut mentioned)?;
        }
        mentioned.extend((1..=points).filter(|_| points <= MOST_POINTS));
        let mut table = Table::default();
        table.figures("point", mentioned.iter().map(usize::to_string));
        table.words("", mentioned.iter().map(|number| one_line(&self.points[number - 1].what)));
        write!(f, "\n{table}")
    }
}

impl Findings {
    /// Whatever limits the findings comes first.
    fn introduce(&self, f: &mut fmt::Formatter<'_>, tried: usize) -> fmt::Result {
        let (tasks, points) = (self.tasks.len(), self.points.len());
        match (self.flaw, self.exit_code) {
            (Some(Flaw::FailsAlone), Some(code)) => writeln!(
                f,
                "Not a pass: even left alone, it exits with {code}; `renderloop run` shows why."
            )?,
            (Some(Flaw::FailsAlone), None) => writeln!(f, "Not a pass: it fails even left alone.")?,
            (Some(Flaw::NoEffect), _) => {
                writeln!(f, "Not a pass: it has no effect, so there was nothing to lose.")?
            }
            (Some(Flaw::Unsupported), _) => {
                writeln!(f, "Not a pass: it met what renderloop does not support.")?;
                for what in self.unsupported.iter().take(MOST_ROWS) {
                    writeln!(f, "  {}", one_line(what))?;
                }
            }
            (None, _) => {}
        }
        if !self.complete {
            writeln!(
                f,
                "Incomplete: only {tried} of {points} points were tried, spread over the run."
            )?;
        }
        match &self.reach {
            Reach::End => writeln!(f, "Tasks in the whole run: {tasks}.")?,
            Reach::MostTasks => {
                writeln!(f, "Only the first {tasks} tasks count: the run goes on.")?
            }
            Reach::Trouble(what) => writeln!(f, "After task {tasks}, {}.", shorten(what))?,
        }
        if self.complete {
            writeln!(f, "Points at which it was stopped: {points}.")?;
        }
        Ok(())
    }

    /// Where nothing is lost. It speaks of one order of tasks, and only of the points that were `tried`.
    fn conclude(
        &self,
        f: &mut fmt::Formatter<'_>,
        tried: &[usize],
        mentioned: &mut BTreeSet<usize>,
    ) -> fmt::Result {
        writeln!(f, "\nIn this order of tasks, which is the only one that was tried:")?;
        let among = if self.complete { "" } else { "the points tried in " };
        for &way in &self.side_by_side.ways {
            let harmless = self.under(way).filter(|it| it.losses == 0).map(|it| it.at);
            match &ranges(harmless.collect(), tried)[..] {
                [] => writeln!(f, "  {way} loses something wherever it was tried.")?,
                safe => {
                    writeln!(f, "  {way} loses no effect at {among}{}.", cell(safe, mentioned))?
                }
            }
        }
        Ok(())
    }

    fn list(
        &self,
        f: &mut fmt::Formatter<'_>,
        heading: &str,
        all: &[Difference<Way>],
        mentioned: &mut BTreeSet<usize>,
    ) -> fmt::Result {
        if all.is_empty() {
            return Ok(());
        }
        let kinds = || all.chunk_by(|a, b| a.effect.kind == b.effect.kind);
        let shown: Vec<_> = kinds().flat_map(spread).collect();
        let mut table = Table::default();
        for way in &self.side_by_side.ways {
            let ranges = shown.iter().map(|it| it.at.get(way).map_or(&[][..], |it| it));
            table.words(&way.to_string(), ranges.map(|it| cell(it, mentioned)));
        }
        table.words("kind", shown.iter().map(|it| it.effect.kind.name().to_owned()));
        table.words("what", shown.iter().map(|it| describe(it)));
        write!(f, "\n{heading}\n{table}")?;
        for kind in kinds().filter(|kind| kind.len() > MOST_ROWS) {
            let (more, name) = (kind.len() - MOST_ROWS, kind[0].effect.kind.name());
            writeln!(f, "and {more} more of the kind `{name}`, which --json lists")?;
        }
        Ok(())
    }
}

/// All of a short list, or else an even spread from its first entry to its last.
fn spread(list: &[Difference<Way>]) -> impl Iterator<Item = &Difference<Way>> {
    let shown = list.len().min(MOST_ROWS);
    (0..shown).map(move |row| &list[row * (list.len() - 1) / (shown - 1).max(1)])
}

/// Such as `1-3, 7`. The numbers that it shows are added to `mentioned`.
fn cell(ranges: &[[usize; 2]], mentioned: &mut BTreeSet<usize>) -> String {
    let shown = &ranges[..ranges.len().min(MOST_RANGES)];
    mentioned.extend(shown.iter().flatten());
    let words = shown.iter().map(|[from, to]| match from == to {
        true => from.to_string(),
        false => format!("{from}-{to}"),
    });
    let rest = (ranges.len() > shown.len()).then(|| "…".to_owned());
    let text = words.chain(rest).collect::<Vec<_>>().join(", ");
    if text.is_empty() { "never".to_owned() } else { text }
}

fn describe(Difference { effect, most, .. }: &Difference<Way>) -> String {
    let source = effect.source.as_ref().map(|source| format!(", from {source}"));
    let times = (*most > 1).then(|| format!(" (up to {most} times)"));
    let what = if effect.kind.is_casualty() { one_line } else { shorten }(&effect.what);
    what + &one_line(&source.unwrap_or_default()) + &times.unwrap_or_default()
}

fn shorten(text: &str) -> String {
    let line = one_line(text);
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
