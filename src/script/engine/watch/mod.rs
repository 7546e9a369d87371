//! Tells a host just before a script reads or changes a buffer that is in use elsewhere.
//!
//! The views of a watched buffer are [disguised](crate::script::ffi::internals::Disguises), which catches each use of an
//! element. Native code must find them as they are, so they are revealed while it runs: a host's function reports the
//! bytes that it borrows, and for one of the engine's, [`standard`] does. A script that native code calls finds them
//! disguised again.
//!
//! So native code sees no view change its class, which the engine relies on to stay within a buffer. That holds even if
//! such a script starts the first watch, because calls are counted as revealing from the engine's start.

mod standard;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use rquickjs::{Ctx, Result, Value};

pub(in crate::script) use self::standard::Effect;
use super::Engine;
use crate::script::Held;
use crate::script::ffi::internals::{Disguised, Disguises, steps_until_poll};

thread_local! {
    /// Whether this thread's engine may ever watch anything. Each native call asks.
    static MAY_WATCH: Cell<bool> = const { Cell::new(false) };
    static IS_WATCHING: Cell<bool> = const { Cell::new(false) };
    /// How many calls are under way that must find views as they are.
    static REVEALING: Cell<usize> = const { Cell::new(0) };
}

/// What is done with a buffer's bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Read,
    Write,
}

type Hook = Box<dyn Fn(Range<usize>, Usage)>;

#[derive(Default)]
pub(in crate::script) struct Watch {
    /// Under the host's own keys.
    watched: RefCell<BTreeMap<usize, Vec<Watched>>>,
    /// All their addresses, in order and without overlaps.
    spans: RefCell<Vec<Range<usize>>>,
    disguised: RefCell<Vec<Disguised>>,
    disguises: OnceCell<Disguises>,
    hook: OnceCell<Hook>,
    is_muted: Cell<bool>,
}

struct Watched {
    view: Held,
    addresses: Range<usize>,
    /// What the other user does with it.
    usage: Usage,
}

impl Watched {
    fn overlaps(&self, other: &Range<usize>) -> bool {
        self.addresses.start.max(other.start) < self.addresses.end.min(other.end)
    }
}

impl Watch {
    pub(in crate::script) fn disguises(&self) -> Option<Disguises> {
        self.disguises.get().copied()
    }

    fn conflicts(&self, addresses: &Range<usize>, usage: Usage) -> bool {
        let conflicts =
            |it: &Watched| it.overlaps(addresses) && [it.usage, usage].contains(&Usage::Write);
        self.watched.borrow().values().flatten().any(conflicts)
    }

    /// Call when what is watched has changed.
    fn renew(&self, ctx: &Ctx<'_>) {
        let mut spans: Vec<_> =
            self.watched.borrow().values().flatten().map(|it| it.addresses.clone()).collect();
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, span| {
            let joins = next.start <= span.end;
            if joins {
                span.end = span.end.max(next.end);
            }
            joins
        });
        IS_WATCHING.set(!spans.is_empty());
        self.spans.replace(spans);
        self.disguise(ctx);
    }

    /// Brings the disguises up to date. Any native call may have made a new view.
    fn disguise(&self, ctx: &Ctx<'_>) {
        let (watched, mut disguised) = (self.watched.borrow(), self.disguised.take());
        disguised.clear();
        if let Some(disguises) = self.disguises().filter(|_| REVEALING.get() == 0) {
            let spans = self.spans.borrow();
            let is_watched = |addresses: &Range<usize>| {
                let next = spans.partition_point(|span| span.end <= addresses.start);
                spans.get(next).is_some_and(|span| span.start < addresses.end)
            };
            for Watched { view, .. } in watched.values().flatten() {
                disguises.put_on_all(&view.value(ctx), is_watched, &mut disguised);
            }
        }
        self.disguised.replace(disguised);
    }

    pub(super) fn close(&self) {
        self.disguised.take();
        self.watched.take();
        IS_WATCHING.set(false);
        MAY_WATCH.set(false);
    }
}

impl Engine {
    /// Sets what is told of each use that conflicts with a watched one, with its addresses. Call it before any script runs.
    pub(crate) fn on_watched_use(&self, hook: impl Fn(Range<usize>, Usage) + 'static) {
        self.watch.hook.get_or_init(|| Box::new(hook));
        MAY_WATCH.set(true);
    }

