//! A realm whose globals are kept by a builtin's hooks, which `js/interceptor.d.ts` describes.
//!
//! The engine asks the hooks about all but declarations, which it writes into the global object itself. So a script in
//! such a realm begins with a call that takes them out again, and hands them over.

use rquickjs::{Ctx, Function, Object, Result};

use crate::script::ffi::key::Key;
use crate::script::ffi::{interceptor, internals};

/// Gives a new realm a global object that leaves everything to `hooks`. Returns the one that it had.
pub(crate) fn intercept_global<'js>(ctx: &Ctx<'js>, hooks: &Object<'js>) -> Result<Object<'js>> {
    let standard = ctx.globals();
    let global = interceptor::new_interceptor(&standard, hooks)?;
    Key::new(ctx, "globalThis")?.define(&standard, &global, false)?;
    internals::replace_global(ctx, &global)?;
    Ok(standard)
}

pub(in crate::script) fn is_intercepted(ctx: &Ctx<'_>) -> bool {
    interceptor::hooks_of(&ctx.globals()).is_some()
}

pub(in crate::script) fn hand_over_declarations(ctx: Ctx<'_>) -> Result<()> {
    let global = ctx.globals();
    let Some(hooks) = interceptor::hooks_of(&global) else { return Ok(()) };
    hooks.get::<_, Function>("declare")?.call((internals::take_properties(&global)?,))
}
