//! What happens in a gap: when each loop could go on, and which of them does.

use super::path::Path;
use super::thread::{Gap, Ideal, Queue, Thread, Timed, Waiting};
use super::{Walk, chromium, libuv, nanos};
use crate::event_loop::chooser::{Runs, Site, Stretch, TimerList};
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Nanos, Rule};
use crate::lab::explore::words::Deviation;
use crate::trace::Kind;

/// What a loop waits for may come just before its earlier work is done. Asking whether it did would double the runs for
/// nothing, so an overlap of so many microseconds is granted in any case.
const SHORT_OVERLAP: Nanos = 2048;
const MICROSECOND: Nanos = 1000;

/// What a loop has before it, by its host's rules.
pub(super) struct Prospect {
    /// It has something to do at once.
    pub is_busy: bool,
    /// The timed tasks that could run next.
    pub heads: Vec<Timed>,
}

/// When a loop can begin its next stretch.
struct Window {
    id: u32,
    gap: Gap,
    opens: Moment,
    ideal: Ideal,
    heads: Vec<Timed>,
    /// If it has nothing to do at once: the task that it waits for, and whether another timer is due with it.
    first: Option<(Timed, bool)>,
}

impl Walk<'_> {
    pub(super) fn begin(&mut self, index: usize) {
        let stretch = &self.log.stretches[index];
        if let Some(window) = self.take_turn(stretch) {
            self.note_lateness(index, &window);
            if !window.gap.is_midway {
                self.choose_task(stretch, &window);
            }
            let (thread, path) = self.thread(stretch.thread);
            (thread.now, thread.ideal) = (window.gap.next_start, window.ideal);
            path.note(stretch.work.as_ref().map_or(0, |work| work.kind as usize));
        }
        let thread = self.thread(stretch.thread).0;
        (thread.gap, thread.began, thread.printed) = (None, thread.now, None);
        thread.is_stopped |= stretch.runs == Runs::End;
    }

    /// Asks what the host must know to choose the stretch's task, and takes that out of its queue.
    fn choose_task(&mut self, stretch: &Stretch, window: &Window) {
        let (host, Window { gap, heads, first, .. }) = (self.host, window);
        let ((thread, path), now) = (self.thread(stretch.thread), gap.next_start);
        let (task, queue) = match stretch.runs {
            Runs::Task(mark) => (Some(mark), thread.queue_of(mark)),
            Runs::Nothing => (None, Some(Queue::Cleared(TimerList::default()))),
            Runs::Rest | Runs::End => (None, None),
        };
        if host == Host::Browser {
            if let Some((first, _)) = first {
                thread.page.streak.note_wait(path, *gap, first.due);
            }
            chromium::ask(path, thread, (heads, *gap), now);
            if stretch.work.as_ref().is_some_and(|work| work.kind == Kind::Idle) {
                chromium::begin_idling(path, thread, now);
            }
            if queue != Some(Queue::Delayed) {
                thread.page.streak.interrupt();
            }
        } else {
            libuv::ask(path, thread, (heads, *first), (now, queue), host);
        }
        thread.starts.push(now);
        thread.running = match task.and_then(|mark| thread.remove(mark)) {
            Some(Waiting::Timed(task, _)) => Some(task),
            _ => None,
        };
        libuv::settle_batch(path, thread);
    }

    /// Decides which loop goes on, and returns its window.
    fn take_turn(&mut self, stretch: &Stretch) -> Option<Window> {
        let Self { threads, path, lateness, host, .. } = self;
        threads.get(&stretch.thread).filter(|it| it.gap.is_some() && !it.is_stopped)?;
        let mut windows: Vec<_> = threads
            .iter_mut()
            .filter(|(_, thread)| !thread.is_stopped)
            .filter_map(|(&id, thread)| {
                window(path, *host, id, thread, (id == stretch.thread).then_some(stretch))
            })
            .collect();
        let taken = windows.iter().position(|window| window.id == stretch.thread)?;
        let mut limits: Vec<Rule> =
            windows.iter().map(|it| (it.gap.next_start, it.ideal.moment() + *lateness)).collect();
        limits[taken] = path.widened(limits[taken]);
        limits.into_iter().for_each(|(start, latest)| path.know(start, latest));

        let previous = path.starts.last().copied().unwrap_or_default();
        let goes_first = |first: &Window| -> Vec<Rule> {
            let start = first.gap.next_start;
            // Of two loops that want the turn at one time, the older gets it.
            let waits =
                |other: &Window| (start + Nanos::from(other.id < first.id), other.gap.next_start);
            windows.iter().map(waits).chain([(previous, start), (first.opens, start)]).collect()
        };
        path.decide(&windows.iter().map(goes_first).collect::<Vec<_>>(), taken);
        path.starts.push(windows[taken].gap.next_start);
        Some(windows.swap_remove(taken))
    }

    fn note_lateness(&mut self, index: usize, window: &Window) {
        let (done, rest) = self.log.stretches.split_at(index);
        let (end, opens) = (self.path.time(window.gap.end), self.path.time(window.opens));
        let resumes = window.gap.overslept.unwrap_or(end + window.gap.held);
        let length = resumes - end.max(opens);
        if resumes == end || length < 0 {
            return;
        }
        let mut point = self.path.slots[window.gap.slot].point;
        let deviation = if window.gap.overslept.is_some() {
            point.site = Site::Sleep;
            Deviation::Wake { work: rest[0].work.clone(), length }
        } else {
            let last = done.iter().rfind(|stretch| stretch.thread == window.id);
            let work = last.and_then(|stretch| stretch.work.clone());
            Deviation::End { work, is_midway: window.gap.is_midway, length: resumes - end }
        };
        self.deviations.push((point, deviation));
    }
}

