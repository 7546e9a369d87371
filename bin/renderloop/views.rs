//! The flags that watch a run.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;
use clap::ValueHint;
use renderloop::trace::{Event, Sink, Tracer};
use renderloop::view::{self, Journal, TraceFile, report};

use crate::failure::Failure;
use crate::output::{OutputFile, cannot_write};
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

/// The views that were asked for, ready for a run.
pub struct Views {
    explain: bool,
    trace: Option<(PathBuf, TraceFile)>,
    report: Option<OutputFile>,
    journal: Journal,
}

impl ViewArguments {
    /// Fails if a file cannot be written, or is one of `inputs`.
    pub fn open(self, inputs: &[PathBuf]) -> Result<Views, Failure> {
        let mut taken: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
        let report =
            self.report.as_ref().map(|path| OutputFile::create(path, &taken)).transpose()?;
        taken.extend(self.report.as_deref());
        let open_trace = |path: &PathBuf| -> Result<_, Failure> {
            Ok((path.clone(), TraceFile::new(OutputFile::create(path, &taken)?.into_empty_file())?))
        };
        let trace = self.trace.as_ref().map(open_trace).transpose()?;
        Ok(Views { explain: self.explain, trace, report, journal: Journal::default() })
    }
}

impl Views {
    /// The tracer for the run. It is off if no view was asked for.
    pub fn tracer(&self) -> Tracer {
        let journal = (self.explain || self.report.is_some()).then(|| self.journal.clone());
        let tracer = match (journal, self.trace.clone()) {
            (None, None) => Tracer::default(),
            (Some(journal), None) => Tracer::new(journal),
            (None, Some((_, file))) => Tracer::new(file),
            (Some(journal), Some((_, file))) => Tracer::new(move |event: Event| {
                file.record(event.clone());
                journal.record(event);
            }),
        };
        if self.report.is_some() { tracer.with_lines() } else { tracer }
    }

    /// Prints and writes the views of the run that has ended.
    pub fn finish(self, title: &str) -> Result<(), Failure> {
        let story = &self.journal.story();
        let traced = self
            .trace
            .map(|(path, file)| file.finish().map_err(|error| cannot_write(&path, &error)));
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
        traced.into_iter().chain(reported).collect()
    }
}
