//! Records each of the engine's jobs as a microtask, with its sort and its line.

use std::cell::RefCell;
use std::collections::VecDeque;

use rquickjs::{Ctx, Object, Result, Value};
use rustc_hash::FxHashMap;

use super::preview;
use crate::script::Engine;
use crate::script::ffi::internals::{Reader, promise_of};
use crate::script::ffi::raw;
use crate::trace::{Id, Kind, Location, Priority, Text, What};

#[derive(Default)]
struct Announced {
    /// A hidden job has none.
    id: Option<Id>,
    source: Option<Location>,
}

#[derive(Default)]
pub(in crate::script) struct Microtasks {
    /// An entry for each job that was seen and has not begun.
    announced: RefCell<VecDeque<Announced>>,
    /// The line of the running job, which stands in while none of the user's code is on the stack.
    current_line: RefCell<Option<Location>>,
    /// Where a promise was made since the last look at the queue. Most jobs come just after one.
    newest_origin: RefCell<Option<Location>>,
    /// Where each promise was made, by its address. A new promise replaces a dead one's entry.
    origins: RefCell<FxHashMap<usize, Option<Location>>>,
}

impl Microtasks {
    pub(super) fn note_origin(&self, promise: &Object<'_>, place: Option<Location>) {
        let place = place.or_else(|| self.current_line.borrow().clone());
        self.newest_origin.replace(place.clone());
        self.origins.borrow_mut().insert(raw::address_of(promise), place);
    }

    /// Records the jobs that were queued since the last call.
    pub(super) fn announce(&self, engine: &Engine) {
        engine.with(|ctx| {
            while let Some(arguments) = engine.jobs.next_unseen(Reader::Trace, &ctx) {
                let (label, source) = self.describe(engine, &arguments);
                let source = source.or_else(|| self.current_line.borrow().clone());
                self.announced.borrow_mut().push_back(post(engine, label, source));
            }
        });
        self.newest_origin.take();
    }

    /// Records the one job that was queued since the last call.
    pub(super) fn announce_as(&self, engine: &Engine, label: &str, source: Option<Location>) {
        if engine.with(|ctx| engine.jobs.next_unseen(Reader::Trace, &ctx).is_some()) {
            let shown = (!label.is_empty()).then(|| post(engine, label.to_owned().into(), source));
            self.announced.borrow_mut().push_back(shown.unwrap_or_default());
        }
    }

    /// Follows a job that has moved ahead of this many others.
    pub(in crate::script) fn promote(&self, passed: usize) {
        let mut announced = self.announced.borrow_mut();
        let job = announced.remove(passed).unwrap_or_default();
        announced.push_front(job);
    }

    /// Runs the oldest job as a step, with whatever `around` does before and after it.
    pub(in crate::script) fn run(
        &self,
        engine: &Engine,
        ctx: &Ctx<'_>,
        is_first: bool,
        around: impl FnOnce(&dyn Fn() -> Result<bool>) -> Result<bool>,
    ) -> Result<bool> {
        self.announce(engine);
        let job = || engine.run_job(ctx);
        let Announced { id, source } = self.announced.borrow_mut().pop_front().unwrap_or_default();
        let Some(id) = id else { return around(&job) };
        let rule = if is_first {
            "the call stack is empty, so microtasks run before anything else"
        } else {
            "it is the oldest microtask, and the queue is run until it is empty"
        };
        let cx = engine.context();
        self.current_line.replace(source);
        let ran = cx.lane().span(id, rule.into(), || cx.now(), || around(&job));
        self.current_line.take();
        ran
    }

    /// Tells the engine's own jobs apart by their arguments.
    fn describe(&self, engine: &Engine, arguments: &[Value<'_>]) -> (Text, Option<Location>) {
        let origin =
            |promise: &Object<'_>| self.origins.borrow().get(&raw::address_of(promise))?.clone();
        let newest = || self.newest_origin.borrow().clone();
        match arguments {
            [resolve, _, handler, is_rejected, _] if is_rejected.is_bool() => {
                let continuation =
                    engine.jobs.waiting_call(engine, handler).map(|(function, place)| {
                        let place = place.map(|at| engine.sources.await_at(at));
                        let name = preview::function_name(&function).filter(|_| place.is_some());
                        (
                            name.map_or("await".into(), |name| format!("await in {name}").into()),
                            place,
                        )
                    });
                continuation.unwrap_or_else(|| match promise_of(resolve) {
                    None if resolve.is_undefined() => ("await".into(), newest()),
                    promise => ("promise reaction".into(), promise.as_ref().and_then(origin)),
                })
            }
            [promise, _, _] if promise.is_promise() => {
                ("promise adopts a thenable".into(), promise.as_object().and_then(origin))
            }
            _ => (Text::default(), newest()),
        }
    }
}

fn post(engine: &Engine, label: Text, source: Option<Location>) -> Announced {
    let (cx, lane) = (engine.context(), engine.context().lane());
    let (Some(id), Some(to)) = (lane.new_id(), lane.id()) else { return Announced::default() };
    let (kind, priority, cause) = (Kind::Microtask, Priority::Normal, lane.running());
    cx.record(|| What::Post {
        id,
        to,
        kind,
        priority,
        label,
        source: source.clone(),
        cause,
        due: None,
    });
    Announced { id: Some(id), source }
}
