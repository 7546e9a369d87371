//! The questions that decide a page's next task, for a search. See [`crate::timing`].
//!
//! The policy lines up what is due after every task. But a timer or an arrival matters only against the task that would
//! otherwise run: it beats one of lower priority if it is due now, and one of its own priority if it lined up first. So
//! only those two things are asked. The exact task after which it lined up matters just in [`overtaking`].

mod delayed;
mod overtaking;

use std::any::Any;
use std::time::Duration;

use rustc_hash::FxHashMap;

use self::delayed::{DelayedTasks, WakeUp};
use self::overtaking::Overtaking;
use super::frames::{self, Display, Urgency};
use super::{deadlines, idle, parsing, timers};
use crate::event_loop::chooser::{Entry, Runs, TaskNumber};
use crate::protocol::FRAME_INTERVAL;
use crate::timing::{
    Choose, Frames, Model, Moment, Nanos, Path, Prediction, Prospect, Questions, Ready, Scene,
    Timed, Timeline, Wake,
};
use crate::trace::{Kind, Priority};

pub(crate) const MODEL: Model = Model {
    questions: || Box::<ChromiumQuestions>::default(),
    oversleep: Duration::ZERO,
    keeps_segments_whole: false,
};

/// What a page logs for its questions.
#[derive(Clone, Copy)]
pub(super) enum Note {
    /// The newest task is the timer with this id.
    TimerArmed {
        id: timers::TimerKey,
        nesting: u32,
        arming: Arming,
    },
    Visibility {
        is_hidden: bool,
        /// The number of its environment, unless it is about the whole loop.
        window: Option<u32>,
    },
    ParserResumed,
    ParserMayYield {
        yields: u32,
    },
    FrameAsked {
        is_page: bool,
    },
    FrameDrawn {
        is_next_coming: bool,
    },
    /// A frame was drawn at once, which could have come at any time in the next interval.
    FrameSkipped,
    /// If that frame could still be on its way, it is asked for now.
    InputAfterSkippedFrame,
    FramesObserved,
    TaskEnded {
        is_frame_coming: bool,
        follows_input: bool,
    },
}

/// Why a timer is queued.
#[derive(Clone, Copy)]
pub(super) enum Arming {
    Set {
        delay: Duration,
    },
    Repeated {
        interval: Duration,
    },
    /// The page was hidden or shown, and the timer keeps its deadline.
    Moved,
}

#[derive(Default)]
struct ChromiumQuestions {
    delayed: DelayedTasks,
    overtaking: Overtaking,
    /// The latest deadline of each timer id, and the wake-up that the newest timer waits for.
    deadlines: FxHashMap<timers::TimerKey, Moment>,
    new_wake_up: Option<WakeUp>,
    hidden_since: FxHashMap<Option<u32>, Moment>,
    /// When the task that runs was due, if it was timed.
    running_due: Moment,
    parsing_since: Moment,

    display: Display<Moment>,
    is_page: bool,
    last_frame_end: Moment,
    /// By when the frame that was last skipped would have come.
    skipped_by: Option<Moment>,
    is_frame_coming: bool,
    awaits_frame: bool,
    /// When it last began to wait for the frame after a click. It lined up its timers then.
    frame_wait: Option<Moment>,
    idle_period: Option<IdlePeriod>,

    /// The deadlines of the latest [`Prospect`].
    prospect: Vec<Moment>,
}

#[derive(Clone, Copy)]
struct IdlePeriod {
    end: Moment,
    /// Later callbacks wait for the next period.
    last: TaskNumber,
}

fn frame(scene: &Scene<'_>) -> Option<Timed> {
    scene.waiting.arrivals().find(|task| task.kind == Kind::Frame)
}

/// The ready task that is next, if that is an idle callback.
fn next_idle_callback(scene: &Scene<'_>) -> Option<TaskNumber> {
    scene.waiting.ready().next().filter(|it| it.kind == Kind::Idle).map(|it| it.task)
}

