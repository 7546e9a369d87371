//! Counts the points of one run, and stops it at the chosen one.

use std::mem;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::follower::{Follower, Moment};
use super::{Cut, Effect, EffectKind, Place, Point, Reach, Way};
use crate::event_loop::{Ending, Halt, Handle, Ledger, Report};
use crate::run::FileStep;
use crate::trace::{Event, Sink};

/// A run is closed once it has this many points for each task that it may have.
const POINTS_PER_TASK: usize = 20;
/// A run that is reloaded gets this many more, so that the bound does not close it half-way through that.
const TASKS_OF_A_RELOAD: usize = 1000;
const TIMED_OUT: &Ending = &Ending::Halted(Halt::Timeout);

/// What came of one run.
pub(super) struct Run {
    /// The names of the main loop's tasks before any quit. Only a run that is left alone has them.
    pub tasks: Vec<String>,
    /// The same holds for these.
    pub points: Vec<Point>,
    /// The number of the point before each navigation that dropped a script's tasks.
    pub departures: Vec<usize>,
    pub effects: Vec<Effect>,
    pub ledger: Ledger,
    pub reach: Reach,
    pub exit_code: i32,
    /// It was halted at the timeout with no task running, as a server is.
    pub was_waiting: bool,
    pub was_killed: bool,
    pub unsupported: Vec<String>,
}

/// How the observer acts on the run.
pub(super) struct Controls {
    pub main: Handle,
    pub stop: Box<dyn Fn() -> Stop + Send + Sync>,
    /// Ends a run that has reached the bound on tasks.
    pub end: Box<dyn Fn() + Send + Sync>,
}

/// What stopping did to a run.
#[derive(PartialEq, Eq)]
pub(super) enum Stop {
    /// It winds down, and what it does meanwhile counts.
    Asked,
    /// Its process would be gone, so nothing that it still does counts.
    Killed,
}

#[derive(Clone)]
pub(super) struct Observer(Arc<Shared>);

struct Shared {
    /// The number of the point at which to stop.
    chosen: Option<usize>,
    reloads: bool,
    most_tasks: usize,
    /// The run waits at its first point until this is set. It is emptied at the end, because
    /// the loop's tracer holds the observer.
    controls: OnceLock<Mutex<Option<Arc<Controls>>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    follower: Follower,
    was_too_long: bool,
    /// What a death would have done to the files that were written after the main loop's halt.
    cuts_after_halt: Vec<Effect>,
}

impl Observer {
    /// If the run `has_browser`, its first loop is that browser's.
    pub fn new(Cut { at: chosen, way, .. }: Cut, most_tasks: usize, has_browser: bool) -> Self {
        let follower = Follower::new(chosen.is_none(), has_browser);
        let state = Mutex::new(State { follower, ..State::default() });
        let reloads = way == Way::Reload;
        let most_tasks = most_tasks.saturating_add(if reloads { TASKS_OF_A_RELOAD } else { 0 });
        Self(Arc::new(Shared { chosen, reloads, most_tasks, controls: OnceLock::new(), state }))
    }

    pub fn attach(&self, controls: Controls) {
        self.0.controls.get_or_init(|| Mutex::new(Some(Arc::new(controls))));
    }

    pub fn add(&self, effect: Effect) {
        self.0.state.lock().follower.effects.push(effect);
    }

    pub fn on_start(&self) {
        self.pass(Moment::new(Place::Start, "before the first task".to_owned()));
    }

    pub fn on_file_step(&self, step: FileStep<'_>) -> ControlFlow<()> {
        if self.0.state.lock().follower.is_killed {
            return ControlFlow::Break(());
        }
        self.pass(Moment::new(Place::File, step.to_string()));
        let is_halted = self.controls().is_some_and(|controls| controls.main.is_halted());
        let mut state = self.0.state.lock();
        if state.follower.is_killed {
            state.follower.effects.extend(Effect::of_cut(step));
            return ControlFlow::Break(());
        }
        state.cuts_after_halt.extend(is_halted.then(|| Effect::of_cut(step)).flatten());
        ControlFlow::Continue(())
    }

    /// The script has killed itself, as a listener does that raises its signal again. The pool
    /// finished its writes all the same, which Node's would not have lived to do.
    pub fn note_fatal_signal(&self) {
        let State { follower, cuts_after_halt, .. } = &mut *self.0.state.lock();
        follower.effects.append(cuts_after_halt);
    }

