//! How a run ended, as data and in words.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::PathBuf;
use std::time::Duration;

use humantime::format_duration;
use signal_hook::low_level::signal_name;

use super::Options;
use super::wiring::Remains;
use crate::event_loop::{Ending, Halt, Kind, Report, Work};
use crate::ipc::LinkReport;
use crate::protocol::Receipt;
use crate::run::{Exit, Written};
use crate::script::Unsupported;
use crate::trace::Location;

/// The longest list of work in an explanation.
const MOST_LINES: usize = 10;

/// What cut a run short.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A signal for which the script had no listener.
    Signal(i32),
    /// The user, the page itself or [`Remote::close`](super::Remote::close) closed it.
    Closed,
    /// The browser peer died, for this reason.
    BrowserLost(String),
    /// The run reached this timeout.
    Timeout(Duration),
    /// The script passed a limit, which the message states.
    Limit(String),
    /// A bug in the renderer, with its message.
    Panic(String),
}

/// What came of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The exit code for the process: 0; 1 after an uncaught error or an exceeded limit; 2 if the storage
    /// file could not be saved; 124 after the timeout;
    /// 128 + N after signal N; or a Node script's own code.
    pub code: i32,
    /// The signal that the process should [die of](crate::process::die_of), rather than exit with that code.
    pub signal: Option<i32>,
    /// `None` if the program came to its own end.
    pub cause: Option<Cause>,
    /// What became of the main loop's tasks. `None` if its thread had to be left behind.
    pub report: Option<Report>,
    /// The line at which a script was interrupted.
    pub halted_at: Option<Location>,
    /// What reached a page's network peer, then its browser peer, if [`Options::receipts`] asked.
    pub receipts: Vec<Receipt>,
    /// What a Node script changed in its [sandbox](Options::access), by path.
    pub written: Vec<(PathBuf, Written)>,
    /// The writes, stream buffers and worker messages that a Node script abandoned, each with its line.
    pub unfinished: Vec<String>,
    /// What the run met that renderloop refuses, skips or only approximates, in a sentence each, even if the script
    /// caught the error. The real runtime may end otherwise, so a run that has any is no pass.
    pub unsupported: Vec<String>,
    /// What a compared page left in its document and its storage, as text under each part's name.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))]
    pub(crate) page_state: BTreeMap<String, String>,
    /// The unusual permissions that a Node script gave to files in its sandbox.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))]
    pub(crate) modes: Vec<(PathBuf, u32)>,
    /// Unlike the exit code, this tells a crash from a Node script's own `process.exit(1)`.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))]
    pub(crate) has_uncaught_error: bool,
    /// What became of the messages between a browser and each of its renderers and network peers.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))]
    pub(crate) links: Vec<LinkReport>,
}

impl Cause {
    /// The cause that only the loop knew of.
    fn of(ending: &Ending, options: &Options) -> Option<Self> {
        match ending {
            Ending::Quit | Ending::Halted(Halt::Stuck) => Some(Self::Closed),
            Ending::Halted(Halt::Timeout) => options.timeout.map(Self::Timeout),
            Ending::Halted(Halt::Limit(message)) => Some(Self::Limit(message.clone())),
            Ending::Halted(Halt::OutputClosed) => {
                Some(Self::Limit("stopped, because nobody reads its stdout any more".into()))
            }
            Ending::Halted(Halt::OutOfMemory) => Some(Self::Limit(options.passed_memory_limit())),
            Ending::Panicked(message) => Some(Self::Panic(message.clone())),
            _ => None,
        }
    }

    fn headline(&self) -> String {
        match self {
            Self::Signal(number) => {
                format!("stopped by {}", signal_name(*number).unwrap_or("a signal"))
            }
            Self::Closed => "closed with work left".to_owned(),
            Self::BrowserLost(why) => format!("stopped because the browser peer died ({why})"),
            Self::Timeout(timeout) => {
                format!("stopped at the timeout of {}", format_duration(*timeout))
            }
            Self::Limit(message) => message.clone(),
            Self::Panic(message) => format!("stopped by a bug in renderloop: {message}"),
        }
    }
}

