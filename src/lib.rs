//! A multi-threaded emulator of a browser's renderer process.
//!
//! An IO thread relays messages from peers into a locked queue. The main thread runs a task, drains
//! its microtasks and checks a quit flag. On that loop, JavaScript runs in Chromium's or Node's order.
//!
//! | Feature | Modules | Start at |
//! | --- | --- | --- |
//! | none | [`queue`], [`event_loop`], [`ipc`], [`trace`] | [`event_loop::EventLoop`] |
//! | `js` | `renderer`, `host`, `peers`, `script`, `process` | `renderer::Renderer` |
//! | `lab` | `explore`, `view`, `lab`, `serve` | `explore::Search`, `lab::stress`, `lab::shutdown` |
//! | `cli`, the default | all of these, and the `renderloop` binary | |

#[cfg(feature = "js")]
mod browser;
pub mod event_loop;
#[cfg(feature = "lab")]
pub mod explore;
#[cfg(feature = "js")]
pub mod host;
pub mod ipc;
#[cfg(feature = "lab")]
pub mod lab;
#[cfg(feature = "js")]
mod network;
#[cfg(feature = "js")]
mod node;
#[cfg(feature = "js")]
mod output_file;
#[cfg(feature = "js")]
mod page;
#[cfg(feature = "js")]
pub mod peers;
mod platform;
#[cfg(feature = "js")]
mod protocol;
pub mod queue;
#[cfg(feature = "js")]
pub mod renderer;
#[cfg(feature = "js")]
mod run;
#[cfg(feature = "js")]
pub mod script;
#[cfg(feature = "lab")]
pub mod serve;
mod sync;
#[cfg(feature = "js")]
mod timing;
pub mod trace;
#[cfg(feature = "lab")]
pub mod view;
#[cfg(feature = "js")]
mod web;

#[cfg(feature = "js")]
pub use platform::process;

/// A quick property test that tries the same cases on every run.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
