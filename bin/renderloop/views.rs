//! The flags that watch a run.

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::AutoStream;
use clap::ValueHint;
use renderloop::host::OutputFile;
use renderloop::trace::{Event, Sink, Tracer};
use renderloop::view::{self, Journal, TraceOutput, report};

use crate::failure::Failure;
use crate::signals::last_words;

const WATCHING: &str = "Watching";

#[derive(clap::Args)]
pub struct ViewArguments {
    /// When the run ends, tell on stderr what ran when, and why
    #[arg(long, help_heading = WATCHING)]
    explain: bool,

    /// Write a trace that opens in Perfetto
    #[arg(long, value_name = "FILE.json", value_hint = ValueHint::FilePath, help_heading = WATCHING)]
    trace: Option<PathBuf>,

    /// Write a page that steps through the run
    #[arg(long, value_name = "FILE.html", value_hint = ValueHint::FilePath, help_heading = WATCHING)]
    report: Option<PathBuf>,
}

/// The views that were asked for, with files that they may write.
pub struct ClaimedViews {
    explain: bool,
    trace: Option<OutputFile>,
    report: Option<OutputFile>,
}

/// The views that were asked for, ready for a run.
pub struct Views {
    explain: bool,
    outputs: Vec<OutputFile>,
    trace: Option<TraceOutput>,
    report: Option<OutputFile>,
    journal: Journal,
}

impl ViewArguments {
    /// Fails if a file cannot be written, or is not ours to replace.
    pub fn claim(self, inputs: &[PathBuf]) -> Result<ClaimedViews, Failure> {
        let [report, trace] = claim_all([self.report, self.trace], inputs)?;
        Ok(ClaimedViews { explain: self.explain, trace, report })
    }
}

impl ClaimedViews {
    /// Begins the trace.
    pub fn open(self) -> Result<Views, Failure> {
        let Self { explain, trace, report } = self;
        Ok(Views {
            explain,
            outputs: report.iter().chain(&trace).cloned().collect(),
            trace: trace.as_ref().map(TraceOutput::begin).transpose()?,
            report,
            journal: Journal::default(),
        })
    }
}

/// Claims the outputs that were asked for. None may be an input, or another of them.
pub fn claim_all<const N: usize>(
    paths: [Option<PathBuf>; N],
    inputs: &[PathBuf],
) -> Result<[Option<OutputFile>; N], Failure> {
    let (mut taken, mut outputs) = (inputs.to_vec(), [const { None }; N]);
    for (path, output) in paths.into_iter().zip(&mut outputs) {
        *output = path.as_ref().map(|path| OutputFile::claim(path, &taken)).transpose()?;
        taken.extend(path);
    }
    Ok(outputs)
}

impl Views {
    pub fn outputs(&self) -> Vec<OutputFile> {
        self.outputs.clone()
    }

    /// The tracer for the run. It is off if no view was asked for.
    pub fn tracer(&self) -> Tracer {
        let journal = (self.explain || self.report.is_some()).then(|| self.journal.clone());
        let tracer = match (journal, self.trace.as_ref().map(TraceOutput::sink)) {
            (None, None) => Tracer::default(),
            (Some(journal), None) => Tracer::new(journal),
            (None, Some(file)) => Tracer::new(file),
            (Some(journal), Some(file)) => Tracer::new(move |event: Event| {
                file.record(event.clone());
                journal.record(event);
            }),
        };
        if self.report.is_some() { tracer.with_lines() } else { tracer }
    }

    /// Prints and writes the views of the run that has ended.
    pub fn finish(self, title: &str) -> Result<(), Failure> {
        let story = &self.journal.story();
        let traced = self.trace.map(TraceOutput::finish);
        let reported = self
            .report
            .map(|file| file.write(&report::page(title, &[report::Data::new(title, story)])));
        if self.explain {
            // Stripped of its styles, the text would reach an unbuffered stderr a word at a time.
            let choice = AutoStream::choice(&io::stderr());
            let mut text = AutoStream::new(Vec::new(), choice);
            let _ = text.write_all(view::explain(story).as_bytes());
            last_words(text.into_inner());
        }
        Ok(traced.into_iter().chain(reported).collect::<Result<(), _>>()?)
    }
}
