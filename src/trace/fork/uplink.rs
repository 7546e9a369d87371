//! The child's side: a sink that writes to the parent.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

use parking_lot::Mutex;
use socket2::Socket;

use super::wire::{self, Record};
use super::{Channel, DOWN, MAIN, UP};
use crate::platform::{children, sockets};
use crate::trace::recorder::LaneBlock;
use crate::trace::{Id, Lane, Time, Tracer, What};

/// A child's link to its parent's trace.
pub(crate) struct Uplink {
    /// `None` once the parent has stopped reading.
    socket: Mutex<Option<Socket>>,
    pub(crate) channel: Channel,
}

impl Tracer {
    /// For the `renderloop` binary as a Node script's child: a tracer that feeds the parent's trace, through the
    /// inherited `descriptor`. It is off if there is no such descriptor.
    #[doc(hidden)]
    pub fn of_parent(descriptor: i32) -> Self {
        let Some(socket) = children::claim_descriptor(descriptor).map(Socket::from) else {
            return Self::default();
        };
        let mut wants_lines = [0];
        if (&socket).read_exact(&mut wants_lines).is_err() {
            return Self::default();
        }
        let uplink =
            Arc::new(Uplink { socket: Mutex::new(Some(socket)), channel: Channel::new(UP, DOWN) });
        let block = LaneBlock { first: MAIN.0, wants_lines: wants_lines != [0] };
        let sink = uplink.clone();
        Self::in_block(block, move |event| sink.write(&Record::Event(event))).with_uplink(uplink)
    }
}

impl Uplink {
    /// Tells the parent when this process's clock started, and returns the fork as the cause of the first task.
    pub(crate) fn begin(&self, epoch_nanos: u64, lane: &Lane, now: Time) -> Option<Id> {
        self.write(&Record::Epoch(epoch_nanos));
        Id::on(DOWN, 0).inspect(|&id| lane.record(now, What::Relay { id }))
    }

    fn write(&self, record: &Record) {
        let Ok(bytes) = wire::encode(record) else { return };
        self.socket.lock().take_if(|socket| send_all(socket, &bytes).is_err());
    }
}

/// Unlike `write_all`, it raises no SIGPIPE, for which the script may be listening.
fn send_all(socket: &Socket, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match sockets::send(socket, bytes) {
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
