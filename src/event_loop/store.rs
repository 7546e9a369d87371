//! Where local tasks wait, so that they can be found again and cancelled.

use super::Task;
use crate::platform::prefetch_for_write;

/// Names a local task until it runs or is cancelled. Using it afterwards is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    slot: u32,
    /// Tells this task from later tenants of its slot.
    serial: u32,
}

impl TaskId {
    /// What a refused post returns.
    pub(super) const REFUSED: Self = Self { slot: u32::MAX, serial: 0 };
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// In the delay queue.
    Delayed,
    /// Ready, having waited in the delay queue.
    Due,
    /// Ready from the start.
    Immediate,
}

pub(super) struct Stored {
    pub(super) task: Task,
    pub(super) stage: Stage,
    serial: u32,
}

/// A slab that grows by pages, so that a million timers are never copied to a larger block.
#[derive(Default)]
pub(super) struct Store {
    pages: Vec<Vec<Option<Stored>>>,
    vacant: Vec<u32>,
    last_serial: u32,
}

const PAGE: usize = 4096;

/// The page, and the place in it.
#[inline]
fn locate(slot: u32) -> (usize, usize) {
    (slot as usize / PAGE, slot as usize % PAGE)
}

impl Store {
    #[inline]
    pub(super) fn insert(&mut self, task: Task, stage: Stage) -> TaskId {
        self.last_serial = self.last_serial.wrapping_add(1);
        let id = TaskId {
            slot: self.vacant.pop().unwrap_or_else(|| self.add_slot()),
            serial: self.last_serial,
        };
        let (page, place) = locate(id.slot);
        self.pages[page][place] = Some(Stored { task, stage, serial: id.serial });
        id
    }

    #[inline]
    fn add_slot(&mut self) -> u32 {
        if self.pages.last().is_none_or(|page| page.len() == PAGE) {
            // Most loops never fill their first page.
            self.pages.push(Vec::with_capacity(if self.pages.is_empty() { 0 } else { PAGE }));
        }
        let page = self.pages.len() - 1;
        self.pages[page].push(None);
        (page * PAGE + self.pages[page].len() - 1) as u32
    }

    #[inline]
    fn slot(&self, id: TaskId) -> Option<&Option<Stored>> {
        let (page, place) = locate(id.slot);
        self.pages.get(page)?.get(place)
    }

    #[inline]
    fn slot_mut(&mut self, id: TaskId) -> Option<&mut Option<Stored>> {
        let (page, place) = locate(id.slot);
        self.pages.get_mut(page)?.get_mut(place)
    }

    #[inline]
    pub(super) fn get(&self, id: TaskId) -> Option<&Stored> {
        self.slot(id)?.as_ref().filter(|stored| stored.serial == id.serial)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: TaskId) -> Option<&mut Stored> {
        self.slot_mut(id)?.as_mut().filter(|stored| stored.serial == id.serial)
    }

    #[inline]
    pub(super) fn contains(&self, id: TaskId) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub(super) fn remove(&mut self, id: TaskId) -> Option<Stored> {
        self.get(id)?;
        self.vacant.push(id.slot);
        self.slot_mut(id)?.take()
    }

    /// Timers run in another order than they were stored in, so each would be a cache miss.
    #[inline]
    pub(super) fn prefetch(&self, id: Option<TaskId>) {
        if let Some(slot) = id.and_then(|id| self.slot(id)).map(std::ptr::from_ref) {
            prefetch_for_write(slot);
            prefetch_for_write(slot.wrapping_add(1).wrapping_byte_sub(1));
        }
    }

    pub(super) fn into_tasks(self) -> impl Iterator<Item = Task> {
        self.pages.into_iter().flatten().flatten().map(|stored| stored.task)
    }
}
