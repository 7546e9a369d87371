//! What the page asks for, and how the sandbox's process answers. `page/js/api.js` describes the answers.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::browser::{InputError, parse_input};
use crate::event_loop::Clock;
use crate::lab::compare::{self, Comparison};
use crate::lab::explore::{self, Search, Token, TokenError};
use crate::renderer::{Options, Outcome, Renderer, StartError};
use crate::run::{Access, Host, Origin, Program, ProgramKind};
use crate::script::Output;
use crate::trace::{Sink, Tracer};
use crate::view::{Journal, Story, report};

/// The real time for a run, and for a search.
const TIMEOUT: Duration = Duration::from_secs(3);
const LARGEST_HEAP: usize = 128 << 20;
/// Fewer than a report holds, so that an endless script is still answered promptly.
const MOST_EVENTS: u64 = 100_000;
const MOST_OUTCOMES: usize = 24;
/// Where a Node script finds its own file. It is not on the disk.
const FOLDER: &str = "/playground";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Job {
    action: Action,
    #[serde(flatten)]
    draft: Draft,
    /// For a run: the token of the explored outcome that it is to have.
    replay: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Run,
    Compare,
    Explore,
}

/// What the editor holds.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Draft {
    pub code: String,
    #[serde(default)]
    pub kind: Kind,
    #[serde(default)]
    pub host: Host,
    /// Input actions. Only the browser host takes them.
    #[serde(default)]
    pub input: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Script,
    Module,
    Page,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("input actions, {0}")]
    Input(#[from] InputError),
    #[error("Node cannot run an HTML page, so there is nothing to compare")]
    PageOnNode,
    #[error(transparent)]
    Replay(#[from] TokenError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Search(#[from] explore::Error),
}

impl Job {
    pub fn perform(&self) -> Result<Value, Refusal> {
        let options = self.draft.options()?;
        match (self.action, &self.replay) {
            (Action::Run, None) => run(options),
            (Action::Run, Some(token)) => run(token.parse::<Token>()?.replay(options)?),
            (Action::Compare, _) if self.draft.kind == Kind::Page => Err(Refusal::PageOnNode),
            (Action::Compare, _) => {
                compare(&Options { input: parse_input(&self.draft.input)?, ..options })
            }
            (Action::Explore, _) => explore(&options),
        }
    }
}

impl Draft {
    fn options(&self) -> Result<Options, InputError> {
        let (name, kind) = match self.kind {
            Kind::Script => ("script.js", ProgramKind::Script),
            Kind::Module => ("module.mjs", ProgramKind::Module),
            Kind::Page => ("page.html", ProgramKind::Page),
        };
        let origin = Origin::File(Path::new(FOLDER).join(name));
        Ok(Options {
            host: self.host,
            input: if self.host == Host::Browser { parse_input(&self.input)? } else { Vec::new() },
            access: Access::Sealed,
            clock: Clock::Virtual,
            timeout: Some(TIMEOUT),
            memory_limit: LARGEST_HEAP,
            ..Options::new(Program {
                name: name.into(),
                kind,
                origin,
                ..Program::script(&self.code)
            })
        })
    }
}

fn run(options: Options) -> Result<Value, Refusal> {
    let title = format!("{} · {}", options.program.name, options.host);
    let (output, captured) = Output::capture_at_most(compare::MOST_OUTPUT);
    let (outcome, story) = record(Options { output, ..options }.before_exit())?;
    let mut answer = ending(&captured.stdout(), &captured.stderr(), &outcome);
    answer["story"] = report::data(&title, &story);
    Ok(answer)
}

fn record(options: Options) -> Result<(Outcome, Story), StartError> {
    let (journal, events) = (Journal::default(), Arc::new(AtomicU64::new(0)));
    let (sink, counter) = (journal.clone(), events.clone());
    let tracer = Tracer::new(move |event| {
        if counter.fetch_add(1, Relaxed) < MOST_EVENTS {
            sink.record(event);
        }
    });
    let outcome = Renderer::start(Options { tracer: tracer.with_lines(), ..options })?.wait();
    let mut story = journal.story();
    story.left_out += events.load(Relaxed).saturating_sub(MOST_EVENTS);
    Ok((outcome, story))
}

fn compare(options: &Options) -> Result<Value, Refusal> {
    let comparison = Comparison::run(options, &Host::ALL)?;
    let column = |run: &compare::Run| {
        let stdout: String = run.lines.iter().flat_map(|line| [line, "\n"]).collect();
        let mut column = ending(&stdout, &run.stderr, &run.outcome);
        column["host"] = json!(run.host);
        column
    };
    Ok(json!({
        "runs": comparison.runs.iter().map(column).collect::<Value>(),
        "firstDifference": comparison.first_difference(),
        "verdict": comparison.verdict(),
    }))
}

fn explore(options: &Options) -> Result<Value, Refusal> {
    let exploration = Search { budget: TIMEOUT, ..Search::default() }.run(options, |_| true)?;
    let outcomes = exploration.shown(MOST_OUTCOMES).into_iter().map(|(outcome, is_usual)| {
        json!({
            "stdout": outcome.stdout,
            "stderr": outcome.stderr,
            "exit": outcome.exit,
            "departure": outcome.departure_from(&exploration.outcomes[0]),
            "differences": outcome.differences_from(&exploration.outcomes[0]),
            "isUsual": is_usual,
            "causes": outcome.causes,
            "replay": outcome.token.to_string(),
        })
    });
    Ok(json!({
        "outcomes": outcomes.collect::<Value>(),
        "leftOut": exploration.outcomes.len().saturating_sub(MOST_OUTCOMES),
        "verdict": exploration.verdict(),
    }))
}

fn ending(stdout: &str, stderr: &str, outcome: &Outcome) -> Value {
    let stderr = format!("{stderr}{}", outcome.explanation().unwrap_or_default());
    json!({ "stdout": stdout, "stderr": stderr, "exit": outcome.code })
}
