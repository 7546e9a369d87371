//! A peer with no thread and no socket, for explored runs: whoever sends to it runs it.

use std::sync::Arc;

use parking_lot::Mutex;

use super::link::Way;
use super::record::label;
use super::relay::pass_on;
use super::{Incoming, Link, Peer, PeerLink, Relay};
use crate::event_loop::{Family, Handle, cost};
use crate::trace::{Lane, What};

/// The renderer's view of an inline peer.
pub(super) trait Callee<M>: Send + Sync {
    /// Hands the message back if the peer is gone.
    fn call(&self, message: M) -> Result<(), M>;
    fn end(&self);
}

struct Inline<P: Peer, F> {
    family: Arc<Family>,
    lane: Lane,
    /// `None` once the peer is gone.
    parts: Mutex<Option<(P, Relay, F)>>,
}

impl<M> Link<M> {
    /// Like [`IoThread::connect`](super::IoThread::connect), on the virtual clock. `number` tells the peer from the
    /// others. It must have no threads of its own, and `route` must not send to it.
    pub(crate) fn inline<P: Peer<In = M>>(
        main: &Handle,
        number: u32,
        peer: P,
        route: impl FnMut(Incoming<P::Out>, &mut Relay) + Send + 'static,
    ) -> Self {
        let family = main.family().clone();
        let lane = family.tracer.lane(P::NAME);
        let relay = Relay::new(family.clone(), None, lane.clone(), number);
        let inline = Inline { family, lane, parts: Mutex::new(Some((peer, relay, route))) };
        if let Some(parts) = &mut *inline.parts.lock() {
            inline.serve(parts, Peer::start);
        }
        Self(Way::Inline(Arc::new(inline)))
    }
}

impl<P: Peer, F: FnMut(Incoming<P::Out>, &mut Relay) + Send> Inline<P, F> {
    /// Lets the peer act a hop from now, and relays what it sends.
    fn serve(
        &self,
        (peer, relay, route): &mut (P, Relay, F),
        act: impl FnOnce(&mut P, &mut PeerLink<P::Out>),
    ) {
        let mut link = PeerLink::inline(self.family.now() + cost::HOP);
        act(peer, &mut link);
        for (left, message) in link.into_sent() {
            let id = self.lane.new_id();
            if let Some(id) = id {
                let cause = self.lane.running();
                self.lane.record(left, What::Send { id, label: label(&message), cause });
            }
            let arrival = Some(left + cost::HOP);
            pass_on(relay, arrival, id, |relay| route(Incoming::Message(message), relay));
        }
        relay.flush();
    }
}

impl<P: Peer, F: FnMut(Incoming<P::Out>, &mut Relay) + Send> Callee<P::In> for Inline<P, F> {
    fn call(&self, message: P::In) -> Result<(), P::In> {
        let Some(parts) = &mut *self.parts.lock() else { return Err(message) };
        let (from, now) = (self.family.tracer.current_lane(), self.family.now());
        let sent = from.new_id().inspect(|&id| {
            from.record(now, What::Send { id, label: label(&message), cause: from.running() });
        });
        let serve = || self.serve(parts, |peer, link| peer.receive(message, link));
        match sent {
            Some(id) => self.lane.span(id, "".into(), || now + cost::HOP, serve),
            None => serve(),
        }
        Ok(())
    }

    fn end(&self) {
        let _parts = self.parts.lock().take();
    }
}
