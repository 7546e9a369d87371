//! A browser with several renderers: tabs, crashes, hangs and closing. The orders that Chromium gives are in
//! `tests/conformance/sites`.

use renderloop::explore::Search;
use renderloop::host::Program;
use renderloop::peers::Site;
use renderloop::renderer::Options;
use serde_json::Value;

use crate::support::{PATIENCE, Ran, Running, Scratch, renderloop};

const SITES: [&str; 4] = ["--site", "http://a.test=.", "--site", "http://b.test=."];

/// Counts its loads in this tab. A click makes it spin, and a key prints.
const PAGE: &str = "<button>spin</button><script>
    const log = (...words) => console.log(location.host + location.search, ...words);
    log('load', sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1);
    document.querySelector('button').onclick = () => { for (;;) performance.now(); };
    onkeydown = (event) => log(event.key);
    </script>";

/// Runs `page.html` with threads and with processes, which must agree.
fn run(scratch: Scratch, input: &str, options: &[&str]) -> Ran {
    let scratch = scratch.file("input", input);
    let [threads, processes] = ["threads", "processes"].map(|peers| {
        scratch.run(
            &[&["page.html", "--input", "input", "--peers", peers], &SITES[..], options].concat(),
        )
    });
    assert_eq!(format!("{threads:#?}"), format!("{processes:#?}"));
    threads
}

fn page(extra_script: &str) -> Scratch {
    Scratch::new().file("page.html", format!("{PAGE}<script>{extra_script}</script>"))
}

#[test]
fn actions_go_to_the_current_tab() {
    let input =
        "10ms open http://a.test/page.html\n50ms key x\n60ms open ?third\n90ms tab 1\n100ms key y
        110ms close\n120ms key z";
    run(page(""), input, &[]).succeeds().prints(&[
        "localhost load 1",
        "a.test load 1",
        "a.test x",
        "localhost?third load 1",
        "localhost y",
        "a.test z",
    ]);
}

#[test]
fn a_tab_that_is_not_open_fails_the_run() {
    run(page(""), "1ms tab 2", &[]).exits(1).reports("input `tab 2`: one tab is open");
}

#[test]
fn a_hidden_tab_is_throttled_beside_a_visible_one_on_the_same_loop() {
    let script = "setTimeout(() => {
          requestAnimationFrame(() => log('frame'));
          log('timer', Math.round(performance.now() / 100));
        }, 200)";
    run(page(script), "10ms open ?second\n3s tab 1", &[]).succeeds().prints(&[
        "localhost load 1",
        "localhost?second load 1",
        "localhost?second timer 2",
        "localhost?second frame",
        "localhost timer 10",
        "localhost frame",
    ]);
}

#[test]
fn a_killed_renderer_spares_other_sites_and_a_reload_brings_it_back() {
    let input =
        "10ms open http://a.test/page.html\n50ms click button\n60ms kill renderer\n70ms key x
        80ms tab 1\n90ms key y\n100ms tab 2\n110ms reload\n150ms key z";
    run(page(""), input, &[])
        .exits(0)
        .prints(&["localhost load 1", "a.test load 1", "localhost y", "a.test load 2", "a.test z"])
        .reports("the renderer for a.test died (it was killed)")
        .reports("input to a crashed tab was dropped");
}

#[test]
fn a_tabs_history_outlives_its_renderer() {
    let script = "log(history.length, history.state);
        if (history.state === null) history.replaceState(location.host, '')";
    let input =
        "10ms navigate http://a.test/page.html\n50ms kill renderer\n60ms back\n100ms forward";
    let ran = run(page(script), input, &[]);
    let states: Vec<_> =
        ran.exits(0).stdout.lines().filter(|line| !line.contains("load")).collect();
    assert_eq!(
        states,
        ["localhost 1 null", "a.test 2 null", "localhost 2 localhost", "a.test 2 a.test"]
    );
}

#[test]
fn an_error_fails_the_run_even_if_its_renderer_is_killed_later() {
    run(page("oops()"), "10ms kill renderer", &[]).exits(1).reports("oops is not defined");
}

