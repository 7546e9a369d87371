//! Asking the kernel which sockets have changed. It tells of each change once, in the order in which they happened.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use mio::{Events, Interest, Poll, Token, Waker};

use super::Id;
use super::transport::{Change, Readiness};
use crate::event_loop::Context;
use crate::platform::descriptors::{BorrowedFd, Registration};
use crate::queue::Linger;

const EVENTS_PER_CALL: usize = 1024;
/// No socket has the number 0.
const WAKER: Token = Token(0);
/// Before a nearer deadline, yielding to a busy neighbour could only make the loop late.
const SHORTEST_WAIT_TO_LINGER: Duration = Duration::from_millis(5);

pub(super) struct Poller {
    poll: RefCell<(Poll, Events)>,
    /// What [`block`](Self::block) has found, if anything, for the poll phase to take.
    found: RefCell<Vec<(Id, Change)>>,
    linger: Linger,
}

impl Poller {
    /// From now on, whatever wakes the loop also ends [`block`](Self::block).
    pub fn new(cx: &Context) -> io::Result<Rc<Self>> {
        let poll = Poll::new()?;
        let waker = Waker::new(poll.registry(), WAKER)?;
        cx.set_wake_hook(move || drop(waker.wake()));
        Ok(Rc::new(Self {
            poll: RefCell::new((poll, Events::with_capacity(EVENTS_PER_CALL))),
            found: RefCell::default(),
            linger: Linger::default(),
        }))
    }

    pub fn watch(self: &Rc<Self>, descriptor: BorrowedFd<'_>, id: Id) -> io::Result<Watch> {
        let (poll, _) = &*self.poll.borrow();
        let registration =
            Registration::for_reading(poll.registry(), descriptor, Token(id as usize))?;
        Ok(Watch { poller: self.clone(), registration, includes_writing: Cell::default() })
    }

    pub fn has_watches(self: &Rc<Self>) -> bool {
        Rc::strong_count(self) > 1
    }

    /// Hands over each change that waits.
    pub fn collect(&self, mut take: impl FnMut(Id, Change)) {
        if self.found.borrow().is_empty() {
            self.ask(Some(Duration::ZERO));
        }
        self.found.borrow_mut().drain(..).for_each(|(id, change)| take(id, change));
    }

    /// Sleeps until the loop is woken or a socket changes, and says whether one has.
    pub fn block(&self, timeout: Option<Duration>) -> bool {
        let may_linger = timeout.is_none_or(|timeout| timeout >= SHORTEST_WAIT_TO_LINGER);
        if !(may_linger && self.linger.until(|| self.ask(Some(Duration::ZERO)))) {
            self.ask(timeout);
        }
        !self.found.borrow().is_empty()
    }

    /// Returns whether anything ended the wait but its timeout or a signal.
    fn ask(&self, mut timeout: Option<Duration>) -> bool {
        let (poll, events) = &mut *self.poll.borrow_mut();
        let mut was_woken = false;
        while poll.poll(events, timeout).is_ok() {
            was_woken |= !events.is_empty();
            let of_sockets = events.iter().filter(|event| event.token() != WAKER);
            self.found
                .borrow_mut()
                .extend(of_sockets.map(|event| (event.token().0 as Id, change_in(event))));
            if events.iter().count() < EVENTS_PER_CALL {
                break;
            }
            timeout = Some(Duration::ZERO);
        }
        was_woken
    }
}

fn change_in(event: &mio::event::Event) -> Change {
    let (has_ended, hung_up) =
        (event.is_read_closed() || event.is_error(), event.is_write_closed());
    let (readable, writable) = (event.is_readable() || has_ended, event.is_writable() || hung_up);
    Change { now: Readiness { readable, writable, hung_up }, has_ended }
}

/// A socket's place in the poller, which closing its descriptor gives up.
pub(super) struct Watch {
    poller: Rc<Poller>,
    registration: Registration,
    includes_writing: Cell<bool>,
}

impl Watch {
    /// Room to write is watched only while it is wanted, or its event would move a socket up the order.
    pub fn include_writing(&self, is_wanted: bool) {
        if self.includes_writing.replace(is_wanted) == is_wanted {
            return;
        }
        let interest =
            if is_wanted { Interest::READABLE | Interest::WRITABLE } else { Interest::READABLE };
        let (poll, _) = &*self.poller.poll.borrow();
        // It fails only for a descriptor that is not registered.
        let _ = self.registration.set_interest(poll.registry(), interest);
    }
}
