//! When a new timer falls due, in terms of the moments that could have been different.

use super::entries::Birth;
use super::path::Path;
use super::thread::{Queue, Thread, Timed};
use super::{MILLISECOND, Walk, length, nanos};
use crate::event_loop::chooser::{Entry, Look, TimerList};
use crate::event_loop::cost;
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Nanos};

/// What a timer counts from.
#[derive(Clone, Copy)]
enum Origin {
    /// The call that set it.
    Call,
    /// The beat of this interval.
    Beat(Timed),
    /// The same as this one, whose place the host has given it.
    Heir(Timed),
}

impl Walk<'_> {
    /// The timer was due at `due` in this run. `before` and `after` are the entries around its birth.
    pub(super) fn timer(
        &mut self,
        birth: Birth,
        due: Nanos,
        (before, after): (&[Entry], &[Entry]),
    ) -> Timed {
        let (Birth { mark, kind, priority, at, .. }, host) = (birth, self.host);
        let (thread, path) = self.thread(birth.by);
        let origin = origin(thread, before);
        if let Some(&Entry::Listed(list)) = after.first() {
            let moment = node_timer(path, thread, (origin, at), list, host);
            // After an exception, say, Node may count from a reading that the log does not show.
            let error = due - path.time(moment);
            return Timed::new(mark, kind, priority, Queue::List(list), moment + error);
        }
        let task = Timed::new(mark, kind, priority, Queue::Delayed, at);
        let has_sequel = after.iter().any(|entry| matches!(entry, Entry::Born { .. }));
        match after.first() {
            Some(&Entry::Throttled { deadline, period }) => {
                let task = page_timer(path, task, origin, (at, nanos(deadline)), true);
                throttled(path, thread, task, due, length(period))
            }
            next => {
                let leeway = if let Some(&Entry::Loose(it)) = next { length(it) } else { 0 };
                let is_watched = thread.waiting() > 0 || has_sequel;
                Timed { leeway, ..page_timer(path, task, origin, (at, due), is_watched) }
            }
        }
    }
}

fn origin(thread: &Thread, before: &[Entry]) -> Origin {
    let mut steps = before.iter().rev().filter(|entry| !matches!(entry, Entry::Renewed(_)));
    let last_step = steps.clone().find(|entry| !matches!(entry, Entry::Gone(_)));
    if matches!(last_step, Some(Entry::Pause { before: Look::SetTimer, .. })) {
        return Origin::Call;
    }
    let has_just_gone =
        |old: &Timed| matches!(steps.next(), Some(&Entry::Gone(it)) if it == old.mark);
    let heir = thread.cancelled.filter(has_just_gone).map(Origin::Heir);
    heir.or(thread.running.map(Origin::Beat)).unwrap_or(Origin::Call)
}

/// The millisecond that Node reads at `moment`.
fn read_clock(path: &mut Path, thread: &mut Thread, moment: Moment) -> Moment {
    let millisecond = path.millisecond_of(moment);
    thread.phases.note_reading(millisecond);
    millisecond
}

/// An interval counts from the start of its callback. On Node 10 a late one still waits a millisecond, and `unref()` moves
/// a timer to a list of its own, where an interval counts from the end of its callback.
fn node_timer(
    path: &mut Path,
    thread: &mut Thread,
    (origin, at): (Origin, Moment),
    list: TimerList,
    host: Host,
) -> Moment {
    let duration = Nanos::from(list.duration) * MILLISECOND;
    let callback_start = thread.last_start() + length(cost::TASK);
    match origin {
        Origin::Heir(old) if old.queue != Queue::List(list) => {
            let now = read_clock(path, thread, at);
            path.later(now, old.due)
        }
        Origin::Beat(_) | Origin::Heir(_) if host == Host::Node => {
            read_clock(path, thread, callback_start) + duration
        }
        Origin::Beat(_) | Origin::Heir(_) if list.owner == 0 => {
            let (began, now) = (path.millisecond_of(callback_start), read_clock(path, thread, at));
            path.later(now + MILLISECOND, began + duration)
        }
        _ => read_clock(path, thread, at) + duration,
    }
}

/// A page's interval keeps to its grid and skips the beats that it missed, which matters only if it `is_watched` by
/// other tasks.
fn page_timer(
    path: &mut Path,
    task: Timed,
    origin: Origin,
    (at, deadline): (Moment, Nanos),
    is_watched: bool,
) -> Timed {
    let (deadline, period) = match origin {
        Origin::Heir(old) if path.time(old.deadline) == deadline => (old.deadline, old.period),
        Origin::Beat(last) if last.period > 0 => {
            let missed = (path.time(at) - path.time(last.deadline)) / last.period;
            let step = deadline - path.time(last.deadline);
            if is_watched {
                path.steps(last.deadline, last.period, at);
            }
            (last.deadline + step, step - missed * last.period)
        }
        _ => (at + (deadline - path.time(at)), deadline - path.time(at)),
    };
    Timed { deadline, due: deadline, period, ..task }
}

/// A hidden page's timer is due at `due`, just after the first wake-up from its deadline on.
fn throttled(path: &mut Path, thread: &Thread, task: Timed, due: Nanos, period: Nanos) -> Timed {
    let (start, wake_up) = (Moment::default(), due / period * period);
    if let Some(slower_from) = thread.page.slower_from {
        path.ask(slower_from, task.deadline);
    }
    path.steps(start + 1, period, task.deadline);
    Timed { due: start + due, wake_up: Some((wake_up, path.millisecond_of(task.deadline))), ..task }
}
