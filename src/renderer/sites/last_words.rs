//! How the renderers ended, and what that makes of the run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::messages::LastWord;
use crate::event_loop::{Ending, Halt, Report};
use crate::protocol::sites::RendererId;
use crate::renderer::page_end::INPUT_TO_COME;
use crate::run::Exit;

/// How long the halted renderers get to say what they were doing.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub(super) struct LastWords {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// What a renderer drops before then is no business of the run's end.
    is_closing: bool,
    silent: BTreeSet<RendererId>,
    words: BTreeMap<RendererId, LastWord>,
}

impl LastWords {
    pub fn note_closing(&self) {
        self.state.lock().is_closing = true;
    }

    /// The renderer will have none, or none that counts. Returns whether that is news.
    pub fn note_silence(&self, renderer: RendererId) -> bool {
        let is_news = self.state.lock().silent.insert(renderer);
        self.changed.notify_all();
        is_news
    }

    pub fn add(&self, renderer: RendererId, word: LastWord) {
        let mut state = self.state.lock();
        let ends_run = state.is_closing
            || matches!(word.report.ending, Ending::Finished | Ending::Halted(Halt::Limit(_)));
        if ends_run && !state.silent.contains(&renderer) {
            state.words.insert(renderer, word);
        } else {
            state.silent.insert(renderer);
        }
        self.changed.notify_all();
    }

    pub fn wait_for(&self, renderers: &[RendererId]) {
        let is_missing = |state: &mut State| {
            renderers.iter().any(|id| !state.silent.contains(id) && !state.words.contains_key(id))
        };
        self.changed.wait_while_for(&mut self.state.lock(), is_missing, PATIENCE);
    }

    /// Of the browser's own work, a page's author knows only the input.
    pub fn exit(&self, mut report: Report, has_failed: bool) -> Exit {
        report.kept_alive.retain(|work, _| work.label == INPUT_TO_COME.name());
        (report.running, report.dropped) = Default::default();
        let mut exit =
            Exit { has_uncaught_error: has_failed, ..Exit::new(has_failed.into(), report, None) };
        for word in std::mem::take(&mut self.state.lock().words).into_values() {
            let (all, own) = (&mut exit.report, word.report);
            all.add_work_left(&own);
            all.ledger += own.ledger;
            if all.ending == Ending::Quit && own.ending == Ending::Halted(Halt::Stuck) {
                all.ending = own.ending;
            }
            if all.running.is_none() {
                (all.running, exit.halted_at) = (own.running, word.halted_at);
            }
            // Several renderers may each have a share of one part, such as the cookies.
            for (part, text) in word.page_state {
                let all = exit.page_state.entry(part).or_default();
                *all = if all.is_empty() { text } else { format!("{all}\n{text}") };
            }
        }
        exit
    }
}
