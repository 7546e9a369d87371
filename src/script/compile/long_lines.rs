//! Compiles code that starts far along a line, such as the inline scripts of a minified page.
//!
//! The engine can be told a first line but no first column, so code is indented to its place. For many scripts on one
//! line that would take quadratic time. Such a script is compiled at line numbers that no file has instead, and
//! locations in it are translated back.

use std::cell::RefCell;

use crate::script::Source;
use crate::trace::Location;

/// Code is indented up to this column.
const MAX_INDENT: u32 = 1000;

/// Past the lines of any file. The engine's line numbers end at twice this.
const FIRST_SPARE_LINE: u32 = 1 << 30;

#[derive(Default)]
pub(in crate::script) struct LongLines(RefCell<Vec<Moved>>);

struct Moved {
    /// The spare lines, whose first stands for `line`.
    first: u32,
    last: u32,
    line: u32,
    column: u32,
}

impl LongLines {
    /// The line and column at which to compile `source`.
    pub(in crate::script) fn place(&self, source: &Source) -> (u32, u32) {
        let (line, column, mut moved) = (source.line, source.column, self.0.borrow_mut());
        if column <= MAX_INDENT {
            return (line, column);
        }
        // One line lies between two pieces, for the end of a function that is wrapped around one.
        let first = moved.last().map_or(FIRST_SPARE_LINE, |previous| previous.last + 2);
        let breaks = source.text.matches(['\n', '\r', '\u{2028}', '\u{2029}']).count();
        match i32::try_from(first as usize + breaks + 2) {
            Ok(_) => {
                moved.push(Moved { first, last: first + breaks as u32, line, column });
                (first, 1)
            }
            Err(_) => (line, column),
        }
    }

    /// Where `at` would be if the code had been indented.
    pub(in crate::script) fn original_location(&self, at: Location) -> Location {
        let moved = self.0.borrow();
        let Some(piece) = moved[..moved.partition_point(|piece| piece.first <= at.line)].last()
        else {
            return at;
        };
        let indent = if at.line == piece.first { piece.column - 1 } else { 0 };
        Location { line: piece.line + (at.line - piece.first), column: at.column + indent, ..at }
    }
}
