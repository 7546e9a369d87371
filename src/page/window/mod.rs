//! The page's own loop, from the browser peer's first message to the last unload event.
//!
//! `js/` holds what lies around the document: the user's input, the location, frames and the tab's lifecycle.

mod final_state;
mod globals;
mod iframes;
mod sites;
mod wheel;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use url::Url;

use super::agent::{Agent, PageShared};
use super::dom::decode_program;
use super::environment::{Environment, Origin};
use super::policy::Chromium;
use crate::event_loop::{EventLoop, Halt, Kind, Spec, Task, Time};
use crate::page::peers::Peers;
use crate::protocol::{Destination, FromBrowser, Input, Navigation};
use crate::run::{Exit, ProgramKind};
use crate::script::{self, call_builtin};
use crate::trace::What;
use crate::web::Cluster;
pub(super) use globals::install;
pub(super) use iframes::FRAME_WINDOW;
#[cfg(feature = "lab")]
pub(crate) use iframes::PAGE_IS_LEFT;
pub(crate) use sites::{Membership, SiteRole, carry_out};
pub(super) use wheel::Commits;
pub(crate) use wheel::{Layer, WheelTurn, commit_to, turn_wheel};

const INPUT: &str = "page/window/js/input.js";
const LIFECYCLE: &str = "page/window/js/lifecycle.js";
const TOOLBAR: &str = "page/window/js/toolbar.js";

/// Runs the page that the browser peer sends, until nothing is left that could run or the loop is stopped.
///
/// With a `membership`, the renderer has no page of its own, and shows whichever frames the browser gives it.
pub(crate) fn run(
    event_loop: EventLoop,
    options: script::Options,
    peers: Peers,
    membership: Option<Membership>,
) -> Exit {
    let cx = event_loop.context().clone();
    // The browser peer starts first, so that it works while the engine is being made.
    let browser = peers.connect(&cx, |cx, message| {
        if let Some(agent) = cx.state::<Agent>() {
            agent.on_browser_message(message);
        }
    });
    let cluster = membership.as_ref().map(|it| Cluster::of_site(&it.role.name()));
    let shared = PageShared { peers, cluster: cluster.unwrap_or_default(), failed: Arc::default() };
    let blank = Url::parse("about:blank").expect("it is a valid URL");
    let Ok(agent) = Agent::start(&cx, options, shared, (blank, Origin::default()), None) else {
        cx.halt(Halt::OutOfMemory);
        return Exit::new(1, event_loop.shut_down(), None);
    };
    agent.frames.browser.get_or_init(|| browser);
    cx.set_state(agent.clone());
    membership.into_iter().for_each(|membership| agent.join_browser(membership));

    let mut report = event_loop.run_with(&mut Chromium::new(agent.clone()));
    agent.workers.terminate_all(&cx, &mut report);
    let halted_at = agent.engine.halted_at();
    let page_state = agent.final_state();
    agent.engine.close();
    let has_uncaught_error = agent.shared.failed.load(Relaxed);
    Exit {
        page_state,
        has_uncaught_error,
        ..Exit::new(has_uncaught_error.into(), report, halted_at)
    }
}

impl Agent {
    fn on_browser_message(self: &Rc<Self>, message: FromBrowser) {
        match message {
            FromBrowser::Navigate(navigation) => {
                let navigation = self.first_page.get_or_init(|| navigation);
                self.engine.run_builtin(|ctx| self.show_first_page(&ctx, navigation));
                self.set_drawable(true);
            }
            FromBrowser::Input(input) => self.on_input(&input),
            FromBrowser::Go(Destination::Url(url)) => self.tell_page(TOOLBAR, "navigate", (url,)),
            FromBrowser::Go(Destination::Reload) => self.tell_page(TOOLBAR, "reload", ()),
            FromBrowser::Go(Destination::Back) => self.tell_page(TOOLBAR, "back", ()),
            FromBrowser::Go(Destination::Forward) => self.tell_page(TOOLBAR, "forward", ()),
            FromBrowser::Visibility { hidden } => {
                self.set_drawable(!hidden);
                self.throttle_timers(hidden);
                self.tell_page(LIFECYCLE, "setHidden", (hidden,));
            }
            FromBrowser::Vsync { frame_time } => self.on_vsync(Time::ZERO + frame_time),
        }
    }

    fn show_first_page(
        &self,
        ctx: &Ctx<'_>,
        Navigation { url, program }: &Navigation,
    ) -> Result<()> {
        let environment = Environment::of(ctx);
        environment.move_to(url);
        let (text, encoding) = decode_program(program);
        self.cx.record(|| What::Source { file: program.name.clone(), text: text.clone() });
        let (source, name) = (&*text, &*program.name);
        environment.script_name.replace(name.to_owned());
        if program.kind == ProgramKind::Page {
            return call_builtin(
                ctx,
                "page/dom/js/loader/parser.js",
                "parsePage",
                (source, url, name, encoding.name()),
            );
        }
        let args = (source, url, program.kind == ProgramKind::Module, name);
        call_builtin(ctx, "page/window/js/program.js", "runProgram", args)
    }

    fn on_input(self: &Rc<Self>, input: &Input) {
        self.tell_page(INPUT, "perform", (input,));
        if input.is_discrete() {
            self.note_discrete_input();
        }
    }

    fn tell_page(&self, module: &str, function: &str, args: impl for<'js> IntoArgs<'js>) {
        self.engine
            .main_realm()
            .run_builtin(|ctx| call_builtin::<()>(&ctx, module, function, args));
    }

    /// The task that fires a closing page's last events, if anything could be listening.
    pub(super) fn unload_task(self: &Rc<Self>) -> Option<Task> {
        let is_heard = self.environments.all().iter().any(|it| it.may_have_listeners());
        let agent = is_heard.then(|| self.clone())?;
        let ticket = self.cx.scheduler().ticket(Spec::new(Kind::Lifecycle).label("unload"));
        let closer = if self.membership.get().is_some() { sites::ORDERS } else { LIFECYCLE };
        Some(Task::new(ticket, move |_| agent.tell_page(closer, "closePage", ())))
    }
}

/// An action as `input.js` takes it.
impl<'js> IntoJs<'js> for &Input {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let action = Object::new(ctx.clone())?;
        let kind = match self {
            Input::Click(selector) => action.set("selector", selector).and(Ok("click")),
            Input::Move(selector) => action.set("selector", selector).and(Ok("move")),
            Input::Key(key) => action.set("key", key).and(Ok("key")),
            Input::Scroll(pixels) => action.set("deltaY", pixels).and(Ok("scroll")),
        };
        action.set("kind", kind?)?;
        Ok(action.into_value())
    }
}
