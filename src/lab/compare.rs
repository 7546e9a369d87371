//! One script under the three hosts, side by side.
//!
//! ```
//! use renderloop::host::{Host, Program};
//! use renderloop::lab::compare::Comparison;
//! use renderloop::renderer::Options;
//!
//! let script = "for (const n of [1, 2]) setTimeout(() => {
//!     console.log('timer', n);
//!     Promise.resolve().then(() => console.log('promise', n));
//! })";
//! let comparison = Comparison::run(&Options::new(Program::script(script)), &[Host::Node, Host::Node10])?;
//! assert_eq!(comparison.first_difference(), Some(1));
//! # Ok::<(), renderloop::renderer::StartError>(())
//! ```

mod table;
mod verdict;

use std::thread;
use std::time::Duration;

use crate::event_loop::Clock;
use crate::explore::Effects;
use crate::renderer::{Internal, Options, Outcome, Renderer, StartError};
use crate::run::Host;
use crate::script::Output;

/// The real time that each run gets, unless [`Options::timeout`] says otherwise.
pub const TIMEOUT: Duration = Duration::from_secs(3);
/// A run is stopped once it has printed this many bytes.
pub const MOST_OUTPUT: usize = 1 << 20;

/// What one host made of the script.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The host.
    pub host: Host,
    /// Its stdout, line by line.
    pub lines: Vec<String>,
    /// Its stderr.
    pub stderr: String,
    /// How it ended.
    pub outcome: Outcome,
    effects: Effects,
}

/// The runs of one script, in the order of their hosts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// One for each host.
    pub runs: Vec<Run>,
}

impl Comparison {
    /// Runs the program under each host at once, on the virtual clock and in a sandbox of its own. Each host gets only
    /// the options that it can use.
    pub fn run(options: &Options, hosts: &[Host]) -> Result<Self, StartError> {
        let runs = thread::scope(|scope| {
            let threads: Vec<_> =
                hosts.iter().map(|&host| scope.spawn(move || Run::on(host, options))).collect();
            let join = |thread: thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(join).collect::<Result<_, StartError>>()
        })?;
        Ok(Self { runs })
    }

    /// The index of the first line on which any two runs differ.
    pub fn first_difference(&self) -> Option<usize> {
        self.pairs().filter_map(|(left, right)| left.first_difference(right)).min()
    }

    fn pairs(&self) -> impl Iterator<Item = (&Run, &Run)> {
        let later = |index: usize| self.runs[index + 1..].iter();
        self.runs
            .iter()
            .enumerate()
            .flat_map(move |(index, left)| later(index).map(move |right| (left, right)))
    }
}

impl Run {
    fn on(host: Host, given: &Options) -> Result<Self, StartError> {
        let (output, captured) = Output::capture_at_most(MOST_OUTPUT);
        let access = given.access.sandboxed();
        let timeout = given.timeout.or(Some(TIMEOUT));
        let common = Options {
            host,
            clock: Clock::Virtual,
            access,
            output,
            timeout,
            storage: None,
            internal: Internal { is_compared: true, ..given.internal.clone() },
            ..given.clone()
        };
        let options = match host {
            Host::Browser => Options { args: Vec::new(), live_input: false, ..common },
            Host::Node | Host::Node10 => Options {
                input: Vec::new(),
                root: None,
                sites: Vec::new(),
                routes: Vec::new(),
                ..common
            },
        };
        let outcome = Renderer::start(options)?.wait();
        let lines = captured.stdout().lines().map(str::to_owned).collect();
        let effects = Effects::of(&outcome, &captured, access);
        Ok(Self { host, lines, stderr: captured.stderr(), outcome, effects })
    }

    /// Whether a limit stopped it, so that what it would have printed next is not known.
    pub fn is_cut_short(&self) -> bool {
        use crate::renderer::Cause::{Limit, Panic, Timeout};
        matches!(self.outcome.cause, Some(Timeout(_) | Limit(_) | Panic(_)))
    }

    /// The index of the first line on which the two differ. A line that one of them never reached does not count.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        let same =
            self.lines.iter().zip(&other.lines).take_while(|(left, right)| left == right).count();
        let is_known = |run: &Self| same < run.lines.len() || !run.is_cut_short();
        (is_known(self) && is_known(other) && self.lines.get(same) != other.lines.get(same))
            .then_some(same)
    }
}
