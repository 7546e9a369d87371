//! `explore` lists the outputs that timing can give, and `run --replay` reproduces each.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use renderloop::explore::Search;
use renderloop::host::Program;
use renderloop::renderer::Options;
use serde_json::Value;

use crate::support::{PATIENCE, Ran, Running, Scratch, renderloop};

/// No test ends for lack of real time.
const NO_HURRY: [&str; 2] = ["--budget", "10min"];

const TIMER_OR_IMMEDIATE: &str = "setTimeout(() => console.log('timer'));
                                  setImmediate(() => console.log('immediate'));";

struct Explored {
    folder: PathBuf,
    program: Vec<String>,
    json: Value,
    _scratch: Option<Scratch>,
}

impl Explored {
    /// `program` also goes to replays, and `flags` do not.
    fn new(folder: &Path, program: &[&str], flags: &[&str]) -> Self {
        // A search is silent until its end, and its budget already limits it.
        let args = [&["explore", "--json"], &NO_HURRY[..], flags, program].concat();
        let ran = renderloop(&args).current_dir(folder).output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
        let json = serde_json::from_slice(&ran.stdout).unwrap();
        let program = program.iter().map(|&it| it.into()).collect();
        Self { folder: folder.into(), program, json, _scratch: None }
    }

    fn code(host: &str, code: &str) -> Self {
        Self::with(host, code, &[])
    }

    fn with(host: &str, code: &str, flags: &[&str]) -> Self {
        // A page's requests would be refused without a folder to answer them.
        let root: &[_] = if host == "browser" { &["--root", "."] } else { &[] };
        Self::new(Path::new("."), &[&["--host", host, "-e", code], root].concat(), flags)
    }

    fn with_input(code: &str, input: &str) -> Self {
        let scratch = Scratch::new().file("input", input);
        let explored = Self::new(&scratch.path(""), &["-e", code, "--input", "input"], &[]);
        Self { _scratch: Some(scratch), ..explored }
    }

    fn outcomes(&self) -> &[Value] {
        self.json["outcomes"].as_array().unwrap()
    }

    fn outputs(&self) -> Vec<&str> {
        self.outcomes().iter().map(|outcome| outcome["stdout"].as_str().unwrap()).collect()
    }

    fn token(&self, index: usize) -> &str {
        self.outcomes()[index]["replay"].as_str().unwrap()
    }

    /// The outputs in any order, each with spaces between its lines.
    #[track_caller]
    fn gives_only(&self, expected: &[&str]) -> &Self {
        let mut outputs: Vec<_> =
            self.outputs().iter().map(|it| it.trim().replace('\n', " ")).collect();
        let mut expected = expected.to_vec();
        outputs.sort();
        expected.sort_unstable();
        assert_eq!(outputs, expected);
        assert_eq!(self.json["complete"], true, "{}", self.json["verdict"]);
        self
    }

    /// The search is incomplete for want of something whose name has `words`.
    #[track_caller]
    fn lacks(&self, words: &str) -> &Self {
        let first_line = self.json["verdict"].as_str().unwrap().lines().next().unwrap();
        assert!(first_line.starts_with("Not proved") && first_line.contains(words), "{first_line}");
        assert_eq!(self.json["complete"], false);
        self
    }

    #[track_caller]
    fn replays(&self, flags: &[&str]) -> &Self {
        for (index, outcome) in self.outcomes().iter().enumerate() {
            let program: Vec<_> = self.program.iter().map(String::as_str).collect();
            let ran = run_in(
                &self.folder,
                &[&["run", "--replay", self.token(index)], flags, &program].concat(),
            );
            assert_eq!(outcome["stdout"], ran.stdout, "{program:?}");
            assert_eq!(outcome["exit"], ran.code.unwrap());
            assert!(!ran.stderr.contains("token"), "{}", ran.stderr);
        }
        self
    }
}

fn run_in(folder: &Path, args: &[&str]) -> Ran {
    Running::start(renderloop(args).current_dir(folder)).finish()
}

fn check(args: &[&str]) -> Ran {
    run_in(Path::new("."), &[&["explore", "--check"], &NO_HURRY[..], args].concat())
}

fn project(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)
}

