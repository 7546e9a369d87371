//! What the terminal views share: colours, and text that cannot steer the terminal.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

use super::story::{Sort, Work};
pub(crate) use crate::script::one_line;
use crate::trace::Kind;

pub(super) const PLAIN: Style = Style::new();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const ALARM: Style = AnsiColor::Red.on_default();

/// Work that is alike enough to share a colour, in the terminal and in a report. Where there
/// is room for only one of two, the later is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    Message,
    Task,
    Io,
    Microtask,
    Tick,
    Frame,
    Timer,
    Input,
}

impl Family {
    pub(super) fn of(work: &Work) -> Self {
        match work.sort {
            Sort::Scheduled(Kind::Timer) => Self::Timer,
            Sort::Scheduled(Kind::Microtask) => Self::Microtask,
            Sort::Scheduled(Kind::Tick) => Self::Tick,
            Sort::Scheduled(Kind::Input | Kind::Signal) => Self::Input,
            Sort::Scheduled(Kind::Frame | Kind::Render | Kind::Idle) => Self::Frame,
            Sort::Scheduled(Kind::Network | Kind::Io | Kind::Close) | Sort::Wait => Self::Io,
            Sort::Scheduled(Kind::Message | Kind::Ipc) | Sort::Message => Self::Message,
            Sort::Scheduled(_) => Self::Task,
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.looks().0
    }

    /// Tells families apart where there is no colour.
    pub(super) fn letter(self) -> char {
        self.looks().1
    }

    pub(super) fn style(self) -> Style {
        self.looks().2.on_default()
    }

    fn looks(self) -> (&'static str, char, AnsiColor) {
        match self {
            Self::Task => ("task", '█', AnsiColor::Blue),
            Self::Timer => ("timer", 'T', AnsiColor::Yellow),
            Self::Microtask => ("microtask", 'µ', AnsiColor::Magenta),
            Self::Tick => ("tick", 'k', AnsiColor::BrightMagenta),
            Self::Input => ("input", 'I', AnsiColor::Red),
            Self::Frame => ("frame", 'F', AnsiColor::Green),
            Self::Io => ("io", 'O', AnsiColor::Cyan),
            Self::Message => ("message", 'M', AnsiColor::BrightBlue),
        }
    }
}

/// One line of anybody's text, in a style. Characters that would steer the terminal are spelled out.
pub(crate) struct Styled<T>(pub(crate) Style, pub(crate) T);

impl<T: Display> Display for Styled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(style, text) = self;
        write!(f, "{style}{}{style:#}", one_line(&text.to_string()))
    }
}
