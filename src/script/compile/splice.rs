//! Inserts text into a script in such a way that the user never sees it.
//!
//! Repairs and line-by-line tracing both add code. A [`ColumnMap`] turns the engine's columns back into the user's, and
//! marker comments let `Function.prototype.toString` leave the additions out. No line is ever added, so line numbers
//! need no map. The result of one splice can be the input of another.

use std::collections::BTreeMap;
use std::sync::Arc;

use oxc_span::Span;
use rquickjs::function::This;
use rquickjs::{Ctx, Function, IntoJs, Result, Value};
use rustc_hash::FxHashMap;

use super::syntax::Goal;
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;
use crate::script::{Engine, Held, Kept, Source, Text, function};
use crate::trace::Location;

/// The comments around inserted text. The space keeps the first from joining a `/` before it.
const OPEN: &str = " /*ᐊ*/";
const CLOSE: &str = "/*ᐅ*/";
/// The ends of the comment that holds replaced text.
const HIDE: &str = "/*ᐸ";
const SHOW: &str = "ᐳ*/";

/// Several scripts of a page may start on one line, where insertions would make their columns overlap. To keep them
/// apart, a script can be indented this far past the last insertion on its first line.
const CLEARANCE: u32 = 20_000;

/// The limit of that indentation, which grows each time that code is compiled on the same line.
const MAX_COLUMN: u32 = 100 * CLEARANCE;

/// Changes to a text. Those at one offset keep the order in which they were made.
#[derive(Default)]
pub(in crate::script) struct Insertions(Vec<(u32, String)>);

impl Insertions {
    pub(in crate::script) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(in crate::script) fn insert(&mut self, offset: u32, text: &str) {
        if !text.is_empty() {
            self.0.push((offset, [OPEN, text, CLOSE].concat()));
        }
    }

    /// The span must hold no comment.
    pub(in crate::script) fn replace(&mut self, span: Span, text: &str) {
        self.insert(span.start, text);
        self.0.extend([(span.start, HIDE.into()), (span.end, SHOW.into())]);
    }

    fn in_order(&self) -> Vec<&(u32, String)> {
        let mut insertions: Vec<_> = self.0.iter().collect();
        // Nothing may land inside the comment that hides a replaced text.
        insertions.sort_by_key(|(offset, text)| (*offset, text != SHOW, text == HIDE));
        insertions
    }

    /// Changes a text that need not be valid UTF-8.
    pub(in crate::script) fn apply_to(&self, text: &[u8]) -> Vec<u8> {
        let (mut spliced, mut copied) = (Vec::new(), 0);
        for (offset, inserted) in self.in_order() {
            spliced.extend(&text[copied..*offset as usize]);
            spliced.extend(inserted.as_bytes());
            copied = *offset as usize;
        }
        spliced.extend(&text[copied..]);
        spliced
    }
}

/// A part of a line that is all the user's text or all inserted. It lasts until the next one starts.
#[derive(Clone, Copy)]
struct Segment {
    original_column: u32,
    is_inserted: bool,
}

/// The segments of each file, by the line and column at which the engine sees them start.
#[derive(Default)]
pub(in crate::script) struct ColumnMap(FxHashMap<Arc<str>, BTreeMap<(u32, u32), Segment>>);

impl ColumnMap {
    /// Forgets what earlier code had on the lines of `source`, but for the first, which other scripts may share.
    pub(in crate::script) fn forget_lines(&mut self, file: &str, source: &Source) {
        if let Some(segments) = self.0.get_mut(file) {
            let last = source.line + source.text.matches('\n').count() as u32;
            let lines = (source.line + 1, 0)..(last + 1, 0);
            segments.extract_if(lines, |(_, column), _| *column < CLEARANCE).for_each(drop);
        }
    }

    /// The source's text, with the insertions, for compiling at its own line and column.
    pub(in crate::script) fn splice(
        &mut self,
        file: Arc<str>,
        source: &Source,
        plan: &Insertions,
    ) -> String {
        self.splice_from(source.column, file, source, plan)
    }

    /// The same, but indented past all that was inserted on its first line. `None` if that is too far.
    pub(in crate::script) fn splice_apart(
        &mut self,
        file: Arc<str>,
        source: &Source,
        plan: &Insertions,
    ) -> Option<String> {
        if source.text.starts_with("#!") {
            return Some(self.splice(file, source, plan));
        }
        let line = (source.line, 0)..(source.line + 1, 0);
        let taken = self.0.get(&file).and_then(|segments| segments.range(line).next_back());
        let column = taken.map_or(0, |((_, column), _)| *column) + CLEARANCE.max(source.column);
        (column <= MAX_COLUMN).then(|| self.splice_from(column, file, source, plan))
    }

