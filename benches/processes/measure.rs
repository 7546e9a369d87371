//! Times processes from start to exit, in turns, and checks that they print the same.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::mem::MaybeUninit;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Each row has at least this many rounds, and more until it has had its time.
const LEAST_ROUNDS: usize = 3;
const TIME_FOR_A_ROW: Duration = Duration::from_secs(4);

/// A program and its arguments.
pub type Line = Vec<OsString>;

/// What one cell of a table runs.
pub enum Job {
    Alone(Line),
    /// The line runs twice: with `serve`, which prints a port, and then with that port.
    ClientAndServer(Line),
}

/// The medians of one job.
#[derive(Clone, Copy)]
pub struct Cost {
    pub millis: f64,
    pub peak_mebibytes: f64,
}

/// Runs the jobs in turn, round after round, so that a noisy moment falls on all of them.
pub fn compare(jobs: &[Option<Job>]) -> io::Result<Vec<Option<Cost>>> {
    let mut samples = vec![Vec::new(); jobs.len()];
    let (mut expected, began) = (None, Instant::now());
    for _ in (0..).take_while(|&round| round < LEAST_ROUNDS || began.elapsed() < TIME_FOR_A_ROW) {
        for (job, samples) in jobs.iter().zip(&mut samples) {
            let Some(job @ (Job::Alone(line) | Job::ClientAndServer(line))) = job else { continue };
            let blame = |error| io::Error::other(format!("{line:?}: {error}"));
            let (cost, output) = job.run().map_err(|error| blame(error.to_string()))?;
            let results = without_timings(&output);
            let expected = expected.get_or_insert_with(|| results.clone());
            if results != *expected || results.is_empty() {
                return Err(blame(format!(
                    "it printed {results:?}, and the first run {expected:?}"
                )));
            }
            samples.push(cost);
        }
    }
    Ok(samples.iter().map(|samples| medians(samples)).collect())
}

fn medians(samples: &[Cost]) -> Option<Cost> {
    let median = |figure: fn(&Cost) -> f64| {
        let mut figures: Vec<_> = samples.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures.get(figures.len() / 2).copied()
    };
    Some(Cost { millis: median(|it| it.millis)?, peak_mebibytes: median(|it| it.peak_mebibytes)? })
}

/// A line may end with how long its step took, as in `build 250 12 ms`.
fn without_timings(output: &str) -> Vec<String> {
    let result = |line: &str| {
        let timed = line.strip_suffix(" ms").and_then(|rest| rest.rsplit_once(' '));
        timed.map_or(line, |(result, _)| result).to_owned()
    };
    output.lines().map(result).collect()
}

impl Job {
    fn run(&self) -> io::Result<(Cost, String)> {
        let began = Instant::now();
        let (output, peak_mebibytes) = match self {
            Self::Alone(line) => finish(start(line, None)?)?,
            Self::ClientAndServer(line) => {
                let mut server = start(line, Some("serve"))?;
                let client = first_line(&mut server)
                    .and_then(|port| finish(start(line, Some(port.trim()))?));
                if client.is_err() {
                    server.kill()?;
                }
                let served = finish(server);
                client.and_then(|client| served.map(|_| client))?
            }
        };
        Ok((Cost { millis: began.elapsed().as_secs_f64() * 1e3, peak_mebibytes }, output))
    }
}

fn start(line: &Line, last: Option<&str>) -> io::Result<Child> {
    let mut command = Command::new(&line[0]);
    // Cargo's search path would send each loader through folders that no user's has to.
    command.args(&line[1..]).args(last).env_remove("LD_LIBRARY_PATH");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()
}

fn first_line(child: &mut Child) -> io::Result<String> {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().expect("it is piped")).read_line(&mut line)?;
    Ok(line)
}

/// Returns the child's output and its peak memory, which the standard library's `wait` does not tell.
fn finish(mut child: Child) -> io::Result<(String, f64)> {
    let mut output = String::new();
    child.stdout.take().expect("it is piped").read_to_string(&mut output)?;
    let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
    // SAFETY: both pointers are valid, and all zeros is a valid `rusage` should the call fail.
    let (pid, usage) = unsafe {
        (libc::wait4(child.id() as _, &mut status, 0, usage.as_mut_ptr()), usage.assume_init())
    };
    match (pid, status) {
        (-1, _) => Err(io::Error::last_os_error()),
        (_, 0) => Ok((output, usage.ru_maxrss as f64 / 1024.0)),
        _ => Err(io::Error::other(format!("it ended with wait status {status}"))),
    }
}
