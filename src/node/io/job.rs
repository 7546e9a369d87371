//! What a call asks of the pool.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rquickjs::Ctx;

use super::System;
use super::buffers::{Buffers, Snapshot};
use super::conflicts::{Cut, Step, Use};
use super::failure::{During, Failure};
use super::files::GivesUp;
use super::values::Answer;
use crate::event_loop::{Kind, Spec};
use crate::script::{Usage, unwatched};

/// The virtual costs of a call that only uses the kernel's cache, and of one that changes what is on the disk.
const CACHED: Duration = Duration::from_micros(10);
const CHANGE: Duration = Duration::from_micros(110);

pub(super) type Outcome = Result<Answer, Box<Failure>>;
pub(super) type Stepped = Result<Progress, Box<Failure>>;
/// The rest of a job, from its next step on.
pub(super) type Work = Box<dyn FnOnce(&Means) -> Stepped + Send>;

/// What comes after a step.
pub(super) enum Progress {
    Done(Answer),
    /// With the write that this step has left half done, if it has.
    Next(Work, Option<Arc<Cut>>),
}

/// What a step works with.
pub(super) struct Means<'a> {
    pub system: &'a System,
    pub gives_up: GivesUp<'a>,
    /// What a write's buffers hold.
    pub data: &'a Snapshot,
    /// Something may look between two steps, so each `read`, and each piece of a `write`, must be one.
    pub is_watched: bool,
}

/// Ends a step that is not a job's last.
pub(super) fn then(work: impl FnOnce(&Means) -> Stepped + Send + 'static) -> Stepped {
    then_after(None, work)
}

