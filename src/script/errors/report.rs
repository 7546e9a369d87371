//! What the user is shown of an uncaught error.

use std::fmt;
use std::rc::Rc;

use rquickjs::{Ctx, Result, Value};
use unicode_width::UnicodeWidthStr;

use super::{locator, stack};
use crate::script::compile::sources::Line;
use crate::script::{Engine, Text, printable};
use crate::trace::Location;

/// How many characters of a long line are shown on each side of the caret.
const CONTEXT: usize = 60;

pub(in crate::script) type Hint = Rc<dyn Fn(&str) -> Option<String>>;

/// An account of a thrown value. `Display` writes all of it, with no final line break.
#[derive(Clone, Debug)]
pub(crate) struct ErrorReport {
    /// `TypeError: x is not a function`, or the value as a string if it is no error.
    pub(crate) summary: String,
    /// As in a stack, the column counts UTF-16 code units.
    pub(crate) location: Option<Location>,
    /// The location, its line and a caret, each ending in a line break. Empty if the location is unknown.
    pub(crate) excerpt: String,
    /// The `at` lines of the stack, each starting with a line break.
    pub(crate) frames: String,
    pub(crate) hint: Option<String>,
}

impl fmt::Display for ErrorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}Uncaught {}{}",
            self.excerpt,
            printable(&self.summary),
            printable(&self.frames)
        )?;
        self.hint.iter().try_for_each(|hint| write!(f, "\nhint: {hint}"))
    }
}

impl Engine {
    /// Lets the host add advice to a report, given its summary.
    pub(crate) fn set_hint(&self, hint: impl Fn(&str) -> Option<String> + 'static) {
        self.hint.replace(Some(Rc::new(hint)));
    }

    /// Describes any thrown value, even one whose getters throw.
    pub(crate) fn describe<'js>(&self, ctx: &Ctx<'js>, thrown: &Value<'js>) -> ErrorReport {
        let throw_site = self.stacks.throw_site_of(thrown).map(|at| self.sources.in_code_units(at));
        let forgive = |text: Result<String>| text.inspect_err(|_| drop(ctx.catch())).ok();
        let stack = forgive(stack_of(thrown)).unwrap_or_default();
        let summary = forgive(summarize(thrown)).unwrap_or_else(|| "#<Object>".into());
        let frames = stack.find("\n    at ").map_or("", |start| &stack[start..]);
        let location = match locator::first_location(self, frames) {
            Some(origin) if !thrown.is_error() => Some(origin),
            origin => throw_site.or(origin),
        };
        ErrorReport {
            excerpt: location.as_ref().map(|location| self.excerpt(location)).unwrap_or_default(),
            hint: self.hint.borrow().clone().and_then(|hint| hint(&summary)),
            frames: frames.into(),
            summary,
            location,
        }
    }

    fn excerpt(&self, at: &Location) -> String {
        let line = self.sources.line_at(&self.sources.in_bytes(at.clone()));
        format!(
            "{}\n{}",
            printable(&at.to_string()),
            line.map(|line| underline(&line)).unwrap_or_default()
        )
    }
}

fn stack_of(thrown: &Value<'_>) -> Result<String> {
    let stack: Option<Value> = thrown.as_object().map(|object| object.get("stack")).transpose()?;
    stack.filter(Value::is_string).map_or(Ok(String::new()), |stack| Ok(stack.get::<Text>()?.0))
}

fn summarize(thrown: &Value<'_>) -> Result<String> {
    match (thrown.as_object(), thrown.as_symbol()) {
        (Some(error), _) if thrown.is_error() => stack::heading(error),
        (_, Some(symbol)) => {
            let description = symbol.description()?.get::<Option<Text>>()?;
            Ok(format!("Symbol({})", description.map(|text| text.0).unwrap_or_default()))
        }
        _ => Ok(thrown.get::<Text>()?.0),
    }
}

fn underline(line: &Line) -> String {
    let (before, after) = line.text.split_at(line.offset);
    let before = match before.char_indices().nth_back(CONTEXT - 1) {
        Some((start, _)) if start > 0 => format!("…{}", &before[start..]),
        _ => before.into(),
    };
    let after = match after.char_indices().nth(CONTEXT) {
        Some((end, _)) => format!("{}…", &after[..end]),
        None => after.into(),
    };
    let (before, after) = (printable(&before), printable(&after));
    format!("{before}{after}\n{}^\n", " ".repeat(before.width()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn underlined(text: &str, at: &str) -> String {
        underline(&Line { text: text.into(), offset: text.find(at).unwrap() })
    }

    #[test]
    fn the_caret_stays_in_place_after_tabs_escapes_and_wide_characters() {
        assert_eq!(underlined("\t'\x1b世' + x", "x"), "    '\\u{1b}世' + x\n                 ^\n");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let text = format!("{}x{}", "a".repeat(500), "b".repeat(500));
        let expected = format!("…{}x{}…\n{}^\n", "a".repeat(60), "b".repeat(59), " ".repeat(61));
        assert_eq!(underlined(&text, "x"), expected);
    }
}
