//! Notices that a script uses a member which one of the real runtime's objects has and renderloop's lacks.
//!
//! As with a [global](super::missing_globals), such a use throws, so only errors are looked at. The engine does not say
//! which object lacked the member. A member of `navigator` and the like is known by the name before it. One of a
//! prototype is suspected on any object, so that a script's own mistake can at worst cost it a proof.

use rquickjs::{Ctx, Object, Result, Value};

use super::global_uses::Property;
use crate::script::Engine;

impl Engine {
    /// Names the members of the real runtime's main objects. Each line has an object's path from the global, such as
    /// `navigator` or `Element.prototype`, and then its members. `tools/globals.mjs` records them.
    pub(crate) fn set_real_members(&self, lines: &'static str) {
        self.real_members.set(lines);
    }
}

/// Looks at a property that may have been found undefined.
pub(super) fn notice(engine: &Engine, ctx: &Ctx<'_>, property: &Property) -> Result<()> {
    let Property { holder, name, .. } = property;
    for (path, members) in engine.real_members.get().lines().filter_map(|it| it.split_once(' ')) {
        let is_holder = holder.as_deref() == Some(path);
        if !(is_holder || path.ends_with(".prototype")) || !members.split(' ').any(|it| it == name)
        {
            continue;
        }
        let Some(ours) = object_at(ctx, path)? else { continue };
        let is_missing = !ours.contains_key(name)?;
        if is_missing {
            engine.note_unsupported(&format!("renderloop lacks {path}.{name}"));
        }
        if is_missing || is_holder {
            break;
        }
    }
    Ok(())
}

fn object_at<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Option<Object<'js>>> {
    path.split('.').try_fold(Some(ctx.globals()), |object, name| match object {
        Some(object) => Ok(object.get::<_, Value>(name)?.into_object()),
        None => Ok(None),
    })
}
