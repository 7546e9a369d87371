//! The scripts and pages that are built into the demos.

use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;

use crate::browser::parse_input;
use crate::event_loop::Clock;
use crate::ipc::Placement;
use crate::network::{Route, Site};
use crate::renderer::Options;
use crate::run::{Host, Program, ProgramKind};

/// The origin that [`Example::with_other_site`] adds.
const OTHER_SITE: &str = "http://other.test";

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
    /// The other files in the page's folder.
    neighbours: &'static [File],
    has_other_site: bool,
    has_tabs: bool,
    hang_timeout: Option<Duration>,
    kills_hung: bool,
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
            neighbours: &[],
            has_other_site: false,
            has_tabs: false,
            hang_timeout: None,
            kills_hung: false,
            prefers_processes: false,
        }
    }

    /// The same run, of another page.
    pub(super) const fn variant(self, title: &'static str, file: File) -> Self {
        Self { title, file, ..self }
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

    pub(super) const fn beside(self, neighbours: &'static [File]) -> Self {
        Self { neighbours, ..self }
    }

    /// Serves the page's folder as a second site too.
    pub(super) const fn with_other_site(self) -> Self {
        Self { has_other_site: true, ..self }
    }

    pub(super) const fn with_tabs(self) -> Self {
        Self { has_tabs: true, ..self }
    }

    pub(super) const fn hung_after(self, millis: u64) -> Self {
        Self { hang_timeout: Some(Duration::from_millis(millis)), ..self }
    }

    pub(super) const fn killing_hung(self) -> Self {
        Self { kills_hung: true, ..self }
    }

    pub(super) const fn with_processes(self) -> Self {
        Self { prefers_processes: true, ..self }
    }

    pub(crate) fn is_self_contained(&self) -> bool {
        self.resources.is_empty() && !self.needs_folder() && self.hang_timeout.is_none()
    }

    fn needs_folder(&self) -> bool {
        !self.neighbours.is_empty() || self.has_other_site || self.has_tabs
    }

    /// The parts of a command that does the same in a folder with the [files](super::Demo::files).
    pub(super) fn command(&self, peers: &Placement) -> Vec<String> {
        let route =
            |(File { name, .. }, millis): &_| format!("--route /{name}={name},latency={millis}ms");
        let flags = [
            (self.host != Host::Browser).then(|| format!("--host {}", self.host)),
            (!self.input.is_empty()).then(|| format!("--input {}", self.input_name)),
            self.has_other_site.then(|| format!("--site {OTHER_SITE}=.")),
            self.has_tabs.then(|| "--tabs".into()),
            self.hang_timeout.map(|it| format!("--hang-timeout {}ms", it.as_millis())),
            self.kills_hung.then(|| "--kill-hung".into()),
            (self.clock == Clock::Virtual).then(|| "--clock virtual".into()),
            (*peers != Placement::Thread).then(|| "--peers processes".into()),
        ];
        let start = [format!("renderloop run {}", self.file.name)].into_iter();
        start.chain(self.resources.iter().map(route)).chain(flags.into_iter().flatten()).collect()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = File> + use<> {
        let input = File { name: self.input_name, text: self.input };
        let resources = self.resources.iter().map(|(file, _)| *file);
        let pages = [self.file].into_iter().chain(self.neighbours.iter().copied());
        pages.chain(resources).chain([input]).filter(|it| !it.text.is_empty())
    }

    /// The options for a run, and the folder that must outlive it: the network peer serves real files.
    pub(super) fn prepare(&self) -> io::Result<(Options, Option<TempDir>)> {
        let File { name, text } = self.file;
        let kind = ProgramKind::of(name.as_ref());
        let program = Program { name: name.into(), kind, ..Program::script(text) };
        let input = parse_input(self.input).map_err(io::Error::other)?;
        let mut options =
            Options { host: self.host, clock: self.clock, input, ..Options::new(program) };
        (options.tabs, options.kills_hung) = (self.has_tabs, self.kills_hung);
        options.hang_timeout = self.hang_timeout.unwrap_or(options.hang_timeout);
        if self.is_self_contained() {
            return Ok((options, None));
        }
        let folder = TempDir::with_prefix("renderloop-demo-")?;
        for File { name, text } in self.files() {
            fs::write(folder.path().join(name), text)?;
        }
        if self.needs_folder() {
            let program = Program::from_file(folder.path().join(name)).map_err(io::Error::other)?;
            options.program = Program { name: name.into(), ..program };
        }
        if self.has_other_site {
            options.sites.push(Site::new(OTHER_SITE, folder.path()).map_err(io::Error::other)?);
        }
        for (File { name, .. }, millis) in self.resources {
            let (file, latency) = (folder.path().join(name), Some(Duration::from_millis(*millis)));
            options.routes.push(Route { url: format!("/{name}"), file, latency, status: 200 });
        }
        Ok((options, Some(folder)))
    }
}
