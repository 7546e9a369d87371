//! The loop inside somebody else's. A channel stands in for a UI toolkit's event queue.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use renderloop::event_loop::{EventLoop, Pause, Spec};

fn main() {
    let (wake_toolkit, toolkit_events) = mpsc::channel();
    let mut event_loop = EventLoop::new();
    let cx = event_loop.context().clone();
    cx.set_wake_hook(move || _ = wake_toolkit.send(()));

    // Widgets are not `Send`, so other threads reach this one through an address.
    let label = Rc::new(RefCell::new(String::new()));
    let set_label = cx.address({
        let label = label.clone();
        move |cx, text: String| {
            label.replace(text);
            cx.post_after(Duration::from_millis(10), Spec::default(), |cx| cx.quit());
        }
    });
    thread::spawn(move || _ = set_label.send(Spec::default(), "loaded".to_owned()));

    while let Pause::Idle { deadline } = event_loop.run_until_idle() {
        println!("the toolkit paints {:?}", label.borrow());
        let _ = toolkit_events.recv_timeout(deadline.map_or(Duration::MAX, |due| due - cx.now()));
    }
    println!("{:?}", event_loop.shut_down().ledger);
}
