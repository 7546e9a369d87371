//! A browser that owns a renderer for each site. The run's own process is the browser's.
//!
//! ```text
//! renderer-main ─link─▶ browser-io ─queue─▶ browser-main ─link─▶ renderer-io ─queue─▶ renderer-main
//! ```
//!
//! To close, the browser stops its renderers and goes on serving them until they have ended. Only then does it quit.

mod browser_loop;
mod embedded;
mod inbound;
mod last_words;
mod linked;
mod locks;
mod messages;
mod peer;
mod site_renderer;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use parking_lot::Mutex;

use super::control::{Control, longest_wait};
use super::links::{Links, file_server};
use super::storage_place::StoragePlace;
use super::wiring::Remains;
use super::{Options, StartError};
use crate::browser::{Action, BrowserProcess, Locks, Rules, Storage};
use crate::event_loop::{Clock, Ending, EventLoop, Kind, ShutdownPolicy, Spec, Time};
use crate::ipc::{LinkReport, Peer, Placement, Relay};
use crate::network::{self, Network};
use crate::page::SiteRole;
use crate::platform::{FileId, keep_receive_buffers};
use crate::protocol::Navigation;
use crate::protocol::sites::RendererId;
use crate::run::Exit;
use crate::script::Unsupported;
use browser_loop::{BrowserLoop, Decisions, Leader};
use embedded::Inlet;
use last_words::LastWords;
use messages::Launch;
pub(crate) use peer::RendererPeer;

const FROM_OUTSIDE: Spec = Spec::new(Kind::Ipc).label("a request from outside");

/// What the threads of the browser's process share.
pub(super) struct Sites {
    control: Arc<Control>,
    options: Options,
    /// Only in an explored run does another thread than the browser's own use it.
    browser: Mutex<Decisions>,
    links: Links,
    storage: Mutex<Storage>,
    /// It changes only while the storage is locked.
    succession: Mutex<Succession>,
    storage_place: StoragePlace,
    locks: Mutex<Locks>,
    unsupported: Unsupported,
    has_failed: AtomicBool,
    last_words: LastWords,
    renderer_pids: Mutex<BTreeMap<RendererId, u32>>,
    /// On the virtual clock: when each linked renderer next has something to do.
    wakes: Mutex<BTreeMap<RendererId, Time>>,
    embedded: Mutex<BTreeMap<RendererId, Arc<Inlet>>>,
    /// For the round trips of embedded renderers.
    round_trips: Mutex<Relay>,
}

/// Which renderers have had another started in their place.
#[derive(Default)]
struct Succession {
    latest: BTreeMap<String, RendererId>,
    replaced: BTreeSet<RendererId>,
}

impl Succession {
    fn note_start(&mut self, site: &str, renderer: RendererId) {
        self.replaced.extend(self.latest.insert(site.to_owned(), renderer));
    }

    fn is_replaced(&self, renderer: RendererId) -> bool {
        self.replaced.contains(&renderer)
    }
}

/// Starting and ending.
impl Sites {
    pub fn start(
        control: Arc<Control>,
        options: &Options,
        unsupported: Unsupported,
    ) -> Result<Arc<Self>, StartError> {
        keep_receive_buffers();
        let server = file_server(options)?;
        let storage =
            options.storage.as_deref().map(Storage::open).transpose()?.unwrap_or_default();
        let rules = Rules {
            first_url: server.page_url().to_owned(),
            hang_timeout: options.hang_timeout(),
            kills_hung: options.kills_hung,
            unload_timeout: longest_wait(options.shutdown),
            always_quits: options.shutdown.policy == ShutdownPolicy::Drain,
        };
        let process = BrowserProcess::new(rules, &options.input, options.live_input);
        let main = control.main.clone();
        let io = Links::start_io(&main, "browser-io")?;
        let io = io.map(|io| io.with_temp_folder(options.internal.temp_folder.as_deref()));
        let sites = Arc::<Self>::new_cyclic(|me| Self {
            control,
            options: options.clone(),
            browser: Mutex::new(Decisions { process, effects: VecDeque::new() }),
            round_trips: Mutex::new(Relay::unlinked(&main, 0)),
            links: Links::new((main, io), server, options, me.clone()),
            storage_place: StoragePlace::of(&storage),
            storage: Mutex::new(storage),
            succession: Mutex::default(),
            locks: Mutex::default(),
            unsupported,
            has_failed: AtomicBool::new(false),
            last_words: LastWords::default(),
            renderer_pids: Mutex::default(),
            wakes: Mutex::default(),
            embedded: Mutex::default(),
        });
        let (saver, closer) = (Arc::downgrade(&sites), Arc::downgrade(&sites));
        sites.storage.lock().start(|| {
            move |why: Option<String>| {
                saver.upgrade().inspect(|it| it.storage_place.report(why.as_deref(), &it.links));
            }
        })?;
        let close = move || _ = closer.upgrade().map(|it| it.tell_browser(BrowserProcess::close));
        sites.control.closer.get_or_init(|| Box::new(close));
        // A process takes a while to start, which a page's first request should not have to wait for.
        if sites.links.placement != Placement::Thread {
            sites.links.network();
        }
        Ok(sites)
    }

