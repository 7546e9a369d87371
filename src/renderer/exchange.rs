//! What a page's loops may ask of its peers.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use super::page::Page;
use super::routing::PageEnd;
use crate::browser;
use crate::event_loop::{Address, Context};
use crate::network;
use crate::page::peers::{Delivery, Exchange, PageHandler};
use crate::protocol::Receipt;
use crate::protocol::{Call, JsString, NetworkError, Request, Response, ToBrowser, ToNetwork};
use crate::script::printable;

/// The loops that make calls.
#[derive(Default)]
pub(super) struct Clients {
    pub addresses: BTreeMap<u32, Address<Delivery>>,
    added: u32,
}

impl Exchange for Page {
    fn open(&self, cx: &Context, handler: PageHandler) {
        PageEnd::install(cx, handler, self.has_input);
    }

    fn tell_browser(&self, message: ToBrowser) {
        match message {
            ToBrowser::Storage(change) => self.storage.write(change, self.browser.get()),
            ToBrowser::Loaded if !self.has_input => {}
            ToBrowser::Loaded if self.has_ws_actions => {
                self.ask_network(network::In::PageLoaded);
                self.tell(browser::In::Page(message));
            }
            _ => self.tell(browser::In::Page(message)),
        }
    }

    fn close_page(&self) {
        self.control.close_at(self.control.main.now());
    }

    fn stored_items(&self) -> Vec<(JsString, JsString)> {
        self.storage.items.clone()
    }

    fn add_client(&self, address: Address<Delivery>) -> u32 {
        let clients = &mut *self.clients.lock();
        clients.added += 1;
        clients.addresses.insert(clients.added, address);
        clients.added
    }

    fn remove_client(&self, client: u32) {
        self.clients.lock().addresses.remove(&client);
    }

    fn read_blob(&self, call: Call) {
        self.tell(browser::In::ReadBlob(call));
    }

    fn tell_network(&self, message: ToNetwork) -> bool {
        self.ask_network(network::In::Page(message))
    }

    fn serve_here(&self, request: &Request) -> Option<(Duration, Result<Response, NetworkError>)> {
        let served = (!self.network_is_lost.load(SeqCst))
            .then(|| self.network_peer.server.serve(request))?;
        served.1.iter().for_each(|response| self.note_use(response));
        self.file(Receipt::Request(request.clone()));
        Some(served)
    }

    fn note(&self, text: &str) {
        self.output.remark(&printable(&format!("renderloop: {text}\n")));
    }
}
