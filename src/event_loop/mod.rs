//! The one loop: pick a task, run it, drain its microtasks, check the quit flag.
//!
//! An [`EventLoop`] belongs to one thread. Tasks on that thread schedule more through their
//! [`Context`]; other threads post through a [`Handle`]. A [`Policy`] says what runs next, with the
//! help of the [`Scheduler`], and the default is Chromium's. [`Shutdown`] says how the loop stops,
//! and its [`Report`] what became of every task.
//!
//! ```
//! use std::time::Duration;
//! use renderloop::event_loop::{Clock, Ending, EventLoop, Spec};
//!
//! let event_loop = EventLoop::builder().clock(Clock::Virtual).build();
//! let cx = event_loop.context();
//! cx.post_after(Duration::from_secs(3600), Spec::default(), |_| println!("an hour later"));
//! cx.post(Spec::default(), |cx| {
//!     cx.queue_microtask(|_| println!("before any other task"));
//! });
//!
//! let report = event_loop.run_to_completion();
//! assert_eq!((report.ending, report.ledger.ran), (Ending::Finished, 2));
//! ```
//!
//! Time, timers and arrivals from other threads are the loop's only sources of chance, and all of
//! them pass through its [`Clock`]. On the virtual one, a run with workers, peers and pool threads
//! is repeatable.

mod address;
mod builder;
pub(crate) mod chooser;
mod clock;
mod context;
mod delay;
mod family;
mod gate;
mod handle;
mod job;
#[cfg(feature = "js")]
mod lockstep;
#[cfg(all(test, renderloop_loom))]
mod model;
mod pending;
mod policy;
mod run;
mod scheduler;
mod selector;
mod shared;
mod shutdown;
mod simulation;
mod sleep;
mod store;
mod task;

pub use crate::trace::{Kind, Priority, Time};
pub use address::Address;
pub use builder::{Builder, LoopThread};
pub use clock::Clock;
pub use context::Context;
pub use handle::Handle;
pub use pending::{KeepAlive, Reply};
pub use policy::{ByPriority, Next, Policy};
pub use run::{EventLoop, Pause};
pub use scheduler::Scheduler;
pub use shutdown::{Ending, Halt, Ledger, Report, Shutdown, ShutdownPolicy};
pub use store::TaskId;
pub use task::{Posted, Spec, Task, Ticket, Work};

pub(crate) use chooser::Chooser;
pub(crate) use clock::{Epoch, cost};
pub(crate) use family::Family;
#[cfg(feature = "js")]
pub(crate) use lockstep::Follower;
pub(crate) use run::panic_message;
#[cfg(feature = "js")]
pub(crate) use selector::MAX_DELAYED_IN_A_ROW;
pub(crate) use simulation::{Hold, Stamp};