/// A period for all the idle callbacks that are waiting, if any are.
fn idle_period(scene: &Scene<'_>, end: Moment) -> Option<IdlePeriod> {
    let last = scene.waiting.ready().rfind(|it| it.kind == Kind::Idle)?.task;
    Some(IdlePeriod { end, last })
}

impl Questions for ChromiumQuestions {
    fn note(&mut self, scene: &mut Scene<'_>, note: &dyn Any) {
        let Some(&note) = note.downcast_ref() else { return };
        match note {
            Note::TimerArmed { id, nesting, arming } => self.arm(scene, id, nesting, arming),
            Note::Visibility { is_hidden: true, window } => {
                self.hidden_since.insert(window, scene.now);
            }
            Note::Visibility { is_hidden: false, window } => _ = self.hidden_since.remove(&window),
            Note::ParserResumed => self.parsing_since = scene.now,
            Note::ParserMayYield { yields } => {
                parsing::is_spent(scene.path, self.parsing_since, scene.now, yields);
            }
            Note::FrameAsked { is_page } => {
                self.is_page = is_page;
                if self.skipped_by.is_none() {
                    self.display.is_late_first(scene.path, scene.now, is_page);
                }
            }
            Note::FrameDrawn { is_next_coming } => {
                self.last_frame_end = scene.now;
                let end = self.running_due + FRAME_INTERVAL;
                let last = idle_period(scene, end).map_or(0, |period| period.last);
                self.idle_period = is_next_coming.then_some(IdlePeriod { end, last });
            }
            Note::FrameSkipped => self.skipped_by = Some(scene.now + FRAME_INTERVAL),
            Note::InputAfterSkippedFrame => {
                self.skipped_by.inspect(|&latest| _ = scene.path.ask(latest, scene.now));
            }
            Note::FramesObserved => (scene.path.frames, self.skipped_by) = (Frames::Observed, None),
            Note::TaskEnded { is_frame_coming, follows_input } => {
                self.is_frame_coming = is_frame_coming;
                self.awaits_frame = is_frame_coming && follows_input;
                self.idle_period.take_if(|period| idle_period(scene, period.end).is_none());
            }
        }
    }

    fn delay(&mut self, scene: &mut Scene<'_>, timer: Timed, due: Nanos, leeway: Nanos) {
        self.delayed.add(scene, timer, (due, leeway), self.new_wake_up.take());
    }

    fn tick(&mut self, scene: &mut Scene<'_>, choose: Choose<'_>) -> Moment {
        if let Some(latest) = self.skipped_by.take() {
            let tick = choose(scene.path);
            scene.path.know(tick, latest);
            return tick;
        }
        self.display.next_refresh(scene.path, scene.now, self.is_page, choose).0
    }

    fn set_priority(&mut self, timer: TaskNumber, priority: Priority) {
        self.delayed.set_priority(timer, priority);
    }

    fn cancel(&mut self, scene: &mut Scene<'_>, task: TaskNumber, ready: Option<Ready>) {
        if let Some(ready) = ready {
            self.overtaking.note_cancelled_ready(ready);
        } else if let Some(due) = self.delayed.cancel(scene, task) {
            self.overtaking.note_cancelled_timer(scene, due);
        }
    }

    fn prospect(&mut self, scene: &mut Scene<'_>) -> Prospect {
        let floor = self.awaits_frame.then(|| Urgency::AfterInput.outranked_from()).flatten();
        let may_run = |priority| Some(priority) >= floor;
        let arrivals = scene.waiting.first_arrivals().filter(|it| may_run(it.priority));
        let other = if self.awaits_frame { frame(scene) } else { self.delayed.first() };
        self.prospect = arrivals.chain(other).map(|it| it.due).collect();
        let is_busy = match next_idle_callback(scene).filter(|_| !self.awaits_frame) {
            Some(callback) => self.may_idle(scene, callback),
            None => scene.waiting.ready().next().is_some_and(|it| may_run(it.priority)),
        };
        Prospect { is_busy, deadlines: self.prospect.clone() }
    }