    /// Watches views that something else is going to use in this way. It needs the virtual clock, and the hook.
    pub(crate) fn watch_views(&self, key: usize, views: Vec<Held>, usage: Usage) -> Result<()> {
        assert!(may_watch());
        self.with(|ctx| {
            let disguises = self.watch.disguises().map_or_else(|| Disguises::new(&ctx), Ok)?;
            self.watch.disguises.get_or_init(|| disguises);
            let watched = |view: Held| {
                Some(Watched { addresses: disguises.addresses_of(&view.value(&ctx))?, view, usage })
            };
            self.watch
                .watched
                .borrow_mut()
                .insert(key, views.into_iter().filter_map(watched).collect());
            self.watch.renew(&ctx);
            Ok(())
        })
    }

    pub(crate) fn stop_watching(&self, key: usize) {
        if self.watch.watched.borrow_mut().remove(&key).is_some() {
            self.with(|ctx| self.watch.renew(&ctx));
        }
    }
}

#[inline]
pub(in crate::script) fn may_watch() -> bool {
    MAY_WATCH.get()
}

#[inline]
pub(in crate::script) fn is_watching() -> bool {
    IS_WATCHING.get()
}

/// Runs `f` with each view as it really is.
#[inline]
pub(crate) fn revealed<R>(ctx: &Ctx<'_>, f: impl FnOnce() -> R) -> R {
    while_revealing(ctx, REVEALING.get() + 1, f)
}

/// The same for engine code that may run a `valueOf`, a getter or a setter, whose uses of buffers cannot be seen.
/// Making an error's stack can run a script too.
pub(in crate::script) fn revealed_with_conversions<R>(ctx: &Ctx<'_>, f: impl FnOnce() -> R) -> R {
    let steps = steps_until_poll(ctx);
    let result = revealed(ctx, f);
    if is_watching() && steps_until_poll(ctx) != steps {
        Engine::of(ctx).note_unsupported(
            "a typed array runs a valueOf, a getter or a setter, or throws, while a call is using a buffer",
        );
    }
    result
}

/// Runs a script's code for a native call, with the disguises on.
#[inline]
pub(crate) fn disguised<R>(ctx: &Ctx<'_>, run: impl FnOnce() -> R) -> R {
    if REVEALING.get() == 0 { run() } else { while_revealing(ctx, 0, run) }
}

#[inline]
fn while_revealing<R>(ctx: &Ctx<'_>, calls: usize, f: impl FnOnce() -> R) -> R {
    let set = |calls| {
        let before = REVEALING.replace(calls);
        if is_watching() && (before == 0) != (calls == 0) {
            Engine::of(ctx).watch.disguise(ctx);
        }
        before
    };
    let outer = set(calls);
    let result = f();
    set(outer);
    result
}

/// Like [`revealed`], for the other user of watched views, whose uses are not reported.
#[inline]
pub(crate) fn unwatched<R>(ctx: &Ctx<'_>, f: impl FnOnce() -> R) -> R {
    if !is_watching() {
        return f();
    }
    let engine = Engine::of(ctx);
    let was_muted = engine.watch.is_muted.replace(true);
    let result = revealed(ctx, f);
    engine.watch.is_muted.set(was_muted);
    result
}

/// Comes before a use of the bytes at these addresses.
#[inline]
pub(in crate::script) fn report(
    ctx: &Ctx<'_>,
    addresses: impl FnOnce() -> Option<Range<usize>>,
    usage: Usage,
) {
    let Some(addresses) = is_watching().then(addresses).flatten() else { return };
    let watch = &Engine::of(ctx).watch;
    if !watch.is_muted.get() && watch.conflicts(&addresses, usage) {
        watch.hook.get().inspect(|hook| hook(addresses, usage));
    }
}

/// Whether this use of a view or a buffer would be reported.
fn conflicts(value: &Value<'_>, usage: Usage) -> bool {
    addresses_of(value).is_some_and(|it| Engine::of(value.ctx()).watch.conflicts(&it, usage))
}

fn addresses_of(value: &Value<'_>) -> Option<Range<usize>> {
    Engine::of(value.ctx()).watch.disguises()?.addresses_of(value)
}

/// Comes before a use of all the bytes of a view or a buffer.
#[inline]
pub(in crate::script) fn report_whole(value: &Value<'_>, usage: Usage) {
    report(value.ctx(), || addresses_of(value), usage);
}
