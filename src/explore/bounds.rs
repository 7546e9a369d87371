//! How far a search varies the timing.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::event_loop::chooser::{self, Computing, Origin};

/// How far timing may vary. A verdict holds within these. End a literal with `..Bounds::default()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// How far a thread may fall behind, in all, between waking and going back to sleep. It may fall further behind
    /// by computing, which can take [`SLOWDOWN`](Self::SLOWDOWN) times as long as usual.
    pub lateness: Duration,
    /// How much more or less than usual a file call, a pool job or a worker's start may take.
    pub latency: Duration,
    /// The same for a request, or a message on a WebSocket.
    pub network_latency: Duration,
    /// How late the user's input may be, and whatever else the browser process passes on.
    pub input_latency: Duration,
    /// How much virtual time one task may compute for, before it is stopped as a spin.
    pub spin: Duration,
}

impl Default for Bounds {
    fn default() -> Self {
        let [lateness, latency, network_latency, input_latency, spin] =
            [10, 250, 2000, 20, 1000].map(Duration::from_millis);
        Self { lateness, latency, network_latency, input_latency, spin }
    }
}

impl Bounds {
    /// How many times as long as usual a script may take to compute something.
    pub const SLOWDOWN: u32 = chooser::SLOWDOWN;
    /// How many times as fast as usual its own code may run.
    pub const SPEEDUP: u32 = Computing::Steps.speedup();
    /// The same for the work of built-in functions.
    pub const NATIVE_SPEEDUP: u32 = Computing::Native.speedup();

    /// These bounds, with one latency for every kind of outside operation.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        Self { latency, network_latency: latency, input_latency: latency, ..self }
    }

    pub(super) fn latency_of(&self, origin: Origin) -> Duration {
        match origin {
            Origin::Machine => self.latency,
            Origin::Network => self.network_latency,
            Origin::Browser => self.input_latency,
            Origin::Nowhere => Duration::ZERO,
        }
    }
}
