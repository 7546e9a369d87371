//! One global's messages to the browser's table of Web Locks. `browser/locks.rs` says why each is a call.
//!
//! In an explored run, the table hears a message as it is sent, so the news is in the queues at once, and no receipt is
//! sent or awaited. But a request or a query can be slow, so that another global's overtakes it. A search tries that
//! too: it then waits here for a round trip, with all that follow it. A slow release is not tried, since what it delays
//! is a grant, whose time varies anyway.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use parking_lot::Mutex;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::Net;
use super::calls::Calls;
use super::natives::Callback;
use crate::event_loop::chooser::Matters;
use crate::page::agent::Agent;
use crate::protocol::locks::{IfTaken, LockInfo, LockNews, LockRequest, ToLocks};
use crate::protocol::{Answer, Call, JsString, ToBrowser};
use crate::script::{Exports, Held};

const LABEL: &str = "lock request";

/// The clients that have used locks on a worker's thread. Its owner releases theirs when it has ended.
pub(in crate::page) type LockClients = Arc<Mutex<BTreeSet<u64>>>;

#[derive(Default)]
pub(super) struct LockUse {
    /// Present once the global has sent a message.
    client: Cell<Option<u64>>,
    slow: RefCell<VecDeque<(Call, ToLocks)>>,
}

/// A loop's calls on behalf of globals that have ended.
struct Executor(Rc<Calls>);

pub(super) fn natives(exports: &Exports<'_>) -> Result<()> {
    exports.function("requestLock", request)?;
    exports.function("releaseLock", |ctx: Ctx<'_>, id: u32| {
        let net = Net::of(&ctx);
        net.calls.cancel(id);
        net.ask_locks(&Agent::of(&ctx), ToLocks::ReleaseLock(net.calls.call(id)), drop);
    })?;
    exports.function("queryLocks", |ctx: Ctx<'_>, partition: String, done: Held| {
        let done = Callback::new(&ctx, done);
        Net::of(&ctx).ask_locks(&Agent::of(&ctx), ToLocks::QueryLocks(partition), move |answer| {
            if let Answer::Lock(LockNews::State(state)) = answer {
                done.call((state,));
            }
        });
    })
}

fn request(ctx: Ctx<'_>, fields: Object<'_>, listener: Held) -> Result<u32> {
    let request = LockRequest {
        partition: fields.get("partition")?,
        name: fields.get::<_, JsString>("name")?,
        is_shared: fields.get("isShared")?,
        if_taken: match (fields.get("steal")?, fields.get("ifAvailable")?) {
            (true, _) => IfTaken::Steal,
            (false, true) => IfTaken::GiveUp,
            (false, false) => IfTaken::Wait,
        },
    };
    let listener = Callback::new(&ctx, listener);
    let hear = move |answer| match answer {
        Answer::Lock(LockNews::Granted) => listener.call(("granted",)),
        Answer::Lock(LockNews::Unavailable) => listener.call(("unavailable",)),
        Answer::Lock(LockNews::Stolen) => listener.call(("stolen",)),
        _ => {}
    };
    Ok(Net::of(&ctx).ask_locks(&Agent::of(&ctx), ToLocks::RequestLock(request), hear))
}

impl<'js> IntoJs<'js> for LockInfo {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let info = Object::new(ctx.clone())?;
        info.set("name", self.name)?;
        info.set("client", self.client as f64)?;
        info.set("isShared", self.is_shared)?;
        info.set("isHeld", self.is_held)?;
        Ok(info.into_value())
    }
}

impl Net {
    /// Its number at the table, if it has used that.
    pub(in crate::page) fn lock_client(&self) -> Option<u64> {
        self.locks.client.get()
    }

    fn ask_locks(
        self: &Rc<Self>,
        agent: &Rc<Agent>,
        message: ToLocks,
        listener: impl Fn(Answer) + 'static,
    ) -> u32 {
        let id = self.calls.open(LABEL, listener);
        if self.calls.is_closed() {
            return id;
        }
        let call = self.calls.call(id);
        self.locks.client.set(Some(call.client));
        if self.locks.slow.borrow().is_empty() && !agent.finds_slow(&message) {
            agent.tell_locks(&self.calls, call, message);
            return id;
        }
        self.locks.slow.borrow_mut().push_back((call, message));
        if self.locks.slow.borrow().len() == 1 {
            let (net, agent) = (self.clone(), agent.clone());
            self.ask_browser(LABEL, move || {
                net.locks
                    .slow
                    .take()
                    .into_iter()
                    .for_each(|(call, it)| agent.tell_locks(&net.calls, call, it))
            });
        }
        id
    }
}

impl Agent {
    /// Gives up the locks and requests of globals that have ended.
    pub(in crate::page) fn release_locks_of(&self, clients: Vec<u64>) {
        if clients.is_empty() {
            return;
        }
        let executor = self.cx.state().unwrap_or_else(|| {
            let executor = Rc::new(Executor(Calls::new(&self.cx, self.shared.peers.clone())));
            self.cx.set_state(executor.clone());
            executor
        });
        let Executor(calls) = &*executor;
        self.tell_locks(
            calls,
            calls.call(calls.open(LABEL, drop)),
            ToLocks::ReleaseLocksOf(clients),
        );
    }

    fn tell_locks(&self, calls: &Rc<Calls>, call: Call, message: ToLocks) {
        if let Some(owner) = &self.owner {
            owner.lock_clients.lock().insert(call.client);
        }
        match message {
            _ if self.cx.chooser().is_none() => {}
            ToLocks::RequestLock(_) | ToLocks::QueryLocks(_) => calls.stop_awaiting(call.id),
            ToLocks::ReleaseLock(_) | ToLocks::ReleaseLocksOf(_) => calls.cancel(call.id),
        }
        // As with printing, the order of two loops' messages shows.
        self.cx.before_printing();
        self.shared.peers.tell_browser(ToBrowser::Locks(call, message));
    }

    /// Whether a search makes this message slow. That can matter only if there is another global.
    fn finds_slow(&self, message: &ToLocks) -> bool {
        let is_alone =
            self.owner.is_none() && self.workers.is_empty() && !self.engine.has_several_realms();
        let is_slow = |what: fmt::Arguments<'_>| {
            self.cx
                .takes_variant(Matters::Always, || format!("{what} is slow to reach the browser"))
        };
        match message {
            _ if is_alone => false,
            ToLocks::RequestLock(it) => {
                is_slow(format_args!("the request for the lock '{}'", it.name))
            }
            ToLocks::QueryLocks(_) => is_slow(format_args!("a query of the locks")),
            ToLocks::ReleaseLock(_) | ToLocks::ReleaseLocksOf(_) => false,
        }
    }
}
