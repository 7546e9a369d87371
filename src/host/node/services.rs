//! Node's answers to what the shared APIs ask of a host.

use std::time::Duration;

use rquickjs::{Ctx, Result, Value};

use super::Node;
use super::callbacks::Callback;
use crate::event_loop::{Context, Task};
use crate::host::common::Services;
use crate::script::{self, Held};

impl Services for Node {
    fn is_node(&self) -> bool {
        true
    }

    fn call(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) {
        Node::call(self, steps);
    }

    /// An event listener's exception is thrown again from a tick, so the other listeners run first.
    fn report_exception<'js>(&self, ctx: &Ctx<'js>, error: Value<'js>) -> Result<()> {
        let throw = script::function(ctx, "", |ctx: Ctx<'js>, error: Value<'js>| {
            Err::<(), _>(ctx.throw(error))
        })?;
        self.next_tick(Callback::new(ctx, throw, vec![Held::new(ctx, error)]));
        Ok(())
    }

    fn queue_task(&self, steps: Held) {
        self.invoke(|ctx| {
            self.set_immediate(ctx, Callback::new(ctx, steps.get(ctx)?, Vec::new())).map(drop)
        });
    }

    fn after_delay(&self, steps: Held, delay: Duration) {
        self.invoke(|ctx| {
            self.set_unreferenced_timer(ctx, steps.get(ctx)?, delay.as_secs_f64() * 1e3)
        });
    }

    fn wake_port(&self, cx: &Context, serial: u64, task: Task) {
        if cx.is_quitting() { cx.refuse(task.ticket) } else { self.phases.wake_port(serial, task) }
    }
}