/// The program, host and recording of each case in `folder` whose recording's name `is_wanted`.
fn cases(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<[String; 3]> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let case = |file: String| {
        let [name, host, _] = file.split('.').collect::<Vec<_>>()[..] else { panic!("{file}") };
        let programs = ["js", "mjs", "cjs", "html"].map(|extension| format!("{name}.{extension}"));
        let program = programs.into_iter().find(|program| folder.join(program).exists()).unwrap();
        [program, host.to_owned(), fs::read_to_string(folder.join(&file)).unwrap()]
    };
    let names = names.map(|name| name.into_string().unwrap());
    let cases: Vec<_> = names.filter(|name| is_wanted(name)).map(case).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn every_recorded_race_is_found_and_replays() {
    let folder = project("tests/conformance/races");
    for [program, host, recorded] in cases(&folder, |name| name.ends_with(".outcomes")) {
        let explored = Explored::new(&folder, &["--host", &host, &program], &[]);
        for output in recorded.split("---\n") {
            assert!(explored.outputs().contains(&output), "{program} lacks {output:?}");
        }
        // That one prints a line for each chunk, of which there can be any number.
        let is_complete = program != "browser-xhr-end-vs-timer.js";
        assert_eq!(explored.replays(&[]).json["complete"], is_complete, "{program}");
    }
}

#[test]
fn the_cases_with_one_order_are_proved_to_have_one() {
    // `docs/explore.md` says why the real runtimes allow more.
    const HAVE_MORE: [&str; 4] = [
        "core-cancelled-timer-counts-as-a-turn.js",
        "core-port-closing-takes-a-turn.js",
        "core-timer-leeway.js",
        "loop-timeout-after-printing.js",
    ];
    for host in ["browser", "node"] {
        let folder = project("tests/conformance").join(host);
        let is_wanted = |name: &str| {
            ["core-", "dom-", "loop-"].iter().any(|kind| name.starts_with(kind))
                && name.ends_with(&format!(".{host}.out"))
        };
        for [program, _, recorded] in cases(&folder, is_wanted) {
            let explored = Explored::new(&folder, &["--host", host, &program], &[]);
            assert!(recorded.starts_with(explored.outputs()[0]), "{program}");
            assert_eq!(explored.json["complete"], true, "{program}");
            assert_eq!(explored.outputs().len() > 1, HAVE_MORE.contains(&&*program), "{program}");
        }
    }
}

#[test]
fn a_timer_races_an_immediate_but_not_in_a_file_callback() {
    for host in ["node", "node10"] {
        Explored::code(host, TIMER_OR_IMMEDIATE)
            .gives_only(&["immediate timer", "timer immediate"]);
        let nested = format!("require('fs').stat('.', () => {{ {TIMER_OR_IMMEDIATE} }})");
        Explored::code(host, &nested).gives_only(&["immediate timer"]);
    }
}

#[test]
fn timers_race_only_within_the_lateness() {
    let code =
        "setTimeout(() => console.log('long'), 25); setTimeout(() => console.log('short'), 1);";
    for host in ["browser", "node"] {
        Explored::code(host, code).gives_only(&["short long"]);
        let lenient =
            Explored::new(Path::new("."), &["--host", host, "-e", code], &["--lateness", "30ms"]);
        lenient.gives_only(&["short long", "long short"]).replays(&[]);
    }
}

#[test]
fn equivalent_schedules_are_not_run() {
    let timers = "for (let n = 0; n < 50; n++) setTimeout(() => console.log(n), 5);";
    let reads = "(function next(n) { n ? require('fs').stat('.', () => next(n - 1)) : console.log('done') })(50)";
    for (host, code) in [("browser", timers), ("node", timers), ("node", reads)] {
        assert_eq!(Explored::code(host, code).json["schedules"], 1, "{host}: {code}");
    }
}

#[test]
fn a_fifth_pool_job_cannot_be_first() {
    let code = "let first; for (const n of [1, 2, 3, 4, 5]) require('fs').stat('.', () => first ??= console.log(n) ?? n);";
    Explored::code("node", code).gives_only(&["1", "2", "3", "4"]);
}

#[test]
fn a_write_races_a_synchronous_read_and_changes_no_file() {
    let code = "const fs = require('fs'); fs.unlink('data', () => {}); console.log(fs.existsSync('data'));";
    let scratch = Scratch::new().file("main.cjs", code).file("data", "kept");
    Explored::new(&scratch.path(""), &["main.cjs"], &[])
        .gives_only(&["true", "false"])
        .replays(&[]);
    assert_eq!(fs::read_to_string(scratch.path("data")).unwrap(), "kept");
}

#[test]
fn neither_a_search_nor_a_replay_leaves_a_trace() {
    let code = "const fs = require('fs');
                fs.writeFileSync('file', 'new'); fs.mkdirSync('folder'); fs.createWriteStream('stream').end('new');
                require('net').createServer().listen('socket').unref();
                try { require('child_process').fork('child.cjs'); } catch { console.log('refused'); }";
    let scratch = Scratch::new().file("main.cjs", code).file("child.cjs", "");
    Explored::new(&scratch.path(""), &["main.cjs"], &[]).lacks("Starting a process").replays(&[]);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn input_keeps_its_order_but_races_a_timer() {
    let code = "onkeydown = (event) => console.log(event.key); onload = () => setTimeout(console.log, 60, 'timer');";
    let scratch = Scratch::new().file("main.js", code).file("keys", "50ms type ab");
    Explored::new(&scratch.path(""), &["main.js", "--input", "keys"], &[])
        .gives_only(&["a b timer", "a timer b", "timer a b"])
        .replays(&[]);
}

#[test]
fn a_page_may_hear_a_message_before_the_worker_goes_on() {
    let scratch = Scratch::new()
        .file("main.js", "new Worker('worker.js').onmessage = () => console.log('heard');")
        .file("worker.js", "postMessage(1); console.log('sent');");
    Explored::new(&scratch.path(""), &["main.js"], &[])
        .gives_only(&["sent heard", "heard sent"])
        .replays(&[]);
}

#[test]
fn a_script_that_measures_time_is_tried_early_and_late() {
    let code = "const start = Date.now(); console.log(Date.now() - start > 5 ? 'slow' : 'quick');";
    Explored::code("browser", code).gives_only(&["quick", "slow"]).replays(&[]);
}

#[test]
fn any_time_between_two_readings_is_tried_at_both_extremes() {
    for (host, code) in [
        (
            "node",
            "Date.now(); Date.now(); const start = Date.now(); console.log(Date.now() - start > 9)",
        ),
        (
            "node",
            "const start = Date.now(); require('fs').stat('.', () => console.log(Date.now() - start > 255))",
        ),
        // Node's timers count whole milliseconds, which are not those of the date.
        (
            "node",
            "const start = Date.now(); setTimeout(() => console.log(Date.now() - start < 10), 10)",
        ),
        (
            "node",
            "const start = performance.now(); setTimeout(() => console.log(performance.now() - start < 9.1), 10)",
        ),
        (
            "browser",
            "for (const end = Date.now() + 8; Date.now() < end;); const start = Date.now(); console.log(Date.now() - start > 9)",
        ),
        ("browser", "onmessage = ({ timeStamp }) => console.log(timeStamp > 10); postMessage(0)"),
        ("browser", "requestAnimationFrame((time) => console.log(time < 0.2))"),
    ] {
        let explored = Explored::code(host, code);
        assert_eq!(explored.gives_only(&["false", "true"]).replays(&[]).outputs()[0], "false\n");
    }
}

#[test]
fn a_time_between_the_extremes_is_tried_too() {
    let code = "const start = Date.now(); console.log(Date.now() - start == 7)";
    Explored::code("node", code).gives_only(&["false", "true"]).replays(&[]);
    let code = "const [a, b, c] = [Date.now(), Date.now(), Date.now()]; console.log(b - a == 1 && c - b == 2)";
    Explored::with("node", code, &["--lateness", "4ms"]).gives_only(&["false", "true"]);
}

#[test]
fn each_side_of_a_known_limit_is_tried_however_wide_the_range() {
    for (clock, from, to) in [("Date", 112.0, 114.0), ("performance", 112.3, 112.4)] {
        let code = format!(
            "const start = {clock}.now();
             require('fs').stat('.', () => {{
               const elapsed = {clock}.now() - start;
               console.log(elapsed > {from} && elapsed < {to});
             }});"
        );
        let explored = Explored::code("node", &code);
        explored.gives_only(&["false", "true"]).replays(&[]);
        assert!(explored.json["schedules"].as_u64() < Some(20));
    }
}

#[test]
fn readings_with_too_many_combinations_are_not_proved() {
    for code in [
        "const times = [Date.now(), Date.now(), Date.now(), Date.now(), Date.now(), Date.now(), Date.now(), Date.now()]",
        "const times = [1, 2, 3].map(() => Date.now())",
    ] {
        let reasons = &Explored::with("node", code, &[]).json["incomplete_because"];
        assert!(reasons.to_string().contains("readings of the clock"), "{code}");
    }
}

#[test]
fn the_last_digits_of_the_date_are_not_proved() {
    Explored::code("node", "console.log(Date.now() % 2)").gives_only(&["0", "1"]);
    let ran = check(&["--host", "node", "-e", "console.log(Date.now() % 1000 < 900)"]);
    assert_eq!(ran.code, Some(1));
}

#[test]
fn a_wait_or_an_unused_reading_costs_next_to_nothing() {
    for (code, schedules) in [
        ("const start = Date.now(); performance.now();", 1),
        ("for (const end = performance.now() + 300; performance.now() < end;);", 1),
        ("for (const end = Date.now() + 300; Date.now() < end;) {}", 2),
    ] {
        let explored = Explored::code("node", &format!("(() => {{ {code} }})()"));
        assert_eq!(explored.gives_only(&[""]).json["schedules"], schedules, "{code}");
    }
}

#[test]
fn a_first_frame_may_be_asked_for_on_either_side_of_a_refresh() {
    let code = "setTimeout(() => { requestAnimationFrame(() => console.log('frame')); setTimeout(console.log, 0, 'timer') }, 12)";
    Explored::code("browser", code).gives_only(&["timer frame", "frame timer"]).replays(&[]);
}

#[test]
fn a_time_is_tried_in_each_order() {
    let code = "const start = Date.now(); let isLate, order = '';
                setTimeout(() => { isLate = Date.now() - start > 17; }, 1);
                for (const name of 'ab') setTimeout(() => require('fs').stat('.', () => order += name), 40);
                process.on('exit', () => console.log(isLate && order == 'ba'));";
    Explored::with("node", code, &["--lateness", "19ms"]).gives_only(&["false", "true"]);
}

#[test]
fn a_loop_with_a_deadline_is_tried_on_a_fast_and_on_a_slow_machine() {
    let sliced = |items: u32, steps: u32, millis: u32| {
        format!(
            "const start = Date.now(); let done = 0;
             for (; done < {items} && Date.now() - start < {millis}; done++) for (let n = 0; n < {steps}; n++);
             console.log(done == {items} ? 'finished' : 'cut');"
        )
    };
    for (code, usual) in [(sliced(3000, 0, 50), "cut\n"), (sliced(10, 50_000, 30), "finished\n")] {
        let explored = Explored::code("node", &code);
        assert_eq!(explored.gives_only(&["cut", "finished"]).replays(&[]).outputs()[0], usual);
    }
}

#[test]
fn a_fast_loop_stays_fast_to_its_end() {
    let code = "const start = Date.now(); let done = 0;
                while (done < 5000 && Date.now() - start < 15) done++;
                console.log(done == 5000 ? 'finished' : 'cut');";
    Explored::with("node", code, &["--spin", "1ms"]).gives_only(&["cut", "finished"]).replays(&[]);
}

#[test]
fn a_fast_loop_that_outlasts_the_budget_is_not_proved() {
    let code = "let n = 0; for (const end = Date.now() + 500; Date.now() < end;) n++;";
    let args = ["explore", "--check", "--budget", "300ms", "--host", "node", "-e", code];
    let ran = run_in(Path::new("."), &args);
    assert!(ran.code == Some(1) && ran.stdout.contains("proves nothing"), "{}", ran.stdout);
}

#[test]
fn what_a_fast_loop_gets_done_is_tried_in_each_order() {
    let code = "const start = Date.now(); let done = 0, order = '';
                while (done < 1000 && Date.now() - start < 15) done++;
                for (const name of 'ab') require('fs').stat('.', () => order += name);
                process.on('exit', () => console.log(done == 1000 && order == 'ba'));";
    Explored::code("node", code).gives_only(&["false", "true"]);
}

#[test]
fn a_script_that_reads_the_clock_to_no_effect_is_proved() {
    for host in ["browser", "node"] {
        let code =
            "const start = Date.now(); setTimeout(() => console.log(Date.now() - start >= 9), 10)";
        Explored::code(host, code).gives_only(&["true"]);
    }
}

#[test]
fn computing_may_be_faster_but_a_busy_wait_may_not() {
    let race = |work: &str| {
        format!(
            "setTimeout(console.log, 8, 'timer'); {work}; setImmediate(console.log, 'immediate');"
        )
    };
    let explored = Explored::code("node", &race("for (let n = 0; n < 1e6; n++);"));
    explored.gives_only(&["timer immediate", "immediate timer"]).replays(&[]);
    assert!(explored.outcomes()[1]["causes"].to_string().contains("not its usual 20"));
    let wait = "for (const end = Date.now() + 20; Date.now() < end;);";
    Explored::code("node", &race(wait)).gives_only(&["timer immediate"]);
    let code = "setTimeout(console.log, 1, 'timer'); setImmediate(console.log, 'immediate');
                for (const end = performance.now() + 1.2; performance.now() < end;) new Array(1e4).fill(0);";
    Explored::code("node", code).gives_only(&["timer immediate"]);
}

#[test]
fn a_frame_that_only_paints_still_holds_tasks_back_after_a_key() {
    let code = |paint: &str| {
        format!(
            "onkeydown = () => {{ {paint}; onkeydown = () => console.log('key'); setTimeout(console.log, 0, 'timer'); }}"
        )
    };
    // The second key comes more than the lateness after the first.
    let input = "100ms key a\n134ms key b";
    Explored::with_input(&code(""), input).gives_only(&["timer key"]);
    Explored::with_input(&code("document.body.append('.')"), input)
        .gives_only(&["timer key", "key timer"])
        .replays(&[]);
}

#[test]
fn frames_are_varied_after_all_if_a_rare_order_observes_them() {
    let code = "document.body.append('.'); let isLate;
                setTimeout(() => isLate = true, 100);
                fetch('/').then(() => {
                  if (isLate) requestAnimationFrame(() => console.log('frame')), setTimeout(console.log, 5, 'timer');
                });";
    Explored::code("browser", code).gives_only(&["", "frame timer", "timer frame"]).replays(&[]);
}

/// `b` is due before `a`, but `a`'s list still has the place that the cleared timer gave it.
#[test]
fn a_cleared_timer_keeps_its_list_ahead() {
    let code = "const first = setTimeout(() => {}, 100);
                setTimeout(console.log, 104, 'b');
                setTimeout(() => { setTimeout(console.log, 100, 'a'); clearTimeout(first); }, 7);";
    let explored = Explored::with("node", code, &["--lateness", "7500us"]);
    explored.gives_only(&["b a", "a b"]).replays(&[]);
}

#[test]
fn a_timer_may_be_refreshed_in_the_batch_that_it_is_due_in() {
    let code = "const timer = setTimeout(console.log, 20, 'a');
                setTimeout(() => timer.refresh(), 12);
                setTimeout(console.log, 25, 'u').unref();";
    Explored::code("node", code).gives_only(&["u a", "a", "a u a", "a u"]);
}

#[test]
fn a_loop_ends_without_waiting_for_an_unreferenced_timer() {
    let code = "setTimeout(console.log, 5, 'a'); setTimeout(console.log, 1000, 'b').unref()";
    for host in ["node", "node10"] {
        Explored::code(host, code).gives_only(&["a"]);
    }
}

#[test]
fn a_loop_with_a_ready_socket_does_not_sleep_until_its_timer() {
    let code = "const net = require('net');
                const server = net.createServer((socket) => socket.end('data')).listen('socket', () => {
                  setTimeout(console.log, 8, 'timer');
                  setTimeout(() => {}, 11);
                  net.connect('socket').on('close', () => server.close())
                    .on('data', (data) => console.log(`${data}`));
                });";
    Explored::code("node", code).gives_only(&["data timer", "timer data"]);
}

#[test]
fn an_unreferenced_immediate_runs_only_if_the_loop_comes_by() {
    let immediate = "setImmediate(console.log, 'immediate').unref()";
    Explored::code("node", &format!("setTimeout(() => {immediate}, 5)"))
        .gives_only(&["", "immediate"]);
    Explored::code("node10", &format!("{immediate}; setTimeout(console.log, 1, 'timer')"))
        .gives_only(&["immediate timer", "timer immediate"]);
    // If the timer is due before the loop sleeps, the loop ends without another check phase.
    Explored::code(
        "node",
        &format!("setImmediate(() => {{ setTimeout(console.log, 3, 'timer'); {immediate} }})"),
    )
    .gives_only(&["immediate timer", "timer"])
    .replays(&[]);
}

#[test]
fn a_slow_callback_puts_off_the_rest_of_its_list_on_node_10() {
    let code = "setTimeout(console.log, 2, 'a'); setTimeout(console.log, 2, 'b'); setTimeout(console.log, 3, 'c');";
    Explored::code("node10", code).gives_only(&["a b c", "a c b"]).replays(&[]);
    Explored::code("node", code).gives_only(&["a b c"]);
}

#[test]
fn a_delayed_task_races_at_its_new_priority() {
    let code = "const controller = new TaskController({ priority: 'background' });
                scheduler.postTask(() => console.log('raised'), { delay: 2, signal: controller.signal });
                setTimeout(() => console.log('timer'));
                controller.setPriority('user-blocking');";
    Explored::code("browser", code).gives_only(&["timer raised", "raised timer"]).replays(&[]);
}

#[test]
fn a_hidden_timer_may_miss_its_wake_up() {
    let code = "document.onvisibilitychange = () => {
                  setTimeout(console.log, 890, 'timer');
                };
                onkeydown = () => console.log('key');";
    Explored::with_input(code, "100ms hide\n1500ms key a")
        .gives_only(&["timer key", "key timer"])
        .replays(&[]);
}

#[test]
fn a_hidden_interval_is_followed_past_its_last_rival() {
    let code = "document.onvisibilitychange = () => {
                  let ticks = 0;
                  const id = setInterval(() => ++ticks == 4 && clearInterval(id), 4);
                  setTimeout(console.log, 1, 'timer');
                };";
    Explored::with_input(code, "2ms hide").gives_only(&["timer"]);
}

