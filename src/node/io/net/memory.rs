//! A connection whose two ends are both in this run. It answers each call as Linux's loopback would.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::super::files::fail;
use super::ready::Waker;
use super::transport::{Readiness, SocketOption, Transport};
use crate::platform::errno;

/// About what Linux takes from a writer before the peer has read anything.
const TCP_CAPACITY: usize = 3840 << 10;
const UNIX_CAPACITY: usize = 208 << 10;

#[derive(Default)]
struct Side {
    /// Sent to this side, and not read yet.
    inbox: VecDeque<u8>,
    has_shut_down: bool,
    is_closed: bool,
    closes_with_reset: bool,
    was_reset: bool,
    /// What the next call fails with.
    error: Option<io::Error>,
    waits_for_room: bool,
    waker: Option<Waker>,
}

impl Side {
    fn wake(&self) {
        self.waker.iter().for_each(Waker::wake);
    }

    fn reset(&mut self, errno: i32) {
        if !std::mem::replace(&mut self.was_reset, true) {
            self.error = Some(io::Error::from_raw_os_error(errno));
            self.wake();
        }
    }
}

/// One end of a connection.
pub(super) struct End {
    sides: Arc<Mutex<[Side; 2]>>,
    index: usize,
    /// Its own, then its peer's. A Unix socket has none.
    addresses: Option<[SocketAddr; 2]>,
}

impl End {
    pub fn pair(addresses: [Option<[SocketAddr; 2]>; 2]) -> [Self; 2] {
        let sides = Arc::<Mutex<[Side; 2]>>::default();
        [0, 1].map(|index| Self { sides: sides.clone(), index, addresses: addresses[index] })
    }

    /// An attempt to connect that the next poll phase finds to have failed.
    pub fn refused(error: io::Error) -> Self {
        let [end, _] = Self::pair([None; 2]);
        end.with(|own, _| (own.was_reset, own.error) = (true, Some(error)));
        end
    }

    fn with<T>(&self, act: impl FnOnce(&mut Side, &mut Side) -> T) -> T {
        let [first, second] = &mut *self.sides.lock();
        if self.index == 0 { act(first, second) } else { act(second, first) }
    }

    fn is_tcp(&self) -> bool {
        self.addresses.is_some()
    }

    fn capacity(&self) -> usize {
        if self.is_tcp() { TCP_CAPACITY } else { UNIX_CAPACITY }
    }

    /// A writer that had to wait is woken only once a good part of the buffer is free.
    fn has_room(&self, receiver: &Side) -> bool {
        receiver.inbox.len() <= if self.is_tcp() { TCP_CAPACITY / 3 * 2 } else { UNIX_CAPACITY / 4 }
    }
}

impl Transport for End {
    fn readiness(&self) -> Readiness {
        self.with(|own, peer| Readiness {
            readable: !own.inbox.is_empty() || peer.has_shut_down || own.was_reset,
            writable: self.has_room(peer) || own.was_reset,
            hung_up: own.was_reset
                || peer.has_shut_down && own.has_shut_down
                || peer.is_closed && !self.is_tcp(),
        })
    }

    fn set_waker(&self, waker: Waker) {
        self.with(|own, _| own.waker = Some(waker));
    }

    fn finish_connecting(&self) -> io::Result<()> {
        self.with(|own, _| own.error.take().map_or(Ok(()), Err))
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|own, peer| {
            if own.inbox.is_empty() {
                // An end that came before the reset is still an end.
                return match own.error.take_if(|error| error.kind() != ErrorKind::BrokenPipe) {
                    Some(error) => Err(error),
                    None if peer.has_shut_down => Ok(0),
                    None => Err(ErrorKind::WouldBlock.into()),
                };
            }
            let count = buffer.len().min(own.inbox.len());
            io::Read::read_exact(&mut own.inbox, &mut buffer[..count])?;
            if own.inbox.is_empty() {
                own.inbox.shrink_to(buffer.len());
            }
            if peer.waits_for_room && self.has_room(own) {
                peer.waits_for_room = false;
                peer.wake();
            }
            Ok(count)
        })
    }

    fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|own, peer| {
            if let Some(error) = own.error.take_if(|_| self.is_tcp()) {
                return Err(error);
            }
            if own.was_reset || own.has_shut_down || peer.is_closed && !self.is_tcp() {
                return fail(errno::EPIPE);
            }
            let count = bytes.len().min(self.capacity() - peer.inbox.len());
            own.waits_for_room = count < bytes.len();
            match count {
                0 if own.waits_for_room => return Err(ErrorKind::WouldBlock.into()),
                0 => {}
                // TCP learns that the peer has gone only from the answer to a write.
                _ if peer.is_closed => own.reset(errno::EPIPE),
                _ => {
                    peer.inbox.extend(&bytes[..count]);
                    peer.wake();
                }
            }
            Ok(count)
        })
    }

    fn shutdown(&self) -> io::Result<()> {
        self.with(|own, peer| {
            own.has_shut_down = true;
            peer.wake();
        });
        Ok(())
    }

    fn set(&self, option: SocketOption) {
        if let SocketOption::Reset = option {
            self.with(|own, _| own.closes_with_reset = true);
        }
    }

    fn local_address(&self) -> Option<SocketAddr> {
        self.addresses.map(|[own, _]| own)
    }

    fn peer_address(&self) -> Option<SocketAddr> {
        self.addresses.map(|[_, peer]| peer)
    }
}

impl Drop for End {
    fn drop(&mut self) {
        self.with(|own, peer| {
            if own.closes_with_reset || !own.inbox.is_empty() {
                peer.reset(if own.has_shut_down && self.is_tcp() {
                    errno::EPIPE
                } else {
                    errno::ECONNRESET
                });
            }
            *own = Side { has_shut_down: true, is_closed: true, ..Side::default() };
            peer.wake();
        });
    }
}
