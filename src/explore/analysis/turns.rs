//! What happens at a boundary: when each loop could go on, and which of them does.

use std::time::Duration;

use super::Analysis;
use super::thread::{Boundary, OnTime, Thread};
use crate::event_loop::chooser::{PointKind, Runs, Segment};
use crate::explore::causes::Deviation;
use crate::timing::{Constraint, Moment, Nanos, Path, Prospect, Timed, Wake, nanos};
use crate::trace::{Kind, Priority};

/// What a loop waits for may come just before its earlier work is done. Asking whether it did would double the runs for
/// nothing, so an overlap of so many microseconds is granted in any case.
const SHORT_OVERLAP: Nanos = 2048;
const MICROSECOND: Nanos = 1000;

/// When a loop can begin its next segment.
struct Window {
    id: u32,
    boundary: Boundary,
    opens: Moment,
    on_time: OnTime,
    /// Present if it has nothing to do at once.
    wake: Option<Wake>,
}

impl Analysis<'_> {
    pub(super) fn begin(&mut self, index: usize) {
        let segment = &self.log.segments[index];
        if let Some(window) = self.take_turn(segment) {
            self.note_lateness(index, &window);
            if !window.boundary.is_within_task {
                self.choose_task(segment, &window);
            }
            let is_alone = self.threads.len() == 1;
            let (thread, path) = self.thread(segment.thread);
            (thread.now, thread.on_time) = (window.boundary.next_start, window.on_time);
            path.note(segment.work.as_ref().map_or(0, |work| work.kind as usize));
            // Loops whose segments overlap number their tasks in either order.
            if let (Runs::Task(task), true) = (segment.runs, is_alone) {
                path.note(task as usize);
            }
        }
        let thread = self.thread(segment.thread).0;
        (thread.boundary, thread.began, thread.printed) = (None, thread.now, None);
        thread.is_stopped |= segment.runs == Runs::End;
    }

    /// Lets the host ask what decides the segment's task, and checks its prediction.
    fn choose_task(&mut self, segment: &Segment, window: &Window) {
        let (Boundary { end, next_start: start, .. }, runs) = (window.boundary, segment.runs);
        let (thread, path) = self.thread(segment.thread);
        let (questions, mut scene) = thread.ask(path, end, &[]);
        let prediction = questions.predict(&mut scene, start, window.wake);

        thread.starts.push(start);
        let is_frame = |it: &Timed| it.kind == Kind::Frame && runs == Runs::Task(it.task);
        thread.told_start = thread.waiting.arrivals().find(is_frame).map_or(start, |it| it.due);
        let (questions, mut scene) = thread.ask(path, start, &segment.entries);
        questions.begin(&mut scene, runs);
        let is_expected = match runs {
            Runs::Task(task) => {
                let was_ready = thread.waiting.remove_ready(task).is_some();
                if !was_ready {
                    thread.waiting.remove_arrival(task);
                }
                prediction.tasks.contains(&task) || was_ready && prediction.or_untimed
            }
            // The news of a close ends the loop as soon as it arrives.
            Runs::End
                if thread
                    .waiting
                    .first_arrival(Priority::Control)
                    .is_some_and(|it| prediction.tasks.contains(&it.task)) =>
            {
                true
            }
            Runs::Rest | Runs::Nothing | Runs::End => prediction.or_untimed,
        };
        path.expect(is_expected, "a task ran that was not predicted");
        if let Runs::Task(task) = runs {
            self.owners.remove(&task);
        }
    }

    /// Decides which loop goes on, and returns its window.
    fn take_turn(&mut self, segment: &Segment) -> Option<Window> {
        let Self { threads, path, lateness, .. } = self;
        threads.get(&segment.thread).filter(|it| it.boundary.is_some() && !it.is_stopped)?;
        let keeps_turn = std::mem::take(&mut threads.get_mut(&segment.thread)?.keeps_turn);
        let mut windows: Vec<_> = threads
            .iter_mut()
            .filter(|(id, thread)| !thread.is_stopped && (!keeps_turn || **id == segment.thread))
            .filter_map(|(&id, thread)| {
                window(path, id, thread, (id == segment.thread).then_some(segment))
            })
            .collect();
        let taken = windows.iter().position(|window| window.id == segment.thread)?;
        let limit = |it: &Window| (it.boundary.next_start, it.on_time.moment() + *lateness);
        let mut limits: Vec<Constraint> = windows.iter().map(limit).collect();
        limits[taken] = path.widened(limits[taken]);
        limits.into_iter().for_each(|(start, latest)| path.know(start, latest));

        let previous = path.last_start;
        let goes_first = |first: &Window| -> Vec<Constraint> {
            let start = first.boundary.next_start;
            // Of two loops that want the turn at one time, the older gets it.
            let waits = |other: &Window| {
                (start + Nanos::from(other.id < first.id), other.boundary.next_start)
            };
            windows.iter().map(waits).chain([(previous, start), (first.opens, start)]).collect()
        };
        path.decide(&windows.iter().map(goes_first).collect::<Vec<_>>(), taken);
        if !keeps_turn {
            path.last_start = windows[taken].boundary.next_start;
        }
        Some(windows.swap_remove(taken))
    }

    fn note_lateness(&mut self, index: usize, window: &Window) {
        let Window { id, boundary, opens, on_time, .. } = window;
        let (done, rest) = self.log.segments.split_at(index);
        let (end, opens) = (self.path.time(boundary.end), self.path.time(*opens));
        let resumes = boundary.overslept.unwrap_or(end + boundary.held);
        let length = resumes - end.max(opens);
        if resumes == end || length < 0 {
            return;
        }
        let mut point = self.path.slots[boundary.slot].point;
        let deviation = if boundary.overslept.is_some() {
            point.kind = PointKind::Sleep;
            Deviation::Wake { work: rest[0].work.clone(), length }
        } else {
            let last = done.iter().rfind(|segment| segment.thread == *id);
            let work = last.and_then(|segment| segment.work.clone());
            Deviation::End { work, is_within_task: boundary.is_within_task, length: resumes - end }
        };
        self.deviations.push((point, deviation));
        self.note_range(point, Duration::ZERO, boundary.end, on_time.moment() + self.lateness);
    }
}

