//! Asking the browser for a vsync when a frame is needed, and how urgent that frame is.
//!
//! Most frames only paint, and a search would try each of them between any two tasks for nothing. So it can have them
//! skipped: the page is then drawn at the end of the task that changed it. One effect is kept. After a click or a key, a
//! frame that could still have been on its way holds other tasks back, for as long as it could still have taken.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Add;
use std::rc::Rc;
use std::time::Duration;

use super::agent::Agent;
use super::deadlines::next_tick;
use super::questions::Note;
use super::window::FRAME_WINDOW;
use crate::event_loop::chooser::{Matters, Setting};
use crate::event_loop::{Chooser, KeepAlive, Kind, Priority, Spec, Time};
use crate::page::peers::BrowserLink;
use crate::protocol::{FRAME_INTERVAL, ToBrowser};
use crate::script::call_builtin;
use crate::timing::{Exact, Timeline};
use crate::web::script_time;

/// After this long without a frame, the next one outranks a page's own tasks.
const STARVATION: Duration = Duration::from_millis(100);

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
    display: RefCell<Display<Time>>,
    /// Whether a script could tell when a frame comes. None is skipped from then on.
    is_observed: Cell<bool>,
    /// By when the frame that was last skipped would have come.
    skipped_by: Cell<Option<Time>>,
}

/// What an explored run knows of the display's clock. While frames follow each other, they keep its beat. After a
/// pause the page cannot know where that clock stands, so the search chooses.
#[derive(Default)]
pub(super) struct Display<Moment> {
    last_refresh: Option<Moment>,
    has_refreshed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urgency {
    /// It waits its turn among the tasks of normal priority.
    Ordinary,
    Starved,
    /// It shows the result of a click or a key, and nothing but input runs before it.
    AfterInput,
}

impl Urgency {
    /// The lowest priority that still goes before the frame, if the frame does not wait its turn.
    pub(super) fn outranked_from(self) -> Option<Priority> {
        match self {
            Self::Ordinary => None,
            Self::Starved => Some(Priority::VeryHigh),
            Self::AfterInput => Some(Priority::Highest),
        }
    }
}

/// How urgent a frame is at `now`, if the last one ended at `last`.
pub(super) fn urgency<T: Timeline>(
    timeline: &mut T,
    follows_input: bool,
    last: T::Moment,
    now: T::Moment,
) -> Urgency {
    if follows_input {
        Urgency::AfterInput
    } else if timeline.is_by(last + STARVATION, now) {
        Urgency::Starved
    } else {
        Urgency::Ordinary
    }
}

impl<Moment: Copy + Default + Add<Duration, Output = Moment>> Display<Moment> {
    /// Whether a frame that is asked for at `now` is a page's first, and has missed the display's first refresh.
    /// Nothing then says whether it is hurried, so a search tries both.
    pub(super) fn is_late_first<T: Timeline<Moment = Moment>>(
        &self,
        timeline: &mut T,
        now: Moment,
        is_page: bool,
    ) -> bool {
        is_page && !self.has_refreshed && timeline.is_by(Moment::default() + FRAME_INTERVAL, now)
    }

    /// When a frame comes that is asked for at `now`, and whether it is hurried. `choose` gives a time off the beat.
    ///
    /// Chromium draws a page's first frame off the beat. If that is before the display's first refresh, the frame also
    /// goes ahead of waiting tasks.
    pub(super) fn next_refresh<T: Timeline<Moment = Moment>>(
        &mut self,
        timeline: &mut T,
        now: Moment,
        is_page: bool,
        choose: impl FnOnce(&mut T) -> Moment,
    ) -> (Moment, bool) {
        let on_beat = self.last_refresh.map(|last| last + FRAME_INTERVAL);
        let on_beat = on_beat.filter(|&next| !timeline.is_by(next, now));
        let time = on_beat.unwrap_or_else(|| choose(timeline));
        let is_first = !std::mem::replace(&mut self.has_refreshed, true) && is_page;
        self.last_refresh = (!is_first).then_some(time);
        (time, is_first && !timeline.is_by(Moment::default() + FRAME_INTERVAL, time))
    }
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
        urgency(&mut Exact, self.follows_input.get(), self.last.get(), now)
    }

    pub(super) fn note_at_end_of_task(&self) -> Note {
        Note::TaskEnded {
            is_frame_coming: self.is_coming(),
            follows_input: self.follows_input.get(),
        }
    }

    pub(super) fn follows_input(&self) -> bool {
        self.follows_input.get()
    }
}

impl Agent {
    /// Asks for a frame in which a script runs.
    pub(super) fn request_frame(self: &Rc<Self>) {
        self.observe_frames();
        self.request_paint();
    }

