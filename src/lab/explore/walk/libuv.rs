//! The questions that decide Node's next task.
//!
//! The timers phase and the poll phase each take a batch: what was due when the phase began. How a row of timers, or of
//! answers, is cut into batches shows only if something else could run between two of them. So while a row has no
//! rival its questions are put off, and most are never asked.
//!
//! A list keeps its place when its first timer is cleared. Such a timer stays here as a task that does nothing, until
//! the log shows that Node has been to the list.

use super::MILLISECOND;
use super::path::Path;
use super::thread::{Gap, Queue, Ready, Thread, Timed};
use super::turns::{Prospect, earliest};
use crate::event_loop::chooser::{Look, Outlook, TimerList};
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Rule};
use crate::trace::Kind;

#[derive(Default)]
pub(super) struct Phases {
    /// If the last task was a timed one: its queue, and when its phase began.
    batch: Option<(Queue, Moment)>,
    put_off: Vec<Rule>,
    /// When the list that is running had its first timer run.
    list_began: Option<Moment>,
    /// The lists that Node has been to in this gap.
    renewed: Vec<TimerList>,
    pub outlook: Outlook,
    pub loop_start: Moment,
    /// The millisecond that was last read in the latest batch of timers, and whether Node has set its alarm since.
    reading: Option<Moment>,
    is_alarm_set: bool,
}

impl Phases {
    pub fn note_reading(&mut self, millisecond: Moment) {
        if self.timers_began().is_some() && !self.is_alarm_set {
            self.reading = Some(millisecond);
        }
    }

    pub fn note_alarm(&mut self) {
        self.is_alarm_set = true;
    }

    fn timers_began(&self) -> Option<Moment> {
        self.batch.filter(|(queue, _)| queue.is_list()).map(|(_, began)| began)
    }

    fn ask_all(&mut self, path: &mut Path) {
        self.put_off.drain(..).for_each(|(due, began)| _ = path.ask(due, began));
    }
}

impl Thread {
    /// The first of each list, and the cleared ones.
    fn timers(&self) -> impl Iterator<Item = Timed> {
        self.heads().filter(|task| task.queue.is_list())
    }

    fn cleared(&self) -> impl Iterator<Item = Timed> {
        self.heads().filter(|task| matches!(task.queue, Queue::Cleared(_)))
    }
}

fn phase_of(queue: Queue) -> Look {
    if queue.is_list() { Look::TimersPhase } else { Look::PollPhase }
}

/// Call when the first timer of a list is cleared.
pub(super) fn note_cleared(path: &mut Path, thread: &mut Thread, list: TimerList, timer: Timed) {
    let queue = Queue::Cleared(list);
    thread.queues.entry(queue).or_insert_with(|| [Timed { queue, ..timer }].into());
    if thread.has(Queue::List(list)) {
        settle_batch(path, thread);
    }
}

/// What Node did in a gap counts only once that gap's questions have been asked.
pub(super) fn note_renewed(thread: &mut Thread, list: TimerList) {
    if thread.running.is_some_and(|timer| timer.queue == Queue::List(list)) {
        thread.phases.list_began = None;
    }
    if thread.gap.is_some() {
        thread.phases.renewed.push(list);
    } else {
        thread.queues.remove(&Queue::Cleared(list));
    }
}

/// On Node 10, timers that were not due when their list began wait until the millisecond after `now` at least.
pub(super) fn postpone_rest_of_list(path: &mut Path, thread: &mut Thread, now: Moment) {
    let next = thread.running.and_then(|timer| thread.queues.get_mut(&timer.queue)?.front_mut());
    if let Some((next, began)) = next.zip(thread.phases.list_began)
        && !path.ask(next.due, began)
    {
        let reading = path.millisecond_of(now);
        thread.phases.note_reading(reading);
        next.due = path.later(reading + MILLISECOND, next.due);
    }
}

/// Whether Node comes to a cleared timer in this batch depends on where the batch ends, so that cannot be put off.
pub(super) fn settle_batch(path: &mut Path, thread: &Thread) {
    let Some(began) = thread.phases.timers_began() else { return };
    if thread.cleared().filter(|timer| path.ask(timer.due, began)).count() > 0 {
        thread.timers().for_each(|timer| _ = path.ask(timer.due, began));
    }
}

