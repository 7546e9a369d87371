//! One site's renderer, wherever it runs: its way to the browser, and where the browser's messages go.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::messages::{FromRenderer, LastWord, Launch, ToRenderer};
use crate::browser::Stop;
use crate::event_loop::{Address, Context, EventLoop, Halt, Handle, Kind, Spec, Time};
use crate::ipc::Relay;
use crate::page::peers::{Delivery, Exchange, PageHandler, Peers};
use crate::page::{self, Membership};
use crate::protocol::sites::{FromSite, Order, Purpose, Report, ToSite};
use crate::protocol::{
    Call, FromBrowser, Input, NetworkError, Request, Response, StorageAreas, ToBrowser, ToNetwork,
};
use crate::renderer::clients::Clients;
use crate::renderer::compositor::{Acknowledge, COMPOSITOR, Compositor};
use crate::renderer::page_end::{
    BOOKKEEPING, FIRST_PAGE, PageEnd, USERS_NAVIGATION, spec_of_input,
};
use crate::run::Exit;
use crate::script::{self, Forward, Output, Stream, Unsupported, printable};
use crate::web::Bridge;

pub(super) struct SiteRenderer {
    pub main: Handle,
    pub clients: Clients,
    compositor: Arc<Compositor>,
    /// The numbers of the user's actions that the browser waits to hear of.
    unanswered: Mutex<BTreeSet<u64>>,
    launch: Launch,
    send: Box<dyn Fn(FromRenderer) + Send + Sync>,
}

impl SiteRenderer {
    pub fn new(
        launch: Launch,
        main: Handle,
        send: impl Fn(FromRenderer) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let clients = Clients::new(launch.role.id, main.clone(), launch.memory_limit);
        let name = format!("{COMPOSITOR} ({})", launch.role.name());
        let compositor = Compositor::new(name, main.clone(), launch.is_compared);
        let unanswered = Mutex::default();
        Arc::new(Self { main, clients, compositor, unanswered, launch, send: Box::new(send) })
    }

    /// The main thread, from start to end.
    pub fn run(self: Arc<Self>, event_loop: EventLoop) {
        let Launch { ref role, memory_limit, seed, is_compared, leak_heap, .. } = self.launch;
        let this = self.clone();
        let unsupported =
            Unsupported::telling(move |it| (this.send)(FromRenderer::Unsupported(it)));
        let options = script::Options {
            output: Output::forwarding(self.clone()),
            memory_limit,
            seed: seed.map(|seed| seed.wrapping_add(u64::from(role.id - 1) << 32)),
            leak_heap,
            unsupported,
            is_compared,
            ..Default::default()
        };
        let this = self.clone();
        let bridge = Bridge::new(role.id, move |message| this.report(message));
        let membership = Membership { role: role.clone(), bridge };
        let Exit { report, halted_at, page_state, .. } =
            page::run(event_loop, options, Peers::new(self.clone()), Some(membership));
        (self.send)(FromRenderer::Ended(Box::new(LastWord { report, halted_at, page_state })));
    }

    fn report(&self, message: FromSite) {
        if !message.parcels.iter().any(|parcel| parcel.data.shares_memory()) {
            return (self.send)(FromRenderer::Site(message));
        }
        let refusal =
            "a SharedArrayBuffer cannot be sent to another site, so its message was dropped";
        self.note(refusal);
        self.note_failure();
        (self.send)(FromRenderer::Unsupported(refusal.to_owned()));
    }

    pub fn route(self: &Arc<Self>, message: ToRenderer, relay: &mut Relay) {
        let main = &self.main;
        match message {
            ToRenderer::Site(message) => self.route_order(message, relay),
            ToRenderer::Vsync(time) => {
                let vsync = FromBrowser::Vsync { frame_time: time - Time::ZERO };
                relay.post(
                    main,
                    Spec::new(Kind::Frame),
                    PageEnd::with(|end, cx| end.deliver(cx, vsync)),
                );
            }
            ToRenderer::Answer(call, answer) => self.clients.answer(call, answer, relay),
            ToRenderer::NetworkLost => {
                let this = self.clone();
                relay.post(main, BOOKKEEPING, move |_| this.clients.lose_network());
            }
            // None of these is a task, so that they also reach a page that is stuck.
            ToRenderer::Stop(Stop::Quit) => main.quit_at(relay.time()),
            ToRenderer::Stop(Stop::Interrupt) => main.halt(Halt::Stuck),
            ToRenderer::Stop(Stop::Halt | Stop::Kill) => main.halt(Halt::Terminated),
            ToRenderer::Probe | ToRenderer::RunUntil(_) => {}
        }
    }