/// With the cancelled one, three timers have overtaken the task before `c` comes up.
#[test]
fn a_cancelled_timer_counts_among_three_overdue_ones() {
    let code = "setTimeout(() => {
                  setTimeout(() => setTimeout(console.log, 0, 'task'), 1);
                  setTimeout(() => clearTimeout(doomed), 1);
                  setTimeout(console.log, 1, 'b');
                  const doomed = setTimeout(() => {}, 1);
                  setTimeout(console.log, 1, 'c');
                }, 100);";
    Explored::code("browser", code).gives_only(&["b task c", "task b c"]).replays(&[]);
}

#[test]
fn a_close_races_a_timer() {
    let code = "setTimeout(console.log, 45, 'timer'); onpagehide = () => console.log('closed');";
    Explored::with_input(code, "50ms close").gives_only(&["timer closed", "closed"]).replays(&[]);
}

#[test]
fn a_long_task_may_print_before_or_after_another_thread() {
    let scratch = Scratch::new()
        .file("main.js", "new Worker('worker.js').onmessage = () => console.log('heard');")
        .file("worker.js", "postMessage(1); setTimeout(() => { for (let n = 0; n < 2e5; n++); console.log('done'); });");
    Explored::new(&scratch.path(""), &["main.js"], &[]).gives_only(&["heard done", "done heard"]);
}

