//! Tasks, and the descriptions that travel with them.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize};

use super::Context;
use super::chooser::LoggedTask;
use super::job::{Job, SendJob};
use super::simulation::Stamp;
use crate::queue::conformance::Numbered;
use crate::trace::{Id, Kind, Lane, LaneId, Location, Priority, Text, Time, What};

/// How a task is to be scheduled, and what to call it.
///
/// ```
/// use renderloop::event_loop::{Kind, Priority, Spec};
///
/// const CLICK: Spec = Spec::new(Kind::Input).priority(Priority::Highest).label("click");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    pub(super) kind: Kind,
    pub(super) priority: Priority,
    pub(super) blocks_shutdown: bool,
    pub(super) label: &'static str,
}

impl Spec {
    /// Work of this kind, at normal priority.
    pub const fn new(kind: Kind) -> Self {
        Self { kind, priority: Priority::Normal, blocks_shutdown: false, label: "" }
    }

    #[cfg(feature = "js")]
    pub(crate) const fn kind(self) -> Kind {
        self.kind
    }

    #[cfg(feature = "js")]
    pub(crate) const fn name(self) -> &'static str {
        self.label
    }

    /// Sets the priority.
    #[must_use]
    pub const fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// Names the work in traces and reports.
    #[must_use]
    pub const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    /// Makes the task run even after an immediate quit or a drain's deadline, provided that it is
    /// accepted and due, and the loop is not halted. Otherwise it is listed in
    /// [`Report::dropped_blockers`](super::Report::dropped_blockers).
    #[must_use]
    pub const fn blocking_shutdown(self) -> Self {
        Self { blocks_shutdown: true, ..self }
    }
}

/// What is known about one piece of scheduled work, apart from the work itself.
///
/// A host that keeps queues of its own stores tickets in them. It gets one from
/// the [`Scheduler`](super::Scheduler), and hands it back in a [`Task`], as a
/// [step](super::Scheduler::step), or [withdrawn](super::Scheduler::withdraw).
#[derive(Debug)]
pub struct Ticket {
    /// The `Cell` hides the spare values of these bytes. The compiler would keep an `Option`'s tag in
    /// them, and then move tasks in odd pieces that stall the processor, at half the loop's speed.
    traits: Cell<Traits>,
    /// Its place in line among ready tasks; wraps around.
    pub(super) order: u32,
    /// Absent for most tasks, which then cost no allocation.
    pub(super) detail: Option<Box<Detail>>,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
struct Traits {
    kind: Kind,
    priority: Priority,
    blocks_shutdown: bool,
}

#[derive(Debug, Default)]
pub(super) struct Detail {
    pub(super) id: Option<Id>,
    pub(super) label: &'static str,
    pub(super) source: Option<Location>,
    pub(super) rule: Text,
    pub(super) stamp: Option<Stamp>,
    /// It was posted ahead of its virtual time, as a peer's or a pool's answer is.
    pub(super) is_foreseen: bool,
    pub(super) logged: Option<LoggedTask>,
}

impl Ticket {
    #[inline]
    pub(super) fn new(spec: Spec, source: Option<Location>) -> Self {
        let Spec { kind, priority, blocks_shutdown, label } = spec;
        // A report must be able to name a blocker that it lost, even without a trace.
        let detail = (source.is_some() || blocks_shutdown)
            .then(|| Box::new(Detail { label, source, ..Detail::default() }));
        Self { traits: Cell::new(Traits { kind, priority, blocks_shutdown }), order: 0, detail }
    }

    /// Records, on the poster's lane, that this work was posted to the lane `to`.
    pub(super) fn announce(
        &mut self,
        spec: Spec,
        from: &Lane,
        to: LaneId,
        now: Time,
        due: Option<Time>,
    ) {
        let Some(id) = from.new_id() else { return };
        let detail = self.detail.get_or_insert_default();
        (detail.id, detail.label) = (Some(id), spec.label);
        let Spec { kind, priority, .. } = spec;
        let (label, source, cause) = (spec.label.into(), detail.source.clone(), from.running());
        from.record(now, What::Post { id, to, kind, priority, label, source, cause, due });
    }

    /// Its sort of work.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.traits.get().kind
    }

    /// Its priority.
    #[inline]
    pub fn priority(&self) -> Priority {
        self.traits.get().priority
    }