/// The same for a step that may have cut a write.
pub(super) fn then_after(
    cut: Option<Arc<Cut>>,
    work: impl FnOnce(&Means) -> Stepped + Send + 'static,
) -> Stepped {
    Ok(Progress::Next(Box::new(work), cut))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JobKind {
    /// Reads a little, which the kernel most likely has in memory.
    SmallRead,
    /// Reads more than that.
    LargeRead,
    /// Writes a little to an open file, which only copies it into the kernel's memory.
    SmallWrite,
    /// Changes files in another way, as by making or emptying one.
    Change,
    /// Touches nothing outside itself, and takes Node about this long.
    Computation(Duration),
    /// Waits for another program, for which virtual time does not stop.
    Wait,
}

impl JobKind {
    pub fn cost(self) -> Duration {
        match self {
            Self::SmallRead | Self::LargeRead | Self::SmallWrite | Self::Wait => CACHED,
            Self::Change => CHANGE,
            Self::Computation(cost) => cost,
        }
    }
}

pub(super) struct Job {
    /// Its name in traces and reports.
    pub label: &'static str,
    pub kind: JobKind,
    pub action: Action,
    pub destination: Destination,
    /// In an explored run, what its steps are going to use.
    pub steps: Vec<Step>,
}

/// A job's work, before it has looked at the script's buffers.
pub(super) enum Action {
    Ready(Work),
    Write(Buffers, Work),
    /// A write that needs the engine, and so is done by the loop.
    Print(Buffers, Box<dyn FnOnce(io::Result<Snapshot>) -> Outcome>),
}

/// Where the bytes that a job reads go: into these buffers of the script's, or else into a new one.
#[derive(Default)]
pub(super) struct Destination(Option<Buffers>);

impl Job {
    pub fn new(
        label: &'static str,
        kind: JobKind,
        work: impl FnOnce(&System, GivesUp) -> Outcome + Send + 'static,
    ) -> Self {
        Self::in_steps(label, kind, |means| work(means.system, means.gives_up).map(Progress::Done))
    }

    pub fn in_steps(
        label: &'static str,
        kind: JobKind,
        first: impl FnOnce(&Means) -> Stepped + Send + 'static,
    ) -> Self {
        Self::of(label, kind, Action::Ready(Box::new(first)))
    }

    /// A job whose steps are given what `source` holds when they are taken.
    pub fn writing(
        label: &'static str,
        kind: JobKind,
        source: Buffers,
        first: impl FnOnce(&Means) -> Stepped + Send + 'static,
    ) -> Self {
        Self::of(label, kind, Action::Write(source, Box::new(first)))
    }

    pub fn printing(
        label: &'static str,
        kind: JobKind,
        source: Buffers,
        print: impl FnOnce(io::Result<Snapshot>) -> Outcome + 'static,
    ) -> Self {
        Self::of(label, kind, Action::Print(source, Box::new(print)))
    }

    fn of(label: &'static str, kind: JobKind, action: Action) -> Self {
        Self { label, kind, action, destination: Destination::default(), steps: Vec::new() }
    }

    /// Its answer is then the count of the bytes that it put there.
    pub fn filling(self, buffers: Buffers) -> Self {
        Self { destination: Destination(Some(buffers)), ..self }
    }

    pub fn spec(&self) -> Spec {
        Spec::new(Kind::Io).label(self.label)
    }

    pub fn bytes_to_write(&self) -> usize {
        self.action.source().map_or(0, Buffers::len)
    }

    /// The buffers that it reads or fills.
    pub fn buffers(&self) -> Option<&Buffers> {
        self.action.source().or(self.destination.0.as_ref())
    }

    /// What it does with those.
    pub fn usage(&self) -> Usage {
        if self.destination.0.is_some() { Usage::Write } else { Usage::Read }
    }

    /// Adds its buffers to what its steps use. Every job has a step, and opening a file needs no buffer.
    pub fn complete_steps(&mut self, ctx: &Ctx<'_>) {
        if self.steps.is_empty() {
            self.steps.push(Step::only([]));
        }
        let usage = self.usage();
        let memory = self.buffers().map_or_else(Vec::new, |buffers| buffers.addresses(ctx));
        for step in self.steps.iter_mut().filter(|step| step.opens().is_none()) {
            step.uses.extend(memory.iter().map(|range| Use::Memory(range.clone(), usage)));
        }
    }
}

impl Action {
    pub fn source(&self) -> Option<&Buffers> {
        match self {
            Self::Ready(_) => None,
            Self::Write(source, _) | Self::Print(source, _) => Some(source),
        }
    }

    /// Gives what takes all of its steps, on any thread. This is the moment at which a write reads its buffers.
    pub fn begin(self, ctx: &Ctx<'_>) -> impl FnOnce(&System, GivesUp) -> Outcome + Send + use<> {
        let (data, mut work, _) = self.prepare(ctx);
        move |system, gives_up| {
            let data = &data.during("write", &[])?;
            loop {
                match work(&Means { system, gives_up, data, is_watched: false })? {
                    Progress::Done(answer) => return Ok(answer),
                    Progress::Next(rest, _) => work = rest,
                }
            }
        }
    }

    /// Takes one step, and gives the outcome or the rest.
    pub fn take_step(
        self,
        ctx: &Ctx<'_>,
        system: &System,
        gives_up: GivesUp,
    ) -> ControlFlow<Outcome, (Self, Option<Arc<Cut>>)> {
        let (data, work, source) = self.prepare(ctx);
        let step = |data| work(&Means { system, gives_up, data: &data, is_watched: true });
        match (data.during("write", &[]).and_then(step), source) {
            (Ok(Progress::Next(rest, cut)), Some(source)) => {
                ControlFlow::Continue((Self::Write(source, rest), cut))
            }
            (Ok(Progress::Next(rest, cut)), None) => {
                ControlFlow::Continue((Self::Ready(rest), cut))
            }
            (Ok(Progress::Done(answer)), _) => ControlFlow::Break(Ok(answer)),
            (Err(failure), _) => ControlFlow::Break(Err(failure)),
        }
    }

    fn prepare(self, ctx: &Ctx<'_>) -> (io::Result<Snapshot>, Work, Option<Buffers>) {
        match self {
            Self::Ready(work) => (Ok(Snapshot::default()), work, None),
            Self::Write(source, work) => {
                (unwatched(ctx, || source.snapshot(ctx)), work, Some(source))
            }
            Self::Print(source, print) => {
                let outcome = print(unwatched(ctx, || source.snapshot(ctx)));
                (Ok(Snapshot::default()), Box::new(|_| outcome.map(Progress::Done)), None)
            }
        }
    }
}

impl Destination {
    /// This is the moment at which a read fills its buffers.
    pub fn receive(self, ctx: &Ctx<'_>, outcome: Outcome) -> Outcome {
        match (self.0, outcome?) {
            (Some(buffers), Answer::Buffer(bytes)) => {
                unwatched(ctx, || buffers.fill(ctx, &bytes)).during("read", &[])?;
                Ok(Answer::Number(bytes.len() as f64))
            }
            (_, answer) => Ok(answer),
        }
    }
}
