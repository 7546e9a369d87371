//! The tasks that wait on the loop's own thread, and Chromium's rule for choosing among them.
//!
//! The most urgent priority goes first, and within it the task that became ready first. A delayed
//! task takes its place in line when it falls due. Once three of those have run ahead of a waiting
//! immediate task, an immediate one is forced.
//!
//! A ready task that is cancelled leaves a *tombstone* in its line. That has its turn like a task, so
//! it counts among the three or uses up the forced turn. Adjacent tombstones share one turn.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::delay::DelayQueue;
use super::store::{Stage, Store, TaskId};
use super::{Posted, Task, Ticket};
use crate::platform::prefetch_for_write;
use crate::trace::{Kind, Priority, Time};

pub(crate) const MAX_DELAYED_IN_A_ROW: u32 = 3;
const PREFETCH_AHEAD: usize = 16;

#[derive(Default)]
pub(super) struct Selector {
    levels: [Level; Priority::ALL.len()],
    /// A bit for each level that holds a ready task.
    occupied: u16,
    /// A bit for each level that may hold tombstones.
    with_tombstones: u16,
    store: Store,
    delayed: DelayQueue<TaskId>,
    next_order: u32,
    delayed_in_a_row: u32,
    /// Switches the forcing of immediate tasks off.
    pub(super) strictly_by_age: bool,
}

/// One priority's ready tasks, in three lines that are each sorted by order.
#[derive(Default)]
struct Level {
    posted: VecDeque<Posted>,
    /// These two may hold places whose task was cancelled.
    immediate: VecDeque<Place>,
    due: VecDeque<Place>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Place {
    order: u32,
    id: TaskId,
}

/// Orders wrap around, but two that are compared lie far less than half the range apart.
fn cmp_orders(order: u32, other: u32) -> Ordering {
    order.wrapping_sub(other).cast_signed().cmp(&0)
}

fn precedes(order: u32, other: u32) -> bool {
    cmp_orders(order, other).is_lt()
}

impl Place {
    /// The older is the lesser.
    fn cmp_age(&self, other: &Self) -> Ordering {
        cmp_orders(self.order, other.order)
    }
}

/// Edits the part of `line` that the sorted `places` span. The rest is only shifted, from the nearer end.
fn edit_span(line: &mut VecDeque<Place>, places: &[Place], edit: impl FnOnce(&mut Vec<Place>)) {
    let (Some(first), Some(last)) = (places.first(), places.last()) else { return };
    let start = line.partition_point(|place| place.cmp_age(first).is_lt());
    let end = line.partition_point(|place| place.cmp_age(last).is_le());
    line.rotate_left(start);
    let mut span: Vec<_> = line.drain(..end - start).collect();
    edit(&mut span);
    line.extend(&span);
    line.rotate_right(start + span.len());
}

impl Level {
    fn line(&mut self, stage: Stage) -> &mut VecDeque<Place> {
        if stage == Stage::Due { &mut self.due } else { &mut self.immediate }
    }
}

/// The local lines of each level whose bit is set in `mask`.
fn lines_of(levels: &mut [Level], mask: u16) -> impl Iterator<Item = &mut VecDeque<Place>> {
    let chosen = levels.iter_mut().enumerate().filter(move |(index, _)| mask >> index & 1 == 1);
    chosen.flat_map(|(_, level)| [&mut level.immediate, &mut level.due])
}

impl Selector {
    pub(super) fn ready_len(&self) -> usize {
        self.levels.iter().map(|level| level.len).sum()
    }

    /// How many of the ready tasks came from other threads.
    pub(super) fn posted_len(&self) -> usize {
        self.levels.iter().map(|level| level.posted.len()).sum()
    }

    #[inline]
    pub(super) fn delayed_len(&self) -> usize {
        self.delayed.len()
    }

    #[inline]
    pub(super) fn top_priority(&self) -> Option<Priority> {
        Some(Priority::ALL[self.occupied.checked_ilog2()? as usize])
    }

    pub(super) fn next_due(&mut self) -> Option<Time> {
        self.delayed.next_due(|id| self.store.contains(id))
    }

    pub(super) fn push_local(&mut self, mut task: Task) -> TaskId {
        let (order, priority) = (self.draw_order(), task.ticket.priority());
        task.ticket.order = order;
        let id = self.store.insert(task, Stage::Immediate);
        self.count_in(priority, 1).immediate.push_back(Place { order, id });
        id
    }

    pub(super) fn push_delayed(&mut self, due: Time, loose: bool, task: Task) -> TaskId {
        let id = self.store.insert(task, Stage::Delayed);
        self.delayed.insert(due, loose, id);
        id
    }

