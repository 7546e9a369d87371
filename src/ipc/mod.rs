//! Typed messages between a renderer and its peers, over ipc-channel.
//!
//! A [`Peer`] runs as a thread or as a child process. The [`IoThread`] reads what all peers send and
//! relays it, in batches, into the loops' queues. Any thread of the renderer answers through a
//! [`Link`], and never waits when it does.
//!
//! ```
//! use renderloop::event_loop::{EventLoop, Spec};
//! use renderloop::ipc::{Incoming, IoThread, Peer, PeerLink, Placement};
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Doubler;
//!
//! impl Peer for Doubler {
//!     const NAME: &'static str = "doubler";
//!     type In = u32;
//!     type Out = u32;
//!
//!     fn receive(&mut self, number: u32, link: &mut PeerLink<u32>) {
//!         let _ = link.send(2 * number);
//!     }
//! }
//!
//! let event_loop = EventLoop::new();
//! let main = event_loop.handle();
//! let io = IoThread::start(&main)?;
//! let link = io.connect(Doubler, &Placement::Thread, move |incoming, relay| {
//!     if let Incoming::Message(number) = incoming {
//!         relay.post(&main, Spec::default(), move |cx| {
//!             assert_eq!(number, 42);
//!             cx.quit();
//!         });
//!     }
//! })?;
//! link.send(21)?;
//! assert_eq!(event_loop.run().ledger.ran, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Why nobody blocks
//!
//! An ipc-channel send blocks when the socket is full, and for ever if a large message loses its
//! receiver half-way. So each direction is a byte stream, cut into frames far below the socket's
//! size, and only a few frames may be unacknowledged: the socket is never full. What does not fit
//! waits in the sender's buffer and leaves as one frame with the next acknowledgement. That is also
//! the batching: a lone message leaves at once, and a flood leaves in full frames.
//!
//! The IO thread acknowledges a frame when it has read it, unless too many of that peer's messages
//! are waiting to run. Then the peer's buffer fills and its `send` waits: a flood is slowed at its
//! source. The renderer never waits; past [`MAX_UNSENT_BYTES`] its sends are refused.

mod child;
mod fates;
#[cfg(feature = "js")]
mod inline;
mod io_thread;
mod link;
mod outbox;
mod peer;
mod record;
mod relay;
mod serve;

pub use child::{PeerEntry, serve_if_child};
pub use fates::{LinkReport, ToPeer};
#[cfg(feature = "js")]
pub(crate) use io_thread::Guise;
pub use io_thread::{IoThread, Placement};
pub use link::{Link, MAX_UNSENT_BYTES};
pub use outbox::{Refusal, SendError};
pub use peer::{Message, Peer, PeerLink, PeerSender};
pub use record::MAX_MESSAGE_BYTES;
pub use relay::{Departure, Incoming, Relay};
