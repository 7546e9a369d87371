//! Safe forms of the calls into QuickJS that rquickjs does not offer.

pub(super) mod bytes;
pub(super) mod eval;
pub(super) mod heap;
pub(super) mod held;
pub(super) mod internals;
pub(super) mod key;
pub(super) mod raw;
