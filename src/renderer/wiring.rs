//! The two ways in which a page is wired up. Which one a run gets is known from its options.

use std::sync::Arc;
use std::time::Duration;

use super::control::Control;
use super::lone::Page;
use super::sites::{RendererPeer, Sites};
use super::{Options, StartError};
use crate::browser::{self, Browser, Step};
use crate::event_loop::EventLoop;
use crate::ipc::{LinkReport, PeerEntry};
use crate::network::Network;
use crate::page::peers::Peers;
use crate::protocol::Receipt;
use crate::run::{Exit, Settings};
use crate::script::Unsupported;

/// A page's peers. A program that asks for [`Placement::Process`](crate::ipc::Placement::Process) gives them to
/// [`serve_if_child`](crate::ipc::serve_if_child), first in `main`.
pub const PEERS: &[PeerEntry] =
    &[PeerEntry::of::<Browser>(), PeerEntry::of::<Network>(), PeerEntry::of::<RendererPeer>()];

#[derive(Clone)]
pub(super) enum Wiring {
    /// The main loop is the only renderer's.
    Lone(Arc<Page>),
    /// The main loop is the browser's, which starts a renderer for each site.
    Sites(Arc<Sites>),
}

/// What is known once the peers have stopped.
#[derive(Default)]
pub(super) struct Remains {
    pub receipts: Vec<Receipt>,
    /// Only a browser that owns its renderers gives these.
    pub links: Vec<LinkReport>,
}

/// Stops the peers when it is dropped.
pub(super) struct WiringOwner(pub Wiring, pub Arc<Control>);

impl Drop for WiringOwner {
    fn drop(&mut self) {
        match &self.0 {
            Wiring::Lone(page) => page.stop_peers(self.1.peers_patience()),
            Wiring::Sites(sites) => drop(sites.stop_peers()),
        }
    }
}

impl Wiring {
    pub fn start(
        control: Arc<Control>,
        options: &Options,
        unsupported: Unsupported,
    ) -> Result<Self, StartError> {
        match options.has_browser_process() {
            false => Page::start(control, options).map(Self::Lone),
            true => Sites::start(control, options, unsupported).map(Self::Sites),
        }
    }

    pub fn run(self, event_loop: EventLoop, settings: &Settings) -> Exit {
        match self {
            Self::Lone(page) => {
                crate::page::run(event_loop, settings.engine_options(), Peers::new(page), None)
            }
            Self::Sites(sites) => sites.run(event_loop),
        }
    }

    /// What the supervising thread has to do for the hang monitor, if anything.
    pub fn hang_check(&self, options: &Options) -> Option<impl Fn() + use<>> {
        let Self::Lone(page) = self.clone() else { return None };
        (options.live_input || !options.input.is_empty()).then_some(move || page.check_for_hang())
    }

    pub fn perform(&self, step: Step) {
        match self {
            Self::Lone(page) => page.tell(browser::In::Perform(step)),
            Self::Sites(sites) => sites.tell_browser(move |browser| browser.add_step(step)),
        }
    }

    pub fn end_input(&self) {
        match self {
            Self::Lone(page) => page.tell(browser::In::EndInput),
            Self::Sites(sites) => sites.tell_browser(browser::BrowserProcess::end_input),
        }
    }

    pub fn pids(&self) -> Vec<(&'static str, u32)> {
        match self {
            Self::Lone(page) => page.pids(),
            Self::Sites(sites) => sites.pids(),
        }
    }

    /// Lets the peers finish, and stops them.
    pub fn shut_down(&self, time_left: Duration) -> Remains {
        match self {
            Self::Lone(page) => Remains { receipts: page.shut_down(time_left), links: Vec::new() },
            Self::Sites(sites) => sites.shut_down(),
        }
    }

    pub fn is_unsaved(&self) -> bool {
        match self {
            Self::Lone(page) => page.is_unsaved(),
            Self::Sites(sites) => sites.is_unsaved(),
        }
    }
}
