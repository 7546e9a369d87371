//! Follows one run through its trace, and stops it at its boundary.

use std::mem;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Effect, EffectKind, Reach};
use crate::event_loop::{Ending, Halt, Handle, Kind, Ledger, Report};
use crate::trace::{Event, Id, LaneId, Location, Sink, Stream, Text, What};

/// What came of one run.
pub(super) struct Run {
    /// The names of the main loop's tasks before any quit. Only a run that is left alone has them.
    pub tasks: Vec<String>,
    pub effects: Vec<Effect>,
    pub ledger: Ledger,
    pub reach: Reach,
    pub exit_code: i32,
}

/// How the observer acts on the run.
pub(super) struct Controls {
    pub main: Handle,
    pub close: Box<dyn Fn() + Send + Sync>,
}

#[derive(Clone)]
pub(super) struct Observer(Arc<Shared>);

struct Shared {
    after: Option<usize>,
    most_tasks: usize,
    /// The run waits at its first boundary until this is set. It is emptied at the end, because
    /// the loop's tracer holds the observer.
    controls: OnceLock<Mutex<Option<Arc<Controls>>>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In the order in which they opened, so the main loop's is the first.
    lanes: Vec<Lane>,
    waiting: FxHashMap<Id, (Kind, Text, Option<Location>)>,
    tasks: Vec<String>,
    boundaries: usize,
    was_too_long: bool,
    effects: Vec<Effect>,
}

struct Lane {
    id: LaneId,
    name: Text,
    /// The loop has reported its depth, which it does just before a task.
    task_is_next: bool,
    task: Option<Id>,
}

impl Observer {
    pub fn new(after: Option<usize>, most_tasks: usize) -> Self {
        let (controls, state) = (OnceLock::new(), Mutex::default());
        Self(Arc::new(Shared { after, most_tasks, controls, state }))
    }

    pub fn attach(&self, controls: Controls) {
        self.0.controls.get_or_init(|| Mutex::new(Some(Arc::new(controls))));
    }

    pub fn add(&self, effect: Effect) {
        self.0.state.lock().effects.push(effect);
    }

    /// `report` is absent if the main thread had to be left behind.
    pub fn finish(&self, report: Option<Report>) -> Run {
        self.0.controls.get().and_then(|controls| controls.lock().take());
        let State { tasks, mut effects, was_too_long, .. } = mem::take(&mut *self.0.state.lock());
        let ending = report.as_ref().map_or(&Ending::Halted(Halt::Timeout), |it| &it.ending);
        let trouble = trouble(ending);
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
        Run {
            tasks,
            effects,
            ledger: report.map(|it| it.ledger).unwrap_or_default(),
            reach,
            exit_code: 0,
        }
    }

    /// Holds no lock while it stops the run, since that is traced too.
    fn on_boundary(&self, task: Id) {
        let Some(controls) = self.0.controls.wait().lock().clone() else { return };
        let mut state = self.0.state.lock();
        let posted = state.waiting.remove(&task);
        // The first task is a boundary even if it quits by itself, so that there always is one.
        if controls.main.is_quitting() && state.boundaries > 0 {
            return;
        }
        state.boundaries += 1;
        if self.0.after.is_none() {
            state.tasks.push(posted.map_or_else(|| Kind::Task.name().to_owned(), name_of));
        }
        let (is_chosen, is_last) =
            (self.0.after == Some(state.boundaries), state.boundaries >= self.0.most_tasks);
        state.was_too_long = is_last;
        drop(state);
        if is_chosen || is_last {
            // Real time must not decide whether the loop or the link counts a refusal.
            controls.main.await_answers();
        }
        if is_chosen {
            (controls.close)();
        }
        if is_last {
            controls.main.quit();
        }
    }
}

fn name_of((kind, label, source): (Kind, Text, Option<Location>)) -> String {
    let name = if label.is_empty() { kind.name() } else { &label };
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
        let ended = self.0.state.lock().follow(event, self.0.after.is_none());
        ended.inspect(|&task| self.on_boundary(task));
    }
}

impl State {
    /// Returns the task, if one of the main loop's has just ended.
    fn follow(&mut self, Event { lane: id, what, .. }: Event, names_tasks: bool) -> Option<Id> {
        if let What::Lane { name, .. } = what {
            self.lanes.push(Lane { id, name, task_is_next: false, task: None });
            return None;
        }
        let main = self.lanes.first()?.id;
        let lane = self.lanes.iter_mut().find(|lane| lane.id == id)?;
        match what {
            What::Post { id, to, kind, label, source, .. } if names_tasks && to == main => {
                self.waiting.insert(id, (kind, label, source));
            }
            What::Depth { .. } => lane.task_is_next = true,
            What::Begin { id, .. } if mem::take(&mut lane.task_is_next) => lane.task = Some(id),
            What::End { id } if lane.task == Some(id) => {
                return lane.task.take().filter(|_| lane.id == main);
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
