//! One loop and its engine: a page's, which its frames share, or a worker's.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rquickjs::{Ctx, Result};
use url::Url;

use super::environment::{Environment, Origin};
use super::errors;
use super::frames::Frames;
use super::globals::Scope;
use super::idle::IdleQueue;
use super::net::EarlyReads;
use super::parsing::ParserBudget;
use super::timers::Timers;
use super::window::{Commits, Membership};
use super::worker::{Owner, Workers};
use crate::event_loop::Context;
use crate::page::peers::Peers;
use crate::protocol::Navigation;
use crate::script::{Engine, Options, call_builtin};
use crate::web::Cluster;

const ABORT: &str = "web/js/abort.js";

/// What a page shares with its workers.
#[derive(Clone)]
pub(super) struct PageShared {
    pub(super) peers: Peers,
    pub(super) cluster: Cluster,
    /// Set by an error that nothing handled, on any thread.
    pub(super) failed: Arc<AtomicBool>,
}

impl PageShared {
    pub(super) fn note_failure(&self) {
        if !self.failed.swap(true, Relaxed) {
            self.peers.note_failure();
        }
    }
}

pub(super) struct Agent {
    pub(super) cx: Context,
    pub(super) engine: Engine,
    pub(super) shared: PageShared,
    pub(super) environments: Environments,
    /// Present in a worker.
    pub(super) owner: Option<Owner>,
    /// The run's program and its URL. Absent in a worker.
    pub(super) first_page: OnceCell<Navigation>,
    /// Present on the main loop of a renderer that is one of a browser's several.
    pub(super) membership: OnceCell<Membership>,
    pub(super) early_reads: Rc<EarlyReads>,
    pub(super) timers: Timers,
    pub(super) parser_budget: ParserBudget,
    pub(super) frames: Frames,
    pub(super) commits: Commits,
    pub(super) idle: IdleQueue,
    pub(super) workers: Workers,
    pub(super) task_number: Cell<u64>,
}

/// The environments of a loop that have not ended, by their numbers.
#[derive(Default)]
pub(super) struct Environments {
    live: RefCell<BTreeMap<u32, Weak<Environment>>>,
    count: Cell<u32>,
}

impl Environments {
    pub(super) fn next_number(&self) -> u32 {
        self.count.replace(self.count.get().wrapping_add(1))
    }

    pub(super) fn add(&self, environment: &Rc<Environment>) {
        self.live.borrow_mut().insert(environment.number, Rc::downgrade(environment));
    }

    pub(super) fn remove(&self, environment: &Environment) {
        self.live.borrow_mut().remove(&environment.number);
    }

    /// The oldest comes first.
    pub(super) fn all(&self) -> Vec<Rc<Environment>> {
        self.live.borrow().values().filter_map(Weak::upgrade).collect()
    }
}

impl Agent {
    /// Makes the engine, and its first environment.
    pub(super) fn start(
        cx: &Context,
        options: Options,
        shared: PageShared,
        (url, origin): (Url, Origin),
        owner: Option<Owner>,
    ) -> Result<Rc<Self>> {
        let engine = Engine::new(cx, options)?;
        let agent = Rc::new(Self {
            cx: cx.clone(),
            engine: engine.clone(),
            shared,
            environments: Environments::default(),
            owner,
            first_page: OnceCell::new(),
            membership: OnceCell::new(),
            early_reads: Rc::default(),
            timers: Timers::default(),
            parser_budget: ParserBudget::default(),
            frames: Frames::default(),
            commits: Commits::default(),
            idle: IdleQueue::default(),
            workers: Workers::default(),
            task_number: Cell::default(),
        });
        engine.set_state(agent.clone());
        errors::install(&engine);
        engine.with(|ctx| Environment::start(&agent, &ctx, url, origin))?;
        Ok(agent)
    }

    pub(super) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Engine::of(ctx).state()
    }

    pub(super) fn scope(&self) -> Scope {
        self.owner.as_ref().map_or(Scope::Window, |owner| owner.scope)
    }

    /// The environment of the window that the page has now, or the worker's.
    pub(super) fn main(&self) -> Rc<Environment> {
        self.engine.main_realm().state()
    }

    /// Whether all that is left is `AbortSignal.timeout`s whose end no script would notice. The virtual clock need not
    /// ask, since it waits for nothing.
    pub(super) fn awaits_only_unobserved_signals(&self) -> bool {
        let Self { cx, engine, .. } = self;
        let is_alone = self.owner.is_none() && self.workers.is_empty() && !cx.is_kept_alive();
        let ask = || {
            engine.main_realm().run_builtin(|ctx| {
                call_builtin(&ctx, ABORT, "areUnobserved", (cx.scheduler().delayed_len(),))
            })
        };
        is_alone && !cx.is_virtual() && engine.is_loaded(ABORT) && ask() == Some(true)
    }
}
