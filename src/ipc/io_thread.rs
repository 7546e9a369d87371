//! The IO thread, and the lives of the peers that it serves.
//!
//! Each peer has one thread in the renderer, its *keeper*: it runs the peer, or waits for the child
//! that does. The keeper holds a copy of the peer's sending end until it knows how the peer ended.
//! So the IO thread hears of the end after the last message, with its cause, and never waits.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, io};

use ipc_channel::TrySelectError;
use ipc_channel::ipc::{self, IpcReceiver, IpcReceiverSet, IpcSelectionResult, IpcSender};
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};

use super::child::Handshake;
use super::link::{Flow, LinkState, Way};
use super::outbox::{FRAME_BYTES, Frame};
use super::relay::{Connection, Router};
use super::serve::{Ends, Server};
use super::{Departure, Incoming, Link, LinkReport, Peer, Relay, child};
use crate::event_loop::{Family, Handle, panic_message};
use crate::platform::SharedCounters;
use crate::queue::Linger;
use crate::trace::{Lane, LaneBlock, Text, What};

/// How long a killed peer, or one whose [`IoThread`] is dropped, has to be gone.
const SHORT_PATIENCE: Duration = Duration::from_millis(250);

/// Where a peer runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// On a thread of this process.
    #[default]
    Thread,
    /// In a child process of this program, which must call [`serve_if_child`](super::serve_if_child).
    Process,
    /// In a child process of another program that does.
    ProcessOf(PathBuf),
}

/// How a peer appears in the trace.
#[derive(Serialize, Deserialize)]
pub(crate) struct Guise {
    /// Its own thread's.
    pub name: Text,
    /// For the threads that it starts.
    pub lanes: Option<LaneBlock>,
}

/// The renderer's `renderer-io` thread. Dropping it shuts it down.
pub struct IoThread {
    family: Arc<Family>,
    lane: Lane,
    desk: Arc<Desk>,
    temp_folder: Option<PathBuf>,
    /// `None` after shutdown.
    running: Mutex<Option<Running>>,
}

struct Running {
    thread: JoinHandle<()>,
    /// Announces a newcomer. The thread ends when this is dropped.
    doorbell: IpcSender<()>,
    peers: Vec<Kept>,
}

/// A peer that was connected, and may be long gone.
struct Kept {
    link: Weak<LinkState>,
    last_report: Arc<OnceLock<LinkReport>>,
    keeper: Option<JoinHandle<()>>,
}

impl Kept {
    fn report(mut self, stuck: &[Arc<LinkState>]) -> LinkReport {
        if let Some(link) = stuck.iter().find(|link| Arc::as_ptr(link) == self.link.as_ptr()) {
            return LinkReport { departure: None, ..link.report() };
        }
        self.keeper.take().map(JoinHandle::join);
        self.link.upgrade().map_or_else(|| self.last_report.wait().clone(), |link| link.report())
    }
}

/// What the IO thread shares with its owner.
#[derive(Default)]
struct Desk {
    newcomers: Mutex<Vec<(IpcReceiver<Frame>, Served)>>,
    /// The links whose end has not been relayed yet.
    open: Mutex<Vec<Arc<LinkState>>>,
    link_closed: Condvar,
}

struct Served {
    link: Arc<LinkState>,
    connection: Box<dyn Connection>,
    is_broken: bool,
}

impl IoThread {
    /// Starts the thread. It shares the clock and the trace of `main`'s loop.
    pub fn start(main: &Handle) -> io::Result<Self> {
        Self::start_named(main, "renderer-io")
    }

    pub(crate) fn start_named(main: &Handle, name: &'static str) -> io::Result<Self> {
        let (family, desk) = (main.family().clone(), Arc::<Desk>::default());
        let lane = family.tracer.lane(name);
        // ipc-channel opens a socket to find its frame size, and would panic for want of descriptors.
        drop(io::pipe()?);
        LazyLock::force(&FRAME_BYTES);
        let (doorbell, rings) = ipc::channel()?;
        let mut set = IpcReceiverSet::new()?;
        let doorbell_id = set.add(rings)?;
        let thread = thread::Builder::new().name(name.into()).spawn({
            let (desk, lane) = (desk.clone(), lane.clone());
            move || {
                lane.enter();
                desk.serve(set, doorbell_id);
            }
        })?;
        let running = Mutex::new(Some(Running { thread, doorbell, peers: Vec::new() }));
        Ok(Self { family, lane, desk, temp_folder: None, running })
    }

