//! When things come from outside a loop: replies, input, pool jobs and the ticks of a display.

use std::time::Duration;

use super::entries::NewTask;
use super::{Analysis, Range};
use crate::event_loop::chooser::{Operation, Sequence, TaskNumber};
use crate::event_loop::cost;
use crate::explore::causes::Deviation;
use crate::timing::{Frames, Moment, Nanos, Path, length, nanos};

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
        self.operation(new.at, operation, ahead, sequence == Sequence::Independent)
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
        self.note_deviation(from, operation);
        let to = vary(&mut self.path, from, operation, (least, usual + latency), true);
        if let Some(ahead) = ahead {
            self.path.know(ahead, to);
        }
        to
    }

    /// With every thread taken, a job starts when the first of them is free.
    fn pool_job(&mut self, new: NewTask, operation: &Operation) -> Moment {
        let width = self.log.pool_width;
        let (thread, path) = self.thread(new.by);
        let pool = &mut thread.pool;
        let ahead = (pool.len() == width).then(|| {
            let earlier =
                |first, next| if path.ask(pool[first], pool[next]) { first } else { next };
            let first = (1..width).fold(0, earlier);
            pool.remove(first)
        });
        let end = self.operation(new.at, operation, ahead, true);
        self.thread(new.by).0.pool.push(end);
        self.acts.add_job(new.task, operation, (new.at, ahead, end));
        end
    }

    pub(super) fn tick(&mut self, new: NewTask, operation: &Operation, interval: Nanos) -> Moment {
        let (usual, mut is_chosen) = (Moment::default() + nanos(operation.usual), false);
        let (thread, path) = self.thread(new.by);
        path.frames = path.frames.max(Frames::Unobserved);
        let (questions, mut scene) = thread.ask(path, new.at, &[]);
        let tick = questions.tick(&mut scene, usual, &mut |path| {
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
