//! One run: a loop on its own thread, its producers, and a conductor that starts and ends them.

use std::io;
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::plan::Setting;
use super::producer::Producer;
use super::tally::{TALLY, Tally, request_frames, with_tally};
use super::{Contender, Load, Via};
use crate::event_loop::{Context, EventLoop, Handle, Kind, Priority, Spec, Time};
use crate::ipc::{Departure, Incoming, IoThread, Link, Placement};
use crate::platform::cpu_time_with_children;
use crate::queue::{Pacing, Statistics};

const STACK: usize = 256 << 10;
/// How often the conductor posts an input task, and asks whether to go on.
const BEAT: Duration = Duration::from_millis(2);
/// A queue that yields nothing for this long, though the conductor keeps posting, is broken.
const SILENCE: Duration = Duration::from_secs(5);
const PEERS_PATIENCE: Duration = Duration::from_secs(5);

/// Each producer calls when it is ready, and again when it has sent everything.
const CALLS: u64 = 2;

const INPUT: Spec = Spec::new(Kind::Input).priority(Priority::Highest);
/// Runs only when no message is left.
const LAST: Spec = Spec::new(Kind::Task).priority(Priority::BestEffort);

pub(super) struct Trial {
    pub(super) sent: u64,
    pub(super) elapsed: Duration,
    pub(super) cpu: Duration,
    pub(super) queue: Statistics,
    pub(super) tally: Tally,
}

impl Trial {
    pub(super) fn per_second(&self) -> f64 {
        self.tally.received as f64 / self.elapsed.as_secs_f64().max(1e-9)
    }

    pub(super) fn lost(&self) -> u64 {
        (self.sent + self.tally.duplicated).saturating_sub(self.tally.received)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.lost() + self.tally.duplicated + self.tally.reordered == 0
    }
}

/// Returns `None` if the run was called off.
pub(super) fn run(
    queue: &Contender,
    pacing: Pacing,
    setting: Setting,
    via: &Via,
    go_on: &mut dyn FnMut() -> bool,
) -> io::Result<Option<Trial>> {
    let cpu_before = cpu_time_with_children();
    let queue = pacing.apply((queue.build)(setting.capacity));
    let main = EventLoop::builder().queue(queue).spawn(STACK, move |event_loop| {
        TALLY.set(Some(Tally::new(setting)));
        event_loop.run();
        TALLY.take()
    })?;
    let handle = main.handle().clone();
    let mut conductor = Conductor::new(&handle, setting, go_on);
    let start = conductor.assemble(via)?.then(|| conductor.play()).flatten();
    handle.quit();
    let tally =
        main.join().flatten().ok_or_else(|| io::Error::other("the main thread panicked"))?;
    let sent = conductor.dismiss()?;
    Ok(start.map(|start| Trial {
        sent,
        elapsed: tally.last_received.unwrap_or_else(|| handle.now()) - start,
        cpu: cpu_time_with_children().saturating_sub(cpu_before),
        queue: handle.queue_statistics(),
        tally,
    }))
}

struct Conductor<'a> {
    main: &'a Handle,
    setting: Setting,
    go_on: &'a mut dyn FnMut() -> bool,
    call: Sender<()>,
    calls: Receiver<()>,
    start: Arc<OnceLock<Time>>,
    threads: Vec<JoinHandle<u64>>,
    links: Vec<Link<Time>>,
    io: Option<IoThread>,
}

impl<'a> Conductor<'a> {
    fn new(main: &'a Handle, setting: Setting, go_on: &'a mut dyn FnMut() -> bool) -> Self {
        let (call, calls) = crossbeam_channel::unbounded();
        Self {
            main,
            setting,
            go_on,
            call,
            calls,
            start: Arc::default(),
            threads: Vec::new(),
            links: Vec::new(),
            io: None,
        }
    }

