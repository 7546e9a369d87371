//! Peers as real processes: their deaths, and the renderer's.

use std::fs;

use crate::support::{Running, Scratch, signal, wait_until};

/// Prints `ready` once both peers have answered and a request is pending.
const WAITING: &str = "fetch('/slow').catch((e) => {
      console.log('pending', e.name);
      return fetch('main.js').then((it) => console.log('later', it.status), (e) => console.log('later', e.name));
    });
    onkeydown = (e) => console.log(e.key);
    fetch('main.js').then(() => console.log('ready'));";

fn start_waiting(options: &[&str]) -> (Running, Scratch) {
    let scratch = Scratch::new().file("main.js", WAITING);
    let mut running = scratch
        .start(&[&["run", "main.js", "--route", "/slow=main.js,latency=1h"], options].concat());
    running.wait_for("ready");
    (running, scratch)
}

/// The children of all its threads.
pub fn children(parent: &Running) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.pid())).unwrap().flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    lists.split_whitespace().map(|pid| pid.parse().unwrap()).collect()
}

/// The renderer's child that is the peer `name`.
fn child(renderer: &Running, name: &str) -> u32 {
    let is_named =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap().contains(name);
    children(renderer).into_iter().find(is_named).expect("the peer is a child")
}

pub fn is_running(pid: u32) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
}

#[test]
fn a_killed_network_process_fails_pending_requests_and_is_restarted() {
    let (mut running, _scratch) = start_waiting(&["--peers", "processes"]);
    signal(child(&running, "network"), "KILL");
    running
        .wait()
        .exits(0)
        .prints(&["ready", "pending TypeError", "later 200"])
        .reports("network peer died");
}

#[test]
fn a_killed_browser_process_shuts_the_renderer_down() {
    let (mut running, _scratch) = start_waiting(&["--peers", "processes"]);
    let network = child(&running, "network");
    signal(child(&running, "browser"), "KILL");
    running.wait().exits(1).reports("browser peer died");
    assert!(!is_running(network));
}

#[test]
fn no_child_outlives_the_renderer() {
    for name in ["TERM", "KILL"] {
        let (mut running, _scratch) = start_waiting(&["--peers", "processes"]);
        let children = ["browser", "network"].map(|peer| child(&running, peer));
        running.signal(name).wait();
        wait_until(&format!("SIG{name} has ended the children"), || {
            !children.into_iter().any(is_running)
        });
    }
}

#[test]
fn live_input_acts_line_by_line_until_stdin_ends() {
    for peers in ["threads", "processes"] {
        let (mut running, _scratch) = start_waiting(&["--input", "-", "--peers", peers]);
        running
            .write("key a\n")
            .wait_for("a")
            .write("jump\n\nKILL network\n")
            .wait_for("later 200");
        let ran = running.write("10ms type bc").finish();
        ran.exits(0)
            .prints(&["ready", "a", "pending TypeError", "later 200", "b", "c"])
            .reports("line 2: `jump`");
    }
}

#[test]
fn a_live_close_ends_the_run_with_stdin_still_open() {
    let (mut running, _scratch) = start_waiting(&["--input", "-"]);
    running.write("close\n").wait().exits(0);
}

#[test]
fn an_input_file_kills_the_network_at_its_time() {
    let scratch = Scratch::new()
        .file("main.js", WAITING)
        .file("in", "40ms key a\n50ms kill network\n90ms key b");
    for peers in ["threads", "processes"] {
        let ran = scratch.run(&[
            "main.js",
            "--route",
            "/slow=main.js,latency=1h",
            "--input",
            "in",
            "--peers",
            peers,
        ]);
        ran.exits(0)
            .prints(&["ready", "a", "pending TypeError", "later 200", "b"])
            .reports("network peer died");
    }
}

#[test]
fn a_peer_that_stops_reading_is_killed_at_the_end() {
    let (mut running, _scratch) = start_waiting(&["--peers", "processes"]);
    let network = child(&running, "network");
    signal(network, "STOP");
    running.signal("TERM").wait().exits(143);
    assert!(!is_running(network));
}

/// Two tabs on two sites, with each renderer in a process. The second tab is the current one.
fn start_two_tabs() -> (Running, Scratch) {
    let page = "<script>onkeydown = (e) => console.log(location.host, e.key);
        onload = () => console.log(location.host, 'loaded')</script>";
    let scratch = Scratch::new().file("page.html", page);
    let options = ["--site", "http://other.test=.", "--peers", "processes", "--input", "-"];
    let mut running = scratch.start(&[&["run", "page.html"], &options[..]].concat());
    running.wait_for("localhost loaded").write("open http://other.test/page.html\n");
    running.wait_for("other.test loaded");
    (running, scratch)
}

fn renderer_for(browser: &Running, site: &str) -> u32 {
    let is_named = |pid: &u32| {
        fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap().contains(&format!("({site})"))
    };
    children(browser).into_iter().find(is_named).expect("the renderer is a child")
}

#[test]
fn the_other_tab_outlives_a_killed_renderer_process_and_a_reload_brings_it_back() {
    let (mut running, _scratch) = start_two_tabs();
    signal(renderer_for(&running, "other.test"), "KILL");
    running.wait_for_report("the renderer for other.test died (signal: 9");
    running.write("tab 1\nkey a\n").wait_for("localhost a");
    running.write("tab 2\nreload\n").wait_for("other.test loaded");
    running.finish().exits(1);
}

#[test]
fn a_killed_browser_takes_every_renderer_with_it() {
    let (mut running, _scratch) = start_two_tabs();
    let processes = children(&running);
    assert_eq!(processes.len(), 3, "the network peer and two renderers");
    running.signal("KILL").wait();
    wait_until("all have ended", || !processes.iter().any(|&pid| is_running(pid)));
}
