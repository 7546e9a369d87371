//! A browser that owns a renderer for each site. The run's own process is the browser's.
//!
//! ```text
//! renderer-main ─link─▶ browser-io ─queue─▶ browser-main ─link─▶ renderer-io ─queue─▶ renderer-main
//! ```
//!
//! What a renderer prints or stores is dealt with on the IO thread, in the order of its link. So it is not lost when the
//! browser's loop is halted, and it has happened by the time that any later message of that renderer has an effect.
//!
//! To close, the browser stops its renderers and goes on serving them until they have ended. Only then does it quit.

mod browser_loop;
mod embedded;
mod last_words;
mod linked;
mod locks;
mod messages;
mod peer;
mod site_renderer;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Instant;

use parking_lot::Mutex;

use super::clients::ANSWER;
use super::control::{Control, longest_wait};
use super::links::{Links, NetworkUser, file_server};
use super::storage_place::StoragePlace;
use super::wiring::Remains;
use super::{Options, StartError};
use crate::browser::{Action, BrowserProcess, Locks, Rules, Stop, Storage};
use crate::event_loop::{
    Clock, Context, Ending, EventLoop, Halt, Kind, ShutdownPolicy, Spec, Time,
};
use crate::ipc::{Departure, LinkReport, Peer, Placement, Relay};
use crate::network::{self, Network};
use crate::page::SiteRole;
use crate::platform::FileId;
use crate::protocol::sites::RendererId;
use crate::protocol::{Answer, Call, Navigation, Receipt, StorageKind, ToBrowser};
use crate::run::Exit;
use crate::script::Unsupported;
use browser_loop::{BrowserLoop, Decisions, Leader};
use embedded::Inlet;
use last_words::LastWords;
use messages::{FromRenderer, Launch, ToRenderer};
pub(crate) use peer::RendererPeer;

const FROM_RENDERER: Spec = Spec::new(Kind::Ipc);
const FROM_NETWORK: Spec = ANSWER.label("the network's answer");
const FROM_OUTSIDE: Spec = Spec::new(Kind::Ipc).label("a request from outside");
const GONE: Spec = Spec::new(Kind::Ipc).label("a renderer has ended");

/// A task for the browser's loop.
type BrowserTask = (Spec, Box<dyn FnOnce(&Context) + Send>);

/// What the threads of the browser's process share.
pub(super) struct Sites {
    control: Arc<Control>,
    options: Options,
    /// Only in an explored run does another thread than the browser's own use it.
    browser: Mutex<Decisions>,
    links: Links,
    storage: Mutex<Storage>,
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

/// Starting and ending.
impl Sites {
    pub fn start(
        control: Arc<Control>,
        options: &Options,
        unsupported: Unsupported,
    ) -> Result<Arc<Self>, StartError> {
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
        let halted = state.borrow_mut().halt_all(Stop::Halt);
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
        Launch {
            storage: self.storage.lock().areas_of(&site),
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

/// What comes from a renderer. These run on the IO thread, or on an embedded renderer's own.
impl Sites {
    fn hear(&self, from: RendererId, message: FromRenderer) -> Option<BrowserTask> {
        let (main, links) = (&self.control.main, &self.links);
        match message {
            FromRenderer::Printed(stream, bytes) => {
                links.output.print((main, &self.unsupported), stream, &bytes);
            }
            FromRenderer::Remark(text) => links.output.remark(&text),
            FromRenderer::Failed => self.note_failure(),
            FromRenderer::Unsupported(what) => self.unsupported.note(&what),
            FromRenderer::Stalled(wake) => self.wake_by(from, wake),
            FromRenderer::Served(request, file) => {
                file.into_iter().for_each(|file| self.note_use(file));
                links.file(Receipt::Request(request));
            }
            FromRenderer::Page(ToBrowser::Storage(area, change)) => {
                if links.wants_receipts() && area.kind == StorageKind::Local {
                    links.file(Receipt::of_write(&area, &change));
                }
                self.storage.lock().apply(area, change);
            }
            FromRenderer::Ended(word) => {
                let ending = word.report.ending.clone();
                self.last_words.add(from, *word);
                let cause = self.cause_of(ending).filter(|_| !main.is_quitting());
                return cause.map(|cause| see_off(from, cause));
            }
            message => {
                let spec = FROM_RENDERER.label(message.news());
                return Some((
                    spec,
                    Box::new(BrowserLoop::task(move |it| it.receive(from, message))),
                ));
            }
        }
        None
    }

    /// What to say of a renderer that has ended like this without being asked. Nothing, if that ends the whole run.
    fn cause_of(&self, ending: Ending) -> Option<String> {
        let cause = match ending {
            Ending::Finished => return None,
            Ending::Halted(limit @ Halt::Limit(_)) => {
                self.control.main.halt(limit);
                return None;
            }
            Ending::Halted(Halt::OutOfMemory) => self.options.passed_memory_limit(),
            Ending::Panicked(message) => format!("a bug in renderloop: {message}"),
            _ => return Some("its loop has ended".to_owned()),
        };
        self.unsupported.note(&format!("renderloop stopped a renderer: {cause}"));
        Some(cause)
    }

    fn hear_of_death(&self, renderer: RendererId, departure: Departure) -> Option<BrowserTask> {
        let Departure::Died(cause) = departure else { return None };
        // A death that the browser has caused has been seen to, at a time that does not depend on this thread.
        self.last_words.note_silence(renderer).then(|| see_off(renderer, cause))
    }
}

fn see_off(renderer: RendererId, cause: String) -> BrowserTask {
    (GONE, Box::new(BrowserLoop::task(move |it| it.see_off(renderer, &cause))))
}

impl NetworkUser for Sites {
    fn links(&self) -> &Links {
        &self.links
    }

    fn on_answer(self: Arc<Self>, call: Call, answer: Answer, relay: &mut Relay) {
        if let Answer::Response(response) = &answer {
            response.file.into_iter().for_each(|file| self.note_use(file));
        }
        if self.embeds_renderers() {
            let renderer = self.embedded.lock().get(&call.renderer()).cloned();
            return renderer.map_or((), |it| it.renderer.clients.answer(call, answer, relay));
        }
        let pass_on =
            move |it: &mut BrowserLoop| it.send(call.renderer(), ToRenderer::Answer(call, answer));
        relay.post(&self.control.main, FROM_NETWORK, BrowserLoop::task(pass_on));
    }

    fn on_ws_sent(self: Arc<Self>, was_heard: bool, relay: &mut Relay) {
        let settle = BrowserLoop::task(move |it| it.settle_ws(was_heard));
        relay.post(&self.control.main, FROM_RENDERER.label("a ws action is done"), settle);
    }

    fn on_network_lost(self: Arc<Self>) {
        let spec = FROM_NETWORK.label("the network peer has died");
        let _ = self.control.main.post_with(spec, BrowserLoop::task(BrowserLoop::lose_network));
    }
}
