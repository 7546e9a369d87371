//! One side of a connection in memory, and how what its peer does reaches it.
//!
//! Linux's loopback usually delivers within the sender's call, and so does this. But TCP promises no such thing, so an
//! explored run sends each [`Packet`] as a task that a search may delay. They keep their order. A packet takes effect
//! when its task runs at the start of a poll phase, or sooner if the socket looks and it has arrived by then.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::ready::Waker;
use super::socket::READ_SIZE;
use crate::event_loop::chooser::{InTransit, Transit};
use crate::event_loop::{Kind, Spec};
use crate::node::poll::WAKE_UPS;

pub(super) type Sides = Mutex<[Side; 2]>;

#[derive(Clone, Copy)]
pub(super) enum Packet {
    Handshake,
    /// So many more bytes of the inbox.
    Data(usize),
    End,
    /// With this error.
    Reset(i32),
}

impl Packet {
    fn spec(self) -> Spec {
        Spec::new(Kind::Io).priority(WAKE_UPS).label(match self {
            Self::Handshake => "handshake for the socket",
            Self::Data(_) => "data for the socket",
            Self::End => "end of the data for the socket",
            Self::Reset(_) => "reset of the socket",
        })
    }
}

/// How packets get to a side that does not have them at once.
struct Route {
    to: Waker,
    sides: Weak<Sides>,
    index: usize,
}

#[derive(Default)]
pub(super) struct Side {
    /// Sent to this side, and not read yet. The first `arrived` bytes can be.
    pub inbox: VecDeque<u8>,
    pub arrived: usize,
    pub is_connecting: bool,
    /// When its handshake arrives, in an explored run.
    pub handshake: Option<InTransit>,
    /// It has heard that its peer will send no more.
    pub has_ended: bool,
    pub has_shut_down: bool,
    pub is_closed: bool,
    pub closes_with_reset: bool,
    pub was_reset: bool,
    /// What the next call fails with.
    pub error: Option<io::Error>,
    pub waits_for_room: bool,
    pub waker: Option<Waker>,
    route: Option<Route>,
    on_the_way: VecDeque<(Packet, InTransit)>,
    /// How many have left that queue.
    received: usize,
}

impl Side {
    pub fn closed() -> Self {
        Self { is_closed: true, ..Self::default() }
    }

    pub fn wake(&self) {
        self.waker.iter().for_each(Waker::wake);
    }

    /// From now on, packets for this side travel to the loop of `to`. It is `sides[index]`, and has yet to connect.
    pub fn delay_packets(&mut self, to: &Waker, sides: &Arc<Sides>, index: usize) {
        self.route = Some(Route { to: to.clone(), sides: Arc::downgrade(sides), index });
        (self.is_connecting, self.waker) = (true, Some(to.clone()));
    }

    pub fn send(&mut self, packet: Packet) {
        match (self.on_the_way.back_mut(), packet) {
            // A long write comes in pieces, and the reader cuts it up anew.
            (Some((Packet::Data(count @ READ_SIZE..), _)), Packet::Data(more)) => *count += more,
            (last, _) => {
                let behind = last.map(|&mut (_, sent)| sent);
                self.send_behind(behind, packet);
            }
        }
    }

    pub fn send_behind(&mut self, behind: Option<InTransit>, packet: Packet) {
        let sent = self.route.as_ref().and_then(|Route { to, sides, index }| {
            let (sides, index, number) =
                (sides.clone(), *index, self.received + self.on_the_way.len());
            let transit = Transit { behind, source: to.source.clone(), ..Transit::default() };
            to.handle().post_in_transit(packet.spec(), transit, move |cx| {
                cx.count_task_apart();
                sides.upgrade().inspect(|sides| sides.lock()[index].receive_through(number));
            })
        });
        let Some(sent) = sent else { return self.receive(packet) };
        self.on_the_way.push_back((packet, sent));
        if let Packet::Handshake = packet {
            self.handshake = Some(sent);
        }
    }

    pub fn expects_data(&self) -> bool {
        self.arrived < self.inbox.len()
    }

    /// Receives each packet that `matters` and has arrived by now, with those ahead of it.
    pub fn look_for(&mut self, matters: impl Fn(Packet) -> bool) {
        let Some(Route { to, .. }) = &self.route else { return };
        let numbered = (self.received..).zip(&self.on_the_way);
        let wanted = numbered.filter(|&(_, &(packet, _))| matters(packet));
        let last = wanted.take_while(|&(_, &(_, sent))| to.handle().has_arrived(sent)).last();
        if let Some((number, _)) = last {
            self.receive_through(number);
        }
    }

    fn receive_through(&mut self, number: usize) {
        while let Some((packet, _)) = self.on_the_way.pop_front_if(|_| self.received <= number) {
            self.received += 1;
            self.receive(packet);
        }
    }

    fn receive(&mut self, packet: Packet) {
        match packet {
            Packet::Handshake => {}
            Packet::Data(count) => self.arrived += count,
            Packet::End => self.has_ended = true,
            Packet::Reset(_) if self.was_reset => return,
            Packet::Reset(errno) => {
                self.error = Some(io::Error::from_raw_os_error(errno));
                (self.was_reset, self.has_ended) = (true, true);
            }
        }
        self.is_connecting = false;
        self.wake();
    }
}
