//! What happens within a segment: pauses, new tasks, cancelled ones, and its end.

use super::Analysis;
use super::thread::{Boundary, OnTime};
use crate::event_loop::chooser::{
    Entry, Operation, Point, Purpose, Reading, Sees, Setting, Step, Stretch, TaskNumber, Timing,
};
use crate::event_loop::cost;
use crate::explore::causes::Deviation;
use crate::timing::{Moment, Nanos, Ready, Timed, length, nanos};
use crate::trace::{Kind, Location, Priority};

const UNKNOWN_QUEUE: &str = "a timer waited in a queue that the search does not know";

/// A task that the loop `by` makes for the loop `to`.
#[derive(Clone, Copy)]
pub(super) struct NewTask {
    pub task: TaskNumber,
    pub by: u32,
    pub to: u32,
    pub kind: Kind,
    pub priority: Priority,
    pub at: Moment,
}

impl Analysis<'_> {
    pub(super) fn read_entries(&mut self, index: usize) {
        let mut entries = &self.log.segments[index].entries[..];
        while let Some((entry, upcoming)) = entries.split_first() {
            self.read_entry(index, entry, upcoming);
            entries = upcoming;
        }
    }

    fn read_entry(&mut self, index: usize, entry: &Entry, upcoming: &[Entry]) {
        let id = self.log.segments[index].thread;
        match *entry {
            Entry::Created { task, to, kind, priority, at, ref timing } => {
                let at = self.at(id, nanos(at));
                self.add(NewTask { task, by: id, to, kind, priority, at }, timing);
            }
            Entry::Queued { task, at } => {
                let (posted, thread) = (self.at(id, nanos(at)), self.thread(id).0);
                if let Some(task) = thread.waiting.remove_ready(task) {
                    let poster_start = thread.last_start();
                    thread.waiting.add_ready(Ready { posted, poster_start, ..task });
                }
            }
            Entry::Delayed { due, leeway } => {
                let (thread, path) = self.thread(id);
                let (questions, mut scene) = thread.ask(path, thread.now, upcoming);
                match scene.waiting.new_timer.take() {
                    Some(timer) => questions.delay(&mut scene, timer, nanos(due), length(leeway)),
                    None => {
                        scene.path.expect(false, "a task was delayed that was not made as a timer")
                    }
                }
            }
            Entry::Moved { task, priority } => {
                let thread = self.thread(id).0;
                if !thread.waiting.set_priority(task, priority) {
                    thread.questions.set_priority(task, priority);
                }
            }
            Entry::Computed(stretch) => self.compute(index, stretch),
            Entry::ClockRead(ref reading) => {
                let now = self.thread(id).0.now;
                self.read_clock(now, reading);
            }
            Entry::WorkingLoop => self.working_loop(),
            Entry::StartTold(ref usage) => {
                let start = self.thread(id).0.told_start;
                let purpose = Purpose { usage: usage.clone(), place: None };
                self.read_clock(start, &Reading { purpose, ..Reading::default() });
            }
            Entry::Removed(task) => self.cancel(task),
            Entry::Pause { point, from, to, step, ref source } => {
                self.pause(point, (nanos(from), nanos(to)), step, source.as_ref());
            }
            Entry::Variant { point, matters, ref taken } => {
                self.variant(point, matters, taken.as_ref())
            }
            Entry::Spawn { thread, at, ref operation } => {
                self.spawn(id, thread, nanos(at), operation)
            }
            Entry::Printed(at) => self.print(id, nanos(at)),
            Entry::Acts { act, words, after, before } => self.act(act, words, (after, before)),
            Entry::Compared { act, other, now } => {
                let now = self.at(id, nanos(now));
                self.compare(act, other, now);
            }
            Entry::Touched { job, at, ref touches } => {
                let at = self.at(id, nanos(at));
                self.touch(id, job, at, touches);
            }
            Entry::Stop { thread, at } => self.stop(id, thread, nanos(at)),
            Entry::Boundary { point, from, to, is_within_task } => {
                self.end_segment(index, point, (nanos(from), nanos(to)), is_within_task);
            }
            Entry::KeptTurn => self.thread(id).0.keeps_turn = true,
            Entry::Overslept(wake) => {
                if let Some(boundary) = &mut self.thread(id).0.boundary {
                    boundary.overslept = Some(nanos(wake));
                }
            }
            Entry::Note { at, ref note } => {
                let (now, (thread, path)) = (self.at(id, nanos(at)), self.thread(id));
                let (questions, mut scene) = thread.ask(path, now, upcoming);
                questions.note(&mut scene, &**note);
            }
        }
    }

    fn at(&mut self, id: u32, time: Nanos) -> Moment {
        let (thread, path) = self.thread(id);
        thread.at(path, time).0
    }

    fn add(&mut self, new: NewTask, timing: &Timing) {
        let NewTask { task, by, to, kind, priority, at } = new;
        self.owners.insert(task, to);
        let timed = |due| Timed { task, kind, priority, due };
        let arrives = match *timing {
            Timing::Ready => {
                let thread = self.thread(to).0;
                let poster_start = thread.last_start();
                let task = Ready { task, kind, priority, posted: at, poster_start };
                return thread.waiting.add_ready(task);
            }
            Timing::Timer(due) => {
                let (due, (thread, path)) = (self.at(by, nanos(due)), self.thread(to));
                let unclaimed = thread.waiting.new_timer.replace(timed(due));
                return path.expect(unclaimed.is_none(), UNKNOWN_QUEUE);
            }
            Timing::Message(arrives) => self.at(by, nanos(arrives)),
            Timing::Follows { ahead, arrives } => {
                let ahead = self.arrivals.get(&ahead).copied().unwrap_or(at);
                ahead + (nanos(arrives) - self.path.time(ahead))
            }
            Timing::Operation { ref operation, sequence, ahead } => {
                self.arrival(new, operation, sequence, ahead)
            }
            Timing::Remainder { ref operation, of } => self.remainder(at, operation, of),
            Timing::Tick { ref operation, interval } => self.tick(new, operation, length(interval)),
        };
        if matches!(timing, Timing::Operation { .. } | Timing::Follows { .. }) {
            self.arrivals.insert(task, arrives);
        }
        let (thread, path) = self.thread(to);
        thread.waiting.add_arrival(path, timed(arrives));
    }

    /// Nothing is left to do for a task that has run.
    fn cancel(&mut self, task: TaskNumber) {
        let Some(owner) = self.owners.remove(&task) else { return };
        let (thread, path) = self.thread(owner);
        let ready = thread.waiting.remove_ready(task);
        thread.waiting.new_timer.take_if(|timer| timer.task == task);
        if !thread.is_stopped && (ready.is_some() || thread.waiting.remove_arrival(task).is_none())
        {
            let (questions, mut scene) = thread.ask(path, thread.now, &[]);
            questions.cancel(&mut scene, task, ready);
        }
    }

    /// Computing can end sooner. It can also make the loop later, which the next point has room for.
    fn compute(&mut self, index: usize, stretch: Stretch) {
        let Stretch { point, from, took, least, usual, most } = stretch;
        let (start, [takes, least, usual, most]) =
            (nanos(from), [took, least, usual, most].map(length));
        if takes != usual {
            let work = self.log.segments[index].work.clone();
            self.deviations.push((point, Deviation::Computing { work, takes, usual }));
        }
        let (thread, path) = self.thread(point.thread);
        if thread.boundary.is_none() {
            let (from, on_time) = thread.at(path, start);
            let to = path.incidental_slot(point, from, start + takes, usual);
            path.know(from + least, to);
            path.know(to, from + usual);
            (thread.now, thread.on_time) = (to, on_time.after(most));
        }
    }

    fn pause(
        &mut self,
        point: Point,
        (start, end): (Nanos, Nanos),
        step: Step,
        source: Option<&Location>,
    ) {
        let usual = length(step.usual);
        if end - start != usual {
            let deviation = Deviation::Pause { step, source: source.cloned(), length: end - start };
            self.deviations.push((point, deviation));
        }
        let (lateness, is_alone) = (self.lateness, self.threads.len() == 1);
        let (thread, path) = self.thread(point.thread);
        let sees_only_arrivals = matches!(step.sees, Sees::Queue | Sees::Effects);
        let has_arrivals = thread.waiting.arrivals().next().is_some();
        if sees_only_arrivals && start == end && is_alone && !has_arrivals {
            return;
        }
        let (from, on_time) = thread.at(path, start);
        // What a script does after a reading may rest on the delay before it, so no later branch takes that away.
        let (to, least) = match step.sees {
            Sees::Clock => (path.incidental_slot(point, from, end, usual), end - start),
            Sees::Deadlines => (path.incidental_slot(point, from, end, usual), 0),
            _ => (path.slot(point, from, end, usual), 0),
        };
        let on_time = on_time.after(usual);
        path.know(from + least, to);
        path.bound(to, on_time.moment() + lateness);
        (thread.now, thread.on_time) = (to, on_time);
        self.note_range(point, step.usual, from, on_time.moment() + lateness);
    }

    fn end_segment(
        &mut self,
        index: usize,
        point: Point,
        (start, end): (Nanos, Nanos),
        is_within_task: bool,
    ) {
        let resumes = self.after(index).map_or(end, |next| nanos(next.start).max(end));
        let (thread, path) = self.thread(point.thread);
        path.expect(thread.waiting.new_timer.is_none(), UNKNOWN_QUEUE);
        let (from, on_time) = thread.at(path, start);
        let (slot, held) = (path.slots.len(), end - start);
        let next_start = path.slot(point, from, resumes, 0);
        path.know(from, next_start);
        let (end, overslept) = (from, None);
        thread.boundary =
            Some(Boundary { slot, end, next_start, on_time, held, overslept, is_within_task });
    }

    /// A new loop is at a boundary that ends with its start.
    fn spawn(&mut self, parent: u32, worker: u32, time: Nanos, operation: &Operation) {
        if self.log.has(Setting::SplitsTasks) {
            self.path.note(Setting::SplitsTasks as usize);
        } else if self.model.keeps_segments_whole
            && self.threads.len() == 1
            && self.log.could_show_split_tasks()
        {
            self.path.probe_setting_anew(Setting::SplitsTasks.point());
        }
        let (from, slot) = (self.at(parent, time), self.path.slots.len());
        let start = self.operation(from, operation, None, true);
        let on_time = OnTime { cause: start, worked: 0 };
        let (end, next_start, is_within_task) = (start, start, true);
        let boundary =
            Boundary { slot, end, next_start, on_time, is_within_task, ..Boundary::default() };
        let thread = self.thread(worker).0;
        (thread.now, thread.on_time, thread.boundary) = (start, on_time, Some(boundary));
    }

    /// Segments of different loops overlap in time. A loop gives up its turn once its clock is [`cost::HOP`] ahead of
    /// another's, so this asks whether another loop's line could have come on the other side of this one.
    fn print(&mut self, id: u32, time: Nanos) {
        let (now, began) = (self.at(id, time), self.thread(id).0.began);
        let others = self.threads.iter().filter(|&(&other, _)| other != id);
        for printed in others.filter_map(|(_, other)| other.printed) {
            if self.path.ask(began + cost::HOP, printed) {
                self.path.ask(printed + cost::HOP, now);
            }
        }
        self.thread(id).0.printed = Some(now);
    }

    /// The loop `by` stops the loop `id`. If that is in the middle of a segment, the log lacks the rest of it, so a
    /// probe tries a later stop.
    fn stop(&mut self, by: u32, id: u32, time: Nanos) {
        let lateness = self.lateness;
        let keeps_segments_whole = self.model.keeps_segments_whole;
        let (stopper, path) = self.thread(by);
        let (now, on_time) = stopper.at(path, time);
        let (stopped, path) = self.thread(id);
        // What it has done since its last pause would be missing, had that pause lasted until the stop.
        if by != id
            && !keeps_segments_whole
            && !stopped.is_stopped
            && stopped.now != stopped.began
            && path.was_by(stopped.now, now + cost::HOP)
        {
            path.probe(stopped.now, now + cost::HOP + 1);
            path.know(stopped.now, now + cost::HOP);
        }
        // A loop that is closed from outside stops at the time at which the news arrives.
        let close = stopped.waiting.first_arrival(Priority::Control);
        match close.filter(|close| by == id && path.time(close.due) <= time) {
            Some(_) if stopped.boundary.is_some() => return,
            Some(close) => path.probe(close.due, now + 1),
            None if by == id || stopped.boundary.is_some() || stopped.is_stopped => {}
            None => path.probe(now, on_time.moment() + lateness),
        }
        (stopped.now, stopped.on_time, stopped.is_stopped) = (now, on_time, true);
    }
}
