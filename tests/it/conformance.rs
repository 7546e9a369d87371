//! Every recorded case prints what the real runtime printed.
//!
//! `CASES=word` runs only the cases whose names contain the word, and `CLOCK=real` uses the real clock.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::{Running, Scratch, renderloop};

#[test]
fn browser_with_threads() {
    check("browser", "browser", &["--peers", "threads"]);
}

#[test]
fn browser_with_processes() {
    check("browser", "browser", &["--peers", "processes"]);
}

#[test]
fn sites_with_threads() {
    check("sites", "browser", &["--peers", "threads"]);
}

#[test]
fn sites_with_processes() {
    check("sites", "browser", &["--peers", "processes"]);
}

#[test]
fn a_browser_with_tabs_changes_no_case_of_frames_or_navigation() {
    let mut cases = Case::chosen("browser", "browser");
    cases.retain(|case| ["frame-", "iframe-", "nav-"].iter().any(|it| case.name.starts_with(it)));
    check_each(&cases, "browser", &clock(), &["--tabs"]);
}

#[test]
fn node() {
    check("node", "node", &[]);
}

#[test]
fn node10() {
    check("node", "node10", &[]);
}

#[test]
fn browser_races() {
    check("races", "browser", &[]);
}

#[test]
fn node_races() {
    check("races", "node", &[]);
    check("races", "node10", &[]);
}

#[test]
fn explaining_changes_no_case() {
    check_everywhere(&["--explain"]);
}

#[test]
fn tracing_and_reporting_change_no_case() {
    let scratch = Scratch::new();
    let [trace, report] = ["trace.json", "report.html"].map(|name| scratch.path(name));
    check_everywhere(&["--trace", trace.to_str().unwrap(), "--report", report.to_str().unwrap()]);
}

/// What a case must bear for the real clock: a delay of this much, anywhere, must leave its output as it is.
const LONGEST_STALL: &str = "10s";

#[test]
#[ignore = "it explores every case first, which takes a minute; .ci/run includes it"]
fn real_clock_browser() {
    check_on_the_real_clock("browser", "browser");
}

#[test]
#[ignore = "it takes real time; .ci/run includes it"]
fn real_clock_sites() {
    // These have too many schedules for a search to prove them.
    let mut cases = Case::chosen("sites", "browser");
    cases.retain(Case::waits_only_for_events);
    for peers in ["threads", "processes"] {
        check_each(&cases, "browser", "real", &["--peers", peers]);
    }
}

#[test]
#[ignore = "as real_clock_browser"]
fn real_clock_node() {
    check_on_the_real_clock("node", "node");
    check_on_the_real_clock("node", "node10");
}

fn check_on_the_real_clock(folder: &str, host: &str) {
    let mut cases = Case::chosen(folder, host);
    let recorded = cases.len();
    cases.retain(|case| case.has_no_close_timing(host));
    println!("{} of {recorded} cases have no close timing on {host}", cases.len());
    assert!(!cases.is_empty(), "no case is left for the real clock");
    check_each(&cases, host, "real", &[]);
}

fn check_everywhere(options: &[&str]) {
    for (folder, host) in [("browser", "browser"), ("node", "node"), ("node", "node10")] {
        check(folder, host, options);
    }
}

/// Runs each case in `folder` that was recorded on `host`.
fn check(folder: &str, host: &str, options: &[&str]) {
    check_each(&Case::chosen(folder, host), host, &clock(), options);
}

fn clock() -> String {
    env::var("CLOCK").unwrap_or_else(|_| "virtual".to_owned())
}

/// Lists all the cases that fail.
fn check_each(cases: &[Case], host: &str, clock: &str, options: &[&str]) {
    let failures: Vec<_> =
        cases.iter().filter_map(|case| case.run(host, clock, options).err()).collect();
    assert!(
        failures.is_empty(),
        "{}\n{} of {} cases fail",
        failures.join("\n"),
        failures.len(),
        cases.len()
    );
}

struct Case {
    name: String,
    program: PathBuf,
    /// One output, or each that a race was seen to give.
    recorded: Vec<String>,
}

