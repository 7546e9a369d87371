//! What became of the messages on a link, in both directions.

use std::collections::{BTreeMap, VecDeque};

use super::Departure;
use crate::trace::Text;

/// What became of a link's messages. Of those that the peer sent, `sent` is the sum of `delivered`,
/// `refused` and `died_with_peer`.
///
/// A message's label is its variant or type, as its `Debug` output begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkReport {
    /// The peer's name.
    pub name: &'static str,
    /// How it ended. `None` if the peer's code on a thread, or a router, never returned.
    pub departure: Option<Departure>,
    /// Its calls to `send` and `send_at`, counted by the peer.
    pub sent: u64,
    /// Those that the IO thread passed on. The loop that took them ran or dropped them.
    pub delivered: u64,
    /// Those that were handed back, turned away by a closed queue, or withheld.
    pub refused: u64,
    /// Those that were still in its buffers, or waiting for their time, when it died.
    pub died_with_peer: u64,
    /// Those of `send_at` that could not leave, as when the link closed before their time, by label.
    pub withheld: BTreeMap<Text, u64>,
    /// The other direction.
    pub to_peer: ToPeer,
}

/// What became of the messages to a peer: `sent` is the sum of all the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToPeer {
    /// The calls to [`Link::send`](super::Link::send).
    pub sent: u64,
    /// Those from which the peer's `receive` returned, counted by the peer.
    pub handled: u64,
    /// Those that were handed back.
    pub refused: u64,
    /// Those that were accepted, and that the peer did not live to handle, by label.
    pub lost: BTreeMap<Text, u64>,
}

/// The renderer's account of what it sends. A peer handles messages in order, so its count says which are left.
#[derive(Default)]
pub(super) struct Outgoing {
    accepted: u64,
    refused: u64,
    /// The messages that may not have been handled, in runs of one label. Each has its numbers.
    recent: VecDeque<(Text, std::ops::Range<u64>)>,
}

impl Outgoing {
    /// `handled` is the peer's count so far.
    pub(super) fn note_accepted(&mut self, label: Text, handled: u64) {
        while self.recent.pop_front_if(|(_, numbers)| numbers.end <= handled).is_some() {}
        match self.recent.back_mut() {
            Some((last, numbers)) if *last == label => numbers.end += 1,
            _ => self.recent.push_back((label, self.accepted..self.accepted + 1)),
        }
        self.accepted += 1;
    }

    pub(super) fn note_refused(&mut self) {
        self.refused += 1;
    }

    pub(super) fn report(&self, handled: u64) -> ToPeer {
        let mut lost = BTreeMap::new();
        for (label, numbers) in self.recent.iter().filter(|(_, numbers)| numbers.end > handled) {
            *lost.entry(label.clone()).or_default() += numbers.end - numbers.start.max(handled);
        }
        ToPeer { sent: self.accepted + self.refused, handled, refused: self.refused, lost }
    }
}
