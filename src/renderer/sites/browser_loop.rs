//! The browser's main thread: it feeds the [`BrowserProcess`], carries out what that decides, and leads the clock.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::Sites;
use super::embedded::Embedded;
use super::linked::{Linked, PROBE_INTERVAL};
use super::messages::{FromRenderer, ToRenderer};
use crate::browser::{BrowserProcess, Effect, Plans, Stop, next_refresh};
use crate::event_loop::{
    Context, Halt, KeepAlive, Kind, Next, Policy, Scheduler, Spec, TaskId, Time, cost,
};
use crate::network;
use crate::protocol::sites::RendererId;
use crate::protocol::{Answer, ToBrowser, ToNetwork};
use crate::renderer::Cause;
use crate::renderer::clients::ANSWER;
use crate::renderer::page_end::INPUT_TO_COME;
use crate::trace::What;

/// A renderer runs for at most this long at a time, so that the browser can look at what has come from outside.
const LONGEST_RUN: Duration = Duration::from_millis(20);

const FIRST_TAB: Spec = Spec::new(Kind::Lifecycle).label("the first tab opens");
const DEADLINE: Spec = Spec::new(Kind::Timer).label("the wait for a renderer ends");
const VSYNC: Spec = Spec::new(Kind::Ipc).label("the display refreshes");
const PROBE: Spec = Spec::new(Kind::Ipc).label("is the renderer at rest?");

/// The browser, and what it has decided that has yet to be carried out.
pub(super) struct Decisions {
    pub process: BrowserProcess,
    pub effects: VecDeque<Effect>,
}

impl Decisions {
    pub fn act(&mut self, now: Time, action: impl FnOnce(&mut BrowserProcess)) -> Plans {
        self.effects.extend(self.process.act(now, action));
        self.process.plans()
    }
}

pub(super) struct BrowserLoop {
    cx: Context,
    sites: Arc<Sites>,
    renderers: BTreeMap<RendererId, Child>,
    deadline: Option<(Time, TaskId)>,
    input: Option<KeepAlive>,
    /// One for each `ws` action whose message may still be on its way.
    ws_actions: Vec<KeepAlive>,
}

enum Child {
    Linked(Linked),
    Embedded(Embedded),
}

impl BrowserLoop {
    pub fn install(cx: &Context, sites: Arc<Sites>) -> Rc<RefCell<Self>> {
        // The lines of Rust that schedule its tasks would mean nothing to a page's author.
        cx.scheduler().set_locator(|| None);
        let (renderers, deadline, input, ws_actions) = Default::default();
        let this = Self { cx: cx.clone(), sites, renderers, deadline, input, ws_actions };
        let this = Rc::new(RefCell::new(this));
        cx.set_state(this.clone());
        cx.post(FIRST_TAB, Self::task(|this| this.act(BrowserProcess::open_first_tab)));
        this
    }

    pub fn task(work: impl FnOnce(&mut Self) + Send) -> impl FnOnce(&Context) + Send {
        move |cx| {
            let this = cx.state::<RefCell<Self>>().expect("it is installed before its loop runs");
            work(&mut this.borrow_mut());
        }
    }

    pub fn act(&mut self, action: impl FnOnce(&mut BrowserProcess)) {
        let plans = self.sites.browser.lock().act(self.cx.now(), action);
        if plans.is_closing {
            self.sites.note_closing();
        }
        let sites = self.sites.clone();
        std::iter::from_fn(|| sites.browser.lock().effects.pop_front())
            .for_each(|effect| self.carry_out(effect));
        let plans = self.sites.browser.lock().process.plans();
        self.follow(plans);
    }

    fn follow(&mut self, Plans { deadline, expects_input, has_closed, .. }: Plans) {
        let cx = &self.cx;
        if self.deadline.map(|(time, _)| time) != deadline {
            self.deadline.take().map(|(_, task)| cx.cancel(task));
            let ring = Self::task(|this| {
                this.deadline = None;
                this.act(BrowserProcess::on_deadline);
            });
            self.deadline = deadline.map(|due| (due, cx.post_at(due, DEADLINE, ring)));
        }
        let held = self.input.take();
        let hold = || held.unwrap_or_else(|| cx.keep_alive_from(INPUT_TO_COME, None));
        self.input = expects_input.then(hold);
        if has_closed {
            cx.quit();
        }
    }

