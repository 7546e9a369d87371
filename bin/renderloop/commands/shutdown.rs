use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, ValueHint};
use renderloop::event_loop::ShutdownPolicy;
use renderloop::host::Host;
use renderloop::ipc::Placement;
use renderloop::lab::shutdown::{Fault, Plan, Sweep, Way};
use renderloop::peers::parse_duration;
use renderloop::process::{SIGHUP, SIGINT, SIGTERM};
use renderloop::queue::QueueKind;
use renderloop::renderer::Options;

use crate::arguments::{PLACEMENTS, POLICIES, ProgramArguments, one_of, queue_kind};
use crate::failure::Failure;
use crate::output::print_result;
use crate::progress::Progress;
use crate::views::claim_all;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("program").args(["file", "eval"]).conflicts_with_all(["fault", "trials"])))]
#[command(group(ArgGroup::new("for a program").args(FOR_A_PROGRAM).multiple(true).requires("program")))]
#[command(mut_arg("seed", |seed| seed.help("The seed of each row's first trial, or of a FILE's Math.random")))]
pub struct Shutdown {
    #[command(flatten)]
    program: ProgramArguments,

    /// The policies to try [default: both]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of(POLICIES))]
    policy: Vec<ShutdownPolicy>,

    /// The main thread's message queues; one with a FILE
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "locked", ignore_case = true, value_parser = queue_kind())]
    queue: Vec<QueueKind>,

    /// Where peers run
    #[arg(long, default_value = "threads", ignore_case = true, value_parser = one_of(PLACEMENTS))]
    peers: Placement,

    /// How long a task may go on after the quit [default: 2ms, or 1s with a FILE]
    #[arg(long, value_name = "DUR", value_parser = parse_duration)]
    grace: Option<Duration>,

    /// How long after the quit a task may still begin [default: 5ms under a fault, or else 1s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration)]
    deadline: Option<Duration>,

    /// Write a page with each thread's way out, or one that steps through a FILE's runs
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    report: Option<PathBuf>,

    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,

    /// What goes wrong [default: each in turn]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of(&Fault::ALL.map(|it| (it.name(), it))), help_heading = TRIALS)]
    fault: Vec<Fault>,

    /// Trials for each queue, policy and fault [default: up to 400, in 10 s for all]
    #[arg(long, value_name = "PER_ROW", help_heading = TRIALS)]
    trials: Option<NonZeroU64>,

    /// How a page is stopped [default: each in turn]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = one_of(STOPS), help_heading = SWEEP)]
    by: Vec<By>,

    /// What a Node script is sent [default: SIGTERM]
    #[arg(long, ignore_case = true, value_parser = one_of(SIGNALS), help_heading = SWEEP)]
    signal: Option<i32>,

    /// Follow a program that does not end for this many tasks [default: 10000]
    #[arg(long, value_name = "N", help_heading = SWEEP)]
    tasks: Option<NonZeroUsize>,

    /// Stop each run after this much real time [default: 5s]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = SWEEP)]
    timeout: Option<Duration>,

    /// Try no more points after this much real time [default: 10s, or 20s with reloads or kills]
    #[arg(long, value_name = "DUR", value_parser = parse_duration, help_heading = SWEEP)]
    budget: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
enum By {
    Close,
    Reload,
    Kill,
}

const STOPS: &[(&str, By)] = &[("close", By::Close), ("reload", By::Reload), ("kill", By::Kill)];
const TRIALS: &str = "Without a FILE";
const SWEEP: &str = "With a FILE";
const FOR_A_PROGRAM: [&str; 12] = [
    "host", "input", "route", "site", "tabs", "root", "args", "by", "signal", "tasks", "timeout",
    "budget",
];
const SIGNALS: &[(&str, i32)] = &[("SIGTERM", SIGTERM), ("SIGINT", SIGINT), ("SIGHUP", SIGHUP)];

const EXAMPLES: &str = "Examples:
  renderloop shutdown --report ways-out.html
  renderloop shutdown --queue locked,flume --fault flood,killed-peer --peers processes --trials 100
  renderloop shutdown page.html --input clicks.input
  renderloop shutdown page.html --site http://other.test=widget --by reload,kill
  renderloop shutdown --host node job.js --signal SIGINT

