//! Keeps the beginning of a trace in memory.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Story;
use crate::trace::{Event, Sink, What};

/// A [`Sink`] for the views that need a whole run. Clones share their events.
///
/// Once it is full it only counts, so that a long run takes no more memory than a short one.
#[derive(Clone, Debug, Default)]
pub struct Journal(Arc<Mutex<Pages>>);

#[derive(Debug, Default)]
struct Pages {
    events: Vec<Event>,
    printed_bytes: usize,
    left_out: u64,
}

impl Journal {
    /// The most events that are kept.
    pub const MAX_EVENTS: usize = 500_000;
    /// The most bytes of the script's output that are kept.
    pub const MAX_PRINTED_BYTES: usize = 16 << 20;

    /// The story of the events so far, which are then forgotten.
    pub fn story(&self) -> Story {
        let Pages { events, left_out, .. } = std::mem::take(&mut *self.0.lock());
        Story { left_out, ..Story::new(events) }
    }
}

impl Sink for Journal {
    fn record(&self, event: Event) {
        let pages = &mut *self.0.lock();
        if let What::Console { text, .. } = &event.what {
            pages.printed_bytes += text.len();
        }
        if pages.events.len() < Self::MAX_EVENTS && pages.printed_bytes <= Self::MAX_PRINTED_BYTES {
            pages.events.push(event);
        } else {
            pages.left_out += 1;
        }
    }
}
