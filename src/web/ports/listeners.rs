//! The ports that listen on one loop, and how their messages become tasks.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rquickjs::{Ctx, Object, Result, Value};
use rustc_hash::FxHashMap;

use super::mailbox::{Backlog, Mailbox, Message};
use super::meter::Meter;
use super::natives::unpack;
use super::pipe_tasks::PipeTasks;
use crate::event_loop::{Context, Handle, Kind, Priority, Spec, Task};
use crate::script::{self, Engine, Held, Realm};
use crate::trace::{Location, What};
use crate::web::services::{Scope, Services};

const MESSAGE: Spec = Spec::new(Kind::Message).label("postMessage");
/// Its priority lets the host take every wake-up before it decides which port is first.
const WAKE_UP: Spec = MESSAGE.priority(Priority::High);
const RELAY: Spec = Spec::new(Kind::Message).label("a broadcast goes to the browser process");

/// The time that Chromium's broadcasts take through the browser process and back.
const RELAY_TIME: Duration = Duration::from_micros(500);

/// Node lets one wake-up take this many messages, or all that were waiting if those are more.
const DRAIN_AT_LEAST: usize = 1000;

/// See `Delivery` in `ports.d.ts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delivery {
    Pipe,
    Each,
    Relayed,
    Drain,
}

impl Delivery {
    pub(super) fn has_a_task_for_each(self) -> bool {
        matches!(self, Self::Each | Self::Relayed)
    }
}

/// Wakes one listener, from any thread.
#[derive(Clone)]
pub(super) struct Waker {
    handle: Handle,
    serial: u64,
    pub(super) delivery: Delivery,
    pub(super) wakes_on_close: bool,
}

impl Waker {
    pub(super) fn drains_on_another_loop(&self, cx: &Context) -> bool {
        self.delivery == Delivery::Drain && self.handle != *cx.handle()
    }

    pub(super) fn wake(self, cx: &Context, source: Option<Location>) {
        let (work, is_relayed) = (visit(self.serial, false), self.delivery == Delivery::Relayed);
        if self.handle != *cx.handle() {
            // A loop that has quit counts the refusal, and the message goes when its port does.
            let _ = match self.delivery {
                Delivery::Drain => cx.post_to(&self.handle, WAKE_UP, wake_up(self.serial)),
                Delivery::Relayed => {
                    cx.post_to(&self.handle.clone(), RELAY, move |cx| self.wake(cx, source))
                }
                Delivery::Pipe | Delivery::Each => cx.post_to(&self.handle, MESSAGE, work),
            };
            return;
        }
        if let Some(chooser) = cx.chooser().filter(|_| is_relayed) {
            return cx.post_relayed(chooser, (MESSAGE, source), RELAY_TIME, work);
        }
        let due = is_relayed.then(|| cx.timer_start() + RELAY_TIME);
        let task = Task::new(cx.scheduler().ticket_from(MESSAGE, source, due), work);
        match (cx.state::<Listeners>(), self.delivery) {
            (Some(listeners), Delivery::Drain) => {
                listeners.services.wake_port(cx, self.serial, task)
            }
            (Some(listeners), Delivery::Pipe)
                if let Some(listener) = listeners.get(self.serial) =>
            {
                listener.tasks.queue(cx, task)
            }
            _ => drop(cx.scheduler().schedule(task, due)),
        }
    }

    /// Tells the listener that the other port was closed on purpose.
    pub(super) fn hang_up(self, cx: &Context) {
        if self.wakes_on_close {
            self.wake(cx, cx.locate());
        } else if self.handle == *cx.handle()
            && let Some(listener) = cx.state::<Listeners>().and_then(|all| all.get(self.serial))
        {
            listener.tasks.queue_peer_closed(cx);
        }
    }

    pub(super) fn wake_from_anywhere(self) {
        let _ = match self.delivery {
            Delivery::Drain => self.handle.post_with(WAKE_UP, wake_up(self.serial)),
            _ => self.handle.post_with(MESSAGE, visit(self.serial, false)),
        };
    }
}

/// The task with which another thread wakes a port that drains. The port is served now only if it is its turn.
fn wake_up(serial: u64) -> impl FnOnce(&Context) + Send {
    move |cx| {
        let Some(listeners) = cx.state::<Listeners>() else { return };
        let Some(listener) = listeners.get(serial) else { return };
        listener.mailbox.note_arrival();
        if listeners.services.take_port_turn(serial) {
            listeners.serve(cx, &listener);
        } else {
            cx.count_task_apart();
            listener.waker.clone().wake(cx, listener.mailbox.source_at(0));
        }
    }
}

/// The task that looks in a port's mailbox. A follow-up is one that a `Pipe` queued for itself.
fn visit(serial: u64, is_follow_up: bool) -> impl FnOnce(&Context) + Send {
    move |cx| {
        let Some(listeners) = cx.state::<Listeners>() else { return };
        let Some(listener) = listeners.get(serial) else { return };
        listener.follow_ups.update(|count| count.saturating_sub(is_follow_up.into()));
        listeners.serve(cx, &listener);
    }
}

