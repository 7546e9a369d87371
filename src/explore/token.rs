//! Replay tokens. People keep them in bug reports and tests, so every release must open every earlier version.
//!
//! A token is `r`, its version in decimal, a dot, and its bytes in URL-safe base64 without padding. `docs/explore.md`
//! gives the bytes of each version. They are spelt out here in plain numbers and text, so that no change to another type
//! can change them.

use std::fmt::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::driver::Driver;
use super::runner::{Ending, run_unseen, sandboxed};
use super::{Bounds, Effects, Search};
use crate::browser::{Action, Step};
use crate::event_loop::Chooser;
use crate::event_loop::chooser::{Choices, Point, PointKind, Setting};
use crate::protocol::Input;
use crate::renderer::{Options, StartError};
use crate::run::Host;
use crate::script::Stream;

const RENEWAL_BUDGET: Duration = Duration::from_secs(10);
/// What is added to each delay of a token before a search is tried.
const RENEWAL_SLACK: Duration = Duration::from_millis(1);
/// The clock stands still at about four times this, so a run with longer delays in all might never end.
const MOST_NANOS: u64 = 1 << 62;
const HOSTS: [Host; 3] = [Host::Browser, Host::Node, Host::Node10];
const POINT_KINDS: [PointKind; 9] = [
    PointKind::Boundary,
    PointKind::Pause,
    PointKind::Operation,
    PointKind::Sleep,
    PointKind::Computing,
    PointKind::Reading,
    PointKind::Setting,
    PointKind::Act,
    PointKind::TaskEnd,
];

/// Version 1 before its checksum, as postcard writes it: the three digests, the host, the seed, the spin limit in
/// milliseconds, and each choice's thread, kind, number and nanoseconds. Version 2 adds the digest of the effects.
type Fields = ([u8; 4], [u8; 3], [u8; 2], u8, u64, u64, Vec<(u32, u8, u32, u64)>);

/// Reproduces one outcome of one program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    script: [u8; 4],
    surroundings: [u8; 3],
    /// The digest of the exit code and stdout.
    ending: [u8; 2],
    /// The digest of all that the outcome leaves behind, which version 1 lacks.
    effects: Option<[u8; 4]>,
    host: Host,
    seed: u64,
    spin_limit: Duration,
    choices: Choices,
}

/// Why a token was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// It does not begin as one does.
    #[error(
        "this is not a replay token; `renderloop explore` prints them, and they begin with `r2.`"
    )]
    NotAToken,
    /// It is cut short, or was mistyped.
    #[error("the token is damaged or incomplete; copy it again")]
    Damaged,
    /// A later release made it.
    #[error("the token has version {0}, which needs a newer renderloop")]
    Newer(u32),
    /// The program's text is not the one that was explored.
    #[error("the token is for another script, or this one has changed; explore it again")]
    OtherScript,
    /// It was made on this host.
    #[error("the token is for --host {0}")]
    OtherHost(Host),
    /// It was made with this seed.
    #[error("the token is for --seed {0}")]
    OtherSeed(u64),
    /// The input, the routes, the sites or the arguments are not those that were explored.
    #[error(
        "the token is for another --input, --route, --site or script arguments; give those that explore was given"
    )]
    OtherSurroundings,
}

impl Token {
    /// The token of the usual schedule, before its outcome is known.
    pub(super) fn new(options: &Options, spin_limit: Duration) -> Self {
        Self {
            script: digest(options.program.source.replace("\r\n", "\n")),
            surroundings: digest(surroundings(options)),
            ending: [0; 2],
            effects: None,
            host: options.host,
            seed: options.seed.unwrap_or_default(),
            spin_limit,
            choices: Choices::new(),
        }
    }

    pub(super) fn for_outcome(&self, choices: Choices, ending: &Ending, options: &Options) -> Self {
        let effects = Some(digest_of_effects(&ending.effects, options));
        Self { choices, ending: digest_of(ending), effects, ..self.clone() }
    }

    fn is_for(&self, ending: &Ending, options: &Options) -> bool {
        digest_of(ending) == self.ending
            && self
                .effects
                .is_none_or(|effects| effects == digest_of_effects(&ending.effects, options))
    }

