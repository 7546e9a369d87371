//! One global and its loop: a page, or one of its workers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rquickjs::{Ctx, Result};
use url::Url;

use super::frames::Frames;
use super::globals::Scope;
use super::idle::IdleQueue;
use super::net::Net;
use super::parsing::ParserBudget;
use super::timers::Timers;
use super::worker::{Owner, Workers};
use super::{errors, globals};
use crate::event_loop::{Context, Spec, Task, TaskId};
use crate::page::peers::Peers;
use crate::script::{Engine, Held, Options, call_builtin};
use crate::web::{self, Cluster};

const ABORT: &str = "web/js/abort.js";

/// What a page shares with its workers.
#[derive(Clone)]
pub(super) struct PageShared {
    pub(super) peers: Peers,
    pub(super) cluster: Cluster,
    /// Tells origins apart: zero for the page's, or else the number of the `data:` worker that began it.
    pub(super) partition: u64,
    /// Set by an error that nothing handled, on any thread.
    pub(super) failed: Arc<AtomicBool>,
}

pub(super) struct Agent {
    pub(super) cx: Context,
    pub(super) engine: Engine,
    pub(super) shared: PageShared,
    pub(super) url: RefCell<Url>,
    /// What stacks and messages call the document or script at that URL.
    pub(super) script_name: RefCell<String>,
    /// Present in a worker.
    pub(super) owner: Option<Owner>,
    pub(super) net: Rc<Net>,
    pub(super) timers: Timers,
    pub(super) parser_budget: ParserBudget,
    pub(super) frames: Frames,
    pub(super) idle: IdleQueue,
    pub(super) workers: Workers,
    pub(super) task_number: Cell<u64>,
}

impl Agent {
    /// Makes the engine, with every global that costs nothing until it is used.
    pub(super) fn start(
        cx: &Context,
        options: Options,
        shared: PageShared,
        url: Url,
        owner: Option<Owner>,
    ) -> Result<Rc<Self>> {
        let engine = Engine::new(cx, options)?;
        let net = Net::install(cx, &engine, shared.peers.clone(), url.clone());
        let agent = Rc::new(Self {
            cx: cx.clone(),
            engine: engine.clone(),
            shared,
            url: RefCell::new(url),
            script_name: RefCell::default(),
            owner,
            net,
            timers: Timers::default(),
            parser_budget: ParserBudget::default(),
            frames: Frames::default(),
            idle: IdleQueue::default(),
            workers: Workers::default(),
            task_number: Cell::default(),
        });
        engine.set_state(agent.clone());
        web::install(&engine, agent.clone(), agent.shared.cluster.clone());
        errors::install(&engine);
        engine.set_module_hooks("page/js/modules.js");
        engine.with(|ctx| globals::install(&agent, &ctx))?;
        Ok(agent)
    }

    pub(super) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Engine::of(ctx).state()
    }

    pub(super) fn scope(&self) -> Scope {
        self.owner.as_ref().map_or(Scope::Window, |owner| owner.scope)
    }

    /// Whether a script could have added a listener. If not, events need not be made.
    pub(super) fn may_have_listeners(&self) -> bool {
        self.engine.is_loaded("web/js/listeners.js")
    }

    /// Whether all that is left is `AbortSignal.timeout`s whose end no script would notice. The virtual clock need not
    /// ask, since it waits for nothing.
    pub(super) fn awaits_only_unobserved_signals(&self) -> bool {
        let Self { cx, engine, .. } = self;
        let is_alone = self.owner.is_none() && self.workers.is_empty() && !cx.is_kept_alive();
        let ask = || {
            engine.run_builtin(|ctx| {
                call_builtin(&ctx, ABORT, "areUnobserved", (cx.scheduler().delayed_len(),))
            })
        };
        is_alone && !cx.is_virtual() && engine.is_loaded(ABORT) && ask() == Some(true)
    }

    /// Queues a task that calls a builtin's function.
    pub(super) fn post(&self, spec: Spec, delay: Duration, steps: Held) -> TaskId {
        let engine = self.engine.clone();
        let work = move |_: &Context| {
            engine.run_builtin(|ctx| steps.call::<_, ()>(&ctx, ()));
        };
        if delay.is_zero() {
            return self.cx.post(spec, work);
        }
        let due = self.cx.timer_start() + delay;
        self.cx.scheduler().schedule_loosely(
            Task::new(self.cx.scheduler().ticket_from(spec, self.cx.locate(), Some(due)), work),
            due,
        )
    }
}