impl Case {
    /// Those that were recorded on `host`, and that `CASES` lets through.
    fn chosen(folder: &str, host: &str) -> Vec<Self> {
        let mut cases = Self::all(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance").join(folder),
            host,
        );
        assert!(!cases.is_empty(), "{folder} has no case for {host}");
        let filter = env::var("CASES").unwrap_or_default();
        cases.retain(|case| case.name.contains(&filter));
        cases
    }

    fn all(folder: &Path, host: &str) -> Vec<Self> {
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut cases: Vec<_> = files.filter_map(|file| Self::recorded_in(&file, host)).collect();
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        cases
    }

    fn recorded_in(file: &Path, host: &str) -> Option<Self> {
        let name = file.file_stem()?.to_str()?.strip_suffix(&format!(".{host}"))?.to_owned();
        let text = fs::read_to_string(file).unwrap();
        let recorded = match file.extension()?.to_str()? {
            "out" => vec![text],
            "outcomes" => text.split("---\n").map(str::to_owned).collect(),
            _ => return None,
        };
        let programs = ["js", "mjs", "cjs", "html"]
            .map(|extension| file.with_file_name(format!("{name}.{extension}")));
        let program = programs
            .into_iter()
            .find(|path| path.exists())
            .unwrap_or_else(|| panic!("{name} has no program"));
        Some(Self { name, program, recorded })
    }

    fn command(&self, host: &str, arguments: &[&str]) -> Command {
        let mut command = renderloop(arguments);
        command
            .args(["--host", host])
            .current_dir(self.program.parent().unwrap())
            .arg(self.program.file_name().unwrap());
        if self.program.parent().is_some_and(|folder| folder.ends_with("sites")) {
            command.args(["--site", "http://other.test=.", "--site", "http://third.test=."]);
        }
        let input = self.program.with_extension("input");
        if input.exists() {
            command.arg("--input").arg(input);
        }
        command
    }

    /// Whether `explore` proves that there is one outcome, and the case uses nothing that it does not vary.
    /// A slow machine may prove fewer cases in the time, but never a wrong one.
    fn has_no_close_timing(&self, host: &str) -> bool {
        let mut command =
            self.command(host, &["explore", "--json", "--jobs", "1", "--budget", "1s"]);
        command.args(["--lateness", LONGEST_STALL, "--latency", LONGEST_STALL]);
        let ran = Running::start(&mut command).finish();
        let search: serde_json::Value = serde_json::from_str(&ran.stdout)
            .unwrap_or_else(|error| panic!("exploring {}: {error}\n{}", self.name, ran.stderr));
        search["complete"] == true
            && search["outcomes"].as_array().unwrap().len() == 1
            && search["reads"].as_object().unwrap().values().all(|is_used| is_used == false)
    }

    /// For a case in `sites`, where `pause(0)` only ends the task.
    fn waits_only_for_events(&self) -> bool {
        let source = fs::read_to_string(&self.program).unwrap().replace("pause(0)", "");
        !source.contains("pause(") && !source.contains("setTimeout(resolve")
    }

    fn run(&self, host: &str, clock: &str, options: &[&str]) -> Result<(), String> {
        let mut command = self.command(host, &["run", "--clock", clock, "--timeout", "20s"]);
        command.args(options);
        let ran = Running::start(&mut command).finish();
        let (status, mut output) = (ran.status(), ran.stdout);
        match (host, status) {
            // Chromium has no exit code to record, and a page that had an uncaught error ends with 1.
            (_, 0) | ("browser", 1) => {}
            (_, code) => writeln!(output, "[exit {code}]").unwrap(),
        }
        if self.recorded.contains(&output) {
            return Ok(());
        }
        let stderr: String =
            ran.stderr.lines().take(8).map(|line| format!("\n    {line}")).collect();
        Err(format!("{}: {}{stderr}", self.name, first_difference(&self.recorded[0], &output)))
    }
}

fn first_difference(expected: &str, actual: &str) -> String {
    let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let line = |text: &str| {
        text.lines().nth(same).map_or("the end".to_owned(), |line| format!("{line:?}"))
    };
    format!("line {} should be {}, but is {}", same + 1, line(expected), line(actual))
}
