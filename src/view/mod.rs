//! Views for people: of a trace, and of a lab's results.
//!
//! A [`TraceFile`] streams events to Perfetto. For the other views, a [`Journal`] keeps the events
//! and turns them into a [`Story`], which [`explain`], [`timeline`] and [`report`] then tell.
//!
//! ```
//! use renderloop::event_loop::{EventLoop, Spec};
//! use renderloop::trace::Tracer;
//! use renderloop::view::{Journal, explain};
//!
//! let journal = Journal::default();
//! let event_loop = EventLoop::builder().tracer(Tracer::new(journal.clone())).build();
//! event_loop.context().post(Spec::default().label("greet"), |_| {});
//! event_loop.run_to_completion();
//! assert!(explain(&journal.story()).contains("it is the only ready task"));
//! ```

pub(crate) mod chart;
mod explain;
pub(crate) mod exploration;
pub(crate) mod html;
mod journal;
mod perfetto;
pub mod report;
pub mod story;
pub mod table;
pub(crate) mod terminal;
mod timeline;

pub use crate::trace::units;
pub use explain::explain;
pub use journal::Journal;
pub use perfetto::{TraceFile, TraceOutput};
pub use story::Story;
pub use timeline::timeline;
