//! One end of a channel, and where its messages go.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::mailbox::{Mailbox, Message};
use crate::event_loop::Context;

/// It may move between threads, and closes when it is dropped.
pub(crate) struct Port {
    pub(super) inbox: Arc<Mailbox>,
    destination: Destination,
}

enum Destination {
    Peer(Arc<Mailbox>),
    Group { name: String, all: Arc<Broadcasts> },
    Closed,
}

/// The open broadcast channels of each name, oldest first.
#[derive(Default)]
pub(in super::super) struct Broadcasts(Mutex<FxHashMap<String, Vec<Arc<Mailbox>>>>);

impl Port {
    pub(crate) fn pair() -> (Self, Self) {
        let (a, b) = (Arc::<Mailbox>::default(), Arc::<Mailbox>::default());
        (
            Self { inbox: a.clone(), destination: Destination::Peer(b.clone()) },
            Self { inbox: b, destination: Destination::Peer(a) },
        )
    }

    pub(super) fn join(all: &Arc<Broadcasts>, name: String) -> Self {
        let inbox = Arc::<Mailbox>::default();
        all.0.lock().entry(name.clone()).or_default().push(inbox.clone());
        Self { inbox, destination: Destination::Group { name, all: all.clone() } }
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(self.destination, Destination::Closed)
    }

    pub(super) fn peer(&self) -> Option<Arc<Mailbox>> {
        if let Destination::Peer(peer) = &self.destination { Some(peer.clone()) } else { None }
    }

    pub(super) fn post(&self, cx: &Context, mut message: Message) {
        match &self.destination {
            Destination::Peer(peer) => {
                cx.allow_interleaving();
                peer.push(cx, message);
            }
            Destination::Group { name, all } => {
                let members = all.0.lock().get(name).cloned().unwrap_or_default();
                for member in members.iter().filter(|member| !Arc::ptr_eq(member, &self.inbox)) {
                    let (data, source) = (message.data.clone(), message.source.clone());
                    let charge = message.charge.take();
                    cx.allow_interleaving();
                    member.push(cx, Message { data, ports: Box::default(), source, charge });
                }
            }
            Destination::Closed => {}
        }
    }

    /// Posts to the peer with no place for a search to delay it.
    pub(super) fn post_at_once(&self, cx: &Context, message: Message) {
        if let Destination::Peer(peer) = &self.destination {
            peer.push(cx, message);
        }
    }

    /// What this port has sent is still delivered. `cx` is absent when the port is merely dropped.
    pub(super) fn close(&mut self, cx: Option<&Context>) {
        // Unread messages carry ports, whose own unread messages may carry more, to any depth.
        let mut carried = self.close_alone(cx);
        while let Some(mut port) = carried.pop() {
            carried.append(&mut port.close_alone(None));
        }
    }

    /// Returns the ports that its unread messages carry, the first of them last.
    fn close_alone(&mut self, cx: Option<&Context>) -> Vec<Self> {
        match std::mem::replace(&mut self.destination, Destination::Closed) {
            Destination::Peer(peer) => match (peer.close_sender(cx.is_some()), cx) {
                (Some(waker), Some(cx)) => waker.hang_up(cx),
                (Some(waker), None) => waker.wake_from_anywhere(),
                (None, _) => {}
            },
            Destination::Group { name, all } => all.leave(&name, &self.inbox),
            Destination::Closed => return Vec::new(),
        }
        self.inbox.close().into_iter().flat_map(|message| message.ports).rev().collect()
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.close(None);
    }
}

impl Broadcasts {
    fn leave(&self, name: &str, inbox: &Arc<Mailbox>) {
        let mut groups = self.0.lock();
        let Some(members) = groups.get_mut(name) else { return };
        members.retain(|member| !Arc::ptr_eq(member, inbox));
        if members.is_empty() {
            groups.remove(name);
        }
    }
}
