//! Node's answers to what the shared APIs ask of a host.

use std::time::Duration;

use rquickjs::object::Accessor;
use rquickjs::{Ctx, Object, Result, Value};

use super::Node;
use super::callbacks::Callback;
use crate::event_loop::{Context, Task, Time};
use crate::script::{self, Held, Stream};
use crate::web::Services;

impl Services for Node {
    fn builtins_folder(&self) -> &'static str {
        "node/services/js"
    }

    /// Every thread counts from the start of the process.
    fn time_origin(&self, _now: Time) -> Time {
        Time::ZERO
    }

    fn extend_console(&self, console: &Object<'_>) -> Result<()> {
        // That module puts the class in the getter's place.
        fn load(ctx: Ctx<'_>) -> Result<Value<'_>> {
            script::require::<Object>(&ctx, "node/js/lib/console.js")?.get("Console")
        }
        console.prop("Console", Accessor::from(load).enumerable().configurable())
    }

    fn print(&self, ctx: &Ctx<'_>, stream: Stream, text: &str) -> Result<()> {
        self.print_for_console(ctx, stream, text)
    }

    fn call(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) {
        Node::call(self, steps);
    }

    fn call_internal(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) {
        self.invoke(steps);
    }

    /// An event listener's exception is thrown again from a tick, so the other listeners run first.
    fn report_exception<'js>(&self, ctx: &Ctx<'js>, error: Value<'js>) -> Result<()> {
        let throw = script::function(ctx, "", |ctx: Ctx<'js>, error: Value<'js>| {
            Err::<(), _>(ctx.throw(error))
        })?;
        let throw = self.engine.carry(throw.into_value())?.get()?;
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

    fn was_cut_short(&self) -> bool {
        self.is_drain_postponed()
    }

    fn open_port(&self, serial: u64) {
        self.phases.ports.borrow_mut().open(serial);
    }

    fn close_port(&self, serial: u64) {
        let unserved = self.phases.ports.borrow_mut().close(serial);
        if let Some(task) = unserved {
            self.cx.scheduler().withdraw(task.ticket);
        }
    }

    fn take_port_turn(&self, serial: u64) -> bool {
        self.phases.ports.borrow_mut().take_turn(serial)
    }

    fn wake_port(&self, cx: &Context, serial: u64, mut task: Task) {
        if cx.is_quitting() {
            return cx.scheduler().refuse(task.ticket);
        }
        task.ticket.because(|| "poll serves each port that has messages once a turn");
        let merged = self.phases.ports.borrow_mut().wake(serial, task);
        if let Some(task) = merged {
            cx.scheduler().withdraw(task.ticket);
        }
    }
}