    pub(super) fn push_posted(&mut self, mut task: Posted) {
        task.ticket.order = self.draw_order();
        self.count_in(task.ticket.priority(), 1).posted.push_back(task);
    }

    /// Empties `batch`. In the usual case it becomes the line as it is, and no task is moved.
    pub(super) fn push_batch(&mut self, batch: &mut VecDeque<Posted>) {
        let mut all_normal = true;
        for task in batch.iter_mut() {
            // The batch is still in its producers' caches.
            prefetch_for_write(std::ptr::from_ref(task).wrapping_add(2 * PREFETCH_AHEAD));
            task.ticket.order = self.draw_order();
            all_normal &= task.ticket.priority() == Priority::Normal;
        }
        if all_normal && self.levels[Priority::Normal as usize].posted.is_empty() {
            std::mem::swap(&mut self.count_in(Priority::Normal, batch.len()).posted, batch);
        }
        for task in batch.drain(..) {
            self.count_in(task.ticket.priority(), 1).posted.push_back(task);
        }
    }

    /// Moves the tasks that are due at `now` behind those that are ready.
    pub(super) fn promote_due(&mut self, now: Time, mut on_due: impl FnMut(&Ticket)) {
        while let Some(id) = self.delayed.pop_due(now, |id| self.store.contains(id)) {
            self.store.prefetch(self.delayed.upcoming(PREFETCH_AHEAD));
            let order = self.draw_order();
            let Some(stored) = self.store.get_mut(id) else { continue };
            (stored.stage, stored.task.ticket.order) = (Stage::Due, order);
            on_due(&stored.task.ticket);
            let priority = stored.task.ticket.priority();
            self.count_in(priority, 1).due.push_back(Place { order, id });
        }
    }

    #[cfg(feature = "js")]
    pub(super) fn contains(&self, id: TaskId) -> bool {
        self.store.contains(id)
    }

    pub(super) fn cancel(&mut self, id: TaskId) -> Option<Task> {
        let stored = self.store.remove(id)?;
        if stored.stage == Stage::Delayed {
            self.delayed.note_cancelled(|id| self.store.contains(id));
        } else {
            let priority = stored.task.ticket.priority();
            self.with_tombstones |= 1 << priority as u16;
            self.count_out(priority);
        }
        Some(stored.task)
    }

