//! `renderloop shutdown`: that the renderer passes its trials, and that a broken one would not.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::num::NonZeroU64;
use std::process::Command;
use std::time::Duration;
use std::{env, mem, thread};

use renderloop::event_loop::{Posted, ShutdownPolicy};
use renderloop::ipc::Placement;
use renderloop::lab::shutdown::{Fault, Plan, Results};
use renderloop::lab::stress::Contender;
use renderloop::queue::{Closed, Consumer, LockedQueue, Queue, QueueKind};
use serde_json::Value;

use crate::support::{Running, Scratch};

fn rows(args: &[&str]) -> Vec<Value> {
    let ran = Scratch::new().start(&[&["shutdown", "--json"], args].concat()).finish();
    let results: Value = serde_json::from_str(&ran.succeeds().stdout).unwrap();
    assert_eq!(results["census"], cfg!(target_os = "linux"));
    let rows = results["runs"].as_array().unwrap().clone();
    for row in &rows {
        let count = |name: &str| row[name].as_u64().unwrap();
        let fates = ["ran", "dropped", "refused", "died_with_peer"].map(count);
        assert_eq!((count("hangs"), count("leaked"), count("sent")), (0, 0, fates.iter().sum()));
        assert!(count("sent") > 0 && row["quit_latency_ns"]["p50"].as_u64().unwrap() > 0);
        if row["policy"] == "drain" && row["fault"] == "none" {
            assert_eq!(count("dropped"), 0);
        }
    }
    rows
}

fn sum(rows: &[Value], fault: &str, name: &str) -> u64 {
    rows.iter().filter(|row| row["fault"] == fault).map(|row| row[name].as_u64().unwrap()).sum()
}

fn faults(of_a_browser: bool) -> String {
    let faults = Fault::ALL.into_iter().filter(|it| it.needs_browser() == of_a_browser);
    faults.map(Fault::name).collect::<Vec<_>>().join(",")
}

#[test]
fn every_queue_comes_through_every_fault() {
    let rows = rows(&[
        "--queue",
        "locked,naive,crossbeam,flume,std",
        "--fault",
        &faults(false),
        "--trials",
        "4",
    ]);
    assert_eq!(rows.len(), 5 * 2 * 9);
    assert!(sum(&rows, "stuck-task", "dropped") > 0 && sum(&rows, "flood", "refused") > 0);
    assert!(sum(&rows, "killed-peer", "died_with_peer") > 0);
}

#[test]
fn so_do_real_processes() {
    let rows =
        rows(&["--peers", "processes", "--fault", &faults(false), "--trials", "3", "--seed", "7"]);
    assert!(rows.iter().all(|row| row["peers"] == "processes" && row["trials"] == 3));
    assert!(sum(&rows, "killed-peer", "died_with_peer") > 0);
}

