//! Finds the tasks that a page's navigations drop, in the trace of its main loop.

use rustc_hash::FxHashMap;

use super::observer::name_of;
use super::{Effect, EffectKind};
use crate::event_loop::Kind;
use crate::page::PAGE_IS_LEFT;
use crate::trace::{Id, Location, Text, What};

#[derive(Default)]
pub(super) struct Departures {
    /// The number of the point before each navigation that dropped a script's tasks.
    pub points: Vec<usize>,
    last_boundary: usize,
    /// The waiting work that some line has scheduled.
    scheduled: FxHashMap<Id, (Kind, Text, Location)>,
    /// From a navigation's mark until the next document starts.
    is_leaving: bool,
}

impl Departures {
    /// Call with the number of each point that lies between two tasks.
    pub fn note_boundary(&mut self, point: usize) {
        self.last_boundary = point;
    }

    /// Returns the dropped task, if the event tells of one.
    pub fn follow(&mut self, what: &What) -> Option<Effect> {
        match what {
            What::Post { kind: Kind::Microtask | Kind::Tick, .. } => {}
            What::Post { id, kind, label, source: Some(source), .. } => {
                self.scheduled.insert(*id, (*kind, label.clone(), source.clone()));
            }
            What::Mark { text } if **text == *PAGE_IS_LEFT => self.is_leaving = true,
            What::Source { .. } | What::End { .. } => self.is_leaving = false,
            What::Begin { id, .. } => drop(self.scheduled.remove(id)),
            What::Cancel { id } => return self.cancel(*id),
            _ => {}
        }
        None
    }

    fn cancel(&mut self, id: Id) -> Option<Effect> {
        let (kind, label, source) = self.scheduled.remove(&id).filter(|_| self.is_leaving)?;
        if self.points.last() != Some(&self.last_boundary) {
            self.points.push(self.last_boundary);
        }
        let name = format!("{} (by a navigation)", name_of(kind, &label, None));
        Some(Effect::new(EffectKind::Task, name, Some(source)))
    }
}
