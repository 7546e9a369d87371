//! Chooses between two ways in which the real runtime can go, where the cause lies outside the loop's clock: how a
//! server cut a body into packets, say.

use super::{Entry, PointKind, Variation};
use crate::event_loop::Context;

/// When a variant can change anything. A search tries it only then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Matters {
    Always,
    /// It does at once what would otherwise be queued.
    IfTasksAreReady,
}

impl Context {
    /// Whether the run takes the less usual way, which `words` describe. Only an explored run does.
    pub(crate) fn takes_variant(&self, matters: Matters, words: impl FnOnce() -> String) -> bool {
        let Some(chooser) = self.chooser() else { return false };
        let (point, choice) = chooser.visit_apart(PointKind::Pause, Variation::Variant);
        let taken = choice.filter(|length| !length.is_zero()).map(|_| words());
        let is_taken = taken.is_some();
        chooser.log(Entry::Variant { point, matters, taken });
        is_taken
    }
}
