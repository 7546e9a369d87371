//! A million timers, scattered over 50 ms: set them all, cancel every other one, and fire the rest.
//! The wait until they are due is left out, for everybody.

use std::cell::Cell;
use std::future::poll_fn;
use std::thread::sleep;
use std::time::{Duration, Instant};

use calloop::timer::{TimeoutAction, Timer};
use renderloop::event_loop::{EventLoop, Spec};
use tokio_util::time::DelayQueue;

use crate::contest::{Entrant, compare_rates};

const COUNT: usize = 1_000_000;
const SPREAD: Duration = Duration::from_millis(50);
/// calloop searches its heap at each cancellation, so a million would take it hours.
const CALLOOP_COUNT: usize = 20_000;

thread_local!(static FIRED: Cell<usize> = const { Cell::new(0) });

fn fire() {
    FIRED.set(FIRED.get() + 1);
}

fn delays(count: usize) -> impl Iterator<Item = Duration> {
    (0..count as u64).map(|n| {
        Duration::from_nanos(n.wrapping_mul(0x9E37_79B9_7F4A_7C15) % SPREAD.as_nanos() as u64)
    })
}

/// Times `arm` and then `run`, with everything falling due in between.
fn timed<T>(count: usize, arm: impl FnOnce() -> T, run: impl FnOnce(T)) -> Duration {
    FIRED.set(0);
    let start = Instant::now();
    let armed = arm();
    let arming = start.elapsed();
    sleep(2 * SPREAD);
    let start = Instant::now();
    run(armed);
    assert_eq!(FIRED.get(), count / 2);
    arming + start.elapsed()
}

fn ours(count: usize) -> Duration {
    let arm = || {
        let event_loop = EventLoop::new();
        let (cx, now) = (event_loop.context(), event_loop.context().now());
        let ids: Vec<_> = delays(count)
            .map(|delay| cx.post_at(now + delay, Spec::default(), |_| fire()))
            .collect();
        ids.into_iter().step_by(2).for_each(|id| assert!(cx.cancel(id)));
        event_loop
    };
    timed(count, arm, |event_loop| drop(event_loop.run_to_completion()))
}

/// tokio's own structure for many timers. Unlike ours, it rounds deadlines to a millisecond.
fn tokio(count: usize) -> Duration {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let _inside = runtime.enter();
    let arm = || {
        let (mut queue, now) = (DelayQueue::<fn()>::new(), tokio::time::Instant::now());
        let keys: Vec<_> = delays(count).map(|delay| queue.insert_at(fire, now + delay)).collect();
        keys.iter().step_by(2).for_each(|key| _ = queue.remove(key));
        queue
    };
    timed(count, arm, |mut queue| {
        runtime.block_on(async {
            while let Some(expired) = poll_fn(|cx| queue.poll_expired(cx)).await {
                expired.into_inner()();
            }
        });
    })
}

fn calloop(count: usize) -> Duration {
    let arm = || {
        let event_loop = calloop::EventLoop::<()>::try_new().unwrap();
        let (handle, now) = (event_loop.handle(), Instant::now());
        let on_due = |_, (): &mut (), (): &mut ()| {
            fire();
            TimeoutAction::Drop
        };
        let set = |delay| handle.insert_source(Timer::from_deadline(now + delay), on_due).unwrap();
        let tokens: Vec<_> = delays(count).map(set).collect();
        tokens.into_iter().step_by(2).for_each(|token| handle.remove(token));
        event_loop
    };
    timed(count, arm, |mut event_loop| {
        while FIRED.get() < count / 2 {
            event_loop.dispatch(None, &mut ()).unwrap();
        }
    })
}

pub fn set_cancel_and_fire() {
    compare_rates(
        "1,000,000 timers",
        COUNT,
        &[("renderloop", &|| ours(COUNT)), ("tokio", &|| tokio(COUNT))],
    );
    let few = CALLOOP_COUNT;
    let entrants: [Entrant; _] =
        [("renderloop", &|| ours(few)), ("tokio", &|| tokio(few)), ("calloop", &|| calloop(few))];
    compare_rates("20,000 timers", few, &entrants);
}
