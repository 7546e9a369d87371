//! The network peer: it answers requests from its [`FileServer`], and plays the server of every WebSocket.

mod file_server;
mod route;
mod site;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use crate::browser::{Action, Step, lines_of};
use crate::event_loop::Time;
use crate::ipc::{Peer, PeerLink};
use crate::protocol::sites::RendererId;
use crate::protocol::{Answer, Call, NetworkError, Receipt, Request, ToNetwork, USUAL_LATENCY};
pub(crate) use file_server::FileServer;
pub use file_server::SiteError;
use route::suggest_route;
pub use route::{Route, RouteError};
pub use site::{OriginError, Site};

/// How much may be on its way at once. Chromium too fails requests when it runs short.
const MAX_UNDER_WAY_BYTES: usize = 1 << 30;

/// What the renderer sends.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum In {
    Page(ToNetwork),
    /// The times of the `ws` actions count from now.
    PageLoaded,
    /// Asks for [`Out::WsSent`] about the next of those actions, or about this live message, which is sent first.
    WsDue(Option<String>),
    /// Its sockets are closed.
    RendererGone(RendererId),
    /// Asks for [`Out::Flushed`].
    Flush,
}

/// What the peer sends.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Out {
    Answer(Call, Answer),
    /// Follows the copies of a `ws` action's message, and says whether there were any.
    WsSent {
        was_heard: bool,
    },
    Receipt(Receipt),
    /// Everything before the `Flush` has been handled.
    Flushed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Network {
    pub server: FileServer,
    /// Beacons always get one.
    gives_receipts: bool,
    /// Whether `ws` actions may come. If so, every socket finds a server.
    has_socket_server: bool,
    /// The `ws` actions that are still to be asked about. The peer sends them by itself, so that they arrive on time
    /// even while the page is busy.
    messages: VecDeque<(Duration, String)>,
    loaded: Option<Time>,
    /// When each socket is open.
    sockets: BTreeMap<Call, Range<Time>>,
    /// The sizes of the responses that have yet to arrive, and their sum.
    under_way: BTreeMap<(Time, Call), usize>,
    under_way_bytes: usize,
}

impl Network {
    pub fn new(server: FileServer, steps: &[Step], is_live: bool, gives_receipts: bool) -> Self {
        let message = |step: &Step| match &step.action {
            Action::Ws(text) => Some((step.at, text.clone())),
            _ => None,
        };
        let messages: VecDeque<_> = steps.iter().filter_map(message).collect();
        let has_socket_server = is_live || !messages.is_empty();
        Self {
            server,
            gives_receipts,
            has_socket_server,
            messages,
            loaded: None,
            sockets: BTreeMap::new(),
            under_way: BTreeMap::new(),
            under_way_bytes: 0,
        }
    }

    /// Keeps up with a message that the running peer gets at `now`, so as to take its place if it dies.
    pub fn stand_by(&mut self, message: &In, now: Time) {
        match message {
            In::PageLoaded => self.loaded = Some(now),
            In::WsDue(None) => drop(self.messages.pop_front()),
            _ => {}
        }
    }

    fn on_page_message(&mut self, message: ToNetwork, link: &mut PeerLink<Out>) {
        match message {
            ToNetwork::Fetch(call, request) => {
                let (arrival, answer) = self.fetch(call, &request, link.now());
                link.send_at(arrival, Out::Answer(call, answer));
                self.acknowledge(Receipt::Request(request), link);
            }
            ToNetwork::Beacon(request) => self.acknowledge(Receipt::Beacon(request), link),
            ToNetwork::OpenSocket(call, url) => self.open_socket(call, url, link),
            ToNetwork::SendOnSocket(_, data) => {
                self.acknowledge(Receipt::SocketMessage(data), link)
            }
            ToNetwork::CloseSocket(call) => self.close_socket(call, link),
        }
    }

    fn fetch(&mut self, call: Call, request: &Request, now: Time) -> (Time, Answer) {
        while let Some(arrived) = self.under_way.first_entry().filter(|it| it.key().0 <= now) {
            self.under_way_bytes -= arrived.remove();
        }
        if self.under_way_bytes > MAX_UNDER_WAY_BYTES {
            let limit = ByteSize(MAX_UNDER_WAY_BYTES as u64);
            let why = format!("more than {limit} of responses is on its way, which is the limit");
            return (now + USUAL_LATENCY, Answer::Failed(NetworkError::refusal(&request.url, why)));
        }
        let (latency, answer) = self.server.serve(request);
        if let Ok(response) = &answer {
            self.under_way.insert((now + latency, call), response.body.len());
            self.under_way_bytes += response.body.len();
        }
        (now + latency, answer.map_or_else(Answer::Failed, Answer::Response))
    }