    fn route_order(self: &Arc<Self>, mut message: ToSite, relay: &mut Relay) {
        let is_users = matches!(message.order, Order::Input { .. } | Order::Go { .. });
        let ack = InputAck { renderer: self.clone(), number: message.number.take_if(|_| is_users) };
        ack.number.inspect(|&number| _ = self.unanswered.lock().insert(number));
        if let Order::Input { frame, input: Input::Scroll(pixels) } = message.order {
            return self.compositor.route((frame, pixels), relay, ack);
        }
        let waiting = self.clients.count_waiting(message.byte_size());
        relay.post(&self.main, spec_of(&message, relay), move |cx| {
            drop(waiting);
            page::carry_out(cx, message);
            ack.send();
        });
    }
}

/// Tells the browser's hang monitor that an action has been handled, if it waits for that.
struct InputAck {
    renderer: Arc<SiteRenderer>,
    number: Option<u64>,
}

impl InputAck {
    /// Only the first call counts.
    fn send(&self) {
        let Self { renderer, number } = self;
        if let Some(number) = number.filter(|it| renderer.unanswered.lock().remove(it)) {
            renderer.report(Report::Answered(number).into());
        }
    }
}

impl Acknowledge for InputAck {
    /// Any answer is a sign of life, so none may overtake an action that the main thread is sitting on.
    fn on_settled(&self, is_held: bool) {
        let is_first = self.renderer.unanswered.lock().first() == self.number.as_ref();
        (is_first && !is_held).then(|| self.send());
    }

    fn on_taken(&self, _: &Context, _: bool) {
        self.send();
    }
}

/// Also tells `relay` what a search should call the message.
fn spec_of(message: &ToSite, relay: &Relay) -> Spec {
    let lifecycle = |label| Spec::new(Kind::Lifecycle).label(label);
    match &message.order {
        Order::AddFrames(_) => Spec::new(Kind::Ipc).label("frames are added"),
        Order::UpdateFrame(_) => lifecycle("news of a frame"),
        Order::Detach { .. } => lifecycle("a frame is removed"),
        Order::CloseTab { .. } => lifecycle("the tab is closed"),
        Order::FirstPage { .. } => FIRST_PAGE,
        Order::Go { to, .. } => {
            relay.set_name(|| format!("the action `{to}`"));
            USERS_NAVIGATION
        }
        Order::Input { input, .. } => spec_of_input(input, relay),
        Order::Relay { purpose, .. } => match purpose {
            Purpose::PostMessage => Spec::new(Kind::Message).label("postMessage from another site"),
            Purpose::Navigate => lifecycle("another site navigates a frame"),
            Purpose::Commit => FIRST_PAGE,
            Purpose::ChildLoading => lifecycle("news of an iframe's loading"),
            Purpose::TabRequest => lifecycle("another site's request to the tab"),
        },
        Order::PortMessage(_) => Spec::new(Kind::Message).label("a port's message arrives"),
        Order::PortClosed(_) => Spec::new(Kind::Ipc).label("a port has closed in another site"),
    }
}

impl Exchange for SiteRenderer {
    fn open(&self, cx: &Context, handler: PageHandler) {
        PageEnd::install(cx, handler);
        self.compositor.attach(cx);
    }

    fn tell_browser(&self, message: ToBrowser) {
        (self.send)(FromRenderer::Page(message));
    }

    fn close_page(&self) {
        self.main.quit();
    }

    fn stored_areas(&self) -> &StorageAreas {
        &self.launch.storage
    }

    fn add_client(&self, address: Address<Delivery>) -> u64 {
        self.clients.add(address)
    }

    fn remove_client(&self, client: u64) {
        self.clients.remove(client);
    }

    fn read_blob(&self, call: Call) {
        (self.send)(FromRenderer::RoundTrip(call));
    }

    fn tell_network(&self, message: ToNetwork) -> bool {
        (self.send)(FromRenderer::Network(message));
        true
    }

    fn serve_here(&self, request: &Request) -> (Duration, Result<Response, NetworkError>) {
        let served = self.launch.server.serve(request);
        let file = served.1.as_ref().ok().and_then(|response| response.file);
        (self.send)(FromRenderer::Served(request.clone(), file));
        served
    }

    fn note(&self, text: &str) {
        self.remark(&printable(&format!("renderloop: {text}\n")));
    }

    fn note_failure(&self) {
        (self.send)(FromRenderer::Failed);
    }
}

impl Forward for SiteRenderer {
    fn print(&self, stream: Stream, bytes: &[u8]) {
        (self.send)(FromRenderer::Printed(stream, bytes.to_vec()));
    }

    fn remark(&self, text: &str) {
        (self.send)(FromRenderer::Remark(text.to_owned()));
    }
}

impl fmt::Debug for SiteRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SiteRenderer").field(&self.launch.role.site).finish()
    }
}
