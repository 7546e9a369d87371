//! All the code that an engine was given, so that a location can be turned back into a line.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::iter;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::long_lines::LongLines;
use super::syntax::Goal;
use crate::script::Source;
use crate::script::clock_uses::ClockUses;
use crate::script::errors::{self, Calls, Statements};
use crate::trace::Location;

/// How many lines away the start of a call is looked for.
const REACH: usize = 200;

#[derive(Default)]
pub(in crate::script) struct Sources {
    /// A page has several pieces of code. They are kept by line and column.
    files: RefCell<FxHashMap<String, BTreeMap<Place, Rc<Piece>>>>,
    /// For a module that is written inside another file, that file.
    containing_files: RefCell<FxHashMap<String, String>>,
    pub(in crate::script) long_lines: LongLines,
}

type Place = (u32, u32);

struct Piece {
    source: Source,
    line_starts: OnceCell<Vec<usize>>,
    is_ascii: bool,
    statements: OnceCell<Statements>,
    goal: Goal,
    clock_uses: OnceCell<Rc<ClockUses>>,
}

/// A line of code, and the byte in it that a location points at.
pub(in crate::script) struct Line {
    pub(in crate::script) text: String,
    pub(in crate::script) offset: usize,
}

impl Piece {
    /// The offset at which the file's line `number` starts in this piece.
    fn start_of(&self, number: u32) -> Option<usize> {
        let starts = self.line_starts.get_or_init(|| {
            iter::once(0)
                .chain(self.source.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        });
        starts.get(number.checked_sub(self.source.line)? as usize).copied()
    }

    /// The part of the file's line `number` that lies in this piece.
    fn line(&self, number: u32) -> Option<&str> {
        let text = &self.source.text;
        let range = self.start_of(number)?..self.start_of(number + 1).unwrap_or(text.len());
        Some(text[range].trim_end_matches(['\n', '\r']))
    }

    fn first_column(&self, line: u32) -> u32 {
        if line == self.source.line { self.source.column } else { 1 }
    }

    fn offset_of(&self, line: u32, column: u32) -> Option<usize> {
        Some(self.start_of(line)? + column.saturating_sub(self.first_column(line)) as usize)
    }

    /// The lines with these numbers that are not blank, each with the place where its code starts.
    fn code(&self, numbers: impl Iterator<Item = u32>) -> impl Iterator<Item = (Place, &str)> {
        let lines = numbers.take(REACH).map_while(|number| {
            let line = self.line(number)?;
            let code = line.trim_start();
            Some(((number, self.first_column(number) + (line.len() - code.len()) as u32), code))
        });
        lines.filter(|(_, code)| !code.is_empty() && !code.starts_with("//"))
    }
}

impl Sources {
    pub(in crate::script) fn add(&self, source: Source, goal: Goal) {
        let (file, start) = (self.file_of(&source.name), (source.line, source.column));
        let piece = Rc::new(Piece {
            is_ascii: source.text.is_ascii(),
            source,
            line_starts: OnceCell::new(),
            statements: OnceCell::new(),
            goal,
            clock_uses: OnceCell::new(),
        });
        self.files.borrow_mut().entry(file).or_default().insert(start, piece);
    }

    pub(in crate::script) fn set_containing_file(&self, module: &str, file: String) {
        self.containing_files.borrow_mut().insert(module.into(), file);
    }

    /// The file to show for what the engine calls `name`.
    pub(in crate::script) fn file_of(&self, name: &str) -> String {
        self.containing_files.borrow().get(name).map_or(name, String::as_str).into()
    }

    pub(in crate::script) fn contains(&self, name: &str) -> bool {
        self.files.borrow().contains_key(name) || self.containing_files.borrow().contains_key(name)
    }

    fn piece_at(&self, at: &Location) -> Option<Rc<Piece>> {
        let files = self.files.borrow();
        Some(files.get(&*at.file)?.range(..=(at.line, at.column)).next_back()?.1.clone())
    }

    pub(in crate::script) fn line_at(&self, at: &Location) -> Option<Line> {
        let piece = self.piece_at(at)?;
        let text = piece.line(at.line)?;
        let offset = at.column.saturating_sub(piece.first_column(at.line));
        Some(Line { text: text.into(), offset: text.floor_char_boundary(offset as usize) })
    }

