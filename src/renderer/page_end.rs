//! What a page's loop keeps for the tasks that come from the browser.

use std::cell::RefCell;
use std::rc::Rc;

use crate::event_loop::{Context, KeepAlive, Kind, Priority, Spec};
use crate::ipc::Relay;
use crate::page::peers::PageHandler;
use crate::protocol::{FromBrowser, Input};
use crate::run::ProgramKind;

/// The renderer's own business, which no script can see.
pub(super) const BOOKKEEPING: Spec = Spec::new(Kind::Ipc).priority(Priority::Control);
pub(super) const INPUT_TO_COME: Spec = Spec::new(Kind::Ipc).label("input that is still to come");
pub(super) const FIRST_PAGE: Spec = Spec::new(Kind::Parse).label("navigation");
pub(super) const USERS_NAVIGATION: Spec = Spec::new(Kind::Lifecycle).label("the user's navigation");

pub(super) struct PageEnd {
    handler: PageHandler,
    pub navigation: RefCell<Option<KeepAlive>>,
    pub input: RefCell<Option<KeepAlive>>,
    /// One for each `ws` action whose message may still be on its way.
    pub ws_actions: RefCell<Vec<KeepAlive>>,
}

impl PageEnd {
    pub fn install(cx: &Context, handler: PageHandler) -> Rc<Self> {
        let (navigation, input, ws_actions) = Default::default();
        let end = Rc::new(Self { handler, navigation, input, ws_actions });
        cx.set_state(end.clone());
        end
    }

    pub fn with(work: impl FnOnce(&Self, &Context) + Send) -> impl FnOnce(&Context) + Send {
        move |cx| work(&cx.state().expect("the host connects before it runs its loop"), cx)
    }

    pub fn deliver(&self, cx: &Context, message: FromBrowser) {
        self.navigation.take();
        (self.handler)(cx, message);
    }
}

/// Also tells `relay` what a search should call the message.
pub(super) fn spec_of(message: &FromBrowser, relay: &Relay) -> Spec {
    match message {
        FromBrowser::Navigate(to) if to.program.kind == ProgramKind::Page => FIRST_PAGE,
        FromBrowser::Navigate(_) => Spec::new(Kind::Script),
        FromBrowser::Input(input) => spec_of_input(input, relay),
        FromBrowser::Go(to) => {
            relay.set_name(|| format!("the action `{to}`"));
            USERS_NAVIGATION
        }
        FromBrowser::Vsync { .. } => Spec::new(Kind::Frame),
        FromBrowser::Visibility { .. } => Spec::new(Kind::Lifecycle).label("visibility change"),
    }
}

pub(super) fn spec_of_input(input: &Input, relay: &Relay) -> Spec {
    relay.set_name(|| match input {
        Input::Click(selector) => format!("the click on {selector}"),
        Input::Move(selector) => format!("the mouse's move to {selector}"),
        Input::Key(key) => format!("the key {key}"),
        Input::Scroll(_) => "the scroll".to_owned(),
    });
    let label = match input {
        Input::Click(_) => "click",
        Input::Move(_) => "mouse move",
        Input::Key(_) => "key press",
        Input::Scroll(_) => "scroll",
    };
    Spec::new(Kind::Input).priority(Priority::Highest).label(label)
}
