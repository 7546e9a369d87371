use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use renderloop::event_loop::{EventLoop, Priority, Spec, Time};
use renderloop::trace::{Recording, Tracer, What};

use crate::{Log, virtual_loop};

fn at(priority: Priority) -> Spec {
    Spec::default().priority(priority)
}

#[test]
fn microtasks_run_before_the_next_task() {
    let (event_loop, log) = (EventLoop::new(), Log::default());
    let (first, second) = (log.task("microtask"), log.task("its microtask"));
    event_loop.context().post(Spec::default(), |cx| {
        cx.queue_microtask(|cx| {
            first(cx);
            cx.queue_microtask(second);
        });
    });
    event_loop.context().post(at(Priority::Normal), log.task("task"));
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["microtask", "its microtask", "task"]);
}

#[test]
fn local_and_posted_tasks_share_one_order() {
    for event_loop in [EventLoop::new(), virtual_loop()] {
        let (cx, log) = (event_loop.context(), Log::default());
        cx.handle().post(log.task("1")).unwrap();
        cx.post(Spec::default(), log.task("2"));
        cx.handle().post(log.task("3")).unwrap();
        cx.post(Spec::default(), log.task("4"));
        event_loop.run_to_completion();
        assert_eq!(log.lines(), ["1", "2", "3", "4"]);
    }
}

#[test]
fn an_urgent_post_overtakes_a_batch_that_was_already_taken() {
    let (event_loop, log) = (EventLoop::new(), Log::default());
    let (handle, input) = (event_loop.handle(), log.task("input"));
    handle.post(|cx| cx.handle().post_with(at(Priority::Highest), input).unwrap()).unwrap();
    handle.post(log.task("ordinary")).unwrap();
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["input", "ordinary"]);
}

#[test]
fn an_immediate_task_is_forced_after_three_delayed_ones() {
    let (event_loop, log) = (virtual_loop(), Log::default());
    let (cx, immediate) = (event_loop.context(), log.task("immediate"));
    cx.post_at(Time::ZERO, Spec::default(), |cx| _ = cx.post(Spec::default(), immediate));
    for name in ["1", "2", "3", "4"] {
        cx.post_at(Time::ZERO, Spec::default(), log.task(name));
    }
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["1", "2", "3", "immediate", "4"]);
}

#[test]
fn a_stale_id_does_not_cancel_the_task_that_took_its_place() {
    let (event_loop, log) = (EventLoop::new(), Log::default());
    let cx = event_loop.context();
    let id = cx.post(Spec::default(), log.task("cancelled"));
    assert!(cx.cancel(id));
    cx.post(Spec::default(), log.task("kept"));
    assert!(!cx.cancel(id));
    let ledger = event_loop.run_to_completion().ledger;
    assert_eq!((log.lines(), ledger.ran, ledger.cancelled), (vec!["kept".to_owned()], 1, 1));
}

#[test]
fn a_task_ends_after_its_microtasks_and_is_their_cause() {
    let recording = Recording::default();
    let event_loop = EventLoop::builder().tracer(Tracer::new(recording.clone())).build();
    let line = line!() + 1;
    event_loop.context().post(Spec::default(), |cx| cx.queue_microtask(|_| {}));
    event_loop.run_to_completion();
    let events: Vec<_> = recording.take().into_iter().map(|event| event.what).collect();
    let [
        What::Lane { .. },
        What::Post { id: task, source: Some(source), .. },
        What::Depth { .. },
        What::Begin { .. },
        What::Post { id: microtask, cause, .. },
        What::Begin { .. },
        What::End { id: ends_first },
        What::End { id: ends_last },
        ..,
    ] = &events[..]
    else {
        panic!("{events:#?}");
    };
    assert_eq!((source.line, *cause, ends_first, ends_last), (line, Some(*task), microtask, task));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ready_tasks_run_by_final_priority_then_by_age(
        tasks in prop::collection::vec((0..4usize, prop::collection::vec(0..4usize, 0..3), any::<bool>()), 0..60),
    ) {
        let (event_loop, log) = (EventLoop::new(), Log::default());
        let cx = event_loop.context();
        let post = |(index, (first, ..)): (usize, &(usize, _, _))| {
            let log = log.clone();
            cx.post(at(Priority::ALL[*first]), move |_| log.add(index))
        };
        let ids: Vec<_> = tasks.iter().enumerate().map(post).collect();
        let mut expected = Vec::new();
        for (index, (first, moves, cancelled)) in tasks.iter().enumerate().rev() {
            moves.iter().for_each(|&to| cx.set_priority([ids[index]], Priority::ALL[to]));
            if *cancelled {
                cx.cancel(ids[index]);
            } else {
                expected.push((std::cmp::Reverse(*moves.last().unwrap_or(first)), index));
            }
        }
        expected.sort();
        event_loop.run_to_completion();
        prop_assert_eq!(log.lines(), expected.iter().map(|(_, index)| index.to_string()).collect::<Vec<_>>());
    }

    #[test]
    fn tasks_that_move_together_keep_their_age(
        moves in prop::collection::vec((prop::collection::vec(0..30usize, 0..12), 0..3usize), 0..12),
    ) {
        let (event_loop, log) = (virtual_loop(), Log::default());
        let cx = event_loop.context();
        let post = |index: usize| {
            let log = log.clone();
            cx.post(at(Priority::ALL[0]), move |_| log.add(index))
        };
        let ids: Vec<_> = (0..30).map(post).collect();
        let mut priorities = [0; 30];
        for (group, to) in moves {
            cx.set_priority(group.iter().map(|&index| ids[index]), Priority::ALL[to]);
            group.iter().for_each(|&index| priorities[index] = to);
        }
        let mut expected: Vec<_> = (0..30).collect();
        expected.sort_by_key(|&index| std::cmp::Reverse(priorities[index]));
        event_loop.run_to_completion();
        prop_assert_eq!(log.lines(), expected.iter().map(usize::to_string).collect::<Vec<_>>());
    }

    #[test]
    fn timers_run_by_deadline_then_by_age_and_never_early(
        timers in prop::collection::vec((0..3u64, 0..40u64, prop::bool::weighted(0.4)), 0..400),
    ) {
        let (event_loop, log) = (virtual_loop(), Log::default());
        let mut expected: Vec<_> = timers.iter().enumerate().filter(|(_, timer)| !timer.2).collect();
        expected.sort_by_key(|(_, (wave, delay, _))| (wave * 10 + delay, *wave));
        // Three waves, so that timers are set while others are falling due.
        for wave in 0..3 {
            let (timers, log) = (timers.clone(), log.clone());
            let start = Time::ZERO + Duration::from_secs(wave * 10);
            event_loop.context().post_at(start, Spec::default(), move |cx| {
                for (index, (_, delay, cancelled)) in timers.into_iter().enumerate().filter(|(_, it)| it.0 == wave) {
                    let (due, log) = (start + Duration::from_secs(delay + 1), log.clone());
                    let id = cx.post_at(due, Spec::default(), move |cx| log.add((cx.now() >= due).then_some(index).unwrap()));
                    if cancelled {
                        cx.cancel(id);
                    }
                }
            });
        }
        event_loop.run_to_completion();
        prop_assert_eq!(log.lines(), expected.iter().map(|(index, _)| index.to_string()).collect::<Vec<_>>());
    }
}
