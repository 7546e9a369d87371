//! A renderer whose loops are in the browser's own family, with no link or IO thread.
//!
//! A search must choose every delay, and a sweep must stop a run at an exact point. Both need all loops in one process.

use std::io;
use std::sync::Arc;

use super::Sites;
use super::messages::{FromRenderer, Launch, ToRenderer};
use super::site_renderer::SiteRenderer;
use crate::event_loop::{Context, LoopThread, cost};
use crate::ipc::Relay;
use crate::network;
use crate::protocol::sites::RendererId;
use crate::protocol::{Answer, ToBrowser};
use crate::script::THREAD_STACK_SIZE;

/// Dropping it halts the renderer, and joins its threads.
pub(super) struct Embedded {
    renderer: Arc<SiteRenderer>,
    relay: Relay,
    _main: LoopThread<()>,
}

impl Embedded {
    pub fn start(cx: &Context, sites: &Arc<Sites>, launch: Launch) -> io::Result<Self> {
        let (id, name) = (launch.role.id, launch.role.thread_name("main"));
        // The renderer needs the loop's handle, so the thread starts first and waits for it.
        let (ready, is_ready) = crossbeam_channel::bounded::<Arc<SiteRenderer>>(1);
        let run = move |event_loop| _ = is_ready.recv().map(|renderer| renderer.run(event_loop));
        let main = cx.spawn_loop(name, THREAD_STACK_SIZE, run)?;
        let browser = Arc::downgrade(sites);
        let send = move |message| _ = browser.upgrade().map(|it| it.hear_embedded(id, message));
        let renderer = SiteRenderer::new(launch, main.handle().clone(), send);
        sites.embedded.lock().insert(id, renderer.clone());
        let _ = ready.send(renderer.clone());
        // The inline network peer has the number 1.
        Ok(Self { renderer, relay: Relay::unlinked(main.handle(), 1 + id), _main: main })
    }

    pub fn send(&mut self, cx: &Context, message: ToRenderer) {
        if matches!(message, ToRenderer::Stop(_)) {
            cx.before_stopping_another();
        }
        self.relay.pass(cx.now() + cost::HOP, |relay| self.renderer.route(message, relay));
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
                let Some(renderer) = self.embedded.lock().get(&from).cloned() else { return };
                let answer = |relay: &mut _| renderer.clients.answer(call, Answer::Ready, relay);
                self.round_trips.lock().pass(main.now() + 2 * cost::HOP, answer);
            }
            FromRenderer::Page(ToBrowser::Locks(call, it)) => self.serve_embedded_locks(call, it),
            message => {
                let task = self.hear(from, message);
                task.map(|(spec, work)| main.post_with(spec, work));
            }
        }
    }
}
