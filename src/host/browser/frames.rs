//! Asking the browser for a vsync when a frame is needed, and how urgent that frame is.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::agent::Agent;
use super::timers::next_tick;
use crate::event_loop::{Chooser, KeepAlive, Kind, Spec, Time};
use crate::host::common::script_time;
use crate::host::peers::BrowserLink;
use crate::host::protocol::{FRAME_INTERVAL, ToBrowser};
use crate::script::call_builtin;

/// After this long without a frame, the next one outranks a page's own tasks.
pub(crate) const STARVATION: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Frames {
    /// Absent in a worker.
    pub(super) browser: OnceCell<BrowserLink>,
    wanted: Cell<bool>,
    /// Present from asking for a vsync until it comes.
    awaited: RefCell<Option<KeepAlive>>,
    /// A page is not drawn while it is hidden, nor before its first task has ended.
    drawable: Cell<bool>,
    follows_input: Cell<bool>,
    last: Cell<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urgency {
    /// It waits its turn among the tasks of normal priority.
    Ordinary,
    Starved,
    /// It shows the result of a click or a key, and nothing but input runs before it.
    AfterInput,
}

impl Frames {
    pub(super) fn is_coming(&self) -> bool {
        self.wanted.get() && self.drawable.get()
    }

    pub(super) fn is_drawable(&self) -> bool {
        self.drawable.get()
    }

    /// How urgent the frame that is coming is.
    pub(super) fn urgency(&self, now: Time) -> Urgency {
        if self.follows_input.get() {
            Urgency::AfterInput
        } else if now - self.last.get() >= STARVATION {
            Urgency::Starved
        } else {
            Urgency::Ordinary
        }
    }

    /// Call after a click or a key. If it needs no frame, it holds nothing back.
    pub(super) fn note_discrete_input(&self) {
        self.follows_input.set(self.is_coming());
    }
}

impl Agent {
    pub(super) fn request_frame(self: &Rc<Self>) {
        self.frames.wanted.set(true);
        self.ask_for_vsync();
    }

    pub(super) fn set_drawable(self: &Rc<Self>, drawable: bool) {
        self.frames.drawable.set(drawable);
        self.ask_for_vsync();
    }

    fn ask_for_vsync(self: &Rc<Self>) {
        if self.frames.is_coming() && self.frames.awaited.borrow().is_none() {
            self.frames
                .awaited
                .replace(Some(self.cx.keep_alive(Spec::new(Kind::Frame).label("the next frame"))));
            match (self.cx.chooser(), self.frames.browser.get()) {
                (Some(chooser), _) => self.choose_vsync(chooser),
                (None, Some(browser)) => browser.send(ToBrowser::NeedFrame),
                (None, None) => self.time_own_vsync(),
            }
        }
    }

    /// In an explored run, where the display's clock stands is one of the choices.
    fn choose_vsync(self: &Rc<Self>, chooser: &Chooser) {
        self.cx.set_state(self.clone());
        let usual = next_tick(Time::ZERO, self.cx.now(), FRAME_INTERVAL);
        self.cx.post_at_refresh(chooser, (usual, FRAME_INTERVAL), |cx, time| {
            cx.state::<Agent>().inspect(|agent| agent.on_vsync(time));
        });
    }

    /// A worker has no link to the browser, but its frames keep the same beat.
    fn time_own_vsync(self: &Rc<Self>) {
        let (agent, due) = (self.clone(), next_tick(Time::ZERO, self.cx.now(), FRAME_INTERVAL));
        self.cx.post_at(due, Spec::new(Kind::Frame), move |_| agent.on_vsync(due));
    }

    pub(super) fn tell_browser(&self, message: ToBrowser) {
        if let Some(browser) = self.frames.browser.get() {
            browser.send(message);
        }
    }

    pub(super) fn on_vsync(&self, frame_time: Time) {
        let frames = &self.frames;
        frames.awaited.take();
        frames.follows_input.set(false);
        if !frames.is_coming() {
            return;
        }
        frames.wanted.set(false);
        let time = script_time(&self.engine, frame_time);
        self.engine.run_builtin(|ctx| {
            call_builtin::<()>(&ctx, "host/browser/js/frames.js", "runFrame", (time,))
        });
        frames.last.set(self.cx.now());
        self.idle.after_frame(frames.is_coming().then(|| frame_time + FRAME_INTERVAL));
    }
}
