//! Ports whose other end is in another renderer.
//!
//! A port that is sent away stays here, out of every script's reach, as one end of a *pipe*: what arrives in its mailbox
//! goes to the browser, and what comes from the browser it posts to its peer. The receiver makes a new pair of ports,
//! gives one to its script, and keeps the other as the pipe's second end.
//!
//! If both ports of a pair are sent away, this renderer passes their messages from one pipe to the other. It tells the
//! browser so, which then keeps it running even without a frame.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::Port;
use super::mailbox::{Mailbox, Message};
use super::natives::Packed;
use crate::event_loop::Context;
use crate::protocol::sites::{FromSite, Parcel, PipeEnd, RendererId, Report, first_id_of};

/// One renderer's way to the others, for all of its threads.
pub(crate) struct Bridge {
    tell_browser: Box<dyn Fn(FromSite) + Send + Sync>,
    ends: Mutex<FxHashMap<PipeEnd, Port>>,
    next_end: AtomicU64,
}

/// Where the messages of a mailbox go that is the end of a pipe.
#[derive(Clone)]
pub(super) struct Outlet(Weak<Bridge>, PipeEnd);

impl Outlet {
    pub(super) fn send(&self, message: Message) {
        if let Some(bridge) = self.0.upgrade() {
            bridge.report(Report::PortMessage(self.1), vec![Packed(message)]);
        }
    }

    pub(super) fn close(&self) {
        let Some(bridge) = self.0.upgrade() else { return };
        let port = bridge.ends.lock().remove(&self.1);
        port.inspect(|_| (bridge.tell_browser)(Report::PortClosed(self.1).into()));
    }
}

impl Bridge {
    pub(crate) fn new(
        renderer: RendererId,
        tell_browser: impl Fn(FromSite) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let (ends, next_end) = (Mutex::default(), first_id_of(renderer).into());
        Arc::new(Self { tell_browser: Box::new(tell_browser), ends, next_end })
    }

    /// Sends the browser a report with values. What waits in the ports that those carry follows it.
    pub(crate) fn report(self: &Arc<Self>, report: Report, values: Vec<Packed>) {
        // Those messages may carry ports too, to any depth.
        let mut new_ends = self.send(report, values);
        while let Some((end, mailbox)) = new_ends.pop() {
            let outlet = Outlet(Arc::downgrade(self), end);
            while let Some(message) = mailbox.pop_or_divert(&outlet) {
                new_ends.extend(self.send(Report::PortMessage(end), vec![Packed(message)]));
            }
            if mailbox.is_exhausted() {
                outlet.close();
            } else if let Some(other) = self.peer_of(end).and_then(|peer| peer.outlet()) {
                (self.tell_browser)(Report::PortsJoined([end, other.1]).into());
            }
        }
    }

    fn peer_of(&self, end: PipeEnd) -> Option<Arc<Mailbox>> {
        self.ends.lock().get(&end).and_then(Port::peer)
    }

    fn send(&self, report: Report, values: Vec<Packed>) -> Vec<(PipeEnd, Arc<Mailbox>)> {
        let mut new_ends = Vec::new();
        let mut keep = |port: Port| {
            let end = self.next_end.fetch_add(2, Relaxed);
            new_ends.push((end, port.inbox.clone()));
            self.ends.lock().insert(end, port);
            end
        };
        let to_parcel = |Packed(Message { data, ports, source, .. })| Parcel {
            data,
            pipes: ports.into_iter().map(&mut keep).collect(),
            source,
        };
        (self.tell_browser)(FromSite {
            report,
            parcels: values.into_iter().map(to_parcel).collect(),
        });
        new_ends
    }

    /// Gives a value that has come from the browser its ports.
    pub(crate) fn unwrap(self: &Arc<Self>, Parcel { data, pipes, source }: Parcel) -> Packed {
        let connect = |far_end: PipeEnd| {
            let ((theirs, ours), end) = (Port::pair(), far_end ^ 1);
            ours.inbox.pop_or_divert(&Outlet(Arc::downgrade(self), end));
            self.ends.lock().insert(end, ours);
            theirs
        };
        Packed(Message {
            data,
            ports: pipes.into_iter().map(connect).collect(),
            source,
            charge: None,
        })
    }

    /// Passes on a message that has come through a pipe.
    pub(crate) fn deliver(self: &Arc<Self>, cx: &Context, end: PipeEnd, parcel: Parcel) {
        let Packed(message) = self.unwrap(parcel);
        self.peer_of(end).inspect(|peer| peer.push(cx, message));
    }

    /// The pipe's other end has been closed.
    pub(crate) fn close(&self, cx: &Context, end: PipeEnd) {
        let port = self.ends.lock().remove(&end);
        port.into_iter().for_each(|mut port| port.close(Some(cx)));
    }
}
