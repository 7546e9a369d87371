//! A schedule's choices, in plain words.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use crate::event_loop::chooser::{Setting, Step};
use crate::event_loop::{Work, cost};
use crate::timing::{MILLISECOND, Nanos, length};
use crate::trace::{Kind, Location, shortened, units};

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
        name: Option<String>,
        takes: Nanos,
        usual: Nanos,
    },
    /// A segment that ran `work` computed faster than usual.
    Computing {
        work: Option<Work>,
        takes: Nanos,
        usual: Nanos,
    },
    Setting(&'static str),
    /// A step of a pool job came sooner than usual, this long after the call.
    Act {
        work: Work,
        name: Option<String>,
        words: &'static str,
        after: Nanos,
    },
    /// The run went the less usual way that these words describe.
    Variant(String),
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
    format!(" {preposition} {}:{line}", shortened(Path::new(&**file)).display())
}

fn name(work: &Work) -> String {
    let what = match (work.kind, work.label) {
        (Kind::Script, _) => "script",
        (Kind::Ipc, "") => "renderer's own bookkeeping",
        (kind @ Kind::Frame, _) | (kind, "") => kind.name(),
        // The browser's own tasks are named in whole sentences.
        (_, label)
            if ["a ", "another ", "the "].iter().any(|it| label.starts_with(it))
                && work.source.is_none() =>
        {
            return format!("\"{label}\"");
        }
        (_, label) => label,
    };
    format!("the {what}{}", place("from", work.source.as_ref()))
}

fn operation(work: &Work, own_name: Option<&str>) -> String {
    own_name.map_or_else(|| name(work), |it| format!("{it}{}", place("from", work.source.as_ref())))
}

fn task(work: Option<&Work>) -> String {
    match work {
        None => "the start-up".to_owned(),
        Some(work) if work.kind == Kind::Script || work.label.is_empty() => name(work),
        Some(work) => format!("the task for {}", name(work)),
    }
}

impl Deviation {
    /// The settings that are causes. Frames that nothing observes are none.
    pub const SETTINGS: [(Setting, &str); 4] = [
        (Setting::DateOffset, "the milliseconds of the date are out of step with the loop's"),
        (Setting::SplitsTasks, "one thread goes on in the middle of another's task"),
        (Setting::MeasuresQuickly, "the script computes quickly while it watches the clock"),
        (Setting::MeasuresSlowly, "the script computes slowly while it watches the clock"),
    ];

    pub fn is_slow_operation(&self) -> bool {
        matches!(self, Self::Operation { takes, usual, .. } if takes > usual)
    }

    /// It `is_open_ended` if a longer delay has the same result.
    pub fn in_words(&self, place: Option<&str>, is_open_ended: bool) -> String {
        let words = fmt::from_fn(|f| self.write(f, is_open_ended)).to_string();
        // An operation is named by what it is, and may have been passed on by any loop.
        let is_passed_on = matches!(self, Self::Operation { work, .. } if work.source.is_none());
        match place.filter(|place| !is_passed_on || place.starts_with("worker")) {
            None => words,
            Some(place) => format!("in {}, {words}", place.replacen("worker-", "worker ", 1)),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, is_open_ended: bool) -> fmt::Result {
        match self {
            Self::Variant(words) => f.write_str(words),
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
            Self::Computing { work, takes, usual } => {
                let (task, takes, usual) = (task(work.as_ref()), Span(*takes), Span(*usual));
                write!(f, "{task} computes for {takes}, not its usual {usual}")
            }
            Self::Setting(words) => f.write_str(words),
            Self::Act { work, name, words, after } => {
                write!(f, "{} {words} early, ", operation(work, name.as_deref()))?;
                match after {
                    0 => f.write_str("right at the call"),
                    _ => write!(f, "{} after the call", Span(*after)),
                }
            }
            Self::Operation { work, name: own_name, takes, usual } => {
                let name = operation(work, own_name.as_deref());
                let over = if is_open_ended { "over " } else { "" };
                match work.kind {
                    // The browser process passes it on when its time has come.
                    _ if takes > usual
                        && *usual <= 2 * length(cost::HOP)
                        && work.source.is_none()
                        && work.kind != Kind::Frame
                        && work.kind != Kind::Network =>
                    {
                        write!(f, "{name} comes {over}{} late", Span(takes - usual))
                    }
                    Kind::Input | Kind::Lifecycle if work.source.is_none() && takes > usual => {
                        write!(
                            f,
                            "{name} at {} ms comes {over}{} late",
                            usual / MILLISECOND,
                            Span(takes - usual)
                        )
                    }
                    _ if *usual == 0 && work.kind != Kind::Frame => {
                        write!(f, "{name} comes {over}{} late", Span(*takes))
                    }
                    Kind::Frame => write!(f, "{name} comes {} after it is asked for", Span(*takes)),
                    _ => write!(
                        f,
                        "{name} takes {over}{}, not its usual {}",
                        Span(*takes),
                        Span(*usual)
                    ),
                }
            }
        }
    }
}
