//! Input files: what the user and the server do to a page, and when.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::{ParseError, Url};

use crate::page::is_selector;
use crate::protocol::{Destination, Input};
use crate::run::{DurationError, parse_duration};

/// Each is a message that waits in memory until its time.
const MAX_EVENTS: usize = 1_000_000;

const MODIFIERS: &str = "Shift Control Alt Meta";
/// The other keys that go by a name, spelt as `KeyboardEvent.key` spells them.
const NAMED_KEYS: &str = "Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown ArrowUp ArrowDown \
    ArrowLeft ArrowRight CapsLock Pause ContextMenu F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";

/// Something that happens to a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// `click`, `move`, `key` or `scroll`.
    Input(Input),
    /// `type`: a key for each character.
    Type(String),
    /// `hide`: the tab goes to the background.
    Hide,
    /// `show`: the tab comes back.
    Show,
    /// `close`: the user closes the tab.
    Close,
    /// `ws`: the server sends this on every open WebSocket.
    Ws(String),
    /// `kill network`: the network peer dies.
    KillNetwork,
    /// `navigate`, `reload`, `back` or `forward`.
    Go(Destination),
    /// `open`: the user opens a tab at this URL, which may be relative to the first page's, and turns to it.
    Open(String),
    /// `tab`: the user turns to this one of the open tabs, counted from 1.
    Tab(usize),
    /// `kill renderer`: the renderer of the current tab dies.
    KillRenderer,
    /// `kill browser`: the browser dies, and takes every renderer with it.
    KillBrowser,
}

/// An action and its time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The time since the first page's `load` event.
    pub at: Duration,
    /// What happens then.
    pub action: Action,
}

/// A line of input that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct InputError {
    line: usize,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Time(#[from] DurationError),
    #[error("`{0:.80}` needs a time before it, as in `100ms click #go`")]
    NoTime(String),
    #[error("`{0:.80}` needs an action after it")]
    NoAction(String),
    #[error(
        "`{0:.80}` is not an action; use click, move, key, type, scroll, navigate, reload, back, forward, open, tab, hide, show, ws, close or kill"
    )]
    UnknownAction(String),
    #[error("`{0:.80}` needs {1} after it")]
    NoArgument(String, &'static str),
    #[error("`{0:.80}` is not {1}")]
    BadArgument(String, &'static str),
    #[error("`{0:.80}` takes nothing after it, but `{1:.80}` follows")]
    Surplus(String, String),
    #[error("more than {MAX_EVENTS} actions and typed characters, which is the limit")]
    TooMany,
}

/// Reads an input file, and returns its steps in the order of their times.
///
/// ```
/// use renderloop::peers::{Action, parse_input};
///
/// let steps = parse_input("# Leave after a while.\n1.5s close\n10 ms Hide\n")?;
/// assert_eq!(steps[0].action, Action::Hide);
/// # Ok::<(), renderloop::peers::InputError>(())
/// ```
pub fn parse_input(text: &str) -> Result<Vec<Step>, InputError> {
    let lines = lines_of(text).zip(1..);
    let mut room = MAX_EVENTS;
    let steps =
        lines.filter_map(|(line, number)| parse_line(line, number, None, &mut room).transpose());
    let mut steps = steps.collect::<Result<Vec<_>, _>>()?;
    steps.sort_by_key(|step| step.at);
    Ok(steps)
}

/// Lines may end in LF, CRLF or CR.
pub(crate) fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.strip_suffix('\r').unwrap_or(text).lines().flat_map(|line| line.split('\r'))
}

/// Reads one line of live input, where a line with no time is due at once. A blank line or a comment gives `None`.
pub fn parse_live_line(text: &str, line: usize) -> Result<Option<Step>, InputError> {
    parse_line(text, line, Some(Duration::ZERO), &mut { MAX_EVENTS })
}

