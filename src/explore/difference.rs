//! How the effects of two runs differ, as short diffs.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Effects;
use crate::script::{Stream, one_line};
use crate::trace::units::counted;

const MOST_PARTS: usize = 8;
/// How many removed lines a part shows, and how many added ones.
const MOST_LINES: usize = 6;
const MOST_CHARACTERS: usize = 100;
const CHARACTERS_BEFORE_CHANGE: usize = 30;
/// After this, the diff of two long texts is still right, but not the shortest.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

/// One part of what two runs left behind, in which they differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `stderr`, `document` or `file out.txt`.
    pub part: String,
    /// The first changed lines, cut to length: `- ` before the earlier run's, and `+ ` before this one's.
    pub lines: Vec<String>,
}

impl Effects {
    /// How it differs from `base` in all but stdout and the exit code, which have views of their own.
    pub fn differences_from(&self, base: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        let [old, new] = [base, self].map(|it| it.text_of(Stream::Stderr));
        if old != new {
            found.push(Difference::of("stderr", &lines(&old), &lines(&new)));
        } else if base.printed != self.printed
            && base.text_of(Stream::Stdout) == self.text_of(Stream::Stdout)
        {
            let [old, new] = [base, self].map(Self::transcript);
            found.push(Difference::of("order of stdout and stderr", &lines(&old), &lines(&new)));
        }
        let names: BTreeSet<_> = base.state.keys().chain(self.state.keys()).collect();
        let mut changed =
            names.into_iter().filter(|name| base.state.get(*name) != self.state.get(*name));
        for name in changed.by_ref().take(MOST_PARTS) {
            let [old, new] = [base, self].map(|it| match it.state.get(name) {
                None => vec!["(none)"],
                Some(text) if text.is_empty() => vec!["(empty)"],
                Some(markup) if name == "document" => elements(markup),
                Some(text) => lines(text),
            });
            found.push(Difference::of(name, &old, &new));
        }
        if let more @ 1.. = changed.count() {
            found.push(Difference { part: format!("and {more} more"), lines: Vec::new() });
        }
        found
    }

    /// Each printed line, after the name of its stream.
    fn transcript(&self) -> String {
        let mut all = String::new();
        for (stream, text) in &self.printed {
            let name = if *stream == Stream::Stdout { "stdout: " } else { "stderr: " };
            all.extend(text.lines().flat_map(|line| [name, line, "\n"]));
        }
        all
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Cuts markup at its line breaks and before each start tag, since a script often builds all of it on one line.
fn elements(markup: &str) -> Vec<&str> {
    let tags =
        markup.match_indices('<').map(|(at, _)| at).filter(|&at| !markup[at..].starts_with("</"));
    let breaks = markup.match_indices('\n').map(|(at, _)| at + 1);
    let cuts = Vec::from_iter(tags.chain(breaks).chain([0, markup.len()]).collect::<BTreeSet<_>>());
    cuts.windows(2).map(|ends| &markup[ends[0]..ends[1]]).collect()
}

impl Difference {
    fn of(part: &str, old: &[&str], new: &[&str]) -> Self {
        let deadline = Instant::now().checked_add(DIFF_PATIENCE);
        let (mut lines, mut counts) = (Vec::new(), [0; 2]);
        for step in capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline) {
            let (DiffTag::Delete | DiffTag::Insert | DiffTag::Replace, removed, added) =
                step.as_tag_tuple()
            else {
                continue;
            };
            let sides = [
                ('-', &old[removed], &new[added.clone()]),
                ('+', &new[added], &old[step.old_range()]),
            ];
            for ((sign, own, other), count) in sides.into_iter().zip(&mut counts) {
                let shown = own.iter().enumerate().take(MOST_LINES.saturating_sub(*count));
                lines.extend(shown.map(|(index, line)| {
                    format!("{sign} {}", excerpt(line, other.get(index).copied()))
                }));
                *count += own.len();
            }
        }
        if let more @ 1.. = counts.iter().sum::<usize>() - lines.len() {
            lines.push(format!("  ({} not shown)", counted(more, "line")));
        }
        Self { part: one_line(part), lines }
    }
}

/// The part of a line in which it first differs from its `counterpart`.
fn excerpt(line: &str, counterpart: Option<&str>) -> String {
    let bare = line.strip_suffix('\n');
    // A line break is shown only if it is all that differs.
    let line = bare.filter(|&bare| Some(bare) != counterpart).unwrap_or(line);
    let same = line
        .chars()
        .zip(counterpart.unwrap_or_default().chars())
        .take_while(|(a, b)| a == b)
        .count();
    let spare = line.chars().count().saturating_sub(MOST_CHARACTERS);
    let start = same.saturating_sub(CHARACTERS_BEFORE_CHANGE).min(spare);
    let kept: String = line.chars().skip(start).take(MOST_CHARACTERS).collect();
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", dots(start > 0), one_line(&kept), dots(start < spare))
}
