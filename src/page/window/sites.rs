//! A renderer that is one of a browser's several, and `native:sites`. Documented in `js/frames/sites.d.ts`.
//!
//! Its first window shows nothing, and only holds the tree of frames. The browser's orders go to that as JSON.

use std::rc::Rc;
use std::sync::Arc;

use rquickjs::convert::List;
use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Object, Result, Value};
use serde::{Deserialize, Serialize};

use crate::event_loop::Context;
use crate::page::agent::Agent;
use crate::page::environment::Environment;
use crate::protocol::Navigation;
use crate::protocol::sites::{
    History, Order, Purpose, RendererId, Report, ToSite, first_id_of, site_name, site_of,
};
use crate::script::{Exports, Text, call_builtin};
use crate::web::{Bridge, Packed};

pub(super) const ORDERS: &str = "page/window/js/frames/orders.js";

/// Which of the browser's renderers this is.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SiteRole {
    pub id: RendererId,
    pub site: String,
    /// How many renderers its site has had before.
    pub generation: u32,
    pub first_page: Navigation,
}

impl SiteRole {
    /// Its site, with a number if it is not that site's first.
    pub fn name(&self) -> String {
        match self.generation {
            0 => site_name(&self.site).to_owned(),
            earlier => format!("{} #{}", site_name(&self.site), earlier + 1),
        }
    }

    /// Such as `renderer-io (other.test)`.
    pub fn thread_name(&self, job: &str) -> String {
        format!("renderer-{job} ({})", self.name())
    }
}

pub(crate) struct Membership {
    pub role: SiteRole,
    pub bridge: Arc<Bridge>,
}

/// The task for a message from the browser.
pub(crate) fn carry_out(cx: &Context, message: ToSite) {
    let Some(agent) = cx.state::<Agent>() else { return };
    let Some(Membership { bridge, .. }) = agent.membership.get() else { return };
    let ToSite { order, mut parcels, adoption, number } = message;
    match (&order, parcels.pop_if(|_| matches!(order, Order::PortMessage(_)))) {
        (Order::PortMessage(end), Some(parcel)) => bridge.deliver(cx, *end, parcel),
        (Order::PortClosed(end), _) => bridge.close(cx, *end),
        _ => {
            let values = parcels.into_iter().map(|parcel| bridge.unwrap(parcel)).collect();
            let adopts = adoption.is_some();
            agent.engine.run_builtin(|ctx| give_order(&ctx, bridge, &order, values, adoption));
            adopts.then(|| agent.set_drawable(true));
        }
    }
    if matches!(order, Order::Input { input, .. } if input.is_discrete()) {
        agent.note_discrete_input();
    }
    if let Some(number) = number {
        bridge.report(Report::Answered(number), Vec::new());
    }
}

fn give_order<'js>(
    ctx: &Ctx<'js>,
    bridge: &Arc<Bridge>,
    order: &Order,
    values: Vec<Packed>,
    adoption: Option<History>,
) -> Result<()> {
    match *order {
        Order::Input { frame, ref input } => {
            return call_builtin(ctx, ORDERS, "performInput", (frame as f64, input));
        }
        // The commonest order is spared the JSON.
        Order::Relay { frame, purpose: Purpose::PostMessage } => {
            return call_builtin(ctx, ORDERS, "receiveMessage", (frame as f64, values));
        }
        _ => {}
    }
    let json = serde_json::to_string(order).expect("an order is plain data");
    let adoption = adoption.map(|History { entries, current }| {
        let entries: Vec<_> = entries.into_iter().map(|(_, entry)| bridge.unwrap(entry)).collect();
        List((entries, current as f64))
    });
    call_builtin(ctx, ORDERS, "carryOut", (ctx.json_parse(json)?, values, adoption))
}

impl Agent {
    pub(super) fn join_browser(self: &Rc<Self>, membership: Membership) {
        let Membership { role, .. } = self.membership.get_or_init(|| membership);
        self.main().move_to(&self.first_page.get_or_init(|| role.first_page.clone()).url);
    }
}

pub(super) fn natives<'js>(exports: &Exports<'js>) -> Result<()> {
    let agent = Agent::of(exports.ctx());
    let describe = |Membership { role, .. }: &Membership| {
        let renderer = Object::new(exports.ctx().clone())?;
        renderer.set("site", &role.site)?;
        renderer.set("generation", role.generation)?;
        renderer.set("firstId", first_id_of(role.id) as f64)?;
        Result::Ok(renderer)
    };
    exports.value("renderer", agent.membership.get().map(describe).transpose()?)?;
    exports.function("siteOf", |url: Text| site_of(&url.0))?;
    exports.function("report", report)?;
    exports.function("throttleTimers", |ctx: Ctx<'js>, is_hidden: bool| {
        Environment::of(&ctx).throttle_timers(is_hidden)
    })
}

fn report<'js>(ctx: Ctx<'js>, report: Value<'js>, Opt(values): Opt<Vec<Packed>>) -> Result<()> {
    let json = ctx.json_stringify(report)?.map(|json| json.to_string()).transpose()?;
    let report = serde_json::from_str(&json.unwrap_or_default())
        .map_err(|error| Exception::throw_type(&ctx, &error.to_string()))?;
    let agent = Agent::of(&ctx);
    if let Some(Membership { bridge, .. }) = agent.membership.get() {
        agent.cx.allow_interleaving();
        bridge.report(report, values.unwrap_or_default());
    }
    Ok(())
}
