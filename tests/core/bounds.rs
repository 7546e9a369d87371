//! A bounded queue bounds what is accepted and not yet run, whatever makes the loop empty it.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use renderloop::event_loop::{Context, EventLoop, Priority, Spec};
use renderloop::queue::QueueKind;

use crate::Log;

const CAPACITY: usize = 4;
const SENDERS: usize = 2;

fn bounded_loop(kind: QueueKind) -> EventLoop {
    EventLoop::builder().queue(kind.build(NonZeroUsize::new(CAPACITY))).build()
}

/// Floods a slow loop until it quits, which must also release the senders that wait.
fn assert_bounded(priority: Priority, work: fn(&Context)) {
    for kind in QueueKind::ALL {
        let event_loop = bounded_loop(kind);
        let handle = event_loop.handle();
        let counts = Arc::new([(); 3].map(|()| AtomicUsize::new(0)));
        let send = || {
            let task_counts = counts.clone();
            let task = move |cx: &Context| {
                let [accepted, begun, most_waiting] = &*task_counts;
                let begun = begun.fetch_add(1, SeqCst) + 1;
                work(cx);
                thread::sleep(Duration::from_micros(200));
                most_waiting.fetch_max(accepted.load(SeqCst).saturating_sub(begun), SeqCst);
                if begun == 50 {
                    cx.quit();
                }
            };
            handle.post_with(Spec::default().priority(priority), task)
        };
        thread::scope(|scope| {
            for _ in 0..SENDERS {
                scope.spawn(|| {
                    while send().is_ok() {
                        counts[0].fetch_add(1, SeqCst);
                    }
                });
            }
            event_loop.run();
        });
        // The standard library's channel, and flume's, give up one message more than they hold.
        let slack = if matches!(kind, QueueKind::Std | QueueKind::Flume) { 2 } else { 0 };
        let most_waiting = counts[2].load(SeqCst);
        assert!(most_waiting <= 2 * CAPACITY + SENDERS + slack, "{kind}: {most_waiting}");
    }
}

#[test]
fn the_bound_holds_when_tasks_post() {
    assert_bounded(Priority::Normal, |cx| _ = cx.post(Spec::default(), |_| {}));
}

#[test]
fn the_bound_holds_when_timers_fall_due() {
    assert_bounded(Priority::Normal, |cx| _ = cx.post_at(cx.now(), Spec::default(), |_| {}));
}

#[test]
fn the_bound_holds_at_other_priorities() {
    assert_bounded(Priority::Highest, |_| {});
    assert_bounded(Priority::BestEffort, |_| {});
}

#[test]
fn what_a_full_queue_has_accepted_still_goes_before_the_loops_own_task() {
    let (event_loop, log) = (bounded_loop(QueueKind::Locked), Log::default());
    let (handle, cx) = (event_loop.handle(), event_loop.context());
    for _ in 0..2 {
        (0..CAPACITY).for_each(|_| handle.post(log.task("posted")).unwrap());
        cx.post(Spec::default(), log.task("own"));
    }
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["posted", "posted", "posted", "posted", "own"].repeat(2));
}
