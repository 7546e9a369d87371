//! Two experiments on shutdown: one tests the renderer, and one tests a program.
//!
//! A [`Plan`] runs seeded trials on the real loop, queues and IO thread. Each quits at a random
//! point under load, and is checked for a hang, a leak and a message without a fate. Some run a whole
//! browser with several renderers, and kill or hang a part of it.
//!
//! ```
//! use std::num::NonZeroU64;
//! use renderloop::lab::shutdown::Plan;
//!
//! let results = Plan { trials: NonZeroU64::new(2), ..Plan::default() }.run(|_| true)?;
//! assert!(results.is_sound(), "{}", results.verdict());
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! A [`Sweep`] stops a page, a Node script or your own tasks at each point in turn, and
//! says what is lost where. Its documentation shows it as a test helper.

mod sweep;
mod trials;

pub use sweep::{
    Closing, Difference, Effect, EffectKind, Findings, Flaw, Notebook, Place, Point, Reach,
    SideBySide, Stopping, Sweep, Way,
};
pub use trials::{Counts, Failure, Fault, Plan, Progress, Results, Row};
pub(super) use trials::{DoomedBrowser, Talker};