#[test]
fn a_renderer_that_runs_out_of_memory_crashes_alone() {
    let script =
        "if (location.host === 'a.test') for (const all = []; ; ) all.push(new ArrayBuffer(1e6))";
    let input = "10ms open http://a.test/page.html\n1s tab 1\n1s key x";
    run(page(script), input, &["--memory-limit", "20MiB"])
        .exits(1)
        .prints(&["localhost load 1", "a.test load 1", "localhost x"])
        .reports("the renderer for a.test died (the script passed the memory limit");
}

#[test]
fn a_parent_can_bring_back_its_crashed_frame_whose_ports_are_dead() {
    let parent = "<iframe src='http://a.test/frame.html'></iframe><script>
        const frame = document.querySelector('iframe');
        let port;
        onmessage = ({ ports }) => {
          port = ports[0];
          port.onmessage = ({ data }) => console.log('echo', data);
          port.postMessage('first');
        };
        onkeydown = () => (port.postMessage('lost'), frame.src += '?again');
        </script>";
    let frame = "<script>
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => port1.postMessage(data + location.search);
        if (parent !== self) parent.postMessage('', '*', [port2]);
        </script>";
    let scratch = Scratch::new().file("page.html", parent).file("frame.html", frame);
    let input = "20ms open http://a.test/frame.html\n50ms kill renderer\n60ms tab 1\n70ms key x";
    run(scratch, input, &[]).exits(0).prints(&["echo first", "echo first?again"]);
}

#[test]
fn the_browser_takes_every_renderer_with_it() {
    let script = "onpagehide = () => log('pagehide'); setInterval(() => {}, 10)";
    run(page(script), "10ms open http://a.test/page.html\n50ms kill browser", &[])
        .exits(1)
        .prints(&["localhost load 1", "a.test load 1"])
        .reports("browser peer died (it was killed)");
}

#[test]
fn a_dead_network_peer_fails_what_was_pending_and_is_restarted() {
    let script =
        "const get = (url) => fetch(url).then((it) => log(it.status), (it) => log(it.name));
        get('/slow'); onkeyup = () => get('page.html')";
    run(page(script), "10ms kill network\n20ms key x", &["--route", "/slow=page.html,latency=1h"])
        .exits(0)
        .prints(&["localhost load 1", "localhost TypeError", "localhost x", "localhost 200"]);
}

#[test]
fn a_hung_renderer_is_reported_and_can_be_killed() {
    let input = "10ms click button\n500ms reload";
    run(page(""), input, &["--hang-timeout", "100ms", "--kill-hung"])
        .exits(1)
        .prints(&["localhost load 1", "localhost load 2"])
        .reports("the renderer for localhost is unresponsive: it has not answered input for 100ms")
        .reports("killed by the hang monitor");
}

#[test]
fn a_renderer_that_answers_late_is_reported_twice_with_or_without_tabs() {
    let script =
        "onkeyup = () => { const end = performance.now() + 300; while (performance.now() < end); }";
    let (input, options) = ("10ms key a\n20ms key b", ["--hang-timeout", "100ms"]);
    let lone = page(script)
        .file("input", input)
        .run(&[&["page.html", "--input", "input"], &options[..]].concat());
    for ran in [lone, run(page(script), input, &options)] {
        ran.exits(0).reports("is unresponsive").reports("answers again");
    }
}

#[test]
fn a_stuck_tab_with_no_unload_listener_is_closed_at_once() {
    let input = "10ms open http://a.test/page.html\n50ms click button\n60ms close\n70ms key x";
    run(page(""), input, &["--grace", "1h"]).succeeds().prints(&[
        "localhost load 1",
        "a.test load 1",
        "localhost x",
    ]);
}

#[test]
fn a_tab_with_an_unload_listener_is_waited_for_and_its_save_is_kept() {
    let script = "log(localStorage.saved); onpagehide = () => localStorage.saved = 'saved'";
    let input = "10ms open http://a.test/page.html\n50ms close\n100ms open http://a.test/page.html";
    let ran = run(page(script), input, &[]);
    assert_eq!(ran.succeeds().stdout.lines().last(), Some("a.test saved"));
}

