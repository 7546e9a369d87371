//! A Node script's children are part of its trace.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::support::{Ran, Scratch, wait_until};

const CLOCKS: [&str; 2] = ["real", "virtual"];

/// A run with all three views.
struct Watched {
    ran: Ran,
    trace: Vec<Value>,
    report: Value,
}

fn watch(scratch: &Scratch, clock: &str) -> Watched {
    let views = ["--explain", "--trace", "trace.json", "--report", "report.html"];
    let run = ["run", "--host", "node", "--clock", clock, "main.js"];
    let ran = scratch.start(&[&run[..], &views].concat()).finish();
    ran.exits(0);
    let read = |name| fs::read_to_string(scratch.path(name)).unwrap();
    let page = read("report.html");
    let runs = page.split_once("id=runs>").unwrap().1.split_once("</script>").unwrap().0;
    let report = serde_json::from_str::<Value>(runs).unwrap()[0].take();
    let watched =
        Watched { ran, trace: serde_json::from_str(&read("trace.json")).unwrap(), report };
    watched.assert_causes_come_first();
    watched
}

impl Watched {
    fn cell(&self, list: &str, column: &str, row: usize) -> Option<usize> {
        self.report[list][column][row].as_u64().map(|cell| cell as usize)
    }

    fn text(&self, list: &str, column: &str, row: usize) -> &str {
        self.report["texts"][self.cell(list, column, row).unwrap()].as_str().unwrap()
    }

    fn thread(&self, name: &str) -> &Value {
        let threads = self.report["threads"].as_array().unwrap();
        threads.iter().find(|it| it["name"] == name).unwrap_or_else(|| panic!("{threads:?}"))
    }

    /// The work that printed `line`, its cause, and so on.
    fn works_behind(&self, line: &str) -> Vec<usize> {
        let log = (0..).find(|&log| self.text("logs", "text", log) == line).unwrap();
        let running = self.cell("steps", "running", self.cell("logs", "step", log).unwrap());
        std::iter::successors(running, |&work| self.cell("works", "cause", work)).collect()
    }

    /// The same in words, without the messages between them.
    fn causes_of(&self, line: &str) -> Vec<String> {
        let describe = |work| {
            let thread = &self.report["threads"][self.cell("works", "thread", work).unwrap()];
            format!("{} on {}", self.text("works", "title", work), thread["name"].as_str().unwrap())
        };
        let works = self.works_behind(line).into_iter();
        works
            .filter(|&work| self.text("works", "sort", work) == "scheduled")
            .map(describe)
            .collect()
    }

    /// The Perfetto file has the times as they were recorded, where the other views would put them right.
    fn assert_causes_come_first(&self) {
        let mut flows = HashMap::new();
        for event in self.trace.iter().filter(|event| event["cat"] == "flow") {
            let time = event["ts"].as_f64().unwrap();
            match flows.insert(event["id"].as_str().unwrap(), time) {
                None => assert_eq!(event["ph"], "s", "{event} has no start"),
                Some(before) => assert!(before <= time, "{event} is before {before}"),
            }
        }
    }
}

#[test]
fn causes_cross_in_both_directions() {
    let main = "const child = require('child_process').fork('child.js');
        child.on('message', (word) => {
          console.log('parent', word);
          if (word === 'two') setImmediate(() => child.send('three'));
        });
        child.on('exit', () => console.log('exit'));";
    let child = "console.log('pid ' + process.pid);
        process.send('one');
        setTimeout(() => process.send('two'), 1);
        process.once('message', (word) => console.log('child', word));";
    let scratch = Scratch::new().file("main.js", main).file("child.js", child);
    for clock in CLOCKS {
        let run = watch(&scratch, clock);
        let started = ["main script on renderer-main (child.js)", "main script on renderer-main"];
        let pid = &run.thread("renderer-main (child.js)")["pid"];
        assert_eq!(run.causes_of(&format!("pid {pid}")), started);
        assert_eq!(run.causes_of("parent one")[1..], started);
        assert_eq!(
            run.causes_of("child three")[..4],
            [
                "message event on renderer-main (child.js)",
                "setImmediate on renderer-main",
                "message event on renderer-main",
                "setTimeout on renderer-main (child.js)",
            ]
        );
        let exit = run.causes_of("exit");
        assert_eq!(exit[0], "child process exit on renderer-main");
        assert!(exit[1].ends_with("(child.js)"), "{exit:?}");
        run.ran.reports("── on renderer-main (child.js) ──");
        run.ran.reports(&format!("process {pid} exits with code 0"));
        assert!(run.report["files"].as_array().unwrap().iter().any(|file| file["text"] == child));
        let names_process = |it: &Value| it["args"]["name"] == "renderer (child.js)";
        assert_eq!(&run.trace.iter().find(|it| names_process(it)).unwrap()["pid"], pid);
    }
}