    fn controls(&self) -> Option<Arc<Controls>> {
        self.0.controls.wait().lock().clone()
    }

    /// `report` is absent if the main thread had to be left behind.
    pub fn finish(&self, report: Option<Report>, exit_code: i32) -> Run {
        self.0.controls.get().and_then(|controls| controls.lock().take());
        let State { follower, was_too_long, .. } = mem::take(&mut *self.0.state.lock());
        let Follower { tasks, points, departures, mut effects, points_passed, is_killed, .. } =
            follower;
        let has_strayed = self.0.chosen.is_some_and(|chosen| points_passed < chosen);
        let trouble = trouble(report.as_ref().map_or(TIMED_OUT, |it| &it.ending)).or_else(|| {
            has_strayed.then(|| "the run differed, and never came to this point".into())
        });
        let reach = match &trouble {
            Some(trouble) => Reach::Trouble(trouble.clone()),
            None if was_too_long => Reach::MostTasks,
            None => Reach::End,
        };
        effects.extend(trouble.map(|what| Effect::new(EffectKind::Trouble, what, None)));
        // A task that no line scheduled is the renderer's own.
        let dropped = report.iter().flat_map(|report| &report.dropped);
        for (work, &count) in dropped.filter(|(work, _)| work.source.is_some()) {
            let name = if work.label.is_empty() { work.kind.name() } else { work.label };
            let dropped = Effect::new(EffectKind::Task, name, work.source.clone());
            effects.extend(std::iter::repeat_n(dropped, count as usize));
        }
        let was_waiting =
            report.as_ref().is_some_and(|it| it.ending == *TIMED_OUT && it.running.is_none());
        let ledger = report.map(|it| it.ledger).unwrap_or_default();
        Run {
            tasks,
            points,
            departures: departures.points,
            effects,
            ledger,
            reach,
            exit_code,
            was_waiting,
            was_killed: is_killed,
            unsupported: Vec::new(),
        }
    }

    /// Holds no lock while it stops the run, since that is traced too.
    fn pass(&self, moment: Moment) {
        let Some(controls) = self.controls() else { return };
        let mut state = self.0.state.lock();
        let State { follower, was_too_long, .. } = &mut *state;
        let is_between_tasks = moment.place == Place::Boundary;
        let counts_while_quitting = match moment.place {
            // So that there always is a point.
            Place::Boundary => follower.tasks_ended == 0,
            // The pool goes on writing after `process.exit()`.
            place => place == Place::File && !*was_too_long,
        };
        let is_stopped = self.0.chosen.is_some_and(|chosen| follower.points_passed >= chosen);
        let is_quitting = controls.main.is_quitting() || *was_too_long;
        if is_stopped && !is_between_tasks || is_quitting && !counts_while_quitting {
            return;
        }
        follower.count(moment);
        let is_chosen = self.0.chosen == Some(follower.points_passed);
        let is_last = follower.tasks_ended >= self.0.most_tasks
            || follower.points_passed >= self.0.most_tasks.saturating_mul(POINTS_PER_TASK);
        *was_too_long |= is_last;
        follower.departures.is_reloading |= is_chosen && self.0.reloads;
        drop(state);
        if is_between_tasks && (is_chosen || is_last) {
            // Real time must not decide whether the loop or the link counts a refusal. Inside a
            // task, the answer might be that task's own to give.
            controls.main.await_answers();
        }
        if is_chosen && (controls.stop)() == Stop::Killed {
            self.0.state.lock().follower.is_killed = true;
        }
        if is_last {
            (controls.end)();
        }
    }
}

fn trouble(ending: &Ending) -> Option<String> {
    Some(match ending {
        Ending::Halted(Halt::Stuck) => "a task was interrupted after its grace".to_owned(),
        Ending::Halted(Halt::Timeout) => "the run had not ended at the timeout".to_owned(),
        Ending::Halted(Halt::OutOfMemory) => "the script passed the memory limit".to_owned(),
        Ending::Halted(Halt::Limit(message)) => message.clone(),
        Ending::Panicked(message) => format!("a task panicked: {message}"),
        _ => return None,
    })
}

impl Sink for Observer {
    fn record(&self, event: Event) {
        let moment = self.0.state.lock().follower.follow(event);
        moment.into_iter().for_each(|moment| self.pass(moment));
    }
}
