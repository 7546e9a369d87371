//! What happens in a gap: when each loop could go on, and which of them does.

use super::libuv;
use super::path::Path;
use super::thread::{Gap, Ideal, Thread, Timed};
use super::{Walk, chromium, nanos};
use crate::event_loop::chooser::{Runs, Site, Stretch};
use crate::host::Host;
use crate::lab::explore::solver::{Moment, Nanos, Rule};
use crate::lab::explore::words::Deviation;

/// What a loop waits for may come just before its earlier work is done. Asking whether it did would double the runs for
/// nothing, so an overlap of so many microseconds is granted in any case.
const SHORT_OVERLAP: Nanos = 2048;
const MICROSECOND: Nanos = 1000;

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
        let (id, host) = (stretch.thread, self.host);
        if let Some(window) = self.take_turn(stretch) {
            let Gap { next_start: start, is_midway, .. } = window.gap;
            self.note_lateness(index, &window);
            let (thread, path) = self.thread(id);
            let task = if let Runs::Task(mark) = stretch.runs { Some(mark) } else { None };
            let queue = task.and_then(|mark| thread.queue_of(mark));
            if !is_midway {
                match host {
                    Host::Browser => chromium::ask(path, thread, start),
                    _ => libuv::ask(
                        path,
                        thread,
                        (&window.heads, window.first),
                        (start, queue),
                        host,
                    ),
                }
                thread.starts.push(start);
                thread.running = task.and_then(|mark| thread.remove(mark));
            }
            (thread.now, thread.ideal) = (start, window.ideal);
            path.note(stretch.work.as_ref().map_or(0, |work| work.kind as usize));
        }
        let thread = self.thread(id).0;
        thread.gap = None;
        thread.is_stopped |= stretch.runs == Runs::End;
    }

    /// Decides which loop goes on, and returns its window.
    fn take_turn(&mut self, stretch: &Stretch) -> Option<Window> {
        let Self { threads, path, lateness, host, .. } = self;
        let may_go = |id: u32, thread: &Thread| {
            let begins = id == stretch.thread && stretch.runs != Runs::End;
            !thread.is_stopped && (begins || thread.waiting() > 0 || thread.is_busy())
        };
        threads.get(&stretch.thread).filter(|it| it.gap.is_some() && may_go(stretch.thread, it))?;
        let mut windows: Vec<_> = threads
            .iter_mut()
            .filter(|(id, thread)| may_go(**id, thread))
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

/// `next` is given for the loop that does go on. What it then runs, and whether it slept, overrule a guess.
fn window(
    path: &mut Path,
    host: Host,
    id: u32,
    thread: &mut Thread,
    next: Option<&Stretch>,
) -> Option<Window> {
    let gap = thread.gap?;
    let slept = next.map_or(0, |next| nanos(next.start) - path.time(gap.end) - gap.held);
    let is_busy = match next.map(|next| next.runs) {
        None => thread.is_busy(),
        Some(Runs::Task(mark)) if thread.queue_of(mark).is_some() => thread.is_busy() && slept == 0,
        Some(_) => true,
    };
    let heads = match host {
        _ if gap.is_midway => Vec::new(),
        Host::Browser => thread.heads(),
        Host::Node | Host::Node10 => libuv::heads(path, thread, host),
    };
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
