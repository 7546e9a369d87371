//! The lives of the renderers: starting one for a site, watching that it answers, and ending it.

use std::collections::BTreeMap;
use std::time::Duration;

use humantime::format_duration;

use super::{BrowserProcess, Effect, Stop, renderer_of};
use crate::browser::HangMonitor;
use crate::event_loop::Time;
use crate::protocol::sites::{RendererId, ToSite};

/// How many sites may have a renderer at once.
const MAX_RENDERERS: usize = 250;
/// How long a renderer gets beyond its own bounds, before the next way to stop it is tried.
const STOPPING_MARGIN: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Renderers {
    all: BTreeMap<RendererId, Host>,
    /// Each site's latest renderer, and how many it has had.
    of_site: BTreeMap<String, (RendererId, u32)>,
    last_id: RendererId,
    last_number: u64,
}

/// The browser's side of one renderer.
struct Host {
    site: String,
    hang_monitor: HangMonitor,
    /// By when each order that unloads a document is to be answered.
    unloading: BTreeMap<u64, Time>,
    /// Once it has been told to stop: when to try which way next.
    stopping: Option<(Time, Stop)>,
}

#[derive(Clone, Copy)]
pub(super) enum Awaited {
    Input,
    Unload,
}

impl Renderers {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether it exists, and has not been told to stop.
    pub fn is_live(&self, renderer: RendererId) -> bool {
        self.all.get(&renderer).is_some_and(|host| host.stopping.is_none())
    }

    pub fn next_deadline(&self) -> Option<Time> {
        self.all.values().filter_map(Host::deadline).min()
    }

    pub fn site_of(&self, renderer: RendererId) -> Option<&str> {
        self.all.get(&renderer).map(|host| &*host.site)
    }
}

impl Host {
    fn deadline(&self) -> Option<Time> {
        let earliest = match self.stopping {
            Some((time, _)) => Some(time),
            None => self.unloading.values().copied().chain(self.hang_monitor.deadline()).min(),
        };
        earliest.filter(|time| *time != Time::NEVER)
    }
}

impl BrowserProcess {
    /// Starts one if need be, unless there are too many.
    pub(super) fn renderer_for(&mut self, site: &str) -> Option<RendererId> {
        let (latest, generation) = self.renderers.of_site.get(site).copied().unwrap_or_default();
        if self.renderers.is_live(latest) {
            return Some(latest);
        }
        if self.renderers.all.len() >= MAX_RENDERERS {
            let limit = format!("at most {MAX_RENDERERS} sites can be open at once");
            self.effects.push(Effect::Refuse(format!("{limit}, so {site} was not loaded")));
            return None;
        }
        self.renderers.last_id += 1;
        let (renderer, site) = (self.renderers.last_id, site.to_owned());
        let hang_monitor = HangMonitor::new(self.rules.hang_timeout);
        let host =
            Host { site: site.clone(), hang_monitor, unloading: BTreeMap::new(), stopping: None };
        self.renderers.all.insert(renderer, host);
        self.renderers.of_site.insert(site.clone(), (renderer, generation + 1));
        self.effects.push(Effect::Start { renderer, site, generation });
        Some(renderer)
    }

    pub(super) fn send_and_await(&mut self, to: RendererId, message: ToSite, awaited: Awaited) {
        let Some(host) = self.renderers.all.get_mut(&to) else { return };
        self.renderers.last_number += 1;
        let number = self.renderers.last_number;
        match awaited {
            Awaited::Input => host.hang_monitor.expect(self.now),
            Awaited::Unload => {
                host.unloading.insert(number, self.now + self.rules.unload_timeout);
            }
        }
        self.send(to, ToSite { number: Some(number), ..message });
    }

    pub(super) fn on_answer(&mut self, renderer: RendererId, number: u64) {
        let Some(host) = self.renderers.all.get_mut(&renderer) else { return };
        if host.unloading.remove(&number).is_some() {
            self.retire_if_unused(renderer);
        } else {
            self.watch(renderer, false);
        }
    }

    /// Tells the hang monitor that something is awaited from a renderer, or has come.
    pub(super) fn watch(&mut self, renderer: RendererId, is_awaited: bool) {
        let Some(host) = self.renderers.all.get_mut(&renderer) else { return };
        if is_awaited {
            host.hang_monitor.expect(self.now);
        } else if let Some(news) = host.hang_monitor.note_answer(self.now) {
            self.effects.push(Effect::Note(format!("{} {news}", renderer_of(&host.site))));
        }
    }