/// No reading of the clock shows that the output depends on a frame's time.
#[test]
fn what_only_a_random_schedule_finds_makes_the_search_incomplete() {
    let code = "requestAnimationFrame((time) => console.log(time))";
    let explored = Explored::code("browser", code);
    assert_eq!(explored.replays(&[]).json["complete"], false);
    assert!(explored.json["verdict"].as_str().unwrap().contains("Only random schedules gave"));
}

#[test]
fn shared_memory_makes_the_search_incomplete() {
    let code = "new MessageChannel().port1.postMessage(new SharedArrayBuffer(4))";
    let ran = check(&["--host", "node", "-e", code]);
    assert!(ran.exits(1).reports("incomplete").stdout.contains("shares memory"));
}

#[test]
fn a_shared_environment_makes_the_search_incomplete() {
    let code = "const { Worker, SHARE_ENV } = require('worker_threads');
                process.env.MODE = 'a';
                new Worker('', { eval: true, env: SHARE_ENV });";
    assert_eq!(Explored::code("node", code).json["reads"]["shared_memory"], true);
}

#[test]
fn a_temporary_folder_has_the_same_name_in_every_schedule() {
    let code = "setTimeout(() => console.log(require('fs').mkdtempSync('made-')))";
    let explored = Explored::code("node", code);
    assert_eq!((explored.outputs().len(), &explored.json["complete"]), (1, &Value::Bool(true)));
}