Without a FILE, exits with 1 if a trial hung, leaked or lost a message. With one, exits with 1 if the
program fails when left alone, has no effect or meets something unsupported. Its runs use the virtual
clock and a sandbox: they change no file and reach no real socket. Ctrl-C keeps what is finished.";

impl Shutdown {
    pub fn execute(self) -> Result<i32, Failure> {
        if self.program.is_given() { self.sweep() } else { self.run_trials() }
    }

    fn run_trials(self) -> Result<i32, Failure> {
        let usual = Plan::default();
        let plan = Plan {
            queues: self.queue.iter().map(|&kind| kind.into()).collect(),
            policies: given_or(self.policy, usual.policies),
            faults: given_or(self.fault, usual.faults),
            trials: self.trials,
            seed: self.program.seed().unwrap_or(usual.seed),
            grace: self.grace.unwrap_or(usual.grace),
            deadline: self.deadline,
            peers: self.peers,
            census: true,
            ..usual
        };
        let [report] = claim_all([self.report], &[])?;
        let progress = Progress::start()?;
        let results = plan.run(|at| {
            progress
                .update(at.done, at.total, || format!("{}, {}, {}", at.queue, at.policy, at.fault))
        });
        let results = results.map_err(|error| format!("cannot run a trial: {error}"))?;
        let interruption = progress.finish();

        print_result(self.json, &results, format!("{}\n{}", results.table(), results.verdict()))?;
        report.map(|file| file.write(&results.to_html())).transpose()?;
        Ok(if results.is_sound() { interruption.unwrap_or(0) } else { 1 })
    }

    fn sweep(self) -> Result<i32, Failure> {
        let [queue] = self.queue[..] else { return Err("name one queue with a FILE".into()) };
        let [report] = claim_all([self.report], &self.program.paths())?;
        let outputs = Vec::from_iter(report.clone());
        let options = Options { queue, outputs, peers: self.peers, ..self.program.into_options()? };
        let is_page = options.host == Host::Browser;
        let every_stop = STOPS.iter().map(|(_, by)| *by).filter(|by| is_page || *by == By::Close);
        let stops = given_or(self.by, every_stop.collect());
        if !self.policy.is_empty() && !stops.contains(&By::Close) {
            return Err("only a close has a --policy; add close to --by".into());
        }
        let usual = Sweep::default();
        let budgets = if stops.iter().all(|by| *by == By::Close) { 1 } else { 2 };
        let sweep = Sweep {
            policies: given_or(self.policy, usual.policies),
            grace: self.grace.unwrap_or(usual.grace),
            deadline: self.deadline.unwrap_or(usual.deadline),
            signal: self.signal.unwrap_or(usual.signal),
            most_tasks: self.tasks.map_or(usual.most_tasks, NonZeroUsize::get),
            timeout: self.timeout.unwrap_or(usual.timeout),
            budget: self.budget.unwrap_or(usual.budget * budgets),
        };
        let ways = Vec::from_iter(stops.into_iter().flat_map(|by| match by {
            By::Close => sweep.policies.iter().copied().map(Way::Close).collect(),
            By::Reload => vec![Way::Reload],
            By::Kill => vec![Way::Kill],
        }));
        if options.live_input {
            return Err("shutdown cannot take live input; name a file for --input".into());
        }
        if self.signal.is_some() && is_page {
            return Err("a page is closed, and gets no --signal; add --host node".into());
        }
        let progress = Progress::start()?;
        let findings = sweep
            .program_by(&ways, &options, |done, total| progress.update(done, total, String::new))?;
        let interruption = progress.finish();

        print_result(self.json, &findings, &findings)?;
        if let Some(file) = report {
            file.write(&sweep.report(&options, &findings)?)?;
        }
        Ok(interruption.unwrap_or(findings.flaw.is_some().into()))
    }
}

fn given_or<T>(given: Vec<T>, usual: Vec<T>) -> Vec<T> {
    if given.is_empty() { usual } else { given }
}
