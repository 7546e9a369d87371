//! The child process that does one job, and the limits that hold even if the renderer's own do not.
//!
//! The child's standard input is a socket. The parent writes the job there, as a line of JSON, and reads the answer up
//! to the socket's end. The exit code says whether that was an answer or a refusal.
//!
//! The parent kills a child that takes too long or is no longer wanted. The child ends itself when it grows too large,
//! and when the socket ends, as it does however the parent dies.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use bytesize::ByteSize;

use super::job::Job;
use crate::platform::{self, Lifeline};

const FLAG: &str = "--renderloop-sandbox";

/// Leaves a job the time to stop its script and say why.
const LONGEST_LIFE: Duration = Duration::from_secs(15);
/// For all its heaps, threads and files together.
const MOST_MEMORY: u64 = 1 << 30;
const LARGEST_ANSWER: u64 = 64 << 20;
/// How often each side checks its limits.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

const ANSWERED: i32 = 0;
const REFUSED: i32 = 3;
const OUT_OF_MEMORY: i32 = 4;
const ORPHANED: i32 = 5;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0}")]
    Refused(String),
    #[error("the script's process was stopped after {LONGEST_LIFE:?}")]
    TooSlow,
    #[error("the script's process passed the memory limit of {}", ByteSize(MOST_MEMORY))]
    OutOfMemory,
    #[error("the answer is larger than the limit of {}", ByteSize(LARGEST_ANSWER))]
    TooLarge,
    #[error("the script was stopped, because the client closed its connection")]
    Unwanted,
    #[error("the script's process died ({0})")]
    Died(ExitStatus),
    #[error("cannot run the script's process: {0}")]
    System(#[from] io::Error),
}

/// Has a new child do the job, and returns its answer as JSON. The child is gone by then.
pub(super) fn perform(job: &Job, is_wanted: impl Fn() -> bool) -> Result<Vec<u8>, Failure> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(FLAG).env_clear().current_dir("/").stdout(Stdio::null()).stderr(Stdio::null());
    let (mut child, lifeline) = Lifeline::spawn(command)?;
    let answer = exchange(lifeline, job, is_wanted);
    // A process that is already exiting keeps its status.
    let _ = child.kill();
    let status = child.wait()?;
    let answer = answer?;
    match status.code() {
        Some(ANSWERED) => Ok(answer),
        Some(REFUSED) => Err(Failure::Refused(String::from_utf8_lossy(&answer).into())),
        Some(OUT_OF_MEMORY) => Err(Failure::OutOfMemory),
        _ => Err(Failure::Died(status)),
    }
}

fn exchange(
    mut lifeline: Lifeline,
    job: &Job,
    is_wanted: impl Fn() -> bool,
) -> Result<Vec<u8>, Failure> {
    let (started, mut answer) = (Instant::now(), Vec::new());
    let line = serde_json::to_string(job).map_err(io::Error::from)? + "\n";
    lifeline.write_all(line.as_bytes())?;
    lifeline.set_read_timeout(Some(POLL_INTERVAL))?;
    let mut reader = lifeline.take(LARGEST_ANSWER);
    loop {
        match reader.read_to_end(&mut answer) {
            Ok(_) if reader.limit() == 0 => return Err(Failure::TooLarge),
            Ok(_) => return Ok(answer),
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error.into()),
            Err(_) if started.elapsed() > LONGEST_LIFE => return Err(Failure::TooSlow),
            Err(_) if !is_wanted() => return Err(Failure::Unwanted),
            Err(_) => {}
        }
    }
}

/// If a [`Server`](super::Server) started this process to run a script, does so and exits.
pub fn work_if_child() {
    if env::args_os().nth(1).is_some_and(|first| first == FLAG) {
        process::exit(work().unwrap_or(ORPHANED));
    }
}

fn work() -> io::Result<i32> {
    let (mut lifeline, mut line) = (Lifeline::inherit()?, String::new());
    BufReader::new(&mut lifeline).read_line(&mut line)?;
    let job: Job = serde_json::from_str(&line)?;

    let watched = Lifeline::inherit()?;
    watched.set_read_timeout(Some(POLL_INTERVAL))?;
    thread::Builder::new().name("lifeline".into()).spawn(|| process::exit(watch(watched)))?;

    let (code, text) = match job.perform() {
        Ok(answer) => (ANSWERED, answer.to_string()),
        Err(refusal) => (REFUSED, refusal.to_string()),
    };
    lifeline.write_all(text.as_bytes())?;
    Ok(code)
}

/// Returns an exit code, once the process must end.
fn watch(mut lifeline: Lifeline) -> i32 {
    let is_silence =
        |error: io::Error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted);
    while lifeline.read(&mut [0]).is_err_and(is_silence) {
        if platform::resident_bytes().is_some_and(|bytes| bytes > MOST_MEMORY) {
            return OUT_OF_MEMORY;
        }
    }
    ORPHANED
}
