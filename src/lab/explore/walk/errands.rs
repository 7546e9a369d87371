//! When things come from outside a loop: replies, input, pool jobs and frames.

use super::entries::Birth;
use super::{Walk, length, nanos};
use crate::event_loop::chooser::{Errand, MAIN_THREAD};
use crate::event_loop::cost;
use crate::lab::explore::solver::{Moment, Nanos};
use crate::lab::explore::words::Deviation;

impl Walk<'_> {
    /// When something comes that was sent for at `from`, and that cannot overtake `ahead`.
    pub(super) fn errand(
        &mut self,
        from: Moment,
        errand: &Errand,
        ahead: Option<Moment>,
        may_be_early: bool,
    ) -> Moment {
        let usual = nanos(errand.usual) - self.path.time(from);
        let least =
            if may_be_early { (usual - self.latency).max(length(cost::HOP)) } else { usual };
        let to = self.open_errand(from, errand, (least, usual + self.latency), true);
        if let Some(ahead) = ahead {
            self.path.know(ahead, to);
        }
        to
    }

    /// With every thread taken, a job starts when the first of them is free.
    pub(super) fn pool_job(&mut self, birth: Birth, errand: &Errand) -> Moment {
        let width = self.log.pool_width;
        let (thread, path) = self.thread(birth.by);
        let pool = &mut thread.pool;
        let ahead = (pool.len() == width).then(|| {
            let earlier =
                |first, next| if path.ask(pool[first], pool[next]) { first } else { next };
            let first = (1..width).fold(0, earlier);
            pool.remove(first)
        });
        let end = self.errand(birth.at, errand, ahead, true);
        self.thread(birth.by).0.pool.push(end);
        end
    }

    pub(super) fn refresh(&mut self, birth: Birth, errand: &Errand, interval: Nanos) -> Moment {
        let (thread, path) = self.thread(birth.by);
        let next_beat = thread.page.refresh.map(|last| last + interval);
        let time = next_beat
            .filter(|&next| !path.ask(next, birth.at))
            .unwrap_or_else(|| self.open_errand(birth.at, errand, (1, interval), false));
        let (thread, path) = self.thread(birth.by);
        if !std::mem::replace(&mut thread.page.has_had_frame, true) && birth.by == MAIN_THREAD {
            // A first frame that is sooner than usual has a higher priority.
            path.ask(Moment::default() + nanos(errand.usual), time);
        } else {
            thread.page.refresh = Some(time);
        }
        time
    }

    /// It `is_steady` if it usually takes the same time in any run.
    fn open_errand(
        &mut self,
        from: Moment,
        errand: &Errand,
        (least, most): (Nanos, Nanos),
        is_steady: bool,
    ) -> Moment {
        let (Errand { point, work, .. }, start) = (errand, self.path.time(from));
        let (usual, takes) = (nanos(errand.usual) - start, nanos(errand.arrives) - start);
        if takes != usual {
            self.deviations.push((*point, Deviation::Errand { work: work.clone(), takes, usual }));
        }
        let slot = self.path.slots.len();
        let to = self.path.slot(*point, from, start + takes, usual);
        self.path.slots[slot].is_steady = is_steady;
        self.path.bound(from + least, to);
        self.path.bound(to, from + most);
        to
    }
}
