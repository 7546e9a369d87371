//! How a run is cut short: limits, signals and the closing of a page.

use std::os::unix::process::ExitStatusExt;

use crate::support::{Running, Scratch, renderloop, signal};

const HOSTS: [&str; 2] = ["browser", "node"];

const FAREWELL: &str =
    "for (const type of ['beforeunload', 'visibilitychange', 'pagehide', 'unload']) {
      addEventListener(type, () => console.log(type));
    }
    addEventListener('pagehide', () => navigator.sendBeacon('https://stats.test/bye', 'abc'));
    setInterval(() => {}, 1000);
    onload = () => console.log('ready');";
const FAREWELL_LINES: [&str; 5] =
    ["ready", "beforeunload", "visibilitychange", "pagehide", "unload"];
const BEACON: &str = "beacon of 3 bytes for https://stats.test/bye";

/// Starts `code` on the real clock, and waits until it prints `ready`.
fn start(code: &str, options: &[&str]) -> (Running, Scratch) {
    let scratch = Scratch::new().file("main.js", code);
    let mut running = scratch.start(&[&["run", "main.js"], options].concat());
    running.wait_for("ready");
    (running, scratch)
}

#[test]
fn a_timeout_stops_every_kind_of_runaway() {
    for runaway in [
        "for (;;);",
        "setInterval(() => {}, 1)",
        "(function again() { queueMicrotask(again); })()",
        "for (;;) new Promise(() => { for (;;); })",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
    ] {
        for host in HOSTS {
            let ran = Scratch::new().run(&[
                "--host",
                host,
                "--timeout",
                "100ms",
                "--grace",
                "50ms",
                "-e",
                runaway,
            ]);
            ran.exits(124).reports("the timeout of 100ms");
        }
    }
}

#[test]
fn a_timeout_that_is_not_reached_holds_nothing_up() {
    Scratch::new()
        .run(&["--timeout", "1h", "-e", "setTimeout(console.log, 5, 'done')"])
        .succeeds()
        .prints(&["done"]);
}

#[test]
fn the_memory_limit_stops_a_hog_that_catches_errors() {
    let hog = "const kept = []; for (;;) try { kept.push(new Array(1e5).fill(0)); } catch {}";
    for host in HOSTS {
        Scratch::new()
            .run(&["--host", host, "--memory-limit", "32MiB", "-e", hog])
            .exits(1)
            .reports("memory");
    }
}

#[test]
fn a_signal_exits_with_its_number_and_says_what_kept_the_run_alive() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        for host in HOSTS {
            let (mut running, _scratch) =
                start("\nsetInterval(() => {}, 1e6);\nconsole.log('ready')", &["--host", host]);
            running
                .signal(signal)
                .wait()
                .exits(code)
                .reports(&format!("SIG{signal}"))
                .reports("kept alive by: setInterval")
                .reports("main.js:2:");
        }
    }
}

#[test]
fn a_stuck_task_is_interrupted_and_named_with_what_it_held_up() {
    let code = "setTimeout(() => {\n  setTimeout(() => console.log('never'));\n  console.log('ready');\n  for (;;);\n});";
    let (mut running, _scratch) = start(code, &["--grace", "20ms"]);
    let ran = running.signal("INT").wait();
    ran.exits(130)
        .prints(&["ready"])
        .reports("running")
        .reports("main.js:1:")
        .reports("dropped")
        .reports("main.js:2:");
}

#[test]
fn a_second_ctrl_c_does_not_wait_for_the_grace() {
    let (mut running, _scratch) = start("console.log('ready'); for (;;);", &["--grace", "1h"]);
    running.signal("INT").wait_for_report("again");
    running.signal("INT").wait().exits(130);
}

#[test]
fn a_thread_that_cannot_be_interrupted_is_left_behind() {
    let code = "console.log('ready'); require('crypto').pbkdf2Sync('a', 'b', 2e9, 64, 'sha512')";
    let (mut running, _scratch) = start(code, &["--host", "node", "--grace", "10ms"]);
    running.signal("TERM").wait().exits(143);
}

#[test]
fn a_node_script_hears_a_signal_until_it_stops_listening() {
    let code = "process.once('SIGINT', () => console.log('heard')); setInterval(() => {}, 1e6); console.log('ready')";
    let (mut running, _scratch) = start(code, &["--host", "node"]);
    running.signal("INT").wait_for("heard").signal("INT").wait().exits(130);
}

