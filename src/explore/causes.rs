//! A schedule's choices, in plain words.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use crate::event_loop::Work;
use crate::event_loop::chooser::{MAIN_THREAD, Point, Step};
use crate::timing::Nanos;
use crate::trace::{Kind, Location, units};

/// A point that did not take its usual time.
pub(super) enum Deviation {
    Pause {
        step: Step,
        source: Option<Location>,
        length: Nanos,
    },
    /// A segment that ran `work` ended late.
    End {
        work: Option<Work>,
        is_within_task: bool,
        length: Nanos,
    },
    /// The loop slept too long, and then ran `work`.
    Wake {
        work: Option<Work>,
        length: Nanos,
    },
    Operation {
        work: Work,
        takes: Nanos,
        usual: Nanos,
    },
}

/// A length of time. The least solution often turns on a nanosecond, which says no more than "just over".
struct Span(Nanos);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&units::duration(Duration::from_micros(self.0.unsigned_abs().div_ceil(1000))))
    }
}

fn place(preposition: &str, source: Option<&Location>) -> String {
    let Some(Location { file, line, .. }) = source else { return String::new() };
    let (file, here) = (Path::new(&**file), std::env::current_dir().unwrap_or_default());
    format!(" {preposition} {}:{line}", file.strip_prefix(here).unwrap_or(file).display())
}

fn name(work: &Work) -> String {
    let what = match (work.kind, work.label) {
        (Kind::Script, _) => "script",
        (kind @ Kind::Frame, _) | (kind, "") => kind.name(),
        (_, label) => label,
    };
    format!("the {what}{}", place("from", work.source.as_ref()))
}

fn task(work: Option<&Work>) -> String {
    match work {
        None => "the start-up".to_owned(),
        Some(work) if work.kind == Kind::Script || work.label.is_empty() => name(work),
        Some(work) => format!("the task for {}", name(work)),
    }
}

impl Deviation {
    pub fn in_words(&self, point: Point) -> String {
        let words = self.to_string();
        match point.thread.saturating_sub(MAIN_THREAD) {
            0 => words,
            worker => format!("in worker {worker}, {words}"),
        }
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pause { step, source, length } => {
                let (length, place) = (Span(*length), place("at", source.as_ref()));
                write!(f, "{length} passes just before {}{place}", step.words)?;
                if step.usual.is_zero() {
                    return Ok(());
                }
                write!(f, ", not the usual {}", units::duration(step.usual))
            }
            Self::End { work, is_within_task, length } => {
                let verb = if *is_within_task { "goes on" } else { "ends" };
                write!(f, "{} {verb} {} late", task(work.as_ref()), Span(*length))
            }
            Self::Wake { work, length } => {
                let work = work.as_ref().map_or_else(|| "its end".to_owned(), name);
                match length {
                    0 => write!(f, "the loop wakes at the very moment that {work} is due"),
                    _ => write!(f, "the loop wakes {} late, and then runs {work}", Span(*length)),
                }
            }
            Self::Operation { work, takes, usual } => {
                let (name, by) = (name(work), Span(takes - usual));
                match work.kind {
                    Kind::Input => {
                        write!(f, "the input at {} ms comes {by} late", usual / 1_000_000)
                    }
                    Kind::Frame => write!(f, "{name} comes {} after it is asked for", Span(*takes)),
                    _ if takes > usual => {
                        write!(f, "{name} takes {by} longer than its usual {}", Span(*usual))
                    }
                    _ => write!(f, "{name} takes {by} less than its usual {}", Span(*usual)),
                }
            }
        }
    }
}
