//! V8's words for the errors that scripts meet most often.

use rquickjs::{Object, Result};

use super::Calls;
use crate::script::ffi::key::Key;
use crate::script::ffi::raw;
use crate::script::{Engine, Text};
use crate::trace::Location;

/// QuickJS's message, and V8's. A `*` stands for the same text in both.
const WORDINGS: &[(&str, &str)] = &[
    ("cannot read property '*' of undefined", "Cannot read properties of undefined (reading '*')"),
    ("cannot read property '*' of null", "Cannot read properties of null (reading '*')"),
    ("cannot set property '*' of undefined", "Cannot set properties of undefined (setting '*')"),
    ("cannot set property '*' of null", "Cannot set properties of null (setting '*')"),
    (
        "this is not initialized",
        "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
    ),
    ("* is not initialized", "Cannot access '*' before initialization"),
    ("redeclaration of '*'", "Identifier '*' has already been declared"),
    ("unexpected token in expression: ''", "Unexpected end of input"),
    ("unexpected token in expression: '*'", "Unexpected token '*'"),
    ("circular reference", "Converting circular structure to JSON"),
    ("cannot convert to object", "Cannot convert undefined or null to object"),
    ("cannot convert symbol to string", "Cannot convert a Symbol value to a string"),
    ("cannot convert symbol to number", "Cannot convert a Symbol value to a number"),
    ("cannot convert BigInt to number", "Cannot convert a BigInt value to a number"),
    ("empty array", "Reduce of empty array with no initial value"),
    ("promise self resolution", "Chaining cycle detected for promise #<Promise>"),
    ("invalid 'instanceof' right operand", "Right-hand side of 'instanceof' is not an object"),
    ("unexpected end of string", "Invalid or unexpected token"),
    ("BigInt division by zero", "Division by zero"),
    ("invalid array length", "Invalid array length"),
    ("invalid string length", "Invalid string length"),
    ("string too long", "Invalid string length"),
    ("Date value is NaN", "Invalid time value"),
];

/// Rewrites the message of an error that the engine has just made. `is_direct` says that it arose
/// right at `location`, and not in a function that was called from there.
pub(super) fn reword(
    engine: &Engine,
    error: &Object<'_>,
    location: Option<&Location>,
    is_direct: bool,
) -> Result<()> {
    let ctx = error.ctx();
    let key = Key::new(ctx, "message")?;
    if !key.is_own_in(error)? {
        return Ok(());
    }
    let calls = || engine.sources.calls_at(location?);
    let message = match error.get::<_, Text>("message")?.0.as_str() {
        "not a function" | "not a constructor" if is_direct => {
            calls().and_then(|calls| blame_callee(&calls))
        }
        // The engine does not say who made an error, and a script's own words must stay as they are.
        other => translate(other).filter(|_| !calls().is_some_and(|calls| calls.makes_an_error)),
    };
    match message {
        Some(message) => key.define(error, &raw::new_string(ctx, message.as_bytes())?, false),
        None => Ok(()),
    }
}

/// Names what could not be called, if the statement has only one call.
fn blame_callee(calls: &Calls) -> Option<String> {
    let (callee, is_new) = calls.sole_callee().filter(|_| !calls.makes_an_error)?;
    Some(format!("{callee} is not a {}", if *is_new { "constructor" } else { "function" }))
}

fn translate(message: &str) -> Option<String> {
    WORDINGS.iter().find_map(|&(ours, theirs)| match ours.split_once('*') {
        Some((before, after)) => {
            Some(theirs.replace('*', message.strip_prefix(before)?.strip_suffix(after)?))
        }
        None => (message == ours).then(|| theirs.into()),
    })
}