#[test]
fn a_trip_through_the_browser_process_races_with_a_timer() {
    let timer = "setTimeout(() => console.log('timer'), 15);";
    let broadcasts = "const [from, to] = [new BroadcastChannel('x'), new BroadcastChannel('x')];
                      to.onmessage = ({ data }) => console.log(data);
                      from.postMessage(1); from.postMessage(2);";
    Explored::code("browser", &format!("{timer} {broadcasts}"))
        .gives_only(&["1 2 timer", "1 timer 2", "timer 1 2"])
        .replays(&[]);
    let moves = "onpopstate = ({ state }) => console.log(state);
                 history.pushState(1, ''); history.back(); history.forward();";
    Explored::code("browser", &format!("{timer} {moves}"))
        .gives_only(&["null 1 timer", "null timer 1", "timer null 1"])
        .replays(&[]);
}

#[test]
fn a_message_overtakes_a_broadcast_from_the_same_worker() {
    let code = "const code = `new BroadcastChannel('x').postMessage('broadcast'); postMessage('message')`;
                const worker = new Worker(URL.createObjectURL(new Blob([code])));
                new BroadcastChannel('x').onmessage = worker.onmessage = ({ data }) => console.log(data);";
    let explored = Explored::code("browser", code);
    assert_eq!(explored.outputs()[0], "message\nbroadcast\n");
    explored.gives_only(&["message broadcast", "broadcast message"]).replays(&[]);
}

/// Runs `inside` in a worker, which its parent knows as `worker`.
fn with_worker(inside: &str, outside: &str) -> Explored {
    let inside = format!("const {{ parentPort }} = require('worker_threads'); {inside}");
    let worker = format!("new (require('worker_threads').Worker)(`{inside}`, {{ eval: true }})");
    Explored::code("node", &format!("const worker = {worker}; {outside}"))
}

#[test]
fn a_worker_that_only_prints_is_proved() {
    with_worker("console.log('a'); console.log('b')", "").gives_only(&["a b"]);
}

#[test]
fn a_workers_start_races_the_timer_that_terminates_it() {
    let outside = "let state = 'starting';
                   worker.on('message', () => state = 'ready');
                   setTimeout(() => { console.log(state); worker.terminate(); }, 40);";
    with_worker("parentPort.postMessage(1)", outside)
        .gives_only(&["ready", "starting"])
        .replays(&[]);
}

#[test]
fn a_parent_that_exits_may_lose_a_workers_line() {
    let inside = "console.log('line'); parentPort.postMessage(1)";
    with_worker(inside, "worker.on('message', () => process.exit())")
        .gives_only(&["line", ""])
        .replays(&[]);
}

#[test]
fn a_worker_may_be_terminated_between_two_posts() {
    let inside = "parentPort.postMessage(1); parentPort.postMessage(2)";
    let outside = "worker.once('online', () => worker.terminate()).on('message', console.log)";
    with_worker(inside, outside).gives_only(&["1 2", "1"]).replays(&[]);
}

#[test]
fn a_worker_that_writes_to_the_descriptor_prints_at_any_moment() {
    with_worker("require('fs').writeSync(1, '!')", "console.log('a'); console.log('b')")
        .gives_only(&["a b !", "a !b", "!a b"])
        .replays(&[]);
}

