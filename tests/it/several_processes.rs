//! The views of a trace in which several processes run scripts, and the first lane runs none.

use std::num::NonZeroU64;

use renderloop::trace::{Event, Id, Kind, LaneId, Priority, Time, What};
use renderloop::view::story::Fate;
use renderloop::view::{Story, explain, report};
use serde_json::Value;

const SUPERVISOR: u32 = 1;
const FIRST_SITE: u32 = 1 << 16;
const SECOND_SITE: u32 = 1 << 31;
const SECOND_IO: u32 = SECOND_SITE + 1;

fn at(millis: u64, lane: u32, what: What) -> Event {
    Event { time: Time::from_nanos(millis * 1_000_000), lane: LaneId(lane), what }
}

/// A task that begins at `millis`, and never ends.
fn hang(millis: u64, lane: u32, label: &'static str) -> [Event; 2] {
    let id = Id(NonZeroU64::new((u64::from(lane) << 32) + 1).unwrap());
    let post = What::Post {
        id,
        to: LaneId(lane),
        kind: Kind::Script,
        priority: Priority::Normal,
        label: label.into(),
        source: None,
        cause: None,
        due: None,
    };
    [at(millis, lane, post), at(millis, lane, What::Begin { id, rule: "".into() })]
}

/// Both sites hang. The second is killed at 100 ms, and the trace ends at 300 ms.
fn story() -> Story {
    let lanes = [
        (SUPERVISOR, "supervisor", 10),
        (FIRST_SITE, "renderer-main (a.test)", 11),
        (SECOND_SITE, "renderer-main (b.test)", 12),
        (SECOND_IO, "renderer-io (b.test)", 12),
    ];
    let open = |(lane, name, pid): (_, &'static str, _)| {
        at(0, lane, What::Lane { name: name.into(), pid })
    };
    let mut events = Vec::from(lanes.map(open));
    events.extend([hang(10, FIRST_SITE, "first"), hang(20, SECOND_SITE, "second")].concat());
    events.extend([
        at(30, SECOND_IO, What::Mark { text: "reads".into() }),
        at(100, SUPERVISOR, What::Gone { pid: 12, lanes: None, how: "is killed".into() }),
        at(300, SUPERVISOR, What::Mark { text: "loop ended".into() }),
    ]);
    Story::new(events)
}

#[test]
fn a_task_that_never_ends_runs_until_its_process_or_the_trace_does() {
    let story = story();
    let ends = story.works.iter().map(|it| (it.fate, story.time_running(it).unwrap().as_millis()));
    assert_eq!(ends.collect::<Vec<_>>(), [(Fate::Open, 290), (Fate::Unfinished, 80)]);
}

#[test]
fn the_explanation_names_each_tasks_lane() {
    let text = explain(&story());
    for words in [
        "── on renderer-main (a.test) ──",
        "── on renderer-main (b.test) ──",
        "second is left unfinished",
        "process 12 is killed",
        "first on renderer-main (a.test) ran for 290 ms",
    ] {
        assert!(text.contains(words), "no {words:?} in {text}");
    }
}

#[test]
fn a_thread_without_a_loop_is_shown_with_its_own_processs_script() {
    let story = story();
    let name = |thread: usize| &*story.threads[thread].name;
    let step = story.steps.iter().find(|step| name(step.thread) == "renderer-io (b.test)");
    assert_eq!(name(step.unwrap().focus), "renderer-main (b.test)");
}

#[test]
fn a_report_holds_no_number_that_javascript_would_round() {
    fn is_exact(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().all(is_exact),
            Value::Object(fields) => fields.values().all(is_exact),
            other => other.as_u64().is_none_or(|number| number < 1 << 53),
        }
    }
    assert!(is_exact(&report::data("", &story())));
}