/// `next` is given for the loop that does go on, where what the run did overrules the prospect.
fn window(path: &mut Path, id: u32, thread: &mut Thread, next: Option<&Segment>) -> Option<Window> {
    let boundary = thread.boundary?;
    let Boundary { end, held, .. } = boundary;
    let Prospect { mut is_busy, deadlines } = if boundary.is_within_task {
        Prospect { is_busy: true, ..Prospect::default() }
    } else {
        let (questions, mut scene) = thread.ask(path, end, &[]);
        questions.prospect(&mut scene)
    };
    if !is_busy && deadlines.is_empty() && next.is_none_or(|next| next.runs == Runs::End) {
        return None;
    }
    let slept = next.map_or(0, |next| nanos(next.start) - path.time(end) - held);
    if let Some(next) = next {
        let has_waited = deadlines.iter().any(|&due| path.time(due) <= nanos(next.start));
        // The prospect is for the end of the task. A random schedule may hold the loop until it has changed.
        path.expect(!is_busy || slept == 0 || held > 0, "a loop slept that had work to do");
        path.expect(is_busy || has_waited, "a loop woke before anything was due");
        is_busy = is_busy && slept == 0 || !has_waited;
    }
    let wake = if is_busy { None } else { thread.questions.wake(path) };
    let (opens, on_time) = match wake {
        Some(Wake { due, .. }) => (due, catch_up(path, boundary.on_time, due)),
        None if slept > 0 => (end + held + slept, boundary.on_time.after(held + slept)),
        None => (end, boundary.on_time),
    };
    path.slots[boundary.slot].wake = wake;
    Some(Window { id, boundary, opens, on_time, wake })
}

/// A loop that has to wait for something is on time again when that comes.
///
/// Its earlier work may still be under way at `due`. If that overlap can be long, whether the loop waited is a question.
/// If it can only be short, bisection finds the longest, which counts as work done after `due`.
fn catch_up(path: &mut Path, on_time: OnTime, due: Moment) -> OnTime {
    let mut may_overlap =
        |micros: Nanos| path.allows(due + micros * MICROSECOND + 1, on_time.moment());
    let (mut least, mut most) = (0, if may_overlap(0) { SHORT_OVERLAP } else { 0 });
    if most > 0 && may_overlap(most) {
        let has_waited = !path.ask(due, on_time.moment());
        return if has_waited { OnTime { cause: due, worked: 0 } } else { on_time };
    }
    while least < most {
        let middle = least.midpoint(most);
        (least, most) = if may_overlap(middle) { (middle + 1, most) } else { (least, middle) };
    }
    OnTime { cause: due, worked: most * MICROSECOND }
}
