//! Sockets and servers: each loop's table of them, and their turn in the poll phase.

pub(crate) mod children;
mod forks;
mod kernel;
mod memory;
mod natives;
mod network;
mod poller;
mod ready;
mod side;
mod socket;
mod transport;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rquickjs::{Ctx, Function, Result};
use rustc_hash::FxHashMap;

use crate::event_loop::{Context, Kind, Spec, Task};
use crate::node::Node;
use crate::script::Held;
use poller::Poller;
use ready::ReadyList;
use socket::{READ_SIZE, Socket};
use transport::Transport;

pub(super) use forks::Forks;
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
    poller: OnceCell<Rc<Poller>>,
    /// The sockets that have begun to wait for something since the last poll.
    newly_waiting: RefCell<Vec<Id>>,
    /// Empty between polls; kept for its buffer.
    candidates: RefCell<Vec<Id>>,
    /// Counts the looks for ready sockets, from 1.
    turn: Cell<u64>,
    read_buffer: RefCell<Vec<u8>>,
}

impl Sockets {
    fn new(node: &Rc<Node>) -> Self {
        let for_wake = node.clone();
        Self {
            open: RefCell::default(),
            last_id: Cell::default(),
            listeners: RefCell::default(),
            ready: ReadyList::new(node.cx.address(move |_, id| for_wake.sockets().ready.push(id))),
            poller: OnceCell::new(),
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

    fn poller(&self, cx: &Context) -> io::Result<&Rc<Poller>> {
        if let Some(poller) = self.poller.get() {
            return Ok(poller);
        }
        Poller::new(cx).map(|poller| self.poller.get_or_init(|| poller))
    }

    fn poller_in_use(&self) -> Option<&Rc<Poller>> {
        self.poller.get().filter(|poller| poller.has_watches())
    }

    /// Puts the sockets that the kernel has events for on the ready list.
    fn ask_kernel(&self, poller: &Poller) {
        let newly_waiting = self.newly_waiting.borrow();
        newly_waiting.iter().filter_map(|&id| self.get(id)).for_each(|it| it.update_watch());
        poller.collect(|id, change| {
            self.get(id).and_then(|socket| socket.with(|transport| transport.note(change)));
            self.ready.push(id);
        });
    }

    /// Adds a task for each socket that is ready now, in the order that [`ready`] describes.
    fn gather(&self, cx: &Context, batch: &mut VecDeque<Task>) {
        if let Some(poller) = self.poller_in_use() {
            self.ask_kernel(poller);
        }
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
            let mut ticket = cx.scheduler().ticket_from(READY, socket.resource.source(), None);
            ticket.because(|| "poll runs the I/O that is ready");
            batch.push_back(Task::new(ticket, move |_| socket.serve(ready)));
        }
    }

    /// Whether [`gather`](Self::gather) would add a task for a socket in memory.
    fn has_ready(&self) -> bool {
        let woken = self.ready.to_vec().into_iter().filter_map(|id| self.get(id));
        let newly_waiting = self.newly_waiting.borrow();
        woken
            .filter(|socket| socket.is_registered.get())
            .chain(newly_waiting.iter().filter_map(|&id| self.get(id)))
            .any(|socket| socket.wanted_readiness().is_some())
    }

    /// Closes every socket with no word to the script, as the end of a process does.
    pub(super) fn abandon(&self) {
        let mut open: Vec<_> = self.open.take().into_values().collect();
        open.sort_unstable_by_key(|socket| socket.id);
        open.iter().for_each(|socket| socket.release());
    }
}

impl Node {
    /// Adds the poll phase's socket events to `batch`.
    #[inline]
    pub(crate) fn gather_sockets(&self, batch: &mut VecDeque<Task>) {
        if let Some(sockets) = self.io.sockets.get().filter(|_| !self.cx.is_quitting()) {
            sockets.gather(&self.cx, batch);
        }
    }

    /// Whether the next poll phase will find a socket ready. It does not ask the kernel, so it is for explored runs.
    pub(crate) fn has_ready_socket(&self) -> bool {
        self.io.sockets.get().is_some_and(Sockets::has_ready)
    }

    /// The same, but any real socket counts.
    pub(crate) fn may_have_ready_socket(&self) -> bool {
        self.io.sockets.get().is_some_and(|it| it.poller_in_use().is_some() || it.has_ready())
    }

    /// Sleeps until the loop is woken or a real socket changes, and says whether one has.
    pub(crate) fn wait_for_sockets(&self, timeout: Option<Duration>) -> bool {
        let Some(poller) = self.io.sockets.get().and_then(Sockets::poller_in_use) else {
            self.cx.scheduler().park(timeout);
            return false;
        };
        poller.block(timeout)
    }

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
