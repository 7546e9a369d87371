//! Turns what the probes see into events: statements, and the frames of the call stack.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::class::{ClassKind, JsCell, JsClass, Readable, Trace, Tracer};
use rquickjs::function::Constructor;
use rquickjs::{Atom, Class, Ctx, IntoJs, Result, Value};

use super::instrument::{self, PlannedProbe, ROOT};
use super::preview::Previewer;
use crate::script::compile::splice::{self, ColumnMap};
use crate::script::compile::syntax::Goal;
use crate::script::{Engine, Source, js_lifetime};
use crate::trace::{Call, Id, Location, What};

/// A larger file is taken to be a library, and gets no probes.
const MAX_FILE_BYTES: usize = 128 << 10;

/// How many statements are recorded in a row for one task or microtask, and for one thread in all.
const MAX_IN_A_ROW: u32 = 10_000;
const MAX_IN_ALL: u32 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Running,
    Suspended,
    Returned,
}

/// One call of a function.
struct Frame {
    call: RefCell<Call>,
    status: Cell<Status>,
    /// Its place on the recorded stack.
    depth: Cell<Option<usize>>,
}

impl Frame {
    fn new(function: Arc<str>) -> Rc<Self> {
        let call = RefCell::new(Call { function, values: Vec::new() });
        Rc::new(Self { call, status: Cell::new(Status::Running), depth: Cell::new(None) })
    }
}

/// A [`PlannedProbe`] with its location and function worked out. The frame here is used when the running call has none
/// of its own: at the top level, and in a call that began while nothing was recorded.
enum InstalledProbe {
    Enter(Rc<Frame>),
    Value(Arc<str>),
    Line(Location, Rc<Frame>),
    Suspend(Rc<Frame>),
}

#[derive(Default)]
pub(super) struct Lines {
    probes: RefCell<Vec<InstalledProbe>>,
    columns: RefCell<ColumnMap>,
    previewer: Previewer,
    stack: RefCell<Vec<Rc<Frame>>>,
    /// The work in which the last statement ran, and how many have run there in a row.
    row: Cell<(Option<Id>, u32)>,
    total: Cell<u32>,
}

impl Lines {
    pub(super) fn install(ctx: &Ctx<'_>) -> Result<Self> {
        splice::declare_global(
            ctx,
            ROOT,
            Class::instance(ctx.clone(), ProbeTarget(None))?.into_value(),
        )?;
        splice::hide_from_to_string(ctx)?;
        Ok(Self::default())
    }

    pub(super) fn instrument(
        &self,
        engine: &Engine,
        source: &Source,
        goal: Goal,
    ) -> Option<String> {
        let (text, file) = (&*source.text, Arc::<str>::from(engine.sources.file_of(&source.name)));
        let has_odd_breaks =
            text.split("\r\n").any(|part| part.contains(['\r', '\u{2028}', '\u{2029}']));
        self.columns.borrow_mut().forget_lines(&file, source);
        if file.contains("node_modules") {
            return None;
        } else if text.len() > MAX_FILE_BYTES || has_odd_breaks {
            mark(engine, format!("{file} is not shown line by line"));
            return None;
        }
        let probes = &mut *self.probes.borrow_mut();
        let plan = instrument::plan(text, goal, probes.len())?;
        let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for probe in plan.probes {
            let frame_of = |owner: usize| match &probes[owner] {
                InstalledProbe::Enter(frame) => frame.clone(),
                _ => unreachable!("an owner is an `Enter`"),
            };
            probes.push(match probe {
                PlannedProbe::Enter(name) => InstalledProbe::Enter(Frame::new(name.into())),
                PlannedProbe::Value(name) => InstalledProbe::Value(name.into()),
                PlannedProbe::Suspend(owner) => InstalledProbe::Suspend(frame_of(owner)),
                PlannedProbe::Line { offset, owner } => {
                    let above = breaks.partition_point(|at| *at < offset);
                    let column = breaks[..above]
                        .last()
                        .map_or(offset + source.column as usize, |at| offset - at);
                    let at = Location {
                        file: file.clone(),
                        line: source.line + above as u32,
                        column: column as u32,
                    };
                    InstalledProbe::Line(at, frame_of(owner))
                }
            });
        }
        self.columns.borrow_mut().splice_apart(file, source, &plan.insertions)
    }

    pub(super) fn original_location(&self, at: Location) -> Location {
        self.columns.borrow().original_location(at)
    }

    pub(super) fn depth(&self) -> usize {
        self.stack.borrow().len()
    }

    pub(super) fn pop_to(&self, engine: &Engine, depth: usize) {
        while self.depth() > depth {
            self.stack.borrow_mut().pop().inspect(|frame| frame.depth.set(None));
            engine.context().record(|| What::Return);
        }
    }