    fn wake(&mut self, path: &mut Path) -> Option<Wake> {
        let due = self.prospect.iter().copied().reduce(|first, next| path.earlier(first, next))?;
        Some(Wake { due, is_exact: true })
    }

    fn predict(&mut self, scene: &mut Scene<'_>, start: Moment, wake: Option<Wake>) -> Prediction {
        if let Some(wake) = wake {
            self.overtaking.note_wait(scene.path, wake.due, scene.now);
        }
        if self.awaits_frame {
            self.frame_wait = Some(scene.now);
        }
        let frame = frame(scene).filter(|_| self.is_frame_coming);
        let has_rivals = scene.waiting.count() > 1 || self.delayed.first().is_some();
        let urgency = match frame.filter(|_| has_rivals) {
            Some(_) => frames::urgency(scene.path, self.awaits_frame, self.last_frame_end, start),
            None => Urgency::Ordinary,
        };
        let mut promoted = frame.zip(urgency.outranked_from());
        for priority in Priority::ALL.into_iter().rev() {
            if let Some((frame, _)) = promoted.take_if(|(_, floor)| priority < *floor)
                && scene.path.ask(frame.due, start)
            {
                return Prediction { tasks: vec![frame.task], or_untimed: false };
            }
            let tasks = self.winners(scene, priority, start);
            if !tasks.is_empty() {
                return Prediction { tasks, or_untimed: false };
            }
        }
        let callback = next_idle_callback(scene);
        if callback.is_some() {
            self.begin_idling(scene, start);
        }
        Prediction { tasks: callback.into_iter().collect(), or_untimed: callback.is_none() }
    }

    fn begin(&mut self, scene: &mut Scene<'_>, runs: Runs) {
        let Runs::Task(task) = runs else { return self.overtaking.note_other_task() };
        if self.delayed.remove(task).is_none() {
            self.overtaking.note_other_task();
        }
        let arrival = scene.waiting.arrivals().find(|it| it.task == task);
        self.running_due = arrival.map_or(scene.now, |it| it.due);
    }
}

/// Timers.
impl ChromiumQuestions {
    fn arm(&mut self, scene: &mut Scene<'_>, id: timers::TimerKey, nesting: u32, arming: Arming) {
        let is_new_task = |entry: &Entry| matches!(entry, Entry::Created { .. });
        let has_rivals = scene.waiting.count() > 0
            || self.delayed.first().is_some()
            || scene.upcoming.iter().any(is_new_task);
        let Scene { path, waiting, now, .. } = scene;
        let Some(timer) = &mut waiting.new_timer else { return };
        let last = self.deadlines.get(&id).copied();
        let hidden_since =
            [Some(id.0), None].iter().find_map(|it| self.hidden_since.get(it)).copied();
        let wake_up = |path: &mut Path, deadline| {
            hidden_since.map(|since| deadlines::wake_up(path, deadline, since, nesting).0)
        };
        let mut known_wake_up = None;
        timer.due = match arming {
            Arming::Set { delay } => *now + delay,
            Arming::Moved => last.unwrap_or(timer.due),
            Arming::Repeated { interval } if has_rivals => {
                deadlines::next_beat(*path, last, *now, interval, nesting)
            }
            Arming::Repeated { interval } => {
                // How many beats a lone interval skips matters only if that decides when a hidden page wakes for it.
                let latest = *now + deadlines::clamped(interval, nesting);
                let soonest_wake_up = wake_up(path, *now + 1);
                if soonest_wake_up == wake_up(path, latest) {
                    known_wake_up = soonest_wake_up;
                    deadlines::next_beat(&mut path.unasked(), last, *now, interval, nesting)
                } else {
                    deadlines::next_beat(*path, last, *now, interval, nesting)
                }
            }
        };
        let at = known_wake_up.or_else(|| wake_up(path, timer.due));
        self.new_wake_up = at.map(|at| WakeUp { at, order: path.millisecond_of(timer.due) });
        self.deadlines.insert(id, timer.due);
    }
}

