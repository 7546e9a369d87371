//! How long a script's computing takes in an explored run.
//!
//! The computing between two entries of the log is one *stretch*. Nothing can see the time inside it, so only its length
//! matters. A choice can shorten it. To make it longer, a schedule delays the point that follows it.

use std::time::Duration;

use super::{Chooser, Entry, Point, PointKind, Setting, State, Variation};
use crate::trace::Time;

/// How many times as long as usual computing may take.
pub(crate) const SLOWDOWN: u32 = 4;

/// What a script spends time on.
#[derive(Clone, Copy)]
pub(crate) enum Computing {
    /// Its own calls and jumps.
    Steps,
    /// The work of built-in functions.
    Native,
}

impl Computing {
    /// How many times as fast as usual it may be. V8 compiles a hot loop, and native code is compiled already.
    pub const fn speedup(self) -> u32 {
        match self {
            Self::Steps => 100,
            Self::Native => 2,
        }
    }
}

/// The computing that the log has not been told of.
pub(super) struct OpenStretch {
    stretch: Stretch,
    chosen: Option<Duration>,
}

impl OpenStretch {
    /// Whether its price on the plain virtual clock is higher.
    pub fn exceeds(&self, price: Duration) -> bool {
        self.stretch.most > price * SLOWDOWN
    }
}

/// Computing that began at `from`, and how long it could have taken.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub point: Point,
    pub from: Time,
    pub took: Duration,
    pub least: Duration,
    /// Without a choice for this point.
    pub usual: Duration,
    pub most: Duration,
}

impl Chooser {
    /// How long computing takes that begins at `now`, and whose price on the plain virtual clock is `price`.
    pub(in crate::event_loop) fn time_computing(
        &self,
        now: Time,
        price: Duration,
        computing: Computing,
    ) -> Duration {
        let mut state = self.0.state.lock();
        let (least, most) = (price / computing.speedup(), price * SLOWDOWN);
        let usual = if state.measures(Setting::MeasuresQuickly) {
            least
        } else if state.measures(Setting::MeasuresSlowly) {
            most
        } else {
            price
        };
        let mut open = state.own_loop().stretch.take().unwrap_or_else(|| state.open_stretch(now));
        let OpenStretch { stretch, chosen } = &mut open;
        let before = stretch.took;
        stretch.least += least;
        stretch.usual += usual;
        stretch.most += most;
        stretch.took = chosen.map_or(stretch.usual, |it| it.clamp(stretch.least, stretch.usual));
        let length = stretch.took - before;
        state.own_loop().stretch = Some(open);
        length
    }
}

impl State {
    /// A stretch uses up its number only once it is logged, so a busy wait of any length leaves the count as it was.
    fn open_stretch(&mut self, from: Time) -> OpenStretch {
        let (kind, thread) = (PointKind::Computing, self.caller());
        let point = Point { thread, kind, number: self.own_loop().visits[kind as usize] };
        let [took, least, usual, most] = [Duration::ZERO; 4];
        let stretch = Stretch { point, from, took, least, usual, most };
        OpenStretch { stretch, chosen: self.choice(point, Variation::Computing) }
    }

    /// Comes before anything is logged that happens at a time.
    pub(super) fn close_stretch(&mut self) {
        let own = self.own_loop();
        if let Some(OpenStretch { stretch, .. }) = own.stretch.take() {
            own.visits[PointKind::Computing as usize] += 1;
            self.segment().entries.push(Entry::Computed(stretch));
        }
    }
}
