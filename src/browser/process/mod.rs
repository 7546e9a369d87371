//! The browser process of a run with several renderers: its tabs, and which renderer has each frame.
//!
//! It starts one renderer for each site, passes messages between them, and outlives them. It does no I/O and has no
//! clock: each call is told the time, and leaves [`Effect`]s for the wiring to carry out.

mod frame_tree;
mod pipes;
mod renderers;
mod reports;
#[cfg(test)]
mod tests;
mod user;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::event_loop::Time;
use crate::protocol::sites::{FrameId, History, Order, RendererId, ToSite, site_name};
use frame_tree::FrameTree;
use pipes::Pipes;
use renderers::{Awaited, Renderers};
use user::User;

/// What the browser is started with.
pub(crate) struct Rules {
    pub first_url: String,
    pub hang_timeout: Option<Duration>,
    pub kills_hung: bool,
    /// How long a renderer may take over a document's last events.
    pub unload_timeout: Duration,
    /// Whether a renderer that no listener needs is still asked to quit, so that it can drain its queue.
    pub always_quits: bool,
}

/// What the wiring is to do.
#[derive(Debug)]
pub(crate) enum Effect {
    /// `generation` counts the renderers that this site has had before.
    Start {
        renderer: RendererId,
        site: String,
        generation: u32,
    },
    Send(RendererId, ToSite),
    /// The wiring answers with [`BrowserProcess::on_gone`].
    Stop(RendererId, Stop),
    /// The tab with this name has closed, and its `sessionStorage` ends.
    EndSession(String),
    /// The first page has loaded.
    Loaded,
    /// [`BrowserProcess::take_step`] is to be called then. The text names the step.
    StepDue(Time, &'static str),
    /// A `ws` action is due, with its text if it is live.
    Ws(Option<String>),
    KillNetwork,
    KillBrowser,
    Note(String),
    /// A note after which the run cannot end with 0.
    Fail(String),
    /// The same for something that Chromium would have done.
    Refuse(String),
}

/// The ways to end a renderer, the gentlest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stop {
    /// It finishes its task, and fires its documents' last events.
    Quit,
    /// Chromium's fast shutdown: it stops where it is, and says what it dropped.
    Halt,
    /// The same for one that was asked to quit, and has taken too long.
    Interrupt,
    /// It gets no last word.
    Kill,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Plans {
    /// When [`BrowserProcess::on_deadline`] is to be called.
    pub deadline: Option<Time>,
    pub expects_input: bool,
    pub is_closing: bool,
    pub has_closed: bool,
}

pub(crate) struct BrowserProcess {
    rules: Rules,
    tree: FrameTree,
    renderers: Renderers,
    pipes: Pipes,
    user: User,
    /// The last tab has closed, or all are being closed.
    is_closing: bool,
    now: Time,
    effects: Vec<Effect>,
}

impl BrowserProcess {
    pub fn new(rules: Rules, steps: &[super::Step], is_live: bool) -> Self {
        Self {
            rules,
            tree: FrameTree::default(),
            renderers: Renderers::default(),
            pipes: Pipes::default(),
            user: User::new(steps, is_live),
            is_closing: false,
            now: Time::ZERO,
            effects: Vec::new(),
        }
    }

    /// Lets the browser act at `now`, and returns what is to be done.
    pub fn act(&mut self, now: Time, action: impl FnOnce(&mut Self)) -> Vec<Effect> {
        self.now = now;
        action(self);
        std::mem::take(&mut self.effects)
    }

    /// All that the wiring must keep up with, besides the effects.
    pub fn plans(&self) -> Plans {
        Plans {
            deadline: self.renderers.next_deadline(),
            expects_input: self.user.is_expected(),
            is_closing: self.is_closing,
            has_closed: self.is_closing && self.renderers.is_empty(),
        }
    }

    fn send(&mut self, to: RendererId, message: impl Into<ToSite>) {
        self.effects.push(Effect::Send(to, message.into()));
    }

    /// Tells the renderers that keep a copy of a frame.
    fn broadcast(&mut self, frame: FrameId, except: Option<RendererId>, order: &Order) {
        for renderer in self.tree.renderers_that_know(frame) {
            if Some(renderer) != except {
                self.send(renderer, order.clone());
            }
        }
    }

    /// Makes the renderer for `site` the owner of a frame, which learns of that with `message`.
    fn give_to_site(&mut self, frame: FrameId, site: &str, message: ToSite) -> Option<RendererId> {
        let Some(renderer) = self.renderer_for(site) else {
            self.crash(frame);
            return None;
        };
        if let Some(frames) = self.tree.introduce(renderer, frame) {
            self.send(renderer, Order::AddFrames(frames));
        }
        let former = self.tree.set_owner(frame, Some(renderer));
        let adoption = Some(self.tree.history_of(frame).cloned().unwrap_or_else(History::default));
        let message = ToSite { adoption, ..message };
        // A page that hangs as it loads holds up all input.
        match self.user.waits_for_load() {
            true => self.send_and_await(renderer, message, Awaited::Input),
            false => self.send(renderer, message),
        }
        former.into_iter().for_each(|former| self.retire_if_unused(former));
        Some(renderer)
    }

    /// Takes a frame and those inside it out of the tree. The renderers hear of that as `order`.
    fn remove(&mut self, frame: FrameId, order: &Order) {
        self.give_up_loading(frame);
        let told = self.tree.renderers_that_know(frame);
        let removed = self.tree.remove(frame);
        for renderer in told {
            let mut own = removed.iter().filter(|it| it.owner == Some(renderer));
            if own.any(|it| it.info.state.hears_unload) {
                self.send_and_await(renderer, order.clone().into(), Awaited::Unload);
            } else {
                self.send(renderer, order.clone());
            }
            self.retire_if_unused(renderer);
        }
        if let Some(top) = removed.first().filter(|it| it.info.parent.is_none()) {
            self.effects.push(Effect::EndSession(top.info.tab.clone()));
        }
    }

    /// Leaves a frame without a document, as Chromium's sad tab does.
    fn crash(&mut self, frame: FrameId) {
        let former = self.tree.set_owner(frame, None);
        for child in self.tree.children_of(frame) {
            self.remove(child, &Order::Detach { frame: child });
        }
        if let Some(info) = self.tree.info(frame) {
            self.broadcast(frame, None, &Order::UpdateFrame(info.clone().into()));
        }
        self.give_up_loading(frame);
        former.into_iter().for_each(|former| self.retire_if_unused(former));
    }

    /// The user's input must not wait for a first page that will have no `load`.
    fn give_up_loading(&mut self, frame: FrameId) {
        if self.tree.info(frame).is_some_and(|it| it.parent.is_none() && it.tab.is_empty()) {
            self.on_loaded();
        }
    }
}

fn renderer_of(site: &str) -> String {
    format!("the renderer for {}", site_name(site))
}
