//! A lone renderer, which runs on the run's own main loop and has the browser as its peer.

mod exchange;
mod routing;
mod storage;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::clients::Clients;
use super::compositor::{COMPOSITOR, Compositor};
use super::control::Control;
use super::links::{Links, file_server};
use super::{Options, StartError};
use crate::browser::{self, Action, Browser, HangMonitor, Storage};
use crate::ipc::{Link, Peer, Placement};
use crate::network::Network;
use crate::protocol::{Navigation, Receipt, Response};
use storage::StorageEnd;

/// Enough for a save that is under way and for the last one, though each may wait for the file's lock.
const SAVE_PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Page {
    control: Arc<Control>,
    links: Links,
    clients: Clients,
    compositor: Arc<Compositor>,
    storage: StorageEnd,
    hang_monitor: Mutex<HangMonitor>,
    has_input: bool,
    has_ws_actions: bool,
    /// The rest of the input was meant for a page that a sweep has left.
    pub ignores_input: AtomicBool,
    browser: OnceLock<Link<browser::In>>,
}

impl Page {
    pub fn start(control: Arc<Control>, options: &Options) -> Result<Arc<Self>, StartError> {
        let Options { program, input, live_input, receipts, .. } = options;
        let server = file_server(options)?;
        let storage =
            options.storage.as_deref().map(Storage::open).transpose()?.unwrap_or_default();
        let navigation = Navigation { url: server.page_url().to_owned(), program: program.clone() };
        let main = control.main.clone();
        let io = Links::start_io(&main, "renderer-io")?;
        let page = Arc::<Self>::new_cyclic(|me| Self {
            control,
            clients: Clients::new(0, main.clone(), options.memory_limit),
            compositor: Compositor::new(
                COMPOSITOR.into(),
                main.clone(),
                options.internal.is_compared,
            ),
            links: Links::new((main, io), server, options, me.clone()),
            storage: StorageEnd::new(&storage),
            hang_monitor: Mutex::new(HangMonitor::new(options.hang_timeout())),
            has_input: *live_input || !input.is_empty(),
            has_ws_actions: input.iter().any(|step| matches!(step.action, Action::Ws(_))),
            ignores_input: AtomicBool::new(false),
            browser: OnceLock::new(),
        });

        let (peer, router) =
            (Browser::new(navigation, storage, input, *live_input, *receipts), page.clone());
        let route = move |incoming, relay: &mut _| router.route_browser(incoming, relay);
        let link = page.links.connect((peer, 0), route)?;
        page.browser.get_or_init(|| link);
        // A process takes a while to start, which a page's first request should not have to wait for.
        if page.links.placement != Placement::Thread {
            page.links.network();
        }
        Ok(page)
    }

    /// The browser peer's router keeps the page alive until this is called.
    pub fn stop_peers(&self, patience: Duration) {
        self.links.stop(patience).iter().for_each(|link| self.links.note_losses(link));
        self.browser.get().filter(|_| self.links.io.is_none()).inspect(|link| link.kill());
    }

    pub fn tell(&self, message: browser::In) {
        self.links.send(self.browser.get(), message);
    }

    /// Keeps the file behind a response from being overwritten.
    fn note_use(&self, response: &Response) {
        let Some(file) = response.file else { return };
        self.links.note_use(file);
        if self.storage.place.holds(file) {
            self.tell(browser::In::Used);
        }
    }

    pub fn pids(&self) -> Vec<(&'static str, u32)> {
        let browser = self.browser.get().map(|link| (Browser::NAME, link.pid()));
        let network = self.links.started_network().map(|link| (Network::NAME, link.pid()));
        browser.into_iter().chain(network).collect()
    }

    /// Lets the peers handle all that was sent to them, and stops them. Returns their receipts.
    ///
    /// Unless something has asked for the end, a slow save of the storage is worth waiting for, within `time_left`.
    pub fn shut_down(&self, time_left: Duration) -> Vec<Receipt> {
        let (start, patience) = (Instant::now(), self.control.peers_patience());
        let is_saving = || self.storage.place.is_file() && !self.control.was_triggered();
        let limit =
            || if is_saving() { SAVE_PATIENCE.min(time_left).max(patience) } else { patience };
        self.flush_peers(|| start.elapsed() < limit());
        self.stop_peers(limit().saturating_sub(start.elapsed()).min(patience));
        self.links.take_receipts()
    }

    fn flush_peers(&self, has_time: impl Fn() -> bool) {
        let has_file = self.storage.place.is_file();
        let ask_browser = || {
            (self.links.wants_receipts() || has_file).then(|| {
                self.storage.flush(self.browser.get(), &has_time);
                Browser::NAME
            })
        };
        if self.links.flush(ask_browser, &has_time).contains(&Browser::NAME) && has_file {
            self.report_unsaved(Some("the browser peer did not save the storage in time"));
        }
    }

    fn report_unsaved(&self, why: Option<&str>) {
        self.storage.place.report(why, &self.links);
    }

    pub fn is_unsaved(&self) -> bool {
        self.storage.place.is_unsaved.load(SeqCst)
    }
}
