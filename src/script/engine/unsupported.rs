//! The record of all that a run met and that renderloop refuses, skips or only approximates.
//!
//! A script can catch a refusal and end well, on a path that the real runtime would never take. So every refusal is
//! noted here as it is made, and no command passes a run that has one.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Engine;
use super::output::one_line;

/// A script can make up any number of them, of any length.
const MOST_NOTES: usize = 100;
const MOST_BYTES_EACH: usize = 400;

/// Clones share it, so one serves a renderer and all of its workers.
#[derive(Clone, Default)]
pub(crate) struct Unsupported {
    notes: Arc<Mutex<BTreeSet<String>>>,
    listener: Option<Arc<dyn Fn(String) + Send + Sync>>,
}

impl fmt::Debug for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.fmt(f)
    }
}

impl Unsupported {
    /// A record that passes on each new note, for a renderer that may be killed before its end.
    pub(crate) fn telling(listener: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// `what` is a sentence that names the thing.
    pub(crate) fn note(&self, what: &str) {
        let what = what[..what.floor_char_boundary(MOST_BYTES_EACH)].trim_end_matches('.');
        let mut notes = self.notes.lock();
        let is_new = notes.len() < MOST_NOTES && notes.insert(one_line(what));
        drop(notes);
        self.listener.iter().filter(|_| is_new).for_each(|listener| listener(what.to_owned()));
    }

    /// Sorted, so that the timing of threads does not show.
    pub(crate) fn list(&self) -> Vec<String> {
        self.notes.lock().iter().cloned().collect()
    }
}

impl Engine {
    /// Records that the real runtime would have done something else here.
    pub(crate) fn note_unsupported(&self, what: &str) {
        self.options().unsupported.note(what);
    }
}
