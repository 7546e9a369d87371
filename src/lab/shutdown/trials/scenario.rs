//! What a seed decides: who sends how much, and who quits when.

use std::time::Duration;
use std::{fmt, thread};

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::ipc::{Peer, PeerLink};

const MOST_POSTS: u32 = 120;
const MOST_MESSAGES: u32 = 120;
/// With `FLOOD_BYTES`, enough for some floods to be slowed before the quit comes.
const LONGEST_FLOOD: u32 = 400;
const FLOOD_BYTES: usize = 4 << 10;
/// More than a link's window, so that part of such a message is always still at its sender.
pub(super) const LARGE_BYTES: usize = 160 << 10;

/// What goes wrong in a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// Nothing.
    None,
    /// The peer sends without end, and faster than the loop runs.
    Flood,
    /// The peer stops reading, with more on its way than its link holds.
    DeafPeer,
    /// The peer is killed in the middle of a message.
    KilledPeer,
    /// The queue is bounded and full, and its senders are waiting for room.
    FullQueue,
    /// A task does not return until it is interrupted.
    StuckTask,
    /// A task panics.
    Panic,
    /// A task posts itself again whenever it runs.
    Repost,
    /// Two threads quit at once.
    DoubleQuit,
    /// One of a browser's renderers is killed, while their pages send each other messages and ports.
    KilledRenderer,
    /// That browser is killed.
    KilledBrowser,
    /// One of its tabs never ends a task.
    HungTab,
}

impl Fault {
    /// All of them.
    pub const ALL: [Self; 12] = [
        Self::None,
        Self::Flood,
        Self::DeafPeer,
        Self::KilledPeer,
        Self::FullQueue,
        Self::StuckTask,
        Self::Panic,
        Self::Repost,
        Self::DoubleQuit,
        Self::KilledRenderer,
        Self::KilledBrowser,
        Self::HungTab,
    ];

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Flood => "flood",
            Self::DeafPeer => "deaf-peer",
            Self::KilledPeer => "killed-peer",
            Self::FullQueue => "full-queue",
            Self::StuckTask => "stuck-task",
            Self::Panic => "panic",
            Self::Repost => "repost",
            Self::DoubleQuit => "double-quit",
            Self::KilledRenderer => "killed-renderer",
            Self::KilledBrowser => "killed-browser",
            Self::HungTab => "hung-tab",
        }
    }

    /// Whether its trials run a whole browser, whose renderers can have only a built-in queue.
    pub const fn needs_browser(self) -> bool {
        matches!(self, Self::KilledRenderer | Self::KilledBrowser | Self::HungTab)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The thread that quits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quitter {
    /// The loop's own, in the cue task.
    Task,
    /// The poster, once it has posted the cue task.
    Poster,
    /// The IO thread, at the end of the peer's head start.
    Relay,
    /// The conductor, a pause after the cue task has begun.
    Conductor,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scenario {
    pub fault: Fault,
    pub quitter: Quitter,
    pub talker: Talker,
    /// The poster begins after this many of the peer's messages. With none, the quit can come
    /// before the peer has started.
    pub head_start: u32,
    pub posts: u32,
    /// Which of the posts is the cue task.
    pub cue: u32,
    pub pause: Duration,
    /// How long each task spins.
    pub work: Duration,
    pub capacity: Option<usize>,
}

impl Scenario {
    pub fn draw(fault: Fault, seed: u64) -> Self {
        use Quitter::{Conductor, Poster, Relay, Task};
        let random = &mut Rng::with_seed(seed);
        let quitters: &[Quitter] = match fault {
            // Only the conductor is sure not to be held up by these.
            Fault::FullQueue | Fault::StuckTask => &[Conductor],
            Fault::Panic | Fault::KilledPeer => &[Task, Poster, Conductor],
            Fault::DoubleQuit => &[Task, Poster, Relay],
            _ => &[Task, Poster, Relay, Conductor],
        };
        let quitter = quitters[random.usize(..quitters.len())];
        let (messages, bytes, longest_head_start) = match fault {
            Fault::Flood => (u32::MAX, FLOOD_BYTES, LONGEST_FLOOD),
            Fault::KilledPeer => (u32::MAX, LARGE_BYTES, 2),
            _ => {
                let messages = random.u32(1..=MOST_MESSAGES);
                (messages, random.usize(..64), messages)
            }
        };
        let needs_peer = quitter == Relay || matches!(fault, Fault::DeafPeer | Fault::KilledPeer);
        let is_early = !needs_peer && random.u8(..8) == 0;
        let posts = random.u32(1..=MOST_POSTS);
        // After the last post, the quit is likely to find the loop asleep.
        let is_late = random.u8(..8) == 0;
        let least_work = if fault == Fault::Flood { 4_000 } else { 0 };
        Self {
            fault,
            quitter,
            talker: Talker { messages, bytes, is_deaf: fault == Fault::DeafPeer },
            head_start: if is_early { 0 } else { random.u32(1..=longest_head_start) },
            posts,
            cue: if is_late { posts - 1 } else { random.u32(..posts) },
            pause: Duration::from_micros(random.u64(..200)),
            work: Duration::from_nanos(least_work + random.u64(..2_000)),
            capacity: (fault == Fault::FullQueue).then(|| random.usize(1..=8)),
        }
    }
}

/// The trials' peer. It sends until it is refused or has nothing left, and only then reads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Talker {
    messages: u32,
    bytes: usize,
    is_deaf: bool,
}

impl Peer for Talker {
    const NAME: &'static str = "talker";
    type In = ByteBuf;
    type Out = ByteBuf;

    fn start(&mut self, link: &mut PeerLink<ByteBuf>) {
        let _ = (0..self.messages).try_for_each(|_| link.send(vec![0; self.bytes].into()));
        while self.is_deaf && !link.sender().is_killed() {
            thread::sleep(Duration::from_micros(200));
        }
    }

    fn receive(&mut self, _: ByteBuf, _: &mut PeerLink<ByteBuf>) {}
}
