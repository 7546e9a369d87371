use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueHint;
use renderloop::ipc::Placement;
use renderloop::lab::stress::{Load, Plan, Via};
use renderloop::peers::parse_duration;
use renderloop::queue::QueueKind;

use crate::arguments::{PLACEMENTS, one_of, parse_size, queue_kind};
use crate::failure::Failure;
use crate::output::print_result;
use crate::progress::Progress;
use crate::views::claim_all;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Stress {
    /// The queues to compare [default: all five]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = queue_kind())]
    queue: Vec<QueueKind>,

    /// How many threads or peers send
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "1,4,16")]
    producers: Vec<usize>,

    /// Messages in a run, from all producers together [default: 500000, or fewer if they are slow]
    #[arg(long, value_name = "TOTAL")]
    messages: Option<u64>,

    /// Whether producers post themselves, or are peers behind the IO thread [default: direct, or ipc with --peers]
    #[arg(long, ignore_case = true, value_parser = one_of(&[("direct", false), ("ipc", true)]))]
    via: Option<bool>,

    /// Where peers run [default: threads]
    #[arg(long, ignore_case = true, value_parser = one_of(PLACEMENTS))]
    peers: Option<Placement>,

    /// The size of a message; a list sweeps
    #[arg(long, value_name = "BYTES", value_delimiter = ',', default_value = "32", value_parser = parse_size)]
    payload: Vec<usize>,

    /// How long each task spins; a list sweeps
    #[arg(long, value_name = "DUR", value_delimiter = ',', default_value = "0s", value_parser = parse_duration)]
    work: Vec<Duration>,

    /// How many messages the queue holds, or `unbounded`; a list sweeps
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "unbounded", value_parser = parse_capacity)]
    capacity: Vec<Capacity>,

    /// Send at this rate in all, and count latency from when each message was due
    #[arg(long, value_name = "PER_SECOND")]
    rate: Option<f64>,

    /// `ui` sends bursts of tasks with mixed costs, and counts missed 60 Hz frames
    #[arg(long, default_value = "steady", ignore_case = true, value_parser = one_of(&[("steady", Load::Steady), ("ui", Load::Ui)]))]
    load: Load,

    /// Runs for each row; a win takes 9 [default: 3, and more until there is a winner]
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,

    /// How long the queues may run again for each verdict [default: 10s, or none with --repeat]
    #[arg(long, value_name = "DUR", value_parser = parse_duration)]
    budget: Option<Duration>,

    /// Write a page with scaling curves and latency distributions
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    report: Option<PathBuf>,

    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "Examples:
  renderloop stress
  renderloop stress --queue locked,crossbeam --producers 1,2,4,8 --report queues.html
  renderloop stress --via ipc --peers processes --payload 32,1KiB
  renderloop stress --rate 100000 --work 2us --capacity 64,unbounded
  renderloop stress --load ui

Exits with 1 if a queue fails the conformance check, or a message was lost, duplicated or reordered.
Ctrl-C keeps the finished runs.";

type Capacity = Option<NonZeroUsize>;

fn parse_capacity(text: &str) -> Result<Capacity, &'static str> {
    if text.eq_ignore_ascii_case("unbounded") {
        return Ok(None);
    }
    text.parse().map(Some).map_err(|_| "write a whole number from 1 up, or `unbounded`")
}

impl Stress {
    pub fn execute(self) -> Result<i32, Failure> {
        let plan = self.plan()?;
        plan.check()?;
        let [report] = claim_all([self.report], &[])?;
        let progress = Progress::start()?;
        let results = plan.run(|at| {
            progress.update(at.done, at.total, || format!("{}, {} sending", at.queue, at.producers))
        })?;
        let interruption = progress.finish();

        print_result(self.json, &results, format!("{}\n{}", results.table(), results.verdict()))?;
        report.map(|file| file.write(&results.to_html())).transpose()?;
        Ok(if results.is_sound() { interruption.unwrap_or(0) } else { 1 })
    }

    fn plan(&self) -> Result<Plan, Failure> {
        let via = match (self.via, self.peers.clone()) {
            (Some(false), Some(Placement::Process)) => {
                return Err(
                    "processes cannot post directly; use --via ipc with --peers processes".into()
                );
            }
            (Some(false), _) | (None, None) => Via::Direct,
            (_, placement) => Via::Ipc(placement.unwrap_or_default()),
        };
        let queues = if self.queue.is_empty() { &QueueKind::ALL[..] } else { &self.queue };
        let usual = Plan::default();
        let budget = if self.repeat.is_some() { Duration::ZERO } else { usual.budget };
        Ok(Plan {
            queues: queues.iter().map(|&kind| kind.into()).collect(),
            producers: self.producers.clone(),
            payloads: self.payload.clone(),
            work: self.work.clone(),
            capacities: self.capacity.clone(),
            messages: self.messages,
            via,
            load: self.load,
            rate: self.rate,
            repeat: self.repeat.unwrap_or(usual.repeat),
            budget: self.budget.unwrap_or(budget),
        })
    }
}
