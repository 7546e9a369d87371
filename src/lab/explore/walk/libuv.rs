//! The questions that decide Node's next task.
//!
//! The timers phase and the poll phase each take a batch: what was due when the phase began. How a row of timers, or of
//! answers, is cut into batches shows only if something else could run between two of them. So while a row has no
//! rival its questions are put off, and most are never asked.

use super::MILLISECOND;
use super::path::Path;
use super::thread::{Queue, Thread, Timed};
use super::turns::earliest;
use crate::event_loop::chooser::Look;
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Rule};

#[derive(Default)]
pub(super) struct Phases {
    /// If the last task was a timed one: its queue, and when its phase began.
    batch: Option<(Queue, Moment)>,
    put_off: Vec<Rule>,
    /// The millisecond that was last read in the latest batch of timers, and whether Node has set its alarm since.
    reading: Option<Moment>,
    is_alarm_set: bool,
}

impl Phases {
    pub fn note_reading(&mut self, millisecond: Moment) {
        if self.batch.is_some_and(|(queue, _)| queue.is_list()) && !self.is_alarm_set {
            self.reading = Some(millisecond);
        }
    }

    pub fn note_alarm(&mut self) {
        self.is_alarm_set = true;
    }

    fn ask_all(&mut self, path: &mut Path) {
        self.put_off.drain(..).for_each(|(due, began)| _ = path.ask(due, began));
    }
}

fn phase_of(queue: Queue) -> Look {
    if queue.is_list() { Look::TimersPhase } else { Look::PollPhase }
}

/// The timed tasks that could run next, each due when Node would find it so.
pub(super) fn heads(path: &mut Path, thread: &mut Thread, host: Host) -> Vec<Timed> {
    let (mut heads, phases) = (thread.heads(), &mut thread.phases);
    let previous = thread.starts.last().copied().unwrap_or_default();
    let earlier = std::mem::take(&mut phases.put_off);
    if let Some((last, began)) = phases.batch {
        let in_phase = heads.iter().filter(|task| phase_of(task.queue) == phase_of(last));
        let may_go_on = in_phase.filter(|task| path.allows(task.due, previous));
        let questions: Vec<_> = may_go_on.map(|task| (task.due, began)).collect();
        if !questions.is_empty() {
            phases.put_off = earlier;
            phases.put_off.extend(questions);
        }
    }
    // The alarm rings a millisecond after the last reading at the soonest, even for a timer that is overdue.
    let Some(alarm) = phases.reading.filter(|_| host == Host::Node).map(|it| it + MILLISECOND)
    else {
        return heads;
    };
    for timer in heads.iter_mut().filter(|task| task.queue.is_list()) {
        if !path.ask(alarm, timer.due) {
            phases.ask_all(path);
            timer.due = if phases.is_alarm_set { alarm } else { timer.due };
        }
    }
    heads
}

/// `first` is what the loop waits for, if it is idle, and `next` is the task that does run.
pub(super) fn ask(
    path: &mut Path,
    thread: &mut Thread,
    (heads, first): (&[Timed], Option<(Timed, bool)>),
    (now, next): (Moment, Option<Queue>),
    host: Host,
) {
    let last = thread.phases.batch.map(|(queue, _)| queue);
    // Node 10 drains microtasks after each batch, so they are always a rival.
    if host == Host::Node10 || first.is_none_or(|first| has_rival(path, heads, first, last, now)) {
        thread.phases.ask_all(path);
        // In the loop's own order, since whether it comes to a phase depends on what the one before it found.
        let phases =
            if first.is_some() { &[Look::TimersPhase, Look::PollPhase] } else { &thread.looks[..] };
        for &phase in phases {
            let in_phase = heads.iter().filter(|task| phase_of(task.queue) == phase);
            in_phase.for_each(|task| _ = path.ask(task.due, now));
        }

        let timers: Vec<_> =
            thread.heads().into_iter().filter(|task| task.queue.is_list()).collect();
        if let Some(reading) = thread.phases.reading.filter(|_| host == Host::Node10) {
            timers.iter().for_each(|timer| _ = path.ask(timer.due, reading));
        }
        if next.is_some_and(Queue::is_list) {
            earliest(path, &timers);
        }
    }

    let phases = &mut thread.phases;
    let goes_on =
        phases.batch.filter(|_| next.is_some_and(|it| !thread.looks.contains(&phase_of(it))));
    if next.is_some_and(Queue::is_list) && goes_on.is_none() {
        (phases.reading, phases.is_alarm_set) = (None, false);
    }
    phases.batch = next.map(|queue| (queue, goes_on.map_or(now, |(_, began)| began)));
}

/// Whether anything but the first task to be due could be next. Of the other timers, only those of the `last` list can.
fn has_rival(
    path: &mut Path,
    heads: &[Timed],
    (first, is_tied): (Timed, bool),
    last: Option<Queue>,
    now: Moment,
) -> bool {
    let could_overtake = |task: &&Timed| {
        let is_other_phase = phase_of(task.queue) != phase_of(first.queue);
        task.queue != first.queue && (is_other_phase || Some(task.queue) == last)
    };
    is_tied || heads.iter().filter(could_overtake).any(|task| path.ask(task.due, now))
}
