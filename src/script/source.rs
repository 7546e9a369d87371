//! The user's code: compiling it at its true place in its file, and finding its lines again for a report.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rquickjs::{Ctx, Function, Result, Value, qjs};
use rustc_hash::FxHashMap;

use super::{Engine, raw};

/// Some code, and where it is.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(super) name: String,
    text: Rc<str>,
    line: u32,
    column: u32,
}

impl Source {
    /// The whole of the file `name`.
    pub(crate) fn new(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        Self { name: name.into(), text: text.as_ref().into(), line: 1, column: 1 }
    }

    /// Says where in its file the text starts, counting from 1. An inline script needs this.
    pub(crate) fn at(self, line: u32, column: u32) -> Self {
        Self { line: line.max(1), column: column.max(1), ..self }
    }

    /// Compiles the text between `prefix` and `suffix`, so that the engine's lines and columns are the file's.
    pub(super) fn compile<'js>(
        &self,
        ctx: &Ctx<'js>,
        prefix: &str,
        suffix: &str,
        flags: u32,
    ) -> Result<Value<'js>> {
        Engine::of(ctx).sources.add(self);
        // A prefix goes on the line before. It is given two, as the engine would not start counting at line 0.
        let (prefix, line) = match (prefix, self.line as i32) {
            ("", line) => (String::new(), line),
            (prefix, 1) => (format!("\n{prefix}\n"), -1),
            (prefix, line) => (format!("{prefix}\n"), line - 1),
        };
        let indent = " ".repeat(self.column as usize - 1);
        let (comment, text) =
            self.text.strip_prefix("#!").map_or(("", &*self.text), |rest| ("//", rest));
        raw::eval(ctx, &self.name, &[&prefix, &indent, comment, text, suffix].concat(), line, flags)
    }
}

/// Runs a classic script, and returns its completion value.
pub(crate) fn evaluate<'js>(ctx: &Ctx<'js>, source: &Source) -> Result<Value<'js>> {
    source.compile(ctx, "", "", qjs::JS_EVAL_TYPE_GLOBAL)
}

/// Makes a function with the source as its body.
pub(crate) fn compile_function<'js>(
    ctx: &Ctx<'js>,
    source: &Source,
    parameters: &[&str],
) -> Result<Function<'js>> {
    let prefix = format!("(function ({}) {{", parameters.join(", "));
    source.compile(ctx, &prefix, "\n})", qjs::JS_EVAL_TYPE_GLOBAL)?.get()
}

/// All the code that the engine was given, by file and by starting place.
#[derive(Default)]
pub(super) struct Sources {
    files: RefCell<FxHashMap<String, Pieces>>,
    /// For a module that is written inside another file, that file.
    homes: RefCell<FxHashMap<String, String>>,
}

type Pieces = BTreeMap<(u32, u32), Rc<str>>;

/// A line of code, and the byte in it that a location points at.
pub(super) struct Line {
    pub(super) text: String,
    pub(super) offset: usize,
}

impl Sources {
    fn add(&self, source: &Source) {
        let mut files = self.files.borrow_mut();
        let pieces = files.entry(self.file_of(&source.name)).or_default();
        pieces.insert((source.line, source.column), source.text.clone());
    }

    pub(super) fn set_home(&self, module: &str, file: String) {
        self.homes.borrow_mut().insert(module.into(), file);
    }

    /// The file to show for what the engine calls `name`.
    pub(super) fn file_of(&self, name: &str) -> String {
        self.homes.borrow().get(name).map_or(name, String::as_str).into()
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.files.borrow().contains_key(name) || self.homes.borrow().contains_key(name)
    }

    pub(super) fn line_at(&self, file: &str, line: u32, column: u32) -> Option<Line> {
        let files = self.files.borrow();
        let (&(first_line, first_column), text) =
            files.get(file)?.range(..=(line, column)).next_back()?;
        let text = text.lines().nth((line - first_line) as usize)?;
        let offset = column.saturating_sub(if line == first_line { first_column } else { 1 });
        Some(Line { text: text.into(), offset: text.floor_char_boundary(offset as usize) })
    }
}
