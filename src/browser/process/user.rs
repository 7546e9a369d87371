//! The user at the browser: the steps of the input, and the tab that they go to.

use std::collections::VecDeque;

use url::Url;

use super::renderers::Awaited;
use super::{BrowserProcess, Effect, renderer_of};
use crate::browser::{Action, Step};
use crate::event_loop::Time;
use crate::protocol::sites::{FrameId, FrameInfo, FrameState, Order, site_of};
use crate::protocol::{Destination, Input};

/// How many tabs and pop-ups may be open at once.
const MAX_TABS: usize = 2000;

pub(super) struct User {
    /// Each with whether it came live.
    waiting: VecDeque<(Step, bool)>,
    /// When the first page loaded.
    loaded: Option<Time>,
    /// When the last of the steps so far is due.
    latest: Time,
    /// More steps may come.
    is_live: bool,
    current_tab: FrameId,
    /// How many tabs the user has opened.
    opened: u64,
}

impl User {
    pub fn new(steps: &[Step], is_live: bool) -> Self {
        let waiting = steps.iter().map(|step| (step.clone(), false)).collect();
        Self { waiting, loaded: None, latest: Time::ZERO, is_live, current_tab: 0, opened: 0 }
    }

    pub fn is_expected(&self) -> bool {
        self.is_live || !self.waiting.is_empty()
    }

    pub fn waits_for_load(&self) -> bool {
        self.loaded.is_none() && !self.waiting.is_empty()
    }

    pub fn leave(&mut self) {
        (self.waiting, self.is_live) = (VecDeque::new(), false);
    }
}

fn deed(action: &Action) -> &'static str {
    match action {
        Action::Input(Input::Click(_)) => "the user clicks",
        Action::Input(Input::Move(_)) => "the user moves the mouse",
        Action::Input(Input::Scroll(_)) => "the user scrolls",
        Action::Input(Input::Key(_)) | Action::Type(_) => "the user types",
        Action::Go(Destination::Reload) => "the user reloads",
        Action::Go(_) => "the user navigates",
        Action::Hide => "the user hides the tab",
        Action::Show => "the user shows the tab",
        Action::Close => "the user closes the tab",
        Action::Open(_) => "the user opens a tab",
        Action::Tab(_) => "the user turns to a tab",
        Action::Ws(_) => "the server sends a message",
        Action::KillRenderer => "a renderer is killed",
        Action::KillNetwork => "the network peer is killed",
        Action::KillBrowser => "the browser is killed",
    }
}

/// The schedule.
impl BrowserProcess {
    pub fn open_first_tab(&mut self) {
        self.open_tab(self.rules.first_url.clone(), |frame| Order::FirstPage { frame });
    }

    pub fn on_loaded(&mut self) {
        if self.user.loaded.is_none() {
            self.user.loaded = Some(self.now);
            self.effects.push(Effect::Loaded);
            (0..self.user.waiting.len()).for_each(|index| self.schedule_step(index));
        }
    }

    pub fn add_step(&mut self, step: Step) {
        if !self.is_closing {
            self.user.waiting.push_back((step, true));
            self.schedule_step(self.user.waiting.len() - 1);
        }
    }

    /// A live step never overtakes an earlier one.
    fn schedule_step(&mut self, index: usize) {
        let User { waiting, loaded: Some(loaded), latest, .. } = &mut self.user else { return };
        let Step { at, action } = &waiting[index].0;
        *latest = (*loaded + *at).max(*latest);
        self.effects.push(Effect::StepDue(*latest, deed(action)));
    }

    pub fn end_input(&mut self) {
        self.user.is_live = false;
    }

    pub fn take_step(&mut self) {
        let Some((Step { action, .. }, is_live)) = self.user.waiting.pop_front() else { return };
        let tab = self.user.current_tab;
        match action {
            Action::Input(input) => self.send_input(tab, input),
            Action::Type(text) => {
                text.chars().for_each(|key| self.send_input(tab, Input::Key(key.into())));
            }
            Action::Go(to) => self.go(tab, to),
            Action::Hide => self.set_hidden(tab, true),
            Action::Show => self.set_hidden(tab, false),
            Action::Close => self.close_tab(tab, &Order::CloseTab { frame: tab }),
            Action::Open(address) => self.open_address(&address),
            Action::Tab(number) => self.turn_to_nth(number),
            Action::Ws(text) => self.effects.push(Effect::Ws(is_live.then_some(text))),
            Action::KillRenderer => self.kill_renderer_of(tab),
            Action::KillNetwork => self.effects.push(Effect::KillNetwork),
            Action::KillBrowser => self.effects.push(Effect::KillBrowser),
        }
    }
}

/// Tabs.
impl BrowserProcess {
    pub(super) fn has_room_for_a_tab(&mut self) -> bool {
        let has_room = self.tree.tabs().len() < MAX_TABS;
        let refusal =
            || format!("at most {MAX_TABS} tabs can be open at once, so one was not opened");
        self.effects.extend((!has_room).then(|| Effect::Refuse(refusal())));
        has_room
    }

