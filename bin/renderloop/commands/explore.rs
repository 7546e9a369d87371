use std::num::NonZero;
use std::time::Duration;

use renderloop::ipc::Placement;
use renderloop::lab::explore::{Bounds, Search};
use renderloop::peers::parse_duration;
use renderloop::renderer::Options;

use crate::arguments::ProgramArguments;
use crate::failure::{Failure, say};
use crate::output::{print, print_styled};
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Explore {
    #[command(flatten)]
    program: ProgramArguments,

    /// Exit 1 unless the search proves that there is one outcome, and that it succeeds
    #[arg(long)]
    check: bool,

    /// Print the outcomes as JSON
    #[arg(long)]
    json: bool,

    /// Give up after this much real time [default: 10s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration)]
    budget: Option<Duration>,

    /// How many schedules to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    /// How far a thread may fall behind before it next sleeps [default: 10ms]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    lateness: Option<Duration>,

    /// How much more or less than usual any outside operation may take; the default for the next three
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    latency: Option<Duration>,

    /// The same for a request or a WebSocket message [default: 2s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    network_latency: Option<Duration>,

    /// The same for a file call, a pool job or a worker's start [default: 250ms]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    io_latency: Option<Duration>,

    /// How late the user's input may be [default: 20ms]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    input_latency: Option<Duration>,

    /// Stop a task that computes for longer than this, on the virtual clock [default: 1s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = BOUNDS)]
    spin: Option<Duration>,
}

const BOUNDS: &str = "Bounds";

const EXAMPLES: &str = "Examples:
  renderloop explore --host node script.js
  renderloop explore page.html --input clicks.input --check
  renderloop run --host node script.js --replay TOKEN --explain

The runs use a sandbox: they change no file and reach no real socket.";

impl Explore {
    pub fn execute(self) -> Result<i32, Failure> {
        let search = self.search();
        let options = Options { peers: Placement::Process, ..self.program.into_options()? };
        let bar = Progress::start()?;
        let exploration = search.run(&options, |progress| {
            let known = progress.schedules + progress.waiting;
            bar.update(progress.schedules, known, || {
                format!("schedules; outcomes: {}", progress.outcomes)
            })
        })?;
        let interrupted = bar.finish();
        if self.json {
            print(exploration.to_json())?;
        } else {
            print_styled(exploration.render())?;
        }
        let objection = exploration.objection().filter(|_| self.check);
        objection.inspect(|why| say(format_args!("the check fails: {why}")));
        Ok(interrupted.unwrap_or(objection.is_some().into()))
    }

    fn search(&self) -> Search {
        let usual = Search::default();
        let base = self.latency.map_or(usual.bounds, |it| usual.bounds.with_latency(it));
        let bounds = Bounds {
            lateness: self.lateness.unwrap_or(base.lateness),
            latency: self.io_latency.unwrap_or(base.latency),
            network_latency: self.network_latency.unwrap_or(base.network_latency),
            input_latency: self.input_latency.unwrap_or(base.input_latency),
            spin: self.spin.unwrap_or(base.spin),
        };
        let jobs = self.jobs.and_then(|jobs| NonZero::new(jobs.into())).unwrap_or(usual.jobs);
        Search { bounds, budget: self.budget.unwrap_or(usual.budget), jobs }
    }
}
