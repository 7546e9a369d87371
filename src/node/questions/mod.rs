//! The questions that decide Node's next task, for a search. See [`crate::timing`].
//!
//! The timers phase and the poll phase each take a batch: what was due when the phase began. How a row of timers, or of
//! answers, is cut into batches shows only if something else could run between two of them. So while a row has no
//! rival its questions are put off, and most are never asked.

mod lists;
mod prediction;
mod timers;
mod wake_ups;

use std::any::Any;
use std::time::Duration;

use self::lists::{Head, Lists, Queue, earliest};
use self::wake_ups::{ask_about_packet, ask_about_socket_order, ask_about_wake_ups};
use super::Version;
use super::poll::WAKE_UPS;
use super::timers::ListKey;
use crate::event_loop::chooser::{Runs, TaskNumber};
use crate::timing::{
    Constraint, MILLISECOND, Model, Moment, Nanos, Path, Prediction, Prospect, Questions, Ready,
    Scene, Timeline, Wake,
};
use crate::trace::Kind;

pub(crate) const MODEL: Model = Model {
    questions: || Box::<LibuvQuestions>::default(),
    // Poll sleeps for whole milliseconds.
    oversleep: Duration::from_millis(1),
    keeps_segments_whole: true,
};

pub(crate) const NODE_10_MODEL: Model = Model {
    questions: || Box::new(LibuvQuestions { version: Version::Node10, ..Default::default() }),
    ..MODEL
};

/// What Node logs for its questions.
#[derive(Clone, Copy)]
pub(super) enum Note {
    /// The newest task is a timer, and joins this list.
    Listed(ListKey, Start),
    /// An interval's callback begins, and Node reads the clock for its next beat.
    IntervalFired,
    /// Node has dropped this list, or has set its expiry by the timer that is now its first.
    Renewed(ListKey),
    /// Node 10 reads the clock for the rest of a list, after an exception.
    ClockRead,
    /// Node 10 enters this list again after an exception, whatever its expiry.
    BroughtForward(ListKey),
    /// Node 10 has run a timer, and may read the clock to set the rest of its list going.
    RestOfList,
    /// Node has ended a timers phase, and has worked out when the next has something to do.
    AlarmSet,
    PhaseBegan(Phase),
    /// Poll has taken the wake-ups that came during a callback.
    LookedAtPorts,
    LoopStarted,
    TaskEnded(Outlook),
}

/// What a timer counts from.
#[derive(Clone, Copy)]
pub(super) enum Start {
    /// The call that sets or refreshes it.
    Call,
    /// The last beat of an interval with this delay, in milliseconds.
    Beat(f64),
    /// What it counted from in the list that it has just left.
    Moved,
}

/// The phases that look at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Timers,
    Poll,
}

/// How the loop stands at the end of a task.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// Nothing keeps it alive, or only the closing of a Node 10 timer list, which takes no time.
    pub is_ending: bool,
    /// It has nothing that would keep poll from blocking.
    pub may_block: bool,
    /// An exception has left ticks or microtasks behind, which may get a task of their own.
    pub owes_drain: bool,
    /// Its phase has tasks left, or a socket is ready. The log has no task for a socket until poll comes to it.
    pub has_work: bool,
}

/// A phase that is under way.
#[derive(Clone, Copy)]
struct Batch {
    phase: Phase,
    began: Moment,
}

#[derive(Default)]
struct LibuvQuestions {
    version: Version,
    lists: Lists,
    loop_start: Moment,
    batch: Option<Batch>,
    /// Whether each of these timed tasks was in the batch that began then.
    put_off: Vec<Constraint>,
    /// When poll last looked for new wake-ups, until those have run.
    looked_at: Option<Moment>,

    /// The task that runs, if it is a timed one, and when its list had its first timer run.
    running: Option<Head>,
    list_began: Option<Moment>,
    /// When the interval that runs was fired, and when the timer that was last cleared was due.
    interval_fired: Option<Moment>,
    last_cleared: Moment,
    /// The millisecond that was last read in the latest batch of timers, and whether Node has set its alarm since.
    reading: Option<Moment>,
    is_alarm_set: bool,
    /// The last reading in any timer's task, which does not depend on where the batches ended.
    latest_reading: Option<Moment>,

