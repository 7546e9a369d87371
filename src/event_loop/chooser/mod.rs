//! The exploring driver: the virtual clock, with delays at numbered points, and a log of what they could change.
//!
//! A [`Chooser`] never picks an order. It only says how long something takes, and the loops and their policies work
//! out the order as they always do. So whatever it is told, the run is one that a slow enough machine could give, and
//! the same [`Choices`] give the same run.
//!
//! Three things differ from the plain virtual clock, so that the log tells the whole story. Peers and pool jobs run on
//! the thread that calls them. Loops pass the turn after every task. And a busy wait takes long strides.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod doors;
mod gaps;
mod log;
mod reads;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::simulation::LoopId;
use super::{Spec, Ticket, Work};
use crate::trace::{Kind, Time};
pub(crate) use log::{Entry, Errand, Line, Log, Look, Outlook, Runs, Stretch, TimerList, Timing};
pub use reads::Reads;

/// The first loop of a family.
pub(crate) const MAIN_THREAD: LoopId = 1;

/// Where a run can be delayed. Tokens store these, so their order is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Site {
    /// Between two tasks.
    Gap,
    /// Inside a task, just before it does something whose time matters.
    Pause,
    /// On the way of something that comes from outside the loop.
    Errand,
    /// The sleep in a gap, which has the gap's number and counts from its start.
    Sleep,
}

/// The `number`th time, from 0, that a loop comes to a kind of site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Point {
    pub thread: LoopId,
    pub site: Site,
    pub number: u32,
}

/// How long each point takes. One that is not listed takes its usual time.
pub(crate) type Choices = BTreeMap<Point, Duration>;

/// What a run could do at a point.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Opening {
    /// The loop could stand still.
    Delay {
        usual: Duration,
    },
    /// It could oversleep. Another loop may wake it at any time, so then there is no usual length.
    Sleep {
        usual: Option<Duration>,
    },
    Errand {
        usual: Duration,
        may_be_early: bool,
    },
    Frame {
        interval: Duration,
    },
}

/// Says how long a point takes, unless it takes its usual time.
type Choose = Box<dyn FnMut(Point, Opening) -> Option<Duration> + Send>;

/// The choices for one run on the virtual clock. It comes from a replay token.
#[derive(Clone)]
pub struct Chooser(Arc<Parts>);

struct Parts {
    /// How long one task may compute.
    spin_limit: Duration,
    finds_lines: bool,
    state: Mutex<State>,
}

struct State {
    choose: Choose,
    log: Log,
    threads: BTreeMap<LoopId, Member>,
    lines: BTreeMap<Line, Vec<Queued>>,
    marks: u32,
}

#[derive(Default)]
struct Member {
    id: Option<ThreadId>,
    /// Its latest stretch in the log, and what it has done in that.
    stretch: usize,
    clock_reads: u32,
    computed: Duration,
    has_reached_out: bool,
    /// The gaps since its last task whose sleep is still open, and when they began.
    open_sleeps: Vec<(Point, Time)>,
    /// How often it has come to each site, and to the points that are numbered apart.
    visits: [u32; 3],
    visits_apart: u32,
    /// Node has been to a timer list since the last task.
    has_seen_list: bool,
    /// What it last began to wait for, which names the peer's answer that follows.
    awaited: Option<Work>,
    has_had_frame: bool,
    /// The last refresh of the display that it asked for.
    beat: Option<Time>,
}

/// An errand that later ones in its [`Line`] cannot overtake.
#[derive(Clone, Copy)]
struct Queued {
    usual: Time,
    arrives: Time,
    mark: u32,
}

/// A task's number in the log. Dropping it logs that the task no longer waits.
pub(crate) struct Mark {
    chooser: Chooser,
    number: u32,
}

fn mark_of(ticket: &Ticket) -> Option<u32> {
    Some(ticket.detail.as_ref()?.mark.as_ref()?.number)
}

impl Chooser {
    /// Finding the lines that schedule work takes time, and changes nothing in the run.
    pub(crate) fn new(choices: Choices, spin_limit: Duration, finds_lines: bool) -> Self {
        Self::asking(
            Box::new(move |point, _| choices.get(&point).copied()),
            spin_limit,
            finds_lines,
        )
    }

    /// Makes its choices as the run comes to them. The log has them afterwards.
    pub(crate) fn asking(choose: Choose, spin_limit: Duration, finds_lines: bool) -> Self {
        let (log, threads, lines) = Default::default();
        let state = Mutex::new(State { choose, log, threads, lines, marks: 0 });
        Self(Arc::new(Parts { spin_limit, finds_lines, state }))
    }

    /// What the run has done. Call it when the run is over.
    pub(crate) fn take_log(&self) -> Log {
        std::mem::take(&mut self.0.state.lock().log)
    }

    pub(crate) fn set_pool_width(&self, width: usize) {
        self.0.state.lock().log.pool_width = width;
    }

    /// Notes that the script has read something which no schedule varies.
    pub(crate) fn note_reads(&self, randomness: bool, calendar: bool) {
        let uses = &mut self.0.state.lock().log.uses;
        uses.randomness |= randomness;
        uses.calendar |= calendar;
    }

