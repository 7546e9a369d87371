//! Divides an explored run into segments, and delays a loop at the boundaries between them.
//!
//! Each task is a segment. While there are several loops, a task is split further wherever another loop could notice
//! what it does. At each boundary, the turn goes to the loop whose time is furthest behind.

use std::thread;
use std::time::Duration;

use super::readings::Readings;
use super::{
    Chooser, Entry, MAIN_THREAD, Point, PointKind, Runs, Sees, Segment, Setting, State, Step,
    Variation,
};
use crate::event_loop::{Context, Halt, Ticket, Work};
use crate::trace::Time;

/// A run with more tasks than this is taken never to end.
const MOST_SEGMENTS: usize = 100_000;

/// How long a loop that [keeps its segments whole](Context::keep_segments_whole) computes before others get a turn.
const WHOLE_SEGMENT: Duration = Duration::from_millis(1);

/// And so many posts, since a task may go on posting until another loop stops it.
const POSTS_IN_ONE_TURN: u32 = 16;

const ON_TIME: Variation = Variation::Delay { usual: Duration::ZERO };

const TOUCH_OTHER_LOOP: Step = Step::new("it prints or posts", Sees::Time);

impl Context {
    /// Call before a step that other loops could notice, such as a message. They may run between two such steps of
    /// one task.
    #[inline]
    pub(crate) fn allow_interleaving(&self) {
        self.interleave(false);
    }

    /// The same before stopping another loop, which always gets its turn. Released tokens do not count this step.
    pub(crate) fn before_stopping_another(&self) {
        self.interleave(true);
    }

    /// Call before a use of a file. It begins a segment only in a search that has seen two loops race for one.
    pub(crate) fn allow_interleaving_of_calls(&self) {
        let chooser =
            self.chooser().filter(|it| self.has_relatives() && it.has(Setting::InterleavesCalls));
        chooser.inspect(|chooser| self.split_task(chooser, true));
    }

    /// Says that released tokens do not count the running task.
    pub(crate) fn count_task_apart(&self) {
        if let Some(chooser) = self.chooser() {
            chooser.0.state.lock().own_loop().ends_apart = true;
        }
    }

    /// For a host whose tasks learn of other loops only through what arrives. A short segment then runs to its end in one
    /// turn, however long it is delayed, so what it logs does not depend on whether another loop stops meanwhile.
    pub(crate) fn keep_segments_whole(&self) {
        self.0.keeps_turn_until.set(self.chooser().map(|_| Time::ZERO));
    }

    /// Says that the next task is certain, whatever arrives. Other loops then need a turn between the two no more
    /// than between the steps of one task.
    pub(crate) fn keep_turn_for_next_task(&self) {
        if let Some(chooser) = self.chooser().filter(|_| self.has_relatives()) {
            let mut state = chooser.0.state.lock();
            let joins_steps = self.joins_steps(&mut state);
            let own = state.own_loop();
            own.keeps_turn = joins_steps || !own.has_touched_other_loops;
        }
    }

    /// Whether other loops need no turn between the steps of a task. A post shows only when it arrives, so they need one
    /// only to stop the task halfway, or to print. A search that meets either tries [`Setting::SplitsTasks`] too.
    fn joins_steps(&self, state: &mut State) -> bool {
        self.0.keeps_turn_until.get().is_some() && state.setting(Setting::SplitsTasks).is_none()
    }

    /// A pause is no computing. But a step that sees more than the time must see all that lies before it.
    pub(super) fn keep_turn_through(&self, step: Step, length: Duration) {
        let extend = |until| match step.sees {
            Sees::Time | Sees::Deadlines => until + length,
            _ => Time::ZERO,
        };
        self.0.keeps_turn_until.update(|until| until.map(extend));
    }

    #[inline]
    fn interleave(&self, is_stop: bool) {
        let Some(chooser) = self.chooser().filter(|_| self.has_relatives()) else { return };
        let mut state = chooser.0.state.lock();
        let joins_steps = self.joins_steps(&mut state);
        let own = state.own_loop();
        own.steps_in_task += 1;
        if own.has_touched_other_loops {
            own.keeps_turn =
                joins_steps && !is_stop && !own.steps_in_task.is_multiple_of(POSTS_IN_ONE_TURN);
            drop(state);
            self.split_task(chooser, is_stop);
        } else {
            drop(state);
            self.pause_before(Step { is_counted_apart: is_stop, ..TOUCH_OTHER_LOOP });
        }
        chooser.0.state.lock().own_loop().has_touched_other_loops = true;
    }

    fn split_task(&self, chooser: &Chooser, is_counted_apart: bool) {
        let mut state = chooser.0.state.lock();
        let work = state.segment().work.clone();
        let ends_apart = std::mem::replace(&mut state.own_loop().ends_apart, is_counted_apart);
        drop(state);
        self.end_segment(chooser, true);
        self.begin_segment(chooser, Runs::Rest, work);
        chooser.0.state.lock().own_loop().ends_apart = ends_apart;
    }

    /// Like [`allow_interleaving`](Self::allow_interleaving), for a step whose order among those of other loops always
    /// shows.
    #[inline]
    pub(crate) fn before_printing(&self) {
        if let Some(chooser) = self.chooser().filter(|_| self.has_relatives()) {
            if !self.joins_steps(&mut chooser.0.state.lock()) {
                self.0.keeps_turn_until.update(|until| until.map(|_| Time::ZERO));
            }
            self.allow_interleaving();
            self.log(|| Entry::Printed(self.now()));
        }
    }