#[test]
fn a_childs_workers_pool_and_children_join_too() {
    let scratch = Scratch::new()
        .file("main.js", "require('child_process').fork('child.js', ['3'])")
        .file("worker.js", "require('crypto').pbkdf2('a', 'b', 1e4, 8, 'sha1', () => {})")
        .file(
            "child.js",
            "const left = process.argv[2] - 1;
            if (left > 0) require('child_process').fork(__filename, [left]);
            else console.log('deepest'), new (require('worker_threads').Worker)('./worker.js');",
        );
    for clock in CLOCKS {
        let run = watch(&scratch, clock);
        assert_eq!(run.causes_of("deepest").len(), 4);
        let pid = &run.thread("worker-1 (child.js)")["pid"];
        assert_eq!(&run.thread("pool-1 (child.js)")["pid"], pid);
        run.ran.reports(&format!("── on renderer-main (child.js) [pid {pid}] ──"));
    }
}

#[test]
fn a_worker_that_forks_keeps_causes_first_while_other_loops_take_turns() {
    let main = "const { Worker, isMainThread } = require('worker_threads');
        if (isMainThread) for (let i = 0; i < 2; i++) new Worker(__filename);
        else {
          const child = require('child_process').fork('child.js');
          child.on('message', (n) => (n < 100 ? child.send(n) : child.disconnect())).send(0);
        }";
    let child = "process.on('message', (n) => process.send(n + 1))";
    let run = watch(&Scratch::new().file("main.js", main).file("child.js", child), "virtual");
    run.ran.reports("sent by worker-1").reports("sent by worker-2");
}

#[test]
fn a_killed_childs_task_runs_until_its_death() {
    let main = "const child = require('child_process').fork('child.js');
        child.on('message', () => child.kill('SIGKILL')).on('exit', () => setTimeout(() => {}, 5));";
    let child = "console.log('last words'); process.send('stuck'); for (;;);";
    let scratch = Scratch::new().file("main.js", main).file("child.js", child);
    for clock in CLOCKS {
        let run = watch(&scratch, clock);
        run.ran.reports("did not end").reports("is killed by SIGKILL");
        let task = run.works_behind("last words")[0];
        assert_eq!(run.text("works", "fate", task), "unfinished");
        assert!(
            (run.cell("works", "ended", task).unwrap() as u64)
                < run.report["end"].as_u64().unwrap()
        );
        let count = |phase: &str| run.trace.iter().filter(|event| event["ph"] == phase).count();
        assert_eq!(count("B"), count("E"));
    }
}

#[test]
fn a_child_that_outlives_its_parent_goes_on_unrecorded() {
    let main = "const child = require('child_process').fork('child.js', { stdio: 'ignore' });
        child.on('message', () => process.exit());";
    // It records more than a socket holds, both while the parent ends and afterwards.
    let child = "const fs = require('fs');
        console.log('recorded');
        process.send('ready');
        let turnsLeft = 5000;
        (function turn() {
          const isOrphan = fs.existsSync('parent-ended') || process.uptime() > 60;
          if (isOrphan && --turnsLeft === 0) fs.writeFileSync('child-ended', '');
          else setImmediate(turn);
        })();";
    let scratch = Scratch::new().file("main.js", main).file("child.js", child);
    let run = watch(&scratch, "real");
    let scratch = scratch.file("parent-ended", "");
    wait_until("the child ends", || scratch.path("child-ended").exists());
    run.ran.reports("log  recorded").reports("outlives its parent");
}

#[test]
fn a_child_that_is_waited_for_joins_with_its_own_text() {
    let main = "const { execFileSync, spawnSync } = require('child_process');
        for (const code of ['console.log(`a`)', 'for (let i = 0; i < 3e3; i++) console.log(i)']) {
          execFileSync(process.execPath, ['-e', code]);
        }
        spawnSync(process.execPath, ['missing.js']);";
    let run = watch(&Scratch::new().file("main.js", main), "real");
    let causes = ["main script on renderer-main ([eval])", "main script on renderer-main"];
    assert_eq!([run.causes_of("a"), run.causes_of("2999")], [causes, causes]);
    assert_eq!(run.report["files"].as_array().unwrap().len(), 3);
}

#[test]
fn a_child_cannot_tell_that_it_is_watched() {
    let main = "const { fork, spawn } = require('child_process');
        const first = fork('child.js', ['--', 'x'], { env: { A: 'b' } });
        first.on('exit', () => {
          console.log(first.spawnargs, first.stdio.length);
          spawn(process.execPath, ['child.js'], { stdio: 'inherit' });
        });";
    let child = "const fs = require('fs');
        const isOpen = (fd) => { try { return Boolean(fs.fstatSync(fd)); } catch { return false; } };
        console.log(process.argv, process.execArgv, process.env, typeof process.send);
        console.log([3, 4, 5].map(isOpen), fs.openSync(__filename));";
    let scratch = Scratch::new().file("main.js", main).file("child.js", child);
    let plain = scratch.run(&["--host", "node", "main.js"]);
    assert_eq!(watch(&scratch, "virtual").ran.stdout, plain.succeeds().stdout);
}

#[test]
fn a_child_takes_no_virtual_time_and_is_not_judged_by_it() {
    let main = "const child = require('child_process').fork('child.js');
        child.once('message', () => setTimeout(() => child.kill('SIGKILL'), 3.6e6));";
    let child = "process.send('stuck'); for (;;);";
    let run = watch(&Scratch::new().file("main.js", main).file("child.js", child), "virtual");
    run.ran.reports("outside virtual time").reports("no long task");
}
