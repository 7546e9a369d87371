//! What the built-in channels pay for being made into queues.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::event_loop::Posted;
use crate::queue::conformance::Numbered;
use crate::queue::{Channel, ChannelQueue, CrossbeamQueue, FlumeQueue, Queue, QueueKind, StdQueue};

const MESSAGES: u32 = 256;
/// The fastest of these passes counts. Each is short, so that some go undisturbed.
const PASSES: usize = 64;

/// The nanoseconds that the adapter adds to a message on one thread, if this queue has one.
pub(super) fn cost(kind: QueueKind) -> Option<f64> {
    match kind {
        QueueKind::Locked | QueueKind::Naive => None,
        QueueKind::Crossbeam => Some(against_bare(&CrossbeamQueue::new(None))),
        QueueKind::Flume => Some(against_bare(&FlumeQueue::new(None))),
        QueueKind::Std => Some(against_bare(&StdQueue::new(None))),
    }
}

fn against_bare<C: Channel<Posted>>(queue: &ChannelQueue<Posted, C>) -> f64 {
    let (sender, receiver) = C::open(None);
    let (mut adapted, mut bare) = (Duration::MAX, Duration::MAX);
    for _ in 0..PASSES {
        adapted = adapted.min(pass(|task| drop(queue.push(task)), |batch| queue.take(batch)));
        bare = bare.min(pass(|task| drop(sender.send(task)), |batch| C::drain(&receiver, batch)));
    }
    adapted.saturating_sub(bare).as_nanos() as f64 / f64::from(MESSAGES)
}

fn pass(push: impl Fn(Posted), take: impl Fn(&mut VecDeque<Posted>)) -> Duration {
    let mut batch = VecDeque::with_capacity(MESSAGES as usize);
    let start = Instant::now();
    (0..MESSAGES).map(Posted::with_number).for_each(push);
    take(black_box(&mut batch));
    start.elapsed()
}
