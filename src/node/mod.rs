//! The Node hosts: libuv's loop, `process`, modules, workers and I/O. Node 26 and Node 10 share all of it, and differ
//! only where the code asks for the [`Version`].

mod callbacks;
mod ending;
mod globals;
mod io;
mod modules;
mod natives;
mod os;
mod pace;
mod phases;
mod policy;
mod poll;
mod port_order;
mod process;
mod questions;
mod resources;
mod services;
mod timers;
mod vm;
mod worker;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use parking_lot::Mutex;
use rquickjs::{Ctx, Result};

use self::callbacks::Ticks;
use self::io::{Io, System};
use self::pace::Pace;
use self::phases::Phases;
use self::policy::Libuv;
use self::process::Listeners;
use self::resources::Resources;
use self::timers::{Immediates, Timers};
use self::worker::{Parent, Waiters, Workers};
use crate::event_loop::{Context, Ending, EventLoop, Halt, Kind, Spec, Task};
use crate::run::{Exit, Host, Program, ProgramKind, Settings};
use crate::script::{self, Engine, call_builtin};
use crate::web::Cluster;

#[cfg_attr(not(feature = "lab"), allow(unused_imports))]
pub(crate) use self::questions::{MODEL, NODE_10_MODEL};

const SCRIPT: Spec = Spec::new(Kind::Script).label("main script");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Version {
    #[default]
    Node26,
    Node10,
}

/// What a thread starts with. A worker shares its parent's system, cluster and waiters.
#[derive(Clone)]
struct Thread {
    /// 0 for the main thread.
    id: u64,
    parent: Option<Parent>,
    engine: script::Options,
    system: System,
    cluster: Cluster,
    waiters: Waiters,
    /// `process.env`, for threads that share it.
    shared_variables: Arc<Mutex<BTreeMap<String, String>>>,
}

/// One thread of a Node process.
pub(crate) struct Node {
    pub cx: Context,
    pub engine: Engine,
    pub settings: Settings,
    pub version: Version,
    pub resources: Resources,
    system: System,
    io: Io,
    thread: Thread,
    ticks: Ticks,
    timers: Timers,
    immediates: Immediates,
    phases: Phases,
    pace: Pace,
    signals: Listeners,
    workers: Workers,
    /// The `exit` event has begun.
    is_exiting: Cell<bool>,
    /// The exit code of a loop that ran out of work.
    final_code: Cell<i32>,
    has_uncaught_error: Cell<bool>,
}

/// Runs the program in `settings` as Node's main thread.
pub(crate) fn run(event_loop: EventLoop, settings: &Settings) -> Exit {
    let (program, args) = (settings.program.clone(), settings.args.clone());
    let (engine, system) = (
        settings.engine_options(),
        System::new(settings.access, &settings.outputs, settings.on_file_step.clone()),
    );
    system.add_program(&program);
    let thread = Thread {
        id: 0,
        parent: None,
        engine,
        system: system.clone(),
        cluster: Cluster::default(),
        waiters: Waiters::default(),
        shared_variables: Arc::default(),
    };
    let exit = run_thread(event_loop, settings.clone(), thread, move |ctx| {
        run_program(ctx, &program, args)
    });
    Exit { written: system.written(), modes: system.changed_modes(), ..exit }
}

fn run_program(ctx: &Ctx<'_>, program: &Program, args: Vec<String>) -> Result<()> {
    if std::env::var_os("NODE_OPTIONS").is_some() {
        call_builtin::<()>(ctx, "node/process/js/flags.js", "checkInheritedFlags", ())?;
    }
    let format = match program.kind {
        ProgramKind::CommonJs => Some("commonjs"),
        ProgramKind::Module => Some("module"),
        ProgramKind::Script | ProgramKind::Page => None,
    };
    let path = program.path().map(|path| path.to_string_lossy().into_owned());
    call_builtin(
        ctx,
        "node/js/main.js",
        "runProgram",
        (&*program.name, path, &*program.source, format, args),
    )
}

fn run_thread(
    event_loop: EventLoop,
    settings: Settings,
    thread: Thread,
    main: impl FnOnce(&Ctx<'_>) -> Result<()> + 'static,
) -> Exit {
    let cx = event_loop.context().clone();
    let Ok(node) = Node::new(&cx, settings, thread) else {
        cx.halt(Halt::OutOfMemory);
        return Exit::new(1, event_loop.shut_down(), None);
    };
    cx.keep_segments_whole();
    let script = cx.lane().caused_by(node.join_parent(), || node.script_task(main));
    let report = event_loop.run_with(&mut Libuv::new(node.clone(), script));
    let code = match report.ending {
        Ending::Halted(Halt::Exit(code)) => code,
        Ending::Finished => node.final_code.get(),
        _ => 1,
    };
    let halted_at = node.engine.halted_at();
    let unfinished = node.report_unfinished(&report);
    let signal = node.signals.fatal.get();
    let has_uncaught_error = node.has_uncaught_error.get();
    node.close();
    Exit { signal, unfinished, has_uncaught_error, ..Exit::new(code, report, halted_at) }
}

impl Node {
    fn new(cx: &Context, settings: Settings, thread: Thread) -> Result<Rc<Self>> {
        let engine = Engine::new(cx, thread.engine.clone())?;
        let node = Rc::new(Self {
            cx: cx.clone(),
            engine: engine.clone(),
            version: if settings.host == Host::Node10 { Version::Node10 } else { Version::Node26 },
            settings,
            resources: Resources::new(cx.clone()),
            system: thread.system.clone(),
            io: Io::default(),
            thread,
            ticks: Ticks::default(),
            timers: Timers::default(),
            immediates: Immediates::default(),
            phases: Phases::default(),
            pace: Pace::default(),
            signals: Listeners::default(),
            workers: Workers::default(),
            is_exiting: Cell::default(),
            final_code: Cell::default(),
            has_uncaught_error: Cell::default(),
        });
        engine.set_state(node.clone());
        node.prepare_to_watch_buffers();
        globals::install(&node)?;
        Ok(node)
    }

    /// The host that `ctx` runs in.
    pub(crate) fn of(ctx: &Ctx<'_>) -> Rc<Self> {
        Engine::of(ctx).state()
    }

    fn script_task(self: &Rc<Self>, main: impl FnOnce(&Ctx<'_>) -> Result<()> + 'static) -> Task {
        let mut ticket = self.cx.scheduler().ticket_from(SCRIPT, None, None);
        ticket.because(|| "the script runs before the loop starts");
        let node = self.clone();
        Task::new(ticket, move |_| {
            if !node.invoke(main) && node.version == Version::Node10 {
                node.postpone_drain();
            }
            node.after_worker_script();
        })
    }

    #[inline]
    fn is_alive(&self) -> bool {
        self.awaits_callback() || self.timers.is_closing()
    }

    /// Whether something that is referenced has yet to call back.
    #[inline]
    fn awaits_callback(&self) -> bool {
        self.immediates.keep_alive()
            || self.timers.referenced() > 0
            || self.cx.is_kept_alive()
            || !self.phases.is_empty()
    }

    fn close(&self) {
        self.workers.stop();
        self.signals.stop(&self.settings.signals);
        self.finish_io();
        self.engine.close();
    }
}
