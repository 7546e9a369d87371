//! How quickly a sleeping loop reacts.

use std::sync::mpsc;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use renderloop::event_loop::EventLoop;
use renderloop::ipc::{IoThread, Peer, PeerLink, Placement};

use crate::contest::{compare_times, median};

const SAMPLES: usize = 200;
/// Long enough for any consumer to have gone to sleep.
const GAP: Duration = Duration::from_millis(1);
const STACK: usize = 1 << 20;

/// The median time from `post` until the other thread reports the wait.
fn wait_for_each(post: impl Fn(Instant, mpsc::Sender<Duration>)) -> Duration {
    let (report, waits) = mpsc::channel();
    for _ in 0..SAMPLES {
        sleep(GAP);
        let report = report.clone();
        post(Instant::now(), report);
    }
    median(waits.iter().take(SAMPLES).collect())
}

fn ours() -> Duration {
    let main = EventLoop::builder().spawn(STACK, EventLoop::run).unwrap();
    wait_for_each(|sent, report| {
        main.handle().post(move |_| report.send(sent.elapsed()).unwrap()).unwrap()
    })
}

fn crossbeam() -> Duration {
    let (sender, receiver) = crossbeam_channel::unbounded::<(Instant, mpsc::Sender<Duration>)>();
    thread::spawn(move || {
        receiver.iter().for_each(|(sent, report)| report.send(sent.elapsed()).unwrap())
    });
    wait_for_each(|sent, report| sender.send((sent, report)).unwrap())
}

pub fn lone_message() {
    compare_times(
        "a lone message to a sleeping loop",
        &[("renderloop", &ours), ("crossbeam", &crossbeam)],
    );
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Idle;

impl Peer for Idle {
    const NAME: &'static str = "idle";
    type In = ();
    type Out = ();

    fn receive(&mut self, (): (), _: &mut PeerLink<()>) {}
}

fn quit_once() -> Duration {
    let main = EventLoop::builder().spawn(STACK, EventLoop::run).unwrap();
    let handle = main.handle().clone();
    let io = IoThread::start(&handle).unwrap();
    let _links = [Idle, Idle].map(|peer| io.connect(peer, &Placement::Thread, |_, _| {}).unwrap());
    sleep(2 * GAP);
    let start = Instant::now();
    handle.quit();
    main.join().unwrap();
    io.shut_down(Duration::from_secs(1));
    start.elapsed()
}

pub fn quit() {
    let time = median((0..SAMPLES).map(|_| quit_once()).collect());
    println!("from quit until main, IO and two peer threads are joined: {time:.1?} at the median");
}
