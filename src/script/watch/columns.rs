//! Puts probes into a text, and hides them again: from columns, and from a function's source.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::script::Source;
use crate::trace::Location;

/// The comments around inserted text. The space keeps the first from joining a `/` before it.
const OPEN: &str = " /*ᐊ*/";
const CLOSE: &str = "/*ᐅ*/";

/// In a page, a script's first line may be shared. So it is moved this far right of all other code there.
const CLEARANCE: u32 = 20_000;

/// Code that is compiled over and over runs out of room, and then goes without probes.
const MAX_COLUMN: u32 = 100 * CLEARANCE;

/// How a line goes on from one of the engine's columns.
#[derive(Clone, Copy)]
struct Stretch {
    true_column: u32,
    is_inserted: bool,
}

/// The stretches of each file, by the engine's line and column.
#[derive(Default)]
pub(super) struct Columns(FxHashMap<Arc<str>, BTreeMap<(u32, u32), Stretch>>);

impl Columns {
    /// Forgets the probes of any earlier code in the lines that only `source` has.
    pub(super) fn make_room(&mut self, file: &str, source: &Source) {
        let lines = source.line + 1..=source.line + source.text.matches('\n').count() as u32;
        if let Some(stretches) = self.0.get_mut(file) {
            stretches.retain(|(line, column), _| !lines.contains(line) || *column >= CLEARANCE);
        }
    }

    /// The source's text, with the insertions, for compiling at its own line and column.
    pub(super) fn weave(
        &mut self,
        file: Arc<str>,
        source: &Source,
        insertions: &[(usize, String)],
    ) -> Option<String> {
        let stretches = self.0.entry(file).or_default();
        let (mut line, mut true_column) = (source.line, source.column);
        let mut column = true_column;
        if !source.text.starts_with("#!") {
            let taken = stretches.range((line, 0)..(line + 1, 0)).next_back();
            column = taken.map_or(0, |((_, column), _)| *column) + CLEARANCE.max(column);
            stretches.insert((line, column), Stretch { true_column, is_inserted: false });
        }
        if column > MAX_COLUMN {
            return None;
        }
        let mut woven = " ".repeat((column - true_column) as usize);
        let mut copied = 0;
        for (offset, text) in insertions.iter().filter(|(_, text)| !text.is_empty()) {
            let between = &source.text[copied..*offset];
            let width = between.rsplit('\n').next().map_or(0, str::len) as u32;
            if between.contains('\n') {
                (line, column, true_column) = (line + between.matches('\n').count() as u32, 1, 1);
            }
            (column, true_column) = (column + width, true_column + width);
            stretches.insert((line, column), Stretch { true_column, is_inserted: true });
            column += (OPEN.len() + text.len() + CLOSE.len()) as u32;
            stretches.insert((line, column), Stretch { true_column, is_inserted: false });
            woven.extend([between, OPEN, text, CLOSE]);
            copied = *offset;
        }
        Some(woven + &source.text[copied..])
    }

    pub(super) fn true_place(&self, at: Location) -> Location {
        let stretches = self.0.get(&at.file);
        let found =
            stretches.and_then(|it| it.range((at.line, 0)..=(at.line, at.column)).next_back());
        let Some(((_, start), stretch)) = found else { return at };
        let along = if stretch.is_inserted { 0 } else { at.column - start };
        Location { column: stretch.true_column + along, ..at }
    }
}

/// The text without its insertions. An arrow function's ends in the middle of one.
pub(super) fn unweave(text: &str) -> String {
    let mut parts = text.split(OPEN);
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once(CLOSE)?.1))).collect()
}
