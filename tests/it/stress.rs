use std::collections::VecDeque;
use std::time::Duration;

use renderloop::event_loop::Posted;
use renderloop::lab::stress::{Contender, Plan, Results};
use renderloop::queue::{Closed, Consumer, LockedQueue, Queue, QueueKind};
use serde_json::Value;

use crate::support::Scratch;

/// A sound queue, but for what `fault` does to each batch.
struct Broken {
    inner: LockedQueue<Posted>,
    fault: fn(&mut VecDeque<Posted>),
}

impl Queue<Posted> for Broken {
    fn push(&self, task: Posted) -> Result<Consumer, Closed<Posted>> {
        self.inner.push(task)
    }

    fn take(&self, batch: &mut VecDeque<Posted>) {
        self.inner.take(batch);
        (self.fault)(batch);
    }

    fn is_empty(&self) -> bool {
        self.inner.is_empty()
    }

    fn prepare_to_sleep(&self) -> bool {
        self.inner.prepare_to_sleep()
    }

    fn close(&self) {
        self.inner.close();
    }
}

/// The tasks are slow, so that the producer gets ahead and there are batches to spoil.
fn stress(fault: fn(&mut VecDeque<Posted>)) -> Results {
    let queue = Contender::new("<broken>", move |_| {
        Box::new(Broken { inner: LockedQueue::new(None), fault })
    });
    let (producers, work) = (vec![1], vec![Duration::from_micros(50)]);
    let plan =
        Plan { queues: vec![queue], producers, work, messages: Some(500), ..Plan::default() };
    plan.run(|_| true).unwrap()
}

#[test]
fn a_queue_that_loses_messages_fails_the_check() {
    let results = stress(|batch| batch.truncate(1));
    assert!(results.rows[0].lost > 0 && !results.is_sound());
    assert!(results.verdict().contains("FAILED: <broken> with 1 producer lost"));
    assert!(!results.to_html().contains("<broken>"));
}

#[test]
fn a_queue_that_reorders_messages_fails_the_check() {
    let row = &stress(|batch| batch.make_contiguous().reverse()).rows[0];
    assert!(row.reordered > 0 && row.lost == 0 && !row.is_sound());
}

#[test]
fn calling_it_off_keeps_the_finished_rows() {
    let plan = Plan { producers: vec![1], messages: Some(100), repeat: 1, ..Plan::default() };
    let results = plan.run(|progress| progress.done < 2).unwrap();
    assert_eq!((results.rows.len(), results.complete), (2, false));
}

#[test]
fn the_queues_take_turns() {
    let plan = Plan { producers: vec![1], messages: Some(100), repeat: 3, ..Plan::default() };
    let results = plan.run(|progress| progress.done < 7).unwrap();
    let mut repeats: Vec<_> = results.rows.iter().map(|row| row.repeats).collect();
    repeats.sort();
    assert_eq!(repeats, [1, 1, 1, 2, 2]);
}

#[test]
fn a_queue_with_a_defect_fails_first_and_cannot_win() {
    let boundless = Contender::new("boundless", |_| Box::new(LockedQueue::new(None)));
    let queues = vec![boundless, QueueKind::Naive.into()];
    let plan = Plan { queues, producers: vec![1], messages: Some(100), ..Plan::default() };
    let results = plan.run(|_| true).unwrap();
    assert!(results.rows.iter().all(|row| row.is_sound()) && !results.is_sound());
    assert!(results.verdict().starts_with("FAILED: boundless breaks the rule on capacity: "));
    assert_eq!(results.verdicts[0].winner, None);
}

#[test]
fn a_queue_that_panics_in_the_check_is_not_run() {
    let results = stress(|_| panic!("as planned"));
    assert!(results.rows.is_empty() && results.verdicts.is_empty() && !results.is_sound());
}

