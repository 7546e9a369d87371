use std::rc::Rc;
use std::thread;
use std::time::Duration;

use renderloop::event_loop::{Clock, Context, Ending, EventLoop, Halt, Handle, Spec, Time};

use crate::{Log, STACK, virtual_loop};

#[test]
fn a_busy_wait_ends() {
    let event_loop = virtual_loop();
    let cx = event_loop.context();
    let end = Time::ZERO + Duration::from_millis(50);
    assert_eq!((0..).take_while(|_| cx.read_clock() < end).count(), 24_999);
}

#[test]
fn replies_arrive_by_their_latency_whatever_the_threads_do() {
    let (event_loop, log) = (virtual_loop(), Log::default());
    let cx = event_loop.context();
    let [slow, quick] = [30, 10].map(|ms| cx.expect(Spec::default(), Duration::from_millis(ms)));
    cx.post_after(Duration::from_millis(20), Spec::default(), log.task("timer"));
    let (slow_task, quick_task) = (log.task("slow"), log.task("quick"));
    let pool = thread::spawn(move || {
        slow.post(slow_task).unwrap();
        quick.post(quick_task).unwrap();
    });
    assert_eq!(event_loop.run_to_completion().ending, Ending::Finished);
    pool.join().unwrap();
    assert_eq!(log.lines(), ["quick", "timer", "slow"]);
}

#[test]
fn a_spinning_worker_does_not_hold_up_the_timer_that_ends_it() {
    assert_eq!(halt_at_50_ms(|cx| while !cx.poll_interrupt() {}), 50);
}

#[test]
fn a_halt_cuts_a_blocked_worker_short() {
    assert!((50..55).contains(&halt_at_50_ms(|cx| cx.block_for(Duration::from_secs(3600)))));
}

/// Returns the millisecond at which a worker that is busy with `work` ended.
fn halt_at_50_ms(work: fn(&Context)) -> u128 {
    let event_loop = virtual_loop();
    let cx = event_loop.context().clone();
    let spin = move |worker: EventLoop| {
        let cx = worker.context().clone();
        cx.post(Spec::default(), work);
        (worker.run().ending, cx.now())
    };
    let worker = cx.spawn_loop("worker-1".into(), STACK, spin).unwrap();
    let handle = worker.handle().clone();
    cx.post_after(Duration::from_millis(50), Spec::default(), move |_| {
        handle.halt(Halt::Terminated)
    });
    event_loop.run_to_completion();
    let (ending, time) = worker.join().unwrap();
    assert_eq!(ending, Ending::Halted(Halt::Terminated));
    (time - Time::ZERO).as_millis()
}

/// Passes a count round the loops, working a little at each.
fn pass(cx: &Context, ring: Vec<Handle>, left: usize, log: Log, name: usize) {
    cx.spend(Duration::from_micros(17 * (left as u64 % 7)));
    log.add(format!("{name} {left} {:?}", cx.is_virtual().then(|| cx.now())));
    if left > 0 {
        let next = ring[(left + name) % ring.len()].clone();
        next.post(move |cx| pass(cx, ring, left - 1, log, name)).unwrap();
    }
}

fn run_ring(clock: Clock) -> Vec<String> {
    let (event_loop, log) = (EventLoop::builder().clock(clock).build(), Log::default());
    let cx = event_loop.context();
    let spawn =
        |n| cx.spawn_loop(format!("worker-{n}"), STACK, EventLoop::run_to_completion).unwrap();
    let workers = Rc::new([1, 2, 3].map(spawn));
    let ring: Vec<_> =
        workers.iter().map(|it| it.handle().clone()).chain([event_loop.handle()]).collect();
    for name in 0..5 {
        pass(cx, ring.clone(), 20, log.clone(), name);
    }
    assert_eq!(event_loop.run_to_completion().ending, Ending::Finished);
    log.lines()
}

#[test]
fn loops_that_message_each_other_interleave_the_same_way_every_time() {
    let first = run_ring(Clock::Virtual);
    assert_eq!(first.len(), 105);
    (0..20).for_each(|_| assert_eq!(run_ring(Clock::Virtual), first));
}

#[test]
fn a_family_finishes_only_when_no_message_is_left_anywhere() {
    (0..20).for_each(|_| assert_eq!(run_ring(Clock::Real).len(), 105));
}

#[test]
fn joining_a_worker_that_is_far_ahead_leaves_the_time_as_it_was() {
    let event_loop = virtual_loop();
    let cx = event_loop.context();
    let block = |worker: EventLoop| {
        worker.context().block_for(Duration::from_secs(3600));
        worker.context().poll_interrupt()
    };
    let worker = cx.spawn_loop("worker-1".into(), STACK, block).unwrap();
    cx.spend(Duration::from_millis(50));
    drop(worker);
    assert_eq!(cx.handle().now(), cx.now());
}
