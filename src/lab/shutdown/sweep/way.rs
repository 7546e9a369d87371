//! The ways in which a run is stopped.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::event_loop::ShutdownPolicy;

/// How a run is stopped. It displays and serialises as `immediate`, `drain`, `reload` or `kill`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Way {
    /// A page's tabs are closed, a Node script is sent its signal, or a loop is quit.
    Close(ShutdownPolicy),
    /// Each tab that the user has opened is reloaded. What the fresh page would do does not count.
    Reload,
    /// Every renderer dies, with no last events.
    Kill,
}

impl Way {
    /// The loops' policy in such a run.
    pub(super) fn policy(self) -> ShutdownPolicy {
        self.closing_policy().unwrap_or_default()
    }

    pub(super) fn closing_policy(self) -> Option<ShutdownPolicy> {
        if let Self::Close(policy) = self { Some(policy) } else { None }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Close(policy) => policy.fmt(f),
            Self::Reload => f.pad("reload"),
            Self::Kill => f.pad("kill"),
        }
    }
}

impl Serialize for Way {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
