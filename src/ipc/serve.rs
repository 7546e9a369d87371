//! A peer's life, the same on a thread and in a child process.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use ipc_channel::ipc::{IpcReceiver, IpcSender};
use ipc_channel::{IpcError, TryRecvError};
use serde::{Deserialize, Serialize};

use super::io_thread::Guise;
use super::outbox::{Frame, Outbox};
use super::peer::{Counter, Uplink};
use super::record::{Decoder, Garbled, Record};
use super::{Peer, PeerLink};
use crate::event_loop::Epoch;
use crate::platform::SharedCounters;
use crate::queue::Linger;
use crate::trace::{Event, Lane, LaneId, Time, Tracer};

/// The peer's ends of a link, and what it must know about the renderer.
#[derive(Serialize, Deserialize)]
pub(super) struct Ends {
    pub(super) from_renderer: IpcReceiver<Frame>,
    pub(super) to_renderer: IpcSender<Frame>,
    pub(super) acknowledgements: IpcReceiver<u64>,
    pub(super) epoch: Epoch,
    /// On the virtual clock: when the peer starts.
    pub(super) start: Option<Time>,
    pub(super) lane: Option<LaneId>,
    pub(super) guise: Guise,
}

pub(super) struct Server<P: Peer> {
    from_renderer: IpcReceiver<Frame>,
    pub(super) uplink: Arc<Uplink>,
    link: PeerLink<P::Out>,
    lane: Lane,
    linger: Linger,
}

impl<P: Peer> Server<P> {
    pub(super) fn new(ends: Ends, counters: SharedCounters) -> Self {
        let outbox = Outbox::new(ends.to_renderer);
        let uplink = Arc::new(Uplink::new(outbox, ends.acknowledgements, counters, ends.epoch));
        let lane = ends.lane.map_or_else(Lane::default, |id| {
            let uplink = uplink.clone();
            let sink = move |event: Event| uplink.send_record(&Record::Trace(Box::new(event)));
            let tracer = match ends.guise.lanes {
                Some(block) => Tracer::in_block(block, sink),
                None => Tracer::new(sink),
            };
            tracer.open_lane(id, ends.guise.name)
        });
        let link = PeerLink::new(uplink.clone(), lane.clone(), ends.start);
        Self { from_renderer: ends.from_renderer, uplink, link, lane, linger: Linger::default() }
    }

    /// Runs `peer` until the renderer closes the link.
    pub(super) fn serve(mut self, mut peer: P) -> Result<(), Garbled> {
        peer.start(&mut self.link);
        self.settle(1);
        let mut decoder = Decoder::default();
        while let Some(frame) = self.next_frame() {
            let mut calls = 0;
            decoder.decode(self.acknowledge(frame), |record, _| {
                self.deliver(&mut peer, record);
                // A frame may hold a thousand calls, whose answers must not pile up until its end.
                self.link.send_due();
                calls += 1;
            })?;
            self.settle(calls);
        }
        if !self.uplink.is_set(Counter::Killed) {
            self.link.withhold_the_rest();
            peer.stop();
        }
        Ok(())
    }

    fn deliver(&mut self, peer: &mut P, record: Record<P::In>) {
        if self.uplink.is_set(Counter::Killed) {
            return;
        }
        match record {
            Record::Message(message) => peer.receive(message, &mut self.link),
            Record::Detailed { message, arrival, id } => {
                self.link.time = arrival;
                let now = || arrival.unwrap_or_else(|| self.uplink.epoch.now());
                match id {
                    Some(id) => {
                        self.lane.span(id, "".into(), now, || peer.receive(message, &mut self.link))
                    }
                    None => peer.receive(message, &mut self.link),
                }
            }
            Record::Settled(_) | Record::Trace(_) | Record::Withheld(..) => return,
        }
        // A thread that was killed in this call stands for a process, which would not have got here.
        if !self.uplink.is_set(Counter::Killed) {
            self.uplink.count(Counter::Handled);
        }
    }

    fn settle(&self, calls: u32) {
        if self.link.is_virtual() && calls > 0 {
            self.uplink.send_record(&Record::Settled(calls));
        }
    }

    fn acknowledge(&self, frame: Frame) -> Vec<u8> {
        let mut outbox = self.uplink.outbox.lock();
        outbox.frames_read += 1;
        self.uplink.on_acknowledged(&mut outbox, frame.acknowledged);
        if frame.wants_acknowledgement {
            outbox.send_bare_acknowledgement();
        }
        frame.bytes
    }

    /// Waits for a frame, and meanwhile sends what falls due.
    fn next_frame(&mut self) -> Option<Frame> {
        while let Some(due) = self.link.send_due() {
            let wait = due - self.link.now();
            match self.from_renderer.try_recv_timeout(wait) {
                Ok(frame) => return Some(frame),
                // ipc-channel rounds its timeout down to whole milliseconds.
                Err(TryRecvError::Empty) => {
                    std::thread::sleep((due - self.link.now()).min(Duration::from_millis(1)))
                }
                Err(TryRecvError::IpcError(error)) if is_signal(&error) => {}
                Err(TryRecvError::IpcError(_)) => return None,
            }
        }
        let mut frame = None;
        self.linger.until(|| {
            frame = self.from_renderer.try_recv().ok();
            frame.is_some()
        });
        frame.or_else(|| receive_through_signals(|| self.from_renderer.recv()).ok())
    }
}

fn is_signal(error: &IpcError) -> bool {
    matches!(error, IpcError::Io(error) if error.kind() == ErrorKind::Interrupted)
}

/// ipc-channel reports a signal that interrupts a receive as an error.
pub(super) fn receive_through_signals<T>(
    receive: impl Fn() -> Result<T, IpcError>,
) -> Result<T, IpcError> {
    loop {
        match receive() {
            Err(error) if is_signal(&error) => {}
            result => return result,
        }
    }
}
