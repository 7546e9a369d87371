//! One global object, a window's or a worker's, and the work that it has under way. HTML calls that an environment.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::{Ctx, Result, Value};
use slab::Slab;
use url::Url;

use super::agent::Agent;
use super::globals;
use super::net::Net;
use super::timers::TimerList;
use crate::event_loop::{Context, Spec, TaskId};
use crate::script::{Held, Realm};
use crate::web;

/// An origin as a global has it.
#[derive(Clone, Default)]
pub(super) struct Origin {
    /// Present where it does not follow from the URL, as in a blank or a sandboxed frame.
    pub(super) text: Option<String>,
    /// Tells origins apart, even opaque ones. The page's own is empty.
    pub(super) partition: Arc<str>,
}

pub(super) struct Environment {
    pub(super) agent: Rc<Agent>,
    pub(super) realm: Realm,
    /// Counted from 0 on each loop.
    pub(super) number: u32,
    pub(super) origin: Origin,
    pub(super) url: RefCell<Url>,
    /// What stacks and messages call the document or script at that URL.
    pub(super) script_name: RefCell<String>,
    pub(super) net: Rc<Net>,
    pub(super) timers: TimerList,
    /// Those of its builtins that have not run yet.
    tasks: Rc<RefCell<Slab<TaskId>>>,
}

/// A task that an environment has queued.
#[derive(Clone, Copy)]
pub(super) struct Posted {
    pub(super) id: TaskId,
    place: usize,
}

impl Environment {
    /// Gives a new realm every global that costs nothing until it is used.
    pub(super) fn start(
        agent: &Rc<Agent>,
        ctx: &Ctx<'_>,
        url: Url,
        origin: Origin,
    ) -> Result<Rc<Self>> {
        let realm = Realm::of(ctx);
        let environment = Rc::new(Self {
            agent: agent.clone(),
            realm: realm.clone(),
            number: agent.environments.next_number(),
            origin,
            net: Net::install(
                &agent.cx,
                &realm,
                agent.shared.peers.clone(),
                agent.early_reads.clone(),
                url.clone(),
            ),
            url: RefCell::new(url),
            script_name: RefCell::default(),
            timers: TimerList::default(),
            tasks: Rc::default(),
        });
        realm.set_state(environment.clone());
        realm.set_module_hooks("page/js/modules.js");
        agent.environments.add(&environment);
        web::install(&realm, environment.clone(), agent.shared.cluster.clone());
        globals::install(&environment, ctx)?;
        Ok(environment)
    }

    pub(super) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Realm::of(ctx).state()
    }

    /// The one on this loop whose global is `value`. A window's function that is called on another window serves that one.
    pub(super) fn with_global(value: &Value<'_>) -> Option<Rc<Self>> {
        let is_it = |it: &Rc<Self>| {
            it.realm
                .context(value.ctx().clone())
                .is_ok_and(|ctx| *ctx.globals().as_value() == *value)
        };
        Agent::of(value.ctx()).environments.all().into_iter().find(is_it)
    }

    /// Drops all that is under way. Its functions can still be called, but nothing that they ask for will happen.
    pub(super) fn end(&self) {
        let Agent { cx, environments, idle, workers, .. } = &*self.agent;
        self.realm.end();
        environments.remove(self);
        self.clear_timers();
        self.tasks.take().into_iter().for_each(|(_, task)| _ = cx.cancel(task));
        idle.cancel_all(cx, &self.realm);
        let mut lock_clients = workers.terminate_those_of(cx, self);
        lock_clients.extend(self.net.lock_client());
        self.agent.release_locks_of(lock_clients);
        self.net.close();
        web::stop_listening(&self.realm);
    }

    /// Gives the first window the first page's URL.
    pub(super) fn move_to(&self, url: &str) {
        if let Ok(url) = Url::parse(url) {
            self.net.set_base_url(url.clone());
            self.url.replace(url);
        }
    }

    /// Whether it is the page's own window, as opposed to an iframe's or a pop-up's.
    pub(super) fn is_main(&self) -> bool {
        self.realm == self.agent.engine.main_realm()
    }

    pub(super) fn origin_text(&self) -> String {
        let of_url = || self.url.borrow().origin().ascii_serialization();
        self.origin.text.clone().unwrap_or_else(of_url)
    }

    /// Whether a script could have added a listener. If not, events need not be made.
    pub(super) fn may_have_listeners(&self) -> bool {
        self.realm.is_loaded("web/js/listeners.js")
    }

    /// Queues a task that calls a builtin's function, unless the environment has ended.
    pub(super) fn post(&self, spec: Spec, steps: Held) -> Option<Posted> {
        if self.realm.has_ended() {
            return None;
        }
        let (cx, realm, tasks) = (&self.agent.cx, self.realm.clone(), self.tasks.clone());
        let place = self.tasks.borrow().vacant_key();
        let work = move |_: &Context| {
            tasks.borrow_mut().try_remove(place);
            realm.run_builtin(|ctx| steps.call::<_, ()>(&ctx, ()));
        };
        let id = cx.post(spec, work);
        self.tasks.borrow_mut().insert(id);
        Some(Posted { id, place })
    }

    pub(super) fn cancel(&self, task: Posted) {
        if self.agent.cx.cancel(task.id) {
            self.tasks.borrow_mut().try_remove(task.place);
        }
    }
}
