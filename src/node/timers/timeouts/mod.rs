//! `setTimeout` and `setInterval`: the state of a loop's timers, and what a script does to it.

mod phase;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use rquickjs::Class;
use rustc_hash::FxHashMap;

pub(in crate::node) use self::phase::next_beat;
use super::handles::Timeout;
use super::lists::{ListKey, Lists, Millis, Rank};
use crate::event_loop::{Kind, Spec, Ticket, Time};
use crate::node::questions::{Note, Start};
use crate::node::{Node, Version};
use crate::script::Held;
use crate::trace::Location;

const TIMEOUT: Spec = Spec::new(Kind::Timer).label("setTimeout");
const INTERVAL: Spec = Spec::new(Kind::Timer).label("setInterval");

struct Listed {
    handle: Held,
    ticket: Ticket,
}

/// The timers phase that is under way.
#[derive(Clone, Copy)]
struct Pass {
    now: Millis,
    /// On Node 10, the list whose batch is running.
    list: Option<Rank>,
}

#[derive(Default)]
pub(in crate::node) struct Timers {
    lists: RefCell<Lists<Listed>>,
    /// Loop time counts from its first reading, so a script's first timers start in one millisecond.
    origin: Cell<Option<Time>>,
    /// The loop time as it was last read.
    cached: Cell<Millis>,
    /// On Node 26: when the alarm fires, and the expiry that it was set for.
    alarm: Cell<Option<(Millis, Millis)>>,
    pass: Cell<Option<Pass>>,
    /// On Node 10: a shared list has just had its turn, and this is its rank if it has timers left.
    ended_list: Cell<Option<Option<Rank>>>,
    /// The line that started the timer which is about to run, for an interval's next beat.
    chosen_source: Cell<Option<Location>>,
    /// On Node 10: a list's libuv timer is closing, which keeps the loop alive and poll from blocking.
    closing: Cell<bool>,
    /// In an explored run: the loop has been to a list since its last task.
    has_visited_list: Cell<bool>,
    referenced: Cell<usize>,
    last_id: Cell<u32>,
    /// The timers whose numbers the script has asked for.
    numbered: RefCell<FxHashMap<u32, Held>>,
}

impl Timers {
    #[inline]
    pub fn referenced(&self) -> usize {
        self.referenced.get()
    }

    #[inline]
    pub fn is_closing(&self) -> bool {
        self.closing.get()
    }

    #[inline]
    pub fn take_closing(&self) -> bool {
        self.closing.take()
    }

    #[inline]
    pub fn take_visited_list(&self) -> bool {
        self.has_visited_list.take()
    }

    #[inline]
    fn read_clock(&self, now: Time) -> Millis {
        let origin = self.origin.get().unwrap_or(now);
        self.origin.set(Some(origin));
        self.cached.set((now.as_nanos() - origin.as_nanos()) / 1_000_000);
        self.cached.get()
    }

    /// When a timers phase will next find work.
    #[inline]
    fn next_alarm(&self) -> Option<Millis> {
        self.alarm
            .get()
            .map(|(fires, _)| fires)
            .or_else(|| Some(self.lists.borrow().first()?.expiry))
    }

    pub fn first_due(&self) -> Option<Time> {
        Some(self.origin.get()? + Duration::from_millis(self.next_alarm()?))
    }

    pub(super) fn new_id(&self) -> u32 {
        self.last_id.update(|id| id.checked_add(1).unwrap_or(1));
        self.last_id.get()
    }

    pub(super) fn remember_number(&self, id: u32, handle: Held) {
        self.numbered.borrow_mut().insert(id, handle);
    }

    pub(super) fn by_number(&self, id: u32) -> Option<Held> {
        self.numbered.borrow().get(&id).cloned()
    }

    /// Changes a timer, and keeps count of those that hold the loop.
    #[inline]
    fn change(&self, timer: &mut Timeout<'_>, change: impl FnOnce(&mut Timeout<'_>)) {
        let held = timer.keeps_alive();
        change(timer);
        self.referenced
            .update(|count| count + usize::from(timer.keeps_alive()) - usize::from(held));
    }

    fn destroy(&self, timer: &mut Timeout<'_>) {
        self.change(timer, |timer| timer.is_destroyed = true);
        if timer.is_numbered {
            self.numbered.borrow_mut().remove(&timer.id);
        }
    }

    /// On Node 10 an unreferenced timer takes the libuv timer of the list that it leaves empty. If that list is running,
    /// an exception then ends its batch with no second try, and so with no drain.
    fn take_over_if_empty(&self, key: ListKey) -> bool {
        let mut lists = self.lists.borrow_mut();
        let first = lists.first();
        let was_empty = lists.discard_if_empty(key);
        if was_empty && lists.first() != first {
            self.pass.update(|pass| {
                pass.map(|pass| Pass {
                    list: pass.list.filter(|&list| Some(list) != first),
                    ..pass
                })
            });
        }
        was_empty
    }

    pub fn abandon(&self) -> impl Iterator<Item = Ticket> + use<> {
        self.lists.take().into_timers().map(|listed| listed.ticket)
    }
}

