//! The browser's end of its link to a renderer, and how it knows what that renderer has left to do.
//!
//! On the virtual clock, the renderer runs only when it is told to, and then says when it next has work: see
//! [`lockstep`](crate::event_loop::Follower).
//!
//! On the real clock, the browser stays alive for a renderer from each message that it sends until the renderer is known
//! to be at rest. A probe follows the message, and is answered once the renderer's queues are empty and nothing keeps it
//! alive. The answer comes behind all that the renderer sent before it. It counts only if nothing was sent after the
//! probe, and otherwise another goes out. So a run ends only when no renderer has work and no message is on its way.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::messages::{Launch, ToRenderer};
use super::{RendererPeer, Sites};
use crate::event_loop::{Context, Halt, KeepAlive, Kind, Spec, cost};
use crate::ipc::{Guise, Incoming, Link, Placement, Refusal};
use crate::protocol::sites::RendererId;
use crate::trace::{LaneBlock, LaneId};

/// Probing a renderer that is in a conversation would double its messages, so the next probe waits this long.
pub(super) const PROBE_INTERVAL: Duration = Duration::from_millis(4);

const AT_WORK: Spec = Spec::new(Kind::Ipc).label("a renderer at work");

pub(super) struct Linked {
    id: RendererId,
    pub link: Link<ToRenderer>,
    /// Its lanes in the trace, if it shares this process.
    pub lanes: Option<Range<LaneId>>,
    at_work: Option<KeepAlive>,
    is_probe_stale: bool,
}

impl Linked {
    pub fn start(cx: &Context, sites: &Arc<Sites>, launch: Launch) -> io::Result<Self> {
        let io = sites.links.io.as_ref().expect("only a run with embedded renderers has none");
        let (id, name) = (launch.role.id, launch.role.thread_name("io").into());
        let guise = Guise { name, lanes: cx.handle().tracer().reserve_block() };
        let lanes = guise.lanes.filter(|_| sites.links.placement == Placement::Thread);
        let peer = RendererPeer::new(launch, sites.options.queue, sites.options.shutdown);
        let browser = sites.clone();
        let link = io.connect_as(guise, peer, &sites.links.placement, move |incoming, relay| {
            let task = match incoming {
                Incoming::Message(message) => browser.hear(id, message),
                Incoming::Gone(departure) => browser.hear_of_death(id, departure),
            };
            if let Some((spec, work)) = task {
                relay.post(&browser.control.main, spec, work);
            }
        })?;
        sites.renderer_pids.lock().insert(id, link.pid());
        Ok(Self {
            id,
            link,
            lanes: lanes.map(LaneBlock::ids),
            at_work: None,
            is_probe_stale: false,
        })
    }

    pub fn send(&mut self, cx: &Context, sites: &Sites, message: ToRenderer) {
        // A death is reported where it is noticed.
        if let Some(error) =
            self.link.send_unbounded(message).err().filter(|it| it.refusal != Refusal::Closed)
        {
            cx.halt(Halt::Limit(format!("a message to a renderer was refused: {}", error.refusal)));
        }
        if cx.is_virtual() {
            sites.wake_by(self.id, cx.now() + cost::HOP);
        } else if self.at_work.is_none() {
            self.at_work = Some(cx.keep_alive_from(AT_WORK, None));
            self.probe();
        } else {
            self.is_probe_stale = true;
        }
    }

    pub fn probe(&mut self) {
        self.is_probe_stale = false;
        let _ = self.link.send_untraced(ToRenderer::Probe);
    }

    /// Returns whether it must be probed again.
    pub fn on_rest(&mut self) -> bool {
        self.at_work.take_if(|_| !self.is_probe_stale);
        self.is_probe_stale
    }
}
