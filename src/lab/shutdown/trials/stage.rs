//! The parts that a trial's threads play, and what each of them counts.

use std::panic;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use crossbeam_channel::Sender;
use serde_bytes::ByteBuf;

use super::Fault;
use super::scenario::{LARGE_BYTES, Quitter, Scenario};
use crate::event_loop::{Context, Handle, Next, Policy, Scheduler, Spec, Ticket, Time};
use crate::ipc::{Incoming, Link, Relay};

const BLOCKER: Spec = Spec::new(crate::trace::Kind::Task).blocking_shutdown();
/// One post in this many blocks shutdown, and one of the peer's messages in this many is answered.
const NOW_AND_THEN: u32 = 16;

#[derive(Default)]
pub(super) struct Counter(AtomicU64);

impl Counter {
    fn add(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// What the senders and the tasks count for themselves, apart from the loop and the link.
#[derive(Default)]
pub(super) struct Counters {
    /// Posts by anybody but the IO thread.
    pub posted: Counter,
    pub handed_back: Counter,
    pub ran: Counter,
    pub blockers_accepted: Counter,
    pub blockers_ran: Counter,
    /// Tasks that do not block shutdown, and began with the flag up.
    pub ran_late: Counter,
    /// Posts that were accepted although their thread had already quit.
    pub accepted_late: Counter,
}

/// When each step of the way out was first reached.
#[derive(Default)]
pub(super) struct Moments {
    pub quit: OnceLock<Time>,
    pub last_tasks_began: OnceLock<Time>,
    pub last_tasks_ended: OnceLock<Time>,
    pub poster_ended: OnceLock<Time>,
    pub peer_gone: OnceLock<Time>,
}

/// Every task holds a reference to this, so the count of references tells of tasks that leaked.
pub(super) struct Stage {
    pub scenario: Scenario,
    pub main: Handle,
    pub link: OnceLock<Link<ByteBuf>>,
    /// Tells the conductor that its turn has come.
    pub cue: Sender<()>,
    pub counters: Counters,
    pub moments: Moments,
}

impl Stage {
    fn mark(&self, moment: &OnceLock<Time>) {
        moment.get_or_init(|| self.main.now());
    }

    /// Quits, and tries one more post.
    pub fn quit(self: &Arc<Self>) {
        self.mark(&self.moments.quit);
        if self.scenario.fault == Fault::DoubleQuit {
            let _ = self.cue.send(());
        }
        self.main.quit();
        if self.post(false, |_, _| {}) {
            self.counters.accepted_late.add();
        }
    }

    fn quit_if_chosen(self: &Arc<Self>, me: Quitter) {
        if self.scenario.quitter == me {
            self.quit();
        }
    }

    /// A task that counts itself, works a little, and then does `act`.
    fn task<F: FnOnce(&Arc<Self>, &Context) + Send>(
        self: &Arc<Self>,
        is_blocker: bool,
        act: F,
    ) -> impl FnOnce(&Context) + Send + use<F> {
        let stage = self.clone();
        move |cx| {
            let Self { counters, moments, scenario, .. } = &*stage;
            let is_late = cx.is_quitting();
            counters.ran.add();
            if is_late {
                stage.mark(&moments.last_tasks_began);
            }
            if is_blocker {
                counters.blockers_ran.add();
            } else if is_late {
                counters.ran_late.add();
            }
            let end = cx.now() + scenario.work;
            while cx.now() < end {}
            act(&stage, cx);
        }
    }

    /// Returns whether the task was accepted.
    fn post(self: &Arc<Self>, is_blocker: bool, act: fn(&Arc<Self>, &Context)) -> bool {
        let spec = if is_blocker { BLOCKER } else { Spec::default() };
        self.counters.posted.add();
        let is_accepted = self.main.post_with(spec, self.task(is_blocker, act)).is_ok();
        if !is_accepted {
            self.counters.handed_back.add();
        } else if is_blocker {
            self.counters.blockers_accepted.add();
        }
        is_accepted
    }

    /// The poster's part. It goes on after a refusal, as a careless sender would.
    pub fn play_poster(self: &Arc<Self>) {
        let Scenario { fault, posts, cue, .. } = self.scenario;
        match fault {
            Fault::Repost => _ = self.post(false, Self::repost),
            Fault::DeafPeer => _ = self.post(true, |stage, _| stage.answer(2 * LARGE_BYTES)),
            _ => {}
        }
        for index in 0..posts {
            if index == cue {
                self.give_cue();
            } else {
                self.post(index.is_multiple_of(NOW_AND_THEN), |_, _| {});
            }
            // On a machine with few cores, the others get their turns in mid-stream.
            if index % (2 * NOW_AND_THEN) == NOW_AND_THEN {
                thread::yield_now();
            }
        }
        self.mark(&self.moments.poster_ended);
    }

    fn give_cue(self: &Arc<Self>) {
        if self.scenario.fault == Fault::KilledPeer {
            self.link.get().inspect(|link| link.kill());
        }
        // As a blocker, the task panics even if the quit overtakes it.
        self.post(self.scenario.fault == Fault::Panic, Self::play_cue);
        self.quit_if_chosen(Quitter::Poster);
    }

    fn play_cue(self: &Arc<Self>, cx: &Context) {
        if self.scenario.quitter == Quitter::Conductor {
            let _ = self.cue.send(());
        }
        self.quit_if_chosen(Quitter::Task);
        let nap = || thread::sleep(Duration::from_micros(50));
        match self.scenario.fault {
            Fault::StuckTask => {
                while !cx.poll_interrupt() {
                    nap();
                }
            }
            Fault::FullQueue => {
                while !cx.is_quitting() {
                    nap();
                }
            }
            Fault::Panic => {
                self.mark(&self.moments.quit);
                // This unwinds as `panic!` does, but prints nothing.
                panic::resume_unwind(Box::new("the trial's fault"));
            }
            _ => {}
        }
    }

    fn repost(self: &Arc<Self>, cx: &Context) {
        self.counters.posted.add();
        let again: fn(&Arc<Self>, &Context) = Self::repost;
        cx.post(Spec::default(), self.task(false, again));
    }

    fn answer(&self, bytes: usize) {
        let _ = self.link.get().map(|link| link.send(vec![0; bytes].into()));
    }

    /// The IO thread's part. It drops `gate` once the poster may begin.
    pub fn router(
        self: Arc<Self>,
        gate: Sender<()>,
    ) -> impl FnMut(Incoming<ByteBuf>, &mut Relay) + Send {
        let (mut relayed, mut gate) = (0, (self.scenario.head_start > 0).then_some(gate));
        move |incoming, relay| {
            let Incoming::Message(message) = incoming else {
                drop(gate.take());
                return self.mark(&self.moments.peer_gone);
            };
            relayed += 1;
            let deliver = move |stage: &Arc<Self>, _: &Context| {
                drop(message);
                if relayed % NOW_AND_THEN == 0 {
                    stage.answer(8);
                }
            };
            relay.post(&self.main, Spec::default(), self.task(false, deliver));
            if relayed == self.scenario.head_start {
                drop(gate.take());
                relay.flush();
                self.quit_if_chosen(Quitter::Relay);
            }
        }
    }
}

/// The order of [`EventLoop::run`](crate::event_loop::EventLoop::run), with an eye on the clock.
impl Policy for &Stage {
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        scheduler.next_task().map_or(Next::Wait(None), Next::Run)
    }

    fn abandon(&mut self, _: Scheduler<'_>) -> Vec<Ticket> {
        self.mark(&self.moments.last_tasks_ended);
        Vec::new()
    }
}
