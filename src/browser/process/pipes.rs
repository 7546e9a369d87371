//! Which renderer has each end of the pipes that join ports.

use std::collections::{BTreeMap, BTreeSet};

use super::BrowserProcess;
use crate::protocol::sites::{Order, Parcel, PipeEnd, RendererId, ToSite};

#[derive(Default)]
pub(super) struct Pipes {
    ends: BTreeMap<PipeEnd, RendererId>,
    /// The ends whose messages go on into another pipe.
    relayed: BTreeSet<PipeEnd>,
}

impl Pipes {
    pub fn note_relay(&mut self, ends: [PipeEnd; 2]) {
        self.relayed.extend(ends.into_iter().filter(|end| self.ends.contains_key(end)));
    }

    pub fn are_relayed_by(&self, renderer: RendererId) -> bool {
        self.relayed.iter().any(|end| self.ends.get(end) == Some(&renderer))
    }
}

fn ends_in(parcels: &[Parcel]) -> Vec<PipeEnd> {
    parcels.iter().flat_map(|parcel| &parcel.pipes).copied().collect()
}

impl BrowserProcess {
    /// Has `deliver` send on a message from `sender`, and say to whom. The ports in it follow, or else are closed.
    pub(super) fn pass_on(
        &mut self,
        sender: RendererId,
        message: ToSite,
        deliver: impl FnOnce(&mut Self, ToSite) -> Option<RendererId>,
    ) {
        let ends = ends_in(&message.parcels);
        let receiver = deliver(self, message);
        for end in ends {
            match receiver {
                Some(receiver) => self.pipes.ends.extend([(end, sender), (end ^ 1, receiver)]),
                None => self.send(sender, Order::PortClosed(end)),
            }
        }
    }

    pub(super) fn on_port_message(&mut self, from: RendererId, end: PipeEnd, parcels: Vec<Parcel>) {
        let message = ToSite { parcels, ..Order::PortMessage(end ^ 1).into() };
        self.pass_on(from, message, |browser, message| {
            let receiver = browser.pipes.ends.get(&(end ^ 1)).copied();
            receiver.inspect(|&receiver| browser.send(receiver, message))
        });
    }

    pub(super) fn close_pipe(&mut self, end: PipeEnd) {
        let own = self.pipes.ends.remove(&end);
        if let Some(other) = self.pipes.ends.remove(&(end ^ 1)) {
            self.send(other, Order::PortClosed(end ^ 1));
        }
        self.pipes.relayed.remove(&(end ^ 1));
        if let (true, Some(relay)) = (self.pipes.relayed.remove(&end), own) {
            self.retire_if_unused(relay);
        }
    }

    pub(super) fn close_pipes_of(&mut self, renderer: RendererId) {
        let own: Vec<_> = self.pipes.ends.extract_if(.., |_, it| *it == renderer).collect();
        own.into_iter().for_each(|(end, _)| self.close_pipe(end));
    }
}
