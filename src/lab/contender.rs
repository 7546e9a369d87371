//! A queue as the labs take it: a name, and a way to make a fresh one.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::event_loop::Posted;
use crate::queue::{Queue, QueueKind};

type Build = dyn Fn(Option<NonZeroUsize>) -> Box<dyn Queue<Posted>> + Send + Sync;

/// A queue to measure.
#[derive(Clone)]
pub struct Contender {
    pub(super) name: String,
    pub(super) build: Arc<Build>,
}

impl Contender {
    /// `build` makes a fresh queue for each run, with the capacity that it is given.
    pub fn new(
        name: impl Into<String>,
        build: impl Fn(Option<NonZeroUsize>) -> Box<dyn Queue<Posted>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), build: Arc::new(build) }
    }
}

impl From<QueueKind> for Contender {
    fn from(kind: QueueKind) -> Self {
        Self::new(kind.name(), move |capacity| kind.build(capacity))
    }
}

impl fmt::Debug for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Contender").field(&self.name).finish()
    }
}
