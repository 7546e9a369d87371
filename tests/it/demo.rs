//! `renderloop demo`: every demo runs, and shows what it is meant to show.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use renderloop::lab::demo;
use serde_json::Value;

use crate::support::{Ran, Running, Scratch, renderloop};

const DEMOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lab/demo");

fn command(args: &[&str]) -> Ran {
    Scratch::new().start(&[&["demo"], args].concat()).finish()
}

/// Plays a demo, whose claims must all hold, and returns what it told.
#[track_caller]
fn play(args: &[&str]) -> String {
    let told = command(args).succeeds().stdout.clone();
    assert!(told.contains('✓') && !told.contains('✗'), "{told}");
    assert!(told.rsplit("\n\n").next().unwrap().starts_with("Timeline: "), "{told}");
    told
}

/// What each of a demo's runs printed.
fn consoles(told: &str) -> Vec<String> {
    let printed = |run: &str| {
        let lines = run.lines().filter_map(|line| line.split_once("│ ")).skip(1);
        lines.map(|(_, text)| format!("{text}\n")).collect()
    };
    told.split('▶').skip(1).map(printed).collect()
}

/// The processes in a demo's timelines.
fn pids(told: &str) -> BTreeSet<u32> {
    let rows = told.split_once("Timeline: ").unwrap().1.lines();
    rows.filter_map(|row| row.split(['(', ')']).nth(1)?.parse().ok()).collect()
}

fn verdicts(told: &str) -> Vec<&str> {
    told.lines().filter_map(|line| line.strip_prefix("Watchdog: ")?.split('.').next()).collect()
}

fn is_running(pid: &u32) -> bool {
    Path::new(&format!("/proc/{pid}")).exists()
}

/// What the real runtime printed for an example, if its output is the same in every run.
fn recording(example: &demo::Example) -> Option<String> {
    let name = Path::new(example.file.name).with_extension(format!("{}.out", example.host));
    let read = |chapter| fs::read_to_string(Path::new(DEMOS).join(chapter).join(&name)).ok();
    ["browser", "node"].into_iter().find_map(read)
}

#[test]
fn every_demo_bears_out_its_claims_and_prints_what_the_real_runtime_does() {
    let mut compared = 0;
    for demo in demo::all() {
        let told = play(&[demo.name]);
        assert!(!pids(&told).iter().any(is_running), "{} left a child", demo.name);
        for (example, printed) in demo.examples.iter().zip(consoles(&told)) {
            if let Some(recorded) = recording(example) {
                assert_eq!(printed, recorded, "{}", example.title);
                compared += 1;
            }
        }
    }
    let files = ["browser", "node"].map(|it| fs::read_dir(Path::new(DEMOS).join(it)).unwrap());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    assert_eq!(compared, paths.filter(|it| it.extension().is_some_and(|it| it == "out")).count());
}

#[test]
fn the_watchdog_finds_each_mistake_and_passes_each_fix() {
    for name in ["no-wake-up", "join-first", "full-sockets", "endless-drain"] {
        assert_eq!(verdicts(&play(&[name])), ["HANG", "clean"], "{name}");
    }
    let told = play(&["no-drain"]);
    assert_eq!(verdicts(&told), ["LOSS", "clean"]);
    assert!(told.contains("3 accepted tasks not run"), "{told}");
}

#[test]
fn peers_are_real_processes_unless_threads_are_asked_for() {
    for (name, processes) in [("processes", 4), ("page-load", 3), ("network-crash", 4)] {
        assert_eq!(pids(&play(&[name])).len(), processes, "{name}");
        assert_eq!(pids(&play(&[name, "--peers", "threads"])).len(), 1, "{name}");
    }
    assert_eq!(pids(&play(&["puzzle-1", "--peers", "processes"])).len(), 3);
}

/// The commands that a demo shows, as arguments for `renderloop`.
fn commands(told: &str) -> Vec<Vec<&str>> {
    let shown = told.split("$ renderloop ").skip(1).filter_map(|it| it.split("\n\n").next());
    shown.map(|it| it.split_whitespace().filter(|word| *word != "\\").collect()).collect()
}

