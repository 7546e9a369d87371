//! Follows one run through its trace, counts its points, and stops it at the chosen one.

use std::mem;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::departures::Departures;
use super::{Effect, EffectKind, Place, Point, Reach};
use crate::event_loop::{Ending, Halt, Handle, Kind, Ledger, Report};
use crate::run::FileStep;
use crate::trace::{Event, Id, LaneId, Location, Sink, Stream, Text, What};

/// A run is closed once it has this many points for each task that it may have.
const POINTS_PER_TASK: usize = 20;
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
    most_tasks: usize,
    /// The run waits at its first point until this is set. It is emptied at the end, because
    /// the loop's tracer holds the observer.
    controls: OnceLock<Mutex<Option<Arc<Controls>>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Only a run that is left alone names its tasks and its points.
    keeps_names: bool,
    /// In the order in which they opened, so the main loop's is the first.
    lanes: Vec<Lane>,
    waiting: FxHashMap<Id, String>,
    departures: Departures,
    tasks: Vec<String>,
    points: Vec<Point>,
    tasks_ended: usize,
    points_passed: usize,
    was_too_long: bool,
    is_killed: bool,
    effects: Vec<Effect>,
    /// What a death would have done to the files that were written after the main loop's halt.
    cuts_after_halt: Vec<Effect>,
}

struct Lane {
    id: LaneId,
    name: Text,
    /// The loop has reported its depth, which it does just before a task.
    task_is_next: bool,
    task: Option<Id>,
}

/// A point that a run has come to. Its words are empty unless the run keeps names.
enum Moment {
    MainTaskEnded { name: String },
    Other(Place, String),
}

impl Observer {
    pub fn new(chosen: Option<usize>, most_tasks: usize) -> Self {
        let state = Mutex::new(State { keeps_names: chosen.is_none(), ..State::default() });
        Self(Arc::new(Shared { chosen, most_tasks, controls: OnceLock::new(), state }))
    }

    pub fn attach(&self, controls: Controls) {
        self.0.controls.get_or_init(|| Mutex::new(Some(Arc::new(controls))));
    }

    pub fn add(&self, effect: Effect) {
        self.0.state.lock().effects.push(effect);
    }

    pub fn on_start(&self) {
        self.pass(Moment::Other(Place::Start, "before the first task".to_owned()));
    }

    pub fn on_file_step(&self, step: FileStep<'_>) -> ControlFlow<()> {
        if self.0.state.lock().is_killed {
            return ControlFlow::Break(());
        }
        self.pass(Moment::Other(Place::File, step.to_string()));
        let is_halted = self.controls().is_some_and(|controls| controls.main.is_halted());
        let mut state = self.0.state.lock();
        if state.is_killed {
            state.effects.extend(Effect::of_cut(step));
            return ControlFlow::Break(());
        }
        state.cuts_after_halt.extend(is_halted.then(|| Effect::of_cut(step)).flatten());
        ControlFlow::Continue(())
    }

    /// The script has killed itself, as a listener does that raises its signal again. The pool
    /// finished its writes all the same, which Node's would not have lived to do.
    pub fn note_fatal_signal(&self) {
        let State { effects, cuts_after_halt, .. } = &mut *self.0.state.lock();
        effects.append(cuts_after_halt);
    }

    fn controls(&self) -> Option<Arc<Controls>> {
        self.0.controls.wait().lock().clone()
    }

    /// `report` is absent if the main thread had to be left behind.
    pub fn finish(&self, report: Option<Report>, exit_code: i32) -> Run {
        self.0.controls.get().and_then(|controls| controls.lock().take());
        let State {
            tasks,
            points,
            departures,
            mut effects,
            was_too_long,
            points_passed,
            is_killed,
            ..
        } = mem::take(&mut *self.0.state.lock());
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
        let is_between_tasks = matches!(moment, Moment::MainTaskEnded { .. });
        let counts_while_quitting = match moment {
            // So that there always is a point.
            Moment::MainTaskEnded { .. } => state.tasks_ended == 0,
            // The pool goes on writing after `process.exit()`.
            Moment::Other(place, _) => place == Place::File && !state.was_too_long,
        };
        let is_stopped = self.0.chosen.is_some_and(|chosen| state.points_passed >= chosen);
        if is_stopped && !is_between_tasks || controls.main.is_quitting() && !counts_while_quitting
        {
            return;
        }
        state.count(moment);
        let is_chosen = self.0.chosen == Some(state.points_passed);
        let is_last = state.tasks_ended >= self.0.most_tasks
            || state.points_passed >= self.0.most_tasks.saturating_mul(POINTS_PER_TASK);
        state.was_too_long |= is_last;
        drop(state);
        if is_between_tasks && (is_chosen || is_last) {
            // Real time must not decide whether the loop or the link counts a refusal. Inside a
            // task, the answer might be that task's own to give.
            controls.main.await_answers();
        }
        if is_chosen && (controls.stop)() == Stop::Killed {
            self.0.state.lock().is_killed = true;
        }
        if is_last {
            controls.main.quit();
        }
    }
}

