//! What to run, and how.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;

use crate::browser::{HANG_TIMEOUT, Step, StorageError};
use crate::event_loop::{Chooser, Clock, Shutdown};
use crate::ipc::Placement;
use crate::network::{Route, Site, SiteError};
use crate::output_file::OutputFile;
use crate::protocol::PAGE_ORIGIN;
use crate::protocol::sites::site_of;
use crate::queue::QueueKind;
use crate::run::{Access, Host, OnFileStep, Program, ProgramKind};
use crate::script::Output;
use crate::trace::Tracer;

/// The engine and the hosts' own code need some of this before a script has done anything.
const LEAST_MEMORY: usize = 4 << 20;

/// Everything about a run.
///
/// Later releases may add fields, so a literal must end with `..Options::new(program)`, or with other options.
#[derive(Clone)]
pub struct Options {
    /// The script or page.
    pub program: Program,
    /// Whose order and APIs it gets.
    pub host: Host,
    /// Real or virtual time.
    pub clock: Clock,
    /// Seeds `Math.random`. On the virtual clock, no seed means 0.
    pub seed: Option<u64>,
    /// Where stdout and stderr go.
    pub output: Output,
    /// Where the trace goes.
    pub tracer: Tracer,
    /// The files that the caller will write. One that the run opens then refuses to be replaced.
    pub outputs: Vec<OutputFile>,
    /// The main loop's queue.
    pub queue: QueueKind,

    /// The real time after which [`Renderer::wait`](super::Renderer::wait) halts the run.
    pub timeout: Option<Duration>,
    /// The bytes that scripts may allocate.
    pub memory_limit: usize,
    /// How the loops stop after a quit.
    pub shutdown: Shutdown,
    /// This process is the `renderloop` binary, so a Node script may start it again as `process.execPath`.
    pub spawns_self: bool,

    /// For a page: whether its peers, and the renderers of a browser with tabs or sites, are threads or processes. A program that chooses processes must call
    /// [`serve_if_child`](crate::ipc::serve_if_child) with [`PEERS`](super::PEERS).
    pub peers: Placement,
    /// For a page: what happens to it, in the order of the times.
    pub input: Vec<Step>,
    /// For a page: keeps it open for [`Remote::perform`](super::Remote::perform), until
    /// [`Remote::end_input`](super::Remote::end_input).
    pub live_input: bool,
    /// For a page: the folder that it may load from, if not its own.
    pub root: Option<PathBuf>,
    /// For a page: the folders that serve other origins. Of two for one origin, the last wins.
    pub sites: Vec<Site>,
    /// For a page: the files that answer other URLs.
    pub routes: Vec<Route>,
    /// For a page: the JSON file that keeps `localStorage`. Without one, each run starts empty.
    pub storage: Option<PathBuf>,
    /// For a page: starts a browser that owns its renderers, even if nothing else calls for one. Live input needs that
    /// to open a tab, or to kill a renderer.
    pub tabs: bool,
    /// For a page: how long input may go unanswered before its renderer is reported as hung.
    pub hang_timeout: Duration,
    /// For a page: whether a hung renderer is then killed.
    pub kills_hung: bool,
    /// For a page: whether the outcome lists all that reached the peers.
    pub receipts: bool,

    /// For Node: the script's own arguments.
    pub args: Vec<String>,
    /// What the script may reach.
    pub access: Access,

    #[doc(hidden)]
    pub internal: Internal,
}

/// What only this crate sets. Nobody else can make one, so every literal of [`Options`] needs a base, and a new field
/// breaks none. `#[non_exhaustive]` would forbid those literals altogether.
#[derive(Clone)]
pub struct Internal {
    /// Delays the virtual clock as a schedule says. It serves one run.
    pub(crate) chooser: Option<Chooser>,
    /// Leaves the script's objects for the process's exit to free, which is quicker.
    pub(crate) leak_heap: bool,
    /// Follows the steps in which a Node script changes files.
    pub(crate) on_file_step: Option<OnFileStep>,
    /// The run will be compared with others, so a page reports its final state, and no builtin prints a duration.
    pub(crate) is_compared: bool,
    /// Where a browser's children make their temporary files, so that a lab can look for leftovers.
    pub(crate) temp_folder: Option<PathBuf>,
}

