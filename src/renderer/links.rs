//! The links that end in the run's own process: starting peers, sending to them, and stopping them. The network peer
//! is here too, since every kind of run has it.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::control::POLL_INTERVAL;
use super::{Options, StartError};
use crate::event_loop::Handle;
use crate::ipc::{
    Departure, Incoming, IoThread, Link, LinkReport, Message, Peer, Placement, Refusal, Relay,
};
use crate::network::{self, FileServer, Network};
use crate::output_file::OutputFile;
use crate::platform::FileId;
use crate::protocol::{Answer, Call, Receipt};
use crate::run::Access;
use crate::script::{Output, printable};

/// Whoever the network peer's messages are for. It hears them on the IO thread.
pub(super) trait NetworkUser: Send + Sync {
    fn links(&self) -> &Links;
    fn on_answer(self: Arc<Self>, call: Call, answer: Answer, relay: &mut Relay);
    fn on_ws_sent(self: Arc<Self>, was_heard: bool, relay: &mut Relay);
    /// Nothing more will come for the calls so far.
    fn on_network_lost(self: Arc<Self>);
}

pub(super) struct Links {
    main: Handle,
    /// Absent in an explored run, whose peers are inline.
    pub io: Option<IoThread>,
    pub placement: Placement,
    pub output: Output,
    outputs: Vec<OutputFile>,
    /// Whether the user has been told that a peer is too far behind.
    was_full: AtomicBool,
    pub server: FileServer,
    network: Mutex<NetworkProcess>,
    network_user: Weak<dyn NetworkUser>,
    /// Present if they were asked for.
    receipts: Option<Mutex<Vec<Receipt>>>,
    /// Gets a message when a peer has answered a flush, or is gone.
    pub flushed: Sender<&'static str>,
    flushes: Receiver<&'static str>,
}

/// It starts when it is first needed, and again when it is needed after it has died.
struct NetworkProcess {
    standby: Network,
    link: Option<Link<network::In>>,
    deaths: u32,
}

pub(super) fn file_server(options: &Options) -> Result<FileServer, StartError> {
    let Options { program, root, sites, routes, .. } = options;
    Ok(match options.access {
        Access::Sealed => FileServer::sealed(),
        _ => FileServer::new(program, root.as_deref(), sites, routes)?,
    })
}

impl Links {
    /// An explored run gets no IO thread.
    pub fn start_io(main: &Handle, name: &'static str) -> io::Result<Option<IoThread>> {
        (!main.is_explored()).then(|| IoThread::start_named(main, name)).transpose()
    }

    pub fn new(
        (main, io): (Handle, Option<IoThread>),
        server: FileServer,
        options: &Options,
        network_user: Weak<dyn NetworkUser>,
    ) -> Self {
        let standby =
            Network::new(server.clone(), &options.input, options.live_input, options.receipts);
        let (flushed, flushes) = crossbeam_channel::unbounded();
        Self {
            main,
            io,
            placement: options.peers.clone(),
            output: options.output.clone(),
            outputs: options.outputs.clone(),
            was_full: AtomicBool::new(false),
            server,
            network: Mutex::new(NetworkProcess { standby, link: None, deaths: 0 }),
            network_user,
            receipts: options.receipts.then(Mutex::default),
            flushed,
            flushes,
        }
    }

    /// `number` tells an inline peer from the others.
    pub fn connect<P: Peer>(
        &self,
        (peer, number): (P, u32),
        route: impl FnMut(Incoming<P::Out>, &mut Relay) + Send + 'static,
    ) -> io::Result<Link<P::In>> {
        match &self.io {
            Some(io) => io.connect(peer, &self.placement, route),
            None => Ok(Link::inline(&self.main, number, peer, route)),
        }
    }

    pub fn send<M: Message>(&self, link: Option<&Link<M>>, message: M) -> bool {
        let result = link.map(|link| link.send(message).map_err(|error| error.refusal));
        match &result {
            // A peer's death is reported once, where it is noticed.
            None | Some(Ok(()) | Err(Refusal::Closed)) => {}
            Some(Err(Refusal::Full)) if self.was_full.swap(true, SeqCst) => {}
            Some(Err(refusal)) => self.note(&format!("a message to a peer was refused: {refusal}")),
        }
        result == Some(Ok(()))
    }

    /// Tells the user something on stderr.
    pub fn note(&self, text: &str) {
        self.output.remark(&printable(&format!("renderloop: {text}\n")));
    }

    /// Keeps a file that a page has loaded from being overwritten.
    pub fn note_use(&self, file: FileId) {
        self.outputs.iter().for_each(|output| output.note_use(file));
    }

    pub fn wants_receipts(&self) -> bool {
        self.receipts.is_some()
    }

    pub fn file(&self, receipt: Receipt) {
        if let Receipt::Beacon(beacon) = &receipt {
            let (bytes, url) = (beacon.body.len(), &beacon.url);
            self.note(&format!("the network peer got a beacon of {bytes} bytes for {url}"));
        }
        if let Some(receipts) = &self.receipts {
            receipts.lock().push(receipt);
        }
    }

