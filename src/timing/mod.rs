//! What a host needs in order to be explored: moments as unknowns, and questions about them.
//!
//! A search wants to know which other timings of a run would change its order. So it reads the run's log with every
//! moment as a [`Moment`]: an unknown time plus a constant. Wherever the order of two moments decided something, it
//! *asks* the [`Path`] which came first. The run gives one answer. If the opposite is possible too, the solver finds
//! the delays that bring it about, and the search tries them.
//!
//! # Why the hosts ask, and not the clock
//!
//! The search could instead log each comparison that the running code makes, and flip those. But a policy compares
//! eagerly: Chromium's lines up its due timers after every task, and Node's cuts its timers into batches. Whether such
//! a comparison matters shows only many tasks later, and depends on the host's rules. Ten Node timers that lie 2 ms
//! apart have one order, which takes one schedule to prove, and over a thousand when each comparison is flipped that
//! has a rival task. So each host has [`Questions`] beside its policy, which ask only what can change the next task.
//!
//! Three things keep a host's questions true to its policy:
//!
//! 1. A rule that works out a time is written once, for any [`Timeline`]. The policy runs it on the [`Exact`] times,
//!    and the questions on the path.
//! 2. The questions predict each next task, without being told which one ran.
//! 3. Every explored run is checked against those predictions, and against the time of each timer. One
//!    [disagreement](Path::expect) makes the search incomplete, so that it proves nothing.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod branch;
mod moment;
mod path;
mod questions;
mod reads;
mod solver;
mod waiting;

pub(crate) use branch::{Branch, Key, Steering, Target};
pub(crate) use moment::{
    Constraint, Exact, HORIZON, MILLISECOND, Moment, Nanos, Timeline, length, nanos,
};
pub(crate) use path::{Borders, Dimension, Frames, Path, Wake};
pub(crate) use questions::{Choose, Model, Prediction, Prospect, Questions, Scene};
pub use reads::Reads;
pub(crate) use waiting::{Ready, Timed, Waiting};
