//! The wiring: starts a program's threads and peers, watches over them, and shuts them down in order.
//!
//! ```
//! use renderloop::event_loop::Clock;
//! use renderloop::host::Program;
//! use renderloop::renderer::{Options, Renderer};
//! use renderloop::script::Output;
//!
//! let program = Program::script("setTimeout(() => console.log('an hour later'), 3.6e6)");
//! let (output, captured) = Output::capture();
//! let outcome = Renderer::start(Options { clock: Clock::Virtual, output, ..Options::new(program) })?.wait();
//! assert_eq!((outcome.code, captured.stdout().as_str()), (0, "an hour later\n"));
//! # Ok::<(), renderloop::renderer::StartError>(())
//! ```
//!
//! A renderer has no global state and installs no signal handler, so one process can run any number of them.
//!
//! # Shutting down
//!
//! 1. A trigger sets the main loop's quit flag; the timeout halts it instead. The first [`Cause`] is kept.
//! 2. The loop ends by its [`Shutdown`](crate::event_loop::Shutdown) rules, and interrupts a task that outlasts the
//!    grace. A page gets its last events. The host joins its workers.
//! 3. Each last task has a grace of its own, so [`Renderer::wait`] bounds their sum: it halts the loop 400 ms
//!    after the grace, or after the deadline of a drain if that is later.
//! 4. A halt cannot reach a thread that is inside one long native call. A quarter of a second later, `wait` stops
//!    waiting for it. Its queue is closed and its host calls refuse, so it can do no more than end.
//! 5. Only now do the peers stop, so that the beacons and storage writes of step 2 reach them. The IO thread joins
//!    or reaps them, and is joined last.
//!
//! The thread in `wait` never runs a script and takes no lock that a script's thread holds for long, so nothing that
//! a script does can hold these steps up.

mod clients;
mod compositor;
mod control;
mod links;
mod lone;
mod options;
mod outcome;
mod page_end;
mod sites;
#[cfg(feature = "lab")]
mod stops;
mod storage_place;
mod wiring;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::browser::Step;
use crate::event_loop::{Clock, EventLoop, Handle, LoopThread};
use crate::run::{Exit, Host, Settings, Signals};
use crate::script::{THREAD_STACK_SIZE, Unsupported};
use crate::timing::Model;
#[cfg(feature = "lab")]
pub(crate) use compositor::COMPOSITOR;
use control::{Control, EndGuard};
#[cfg(feature = "lab")]
pub(crate) use options::Internal;
pub use options::{Options, StartError};
pub use outcome::{Cause, Outcome};
#[cfg(feature = "lab")]
pub(crate) use sites::RendererPeer;
pub use wiring::PEERS;
use wiring::{Wiring, WiringOwner};

/// A program that is running. Dropping it halts the program, and joins its threads.
#[must_use = "a renderer is halted when it is dropped"]
pub struct Renderer {
    main: LoopThread<Option<Exit>>,
    /// After `main`, so that it is dropped later.
    page: Option<WiringOwner>,
    remote: Remote,
    options: Options,
    started: Instant,
    unsupported: Unsupported,
}

/// Acts on a running renderer from any thread. Once the renderer has ended, it does nothing.
#[derive(Clone)]
pub struct Remote {
    control: Arc<Control>,
    signals: Signals,
    /// Absent for the Node hosts, which have no peers.
    page: Option<Wiring>,
}

impl Renderer {
    /// Checks the options, and starts the program on a thread of its own.
    pub fn start(options: Options) -> Result<Self, StartError> {
        let started = Instant::now();
        options.check()?;
        // The page and the remote need the loop's handle, so the thread starts first and waits for them.
        let (ready, is_ready) = crossbeam_channel::bounded(1);
        let builder = EventLoop::builder().clock(options.clock).queue(options.queue.build(None));
        let builder =
            if options.has_browser_process() { builder.name("browser-main") } else { builder };
        let builder = builder.chooser(options.internal.chooser.clone());
        let builder = builder.tracer(options.tracer.clone()).shutdown(options.shutdown);
        let main = builder.spawn(THREAD_STACK_SIZE, move |event_loop| {
            let (remote, settings) = is_ready.recv().ok()?;
            Some(run_host(event_loop, remote, &settings))
        })?;
        // Should the next step fail, this must be dropped before `main` is joined.
        let ready = ready;

        let unsupported = Unsupported::default();
        let remote = Remote::new(main.handle(), &options, &unsupported)?;
        let settings = settings(&options, remote.signals.clone(), unsupported.clone());
        let _ = ready.send((remote.clone(), settings));
        Ok(Self {
            main,
            page: remote.page.clone().map(|page| WiringOwner(page, remote.control.clone())),
            remote,
            options,
            started,
            unsupported,
        })
    }