    boundary: Option<Boundary>,
}

/// What is known between a task and the next.
#[derive(Default)]
struct Boundary {
    outlook: Outlook,
    /// The phases that have begun, and when they did in this run.
    phases: Vec<(Phase, Nanos)>,
    /// The lists that Node has been to. That counts only once this boundary's questions have been asked.
    renewed: Vec<ListKey>,
    /// The timed tasks that could run next, each due when Node would find it so.
    heads: Vec<Head>,
    /// The one that the loop sleeps for, and whether another timer is due with it.
    awaited: Option<(Head, bool)>,
    is_contested: bool,
}

impl Boundary {
    fn has_begun(&self, phase: Phase) -> bool {
        self.phases.iter().any(|&(begun, _)| begun == phase)
    }

    fn heads_in(&self, phase: Phase) -> impl Iterator<Item = Head> {
        self.heads.iter().copied().filter(move |head| head.queue.phase() == phase)
    }
}

impl Questions for LibuvQuestions {
    fn note(&mut self, scene: &mut Scene<'_>, note: &dyn Any) {
        if let Some(&packet) = note.downcast_ref() {
            return ask_about_packet(scene, packet);
        }
        let Some(&note) = note.downcast_ref() else { return };
        match note {
            Note::Listed(key, start) => self.enlist(scene, key, start),
            Note::IntervalFired => {
                self.interval_fired = Some(self.read_clock(scene.path, scene.now))
            }
            Note::ClockRead => _ = self.read_clock(scene.path, scene.now),
            Note::BroughtForward(key) => self.lists.bring_forward(key),
            Note::Renewed(key) => self.renew(key),
            Note::RestOfList => self.postpone_rest_of_list(scene),
            Note::AlarmSet => self.is_alarm_set = true,
            Note::PhaseBegan(phase) => {
                let time = scene.path.time(scene.now);
                self.boundary.get_or_insert_default().phases.push((phase, time));
            }
            Note::LookedAtPorts => self.looked_at = Some(scene.now),
            Note::LoopStarted => self.loop_start = scene.now,
            Note::TaskEnded(outlook) => {
                self.boundary = Some(Boundary { outlook, ..Boundary::default() });
            }
        }
    }

    fn cancel(&mut self, scene: &mut Scene<'_>, task: TaskNumber, _: Option<Ready>) {
        self.clear(scene.path, task);
    }

    fn prospect(&mut self, scene: &mut Scene<'_>) -> Prospect {
        let mut boundary = self.boundary.take().unwrap_or_default();
        let arrivals = scene.waiting.first_arrivals().map(Head::of_arrival);
        boundary.heads = arrivals.chain(self.lists.heads()).collect();
        self.put_off_batch(scene, &boundary);
        self.wait_for_alarm(scene.path, &mut boundary.heads);
        let is_busy = self.is_busy(scene, &boundary);
        let deadlines = boundary.heads.iter().map(|head| head.due).collect();
        self.boundary = Some(Boundary { awaited: None, ..boundary });
        Prospect { is_busy, deadlines }
    }

    fn wake(&mut self, path: &mut Path) -> Option<Wake> {
        let boundary = self.boundary.as_mut()?;
        boundary.awaited = earliest(path, boundary.heads.iter().copied());
        // Node sleeps on past a timer's millisecond.
        boundary.awaited.map(|(head, _)| Wake { due: head.due, is_exact: !head.is_timer() })
    }

