//! The Web Locks of every window and worker: <https://w3c.github.io/web-locks/>.
//!
//! A request that waits keeps no loop alive, since it may never be granted. Yet a run must not end while a grant is on its
//! way. So every message gets an answer at once, which its sender stays alive for, and that answer comes *after* the news
//! that the message brings to others. By the time the sender can rest, the news is in their queues. A global that has
//! ended cannot wait, so a loop that lives on gives up its locks for it.

use std::collections::{BTreeMap, VecDeque};

use crate::protocol::locks::{IfTaken, LockInfo, LockNews, LockRequest, ToLocks};
use crate::protocol::sites::RendererId;
use crate::protocol::{Call, JsString};

/// What is to be sent, in this order.
pub(crate) type LockNewsList = Vec<(Call, LockNews)>;

/// A partition, and a name in it.
type Resource = (String, JsString);

#[derive(Default)]
pub(crate) struct Locks {
    /// Only those that somebody holds.
    queues: BTreeMap<Resource, Queue>,
    resources: BTreeMap<Call, Resource>,
}

#[derive(Default)]
struct Queue {
    held: Vec<Claim>,
    waiting: VecDeque<Claim>,
}

#[derive(Clone, Copy)]
struct Claim {
    call: Call,
    is_shared: bool,
}

impl Queue {
    fn has_room_for(&self, claim: &Claim) -> bool {
        self.held.first().is_none_or(|holder| holder.is_shared && claim.is_shared)
    }

    fn remove(&mut self, call: Call) {
        match self.held.iter().position(|it| it.call == call) {
            Some(index) => _ = self.held.remove(index),
            None => self.waiting.retain(|it| it.call != call),
        }
    }

    fn grant_in_order(&mut self, news: &mut LockNewsList) {
        while let Some(&claim) = self.waiting.front().filter(|it| self.has_room_for(it)) {
            self.held.extend(self.waiting.pop_front());
            news.push((claim.call, LockNews::Granted));
        }
    }
}

impl Locks {
    pub fn receive(&mut self, call: Call, message: ToLocks) -> LockNewsList {
        let mut news = LockNewsList::new();
        let answer = match message {
            ToLocks::RequestLock(request) => self.request(call, request, &mut news),
            ToLocks::ReleaseLock(request) => {
                news = self.withdraw(vec![request]);
                LockNews::Released
            }
            ToLocks::ReleaseLocksOf(clients) => {
                news = self.withdraw_if(|it| clients.contains(&it.client));
                LockNews::Released
            }
            ToLocks::QueryLocks(partition) => LockNews::State(self.state_of(&partition)),
        };
        news.push((call, answer));
        news
    }

    /// Call when a renderer has ended.
    pub fn forget(&mut self, renderer: RendererId) -> LockNewsList {
        self.withdraw_if(|it| it.renderer() == renderer)
    }

    fn request(&mut self, call: Call, request: LockRequest, news: &mut LockNewsList) -> LockNews {
        let LockRequest { partition, name, is_shared, if_taken } = request;
        let (claim, resource) = (Claim { call, is_shared }, (partition, name));
        let queue = self.queues.entry(resource.clone()).or_default();
        let is_free = queue.waiting.is_empty() && queue.has_room_for(&claim);
        match if_taken {
            IfTaken::GiveUp if !is_free => return LockNews::Unavailable,
            IfTaken::Wait if !is_free => {
                queue.waiting.push_back(claim);
                self.resources.insert(call, resource);
                return LockNews::Waiting;
            }
            IfTaken::Steal => {
                for victim in queue.held.drain(..) {
                    self.resources.remove(&victim.call);
                    news.push((victim.call, LockNews::Stolen));
                }
            }
            IfTaken::GiveUp | IfTaken::Wait => {}
        }
        queue.held.push(claim);
        self.resources.insert(call, resource);
        LockNews::Granted
    }

    fn withdraw_if(&mut self, is_doomed: impl Fn(&Call) -> bool) -> LockNewsList {
        self.withdraw(self.resources.keys().copied().filter(is_doomed).collect())
    }

    /// All go before any lock is granted, so that none is granted to one of them.
    fn withdraw(&mut self, requests: Vec<Call>) -> LockNewsList {
        let mut changed = Vec::new();
        for call in requests {
            let Some(resource) = self.resources.remove(&call) else { continue };
            self.queues.get_mut(&resource).into_iter().for_each(|queue| queue.remove(call));
            changed.push(resource);
        }
        let mut news = LockNewsList::new();
        for resource in changed {
            let Some(queue) = self.queues.get_mut(&resource) else { continue };
            queue.grant_in_order(&mut news);
            if queue.held.is_empty() {
                self.queues.remove(&resource);
            }
        }
        news
    }

    fn state_of(&self, partition: &str) -> Vec<LockInfo> {
        let mut state = Vec::new();
        for ((_, name), queue) in self.queues.iter().filter(|((it, _), _)| it == partition) {
            let claims = queue.held.iter().chain(&queue.waiting).enumerate();
            state.extend(claims.map(|(index, claim)| LockInfo {
                name: name.clone(),
                client: claim.call.client,
                is_shared: claim.is_shared,
                is_held: index < queue.held.len(),
            }));
        }
        state
    }
}