    /// For other threads to act on the renderer.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Waits for the end, enforcing the timeout, and stops every thread and child process.
    pub fn wait(self) -> Outcome {
        let Self { main, page, remote: Remote { control, .. }, options, started, unsupported } =
            self;
        let (mut panic, look) = (None, page.as_ref().and_then(|page| page.0.hang_check(&options)));
        let exit = if control.supervise((started, options.timeout), options.shutdown, look) {
            let exit = main.join().flatten();
            panic = exit.is_none().then(|| Cause::Panic("the main thread panicked".to_owned()));
            exit
        } else {
            main.detach();
            None
        };
        if page.is_some() {
            // The last messages to the peers would otherwise be traced under the caller's name, often `main`.
            options.tracer.lane("supervisor").enter();
        }
        let time_left =
            options.timeout.map_or(Duration::MAX, |it| it.saturating_sub(started.elapsed()));
        let remains = page.as_ref().map(|page| page.0.shut_down(time_left));
        let mut outcome = Outcome::new(
            exit,
            panic.or(control.cause()),
            remains.unwrap_or_default(),
            &unsupported,
            &options,
        );
        if outcome.code == 0 && page.is_some_and(|page| page.0.is_unsaved()) {
            outcome.code = 2;
        }
        outcome
    }
}

fn settings(options: &Options, signals: Signals, unsupported: Unsupported) -> Settings {
    let Options { host, memory_limit, access, spawns_self, .. } = *options;
    let leak_heap = options.internal.leak_heap;
    Settings {
        host,
        program: options.program.clone(),
        args: options.args.clone(),
        seed: options.seed.or((options.clock == Clock::Virtual).then_some(0)),
        memory_limit,
        access,
        outputs: options.outputs.clone(),
        on_file_step: options.internal.on_file_step.clone(),
        signals,
        output: options.output.clone(),
        leak_heap,
        spawns_self,
        unsupported,
        is_compared: options.internal.is_compared,
    }
}

fn run_host(event_loop: EventLoop, remote: Remote, settings: &Settings) -> Exit {
    let _guard = EndGuard(remote.control);
    match remote.page {
        Some(page) => page.run(event_loop, settings),
        None => crate::node::run(event_loop, settings),
    }
}

impl Remote {
    fn new(
        main: &Handle,
        options: &Options,
        unsupported: &Unsupported,
    ) -> Result<Self, StartError> {
        let control = Arc::new(Control::new(main.clone()));
        let page = (options.host == Host::Browser)
            .then(|| Wiring::start(control.clone(), options, unsupported.clone()))
            .transpose()?;
        let unheard = control.clone();
        Ok(Self {
            control,
            signals: Signals::new(move |signal| unheard.stop(Cause::Signal(signal))),
            page,
        })
    }

    /// Quits, as closing the tab would.
    pub fn close(&self) {
        self.control.stop(Cause::Closed);
    }

    /// Hands a signal to the script's own listener. Without one, the renderer quits.
    pub fn signal(&self, number: i32) {
        self.signals.raise(number);
    }

    /// Whether the script has a listener for this signal.
    #[cfg(feature = "lab")]
    pub(crate) fn listens_for(&self, number: i32) -> bool {
        self.signals.has_listener(number)
    }

    /// Whether the script's own listener for this signal has yet to run, or to return.
    pub fn owes_answer(&self, number: i32) -> bool {
        self.signals.is_unanswered(number)
    }

    /// Whether a signal, a close or a timeout has begun to shut the renderer down.
    pub fn is_stopping(&self) -> bool {
        self.control.cause().is_some()
    }

    /// Performs a step on a page, after those before it and no sooner than its time.
    pub fn perform(&self, step: Step) {
        self.page.iter().for_each(|page| page.perform(step.clone()));
    }

    /// Lets a page with [live input](Options::live_input) end, once it has nothing left to do.
    pub fn end_input(&self) {
        self.page.iter().for_each(Wiring::end_input);
    }

    /// The main loop, to post to it or to [quit it at a virtual time](Handle::quit_at).
    /// Such a quit has the same bounds as a [close](Self::close). In a run with tabs or sites it is the browser's loop,
    /// and a quit halts the renderers without their last events.
    pub fn main_loop(&self) -> &Handle {
        self.control.expect_silent_quit();
        &self.control.main
    }

    /// The name and process id of each peer that has been started. A browser's renderers are among them, oldest first.
    pub fn peers(&self) -> Vec<(&'static str, u32)> {
        self.page.as_ref().map(Wiring::pids).unwrap_or_default()
    }
}

/// What a search must know of a host.
#[cfg_attr(not(feature = "lab"), allow(dead_code))]
pub(crate) fn model_of(host: Host) -> Model {
    match host {
        Host::Browser => crate::page::MODEL,
        Host::Node => crate::node::MODEL,
        Host::Node10 => crate::node::NODE_10_MODEL,
    }
}