    fn predict(&mut self, scene: &mut Scene<'_>, start: Moment, _: Option<Wake>) -> Prediction {
        if let Some(task) = self.found_wake_up(scene) {
            self.ask_put_off(scene.path);
            return Prediction { tasks: vec![task], or_untimed: false };
        }
        if let Some((awaited, _)) = self.boundary.as_ref().and_then(|it| it.awaited) {
            ask_about_socket_order(scene, awaited.due, start);
        }
        let (mut boundary, path) = (self.boundary.take().unwrap_or_default(), &mut *scene.path);
        // Node 10 drains microtasks after each batch, so they are always a rival.
        boundary.is_contested = self.lists.ask_about_cleared(path, start)
            || self.version == Version::Node10
            || scene.waiting.has_ready()
            || boundary.outlook.owes_drain
            || self.has_rival(path, &boundary, start);
        if boundary.is_contested {
            self.ask_what_is_due(path, &boundary, start);
            self.ask_whether_it_slept(path, &boundary, (scene.now, start));
        }
        let prediction = self.prediction(path, &boundary, start);
        self.boundary = Some(boundary);
        prediction
    }

    fn begin(&mut self, scene: &mut Scene<'_>, runs: Runs) {
        let (boundary, now) = (self.boundary.take().unwrap_or_default(), scene.now);
        let head = boundary.heads.iter().find(|head| runs == Runs::Task(head.task));
        let phase = match runs {
            Runs::Nothing => Some(Phase::Timers),
            _ => head.map(|head| head.queue.phase()),
        };
        if boundary.is_contested && phase == Some(Phase::Timers) {
            earliest(scene.path, self.lists.firsts());
        }
        let is_wake_up = head.is_some_and(|head| head.queue == Queue::Arrivals(WAKE_UPS));
        if is_wake_up && boundary.has_begun(Phase::Poll) {
            ask_about_wake_ups(scene, now);
        }
        boundary.renewed.iter().for_each(|&key| self.lists.renew(key));

        // A batch goes on past a task that waits for no time if that is a socket's callback, or an exception's drain.
        let timers_before = self.timers_began();
        let begun = boundary.phases.last().map(|&(phase, _)| Batch { phase, began: now });
        self.batch = begun.or(self.batch).filter(|batch| {
            phase.is_some() || batch.phase == Phase::Poll || boundary.outlook.owes_drain
        });
        if runs == Runs::Nothing {
            let goes_on = timers_before.filter(|_| !boundary.has_begun(Phase::Timers));
            self.batch = Some(Batch { phase: Phase::Timers, began: goes_on.unwrap_or(now) });
        }
        if self.batch.is_some_and(|batch| batch.phase == Phase::Timers && batch.began == now) {
            (self.reading, self.is_alarm_set) = (None, false);
        }

        let last = std::mem::replace(&mut self.running, head.copied());
        if let Some((timer, _)) = head.and_then(|head| self.lists.remove(head.task)) {
            let is_same_list = last.is_some_and(|last| last.queue == timer.queue);
            self.list_began = self.list_began.filter(|_| is_same_list).or(Some(now));
            self.running = Some(timer);
            // Node 10 reads the clock for each list, and goes on to any other that has expired by then.
            if self.version == Version::Node10 && self.list_began == Some(now) {
                self.read_clock(scene.path, now);
            }
        } else {
            self.list_began = None;
        }
        self.interval_fired = None;
        if runs == Runs::Nothing {
            self.boundary = Some(Boundary { outlook: boundary.outlook, ..Boundary::default() });
        }
        self.ask_where_batch_ends(scene.path);
    }
}

impl LibuvQuestions {
    fn ask_put_off(&mut self, path: &mut Path) {
        self.put_off.drain(..).for_each(|(due, began)| _ = path.ask(due, began));
    }

    /// Puts off asking whether the batch goes on. If it cannot, where the earlier batches ended no longer matters.
    fn put_off_batch(&mut self, scene: &mut Scene<'_>, boundary: &Boundary) {
        let (earlier, last_start) = (std::mem::take(&mut self.put_off), scene.last_start());
        let Some(Batch { phase, began }) = self.batch else { return };
        let may_go_on =
            boundary.heads_in(phase).filter(|head| scene.path.allows(head.due, last_start));
        let questions: Vec<_> = may_go_on.map(|head| (head.due, began)).collect();
        if !questions.is_empty() {
            self.put_off = earlier;
            self.put_off.extend(questions);
        }
    }

