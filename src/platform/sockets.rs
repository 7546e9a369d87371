//! The calls on sockets that `socket2` leaves to each system.

use std::io;

use socket2::Socket;

/// Writing to a peer that has gone is an error, and raises no `SIGPIPE`.
pub(crate) fn send(socket: &Socket, bytes: &[u8]) -> io::Result<usize> {
    socket.send_with_flags(bytes, libc::MSG_NOSIGNAL)
}

/// How many bytes a read could take now without waiting.
pub(crate) fn bytes_waiting(socket: &Socket) -> io::Result<usize> {
    Ok(rustix::io::ioctl_fionread(socket)? as usize)
}