    fn acknowledge(&self, receipt: Receipt, link: &mut PeerLink<Out>) {
        if self.gives_receipts || matches!(receipt, Receipt::Beacon(_)) {
            let _ = link.send(Out::Receipt(receipt));
        }
    }

    fn open_socket(&mut self, call: Call, url: String, link: &mut PeerLink<Out>) {
        let (latency, greeting) = self.handshake(url);
        let time = link.now() + latency;
        let is_accepted = greeting.is_ok();
        link.send_at(
            time,
            Out::Answer(call, greeting.map_or_else(Answer::Failed, Answer::SocketOpened)),
        );
        if is_accepted {
            self.sockets.insert(call, time..Time::NEVER);
            self.send_messages(call, link);
        }
    }

    /// A routed socket's server begins by sending the lines of its file.
    fn handshake(&self, url: String) -> (Duration, Result<Vec<String>, NetworkError>) {
        if !self.server.has_route(&url) {
            let route = suggest_route(&url);
            let hint = format!("no server is there; give it `ws` actions with --input, or {route}");
            let greeting = self
                .has_socket_server
                .then(Vec::new)
                .ok_or_else(|| NetworkError::refusal(&url, hint));
            return (USUAL_LATENCY, greeting);
        }
        let request = Request::get(url);
        let (latency, answer) = self.server.serve(&request);
        let greeting = answer.and_then(|response| match response.is_ok() {
            true => Ok(lines_of(&response.text()).map(str::to_owned).collect()),
            false => Err(NetworkError::new(
                &request.url,
                format!("its route has the status {}", response.status),
            )),
        });
        (latency, greeting)
    }

    fn close_socket(&mut self, call: Call, link: &mut PeerLink<Out>) {
        if self.messages.is_empty() {
            self.sockets.remove(&call);
        } else if let Some(open) = self.sockets.get_mut(&call) {
            open.end = link.now();
        }
        link.send_at(link.now() + USUAL_LATENCY, Out::Answer(call, Answer::SocketClosed));
    }

    /// Schedules the `ws` actions for one socket. Should it close first, the page ignores the rest.
    fn send_messages(&self, call: Call, link: &mut PeerLink<Out>) {
        let Some(loaded) = self.loaded else { return };
        for (at, text) in
            self.messages.iter().filter(|(at, _)| self.sockets[&call].contains(&(loaded + *at)))
        {
            link.send_at(loaded + *at, Out::Answer(call, Answer::SocketMessage(text.clone())));
        }
    }

    fn settle_message(&mut self, live_text: Option<String>, link: &mut PeerLink<Out>) {
        let scheduled = live_text.is_none().then(|| self.messages.pop_front()).flatten();
        let time = scheduled.zip(self.loaded).map_or(link.now(), |((at, _), loaded)| loaded + at);
        let hearers: Vec<_> =
            self.sockets.iter().filter(|(_, open)| open.contains(&time)).collect();
        for ((call, _), text) in hearers.iter().zip(live_text.iter().cycle()) {
            link.send_at(time, Out::Answer(**call, Answer::SocketMessage(text.clone())));
        }
        link.send_at(time, Out::WsSent { was_heard: !hearers.is_empty() });
    }
}

impl Peer for Network {
    const NAME: &'static str = "network";
    type In = In;
    type Out = Out;

    fn receive(&mut self, message: In, link: &mut PeerLink<Out>) {
        match message {
            In::Page(message) => self.on_page_message(message, link),
            In::PageLoaded => {
                self.loaded = Some(link.now());
                self.sockets.keys().for_each(|call| self.send_messages(*call, link));
            }
            In::WsDue(live_text) => self.settle_message(live_text, link),
            In::RendererGone(gone) => self.sockets.retain(|call, _| call.renderer() != gone),
            In::Flush => drop(link.send(Out::Flushed)),
        }
    }
}
