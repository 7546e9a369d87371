//! Finds the line of the user's code that is running.
//!
//! The only way to learn it is to make an error and read its stack. That is done in a realm of our own: scripts cannot
//! disturb it, and its calls do not count towards the engine's next interrupt, by which virtual time is charged.
//! So a traced run keeps the timing of an untraced one.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use rquickjs::{Context, Ctx, Object, Result};

use crate::script::ffi::bytecode::SCHEME;
use crate::script::ffi::raw;
use crate::script::{Engine, Text};
use crate::trace::{Location, Time};

/// How many frames to read, at the first try and at the second. The user's code is mostly near the top.
const DEPTHS: [usize; 2] = [4, 64];
/// Enough to see past a native, a builtin and a helper of the user's.
const CALLER_DEPTH: usize = 6;

/// Reading a stack takes a few microseconds. An untraced run may read this many at once, and then one in each period.
const BURST: u32 = 1000;
const PERIOD: Duration = Duration::from_millis(1);
/// Even reading the clock slows a flood of tasks, so after a refusal this many more are refused without reading it.
const REFUSALS_PER_LOOK: u32 = 15;

#[derive(Default)]
pub(in crate::script) struct Locator {
    realm: RefCell<Option<Context>>,
    is_in_helper_realm: Cell<bool>,
    spent: Cell<u32>,
    refilled_at: Cell<Time>,
    refusals_left: Cell<u32>,
}

impl Locator {
    pub(in crate::script) fn is_in_helper_realm(&self) -> bool {
        self.is_in_helper_realm.get()
    }

    pub(in crate::script) fn close(&self) {
        self.realm.take();
    }

    #[inline]
    fn can_afford(&self, now: impl FnOnce() -> Time) -> bool {
        if let Some(left) = self.refusals_left.get().checked_sub(1) {
            self.refusals_left.set(left);
            return false;
        }
        if self.spent.get() == BURST {
            let now = now();
            let periods = (now - self.refilled_at.get()).div_duration_f64(PERIOD) as u32;
            if periods == 0 {
                self.refusals_left.set(REFUSALS_PER_LOOK);
                return false;
            }
            self.spent.set(BURST.saturating_sub(periods));
            self.refilled_at.set(now);
        }
        self.spent.update(|spent| spent + 1);
        true
    }
}

impl Engine {
    /// Where the user's code is calling from. Unless the run is traced, a script that asks very often gets `None`.
    pub(crate) fn locate(&self) -> Option<Location> {
        let (locator, cx) = (&self.locator, self.context());
        let is_worth_a_look = || !self.is_stack_empty() && locator.can_afford(|| cx.now());
        if !self.is_running() || !(cx.lane().is_on() || is_worth_a_look()) {
            return None;
        }
        self.tracing.get().inspect(|tracing| tracing.catch_up(self));
        self.top_location()
    }

    /// The innermost place in the user's code that is on the stack.
    pub(in crate::script) fn top_location(&self) -> Option<Location> {
        for depth in DEPTHS {
            let stack = self.stack_text(depth)?;
            if let Some(at) = first_location(self, &stack) {
                return Some(self.sources.call_at(self.original_location(at)));
            } else if stack.lines().count() < depth {
                break;
            }
        }
        None
    }

    /// Whether the innermost code on the stack is a builtin's, and the places in the user's code that are near the top.
    pub(in crate::script) fn callers(&self) -> (bool, Vec<Location>) {
        let stack = self.is_running().then(|| self.stack_text(CALLER_DEPTH)).flatten();
        let frames = stack.iter().flat_map(|it| it.lines()).filter(|it| !it.ends_with("(native)"));
        let is_in_builtin = frames.clone().next().is_none_or(|frame| frame.contains(SCHEME));
        let places = frames.filter_map(|frame| first_location(self, frame));
        (is_in_builtin, places.map(|at| self.original_location(at)).collect())
    }

    /// The name of the innermost script or module of the user's that is on the stack, or else the engine's for `eval`.
    pub(in crate::script) fn running_script(&self) -> String {
        let stack = self.stack_text(DEPTHS[1]).unwrap_or_default();
        first_frame(self, &stack).map_or("<input>", |(name, ..)| name).into()
    }

    fn stack_text(&self, depth: usize) -> Option<String> {
        let read = |ctx: Ctx<'_>| {
            ctx.globals().get::<_, Object>("Error")?.set("stackTraceLimit", depth)?;
            Ok(raw::new_error(&ctx)?.get::<_, Text>("stack")?.0)
        };
        self.with(|ctx| {
            self.with_spare_stack(&ctx, || self.in_helper_realm(read))
                .inspect_err(|_| drop(ctx.catch()))
                .ok()
        })
    }

    /// Runs `f` in a realm of our own, which scripts cannot reach and whose calls cost no virtual time.
    pub(in crate::script) fn in_helper_realm<R>(
        &self,
        f: impl FnOnce(Ctx<'_>) -> Result<R>,
    ) -> Result<R> {
        let locator = &self.locator;
        let was_in_helper_realm = locator.is_in_helper_realm.replace(true);
        let known = locator.realm.borrow().clone();
        let result = known.map_or_else(|| Context::base(&self.runtime()), Ok).and_then(|realm| {
            locator.realm.replace(Some(realm.clone()));
            raw::with(&realm, f)
        });
        locator.is_in_helper_realm.set(was_in_helper_realm);
        result
    }
}

/// The first place in a stack that lies in a file of the user's.
pub(super) fn first_location(engine: &Engine, stack: &str) -> Option<Location> {
    let (name, line, column) = first_frame(engine, stack)?;
    Some(Location { file: engine.sources.file_of(name).into(), line, column })
}

/// The same, as the engine's name for the code, a line and a column.
fn first_frame<'s>(engine: &Engine, stack: &'s str) -> Option<(&'s str, u32, u32)> {
    stack.lines().find_map(|frame| {
        let frame = frame.strip_prefix("    at ")?;
        let (rest, column) = frame.strip_suffix(')').unwrap_or(frame).rsplit_once(':')?;
        let (rest, line) = rest.rsplit_once(':')?;
        // Both a function's name and a file's may contain a parenthesis.
        let mut names = rest.match_indices(" (").map(|(at, _)| &rest[at + 2..]).chain([rest]);
        let name = names.find(|name| engine.sources.contains(name))?;
        Some((name, line.parse().ok()?, column.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_allows_a_burst_and_then_a_trickle() {
        let locator = Locator::default();
        let granted_at =
            |after| (0..5000).filter(|_| locator.can_afford(|| Time::ZERO + after)).count();
        assert_eq!(granted_at(Duration::ZERO), 1000);
        assert_eq!(granted_at(PERIOD * 3), 3);
        assert_eq!(granted_at(PERIOD * 100_000), 1000);
    }
}
