//! A renderer's compositor: the thread that scrolls, however busy the main thread is.
//!
//! The main thread owns every scroll position. After a task that has changed one, or a `wheel` listener, it *commits*: it
//! leaves a [`Layer`] for each tab here. The compositor shows that layer's offset, moved by the turns of the wheel that
//! the main thread has yet to take. So a `scrollTo` and a turn never undo each other.
//!
//! The IO thread gives each turn to both threads, which keeps it in its place among the main thread's other input.
//! Whichever comes to it first *settles* it by the last commit, under the lock: it scrolls at once, or is held for a
//! listener that may cancel it. The other finds that decision. Both take turns in order, so they are settled in order.
//!
//! The thread starts with the first turn, and the main loop joins it as it ends. A search and a sweep have no such
//! thread and no commits: every turn is held, and the page then decides as the compositor would have.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::page_end::spec_of_input;
use crate::event_loop::{Context, EventLoop, Handle, Kind, LoopThread, Spec, Stamp, Time};
use crate::ipc::Relay;
use crate::page::{self, Layer, WheelTurn};
use crate::protocol::Input;
use crate::protocol::sites::FrameId;
use crate::trace::What;

/// The thread's name, which a site's may follow.
pub(crate) const COMPOSITOR: &str = "compositor";

/// To Chromium, turns that follow each other this closely are one gesture.
const GESTURE_GAP: Duration = Duration::from_millis(500);
const STACK_SIZE: usize = 256 << 10;

const TURN: Spec = Spec::new(Kind::Input).label("the wheel turns");
const COMMIT: Spec = Spec::new(Kind::Render).label("commit");

pub(super) struct Compositor {
    name: String,
    main: Handle,
    state: Mutex<State>,
    thread: Mutex<Thread>,
}

enum Thread {
    NotYetNeeded,
    Running(LoopThread<()>),
    /// The run may have none, or the main loop has ended.
    Absent,
}

#[derive(Default)]
struct State {
    /// What is shown. A tab that has none has a [`Layer::default`].
    layers: BTreeMap<FrameId, Layer>,
    /// The turns that have scrolled, and that the main thread has yet to take.
    untaken: VecDeque<WheelTurn>,
    gets_commits: bool,
    /// On the virtual clock, the IO thread knows of turns whose time has not come.
    has_settled_a_turn: bool,
    last_turn: Option<(FrameId, Time)>,
    turn_count: u64,
}

/// What becomes of a turn.
#[derive(Clone, Debug)]
enum Verdict {
    /// With the layer as it is afterwards.
    Scrolled(Layer),
    Held,
}

/// Hears of the steps in a turn's life, for the hang monitor.
pub(super) trait Acknowledge: Send + Sync + 'static {
    /// Called once, on either thread, before the main thread takes the turn.
    fn on_settled(&self, is_held: bool);
    fn on_taken(&self, cx: &Context, was_held: bool);
}

/// A turn as the two threads share it.
struct Pending<A> {
    compositor: Arc<Compositor>,
    turn: WheelTurn,
    verdict: OnceLock<Verdict>,
    ack: A,
}

/// The main loop's end. Dropping it joins the thread.
struct Committer(Arc<Compositor>);

impl Compositor {
    pub fn new(name: String, main: Handle, is_compared: bool) -> Arc<Self> {
        let has_none = is_compared || main.is_explored();
        let thread = Mutex::new(if has_none { Thread::Absent } else { Thread::NotYetNeeded });
        Arc::new(Self { name, main, state: Mutex::default(), thread })
    }

    /// Call on the main thread, before its loop runs.
    pub fn attach(self: &Arc<Self>, cx: &Context) {
        if !matches!(*self.thread.lock(), Thread::Absent) {
            self.state.lock().gets_commits = true;
            let committer = Committer(self.clone());
            page::commit_to(cx, move |cx, layers| committer.commit(cx, layers));
        }
    }

    /// Call on the IO thread, for the message that `relay` is at.
    pub fn route(
        self: &Arc<Self>,
        (tab, pixels): (FrameId, f64),
        relay: &mut Relay,
        ack: impl Acknowledge,
    ) {
        let time = relay.time();
        let (number, begins_gesture) = self.state.lock().count_turn(tab, time);
        let turn = WheelTurn { tab, pixels, time, begins_gesture, has_scrolled: None };
        let pending =
            Arc::new(Pending { compositor: self.clone(), turn, verdict: OnceLock::new(), ack });
        if let Some(thread) = self.start_thread(time) {
            // The link counts one task for a message, and that is the main thread's.
            let (stamp, pending) = (Stamp { time, sender: 1, sequence: number }, pending.clone());
            let task = thread.prepare(TURN, None, Some(stamp), move |cx| pending.show(cx));
            thread.submit_all(&mut VecDeque::from([task]));
        }
        let spec = spec_of_input(&Input::Scroll(pixels), relay);
        relay.post(&self.main, spec, move |cx| pending.take(cx));
    }

