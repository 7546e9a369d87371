//! Chooses when things arrive from outside a loop: replies, pool jobs, a worker's start and the ticks of a display.

use std::time::Duration;

use super::{
    Answered, Chooser, Lines, LoggedTask, Operation, Origin, Point, PointKind, Sequence, Setting,
    State, TaskNumber, Timing, Variation,
};
use crate::event_loop::simulation::LoopId;
use crate::event_loop::{Context, Handle, Posted, Spec, Work, cost};
use crate::trace::{Kind, Location, Time};

const WORKER_START: Spec = Spec::new(Kind::Lifecycle).label("new Worker");

/// An operation that later ones in its [`Sequence`] cannot overtake.
#[derive(Clone, Copy)]
pub(super) struct InFlight {
    usual: Time,
    arrives: Time,
    task: TaskNumber,
    sender: LoopId,
}

impl Context {
    /// Chooses when an outside clock next ticks, for a loop that cannot know where that clock stands.
    pub(crate) fn choose_tick(
        &self,
        chooser: &Chooser,
        spec: Spec,
        usual: Time,
        interval: Duration,
    ) -> Operation {
        chooser.choose_operation((self.now(), usual), spec, Variation::Tick { interval })
    }

    /// Runs `work` when the tick arrives.
    pub(crate) fn post_at_tick(
        &self,
        chooser: &Chooser,
        spec: Spec,
        (operation, interval): (Operation, Duration),
        work: impl FnOnce(&Context) + Send + 'static,
    ) {
        let (arrives, timing) = (operation.arrives, Timing::Tick { operation, interval });
        let logged = chooser.log_task(self.shared().id, spec, self.now(), timing);
        let task = self.handle().prepare_logged(spec, None, (arrives, logged), work);
        // A loop that is quitting needs no tick.
        let _ = self.handle().submit(task);
    }

    /// Runs `work` when it is back from another process: after `usual` or later, and in the order of sending.
    pub(crate) fn post_relayed(
        &self,
        chooser: &Chooser,
        (spec, source): (Spec, Option<Location>),
        usual: Duration,
        work: impl FnOnce(&Context) + Send + 'static,
    ) {
        let (id, now) = (self.shared().id, self.timer_start());
        let alive = self.keep_alive_from(spec, source.clone());
        let arrival = chooser.choose_arrival(
            id,
            spec,
            (now, now + usual),
            (Sequence::Relay(id), Origin::Browser),
        );
        let task = self.handle().prepare_logged(spec, source, arrival, move |cx| {
            drop(alive);
            work(cx);
        });
        // A loop that is quitting counts the refusal.
        let _ = self.handle().submit(task);
    }

    pub(in crate::event_loop) fn choose_worker_start(
        &self,
        chooser: &Chooser,
        origin: Origin,
    ) -> Operation {
        // From here on a run may differ by this setting, so its log must have it.
        if self.0.keeps_turn_until.get().is_some() {
            chooser.has(Setting::SplitsTasks);
        }
        chooser.note_awaited(WORKER_START, self.locate());
        let (now, usual) = (self.now(), cost::THREAD_START);
        let variation = Variation::Operation { usual, may_be_early: true, origin };
        chooser.choose_operation((now, now + usual), WORKER_START, variation)
    }
}