#[test]
fn that_wait_is_bounded() {
    let script =
        "if (location.host === 'a.test') onpagehide = () => { for (;;) performance.now(); }";
    let input = "10ms open http://a.test/page.html\n50ms close\n60ms key x";
    run(page(script), input, &["--grace", "100ms"])
        .exits(1)
        .prints(&["localhost load 1", "a.test load 1", "localhost x"])
        .reports("the renderer for a.test did not finish a page's last events within 100ms");
}

#[test]
fn a_renderer_that_dies_in_its_last_events_fails_the_run() {
    let script = "onpagehide = () => { for (const all = []; ; ) all.push(new ArrayBuffer(1e6)); }";
    run(page(script), "10ms close", &["--memory-limit", "20MiB"]).exits(1).reports("memory limit");
}

#[test]
fn a_page_that_hangs_as_it_loads_or_is_left_is_hung() {
    let options = ["--hang-timeout", "100ms", "--kill-hung"];
    for script in
        ["for (;;) performance.now()", "onpagehide = () => { for (;;) performance.now(); }"]
    {
        run(page(script), "10ms navigate /none", &options)
            .exits(1)
            .reports("killed by the hang monitor");
    }
}

#[test]
fn messages_between_sites_may_be_larger_than_a_links_usual_bound() {
    let parent = "<iframe src='http://a.test/frame.html'></iframe><script>
        onload = () => [new ArrayBuffer(70e6), 'small'].forEach((it) => frames[0].postMessage(it, '*'))</script>";
    let frame = "<script>onmessage = ({ data }) => console.log(data.byteLength ?? data)</script>";
    let scratch = Scratch::new().file("page.html", parent).file("frame.html", frame);
    let ran = scratch.start(&[&["run", "page.html"], &SITES[..]].concat()).finish();
    ran.succeeds().prints(&["70000000", "small"]);
}

#[test]
fn what_a_killed_renderers_threads_still_do_is_not_shown() {
    let scratch = page("setInterval(() => {}, 1000)").file("input", "10ms kill renderer\n1s tab 1");
    let ran = scratch.run(&["page.html", "--input", "input", "--explain"]);
    assert!(!ran.reports("this renderer is gone").stderr.contains("dropped"), "{}", ran.stderr);
}

#[test]
fn closing_the_last_tab_says_what_each_renderer_left() {
    let scratch =
        Scratch::new().file("page.html", "<iframe src='http://a.test/frame.html'></iframe>").file(
            "frame.html",
            "<script>setInterval(() => {}, 1000); onpagehide = () => console.log('bye')</script>",
        );
    run(scratch, "10ms close", &[])
        .exits(0)
        .prints(&["bye"])
        .reports("setInterval from ./frame.html:1");
}

#[test]
fn a_signal_closes_every_tab() {
    let scratch =
        page("onpagehide = () => log('pagehide'); setInterval(() => {}, 1000); log('ready')");
    let mut running = scratch.start(&[&["run", "page.html", "--input", "-"], &SITES[..]].concat());
    running.write("open http://a.test/page.html\n").wait_for("a.test ready").signal("INT");
    let ran = running.wait();
    assert_eq!(ran.exits(130).stdout.matches("pagehide").count(), 2, "{ran:#?}");
}

#[test]
fn a_timeout_stops_a_stuck_renderer() {
    let scratch = Scratch::new().file("page.html", "<script>\nfor (;;);</script>");
    let ran = scratch.start(&["run", "page.html", "--tabs", "--timeout", "2s"]).finish();
    ran.exits(124).reports("stopped at the timeout");
}

#[test]
fn live_input_needs_the_flag_for_a_second_tab() {
    let scratch = page("");
    let mut running = scratch.start(&["run", "page.html", "--input", "-", "--peers", "processes"]);
    running.write("open page.html\n").finish().exits(1).reports("only with --tabs");
}