/// The choice among the tasks of one priority.
impl ChromiumQuestions {
    /// The task of this priority that runs, if any does. A second is one that may be forced ahead of it.
    fn winners(
        &mut self,
        scene: &mut Scene<'_>,
        priority: Priority,
        start: Moment,
    ) -> Vec<TaskNumber> {
        let ready = scene.waiting.ready().next();
        let ready = ready.filter(|it| it.priority == priority && it.kind != Kind::Idle);
        // Arrivals line up whenever a task is queued, but timers only between tasks.
        let (arrived_by, due_by) = ready.map_or((start, start), |it| (it.posted, it.poster_start));
        let arrival = scene.waiting.first_arrival(priority);
        let arrival = arrival.filter(|task| scene.path.ask(task.due, arrived_by));
        let immediate = arrival.map(|it| it.task).or(ready.map(|it| it.task));
        let timer = self.delayed.first_of(priority).filter(|timer| {
            arrival.is_none_or(|arrival| !scene.path.ask(arrival.due, timer.due))
                && scene.path.ask(timer.due, due_by)
                && arrival.is_none_or(|arrival| self.lined_up_first(scene, *timer, arrival))
        });
        let Some(timer) = timer else { return immediate.into_iter().collect() };
        let may_be_forced = self.overtaking.note_turn(scene, timer, immediate.map(|_| arrival));
        [timer.task].into_iter().chain(immediate.filter(|_| may_be_forced)).collect()
    }

    /// The loop looks at its queues before each task, and lines up arrivals ahead of timers. So the timer wins only if
    /// at one such look it was due, and the arrival had not come.
    fn lined_up_first(&self, scene: &mut Scene<'_>, timer: Timed, arrival: Timed) -> bool {
        let Scene { path, starts, .. } = scene;
        let before_arrival = starts.iter().rfind(|&&start| !path.ask(arrival.due, start));
        before_arrival.is_some_and(|&look| path.ask(timer.due, look))
            || self
                .frame_wait
                .is_some_and(|look| path.ask(timer.due, look) && !path.ask(arrival.due, look))
    }
}

/// Idle periods.
impl ChromiumQuestions {
    /// Whether the idle callback can run at once. If it must wait for the next period, that becomes a deadline.
    fn may_idle(&mut self, scene: &mut Scene<'_>, callback: TaskNumber) -> bool {
        self.idle_period.take_if(|period| scene.path.ask(period.end, scene.now));
        match self.idle_period {
            None => self.may_begin_period(scene.path, scene.now),
            Some(period) if callback <= period.last => true,
            Some(IdlePeriod { end, .. }) => {
                let may_begin = self.may_begin_period(scene.path, end);
                self.prospect.extend(may_begin.then_some(end));
                false
            }
        }
    }

    fn may_begin_period(&self, path: &mut Path, now: Moment) -> bool {
        let next_due = self.delayed.first().map(|timer| timer.due);
        idle::may_begin_period(path, now, self.is_frame_coming, next_due)
    }

    fn begin_idling(&mut self, scene: &mut Scene<'_>, now: Moment) {
        if self.idle_period.is_some_and(|period| !scene.path.ask(period.end, now)) {
            return;
        }
        let next_due = self.delayed.first().map(|timer| timer.due);
        if let Some(due) = next_due {
            // Had the loop been any later, it would have waited for the timer. The search tries that by delaying the
            // end of the task before.
            scene.path.know(now + idle::SHORTEST_PERIOD, due);
        }
        let end = idle::end_of_period(scene.path, now, next_due);
        self.idle_period = idle_period(scene, end);
    }
}