#[test]
fn a_workers_reply_may_come_in_the_poll_phase_that_asked_for_it() {
    let inside = "parentPort.once('message', () => parentPort.postMessage('reply')).postMessage(0)";
    let outside = "worker.once('message', () => {
                     worker.once('message', console.log).postMessage(0);
                     setImmediate(console.log, 'immediate');
                   })";
    with_worker(inside, outside).gives_only(&["immediate reply", "reply immediate"]).replays(&[]);
}

/// Runs `serve` with the one `socket` that a server accepts at `place`, and then `use_client` with the `client`.
fn with_connection(place: &str, serve: &str, use_client: &str) -> Explored {
    let code = format!(
        "const net = require('net'), print = (data) => console.log(`${{data}}`);
         const server = net.createServer((socket) => {{ server.close(); {serve} }}).listen({place}, () => {{
           const client = net.connect({{ ...{place}, port: server.address().port }}); {use_client} }});"
    );
    Explored::code("node", &code)
}

const TCP: &str = "{ host: '127.0.0.1', port: 0 }";

#[test]
fn an_echo_is_proved_in_few_schedules() {
    let client = "client.on('data', (data) => { print(data); client.end(); }).write('hello')";
    let explored = with_connection(TCP, "socket.pipe(socket)", client);
    assert!(explored.gives_only(&["hello"]).json["schedules"].as_u64().unwrap() < 30);
}

#[test]
fn two_writes_may_be_read_apart_over_tcp_but_not_over_a_unix_socket() {
    let (serve, client) = (
        "socket.on('data', print)",
        "client.on('connect', () => { client.write('a'); client.end('b'); })",
    );
    with_connection(TCP, serve, client).gives_only(&["ab", "a b"]).replays(&[]);
    with_connection("{ path: 'socket' }", serve, client).gives_only(&["ab"]);
}

#[test]
fn a_connection_is_accepted_before_or_after_it_connects() {
    with_connection(
        TCP,
        "print('accept'); socket.end()",
        "client.on('connect', () => print('connect')).resume()",
    )
    .gives_only(&["accept connect", "connect accept"]);
}

#[test]
fn two_sockets_that_are_ready_in_one_poll_phase_are_served_in_either_order() {
    let serve = "print('accept'); setImmediate(print, 'check'); socket.destroy()";
    let client = "client.on('connect', () => { print('connect'); setImmediate(print, 'check'); client.destroy(); })";
    with_connection(TCP, serve, client).gives_only(&[
        "accept connect check check",
        "connect accept check check",
        "connect check accept check",
    ]);
}

#[test]
fn a_socket_that_is_destroyed_resets_its_peer_only_if_data_has_arrived() {
    let client = "client.on('error', ({ code }) => print(code)).on('end', () => print('end')).resume().write('x')";
    with_connection(TCP, "socket.destroy()", client)
        .gives_only(&["end", "ECONNRESET"])
        .replays(&[]);
}

#[test]
fn a_packet_races_a_timer_only_within_the_latency() {
    let race = |delay| {
        let client = format!(
            "client.on('connect', () => {{ print('connect'); client.destroy(); }}); setTimeout(print, {delay}, 'timer')"
        );
        with_connection(TCP, "", &client)
    };
    race(200).gives_only(&["connect timer", "timer connect"]).replays(&[]);
    race(400).gives_only(&["connect timer"]);
}

