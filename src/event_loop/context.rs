//! A loop as its own thread sees it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::panic::Location as Caller;
use std::rc::Rc;
use std::time::Duration;

use super::address::Residents;
use super::chooser::{Chooser, Computing, Reader};
use super::clock::cost;
use super::selector::Selector;
use super::shared::{Shared, flag};
use super::shutdown::{Ledger, Stopwatch};
use super::simulation::Stamp;
use super::{Halt, Handle, Posted, Spec, Task, TaskId, Ticket};
use crate::queue::Closed;
use crate::trace::{Id, Kind, Lane, Location, Priority, Time, What};

type Locator = Rc<dyn Fn() -> Option<Location>>;

/// Schedules work on the loop that this thread runs. Every task is given one; clones are cheap.
#[derive(Clone)]
pub struct Context(pub(super) Rc<Local>);

pub(super) struct Local {
    handle: Handle,
    pub(super) selector: RefCell<Selector>,
    /// Empty between takes; kept for its buffer.
    pub(super) batch: RefCell<VecDeque<Posted>>,
    /// On the virtual clock: what has come, but whose time has not.
    pub(super) early: RefCell<BTreeMap<Stamp, Posted>>,
    pub(super) microtasks: RefCell<VecDeque<Task>>,
    pub(super) residents: RefCell<Residents>,
    pub(super) locator: RefCell<Option<Locator>>,
    /// Present on the virtual clock.
    pub(super) time: Option<Cell<Time>>,
    pub(super) chooser: Option<Chooser>,
    /// Present if it keeps its segments whole: until then it goes on, even if other loops are behind.
    pub(super) keeps_turn_until: Cell<Option<Time>>,
    /// While quitting: since when the current work has been using up its grace.
    pub(super) grace: Cell<Option<Stopwatch>>,
    pub(super) ledger: RefCell<Ledger>,
}

impl Context {
    pub(super) fn new(handle: Handle) -> Self {
        Self(Rc::new(Local {
            time: handle.is_virtual().then(|| Cell::new(handle.now())),
            chooser: handle.family().chooser.clone(),
            handle,
            selector: RefCell::default(),
            batch: RefCell::default(),
            early: RefCell::default(),
            microtasks: RefCell::default(),
            residents: RefCell::default(),
            locator: RefCell::default(),
            keeps_turn_until: Cell::default(),
            grace: Cell::default(),
            ledger: RefCell::default(),
        }))
    }

    /// The handle for other threads.
    #[inline]
    pub fn handle(&self) -> &Handle {
        &self.0.handle
    }

    #[inline]
    pub(super) fn shared(&self) -> &Shared {
        &self.0.handle.0
    }

    #[inline]
    pub(super) fn count(&self, entry: impl FnOnce(&mut Ledger) -> &mut u64) {
        *entry(&mut self.0.ledger.borrow_mut()) += 1;
    }
}

/// Scheduling. Once the loop is quitting, these refuse their tasks, and the ledger counts that.
impl Context {
    /// Queues a task. The closure need not be `Send`.
    #[track_caller]
    pub fn post(&self, spec: Spec, work: impl FnOnce(&Context) + 'static) -> TaskId {
        self.scheduler().schedule(Task::new(self.scheduler().ticket(spec), work), None)
    }

    /// Queues a task when `due` comes. Tasks with one deadline keep their order.
    #[track_caller]
    pub fn post_at(&self, due: Time, spec: Spec, work: impl FnOnce(&Context) + 'static) -> TaskId {
        let ticket = self.scheduler().ticket_from(spec, self.locate(), Some(due));
        self.scheduler().schedule(Task::new(ticket, work), Some(due))
    }

    /// Queues a task after `delay`.
    #[track_caller]
    pub fn post_after(
        &self,
        delay: Duration,
        spec: Spec,
        work: impl FnOnce(&Context) + 'static,
    ) -> TaskId {
        self.post_at(self.timer_start() + delay, spec, work)
    }

    /// Posts to another loop, naming the line that is responsible.
    #[track_caller]
    pub fn post_to(
        &self,
        other: &Handle,
        spec: Spec,
        work: impl FnOnce(&Context) + Send + 'static,
    ) -> Result<(), Closed<Posted>> {
        other.submit(other.prepare(spec, self.locate(), None, work))
    }

    /// Withdraws a task in constant time. Returns `false` if it has already begun, or is gone.
    pub fn cancel(&self, id: TaskId) -> bool {
        let task = self.0.selector.borrow_mut().cancel(id);
        task.map(|task| self.scheduler().withdraw(task.ticket)).is_some()
    }

    /// Moves waiting tasks to another priority, where they line up by age.
    pub fn set_priority(&self, ids: impl IntoIterator<Item = TaskId>, priority: Priority) {
        let record = |ticket: &Ticket| {
            self.log_moved(ticket);
            self.record_about(ticket, |id| What::Reprioritise { id, priority });
        };
        self.0.selector.borrow_mut().set_priority(ids, priority, record);
    }

    /// Queues work for the checkpoint that ends the current task, or else for when the loop is next
    /// run. Allowed while quitting.
    #[track_caller]
    pub fn queue_microtask(&self, work: impl FnOnce(&Context) + 'static) {
        let task = Task::new(self.scheduler().ticket(Spec::new(Kind::Microtask)), work);
        self.0.microtasks.borrow_mut().push_back(task);
    }

