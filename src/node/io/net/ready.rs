//! The order in which the poll phase serves sockets, real or in memory.
//!
//! It copies epoll's ready list as libuv uses it. First come the sockets that were served last turn, which a
//! level-triggered epoll keeps on the list. Then those that became ready since, in that order. Last come those that
//! began to wait since, because libuv tells epoll of them only just before it polls.

use std::sync::Arc;
use std::thread::{self, ThreadId};

use parking_lot::Mutex;

use super::Id;
use crate::event_loop::{Address, Handle, Kind, Spec};
use crate::trace::Location;

const FROM_ANOTHER_THREAD: Spec = Spec::new(Kind::Io).label("socket wake-up");

/// One loop's sockets that may be ready. A socket may be listed more than once.
pub(super) struct ReadyList {
    woken: Mutex<Vec<Id>>,
    thread: ThreadId,
    /// Has the loop wake a socket itself, which also ends its sleep.
    from_afar: Address<Id>,
}

impl ReadyList {
    pub fn new(from_afar: Address<Id>) -> Arc<Self> {
        Arc::new(Self { woken: Mutex::default(), thread: thread::current().id(), from_afar })
    }

    pub fn push(&self, id: Id) {
        let mut woken = self.woken.lock();
        if woken.last() != Some(&id) {
            woken.push(id);
        }
    }

    pub fn to_vec(&self) -> Vec<Id> {
        self.woken.lock().clone()
    }

    /// Swaps the list for an empty one.
    pub fn take_into(&self, empty: &mut Vec<Id>) {
        std::mem::swap(&mut *self.woken.lock(), empty);
    }
}

/// Puts one socket on its loop's ready list, from any thread.
#[derive(Clone)]
pub(super) struct Waker {
    pub list: Arc<ReadyList>,
    pub id: Id,
    /// The line that opened the socket.
    pub source: Option<Location>,
}

impl Waker {
    /// The socket's loop.
    pub fn handle(&self) -> &Handle {
        self.list.from_afar.handle()
    }

    pub fn wake(&self) {
        if thread::current().id() == self.list.thread {
            self.list.push(self.id);
        } else {
            // A loop that has ended has no use for the event.
            drop(self.list.from_afar.send(FROM_ANOTHER_THREAD, self.id));
        }
    }
}
