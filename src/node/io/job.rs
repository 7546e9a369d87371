//! What a call asks of the pool.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use rquickjs::Ctx;

use super::System;
use super::buffers::{Buffers, Snapshot};
use super::claims::Claim;
use super::failure::{During, Failure};
use super::files::GivesUp;
use super::values::Answer;
use crate::event_loop::{Kind, Spec};

/// The virtual costs of a call that only reads files, and of one that changes them.
const READ: Duration = Duration::from_micros(10);
const CHANGE: Duration = Duration::from_micros(110);

pub(super) type Outcome = Result<Answer, Box<Failure>>;
pub(super) type Work = Box<dyn FnOnce(&System, GivesUp) -> Outcome + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JobKind {
    /// Reads a little, which the kernel most likely has in memory.
    SmallRead,
    /// Reads more than that.
    LargeRead,
    /// Changes files.
    Change,
    /// Touches nothing outside itself, and takes Node about this long.
    Computation(Duration),
    /// Waits for another program, for which virtual time does not stop.
    Wait,
}

impl JobKind {
    pub fn cost(self) -> Duration {
        match self {
            Self::SmallRead | Self::LargeRead | Self::Wait => READ,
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
    pub claim: Option<Rc<Claim>>,
}

/// A job's work, before it has looked at the script's buffers.
pub(super) enum Action {
    Ready(Work),
    Write(Buffers, Box<dyn FnOnce(io::Result<Snapshot>) -> Work>),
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
        Self::of(label, kind, Action::Ready(Box::new(work)))
    }

    /// A job whose work is given what `source` holds when the job acts.
    pub fn writing(
        label: &'static str,
        kind: JobKind,
        source: Buffers,
        work: impl FnOnce(&System, GivesUp, Snapshot) -> Outcome + Send + 'static,
    ) -> Self {
        let prepare = |data: io::Result<Snapshot>| -> Work {
            Box::new(|system, gives_up| work(system, gives_up, data.during("write", &[])?))
        };
        Self::of(label, kind, Action::Write(source, Box::new(prepare)))
    }

    /// The same for work that needs the engine, and so is done by the loop when the job acts.
    pub fn writing_on_the_loop(
        label: &'static str,
        source: Buffers,
        work: impl FnOnce(io::Result<Snapshot>) -> Outcome + 'static,
    ) -> Self {
        let prepare = |data| -> Work {
            let outcome = work(data);
            Box::new(|_, _| outcome)
        };
        Self::of(label, JobKind::LargeRead, Action::Write(source, Box::new(prepare)))
    }

    fn of(label: &'static str, kind: JobKind, action: Action) -> Self {
        Self { label, kind, action, destination: Destination::default(), claim: None }
    }

    /// Its answer is then the count of the bytes that it put there.
    pub fn filling(self, buffers: Buffers) -> Self {
        Self { destination: Destination(Some(buffers)), ..self }
    }

    pub fn holding(self, claim: Option<Rc<Claim>>) -> Self {
        Self { claim, ..self }
    }

    pub fn spec(&self) -> Spec {
        Spec::new(Kind::Io).label(self.label)
    }

    pub fn bytes_to_write(&self) -> usize {
        if let Action::Write(source, _) = &self.action { source.len() } else { 0 }
    }

    /// The buffers that it reads or fills.
    pub fn buffers(&self) -> Option<&Buffers> {
        match &self.action {
            Action::Write(source, _) => Some(source),
            Action::Ready(_) => self.destination.0.as_ref(),
        }
    }
}

impl Action {
    /// This is the moment at which a write reads its buffers.
    pub fn begin(self, ctx: &Ctx<'_>) -> Work {
        match self {
            Self::Ready(work) => work,
            Self::Write(source, prepare) => prepare(source.snapshot(ctx)),
        }
    }
}

impl Destination {
    /// This is the moment at which a read fills its buffers.
    pub fn receive(self, ctx: &Ctx<'_>, outcome: Outcome) -> Outcome {
        match (self.0, outcome?) {
            (Some(buffers), Answer::Buffer(bytes)) => {
                buffers.fill(ctx, &bytes).during("read", &[])?;
                Ok(Answer::Number(bytes.len() as f64))
            }
            (_, answer) => Ok(answer),
        }
    }
}
