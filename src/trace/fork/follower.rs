//! The parent's side: reads a child's events into the trace.

use std::io::{self, ErrorKind, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use socket2::Socket;

use super::adoption::{Adoption, Axis};
use super::{Channel, DOWN, UP, wire};
use crate::platform::children::Pipe;
use crate::platform::descriptors::OwnedFd;
use crate::platform::sockets;
use crate::trace::{Id, Lane, LaneId, Text, Time, Tracer, What};

type Clock = Box<dyn Fn() -> Time + Send + Sync>;

/// The link to a child that is about to be started.
pub(crate) struct Invitation {
    socket: Socket,
    tracer: Tracer,
    /// The lane of the work that starts it.
    lane: Lane,
    script: String,
    axis: Axis,
    clock: Clock,
    sent: Time,
}

impl Invitation {
    /// Also returns the descriptor that the child is to give to [`Tracer::of_parent`].
    pub(crate) fn new(
        tracer: Tracer,
        script: String,
        axis: Axis,
        clock: impl Fn() -> Time + Send + Sync + 'static,
    ) -> io::Result<(Self, OwnedFd)> {
        let ((mut ours, theirs), lane) = (Pipe::pair()?, tracer.current_lane());
        ours.write_all(&[lane.wants_lines().into()])?;
        let (socket, sent, clock) = (ours.into(), clock(), Box::new(clock));
        Ok((Self { socket, tracer, lane, script, axis, clock, sent }, theirs.into()))
    }

    /// Records the fork, and follows the child that it has started.
    pub(crate) fn follow(self, pid: u32) -> io::Result<Arc<Follower>> {
        let Self { socket, tracer, lane, script, axis, clock, sent } = self;
        let mut adoption = Adoption::new(tracer, pid, script, axis);
        let (down, up) = (adoption.lane(DOWN), adoption.lane(UP));
        if let Some(id) = Id::on(down, 0) {
            lane.record(sent, What::Send { id, label: "fork".into(), cause: lane.running() });
        }
        let socket = Arc::new(socket);
        let reading = Reading { socket: socket.clone(), unread: Vec::new(), adoption };
        let (reading, channel) = (Mutex::new(Some(reading)), Channel::new(down, up));
        let follower = Arc::new(Follower { reading, clock, up, channel });
        let for_thread = follower.clone();
        thread::Builder::new()
            .name("child-trace".into())
            .spawn(move || while await_bytes(&socket) && for_thread.catch_up() {})?;
        Ok(follower)
    }
}

/// Returns `false` if no more will come. It takes none, since only the holder of the lock may.
fn await_bytes(socket: &Socket) -> bool {
    let peeked = socket.peek(&mut [MaybeUninit::uninit()]);
    peeked.map_or_else(|error| error.kind() == ErrorKind::Interrupted, |count| count > 0)
}

/// Adds one child's events to the trace as they come, until it is [ended](Self::end).
pub(crate) struct Follower {
    /// `None` once it has ended.
    reading: Mutex<Option<Reading>>,
    clock: Clock,
    up: LaneId,
    pub(crate) channel: Channel,
}

impl Follower {
    /// Adds all that the child has recorded so far. Returns whether it is still followed.
    pub(crate) fn catch_up(&self) -> bool {
        let mut reading = self.reading.lock();
        reading.take_if(|reading| reading.catch_up(&self.clock).is_err());
        reading.is_some()
    }

    /// Adds the rest, and says `how` the record of the child ends. Later calls do nothing.
    pub(crate) fn end(&self, how: Text) {
        self.end_with(|adoption, now| adoption.end(&how, now));
    }

    /// The same for a child whose exit the script will hear of. Returns the cause of that event, as relayed on `lane`.
    pub(crate) fn end_by_exit(&self, how: Text, lane: &Lane) -> Option<Id> {
        self.end_with(|adoption, now| {
            adoption.end(&how, now);
            let message = Id::on(self.up, 0).filter(|&id| adoption.send_exit(id, now));
            message.inspect(|&id| lane.record((self.clock)(), What::Relay { id }))
        })?
    }

    /// Holds the lock throughout, so that no other caller goes on before the tail is in the trace.
    fn end_with<T>(&self, last: impl FnOnce(&mut Adoption, Time) -> T) -> Option<T> {
        let mut locked = self.reading.lock();
        let mut reading = locked.take()?;
        // What cannot be read is lost either way.
        let _ = reading.catch_up(&self.clock);
        Some(last(&mut reading.adoption, (self.clock)()))
    }
}

struct Reading {
    socket: Arc<Socket>,
    /// The start of a record whose end has not come.
    unread: Vec<u8>,
    adoption: Adoption,
}

impl Reading {
    /// Takes only the bytes that are there now, so neither a silent child nor a busy one holds it up.
    fn catch_up(&mut self, clock: &Clock) -> io::Result<()> {
        let start = self.unread.len();
        self.unread.resize(start + sockets::bytes_waiting(&self.socket)?, 0);
        (&*self.socket).read_exact(&mut self.unread[start..])?;
        let now = clock();
        for record in wire::take_records(&mut self.unread).map_err(io::Error::other)? {
            self.adoption.take(record, now);
        }
        Ok(())
    }
}

impl Drop for Reading {
    /// Ends the thread that waits for bytes, and frees a child that waits for room.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}