#[test]
fn every_way_to_close_a_page_lets_it_say_farewell() {
    for peers in ["threads", "processes"] {
        let (mut running, scratch) = start(FAREWELL, &["--peers", peers]);
        running.signal("TERM").wait().exits(143).prints(&FAREWELL_LINES).reports(BEACON);

        let scratch = scratch
            .file("in", "50ms close")
            .file("self.js", format!("{FAREWELL} setTimeout(close, 50)"));
        scratch
            .run(&["main.js", "--input", "in", "--peers", peers])
            .exits(0)
            .prints(&FAREWELL_LINES)
            .reports(BEACON);
        scratch
            .run(&["self.js", "--peers", peers])
            .exits(0)
            .prints(&FAREWELL_LINES)
            .reports(BEACON);
    }
}

#[test]
fn drain_runs_the_accepted_tasks_that_immediate_drops() {
    let code = "setTimeout(() => {
        setTimeout(() => console.log('accepted'));
        for (const start = Date.now(); Date.now() - start < 20; );
        close();
    })";
    let scratch = Scratch::new().file("main.js", code);
    scratch.run(&["main.js"]).exits(0).prints(&[]).reports("dropped").reports("main.js:2:");
    scratch.run(&["main.js", "--shutdown", "drain"]).exits(0).prints(&["accepted"]);
}

#[test]
fn an_idle_page_gets_its_last_events_from_a_close_on_the_real_clock() {
    let scratch = Scratch::new()
        .file("main.js", "onpagehide = () => console.log('hidden');")
        .file("in", "0 close");
    for peers in ["threads", "processes"].repeat(5) {
        let ran = scratch.start(&["run", "main.js", "--input", "in", "--peers", peers]).finish();
        ran.succeeds().prints(&["hidden"]);
    }
}

#[test]
fn a_timeout_also_cuts_a_long_grace_short() {
    let scratch =
        Scratch::new().file("main.js", "onpagehide = () => { for (;;); }").file("in", "0 close");
    let ran = scratch
        .start(&["run", "main.js", "--input", "in", "--grace", "1h", "--timeout", "500ms"])
        .finish();
    ran.exits(124).reports("the timeout of 500ms");
}

#[test]
fn a_page_that_closes_itself_and_spins_is_interrupted() {
    let scratch = Scratch::new().file("main.js", "close();\nfor (let i = 0; ; i++);");
    for clock in ["real", "virtual"] {
        let ran = scratch.start(&["run", "main.js", "--clock", clock, "--grace", "10ms"]).finish();
        ran.exits(1).reports("interrupted after its grace at main.js:2:");
    }
}

#[test]
fn drain_runs_the_timers_that_fall_due_in_time_and_refuses_later_answers() {
    let code = "fetch('main.js').then(() => console.log('answered'));
        setTimeout(console.log, 100, 'soon');
        setTimeout(console.log, 1e6, 'late');
        close();";
    let scratch = Scratch::new().file("main.js", code);
    let slow = "http://localhost/main.js=main.js,latency=1min";
    let args = ["main.js", "--shutdown", "drain", "--deadline", "2min", "--route", slow];
    scratch.run(&args).exits(0).prints(&["soon"]).reports("kept alive by: request");
    let real = scratch.start(&[&["run"], &args[..]].concat()).finish();
    real.exits(0).prints(&["soon"]).reports("kept alive by: request");
}

#[test]
fn a_close_on_the_virtual_clock_ends_a_page_that_is_blocked_on_its_output() {
    let code = "close(); for (;;) console.log('x'.repeat(1e5));";
    let (_unread, pipe) = std::io::pipe().unwrap();
    let mut command = renderloop(&["run", "--clock", "virtual", "--grace", "10ms", "-e", code]);
    let ended = command.stdout(pipe).output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("left behind"));
}

#[test]
fn ctrl_c_ends_a_script_that_is_too_stuck_to_hear_it() {
    let code = "process.on('SIGINT', () => { console.log('heard'); for (;;); });
        setInterval(() => {}, 1e6);
        console.log('ready')";
    let (mut running, _scratch) = start(code, &["--host", "node"]);
    running.signal("INT").wait_for("heard");
    std::thread::sleep(std::time::Duration::from_secs(1));
    running.signal("INT").wait().exits(130);
}

#[test]
fn last_words_that_nobody_reads_do_not_keep_the_process() {
    let code = "for (;;) console.error('x'.repeat(1e5));";
    let (mut reader, pipe) = std::io::pipe().unwrap();
    let mut command = renderloop(&["run", "--explain", "--grace", "10ms", "-e", code]);
    let mut child = command.stderr(pipe).spawn().unwrap();
    std::io::Read::read_exact(&mut reader, &mut [0]).unwrap();
    signal(child.id(), "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn a_server_is_named_with_the_line_that_made_it_listen() {
    let code = "\nrequire('net').createServer().listen(0, '127.0.0.1', () => console.log('ready'))";
    let (mut running, _scratch) = start(code, &["--host", "node"]);
    running.signal("TERM").wait().reports("TCPServerWrap from").reports("main.js:2:");
}