impl Handle {
    /// Makes the task for the message of a peer that runs on the caller's thread, and says when it arrives.
    pub(crate) fn prepare_operation(
        &self,
        chooser: &Chooser,
        spec: Spec,
        usual: Time,
        route: (Sequence, Origin),
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> (Time, Posted) {
        let arrival = chooser.choose_arrival(self.0.id, spec, (self.now(), usual), route);
        (arrival.0, self.prepare_logged(spec, None, arrival, work))
    }

    pub(in crate::event_loop) fn prepare_logged(
        &self,
        spec: Spec,
        source: Option<Location>,
        (arrives, logged): (Time, LoggedTask),
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Posted {
        let stamp = self.0.family.simulation.as_ref().map(|it| it.stamp_at(arrives));
        let mut task = self.prepare(spec, source, stamp, work);
        task.ticket.detail.get_or_insert_default().logged = Some(logged);
        task
    }
}

impl Chooser {
    /// Says what its author would call the operation that the calling loop starts next, such as `GET /find?q=a`.
    pub(crate) fn name_next_operation(&self, name: impl FnOnce() -> String) {
        if self.finds_lines() {
            self.0.state.lock().own_loop().operation_name = Some(name());
        }
    }

    /// Says which others the operation that the calling loop starts next must wait for.
    pub(crate) fn line_up_next_operation(&self, lines: Lines) {
        if !self.has(Setting::IgnoresLines) {
            self.0.state.lock().own_loop().operation_lines = lines;
        }
    }

    /// Notes the line and the API that start the calling loop's next operation.
    pub(in crate::event_loop) fn note_awaited(&self, spec: Spec, source: Option<Location>) {
        let work = Work { kind: spec.kind, label: spec.label, source };
        self.0.state.lock().own_loop().awaited = Some(work);
    }

    /// Chooses when something arrives that was sent for at `now`, and usually comes at `usual`.
    pub(in crate::event_loop) fn choose_arrival(
        &self,
        to: LoopId,
        spec: Spec,
        (now, usual): (Time, Time),
        (sequence, origin): (Sequence, Origin),
    ) -> (Time, LoggedTask) {
        let lines = std::mem::take(&mut self.0.state.lock().own_loop().operation_lines);
        let sequence = lines.waits_in.map_or(sequence, |line| Sequence::Line(to, line));
        let ahead = match lines.takes_no_place {
            true => self.0.state.lock().in_flight.get(&sequence).and_then(|it| it.last().copied()),
            false => self.0.state.lock().take_ahead(sequence, usual),
        };
        let sender = self.0.state.lock().caller();
        // A renderer's messages are sent as things happen. Only those that are sent together have a fixed gap.
        let is_tied = |ahead: InFlight| {
            !matches!(sequence, Sequence::Renderer(_))
                || (ahead.sender, ahead.usual) == (sender, usual)
        };
        let (arrives, timing) = match (spec.kind, ahead) {
            // The navigation and the renderer's own business take no time that a script could notice.
            (Kind::Ipc | Kind::Script | Kind::Parse, None) => (usual, Timing::Message(usual)),
            (Kind::Ipc | Kind::Parse, Some(ahead)) if is_tied(ahead) => {
                let arrives = ahead.arrives + (usual - ahead.usual);
                (arrives, Timing::Follows { ahead: ahead.task, arrives })
            }
            _ => {
                let may_be_early = !matches!(
                    sequence,
                    Sequence::Peer(_) | Sequence::Renderer(_) | Sequence::Relay(_)
                );
                let variation = Variation::Operation { usual: usual - now, may_be_early, origin };
                let chosen = self.choose_operation((now, usual), spec, variation);
                let arrives = ahead.map_or(chosen.arrives, |it| it.arrives.max(chosen.arrives));
                let (operation, ahead) = (Operation { arrives, ..chosen }, ahead.map(|it| it.task));
                (arrives, Timing::Operation { operation, sequence, ahead })
            }
        };
        let mut logged = self.log_task(to, spec, now, timing);
        logged.ahead = ahead.map(|it| (it.arrives, it.task));
        if matches!(sequence, Sequence::Independent | Sequence::Line(..)) {
            let task = logged.number;
            self.0.state.lock().answers.insert(task, Answered { task, usual, origin });
        }
        let begun = lines.begins.map(|line| Sequence::Line(to, line));
        let joined =
            Some(sequence).filter(|&it| it != Sequence::Independent && !lines.takes_no_place);
        for sequence in begun.into_iter().chain(joined) {
            let in_flight = InFlight { usual, arrives, task: logged.number, sender };
            self.0.state.lock().in_flight.entry(sequence).or_default().push(in_flight);
        }
        (arrives, logged)
    }

    fn choose_operation(
        &self,
        (now, usual): (Time, Time),
        spec: Spec,
        variation: Variation,
    ) -> Operation {
        self.operation_at(
            self.visit(PointKind::Operation, variation),
            (now, usual),
            spec,
            variation,
        )
    }

    pub(super) fn operation_at(
        &self,
        (point, choice): (Point, Option<Duration>),
        (now, usual): (Time, Time),
        spec: Spec,
        variation: Variation,
    ) -> Operation {
        let mut state = self.0.state.lock();
        let (awaited, name) =
            (state.own_loop().awaited.take(), state.own_loop().operation_name.take());
        let origin = match variation {
            Variation::Operation { origin, .. } | Variation::Remainder { origin, .. } => origin,
            _ => Origin::Browser,
        };
        let work = awaited.filter(|work| work.kind == spec.kind);
        let work = work.unwrap_or(Work { kind: spec.kind, label: spec.label, source: None });
        Operation {
            point,
            usual,
            arrives: choice.map_or(usual, |takes| now + takes),
            work,
            origin,
            name,
        }
    }
}

impl State {
    /// The operation that a new one in `sequence` must stay behind. In the pool or a line, that one gives up its place.
    fn take_ahead(&mut self, sequence: Sequence, usual: Time) -> Option<InFlight> {
        let earlier = self.in_flight.get_mut(&sequence)?;
        match sequence {
            Sequence::Pool(_) if earlier.len() < self.log.pool_width => None,
            Sequence::Line(_, line) if earlier.len() < line.width => None,
            Sequence::Pool(_) | Sequence::Line(..) => {
                let first = (0..earlier.len()).min_by_key(|&index| earlier[index].arrives)?;
                Some(earlier.remove(first))
            }
            Sequence::Renderer(_) => earlier.pop(),
            _ => earlier.iter().rfind(|it| it.usual <= usual).copied(),
        }
    }
}
