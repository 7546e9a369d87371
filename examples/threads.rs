//! The loop without JavaScript: threads post to it, input overtakes them, and a drain loses nothing.

use std::thread;
use std::time::Duration;

use renderloop::event_loop::{EventLoop, Kind, Priority, Shutdown, ShutdownPolicy, Spec};

const CLICK: Spec = Spec::new(Kind::Input).priority(Priority::Highest);

fn main() {
    let shutdown = Shutdown { policy: ShutdownPolicy::Drain, ..Shutdown::default() };
    let event_loop = EventLoop::builder().shutdown(shutdown).build();
    let (cx, handle) = (event_loop.context(), event_loop.handle());

    thread::scope(|scope| {
        for worker in 1..=3 {
            let handle = &handle;
            scope.spawn(move || handle.post(move |_| println!("a result from worker {worker}")));
        }
    });
    cx.post(CLICK, |cx| {
        println!("a click, which came last");
        cx.queue_microtask(|_| println!("its microtask"));
    });
    cx.post_after(Duration::from_millis(10), Spec::new(Kind::Timer), |cx| cx.quit());

    let report = event_loop.run();
    println!("{:?}, with {:?}", report.ending, report.ledger);
    println!("a later post is handed back: {:?}", handle.post(|_| {}));
}