    /// Starts the producers. Returns `true` once all of them are ready.
    fn assemble(&mut self, via: &Via) -> io::Result<bool> {
        for index in 0..self.setting.producers as u32 {
            let producer = Producer { index, setting: self.setting };
            match via {
                Via::Direct => self.add_thread(producer)?,
                Via::Ipc(placement) => self.add_peer(producer, placement)?,
            }
        }
        Ok(self.await_calls(|| {}))
    }

    fn add_thread(&mut self, producer: Producer) -> io::Result<()> {
        let (main, call, start) = (self.main.clone(), self.call.clone(), self.start.clone());
        let produce = move || {
            let _ = call.send(());
            let sent = producer.post_all(&main, *start.wait());
            let _ = call.send(());
            sent
        };
        let thread =
            thread::Builder::new().name(format!("producer-{}", producer.index)).stack_size(STACK);
        self.threads.push(thread.spawn(produce)?);
        Ok(())
    }

    fn add_peer(&mut self, producer: Producer, placement: &Placement) -> io::Result<()> {
        let (main, call) = (self.main.clone(), self.call.clone());
        let io = self.io.take().map_or_else(|| IoThread::start(&main), Ok)?;
        let link =
            self.io.insert(io).connect(
                producer,
                placement,
                move |incoming, relay| match incoming {
                    Incoming::Message(parcel) => {
                        if !parcel.relay(&main, relay) {
                            relay.flush();
                            let _ = call.send(());
                        }
                    }
                    // Before the end, this is a death, which `dismiss` reports.
                    Incoming::Gone(_) => main.quit(),
                },
            )?;
        self.links.push(link);
        Ok(())
    }

    /// Lets the producers go, and waits until all is run. Returns the starting time.
    fn play(&mut self) -> Option<Time> {
        let main = self.main;
        let start = *self.start.get_or_init(|| main.now());
        self.links.iter().for_each(|link| _ = link.send(start));
        if self.setting.load == Load::Ui {
            let _ = main.post_with(INPUT, move |cx| request_frames(cx, start));
        }
        let post_input = || {
            let sent = main.now();
            let _ =
                main.post_with(INPUT, move |cx| with_tally(|tally| tally.receive_input(cx, sent)));
        };
        if !self.await_calls(post_input) {
            return None;
        }
        // Posted again and again, since a broken queue may lose it.
        let (mut taken, mut heard) = (0, Instant::now());
        while main.post_with(LAST, Context::quit).is_ok() && heard.elapsed() < SILENCE {
            thread::sleep(BEAT);
            post_input();
            if std::mem::replace(&mut taken, main.queue_statistics().taken) != taken {
                heard = Instant::now();
            }
            (self.go_on)().then_some(())?;
        }
        Some(start)
    }

    /// Waits for a call from each producer, or for the loop's end. Returns whether to go on.
    fn await_calls(&mut self, on_beat: impl Fn()) -> bool {
        let (mut missing, mut beat) = (self.setting.producers, Instant::now() + BEAT);
        while missing > 0 && !self.main.is_quitting() {
            if self.calls.recv_deadline(beat).is_ok() {
                missing -= 1;
            } else if (self.go_on)() {
                on_beat();
                beat = Instant::now() + BEAT;
            } else {
                return false;
            }
        }
        true
    }

    /// Ends the producers. Returns how many messages they sent, by their own counts.
    fn dismiss(&mut self) -> io::Result<u64> {
        self.main.quit();
        self.start.get_or_init(|| Time::ZERO);
        let mut sent = self.threads.drain(..).filter_map(|thread| thread.join().ok()).sum();
        for report in self.io.take().map(|io| io.shut_down(PEERS_PATIENCE)).unwrap_or_default() {
            if let Some(death @ Departure::Died(_)) = report.departure {
                return Err(io::Error::other(format!("one of them {death}")));
            }
            sent += report.sent.saturating_sub(CALLS);
        }
        Ok(sent)
    }
}

impl Drop for Conductor<'_> {
    fn drop(&mut self) {
        let _ = self.dismiss();
    }
}