    pub(super) fn replace_priority(&mut self, priority: Priority) -> Priority {
        std::mem::replace(&mut self.traits.get_mut().priority, priority)
    }

    pub(super) fn blocks_shutdown(&self) -> bool {
        self.traits.get().blocks_shutdown
    }

    /// Its id in the trace, if tracing is on.
    #[inline]
    pub fn id(&self) -> Option<Id> {
        self.detail.as_ref()?.id
    }

    /// The line that scheduled it, if that is known.
    pub fn source(&self) -> Option<&Location> {
        self.detail.as_ref()?.source.as_ref()
    }

    /// Names, for the trace, the rule that makes this work next. Free when tracing is off.
    #[inline]
    pub fn because<T: Into<Text>>(&mut self, rule: impl FnOnce() -> T) {
        if let Some(detail) = self.detail.as_mut().filter(|detail| detail.id.is_some()) {
            detail.rule = rule().into();
        }
    }

    pub(super) fn take_rule(&mut self) -> Text {
        self.detail.as_mut().map(|detail| std::mem::take(&mut detail.rule)).unwrap_or_default()
    }

    /// Describes it for a report.
    pub fn describe(&self) -> Work {
        let label = self.detail.as_ref().map_or("", |detail| detail.label);
        Work { kind: self.kind(), label, source: self.source().cloned() }
    }
}

/// Work, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Work {
    /// Its sort.
    pub kind: Kind,
    /// The API that scheduled it, or empty.
    #[serde(deserialize_with = "intern")]
    pub label: Label,
    /// The line that scheduled it, if that is known.
    pub source: Option<Location>,
}

/// Under this name, serde does not try to borrow it from its input.
type Label = &'static str;

/// Labels are a program's constants, so each is leaked only once.
fn intern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Label, D::Error> {
    static KNOWN: Mutex<BTreeSet<Label>> = Mutex::new(BTreeSet::new());
    let (text, mut known) = (String::deserialize(deserializer)?, KNOWN.lock());
    let label = known.get(&*text).copied().unwrap_or_else(|| text.leak());
    known.insert(label);
    Ok(label)
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.label.is_empty() { self.kind.name() } else { self.label })?;
        self.source.as_ref().map_or(Ok(()), |source| write!(f, " from {source}"))
    }
}

/// Work for the loop on this thread. A closure of up to five words is stored in place.
#[repr(C)]
pub struct Task {
    pub(super) job: Job,
    /// Its description.
    pub ticket: Ticket,
}

impl Task {
    /// Joins work to its ticket.
    #[inline]
    pub fn new(ticket: Ticket, work: impl FnOnce(&Context) + 'static) -> Self {
        Self { job: Job::new(work), ticket }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Task").field(&self.ticket).finish()
    }
}

/// A task on its way from another thread: the message type of a loop's queue.
#[repr(C)]
pub struct Posted {
    pub(super) job: SendJob,
    pub(super) ticket: Ticket,
}

impl Posted {
    pub(crate) fn priority(&self) -> Priority {
        self.ticket.priority()
    }

    /// Keeps `guard` until the task has run or is dropped.
    pub(crate) fn carry(&mut self, guard: impl Send + 'static) {
        let job = std::mem::replace(&mut self.job, SendJob::new(|_| {}));
        self.job = SendJob::new(move |cx| {
            job.into_local().run(cx);
            drop(guard);
        });
    }

    /// Runs a task that was refused, on another loop.
    pub fn run(self, cx: &Context) {
        self.job.into_local().run(cx);
    }
}

/// A task that does nothing, so that a loop's queue can be checked.
impl Numbered for Posted {
    fn with_number(number: u32) -> Self {
        let mut ticket = Ticket::new(Spec::default(), None);
        ticket.order = number;
        Self { job: SendJob::new(|_| {}), ticket }
    }

    fn number(&self) -> u32 {
        self.ticket.order
    }
}

impl From<Posted> for Task {
    #[inline]
    fn from(Posted { job, ticket }: Posted) -> Self {
        Self { job: job.into_local(), ticket }
    }
}

impl fmt::Debug for Posted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Posted").field(&self.ticket).finish()
    }
}

const _: () = assert!(size_of::<Posted>() <= 64, "a task should fit one cache line");
