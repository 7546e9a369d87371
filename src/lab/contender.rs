//! A queue as the labs take it: a name, and a way to make a fresh one.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{fmt, io};

use serde::Serialize;

use crate::event_loop::Posted;
use crate::queue::conformance::{self, Violation};
use crate::queue::{Queue, QueueKind};

type Build = dyn Fn(Option<NonZeroUsize>) -> Box<dyn Queue<Posted>> + Send + Sync;

/// A queue to measure.
#[derive(Clone)]
pub struct Contender {
    pub(super) name: String,
    pub(super) build: Arc<Build>,
    /// Which it is, if it is built in.
    pub(super) kind: Option<QueueKind>,
}

impl Contender {
    /// `build` makes a fresh queue for each run, with the capacity that it is given.
    pub fn new(
        name: impl Into<String>,
        build: impl Fn(Option<NonZeroUsize>) -> Box<dyn Queue<Posted>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), build: Arc::new(build), kind: None }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.build, &other.build) || (self.kind.is_some() && self.kind == other.kind)
    }

    /// Runs the [conformance check](conformance::check).
    pub(super) fn defects(&self) -> io::Result<Vec<Defect>> {
        let defect = |violation| Defect { queue: self.name.clone(), violation };
        Ok(conformance::check(&*self.build)?.into_iter().map(defect).collect())
    }
}

/// What the [conformance check](conformance::check) found wrong with a queue, before a lab ran it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Defect {
    /// The queue's name.
    pub queue: String,
    /// The rule that it broke.
    #[serde(flatten)]
    pub violation: Violation,
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FAILED: {} breaks the rule on {}.", self.queue, self.violation)
    }
}

impl From<QueueKind> for Contender {
    fn from(kind: QueueKind) -> Self {
        Self { kind: Some(kind), ..Self::new(kind.name(), move |capacity| kind.build(capacity)) }
    }
}

impl fmt::Debug for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Contender").field(&self.name).finish()
    }
}
