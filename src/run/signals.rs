//! Signals, as one run sees them: a script's own listener comes first, and otherwise the run shuts down.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

type Handler = Arc<dyn Fn(i32) + Send + Sync>;

/// Routes signal numbers. It installs no handler in the process: the binary does that, and calls `raise`.
#[derive(Clone)]
pub(crate) struct Signals {
    listeners: Arc<Mutex<FxHashMap<i32, Handler>>>,
    /// Those that were given to a listener, which is not done with them.
    unanswered: Arc<Mutex<FxHashSet<i32>>>,
    unheard: Handler,
}

impl Signals {
    /// `unheard` gets each signal that has no listener.
    pub fn new(unheard: impl Fn(i32) + Send + Sync + 'static) -> Self {
        Self { listeners: Arc::default(), unanswered: Arc::default(), unheard: Arc::new(unheard) }
    }

    /// From now on `signal` goes to `listener`, on whichever thread raises it.
    pub fn listen(&self, signal: i32, listener: impl Fn(i32) + Send + Sync + 'static) {
        self.listeners.lock().insert(signal, Arc::new(listener));
    }

    pub fn unlisten(&self, signal: i32) {
        self.listeners.lock().remove(&signal);
        self.note_answered(signal);
    }

    pub fn note_answered(&self, signal: i32) {
        self.unanswered.lock().remove(&signal);
    }

    pub fn is_unanswered(&self, signal: i32) -> bool {
        self.unanswered.lock().contains(&signal)
    }

    pub fn has_listener(&self, signal: i32) -> bool {
        self.listeners.lock().contains_key(&signal)
    }

    /// Delivers `signal` to this run alone, so a script that signals itself is safe inside a lab.
    pub fn raise(&self, signal: i32) {
        let listener = self.listeners.lock().get(&signal).cloned();
        self.unanswered.lock().extend(listener.is_some().then_some(signal));
        listener.as_ref().unwrap_or(&self.unheard)(signal);
    }
}
