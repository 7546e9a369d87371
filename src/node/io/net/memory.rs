//! A connection whose two ends are both in this run. It answers each call as Linux's loopback would.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;

use super::super::files::fail;
use super::ready::Waker;
use super::side::{Packet, Side, Sides};
use super::transport::{Readiness, SocketOption, Transport};
use crate::event_loop::Time;
use crate::platform::errno;

/// About what Linux takes from a writer before the peer has read anything.
const TCP_CAPACITY: usize = 3840 << 10;
const UNIX_CAPACITY: usize = 208 << 10;

/// One end of a connection.
pub(super) struct End {
    sides: Arc<Sides>,
    index: usize,
    /// Its own, then its peer's. A Unix socket has none.
    addresses: Option<[SocketAddr; 2]>,
}

impl End {
    pub fn pair(addresses: [Option<[SocketAddr; 2]>; 2]) -> [Self; 2] {
        let sides = Arc::<Sides>::default();
        [0, 1].map(|index| Self { sides: sides.clone(), index, addresses: addresses[index] })
    }

    /// An attempt to connect that the next poll phase finds to have failed.
    pub fn refused(error: io::Error) -> Self {
        let [end, _] = Self::pair([None; 2]);
        end.with(|own, _| (own.was_reset, own.error) = (true, Some(error)));
        end
    }

    /// An attempt to connect to a port of this run's that is closed.
    pub fn finding_no_server(client: &Waker) -> Self {
        let [end, _] = Self::pair([None; 2]);
        end.with(|own, _| {
            if client.handle().is_explored() {
                own.delay_packets(client, &end.sides, end.index);
            }
            own.send(Packet::Reset(errno::ECONNREFUSED));
        });
        end
    }

    /// For a client's end. A Unix socket is as fast as its writer, so it is delayed only as another thread can be.
    pub fn shake_hands(&self, client: &Waker, server: &Waker) {
        if !client.handle().is_explored() || !self.is_tcp() && client.handle() == server.handle() {
            return server.wake();
        }
        self.with(|own, peer| {
            own.delay_packets(client, &self.sides, self.index);
            peer.delay_packets(server, &self.sides, 1 - self.index);
            own.send(Packet::Handshake);
            peer.send_behind(own.handshake, Packet::Handshake);
        });
    }

    pub fn look_for_handshake(&self) {
        self.with(|own, _| own.look_for(|packet| matches!(packet, Packet::Handshake)));
    }

    /// When its handshake arrived, or zero if that took no time.
    pub fn connected_at(&self) -> Option<Time> {
        self.with(|own, _| {
            (!own.is_connecting).then(|| own.handshake.map_or(Time::ZERO, |it| it.arrives))
        })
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
            readable: !own.is_connecting && (own.arrived > 0 || own.has_ended || own.was_reset),
            writable: !own.is_connecting && (self.has_room(peer) || own.was_reset),
            hung_up: own.was_reset
                || own.has_ended && (own.has_shut_down || peer.is_closed && !self.is_tcp()),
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
            let is_empty = own.arrived == 0;
            own.look_for(|packet| is_empty || matches!(packet, Packet::Data(_)));
            if own.arrived == 0 {
                // An end that came before the reset is still an end.
                return match own.error.take_if(|error| error.kind() != ErrorKind::BrokenPipe) {
                    Some(error) => Err(error),
                    None if own.has_ended => Ok(0),
                    None => Err(ErrorKind::WouldBlock.into()),
                };
            }
            let count = buffer.len().min(own.arrived);
            own.arrived -= count;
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
            own.look_for(|packet| matches!(packet, Packet::Reset(_)));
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
                _ if peer.is_closed => own.send(Packet::Reset(errno::EPIPE)),
                _ => {
                    peer.inbox.extend(&bytes[..count]);
                    peer.send(Packet::Data(count));
                }
            }
            Ok(count)
        })
    }

    fn shutdown(&self) -> io::Result<()> {
        self.with(|own, peer| {
            own.has_shut_down = true;
            peer.send(Packet::End);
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
            own.look_for(|packet| matches!(packet, Packet::Data(_)));
            let is_reset = own.closes_with_reset || own.arrived > 0;
            if !is_reset && !own.has_shut_down {
                peer.send(Packet::End);
            }
            // Data that is still on its way is answered by a reset too, but that follows the end.
            if is_reset || own.expects_data() {
                let follows_end = (own.has_shut_down || !is_reset) && self.is_tcp();
                peer.send(Packet::Reset(if follows_end {
                    errno::EPIPE
                } else {
                    errno::ECONNRESET
                }));
            }
            *own = Side::closed();
            // A writer that waits for room has it now.
            if peer.waits_for_room || !self.is_tcp() {
                peer.wake();
            }
        });
    }
}
