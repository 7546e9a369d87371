//! Where a loop and its host ask the chooser. Without one, each of these is one test and no more.

use std::thread;
use std::time::Duration;

use super::{Chooser, Entry, Errand, Line, Look, MAIN_THREAD, Point, Runs, Site, Stretch, Timing};
use crate::event_loop::simulation::LoopId;
use crate::event_loop::{Context, Halt, Handle, Posted, Spec, Ticket, Work, cost};
use crate::trace::{Kind, Location, Priority, Time};

/// A run with more tasks than this is taken never to end.
const MOST_STRETCHES: usize = 100_000;

/// A task can be delayed before its first looks at the clock: the start and the end of what it measures.
const DELAYABLE_READS: u32 = 2;
/// A task that has looked this often is waiting for the clock, which then takes longer strides.
const BUSY_READS: u32 = 100;
const STRIDE: Duration = Duration::from_micros(48);

const WORKER_START: Spec = Spec::new(Kind::Lifecycle).label("new Worker");

impl Context {
    /// The chooser, if this run is explored or replayed.
    #[inline]
    pub(crate) fn chooser(&self) -> Option<&Chooser> {
        self.0.chooser.as_ref()
    }

    /// The time from which a new timer counts.
    #[inline]
    pub(crate) fn timer_start(&self) -> Time {
        self.pause_before(Look::SetTimer);
        self.now()
    }

    /// Lets the running task be delayed here.
    #[inline]
    pub(crate) fn pause_before(&self, step: Look) {
        if let Some(chooser) = self.chooser() {
            self.pause(chooser, step);
        }
    }

    /// Tells the chooser what a policy looked at.
    #[inline]
    pub(crate) fn note_look(&self, look: Look) {
        if let Some(chooser) = self.chooser() {
            chooser.note(Entry::Looked(look));
        }
    }

    /// Call before a step that other loops could notice: a message, or printing. They may get in
    /// between two such steps of one task.
    #[inline]
    pub(crate) fn give_way(&self) {
        let Some(chooser) = self.chooser().filter(|_| self.has_relatives()) else { return };
        let mut state = chooser.0.state.lock();
        let (work, is_first) = (state.stretch().work.clone(), !state.member().has_reached_out);
        drop(state);
        if is_first {
            self.pause(chooser, Look::Reach);
        } else {
            self.gap(chooser, true);
            self.begin_stretch(chooser, Runs::Rest, work);
        }
        chooser.0.state.lock().member().has_reached_out = true;
    }

    fn has_relatives(&self) -> bool {
        self.shared().family.simulation.as_ref().is_some_and(|it| it.has_several_loops())
    }

    /// Runs `work` at a refresh of the display, with its time. A loop that missed the last refresh
    /// cannot know where the display's clock stands; usually the next is at `usual`.
    pub(crate) fn post_at_refresh(
        &self,
        chooser: &Chooser,
        (usual, interval): (Time, Duration),
        work: impl FnOnce(&Context, Time) + Send + 'static,
    ) {
        let (spec, now) = (Spec::new(Kind::Frame), self.now());
        let mut errand = chooser.choose_errand(now, usual, spec);
        let mut state = chooser.0.state.lock();
        let member = state.member();
        // Chromium hurries a page's first frame: it is off the beat, and may go ahead of waiting tasks.
        let is_first =
            !std::mem::replace(&mut member.has_had_frame, true) && self.shared().id == MAIN_THREAD;
        let spec = if is_first && errand.arrives < usual {
            spec.priority(Priority::VeryHigh)
        } else {
            spec
        };
        let on_beat = member.beat.map(|last| last + interval).filter(|&next| now < next);
        let time = on_beat.unwrap_or(errand.arrives);
        member.beat = (!is_first).then_some(time);
        drop(state);
        errand.arrives = time;
        let mark = chooser.mark(self.shared().id, spec, now, Timing::Frame { errand, interval });
        let task = self.handle().prepare_marked(spec, None, (time, mark), move |cx| work(cx, time));
        // A loop that is quitting needs no frame.
        let _ = self.handle().submit(task);
    }

    #[cold]
    fn pause(&self, chooser: &Chooser, before: Look) {
        let (point, choice) = chooser.visit(Site::Pause);
        let usual = if let Look::LoopStart(usual) = before { usual } else { Duration::ZERO };
        let (from, length) = (self.now(), choice.unwrap_or(usual));
        let source = choice.and_then(|_| self.locate());
        chooser.note(Entry::Pause { point, from, to: from + length, before, source });
        self.spend(length);
    }

    /// Ends a stretch, and gives the turn to whichever loop is then furthest behind.
    #[cold]
    pub(in crate::event_loop) fn gap(&self, chooser: &Chooser, is_midway: bool) {
        if self.is_quitting() {
            return;
        }
        let (from, (point, choice)) = (self.now(), chooser.visit(Site::Gap));
        let sleep = chooser.0.choices.get(&Point { site: Site::Sleep, ..point });
        chooser.0.state.lock().member().wake = sleep.map(|&length| from + length);
        let to = from + choice.unwrap_or_default();
        chooser.note(Entry::Gap { point, from, to, is_midway });
        self.hold_until(to);
    }