    pub(super) fn finds_lines(&self) -> bool {
        self.0.finds_lines
    }

    pub(super) fn note(&self, entry: Entry) {
        self.0.state.lock().stretch().entries.push(entry);
    }

    /// Numbers the calling thread's next visit to `site`, and looks up its choice.
    fn visit(&self, site: Site, opening: Opening) -> (Point, Option<Duration>) {
        let mut state = self.0.state.lock();
        let thread = state.caller();
        let visits = &mut state.member().visits[site as usize];
        let point = Point { thread, site, number: *visits };
        *visits += 1;
        (point, state.choice(point, opening))
    }

    /// The same for points that the first release did not have. They count down, so that its tokens keep their meaning.
    fn visit_apart(&self, site: Site, opening: Opening) -> (Point, Option<Duration>) {
        let mut state = self.0.state.lock();
        let point =
            Point { thread: state.caller(), site, number: u32::MAX - state.member().visits_apart };
        state.member().visits_apart += 1;
        (point, state.choice(point, opening))
    }

    /// Logs a new task for the loop `to`.
    pub(super) fn mark(&self, to: LoopId, spec: Spec, at: Time, timing: Timing) -> Mark {
        let mut state = self.0.state.lock();
        state.marks += 1;
        let (mark, Spec { kind, priority, .. }) = (state.marks, spec);
        state.stretch().entries.push(Entry::Born { mark, to, kind, priority, at, timing });
        Mark { chooser: self.clone(), number: mark }
    }

    /// Chooses when something arrives that was sent for at `now`, and usually comes at `usual`.
    pub(super) fn errand(
        &self,
        to: LoopId,
        spec: Spec,
        (now, usual): (Time, Time),
        line: Line,
    ) -> (Time, Mark) {
        let ahead = self.0.state.lock().leave_ahead(line, usual);
        let (arrives, timing) = match (spec.kind, ahead) {
            // The navigation and the renderer's own business take no time that a script could notice.
            (Kind::Ipc | Kind::Script | Kind::Parse, None) => (usual, Timing::Message(usual)),
            (Kind::Ipc, Some(ahead)) => {
                let arrives = ahead.arrives + (usual - ahead.usual);
                (arrives, Timing::Follows { ahead: ahead.mark, arrives })
            }
            _ => {
                let may_be_early = !matches!(line, Line::Peer(_) | Line::Detour(_));
                let opening = Opening::Errand { usual: usual - now, may_be_early };
                let mut errand = self.choose_errand((now, usual), spec, opening);
                errand.arrives = ahead.map_or(errand.arrives, |it| it.arrives.max(errand.arrives));
                (errand.arrives, Timing::Errand { errand, line, ahead: ahead.map(|it| it.mark) })
            }
        };
        let mark = self.mark(to, spec, now, timing);
        if line != Line::Alone {
            let queued = Queued { usual, arrives, mark: mark.number };
            self.0.state.lock().lines.entry(line).or_default().push(queued);
        }
        (arrives, mark)
    }

    fn choose_errand(&self, (now, usual): (Time, Time), spec: Spec, opening: Opening) -> Errand {
        let (point, choice) = self.visit(Site::Errand, opening);
        let awaited = self.0.state.lock().member().awaited.take();
        let work = awaited.filter(|work| work.kind == spec.kind);
        let work = work.unwrap_or(Work { kind: spec.kind, label: spec.label, source: None });
        Errand { point, usual, arrives: choice.map_or(usual, |takes| now + takes), work }
    }
}

impl State {
    fn choice(&mut self, point: Point, opening: Opening) -> Option<Duration> {
        let length = (self.choose)(point, opening)?;
        self.log.choices.insert(point, length);
        Some(length)
    }

    /// Before the main loop starts, the thread that sets it up acts for it.
    fn caller(&self) -> LoopId {
        let me = Some(thread::current().id());
        self.threads.iter().find(|(_, member)| member.id == me).map_or(MAIN_THREAD, |(&id, _)| id)
    }

    fn member(&mut self) -> &mut Member {
        self.threads.entry(self.caller()).or_default()
    }

    fn stretch(&mut self) -> &mut Stretch {
        let index = self.member().stretch;
        let last = self.log.stretches.len() - 1;
        &mut self.log.stretches[index.min(last)]
    }

    /// The errand that a new one in `line` must stay behind. In the pool, that one gives up its thread.
    fn leave_ahead(&mut self, line: Line, usual: Time) -> Option<Queued> {
        let queue = self.lines.get_mut(&line)?;
        match line {
            Line::Pool(_) if queue.len() < self.log.pool_width => None,
            Line::Pool(_) => {
                let first = (0..queue.len()).min_by_key(|&index| queue[index].arrives)?;
                Some(queue.remove(first))
            }
            _ => queue.iter().rfind(|queued| queued.usual <= usual).copied(),
        }
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        self.chooser.note(Entry::Gone(self.number));
    }
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mark").field(&self.number).finish()
    }
}

impl fmt::Debug for Chooser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chooser").finish_non_exhaustive()
    }
}