    pub(super) fn drain_microtasks(&self) {
        let mut grace = None;
        while let Some(Task { job, ticket }) = self.pop_microtask() {
            self.scheduler().step(ticket, || job.run(self));
            self.check_grace_of_microtasks(&mut grace);
        }
    }

    #[inline]
    fn pop_microtask(&self) -> Option<Task> {
        self.0.microtasks.borrow_mut().pop_front_if(|_| !self.is_halted())
    }
}

/// Tracing.
impl Context {
    /// The line that is running, if it is known.
    #[inline]
    #[track_caller]
    pub fn locate(&self) -> Option<Location> {
        let (locator, caller) = (self.0.locator.borrow().clone(), Caller::caller());
        match locator {
            Some(locator) => locator(),
            None => self.lane().is_on().then(|| caller.into()),
        }
    }

    /// How many tasks have begun on this loop.
    #[cfg(feature = "js")]
    pub(crate) fn tasks_run(&self) -> u64 {
        self.0.ledger.borrow().ran
    }

    /// This thread's lane of the trace.
    #[inline]
    pub fn lane(&self) -> &Lane {
        &self.shared().lane
    }

    /// Records an event now. `what` is not called when tracing is off.
    #[inline]
    pub fn record(&self, what: impl FnOnce() -> What) {
        if self.lane().is_on() {
            self.lane().record(self.now(), what());
        }
    }

    #[inline]
    pub(super) fn record_about(&self, ticket: &Ticket, what: impl FnOnce(Id) -> What) {
        if let Some(id) = ticket.id() {
            self.record(|| what(id));
        }
    }
}

/// Time, and stopping.
impl Context {
    /// The time. Looking is free, so a busy wait must use [`read_clock`](Self::read_clock).
    #[inline]
    pub fn now(&self) -> Time {
        self.0.time.as_ref().map_or_else(|| self.shared().family.epoch.now(), Cell::get)
    }

    /// The time as a script reads it: on the virtual clock, each look costs a little.
    #[inline]
    pub fn read_clock(&self) -> Time {
        self.read_clock_for(&())
    }

    /// The same for a caller that can tell a script's readings apart.
    #[inline]
    pub(crate) fn read_clock_for(&self, reader: &impl Reader) -> Time {
        self.spend(
            self.chooser().map_or(cost::CLOCK_READ, |it| self.before_clock_read(it, reader)),
        );
        self.now()
    }

    /// Whether the loop runs on the virtual clock.
    #[inline]
    pub fn is_virtual(&self) -> bool {
        self.0.time.is_some()
    }

    /// Charges the virtual clock for work. Real work pays for itself, so there it does nothing.
    #[inline]
    pub fn spend(&self, duration: Duration) {
        if let Some(time) = &self.0.time {
            time.set(time.get() + duration);
            self.catch_up();
        }
    }

    /// [`spend`](Self::spend), for work whose time depends on the machine.
    pub(crate) fn compute(&self, price: Duration, computing: Computing) {
        let chooser = self.chooser().filter(|_| !price.is_zero());
        self.spend(chooser.map_or(price, |it| it.time_computing(self.now(), price, computing)));
    }

    /// Lets everything happen that lies before this loop's new virtual time.
    pub(super) fn catch_up(&self) {
        let shared = self.shared();
        if let Some(simulation) = &shared.family.simulation {
            let keeps_turn = self.0.keeps_turn_until.get().is_some_and(|until| self.now() < until);
            simulation.advance(shared, self.now(), keeps_turn);
        }
        let quit_time = shared.quit_time();
        if self.now() >= quit_time && !self.is_quitting() && !self.puts_off_quit(quit_time) {
            self.quit();
        }
    }

    /// For long work to call now and then. Returns `true` if it must stop: the loop was halted, or
    /// is quitting and the work has outlasted its grace.
    pub fn poll_interrupt(&self) -> bool {
        self.poll_interrupt_at_price(cost::INTERRUPT_POLL)
    }

    /// The same for work that is paid for in another way. It counts towards a spin as usual.
    pub(crate) fn poll_interrupt_at_price(&self, price: Duration) -> bool {
        if let Some(chooser) = self.chooser() {
            self.stop_if_spinning(chooser, cost::INTERRUPT_POLL);
        }
        self.compute(price, Computing::Steps);
        self.check_grace();
        self.is_halted()
    }

    /// See [`Handle::quit`].
    pub fn quit(&self) {
        self.handle().quit();
    }

    /// See [`Handle::halt`].
    pub fn halt(&self, why: Halt) {
        self.handle().halt(why);
    }

    /// Whether the quit flag is set.
    #[inline]
    pub fn is_quitting(&self) -> bool {
        self.shared().has_flag(flag::QUIT)
    }

    /// Whether the loop has been halted. A halt is latched: this never turns false again.
    #[inline]
    pub fn is_halted(&self) -> bool {
        self.shared().has_flag(flag::HALT)
    }

    /// Why the loop was halted, if it was.
    pub fn halt_reason(&self) -> Option<&Halt> {
        self.shared().halt.get()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(self.handle()).finish()
    }
}