/// Why a renderer did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// A Node host was given something that only a page can use.
    #[error("{0} is only for the browser host")]
    NeedsBrowser(&'static str),
    /// A page was given a Node script's arguments.
    #[error("the arguments after `--` are only for the Node hosts; add --host node")]
    NeedsNode,
    /// A sealed run was given real files.
    #[error("a sealed run can have no root, sites, routes or storage file")]
    Sealed,
    /// No script could start within the memory limit.
    #[error("the memory limit must be at least {}", ByteSize(LEAST_MEMORY as u64))]
    TooLittleMemory,
    /// The root, a site or a route is wrong.
    #[error(transparent)]
    Site(#[from] SiteError),
    /// An explored run changes no file.
    #[error("an explored run can have no storage file")]
    ExploredStorage,
    /// The storage file is wrong.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The system refused a thread or a channel.
    #[error("cannot start the renderer: {0}")]
    System(#[from] io::Error),
}

impl Options {
    /// Runs `program` as `renderloop run` would by default.
    pub fn new(program: Program) -> Self {
        Self {
            host: program.default_host(),
            program,
            clock: Clock::default(),
            seed: None,
            output: Output::standard(),
            tracer: Tracer::default(),
            outputs: Vec::new(),
            queue: QueueKind::default(),
            timeout: None,
            memory_limit: 2 << 30,
            shutdown: Shutdown::default(),
            spawns_self: false,
            peers: Placement::default(),
            input: Vec::new(),
            live_input: false,
            root: None,
            sites: Vec::new(),
            routes: Vec::new(),
            storage: None,
            tabs: false,
            hang_timeout: HANG_TIMEOUT,
            kills_hung: false,
            receipts: false,
            args: Vec::new(),
            access: Access::default(),
            internal: Internal {
                chooser: None,
                leak_heap: false,
                on_file_step: None,
                is_compared: false,
                temp_folder: None,
            },
        }
    }

    /// For the `renderloop` binary, which exits after the run.
    #[doc(hidden)]
    #[must_use]
    pub fn before_exit(mut self) -> Self {
        self.internal.leak_heap = true;
        self
    }

    /// Whether the run may come to have another renderer than its first.
    pub(crate) fn has_browser_process(&self) -> bool {
        let is_other_site = |site: &Site| site_of(site.origin()) != site_of(PAGE_ORIGIN);
        self.tabs
            || self.kills_hung
            || self.sites.iter().any(is_other_site)
            || self.input.iter().any(|step| step.action.needs_tabs())
    }

    /// A search stops a task long before that.
    pub(super) fn hang_timeout(&self) -> Option<Duration> {
        self.internal.chooser.is_none().then_some(self.hang_timeout)
    }

    pub(super) fn passed_memory_limit(&self) -> String {
        let limit = ByteSize(self.memory_limit as u64);
        format!("the script passed the memory limit of {limit}; --memory-limit raises it")
    }

    /// Refuses what the host would otherwise ignore.
    pub(super) fn check(&self) -> Result<(), StartError> {
        let for_pages = [
            (self.program.kind == ProgramKind::Page, "an HTML page"),
            (self.live_input || !self.input.is_empty(), "--input"),
            (self.root.is_some(), "--root"),
            (!self.sites.is_empty(), "--site"),
            (!self.routes.is_empty(), "--route"),
            (self.storage.is_some(), "--storage"),
            (self.tabs, "--tabs"),
            (self.kills_hung, "--kill-hung"),
        ];
        let has_files = self.root.is_some()
            || !self.sites.is_empty()
            || !self.routes.is_empty()
            || self.storage.is_some();
        match (self.host, for_pages.into_iter().find(|(is_given, _)| *is_given)) {
            _ if self.memory_limit < LEAST_MEMORY => Err(StartError::TooLittleMemory),
            _ if has_files && self.access == Access::Sealed => Err(StartError::Sealed),
            _ if self.storage.is_some() && self.internal.chooser.is_some() => {
                Err(StartError::ExploredStorage)
            }
            (Host::Browser, _) if !self.args.is_empty() => Err(StartError::NeedsNode),
            (Host::Node | Host::Node10, Some((_, what))) => Err(StartError::NeedsBrowser(what)),
            _ => Ok(()),
        }
    }
}
