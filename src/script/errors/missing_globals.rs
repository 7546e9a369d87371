//! Notices that a script uses a global which the real runtime has and renderloop lacks.
//!
//! A test for such a global throws nothing, and a use of it does: a `ReferenceError` for a bare name, and a `TypeError`
//! for a call or a member of `window.name`. So errors are looked at, and a script that has none pays nothing. Only
//! `window.outerWidth > 600` and the like throw nothing, and a page reports those from its lookup of elements by name.

use rquickjs::{Object, Result};

use super::missing_members;
use crate::script::ffi::key::Key;
use crate::script::{Engine, Text};
use crate::trace::Location;

/// Parts of what the engine says when `undefined` is used as an object or a function.
const MISUSES: &[&str] = &[
    " of undefined",
    "not a function",
    "not a constructor",
    "cannot convert to object",
    "Cannot convert undefined or null to object",
    "invalid 'instanceof' right operand",
    "parent class must be constructor",
];

impl Engine {
    /// Names the real runtime's globals, one on each line. `tools/globals.mjs` records them.
    pub(crate) fn set_real_globals(&self, names: &'static str) {
        self.real_globals.set(names);
    }

    /// Looks at the statement that has just found no global `name`. Returns whether the real runtime has one.
    pub(in crate::script) fn notice_absent_global(&self, name: &str) -> bool {
        let is_real = self.is_real_global(name);
        let statement = || self.sources.calls_at(&self.top_location()?);
        if is_real && statement().is_some_and(|statement| statement.relies_on(name)) {
            self.note_missing_global(name);
        }
        is_real
    }

    fn is_real_global(&self, name: &str) -> bool {
        self.real_globals.get().lines().any(|real| real == name)
    }

    fn note_missing_global(&self, name: &str) {
        self.note_unsupported(&format!("renderloop lacks the global {name}"));
    }
}

/// Looks at an error that the engine has just made at `location`.
pub(super) fn notice(
    engine: &Engine,
    error: &Object<'_>,
    location: Option<&Location>,
) -> Result<()> {
    let ctx = error.ctx();
    if !Key::new(ctx, "message")?.is_own_in(error)? {
        return Ok(());
    }
    let Text(message) = error.get("message")?;
    let notice_global = |name: &str| -> Result<()> {
        // Another realm, such as a `vm` context, may lack on purpose what the main one has.
        let main = engine.main_realm().context(ctx.clone())?.globals();
        if engine.is_real_global(name) && !main.contains_key(name)? {
            engine.note_missing_global(name);
        }
        Ok(())
    };
    if let Some(name) = message.strip_suffix(" is not defined") {
        return notice_global(name);
    }
    let misuse = location.filter(|_| MISUSES.iter().any(|words| message.contains(words)));
    let statement = misuse.and_then(|at| engine.sources.calls_at(at)).unwrap_or_default();
    for property in statement.used_properties {
        if property.is_global {
            notice_global(&property.name)?;
        } else if property.is_called == message.contains("not a ") {
            missing_members::notice(engine, ctx, &property)?;
        }
    }
    Ok(())
}
