use std::cell::Cell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use renderloop::event_loop::{Ending, EventLoop, Pause, Spec};

use crate::{Log, virtual_loop};

#[test]
fn a_foreign_loop_is_woken_for_posts_and_for_the_quit() {
    let mut event_loop = EventLoop::new();
    let (wake, wakes) = mpsc::channel();
    event_loop.context().set_wake_hook(move || wake.send(()).unwrap());
    let total = Rc::new(Cell::new(0));
    let address = event_loop.context().address({
        let total = total.clone();
        move |_, number: u32| total.set(total.get() + number)
    });
    assert_eq!(event_loop.run_until_idle(), Pause::Idle { deadline: None });

    thread::spawn(move || (1..=3).for_each(|n| address.send(Spec::default(), n).unwrap()))
        .join()
        .unwrap();
    assert_eq!(wakes.try_iter().count(), 1);
    event_loop.run_until_idle();
    assert_eq!(total.get(), 6);

    event_loop.handle().quit();
    assert_eq!(wakes.try_iter().count(), 1);
    assert_eq!(event_loop.run_until_idle(), Pause::Stopped);
    assert_eq!(event_loop.shut_down().ending, Ending::Quit);
}

#[test]
fn the_deadline_is_that_of_the_first_timer_that_is_still_wanted() {
    let mut event_loop = EventLoop::new();
    let cx = event_loop.context().clone();
    let [sooner, later] = [1, 2].map(|hours| cx.now() + Duration::from_secs(3600 * hours));
    let id = cx.post_at(sooner, Spec::default(), |_| {});
    cx.post_at(later, Spec::default(), |_| {});
    assert_eq!(event_loop.run_until_idle(), Pause::Idle { deadline: Some(sooner) });
    cx.cancel(id);
    assert_eq!(event_loop.next_deadline(), Some(later));
}

#[test]
fn work_that_the_foreign_loop_schedules_is_due_at_once_and_its_microtasks_go_first() {
    let (mut event_loop, log) = (virtual_loop(), Log::default());
    let cx = event_loop.context().clone();
    cx.queue_microtask(log.task("alone"));
    assert_eq!(event_loop.next_deadline(), Some(cx.now()));
    assert_eq!(event_loop.run_until_idle(), Pause::Idle { deadline: None });
    cx.post(Spec::default(), log.task("task"));
    assert_eq!(event_loop.next_deadline(), Some(cx.now()));
    cx.queue_microtask(log.task("microtask"));
    event_loop.run_to_completion();
    assert_eq!(log.lines(), ["alone", "microtask", "task"]);
}