/// `room` is how many more events may come.
fn parse_line(
    text: &str,
    line: usize,
    default_time: Option<Duration>,
    room: &mut usize,
) -> Result<Option<Step>, InputError> {
    let text = text.trim();
    if text.is_empty() || text.starts_with('#') {
        return Ok(None);
    }
    let refusal = |problem| InputError { line, problem };
    let step = parse_step(text, default_time).map_err(refusal)?;
    let events = if let Action::Type(keys) = &step.action { keys.chars().count() } else { 1 };
    *room = room.checked_sub(events).ok_or(refusal(Problem::TooMany))?;
    Ok(Some(step))
}

fn parse_step(text: &str, default_time: Option<Duration>) -> Result<Step, Problem> {
    if text.starts_with(char::is_alphabetic) {
        let action = Action::parse(text)?;
        return Ok(Step {
            at: default_time.ok_or_else(|| Problem::NoTime(split_word(text).0.to_owned()))?,
            action,
        });
    }
    let (time, rest) = split_time(text);
    let at = parse_duration(time)?;
    if rest.is_empty() {
        return Err(Problem::NoAction(time.to_owned()));
    }
    Ok(Step { at, action: Action::parse(rest)? })
}

/// Splits off the time, whose unit may stand apart from its number.
fn split_time(text: &str) -> (&str, &str) {
    let after_unit = split_word(split_word(text).1).1;
    let two_words = text[..text.len() - after_unit.len()].trim_end();
    let is_number = split_word(text).0.parse::<f64>().is_ok();
    if is_number && parse_duration(two_words).is_ok() {
        (two_words, after_unit)
    } else {
        split_word(text)
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

impl Action {
    /// Whether it takes a browser that can outlive a renderer.
    pub(crate) fn needs_tabs(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Tab(_) | Self::KillRenderer | Self::KillBrowser)
    }

    fn parse(text: &str) -> Result<Self, Problem> {
        let (verb, rest) = split_word(text);
        let argument = |what, convert: fn(&str) -> Option<Self>| match rest {
            "" => Err(Problem::NoArgument(verb.to_owned(), what)),
            _ => convert(rest).ok_or_else(|| Problem::BadArgument(rest.to_owned(), what)),
        };
        let alone = |action| match rest {
            "" => Ok(action),
            _ => Err(Problem::Surplus(verb.to_owned(), rest.to_owned())),
        };
        match verb.to_lowercase().as_str() {
            "click" => {
                argument("a selector", |text| selector(text).map(Input::Click).map(Self::Input))
            }
            "move" => {
                argument("a selector", |text| selector(text).map(Input::Move).map(Self::Input))
            }
            "key" => argument("one character or a key such as Enter", |name| {
                chord(name).map(Input::Key).map(Self::Input)
            }),
            "scroll" => argument("a number of pixels", |number| {
                pixels(number).map(Input::Scroll).map(Self::Input)
            }),
            "type" => argument("some text", |text| Some(Self::Type(text.to_owned()))),
            "ws" => argument("a message", |text| Some(Self::Ws(text.to_owned()))),
            "kill" => argument("`renderer`, `browser` or `network`", |process| {
                match process.to_lowercase().as_str() {
                    "renderer" => Some(Self::KillRenderer),
                    "browser" => Some(Self::KillBrowser),
                    "network" => Some(Self::KillNetwork),
                    _ => None,
                }
            }),
            "open" => argument("a URL", |text| url(text).map(Self::Open)),
            "tab" => argument("a number from 1", |number| {
                number.parse().ok().filter(|number| *number > 0).map(Self::Tab)
            }),
            "navigate" => argument("a URL", |text| url(text).map(Destination::Url).map(Self::Go)),
            "reload" => alone(Self::Go(Destination::Reload)),
            "back" => alone(Self::Go(Destination::Back)),
            "forward" => alone(Self::Go(Destination::Forward)),
            "hide" => alone(Self::Hide),
            "show" => alone(Self::Show),
            "close" => alone(Self::Close),
            _ => Err(Problem::UnknownAction(verb.to_owned())),
        }
    }
}

fn selector(text: &str) -> Option<String> {
    is_selector(text).then(|| text.to_owned())
}

/// It may be relative.
fn url(text: &str) -> Option<String> {
    let is_valid = matches!(Url::parse(text), Ok(_) | Err(ParseError::RelativeUrlWithoutBase));
    (is_valid && !text.contains(char::is_whitespace)).then(|| text.to_owned())
}

/// A key, after any modifiers that are held for it: `Control+Shift+z`.
fn chord(text: &str) -> Option<String> {
    let (mut held, mut rest) = (String::new(), text);
    while let Some((modifier, after)) = rest.split_once('+').filter(|_| rest != "+") {
        held += known_name(MODIFIERS, modifier.trim())?;
        held.push('+');
        rest = after.trim_start();
    }
    Some(held + key(rest)?)
}

fn key(name: &str) -> Option<&str> {
    match name {
        _ if name.chars().count() == 1 => Some(name),
        _ if name.eq_ignore_ascii_case("space") => Some(" "),
        _ => known_name(NAMED_KEYS, name).or(known_name(MODIFIERS, name)),
    }
}

fn known_name(names: &'static str, name: &str) -> Option<&'static str> {
    names.split_whitespace().find(|known| known.eq_ignore_ascii_case(name))
}

fn pixels(text: &str) -> Option<f64> {
    text.trim_end_matches("px").trim_end().parse().ok().filter(|pixels: &f64| pixels.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn step(milliseconds: u64, action: Action) -> Step {
        Step { at: Duration::from_millis(milliseconds), action }
    }

    #[test]
    fn reads_lines_as_people_write_them() {
        let text = "# a comment\r\n\r\n  1.5s\tCLICK\tul > li.done \r\n10 MS Key enter\r0 type a  b\n10ms scroll -40px";
        let expected = [
            step(0, Action::Type("a  b".into())),
            step(10, Action::Input(Input::Key("Enter".into()))),
            step(10, Action::Input(Input::Scroll(-40.0))),
            step(1500, Action::Input(Input::Click("ul > li.done".into()))),
        ];
        assert_eq!(parse_input(text).unwrap(), expected);
    }

    #[test]
    fn a_refusal_names_the_line_and_the_word() {
        for (line, start) in [
            ("5ms clik #a", "`clik` is not an action"),
            ("5 click #a", "`5` is not a time"),
            ("-5ms hide", "`-5ms` is not a time"),
            ("1,5s hide", "`1,5s` is not a time"),
            ("9y hide", "`9y` is longer"),
            ("click #a", "`click` needs a time"),
            ("5 ms", "`5 ms` needs an action"),
            ("5ms click", "`click` needs a selector"),
            ("5ms click #a # note", "`#a # note` is not a selector"),
            ("5ms key Entr", "`Entr` is not one character"),
            ("5ms scroll NaN", "`NaN` is not a number"),
            ("5ms navigate http://", "`http://` is not a URL"),
            ("5ms back 2", "`back` takes nothing"),
            ("5ms close now", "`close` takes nothing"),
            ("5ms kill gpu", "`gpu` is not `renderer`, `browser` or `network`"),
            ("5ms tab 0", "`0` is not a number from 1"),
        ] {
            let message = parse_input(&format!("# first\r\n\r\n{line}")).unwrap_err().to_string();
            assert!(message.starts_with(&format!("line 3: {start}")), "{message}");
        }
    }

    #[test]
    fn a_chord_is_modifiers_and_one_key() {
        for (text, spelt) in
            [("shift + TAB", "Shift+Tab"), ("Control+alt++", "Control+Alt++"), ("+", "+")]
        {
            assert_eq!(chord(text).unwrap(), spelt);
        }
        assert_eq!(["a+b", "Shift+", "+a"].map(chord), [None, None, None]);
    }

    #[test]
    fn a_live_line_needs_no_time() {
        assert_eq!(parse_live_line("Kill Network", 1), Ok(Some(step(0, Action::KillNetwork))));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_line_is_one_step_or_one_refusal(line in "[0-9.]{1,22}[ \t\u{a0}]?(ms|s|µs|y)?[ \t](key|scroll|ws)? \\PC{0,4}") {
            match parse_input(&line) {
                Ok(steps) => prop_assert_eq!(steps.len(), 1),
                Err(error) => prop_assert_eq!(error.line, 1),
            }
        }
    }
}