pub(super) fn prospect(path: &mut Path, thread: &mut Thread, gap: Gap, host: Host) -> Prospect {
    let Outlook { is_ending, may_block } = thread.phases.outlook;
    let is_unreferenced = |task: &Ready| may_block && task.kind == Kind::Immediate;
    let heads = heads(path, thread, host);
    let is_busy = if is_ending {
        // A turn follows the timers that run before the loop, even if only unreferenced work is left.
        let has_leftovers = !heads.is_empty() || thread.ready.values().any(is_unreferenced);
        if let Some(last) = thread.running.filter(|task| task.queue.is_list() && has_leftovers) {
            path.ask(last.due, thread.phases.loop_start);
        }
        true
    } else if thread.ready.is_empty() {
        false
    } else if thread.ready.values().all(is_unreferenced) {
        // Such an immediate does not wake the loop, so it matters whether the loop goes to sleep first.
        thread.phases.ask_all(path);
        heads.iter().any(|task| path.ask(task.due, gap.end))
            || !thread.looks.contains(&Look::PollPhase)
    } else {
        true
    };
    Prospect { is_busy, heads }
}

/// The timed tasks that could run next, each due when Node would find it so.
fn heads(path: &mut Path, thread: &mut Thread, host: Host) -> Vec<Timed> {
    let (mut heads, previous): (Vec<_>, _) = (thread.heads().collect(), thread.last_start());
    let phases = &mut thread.phases;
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
    if ask_about_cleared(path, thread, now)
        || host == Host::Node10
        || first.is_none_or(|first| has_rival(path, heads, first, last, now))
    {
        thread.phases.ask_all(path);
        // In the loop's own order, since whether it comes to a phase depends on what the one before it found.
        let phases =
            if first.is_some() { &[Look::TimersPhase, Look::PollPhase] } else { &thread.looks[..] };
        for &phase in phases {
            let in_phase = heads.iter().filter(|task| phase_of(task.queue) == phase);
            in_phase.for_each(|task| _ = path.ask(task.due, now));
        }

        let mut timers: Vec<_> = thread.timers().collect();
        if let Some(reading) = thread.phases.reading.filter(|_| host == Host::Node10) {
            timers.iter().for_each(|timer| _ = path.ask(timer.due, reading));
        }
        if next.is_some_and(Queue::is_list) {
            timers.retain(|task| matches!(task.queue, Queue::List(_)));
            earliest(path, &timers);
        }
    }

    let phases = &mut thread.phases;
    phases.renewed.drain(..).for_each(|list| _ = thread.queues.remove(&Queue::Cleared(list)));
    let goes_on =
        phases.batch.filter(|_| next.is_some_and(|it| !thread.looks.contains(&phase_of(it))));
    if next.is_some_and(Queue::is_list) && goes_on.is_none() {
        (phases.reading, phases.is_alarm_set) = (None, false);
    }
    let is_in_list = matches!(next, Some(Queue::List(_)));
    phases.list_began =
        is_in_list.then(|| phases.list_began.filter(|_| next == last).unwrap_or(now));
    phases.batch = next.map(|queue| (queue, goes_on.map_or(now, |(_, began)| began)));
}

/// Asks where each cleared timer that is due stands among the lists. Returns whether any could be due.
fn ask_about_cleared(path: &mut Path, thread: &Thread, now: Moment) -> bool {
    let mut is_any_near = false;
    for cleared in thread.cleared() {
        is_any_near |= path.allows(cleared.due, now);
        if path.ask(cleared.due, now) {
            for other in thread.timers() {
                _ = path.ask(cleared.due, other.due) && path.ask(other.due, cleared.due);
            }
        }
    }
    is_any_near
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
        let are_lists = task.queue.is_list() && first.queue.is_list();
        task.queue != first.queue && (!are_lists || Some(task.queue) == last)
    };
    is_tied || heads.iter().filter(could_overtake).any(|task| path.ask(task.due, now))
}