/// The ports of a realm that has ended get no more messages.
pub(crate) fn stop_listening(realm: &Realm) {
    let Some(listeners) = realm.engine().context().state::<Listeners>() else { return };
    let serial_if_own = |it: &Rc<Listener>| (it.realm == *realm).then_some(it.waker.serial);
    let own: Vec<_> = listeners.by_serial.borrow().values().filter_map(serial_if_own).collect();
    own.into_iter().for_each(|serial| listeners.remove(serial));
}

struct Listener {
    /// Messages are made there.
    realm: Realm,
    mailbox: Arc<Mailbox>,
    waker: Waker,
    /// Absent while the port is paused.
    receiver: RefCell<Option<Rc<Held>>>,
    on_close: Option<Held>,
    follow_ups: Cell<usize>,
    tasks: PipeTasks,
    /// Its messages are the host's own, so the trace does not count them among the script's.
    is_internal: Cell<bool>,
}

pub(super) struct Listeners {
    services: Rc<dyn Services>,
    by_serial: RefCell<FxHashMap<u64, Rc<Listener>>>,
    last_serial: Cell<u64>,
    sweep_at: Cell<usize>,
    /// The port whose drain is under way, unless it has been retired since.
    draining: Cell<Option<u64>>,
    /// The first realm's.
    hooks: OnceCell<Held>,
    pub(super) meter: Meter,
}

