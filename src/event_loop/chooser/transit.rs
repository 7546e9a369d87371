//! What is on its way to a loop within this machine, such as a packet on the loopback. It can be late, but not early.

use std::time::Duration;

use super::{
    Chooser, Entry, Operation, Origin, PointKind, Sequence, TaskNumber, Timing, Variation,
};
use crate::event_loop::{Context, Handle, Spec, Work};
use crate::trace::{Location, Time};

/// A task that is on its way in an explored run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InTransit {
    pub task: TaskNumber,
    pub arrives: Time,
}

/// How a task travels.
#[derive(Default)]
pub(crate) struct Transit {
    /// How much longer than a message it usually takes on the virtual clock.
    pub delay: Duration,
    /// One that it cannot overtake.
    pub behind: Option<InTransit>,
    pub source: Option<Location>,
}

impl Handle {
    /// Posts a task that a search may delay, and returns it if this run is explored. A loop that is quitting counts the
    /// refusal.
    pub(crate) fn post_in_transit(
        &self,
        spec: Spec,
        Transit { delay, behind, source }: Transit,
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Option<InTransit> {
        let (to, family, now) = (self.0.id, self.family(), self.now());
        let usual = family.simulation.as_ref().map(|it| (it, it.arrival_at(to) + delay));
        let Some((chooser, (_, usual))) = family.chooser.as_ref().zip(usual) else {
            let stamp = usual.map(|(simulation, usual)| simulation.stamp_at(usual));
            let _ = self.submit(self.prepare(spec, source, stamp, work));
            return None;
        };
        let origin = Origin::Machine;
        let variation = Variation::Operation { usual: usual - now, may_be_early: false, origin };
        let (point, choice) = chooser.visit_apart(PointKind::Operation, variation);
        let chosen = choice.map_or(usual, |takes| usual.max(now + takes));
        let arrives = behind.map_or(chosen, |ahead| chosen.max(ahead.arrives));
        let what = Work { kind: spec.kind, label: spec.label, source: source.clone() };
        let timing = Timing::Operation {
            operation: Operation { point, usual, arrives, work: what, origin, name: None },
            sequence: Sequence::Relay(to),
            ahead: behind.map(|ahead| ahead.task),
        };
        let logged = chooser.log_task(to, spec, now, timing);
        let sent = InTransit { task: logged.number, arrives };
        let _ = self.submit(self.prepare_logged(spec, source, (arrives, logged), work));
        Some(sent)
    }

    /// Whether a task has arrived by now, though it has not run. The calling loop's questions get a note of it.
    pub(crate) fn has_arrived(&self, sent: InTransit) -> bool {
        let at = self.now();
        let log = |chooser: &Chooser| chooser.log(Entry::Note { at, note: Box::new(sent) });
        self.family().chooser.iter().for_each(log);
        sent.arrives <= at
    }

    pub(crate) fn is_explored(&self) -> bool {
        self.family().chooser.is_some()
    }
}
