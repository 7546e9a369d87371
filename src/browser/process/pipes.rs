//! Which renderer has each end of the pipes that join ports.

use std::collections::BTreeMap;

use super::BrowserProcess;
use crate::protocol::sites::{Order, Parcel, PipeEnd, RendererId, ToSite};

#[derive(Default)]
pub(super) struct Pipes(BTreeMap<PipeEnd, RendererId>);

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
                Some(receiver) => self.pipes.0.extend([(end, sender), (end ^ 1, receiver)]),
                None => self.send(sender, Order::PortClosed(end)),
            }
        }
    }

    pub(super) fn on_port_message(&mut self, from: RendererId, end: PipeEnd, parcels: Vec<Parcel>) {
        let message = ToSite { parcels, ..Order::PortMessage(end ^ 1).into() };
        self.pass_on(from, message, |browser, message| {
            let receiver = browser.pipes.0.get(&(end ^ 1)).copied();
            receiver.inspect(|&receiver| browser.send(receiver, message))
        });
    }

    pub(super) fn close_pipe(&mut self, end: PipeEnd) {
        self.pipes.0.remove(&end);
        if let Some(other) = self.pipes.0.remove(&(end ^ 1)) {
            self.send(other, Order::PortClosed(end ^ 1));
        }
    }

    pub(super) fn close_pipes_of(&mut self, renderer: RendererId) {
        let own: Vec<_> = self.pipes.0.extract_if(.., |_, it| *it == renderer).collect();
        own.into_iter().for_each(|(end, _)| self.close_pipe(end));
    }
}
