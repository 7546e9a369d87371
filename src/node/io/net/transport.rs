//! What a socket's bytes travel over: the kernel, memory, or standard input.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use super::super::files::fail;
use super::ready::Waker;
use crate::platform::descriptors::BorrowedFd;
use crate::platform::errno;

/// What could be done now without waiting, as `poll(2)` would say. A failed socket can do both.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Readiness {
    pub readable: bool,
    pub writable: bool,
    /// Neither side will send any more.
    pub hung_up: bool,
}

/// What the kernel says of a socket that has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub now: Readiness,
    /// The peer has stopped sending, so no read will wait again.
    pub has_ended: bool,
}

#[derive(Clone, Copy)]
pub(super) enum SocketOption {
    NoDelay(bool),
    /// Whether to probe an idle peer, and after how long if not the system's usual time.
    KeepAlive(bool, Option<Duration>),
    /// Closing resets the connection.
    Reset,
}

/// A connection or a listener. No call waits. Dropping it closes it.
pub(super) trait Transport {
    fn readiness(&self) -> Readiness;

    /// The descriptor for the poller to watch. Its changes go to [`note`](Self::note).
    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn note(&self, _change: Change) {}

    /// Whom to tell of a change that the poller cannot see.
    fn set_waker(&self, _waker: Waker) {}

    /// How the attempt to connect ended, once the transport is writable.
    fn finish_connecting(&self) -> io::Result<()> {
        Ok(())
    }

    fn accept(&self) -> io::Result<Box<dyn Transport>> {
        fail(errno::EINVAL)
    }

    fn read(&self, _buffer: &mut [u8]) -> io::Result<usize> {
        fail(errno::ENOTCONN)
    }

    fn write(&self, _bytes: &[u8]) -> io::Result<usize> {
        fail(errno::ENOTCONN)
    }

    /// Tells the peer that nothing more will be written.
    fn shutdown(&self) -> io::Result<()> {
        fail(errno::ENOTCONN)
    }

    /// Node ignores a failure here, and so does this.
    fn set(&self, _option: SocketOption) {}

    /// The file that closing it removes.
    fn file(&self) -> Option<&Path> {
        None
    }

    fn local_address(&self) -> Option<SocketAddr> {
        None
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        None
    }
}