    /// Has children make their temporary files in `folder`, where a lab can look for leftovers.
    #[cfg(feature = "js")]
    pub(crate) fn with_temp_folder(mut self, folder: Option<&std::path::Path>) -> Self {
        self.temp_folder = folder.map(PathBuf::from);
        self
    }

    /// Starts a peer, without waiting for it. Messages can be sent at once.
    ///
    /// `route` runs on the IO thread with each message, and last with the peer's departure. It
    /// should only decide where the message goes, and [post](Relay::post) it there.
    pub fn connect<P: Peer>(
        &self,
        peer: P,
        placement: &Placement,
        route: impl FnMut(Incoming<P::Out>, &mut Relay) + Send + 'static,
    ) -> io::Result<Link<P::In>> {
        self.connect_as(Guise { name: P::NAME.into(), lanes: None }, peer, placement, route)
    }

    pub(crate) fn connect_as<P: Peer>(
        &self,
        guise: Guise,
        peer: P,
        placement: &Placement,
        route: impl FnMut(Incoming<P::Out>, &mut Relay) + Send + 'static,
    ) -> io::Result<Link<P::In>> {
        let mut running = self.running.lock();
        let running =
            running.as_mut().ok_or_else(|| io::Error::other("the IO thread has shut down"))?;
        let name = guise.name.to_string();
        let (flow, from_peer, ends) = self.open_channels(guise)?;
        let spawn = |program| {
            let (counters, child, handshake) =
                child::spawn(program, (P::NAME, &name), self.temp_folder.as_ref())?;
            io::Result::Ok((counters, Some(child), Some(handshake)))
        };
        let (counters, child, handshake) = match placement {
            Placement::Thread => (SharedCounters::in_memory()?, None, None),
            Placement::Process => spawn(None)?,
            Placement::ProcessOf(program) => spawn(Some(program))?,
        };
        let link = Arc::new(LinkState {
            name: P::NAME,
            family: self.family.clone(),
            counters,
            pid: child.as_ref().map_or_else(std::process::id, std::process::Child::id),
            child: child.map(Mutex::new),
            departure: OnceLock::new(),
            flow: Mutex::new(flow),
            last_report: Arc::default(),
        });
        let keeper = thread::Builder::new().name(name).spawn({
            let link = link.clone();
            move || keep(&link, handshake, peer, ends)
        })?;
        for earlier in &mut running.peers {
            earlier.keeper.take_if(|keeper| keeper.is_finished()).map(JoinHandle::join);
        }
        let last_report = link.last_report.clone();
        running.peers.push(Kept { link: Arc::downgrade(&link), last_report, keeper: Some(keeper) });
        let router =
            Router::new(link.clone(), self.lane.clone(), running.peers.len() as u32, route);
        self.desk.open.lock().push(link.clone());
        let served = Served { link: link.clone(), connection: Box::new(router), is_broken: false };
        self.desk.newcomers.lock().push((from_peer, served));
        running.doorbell.send(()).map_err(io::Error::other)?;
        Ok(Link(Way::Channel(link, PhantomData)))
    }

    fn open_channels(&self, guise: Guise) -> io::Result<(Flow, IpcReceiver<Frame>, Ends)> {
        let (to_peer, from_renderer) = ipc::channel()?;
        let (to_renderer, from_peer) = ipc::channel()?;
        let (acknowledge, acknowledgements) = ipc::channel()?;
        let mut flow = Flow::new(to_peer, acknowledge);
        let (epoch, start) = (self.family.epoch, flow.await_answer(&self.family));
        let lane = self.family.tracer.reserve_lane();
        Ok((
            flow,
            from_peer,
            Ends { from_renderer, to_renderer, acknowledgements, epoch, start, lane, guise },
        ))
    }

    /// Stops the peers and then the thread, and reports on each link in the order of connection.
    ///
    /// Call it after the loops have ended. Peers get `patience` to read what was sent to them and
    /// to finish; then they are killed. A later call returns nothing.
    pub fn shut_down(&self, patience: Duration) -> Vec<LinkReport> {
        let Some(Running { thread, doorbell, peers }) = self.running.lock().take() else {
            return Vec::new();
        };
        peers.iter().filter_map(|peer| peer.link.upgrade()).for_each(|link| link.close());
        for link in self.desk.wait_for_departures(patience) {
            link.kill("it did not finish in time, and was killed");
        }
        let stuck = self.desk.wait_for_departures(SHORT_PATIENCE);
        drop(doorbell);
        // It sees the stuck ones off as it ends, unless it is itself stuck in a router.
        if self.desk.wait_for_departures(SHORT_PATIENCE).is_empty() {
            let _ = thread.join();
            self.lane.record(self.family.now(), What::Mark { text: "IO thread ended".into() });
        }
        peers.into_iter().map(|peer| peer.report(&stuck)).collect()
    }
}

