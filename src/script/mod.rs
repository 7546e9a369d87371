//! The JavaScript engine: a QuickJS runtime for each loop, a realm for each global, and what every host needs of them.
//!
//! It runs scripts and modules, keeps the microtask queue, stops in mid-statement when its loop is
//! halted, reads the loop's clock, copies values between threads, and says where things went wrong.
//! It knows nothing of timers, events or pages. Those are the hosts', which add them as native
//! modules and as embedded JavaScript ("builtins").
//!
//! | Folder | Its job |
//! | --- | --- |
//! | `engine` | runs code for a loop: realms, entering them, microtasks, halting, time and output |
//! | `bindings` | lets a host add native functions, builtins and globals |
//! | `compile` | turns scripts and modules into code, and keeps track of their locations |
//! | `repairs` | makes QuickJS take the same steps as V8 |
//! | `costs` | charges the virtual clock for native work |
//! | `errors` | stacks, messages and reports |
//! | `clone` | copies values between threads |
//! | `tracing` | records microtasks, statements and calls |
//! | `ffi` | the raw calls into QuickJS, and so all of the `unsafe` |

mod bindings;
mod clock_uses;
mod clone;
mod compile;
mod costs;
mod engine;
mod errors;
mod ffi;
mod repairs;
#[cfg(test)]
mod tests;
mod tracing;

pub use self::engine::THREAD_STACK_SIZE;
pub use self::engine::output::{Captured, Output, printable};
pub use crate::trace::Stream;

pub(crate) use self::bindings::builtins::{NativeModule, call_builtin, intrinsics, require};
pub(crate) use self::bindings::lazy::{Global, define_globals, disguise_lazy_globals};
pub(crate) use self::bindings::native::{Exports, Text, function, hot_function};
pub(crate) use self::bindings::opaque::Opaque;
pub(crate) use self::clone::Cloned;
pub(crate) use self::compile::source::{Source, compile_function, evaluate};
pub(crate) use self::compile::syntax::{Goal, read_tree};
pub(crate) use self::costs::Work;
pub(crate) use self::engine::entry::Abrupt;
pub(crate) use self::engine::intercepted::intercept_global;
#[cfg(feature = "lab")]
pub(crate) use self::engine::output::{Forward, one_line};
pub(crate) use self::engine::realm::{Realm, move_global};
pub(crate) use self::engine::record::Kept;
pub(crate) use self::engine::unsupported::Unsupported;
pub(crate) use self::engine::watch::{Usage, disguised, revealed, unwatched};
pub(crate) use self::engine::{Engine, Options};
pub(crate) use self::errors::ErrorReport;
pub(crate) use self::ffi::bytes::{
    append_bytes, store_bytes, with_bytes, with_bytes_of_each, with_live_bytes,
};
pub(crate) use self::ffi::class::{contents, js_lifetime};
pub(crate) use self::ffi::exotic::object_with_lookup;
pub(crate) use self::ffi::heap_box::HeapBox;
pub(crate) use self::ffi::held::Held;
pub(crate) use self::ffi::raw::apply;
pub(crate) use self::repairs::Dialect;