#[test]
fn a_browser_comes_through_its_faults() {
    for (peers, policy) in [("threads", "immediate"), ("processes", "drain")] {
        let args =
            ["--peers", peers, "--policy", policy, "--fault", &faults(true), "--trials", "3"];
        assert_eq!(rows(&args).len(), 3);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    /// Once closed, it swallows what it should hand back.
    Loses,
    /// It keeps that for ever.
    Hoards,
    /// Its close never returns.
    Blocks,
    /// Its close does nothing.
    StaysOpen,
}

struct Broken {
    inner: LockedQueue<Posted>,
    flaw: Flaw,
}

impl Queue<Posted> for Broken {
    fn push(&self, task: Posted) -> Result<Consumer, Closed<Posted>> {
        match self.inner.push(task) {
            Err(Closed(task)) if self.flaw == Flaw::Hoards => mem::forget(task),
            Err(_) if self.flaw == Flaw::Loses => {}
            result => return result,
        }
        Ok(Consumer::Awake)
    }

    fn take(&self, batch: &mut VecDeque<Posted>) {
        self.inner.take(batch);
    }

    fn is_empty(&self) -> bool {
        self.inner.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        self.inner.prepare_to_sleep()
    }

    fn close(&self) {
        match self.flaw {
            Flaw::Blocks => thread::sleep(Duration::MAX),
            Flaw::StaysOpen => {}
            Flaw::Loses | Flaw::Hoards => self.inner.close(),
        }
    }
}

fn plan(queue: Contender) -> Plan {
    let (policies, faults) = (vec![ShutdownPolicy::Drain], vec![Fault::None]);
    Plan { queues: vec![queue], policies, faults, trials: NonZeroU64::new(1), ..Plan::default() }
}

fn with_flaw(flaw: Flaw) -> Plan {
    plan(Contender::new("<broken>", move |_| {
        Box::new(Broken { inner: LockedQueue::new(None), flaw })
    }))
}

#[track_caller]
fn fails(plan: &Plan, problem: &str) -> Results {
    let results = plan.run(|_| true).unwrap();
    assert!(!results.is_sound() && results.verdict().contains(problem), "{}", results.verdict());
    results
}

#[test]
fn a_lost_message_is_found_and_its_seed_runs_it_again() {
    let many = Plan { trials: NonZeroU64::new(100), ..with_flaw(Flaw::Loses) };
    let results = fails(&many, "met a fate");
    let row = &results.rows[0];
    assert!(row.counts.sent > row.counts.fates() && row.leaked == 0);
    assert_eq!(row.trials, 3, "a row ends at its third failure");
    assert!(!results.to_html().contains("<broken>"));

    let seed = row.failures[2].seed;
    assert!(results.verdict().contains(&format!("--seed {seed} --trials 1")));
    let again = fails(&Plan { seed, ..with_flaw(Flaw::Loses) }, "met a fate");
    assert_eq!(again.rows[0].failures[0].seed, seed);
}

#[test]
fn a_task_that_is_never_dropped_is_a_leak() {
    assert!(fails(&with_flaw(Flaw::Hoards), "leaked: task").rows[0].leaked > 0);
}

#[test]
fn a_queue_that_stays_open_is_found() {
    fails(&with_flaw(Flaw::StaysOpen), "accepted after the quit");
}

#[test]
fn a_queue_with_a_defect_fails_though_its_trials_pass() {
    let boundless = Contender::new("boundless", |_| Box::new(LockedQueue::new(None)));
    let results = fails(&plan(boundless), "FAILED: boundless breaks the rule on capacity");
    assert!(results.rows[0].failures.is_empty() && !results.verdict().contains("None hung"));
}

#[test]
fn the_watchdog_finds_a_hang() {
    let (watchdog, deadline) = (Duration::from_millis(200), Some(Duration::ZERO));
    let results = fails(&Plan { watchdog, deadline, ..with_flaw(Flaw::Blocks) }, "hung, waiting");
    assert_eq!(results.rows[0].hangs, 1);
}

/// A plan whose children run these lines of shell, in which `$BINARY` is the real one.
fn with_children(lines: &str, fault: Fault) -> (Scratch, Plan) {
    let script = format!("#!/bin/sh\nBINARY='{}'\n{lines}\n", env!("CARGO_BIN_EXE_renderloop"));
    let scratch = Scratch::new().file("text", script);
    // A file that this process had open for writing may still be busy in another test's child.
    let (text, program) = (scratch.path("text"), scratch.path("child"));
    assert!(Command::new("install").args([&text, &program]).status().unwrap().success());
    let (peers, faults) = (Placement::ProcessOf(program), vec![fault]);
    (scratch, Plan { peers, faults, ..plan(QueueKind::Locked.into()) })
}

#[test]
fn a_file_that_a_child_leaves_is_a_leak() {
    for fault in [Fault::None, Fault::HungTab] {
        let litter = r#": > "$TMPDIR/litter"; exec "$BINARY" "$@""#;
        let (_scratch, plan) = with_children(litter, fault);
        fails(&plan, "leaked: temporary file (1)");
    }
}

#[test]
fn a_browser_whose_renderers_die_by_themselves_fails() {
    let (_scratch, plan) = with_children("exit 3", Fault::HungTab);
    let plan = Plan { watchdog: Duration::from_secs(2), ..plan };
    let verdict = fails(&plan, "hung, waiting for the first tab to start").verdict();
    assert!(verdict.contains("a renderer died (exit status: 3"), "{verdict}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_outlives_its_browser_is_an_orphan() {
    let lingers = r#"sleep 60 <&- >&- 2>&- & exec "$BINARY" "$@""#;
    let (_scratch, plan) = with_children(lingers, Fault::KilledBrowser);
    // The default seed has the browser killed from outside.
    fails(&plan, "leaked: orphan (1)");
}

/// A census needs a process to itself.
#[test]
#[cfg(target_os = "linux")]
fn a_thread_a_child_and_a_descriptor_are_leaks() {
    let name = "shutdown_trials::leak_in_a_process_of_its_own";
    let mut command = Command::new(env::current_exe().unwrap());
    let ran = Running::start(command.args(["--ignored", "--exact", name])).finish();
    assert!(ran.exits(0).stdout.contains("1 passed"));
}

#[test]
#[ignore = "the test above runs it"]
#[expect(clippy::zombie_processes, reason = "that is the leak")]
fn leak_in_a_process_of_its_own() {
    let leaky = Contender::new("leaky", |capacity| {
        thread::spawn(|| thread::sleep(Duration::MAX));
        Command::new("true").spawn().unwrap();
        mem::forget(File::open("/dev/null").unwrap());
        Box::new(LockedQueue::new(capacity))
    });
    let all = "leaked: thread (1); leaked: child (1); leaked: descriptor (1)";
    assert_eq!(fails(&Plan { census: true, ..plan(leaky) }, all).rows[0].leaked, 3);
}

#[test]
fn calling_a_plan_off_keeps_the_finished_rows() {
    let plan = Plan { trials: NonZeroU64::new(2), ..Plan::default() };
    let results = plan.run(|at| at.done < 5).unwrap();
    assert_eq!((results.rows.len(), results.complete), (2, false));
    assert!(results.verdict().contains("Stopped early"));
}

#[test]
fn the_report_draws_each_thread() {
    let scratch = Scratch::new();
    let args = ["shutdown", "--fault", "stuck-task", "--trials", "1", "--report", "out.html"];
    assert!(scratch.start(&args).finish().succeeds().stdout.contains("None hung or leaked"));
    let page = fs::read_to_string(scratch.path("out.html")).unwrap();
    for thread in ["renderer-main", "renderer-io", "poster", "peer"] {
        assert_eq!(page.matches(&format!(">{thread}</text>")).count(), 4);
    }
}

#[test]
fn wrong_calls_are_refused() {
    for (args, message) in [
        (&["--trials", "0"][..], "--trials"),
        (&["--fault", "rain"], "double-quit"),
        (&["--host", "node"], "FILE"),
        (&["-e", "1", "--fault", "flood"], "--fault"),
        (&["-e", "1", "--queue", "std,flume"], "one queue"),
        (&["-e", "1", "--signal", "SIGINT"], "--host node"),
        (&["-e", "1", "--host", "node", "--by", "kill"], "only for the browser host"),
        (&["-e", "1", "--by", "kill", "--policy", "drain"], "add close to --by"),
        (&["--by", "kill"], "FILE"),
        (&["--report", "no/such/folder.html"], "cannot write"),
        (&["main.js", "--report", "main.js"], "overwrite"),
    ] {
        let scratch = Scratch::new().file("main.js", "1");
        scratch.start(&[&["shutdown"], args].concat()).finish().exits(2).reports(message);
    }
}
