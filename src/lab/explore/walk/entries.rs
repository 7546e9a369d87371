//! What happens within a stretch: pauses, new tasks, and the times at which those become ready.

use super::path::Slot;
use super::thread::{Gap, Ideal, Queue, Ready, Timed};
use super::{Walk, length, nanos};
use crate::event_loop::chooser::{
    Entry, Errand, Line, Look, MAIN_THREAD, POOL_WIDTH, Point, Timing,
};
use crate::event_loop::cost;
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Nanos};
use crate::lab::explore::words::Deviation;
use crate::trace::{Kind, Location, Priority};

/// A task that is being made.
#[derive(Clone, Copy)]
struct Birth {
    mark: u32,
    by: u32,
    to: u32,
    kind: Kind,
    priority: Priority,
    at: Moment,
}

impl Walk<'_> {
    pub(super) fn read_entries(&mut self, index: usize) {
        let stretch = &self.log.stretches[index];
        let (id, entries) = (stretch.thread, &stretch.entries);
        let mut newest = None;
        for (position, entry) in entries.iter().enumerate() {
            match *entry {
                Entry::Born { mark, to, kind, priority, at, ref timing } => {
                    let birth =
                        Birth { mark, by: id, to, kind, priority, at: self.at(id, nanos(at)) };
                    self.add(birth, timing, entries, position);
                    newest = Some((std::cmp::Reverse(priority), mark));
                }
                Entry::Gone(mark) => {
                    self.owners.remove(&mark).and_then(|owner| self.thread(owner).0.remove(mark));
                }
                Entry::Pause { point, from, to, before, ref source } => {
                    let now = self.pause(point, (nanos(from), nanos(to)), before, source.as_ref());
                    let queued = newest.filter(|_| before == Look::Post);
                    if let Some(task) = queued.and_then(|key| self.thread(id).0.ready.get_mut(&key))
                    {
                        task.posted = now;
                    }
                }
                Entry::Spawn { thread, at, ref errand } => {
                    self.spawn(id, thread, nanos(at), errand)
                }
                Entry::Stop { thread, at } => {
                    let (stopper, path) = self.thread(id);
                    let moment = stopper.at(path, nanos(at));
                    let stopped = self.thread(thread).0;
                    ((stopped.now, stopped.ideal), stopped.is_stopped) = (moment, true);
                }
                Entry::Gap { point, from, to, is_midway } => {
                    self.open_gap(index, point, (nanos(from), nanos(to)), is_midway)
                }
                Entry::Looked(Look::SetAlarm) => self.thread(id).0.phases.note_alarm(),
                Entry::Looked(look) => {
                    let looks = &mut self.thread(id).0.looks;
                    looks.extend((!looks.contains(&look)).then_some(look));
                }
                Entry::Overslept(wake) => self
                    .thread(id)
                    .0
                    .gap
                    .iter_mut()
                    .for_each(|gap| gap.overslept = Some(nanos(wake))),
                Entry::Loose(_) => {}
            }
        }
    }

    fn at(&mut self, id: u32, time: Nanos) -> Moment {
        let (thread, path) = self.thread(id);
        thread.at(path, time).0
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
        self.reads_clock |= before == Look::Clock;
        let (lateness, has_company) = (self.lateness, self.threads.len() > 1);
        let (thread, path) = self.thread(point.thread);
        let (from, ideal) = thread.at(path, start);
        let sees_arrivals = matches!(before, Look::Post | Look::Files);
        if sees_arrivals && start == end && !has_company && thread.arrivals().next().is_none() {
            return from;
        }
        let (to, ideal) = (path.unknown(end), ideal.after(usual));
        path.slots.push(Slot { point, from, to, usual, is_steady: true, wake: None });
        path.know(from, to);
        path.bound(to, ideal.moment() + lateness);
        (thread.now, thread.ideal) = (to, ideal);
        match before {
            Look::Clock => path.probe(to, ideal.moment() + lateness),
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
        let was_frame =
            self.log.stretches[index].work.as_ref().is_some_and(|it| it.kind == Kind::Frame);
        let (thread, path) = self.thread(point.thread);
        let ((from, ideal), to) = (thread.at(path, start), path.unknown(resumes));
        let (slot, held) = (path.slots.len(), end - start);
        path.slots.push(Slot { point, from, to, usual: 0, is_steady: true, wake: None });
        path.know(from, to);
        thread.gap =
            Some(Gap { slot, end: from, next_start: to, ideal, held, overslept: None, is_midway });
        thread.looks.clear();
        if was_frame {
            thread.frame_end = from;
        }
    }

    /// A new loop is in a gap that ends with its start.
    fn spawn(&mut self, parent: u32, worker: u32, time: Nanos, errand: &Errand) {
        let from = self.at(parent, time);
        let start = self.errand(from, errand, None, true);
        let (slot, ideal) = (self.path.slots.len() - 1, Ideal { cause: start, worked: 0 });
        let gap = Gap {
            slot,
            end: start,
            next_start: start,
            ideal,
            held: 0,
            overslept: None,
            is_midway: true,
        };
        let thread = self.thread(worker).0;
        (thread.now, thread.ideal, thread.gap) = (start, ideal, Some(gap));
    }

    /// `entries[position]` is the task's birth.
    fn add(&mut self, birth: Birth, timing: &Timing, entries: &[Entry], position: usize) {
        let Birth { mark, by, to, kind, priority, at } = birth;
        self.owners.insert(mark, to);
        let arrival =
            |due| Timed { mark, kind, queue: Queue::Arrivals(priority), due, leeway: 0, period: 0 };
        let task = match *timing {
            Timing::Ready => {
                let thread = self.thread(to).0;
                let after_look = thread.starts.last().copied().unwrap_or_default();
                return thread.add_ready(mark, priority, Ready { kind, posted: at, after_look });
            }
            Timing::Timer(due) => self.timer(birth, nanos(due), entries, position),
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
        self.arrivals.insert(mark, task.due);
        let (thread, path) = self.thread(to);
        thread.add_timed(path, task);
    }

    fn timer(&mut self, birth: Birth, due: Nanos, entries: &[Entry], position: usize) -> Timed {
        let Birth { mark, kind, priority, at, .. } = birth;
        let is_new = |entry: &Entry| matches!(entry, Entry::Pause { before: Look::SetTimer, .. });
        let is_gone = |entry: &&Entry| matches!(entry, Entry::Gone(_));
        let is_repeat = !entries[..position].iter().rfind(|it| !is_gone(it)).is_some_and(is_new);
        let leeway = match entries.get(position + 1) {
            Some(&Entry::Loose(leeway)) => length(leeway),
            _ => 0,
        };
        let is_node = self.host != Host::Browser && kind == Kind::Timer;
        let (thread, path) = self.thread(birth.by);
        let period = due - path.time(at);
        let task =
            Timed { mark, kind, queue: Queue::Delayed(priority), due: at + period, leeway, period };
        if is_node {
            // An interval counts from the start of its callback.
            let began = thread.starts.last().map(|&start| start + length(cost::TASK));
            let read = began.filter(|_| is_repeat).unwrap_or(at);
            let start = path.millisecond_of(read);
            thread.phases.note_reading(start);
            let duration = due - path.time(start);
            return Timed { queue: Queue::List(duration), due: start + duration, ..task };
        }
        let Some(last) = thread.running.filter(|last| is_repeat && last.period > 0) else {
            return task;
        };
        // A page's interval keeps to its grid and skips the beats that it missed, which only other tasks could notice.
        let missed = (path.time(at) - path.time(last.due)) / last.period;
        let step = due - path.time(last.due);
        let makes_more = entries[position + 1..].iter().any(|it| matches!(it, Entry::Born { .. }));
        if thread.waiting() > 0 || makes_more {
            path.ask(last.due + missed * last.period, at);
            path.ask(last.due + (missed + 1) * last.period, at);
        }
        Timed { due: last.due + step, period: step - missed * last.period, ..task }
    }

    /// When something comes that was sent for at `from`, and that cannot overtake `ahead`.
    fn errand(
        &mut self,
        from: Moment,
        errand: &Errand,
        ahead: Option<Moment>,
        may_be_early: bool,
    ) -> Moment {
        let usual = nanos(errand.usual) - self.path.time(from);
        let least =
            if may_be_early { (usual - self.latency).max(length(cost::HOP)) } else { usual };
        let to = self.open_errand(from, errand, (least, usual + self.latency), true);
        if let Some(ahead) = ahead {
            self.path.know(ahead, to);
        }
        to
    }

    fn open_errand(
        &mut self,
        from: Moment,
        errand: &Errand,
        (least, most): (Nanos, Nanos),
        is_steady: bool,
    ) -> Moment {
        let (Errand { point, work, .. }, start) = (errand, self.path.time(from));
        let (usual, takes) = (nanos(errand.usual) - start, nanos(errand.arrives) - start);
        if takes != usual {
            self.deviations.push((*point, Deviation::Errand { work: work.clone(), takes, usual }));
        }
        let to = self.path.unknown(start + takes);
        self.path.slots.push(Slot { point: *point, from, to, usual, is_steady, wake: None });
        self.path.bound(from + least, to);
        self.path.bound(to, from + most);
        to
    }

    /// With every thread taken, a job starts when the first of them is free.
    fn pool_job(&mut self, birth: Birth, errand: &Errand) -> Moment {
        let (thread, path) = self.thread(birth.by);
        let pool = &mut thread.pool;
        let ahead = (pool.len() == POOL_WIDTH).then(|| {
            let earlier =
                |first, next| if path.ask(pool[first], pool[next]) { first } else { next };
            let first = (1..POOL_WIDTH).fold(0, earlier);
            pool.remove(first)
        });
        let end = self.errand(birth.at, errand, ahead, true);
        self.thread(birth.by).0.pool.push(end);
        end
    }

    fn refresh(&mut self, birth: Birth, errand: &Errand, interval: Nanos) -> Moment {
        let (thread, path) = self.thread(birth.by);
        let on_beat =
            thread.refresh.map(|last| last + interval).filter(|&next| !path.ask(next, birth.at));
        let time =
            on_beat.unwrap_or_else(|| self.open_errand(birth.at, errand, (1, interval), false));
        let (thread, path) = self.thread(birth.by);
        if !std::mem::replace(&mut thread.has_had_frame, true) && birth.by == MAIN_THREAD {
            // A first frame that is sooner than usual has a higher priority.
            path.ask(Moment::default() + nanos(errand.usual), time);
        } else {
            thread.refresh = Some(time);
        }
        time
    }
}
