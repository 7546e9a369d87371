//! The consumer's side: each task checks its sequence number, and some note their latency.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use hdrhistogram::Histogram;

use super::Load;
use super::plan::Setting;
use super::producer::{Header, Producer};
use crate::event_loop::{Context, Kind, Spec, Time};
use crate::lab::waits::{histogram, record};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

thread_local! {
    /// A task has no room to carry a pointer to it beside a 32-byte message.
    pub(super) static TALLY: RefCell<Option<Tally>> = const { RefCell::new(None) };
}

#[inline]
pub(super) fn with_tally(count: impl FnOnce(&mut Tally)) {
    TALLY.with_borrow_mut(|tally| tally.as_mut().map(count));
}

pub(super) struct Tally {
    setting: Setting,
    has_work: bool,
    producers: Vec<Expected>,
    /// Messages that a later one has passed, by producer and sequence.
    overtaken: HashSet<(u32, u32)>,
    random: fastrand::Rng,
    pub(super) received: u64,
    pub(super) reordered: u64,
    pub(super) duplicated: u64,
    pub(super) last_received: Option<Time>,
    pub(super) latency: Histogram<u64>,
    pub(super) input_wait: Histogram<u64>,
    pub(super) peak_ready: usize,
    /// Jain's index of the producers' progress at the moment when the first of them was through.
    pub(super) fairness: Option<f64>,
    pub(super) frames: u64,
    pub(super) missed_frames: u64,
}

struct Expected {
    next: u32,
    quota: u32,
}

impl Tally {
    pub(super) fn new(setting: Setting) -> Self {
        let expected = |index| Expected { next: 0, quota: Producer { index, setting }.quota() };
        Self {
            setting,
            has_work: setting.load == Load::Ui || !setting.work.is_zero(),
            producers: (0..setting.producers as u32).map(expected).collect(),
            overtaken: HashSet::new(),
            random: fastrand::Rng::with_seed(0),
            received: 0,
            reordered: 0,
            duplicated: 0,
            last_received: None,
            latency: histogram(),
            input_wait: histogram(),
            peak_ready: 0,
            fairness: None,
            frames: 0,
            missed_frames: 0,
        }
    }

    #[inline]
    pub(super) fn receive(&mut self, cx: &Context, header: Header) {
        if header.sent != Time::ZERO {
            self.sample(cx, header.sent);
        }
        if self.has_work {
            self.work(cx);
        }
        self.received += 1;
        let expected = &mut self.producers[header.producer as usize];
        if header.sequence == expected.next && header.sequence + 1 < expected.quota {
            expected.next += 1;
        } else {
            self.receive_unusual(cx, header);
        }
    }

    /// A producer's last message, or one that is out of order.
    #[cold]
    fn receive_unusual(&mut self, cx: &Context, Header { producer, sequence, .. }: Header) {
        let expected = &mut self.producers[producer as usize];
        if sequence >= expected.next {
            self.overtaken.extend((expected.next..sequence).map(|skipped| (producer, skipped)));
            expected.next = sequence + 1;
        } else if self.overtaken.remove(&(producer, sequence)) {
            self.reordered += 1;
        } else {
            self.duplicated += 1;
        }
        if expected.next == expected.quota && self.fairness.is_none() {
            self.fairness = Some(self.jains_index());
        }
        self.last_received = Some(cx.now());
    }

    fn jains_index(&self) -> f64 {
        let shares = self
            .producers
            .iter()
            .filter(|it| it.quota > 0)
            .map(|it| f64::from(it.next) / f64::from(it.quota));
        let (count, sum, squares) =
            shares.fold((0.0, 0.0, 0.0), |(n, s, q), it| (n + 1.0, s + it, q + it * it));
        sum * sum / (count * squares)
    }

    #[cold]
    fn sample(&mut self, cx: &Context, sent: Time) {
        record(&mut self.latency, cx.now() - sent);
        self.peak_ready = self.peak_ready.max(cx.scheduler().ready_len() + 1);
    }

    #[cold]
    fn work(&mut self, cx: &Context) {
        let micros = match (self.setting.load, self.random.u32(..1000)) {
            (Load::Steady, _) => 0,
            (Load::Ui, 0..900) => 10,
            (Load::Ui, 900..995) => 200,
            (Load::Ui, _) => 8000,
        };
        let end = cx.now() + self.setting.work + Duration::from_micros(micros);
        while cx.now() < end && !cx.is_quitting() {}
    }

    pub(super) fn receive_input(&mut self, cx: &Context, sent: Time) {
        record(&mut self.input_wait, cx.now() - sent);
    }
}

/// Asks for a frame at each vsync. One that has not begun by the next vsync is missed.
pub(super) fn request_frames(cx: &Context, vsync: Time) {
    cx.post_at(vsync, Spec::new(Kind::Frame), move |cx| {
        let missed = (cx.now() - vsync).div_duration_f64(FRAME) as u32;
        with_tally(|tally| {
            tally.frames += u64::from(missed) + 1;
            tally.missed_frames += u64::from(missed);
        });
        request_frames(cx, vsync + FRAME * (missed + 1));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event_loop::EventLoop;

    #[test]
    fn late_and_repeated_messages_are_told_apart() {
        let setting = Setting {
            producers: 1,
            payload: 32,
            work: Duration::ZERO,
            capacity: None,
            messages: 5,
            load: Load::Steady,
            rate: None,
        };
        let (mut tally, event_loop) = (Tally::new(setting), EventLoop::new());
        for sequence in [0, 2, 1, 1, 2, 4] {
            tally.receive(event_loop.context(), Header { producer: 0, sequence, sent: Time::ZERO });
        }
        assert_eq!((tally.received, tally.reordered, tally.duplicated), (6, 1, 2));
    }
}