    /// The host that the program was explored on.
    pub fn host(&self) -> Host {
        self.host
    }

    /// Turns the options that were explored into those for one run of this schedule, in the sandbox. The output and the
    /// tracer stay, and a seed need not be given.
    pub fn replay(&self, options: Options) -> Result<Options, TokenError> {
        let given = Self::new(&options, self.spin_limit);
        if given.script != self.script {
            Err(TokenError::OtherScript)
        } else if given.host != self.host {
            Err(TokenError::OtherHost(self.host))
        } else if options.seed.is_some_and(|seed| seed != self.seed) {
            Err(TokenError::OtherSeed(self.seed))
        } else if given.surroundings != self.surroundings || options.live_input {
            Err(TokenError::OtherSurroundings)
        } else {
            Ok(sandboxed(Options { seed: Some(self.seed), ..options }, self.chooser(true)))
        }
    }

    /// Runs the schedule unseen, and says whether it still gives its outcome. It may not, if a file that the program
    /// loads has changed, or if the token is from a release that timed things differently.
    pub fn still_holds(&self, options: &Options) -> Result<bool, StartError> {
        let options = Options { seed: Some(self.seed), ..options.clone() };
        Ok(self.is_for(&run_unseen(&options, self.chooser(false))?, &options))
    }

    /// A token that gives this one's outcome today: itself if it [still holds](Self::still_holds), or else one with
    /// slightly longer delays, or one from a short search. Delays are only just long enough, so a release that runs a few
    /// more steps can need other ones.
    pub fn renewed(&self, options: &Options) -> Result<Option<Self>, StartError> {
        let mut longer = self.clone();
        longer.choices.values_mut().for_each(|length| *length += RENEWAL_SLACK);
        for token in [self, &longer] {
            if token.still_holds(options)? {
                return Ok(Some(token.clone()));
            }
        }
        // The token does not say which bounds it was found within, but its choices hint at them.
        let usual = Bounds { spin: self.spin_limit, ..Bounds::default() };
        let longest = self.choices.values().max().copied().unwrap_or_default();
        let wide = Bounds {
            lateness: usual.lateness + longest,
            latency: usual.latency + longest,
            network_latency: usual.network_latency + longest,
            input_latency: usual.input_latency + longest,
            ..usual
        };
        let options = Options { seed: Some(self.seed), ..options.clone() };
        Ok([usual, wide].into_iter().find_map(|bounds| {
            let search = Search { bounds, budget: RENEWAL_BUDGET, ..Search::default() };
            let choices = Driver::find(search, &options, |ending| self.is_for(ending, &options))?;
            let chooser = Chooser::new(choices.clone(), self.spin_limit, false);
            Some(self.for_outcome(choices, &run_unseen(&options, chooser).ok()?, &options))
        }))
    }

    fn chooser(&self, finds_lines: bool) -> Chooser {
        let mut choices = self.choices.clone();
        if self.effects.is_none() {
            choices.insert(Setting::IgnoresLines.point(), Duration::ZERO);
            choices.insert(Setting::LacksCompositor.point(), Duration::ZERO);
        }
        Chooser::new(choices, self.spin_limit, finds_lines)
    }

    fn fields(&self) -> Fields {
        fn index<T: PartialEq>(all: &[T], one: T) -> u8 {
            all.iter().take_while(|it| **it != one).count() as u8
        }
        let choice = |(point, length): (&Point, &Duration)| {
            (point.thread, index(&POINT_KINDS, point.kind), point.number, length.as_nanos() as u64)
        };
        let Self { script, surroundings, ending, host, seed, .. } = *self;
        let (spin_limit, choices) =
            (self.spin_limit.as_millis() as u64, self.choices.iter().map(choice));
        (script, surroundings, ending, index(&HOSTS, host), seed, spin_limit, choices.collect())
    }

