//! The record of what happened.
//!
//! Posts, relays, runs, drops, phases and console lines are typed [`Event`]s in one stream. Each
//! thread writes to its own [`Lane`], and all lanes of a [`Tracer`] feed one [`Sink`]. When tracing
//! is off, recording costs one branch and builds nothing.
//!
//! ```
//! use renderloop::event_loop::{EventLoop, Spec};
//! use renderloop::trace::{Recording, Tracer, What};
//!
//! let recording = Recording::default();
//! let event_loop = EventLoop::builder().tracer(Tracer::new(recording.clone())).build();
//! event_loop.context().post(Spec::default(), |_| {});
//! event_loop.run_to_completion();
//! assert!(recording.take().iter().any(|event| matches!(event.what, What::Begin { .. })));
//! ```

mod event;
#[cfg(feature = "js")]
pub(crate) mod fork;
mod recorder;
mod time;
pub mod units;
mod vocabulary;

#[cfg(feature = "js")]
pub(crate) use event::shortened;
pub use event::{Call, Event, Id, LaneId, Location, Stream, Text, What};
pub(crate) use recorder::LaneBlock;
pub use recorder::{Lane, Recording, Sink, Tracer};
pub use time::Time;
pub use vocabulary::{Kind, Priority};
