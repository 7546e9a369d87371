//! Turns what the probes see into events: statements, and the frames of the call stack.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::class::{ClassKind, JsCell, JsClass, Readable, Trace, Tracer};
use rquickjs::function::Constructor;
use rquickjs::{Atom, Class, Ctx, IntoJs, Result, Value};

use super::instrument::{self, ROOT, Site};
use super::preview::Previewer;
use crate::script::compile::splice::{self, Columns};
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

/// A [`Site`], ready for use. Its frame stands in where a probe has none: at the top level, and in a
/// call that began while nothing was recorded.
enum Station {
    Enter(Rc<Frame>),
    Value(Arc<str>),
    Line(Location, Rc<Frame>),
    Suspend(Rc<Frame>),
}

#[derive(Default)]
pub(super) struct Lines {
    stations: RefCell<Vec<Station>>,
    columns: RefCell<Columns>,
    previewer: Previewer,
    stack: RefCell<Vec<Rc<Frame>>>,
    /// The work in which the last statement ran, and how many have run there in a row.
    row: Cell<(Option<Id>, u32)>,
    total: Cell<u32>,
}

impl Lines {
    pub(super) fn install(ctx: &Ctx<'_>) -> Result<Self> {
        splice::declare_global(ctx, ROOT, Class::instance(ctx.clone(), Probe(None))?.into_value())?;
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
        self.columns.borrow_mut().make_room(&file, source);
        if file.contains("node_modules") {
            return None;
        } else if text.len() > MAX_FILE_BYTES || has_odd_breaks {
            mark(engine, format!("{file} is not shown line by line"));
            return None;
        }
        let stations = &mut *self.stations.borrow_mut();
        let plan = instrument::plan(text, goal, stations.len())?;
        let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
        for site in plan.sites {
            let frame_of = |owner: usize| match &stations[owner] {
                Station::Enter(frame) => frame.clone(),
                _ => unreachable!("an owner is an `Enter`"),
            };
            stations.push(match site {
                Site::Enter(name) => Station::Enter(Frame::new(name.into())),
                Site::Value(name) => Station::Value(name.into()),
                Site::Suspend(owner) => Station::Suspend(frame_of(owner)),
                Site::Line { offset, owner } => {
                    let above = breaks.partition_point(|at| *at < offset);
                    let column = breaks[..above]
                        .last()
                        .map_or(offset + source.column as usize, |at| offset - at);
                    let at = Location {
                        file: file.clone(),
                        line: source.line + above as u32,
                        column: column as u32,
                    };
                    Station::Line(at, frame_of(owner))
                }
            });
        }
        self.columns.borrow_mut().weave_apart(file, source, &plan.insertions)
    }

    pub(super) fn true_place(&self, at: Location) -> Location {
        self.columns.borrow().true_place(at)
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

    /// Returns the frame of a call that begins.
    fn pass(
        &self,
        engine: &Engine,
        site: usize,
        own: Option<&Rc<Frame>>,
        value: Option<&Value<'_>>,
    ) -> Option<Rc<Frame>> {
        match self.stations.borrow().get(site)? {
            Station::Enter(model) => return Some(Frame::new(model.call.borrow().function.clone())),
            Station::Value(name) => {
                let preview = self.previewer.preview(value?);
                own?.call.borrow_mut().values.push((name.clone(), preview));
            }
            Station::Line(at, stand_in) => self.reach(engine, own.unwrap_or(stand_in), at),
            Station::Suspend(stand_in) => own.unwrap_or(stand_in).status.set(Status::Suspended),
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
struct Probe(Option<Rc<Frame>>);

impl Probe {
    fn pass(&self, ctx: &Ctx<'_>, site: &Atom<'_>, value: Option<&Value<'_>>) -> Option<Rc<Frame>> {
        let engine = Engine::of(ctx);
        let watch = engine.watch.get()?;
        let lines =
            watch.lines.as_ref().filter(|lines| !lines.is_muted(&engine) && !engine.is_halted())?;
        watch.catch_up(&engine);
        let site = site.to_string().ok()?.parse().ok()?;
        lines.pass(&engine, site, self.0.as_ref(), value)
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.0.iter().for_each(|frame| frame.status.set(Status::Returned));
    }
}

js_lifetime!(Probe);

impl<'js> JsClass<'js> for Probe {
    const NAME: &'static str = "Probe";
    const KIND: ClassKind = ClassKind::Exotic;
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }

    fn exotic_get_property(
        this: &JsCell<'js, Self>,
        ctx: &Ctx<'js>,
        site: Atom<'js>,
        receiver: Value<'js>,
    ) -> Result<Value<'js>> {
        match this.borrow().pass(ctx, &site, None) {
            Some(frame) => Class::instance(ctx.clone(), Self(Some(frame)))?.into_js(ctx),
            None => Ok(receiver),
        }
    }

    fn exotic_set_property(
        this: &JsCell<'js, Self>,
        ctx: &Ctx<'js>,
        site: Atom<'js>,
        _: Value<'js>,
        value: Value<'js>,
    ) -> Result<bool> {
        this.borrow().pass(ctx, &site, Some(&value));
        Ok(true)
    }
}

impl<'js> Trace<'js> for Probe {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}
