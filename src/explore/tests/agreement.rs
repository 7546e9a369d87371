//! The check that a host's questions agree with its policy can fail. These tests change a real log as a policy would
//! that had drifted from its questions.

use std::time::Duration;

use crate::event_loop::Chooser;
use crate::event_loop::chooser::{Choices, Entry, Log, Timing};
use crate::explore::runner::run_unseen;
use crate::explore::{Bounds, Search, analysis};
use crate::renderer::{Options, model_of};
use crate::run::{Host, Program};
use crate::trace::Kind;

const TIMERS: &str = "setTimeout(() => {}, 5); setTimeout(() => {}, 5); setTimeout(() => {}, 9);";

fn options(host: Host) -> Options {
    Options { host, ..Options::new(Program::script(TIMERS)) }
}

fn log_of(host: Host) -> Log {
    let chooser = Chooser::new(Choices::new(), Bounds::default().spin, false);
    run_unseen(&options(host), chooser.clone()).unwrap();
    let log = chooser.take_log();
    assert_eq!(disagreement(&log, host), None);
    log
}

fn disagreement(log: &Log, host: Host) -> Option<&'static str> {
    analysis::review(log, model_of(host), Bounds::default()).disagreement
}

#[test]
fn timers_that_run_in_another_order_are_noticed() {
    for host in Host::ALL {
        let mut log = log_of(host);
        let segments = log.segments.iter_mut();
        let mut timers =
            segments.filter(|it| it.work.as_ref().is_some_and(|it| it.kind == Kind::Timer));
        std::mem::swap(&mut timers.next().unwrap().runs, &mut timers.next().unwrap().runs);
        assert_eq!(disagreement(&log, host), Some("a task ran that was not predicted"), "{host}");
    }
}

#[test]
fn a_timer_that_is_due_at_another_time_is_noticed() {
    for host in Host::ALL {
        let mut log = log_of(host);
        for entry in log.segments.iter_mut().flat_map(|segment| &mut segment.entries) {
            if let Entry::Created { timing: Timing::Timer(due), .. } | Entry::Delayed { due, .. } =
                entry
            {
                *due += Duration::from_millis(1);
            }
        }
        assert_eq!(disagreement(&log, host), Some("a timer was due at another time"), "{host}");
    }
}

#[test]
fn a_queue_that_the_questions_do_not_know_is_noticed() {
    assert!(
        disagreement(&log_of(Host::Node), Host::Browser).is_some_and(|it| it.contains("queue"))
    );
    assert!(
        disagreement(&log_of(Host::Browser), Host::Node).is_some_and(|it| it.contains("queue"))
    );
}

#[test]
fn a_disagreement_fails_the_check() {
    let search = Search { budget: Duration::from_secs(600), ..Search::default() };
    let mut exploration = search.run(&options(Host::Node), |_| true).unwrap();
    exploration.outcomes.truncate(1);
    assert_eq!(exploration.objection(), None);
    exploration.disagreement = Some("a task ran that was not predicted".into());
    assert_eq!(exploration.objection(), Some("the search is incomplete"));
}

#[test]
fn a_run_that_lasts_for_decades_is_left_unfinished_and_is_no_disagreement() {
    let script =
        "let n = 0; const id = setInterval(() => ++n == 600 && clearInterval(id), 2 ** 31 - 1);";
    for host in Host::ALL {
        let chooser = Chooser::new(Choices::new(), Bounds::default().spin, false);
        let options = Options { host, ..Options::new(Program::script(script)) };
        run_unseen(&options, chooser.clone()).unwrap();
        let findings = analysis::review(&chooser.take_log(), model_of(host), Bounds::default());
        assert_eq!((findings.disagreement, findings.expansion.is_whole), (None, false), "{host}");
    }
}