#[test]
fn the_rounds_go_on_until_the_test_of_significance_can_speak() {
    let queues = vec![QueueKind::Locked.into(), QueueKind::Naive.into()];
    let (messages, budget) = (Some(10), Duration::MAX);
    let plan = Plan { queues, producers: vec![1], messages, budget, ..Plan::default() };
    let results = plan.run(|_| true).unwrap();
    assert!((9..=40).contains(&results.verdicts[0].rounds));
    assert!(results.rows.iter().all(|row| row.repeats == results.verdicts[0].rounds));
}

#[test]
fn the_json_has_a_verdict_for_each_group_and_each_queues_pacing_and_adapter() {
    let json = json("--queue locked,crossbeam,crossbeam --producers 1,2 --messages 50000");
    let verdicts = json["verdicts"].as_array().unwrap();
    assert_eq!(Vec::from_iter(verdicts.iter().map(|it| &it["producers"])), [1, 2]);
    assert!(verdicts.iter().all(|it| it.get("winner") == Some(&Value::Null) && it["rounds"] == 1));
    let [locked, first, second] = [0, 1, 2].map(|at| &json["runs"][at]);
    assert!(locked["pacing"] == "both" && locked["adapter_ns"].is_null());
    assert!(first["pacing"] == second["pacing"] && first["adapter_ns"].is_f64());
}

fn json(arguments: &str) -> Value {
    let arguments = format!("stress --json --repeat 1 {arguments}");
    let ran = Scratch::new().start(&arguments.split(' ').collect::<Vec<_>>()).finish();
    serde_json::from_str(&ran.succeeds().stdout).unwrap()
}

fn rows(arguments: &str) -> Vec<Value> {
    json(arguments)["runs"].as_array().unwrap().clone()
}

#[test]
fn every_queue_delivers_everything_by_every_route() {
    for route in ["--via direct", "--via ipc", "--peers processes"] {
        let rows = rows(&format!(
            "{route} --producers 3 --messages 1000 --payload 8,2KiB --capacity 2,unbounded"
        ));
        assert_eq!(rows.len(), 20);
        for row in rows {
            assert_eq!(
                ["sent", "received", "lost", "reordered"].map(|key| &row[key]),
                [1000, 1000, 0, 0],
                "{row}"
            );
        }
    }
}

#[test]
fn with_a_rate_a_stall_counts_from_when_each_message_was_due() {
    // The producer is held up by the full queue, so it posts each message just before it runs.
    let rows =
        rows("--queue locked --producers 1 --messages 50 --rate 1e6 --work 1ms --capacity 1");
    assert!(rows[0]["latency_ns"]["max"].as_u64().unwrap() > 48_000_000);
}

#[test]
fn a_task_longer_than_two_frames_misses_one() {
    let rows = rows("--queue locked --producers 1 --messages 3 --load ui --work 40ms");
    assert!(rows[0]["missed_frames"].as_u64().unwrap() > 0);
}

#[test]
fn the_table_ends_with_a_verdict_and_the_report_has_charts() {
    let scratch = Scratch::new();
    let ran = scratch
        .start(&["stress", "--producers=256", "--messages=600", "--repeat=2", "--report=r.html"])
        .finish();
    let stdout = &ran.succeeds().stdout;
    assert!(stdout.contains("With 256 producers, ") && stdout.contains(" the noise."), "{stdout}");
    assert_eq!(std::fs::read_to_string(scratch.path("r.html")).unwrap().matches("<svg").count(), 4);
}

#[test]
fn impossible_values_are_refused_before_anything_runs() {
    let cases = [
        ("--producers=0", "producers must be from 1"),
        ("--producers=2,2", "the same value twice"),
        ("--messages=0", "messages must be from 1"),
        ("--repeat=0", "repeat must be from 1"),
        ("--rate=NaN", "rate must be"),
        ("--capacity=0", "from 1 up"),
        ("--payload=1GiB", "payload must be"),
        ("--messages=4000000000", "could pile up"),
        ("--queue=fast", "possible values"),
        ("--report=no/such/folder.html", "cannot write no/such/folder.html"),
    ];
    for (argument, message) in cases {
        Scratch::new().start(&["stress", argument]).finish().exits(2).reports(message).prints(&[]);
    }
}
