//! `native:console`: the `console` global of both hosts.
//!
//! Most scripts log only strings and numbers, and that is done here without loading any JavaScript. Objects, `%`
//! specifiers and the rarer methods go to `js/format.js` and `js/console.js`, which print through this module.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rquickjs::function::Rest;
use rquickjs::object::Property;
use rquickjs::{Atom, Ctx, FromJs, Object, Result, Type, Value, atom::PredefinedAtom};

use super::services::Scope;
use crate::script::{self, ErrorReport, Exports, Held, Stream, Text, call_builtin};

const STDOUT: usize = 1;
const STDERR: usize = 2;

const LOGGERS: [(&str, usize); 6] = [
    ("log", STDOUT),
    ("info", STDOUT),
    ("debug", STDOUT),
    ("dirxml", STDOUT),
    ("warn", STDERR),
    ("error", STDERR),
];

/// The methods that `js/console.js` has.
const SCRIPTED: [&str; 16] = [
    "assert",
    "clear",
    "count",
    "countReset",
    "dir",
    "group",
    "groupCollapsed",
    "groupEnd",
    "profile",
    "profileEnd",
    "table",
    "time",
    "timeEnd",
    "timeLog",
    "timeStamp",
    "trace",
];

#[derive(Default)]
struct Console {
    /// The spaces that the open groups put before each line.
    indent: Cell<usize>,
    /// The functions that take the place of stdout and stderr.
    redirects: RefCell<[Option<Held>; 2]>,
}

impl Console {
    fn log<'js>(&self, ctx: &Ctx<'js>, descriptor: usize, values: Vec<Value<'js>>) -> Result<()> {
        let text = match format_primitives(ctx, &values)? {
            Some(text) => text,
            None => call_builtin::<Text>(ctx, "web/js/format.js", "format", (Rest(values),))?.0,
        };
        self.print(ctx, descriptor, text)
    }

    fn print(&self, ctx: &Ctx<'_>, descriptor: usize, mut text: String) -> Result<()> {
        if self.indent.get() > 0 {
            let spaces = " ".repeat(self.indent.get());
            text = format!("{spaces}{}", text.replace('\n', &format!("\n{spaces}")));
        }
        text.push('\n');
        let redirect = self.redirects.borrow()[usize::from(descriptor == STDERR)].clone();
        if let Some(redirect) = redirect {
            return redirect.call(ctx, (text,));
        }
        let stream = if descriptor == STDERR { Stream::Stderr } else { Stream::Stdout };
        Scope::of(ctx).services.print(ctx, stream, &text)
    }
}

pub(crate) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let state = Rc::new(Console::default());
    exports.value("console", console_object(exports.ctx(), &state)?)?;
    let console = state.clone();
    exports.function("print", move |ctx: Ctx<'js>, descriptor, Text(text)| {
        console.print(&ctx, descriptor, text)
    })?;
    let console = state.clone();
    exports.function("setIndent", move |spaces| console.indent.set(spaces))?;
    exports.function("redirect", move |descriptor: usize, write: Held| {
        state.redirects.borrow_mut()[usize::from(descriptor == STDERR)] = Some(write);
    })
}

fn console_object<'js>(ctx: &Ctx<'js>, state: &Rc<Console>) -> Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    for (name, descriptor) in LOGGERS {
        let console = state.clone();
        let log = move |ctx: Ctx<'js>, Rest(values)| console.log(&ctx, descriptor, values);
        object.set(name, script::function(ctx, name, log)?)?;
    }
    for name in SCRIPTED {
        let method = move |ctx: Ctx<'js>, values: Rest<Value<'js>>| {
            call_builtin::<Value>(&ctx, "web/js/console.js", name, (values,))
        };
        object.set(name, script::function(ctx, name, method)?)?;
    }
    Scope::of(ctx).services.extend_console(&object)?;
    let tag = Atom::from_predefined(ctx.clone(), PredefinedAtom::SymbolToStringTag);
    object.prop(tag, Property::from("console").configurable())?;
    Ok(object)
}

/// Makes the report of a thrown object show what it holds, where it would only say `[object Object]`.
pub(crate) fn show_contents<'js>(ctx: &Ctx<'js>, thrown: &Value<'js>, report: &mut ErrorReport) {
    if thrown.is_object() && report.summary.starts_with("[object ") {
        match call_builtin(ctx, "web/js/inspect.js", "inspect", (thrown.clone(),)) {
            Ok(Text(contents)) => report.summary = contents,
            Err(_) => drop(ctx.catch()),
        }
    }
}

/// A longer line is left to the full formatter, whose memory counts towards the limit.
const LONGEST_PLAIN_LINE: usize = 1 << 20;

/// The values with spaces between, or `None` if one of them needs the full formatter.
fn format_primitives<'js>(ctx: &Ctx<'js>, values: &[Value<'js>]) -> Result<Option<String>> {
    let mut line = String::new();
    for (index, value) in values.iter().enumerate() {
        if value.is_object() || value.is_symbol() || line.len() > LONGEST_PLAIN_LINE {
            return Ok(None);
        }
        let Text(text) = Text::from_js(ctx, value.clone())?;
        if index == 0 && values.len() > 1 && text.contains('%') {
            return Ok(None);
        }
        if index > 0 {
            line.push(' ');
        }
        if value.as_float().is_some_and(|number| number == 0.0 && number.is_sign_negative()) {
            line.push('-');
        }
        line.push_str(&text);
        if value.type_of() == Type::BigInt {
            line.push('n');
        }
    }
    Ok(Some(line))
}
