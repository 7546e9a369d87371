//! A multi-threaded emulator of a browser's renderer process.

pub mod event_loop;
#[cfg(feature = "js")]
pub mod host;
pub mod ipc;
#[cfg(feature = "lab")]
pub mod lab;
#[cfg(feature = "js")]
pub mod peers;
mod platform;
pub mod queue;
#[cfg(feature = "js")]
pub mod renderer;
#[cfg(feature = "js")]
pub mod script;
mod sync;
pub mod trace;
#[cfg(feature = "lab")]
pub mod view;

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