    /// Call when something depends on the time of a frame.
    pub(super) fn observe_frames(self: &Rc<Self>) {
        if !self.frames.is_observed.replace(true) {
            self.frames.skipped_by.take();
            self.cx.note(|| Note::FramesObserved);
            self.ask_for_vsync();
        }
    }

    /// Call after a click or a key. If it needs no frame, it holds nothing back.
    pub(super) fn note_discrete_input(self: &Rc<Self>) {
        let Self { frames, cx, .. } = &**self;
        self.draw_skipped_frame();
        if frames.is_drawable()
            && frames.awaited.borrow().is_none()
            && let Some(latest) = frames.skipped_by.get()
        {
            cx.note(|| Note::InputAfterSkippedFrame);
            if cx.now() < latest {
                frames.wanted.set(true);
                self.await_vsync();
            }
        }
        frames.follows_input.set(frames.is_coming());
    }

    fn skips_frames(&self) -> bool {
        !self.frames.is_observed.get()
            && self.cx.chooser().is_some_and(|it| it.has(Setting::SkipsFrames))
    }

    fn needs_vsync(&self) -> bool {
        self.frames.is_coming() && self.frames.awaited.borrow().is_none()
    }

    /// Call at the end of a task.
    pub(super) fn draw_skipped_frame(&self) {
        if self.needs_vsync() && self.skips_frames() && !self.cx.is_quitting() {
            self.on_vsync(self.cx.now());
            if self.skips_frames() {
                self.frames.skipped_by.set(Some(self.cx.now() + FRAME_INTERVAL));
                self.cx.note(|| Note::FrameSkipped);
            }
        }
    }

    /// Asks for a frame that only shows what has changed.
    pub(super) fn request_paint(self: &Rc<Self>) {
        self.frames.wanted.set(true);
        self.ask_for_vsync();
    }

    pub(super) fn set_drawable(self: &Rc<Self>, drawable: bool) {
        self.frames.drawable.set(drawable);
        self.ask_for_vsync();
    }

    fn ask_for_vsync(self: &Rc<Self>) {
        if self.needs_vsync() && !self.skips_frames() {
            self.await_vsync();
        }
    }

    fn await_vsync(self: &Rc<Self>) {
        self.frames
            .awaited
            .replace(Some(self.cx.keep_alive(Spec::new(Kind::Frame).label("the next frame"))));
        match (self.cx.chooser(), self.frames.browser.get()) {
            (Some(chooser), _) => self.choose_vsync(chooser),
            (None, Some(browser)) => browser.send(ToBrowser::NeedFrame),
            (None, None) => self.time_own_vsync(),
        }
    }

    fn choose_vsync(self: &Rc<Self>, chooser: &Chooser) {
        let (cx, mut display) = (&self.cx, self.frames.display.borrow_mut());
        cx.set_state(self.clone());
        let (spec, is_page) = (Spec::new(Kind::Frame), self.owner.is_none());
        let usual = next_tick(&mut Exact, Time::ZERO, cx.now(), FRAME_INTERVAL);
        let mut tick = cx.choose_tick(chooser, spec, usual, FRAME_INTERVAL);
        cx.note(|| Note::FrameAsked { is_page });
        let words = || "the page's first frame goes ahead of waiting tasks".to_owned();
        let overtakes = self.frames.skipped_by.get().is_none()
            && display.is_late_first(&mut Exact, cx.now(), is_page)
            && cx.takes_variant(Matters::Always, words);
        let (time, is_hurried) = match self.frames.skipped_by.take() {
            // It goes ahead in any case, and at its own priority the search need not line it up among the replies.
            Some(latest) => (tick.arrives.min(latest), true),
            None => display.next_refresh(&mut Exact, cx.now(), is_page, |_| tick.arrives),
        };
        tick.arrives = time;
        let spec = if is_hurried || overtakes { spec.priority(Priority::VeryHigh) } else { spec };
        cx.post_at_tick(chooser, spec, (tick, FRAME_INTERVAL), move |cx| {
            cx.state::<Agent>().inspect(|agent| agent.on_vsync(time));
        });
    }

    /// A worker has no link to the browser, but its frames keep the same beat.
    fn time_own_vsync(self: &Rc<Self>) {
        let (agent, due) =
            (self.clone(), next_tick(&mut Exact, Time::ZERO, self.cx.now(), FRAME_INTERVAL));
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
        let main = self.engine.main_realm();
        let time = script_time(&main, frame_time);
        let steps =
            if self.engine.has_several_realms() { FRAME_WINDOW } else { "page/js/frames.js" };
        main.run_builtin(|ctx| call_builtin::<()>(&ctx, steps, "runFrame", (time,)));
        self.commits.renew();
        frames.last.set(self.cx.now());
        self.cx.note(|| Note::FrameDrawn { is_next_coming: frames.is_coming() });
        self.idle.after_frame(frames.is_coming().then(|| frame_time + FRAME_INTERVAL));
    }
}