    fn from_bytes(version: u32, bytes: &[u8]) -> Option<Self> {
        let (body, _) =
            bytes.split_last_chunk().filter(|(body, sum)| digest::<2>(body) == **sum)?;
        let (fields, effects) = match postcard::take_from_bytes(body).ok()? {
            (fields, []) if version == 1 => (fields, None),
            (fields, rest) if version == 2 => (fields, Some(rest.try_into().ok()?)),
            _ => return None,
        };
        let (script, surroundings, ending, host, seed, spin_limit, choices): Fields = fields;
        let total = choices.iter().try_fold(0, |sum: u64, choice| sum.checked_add(choice.3));
        total.filter(|&nanos| nanos <= MOST_NANOS)?;
        let choice = |(thread, kind, number, nanos): (u32, u8, u32, u64)| {
            let kind = *POINT_KINDS.get(usize::from(kind))?;
            Some((Point { thread, kind, number }, Duration::from_nanos(nanos)))
        };
        let (host, spin_limit) =
            (*HOSTS.get(usize::from(host))?, Duration::from_millis(spin_limit));
        let choices = choices.into_iter().map(choice).collect::<Option<_>>()?;
        Some(Self { script, surroundings, ending, effects, host, seed, spin_limit, choices })
    }
}

/// The first bytes of SHA-256.
fn digest<const LENGTH: usize>(data: impl AsRef<[u8]>) -> [u8; LENGTH] {
    let whole = Sha256::digest(data);
    std::array::from_fn(|index| whole[index])
}

fn digest_of(ending: &Ending) -> [u8; 2] {
    digest(format!("{}\n{}", ending.effects.exit, ending.stdout))
}

/// The program's folder is left out of each text, so that a stack trace does not tie a token to one machine.
fn digest_of_effects(effects: &Effects, options: &Options) -> [u8; 4] {
    let folder = options.program.path().and_then(Path::parent).and_then(Path::to_str);
    let printed = effects
        .printed
        .iter()
        .map(|(stream, text)| (if *stream == Stream::Stdout { "stdout" } else { "stderr" }, text));
    let mut all = String::new();
    for (name, text) in printed.chain(effects.state.iter().map(|(name, text)| (&**name, text))) {
        let text =
            folder.map_or_else(|| text.clone(), |folder| text.replace(&format!("{folder}/"), ""));
        let _ = write!(all, "{name}\n{}\n{text}", text.len());
    }
    digest(all)
}

