//! A page's peers, as the renderer holds them: starting them, sending to them, and stopping them.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::control::{Control, POLL_INTERVAL};
use super::exchange::Clients;
use super::storage::StorageEnd;
use super::{Options, StartError};
use crate::browser::{self, Browser};
use crate::browser::{Action, Storage};
use crate::ipc::{
    Incoming, IoThread, Link, LinkReport, Message, Peer, PeerEntry, Placement, Refusal, Relay,
};
use crate::network::FileServer;
use crate::network::{self, Network};
use crate::output_file::OutputFile;
use crate::page::peers::Exchange;
use crate::protocol::Receipt;
use crate::protocol::{Navigation, Response};
use crate::run::Access;
use crate::script::Output;

/// Enough for a save that is under way and for the last one, though each may wait for the file's lock.
const SAVE_PATIENCE: Duration = Duration::from_secs(15);

/// A page's peers. A program that asks for [`Placement::Process`] gives them to
/// [`serve_if_child`](crate::ipc::serve_if_child), first in `main`.
pub const PEERS: &[PeerEntry] = &[PeerEntry::of::<Browser>(), PeerEntry::of::<Network>()];

pub(super) struct Page {
    pub control: Arc<Control>,
    /// Absent in an explored run, whose peers are inline.
    io: Option<IoThread>,
    me: Weak<Self>,
    placement: Placement,
    pub output: Output,
    outputs: Vec<OutputFile>,
    pub storage: StorageEnd,
    /// The size of the responses that wait in the loops' queues, and the most that may.
    pub waiting_bytes: Arc<AtomicUsize>,
    pub memory_limit: usize,
    /// Whether the user has been told that a peer is too far behind.
    was_full: AtomicBool,
    pub has_input: bool,
    pub has_ws_actions: bool,

    pub browser: OnceLock<Link<browser::In>>,
    /// The network peer as it will start. On a thread, it does so when it is first needed.
    pub network_peer: Network,
    /// Holds `None` if it could not be started.
    network: OnceLock<Option<Link<network::In>>>,
    pub network_is_lost: AtomicBool,

    pub clients: Mutex<Clients>,
    /// Present if they were asked for.
    pub receipts: Option<Mutex<Vec<Receipt>>>,
    /// Gets a message when a peer has answered a flush, or is gone.
    pub flushed: Sender<&'static str>,
    flushes: Receiver<&'static str>,
}

/// Stops the peers when it is dropped. The IO thread's routers keep the page itself alive until then.
pub(super) struct PageOwner(pub Arc<Page>);

impl Drop for PageOwner {
    fn drop(&mut self) {
        self.0.stop_peers(self.0.control.peers_patience());
    }
}

impl Page {
    pub fn start(control: Arc<Control>, options: &Options) -> Result<Arc<Self>, StartError> {
        let Options { program, input, live_input, receipts, .. } = options;
        let server = match options.access {
            Access::Sealed => FileServer::sealed(),
            _ => {
                FileServer::new(program, options.root.as_deref(), &options.sites, &options.routes)?
            }
        };
        let (storage, items) =
            options.storage.as_deref().map(Storage::open).transpose()?.unwrap_or_default();
        let navigation = Navigation { url: server.page_url().to_owned(), program: program.clone() };
        let io = options
            .internal
            .chooser
            .is_none()
            .then(|| IoThread::start(&control.main))
            .transpose()?;
        let (flushed, flushes) = crossbeam_channel::unbounded();
        let page = Arc::new_cyclic(|me| Self {
            control,
            io,
            me: me.clone(),
            placement: options.peers.clone(),
            output: options.output.clone(),
            storage: StorageEnd::new(storage.place(), items),
            waiting_bytes: Arc::default(),
            memory_limit: options.memory_limit,
            was_full: AtomicBool::new(false),
            outputs: options.outputs.clone(),
            has_input: *live_input || !input.is_empty(),
            has_ws_actions: input.iter().any(|step| matches!(step.action, Action::Ws(_))),
            browser: OnceLock::new(),
            network_peer: Network::new(server, input, *live_input, *receipts),
            network: OnceLock::new(),
            network_is_lost: AtomicBool::new(false),
            clients: Mutex::default(),
            receipts: receipts.then(Mutex::default),
            flushed,
            flushes,
        });

        let (peer, router) =
            (Browser::new(navigation, storage, input, *live_input, *receipts), page.clone());
        let link =
            page.connect(peer, move |incoming, relay| router.route_browser(incoming, relay))?;
        page.browser.get_or_init(|| link);
        // A process takes a while to start, which a page's first request should not have to wait for.
        if page.placement != Placement::Thread {
            page.network();
        }
        Ok(page)
    }

