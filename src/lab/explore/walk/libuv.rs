//! The questions that decide Node's next task.
//!
//! The timers phase and the poll phase each take a batch: what was due when the phase began. How a row of timers, or of
//! answers, is cut into batches shows only if something else could run between two of them. So while a row has no
//! rival its questions are put off, and most are never asked.

use super::MILLISECOND;
use super::path::Path;
use super::thread::{Queue, Thread, Timed};
use super::turns::{Window, earliest};
use crate::event_loop::chooser::Look;
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Rule};

#[derive(Default)]
pub(super) struct Phases {
    /// If the last task was a timed one: its queue, and when its phase began.
    batch: Option<(Queue, Moment)>,
    put_off: Vec<Rule>,
    /// The millisecond that a timer's callback last read, which the next timers phase goes by.
    reading: Option<Moment>,
}

impl Phases {
    pub fn note_reading(&mut self, millisecond: Moment) {
        if self.batch.is_some_and(|(queue, _)| queue.is_list()) {
            self.reading = Some(millisecond);
        }
    }
}

fn phase_of(queue: Queue) -> Look {
    if queue.is_list() { Look::TimersPhase } else { Look::PollPhase }
}

/// `next` is the task that does run.
pub(super) fn ask(
    path: &mut Path,
    thread: &mut Thread,
    (window, now): (Window, Moment),
    next: Option<u32>,
    host: Host,
) {
    let (heads, next) = (thread.heads(), next.and_then(|mark| thread.queue_of(mark)));
    let in_phase = |phase| heads.iter().filter(move |task| phase_of(task.queue) == phase);
    let (phases, previous) =
        (&mut thread.phases, thread.starts.last().copied().unwrap_or_default());

    let may_go_on =
        |path: &mut Path, queue| in_phase(phase_of(queue)).any(|it| path.allows(it.due, previous));
    match phases.batch.filter(|&(queue, _)| may_go_on(path, queue)) {
        Some((queue, began)) => {
            phases.put_off.extend(in_phase(phase_of(queue)).map(|it| (it.due, began)))
        }
        None => phases.put_off.clear(),
    }
    // Node 10 drains microtasks after each batch, so they are always a rival.
    let last = phases.batch.map(|(queue, _)| queue);
    if window.first.is_none_or(|first| has_rival(path, &heads, first, last, now))
        || host == Host::Node10
    {
        phases.put_off.drain(..).for_each(|(due, began)| _ = path.ask(due, began));
        let is_seen =
            |task: &&Timed| window.first.is_some() || thread.looks.contains(&phase_of(task.queue));
        let mut due: Vec<_> =
            heads.iter().filter(is_seen).filter(|it| path.ask(it.due, now)).copied().collect();
        due.retain(|task| task.queue.is_list());
        if let Some(reading) = phases.reading.filter(|_| !due.is_empty()) {
            path.ask(reading + MILLISECOND, now);
            due.iter()
                .filter(|_| host == Host::Node10)
                .for_each(|it| _ = path.ask(it.due, reading));
        }
        if next.is_some_and(Queue::is_list) {
            earliest(path, &in_phase(Look::TimersPhase).copied().collect::<Vec<_>>());
        }
    }

    let goes_on = |queue| phases.batch.filter(|_| !thread.looks.contains(&phase_of(queue)));
    if next.is_some_and(|queue| queue.is_list() && goes_on(queue).is_none()) {
        phases.reading = None;
    }
    phases.batch = next.map(|queue| (queue, goes_on(queue).map_or(now, |(_, began)| began)));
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
        task.queue != first.queue
            && (task.queue.is_list() != first.queue.is_list() || Some(task.queue) == last)
    };
    is_tied || heads.iter().filter(could_overtake).any(|task| path.ask(task.due, now))
}
