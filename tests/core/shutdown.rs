use std::sync::Arc;
use std::time::Duration;

use renderloop::event_loop::{
    ByPriority, Clock, Context, Ending, EventLoop, Halt, Kind, Ledger, Next, Policy, Scheduler,
    Shutdown, ShutdownPolicy, Spec, Task, Time,
};
use renderloop::queue::QueueKind;

use crate::{Log, STACK, virtual_loop};

fn draining() -> EventLoop {
    let shutdown = Shutdown { policy: ShutdownPolicy::Drain, ..Shutdown::default() };
    EventLoop::builder().clock(Clock::Virtual).shutdown(shutdown).build()
}

#[test]
fn a_quit_lets_the_task_and_its_microtasks_finish_and_only_blockers_follow() {
    let (event_loop, log) = (EventLoop::new(), Log::default());
    let (cx, microtask, late) = (event_loop.context(), log.task("microtask"), log.task("late"));
    cx.post(Spec::new(Kind::Input), |cx| {
        cx.quit();
        cx.queue_microtask(microtask);
        cx.post(Spec::default(), late);
    });
    cx.post(Spec::new(Kind::Timer), log.task("ordinary"));
    cx.handle().post_with(Spec::default().blocking_shutdown(), log.task("blocker")).unwrap();
    let report = event_loop.run();
    assert_eq!(log.lines(), ["microtask", "blocker"]);
    assert_eq!(report.ledger, Ledger { ran: 2, cancelled: 0, dropped: 1, refused: 1 });
    assert_eq!(report.running.unwrap().kind, Kind::Input);
    assert_eq!(report.dropped.into_keys().map(|work| work.kind).collect::<Vec<_>>(), [Kind::Timer]);
}

#[test]
fn a_drain_runs_what_was_accepted_and_falls_due_in_time() {
    let (event_loop, log) = (draining(), Log::default());
    let cx = event_loop.context();
    cx.post_after(Duration::from_millis(900), Spec::default(), log.task("in time"));
    cx.post_after(Duration::from_millis(1100), Spec::default(), log.task("too late"));
    cx.handle().post(log.task("posted")).unwrap();
    cx.quit();
    assert!(cx.handle().post(log.task("refused")).is_err());
    assert_eq!(event_loop.run().ledger.dropped, 1);
    assert_eq!(log.lines(), ["posted", "in time"]);
}

#[test]
fn a_task_that_reposts_itself_cannot_put_off_a_drain() {
    fn again(cx: &Context) {
        cx.post(Spec::default(), again);
    }
    let event_loop = draining();
    again(event_loop.context());
    event_loop.context().quit();
    assert_eq!(event_loop.run().ledger, Ledger { ran: 1, cancelled: 0, dropped: 0, refused: 1 });
}

#[test]
fn a_drain_stops_at_its_deadline() {
    let event_loop = draining();
    for _ in 0..10 {
        event_loop.context().post(Spec::default(), |cx| cx.spend(Duration::from_millis(400)));
    }
    event_loop.context().quit();
    let ledger = event_loop.run().ledger;
    assert_eq!((ledger.ran, ledger.dropped), (3, 7));
}

#[test]
fn a_stuck_task_is_halted_when_its_grace_is_over() {
    let event_loop = virtual_loop();
    let cx = event_loop.context().clone();
    cx.post(Spec::new(Kind::Script), |cx| while !cx.poll_interrupt() {});
    cx.handle().quit_at(Time::ZERO + Duration::from_secs(2));
    let report = event_loop.run();
    assert_eq!(report.ending, Ending::Halted(Halt::Stuck));
    assert_eq!(report.running.unwrap().kind, Kind::Script);
    assert_eq!((cx.now() - Time::ZERO).as_millis(), 3000);
}

#[test]
fn a_panic_is_reported_and_the_rest_is_shut_down_in_order() {
    let (event_loop, log) = (draining(), Log::default());
    let (cx, handle) = (event_loop.context(), event_loop.handle());
    cx.post(Spec::new(Kind::Timer), |_| panic!("burnt"));
    cx.post(Spec::default(), log.task("ordinary"));
    cx.post(Spec::default().blocking_shutdown(), log.task("blocker"));
    let report = event_loop.run();
    assert_eq!(report.ending, Ending::Panicked("burnt".into()));
    assert_eq!((report.running.unwrap().kind, report.ledger.dropped), (Kind::Timer, 1));
    assert_eq!(log.lines(), ["blocker"]);
    assert!(handle.post(|_| {}).is_err());
}

