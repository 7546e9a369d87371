//! Every call that is particular to an operating system.

mod clock;
mod counters;
mod lifeline;

pub(crate) use clock::monotonic_nanos;
pub(crate) use counters::SharedCounters;
pub(crate) use lifeline::{Lifeline, is_socket};