#[test]
fn sockets_stay_inside() {
    let outside = TcpListener::bind("127.0.0.1:0").unwrap();
    outside.set_nonblocking(true).unwrap();
    let port = outside.local_addr().unwrap().port();
    let code = format!(
        "require('net').connect({port}, '127.0.0.1').on('error', (e) => console.log(e.code))"
    );
    let explored = Explored::code("node", &code);
    assert_eq!(explored.lacks("only the servers").replays(&[]).outputs(), ["ECONNREFUSED\n"]);
    assert_eq!(outside.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn tokens_and_causes_do_not_depend_on_the_number_of_jobs() {
    let code = "for (const n of [1, 2, 3]) require('fs').stat('.', () => console.log(n)); setTimeout(console.log, 5, 't')";
    let [one, five] = ["1", "5"].map(|jobs| Explored::with("node", code, &["--jobs", jobs]));
    assert_eq!(one.outcomes().len(), 24);
    assert_eq!(one.outcomes(), five.outcomes());
}

/// The search of seven replies has no end in sight, and the first comes last only after six deviations.
#[test]
fn a_search_that_cannot_finish_still_finds_deep_outcomes() {
    let code = "const order = [];
                for (let n = 0; n < 7; n++) fetch('/' + n).catch(() => {
                  if (order.push(n) == 7) console.log(order[6]);
                });";
    let options = Options::new(Program::script(code));
    let search = Search { budget: PATIENCE * 10, ..Search::default() };
    let found = search.run(&options, |it| it.outcomes < 7 && it.schedules < 1000).unwrap();
    assert_eq!(found.outcomes.len(), 7);
    assert!(!found.is_complete());
}

#[test]
fn an_exit_a_throw_and_a_spin_are_outcomes() {
    for (ending, exit) in [("process.exit(3)", 3), ("throw new Error('late')", 1), ("for (;;);", 1)]
    {
        let code = format!(
            "let late; setTimeout(() => late = true); setImmediate(() => {{ if (late) {{ {ending} }} console.log('fine') }});"
        );
        let explored =
            Explored::new(Path::new("."), &["--host", "node", "-e", &code], &["--spin", "5ms"]);
        assert_eq!(explored.replays(&[]).outputs(), ["fine\n", ""]);
        assert_eq!(explored.outcomes()[1]["exit"], exit);
        assert_eq!(explored.json["complete"], !ending.starts_with("for"));
    }
}

#[test]
fn the_report_names_the_departure_and_its_cause() {
    let code = "console.log('start\\x1b[2J');\nsetTimeout(console.log, 15, 'timer');\nrequire('fs').stat('.', () => console.log('stat'));";
    let scratch = Scratch::new().file("main.cjs", code);
    let report = run_in(&scratch.path(""), &["explore", "main.cjs", "--budget", "10min"]).stdout;
    for part in [
        "departs at line 2",
        "  > timer\n",
        "fs.stat of . from main.cjs:3 takes over 16 ms",
        "10 ms late (--lateness)",
    ] {
        assert!(report.contains(part), "{part:?} is not in {report}");
    }
    assert!(!report.contains('\x1b') && !report.contains("\n  and "), "{report}");
}

#[test]
fn each_kind_of_operation_has_a_bound_of_its_own() {
    let race =
        |work: &str, millis: u32| format!("{work}; setTimeout(console.log, {millis}, 'timer');");
    let request = "fetch('/').then(() => console.log('done'))";
    let file_call = "require('fs').stat('.', () => console.log('done'))";
    for (host, work, flag, within, beyond) in [
        ("browser", request, "--network-latency", 1900, 2100),
        ("node", file_call, "--io-latency", 240, 300),
    ] {
        Explored::code(host, &race(work, within))
            .gives_only(&["done timer", "timer done"])
            .replays(&[]);
        Explored::code(host, &race(work, beyond)).gives_only(&["done timer"]);
        for flag in [flag, "--latency"] {
            Explored::with(host, &race(work, within), &[flag, "20ms"]).gives_only(&["done timer"]);
        }
    }
    let key = race("onkeydown = () => console.log('done')", 100);
    Explored::with_input(&key, "10ms key a").gives_only(&["done timer"]);
}

#[test]
fn computing_may_take_longer_in_proportion_to_its_work() {
    let race = |work: &str| {
        format!(
            "setTimeout(console.log, 60, 'deadline'); {work}; setTimeout(console.log, 1, 'done');"
        )
    };
    // Each takes about 20 ms, but a wait for the clock takes no longer on a slow machine.
    let wait = "for (const end = Date.now() + 20; Date.now() < end;);";
    Explored::code("browser", &race("for (let n = 0; n < 1e6; n++);"))
        .gives_only(&["done deadline", "deadline done"])
        .replays(&[]);
    Explored::code("browser", &race(wait)).gives_only(&["done deadline"]);
}

#[test]
fn a_cause_is_one_operation_by_its_own_name_with_a_round_delay() {
    let code = "for (const q of ['L', 'Li']) fetch(`/api?q=${q}`).then(() => console.log(q));";
    let explored = Explored::code("browser", code);
    let causes = &explored.gives_only(&["L Li", "Li L"]).outcomes()[1]["causes"];
    let [Value::String(cause)] = &causes.as_array().unwrap()[..] else { panic!("{causes}") };
    assert!(cause.starts_with("GET /api?q=L ") && cause.contains("takes over 5 ms"), "{cause}");

    let code = "onkeydown = () => console.log('key'); onload = () => setTimeout(console.log, 25, 'timer');";
    let causes = Explored::with_input(code, "10ms key a").outcomes()[1]["causes"].to_string();
    assert!(causes.contains("the key a at 10 ms comes over"), "{causes}");
}

#[test]
fn timers_that_set_timers_in_their_microtasks_are_proved() {
    let code = "const { setTimeout: sleep } = require('timers/promises');
                for (const n of [1, 2]) sleep(2).then(() => sleep(2)).then(() => console.log(n));";
    Explored::code("node", code).gives_only(&["1 2"]);
}

#[test]
fn a_close_may_come_between_any_two_tasks() {
    let code = "setTimeout(() => { console.log(1); setTimeout(() => { console.log(2); setTimeout(console.log, 5, 3) }) }, 5)";
    Explored::with_input(code, "4ms close").gives_only(&["", "1", "1 2"]).replays(&[]);
}

#[test]
fn the_usual_outcome_shows_its_stderr() {
    let text = check(&["-e", "console.assert(false, 'order')"]).stdout;
    assert!(text.contains("! Assertion failed") && !text.contains("prints nothing"), "{text}");
}

#[test]
fn a_late_packet_is_blamed_with_its_servers_line() {
    let code = "const net = require('net');
        net.createServer(() => process.exit()).listen(7000, '127.0.0.1', () => {
          net.connect(7000, '127.0.0.1');
          setTimeout(() => process.exit(console.log('late')), 100);
        })";
    let explored = Explored::code("node", code);
    let cause = explored.outcomes()[1]["causes"][0].as_str().unwrap();
    assert!(cause.contains("handshake for the socket from "), "{cause}");
}

#[test]
fn the_check_passes_only_on_a_proof() {
    check(&["-e", "setTimeout(() => console.log(1))"]).succeeds();
    check(&["--host", "node", "-e", TIMER_OR_IMMEDIATE]).exits(1).reports("more than one outcome");
    check(&["-e", "throw 1"]).exits(1).reports("the program fails");
    for code in ["console.log(Math.random() < 2)", "console.log(new Date().getDay() < 7)"] {
        let ran = check(&["-e", code]);
        let text = &ran.exits(1).reports("--seed").stdout;
        assert!(text.contains("that seed only") && !text.contains("guaranteed"), "{text}");
        let ran = check(&["-e", code, "--seed", "7"]);
        assert!(ran.succeeds().stdout.contains("guaranteed for --seed 7"), "{}", ran.stdout);
    }
    let silent_race = "setTimeout(() => {}); setImmediate(() => {});";
    run_in(
        Path::new("."),
        &["explore", "--check", "--budget", "0s", "--host", "node", "-e", silent_race],
    )
    .exits(1)
    .reports("incomplete");
}

#[test]
fn watching_a_replay_does_not_change_it() {
    let (folder, scratch) = (project("tests/conformance/races"), Scratch::new());
    let (trace, report) = (scratch.path("trace.json"), scratch.path("report.html"));
    let flags =
        ["--explain", "--trace", trace.to_str().unwrap(), "--report", report.to_str().unwrap()];
    Explored::new(&folder, &["--host", "node", "node-lost-update.js"], &[]).replays(&flags);
    Explored::new(&folder, &["browser-fetch-vs-timer.js"], &[]).replays(&flags);
    assert!(fs::read_to_string(trace).unwrap().contains("\"network\""));
}

#[test]
fn a_token_is_bound_to_what_was_explored() {
    let scratch = Scratch::new()
        .file("main.js", "console.log(require('./word.js'));\n")
        .file("word.js", "module.exports = 'old';")
        .file("other.js", "console.log('old');");
    let explored =
        Explored::new(&scratch.path(""), &["--host", "node", "--seed", "4", "main.js"], &[]);
    let replay = |args: &[&str]| {
        run_in(&explored.folder, &[&["run", "--replay", explored.token(0)], args].concat())
    };
    replay(&["other.js"]).exits(2).prints(&[]).reports("another script");
    replay(&["main.js", "--host", "node10"]).exits(2).reports("--host node");
    replay(&["main.js", "--seed", "5"]).exits(2).reports("--seed 4");
    replay(&["main.js", "--", "extra"]).exits(2).reports("arguments");

    let _scratch = scratch
        .file("main.js", "\u{feff}console.log(require('./word.js'));\r\n")
        .file("word.js", "module.exports = 'new';");
    replay(&["main.js"]).prints(&["new"]).reports("not the outcome that the token was made for");
}

/// Those whose delays no longer fit are renewed.
#[test]
fn tokens_of_earlier_releases_still_replay() {
    let folder = project("tests/replays");
    for line in fs::read_to_string(folder.join("tokens.txt")).unwrap().lines().skip(1) {
        let (arguments, output) = line.split_once(" => ").unwrap();
        let arguments: Vec<_> =
            ["run", "--replay"].into_iter().chain(arguments.split(' ')).collect();
        let ran = run_in(&folder, &arguments);
        assert_eq!((&*ran.stdout.trim().replace('\n', " "), &*ran.stderr), (output, ""), "{line}");
    }
}

/// The longer timer makes the token's delay too short, as a change to the engine could.
#[test]
fn a_token_whose_delays_no_longer_fit_is_renewed() {
    let code = "setTimeout(console.log, require('./delay.js'), 'timer'); setImmediate(console.log, 'immediate');";
    let scratch = Scratch::new().file("main.cjs", code).file("delay.js", "module.exports = 2;");
    let explored = Explored::new(&scratch.path(""), &["main.cjs"], &[]);
    let _scratch = scratch.file("delay.js", "module.exports = 6;");
    explored.gives_only(&["immediate timer", "timer immediate"]).replays(&[]);
}

#[cfg(target_os = "linux")]
mod processes {
    use super::*;
    use crate::children::{children, is_running};
    use crate::support::{signal, wait_until};

    /// Only the second schedule is endless.
    const RARE_SPIN: &str = "let late; setTimeout(() => late = true); setImmediate(() => { while (late); console.log('fine') });";

    /// Starts a search, and waits until its only runner has computed for far longer than a schedule that ends.
    fn start_spinning() -> (Running, u32) {
        let flags =
            ["explore", "--json", "--jobs", "1", "--spin", "1h", "--host", "node", "-e", RARE_SPIN];
        let search = Running::start(&mut renderloop(&[&flags[..], &NO_HURRY].concat()));
        let ticks = |pid: u32| -> Option<u32> {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
            stat.rsplit_once(')')?.1.split_whitespace().nth(11)?.parse().ok()
        };
        let spinner = || children(&search).into_iter().find(|&pid| ticks(pid) > Some(50));
        wait_until("the runner spins", || spinner().is_some());
        let runner = spinner().unwrap();
        (search, runner)
    }

    #[test]
    fn a_crash_is_an_outcome() {
        let (mut search, runner) = start_spinning();
        signal(runner, "KILL");
        // The random schedules at the end may spin as well.
        wait_until("another runner takes over", || {
            children(&search).iter().any(|&pid| pid != runner)
        });
        let json: Value = serde_json::from_str(&search.signal("INT").wait().stdout).unwrap();
        let [usual, crash] = [0, 1].map(|index| &json["outcomes"][index]);
        assert_eq!((&usual["stdout"], &crash["exit"]), (&"fine\n".into(), &134.into()));
        assert!(crash["stderr"].as_str().unwrap().contains("the process that ran it"));
        assert_eq!(json["complete"], false);
    }

    #[test]
    fn ctrl_c_keeps_what_was_found_and_leaves_no_runner() {
        let (mut search, runner) = start_spinning();
        let json: Value =
            serde_json::from_str(&search.signal("INT").wait().exits(130).stdout).unwrap();
        assert_eq!(
            (&json["outcomes"][0]["stdout"], &json["complete"]),
            (&"fine\n".into(), &false.into())
        );
        assert!(!is_running(runner));
    }
}

#[test]
fn each_example_has_its_bug_and_its_fix_is_proved() {
    let folder = project("examples/races");
    for (name, extension, input, wrong) in [
        ("lost-update", "cjs", "", "balance 105\n"),
        ("stale-search", "html", "typing.input", "\"Li\" shows Lagos, Lima, Lisbon, London\n"),
        ("early-click", "html", "early-click.input", ""),
    ] {
        let input = if input.is_empty() { &[][..] } else { &["--input", input] };
        let explore = |file: String| Explored::new(&folder, &[&[&*file], input].concat(), &[]);
        let broken = explore(format!("{name}.{extension}"));
        assert!(broken.outputs()[1..].contains(&wrong), "{name}");
        explore(format!("{name}-fixed.{extension}")).gives_only(&[broken.outputs()[0].trim()]);
    }
}