    /// The browser's main thread, from start to end.
    pub fn run(self: Arc<Self>, event_loop: EventLoop) -> Exit {
        let state = BrowserLoop::install(event_loop.context(), self.clone());
        let report = event_loop.run_with(&mut Leader(state.clone()));
        self.note_closing();
        let halted = state.borrow_mut().halt_all();
        if report.ending != Ending::Finished {
            self.last_words.wait_for(&halted);
        }
        let mut exit = self.last_words.exit(report, self.has_failed.load(SeqCst));
        if self.options.internal.is_compared {
            exit.page_state.extend(self.storage.lock().describe());
        }
        exit
    }

    /// Lets the network peer handle all that was sent to it, stops every peer, and saves the storage.
    pub fn shut_down(&self) -> Remains {
        let (start, patience) = (Instant::now(), self.control.peers_patience());
        self.links.flush(|| None, || start.elapsed() < patience);
        let links = self.stop_peers();
        Remains { receipts: self.links.take_receipts(), links }
    }

    /// The renderers' routers keep this alive until it is called.
    pub fn stop_peers(&self) -> Vec<LinkReport> {
        let reports = self.links.stop(self.control.peers_patience());
        reports
            .iter()
            .filter(|it| it.name == Network::NAME)
            .for_each(|it| self.links.note_losses(it));
        self.embedded.lock().clear();
        let storage = std::mem::take(&mut *self.storage.lock());
        storage.flush();
        reports
    }

    pub fn is_unsaved(&self) -> bool {
        self.storage_place.is_unsaved.load(SeqCst)
    }

    pub fn pids(&self) -> Vec<(&'static str, u32)> {
        let network = self.links.started_network().map(|link| (Network::NAME, link.pid()));
        let renderers = self.renderer_pids.lock();
        network
            .into_iter()
            .chain(renderers.values().map(|&pid| (RendererPeer::NAME, pid)))
            .collect()
    }

    /// From any thread.
    pub fn tell_browser(&self, action: impl FnOnce(&mut BrowserProcess) + Send + 'static) {
        let _ = self.control.main.post_with(FROM_OUTSIDE, BrowserLoop::task(|it| it.act(action)));
    }
}

/// Keeping track of the renderers.
impl Sites {
    fn embeds_renderers(&self) -> bool {
        self.options.internal.is_compared
    }

    /// Closes every tab. Embedded renderers quit now, and not when the browser's order reaches them.
    #[cfg(feature = "lab")]
    pub fn close_now(&self) {
        self.note_closing();
        self.tell_browser(BrowserProcess::close);
        let embedded = Vec::from_iter(self.embedded.lock().values().cloned());
        embedded.iter().for_each(|inlet| inlet.renderer.main.quit());
    }

    fn has_ws_actions(&self) -> bool {
        self.options.input.iter().any(|step| matches!(step.action, Action::Ws(_)))
    }

    fn launch(&self, id: RendererId, site: String, generation: u32) -> Launch {
        let Options { program, seed, clock, memory_limit, internal, .. } = &self.options;
        let server = self.links.server.clone();
        let first_page = Navigation { url: server.page_url().to_owned(), program: program.clone() };
        let storage = self.storage.lock();
        self.succession.lock().note_start(&site, id);
        Launch {
            storage: storage.areas_of(&site),
            role: SiteRole { id, site, generation, first_page },
            server,
            memory_limit: *memory_limit,
            seed: seed.or((*clock == Clock::Virtual).then_some(0)),
            is_compared: internal.is_compared,
            leak_heap: self.links.placement != Placement::Thread && !self.embeds_renderers(),
        }
    }

    fn note_failure(&self) {
        self.has_failed.store(true, SeqCst);
    }

    pub fn note_closing(&self) {
        self.last_words.note_closing();
    }

    fn note_killed(&self, renderer: RendererId) {
        self.last_words.note_silence(renderer);
    }

    fn forget(&self, renderer: RendererId) {
        self.renderer_pids.lock().remove(&renderer);
        self.wakes.lock().remove(&renderer);
        self.embedded.lock().remove(&renderer);
        self.links.send(self.links.started_network().as_ref(), network::In::RendererGone(renderer));
    }

    fn wake_by(&self, renderer: RendererId, time: Time) {
        let mut wakes = self.wakes.lock();
        let wake = wakes.entry(renderer).or_insert(time);
        *wake = time.min(*wake);
    }

    fn first_two_wakes(&self) -> [(Time, RendererId); 2] {
        let mut first = [(Time::NEVER, 0); 3];
        for (&renderer, &wake) in &*self.wakes.lock() {
            first[2] = (wake, renderer);
            first.sort_unstable();
        }
        [first[0], first[1]]
    }

    fn note_use(&self, file: FileId) {
        self.links.note_use(file);
        if self.storage_place.holds(file) {
            self.storage.lock().note_use();
        }
    }
}