impl Drop for IoThread {
    fn drop(&mut self) {
        self.shut_down(SHORT_PATIENCE);
    }
}

impl fmt::Debug for IoThread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IoThread").finish_non_exhaustive()
    }
}

/// The keeper's thread.
fn keep<P: Peer>(link: &LinkState, handshake: Option<Handshake>, peer: P, ends: Ends) {
    let last_copy = ends.to_renderer.clone();
    if let (Some(child), Some(handshake)) = (&link.child, handshake) {
        let departure = match child::attend(child, handshake, peer, ends) {
            Departure::Finished if !link.is_closed() => {
                Departure::Died("it exited while its link was open".to_owned())
            }
            departure => departure,
        };
        link.departure.get_or_init(|| departure);
        return;
    }
    let server = Server::<P>::new(ends, link.counters.clone());
    let uplink = server.uplink.clone();
    let departure = match catch_unwind(AssertUnwindSafe(|| server.serve(peer))) {
        Ok(Ok(())) => Departure::Finished,
        Ok(Err(garbled)) => Departure::Died(garbled.to_string()),
        Err(panic) => Departure::Died(format!("it panicked: {}", panic_message(&*panic))),
    };
    uplink.finish();
    link.departure.get_or_init(|| departure);
    drop(last_copy);
    uplink.join();
}

impl Desk {
    /// The IO thread.
    fn serve(&self, mut set: IpcReceiverSet, doorbell: u64) {
        let mut served = HashMap::<u64, Served>::new();
        let linger = Linger::default();
        'serving: while let Some(events) = next_events(&mut set, &linger) {
            for event in events {
                match event {
                    IpcSelectionResult::ChannelClosed(id) if id == doorbell => break 'serving,
                    IpcSelectionResult::ChannelClosed(id) => {
                        served.remove(&id).into_iter().for_each(|it| self.see_off(it))
                    }
                    IpcSelectionResult::MessageReceived(id, _) if id == doorbell => {
                        self.welcome(&mut set, &mut served)
                    }
                    IpcSelectionResult::MessageReceived(id, frame) => {
                        served.entry(id).and_modify(|it| it.relay(frame.to()));
                    }
                }
            }
        }
        for orphan in served.into_values() {
            orphan.link.kill("the IO thread stopped");
            self.see_off(orphan);
        }
    }

    fn welcome(&self, set: &mut IpcReceiverSet, served: &mut HashMap<u64, Served>) {
        for (channel, newcomer) in std::mem::take(&mut *self.newcomers.lock()) {
            match set.add(channel) {
                Ok(id) => drop(served.insert(id, newcomer)),
                Err(error) => {
                    newcomer.link.kill(&error.to_string());
                    self.see_off(newcomer);
                }
            }
        }
    }

    fn see_off(&self, mut served: Served) {
        served.link.on_gone(|| _ = catch_unwind(AssertUnwindSafe(|| served.connection.on_gone())));
        self.open.lock().retain(|link| !Arc::ptr_eq(link, &served.link));
        self.link_closed.notify_all();
    }

    /// Returns the links that are still open after `patience`.
    fn wait_for_departures(&self, patience: Duration) -> Vec<Arc<LinkState>> {
        let (mut open, start) = (self.open.lock(), Instant::now());
        while !open.is_empty() && start.elapsed() < patience {
            self.link_closed.wait_for(&mut open, patience.saturating_sub(start.elapsed()));
        }
        open.clone()
    }
}

fn next_events(set: &mut IpcReceiverSet, linger: &Linger) -> Option<Vec<IpcSelectionResult>> {
    let mut polled = Err(TrySelectError::Empty);
    let came = linger.until(|| {
        polled = set.try_select();
        !matches!(polled, Err(TrySelectError::Empty))
    });
    if came { polled.ok() } else { set.select().ok() }
}

impl Served {
    /// As in Chromium, a peer that sends nonsense is killed. Its frames that are still on their way
    /// continue a broken stream, so they die with it.
    fn relay(&mut self, frame: Result<Frame, ipc_channel::SerDeError>) {
        if self.is_broken {
            return;
        }
        let frame = frame.map_err(|_| "it sent a frame that cannot be decoded".to_owned());
        if let Err(fault) = frame.and_then(|frame| self.connection.on_frame(frame)) {
            self.is_broken = true;
            self.link.kill(&fault);
        }
    }
}
