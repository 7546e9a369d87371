//! Short narrated runs that teach the event loop, one idea each.
//!
//! Each demo is one file, with its scripts beside it. It tells its story on a [`Stage`], and may
//! state a result only through a claim that is checked against the run.

/// Embeds a file that lies beside the caller's.
macro_rules! embed {
    ($name:literal) => {
        crate::lab::demo::File { name: $name, text: include_str!($name) }
    };
}

mod browser;
mod example;
mod mistakes;
mod model;
mod node;
mod probe;
mod run;
mod sites;
mod stage;
mod watchdog;

pub use example::{Example, File};
pub(super) use model::Feeder;
pub use run::{Run, in_sequence};
pub use stage::{Audience, Performance, Stage};
pub(super) use watchdog::Child;

use probe::Probe;

/// Demos on one subject.
#[derive(Debug)]
pub struct Chapter {
    /// The subject.
    pub title: &'static str,
    /// The demos, each building on those before it.
    pub demos: &'static [Demo],
}

/// All demos, in teaching order.
pub const CHAPTERS: &[Chapter] =
    &[model::CHAPTER, browser::CHAPTER, mistakes::CHAPTER, node::CHAPTER, sites::CHAPTER];

/// One narrated run.
#[derive(Debug)]
pub struct Demo {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it shows, in a line.
    pub summary: &'static str,
    /// The scripts and pages that it runs.
    pub examples: &'static [Example],
    source: File,
    play: fn(&mut Stage) -> Played,
    /// What it runs in child processes.
    children: &'static [fn(&Probe)],
}

/// A demo ends early if a run cannot start, or if nobody is listening any more.
type Played = std::io::Result<()>;

impl Demo {
    const fn new(
        name: &'static str,
        summary: &'static str,
        source: File,
        play: fn(&mut Stage) -> Played,
    ) -> Self {
        Self { name, summary, examples: &[], source, play, children: &[] }
    }

    const fn examples(self, examples: &'static [Example]) -> Self {
        Self { examples, ..self }
    }

    const fn children(self, children: &'static [fn(&Probe)]) -> Self {
        Self { children, ..self }
    }

    /// The very code that runs: the scripts, their input and resources, and last the demo itself.
    pub fn files(&self) -> Vec<File> {
        let mut files = Vec::new();
        for file in self.examples.iter().flat_map(Example::files).chain([self.source]) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files
    }
}

/// Every demo, in teaching order.
pub fn all() -> impl Iterator<Item = &'static Demo> {
    CHAPTERS.iter().flat_map(|chapter| chapter.demos)
}

/// The demo with this name, in any letter case.
pub fn find(name: &str) -> Option<&'static Demo> {
    all().find(|demo| demo.name.eq_ignore_ascii_case(name))
}
