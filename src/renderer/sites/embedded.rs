//! A renderer whose loops are in the browser's own family, with no link or IO thread.
//!
//! A search must choose every delay, and a sweep must stop a run at an exact point. Both need all loops in one process.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Sites;
use super::browser_loop::BrowserLoop;
use super::inbound::FROM_RENDERER;
use super::messages::{FromRenderer, Launch, ToRenderer};
use super::site_renderer::SiteRenderer;
use crate::browser::{Effect, Stop};
use crate::event_loop::{Context, LoopThread, Time, cost};
use crate::ipc::Relay;
use crate::network;
use crate::protocol::sites::{FromSite, RendererId};
use crate::protocol::{Answer, ToBrowser};
use crate::script::THREAD_STACK_SIZE;

/// Dropping it halts the renderer, and joins its threads.
pub(super) struct Embedded {
    inlet: Arc<Inlet>,
    _main: LoopThread<()>,
}

/// What stands in for its IO thread.
pub(super) struct Inlet {
    pub renderer: Arc<SiteRenderer>,
    relay: Mutex<Relay>,
}

impl Inlet {
    fn receive(&self, arrival: Time, message: ToRenderer) {
        self.relay.lock().pass(arrival, |relay| self.renderer.route(message, relay));
    }
}

impl Embedded {
    pub fn start(cx: &Context, sites: &Arc<Sites>, launch: Launch) -> io::Result<Self> {
        let (id, name) = (launch.role.id, launch.role.thread_name("main"));
        // The renderer needs the loop's handle, so the thread starts first and waits for it.
        let (ready, is_ready) = crossbeam_channel::bounded::<Arc<SiteRenderer>>(1);
        let run = move |event_loop| _ = is_ready.recv().map(|renderer| renderer.run(event_loop));
        let main = cx.spawn_punctual_loop(name, THREAD_STACK_SIZE, run)?;
        let browser = Arc::downgrade(sites);
        let send = move |message| _ = browser.upgrade().map(|it| it.hear_embedded(id, message));
        let renderer = SiteRenderer::new(launch, main.handle().clone(), send);
        // The inline network peer has the number 1.
        let relay = Mutex::new(Relay::unlinked(main.handle(), 1 + id));
        let inlet = Arc::new(Inlet { renderer: renderer.clone(), relay });
        sites.embedded.lock().insert(id, inlet.clone());
        let _ = ready.send(renderer);
        Ok(Self { inlet, _main: main })
    }

    pub fn send(&mut self, cx: &Context, message: ToRenderer) {
        if matches!(message, ToRenderer::Stop(_)) {
            cx.before_stopping_another();
        }
        match message {
            ToRenderer::Stop(Stop::Quit) => self.inlet.renderer.main.quit(),
            message => self.inlet.receive(cx.now() + cost::HOP, message),
        }
    }
}

impl Sites {
    /// Calls are made on the caller's thread, as a lone renderer's are, so that a search knows whose they are.
    fn hear_embedded(self: &Arc<Self>, from: RendererId, message: FromRenderer) {
        let main = &self.control.main;
        match message {
            FromRenderer::Network(message) => {
                _ = self.links.ask_network(network::In::Page(message))
            }
            FromRenderer::RoundTrip(call) => {
                let Some(inlet) = self.embedded.lock().get(&from).cloned() else { return };
                let answer =
                    |relay: &mut _| inlet.renderer.clients.answer(call, Answer::Ready, relay);
                self.round_trips.lock().pass(main.now() + 2 * cost::HOP, answer);
            }
            FromRenderer::Site(report) if main.is_explored() => self.report_at_once(from, report),
            FromRenderer::Page(ToBrowser::Loaded) if self.options.input.is_empty() => {}
            FromRenderer::Page(ToBrowser::Locks(call, it)) => self.serve_embedded_locks(call, it),
            message => {
                let task = self.hear(from, message);
                task.map(|(spec, work)| main.post_with(spec, work));
            }
        }
    }

    /// A search tries each order of two loops' tasks, so a task of the browser's for each report would multiply its runs.
    /// The reporter acts for the browser, and leaves it only what takes a loop, and whatever must come after that.
    fn report_at_once(&self, from: RendererId, report: FromSite) {
        let (main, mut browser) = (&self.control.main, self.browser.lock());
        let (arrival, before) = (main.now() + cost::HOP, browser.process.plans());
        let plans = browser.act(arrival, |browser| browser.on_report(from, report));
        let is_message = |effect: &mut Effect| matches!(effect, Effect::Send(..));
        while let Some(Effect::Send(to, message)) = browser.effects.pop_front_if(is_message) {
            let inlet = self.embedded.lock().get(&to).cloned();
            inlet.inspect(|it| it.receive(arrival + cost::HOP, ToRenderer::Site(message)));
        }
        if plans != before || !browser.effects.is_empty() {
            let spec = FROM_RENDERER.label("the browser's own work");
            let _ = main.post_with(spec, BrowserLoop::task(|it| it.act(|_| {})));
        }
    }
}
