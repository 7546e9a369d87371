//! The questions that decide a page's next task.
//!
//! A timer or an arrival matters only against the task that would otherwise run. It beats one of lower priority if it
//! is due now, and one of its own priority if it lined up first. In which of many gaps it lined up is never asked.

use std::cmp::Reverse;

use super::length;
use super::path::Path;
use super::thread::{Queue, Thread, Timed};
use crate::host::browser::{SHORTEST_IDLE_PERIOD, STARVATION};
use crate::lab::explore::solver::Moment;
use crate::trace::{Kind, Priority};

pub(super) fn ask(path: &mut Path, thread: &Thread, now: Moment) {
    if thread.awaits_frame() {
        return thread.heads().iter().for_each(|task| _ = path.ask(task.due, now));
    }
    if let Some(frame) = thread.frame().filter(|_| thread.waiting() > 1)
        && path.ask(thread.frame_end + length(STARVATION), now)
    {
        path.ask(frame.due, now);
    }
    let rival =
        thread.ready.first_key_value().map(|(&(Reverse(priority), _), task)| (priority, task));
    for priority in Priority::ALL.into_iter().rev() {
        let rival = rival.filter(|&(level, _)| level == priority).map(|(_, task)| task);
        let lined_up = rival.map_or((now, now), |task| (task.posted, task.after_look));
        let is_idle = rival.is_some_and(|task| task.kind == Kind::Idle);
        if let Some(timer) = thread.head(Queue::Delayed(Priority::Normal)).filter(|_| is_idle) {
            path.ask(now + length(SHORTEST_IDLE_PERIOD), timer.due);
        }
        if has_timed_winner(path, thread, priority, lined_up) || rival.is_some() {
            return;
        }
    }
}

/// Whether something of this priority arrived by the first moment, or fell due by the second.
fn has_timed_winner(
    path: &mut Path,
    thread: &Thread,
    priority: Priority,
    by: (Moment, Moment),
) -> bool {
    let arrival = thread.head(Queue::Arrivals(priority)).filter(|task| path.ask(task.due, by.0));
    let Some(timer) = thread.head(Queue::Delayed(priority)) else { return arrival.is_some() };
    let Some(arrival) = arrival else { return path.ask(timer.due, by.1) };
    if !path.ask(arrival.due, timer.due) && path.ask(timer.due, by.1) {
        ask_which_lined_up_first(path, thread, arrival, timer);
    }
    true
}

/// Within one gap arrivals line up first, so the timer wins only if a gap saw it and not the arrival.
fn ask_which_lined_up_first(path: &mut Path, thread: &Thread, arrival: Timed, timer: Timed) {
    if let Some(&before) = thread.starts.iter().rfind(|&&gap| !path.ask(arrival.due, gap)) {
        path.ask(timer.due, before);
    }
}