    fn carry_out(&mut self, effect: Effect) {
        let sites = self.sites.clone();
        match effect {
            Effect::Start { renderer, site, generation } => self.start(renderer, site, generation),
            Effect::Send(to, message) => self.send(to, ToRenderer::Site(message)),
            Effect::Stop(renderer, Stop::Kill) => self.kill(renderer),
            Effect::Stop(renderer, way) => self.send(renderer, ToRenderer::Stop(way)),
            Effect::EndSession(tab) => sites.storage.lock().end_session(&tab),
            Effect::Loaded if sites.has_ws_actions() => {
                sites.links.ask_network(network::In::PageLoaded);
            }
            Effect::Loaded => {}
            Effect::StepDue(due, label) => {
                let step = Self::task(|this| this.act(BrowserProcess::take_step));
                self.cx.post_at(due, Spec::new(Kind::Input).label(label), step);
            }
            Effect::Ws(text) => {
                let hold = || self.cx.keep_alive_from(ANSWER.label("a ws action"), None);
                self.ws_actions
                    .extend(sites.links.ask_network(network::In::WsDue(text)).then(hold));
            }
            Effect::KillNetwork => sites.links.kill_network(),
            Effect::KillBrowser => {
                sites.control.stop(Cause::BrowserLost("it was killed".to_owned()));
                Vec::from_iter(self.renderers.keys().copied())
                    .into_iter()
                    .for_each(|it| self.kill(it));
                self.cx.halt(Halt::Terminated);
            }
            Effect::Note(text) => self.say(&text),
            Effect::Fail(text) => self.fail(&text),
            Effect::Refuse(text) => {
                sites.unsupported.note(&text);
                self.fail(&text);
            }
        }
    }

    fn say(&self, text: &str) {
        self.cx.record(|| What::Mark { text: text.to_owned().into() });
        self.sites.links.note(text);
    }

    fn fail(&self, text: &str) {
        self.sites.note_failure();
        self.say(text);
    }

    fn start(&mut self, id: RendererId, site: String, generation: u32) {
        let (cx, sites) = (&self.cx, &self.sites);
        let launch = sites.launch(id, site, generation);
        let started = match sites.embeds_renderers() {
            true => Embedded::start(cx, sites, launch).map(Child::Embedded),
            false => Linked::start(cx, sites, launch).map(Child::Linked),
        };
        match started {
            Ok(child) => drop(self.renderers.insert(id, child)),
            Err(error) => self.see_off_soon(id, Some(format!("it could not be started: {error}"))),
        }
    }

    pub fn send(&mut self, to: RendererId, message: ToRenderer) {
        match self.renderers.get_mut(&to) {
            Some(Child::Linked(child)) => child.send(&self.cx, &self.sites, message),
            Some(Child::Embedded(child)) => child.send(&self.cx, message),
            None => {}
        }
    }

    /// The death shows now, and not whenever the IO thread happens to notice it.
    fn kill(&mut self, id: RendererId) {
        self.sites.note_killed(id);
        match self.renderers.get_mut(&id) {
            Some(Child::Linked(child)) => child.link.kill(),
            Some(Child::Embedded(child)) => child.send(&self.cx, ToRenderer::Stop(Stop::Kill)),
            None => return,
        }
        self.sites.wakes.lock().remove(&id);
        self.see_off_soon(id, None);
    }

    /// The browser is in the middle of acting, so this takes a task.
    fn see_off_soon(&self, id: RendererId, fault: Option<String>) {
        self.cx.post(super::inbound::GONE, Self::task(move |this| this.see_off(id, fault)));
    }

    /// Call when a renderer has ended, in whatever way. A second call does nothing.
    pub fn see_off(&mut self, id: RendererId, fault: Option<String>) {
        if let Some(Child::Linked(child)) = self.renderers.remove(&id) {
            let (pid, lanes, how) =
                (child.link.pid(), child.lanes, how_it_went(fault.as_deref()).into());
            self.cx.record(|| What::Gone { pid, lanes, how });
            child.link.close();
        }
        self.sites.forget(id);
        let news = self.sites.locks.lock().forget(id);
        self.send_lock_news(news);
        self.act(|browser| browser.on_gone(id, fault.as_deref()));
    }

