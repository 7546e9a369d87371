//! The main thread's side of scrolling: it takes the wheel's turns, and commits to the renderer's compositor.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rquickjs::convert::List;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::INPUT;
use super::sites::ORDERS;
use crate::event_loop::chooser::{Matters, Setting};
use crate::event_loop::{Context, Time};
use crate::page::agent::Agent;
use crate::protocol::Input;
use crate::protocol::sites::FrameId;
use crate::script::{Text, call_builtin};

/// One `scroll` action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WheelTurn {
    /// A lone renderer's is 0.
    pub tab: FrameId,
    pub pixels: f64,
    /// When it reaches the renderer, unless a search delays it.
    pub time: Time,
    pub begins_gesture: bool,
    /// The compositor has not waited for the page, which can no longer cancel it. Absent if the run has no
    /// compositor, and the page does its part.
    pub has_scrolled: Option<bool>,
}

/// What the wheel would scroll in a tab.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// What the trace calls it.
    pub name: String,
    pub offset: f64,
    /// The document has a `wheel` listener that is not passive.
    pub may_cancel: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self { name: "the page".to_owned(), offset: 0.0, may_cancel: false }
    }
}

impl Layer {
    pub fn scroll_by(&mut self, pixels: f64) {
        self.offset = (self.offset + pixels).max(0.0);
    }
}

type Commit = dyn Fn(&Context, BTreeMap<FrameId, Layer>);

struct Compositor(Box<Commit>);

/// A page that never scrolls, feels the mouse or listens to the wheel never commits.
#[derive(Default)]
pub(in crate::page) struct Commits {
    is_due: Cell<bool>,
    have_begun: Cell<bool>,
    /// This task has added the first listener that can cancel a turn.
    brings_first_canceller: Cell<bool>,
    /// When the last such task ended.
    cancels_from: Cell<Time>,
}

impl Commits {
    /// Asks for one at the end of this task.
    pub fn request(&self, brings_first_canceller: bool) {
        self.is_due.set(true);
        self.brings_first_canceller.update(|it| it || brings_first_canceller);
    }

    /// The same, for a change that matters only if there has been a commit.
    pub fn renew(&self) {
        self.is_due.set(self.is_due.get() || self.have_begun.get());
    }

    /// For a run with no compositor: whether one would have scrolled before it heard of a listener.
    fn is_overtaken_by(&self, turn: &WheelTurn, cx: &Context) -> bool {
        let words = || "the compositor hears of a new wheel listener before the wheel turns".into();
        if turn.time < self.cancels_from.get() && cx.takes_variant(Matters::Always, words) {
            self.cancels_from.set(turn.time);
        }
        turn.time < self.cancels_from.get()
    }
}

/// Has this loop call `commit` with all its tabs' layers, whenever they may have changed.
pub(crate) fn commit_to(
    cx: &Context,
    commit: impl Fn(&Context, BTreeMap<FrameId, Layer>) + 'static,
) {
    cx.set_state(Rc::new(Compositor(Box::new(commit))));
}

/// The main thread's task for a turn.
pub(crate) fn turn_wheel(cx: &Context, mut turn: WheelTurn) {
    let Some(agent) = cx.state::<Agent>() else { return };
    if cx.chooser().is_some_and(|it| it.has(Setting::LacksCompositor)) {
        (turn.begins_gesture, turn.has_scrolled) = (true, Some(false));
    } else if turn.has_scrolled.is_none() && agent.commits.is_overtaken_by(&turn, cx) {
        turn.has_scrolled = Some(true);
    }
    agent.commits.request(false);
    match agent.membership.get() {
        Some(_) => agent.tell_page(ORDERS, "performInput", (turn.tab as f64, turn)),
        None => agent.tell_page(INPUT, "perform", (turn,)),
    }
}

impl Agent {
    /// Call at the end of a task.
    pub(in crate::page) fn commit_if_due(&self) {
        if !self.commits.is_due.take() || self.cx.is_quitting() {
            return;
        }
        if self.commits.brings_first_canceller.take() {
            self.commits.cancels_from.set(self.cx.now());
        }
        let Some(compositor) = self.cx.state::<Compositor>() else { return };
        self.commits.have_begun.set(true);
        let layers: Option<Vec<_>> = self.engine.main_realm().run_builtin(|ctx| {
            call_builtin(&ctx, "page/window/js/compositor.js", "layersOfTabs", ())
        });
        let read = |List((tab, Text(name), offset, may_cancel)): List<(f64, Text, f64, bool)>| {
            (tab as FrameId, Layer { name, offset, may_cancel })
        };
        (compositor.0)(&self.cx, layers.into_iter().flatten().map(read).collect());
    }
}

/// A turn as `input.js` takes it.
impl<'js> IntoJs<'js> for WheelTurn {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let action: Object = (&Input::Scroll(self.pixels)).into_js(ctx)?.get()?;
        action.set("beginsGesture", self.begins_gesture)?;
        action.set("hasScrolled", self.has_scrolled)?;
        Ok(action.into_value())
    }
}
