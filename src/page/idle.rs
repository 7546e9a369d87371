//! Idle periods, as Chromium's `IdleHelper` has them.
//!
//! A period starts when no task is ready, and runs only the callbacks that were waiting then. Between two frames it
//! ends at the second. Otherwise it ends at the next delayed task, or after 50 ms.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::Duration;

use super::agent::Agent;
use crate::event_loop::{Context, Kind, Next, Priority, Spec, Task, Ticket, Time};
use crate::script::{Held, Realm};
use crate::timing::{Exact, Timeline};
use crate::web::script_time;

pub(super) const SHORTEST_PERIOD: Duration = Duration::from_millis(1);
const LONGEST_PERIOD: Duration = Duration::from_millis(50);

const CALLBACK: Spec =
    Spec::new(Kind::Idle).priority(Priority::BestEffort).label("requestIdleCallback");

#[derive(Default)]
pub(super) struct IdleQueue {
    waiting: RefCell<BTreeMap<u64, (Ticket, Realm, Held)>>,
    last_id: Cell<u64>,
    period: Cell<Option<Period>>,
}

#[derive(Clone, Copy)]
struct Period {
    end: Time,
    /// Later callbacks wait for the next period.
    last_id: u64,
}

/// `next_due` is when the first delayed task falls due.
pub(super) fn may_begin_period<T: Timeline>(
    timeline: &mut T,
    now: T::Moment,
    is_frame_coming: bool,
    next_due: Option<T::Moment>,
) -> bool {
    !is_frame_coming && next_due.is_none_or(|due| timeline.is_by(now + SHORTEST_PERIOD, due))
}

pub(super) fn end_of_period<T: Timeline>(
    timeline: &mut T,
    now: T::Moment,
    next_due: Option<T::Moment>,
) -> T::Moment {
    let latest = now + LONGEST_PERIOD;
    next_due.map_or(latest, |due| timeline.earlier(due, latest))
}

impl IdleQueue {
    pub(super) fn push(&self, cx: &Context, realm: Realm, steps: Held) -> u64 {
        self.last_id.update(|id| id + 1);
        let entry = (cx.scheduler().ticket(CALLBACK), realm, steps);
        self.waiting.borrow_mut().insert(self.last_id.get(), entry);
        self.last_id.get()
    }

    pub(super) fn has_callbacks(&self) -> bool {
        !self.waiting.borrow().is_empty()
    }

    pub(super) fn cancel(&self, cx: &Context, id: u64) {
        let entry = self.waiting.borrow_mut().remove(&id);
        if let Some((ticket, ..)) = entry {
            cx.scheduler().withdraw(ticket);
        }
    }

    pub(super) fn cancel_all(&self, cx: &Context, realm: &Realm) {
        let own: Vec<_> =
            self.waiting.borrow_mut().extract_if(.., |_, it| it.1 == *realm).collect();
        own.into_iter().for_each(|(_, (ticket, ..))| cx.scheduler().withdraw(ticket));
    }

    /// A period with nothing left to run is over, so the next callback need not wait for its end.
    pub(super) fn leave_task(&self) {
        if self.waiting.borrow().is_empty() {
            self.period.set(None);
        }
    }

    /// `next_frame` is the time of the frame that has been asked for, if any has.
    pub(super) fn after_frame(&self, next_frame: Option<Time>) {
        self.period.set(next_frame.map(|end| Period { end, last_id: self.last_id.get() }));
    }

    pub(super) fn abandon(&self) -> Vec<Ticket> {
        self.waiting.take().into_values().map(|(ticket, ..)| ticket).collect()
    }
}

impl Agent {
    /// What to do when no task is ready.
    pub(super) fn next_when_idle(&self) -> Next {
        let Self { cx, idle, .. } = self;
        let Some(first) = idle.waiting.borrow().keys().next().copied() else {
            return if self.awaits_only_unobserved_signals() {
                Next::Rest
            } else {
                cx.scheduler().idle()
            };
        };
        let (now, next_due) = (cx.now(), cx.scheduler().next_due());
        let period = match idle.period.get().filter(|period| now < period.end) {
            Some(period) => period,
            None if may_begin_period(&mut Exact, now, self.frames.is_coming(), next_due) => {
                Period {
                    end: end_of_period(&mut Exact, now, next_due),
                    last_id: idle.last_id.get(),
                }
            }
            None => return cx.scheduler().idle(),
        };
        idle.period.set(Some(period));
        let entry =
            (first <= period.last_id).then(|| idle.waiting.borrow_mut().remove(&first)).flatten();
        let Some((mut ticket, realm, steps)) = entry else {
            return Next::Wait(next_due.into_iter().chain([period.end]).min());
        };
        ticket.because(|| "no task is ready, so this is an idle period");
        let deadline = script_time(&realm, period.end);
        Next::Run(Task::new(ticket, move |_| {
            realm.run_builtin(|ctx| steps.call::<_, ()>(&ctx, (deadline,)));
        }))
    }
}