impl Listeners {
    pub(super) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        let engine = Engine::of(ctx);
        engine.context().state().unwrap_or_else(|| {
            let scope = engine.main_realm().state::<Scope>();
            let listeners = Rc::new(Self {
                services: scope.services.clone(),
                by_serial: RefCell::default(),
                last_serial: Cell::default(),
                sweep_at: Cell::default(),
                draining: Cell::default(),
                hooks: OnceCell::new(),
                meter: Meter::new(scope.cluster.bytes_in_flight()),
            });
            engine.context().set_state(listeners.clone());
            listeners
        })
    }

    pub(super) fn new_serial(&self) -> u64 {
        self.last_serial.update(|serial| serial + 1);
        self.services.open_port(self.last_serial.get());
        self.last_serial.get()
    }

    /// What cloning must know about the host's objects.
    pub(super) fn hooks<'js>(&self, ctx: &Ctx<'js>) -> Result<Object<'js>> {
        let load = || script::require::<Object>(ctx, "web/js/transfer.js")?.get("hooks");
        if !Realm::of(ctx).is_first() {
            return load();
        } else if let Some(hooks) = self.hooks.get() {
            return hooks.get(ctx);
        }
        let hooks = Held::new(ctx, load()?);
        self.hooks.get_or_init(|| hooks).get(ctx)
    }

    pub(super) fn add(
        &self,
        realm: &Realm,
        (serial, mailbox): (u64, Arc<Mailbox>),
        delivery: Delivery,
        receiver: Held,
        on_close: Option<Held>,
    ) {
        if realm.has_ended() {
            return;
        }
        let (cx, realm) = (realm.engine().context(), realm.clone());
        self.sweep();
        let waker = Waker {
            handle: cx.handle().clone(),
            serial,
            delivery,
            wakes_on_close: on_close.is_some(),
        };
        let waiting = mailbox.set_waker(Some(waker.clone()));
        let wake_ups = if delivery.has_a_task_for_each() { waiting } else { waiting.min(1) };
        let receiver = RefCell::new(Some(receiver.into()));
        let listener = Rc::new(Listener {
            realm,
            mailbox: mailbox.clone(),
            waker: waker.clone(),
            receiver,
            on_close,
            follow_ups: Cell::new(0),
            tasks: PipeTasks::default(),
            is_internal: Cell::new(false),
        });
        let _replaced = self.by_serial.borrow_mut().insert(serial, listener.clone());
        for index in 0..wake_ups.max((waker.wakes_on_close && mailbox.is_exhausted()).into()) {
            waker.clone().wake(cx, mailbox.source_at(index));
        }
        if delivery == Delivery::Pipe && waiting == 0 && mailbox.has_sender_hung_up() {
            listener.tasks.queue_peer_closed(cx);
        }
    }

    /// The script closes or transfers a port.
    pub(super) fn stop(&self, serial: u64) {
        if let Some(listener) = self.get(serial).filter(|it| it.waker.delivery == Delivery::Pipe) {
            listener.tasks.stop(listener.realm.engine().context());
        }
        self.remove(serial);
    }

    fn get(&self, serial: u64) -> Option<Rc<Listener>> {
        self.by_serial.borrow().get(&serial).cloned()
    }

    pub(super) fn mark_internal(&self, serial: u64) {
        self.by_serial.borrow().get(&serial).inspect(|listener| listener.is_internal.set(true));
    }

    pub(super) fn pause(&self, serial: u64) {
        let _receiver =
            self.by_serial.borrow().get(&serial).map(|listener| listener.receiver.take());
    }

    /// Pauses a port, once a drain of it that is under way has ended.
    pub(super) fn retire(&self, serial: u64) {
        if self.draining.get() == Some(serial) {
            self.draining.set(None);
        } else {
            self.pause(serial);
        }
    }

    fn remove(&self, serial: u64) {
        self.services.close_port(serial);
        let removed = self.by_serial.borrow_mut().remove(&serial);
        if let Some(listener) = removed {
            listener.receiver.take();
            listener.mailbox.set_waker(None);
        }
    }

    /// Lets go of listeners that nothing can reach any more. It runs when their number has doubled.
    fn sweep(&self) {
        let mut all = self.by_serial.borrow_mut();
        if all.len() < self.sweep_at.get() {
            return;
        }
        let is_dead = |it: &Listener| it.on_close.is_none() && it.mailbox.is_exhausted();
        let dead: Vec<_> = all.extract_if(|_, listener| is_dead(listener)).collect();
        self.sweep_at.set(64 + all.len() * 2);
        drop(all);
        drop(dead);
    }

    fn serve(&self, cx: &Context, listener: &Listener) {
        let waker = &listener.waker;
        if waker.delivery == Delivery::Drain {
            self.draining.set(Some(waker.serial));
            self.drain(cx, waker.serial, listener.mailbox.len().max(DRAIN_AT_LEAST));
            if self.draining.take().is_none() {
                self.pause(waker.serial);
            }
            return;
        }
        if !cx.is_halted() {
            self.deliver_one(cx, listener);
        }
        let is_settled = waker.delivery.has_a_task_for_each() && listener.on_close.is_none();
        if !is_settled && self.is_current(listener) {
            self.follow_up(cx, listener);
        }
    }

    /// Delivers message after message, to whichever listener the port has by then. An exception ends the run.
    fn drain(&self, cx: &Context, serial: u64, mut allowance: usize) {
        let current = || self.get(serial);
        while let Some(listener) = current() {
            if allowance == 0 || cx.is_halted() || !self.deliver_one(cx, &listener) {
                return self.follow_up(cx, &listener);
            }
            if self.services.was_cut_short() {
                return current().map_or((), |listener| listener.waker.clone().wake(cx, None));
            }
            allowance -= 1;
        }
    }

    /// A callback may have closed or transferred the port, or replaced its listener.
    fn is_current(&self, listener: &Listener) -> bool {
        self.by_serial
            .borrow()
            .get(&listener.waker.serial)
            .is_some_and(|it| std::ptr::eq(&**it, listener))
    }

    fn deliver_one(&self, cx: &Context, listener: &Listener) -> bool {
        let Some(receiver) = listener.receiver.borrow().clone() else { return false };
        let mut message: Option<Message> = listener.mailbox.pop_arrived();
        let Some(Message { source, .. }) = &message else { return false };
        if !listener.is_internal.get() {
            cx.record(|| What::Deliver { source: source.clone() });
        }
        self.services.call(&mut |ctx| {
            let Some(message) = message.take() else { return Ok(()) };
            let ctx = &listener.realm.context(ctx.clone())?;
            let (data, ports) = unpack(ctx, self, message)?;
            let undefined = || Value::new_undefined(ctx.clone());
            script::apply(
                &receiver.value(ctx),
                &undefined(),
                &[data, ports.unwrap_or_else(undefined)],
            )
        });
        true
    }

    fn follow_up(&self, cx: &Context, listener: &Listener) {
        let Listener { mailbox, waker, follow_ups, .. } = listener;
        match (mailbox.backlog(), waker.delivery) {
            // It stays until a sweep, since closing it still takes a turn.
            (Backlog::Exhausted, Delivery::Pipe) if mailbox.has_sender_hung_up() => {
                listener.tasks.queue_peer_closed(cx)
            }
            (Backlog::Exhausted, _) => {
                self.remove(waker.serial);
                if let Some(on_close) = &listener.on_close {
                    self.services.call_internal(&mut |ctx| on_close.call(ctx, ()));
                }
            }
            _ if listener.receiver.borrow().is_none() => {}
            (Backlog::Waiting(waiting), Delivery::Pipe) => {
                for index in follow_ups.get()..waiting {
                    let ticket =
                        cx.scheduler().ticket_from(MESSAGE, mailbox.source_at(index), None);
                    listener.tasks.queue(cx, Task::new(ticket, visit(waker.serial, true)));
                }
                follow_ups.update(|queued| queued.max(waiting));
            }
            (Backlog::Waiting(_), Delivery::Drain) => waker.clone().wake(cx, mailbox.source_at(0)),
            _ => {}
        }
    }
}
