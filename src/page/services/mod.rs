//! A page's answers to what the shared APIs and the DOM ask of a host.

use std::time::Duration;

use rquickjs::{Ctx, Result, Value};

use super::environment::Environment;
use super::errors;
use crate::event_loop::{Kind, Spec};
use crate::script::Held;
use crate::web::Services;

impl Services for Environment {
    fn builtins_folder(&self) -> &'static str {
        "page/services/js"
    }

    fn call(&self, steps: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) {
        // All the ports of a loop call this on one environment, which may have ended since.
        self.agent.engine.main_realm().run_builtin(|ctx| steps(&ctx));
    }

    fn report_exception<'js>(&self, ctx: &Ctx<'js>, error: Value<'js>) -> Result<()> {
        errors::report_exception(ctx, error);
        Ok(())
    }

    fn queue_task(&self, steps: Held) {
        self.post(Spec::default(), steps);
    }

    fn after_delay(&self, steps: Held, delay: Duration) {
        let spec = Spec::new(Kind::Timer).label("AbortSignal.timeout");
        if delay.is_zero() {
            self.post(spec, steps);
        } else {
            self.realm.state::<Self>().post_delayed(spec, delay, steps);
        }
    }
}