    /// For a policy that woke for `work`, found that it had been cancelled, and goes back to sleep. This counts as a
    /// segment, since the loop can be late for it and again for what follows.
    pub(crate) fn log_needless_wake(&self, work: Work) {
        if let Some(chooser) = self.chooser().filter(|_| !self.is_quitting()) {
            self.begin_segment(chooser, Runs::Nothing, Some(work));
            self.hold(chooser, chooser.visit_apart(PointKind::Boundary, ON_TIME), false);
        }
    }

    /// Whether a quit that is due at `time` must wait for the end of the task. Nothing that a script can see depends on
    /// where in a task a quit comes, so a search need not try each place. A task that is stuck is still stopped.
    pub(in crate::event_loop) fn puts_off_quit(&self, time: Time) -> bool {
        let is_in_task = |chooser: &Chooser| chooser.0.state.lock().own_loop().is_in_task;
        self.chooser().is_some_and(is_in_task)
            && self.now() < time + self.shared().family.shutdown.grace
    }

    pub(super) fn has_relatives(&self) -> bool {
        self.shared().family.simulation.as_ref().is_some_and(|it| it.has_several_loops())
    }

    #[cold]
    pub(in crate::event_loop) fn end_segment(&self, chooser: &Chooser, is_within_task: bool) {
        if !self.is_quitting() {
            let mut state = chooser.0.state.lock();
            state.own_loop().possible_sleeps.clear();
            state.own_loop().is_in_task = is_within_task;
            let is_apart = std::mem::take(&mut state.own_loop().ends_apart);
            drop(state);
            let visit = if is_apart { Chooser::visit_apart } else { Chooser::visit };
            self.hold(chooser, visit(chooser, PointKind::Boundary, ON_TIME), is_within_task);
        }
    }

    fn hold(
        &self,
        chooser: &Chooser,
        (point, choice): (Point, Option<Duration>),
        is_within_task: bool,
    ) {
        let (from, sleep) = (self.now(), Point { kind: PointKind::Sleep, ..point });
        let to = from + choice.unwrap_or_default();
        chooser.0.state.lock().own_loop().possible_sleeps.push((sleep, from));
        let keeps_turn = std::mem::take(&mut chooser.0.state.lock().own_loop().keeps_turn);
        if keeps_turn {
            chooser.log(Entry::KeptTurn);
        }
        chooser.log(Entry::Boundary { point, from, to, is_within_task });
        if keeps_turn {
            self.0.keeps_turn_until.update(|until| until.map(|_| Time::NEVER));
            self.spend(to - from);
        } else {
            self.hold_until(to);
        }
    }

    /// Takes the place of a boundary's first sleep if its length is chosen, and says whether it is.
    pub(in crate::event_loop) fn oversleep(
        &self,
        chooser: &Chooser,
        deadline: Option<Time>,
    ) -> bool {
        let usual = deadline.into_iter().chain(self.sort_arrivals()).min();
        let usual = usual.filter(|_| !self.has_relatives());
        let mut state = chooser.0.state.lock();
        let sleeps = std::mem::take(&mut state.own_loop().possible_sleeps);
        let chosen = sleeps.into_iter().find_map(|(point, from)| {
            let variation = Variation::Sleep { usual: usual.map(|wake| wake - from) };
            Some(from + state.choice(point, variation)?)
        });
        drop(state);
        let Some(wake) = chosen else { return false };
        chooser.log(Entry::Overslept(wake));
        self.hold_until(wake.max(self.now()));
        true
    }

    fn hold_until(&self, time: Time) {
        let shared = self.shared();
        if let Some(simulation) = shared.family.simulation.as_ref().filter(|_| self.has_relatives())
        {
            simulation.give_up_turn(shared.id, time, || Some(time));
            simulation.wait_for_turn(shared);
        }
        self.spend(time - self.now());
    }

    #[cold]
    pub(in crate::event_loop) fn begin_task(&self, chooser: &Chooser, ticket: &Ticket) {
        let runs = super::number_of(ticket).map_or(Runs::Rest, Runs::Task);
        chooser.0.state.lock().own_loop().steps_in_task = 0;
        self.begin_segment(chooser, runs, Some(ticket.describe()));
    }

    /// Called on a loop's own thread, when it has its first turn.
    pub(in crate::event_loop) fn begin_loop(&self, chooser: &Chooser) {
        let id = self.shared().id;
        chooser.0.state.lock().loops.entry(id).or_default().thread = Some(thread::current().id());
        if id != MAIN_THREAD {
            self.begin_segment(chooser, Runs::Rest, None);
        }
    }

    pub(in crate::event_loop) fn begin_segment(
        &self,
        chooser: &Chooser,
        runs: Runs,
        work: Option<Work>,
    ) {
        let (thread, start, mut state) = (self.shared().id, self.now(), chooser.0.state.lock());
        state.close_stretch();
        self.0.keeps_turn_until.update(|until| until.map(|_| start + WHOLE_SEGMENT));
        let index = state.log.segments.len();
        state.log.segments.push(Segment { thread, start, runs, work, entries: Vec::new() });
        let own = state.own_loop();
        (own.segment, own.readings, own.stepped) = (index, Readings::default(), Duration::ZERO);
        (own.has_touched_other_loops, own.operation_name) = (false, None);
        own.is_in_task = matches!(runs, Runs::Task(_) | Runs::Rest);
        state.log.is_cut |= index >= MOST_SEGMENTS;
        drop(state);
        if index >= MOST_SEGMENTS {
            self.halt(Halt::Limit(format!("the run had not ended after {MOST_SEGMENTS} tasks")));
        }
    }
}