    pub fn on_deadline(&mut self) {
        let is_due = |(id, host): (&_, &Host)| (host.deadline()? <= self.now).then_some(*id);
        let due: Vec<_> = self.renderers.all.iter().filter_map(is_due).collect();
        due.into_iter().for_each(|renderer| self.lose_patience(renderer));
    }

    fn lose_patience(&mut self, renderer: RendererId) {
        let Some(host) = self.renderers.all.get_mut(&renderer) else { return };
        let (now, name) = (self.now, renderer_of(&host.site));
        let timeout = format_duration(self.rules.unload_timeout);
        let too_slow = format!("{name} did not finish a page's last events within {timeout}");
        if let Some((_, next)) = host.stopping {
            self.effects.extend((next == Stop::Interrupt).then_some(Effect::Fail(too_slow)));
            self.stop(renderer, next);
        } else if let Some(news) = host.hang_monitor.check(now) {
            self.effects.push(Effect::Note(format!("{name} {news}")));
            if self.rules.kills_hung {
                self.effects.push(Effect::Fail(format!("{name} was killed by the hang monitor")));
                self.kill(renderer);
            }
        } else {
            // An answer that still comes must not be taken for that to some input.
            host.unloading.values_mut().filter(|it| **it <= now).for_each(|it| *it = Time::NEVER);
            self.effects.push(Effect::Fail(too_slow));
            self.retire_if_unused(renderer);
        }
    }

    /// Ends a renderer that has no frame, and is not being waited for.
    pub(super) fn retire_if_unused(&mut self, renderer: RendererId) {
        let is_awaited = |host: &Host| host.unloading.values().any(|it| *it != Time::NEVER);
        if self.renderers.is_live(renderer)
            && self.tree.owned_by(renderer).next().is_none()
            && !self.pipes.are_relayed_by(renderer)
            && !self.renderers.all.get(&renderer).is_some_and(is_awaited)
        {
            self.stop(renderer, Stop::Halt);
            self.release(renderer);
        }
    }

    pub(super) fn kill(&mut self, renderer: RendererId) {
        self.stop(renderer, Stop::Kill);
        self.release(renderer);
    }

    /// Closes every tab. A renderer is waited for only if one of its documents would notice.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.user.leave();
        for renderer in Vec::from_iter(self.renderers.all.keys().copied()) {
            let is_heard = self.tree.owned_by(renderer).any(|frame| frame.state.hears_unload)
                || !self.renderers.all[&renderer].unloading.is_empty();
            match (self.renderers.is_live(renderer), is_heard || self.rules.always_quits) {
                (true, true) => self.stop(renderer, Stop::Quit),
                (true, false) => self.stop(renderer, Stop::Halt),
                (false, _) => {}
            }
        }
    }

    fn stop(&mut self, renderer: RendererId, way: Stop) {
        let Some(host) = self.renderers.all.get_mut(&renderer) else { return };
        let soon = self.now + STOPPING_MARGIN;
        host.stopping = Some(match way {
            Stop::Quit => (soon + self.rules.unload_timeout, Stop::Interrupt),
            Stop::Halt | Stop::Interrupt => (soon, Stop::Kill),
            Stop::Kill => (Time::NEVER, Stop::Kill),
        });
        self.effects.push(Effect::Stop(renderer, way));
    }

    /// Call when a renderer has ended, with the `fault` if it did not end as it was told to.
    pub fn on_gone(&mut self, renderer: RendererId, fault: Option<&str>) {
        let Some(host) = self.renderers.all.remove(&renderer) else { return };
        let is_unasked = host.stopping.is_none();
        if let Some(cause) = fault.or(is_unasked.then_some("its loop has ended")) {
            self.effects.push(Effect::Fail(format!("{} died ({cause})", renderer_of(&host.site))));
        }
        if is_unasked {
            self.release(renderer);
        }
    }

    /// Gives up all that a renderer holds.
    fn release(&mut self, renderer: RendererId) {
        self.close_pipes_of(renderer);
        self.tree.forget(renderer).into_iter().for_each(|frame| self.crash(frame));
    }
}
