//! Real sockets, and standard input.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use socket2::{SockAddr, Socket, TcpKeepalive, Type};

use super::super::files::Open;
use super::transport::{Change, Readiness, SocketOption, Transport};
use crate::platform::descriptors::{AsFd, BorrowedFd};
use crate::platform::files::{Direction, is_ready};
use crate::platform::{errno, sockets};

/// The poller reports each change once, so this remembers it until a call shows that it is over.
pub(super) struct Kernel {
    socket: Socket,
    known: Cell<Change>,
}

impl Kernel {
    pub fn new(socket: Socket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, known: Cell::default() })
    }

    pub fn listen(address: &SockAddr, backlog: i32, is_v6_only: bool) -> io::Result<Self> {
        let socket = Socket::new(address.domain(), Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        if address.is_ipv6() {
            socket.set_only_v6(is_v6_only)?;
        }
        socket.bind(address)?;
        socket.listen(backlog)?;
        Self::new(socket)
    }

    pub fn connect(address: &SockAddr) -> io::Result<Self> {
        let kernel = Self::new(Socket::new(address.domain(), Type::STREAM, None)?)?;
        match kernel.socket.connect(address) {
            Err(error) if error.raw_os_error() != Some(errno::EINPROGRESS) => Err(error),
            _ => Ok(kernel),
        }
    }

    fn set_readable(&self, readable: bool) {
        let known = self.known.get();
        let now = Readiness { readable: readable || known.has_ended, ..known.now };
        self.known.set(Change { now, ..known });
    }

    fn set_writable(&self, writable: bool) {
        self.known.update(|known| Change { now: Readiness { writable, ..known.now }, ..known });
    }
}

/// Whether a call that could have moved `wanted` bytes has shown that the next one would have to wait.
fn is_spent(result: &io::Result<usize>, wanted: usize) -> bool {
    result
        .as_ref()
        .map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |&count| count < wanted)
}

impl Transport for Kernel {
    fn readiness(&self) -> Readiness {
        self.known.get().now
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        Some(self.socket.as_fd())
    }

    fn note(&self, change: Change) {
        self.known.set(change);
    }

    fn finish_connecting(&self) -> io::Result<()> {
        self.socket.take_error()?.map_or(Ok(()), Err)
    }

    fn accept(&self) -> io::Result<Box<dyn Transport>> {
        // After any failure, such as having no descriptor left, the next try waits for the next connection.
        let (socket, _) = self.socket.accept().inspect_err(|_| self.set_readable(false))?;
        self.set_readable(is_ready(self.socket.as_fd(), Direction::Read, Duration::ZERO));
        Ok(Box::new(Self::new(socket)?))
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = (&self.socket).read(buffer);
        self.set_readable(!is_spent(&result, buffer.len()));
        result
    }

    fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let result = sockets::send(&self.socket, bytes);
        self.set_writable(!is_spent(&result, bytes.len()));
        result
    }

    fn shutdown(&self) -> io::Result<()> {
        self.socket.shutdown(Shutdown::Write)
    }

    fn set(&self, option: SocketOption) {
        let socket = &self.socket;
        let _ = match option {
            SocketOption::NoDelay(is_on) => socket.set_tcp_nodelay(is_on),
            SocketOption::KeepAlive(true, Some(idle)) => {
                socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(idle))
            }
            SocketOption::KeepAlive(is_on, _) => socket.set_keepalive(is_on),
            SocketOption::Reset => socket.set_linger(Some(Duration::ZERO)),
        };
    }

    fn local_address(&self) -> Option<SocketAddr> {
        self.socket.local_addr().ok()?.as_socket()
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        self.socket.peer_addr().ok()?.as_socket()
    }
}

/// A pipe or a terminal. Other programs share its blocking mode, so that stays as it is, and each read asks first.
pub(super) struct Stdin(pub Arc<Open>);

impl Transport for Stdin {
    fn readiness(&self) -> Readiness {
        let readable =
            self.descriptor().is_some_and(|stdin| is_ready(stdin, Direction::Read, Duration::ZERO));
        Readiness { readable, ..Readiness::default() }
    }

    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.file.descriptor()
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.readiness().readable {
            self.0.file.read(buffer, None)
        } else {
            Err(ErrorKind::WouldBlock.into())
        }
    }
}
