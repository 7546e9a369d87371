//! The questions that decide a page's next task.
//!
//! A timer or an arrival matters only against the task that would otherwise run. It beats one of lower priority if it
//! is due now, and one of its own priority if it lined up first. In which of many gaps it lined up is seldom asked.

use std::cmp::Reverse;

use super::length;
use super::overdue::Streak;
use super::path::Path;
use super::thread::{Gap, Queue, Ready, Thread, Timed};
use super::turns::Prospect;
use crate::event_loop::chooser::Look;
use crate::host::browser::{LONGEST_IDLE_PERIOD, SHORTEST_IDLE_PERIOD, STARVATION};
use crate::lab::explore::solver::Moment;
use crate::trace::{Kind, Priority};

#[derive(Default)]
pub(super) struct Page {
    /// The refresh that it last asked for, and the end of the last frame.
    pub refresh: Option<Moment>,
    pub has_had_frame: bool,
    frame_end: Moment,
    /// When it last began to wait for the frame after a click. It lined up its timers then.
    frame_wait: Option<Moment>,
    /// If it is hidden: from when on some timers wait longer.
    pub slower_from: Option<Moment>,
    idle_period: Option<IdlePeriod>,
    pub streak: Streak,
}

#[derive(Clone, Copy)]
struct IdlePeriod {
    end: Moment,
    /// Callbacks with a later mark wait for the next period.
    last: u32,
}

impl Thread {
    fn frame(&self) -> Option<Timed> {
        self.arrivals().find(|task| task.kind == Kind::Frame)
    }

    fn awaits_frame(&self) -> bool {
        self.looks.contains(&Look::AwaitFrame)
    }

    /// The mark of the ready task that is next, if that is an idle callback.
    fn idle_callback(&self) -> Option<u32> {
        self.ready.first_key_value().filter(|(_, it)| it.kind == Kind::Idle).map(|(key, _)| key.1)
    }

    /// A period that takes all the idle callbacks that are waiting, if any are.
    fn idle_period(&self, end: Moment) -> Option<IdlePeriod> {
        let last = self.ready.last_key_value().filter(|(_, task)| task.kind == Kind::Idle);
        last.map(|(&(_, last), _)| IdlePeriod { end, last })
    }

    pub fn note_frame_end(&mut self, end: Moment) {
        self.page.frame_end = end;
        self.page.idle_period = self.frame().and_then(|next| self.idle_period(next.due));
    }
}

pub(super) fn prospect(path: &mut Path, thread: &mut Thread, gap: Gap) -> Prospect {
    if thread.awaits_frame() {
        let input = thread.heads().filter(|task| task.kind == Kind::Input);
        return Prospect { is_busy: false, heads: input.chain(thread.frame()).collect() };
    }
    if thread.idle_period(gap.end).is_none() {
        thread.page.idle_period = None;
    }
    let mut heads: Vec<_> = thread.heads().collect();
    let Some(callback) = thread.idle_callback() else {
        return Prospect { is_busy: !thread.ready.is_empty(), heads };
    };
    thread.page.idle_period.take_if(|period| path.ask(period.end, gap.end));
    let is_busy = match thread.page.idle_period {
        None => may_begin_idling(path, thread, gap.end),
        Some(period) if callback <= period.last => true,
        Some(IdlePeriod { end, .. }) => {
            let next = Timed::new(callback, Kind::Idle, Priority::BestEffort, Queue::Delayed, end);
            heads.extend(may_begin_idling(path, thread, end).then_some(next));
            false
        }
    };
    Prospect { is_busy, heads }
}

fn may_begin_idling(path: &mut Path, thread: &Thread, now: Moment) -> bool {
    let timer = thread.tasks_in(Queue::Delayed).next();
    thread.frame().is_none()
        && timer.is_none_or(|timer| path.ask(now + length(SHORTEST_IDLE_PERIOD), timer.due))
}

/// Call when an idle callback is about to run.
pub(super) fn begin_idling(path: &mut Path, thread: &mut Thread, now: Moment) {
    if thread.page.idle_period.is_some_and(|period| !path.ask(period.end, now)) {
        return;
    }
    let mut end = now + length(LONGEST_IDLE_PERIOD);
    if let Some(timer) = thread.tasks_in(Queue::Delayed).next() {
        // Any later, and the loop would have waited for the timer, which is another question's other answer.
        path.know(now + length(SHORTEST_IDLE_PERIOD), timer.due);
        end = if path.ask(timer.due, end) { timer.due } else { end };
    }
    thread.page.idle_period = thread.idle_period(end);
}

pub(super) fn ask(
    path: &mut Path,
    thread: &mut Thread,
    (heads, gap): (&[Timed], Gap),
    now: Moment,
) {
    if thread.awaits_frame() {
        thread.page.frame_wait = Some(gap.end);
        return heads.iter().for_each(|task| _ = path.ask(task.due, now));
    }
    if let Some(frame) = thread.frame().filter(|_| thread.waiting() > 1)
        && path.ask(thread.page.frame_end + length(STARVATION), now)
    {
        path.ask(frame.due, now);
    }
    let rival = thread.ready.first_key_value().map(|(&(Reverse(level), _), &task)| (level, task));
    for priority in Priority::ALL.into_iter().rev() {
        let rival = rival.filter(|&(level, task)| level == priority && task.kind != Kind::Idle);
        if has_winner(path, thread, priority, rival.map(|(_, task)| task), now) {
            return;
        }
    }
}

/// Whether a task of this priority runs: `rival`, or one that lined up ahead of it.
fn has_winner(
    path: &mut Path,
    thread: &mut Thread,
    priority: Priority,
    rival: Option<Ready>,
    now: Moment,
) -> bool {
    let (posted, last_look) = rival.map_or((now, now), |task| (task.posted, task.after_look));
    let arrival = thread.tasks_in(Queue::Arrivals(priority)).next();
    let arrival = arrival.filter(|task| path.ask(task.due, posted));
    let is_contested = arrival.is_some() || rival.is_some();
    let timer = thread.first_delayed(priority).filter(|timer| {
        arrival.is_none_or(|arrival| !path.ask(arrival.due, timer.due))
            && path.ask(timer.due, last_look)
            && arrival.is_none_or(|arrival| lined_up_first(path, thread, *timer, arrival))
    });
    if let Some(timer) = timer {
        let Thread { page, starts, .. } = thread;
        page.streak.note_turn(path, starts, timer, is_contested.then_some(arrival));
    }
    is_contested || timer.is_some()
}

/// Within one gap arrivals line up first, so the timer wins only if a gap saw it and not the arrival.
fn lined_up_first(path: &mut Path, thread: &Thread, timer: Timed, arrival: Timed) -> bool {
    let before = thread.starts.iter().rfind(|&&gap| !path.ask(arrival.due, gap));
    let saw_only_timer =
        |path: &mut Path, look| path.ask(timer.due, look) && !path.ask(arrival.due, look);
    before.is_some_and(|&look| path.ask(timer.due, look))
        || thread.page.frame_wait.is_some_and(|look| saw_only_timer(path, look))
}