pub(super) fn name_of(kind: Kind, label: &str, source: Option<Location>) -> String {
    let name = if label.is_empty() { kind.name() } else { label };
    source.map_or_else(|| name.to_owned(), |source| format!("{name} from {source}"))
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
        let moment = self.0.state.lock().follow(event);
        moment.into_iter().for_each(|moment| self.pass(moment));
    }
}

impl State {
    fn count(&mut self, moment: Moment) {
        self.points_passed += 1;
        let (place, what) = match moment {
            Moment::MainTaskEnded { name } => {
                self.tasks_ended += 1;
                self.departures.note_boundary(self.points_passed);
                let what = format!("after task {}: {name}", self.tasks_ended);
                self.tasks.extend(self.keeps_names.then_some(name));
                (Place::Boundary, what)
            }
            Moment::Other(place, what) => (place, what),
        };
        self.points.extend(self.keeps_names.then_some(Point {
            place,
            after: self.tasks_ended,
            what,
        }));
    }

    fn follow(&mut self, Event { lane: id, what, .. }: Event) -> Option<Moment> {
        if let What::Lane { name, .. } = what {
            self.lanes.push(Lane { id, name, task_is_next: false, task: None });
            return None;
        }
        let is_main = self.lanes.first()?.id == id;
        if is_main {
            self.effects.extend(self.departures.follow(&what));
        }
        let lane = self.lanes.iter_mut().find(|lane| lane.id == id).filter(|_| !self.is_killed)?;
        match what {
            // A quit refuses none of these, so a stop before one is like a stop at the next point.
            What::Post { kind: Kind::Microtask | Kind::Tick | Kind::Render, .. } => {}
            // The loop records a post before it looks whether to refuse it.
            What::Post { id, kind, label, source, .. } => {
                let mut what = String::new();
                if self.keeps_names {
                    let name = name_of(kind, &label, source);
                    what = match is_main {
                        true => format!("in task {}, before it posts {name}", self.tasks_ended + 1),
                        false => format!("in a task of {}, before it posts {name}", lane.name),
                    };
                    self.waiting.insert(id, name);
                }
                return lane.task.map(|_| Moment::Other(Place::Post, what));
            }
            What::Depth { .. } => lane.task_is_next = true,
            What::Begin { id, .. } if mem::take(&mut lane.task_is_next) => lane.task = Some(id),
            What::End { id } if lane.task == Some(id) => {
                lane.task = None;
                let name = self.waiting.remove(&id).unwrap_or_else(|| Kind::Task.name().to_owned());
                return Some(match is_main {
                    true => Moment::MainTaskEnded { name },
                    false => Moment::Other(
                        Place::Worker,
                        format!("after a task of {}: {name}", lane.name),
                    ),
                });
            }
            What::End { id } | What::Cancel { id } => drop(self.waiting.remove(&id)),
            // Outside a task, only the renderer itself writes to stderr.
            What::Console { stream: Stream::Stderr, .. } if lane.task.is_none() => {}
            What::Console { text, source, .. } => {
                let line = text.strip_suffix('\n').unwrap_or(&text);
                self.effects
                    .push(Effect::new(EffectKind::Output, "", source).with(line.as_bytes()));
            }
            What::Deliver { source } => {
                let what = format!("to {}", lane.name);
                self.effects.push(Effect::new(EffectKind::Message, what, source));
            }
            _ => {}
        }
        None
    }
}
