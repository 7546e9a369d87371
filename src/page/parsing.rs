//! When the page's parser lets other tasks run.
//!
//! Chromium's does so once it has worked for 10 ms at a stretch, its scripts included. Here that holds on the virtual
//! clock only. Real time also passes while the DOM's own code loads, which would make every page's order a matter of luck.

use std::cell::Cell;
use std::time::Duration;

use super::questions::Note;
use crate::event_loop::chooser::{Sees, Step};
use crate::event_loop::{Context, Time};
use crate::timing::{Exact, Timeline};

const BUDGET: Duration = Duration::from_millis(10);
/// A parser that has yielded more often than this wants to get done, and has the long budget.
const YIELDS_ON_BUDGET: u32 = 6;
const LONG_BUDGET: Duration = Duration::from_millis(500);

const GO_ON: Step = Step { is_counted_apart: true, ..Step::new("the parser goes on", Sees::Time) };

#[derive(Default)]
pub(super) struct ParserBudget {
    /// Since when the parser has been working.
    since: Cell<Time>,
    spent_before: Cell<Duration>,
}

/// Whether a parser that has worked `since` then, and has yielded so often before, yields `now`.
pub(super) fn is_spent<T: Timeline>(
    timeline: &mut T,
    since: T::Moment,
    now: T::Moment,
    yields: u32,
) -> bool {
    timeline.is_by(since + if yields > YIELDS_ON_BUDGET { LONG_BUDGET } else { BUDGET }, now)
}

impl ParserBudget {
    /// A parser that has only waited for more HTML goes on with what it had `spent`.
    pub(super) fn renew(&self, cx: &Context, spent: Duration) {
        self.since.set(cx.now());
        self.spent_before.set(spent);
        cx.note(|| Note::ParserResumed);
    }

    pub(super) fn spent(&self, cx: &Context) -> Duration {
        self.spent_before.get() + (cx.now() - self.since.get())
    }

    /// A search tries the other answer too if it `is_varied`.
    pub(super) fn is_spent(&self, cx: &Context, yields: u32, is_varied: bool) -> bool {
        if is_varied {
            cx.pause_before(GO_ON);
            cx.note(|| Note::ParserMayYield { yields });
        }
        let now = cx.now() + self.spent_before.get();
        cx.is_virtual() && is_spent(&mut Exact, self.since.get(), now, yields)
    }
}
