//! Experiments on programs and on the renderer itself.

pub mod compare;
mod contender;
pub mod demo;
pub mod shutdown;
pub mod stress;
mod waits;

pub use crate::explore;
use crate::ipc::PeerEntry;

/// The labs' peers, for the [`serve_if_child`](crate::ipc::serve_if_child) of a program that runs
/// them as processes.
pub const PEERS: &[PeerEntry] = &[
    PeerEntry::of::<stress::Producer>(),
    PeerEntry::of::<explore::Runner>(),
    PeerEntry::of::<shutdown::Talker>(),
    PeerEntry::of::<shutdown::DoomedBrowser>(),
    PeerEntry::of::<crate::renderer::RendererPeer>(),
    PeerEntry::of::<crate::network::Network>(),
    PeerEntry::of::<demo::Child>(),
    PeerEntry::of::<demo::Feeder<0>>(),
    PeerEntry::of::<demo::Feeder<1>>(),
    PeerEntry::of::<demo::Feeder<2>>(),
];
