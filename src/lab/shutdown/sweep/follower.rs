//! Reads a run's points and effects from its trace.

use std::mem;

use rustc_hash::FxHashMap;

use super::departures::Departures;
use super::{Effect, EffectKind, Place, Point};
use crate::event_loop::Kind;
use crate::trace::{Event, Id, LaneId, Location, Stream, Text, What};

#[derive(Default)]
pub(super) struct Follower {
    /// Only a run that is left alone names its tasks and its points.
    keeps_names: bool,
    has_browser: bool,
    /// In the order in which they opened.
    lanes: Vec<Lane>,
    waiting: FxHashMap<Id, String>,
    pub departures: Departures,
    pub tasks: Vec<String>,
    pub points: Vec<Point>,
    pub tasks_ended: usize,
    pub points_passed: usize,
    pub is_killed: bool,
    pub effects: Vec<Effect>,
}

struct Lane {
    id: LaneId,
    name: Text,
    role: Role,
    /// The loop has reported its depth, which it does just before a task.
    task_is_next: bool,
    task: Option<Id>,
}

#[derive(PartialEq, Eq)]
enum Role {
    /// It runs no script, so it has no points.
    Browser,
    /// With its site, if it is one of a browser's renderers.
    Main(Option<String>),
    Other,
}

/// A point that a run has come to. Its words are empty unless the run keeps names.
pub(super) struct Moment {
    pub place: Place,
    /// After a main loop's task, that task's name.
    words: String,
    /// The main loop in which it lies, and its site.
    main: Option<(LaneId, Option<String>)>,
}

impl Moment {
    pub fn new(place: Place, words: String) -> Self {
        Self { place, words, main: None }
    }
}

impl Lane {
    fn moment(&self, place: Place, words: String) -> Moment {
        let main =
            if let Role::Main(site) = &self.role { Some((self.id, site.clone())) } else { None };
        Moment { place, words, main }
    }
}

pub(super) fn name_of(kind: Kind, label: &str, source: Option<Location>) -> String {
    let name = if label.is_empty() { kind.name() } else { label };
    source.map_or_else(|| name.to_owned(), |source| format!("{name} from {source}"))
}

impl Follower {
    pub fn new(keeps_names: bool, has_browser: bool) -> Self {
        Self { keeps_names, has_browser, ..Self::default() }
    }

    pub fn count(&mut self, Moment { place, mut words, main }: Moment) {
        self.points_passed += 1;
        let (lane, site) = main.unzip();
        let site = site.flatten();
        if let (Place::Boundary, Some(lane)) = (place, lane) {
            self.tasks_ended += 1;
            self.departures.note_boundary(lane, self.points_passed);
            self.tasks.extend(self.keeps_names.then(|| words.clone()));
            let of_site = site.as_ref().map(|site| format!(", of {site}")).unwrap_or_default();
            words = format!("after task {}{of_site}: {words}", self.tasks_ended);
        }
        let point = Point { place, after: self.tasks_ended, what: words, site };
        self.points.extend(self.keeps_names.then_some(point));
    }

    fn open_lane(&mut self, id: LaneId, name: Text) {
        let site = name.strip_prefix("renderer-main (").and_then(|rest| rest.strip_suffix(')'));
        let role = match (self.lanes.is_empty(), self.has_browser) {
            (true, true) => Role::Browser,
            (true, false) => Role::Main(None),
            (false, true) if site.is_some() => Role::Main(site.map(str::to_owned)),
            (false, _) => Role::Other,
        };
        self.lanes.push(Lane { id, name, role, task_is_next: false, task: None });
    }

    pub fn follow(&mut self, Event { lane: id, what, .. }: Event) -> Option<Moment> {
        if let What::Lane { name, .. } = what {
            self.open_lane(id, name);
            return None;
        }
        let browser = self.lanes.first().filter(|it| it.role == Role::Browser).map(|it| it.id);
        let lane = self.lanes.iter_mut().find(|lane| lane.id == id).filter(|_| !self.is_killed)?;
        if matches!(lane.role, Role::Main(_)) {
            self.effects.extend(self.departures.follow(id, &what));
        }
        match what {
            // A quit refuses none of these, so a stop before one is like a stop at the next point.
            What::Post { kind: Kind::Microtask | Kind::Tick | Kind::Render, .. } => {}
            What::Post { to, .. } if Some(to) == browser => {}
            // The loop records a post before it looks whether to refuse it.
            What::Post { id, kind, label, source, .. } => {
                let mut words = String::new();
                if self.keeps_names {
                    let name = name_of(kind, &label, source);
                    let task = match &lane.role {
                        Role::Main(None) => format!("task {}", self.tasks_ended + 1),
                        Role::Main(Some(site)) => format!("a task of {site}"),
                        _ => format!("a task of {}", lane.name),
                    };
                    words = format!("in {task}, before it posts {name}");
                    self.waiting.insert(id, name);
                }
                return lane.task.map(|_| lane.moment(Place::Post, words));
            }
            _ if lane.role == Role::Browser => {}
            What::Depth { .. } => lane.task_is_next = true,
            What::Begin { id, .. } if mem::take(&mut lane.task_is_next) => lane.task = Some(id),
            What::End { id } if lane.task == Some(id) => {
                lane.task = None;
                let name = self.waiting.remove(&id).unwrap_or_else(|| Kind::Task.name().to_owned());
                return Some(match lane.role {
                    Role::Main(_) => lane.moment(Place::Boundary, name),
                    _ => {
                        lane.moment(Place::Worker, format!("after a task of {}: {name}", lane.name))
                    }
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
