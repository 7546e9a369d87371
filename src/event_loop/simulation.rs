//! Virtual time for several loops, peers and pool threads at once.
//!
//! Each loop has its own time. Three rules make a run repeatable:
//!
//! 1. **One loop runs at a time.** The turn goes to the loop with the earliest wake time, and to the
//!    older of two. It keeps the turn until it sleeps or gets a whole [hop](cost::HOP) ahead of
//!    another. No message is faster than a hop, so none can arrive in its past. (An
//!    explored Node loop looks at its arrivals only between tasks, and may finish a short one first.)
//! 2. **Time waits for outsiders.** Whoever asks a peer or a pool thread for something first takes a
//!    [`Hold`] at the earliest time of the answer. No loop reaches that time until the answer is in
//!    the queue and the hold is dropped.
//! 3. **Arrivals are sorted.** Each carries a [`Stamp`], and becomes visible when its loop's time
//!    reaches it, however early it really came.
//!
//! Outsiders act at unpredictable real moments, but only on times beyond their holds. A loop first
//! waits out the holds behind it and only then decides whether to pass the turn, so their real
//! timing never shows.
//!
//! What comes unasked, such as Ctrl-C or a line on stdin, counts as happening now. A loop that is
//! told to stop from outside leaves the simulation, so that no hold and no other loop can delay it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::clock::cost;
use super::shared::Shared;
use crate::trace::Time;

/// When a message arrives. Ties go to the lower sender, then to the earlier message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp {
    pub(crate) time: Time,
    /// Zero for the loops, which take turns and so can share a sequence.
    pub(crate) sender: u32,
    pub(crate) sequence: u64,
}

/// A loop's number in its family; older loops have lower ones.
pub(super) type LoopId = u32;

#[derive(Default)]
pub(crate) struct Simulation {
    state: Mutex<State>,
    /// The time of the loop that has, or last had, the turn.
    now: AtomicU64,
    /// Before this time, the loop with the turn has nobody to wait for.
    horizon: AtomicU64,
    /// Signalled when no loop has the turn.
    stalled: Condvar,
}

#[derive(Default)]
struct State {
    loops: BTreeMap<LoopId, Member>,
    turn: Option<LoopId>,
    holds: BTreeSet<(Time, u64)>,
    sequence: u64,
    /// Present in a family that [follows another](super::lockstep): no loop has the turn from this time on.
    limit: Option<Time>,
}

struct Member {
    shared: Weak<Shared>,
    thread: Option<ThreadId>,
    /// Its time when it gave up the turn.
    time: Time,
    /// When it wants the turn back.
    wake: Time,
    /// It was roused while it had the turn, so its next sleep must end at once.
    roused: bool,
    /// The latest stamp that a loop has given to a message for it.
    last_stamp: Time,
}

/// Whether a loop may go on.
pub(super) enum Turn {
    /// Yes, and its time is now this.
    Granted(Time),
    Waiting,
    /// Yes: it has left the simulation.
    Free,
}

/// Keeps every loop's time from reaching a given moment, until it is dropped.
pub(crate) struct Hold {
    simulation: Arc<Simulation>,
    key: (Time, u64),
}

impl State {
    fn first_hold(&self) -> Time {
        self.holds.first().map_or(Time::NEVER, |&(time, _)| time)
    }

    /// The first in line among the loops that do not have the turn.
    fn next_in_line(&self) -> Option<(Time, LoopId)> {
        let waiting = self.loops.iter().filter(|&(&id, _)| Some(id) != self.turn);
        waiting.map(|(&id, member)| (member.wake, id)).min()
    }

    fn end_of_turn(&self) -> Time {
        self.next_in_line().map_or(Time::NEVER, |(wake, _)| wake + cost::HOP).min(self.limit())
    }

    fn limit(&self) -> Time {
        self.limit.unwrap_or(Time::NEVER)
    }

    fn next_sequence(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }

    /// How long the caller's message takes to reach a loop.
    fn way_to(&self, to: LoopId) -> Duration {
        if self.caller().is_some_and(|from| from != to) { cost::HOP } else { Duration::ZERO }
    }

    /// The loop with the turn, if the caller is on its thread.
    fn caller(&self) -> Option<LoopId> {
        self.turn.filter(|id| self.loops[id].thread == Some(thread::current().id()))
    }
}

