//! What a lone renderer's loops may ask of its peers.

use std::time::Duration;

use super::Page;
use crate::browser;
use crate::event_loop::{Address, Context, Kind, Spec};
use crate::network;
use crate::page::peers::{Delivery, Exchange, PageHandler};
use crate::protocol::{
    Call, NetworkError, Receipt, Request, Response, StorageAreas, ToBrowser, ToNetwork,
};
use crate::renderer::page_end::{INPUT_TO_COME, PageEnd};

impl Exchange for Page {
    fn open(&self, cx: &Context, handler: PageHandler) {
        let end = PageEnd::install(cx, handler);
        let navigation = Spec::new(Kind::Ipc).label("the navigation");
        end.navigation.replace(Some(cx.keep_alive_from(navigation, None)));
        end.input.replace(self.has_input.then(|| cx.keep_alive_from(INPUT_TO_COME, None)));
        self.has_input.then(|| self.compositor.attach(cx));
    }

    fn tell_browser(&self, message: ToBrowser) {
        match message {
            ToBrowser::Storage(area, change) => {
                self.storage.write(area, change, self.browser.get())
            }
            ToBrowser::Loaded if !self.has_input => {}
            ToBrowser::Loaded if self.has_ws_actions => {
                self.links.ask_network(network::In::PageLoaded);
                self.tell(browser::In::Page(message));
            }
            _ => self.tell(browser::In::Page(message)),
        }
    }

    fn close_page(&self) {
        self.control.close_at(self.control.main.now());
    }

    fn stored_areas(&self) -> &StorageAreas {
        &self.storage.areas
    }

    fn add_client(&self, address: Address<Delivery>) -> u64 {
        self.clients.add(address)
    }

    fn remove_client(&self, client: u64) {
        self.clients.remove(client);
    }

    fn read_blob(&self, call: Call) {
        self.tell(browser::In::ReadBlob(call));
    }

    fn tell_network(&self, message: ToNetwork) -> bool {
        self.links.ask_network(network::In::Page(message))
    }

    fn serve_here(&self, request: &Request) -> (Duration, Result<Response, NetworkError>) {
        let served = self.links.server.serve(request);
        served.1.iter().for_each(|response| self.note_use(response));
        self.links.file(Receipt::Request(request.clone()));
        served
    }

    fn note(&self, text: &str) {
        self.links.note(text);
    }
}