    /// If the system refuses a thread, the main thread settles the turn.
    fn start_thread(&self, time: Time) -> Option<Handle> {
        let mut thread = self.thread.lock();
        if matches!(*thread, Thread::NotYetNeeded) && !self.main.is_quitting() {
            let started = self.main.spawn_relative(self.name.clone(), time, STACK_SIZE, run);
            *thread = Thread::Running(started.ok()?);
        }
        thread.handle()
    }
}

fn run(event_loop: EventLoop) {
    // The lines of Rust that schedule its tasks would mean nothing to a page's author.
    event_loop.context().scheduler().set_locator(|| None);
    event_loop.run_to_completion();
}

fn mark(cx: &Context, text: impl FnOnce() -> String) {
    cx.record(|| What::Mark { text: text().into() });
}

impl Thread {
    fn handle(&self) -> Option<Handle> {
        if let Self::Running(thread) = self { Some(thread.handle().clone()) } else { None }
    }
}

impl State {
    /// Returns the turn's number, and whether it begins a gesture.
    fn count_turn(&mut self, tab: FrameId, time: Time) -> (u64, bool) {
        self.turn_count += 1;
        let last = self.last_turn.replace((tab, time));
        (self.turn_count, last.is_none_or(|last| last.0 != tab || last.1 + GESTURE_GAP < time))
    }

    fn settle(&mut self, turn: WheelTurn) -> Verdict {
        self.has_settled_a_turn = true;
        let layer = self.layers.entry(turn.tab).or_default();
        if layer.may_cancel || !self.gets_commits {
            return Verdict::Held;
        }
        layer.scroll_by(turn.pixels);
        self.untaken.push_back(turn);
        Verdict::Scrolled(layer.clone())
    }

    /// Returns the layers that the main thread has moved.
    fn commit(&mut self, mut layers: BTreeMap<FrameId, Layer>) -> Vec<Layer> {
        for turn in &self.untaken {
            layers.entry(turn.tab).and_modify(|layer| layer.scroll_by(turn.pixels));
        }
        let former = std::mem::replace(&mut self.layers, layers);
        let has_moved = |(tab, layer): &(&FrameId, &Layer)| {
            former.get(tab).is_some_and(|it| it.name == layer.name && it.offset != layer.offset)
        };
        self.layers.iter().filter(has_moved).map(|(_, layer)| layer.clone()).collect()
    }
}

impl<A: Acknowledge> Pending<A> {
    fn settle(&self) -> &Verdict {
        self.verdict.get_or_init(|| {
            let verdict = self.compositor.state.lock().settle(self.turn);
            self.ack.on_settled(matches!(verdict, Verdict::Held));
            verdict
        })
    }

    /// The compositor's task.
    fn show(&self, cx: &Context) {
        if self.compositor.main.is_quitting() {
            return;
        }
        let verdict = self.settle();
        mark(cx, || match verdict {
            Verdict::Scrolled(Layer { name, offset, .. }) => format!("scrolls {name} to {offset}"),
            Verdict::Held => "waits for the main thread: a wheel listener may cancel".to_owned(),
        });
    }

    /// The main thread's.
    fn take(&self, cx: &Context) {
        let has_scrolled = matches!(self.settle(), Verdict::Scrolled(_));
        if has_scrolled {
            self.compositor.state.lock().untaken.pop_front();
        }
        let was_decided = self.compositor.state.lock().gets_commits;
        page::turn_wheel(
            cx,
            WheelTurn { has_scrolled: was_decided.then_some(has_scrolled), ..self.turn },
        );
        self.ack.on_taken(cx, !has_scrolled);
    }
}

impl Committer {
    fn commit(&self, cx: &Context, layers: BTreeMap<FrameId, Layer>) {
        let mut state = self.0.state.lock();
        let (moved, is_shown) = (state.commit(layers), state.has_settled_a_turn);
        drop(state);
        let Some(thread) = self.0.thread.lock().handle().filter(|_| is_shown) else { return };
        for Layer { name, offset, .. } in moved {
            let text = move || format!("follows the main thread: {name} is at {offset}");
            let _ = cx.post_to(&thread, COMMIT, |cx| mark(cx, text));
        }
    }
}

impl Drop for Committer {
    fn drop(&mut self) {
        // The join must not hold the lock, which the IO thread may want.
        let thread = std::mem::replace(&mut *self.0.thread.lock(), Thread::Absent);
        drop(thread);
    }
}
