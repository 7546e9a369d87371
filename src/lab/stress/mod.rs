//! The contention lab: producers flood the real event loop through a queue, and every message is
//! checked on arrival.
//!
//! ```
//! use renderloop::lab::stress::{Contender, Plan};
//! use renderloop::queue::NaiveQueue;
//!
//! // Any `Queue` will do here.
//! let mine = Contender::new("mine", |capacity| Box::new(NaiveQueue::new(capacity)));
//! let plan = Plan { queues: vec![mine], producers: vec![2], messages: Some(1000), ..Plan::default() };
//! let results = plan.run(|_| true)?;
//! assert!(results.is_sound());
//! println!("{}{}", results.table(), results.verdict());
//! # Ok::<(), renderloop::lab::stress::StressError>(())
//! ```

mod adapter;
mod contest;
mod page;
mod plan;
mod producer;
mod results;
mod significance;
mod summary;
mod tally;
mod trial;
mod verdict;

pub use super::contender::{Contender, Defect};
pub use super::waits::Percentiles;
pub use plan::{Load, Plan, Progress, StressError, Via};
pub(super) use producer::Producer;
pub use results::{Results, Row};
pub use verdict::{Concession, Measure, Verdict};
