//! What happens within a stretch: pauses, new tasks, cancelled ones, and its end.

use super::thread::{Gap, Ideal, Queue, Ready, Timed, Waiting};
use super::{Walk, length, libuv, nanos};
use crate::event_loop::chooser::{Entry, Errand, Line, Look, Point, Timing};
use crate::event_loop::cost;
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Nanos};
use crate::lab::explore::words::Deviation;
use crate::trace::{Kind, Location, Priority};

/// A task that is being made.
#[derive(Clone, Copy)]
pub(super) struct Birth {
    pub mark: u32,
    pub by: u32,
    pub to: u32,
    pub kind: Kind,
    pub priority: Priority,
    pub at: Moment,
}

impl Walk<'_> {
    pub(super) fn read_entries(&mut self, index: usize) {
        let stretch = &self.log.stretches[index];
        for position in 0..stretch.entries.len() {
            let (before, rest) = stretch.entries.split_at(position);
            self.read_entry(index, &rest[0], (before, &rest[1..]));
        }
    }

    fn read_entry(&mut self, index: usize, entry: &Entry, around: (&[Entry], &[Entry])) {
        let id = self.log.stretches[index].thread;
        match *entry {
            Entry::Born { mark, to, kind, priority, at, ref timing } => {
                let at = self.at(id, nanos(at));
                self.add(Birth { mark, by: id, to, kind, priority, at }, timing, around);
            }
            Entry::Loose(_) | Entry::Listed(_) | Entry::Throttled { .. } => {}
            Entry::Hidden { slower_from } => {
                self.thread(id).0.page.slower_from = Some(self.at(id, nanos(slower_from)));
            }
            Entry::Moved { mark, priority } => self.thread(id).0.set_priority(mark, priority),
            Entry::Gone(mark) => self.cancel(mark),
            Entry::Pause { point, from, to, before, ref source } => {
                let now = self.pause(point, (nanos(from), nanos(to)), before, source.as_ref());
                if before == Look::Post {
                    self.note_posted(id, now, around.0);
                }
            }
            Entry::Spawn { thread, at, ref errand } => self.spawn(id, thread, nanos(at), errand),
            Entry::Printed(at) => self.print(id, nanos(at)),
            Entry::Stop { thread, at } => self.stop(id, thread, nanos(at)),
            Entry::Outlook(outlook) => self.thread(id).0.phases.outlook = outlook,
            Entry::Renewed(list) => libuv::note_renewed(self.thread(id).0, list),
            Entry::Gap { point, from, to, is_midway } => {
                self.open_gap(index, point, (nanos(from), nanos(to)), is_midway)
            }
            Entry::Looked(Look::SetAlarm) => self.thread(id).0.phases.note_alarm(),
            Entry::Looked(look) => {
                let looks = &mut self.thread(id).0.looks;
                looks.extend((!looks.contains(&look)).then_some(look));
            }
            Entry::Overslept(wake) => {
                self.thread(id).0.gap.iter_mut().for_each(|gap| gap.overslept = Some(nanos(wake)))
            }
        }
    }

    fn at(&mut self, id: u32, time: Nanos) -> Moment {
        let (thread, path) = self.thread(id);
        thread.at(path, time).0
    }

    fn add(&mut self, birth: Birth, timing: &Timing, around: (&[Entry], &[Entry])) {
        let Birth { mark, by, to, kind, priority, at } = birth;
        self.owners.insert(mark, to);
        let arrival = |due| Timed::new(mark, kind, priority, Queue::Arrivals(priority), due);
        let task = match *timing {
            Timing::Ready => {
                let thread = self.thread(to).0;
                let task = Ready { kind, posted: at, after_look: thread.last_start() };
                return thread.add_ready(mark, priority, task);
            }
            Timing::Timer(due) => self.timer(birth, nanos(due), around),
            Timing::Message(arrives) => arrival(self.at(by, nanos(arrives))),
            Timing::Follows { ahead, arrives } => {
                let ahead = self.arrivals.get(&ahead).copied().unwrap_or(at);
                arrival(ahead + (nanos(arrives) - self.path.time(ahead)))
            }
            Timing::Errand { ref errand, line: Line::Pool(_), .. } => {
                arrival(self.pool_job(birth, errand))
            }
            Timing::Errand { ref errand, line, ahead } => {
                let ahead = ahead.and_then(|ahead| self.arrivals.get(&ahead).copied());
                arrival(self.errand(at, errand, ahead, line == Line::Alone))
            }
            Timing::Frame { ref errand, interval } => {
                arrival(self.refresh(birth, errand, length(interval)))
            }
        };
        if matches!(timing, Timing::Errand { .. } | Timing::Follows { .. }) {
            self.arrivals.insert(mark, task.due);
        }
        let (thread, path) = self.thread(to);
        thread.add_timed(path, task);
    }

    /// The newest task takes its place in line only now.
    fn note_posted(&mut self, id: u32, now: Moment, before: &[Entry]) {
        let newest = before.iter().rev().find_map(|entry| match *entry {
            Entry::Born { mark, priority, .. } => Some((std::cmp::Reverse(priority), mark)),
            _ => None,
        });
        if let Some(task) = newest.and_then(|key| self.thread(id).0.ready.get_mut(&key)) {
            task.posted = now;
        }
    }

    /// Nothing is left to do for a task that has run.
    fn cancel(&mut self, mark: u32) {
        let (Some(owner), host) = (self.owners.remove(&mark), self.host) else { return };
        let (thread, path) = self.thread(owner);
        let Some(task) = thread.remove(mark).filter(|_| !thread.is_stopped) else { return };
        if host == Host::Browser {
            let last_look = thread.last_start();
            thread.page.streak.note_cancelled(path, task, last_look);
        }
        let Waiting::Timed(task, place) = task else { return };
        thread.cancelled = Some(task);
        match task.queue {
            Queue::List(list) if place == 0 => libuv::note_cleared(path, thread, list, task),
            _ => thread.release(path, task, place),
        }
    }

    /// Returns the pause's end.
    fn pause(
        &mut self,
        point: Point,
        (start, end): (Nanos, Nanos),
        before: Look,
        source: Option<&Location>,
    ) -> Moment {
        let usual = if let Look::LoopStart(usual) = before { length(usual) } else { 0 };
        if end - start != usual {
            let deviation =
                Deviation::Pause { before, source: source.cloned(), length: end - start };
            self.deviations.push((point, deviation));
        }
        let (lateness, has_company) = (self.lateness, self.threads.len() > 1);
        let (thread, path) = self.thread(point.thread);
        let (from, ideal) = thread.at(path, start);
        let sees_arrivals = matches!(before, Look::Post | Look::Files);
        if sees_arrivals && start == end && !has_company && thread.arrivals().next().is_none() {
            return from;
        }
        let (to, ideal) = (path.slot(point, from, end, usual), ideal.after(usual));
        path.know(from, to);
        path.bound(to, ideal.moment() + lateness);
        (thread.now, thread.ideal) = (to, ideal);
        match before {
            Look::Clock => path.probe(to, ideal.moment() + lateness),
            Look::LoopStart(_) => thread.phases.loop_start = to,
            Look::RestOfList => libuv::postpone_rest_of_list(path, thread, to),
            Look::Files => _ = thread.arrivals().all(|job| path.ask(job.due, to)),
            _ => {}
        }
        to
    }

    fn open_gap(
        &mut self,
        index: usize,
        point: Point,
        (start, end): (Nanos, Nanos),
        is_midway: bool,
    ) {
        let resumes = self.after(index).map_or(end, |next| nanos(next.start).max(end));
        let work = self.log.stretches[index].work.as_ref();
        let (thread, path) = self.thread(point.thread);
        let (from, ideal) = thread.at(path, start);
        let (slot, held) = (path.slots.len(), end - start);
        let next_start = path.slot(point, from, resumes, 0);
        path.know(from, next_start);
        thread.gap =
            Some(Gap { slot, end: from, next_start, ideal, held, overslept: None, is_midway });
        thread.looks.clear();
        if work.is_some_and(|work| work.kind == Kind::Frame) {
            thread.note_frame_end(from);
        }
    }

    /// A new loop is in a gap that ends with its start.
    fn spawn(&mut self, parent: u32, worker: u32, time: Nanos, errand: &Errand) {
        let (from, slot) = (self.at(parent, time), self.path.slots.len());
        let start = self.errand(from, errand, None, true);
        let ideal = Ideal { cause: start, worked: 0 };
        let gap =
            Gap { slot, end: start, next_start: start, ideal, is_midway: true, ..Gap::default() };
        let thread = self.thread(worker).0;
        (thread.now, thread.ideal, thread.gap) = (start, ideal, Some(gap));
    }

    /// Stretches overlap. A loop loses its turn once it is a hop ahead of another, which may then print first.
    fn print(&mut self, id: u32, time: Nanos) {
        let (now, began, hop) = (self.at(id, time), self.thread(id).0.began, length(cost::HOP));
        let others = self.threads.iter().filter(|&(&other, _)| other != id);
        for printed in others.filter_map(|(_, other)| other.printed) {
            if self.path.ask(began + hop, printed) {
                self.path.ask(printed + hop, now);
            }
        }
        self.thread(id).0.printed = Some(now);
    }

    /// What a loop would still have done, if it is stopped in the middle of a stretch, only a later stop can show.
    fn stop(&mut self, by: u32, id: u32, time: Nanos) {
        let lateness = self.lateness;
        let (stopper, path) = self.thread(by);
        let (now, ideal) = stopper.at(path, time);
        let (stopped, path) = self.thread(id);
        // A page is closed at the time at which the news arrives.
        let close = stopped.tasks_in(Queue::Arrivals(Priority::Control)).next();
        match close.filter(|close| by == id && path.time(close.due) <= time) {
            Some(_) if stopped.gap.is_some() => return,
            Some(close) => path.probe(close.due, now + 1),
            None if by == id || stopped.gap.is_some() || stopped.is_stopped => {}
            None => path.probe(now, ideal.moment() + lateness),
        }
        (stopped.now, stopped.ideal, stopped.is_stopped) = (now, ideal, true);
    }
}