    /// What the statement at this place calls. The first look at a piece of code parses it.
    pub(in crate::script) fn calls_at(&self, at: &Location) -> Option<Calls> {
        let piece = self.piece_at(at)?;
        let statements = piece.statements.get_or_init(|| Statements::of(&piece.source.text));
        statements.calls_at(piece.offset_of(at.line, at.column)?).cloned()
    }

    /// What the code around this place does with the clock, and the place's offset in that code.
    pub(in crate::script) fn clock_uses_at(&self, at: &Location) -> Option<(Rc<ClockUses>, usize)> {
        let piece = self.piece_at(at)?;
        let uses =
            piece.clock_uses.get_or_init(|| ClockUses::of(&piece.source.text, piece.goal).into());
        Some((uses.clone(), piece.offset_of(at.line, at.column)?))
    }

    /// The engine's columns count bytes. Those that a script sees count UTF-16 code units.
    pub(in crate::script) fn in_code_units(&self, at: Location) -> Location {
        self.recount(at, char::len_utf8, char::len_utf16)
    }

    /// Undoes [`in_code_units`](Self::in_code_units).
    pub(in crate::script) fn in_bytes(&self, at: Location) -> Location {
        self.recount(at, char::len_utf16, char::len_utf8)
    }

    fn recount(&self, at: Location, from: fn(char) -> usize, to: fn(char) -> usize) -> Location {
        let column = at.column;
        self.adjust(at, |piece, line| {
            let mut rest = piece.line(line).filter(|_| !piece.is_ascii)?.chars();
            let (mut old, mut new) = (piece.first_column(line), piece.first_column(line));
            while let Some(c) = rest.next().filter(|_| old < column) {
                (old, new) = (old + from(c) as u32, new + to(c) as u32);
            }
            Some((line, new + column.saturating_sub(old)))
        })
    }

    /// The engine places a call at its last variable, which for `}, delay);` is far from the call's
    /// start. That is taken to be the nearest line above with the same indentation.
    pub(in crate::script) fn call_at(&self, at: Location) -> Location {
        self.adjust(at, |piece, line| {
            let mut upwards = piece.code((1..=line).rev());
            let ((_, column), _) = upwards.next().filter(|(_, code)| code.starts_with("},"))?;
            let (place, code) = upwards.find(|((_, other), _)| *other <= column)?;
            (place.1 == column && code.contains('(')).then_some(place)
        })
    }

    /// The engine has no place for a loop's head, and gives that of the last call before it.
    pub(in crate::script) fn loop_at(&self, at: Location) -> Location {
        let column = at.column;
        self.adjust(at, |piece, line| {
            let offset = piece.offset_of(line, column)?;
            Some(piece.source.place_of(errors::loop_after(&piece.source.text, offset)?))
        })
    }

    /// The engine has no place for an `await`, and gives that of the last variable before it: in its
    /// operand, or on an earlier line if the operand is a constant.
    pub(in crate::script) fn await_at(&self, at: Location) -> Location {
        let operand = |code: &str| code.split_once("await").map(|(_, rest)| rest.trim().to_owned());
        let is_constant = |operand: String| {
            ["null", "true", "false"].iter().any(|word| operand.starts_with(word))
                || operand.starts_with(|c: char| c.is_ascii_digit() || "'\"".contains(c))
        };
        self.adjust(at, |piece, line| {
            piece.line(line).filter(|code| !code.contains("await"))?;
            let next = piece.code(line + 1..).next();
            let next = next.filter(|(_, code)| operand(code).is_some_and(is_constant));
            let above = || piece.code((1..line).rev()).find(|(_, code)| code.contains("await"));
            Some(next.or_else(above)?.0)
        })
    }

    fn adjust(&self, at: Location, find: impl FnOnce(&Piece, u32) -> Option<Place>) -> Location {
        match self.piece_at(&at).and_then(|piece| find(&piece, at.line)) {
            Some((line, column)) => Location { line, column, ..at },
            None => at,
        }
    }
}
