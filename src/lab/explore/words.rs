//! A schedule's choices, in plain words.

use std::fmt;
use std::time::Duration;

use super::solver::Nanos;
use crate::event_loop::Work;
use crate::event_loop::chooser::{Look, MAIN_THREAD, Point};
use crate::trace::{Kind, Location};
use crate::view::units;

/// A point that did not take its usual time.
pub(super) enum Deviation {
    Pause {
        before: Look,
        source: Option<Location>,
        length: Nanos,
    },
    /// A stretch that ran `work` ended late.
    End {
        work: Option<Work>,
        is_midway: bool,
        length: Nanos,
    },
    /// The loop slept too long, and then ran `work`.
    Wake {
        work: Option<Work>,
        length: Nanos,
    },
    Errand {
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
    source.map(|it| format!(" {preposition} {}:{}", it.file, it.line)).unwrap_or_default()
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
            Self::Pause { before: Look::LoopStart(usual), length, .. } => {
                let (length, usual) = (Span(*length), units::duration(*usual));
                write!(f, "the loop starts {length} after the script ends, not {usual}")
            }
            Self::Pause { before, source, length } => {
                let step = match before {
                    Look::SetTimer => "the timer is set",
                    Look::Clock => "the clock is read",
                    Look::Files => "the synchronous call",
                    _ => "the task is queued",
                };
                write!(
                    f,
                    "{} passes just before {step}{}",
                    Span(*length),
                    place("at", source.as_ref())
                )
            }
            Self::End { work, is_midway, length } => {
                let verb = if *is_midway { "posts a message" } else { "ends" };
                write!(f, "{} {verb} {} late", task(work.as_ref()), Span(*length))
            }
            Self::Wake { work, length } => {
                let work = work.as_ref().map_or_else(|| "its end".to_owned(), name);
                match length {
                    0 => write!(f, "the loop wakes at the very moment that {work} is due"),
                    _ => write!(f, "the loop wakes {} late, and then runs {work}", Span(*length)),
                }
            }
            Self::Errand { work, takes, usual } => match work.kind {
                Kind::Input => write!(
                    f,
                    "the input of {} comes {} late",
                    Span(*usual / 1_000_000 * 1_000_000),
                    Span(takes - usual)
                ),
                Kind::Frame => {
                    write!(f, "{} comes after {}, not {}", name(work), Span(*takes), Span(*usual))
                }
                _ => write!(f, "{} takes {}, not {}", name(work), Span(*takes), Span(*usual)),
            },
        }
    }
}
