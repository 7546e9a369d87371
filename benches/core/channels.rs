//! Many threads to one. Each rival is unbounded, and is drained in bulk where it has a way to be.

use std::cell::Cell;
use std::collections::VecDeque;
use std::hint::black_box;
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use renderloop::event_loop::{Context, EventLoop, Handle};
use renderloop::queue::{Inbox, LockedQueue};

use crate::contest::{Entrant, compare_rates};

const COUNT: usize = 1_600_000;
const PRODUCERS: [usize; 3] = [1, 4, 16];

thread_local!(static SEEN: Cell<usize> = const { Cell::new(0) });

/// What travels.
trait Cargo: Send + Sized + 'static {
    fn make(number: usize) -> Self;
    fn consume(self);
}

type Message = [usize; 4];
type Boxed = Box<dyn FnOnce() + Send>;

impl Cargo for Message {
    fn make(number: usize) -> Self {
        [number; 4]
    }

    fn consume(self) {
        see(self);
    }
}

impl Cargo for Boxed {
    fn make(number: usize) -> Self {
        let captured = [number; 2];
        Box::new(move || see(captured))
    }

    fn consume(self) {
        self();
    }
}

fn see<T>(value: T) {
    black_box(value);
    SEEN.set(SEEN.get() + 1);
}

fn all_seen() -> bool {
    SEEN.get() == COUNT
}

/// Times the producers' sends and `receive`, which is repeated until everything has been seen.
fn race<S: Clone + Send>(
    producers: usize,
    sender: S,
    send: impl Fn(&S, usize) + Sync,
    mut receive: impl FnMut(),
) -> Duration {
    SEEN.set(0);
    let start = Barrier::new(producers + 1);
    let longest = thread::scope(|scope| {
        let produce = |sender: S| {
            let (start, send) = (&start, &send);
            scope.spawn(move || {
                start.wait();
                let began = Instant::now();
                (0..COUNT / producers).for_each(|number| send(&sender, number));
                began
            })
        };
        let threads: Vec<_> = (0..producers).map(|_| produce(sender.clone())).collect();
        start.wait();
        while !all_seen() {
            receive();
        }
        let ended = Instant::now();
        threads.into_iter().map(|thread| ended - thread.join().unwrap()).max()
    });
    longest.unwrap()
}

fn our_loop(producers: usize) -> Duration {
    let mut event_loop = Some(EventLoop::new());
    let handle = event_loop.as_ref().unwrap().handle();
    let post = |handle: &Handle, number| {
        let captured = [number; 2];
        let task = move |cx: &Context| {
            see(captured);
            if all_seen() {
                cx.quit();
            }
        };
        handle.post(task).unwrap();
    };
    race(producers, handle, post, || drop(event_loop.take().unwrap().run()))
}

fn our_inbox(producers: usize) -> Duration {
    let (inbox, mut batch) = (Arc::new(Inbox::new(LockedQueue::new(None))), VecDeque::new());
    race(
        producers,
        inbox.clone(),
        |inbox, number| inbox.post(Message::make(number)).unwrap(),
        || {
            inbox.wait(None);
            inbox.take(&mut batch);
            batch.drain(..).for_each(Cargo::consume);
        },
    )
}

fn crossbeam<T: Cargo>(producers: usize) -> Duration {
    let (sender, receiver) = crossbeam_channel::unbounded();
    race(
        producers,
        sender.clone(),
        |sender, number| sender.send(T::make(number)).unwrap(),
        || receiver.recv().unwrap().consume(),
    )
}

fn std_mpsc<T: Cargo>(producers: usize) -> Duration {
    let (sender, receiver) = mpsc::channel();
    race(
        producers,
        sender.clone(),
        |sender, number| sender.send(T::make(number)).unwrap(),
        || receiver.recv().unwrap().consume(),
    )
}

fn flume<T: Cargo>(producers: usize) -> Duration {
    let (sender, receiver) = flume::unbounded();
    race(
        producers,
        sender.clone(),
        |sender, number| sender.send(T::make(number)).unwrap(),
        || {
            receiver.recv().unwrap().consume();
            receiver.drain().for_each(T::consume);
        },
    )
}

fn kanal<T: Cargo>(producers: usize) -> Duration {
    let ((sender, receiver), mut batch) = (kanal::unbounded(), Vec::new());
    race(
        producers,
        sender.clone(),
        |sender, number| sender.send(T::make(number)).unwrap(),
        || {
            receiver.recv().unwrap().consume();
            receiver.drain_into(&mut batch).unwrap();
            batch.drain(..).for_each(T::consume);
        },
    )
}

fn tokio<T: Cargo>(producers: usize) -> Duration {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let ((sender, mut receiver), mut batch) = (tokio::sync::mpsc::unbounded_channel(), Vec::new());
    race(
        producers,
        sender.clone(),
        |sender, number| assert!(sender.send(T::make(number)).is_ok()),
        || {
            runtime.block_on(async {
                while !all_seen() {
                    receiver.recv_many(&mut batch, 4096).await;
                    batch.drain(..).for_each(T::consume);
                }
            });
        },
    )
}

fn calloop<T: Cargo>(producers: usize) -> Duration {
    let mut event_loop = calloop::EventLoop::try_new().unwrap();
    let (sender, channel) = calloop::channel::channel::<T>();
    let on_event = |event, (): &mut (), (): &mut ()| {
        if let calloop::channel::Event::Msg(cargo) = event {
            T::consume(cargo);
        }
    };
    assert!(event_loop.handle().insert_source(channel, on_event).is_ok());
    race(
        producers,
        sender.clone(),
        |sender, number| sender.send(T::make(number)).unwrap(),
        || event_loop.dispatch(None, &mut ()).unwrap(),
    )
}

fn contest<T: Cargo>(title: &str, ours: fn(usize) -> Duration) {
    let ratios = PRODUCERS.map(|producers| {
        let entrants: [Entrant; _] = [
            ("renderloop", &|| ours(producers)),
            ("crossbeam", &|| crossbeam::<T>(producers)),
            ("flume", &|| flume::<T>(producers)),
            ("std", &|| std_mpsc::<T>(producers)),
            ("kanal", &|| kanal::<T>(producers)),
            ("tokio", &|| tokio::<T>(producers)),
            ("calloop", &|| calloop::<T>(producers)),
        ];
        compare_rates(&format!("{title}, {producers} sending"), COUNT, &entrants)
    });
    println!(
        "{title}: {:.2}× the best rival, as a geometric mean\n",
        ratios.iter().product::<f64>().cbrt()
    );
}

pub fn closures() {
    contest::<Boxed>("small closures", our_loop);
}

pub fn messages() {
    contest::<Message>("32-byte messages", our_inbox);
}
