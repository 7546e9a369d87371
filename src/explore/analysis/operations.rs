//! When things come from outside a loop: replies, input, pool jobs and the ticks of a display.

use std::time::Duration;

use super::entries::NewTask;
use super::{Analysis, Range};
use crate::event_loop::chooser::{Line, Matters, Operation, Point, Sequence, TaskNumber};
use crate::event_loop::cost;
use crate::explore::causes::Deviation;
use crate::timing::{Frames, MILLISECOND, Moment, Nanos, Path, Timeline, length, nanos};

impl Analysis<'_> {
    /// When the task for an operation arrives.
    pub(super) fn arrival(
        &mut self,
        new: NewTask,
        operation: &Operation,
        sequence: Sequence,
        ahead: Option<TaskNumber>,
    ) -> Moment {
        if let Sequence::Pool(_) = sequence {
            return self.pool_job(new, operation);
        }
        let ahead = ahead.and_then(|ahead| self.arrivals.get(&ahead).copied());
        let (range, _) = self.range_of(new.at, operation);
        self.deadlines.insert(new.task, new.at + range.most);
        match sequence {
            Sequence::Line(_, line) if line.width > 1 => self.in_line(new, operation, line),
            Sequence::Line(..) => self.operation(new.at, operation, ahead, true),
            _ => self.operation(new.at, operation, ahead, sequence == Sequence::Independent),
        }
    }

    /// When the rest of an answer comes that is asked for at `from`: at once, or by the answer's deadline.
    ///
    /// A late loop can always ask just after that deadline. Asking whether it did would double the runs for nothing, so
    /// each wait puts the deadline off by as much.
    pub(super) fn remainder(
        &mut self,
        from: Moment,
        operation: &Operation,
        of: TaskNumber,
    ) -> Moment {
        // A navigation is no operation, so its time counts from the first wait.
        let latency = length(self.bounds.latency_of(operation.origin));
        let deadline =
            *self.deadlines.entry(of).or_insert(from + latency) + self.lateness + MILLISECOND;
        let latest = self.path.later(from, deadline);
        self.deadlines.insert(of, latest);
        self.note_range(operation.point, Duration::ZERO, from, latest);
        self.note_deviation(from, operation);
        let to = self.path.slot(operation.point, from, nanos(operation.arrives), 0);
        self.path.know(from, to);
        self.path.bound(to, latest);
        to
    }

    /// With every place in the line taken, an operation waits for the first that is free.
    fn in_line(&mut self, new: NewTask, operation: &Operation, line: Line) -> Moment {
        let (thread, path) = self.thread(new.by);
        let ahead = free_place(path, thread.lines.entry(line).or_default(), line.width);
        let end = self.operation(new.at, operation, ahead, true);
        self.thread(new.by).0.lines.entry(line).or_default().push(end);
        end
    }

    /// A variant counts as an unknown length of nothing or one nanosecond.
    pub(super) fn variant(&mut self, point: Point, matters: Matters, taken: Option<&String>) {
        let (thread, path) = self.thread(point.thread);
        if matters == Matters::Always || thread.waiting.has_ready() || taken.is_some() {
            let from = Moment::default();
            let to = path.slot(point, from, taken.is_some().into(), 0);
            path.know(from, to);
            path.ask(to, from);
        }
        self.deviations.extend(taken.map(|words| (point, Deviation::Variant(words.clone()))));
    }

    /// When something comes that was sent for at `from`, and that cannot overtake `ahead`.
    pub(super) fn operation(
        &mut self,
        from: Moment,
        operation: &Operation,
        ahead: Option<Moment>,
        may_be_early: bool,
    ) -> Moment {
        let usual = nanos(operation.usual) - self.path.time(from);
        let (range, latency) = self.range_of(from, operation);
        self.ranges.push(range);
        let least = if may_be_early { (usual - latency).max(length(cost::HOP)) } else { usual };
        // A wait for something that is slower than the bounds is no part of the operation's own time.
        let wait = ahead.map_or(0, |ahead| self.path.time(ahead) - self.path.time(from));
        let most = usual + latency + if wait > usual + latency { wait } else { 0 };
        self.note_deviation(from, operation);
        let to = vary(&mut self.path, from, operation, (least, most), true);
        if let Some(ahead) = ahead {
            self.path.know(ahead, to);
        }
        to
    }

    /// With every thread taken, a job starts when the first of them is free.
    fn pool_job(&mut self, new: NewTask, operation: &Operation) -> Moment {
        let width = self.log.pool_width;
        let (thread, path) = self.thread(new.by);
        let ahead = free_place(path, &mut thread.pool, width);
        let end = self.operation(new.at, operation, ahead, true);
        self.thread(new.by).0.pool.push(end);
        self.acts.add_job(new.task, operation, (new.at, ahead, end));
        end
    }

    pub(super) fn tick(&mut self, new: NewTask, operation: &Operation, interval: Nanos) -> Moment {
        let mut is_chosen = false;
        let (thread, path) = self.thread(new.by);
        path.frames = path.frames.max(Frames::Unobserved);
        let (questions, mut scene) = thread.ask(path, new.at, &[]);
        let tick = questions.tick(&mut scene, &mut |path| {
            is_chosen = true;
            vary(path, new.at, operation, (1, interval), false)
        });
        path.expect(path.time(tick) == nanos(operation.arrives), "a frame came at another time");
        if is_chosen {
            self.note_deviation(new.at, operation);
        }
        tick
    }

    fn range_of(&self, from: Moment, operation: &Operation) -> (Range, Nanos) {
        let latency = length(self.bounds.latency_of(operation.origin));
        let usual = (nanos(operation.usual) - self.path.time(from)).max(0);
        let [usual, most] =
            [usual, usual + latency].map(|it| Duration::from_nanos(it.unsigned_abs()));
        (Range { point: operation.point, usual, most }, latency)
    }

    fn note_deviation(&mut self, from: Moment, operation: &Operation) {
        let Operation { point, usual, arrives, work, name, .. } = operation;
        if arrives != usual {
            let [takes, usual] = [arrives, usual].map(|&end| nanos(end) - self.path.time(from));
            let (work, name) = (work.clone(), name.clone());
            self.deviations.push((*point, Deviation::Operation { work, name, takes, usual }));
        }
    }
}

/// If all `width` places are taken, removes the first of their `ends` and returns it.
fn free_place(path: &mut Path, ends: &mut Vec<Moment>, width: usize) -> Option<Moment> {
    (ends.len() == width).then(|| {
        let earlier = |first, next| if path.ask(ends[first], ends[next]) { first } else { next };
        let first = (1..width).fold(0, earlier);
        ends.remove(first)
    })
}

/// Makes the operation's length an unknown. It `is_steady` if it usually takes the same time in any run.
fn vary(
    path: &mut Path,
    from: Moment,
    operation: &Operation,
    (least, most): (Nanos, Nanos),
    is_steady: bool,
) -> Moment {
    let (slot, usual) = (path.slots.len(), nanos(operation.usual) - path.time(from));
    let to = path.slot(operation.point, from, nanos(operation.arrives), usual);
    path.slots[slot].is_steady = is_steady;
    path.bound(from + least, to);
    path.bound(to, from + most);
    to
}