    /// Moves tasks to `priority`, where each keeps the place in line that its age gives it.
    pub(super) fn set_priority(
        &mut self,
        ids: impl IntoIterator<Item = TaskId>,
        priority: Priority,
        mut on_move: impl FnMut(&Ticket),
    ) {
        let mut moved = Vec::new();
        for id in ids {
            let Some(stored) = self.store.get_mut(id) else { continue };
            let old = stored.task.ticket.replace_priority(priority);
            on_move(&stored.task.ticket);
            let (stage, order) = (stored.stage, stored.task.ticket.order);
            if stage != Stage::Delayed && old != priority {
                self.count_out(old);
                self.count_in(priority, 1);
                moved.push((old, stage, Place { order, id }));
            }
        }
        moved.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.cmp_age(&b.2)));
        for group in moved.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (old, stage, _) = group[0];
            let places: Vec<_> = group.iter().map(|&(_, _, place)| place).collect();
            edit_span(self.levels[old as usize].line(stage), &places, |span| {
                span.retain(|place| places.binary_search_by(|it| it.cmp_age(place)).is_err());
            });
            edit_span(self.levels[priority as usize].line(stage), &places, |span| {
                span.extend(&places);
                span.sort_by(Place::cmp_age);
            });
        }
    }

    /// Takes the next task, unless its priority is below `floor`.
    pub(super) fn pop(&mut self, floor: Priority) -> Option<Task> {
        if self.with_tombstones != 0 {
            self.pass_tombstones_above_ready();
        }
        let priority = self.top_priority().filter(|&top| top >= floor)?;
        let (mut task, forced) = loop {
            if let (Some(task), forced) = self.take_turn(priority)? {
                break (task, forced);
            }
        };
        self.count_out(priority);
        task.ticket.because(|| self.rule(priority, forced));
        Some(task)
    }

    #[cfg(feature = "js")]
    pub(super) fn is_forcing(&self) -> bool {
        self.delayed_in_a_row >= MAX_DELAYED_IN_A_ROW
    }

    #[cfg(feature = "js")]
    pub(super) fn put_off_forcing(&mut self) {
        self.delayed_in_a_row = MAX_DELAYED_IN_A_ROW - 1;
    }

    /// Like [`pop`](Self::pop), in the case that must be fastest: the next tasks were all posted by other
    /// threads at normal priority, and none is delayed. It names no rule, so it is not for a traced loop.
    #[inline(always)]
    pub(super) fn pop_from_flood(&mut self) -> Option<Posted> {
        let level = &mut self.levels[Priority::Normal as usize];
        let is_flood =
            self.occupied >> Priority::Normal as u16 == 1 && level.len == level.posted.len();
        if !is_flood || self.delayed.len() > 0 {
            return None;
        }
        self.delayed_in_a_row = 0;
        self.count_out(Priority::Normal);
        self.levels[Priority::Normal as usize].posted.pop_front()
    }

    /// Takes the first ready task of one kind that another thread posted at `priority`.
    pub(super) fn pop_posted(&mut self, priority: Priority, kind: Kind) -> Option<Task> {
        let line = &mut self.levels[priority as usize].posted;
        let task = line.remove(line.iter().position(|task| task.ticket.kind() == kind)?)?;
        self.count_out(priority);
        Some(task.into())
    }

    /// Gives their turns to the tombstones that outrank every ready task.
    fn pass_tombstones_above_ready(&mut self) {
        let first_empty = self.top_priority().map_or(0, |top| top as u16 + 1);
        let above = self.with_tombstones >> first_empty << first_empty;
        self.with_tombstones &= !above;
        for line in lines_of(&mut self.levels, above).filter(|line| !line.is_empty()) {
            line.clear();
            self.delayed_in_a_row = 0;
        }
    }

    /// The task whose turn it is, or none for a tombstone, and whether it was forced ahead of an older, delayed one.
    #[inline]
    fn take_turn(&mut self, priority: Priority) -> Option<(Option<Task>, bool)> {
        let Self { levels, store, delayed_in_a_row, strictly_by_age, .. } = self;
        let level = &mut levels[priority as usize];
        let [due, local] = [&level.due, &level.immediate].map(|line| Some(line.front()?.order));
        let posted = level.posted.front().map(|task| task.ticket.order);
        let posted_first = posted.is_some_and(|p| local.is_none_or(|l| precedes(p, l)));
        let immediate = if posted_first { posted } else { local };

        let due_first = due.is_some_and(|d| immediate.is_none_or(|i| precedes(d, i)));
        let overtakes = due_first && immediate.is_some() && !*strictly_by_age;
        let forced = overtakes && *delayed_in_a_row >= MAX_DELAYED_IN_A_ROW;
        *delayed_in_a_row = if overtakes && !forced { *delayed_in_a_row + 1 } else { 0 };

        let line = if due_first && !forced {
            store.prefetch(level.due.get(PREFETCH_AHEAD).map(|place| place.id));
            &mut level.due
        } else if posted_first {
            return Some((Some(level.posted.pop_front()?.into()), forced));
        } else {
            &mut level.immediate
        };
        let task = store.remove(line.pop_front()?.id).map(|stored| stored.task);
        while task.is_none() && line.pop_front_if(|place| !store.contains(place.id)).is_some() {}
        Some((task, forced))
    }

    /// Why a task of this priority, which has just left its line, was next.
    #[cold]
    fn rule(&self, priority: Priority, forced: bool) -> &'static str {
        if forced {
            "three delayed tasks have run ahead of it, so it may not wait longer"
        } else if self.levels[priority as usize].len > 0 {
            "it is the oldest ready task of the highest priority"
        } else if self.occupied != 0 {
            "its priority is higher than that of every other ready task"
        } else {
            "it is the only ready task"
        }
    }

    /// Every task that is left, in no particular order.
    pub(super) fn into_tasks(self) -> impl Iterator<Item = Task> {
        let posted = self.levels.into_iter().flat_map(|level| level.posted);
        posted.map(Task::from).chain(self.store.into_tasks())
    }

    #[inline]
    fn draw_order(&mut self) -> u32 {
        self.next_order = self.next_order.wrapping_add(1);
        self.next_order
    }

    #[inline]
    fn count_in(&mut self, priority: Priority, tasks: usize) -> &mut Level {
        self.occupied |= u16::from(tasks > 0) << priority as u16;
        let level = &mut self.levels[priority as usize];
        level.len += tasks;
        level
    }

    #[inline]
    fn count_out(&mut self, priority: Priority) {
        let level = &mut self.levels[priority as usize];
        level.len -= 1;
        if level.len == 0 {
            self.occupied &= !(1 << priority as u16);
            // Only tombstones are left, and one stands for them all.
            level.immediate.truncate(1);
            level.due.truncate(1);
        }
    }
}
