//! The JavaScript engine: one QuickJS runtime for each loop, with what every host needs of it.
//!
//! It runs scripts and modules, keeps the microtask queue, stops in mid-statement when its loop is
//! halted, reads the loop's clock, copies values between threads, and says where things went wrong.
//! It knows nothing of timers, events or pages. Those are the hosts', which add them as native
//! modules and as embedded JavaScript ("builtins").

mod async_context;
mod bridge;
mod builtins;
mod bytes;
mod chance;
mod clone;
mod engine;
mod entry;
mod errors;
mod eval;
mod far_code;
mod halt;
mod heap;
mod held;
mod inspect;
mod internals;
mod key;
mod lazy;
mod modules;
mod native;
mod opaque;
mod output;
mod raw;
mod rejections;
mod repairs;
mod shapes;
mod source;
mod sources;
mod syntax;
#[cfg(test)]
mod tests;
mod watch;
mod weave;

pub use self::engine::THREAD_STACK_SIZE;
pub use self::output::{Captured, Output, printable};
pub use crate::trace::Stream;

pub(crate) use self::builtins::{NativeModule, call_builtin, intrinsics, require};
pub(crate) use self::bytes::{
    append_bytes, store_bytes, with_bytes, with_bytes_of_each, with_live_bytes,
};
pub(crate) use self::clone::Cloned;
pub(crate) use self::engine::{Engine, Options};
pub(crate) use self::entry::Abrupt;
pub(crate) use self::errors::ErrorReport;
pub(crate) use self::held::Held;
pub(crate) use self::lazy::{Global, define_globals, disguise_lazy_globals};
pub(crate) use self::native::{Exports, Text, function, hot_function};
pub(crate) use self::opaque::Opaque;
pub(crate) use self::raw::apply;
pub(crate) use self::repairs::Dialect;
pub(crate) use self::source::{Source, compile_function, evaluate};
pub(crate) use self::syntax::{Goal, read_tree};
