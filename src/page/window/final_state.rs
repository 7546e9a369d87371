//! What a page leaves behind, for the commands that compare its runs.

use std::collections::BTreeMap;

use rquickjs::Ctx;

use super::FRAME_WINDOW;
use crate::page::agent::Agent;
use crate::script::{Text, call_builtin};

/// Each builtin that keeps some state, and the one whose `finalState` describes that.
const KEEPERS: [(&str, &str); 5] = [
    ("page/dom/js/page_document.js", "page/dom/js/final_state.js"),
    ("page/dom/js/cookies.js", "page/dom/js/cookies.js"),
    ("page/net/js/storage.js", "page/net/js/storage.js"),
    ("page/window/js/history.js", "page/window/js/history.js"),
    (FRAME_WINDOW, FRAME_WINDOW),
];

impl Agent {
    /// The text of each part that is not empty, by its name. So a part that no script used needs no look.
    pub(super) fn final_state(&self) -> BTreeMap<String, String> {
        let engine = &self.engine;
        let mut state = BTreeMap::new();
        if !engine.options().is_compared {
            return state;
        }
        for (_, describer) in KEEPERS.iter().filter(|(keeper, _)| engine.is_loaded(keeper)) {
            let describe = |ctx: Ctx<'_>| {
                call_builtin(&engine.main_realm().context(ctx)?, describer, "finalState", ())
            };
            let parts: BTreeMap<String, Text> = engine.after_halt(describe).unwrap_or_else(|| {
                engine.note_unsupported("renderloop could not read the page's final state");
                BTreeMap::new()
            });
            state.extend(parts.into_iter().map(|(name, Text(text))| (name, text)));
        }
        state.retain(|_, text| !text.is_empty());
        state
    }
}
