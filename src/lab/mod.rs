//! Experiments on programs and on the renderer itself.

pub mod compare;
pub mod explore;
pub mod shutdown;
pub mod stress;

use crate::ipc::PeerEntry;

/// The labs' peers, for the [`serve_if_child`](crate::ipc::serve_if_child) of a program that runs
/// them as processes.
pub const PEERS: &[PeerEntry] = &[
    PeerEntry::of::<stress::Producer>(),
    PeerEntry::of::<explore::Runner>(),
    PeerEntry::of::<shutdown::Talker>(),
];
