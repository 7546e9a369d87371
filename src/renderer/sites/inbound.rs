//! What reaches the browser from its renderers and from the network peer, on the IO thread.
//!
//! What a renderer prints or stores is dealt with here, in the order of its link. So it is not lost when the browser's
//! loop is halted, and it has happened by the time that any later message of that renderer has an effect. The rest
//! becomes tasks for that loop. An embedded renderer makes these calls on its own thread.

use std::sync::Arc;

use super::Sites;
use super::browser_loop::BrowserLoop;
use super::messages::{FromRenderer, ToRenderer};
use crate::event_loop::{Context, Ending, Halt, Kind, Spec};
use crate::ipc::{Departure, Relay};
use crate::protocol::sites::RendererId;
use crate::protocol::{Answer, Call, Receipt, StorageKind, ToBrowser};
use crate::renderer::clients::ANSWER;
use crate::renderer::links::{Links, NetworkUser};

pub(super) const FROM_RENDERER: Spec = Spec::new(Kind::Ipc);
pub(super) const GONE: Spec = Spec::new(Kind::Ipc).label("a renderer has ended");
const FROM_NETWORK: Spec = ANSWER.label("the network's answer");

/// A task for the browser's loop.
type BrowserTask = (Spec, Box<dyn FnOnce(&Context) + Send>);

impl Sites {
    pub(super) fn hear(&self, from: RendererId, message: FromRenderer) -> Option<BrowserTask> {
        let (main, links) = (&self.control.main, &self.links);
        match message {
            FromRenderer::Printed(stream, bytes) => {
                links.output.print((main, &self.unsupported), stream, &bytes);
            }
            FromRenderer::Remark(text) => links.output.remark(&text),
            FromRenderer::Failed => self.note_failure(),
            FromRenderer::Unsupported(what) => self.unsupported.note(&what),
            FromRenderer::Stalled(wake) => self.wake_by(from, wake),
            FromRenderer::Served(request, file) => {
                file.into_iter().for_each(|file| self.note_use(file));
                links.file(Receipt::Request(request));
            }
            FromRenderer::Page(ToBrowser::Storage(area, change)) => {
                let mut storage = self.storage.lock();
                // Its successor has its copy already, so this write counts as made after the halt.
                if self.succession.lock().is_replaced(from) {
                    return None;
                }
                if links.wants_receipts() && area.kind == StorageKind::Local {
                    links.file(Receipt::of_write(&area, &change));
                }
                storage.apply(area, change);
            }
            FromRenderer::Ended(word) => {
                let ending = word.report.ending.clone();
                self.last_words.add(from, *word);
                return self.on_ended(from, ending).filter(|_| !main.is_quitting());
            }
            message => {
                let spec = FROM_RENDERER.label(message.news());
                return Some((
                    spec,
                    Box::new(BrowserLoop::task(move |it| it.receive(from, message))),
                ));
            }
        }
        None
    }

    /// The browser has nothing to do if the whole run ends with the renderer.
    fn on_ended(&self, renderer: RendererId, ending: Ending) -> Option<BrowserTask> {
        let fault = match ending {
            Ending::Finished => return None,
            Ending::Halted(limit @ Halt::Limit(_)) => {
                self.control.main.halt(limit);
                return None;
            }
            Ending::Halted(Halt::OutOfMemory) => self.options.passed_memory_limit(),
            Ending::Panicked(message) => format!("a bug in renderloop: {message}"),
            _ => return Some(see_off(renderer, None)),
        };
        self.unsupported.note(&format!("renderloop stopped a renderer: {fault}"));
        Some(see_off(renderer, Some(fault)))
    }

    pub(super) fn hear_of_death(
        &self,
        renderer: RendererId,
        departure: Departure,
    ) -> Option<BrowserTask> {
        let Departure::Died(cause) = departure else { return None };
        // A death that the browser has caused has been seen to, at a time that does not depend on this thread.
        self.last_words.note_silence(renderer).then(|| see_off(renderer, Some(cause)))
    }
}

fn see_off(renderer: RendererId, fault: Option<String>) -> BrowserTask {
    (GONE, Box::new(BrowserLoop::task(move |it| it.see_off(renderer, fault))))
}

impl NetworkUser for Sites {
    fn links(&self) -> &Links {
        &self.links
    }

    fn on_answer(self: Arc<Self>, call: Call, answer: Answer, relay: &mut Relay) {
        if let Answer::Response(response) = &answer {
            response.file.into_iter().for_each(|file| self.note_use(file));
        }
        if self.embeds_renderers() {
            let renderer = self.embedded.lock().get(&call.renderer()).cloned();
            return renderer.map_or((), |it| it.renderer.clients.answer(call, answer, relay));
        }
        let pass_on =
            move |it: &mut BrowserLoop| it.send(call.renderer(), ToRenderer::Answer(call, answer));
        relay.post(&self.control.main, FROM_NETWORK, BrowserLoop::task(pass_on));
    }

    fn on_ws_sent(self: Arc<Self>, was_heard: bool, relay: &mut Relay) {
        let settle = BrowserLoop::task(move |it| it.settle_ws(was_heard));
        relay.post(&self.control.main, FROM_RENDERER.label("a ws action is done"), settle);
    }

    fn on_network_lost(self: Arc<Self>) {
        let spec = FROM_NETWORK.label("the network peer has died");
        let _ = self.control.main.post_with(spec, BrowserLoop::task(BrowserLoop::lose_network));
    }
}
