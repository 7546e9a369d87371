//! Views for people: of a trace, and of a lab's results.

pub(crate) mod chart;
pub(crate) mod html;
pub mod table;
pub mod units;