/// The first test plays each with its usual peers.
#[test]
fn the_command_that_a_demo_shows_prints_the_same_with_the_other_peers() {
    for (name, peers) in [
        ("network-crash", "threads"),
        ("two-tabs", "threads"),
        ("site-isolation", "threads"),
        ("crash-reload", "threads"),
        ("hang-monitor", "threads"),
        ("token-race", "processes"),
        ("lost-save", "processes"),
        ("scrolling", "processes"),
    ] {
        let (demo, told) = (demo::find(name).unwrap(), play(&[name, "--peers", peers]));
        assert_eq!(pids(&told).len() > 1, peers == "processes", "{name}");
        let copy = demo.files().iter().fold(Scratch::new(), |copy, it| copy.file(it.name, it.text));
        let printed: Vec<_> =
            commands(&told).iter().map(|args| copy.start(args).finish().stdout).collect();
        assert_eq!(printed, consoles(&told), "{name}");
    }
}

#[test]
fn a_demo_is_found_by_its_name_or_number_in_the_list() {
    let list = command(&[]).succeeds().stdout.clone();
    for (demo, number) in demo::all().zip(1..) {
        assert!(list.contains(&format!(" {number}  {} ", demo.name)), "{list}");
    }
    assert!(play(&["1"]).starts_with("fixed-list: "));
    assert!(play(&["Fixed-List"]).starts_with("fixed-list: "));
}

#[test]
fn an_unknown_name_gets_the_near_ones() {
    command(&["puzzle"]).exits(2).reports("did you mean puzzle-1, puzzle-2, puzzle-3?");
    command(&["qiut_flag"]).exits(2).reports("did you mean quit-flag?");
    command(&["0"]).exits(2).reports("no demo `0`");
    command(&["zzz"]).exits(2).reports("`renderloop demo` lists them all");
}

#[test]
fn source_prints_the_files_that_run() {
    let source = command(&["network-crash", "--source"]).succeeds().stdout.clone();
    for name in ["network_crash.rs", "network-crash.html", "network-crash.input", "news.json"] {
        let text = fs::read_to_string(Path::new(DEMOS).join("browser").join(name)).unwrap();
        assert!(source.contains(&format!("==> {name} <==\n{text}")), "{name}");
    }
}

#[test]
fn step_does_not_wait_without_a_terminal() {
    let ran = Scratch::new().start(&["demo", "puzzle-1", "--step"]).wait();
    assert!(ran.exits(0).reports("--step needs a terminal").stdout.contains("Timeline: "));
}

#[test]
fn a_closed_pipe_ends_a_demo_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = renderloop(&["demo", "two-tabs"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn ctrl_c_ends_a_demo_and_its_hung_child() {
    let scratch = Scratch::new();
    let mut command = renderloop(&["demo", "no-wake-up"]);
    let mut running = Running::start(command.env("TMPDIR", scratch.path("")));
    // The child shares the demo's stdout, so this returns only once both have gone.
    let ran = running.wait_for("▶ the mistake").signal("INT").finish();
    assert!(!ran.exits(130).stdout.contains("Timeline: "));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn a_trace_and_a_report_hold_all_of_a_demos_runs() {
    let scratch = Scratch::new();
    let args = ["demo", "no-drain", "--trace", "t.json", "--report", "r.html"];
    scratch.start(&args).finish().succeeds();
    let read = |name| fs::read_to_string(scratch.path(name)).unwrap();

    let events: Vec<Value> = serde_json::from_str(&read("t.json")).unwrap();
    let saves = events.iter().filter(|it| it["name"] == "save" && it["ph"] == "B");
    assert_eq!(saves.count(), 2 + 5);
    let report = read("r.html");
    assert!(["the mistake", "the fix", "fn save_and_quit"].iter().all(|it| report.contains(it)));
}

#[test]
fn an_unwritable_report_fails_before_the_demo() {
    command(&["puzzle-1", "--report", "no/r.html"]).exits(2).reports("cannot write").prints(&[]);
}
