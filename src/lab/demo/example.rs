//! The scripts and pages that are built into the demos.

use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

use crate::browser::parse_input;
use crate::event_loop::Clock;
use crate::network::Route;
use crate::renderer::Options;
use crate::run::{Host, Program, ProgramKind};

/// A file that is built into the binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct File {
    /// Its name, without a folder.
    pub name: &'static str,
    /// All of its text.
    pub text: &'static str,
}

/// A script or a page, and how a demo runs it.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// What to call it in a list.
    pub title: &'static str,
    /// The script or page.
    pub file: File,
    /// Its host.
    pub host: Host,
    /// What the user does to the page, as an input file's text.
    pub input: &'static str,
    input_name: &'static str,
    pub(super) clock: Clock,
    /// What the network peer serves, each after so many milliseconds.
    pub(super) resources: &'static [(File, u64)],
    pub(super) prefers_processes: bool,
}

impl Example {
    pub(super) const fn new(title: &'static str, file: File) -> Self {
        Self {
            title,
            file,
            host: Host::Browser,
            input: "",
            input_name: "",
            clock: Clock::Virtual,
            resources: &[],
            prefers_processes: false,
        }
    }

    pub(super) const fn on(self, host: Host) -> Self {
        Self { host, ..self }
    }

    pub(super) const fn input(self, file: File) -> Self {
        Self { input: file.text, input_name: file.name, ..self }
    }

    pub(super) const fn in_real_time(self) -> Self {
        Self { clock: Clock::Real, ..self }
    }

    pub(super) const fn serving(self, resources: &'static [(File, u64)]) -> Self {
        Self { resources, ..self }
    }

    pub(super) const fn with_processes(self) -> Self {
        Self { prefers_processes: true, ..self }
    }

    pub(crate) fn is_self_contained(&self) -> bool {
        self.resources.is_empty()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = File> + use<> {
        let input = File { name: self.input_name, text: self.input };
        let resources = self.resources.iter().map(|(file, _)| *file);
        [self.file].into_iter().chain(resources).chain([input]).filter(|it| !it.text.is_empty())
    }

    /// The options for a run, and the folder that must outlive it: the network peer serves real files.
    pub(super) fn prepare(&self) -> io::Result<(Options, Option<TempDir>)> {
        let File { name, text } = self.file;
        let kind = ProgramKind::of(name.as_ref());
        let program = Program { name: name.into(), kind, ..Program::script(text) };
        let input = parse_input(self.input).map_err(io::Error::other)?;
        let mut options =
            Options { host: self.host, clock: self.clock, input, ..Options::new(program) };
        if self.is_self_contained() {
            return Ok((options, None));
        }
        let folder = TempDir::with_prefix("renderloop-demo-")?;
        for (File { name, text }, millis) in self.resources {
            let (file, latency) = (folder.path().join(name), Some(Duration::from_millis(*millis)));
            fs::write(&file, text)?;
            options.routes.push(Route { url: format!("/{name}"), file, latency, status: 200 });
        }
        Ok((options, Some(folder)))
    }
}