    /// Takes the place of the gap's sleep if its length is chosen, and says whether it is.
    pub(in crate::event_loop) fn oversleep(&self, chooser: &Chooser) -> bool {
        let Some(wake) = chooser.0.state.lock().member().wake.take() else { return false };
        chooser.note(Entry::Overslept(wake));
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
        let mark = ticket.detail.as_ref().and_then(|detail| detail.mark.as_ref());
        let runs = mark.map_or(Runs::Rest, |mark| Runs::Task(mark.number));
        self.begin_stretch(chooser, runs, Some(ticket.describe()));
    }

    /// Called on a loop's own thread, when it has its first turn.
    pub(in crate::event_loop) fn begin_loop(&self, chooser: &Chooser) {
        let id = self.shared().id;
        chooser.0.state.lock().threads.entry(id).or_default().id = Some(thread::current().id());
        if id != MAIN_THREAD {
            self.begin_stretch(chooser, Runs::Rest, None);
        }
    }

    pub(in crate::event_loop) fn begin_stretch(
        &self,
        chooser: &Chooser,
        runs: Runs,
        work: Option<Work>,
    ) {
        let (thread, start, mut state) = (self.shared().id, self.now(), chooser.0.state.lock());
        let index = state.log.stretches.len();
        state.log.stretches.push(Stretch { thread, start, runs, work, entries: Vec::new() });
        let member = state.member();
        (member.stretch, member.clock_reads, member.computed) = (index, 0, Duration::ZERO);
        member.has_reached_out = false;
        state.log.is_cut |= index >= MOST_STRETCHES;
        drop(state);
        if index >= MOST_STRETCHES {
            self.halt(Halt::Limit(format!("the run had not ended after {MOST_STRETCHES} tasks")));
        }
    }

    #[cold]
    pub(in crate::event_loop) fn before_clock_read(&self, chooser: &Chooser) {
        let mut state = chooser.0.state.lock();
        let reads = &mut state.member().clock_reads;
        let earlier = std::mem::replace(reads, reads.saturating_add(1));
        drop(state);
        match earlier {
            ..DELAYABLE_READS => self.pause(chooser, Look::Clock),
            BUSY_READS.. => self.spend(STRIDE),
            _ => {}
        }
    }

    /// Stops a spin at a point that is the same in every run.
    pub(in crate::event_loop) fn limit_spin(&self, chooser: &Chooser) {
        let (limit, mut state) = (chooser.0.spin_limit, chooser.0.state.lock());
        let computed = &mut state.member().computed;
        *computed += cost::INTERRUPT_POLL;
        if *computed > limit {
            drop(state);
            self.halt(Halt::Limit(format!("a task was still computing after {limit:?}")));
        }
    }

    /// Chooses when a new worker starts. [`Chooser::note_spawn`] follows.
    pub(in crate::event_loop) fn choose_worker_start(&self, chooser: &Chooser) -> Errand {
        self.note_awaited(chooser, WORKER_START, self.locate());
        chooser.choose_errand(self.now(), self.now() + cost::THREAD_START, WORKER_START)
    }

    pub(in crate::event_loop) fn note_awaited(
        &self,
        chooser: &Chooser,
        Spec { kind, label, .. }: Spec,
        source: Option<Location>,
    ) {
        chooser.0.state.lock().member().awaited = Some(Work { kind, label, source });
    }
}

impl Chooser {
    pub(in crate::event_loop) fn note_spawn(&self, thread: LoopId, at: Time, errand: Errand) {
        self.note(Entry::Spawn { thread, at, errand });
    }

    /// Logs a task that a loop has made for itself. Steps within a task are not logged.
    #[cold]
    pub(in crate::event_loop) fn mark_own(
        &self,
        cx: &Context,
        ticket: &mut Ticket,
        spec: Spec,
        due: Option<Time>,
    ) {
        if !matches!(spec.kind, Kind::Tick | Kind::Microtask | Kind::Render) {
            let timing = due.map_or(Timing::Ready, Timing::Timer);
            let mark = self.mark(cx.shared().id, spec, cx.now(), timing);
            let detail = ticket.detail.get_or_insert_default();
            (detail.label, detail.mark) = (spec.label, Some(mark));
        }
    }
}

impl Handle {
    /// Makes the task for an inline peer's message, and says when it arrives.
    pub(crate) fn prepare_errand(
        &self,
        chooser: &Chooser,
        spec: Spec,
        (usual, line): (Time, Line),
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> (Time, Posted) {
        let (arrives, mark) = chooser.errand(self.0.id, spec, (self.now(), usual), line);
        (arrives, self.prepare_marked(spec, None, (arrives, mark), work))
    }

    pub(in crate::event_loop) fn prepare_marked(
        &self,
        spec: Spec,
        source: Option<Location>,
        (arrives, mark): (Time, super::Mark),
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Posted {
        let stamp = self.0.family.simulation.as_ref().map(|it| it.stamp_at(arrives));
        let mut task = self.prepare(spec, source, stamp, work);
        task.ticket.detail.get_or_insert_default().mark = Some(mark);
        task
    }
}
