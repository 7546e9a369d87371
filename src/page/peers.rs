//! A page's way to its peers. The renderer stands behind it.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use crate::event_loop::{Address, Context};
use crate::protocol::{
    Answer, Call, FromBrowser, NetworkError, Request, Response, StorageAreas, ToBrowser, ToNetwork,
};

pub(crate) type PageHandler = Box<dyn Fn(&Context, FromBrowser)>;

/// What the IO thread hands to a loop that makes calls.
pub(crate) enum Delivery {
    Answer(u32, Answer),
    /// Nothing more will come from the network peer.
    NetworkLost,
}

/// Carries messages between the loops of one page and its peers. Nothing here waits for a peer.
pub(crate) trait Exchange: Send + Sync {
    /// A lone renderer's loop is kept alive until the navigation and the last input have reached `handler`.
    fn open(&self, cx: &Context, handler: PageHandler);
    fn tell_browser(&self, message: ToBrowser);
    /// Quits the page's loop, at the page's own wish.
    fn close_page(&self);
    /// What the storage held when the renderer started.
    fn stored_areas(&self) -> &StorageAreas;

    /// Gives a loop the number by which its calls are answered.
    fn add_client(&self, address: Address<Delivery>) -> u64;
    fn remove_client(&self, client: u64);
    /// Asks the browser peer for an [`Answer::Ready`].
    fn read_blob(&self, call: Call);
    /// Starts the network peer if need be. Returns `false` if it is dead, or refuses the message.
    fn tell_network(&self, message: ToNetwork) -> bool;
    /// What the network peer would answer and how long it would take, found on this thread.
    fn serve_here(&self, request: &Request) -> (Duration, Result<Response, NetworkError>);

    /// Tells the user something on stderr.
    fn note(&self, text: &str);
    /// Hears of the first error that nothing handled.
    fn note_failure(&self) {}
}

/// What the page's loop and its workers share: the peers, the page's `blob:` URLs, and its connections.
#[derive(Clone)]
pub(crate) struct Peers {
    exchange: Arc<dyn Exchange>,
    pub(super) blobs: Arc<super::net::BlobUrls>,
    pub(super) connections: Arc<super::net::Connections>,
}

/// The page's end of its link to the browser peer.
#[derive(Clone)]
pub(crate) struct BrowserLink(Arc<dyn Exchange>);

impl Peers {
    pub fn new(exchange: Arc<dyn Exchange>) -> Self {
        Self { exchange, blobs: Arc::default(), connections: Arc::default() }
    }

    /// Has `handler` called, in a task on this loop, with each message from the browser peer.
    pub fn connect(
        &self,
        cx: &Context,
        handler: impl Fn(&Context, FromBrowser) + 'static,
    ) -> BrowserLink {
        self.exchange.open(cx, Box::new(handler));
        BrowserLink(self.exchange.clone())
    }
}

impl Deref for Peers {
    type Target = Arc<dyn Exchange>;

    fn deref(&self) -> &Self::Target {
        &self.exchange
    }
}

impl BrowserLink {
    pub fn send(&self, message: ToBrowser) {
        self.0.tell_browser(message);
    }
}
