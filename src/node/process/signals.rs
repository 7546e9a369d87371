//! A script's signal listeners, and `process.kill`.

use std::cell::{Cell, RefCell};
use std::io;
use std::thread::{self, JoinHandle};

use rquickjs::Ctx;
use rustc_hash::FxHashMap;
use signal_hook::iterator;

use crate::event_loop::{Address, Halt, Kind, Priority, Spec};
use crate::node::Node;
use crate::platform::errno;
use crate::platform::signals::{
    self as system, SIGABRT, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGPIPE, SIGSTOP, SIGTERM, SIGTSTP,
    SIGTTIN, SIGTTOU, SIGURG, SIGWINCH, SIGXFSZ,
};
use crate::run::{Access, Signals};
use crate::script::Held;

/// libuv looks at signals after the other arrivals of a poll phase.
const SIGNAL: Spec = Spec::new(Kind::Signal).priority(Priority::BestEffort);

/// The binary hands these over by itself.
const HANDED_OVER: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];
/// With no listener, these leave Node running.
const HARMLESS: [i32; 7] = [0, SIGCHLD, SIGCONT, SIGPIPE, SIGURG, SIGWINCH, SIGXFSZ];
/// With no listener, these suspend it.
const SUSPENDING: [i32; 4] = [SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU];

#[derive(Default)]
pub(in crate::node) struct Listeners {
    /// The signal with which the script has ended itself.
    pub fatal: Cell<Option<i32>>,
    addresses: RefCell<FxHashMap<i32, Address<()>>>,
    /// Passes on the other signals, once a script listens for one.
    forwarder: RefCell<Option<(iterator::Handle, JoinHandle<()>)>>,
}

impl Listeners {
    fn forward(&self, signal: i32, signals: &Signals) -> io::Result<()> {
        if let Some((handle, _)) = &*self.forwarder.borrow() {
            return handle.add_signal(signal);
        }
        let (mut incoming, signals) = (iterator::Signals::new([signal])?, signals.clone());
        let handle = incoming.handle();
        let forward =
            move || incoming.forever().for_each(|signal| raise(&signals, signal, Access::Full));
        self.forwarder
            .replace(Some((handle, thread::Builder::new().name("signals".into()).spawn(forward)?)));
        Ok(())
    }

    pub fn stop(&self, signals: &Signals) {
        if let Some((handle, thread)) = self.forwarder.take() {
            handle.close();
            let _ = thread.join();
        }
        self.addresses.take().into_keys().for_each(|signal| signals.unlisten(signal));
    }
}

fn is_fatal(signal: i32) -> bool {
    !HARMLESS.contains(&signal) && !SUSPENDING.contains(&signal)
}

/// A sandboxed run is never suspended, since the process is not its own.
fn raise(signals: &Signals, signal: i32, access: Access) {
    if signals.has_listener(signal) || is_fatal(signal) {
        signals.raise(signal);
    } else if SUSPENDING.contains(&signal) && access == Access::Full {
        let _ = system::send(std::process::id().cast_signed(), SIGSTOP);
    }
}

fn die_of(node: &Node, signal: i32) {
    node.signals.fatal.set(Some(signal));
    node.cx.halt(Halt::Exit(128 + signal));
}

pub(super) fn abort(ctx: Ctx<'_>) {
    die_of(&Node::of(&ctx), SIGABRT);
}

/// Returns `false` if the signal cannot be caught.
pub(super) fn listen(ctx: Ctx<'_>, signal: i32, listener: Held) -> bool {
    let node = Node::of(&ctx);
    let signals = &node.settings.signals;
    let needs_forwarding = node.settings.access == Access::Full && !HANDED_OVER.contains(&signal);
    if !system::can_be_caught(signal)
        || needs_forwarding && node.signals.forward(signal, signals).is_err()
    {
        return false;
    }
    let host = node.clone();
    let address = node.cx.address(move |_, ()| {
        host.call(|ctx| listener.call(ctx, ()));
        host.settings.signals.note_answered(signal);
    });
    node.signals.addresses.borrow_mut().insert(signal, address.clone());
    signals.listen(signal, move |_| drop(address.send(SIGNAL, ())));
    true
}

pub(super) fn unlisten(ctx: Ctx<'_>, signal: i32) {
    let node = Node::of(&ctx);
    node.settings.signals.unlisten(signal);
    if let Some(address) = node.signals.addresses.borrow_mut().remove(&signal) {
        node.cx.vacate(&address);
    }
}

/// Returns the system's error number, or 0. A signal to the script's own process stays inside this run.
pub(super) fn kill(ctx: Ctx<'_>, pid: i32, signal: i32) -> i32 {
    let node = Node::of(&ctx);
    let signals = &node.settings.signals;
    if pid.cast_unsigned() != std::process::id() {
        if node.settings.access == Access::Full {
            node.show_forks_the_time();
            return error_number(system::send(pid, signal));
        }
        node.engine.note_unsupported("the sandbox sends no signal to another process");
        return errno::EPERM;
    }
    if !(0..=system::LAST).contains(&signal) {
        return errno::EINVAL;
    }
    if node.thread.id == 0 && !signals.has_listener(signal) && is_fatal(signal) {
        die_of(&node, signal);
    } else {
        raise(signals, signal, node.settings.access);
    }
    0
}

pub(super) fn error_number(result: io::Result<()>) -> i32 {
    result.map_or_else(|error| error.raw_os_error().unwrap_or(errno::EIO), |()| 0)
}
