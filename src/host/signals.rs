//! Signals, as one run sees them: a script's own listener comes first, and otherwise the run shuts down.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

type Handler = Arc<dyn Fn(i32) + Send + Sync>;

/// Routes signal numbers. It installs no handler in the process: the binary does that, and calls `raise`.
#[derive(Clone)]
pub(crate) struct Signals {
    listeners: Arc<Mutex<FxHashMap<i32, Handler>>>,
    unheard: Handler,
}

impl Signals {
    /// `unheard` gets each signal that has no listener.
    pub fn new(unheard: impl Fn(i32) + Send + Sync + 'static) -> Self {
        Self { listeners: Arc::default(), unheard: Arc::new(unheard) }
    }

    /// From now on `signal` goes to `listener`, on whichever thread raises it.
    pub fn listen(&self, signal: i32, listener: impl Fn(i32) + Send + Sync + 'static) {
        self.listeners.lock().insert(signal, Arc::new(listener));
    }

    pub fn unlisten(&self, signal: i32) {
        self.listeners.lock().remove(&signal);
    }

    pub fn has_listener(&self, signal: i32) -> bool {
        self.listeners.lock().contains_key(&signal)
    }

    /// Delivers `signal` to this run alone, so a script that signals itself is safe inside a lab.
    pub fn raise(&self, signal: i32) {
        let listener = self.listeners.lock().get(&signal).cloned();
        listener.as_ref().unwrap_or(&self.unheard)(signal);
    }
}
