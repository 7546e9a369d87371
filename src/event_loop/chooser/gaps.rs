//! Cuts an explored run into stretches, and holds each loop up in the gaps between them.

use std::thread;
use std::time::Duration;

use super::{Chooser, Entry, Look, MAIN_THREAD, Opening, Point, Runs, Site, Stretch, TimerList};
use crate::event_loop::{Context, Halt, Ticket, Work};
use crate::trace::{Kind, Time};

/// A run with more tasks than this is taken never to end.
const MOST_STRETCHES: usize = 100_000;

const ON_TIME: Opening = Opening::Delay { usual: Duration::ZERO };

impl Context {
    /// Call before a step that other loops could notice, such as a message. They may get in between two such steps of
    /// one task.
    #[inline]
    pub(crate) fn give_way(&self) {
        let Some(chooser) = self.chooser().filter(|_| self.has_relatives()) else { return };
        let mut state = chooser.0.state.lock();
        let (work, is_first) = (state.stretch().work.clone(), !state.member().has_reached_out);
        drop(state);
        if is_first {
            self.pause_before(Look::Reach);
        } else {
            self.gap(chooser, true);
            self.begin_stretch(chooser, Runs::Rest, work);
        }
        chooser.0.state.lock().member().has_reached_out = true;
    }

    /// Like [`give_way`](Self::give_way), for a step whose order among those of other loops always shows.
    #[inline]
    pub(crate) fn before_printing(&self) {
        if self.chooser().is_some() && self.has_relatives() {
            self.give_way();
            self.note(|| Entry::Printed(self.now()));
        }
    }

    /// For Node to call when it drops a timer list, or sets its expiry anew.
    #[inline]
    pub(crate) fn note_renewed(&self, list: TimerList) {
        if let Some(chooser) = self.chooser() {
            chooser.0.state.lock().member().has_seen_list = true;
            chooser.note(Entry::Renewed(list));
        }
    }

    /// For Node to call before poll blocks. If it has been to a list since its last task, that was for a timer which had
    /// been cleared. This counts as a stretch, since the loop can be late for it and again for what follows.
    pub(crate) fn before_blocking(&self) {
        let Some(chooser) = self.chooser().filter(|_| !self.is_quitting()) else { return };
        if !chooser.0.state.lock().member().has_seen_list {
            return;
        }
        let work = Work { kind: Kind::Timer, label: "check for a cleared timer", source: None };
        self.begin_stretch(chooser, Runs::Nothing, Some(work));
        self.hold(chooser, chooser.visit_apart(Site::Gap, ON_TIME), false);
    }

    fn has_relatives(&self) -> bool {
        self.shared().family.simulation.as_ref().is_some_and(|it| it.has_several_loops())
    }

    /// Ends a stretch, and gives the turn to whichever loop is then furthest behind.
    #[cold]
    pub(in crate::event_loop) fn gap(&self, chooser: &Chooser, is_midway: bool) {
        if !self.is_quitting() {
            chooser.0.state.lock().member().open_sleeps.clear();
            self.hold(chooser, chooser.visit(Site::Gap, ON_TIME), is_midway);
        }
    }

    fn hold(&self, chooser: &Chooser, (point, choice): (Point, Option<Duration>), is_midway: bool) {
        let (from, sleep) = (self.now(), Point { site: Site::Sleep, ..point });
        let to = from + choice.unwrap_or_default();
        let mut state = chooser.0.state.lock();
        state.member().open_sleeps.push((sleep, from));
        state.member().has_seen_list = false;
        drop(state);
        chooser.note(Entry::Gap { point, from, to, is_midway });
        self.hold_until(to);
    }

    /// Takes the place of the gap's first sleep if its length is chosen, and says whether it is.
    pub(in crate::event_loop) fn oversleep(
        &self,
        chooser: &Chooser,
        deadline: Option<Time>,
    ) -> bool {
        let usual = deadline.into_iter().chain(self.sort_arrivals()).min();
        let usual = usual.filter(|_| !self.has_relatives());
        let mut state = chooser.0.state.lock();
        let sleeps = std::mem::take(&mut state.member().open_sleeps);
        let chosen = sleeps.into_iter().find_map(|(point, from)| {
            let opening = Opening::Sleep { usual: usual.map(|wake| wake - from) };
            Some(from + state.choice(point, opening)?)
        });
        drop(state);
        let Some(wake) = chosen else { return false };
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
        let runs = super::mark_of(ticket).map_or(Runs::Rest, Runs::Task);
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
}
