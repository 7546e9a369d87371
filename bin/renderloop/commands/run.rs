use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::ValueHint;
use renderloop::event_loop::{Clock, Shutdown, ShutdownPolicy};
use renderloop::host::OutputFile;
use renderloop::ipc::Placement;
use renderloop::lab::explore::Token;
use renderloop::peers::parse_duration;
use renderloop::queue::QueueKind;
use renderloop::renderer::{Options, Renderer};
use renderloop::trace::Tracer;

use crate::arguments::{
    CLOCKS, PLACEMENTS, POLICIES, ProgramArguments, one_of, parse_size, queue_kind,
};
use crate::failure::{Failure, line_of, say};
use crate::views::ViewArguments;
use crate::{live_input, signals};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    program: ProgramArguments,

    /// Keep localStorage in this JSON file from run to run
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    storage: Option<PathBuf>,

    /// The virtual clock skips all waiting, and makes the run repeatable
    #[arg(long, default_value = "real", ignore_case = true, value_parser = one_of(CLOCKS))]
    clock: Clock,

    /// Reproduce an outcome that `explore` listed, on the virtual clock and in its sandbox
    #[arg(long, value_name = "TOKEN", conflicts_with = "storage")]
    replay: Option<Token>,

    /// Where the browser, the network peer and the renderers of several sites run
    #[arg(long, default_value = "threads", ignore_case = true, value_parser = one_of(PLACEMENTS))]
    peers: Placement,

    /// The main thread's message queue
    #[arg(long, default_value = "locked", ignore_case = true, value_parser = queue_kind())]
    queue: QueueKind,

    /// Stop after this much real time, such as 500ms or 2min
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = STOPPING)]
    timeout: Option<Duration>,

    /// Stop a script that needs more memory than this
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = parse_size, help_heading = STOPPING)]
    memory_limit: usize,

    /// Whether a quit drops the accepted tasks, or runs them
    #[arg(long, default_value = "immediate", ignore_case = true, value_parser = one_of(POLICIES), help_heading = STOPPING)]
    shutdown: ShutdownPolicy,

    /// How long a task may go on after a quit, before it is interrupted
    #[arg(long, value_name = "DUR", default_value = "1s", value_parser = parse_duration, help_heading = STOPPING)]
    grace: Duration,

    /// How long after a quit an accepted task may still begin
    #[arg(long, value_name = "DUR", default_value = "1s", value_parser = parse_duration, help_heading = STOPPING)]
    deadline: Duration,

    /// How long input may go unanswered before its renderer is reported as hung
    #[arg(long, value_name = "DUR", default_value = "15s", value_parser = parse_duration, help_heading = STOPPING)]
    hang_timeout: Duration,

    /// Kill a renderer that is reported as hung
    #[arg(long, help_heading = STOPPING)]
    kill_hung: bool,

    #[command(flatten)]
    views: ViewArguments,

    /// Record into the trace of the script that started this process, through this descriptor
    #[arg(long, value_name = "FD", hide = true, conflicts_with_all = ["explain", "trace", "report"])]
    parent_trace: Option<i32>,
}

const STOPPING: &str = "Stopping";

const EXAMPLES: &str = "Examples:
  renderloop run script.js
  renderloop run -e 'setTimeout(() => console.log(\"a day later\"), 864e5)' --clock virtual
  renderloop run script.js --explain --report steps.html
  renderloop run --host node server.js -- --port 8080
  renderloop run page.html --input clicks.input --peers processes
  renderloop run page.html --route 'https://example.com/api=reply.json,latency=200ms'

Exit codes: 0; 1 for an uncaught error or an exceeded limit; 2 for a wrong call or an unreadable
or unwritable file; 124 for --timeout; 128 + N for signal N; or a Node script's own code.";

impl Run {
    pub fn execute(self) -> Result<i32, Failure> {
        let mut inputs = self.program.paths();
        if let Some(storage) = &self.storage {
            OutputFile::refuse_clash(storage, &inputs)?;
            inputs.push(storage.clone());
        }
        let views = self.views.claim(&inputs)?;
        let mut options = Options {
            storage: self.storage,
            clock: self.clock,
            peers: self.peers,
            queue: self.queue,
            timeout: self.timeout,
            memory_limit: self.memory_limit,
            shutdown: Shutdown {
                policy: self.shutdown,
                grace: self.grace,
                deadline: self.deadline,
            },
            hang_timeout: self.hang_timeout,
            kills_hung: self.kill_hung,
            spawns_self: true,
            ..self.program.or_host(self.replay.as_ref().map(Token::host)).into_options()?
        }
        .before_exit();
        if let Some(token) = &self.replay {
            let renewed = token.renewed(&token.replay(options.clone())?)?;
            options = renewed.as_ref().unwrap_or(token).replay(options)?;
            if renewed.is_none() {
                say(
                    "this is not the outcome that the token was made for: a file that the script uses has changed, or renderloop has",
                );
            }
        }
        let views = views.open()?;
        options.tracer = self.parent_trace.map_or_else(|| views.tracer(), Tracer::of_parent);
        options.outputs = views.outputs();
        let title = format!("{} · {}", options.program.name, options.host);
        let has_live_input = options.live_input;

        let caught = signals::catch()?;
        let renderer = Renderer::start(options)?;
        caught.forward_to(renderer.remote())?;
        if has_live_input {
            let remote = renderer.remote();
            thread::Builder::new()
                .name("live-input".into())
                .spawn(move || live_input::perform(&remote))?;
        }

        let outcome = renderer.wait();
        let viewed = views.finish(&title);
        if let Some(explanation) = outcome.explanation() {
            signals::hurry();
            signals::last_words(line_of(explanation));
        }
        viewed.map(|()| outcome.signal.map_or(outcome.code, signals::stopped_by))
    }
}