impl Outcome {
    pub(super) fn new(
        mut exit: Option<Exit>,
        cause: Option<Cause>,
        Remains { receipts, links }: Remains,
        unsupported: &Unsupported,
        options: &Options,
    ) -> Self {
        let (written, unfinished, page_state) = exit
            .as_mut()
            .map(|exit| {
                (take(&mut exit.written), take(&mut exit.unfinished), take(&mut exit.page_state))
            })
            .unwrap_or_default();
        let modes = exit.as_mut().map(|exit| take(&mut exit.modes)).unwrap_or_default();
        let has_uncaught_error = exit.as_ref().is_some_and(|exit| exit.has_uncaught_error);
        let own_code = exit.as_ref().map_or(1, |exit| exit.code);
        let own_signal = exit.as_ref().and_then(|exit| exit.signal);
        let (report, halted_at) = exit.map(|exit| (exit.report, exit.halted_at)).unzip();
        let ending = report.as_ref().map(|report| &report.ending);
        let cause = match (cause, ending.and_then(|ending| Cause::of(ending, options))) {
            (None | Some(Cause::Closed), Some(own)) | (_, Some(own @ Cause::Panic(_))) => Some(own),
            (cause, _) => cause,
        };
        if let Some(Cause::Limit(limit)) = &cause {
            unsupported.note(&format!("renderloop stopped the run: {limit}"));
        }
        let code = match cause {
            Some(Cause::Closed) if ending == Some(&Ending::Halted(Halt::Stuck)) => 1,
            None | Some(Cause::Closed) => own_code,
            Some(Cause::Signal(number)) => 128 + number,
            Some(Cause::Timeout(_)) => 124,
            Some(_) => 1,
        };
        let signal = match cause {
            Some(Cause::Signal(number)) => Some(number),
            None | Some(Cause::Closed) => own_signal,
            Some(_) => None,
        };
        Self {
            code,
            signal,
            cause,
            report,
            halted_at: halted_at.flatten(),
            receipts,
            written,
            unfinished,
            unsupported: unsupported.list(),
            page_state,
            modes,
            has_uncaught_error,
            links,
        }
    }

    /// Says what cut the run short, what was running, what kept it alive and what was dropped. There is nothing to
    /// say about a program that came to its own end, or was closed with nothing left to do.
    pub fn explanation(&self) -> Option<String> {
        let cause = self.cause.as_ref()?;
        let mut lines = vec![cause.headline()];
        match &self.report {
            Some(report) => {
                let left = work_left(report);
                if *cause == Cause::Closed && left.is_empty() && report.ending == Ending::Quit {
                    return None;
                }
                lines.extend(self.running(report).into_iter().chain(left));
            }
            None if matches!(cause, Cause::Panic(_)) => {}
            None => lines.push(entry(
                "running",
                "a long native call or a blocked write, which was left behind",
            )),
        }
        Some(lines.join("\n"))
    }

    fn running(&self, report: &Report) -> Option<String> {
        let mut text = report.running.as_ref()?.to_string();
        if let Ending::Halted(why) = &report.ending {
            text +=
                if *why == Halt::Stuck { ", interrupted after its grace" } else { ", interrupted" };
            text.extend(self.halted_at.iter().map(|place| format!(" at {place}")));
        }
        Some(entry("running", &text))
    }
}

/// A timer is listed twice: it kept the run alive until it was dropped.
fn work_left(report: &Report) -> Vec<String> {
    let timers = report.dropped.iter().filter(|(work, _)| work.kind == Kind::Timer);
    [
        list("kept alive by", report.kept_alive.iter().chain(timers)),
        list("dropped", report.dropped.iter()),
    ]
    .concat()
}

/// A line for each of the most numerous kinds of work.
fn list<'a>(heading: &str, counts: impl Iterator<Item = (&'a Work, &'a u64)>) -> Vec<String> {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let more: u64 = counts.iter().skip(MOST_LINES).map(|(_, count)| **count).sum();
    let named = counts.into_iter().take(MOST_LINES).map(|(work, count)| match count {
        1 => work.to_string(),
        _ => format!("{work} ({count} times)"),
    });
    named
        .chain((more > 0).then(|| format!("and {more} more")))
        .map(|text| entry(heading, &text))
        .collect()
}

fn entry(heading: &str, text: &str) -> String {
    format!("  {:<14} {text}", format!("{heading}:"))
}