    pub fn take_receipts(&self) -> Vec<Receipt> {
        let mut receipts =
            self.receipts.as_ref().map(|all| std::mem::take(&mut *all.lock())).unwrap_or_default();
        receipts.sort_by_key(|receipt| matches!(receipt, Receipt::Storage(_)));
        receipts
    }

    /// Waits for the network peer's last receipts, and for the peer that `ask_others` has asked for a flush. Returns
    /// those that did not answer. A closed link takes nothing more from its peer, so this comes before [`stop`](Self::stop).
    pub fn flush(
        &self,
        ask_others: impl FnOnce() -> Option<&'static str>,
        has_time: impl Fn() -> bool,
    ) -> Vec<&'static str> {
        let is_asked = self.send(self.started_network().as_ref(), network::In::Flush);
        let mut awaited =
            Vec::from_iter(is_asked.then_some(Network::NAME).into_iter().chain(ask_others()));
        let life = self.network.lock().deaths;
        while !awaited.is_empty() {
            match self.flushes.recv_timeout(POLL_INTERVAL) {
                Ok(peer) => awaited.retain(|name| *name != peer),
                Err(_) if has_time() => awaited
                    .retain(|name| *name != Network::NAME || self.network.lock().deaths == life),
                Err(_) => break,
            }
        }
        awaited
    }

    /// Returns what became of each link, unless the peers are inline.
    pub fn stop(&self, patience: Duration) -> Vec<LinkReport> {
        let Some(io) = &self.io else {
            self.started_network().inspect(Link::kill);
            return Vec::new();
        };
        io.shut_down(patience)
    }

    pub fn note_losses(&self, LinkReport { name, to_peer, .. }: &LinkReport) {
        let lost = to_peer.lost.iter().map(|(label, count)| format!("{count} × {label}"));
        let lost = lost.collect::<Vec<_>>().join(", ");
        if !lost.is_empty() {
            self.note(&format!("the {name} peer never handled these messages: {lost}"));
        }
    }
}

/// The network peer.
impl Links {
    pub fn started_network(&self) -> Option<Link<network::In>> {
        self.network.lock().link.clone()
    }

    pub fn network(&self) -> Option<Link<network::In>> {
        let NetworkProcess { standby, link, deaths } = &mut *self.network.lock();
        if link.is_none() {
            let (user, life) = (self.network_user.clone(), *deaths);
            let route = move |incoming, relay: &mut _| {
                if let Some(user) = user.upgrade() {
                    route(user, life, incoming, relay);
                }
            };
            let started = self.connect((standby.clone(), 1), route);
            let explain = |error: &_| self.note(&format!("cannot start the network peer: {error}"));
            *link = started.inspect_err(explain).ok();
        }
        link.clone()
    }

    /// Returns `false` if the peer has just died, or refuses the message.
    pub fn ask_network(&self, message: network::In) -> bool {
        let link = self.network();
        self.network.lock().standby.stand_by(&message, self.main.now());
        self.send(link.as_ref(), message)
    }

    /// On the virtual clock the loss must show now, and not whenever the IO thread happens to notice it.
    pub fn kill_network(&self) {
        let link = self.network();
        let life = self.network.lock().deaths;
        self.lose_network(life, &Departure::Died("it was killed".to_owned()));
        link.inspect(Link::kill);
    }

    /// The link goes first, so each request is refused, or for the next peer, or at a client that is about to be told.
    fn lose_network(&self, life: u32, departure: &Departure) {
        let mut network = self.network.lock();
        if network.deaths != life {
            return;
        }
        (network.link, network.deaths) = (None, life + 1);
        drop(network);
        self.note(&format!("the network peer {departure}; its requests fail, and it is restarted"));
        self.network_user.upgrade().into_iter().for_each(NetworkUser::on_network_lost);
    }

    pub fn settle_ws(&self, was_heard: bool) {
        if !was_heard {
            self.note("a ws message was dropped: no WebSocket is open at its time");
        }
    }
}

/// `life` is how often the network peer had died when this one started.
fn route(
    user: Arc<dyn NetworkUser>,
    life: u32,
    incoming: Incoming<network::Out>,
    relay: &mut Relay,
) {
    let links = user.links();
    match incoming {
        Incoming::Message(network::Out::Answer(call, answer)) => {
            user.on_answer(call, answer, relay)
        }
        Incoming::Message(network::Out::WsSent { was_heard }) => user.on_ws_sent(was_heard, relay),
        Incoming::Message(network::Out::Receipt(receipt)) => links.file(receipt),
        Incoming::Message(network::Out::Flushed) => drop(links.flushed.send(Network::NAME)),
        Incoming::Gone(Departure::Finished) => {}
        Incoming::Gone(departure) => links.lose_network(life, &departure),
    }
}