    pub(super) fn pop_returned(&self, engine: &Engine) {
        self.pop_while(engine, |status| status == Status::Returned);
    }

    pub(super) fn pop_inactive(&self, engine: &Engine) {
        self.pop_while(engine, |status| status != Status::Running);
    }

    fn pop_while(&self, engine: &Engine, is_over: impl Fn(Status) -> bool) {
        let top = self.stack.borrow().iter().rposition(|frame| !is_over(frame.status.get()));
        self.pop_to(engine, top.map_or(0, |top| top + 1));
    }

    fn count_in_a_row(&self, engine: &Engine) -> u32 {
        let (work, count) = self.row.get();
        if work == engine.context().lane().running() { count } else { 0 }
    }

    fn is_muted(&self, engine: &Engine) -> bool {
        self.total.get() == MAX_IN_ALL || self.count_in_a_row(engine) == MAX_IN_A_ROW
    }

    /// Records that the script has reached a probe. If that begins a call, returns its frame.
    fn hit(
        &self,
        engine: &Engine,
        number: usize,
        own: Option<&Rc<Frame>>,
        value: Option<&Value<'_>>,
    ) -> Option<Rc<Frame>> {
        match self.probes.borrow().get(number)? {
            InstalledProbe::Enter(model) => {
                return Some(Frame::new(model.call.borrow().function.clone()));
            }
            InstalledProbe::Value(name) => {
                let preview = self.previewer.preview(value?);
                own?.call.borrow_mut().values.push((name.clone(), preview));
            }
            InstalledProbe::Line(at, fallback) => self.reach(engine, own.unwrap_or(fallback), at),
            InstalledProbe::Suspend(fallback) => {
                own.unwrap_or(fallback).status.set(Status::Suspended)
            }
        }
        None
    }

    fn reach(&self, engine: &Engine, frame: &Rc<Frame>, at: &Location) {
        let cx = engine.context();
        frame.status.set(Status::Running);
        if let Some(depth) = frame.depth.get() {
            self.pop_to(engine, depth + 1);
        } else {
            frame.depth.set(Some(self.depth()));
            self.stack.borrow_mut().push(frame.clone());
            cx.record(|| What::Call(Box::new(frame.call.borrow().clone())));
        }
        cx.record(|| What::Line(at.clone()));
        self.row.set((cx.lane().running(), self.count_in_a_row(engine) + 1));
        self.total.update(|total| total + 1);
        if self.is_muted(engine) {
            let (limit, rest) = if self.total.get() == MAX_IN_ALL {
                (MAX_IN_ALL, "thread")
            } else {
                (MAX_IN_A_ROW, "task")
            };
            mark(
                engine,
                format!(
                    "After {limit} statements, the rest of this {rest} is not shown line by line"
                ),
            );
            self.pop_to(engine, 0);
        }
    }
}

fn mark(engine: &Engine, text: String) {
    engine.context().record(|| What::Mark { text: text.into() });
}

/// The object whose properties the probes use. A call keeps one in a local, so it dies as the call returns.
struct ProbeTarget(Option<Rc<Frame>>);

impl ProbeTarget {
    fn hit(
        &self,
        ctx: &Ctx<'_>,
        number: &Atom<'_>,
        value: Option<&Value<'_>>,
    ) -> Option<Rc<Frame>> {
        let engine = Engine::of(ctx);
        let tracing = engine.tracing.get()?;
        let lines = tracing
            .lines
            .as_ref()
            .filter(|lines| !lines.is_muted(&engine) && !engine.is_halted())?;
        tracing.catch_up(&engine);
        let number = number.to_string().ok()?.parse().ok()?;
        lines.hit(&engine, number, self.0.as_ref(), value)
    }
}

impl Drop for ProbeTarget {
    fn drop(&mut self) {
        self.0.iter().for_each(|frame| frame.status.set(Status::Returned));
    }
}

js_lifetime!(ProbeTarget);

impl<'js> JsClass<'js> for ProbeTarget {
    const NAME: &'static str = "Probe";
    const KIND: ClassKind = ClassKind::Exotic;
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }

    fn exotic_get_property(
        this: &JsCell<'js, Self>,
        ctx: &Ctx<'js>,
        number: Atom<'js>,
        receiver: Value<'js>,
    ) -> Result<Value<'js>> {
        match this.borrow().hit(ctx, &number, None) {
            Some(frame) => Class::instance(ctx.clone(), Self(Some(frame)))?.into_js(ctx),
            None => Ok(receiver),
        }
    }

    fn exotic_set_property(
        this: &JsCell<'js, Self>,
        ctx: &Ctx<'js>,
        number: Atom<'js>,
        _: Value<'js>,
        value: Value<'js>,
    ) -> Result<bool> {
        this.borrow().hit(ctx, &number, Some(&value));
        Ok(true)
    }
}

impl<'js> Trace<'js> for ProbeTarget {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}
