//! loom runs the shipped queue and loop through every interleaving of post, sleep, wake, close and
//! quit. A lost wake-up shows as a deadlock, since a modelled wait never times out.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use loom::thread;

use super::{EventLoop, Priority, Shutdown, ShutdownPolicy, Spec};
use crate::queue::{Inbox, LockedQueue};

/// A loop is too large for loom's default stack, so it gets a thread of its own.
fn model(scenario: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(2);
    builder.check(move || {
        thread::Builder::new().stack_size(1 << 16).spawn(scenario).unwrap().join().unwrap()
    });
}

fn spawn_with<T: Clone + 'static, R: 'static>(
    shared: &T,
    work: impl FnOnce(T) -> R + 'static,
) -> thread::JoinHandle<R> {
    let shared = shared.clone();
    thread::spawn(move || work(shared))
}

fn receive(inbox: &Inbox<u8>, count: usize) -> VecDeque<u8> {
    let mut received = VecDeque::new();
    while received.len() < count {
        inbox.wait(None);
        inbox.take(&mut received);
    }
    received
}

#[test]
fn loom_no_post_is_slept_through_or_reordered() {
    model(|| {
        let inbox = Arc::new(Inbox::new(LockedQueue::new(None)));
        spawn_with(&inbox, |inbox| [1, 2].map(|number| inbox.post(number).unwrap()));
        spawn_with(&inbox, |inbox| inbox.post(0).unwrap());
        assert!(receive(&inbox, 3).into_iter().filter(|&number| number > 0).eq([1, 2]));
    });
}

#[test]
fn loom_a_producer_that_waits_for_room_gets_it() {
    model(|| {
        let inbox = Arc::new(Inbox::new(LockedQueue::new(NonZeroUsize::new(1))));
        spawn_with(&inbox, |inbox| inbox.post_all(&mut [1, 2, 3].into()));
        assert_eq!(receive(&inbox, 3), [1, 2, 3]);
    });
}

#[test]
fn loom_a_close_releases_a_full_queue_and_loses_nothing() {
    model(|| {
        let inbox = Arc::new(Inbox::new(LockedQueue::new(NonZeroUsize::new(1))));
        let producers =
            [1, 2].map(|number| spawn_with(&inbox, move |inbox| inbox.post(number).is_ok()));
        inbox.close();
        let mut taken = VecDeque::new();
        inbox.take(&mut taken);
        let accepted = producers.into_iter().map(|producer| usize::from(producer.join().unwrap()));
        assert_eq!(accepted.sum::<usize>(), taken.len());
    });
}

fn post_races_with_quit(policy: ShutdownPolicy, spec: Spec) -> (u64, super::Ledger) {
    let event_loop = EventLoop::builder()
        .shutdown(Shutdown { policy, deadline: Duration::MAX, grace: Duration::MAX })
        .build();
    let poster =
        spawn_with(&event_loop.handle(), move |handle| handle.post_with(spec, |_| {}).is_ok());
    spawn_with(&event_loop.handle(), |handle| handle.quit());
    let ledger = event_loop.run().ledger;
    (poster.join().unwrap().into(), ledger)
}

#[test]
fn loom_a_quit_is_never_slept_through_and_each_post_has_one_fate() {
    model(|| {
        let (accepted, ledger) = post_races_with_quit(ShutdownPolicy::Immediate, Spec::default());
        assert_eq!(accepted, ledger.ran + ledger.dropped);
    });
}

#[test]
fn loom_a_drain_runs_every_accepted_post() {
    model(|| {
        let urgent = Spec::default().priority(Priority::Highest);
        let (accepted, ledger) = post_races_with_quit(ShutdownPolicy::Drain, urgent);
        assert_eq!((accepted, 0), (ledger.ran, ledger.dropped));
    });
}

#[test]
fn loom_an_accepted_blocker_runs() {
    model(|| {
        let blocker = Spec::default().blocking_shutdown();
        let (accepted, ledger) = post_races_with_quit(ShutdownPolicy::Immediate, blocker);
        assert_eq!(accepted, ledger.ran);
    });
}

#[test]
fn loom_a_post_after_either_of_two_quits_is_refused() {
    model(|| {
        let event_loop = EventLoop::new();
        let quit_then_post = |handle: super::Handle| {
            handle.quit();
            assert!(handle.post(|_| {}).is_err());
        };
        let quitters = [(); 2].map(|()| spawn_with(&event_loop.handle(), quit_then_post));
        assert_eq!(event_loop.run().ledger, super::Ledger::default());
        quitters.into_iter().for_each(|quitter| quitter.join().unwrap());
    });
}
