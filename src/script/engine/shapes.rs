//! Keeps the commonest object layouts ("shapes") alive.
//!
//! QuickJS frees a layout with its last object. Each `await` and `then` makes short-lived functions,
//! whose layouts it would build and free again and again: over a tenth of the work of such code.

use rquickjs::object::Property;
use rquickjs::{Array, Ctx, Function, Object, Result};

use crate::script::Held;

/// An object of each layout, for the engine to hold.
pub(in crate::script) fn examples(ctx: &Ctx<'_>) -> Result<Held> {
    let examples = Array::new(ctx.clone())?;
    let keep = |example| examples.set(examples.len(), example);
    keep(ctx.promise()?.0.into_inner())?;
    // Properties are added one by one, so each step on the way is a layout too.
    for count in 0..=2 {
        let function = Object::new_proto(ctx.clone(), Some(&Function::prototype(ctx.clone())))?;
        for name in ["length", "name"].into_iter().take(count) {
            function.prop(name, Property::from(0).configurable())?;
        }
        keep(function)?;

        let step = Object::new(ctx.clone())?;
        for name in ["value", "done"].into_iter().take(count) {
            step.set(name, 0)?;
        }
        keep(step)?;
    }
    Ok(Held::new(ctx, examples))
}