    fn connect<P: Peer>(
        &self,
        peer: P,
        route: impl FnMut(Incoming<P::Out>, &mut Relay) + Send + 'static,
    ) -> std::io::Result<Link<P::In>> {
        let number = self.browser.get().is_some().into();
        match &self.io {
            Some(io) => io.connect(peer, &self.placement, route),
            None => Ok(Link::inline(&self.control.main, number, peer, route)),
        }
    }

    fn stop_peers(&self, patience: Duration) {
        if let Some(io) = &self.io {
            io.shut_down(patience).iter().for_each(|link| self.note_losses(link));
        } else {
            self.browser.get().inspect(|link| link.kill());
            self.started_network().inspect(|link| link.kill());
        }
    }

    fn note_losses(&self, LinkReport { name, to_peer, .. }: &LinkReport) {
        let lost = to_peer.lost.iter().map(|(label, count)| format!("{count} × {label}"));
        let lost = lost.collect::<Vec<_>>().join(", ");
        if !lost.is_empty() {
            self.note(&format!("the {name} peer never handled these messages: {lost}"));
        }
    }

    pub fn network(&self) -> Option<&Link<network::In>> {
        let start = || {
            let router = self.me.upgrade()?;
            let route = move |incoming, relay: &mut _| router.route_network(incoming, relay);
            let link = self.connect(self.network_peer.clone(), route);
            link.inspect_err(|error| self.note(&format!("cannot start the network peer: {error}")))
                .ok()
        };
        self.network.get_or_init(start).as_ref()
    }

    pub fn tell(&self, message: browser::In) {
        self.send(self.browser.get(), message);
    }

    pub fn ask_network(&self, message: network::In) -> bool {
        !self.network_is_lost.load(SeqCst) && self.send(self.network(), message)
    }

    fn send<M: Message>(&self, link: Option<&Link<M>>, message: M) -> bool {
        let result = link.map(|link| link.send(message).map_err(|error| error.refusal));
        match &result {
            // A peer's death is reported once, where it is noticed.
            None | Some(Ok(()) | Err(Refusal::Closed)) => {}
            Some(Err(Refusal::Full)) if self.was_full.swap(true, SeqCst) => {}
            Some(Err(refusal)) => self.note(&format!("a message to a peer was refused: {refusal}")),
        }
        result == Some(Ok(()))
    }

    /// Keeps the file behind a response from being overwritten.
    pub fn note_use(&self, response: &Response) {
        let Some(file) = response.file else { return };
        self.outputs.iter().for_each(|output| output.note_use(file));
        if self.storage.is_kept_in(file) {
            self.tell(browser::In::Used);
        }
    }

    pub fn pids(&self) -> Vec<(&'static str, u32)> {
        let browser = self.browser.get().map(|link| (Browser::NAME, link.pid()));
        browser
            .into_iter()
            .chain(self.started_network().map(|link| (Network::NAME, link.pid())))
            .collect()
    }

    fn started_network(&self) -> Option<&Link<network::In>> {
        self.network.get()?.as_ref()
    }

    /// Lets the peers handle all that was sent to them, and stops them. Returns their receipts.
    ///
    /// Unless something has asked for the end, a slow save of the storage is worth waiting for, within `time_left`.
    pub fn shut_down(&self, time_left: Duration) -> Vec<Receipt> {
        let (start, patience) = (Instant::now(), self.control.peers_patience());
        let is_saving = || self.storage.has_file() && !self.control.was_triggered();
        let limit =
            || if is_saving() { SAVE_PATIENCE.min(time_left).max(patience) } else { patience };
        self.flush_peers(|| start.elapsed() < limit());
        self.stop_peers(limit().saturating_sub(start.elapsed()).min(patience));
        let mut receipts =
            self.receipts.as_ref().map(|all| std::mem::take(&mut *all.lock())).unwrap_or_default();
        receipts.sort_by_key(|receipt| matches!(receipt, Receipt::Storage(_)));
        receipts
    }

    /// A closed link takes nothing more from its peer, so the last receipts, and word of the storage, must be in before that.
    fn flush_peers(&self, has_time: impl Fn() -> bool) {
        let mut awaited = Vec::new();
        if self.send(self.started_network(), network::In::Flush) {
            awaited.push(Network::NAME);
        }
        if self.receipts.is_some() || self.storage.has_file() {
            self.storage.flush(self.browser.get(), &has_time);
            awaited.push(Browser::NAME);
        }
        while !awaited.is_empty() {
            match self.flushes.recv_timeout(POLL_INTERVAL) {
                Ok(peer) => awaited.retain(|name| *name != peer),
                Err(_) if has_time() => {}
                Err(_) => break,
            }
        }
        if self.storage.has_file() && awaited.contains(&Browser::NAME) {
            self.report_unsaved(Some("the browser peer did not save the storage in time"));
        }
    }

    /// `None` says that a later save has made up for the failure.
    pub fn report_unsaved(&self, why: Option<&str>) {
        self.storage.is_unsaved.store(why.is_some(), SeqCst);
        self.note(why.unwrap_or("the storage has now been saved"));
    }
}
