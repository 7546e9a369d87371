//! Finds the tasks that a page's navigations drop, in the trace of the renderers' main loops.

use rustc_hash::FxHashMap;

use super::follower::name_of;
use super::{Effect, EffectKind};
use crate::event_loop::Kind;
use crate::page::PAGE_IS_LEFT;
use crate::trace::{Id, LaneId, Location, Text, What};

#[derive(Default)]
pub(super) struct Departures {
    /// The number of the point before each navigation that may have dropped a script's tasks.
    pub points: Vec<usize>,
    /// The sweep itself has begun a reload, so whatever is cancelled from now on is dropped by that.
    pub is_reloading: bool,
    /// Each loop's latest point between two tasks, if a script had work waiting then. That may be in any renderer,
    /// since a page takes its iframes with it.
    last_boundaries: FxHashMap<LaneId, Option<usize>>,
    /// The waiting work that some line has scheduled.
    scheduled: FxHashMap<Id, (Kind, Text, Location)>,
    /// The loop that is between a navigation's mark and the start of the next document.
    leaving: Option<LaneId>,
}

impl Departures {
    /// Call with the number of each point that lies between two tasks.
    pub fn note_boundary(&mut self, lane: LaneId, point: usize) {
        self.last_boundaries.insert(lane, (!self.scheduled.is_empty()).then_some(point));
    }

    /// Returns the dropped task, if the event tells of one.
    pub fn follow(&mut self, lane: LaneId, what: &What) -> Option<Effect> {
        match what {
            What::Post { kind: Kind::Microtask | Kind::Tick, .. } => {}
            What::Post { id, kind, label, source: Some(source), .. } => {
                self.scheduled.insert(*id, (*kind, label.clone(), source.clone()));
            }
            What::Mark { text } if **text == *PAGE_IS_LEFT => {
                self.leaving = Some(lane);
                self.points.extend(self.last_boundaries.remove(&lane).flatten());
            }
            What::Source { .. } | What::End { .. } => _ = self.leaving.take_if(|it| *it == lane),
            What::Begin { id, .. } => drop(self.scheduled.remove(id)),
            What::Cancel { id } => return self.cancel(lane, *id),
            _ => {}
        }
        None
    }

    fn cancel(&mut self, lane: LaneId, id: Id) -> Option<Effect> {
        let (kind, label, source) = self.scheduled.remove(&id)?;
        let mut name = name_of(kind, &label, None);
        if !self.is_reloading {
            self.leaving.filter(|it| *it == lane)?;
            name += " (by a navigation)";
        }
        Some(Effect::new(EffectKind::Task, name, Some(source)))
    }
}
