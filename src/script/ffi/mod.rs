//! All of the engine's `unsafe`: the calls into QuickJS that rquickjs does not offer, each behind a safe interface.
//!
//! No raw pointer and no `unsafe fn` leaves this folder. `tools/memcheck.sh` runs it under valgrind.
#![allow(unsafe_code)]

pub(super) mod bytecode;
pub(super) mod bytes;
pub(super) mod class;
pub(super) mod contexts;
pub(super) mod eval;
pub(super) mod exotic;
pub(super) mod heap;
pub(super) mod heap_box;
pub(super) mod held;
pub(super) mod interceptor;
pub(super) mod internals;
pub(super) mod key;
pub(super) mod loader;
pub(super) mod raw;
pub(super) mod shared_memory;
