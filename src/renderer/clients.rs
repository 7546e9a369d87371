//! The globals of one renderer that make calls, and the way of the peers' answers to them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::Mutex;

use crate::event_loop::chooser::{Line, Lines, Origin};
use crate::event_loop::{Address, Halt, Handle, Kind, Spec};
use crate::ipc::Relay;
use crate::page::peers::Delivery;
use crate::protocol::sites::{RendererId, first_id_of};
use crate::protocol::{Answer, Call};

pub(super) const ANSWER: Spec = Spec::new(Kind::Network);
const LOCK_RECEIPT: Spec = Spec::new(Kind::Ipc).label("the browser has heard of a lock");

/// A search keeps each loop's news of locks in order. No connection's line has this number.
const LOCK_LINE: Line = Line { number: u32::MAX, width: 1 };

pub(super) struct Clients {
    main: Handle,
    known: Mutex<Known>,
    /// The size of the responses that wait in the loops' queues, and the most that may.
    waiting_bytes: Arc<AtomicUsize>,
    memory_limit: usize,
}

struct Known {
    addresses: BTreeMap<u64, Address<Delivery>>,
    last: u64,
}

/// A response that is counted in [`Clients::waiting_bytes`].
pub(super) struct Waiting {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, SeqCst);
    }
}

fn size_of_lines(lines: &[String]) -> usize {
    size_of_val(lines) + lines.iter().map(String::len).sum::<usize>()
}

impl Clients {
    pub fn new(renderer: RendererId, main: Handle, memory_limit: usize) -> Self {
        let known = Mutex::new(Known { addresses: BTreeMap::new(), last: first_id_of(renderer) });
        Self { main, known, waiting_bytes: Arc::default(), memory_limit }
    }

    pub fn add(&self, address: Address<Delivery>) -> u64 {
        let Known { addresses, last } = &mut *self.known.lock();
        *last += 1;
        addresses.insert(*last, address);
        *last
    }

    pub fn remove(&self, client: u64) {
        self.known.lock().addresses.remove(&client);
    }

    /// A worker that has ended since it made the call gets nothing.
    pub fn answer(&self, call: Call, answer: Answer, relay: &mut Relay) {
        let waiting = match &answer {
            // In a search nobody waits for one, and each would add orders that no script can tell apart.
            Answer::Lock(news) if news.is_receipt() && self.main.is_explored() => return,
            Answer::Response(response) => Some(self.count_waiting(response.body.len())),
            Answer::SocketOpened(lines) => Some(self.count_waiting(size_of_lines(lines))),
            _ => None,
        };
        let address = self.known.lock().addresses.get(&call.client).cloned();
        if let Some(address) = address {
            let spec = self.spec_of(&answer, relay);
            let deliver = address.delivery(Delivery::Answer(call.id, answer));
            relay.post(address.handle(), spec, move |cx| {
                drop(waiting);
                deliver(cx);
            });
        }
    }

    /// Also tells a search how the answer travels.
    fn spec_of(&self, answer: &Answer, relay: &mut Relay) -> Spec {
        let is_local = matches!(answer, Answer::Ready | Answer::Lock(_));
        if is_local || matches!(answer, Answer::Response(_) | Answer::Failed(_)) {
            relay.set_independent();
        }
        relay.set_origin(if is_local { Origin::Machine } else { Origin::Network });
        match (answer, &self.main.family().chooser) {
            (Answer::Lock(news), _) if news.is_receipt() => return LOCK_RECEIPT,
            (Answer::Lock(_), Some(chooser)) => {
                let lines = Lines { waits_in: Some(LOCK_LINE), ..Lines::default() };
                chooser.line_up_next_operation(lines);
            }
            _ => {}
        }
        ANSWER
    }

    /// Neither a peer that virtual time waits for nor another renderer can be slowed, so a busy page's messages pile up.
    pub fn count_waiting(&self, bytes: usize) -> Waiting {
        if self.waiting_bytes.fetch_add(bytes, SeqCst) > self.memory_limit {
            self.main.halt(Halt::OutOfMemory);
        }
        Waiting { total: self.waiting_bytes.clone(), bytes }
    }

    /// Fails the requests and sockets that are under way.
    pub fn lose_network(&self) {
        let all: Vec<_> = self.known.lock().addresses.values().cloned().collect();
        all.into_iter().for_each(|client| _ = client.send(ANSWER, Delivery::NetworkLost));
    }
}