impl Simulation {
    pub(crate) fn now(&self) -> Time {
        Time::from_nanos(self.now.load(Relaxed))
    }

    pub(super) fn join(&self, shared: &Arc<Shared>, start: Time) {
        let member = Member {
            shared: Arc::downgrade(shared),
            thread: None,
            time: start,
            wake: start,
            roused: false,
            last_stamp: Time::ZERO,
        };
        self.change(|state| state.loops.insert(shared.id, member));
    }

    /// Any thread may call this, and again.
    pub(super) fn leave(&self, id: LoopId) {
        let member = self.change(|state| {
            state.turn.take_if(|turn| *turn == id);
            state.loops.remove(&id)
        });
        if let Some(shared) = member.and_then(|member| member.shared.upgrade()) {
            shared.inbox.wake();
        }
    }

    /// Lets a loop run to its end in the caller's turn. The time that it takes is not the caller's.
    pub(super) fn let_out<R>(&self, id: LoopId, join: impl FnOnce() -> R) -> R {
        let now = self.now.load(Relaxed);
        self.leave(id);
        let result = join();
        self.now.store(now, Relaxed);
        result
    }

    pub(super) fn is_called_from_a_loop(&self) -> bool {
        self.state.lock().caller().is_some()
    }

    pub(crate) fn hold(self: &Arc<Self>, time: Time) -> Hold {
        let key = self.change(|state| {
            let key = (time, state.next_sequence());
            state.holds.insert(key);
            key
        });
        Hold { simulation: self.clone(), key }
    }

    /// Stamps a message that is posted now to the loop `to`, behind all earlier ones.
    pub(super) fn stamp(&self, to: LoopId) -> Stamp {
        let mut state = self.state.lock();
        let mut time = self.now() + state.way_to(to);
        if let Some(member) = state.loops.get_mut(&to) {
            time = time.max(member.last_stamp);
            member.last_stamp = time;
        }
        Stamp { time, sender: 0, sequence: state.next_sequence() }
    }

    /// When a message that is posted now reaches the loop `to`, if nothing holds it up.
    pub(super) fn arrival_at(&self, to: LoopId) -> Time {
        self.now() + self.state.lock().way_to(to)
    }

    /// Stamps a message that arrives at `time`, whatever came before it.
    pub(super) fn stamp_at(&self, time: Time) -> Stamp {
        Stamp { time, sender: 0, sequence: self.state.lock().next_sequence() }
    }

    pub(super) fn has_several_loops(&self) -> bool {
        self.state.lock().loops.len() > 1
    }

    /// Makes a sleeping loop ask for the turn at `time`, or as soon after as it can.
    pub(super) fn wake_at(&self, id: LoopId, time: Time) {
        self.change(|state| {
            if let Some(member) = state.loops.get_mut(&id) {
                member.wake = member.wake.min(time.max(member.time).max(self.now()));
            }
        });
    }

    /// Ends a loop's current or next sleep, as a message posted now would.
    pub(super) fn rouse(&self, id: LoopId) {
        let time = self.stamp(id).time;
        self.change(|state| {
            let has_turn = state.turn == Some(id);
            if let Some(member) = state.loops.get_mut(&id) {
                member.roused |= has_turn;
                member.wake = member.wake.min(time.max(member.time));
            }
        });
    }

    /// Moves the running loop's time on, and waits for whoever is now behind it, unless it `keeps_turn`.
    #[inline]
    pub(super) fn advance(&self, shared: &Shared, time: Time, keeps_turn: bool) {
        self.now.store(time.as_nanos(), Relaxed);
        if time.as_nanos() >= self.horizon.load(Acquire) {
            self.cross_horizon(shared, time, keeps_turn);
        }
    }

    #[cold]
    fn cross_horizon(&self, shared: &Shared, time: Time, keeps_turn: bool) {
        self.wait_out_holds(shared, time);
        let is_ahead = self.state.lock().end_of_turn() <= time;
        if is_ahead && !keeps_turn {
            self.give_up_turn(shared.id, time, || Some(time));
            self.wait_for_turn(shared);
        }
    }

