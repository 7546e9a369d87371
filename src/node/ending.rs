//! How a thread ends: `beforeExit` and `exit`, uncaught exceptions, and the list of what an early end loses.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use rquickjs::{Ctx, Object, Result};

use super::callbacks::Callback;
use super::{Node, call_builtin};
use crate::event_loop::{Ending, Halt, Kind, Report, Spec, Task};
use crate::script::{self, Abrupt, Held, Text};
use crate::trace::Stream;
use crate::web::show_contents;

const EXIT: &str = "node/js/exit.js";
const FAULTS: &str = "node/js/faults.js";
const UNFINISHED: &str = "node/js/unfinished.js";

const MAX_LISTED_LOSSES: usize = 20;

impl Node {
    pub(super) fn before_exit_task(self: &Rc<Self>) -> Option<Task> {
        self.lifecycle_task(
            "beforeExit",
            "the loop has run out of work, and a listener may give it more",
            |node| {
                node.call(|ctx| call_builtin(ctx, EXIT, "emitBeforeExit", ()));
            },
        )
    }

    pub(super) fn exit_task(self: &Rc<Self>) -> Option<Task> {
        self.lifecycle_task(
            "exit",
            "the loop has ended: promises still run, but no tick or callback",
            |node| {
                node.call(|ctx| call_builtin(ctx, EXIT, "finish", ()));
                node.postpone_drain();
                node.invoke(|ctx| {
                    call_builtin(ctx, EXIT, "exitCode", ())
                        .map(|code: f64| node.final_code.set(code as i32))
                });
            },
        )
    }

    /// There is none if nobody can be listening, or the loop is only draining after a quit.
    fn lifecycle_task(
        self: &Rc<Self>,
        event: &'static str,
        rule: &'static str,
        emit: fn(&Self),
    ) -> Option<Task> {
        if !self.engine.is_loaded(EXIT) || self.cx.is_quitting() {
            return None;
        }
        let mut ticket =
            self.cx.scheduler().ticket_from(Spec::new(Kind::Lifecycle).label(event), None, None);
        ticket.because(|| rule);
        let node = self.clone();
        Some(Task::new(ticket, move |_| emit(&node)))
    }

    /// Offers an exception to the script's listeners, and ends the thread if they do not handle it.
    #[cold]
    pub(super) fn throw_uncaught(&self, error: &Held, origin: &str) {
        match self
            .engine
            .enter(|ctx| call_builtin::<Option<f64>>(&ctx, EXIT, "offerUncaught", (error, origin)))
        {
            Ok(None) => drop(self.engine.enter(|ctx| self.take_another_turn(&ctx))),
            Ok(Some(code)) => self.fail(error, code as i32),
            Err(Abrupt::Threw(second)) => {
                let code = self.engine.enter(|ctx| call_builtin(&ctx, EXIT, "handlerFailed", ()));
                self.fail(&second, code.unwrap_or(1));
            }
            Err(Abrupt::Halted) => {}
        }
    }

    /// As in Node, an empty immediate makes sure that what the exception left behind gets its drain.
    fn take_another_turn(&self, ctx: &Ctx<'_>) -> Result<()> {
        let nothing = script::function(ctx, "", || ())?;
        self.set_immediate(ctx, Callback::new(ctx, nothing, Vec::new())).map(drop)
    }

    fn fail(&self, error: &Held, code: i32) {
        self.has_uncaught_error.set(true);
        if !self.send_error_to_parent(error) {
            let report = self.engine.with(|ctx| {
                let thrown = error.value(&ctx);
                let mut report = self.engine.describe(&ctx, &thrown);
                show_contents(&ctx, &thrown, &mut report);
                match call_builtin(&ctx, FAULTS, "detailsOf", (thrown,)) {
                    Ok(Text(details)) => report.frames += &details,
                    Err(_) => drop(ctx.catch()),
                }
                report
            });
            self.engine.write(Stream::Stderr, format!("{report}\n").as_bytes());
        }
        self.cx.halt(Halt::Exit(code));
    }

    /// Prints and returns the writes, buffers and messages that a signal or `process.exit()` has abandoned.
    pub(super) fn report_unfinished(&self, report: &Report) -> Vec<String> {
        if !matches!(report.ending, Ending::Quit | Ending::Halted(Halt::Exit(_) | Halt::Stuck)) {
            return Vec::new();
        }
        let mut counts = BTreeMap::<_, usize>::new();
        for (what, place) in self.unfinished() {
            *counts.entry((place, what)).or_default() += 1;
        }
        let describe = |((place, what), count): ((Option<String>, String), usize)| {
            let times = if count > 1 { format!("{count} × ") } else { String::new() };
            let place = place.map_or_else(String::new, |place| format!(", from {place}"));
            format!("{times}{what}{place}")
        };
        let losses: Vec<_> = counts.into_iter().map(describe).collect();
        if !losses.is_empty() {
            let mut text = String::from("renderloop: the script ended with work unfinished:\n");
            for loss in losses.iter().take(MAX_LISTED_LOSSES) {
                let _ = writeln!(text, "  {}", script::printable(loss));
            }
            if losses.len() > MAX_LISTED_LOSSES {
                let _ = writeln!(text, "  and {} more", losses.len() - MAX_LISTED_LOSSES);
            }
            self.engine.remark(&text);
        }
        losses
    }

    fn unfinished(&self) -> Vec<(String, Option<String>)> {
        let list = |ctx: Ctx<'_>| {
            let items: Vec<Object> = call_builtin(&ctx, UNFINISHED, "listUnfinished", ())?;
            items.iter().map(|item| Ok((item.get("what")?, item.get("where")?))).collect()
        };
        self.engine
            .is_loaded(UNFINISHED)
            .then(|| self.engine.after_halt(list))
            .flatten()
            .unwrap_or_default()
    }
}
