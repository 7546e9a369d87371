//! A renderer as the browser's peer, on a thread or in a child process.
//!
//! The peer's own thread is the renderer's IO thread: it reads the link, and posts to the main loop's queue. That loop
//! heads a family of its own, which shares the browser's clock.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::messages::{FromRenderer, Launch, ToRenderer};
use super::site_renderer::SiteRenderer;
use crate::browser::Stop;
use crate::event_loop::{Clock, EventLoop, Follower, LoopThread, Shutdown, Time, cost};
use crate::ipc::{Peer, PeerLink, PeerSender, Refusal, Relay};
use crate::platform::keep_receive_buffers;
use crate::queue::QueueKind;
use crate::script::THREAD_STACK_SIZE;
use crate::trace::{Lane, Tracer};

#[derive(Serialize, Deserialize)]
pub(crate) struct RendererPeer {
    launch: Option<Launch>,
    queue: QueueKind,
    shutdown: Shutdown,
    #[serde(skip)]
    running: Option<Running>,
}

/// Dropping it halts the renderer, and joins its threads.
struct Running {
    renderer: Arc<SiteRenderer>,
    relay: Relay,
    uplink: Uplink,
    _main: LoopThread<()>,
}

/// Sends to the browser from any of the renderer's threads.
#[derive(Clone)]
struct Uplink {
    untraced: PeerSender<FromRenderer>,
    tracer: Tracer,
    follower: Option<Follower>,
    /// Halted loops leave the virtual clock and end in any order, so what they still send is dated by the halt.
    halted_at: Arc<OnceLock<Time>>,
}

impl Uplink {
    fn send(&self, message: FromRenderer) {
        // Threads run on for a moment after a kill, where a process would not.
        if self.untraced.is_killed() {
            return;
        }
        let now =
            |it: &Follower| self.halted_at.get().copied().unwrap_or_else(|| it.note_message());
        let left = self.follower.as_ref().map(now);
        let sent = match self.tracer.is_on() && message.is_traced() {
            true => self.untraced.on_lane(self.tracer.current_lane()).send_leaving(message, left),
            false => self.untraced.send_leaving(message, left),
        };
        if let Some(error) = sent.err().filter(|error| error.refusal != Refusal::Closed) {
            let refusal = format!("a message to the browser was refused: {}", error.refusal);
            self.send(FromRenderer::Remark(format!("renderloop: {refusal}\n")));
            self.send(FromRenderer::Unsupported(refusal));
            self.send(FromRenderer::Failed);
        }
    }
}

impl RendererPeer {
    pub(super) fn new(launch: Launch, queue: QueueKind, shutdown: Shutdown) -> Self {
        Self { launch: Some(launch), queue, shutdown, running: None }
    }
}

impl Peer for RendererPeer {
    const NAME: &'static str = "renderer";
    type In = ToRenderer;
    type Out = FromRenderer;

    fn start(&mut self, link: &mut PeerLink<FromRenderer>) {
        let Some(launch) = self.launch.take() else { return };
        keep_receive_buffers();
        let (lane, epoch) = link.sender().surroundings();
        lane.enter();
        let clock = if link.is_virtual() { Clock::Virtual } else { Clock::Real };
        let builder = EventLoop::builder().name(launch.role.thread_name("main")).clock(clock);
        let builder = builder.queue(self.queue.build(None)).tracer(lane.tracer());
        let builder =
            builder.shutdown(self.shutdown).joining(epoch, link.now() + cost::THREAD_START);
        // The renderer needs the loop's handle, so the thread starts first and waits for it.
        let (ready, is_ready) = crossbeam_channel::bounded::<Arc<SiteRenderer>>(1);
        let run = move |event_loop| _ = is_ready.recv().map(|renderer| renderer.run(event_loop));
        // The browser hears of a panic as the peer's death, with this message.
        let main = builder.spawn(THREAD_STACK_SIZE, run).expect("cannot start the main thread");

        let handle = main.handle();
        let untraced = link.sender().on_lane(Lane::default());
        let (follower, halted_at) = (handle.follower(), Arc::default());
        let uplink = Uplink { untraced, tracer: lane.tracer(), follower, halted_at };
        let theirs = uplink.clone();
        let renderer = SiteRenderer::new(launch, handle.clone(), move |it| theirs.send(it));
        let _ = ready.send(renderer.clone());
        self.running =
            Some(Running { renderer, relay: Relay::unlinked(handle, 1), uplink, _main: main });
    }

    fn receive(&mut self, message: ToRenderer, link: &mut PeerLink<FromRenderer>) {
        let Some(Running { renderer, relay, uplink, .. }) = &mut self.running else { return };
        let is_halt = matches!(message, ToRenderer::Stop(way) if way != Stop::Quit);
        is_halt.then(|| uplink.halted_at.get_or_init(|| link.now()));
        match (message, &uplink.follower) {
            (ToRenderer::RunUntil(limit), Some(follower)) => {
                let _ = uplink.untraced.send(FromRenderer::Stalled(follower.run_until(limit)));
            }
            (ToRenderer::Probe, _) => {
                let uplink = uplink.clone();
                renderer.main.family().when_at_rest(move || uplink.send(FromRenderer::AtRest));
            }
            (message, _) => relay.pass(link.now(), |relay| renderer.route(message, relay)),
        }
        if is_halt {
            // Virtual time stands still until this call returns, and so waits for the renderer's last word.
            self.running = None;
        }
    }
}
