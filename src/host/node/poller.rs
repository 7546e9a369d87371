//! Sockets in the poll phase. Nothing here makes a system call until a socket is watched.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::rc::{Rc, Weak};
use std::time::Duration;

use mio::event::Source;
use mio::{Events, Interest, Poll, Token, Waker};
use rustc_hash::FxHashMap;

use crate::event_loop::{Context, Kind, Spec, Task};

/// libuv's figures: so many events a call, and so many calls a turn while they come back full.
const MAX_EVENTS: usize = 1024;
const MAX_CALLS: usize = 48;

const WAKER: Token = Token(0);
const SOCKET: Spec = Spec::new(Kind::Io).label("socket event");

/// What the system says a source can do. It says so once: a handler goes on until the source would block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ready {
    pub readable: bool,
    pub writable: bool,
    /// The peer has stopped sending, or the source has failed.
    pub closed: bool,
}

type Handler = Rc<dyn Fn(Ready)>;

/// Tokens are never reused, so an event for a source that has gone finds no handler.
#[derive(Default)]
struct Watched {
    handlers: RefCell<FxHashMap<Token, Handler>>,
    found: RefCell<Vec<(Token, Ready)>>,
    last_token: Cell<usize>,
}

/// A source's place in the poller, until this is dropped.
pub(crate) struct Watch {
    watched: Weak<Watched>,
    token: Token,
}

impl Drop for Watch {
    fn drop(&mut self) {
        // The handler may own other watches, so it is dropped after the borrow.
        let handler = self
            .watched
            .upgrade()
            .and_then(|watched| watched.handlers.borrow_mut().remove(&self.token));
        drop(handler);
    }
}

pub(crate) struct Poller {
    cx: Context,
    system: RefCell<Option<(Poll, Events)>>,
    watched: Rc<Watched>,
    /// `block` has just asked the system, so `collect` need not.
    is_fresh: Cell<bool>,
    preparations: RefCell<Vec<Rc<dyn Fn()>>>,
}

impl Poller {
    pub(super) fn new(cx: Context) -> Self {
        Self {
            cx,
            system: RefCell::default(),
            watched: Rc::default(),
            is_fresh: Cell::default(),
            preparations: RefCell::default(),
        }
    }

    /// Makes each of the source's events a task of the poll phase.
    pub(crate) fn watch(
        &self,
        source: &mut impl Source,
        interest: Interest,
        handler: Handler,
    ) -> io::Result<Watch> {
        let mut system = self.system.borrow_mut();
        let (poll, _) = match &mut *system {
            Some(system) => system,
            none => none.insert(self.open()?),
        };
        self.watched.last_token.update(|last| last + 1);
        let token = Token(self.watched.last_token.get());
        poll.registry().register(source, token, interest)?;
        self.watched.handlers.borrow_mut().insert(token, handler);
        Ok(Watch { watched: Rc::downgrade(&self.watched), token })
    }

    fn open(&self) -> io::Result<(Poll, Events)> {
        let poll = Poll::new()?;
        let waker = Waker::new(poll.registry(), WAKER)?;
        self.cx.set_wake_hook(move || drop(waker.wake()));
        Ok((poll, Events::with_capacity(MAX_EVENTS)))
    }

    /// Has `preparation` called before each poll phase. What it defers to that phase runs in the same turn.
    pub(crate) fn before_poll(&self, preparation: Rc<dyn Fn()>) {
        self.preparations.borrow_mut().push(preparation);
    }

    #[inline]
    pub(super) fn prepare(&self) {
        self.preparations.borrow().iter().for_each(|preparation| preparation());
    }

    /// Adds a task to `batch` for each event that waits. Returns whether it stopped at the limit.
    #[inline]
    pub(super) fn collect(&self, batch: &mut VecDeque<Task>) -> bool {
        if self.is_unused() || self.cx.is_quitting() {
            return false;
        }
        let reached_limit = !self.is_fresh.take()
            && (0..MAX_CALLS).all(|_| self.ask(Some(Duration::ZERO)) == MAX_EVENTS);
        batch.extend(
            self.watched.found.borrow_mut().drain(..).map(|(token, ready)| self.task(token, ready)),
        );
        reached_limit
    }

    fn task(&self, token: Token, ready: Ready) -> Task {
        let mut ticket = self.cx.ticket_from(SOCKET, None, None);
        ticket.because(|| "poll runs the sockets that are ready, in the system's order");
        let watched = self.watched.clone();
        Task::new(ticket, move |_| {
            let handler = watched.handlers.borrow().get(&token).cloned();
            if let Some(handler) = handler {
                handler(ready);
            }
        })
    }

    /// Sleeps until the loop is woken or a source is ready, and says whether one is.
    pub(super) fn block(&self, timeout: Option<Duration>) -> bool {
        if self.is_unused() {
            self.cx.park(timeout);
            return false;
        }
        let found = self.ask(timeout) > 0;
        self.is_fresh.set(found);
        found
    }

    #[inline]
    fn is_unused(&self) -> bool {
        self.watched.handlers.borrow().is_empty()
    }

    /// Returns how many sources are ready. A signal's interruption counts as none.
    fn ask(&self, timeout: Option<Duration>) -> usize {
        let mut system = self.system.borrow_mut();
        let Some((poll, events)) = system.as_mut() else { return 0 };
        if poll.poll(events, timeout).is_err() {
            return 0;
        }
        let mut found = self.watched.found.borrow_mut();
        let before = found.len();
        found.extend(events.iter().filter(|event| event.token() != WAKER).map(|event| {
            let closed = event.is_read_closed() || event.is_error();
            (
                event.token(),
                Ready { readable: event.is_readable(), writable: event.is_writable(), closed },
            )
        }));
        found.len() - before
    }

    /// Lets go of the handlers, which may hold the host that holds this.
    pub(super) fn close(&self) {
        drop((self.watched.handlers.take(), self.preparations.take()));
    }
}
