//! What the browser does about a renderer's reports.
//!
//! A report may cross an order on its way, and so be about a frame that is gone or has another owner. It is then dropped.

use super::{BrowserProcess, Effect};
use crate::protocol::sites::{
    EntryId, FrameId, FrameInfo, FromSite, History, Order, Parcel, Purpose, RendererId, Report,
    ToSite,
};

/// Chromium's limit for one page. Here it counts the page's pop-ups too.
const MAX_FRAMES: usize = 1000;
/// Two sites that send a frame back and forth would never end.
const MAX_MOVES: u32 = 1000;

impl BrowserProcess {
    pub fn on_report(&mut self, from: RendererId, FromSite { report, parcels }: FromSite) {
        if !self.renderers.is_live(from) {
            return;
        }
        let owns = |frame| self.tree.owner_of(frame) == Some(from);
        let relay =
            |frame, purpose, parcels| ToSite { parcels, ..Order::Relay { frame, purpose }.into() };
        match report {
            Report::Created(info) => self.on_created(from, info),
            Report::Changed { frame, state } if owns(frame) => {
                let Some(info) = self.tree.info_mut(frame) else { return };
                info.state = state;
                let update = Order::UpdateFrame(info.clone().into());
                self.broadcast(frame, Some(from), &update);
            }
            Report::Detached { frame } if self.tree.tabs().contains(&frame) => {
                self.close_tab(frame, &Order::Detach { frame });
            }
            Report::Detached { frame } => self.remove(frame, &Order::Detach { frame }),
            Report::Relay { frame, purpose } => {
                let deliver = |browser: &mut Self, it| browser.relay(from, frame, purpose, it);
                self.pass_on(from, relay(frame, purpose, parcels), deliver);
            }
            Report::HandOver { frame, purpose, site } if owns(frame) => {
                self.on_hand_over(frame, &site, relay(frame, purpose, parcels));
            }
            Report::Visited { frame, url, entries, current } if owns(frame) => {
                self.tree.info_mut(frame).into_iter().for_each(|info| info.state.url = url.clone());
                if let Some(history) = self.tree.history_mut(frame) {
                    history.visit(&entries, current, parcels);
                }
            }
            Report::PortMessage(end) => self.on_port_message(from, end, parcels),
            Report::PortClosed(end) => self.close_pipe(end),
            Report::PortsJoined(ends) => self.pipes.note_relay(ends),
            Report::Unloading(has_begun) => self.watch(from, has_begun),
            Report::Answered(number) => self.on_answer(from, number),
            Report::Changed { .. } | Report::HandOver { .. } | Report::Visited { .. } => {}
        }
    }

    fn on_created(&mut self, maker: RendererId, info: FrameInfo) {
        let frame = info.id;
        let has_a_place = match info.parent {
            _ if self.tree.frames_in(info.group) > MAX_FRAMES => {
                let limit = format!("a page may have at most {MAX_FRAMES} iframes and pop-ups");
                self.effects.push(Effect::Refuse(format!("{limit}, so one was removed")));
                false
            }
            Some(parent) => self.tree.owner_of(parent) == Some(maker),
            None => self.has_room_for_a_tab(),
        };
        if has_a_place {
            self.tree.add(info.clone(), Some(maker));
            self.broadcast(frame, Some(maker), &Order::AddFrames(vec![info]));
        } else {
            self.send(maker, Order::Detach { frame });
        }
    }

    fn on_hand_over(&mut self, frame: FrameId, site: &str, message: ToSite) {
        if self.tree.count_move(frame) <= MAX_MOVES {
            self.give_to_site(frame, site, message);
        } else {
            let limit = format!("a frame may go to another site at most {MAX_MOVES} times");
            self.effects.push(Effect::Refuse(format!("{limit}, so {site} was not loaded")));
            self.crash(frame);
        }
    }

    /// Returns who got the message. A crashed frame gets none, but the sender can take it over to navigate it.
    fn relay(
        &mut self,
        sender: RendererId,
        frame: FrameId,
        purpose: Purpose,
        message: ToSite,
    ) -> Option<RendererId> {
        if let Some(owner) = self.tree.owner_of(frame) {
            self.effects.push(Effect::Send(owner, message));
            return Some(owner);
        }
        let revives = purpose == Purpose::Navigate && self.tree.info(frame).is_some();
        let site = self.renderers.site_of(sender).filter(|_| revives)?.to_owned();
        self.give_to_site(frame, &site, message)
    }
}

impl History {
    /// Keeps only the entries with these `ids`. `visited` holds the current one.
    fn visit(&mut self, ids: &[EntryId], current: EntryId, mut visited: Vec<Parcel>) {
        let mut known = std::mem::take(&mut self.entries);
        known.extend(visited.pop().map(|parcel| (current, parcel)));
        let mut take = |id| Some(known.remove(known.iter().rposition(|it| it.0 == id)?));
        *self = Self { entries: ids.iter().filter_map(|&id| take(id)).collect(), current };
    }
}