impl Node {
    /// Starts a timer that is new, has fired or is waiting.
    #[inline]
    pub(super) fn start_timer<'js>(&self, handle: &Class<'js, Timeout<'js>>) {
        let source = self.cx.locate();
        if handle.borrow().is_destroyed {
            self.engine.stamp(handle);
        }
        if self.cx.chooser().is_some() {
            // The turn of a millisecond must not move with the delays before it.
            self.timers.origin.set(Some(Time::ZERO));
        }
        self.enlist(handle, (self.timers.read_clock(self.cx.timer_start()), Start::Call), source);
    }

    fn enlist<'js>(
        &self,
        handle: &Class<'js, Timeout<'js>>,
        (start, reason): (Millis, Start),
        source: Option<Location>,
    ) {
        let (timers, timer) = (&self.timers, &mut *handle.borrow_mut());
        if timer.delay < 0.0 {
            return;
        }
        self.delist(timer);
        let key = self.list_key(timer);
        let due = start + Millis::from(key.duration);
        let due_time = timers.origin.get().map(|origin| origin + Duration::from_millis(due));
        let ticket = self.cx.scheduler().ticket_from(
            if timer.repeat > 0.0 { INTERVAL } else { TIMEOUT },
            source,
            due_time,
        );
        self.cx.note(|| Note::Listed(key, reason));
        if self.cx.is_quitting() {
            timers.destroy(timer);
            return self.cx.scheduler().refuse(ticket);
        }
        let listed = Listed { handle: self.engine.hold(handle), ticket };
        let (slot, is_new_list) = timers.lists.borrow_mut().append(key, due, listed);
        (timer.slot, timer.start) = (Some(slot), start);
        timers.change(timer, |timer| timer.is_destroyed = false);
        if is_new_list
            && self.version == Version::Node26
            && timers.alarm.get().is_none_or(|(_, expiry)| expiry > due)
        {
            timers.alarm.set(Some((timers.cached.get() + Millis::from(key.duration), due)));
        }
    }

    #[inline]
    fn list_key(&self, timer: &Timeout<'_>) -> ListKey {
        match self.version {
            Version::Node26 => ListKey { duration: timer.delay as u32, owner: 0 },
            Version::Node10 => {
                ListKey { duration: timer.delay.ceil() as u32, owner: timer.own_list() }
            }
        }
    }

    /// Takes a waiting timer out of its list. Returns the line that started it.
    #[inline]
    fn delist(&self, timer: &mut Timeout<'_>) -> Option<Location> {
        let Listed { ticket, .. } = self.timers.lists.borrow_mut().remove(timer.slot.take()?);
        let source = ticket.source().cloned();
        self.cx.scheduler().withdraw(ticket);
        source
    }

    #[inline]
    fn note_renewed(&self, key: ListKey) {
        self.cx.note(|| {
            self.timers.has_visited_list.set(true);
            Note::Renewed(key)
        });
    }

    fn discard_list(&self, key: ListKey) {
        let is_gone = self.timers.lists.borrow_mut().discard_if_empty(key);
        if is_gone {
            self.note_renewed(key);
        }
        self.timers.closing.update(|closing| closing || is_gone && self.version == Version::Node10);
    }

    pub(super) fn clear_timer(&self, timer: &mut Timeout<'_>) {
        let was_live = !timer.is_destroyed;
        timer.forget_callback();
        if was_live {
            self.delist(timer);
            self.timers.destroy(timer);
        }
        // On Node 10 even a timer that has fired, when it is first cleared, takes an empty list of its duration along.
        if was_live || self.version == Version::Node10 && timer.delay >= 0.0 {
            self.discard_list(self.list_key(timer));
        }
        // Node 26 lets `refresh()` restart a timer that was cleared after it fired, though with no callback.
        if was_live || self.version == Version::Node10 {
            timer.delay = -1.0;
        }
    }

    pub(super) fn set_timer_ref<'js>(&self, handle: &Class<'js, Timeout<'js>>, has_ref: bool) {
        let mut timer = handle.borrow_mut();
        self.timers.change(&mut timer, |timer| timer.has_ref = has_ref);
        if has_ref || self.version == Version::Node26 || timer.has_own_list {
            return;
        }
        let (shared_list, start, was_waiting) =
            (self.list_key(&timer), timer.start, timer.slot.is_some());
        timer.has_own_list = true;
        if was_waiting {
            let source = self.delist(&mut timer);
            if self.timers.take_over_if_empty(shared_list) {
                self.note_renewed(shared_list);
            }
            drop(timer);
            // An overdue timer becomes due now, behind the other overdue ones.
            let overdue_start =
                self.timers.read_clock(self.cx.now()).saturating_sub(shared_list.duration.into());
            self.enlist(handle, (start.max(overdue_start), Start::Moved), source);
        }
    }
}