    fn splice_from(
        &mut self,
        mut column: u32,
        file: Arc<str>,
        source: &Source,
        plan: &Insertions,
    ) -> String {
        let segments = self.0.entry(file).or_default();
        let (mut line, mut original_column) = (source.line, source.column);
        segments.insert((line, column), Segment { original_column, is_inserted: false });
        let mut spliced = " ".repeat((column - original_column) as usize);
        let mut copied = 0;
        for (offset, text) in plan.in_order() {
            let between = &source.text[copied..*offset as usize];
            let width = between.rsplit('\n').next().map_or(0, str::len) as u32;
            if between.contains('\n') {
                (line, column, original_column) =
                    (line + between.matches('\n').count() as u32, 1, 1);
            }
            (column, original_column) = (column + width, original_column + width);
            segments.insert((line, column), Segment { original_column, is_inserted: true });
            column += text.len() as u32;
            segments.insert((line, column), Segment { original_column, is_inserted: false });
            spliced.extend([between, text]);
            copied = *offset as usize;
        }
        spliced + &source.text[copied..]
    }

    pub(in crate::script) fn original_location(&self, at: Location) -> Location {
        let segments = self.0.get(&at.file);
        let found =
            segments.and_then(|it| it.range((at.line, 0)..=(at.line, at.column)).next_back());
        let Some(((_, start), segment)) = found else { return at };
        let along = if segment.is_inserted { 0 } else { at.column - start };
        Location { column: segment.original_column + along, ..at }
    }
}

/// The text as it was before any splice. An arrow function's may end in the middle of an insertion.
fn unsplice(text: &str) -> String {
    let mut parts = text.split(OPEN);
    let mut plain = String::from(parts.next().unwrap_or_default());
    let mut depth = 0_usize;
    for part in parts {
        depth += 1;
        for outside in part.split(CLOSE).skip(1) {
            depth = depth.saturating_sub(1);
            plain.push_str(if depth == 0 { outside } else { "" });
        }
    }
    plain.replace(HIDE, "").replace(SHOW, "")
}

/// Gives inserted text a name to use. It is no property of the global object, so no script comes across it.
pub(in crate::script) fn declare_global<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    value: Value<'js>,
) -> Result<()> {
    let text = format!("let {name}; (value) => {name} = value");
    let (script, value) =
        (Held::new(ctx, raw::compile(ctx, name, &text, 1, Goal::Script)?), Held::new(ctx, value));
    Engine::of(ctx).in_helper_realm(|helper| {
        raw::run_compiled(&script.value(&helper))?.get::<Function>()?.call((&value,))
    })
}

/// Makes `Function.prototype.toString` give the text as it was written. Doing it twice does no harm.
pub(in crate::script) fn hide_from_to_string<'js>(ctx: &Ctx<'js>) -> Result<()> {
    let prototype = Function::prototype(ctx.clone());
    let original: Kept = prototype.get("toString")?;
    let to_string = move |ctx: Ctx<'js>, This(this): This<Value<'js>>| -> Result<Value<'js>> {
        let (this, original) = (Held::new(&ctx, this), original.get::<Held>(&ctx)?);
        let text: Held =
            Engine::of(&ctx).in_helper_realm(|helper| original.call(&helper, (This(&this),)))?;
        let spliced = text.get::<Text>(&ctx)?.0;
        if spliced.contains(OPEN) { unsplice(&spliced).into_js(&ctx) } else { Ok(text.value(&ctx)) }
    };
    let to_string = function(ctx, "toString", to_string)?;
    Key::new(ctx, "toString")?.define(&prototype, &to_string, false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_was_spliced_twice_can_be_recovered() {
        let splice =
            |text: &str, plan| ColumnMap::default().splice("".into(), &Source::new("", text), plan);
        let (mut first, mut second) = (Insertions::default(), Insertions::default());
        first.insert(2, "one two");
        first.replace(Span::new(2, 5), "three");
        let once = splice("a + b c", &first);
        second.insert(once.find("two").unwrap() as u32, "four");
        assert_eq!(unsplice(&splice(&once, &second)), "a + b c");
    }

    /// With this many scripts, a look at the whole page for each one would never end.
    #[test]
    fn a_script_forgets_only_the_insertions_on_its_own_lines() {
        let (mut columns, mut plan) = (ColumnMap::default(), Insertions::default());
        plan.insert(1, "inserted");
        let script = |index: u32| Source::new("page", "\na\n").at(1 + 2 * index, 9);
        for index in 0..50_000 {
            columns.forget_lines("page", &script(index));
            columns.splice("page".into(), &script(index), &plan);
        }
        columns.forget_lines("page", &script(1));
        let column_in = |line| {
            columns.original_location(Location { file: "page".into(), line, column: 5 }).column
        };
        assert_eq!([2, 4, 6].map(column_in), [1, 5, 1]);
    }
}