    /// The alarm fires a millisecond after the last reading at the soonest, even for a timer that is overdue. Which
    /// reading that is depends on where the batches ended, so that is asked first, if any reading could matter.
    fn wait_for_alarm(&mut self, path: &mut Path, heads: &mut [Head]) {
        let Some(latest) = self.latest_reading.filter(|_| self.version == Version::Node26) else {
            return;
        };
        for timer in heads.iter_mut().filter(|head| head.is_timer()) {
            if !path.ask(latest + MILLISECOND, timer.due) {
                self.ask_put_off(path);
                if let Some(reading) = self.reading.filter(|_| self.is_alarm_set) {
                    timer.due = path.later(reading + MILLISECOND, timer.due);
                }
            }
        }
    }

    fn is_busy(&mut self, scene: &mut Scene<'_>, boundary: &Boundary) -> bool {
        let Outlook { is_ending, may_block, has_work, .. } = boundary.outlook;
        let is_unreferenced = |task: Ready| may_block && task.kind == Kind::Immediate;
        if is_ending {
            // A turn follows the timers that run before the loop, even if only unreferenced work is left.
            let has_leftovers =
                !boundary.heads.is_empty() || scene.waiting.ready().any(is_unreferenced);
            if let Some(last) = self.running.filter(|last| last.is_timer() && has_leftovers) {
                scene.path.ask(last.due, self.loop_start);
            }
            true
        } else if has_work {
            true
        } else if scene.waiting.has_ready() && scene.waiting.ready().all(is_unreferenced) {
            // Such an immediate does not wake the loop, so it matters whether the loop goes to sleep first.
            self.ask_put_off(scene.path);
            boundary.heads.iter().any(|head| scene.path.ask(head.due, scene.now))
                || !boundary.has_begun(Phase::Poll)
        } else {
            scene.waiting.has_ready()
        }
    }

    /// Whether anything but the task that the loop sleeps for could be next. Of the other timers, only those of the
    /// list that ran last can.
    fn has_rival(&self, path: &mut Path, boundary: &Boundary, start: Moment) -> bool {
        let Some((first, is_tied)) = boundary.awaited else { return true };
        let could_overtake = |head: &&Head| {
            let ran_last = self.running.is_some_and(|last| last.queue == head.queue);
            head.queue != first.queue && (!head.is_timer() || !first.is_timer() || ran_last)
        };
        is_tied
            || boundary.heads.iter().filter(could_overtake).any(|head| path.ask(head.due, start))
    }

    /// With both an arrival and a timer due, a loop that slept wakes in poll, and one that was late comes to the timers
    /// first. Today's Node does not if it has just been there.
    fn ask_whether_it_slept(
        &self,
        path: &mut Path,
        boundary: &Boundary,
        (end, start): (Moment, Moment),
    ) {
        let is_due = |phase| boundary.heads_in(phase).any(|head| path.was_by(head.due, start));
        let has_left_timers = self.version == Version::Node26 && self.timers_began().is_some();
        if let Some((first, _)) = boundary.awaited
            && !has_left_timers
            && is_due(Phase::Timers)
            && is_due(Phase::Poll)
        {
            path.ask(first.due, end);
        }
    }

    fn ask_what_is_due(&mut self, path: &mut Path, boundary: &Boundary, start: Moment) {
        self.ask_put_off(path);
        // In the loop's own order, since whether it comes to a phase depends on what the one before it found.
        let mut phases = [Phase::Timers, Phase::Poll];
        if boundary.awaited.is_none() && matches!(boundary.phases[..], [(Phase::Poll, _), ..]) {
            phases.reverse();
        }
        for phase in phases {
            if boundary.awaited.is_some() || boundary.has_begun(phase) {
                boundary.heads_in(phase).for_each(|head| _ = path.ask(head.due, start));
            }
        }
        if let Some(reading) = self.reading.filter(|_| self.version == Version::Node10) {
            self.lists.heads().for_each(|timer| _ = path.ask(timer.due, reading));
        }
    }
}
