//! What a producer sends, and when. Threads and peers run the same code.

use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Load;
use super::plan::Setting;
use super::tally::with_tally;
use crate::event_loop::{Context, Handle, Spec, Time};
use crate::ipc::{Peer, PeerLink, Relay};

/// With the mixed task costs, this keeps the main thread about two thirds busy.
pub(super) const UI_RATE: f64 = 10_000.0;
const LARGEST_BURST: u32 = 64;
/// In a flood, reading the clock would cost more than the post, so only a sample is timed. The
/// interval is a prime, so that it keeps no step with a queue's blocks.
const TIMED_ONE_IN: u32 = 251;
/// A shorter run would leave too few samples.
pub(super) const SAMPLED_FROM: u64 = 50_000;
/// A sleep overshoots by about this much, so the rest of a wait is spent awake.
const SLEEP_MARGIN: Duration = Duration::from_micros(100);
/// A waiting producer looks this often whether the run was called off.
const LONGEST_SLEEP: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(super) producer: u32,
    pub(super) sequence: u32,
    /// Zero if this message is not timed.
    pub(super) sent: Time,
}

/// A payload of up to 32 bytes travels inside its task. A larger one needs an allocation.
type SmallBody = [u8; 16];
const SMALL_PAYLOAD: usize = size_of::<Header>() + size_of::<SmallBody>();

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Parcel {
    Small(Header, #[serde(with = "serde_bytes")] SmallBody),
    Large(Header, ByteBuf),
    /// A peer is ready to start, or has sent everything.
    Done,
}

#[inline]
fn task(header: Header, body: impl Send + 'static) -> impl FnOnce(&Context) + Send + 'static {
    move |cx| {
        std::hint::black_box(&body);
        with_tally(|tally| tally.receive(cx, header));
    }
}

impl Parcel {
    /// Returns `false` for [`Parcel::Done`].
    #[inline]
    pub(super) fn relay(self, main: &Handle, relay: &mut Relay) -> bool {
        match self {
            Self::Small(header, body) => relay.post(main, Spec::default(), task(header, body)),
            Self::Large(header, body) => relay.post(main, Spec::default(), task(header, body)),
            Self::Done => return false,
        }
        true
    }
}

/// Where a producer's messages go.
trait Outlet {
    fn now(&self) -> Time;
    fn is_closed(&self) -> bool;
    fn send(&mut self, parcel: Parcel) -> bool;
}

impl Outlet for &Handle {
    fn now(&self) -> Time {
        Handle::now(self)
    }

    fn is_closed(&self) -> bool {
        self.is_quitting()
    }

    #[inline]
    fn send(&mut self, parcel: Parcel) -> bool {
        match parcel {
            Parcel::Small(header, body) => self.post(task(header, body)).is_ok(),
            Parcel::Large(header, body) => self.post(task(header, body)).is_ok(),
            Parcel::Done => true,
        }
    }
}

impl Outlet for &mut PeerLink<Parcel> {
    fn now(&self) -> Time {
        PeerLink::now(self)
    }

    fn is_closed(&self) -> bool {
        self.sender().is_closed()
    }

    #[inline]
    fn send(&mut self, parcel: Parcel) -> bool {
        PeerLink::send(self, parcel).is_ok()
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Producer {
    pub(super) index: u32,
    pub(super) setting: Setting,
}

impl Producer {
    /// Its share of the messages.
    pub(super) fn quota(&self) -> u32 {
        let (messages, producers) = (self.setting.messages, self.setting.producers as u64);
        (messages / producers + u64::from(u64::from(self.index) < messages % producers)) as u32
    }

    /// Returns how many messages the queue accepted.
    pub(super) fn post_all(&self, main: &Handle, start: Time) -> u64 {
        self.produce(main, start)
    }

    fn produce(&self, mut outlet: impl Outlet, start: Time) -> u64 {
        let Setting { payload, work, rate, messages, .. } = self.setting;
        let interval = if work.is_zero() && messages >= SAMPLED_FROM { TIMED_ONE_IN } else { 1 };
        let mut schedule = rate.map(|rate| self.schedule(start, rate));
        // Were each to time its first message, many producers would sample little but the start.
        let mut until_timed = self.index % interval;
        for sequence in 0..self.quota() {
            let sent = match schedule.as_mut().and_then(Iterator::next) {
                Some(intended) => wait_until(intended, &outlet),
                None if until_timed == 0 => {
                    until_timed = interval;
                    outlet.now()
                }
                None => Time::ZERO,
            };
            until_timed = until_timed.wrapping_sub(1);
            let header = Header { producer: self.index, sequence, sent };
            let accepted = if payload <= SMALL_PAYLOAD {
                outlet.send(Parcel::Small(header, [sequence as u8; _]))
            } else {
                outlet.send(Parcel::Large(header, vec![0xA5; payload - size_of::<Header>()].into()))
            };
            if !accepted {
                return sequence.into();
            }
        }
        self.quota().into()
    }

    /// When each message should be sent. The producers take turns; a burst shares one moment.
    fn schedule(&self, start: Time, rate: f64) -> impl Iterator<Item = Time> + use<> {
        let Self { index, setting } = *self;
        let largest = if setting.load == Load::Ui { LARGEST_BURST } else { 1 };
        let mut random = fastrand::Rng::with_seed(index.into());
        // A turn lasts a mean burst, or else all the first bursts would come as one.
        let turn = (f64::from(1 + largest) / 2.0).min(self.quota().into());
        let mut slot = f64::from(index) * turn;
        let bursts = std::iter::repeat_with(move || {
            let (size, moment) =
                (random.u32(1..=largest), start + Duration::from_secs_f64(slot / rate));
            slot += f64::from(size) * setting.producers as f64;
            std::iter::repeat_n(moment, size as usize)
        });
        bursts.flatten()
    }
}

fn wait_until(moment: Time, outlet: &impl Outlet) -> Time {
    while outlet.now() < moment && !outlet.is_closed() {
        match (moment - outlet.now()).checked_sub(SLEEP_MARGIN) {
            Some(sleep) => thread::sleep(sleep.min(LONGEST_SLEEP)),
            None => thread::yield_now(),
        }
    }
    moment
}

/// It is told when to start.
impl Peer for Producer {
    const NAME: &'static str = "producer";
    type In = Time;
    type Out = Parcel;

    fn start(&mut self, link: &mut PeerLink<Parcel>) {
        let _ = link.send(Parcel::Done);
    }

    fn receive(&mut self, start: Time, link: &mut PeerLink<Parcel>) {
        self.produce(&mut *link, start);
        let _ = link.send(Parcel::Done);
    }
}