#[test]
fn dropped_tasks_are_destroyed_and_may_post_as_they_go() {
    struct PostsWhenDropped(Context, #[expect(dead_code)] Arc<()>);
    impl Drop for PostsWhenDropped {
        fn drop(&mut self) {
            self.0.post(Spec::default(), |_| {});
        }
    }
    let (event_loop, alive) = (EventLoop::new(), Arc::new(()));
    let (small, large) = (alive.clone(), [(); 9].map(|()| alive.clone()));
    let local = PostsWhenDropped(event_loop.context().clone(), alive.clone());
    event_loop.handle().post(move |_| drop(small)).unwrap();
    event_loop.handle().post(move |_| drop(large)).unwrap();
    event_loop.context().post_at(Time::NEVER, Spec::default(), move |_| drop(local));
    let ledger = event_loop.shut_down().ledger;
    assert_eq!((ledger.dropped, ledger.refused, Arc::strong_count(&alive)), (3, 1, 1));
}

#[test]
fn a_quit_from_outside_ends_a_loop_that_waits_on_either_clock() {
    for clock in [Clock::Real, Clock::Virtual] {
        let (waiting, is_waiting) = std::sync::mpsc::channel();
        let main = move |event_loop: EventLoop| {
            let _never_answered = event_loop.context().expect(Spec::new(Kind::Io), Duration::ZERO);
            waiting.send(()).unwrap();
            event_loop.run_to_completion()
        };
        let thread = EventLoop::builder().clock(clock).spawn(STACK, main).unwrap();
        is_waiting.recv().unwrap();
        thread.handle().quit();
        let report = thread.join().unwrap();
        assert_eq!((report.ending, report.kept_alive.len()), (Ending::Quit, 1));
    }
}

#[test]
fn a_panic_in_a_dropped_tasks_destructor_is_reported() {
    struct Brittle;
    impl Drop for Brittle {
        fn drop(&mut self) {
            panic!("cracked");
        }
    }
    let (event_loop, brittle) = (EventLoop::new(), Brittle);
    event_loop.context().post(Spec::default(), move |_| drop(brittle));
    assert_eq!(event_loop.shut_down().ending, Ending::Panicked("cracked".into()));
}

const SAVE: Spec = Spec::new(Kind::Task).blocking_shutdown().label("save");
/// Longer than the default grace and deadline.
const LONG: Duration = Duration::from_secs(3);

/// [`ByPriority`], with a farewell.
struct Polite(Log);

impl Policy for Polite {
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        ByPriority.next(scheduler)
    }

    fn farewell(&mut self, scheduler: Scheduler<'_>) -> Option<Task> {
        Some(Task::new(scheduler.ticket(Spec::default()), self.0.task("farewell")))
    }
}

#[test]
fn a_slow_task_and_its_microtasks_cost_neither_a_blocker_nor_the_farewell() {
    for microtasks in 0..4 {
        for event_loop in [virtual_loop(), draining()] {
            let (cx, log) = (event_loop.context(), Log::default());
            cx.post(Spec::default(), move |cx| {
                cx.quit();
                cx.spend(LONG);
                (0..microtasks).for_each(|_| cx.queue_microtask(|_| {}));
            });
            cx.post(Spec::default(), log.task("ordinary"));
            cx.post(SAVE, |cx| cx.spend(LONG));
            cx.post(SAVE, log.task("blocker"));
            let report = event_loop.run_with(&mut Polite(log.clone()));
            assert_eq!(log.lines(), ["blocker", "farewell"]);
            assert_eq!((report.ending, report.ledger.dropped), (Ending::Quit, 1));
        }
    }
}

#[test]
fn endless_microtasks_are_halted_and_the_blocker_behind_them_is_named() {
    fn again(cx: &Context) {
        cx.spend(Duration::from_millis(100));
        cx.queue_microtask(again);
    }
    let event_loop = virtual_loop();
    event_loop.context().post(Spec::default(), |cx| {
        cx.quit();
        again(cx);
    });
    event_loop.context().post(SAVE, |_| {});
    let report = event_loop.run();
    assert_eq!(report.ending, Ending::Halted(Halt::Stuck));
    assert!(report.dropped_blockers.keys().map(|work| work.label).eq(["save"]));
}

#[test]
fn a_blocker_that_is_not_due_is_named_without_a_trace() {
    let event_loop = EventLoop::new();
    event_loop.context().post_at(Time::NEVER, SAVE, |_| {});
    event_loop.context().post(Spec::default(), |_| {});
    assert!(event_loop.shut_down().dropped_blockers.keys().map(|work| work.label).eq(["save"]));
}

#[test]
fn a_blocker_that_is_accepted_as_the_loop_finishes_runs() {
    struct PostsLast(Log);
    impl Policy for PostsLast {
        fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
            scheduler.context().handle().post_with(SAVE, self.0.task("blocker")).unwrap();
            Next::Done
        }
    }
    let log = Log::default();
    assert_eq!(EventLoop::new().run_with(&mut PostsLast(log.clone())).ending, Ending::Finished);
    assert_eq!(log.lines(), ["blocker"]);
}

#[test]
fn a_message_to_a_vacated_address_is_named_and_does_not_count_as_run() {
    let event_loop = EventLoop::new();
    let address = event_loop.context().address(|_, _: u8| {});
    let to_vacate = address.clone();
    address.send(Spec::default(), 1).unwrap();
    event_loop.handle().post(move |cx| cx.vacate(&to_vacate)).unwrap();
    address.send(Spec::default().label("save"), 2).unwrap();
    address.send(Spec::default(), 3).unwrap();
    let report = event_loop.run_to_completion();
    assert_eq!(report.ledger, Ledger { ran: 2, cancelled: 2, dropped: 0, refused: 0 });
    assert_eq!(report.undelivered, [("save", 1), ("u8", 1)].into());
}

#[test]
fn a_blocker_behind_a_flood_runs_on_every_queue() {
    for kind in QueueKind::ALL {
        let (event_loop, log) =
            (EventLoop::builder().queue(kind.build(None)).build(), Log::default());
        (0..20_000).for_each(|_| event_loop.handle().post(|_| {}).unwrap());
        event_loop.handle().post_with(SAVE, log.task("blocker")).unwrap();
        assert_eq!(event_loop.shut_down().ledger.dropped, 20_000, "{kind:?}");
        assert_eq!(log.lines(), ["blocker"]);
    }
}
