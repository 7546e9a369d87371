//! Where local tasks wait, so that they can be found again and cancelled.

use slab::Slab;

use super::Task;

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

#[derive(Clone, Copy, PartialEq, Eq)]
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

#[derive(Default)]
pub(super) struct Store {
    slots: Slab<Stored>,
    last_serial: u32,
}

impl Store {
    #[inline]
    pub(super) fn insert(&mut self, task: Task, stage: Stage) -> TaskId {
        self.last_serial = self.last_serial.wrapping_add(1);
        let serial = self.last_serial;
        TaskId { slot: self.slots.insert(Stored { task, stage, serial }) as u32, serial }
    }

    #[inline]
    pub(super) fn get(&self, id: TaskId) -> Option<&Stored> {
        self.slots.get(id.slot as usize).filter(|stored| stored.serial == id.serial)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: TaskId) -> Option<&mut Stored> {
        self.slots.get_mut(id.slot as usize).filter(|stored| stored.serial == id.serial)
    }

    #[inline]
    pub(super) fn contains(&self, id: TaskId) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub(super) fn remove(&mut self, id: TaskId) -> Option<Stored> {
        self.get(id)?;
        self.slots.try_remove(id.slot as usize)
    }

    pub(super) fn into_tasks(self) -> impl Iterator<Item = Task> {
        self.slots.into_iter().map(|(_, stored)| stored.task)
    }
}
