//! A child that is renderloop itself joins its parent's trace. [`crate::trace::fork`] says how.

use std::cell::{OnceCell, RefCell};
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use rquickjs::{Ctx, Function, Result, Value};
use signal_hook::low_level::signal_name;

use crate::event_loop::{Kind, Spec};
use crate::node::Node;
use crate::node::callbacks::Callback;
use crate::platform::children;
use crate::platform::descriptors::OwnedFd;
use crate::script::Opaque;
use crate::trace::fork::{Axis, Channel, Follower, Invitation, Uplink};
use crate::trace::{Id, Text, Time};

const MESSAGE: Spec = Spec::new(Kind::Tick).label("message event");

/// The running children of one loop that are part of the trace.
#[derive(Default)]
pub(in crate::node) struct Forks {
    running: RefCell<Vec<Arc<Follower>>>,
    /// This loop's virtual time in nanoseconds, for the threads that follow them. The time that all threads see
    /// would not do: it steps back as workers take turns.
    virtual_time: OnceCell<Arc<AtomicU64>>,
}

impl Forks {
    pub(super) fn add(&self, child: Arc<Follower>) {
        self.running.borrow_mut().push(child);
    }

    pub(super) fn remove(&self, child: &Arc<Follower>) {
        self.running.borrow_mut().retain(|other| !Arc::ptr_eq(other, child));
    }
}

/// The other end of a script's channel, if it is in the same trace.
pub(super) enum Relative {
    Parent(Arc<Uplink>),
    Child(Arc<Follower>),
}

impl Relative {
    fn channel(&self) -> &Channel {
        match self {
            Self::Parent(uplink) => &uplink.channel,
            Self::Child(follower) => &follower.channel,
        }
    }
}

impl Node {
    /// In a child that has joined a trace: the fork, which is the cause of its script.
    pub(in crate::node) fn join_parent(&self) -> Option<Id> {
        let handle = self.cx.handle();
        let uplink = handle.tracer().uplink().filter(|_| !self.is_worker())?;
        uplink.begin(handle.family().epoch.as_nanos(), self.cx.lane(), self.cx.now())
    }

    /// The link for a child that is to run `script`, if the run is traced and the system has descriptors to spare.
    pub(super) fn invite(&self, script: String) -> Option<(Invitation, OwnedFd)> {
        let handle = self.cx.lane().is_on().then(|| self.cx.handle())?;
        let (tracer, epoch) = (handle.tracer().clone(), handle.family().epoch);
        if !handle.is_virtual() {
            let axis = Axis::Real { epoch_nanos: epoch.as_nanos() };
            return Invitation::new(tracer, script, axis, move || epoch.now()).ok();
        }
        let time = self.io.forks.virtual_time.get_or_init(Arc::default).clone();
        self.show_forks_the_time();
        Invitation::new(tracer, script, Axis::Virtual, move || Time::from_nanos(time.load(Acquire)))
            .ok()
    }

    /// Call before the script may affect a child, so that on the virtual clock the effect is not dated earlier.
    #[inline]
    pub(in crate::node) fn show_forks_the_time(&self) {
        if let Some(time) = self.io.forks.virtual_time.get() {
            time.store(self.cx.now().as_nanos(), Release);
        }
    }

    /// Takes what the children have recorded so far, and lets them go on unrecorded.
    pub(in crate::node) fn abandon_forks(&self) {
        self.show_forks_the_time();
        for child in self.io.forks.running.take() {
            child.end("outlives its parent, unrecorded".into());
        }
    }

    /// Call before the script hears from a socket. A child may have written to it, and on the virtual clock that
    /// must be in the trace before time moves on.
    #[inline]
    pub(super) fn catch_up_with_forks(&self) {
        if self.cx.is_virtual() {
            self.io.forks.running.borrow().iter().for_each(|child| _ = child.catch_up());
        }
    }
}

/// How a trace tells of a child's end.
pub(super) fn describe_end(status: Option<ExitStatus>) -> Text {
    match status.map(|status| (status.code(), children::fatal_signal(status))) {
        Some((Some(code), _)) => format!("exits with code {code}").into(),
        Some((_, Some(signal))) => {
            format!("is killed by {}", signal_name(signal).unwrap_or("a signal")).into()
        }
        _ => "ends".into(),
    }
}

pub(super) fn parent(ctx: Ctx<'_>) -> Option<Opaque<Relative>> {
    let uplink = Node::of(&ctx).cx.handle().tracer().uplink().cloned();
    uplink.map(|uplink| Opaque::new(Relative::Parent(uplink)))
}

pub(super) fn note_send(ctx: Ctx<'_>, to: Option<Opaque<Relative>>) {
    if let Some(relative) = to {
        let node = Node::of(&ctx);
        node.show_forks_the_time();
        relative.channel().send(node.cx.lane(), node.cx.now());
    }
}

/// Queues the tick that emits the next message.
pub(super) fn deliver<'js>(
    ctx: Ctx<'js>,
    from: Option<Opaque<Relative>>,
    emit: Value<'js>,
) -> Result<()> {
    let node = Node::of(&ctx);
    let emit = Callback::new(&ctx, Function::from_value(node.engine.carry(emit)?)?, Vec::new());
    let lane = node.cx.lane();
    let message = from.and_then(|relative| {
        if let Relative::Child(child) = &*relative {
            child.catch_up();
        }
        relative.channel().receive(lane, node.cx.now())
    });
    lane.caused_by(message.or(lane.running()), || node.queue_tick(MESSAGE, emit));
    Ok(())
}
