//! The conformance check passes the built-in queues, and names the flaw of each broken one.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use renderloop::event_loop::Posted;
use renderloop::queue::conformance::{Rule, check};
use renderloop::queue::{Closed, Consumer, LockedQueue, Pacing, Queue, QueueKind};

#[test]
fn the_built_in_queues_conform() {
    for kind in QueueKind::ALL {
        assert_eq!(check::<Posted>(|capacity| kind.build(capacity)).unwrap(), [], "{kind}");
    }
}

#[test]
fn a_paced_queue_conforms() {
    let paced = |capacity| Pacing::Both.apply(QueueKind::Crossbeam.build(capacity));
    assert_eq!(check::<u32>(paced).unwrap(), []);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    SleepsWithoutLooking,
    LooksBeforeItAnnounces,
    AlwaysWakes,
    IgnoresCapacity,
    HoldsOneTooMany,
    Reverses,
    Duplicates,
    ClosesWithLoss,
    Panics,
}

struct Broken {
    inner: LockedQueue<u32>,
    asleep: AtomicBool,
    flaw: Flaw,
}

impl Broken {
    fn boxed(flaw: Flaw, capacity: Option<NonZeroUsize>) -> Box<dyn Queue<u32>> {
        let inner = LockedQueue::new(match flaw {
            Flaw::IgnoresCapacity => None,
            Flaw::HoldsOneTooMany => capacity.map(|it| it.saturating_add(1)),
            _ => capacity,
        });
        Box::new(Self { inner, asleep: false.into(), flaw })
    }
}

impl Queue<u32> for Broken {
    fn push(&self, message: u32) -> Result<Consumer, Closed<u32>> {
        let _ = self.inner.push(message)?;
        let wakes = self.asleep.swap(false, SeqCst) || self.flaw == Flaw::AlwaysWakes;
        Ok(if wakes { Consumer::Asleep } else { Consumer::Awake })
    }

    fn take(&self, batch: &mut VecDeque<u32>) {
        self.inner.take(batch);
        match self.flaw {
            Flaw::Reverses => batch.make_contiguous().reverse(),
            Flaw::Duplicates => batch.extend(batch.back().copied()),
            Flaw::Panics => panic!("as planned"),
            _ => {}
        }
    }

    fn is_empty(&self) -> bool {
        self.inner.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        if self.flaw == Flaw::LooksBeforeItAnnounces {
            let is_empty = self.is_empty();
            // The gap stays open until a racing push has gone through it, if one is coming.
            for _ in (0..50).take_while(|_| self.is_empty()) {
                thread::sleep(Duration::from_millis(1));
            }
            self.asleep.store(is_empty, SeqCst);
            return is_empty;
        }
        self.asleep.store(true, SeqCst);
        self.flaw == Flaw::SleepsWithoutLooking || self.is_empty()
    }

    fn close(&self) {
        self.inner.close();
        if self.flaw == Flaw::ClosesWithLoss {
            self.inner.take(&mut VecDeque::new());
        }
    }
}

#[test]
fn each_flaw_is_named() {
    for (flaw, rule, words) in [
        (Flaw::SleepsWithoutLooking, Rule::WakeUps, "sleep while a message waited"),
        (Flaw::LooksBeforeItAnnounces, Rule::WakeUps, "neither saw the other"),
        (Flaw::AlwaysWakes, Rule::WakeUps, "two pushes woke"),
        (Flaw::IgnoresCapacity, Rule::Capacity, "did not wait for room"),
        (Flaw::HoldsOneTooMany, Rule::Capacity, "did not wait for room"),
        (Flaw::Reverses, Rule::Order, "wrong order"),
        (Flaw::Duplicates, Rule::Order, "5 messages went in, and 6 came out"),
        (Flaw::ClosesWithLoss, Rule::Close, "and 0 came out"),
        (Flaw::Panics, Rule::Order, "it panicked"),
    ] {
        let violations = check(|capacity| Broken::boxed(flaw, capacity)).unwrap();
        let first = violations.first().unwrap_or_else(|| panic!("{flaw:?} passed"));
        assert!(first.rule == rule && first.problem.contains(words), "{flaw:?}: {first}");
        assert_eq!(first.is_fatal, flaw == Flaw::Panics);
    }
}
