//! Where a loop and its host ask the chooser. Without one, each of these is one test and no more.

use std::time::Duration;

use super::{Chooser, Entry, Errand, Line, Look, MAIN_THREAD, Opening, Reads, Site, Timing};
use crate::event_loop::simulation::LoopId;
use crate::event_loop::{Context, Halt, Handle, Posted, Spec, Ticket, Work, cost};
use crate::trace::{Kind, Location, Priority, Time};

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

    /// Logs something, if the run is explored.
    #[inline]
    pub(crate) fn note(&self, entry: impl FnOnce() -> Entry) {
        if let Some(chooser) = self.chooser() {
            chooser.note(entry());
        }
    }

    /// Logs what a policy looked at.
    #[inline]
    pub(crate) fn note_look(&self, look: Look) {
        self.note(|| Entry::Looked(look));
    }

    /// Logs that the script has used something which no schedule varies.
    pub(crate) fn note_use(&self, which: impl FnOnce(&mut Reads) -> &mut bool) {
        if let Some(chooser) = self.chooser() {
            *which(&mut chooser.0.state.lock().log.uses) = true;
        }
    }

    /// Logs a waiting task's new priority.
    pub(in crate::event_loop) fn note_moved(&self, ticket: &Ticket) {
        if let Some(mark) = super::mark_of(ticket) {
            self.note(|| Entry::Moved { mark, priority: ticket.priority() });
        }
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
        let mut errand = chooser.choose_errand((now, usual), spec, Opening::Frame { interval });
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

    /// Runs `work` when it is back from another process: after `usual` or later, and in the order of sending.
    pub(crate) fn post_by_detour(
        &self,
        chooser: &Chooser,
        (spec, source): (Spec, Option<Location>),
        usual: Duration,
        work: impl FnOnce(&Context) + Send + 'static,
    ) {
        let (id, now) = (self.shared().id, self.timer_start());
        let alive = self.keep_alive_from(spec, source.clone());
        let errand = chooser.errand(id, spec, (now, now + usual), Line::Detour(id));
        let task = self.handle().prepare_marked(spec, source, errand, move |cx| {
            drop(alive);
            work(cx);
        });
        // A loop that is quitting counts the refusal.
        let _ = self.handle().submit(task);
    }

    #[cold]
    fn pause(&self, chooser: &Chooser, before: Look) {
        let usual = if let Look::LoopStart(usual) = before { usual } else { Duration::ZERO };
        let visit = if before == Look::RestOfList { Chooser::visit_apart } else { Chooser::visit };
        let (point, choice) = visit(chooser, Site::Pause, Opening::Delay { usual });
        let (from, length) = (self.now(), choice.unwrap_or(usual));
        let source = choice.and_then(|_| self.locate());
        chooser.note(Entry::Pause { point, from, to: from + length, before, source });
        self.spend(length);
    }

    #[cold]
    pub(in crate::event_loop) fn before_clock_read(&self, chooser: &Chooser) {
        let mut state = chooser.0.state.lock();
        state.log.uses.clock = true;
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
        let (now, usual) = (self.now(), cost::THREAD_START);
        let opening = Opening::Errand { usual, may_be_early: true };
        chooser.choose_errand((now, now + usual), WORKER_START, opening)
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
