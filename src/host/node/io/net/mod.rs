//! Sockets and servers: each loop's table of them, and their turn in the poll phase.

mod kernel;
mod memory;
mod natives;
mod network;
mod ready;
mod socket;
mod transport;

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::{Ctx, Function, Result};
use rustc_hash::FxHashMap;

use crate::event_loop::{Kind, Spec, Task};
use crate::host::node::Node;
use crate::host::node::phases::Phase;
use crate::script::Held;
use ready::ReadyList;
use socket::{READ_SIZE, Socket};
use transport::Transport;

pub(crate) use natives::natives;
pub(super) use network::Network;

const READY: Spec = Spec::new(Kind::Io).label("socket event");

/// A socket's number on its loop. None is used twice.
type Id = u32;

/// What a socket tells the script, in the order of [`EVENT_NAMES`].
#[derive(Clone, Copy)]
enum Event {
    Connection,
    Connected,
    Data,
    Ended,
    Written,
    Shut,
    Closed,
}

const EVENT_NAMES: [&str; 7] =
    ["connection", "connected", "data", "ended", "written", "shut", "closed"];

pub(super) struct Sockets {
    open: RefCell<FxHashMap<Id, Rc<Socket>>>,
    last_id: Cell<Id>,
    listeners: RefCell<Vec<Held>>,
    ready: Arc<ReadyList>,
    /// The sockets that have begun to wait for something since the last poll.
    newly_waiting: RefCell<Vec<Id>>,
    /// Empty between polls; kept for its buffer.
    candidates: RefCell<Vec<Id>>,
    /// Counts poll phases, from 1.
    turn: Cell<u64>,
    read_buffer: RefCell<Vec<u8>>,
}

impl Sockets {
    fn new(node: &Rc<Node>) -> Self {
        let (for_poll, for_wake) = (node.clone(), node.clone());
        node.poller.before_poll(Rc::new(move || for_poll.sockets().gather(&for_poll)));
        Self {
            open: RefCell::default(),
            last_id: Cell::default(),
            listeners: RefCell::default(),
            ready: ReadyList::new(node.cx.address(move |_, id| for_wake.sockets().ready.push(id))),
            newly_waiting: RefCell::default(),
            candidates: RefCell::default(),
            turn: Cell::new(1),
            read_buffer: RefCell::new(vec![0; READ_SIZE]),
        }
    }

    fn get(&self, id: Id) -> Option<Rc<Socket>> {
        self.open.borrow().get(&id).cloned()
    }

    fn listener<'js>(&self, ctx: &Ctx<'js>, event: Event) -> Result<Function<'js>> {
        self.listeners.borrow()[event as usize].get(ctx)
    }

    fn begin_waiting(&self, id: Id) {
        self.newly_waiting.borrow_mut().push(id);
    }

    /// Queues a task for each socket that is ready now, in the order that [`ready`] describes.
    fn gather(&self, node: &Node) {
        self.turn.update(|turn| turn + 1);
        let candidates = &mut *self.candidates.borrow_mut();
        self.ready.take_into(candidates);
        let woken = candidates.len();
        candidates.append(&mut self.newly_waiting.borrow_mut());
        for (place, id) in candidates.drain(..).enumerate() {
            let Some(socket) = self.get(id) else { continue };
            socket.is_registered.update(|is_registered| is_registered || place >= woken);
            if !socket.is_registered.get() || socket.ready_in.get() == self.turn.get() {
                continue;
            }
            let Some(ready) = socket.wanted_readiness() else { continue };
            socket.ready_in.set(self.turn.get());
            self.ready.push(id);
            node.defer_task(
                Phase::Poll,
                Task::new(node.cx.ticket_from(READY, socket.resource.source(), None), move |_| {
                    socket.serve(ready)
                }),
            );
        }
    }

    /// Closes every socket with no word to the script, as the end of a process does.
    pub(super) fn abandon(&self) {
        let mut open: Vec<_> = self.open.take().into_values().collect();
        open.sort_unstable_by_key(|socket| socket.id);
        open.iter().for_each(|socket| socket.release());
    }
}

impl Node {
    fn sockets(self: &Rc<Self>) -> &Sockets {
        self.io.sockets.get_or_init(|| Sockets::new(self))
    }

    /// `name` is what `getActiveResourcesInfo` calls it.
    fn create_socket(self: &Rc<Self>, name: &'static str, is_server: bool) -> Rc<Socket> {
        let sockets = self.sockets();
        sockets.last_id.update(|id| id.wrapping_add(1));
        let socket = Rc::new(Socket::new(self, sockets.last_id.get(), name, is_server));
        sockets.open.borrow_mut().insert(socket.id, socket.clone());
        socket
    }

    fn open_socket(
        self: &Rc<Self>,
        name: &'static str,
        is_server: bool,
        transport: Box<dyn Transport>,
    ) -> io::Result<Rc<Socket>> {
        let socket = self.create_socket(name, is_server);
        socket
            .attach(transport)
            .inspect_err(|_| drop(self.sockets().open.borrow_mut().remove(&socket.id)))?;
        Ok(socket)
    }
}
