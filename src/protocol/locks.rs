//! What a window or a worker and the browser's table of Web Locks tell each other.

use serde::{Deserialize, Serialize};

use super::{Call, JsString};

/// Each is the message of a [`Call`], and is answered at once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum ToLocks {
    RequestLock(LockRequest),
    /// Withdraws the request of this call, whether it waits or holds its lock.
    ReleaseLock(Call),
    /// Withdraws every request of these clients, which have ended.
    ReleaseLocksOf(Vec<u64>),
    /// Asks for the [`LockNews::State`] of a partition.
    QueryLocks(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LockRequest {
    /// The [key of the storage](super::StorageArea::key) that the global uses.
    pub partition: String,
    pub name: JsString,
    pub is_shared: bool,
    pub if_taken: IfTaken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum IfTaken {
    Wait,
    GiveUp,
    Steal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LockNews {
    Granted,
    Unavailable,
    Stolen,
    State(Vec<LockInfo>),
    /// The request has joined its queue.
    Waiting,
    Released,
}

impl LockNews {
    /// Whether it only says that a message has been handled. No script hears of those.
    pub fn is_receipt(&self) -> bool {
        matches!(self, Self::Waiting | Self::Released)
    }
}

/// One request, as `navigator.locks.query` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LockInfo {
    pub name: JsString,
    pub client: u64,
    pub is_shared: bool,
    pub is_held: bool,
}
