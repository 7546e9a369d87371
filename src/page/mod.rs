//! A page in Chromium, and its workers.
//!
//! Each loop has an [`Agent`](agent::Agent), which keeps its frames, idle callbacks and workers, and runs under the
//! [`Chromium`](policy::Chromium) policy. Each global on it, such as an iframe's window, has a realm and an
//! [`Environment`](environment::Environment), which keeps its timers, tasks and requests. `window` turns the browser
//! peer's messages into tasks.
//!
//! The JavaScript is in layers, and each uses only those before it: `js` and `net/js`, which workers have too, then
//! `dom/js`, `window/js` and `services/js`.

mod agent;
mod deadlines;
mod dom;
mod environment;
mod errors;
mod frames;
mod globals;
mod handlers;
mod idle;
mod natives;
mod net;
mod parsing;
pub(crate) mod peers;
mod policy;
mod questions;
mod services;
mod timers;
mod window;
mod worker;

pub(crate) use dom::is_selector;
#[cfg_attr(not(feature = "lab"), allow(unused_imports))]
pub(crate) use questions::MODEL;
#[cfg(feature = "lab")]
pub(crate) use window::PAGE_IS_LEFT;
pub(crate) use window::{
    Layer, Membership, SiteRole, WheelTurn, carry_out, commit_to, run, turn_wheel,
};