/// `next` is given for the loop that does go on, where what the run did overrules the prospect.
fn window(
    path: &mut Path,
    host: Host,
    id: u32,
    thread: &mut Thread,
    next: Option<&Stretch>,
) -> Option<Window> {
    let gap = thread.gap?;
    let Prospect { mut is_busy, heads } = match host {
        _ if gap.is_midway => Prospect { is_busy: true, heads: Vec::new() },
        Host::Browser => chromium::prospect(path, thread, gap),
        Host::Node | Host::Node10 => libuv::prospect(path, thread, gap, host),
    };
    if !is_busy && heads.is_empty() && next.is_none_or(|next| next.runs == Runs::End) {
        return None;
    }
    let slept = next.map_or(0, |next| nanos(next.start) - path.time(gap.end) - gap.held);
    if let Some(next) = next {
        let has_waited = heads.iter().any(|task| path.time(task.due) <= nanos(next.start));
        is_busy = is_busy && slept == 0 || !has_waited;
    }
    let first = if is_busy { None } else { earliest(path, &heads) };
    let (opens, ideal) = match first {
        Some((task, _)) => (task.due, catch_up(path, gap.ideal, task.due)),
        None if slept > 0 => (gap.end + gap.held + slept, gap.ideal.after(gap.held + slept)),
        None => (gap.end, gap.ideal),
    };
    // Node sleeps on past a timer's millisecond.
    path.slots[gap.slot].wake = first.map(|(task, _)| (task.due, !task.queue.is_list()));
    Some(Window { id, gap, opens, ideal, heads, first })
}

/// The first to be due, and whether another of Node's lists expires with it.
pub(super) fn earliest(path: &mut Path, tasks: &[Timed]) -> Option<(Timed, bool)> {
    let (first, others) = tasks.split_first()?;
    Some(others.iter().fold((*first, false), |(first, is_tied), &other| {
        if !path.ask(first.due, other.due) {
            return (other, false);
        }
        let are_lists = first.queue.is_list() && other.queue.is_list();
        (first, are_lists && path.ask(other.due, first.due) || is_tied)
    }))
}

/// A loop that has to wait for something is on time again when that comes.
fn catch_up(path: &mut Path, ideal: Ideal, due: Moment) -> Ideal {
    let mut may_overlap =
        |micros: Nanos| path.allows(due + micros * MICROSECOND + 1, ideal.moment());
    let (mut least, mut most) = (0, if may_overlap(0) { SHORT_OVERLAP } else { 0 });
    if most > 0 && may_overlap(most) {
        return if path.ask(due, ideal.moment()) { ideal } else { Ideal { cause: due, worked: 0 } };
    }
    while least < most {
        let middle = least.midpoint(most);
        (least, most) = if may_overlap(middle) { (middle + 1, most) } else { (least, middle) };
    }
    Ideal { cause: due, worked: most * MICROSECOND }
}