    fn open_address(&mut self, address: &str) {
        match self.resolve(address) {
            Some(url) => {
                let to = Destination::Url(url.clone());
                self.open_tab(url, |frame| Order::Go { frame, to });
            }
            None => self.fail_step(&format!("open {address}"), "that is not a URL"),
        }
    }

    fn resolve(&self, address: &str) -> Option<String> {
        Url::parse(&self.rules.first_url).ok()?.join(address).ok().map(String::from)
    }

    /// A URL with no site of its own, such as `about:blank`, goes to the first page's renderer.
    fn site_for(&self, url: &str) -> String {
        site_of(url).or_else(|| site_of(&self.rules.first_url)).unwrap_or_default()
    }

    fn open_tab(&mut self, url: String, order: impl FnOnce(FrameId) -> Order) {
        if !self.has_room_for_a_tab() {
            return;
        }
        self.set_hidden(self.user.current_tab, true);
        self.user.opened += 1;
        let (id, site) = (self.user.opened, self.site_for(&url));
        let tab = if id == 1 { String::new() } else { format!("tab {id}") };
        let state = FrameState { url, origin: "null".to_owned(), ..FrameState::default() };
        self.tree.add(FrameInfo { id, tab, group: id, state, ..FrameInfo::default() }, None);
        self.user.current_tab = id;
        self.give_to_site(id, &site, order(id).into());
    }

    fn turn_to_nth(&mut self, number: usize) {
        let tabs = self.tree.tabs();
        match number.checked_sub(1).and_then(|index| tabs.get(index)) {
            Some(&tab) => self.turn_to(tab),
            None if tabs.len() == 1 => self.fail_step(&format!("tab {number}"), "one tab is open"),
            None => {
                let problem = format!("{} tabs are open", tabs.len());
                self.fail_step(&format!("tab {number}"), &problem);
            }
        }
    }

    fn turn_to(&mut self, tab: FrameId) {
        let former = std::mem::replace(&mut self.user.current_tab, tab);
        self.set_hidden(former, former != tab);
        self.set_hidden(tab, false);
    }

    fn set_hidden(&mut self, tab: FrameId, is_hidden: bool) {
        if let Some(info) = self.tree.info_mut(tab).filter(|info| info.is_hidden != is_hidden) {
            info.is_hidden = is_hidden;
            let update = Order::UpdateFrame(info.clone().into());
            self.broadcast(tab, None, &update);
        }
    }

    /// The tab to its right takes its place, or else the one to its left. The browser ends with its last tab.
    pub(super) fn close_tab(&mut self, tab: FrameId, order: &Order) {
        let tabs = self.tree.tabs();
        let after = tabs.iter().skip_while(|it| **it != tab).nth(1);
        let Some(&neighbour) = after.or(tabs.iter().rev().nth(1)) else { return self.close() };
        self.remove(tab, order);
        if self.user.current_tab == tab {
            self.turn_to(neighbour);
        }
    }
}

/// What is done to the current tab.
impl BrowserProcess {
    fn send_input(&mut self, frame: FrameId, input: Input) {
        match self.tree.owner_of(frame) {
            Some(to) => {
                self.send_and_await(to, Order::Input { frame, input }.into(), Awaited::Input)
            }
            None => self.effects.push(Effect::Note("input to a crashed tab was dropped".into())),
        }
    }

    /// A crashed tab gets a new renderer.
    fn go(&mut self, frame: FrameId, to: Destination) {
        let url = match &to {
            Destination::Url(address) => self.resolve(address),
            _ => self.tree.info(frame).map(|info| info.state.url.clone()),
        };
        let message = Order::Go { frame, to }.into();
        match self.tree.owner_of(frame) {
            Some(owner) => self.send_and_await(owner, message, Awaited::Input),
            None => _ = self.give_to_site(frame, &self.site_for(&url.unwrap_or_default()), message),
        }
    }

    /// The user sends each tab that they have opened to `to`, and does nothing more.
    #[cfg(feature = "lab")]
    pub fn leave_pages(&mut self, to: &Destination) {
        self.user.leave();
        let opened = self.tree.tabs().iter().copied().filter(|tab| *tab <= self.user.opened);
        Vec::from_iter(opened).into_iter().for_each(|tab| self.go(tab, to.clone()));
    }

    fn kill_renderer_of(&mut self, tab: FrameId) {
        let Some(renderer) = self.tree.owner_of(tab) else {
            return self.fail_step("kill renderer", "the tab has already crashed");
        };
        let name = renderer_of(self.renderers.site_of(renderer).unwrap_or_default());
        self.effects.push(Effect::Note(format!("{name} died (it was killed)")));
        self.kill(renderer);
    }

    fn fail_step(&mut self, step: &str, problem: &str) {
        self.effects.push(Effect::Fail(format!("input `{step}`: {problem}")));
    }
}
