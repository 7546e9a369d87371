//! The order in which poll serves message ports.
//!
//! libuv walks its list of wake-up handles once a turn. It takes the whole list first, and puts each handle back just
//! before serving it. So a port that a callback opens is not served in that walk, and from then on comes ahead of all
//! those that the walk had not reached.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::FxHashMap;

use crate::event_loop::Task;

#[derive(Default)]
pub(super) struct PortOrder {
    /// The open ports by serial number, each with its task if it has been woken.
    ports: FxHashMap<u64, Option<Task>>,
    woken: usize,
    /// The list. It may still name ports that have closed.
    listed: VecDeque<u64>,
    /// The part of the list that the walk has yet to reach.
    ahead: VecDeque<u64>,
    is_walking: bool,
}

impl PortOrder {
    pub fn open(&mut self, serial: u64) -> &mut Option<Task> {
        if self.listed.len() > 2 * self.ports.len() {
            self.listed.retain(|serial| self.ports.contains_key(serial));
        }
        self.ports.entry(serial).or_insert_with(|| {
            self.listed.push_back(serial);
            None
        })
    }

    /// Returns the port's task, which will not run.
    pub fn close(&mut self, serial: u64) -> Option<Task> {
        self.ports.remove(&serial)?.inspect(|_| self.woken -= 1)
    }

    /// Wake-ups merge: the task comes back if the port has one already.
    pub fn wake(&mut self, serial: u64, task: Task) -> Option<Task> {
        let slot = self.open(serial);
        if slot.is_some() {
            return Some(task);
        }
        *slot = Some(task);
        self.woken += 1;
        None
    }

    #[inline]
    pub fn has_woken(&self) -> bool {
        self.woken > 0
    }

    /// Starts a walk, unless one is under way.
    pub fn begin_walk(&mut self) {
        if !mem::replace(&mut self.is_walking, true) {
            mem::swap(&mut self.listed, &mut self.ahead);
        }
    }

    /// The task of the next port that has been woken. If there is none, the walk ends.
    pub fn next_woken(&mut self) -> Option<Task> {
        while self.has_woken()
            && let Some(serial) = self.ahead.pop_front()
        {
            let Some(slot) = self.ports.get_mut(&serial) else { continue };
            self.listed.push_back(serial);
            if let Some(task) = slot.take() {
                self.woken -= 1;
                return Some(task);
            }
        }
        while let Some(serial) = self.listed.pop_back() {
            self.ahead.push_front(serial);
        }
        mem::swap(&mut self.listed, &mut self.ahead);
        self.is_walking = false;
        None
    }

    pub fn into_tasks(self) -> impl Iterator<Item = Task> {
        self.ports.into_values().flatten()
    }
}