    pub fn receive(&mut self, from: RendererId, message: FromRenderer) {
        match message {
            FromRenderer::Site(message) => self.act(|browser| browser.on_report(from, message)),
            FromRenderer::Page(ToBrowser::Loaded) => self.act(BrowserProcess::on_loaded),
            FromRenderer::Page(ToBrowser::NeedFrame) => {
                let refresh = next_refresh(self.cx.now());
                let vsync = Self::task(move |this| this.send(from, ToRenderer::Vsync(refresh)));
                self.cx.post_at(refresh, VSYNC, vsync);
            }
            // What a dead renderer asked for would never be released.
            FromRenderer::Page(ToBrowser::Locks(call, it))
                if self.renderers.contains_key(&from) =>
            {
                let news = self.sites.locks.lock().receive(call, it);
                self.send_lock_news(news);
            }
            FromRenderer::RoundTrip(call) => {
                self.send(from, ToRenderer::Answer(call, Answer::Ready))
            }
            FromRenderer::Network(message) => self.ask_network(from, message),
            FromRenderer::AtRest if self.linked(from).is_some_and(Linked::on_rest) => {
                let probe = Self::task(move |this| _ = this.linked(from).map(Linked::probe));
                self.cx.post_after(PROBE_INTERVAL, PROBE, probe);
            }
            _ => {}
        }
    }

    fn linked(&mut self, id: RendererId) -> Option<&mut Linked> {
        if let Child::Linked(child) = self.renderers.get_mut(&id)? { Some(child) } else { None }
    }

    fn ask_network(&mut self, from: RendererId, message: ToNetwork) {
        let call = message.call();
        if !self.sites.links.ask_network(network::In::Page(message)) {
            call.into_iter()
                .for_each(|call| self.send(from, ToRenderer::Answer(call, Answer::Lost)));
        }
    }

    pub fn settle_ws(&mut self, was_heard: bool) {
        self.ws_actions.pop();
        self.sites.links.settle_ws(was_heard);
    }

    pub fn lose_network(&mut self) {
        self.ws_actions.clear();
        let all = Vec::from_iter(self.renderers.keys().copied());
        all.into_iter().for_each(|id| self.send(id, ToRenderer::NetworkLost));
    }

    /// Once the loop has ended: halts the renderers that are left, and returns those whose last word is still to come.
    pub fn halt_all(&mut self) -> Vec<RendererId> {
        let halt = |(id, mut child)| {
            match &mut child {
                Child::Linked(child) => _ = child.link.send_untraced(ToRenderer::Stop(Stop::Halt)),
                Child::Embedded(child) => child.send(&self.cx, ToRenderer::Stop(Stop::Halt)),
            }
            id
        };
        std::mem::take(&mut self.renderers).into_iter().map(halt).collect()
    }

    /// On the virtual clock, lets each linked renderer whose time has come run. Returns when the next one's will.
    fn lead_renderers(&mut self) -> Option<Time> {
        loop {
            self.cx.handle().await_answers();
            let [(wake, id), (next_wake, _)] = self.sites.first_two_wakes();
            let now = self.cx.now();
            if wake > now || self.cx.is_quitting() {
                return Some(wake).filter(|wake| *wake != Time::NEVER);
            }
            let own = self.cx.next_activity().clamp(now, now + LONGEST_RUN);
            let limit = own.min(next_wake + cost::HOP) + cost::HOP;
            // Unless it dies, its answer puts it back.
            self.sites.wakes.lock().remove(&id);
            self.linked(id)
                .map(|child| child.link.send_untraced(ToRenderer::RunUntil(limit)).is_ok());
        }
    }
}

fn how_it_went(fault: Option<&str>) -> String {
    fault.map_or_else(|| "is gone".to_owned(), |fault| format!("is gone: {fault}"))
}

/// By priority, with time for the renderers in between.
pub(super) struct Leader(pub Rc<RefCell<BrowserLoop>>);

impl Policy for Leader {
    fn next(&mut self, scheduler: Scheduler<'_>) -> Next {
        let mut this = self.0.borrow_mut();
        let leads = this.cx.is_virtual() && !this.sites.embeds_renderers();
        let wake = leads.then(|| this.lead_renderers()).flatten();
        scheduler.next_task().map_or_else(
            || match wake {
                Some(wake) => Next::Wait(scheduler.next_due().into_iter().chain([wake]).min()),
                None => scheduler.idle(),
            },
            Next::Run,
        )
    }
}
