use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::event_loop::{Context, Kind, Spec};
use crate::ipc::{Incoming, IoThread, Peer, PeerLink, Placement, Relay};
use crate::lab::demo::probe::work_for;
use crate::lab::demo::{Demo, Played, Probe, Stage};
use crate::view::story::Sort;

pub(super) const DEMO: Demo = Demo::new(
    "processes",
    "several processes feed one renderer through the IO thread",
    embed!("processes.rs"),
    play,
);

const NAMES: [&str; 3] = ["input", "download", "gpu"];
const MESSAGES: u32 = 2;

/// A peer that sends a few messages at its own pace.
#[derive(Serialize, Deserialize)]
pub(in crate::lab) struct Feeder<const N: usize>;

impl<const N: usize> Peer for Feeder<N> {
    const NAME: &'static str = NAMES[N];
    type In = ();
    /// The message's number, and the process that sent it.
    type Out = (u32, u32);

    fn start(&mut self, link: &mut PeerLink<Self::Out>) {
        let pace = Duration::from_millis(40 + 25 * N as u64);
        for number in 1..=MESSAGES {
            link.send_at(link.now() + pace * number, (number, std::process::id()));
        }
    }

    fn receive(&mut self, (): (), _: &mut PeerLink<Self::Out>) {}
}

/// Starts a peer, and has the IO thread turn each of its messages into a task for `main`.
fn connect<const N: usize>(
    io: &IoThread,
    placement: &Placement,
    cx: &Context,
    probe: &Probe,
) -> io::Result<()> {
    let (main, probe) = (cx.handle().clone(), probe.clone());
    // The loop goes on until this peer's last message has run, or the peer has died.
    let mut end = Some(cx.expect(Spec::default(), Duration::ZERO));
    let route = move |incoming, relay: &mut Relay| {
        let Incoming::Message((number, pid)) = incoming else { return drop(end.take()) };
        let (probe, end) = (probe.clone(), end.take_if(|_| number == MESSAGES));
        relay.post(&main, Spec::new(Kind::Message), move |_| {
            probe.log(format!("{} message {number}, from process {pid}", NAMES[N]));
            work_for(5);
            drop(end);
        });
    };
    io.connect(Feeder::<N>, placement, route).map(drop)
}

fn feed_the_renderer(probe: &Probe, placement: &Placement) -> io::Result<()> {
    let event_loop = probe.event_loop().build();
    let io = IoThread::start(&event_loop.handle())?;
    for connect in [connect::<0>, connect::<1>, connect::<2>] {
        connect(&io, placement, event_loop.context(), probe)?;
    }
    event_loop.run_to_completion();
    Ok(())
}

fn play(stage: &mut Stage) -> Played {
    stage.say(
        "A browser is many processes, and they reach a renderer through sockets. The main thread \
         must never wait on a socket. So an IO thread reads them all, and posts a task for each \
         message.",
    );
    let placement = stage.placement(true);
    let title = format!("three peers, and a renderer in process {}", std::process::id());
    let run = stage.run_rust(&title, |probe| feed_the_renderer(probe, &placement))?;

    let story = &run.story;
    let relayed = story.works.iter().filter(|work| {
        work.sort == Sort::Message && story.threads[work.thread].name == "renderer-io"
    });
    let sent = NAMES.len() * MESSAGES as usize;
    stage.claim(
        relayed.count() == sent && run.lines().count() == sent,
        format!(
            "All {sent} messages went from a peer to the IO thread, into the queue, and to the \
             main thread. The timeline shows each step."
        ),
    );
    Ok(())
}
