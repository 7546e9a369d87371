//! Run, Compare and Explore.

use serde_json::{Value, json};

use super::{Playground, assert_complains};

#[test]
fn a_page_gets_its_input_and_a_bad_action_is_named() {
    let playground = Playground::start();
    let code = "<button onclick=\"console.log('clicked')\">";
    let job = |input| json!({ "action": "run", "kind": "page", "code": code, "input": input });
    assert_eq!(playground.ask(job("10ms click button"))["stdout"], "clicked\n");
    playground.send(playground.request(&job("\n10ms clack button"))).is(422, "line 2: `clack`");
}

#[test]
fn an_error_names_its_line() {
    let playground = Playground::start();
    for host in ["browser", "node", "node10"] {
        let answer = playground.run(host, "\nlet 1;");
        assert_eq!(answer["exit"], 1);
        assert_complains(&answer, "script.js:2");
    }
}

#[test]
fn compare_finds_the_first_difference() {
    let code = "for (const n of [1, 2]) setTimeout(() => {
        console.log('timer', n);
        Promise.resolve().then(() => console.log('promise', n));
    })";
    let answer = Playground::start().ask(json!({ "action": "compare", "code": code }));
    assert_eq!(answer["firstDifference"], 1);
    assert_eq!(answer["runs"][2]["host"], "node10");
    assert_eq!(answer["runs"][2]["stdout"], "timer 1\ntimer 2\npromise 1\npromise 2\n");
}

#[test]
fn each_explored_outcome_replays() {
    let playground = Playground::start();
    let code =
        "setTimeout(() => console.log('timer')); setImmediate(() => console.log('immediate'))";
    let answer = playground.ask(json!({ "action": "explore", "host": "node", "code": code }));
    let outcomes = answer["outcomes"].as_array().unwrap();
    assert_eq!(outcomes.len(), 2);
    for outcome in outcomes {
        let job =
            json!({ "action": "run", "host": "node", "code": code, "replay": outcome["replay"] });
        assert_eq!(playground.ask(job)["stdout"], outcome["stdout"]);
    }
}

#[test]
fn every_example_runs() {
    let playground = Playground::start();
    let examples: Vec<Value> =
        serde_json::from_str(&playground.get("/examples.json").body).unwrap();
    assert!(examples.len() > 1);
    for mut example in examples {
        example["draft"]["action"] = "run".into();
        let answer = playground.ask(example["draft"].take());
        // One of them shows a hang, which only the timeout ends.
        let is_good = answer["exit"] == 0 && answer["stdout"] != "" || answer["exit"] == 124;
        assert!(is_good, "{}: {}", example["title"], answer["stderr"]);
    }
}