#[test]
fn the_explanation_names_each_renderer_and_ends_a_killed_ones_task() {
    let input =
        "10ms open http://a.test/page.html\n50ms click button\n150ms kill renderer\n1s tab 1";
    let scratch = page("").file("input", input);
    for peers in ["threads", "processes"] {
        let options = ["page.html", "--input", "input", "--explain", "--peers", peers];
        scratch
            .run(&[&options, &SITES[..]].concat())
            .reports("on renderer-main (localhost)")
            .reports("on renderer-main (a.test)")
            .reports("ran 100 ms · did not end");
    }
}

fn outcomes(scratch: &Scratch, options: &[&str]) -> Value {
    let search = ["explore", "page.html", "--json", "--budget", "1min"];
    let ran = scratch.start(&[&search, options].concat()).finish();
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
}

#[test]
fn a_search_finds_a_race_between_two_tabs_and_its_token_replays_it() {
    let page = "<script>if (!localStorage.token) fetch('page.html').then(() => {
        console.log('refreshed'); localStorage.token = 'new'; })</script>";
    let scratch = Scratch::new().file("page.html", page).file("input", "50ms open page.html");
    let search = outcomes(&scratch, &["--input", "input"]);
    assert_eq!(search["complete"], true, "{search:#}");
    let [usual, racy] = [0, 1].map(|index| &search["outcomes"][index]);
    assert_eq!([&usual["stdout"], &racy["stdout"]], ["refreshed\n", "refreshed\nrefreshed\n"]);
    let replay = ["page.html", "--input", "input", "--replay", racy["replay"].as_str().unwrap()];
    scratch.run(&replay).succeeds().prints(&["refreshed", "refreshed"]);
}

#[test]
fn a_search_finds_an_update_that_is_lost_because_each_tab_has_its_own_copy_of_the_storage() {
    let page = "<script>onkeydown = () => console.log(localStorage.n = Number(localStorage.n ?? 0) + 1)</script>";
    let input = "0ms open page.html\n5s key a\n5s tab 1\n5.1s key a";
    let scratch = Scratch::new().file("page.html", page).file("input", input);
    let search =
        outcomes(&scratch, &["--input", "input", "--lateness", "0s", "--input-latency", "0s"]);
    let printed: Vec<_> =
        search["outcomes"].as_array().unwrap().iter().map(|it| &it["stdout"]).collect();
    assert_eq!(printed, ["1\n2\n", "1\n1\n"], "{search:#}");
}

#[test]
fn a_search_finds_a_race_between_a_page_and_a_frame_of_another_site() {
    let page = "<script>addEventListener('message', () => console.log('message'));
        setTimeout(() => console.log('timer'), 100)</script><iframe src='http://a.test/frame.html'></iframe>";
    let scratch = Scratch::new()
        .file("page.html", page)
        .file("frame.html", "<script>parent.postMessage('', '*')</script>");
    let sites = vec![Site::new("http://a.test", scratch.path("")).unwrap()];
    let options =
        Options { sites, ..Options::new(Program::from_file(scratch.path("page.html")).unwrap()) };
    let search = Search { budget: PATIENCE, ..Search::default() };
    let found = search.run(&options, |progress| progress.outcomes < 2).unwrap();
    let printed: Vec<_> = found.outcomes.iter().map(|outcome| &outcome.stdout).collect();
    assert_eq!(printed, ["message\ntimer\n", "timer\nmessage\n"]);
    assert_eq!(found.disagreement, None);
}

#[test]
fn the_manuals_example_runs() {
    let arguments =
        "run shop/index.html --site http://ads.test=ads --input visit.input --clock virtual";
    let mut command = renderloop(&arguments.split(' ').collect::<Vec<_>>());
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tabs"));
    Running::start(&mut command).finish().exits(0).prints(&[
        "visit 1, with 0 in the cart",
        "bought 1",
        "the banner is done",
        "visit 2, with 1 in the cart",
        "the banner is done",
    ]);
}