/// A line for each action, route, site and argument. A route's file counts no more than those that the page loads.
fn surroundings(options: &Options) -> String {
    let mut text = String::new();
    for Step { at, action } in &options.input {
        let action = match action {
            Action::Input(Input::Click(selector)) => format!("click {selector}"),
            Action::Input(Input::Move(selector)) => format!("move {selector}"),
            Action::Input(Input::Key(key)) => format!("key {key}"),
            Action::Input(Input::Scroll(pixels)) => format!("scroll {pixels}"),
            Action::Type(keys) => format!("type {keys}"),
            Action::Ws(message) => format!("ws {message}"),
            Action::Go(destination) => destination.to_string(),
            Action::Hide => "hide".to_owned(),
            Action::Show => "show".to_owned(),
            Action::KillNetwork => "kill network".to_owned(),
            Action::Close => "close".to_owned(),
            Action::Open(url) => format!("open {url}"),
            Action::Tab(number) => format!("tab {number}"),
            Action::KillRenderer => "kill renderer".to_owned(),
            Action::KillBrowser => "kill browser".to_owned(),
        };
        let _ = writeln!(text, "{} {action}", at.as_nanos());
    }
    for route in &options.routes {
        let latency = route.latency.map(|latency| latency.as_nanos().to_string());
        let _ =
            writeln!(text, "route {} {} {}", route.url, route.status, latency.unwrap_or_default());
    }
    text.extend(options.sites.iter().map(|site| format!("site {}\n", site.origin())));
    text.extend(options.tabs.then_some("tabs\n"));
    text.extend(options.args.iter().map(|argument| format!("argument {argument}\n")));
    text
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = postcard::to_stdvec(&self.fields()).map_err(|_| fmt::Error)?;
        bytes.extend(self.effects.iter().flatten());
        bytes.extend(digest::<2>(&bytes));
        let version = if self.effects.is_some() { 2 } else { 1 };
        write!(f, "r{version}.{}", URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let parts = text.trim().strip_prefix('r').and_then(|text| text.split_once('.'));
        match parts.and_then(|(version, body)| Some((version.parse().ok()?, body))) {
            None | Some((0, _)) => Err(TokenError::NotAToken),
            Some((version @ (1 | 2), body)) => {
                let bytes = URL_SAFE_NO_PAD.decode(body).ok();
                bytes.and_then(|bytes| Self::from_bytes(version, &bytes)).ok_or(TokenError::Damaged)
            }
            Some((version, _)) => Err(TokenError::Newer(version)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    fn tokens() -> impl Strategy<Value = Token> {
        let point = (any::<u32>(), select(&POINT_KINDS[..]), any::<u32>())
            .prop_map(|(thread, kind, number)| Point { thread, kind, number });
        let choices = btree_map(point, (0..MOST_NANOS / 6).prop_map(Duration::from_nanos), 0..6);
        let spin_limit = any::<u64>().prop_map(Duration::from_millis);
        (
            any::<([u8; 4], [u8; 3], [u8; 2], Option<[u8; 4]>, u64)>(),
            select(&HOSTS[..]),
            spin_limit,
            choices,
        )
            .prop_map(
                |((script, surroundings, ending, effects, seed), host, spin_limit, choices)| {
                    Token { script, surroundings, ending, effects, host, seed, spin_limit, choices }
                },
            )
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn a_token_reads_back_as_it_was(token in tokens()) {
            prop_assert_eq!(format!(" {token}\r\n").parse(), Ok(token));
        }

        #[test]
        fn a_token_that_is_cut_short_or_mistyped_is_refused(token in tokens(), at: Index) {
            let text = token.to_string();
            let (before, after) = text.split_at(at.index(text.len()));
            let typo = if after.starts_with('A') { 'B' } else { 'A' };
            let mistyped = format!("{before}{typo}{}", &after[1..]);
            prop_assert!(before.parse::<Token>().is_err() && mistyped.parse::<Token>().is_err());
        }

        #[test]
        fn noise_with_a_good_checksum_is_refused_or_reads_back(
            digests: [u8; 9],
            rest in vec(prop_oneof![0..3u8, any::<u8>()], 0..12),
        ) {
            let mut bytes = [&digests[..], &rest].concat();
            bytes.extend(digest::<2>(&bytes));
            match format!("r1.{}", URL_SAFE_NO_PAD.encode(bytes)).parse::<Token>() {
                Ok(token) => prop_assert_eq!(token.to_string().parse(), Ok(token)),
                Err(error) => prop_assert_eq!(error, TokenError::Damaged),
            }
        }
    }

    /// A token with a good checksum may hold any numbers.
    #[test]
    fn absurd_choices_are_refused_or_give_a_run_that_ends() {
        const LENGTHS: [u64; 5] = [0, 1, 1 << 40, MOST_NANOS / 2, u64::MAX];
        let code = "let n = 0; const id = setInterval(() => ++n > 2 && clearInterval(id), 5); Date.now();
                    typeof require == 'undefined' ? (requestAnimationFrame(() => requestIdleCallback(() => {})), fetch('/'))
                      : require('fs').stat('.', () => setImmediate(() => setTimeout(() => {})));";
        let mut rng = fastrand::Rng::with_seed(1);
        for host in HOSTS.repeat(20) {
            let options = Options { host, ..Options::new(crate::run::Program::script(code)) };
            let mut choice = |_| {
                let point = Point {
                    thread: 1,
                    kind: POINT_KINDS[rng.usize(..POINT_KINDS.len())],
                    number: rng.u32(..4),
                };
                (point, Duration::from_nanos(LENGTHS[rng.usize(..LENGTHS.len())]))
            };
            let choices: Choices = (0..3).map(&mut choice).collect();
            let token = Token { choices: choices.clone(), ..Token::new(&options, Duration::MAX) };
            let Ok(token) = token.to_string().parse::<Token>() else { continue };
            let ending = run_unseen(&options, token.chooser(false)).unwrap();
            assert!(
                !ending.is_cut_short && !ending.complaints.contains("panic"),
                "{host} {choices:?} {ending:?}"
            );
        }
    }

    #[test]
    fn a_later_version_is_told_from_nonsense() {
        assert_eq!("r12.anything at all".parse::<Token>(), Err(TokenError::Newer(12)));
        assert_eq!("race.js".parse::<Token>(), Err(TokenError::NotAToken));
    }
}