    /// Waits, keeping the turn, until no hold lies at or before `time`.
    pub(super) fn wait_out_holds(&self, shared: &Shared, time: Time) {
        let is_held = |state: &State| {
            state.loops.contains_key(&shared.id)
                && !state.holds.is_empty()
                && state.first_hold() <= time
        };
        while is_held(&self.state.lock()) {
            shared.inbox.bell().sleep(None);
        }
    }

    /// The same for every hold, if the caller is the loop with the turn.
    #[cfg(feature = "js")]
    pub(super) fn wait_out_all_holds(&self) {
        let state = self.state.lock();
        let caller = state.caller().and_then(|id| state.loops[&id].shared.upgrade());
        drop(state);
        caller.inspect(|shared| self.wait_out_holds(shared, Time::NEVER));
    }

    /// Sleeps from `time` until the moment that `wake` names. If it names none, the turn is kept.
    ///
    /// `wake` runs under the lock, so a message that it does not see will wake the loop.
    pub(super) fn give_up_turn(
        &self,
        id: LoopId,
        time: Time,
        wake: impl FnOnce() -> Option<Time>,
    ) -> bool {
        self.change(|state| {
            let Some(wake) = wake() else { return false };
            if let Some(member) = state.loops.get_mut(&id) {
                let roused = wake > time && std::mem::take(&mut member.roused);
                (member.time, member.wake) = (time, if roused { time } else { wake.max(time) });
                state.turn = None;
            }
            true
        })
    }

    pub(super) fn turn(&self, id: LoopId) -> Turn {
        let mut state = self.state.lock();
        let granted = state.turn == Some(id);
        let Some(member) = state.loops.get_mut(&id) else { return Turn::Free };
        member.thread.get_or_insert_with(|| thread::current().id());
        if granted { Turn::Granted(member.wake) } else { Turn::Waiting }
    }

    pub(super) fn wait_for_turn(&self, shared: &Shared) {
        while matches!(self.turn(shared.id), Turn::Waiting) {
            shared.inbox.bell().sleep(None);
        }
    }

    /// Applies a change, then hands out the turn if it is free and somebody may have it.
    fn change<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let mut state = self.state.lock();
        let result = change(&mut state);
        let next =
            state.next_in_line().filter(|&(wake, _)| wake < state.first_hold().min(state.limit()));
        let mut sleeper = None;
        if let (None, Some((wake, id))) = (state.turn, next) {
            state.turn = Some(id);
            self.now.store(wake.as_nanos(), Relaxed);
            sleeper = state.caller().is_none().then(|| state.loops[&id].shared.upgrade()).flatten();
        }
        self.horizon.store(state.first_hold().min(state.end_of_turn()).as_nanos(), Release);
        if state.turn.is_none() && state.limit.is_some() {
            self.stalled.notify_all();
        }
        drop(state);
        if let Some(shared) = sleeper {
            shared.inbox.wake();
        }
        result
    }
}

/// For [`lockstep`](super::lockstep).
#[cfg(feature = "js")]
impl Simulation {
    pub(super) fn lower_limit(&self, limit: Time) {
        self.change(|state| state.limit = Some(state.limit().min(limit)));
    }

    pub(super) fn run_until(&self, limit: Time) -> Time {
        self.change(|state| state.limit = Some(limit));
        let mut state = self.state.lock();
        self.stalled.wait_while(&mut state, |state| state.turn.is_some());
        // A loop may have spent its way far past the limit, and the others must not be woken that late.
        self.now.fetch_min(state.limit().as_nanos(), Relaxed);
        state.next_in_line().map_or(Time::NEVER, |(wake, _)| wake)
    }

    pub(super) fn next_wake_of_others(&self) -> Time {
        self.state.lock().next_in_line().map_or(Time::NEVER, |(wake, _)| wake)
    }
}

impl Hold {
    /// The stamp for an answer that arrives at the very time that is held.
    pub(super) fn stamp(&self) -> Stamp {
        Stamp { time: self.key.0, sender: 0, sequence: self.key.1 }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let waiter = self.simulation.change(|state| {
            state.holds.remove(&self.key);
            state.turn.and_then(|id| state.loops[&id].shared.upgrade())
        });
        if let Some(shared) = waiter {
            shared.inbox.wake();
        }
    }
}
