//! The arguments and value parsers that several commands share.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use renderloop::event_loop::{Clock, ShutdownPolicy};
use renderloop::host::{Host, Program, read_bytes};
use renderloop::ipc::Placement;
use renderloop::peers::{Route, Site, Step, parse_input};
use renderloop::queue::QueueKind;
use renderloop::renderer::Options;

use crate::failure::Failure;

// A program and its surroundings, for every command that takes a FILE.
#[derive(clap::Args)]
pub struct ProgramArguments {
    /// A script (.js, .cjs, .mjs) or a page (.html); `-` reads a script from stdin
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Use this code in place of a file
    #[arg(short, long, value_name = "CODE", conflicts_with = "file", allow_hyphen_values = true)]
    eval: Option<String>,

    /// Whose order and APIs to use [default: browser, or node for .cjs]
    #[arg(long, ignore_case = true, value_parser = one_of(HOSTS))]
    host: Option<Host>,

    /// Timed clicks, keys and other actions for the page; `-` takes them live from stdin
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,

    /// Answer a URL with a file: URL=FILE[,latency=DUR][,status=CODE]
    #[arg(long, value_name = "URL=FILE")]
    route: Vec<Route>,

    /// Serve another origin, such as `http://other.test`, from a folder
    #[arg(long, value_name = "ORIGIN=FOLDER")]
    site: Vec<Site>,

    /// Start a browser that can open tabs and outlive renderers, as --site and such input actions do
    #[arg(long)]
    tabs: bool,

    /// The folder that the page may load from [default: its own]
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,

    /// Make Math.random repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// A Node script's own arguments
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
}

const HOSTS: &[(&str, Host)] =
    &[("browser", Host::Browser), ("node", Host::Node), ("node10", Host::Node10)];
pub const CLOCKS: &[(&str, Clock)] = &[("real", Clock::Real), ("virtual", Clock::Virtual)];
pub const PLACEMENTS: &[(&str, Placement)] =
    &[("threads", Placement::Thread), ("processes", Placement::Process)];
pub const POLICIES: &[(&str, ShutdownPolicy)] =
    &[("immediate", ShutdownPolicy::Immediate), ("drain", ShutdownPolicy::Drain)];

impl ProgramArguments {
    /// The files that the run is known to read, and that no output may overwrite.
    pub fn paths(&self) -> Vec<PathBuf> {
        let routed = self.route.iter().map(|route| &route.file);
        let named = self.file.iter().chain(&self.input).filter(|path| !is_stdin(path));
        named.chain(routed).cloned().chain(["/dev/stdin".into()]).collect()
    }

    /// Names the host for when none was given.
    pub fn or_host(self, host: Option<Host>) -> Self {
        Self { host: self.host.or(host), ..self }
    }

    /// Whether a FILE or code was named.
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.eval.is_some()
    }

    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Reads the program and its input file.
    pub fn into_options(self) -> Result<Options, Failure> {
        let live_input = self.input.as_deref().is_some_and(is_stdin);
        let input = self
            .input
            .as_deref()
            .filter(|_| !live_input)
            .map(read_steps)
            .transpose()?
            .unwrap_or_default();
        let program = match (&self.eval, &self.file) {
            (Some(code), _) => Program::script(code),
            (None, Some(file)) if !is_stdin(file) => Program::from_file(file)?,
            _ if live_input => {
                return Err("stdin cannot carry both the script and its input; name a FILE".into());
            }
            (None, None) if io::stdin().is_terminal() => {
                return Err("name a FILE, or give the code with -e".into());
            }
            _ => Program::from_stdin()?,
        };
        let Self { route: routes, site: sites, tabs, root, seed, args, .. } = self;
        let host = self.host.unwrap_or(program.default_host());
        Ok(Options {
            host,
            input,
            live_input,
            routes,
            sites,
            tabs,
            root,
            seed,
            args,
            ..Options::new(program)
        })
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether a line of malformed input would type or send other text than was meant.
pub fn is_damaged(line: &str) -> bool {
    line.contains(char::REPLACEMENT_CHARACTER) && !line.trim_start().starts_with('#')
}

fn read_steps(path: &Path) -> Result<Vec<Step>, Failure> {
    let name = path.to_string_lossy();
    let bytes = read_bytes(&name, File::open(path))?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(index) = text.lines().position(is_damaged).filter(|_| is_malformed) {
        return Err(format!("{name}: line {} is not valid {}", index + 1, encoding.name()).into());
    }
    Ok(parse_input(&text).map_err(|error| format!("{name}: {error}"))?)
}

/// Parses one of these names, which the help and the completions then list.
pub fn one_of<T>(choices: &[(&'static str, T)]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Clone + Send + Sync + 'static,
{
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name)).try_map(move |word| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word));
        choice.map(|(_, value)| value.clone()).ok_or("no such choice")
    })
}

/// Parses a queue's name.
pub fn queue_kind() -> impl TypedValueParser<Value = QueueKind> {
    one_of(&QueueKind::ALL.map(|kind| (kind.name(), kind)))
}

/// Parses a size such as `512MiB` or `1.5 GB`.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let bytes = text.parse::<ByteSize>().ok().and_then(|size| size.as_u64().try_into().ok());
    bytes.ok_or_else(|| {
        format!("`{text}` is not a size; write a number and a unit, such as 512MiB or 2GB")
    })
}
