//! The builtins' bytecode, which `build.rs` compiled. The engine trusts bytecode blindly, so no other is ever read.

use rquickjs::{Ctx, Result, Value, qjs};

use super::raw;

include!(concat!(env!("OUT_DIR"), "/builtins.rs"));
static BYTECODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtins.bin"));

/// One builtin, compiled.
pub(in crate::script) struct Bytecode {
    path: &'static str,
    bytes: &'static [u8],
}

impl Bytecode {
    /// That of the builtin at `path` below `src/`.
    pub(in crate::script) fn of(path: &str) -> Option<Self> {
        let found = INDEX.binary_search_by_key(&path, |entry| entry.0).ok()?;
        let (path, range) = INDEX[found].clone();
        Some(Self { path, bytes: &BYTECODE[range] })
    }

    pub(in crate::script) fn path(&self) -> &'static str {
        self.path
    }

    /// Gives a script for [`raw::run_compiled`].
    pub(in crate::script) fn read<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let (start, length) = (self.bytes.as_ptr(), self.bytes.len() as _);
        let flags = qjs::JS_READ_OBJ_BYTECODE as _;
        // SAFETY: the build script wrote these bytes with the same engine.
        unsafe { raw::own(ctx, qjs::JS_ReadObject(raw::context_of(ctx), start, length, flags)) }
    }
}
