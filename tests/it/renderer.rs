//! The renderer as a library.

use std::time::Duration;

use renderloop::event_loop::{Clock, Shutdown, Time};
use renderloop::host::{Host, Program};
use renderloop::peers::Receipt;
use renderloop::peers::{Request, StorageChange};
use renderloop::renderer::{Cause, Options, Renderer};
use renderloop::script::{Captured, Output};
use renderloop::trace::{Event, Tracer, What};

fn options(code: &str) -> (Options, Captured) {
    let (output, captured) = Output::capture();
    (Options { clock: Clock::Virtual, output, ..Options::new(Program::script(code)) }, captured)
}

#[test]
fn renderers_run_side_by_side_and_share_nothing() {
    let started = [Host::ALL; 3].concat().into_iter().map(|host| {
        let (options, captured) =
            options("console.log(globalThis.runs = (globalThis.runs ?? 0) + 1)");
        (Renderer::start(Options { host, ..options }).unwrap(), captured)
    });
    for (renderer, captured) in started.collect::<Vec<_>>() {
        let outcome = renderer.wait();
        assert_eq!((outcome.code, outcome.cause, captured.stdout().as_str()), (0, None, "1\n"));
    }
}

#[test]
fn receipts_list_what_reached_the_peers_before_a_close() {
    let (options, _) = options(
        "localStorage.a = 1;
         onpagehide = () => navigator.sendBeacon('/bye', 'hi');
         setTimeout(() => (localStorage.b = 2), 100);",
    );
    let input = renderloop::peers::parse_input("50ms close").unwrap();
    let outcome = Renderer::start(Options { input, receipts: true, ..options }).unwrap().wait();
    let beacon =
        Request { url: "http://localhost/bye".into(), method: "POST".into(), body: b"hi".into() };
    let write = StorageChange::Set("a".into(), "1".into());
    assert_eq!(outcome.receipts, [Receipt::Beacon(beacon), Receipt::Storage(write)]);
    assert_eq!(outcome.report.unwrap().dropped.values().sum::<u64>(), 1);
}

#[test]
fn a_close_at_any_moment_ends_an_endless_page() {
    for pause in 0..20 {
        let (options, _) = options(
            "setInterval(() => new Blob(['a']).text().then(() => fetch('/a')).catch(() => {}))",
        );
        let renderer = Renderer::start(options).unwrap();
        std::thread::sleep(Duration::from_micros(250 * pause));
        renderer.remote().close();
        assert_eq!(renderer.wait().cause, Some(Cause::Closed));
    }
}

#[test]
fn a_quit_through_the_main_loop_has_the_deadline_of_a_close() {
    // The script is stuck inside one host call, where no grace can end.
    let (_release, released) = crossbeam_channel::bounded::<()>(0);
    let (stuck, is_stuck) = crossbeam_channel::unbounded();
    let tracer = Tracer::new(move |event: Event| {
        if let What::Console { .. } = event.what {
            let _ = (stuck.send(()), released.recv());
        }
    });
    let shutdown = Shutdown { grace: Duration::ZERO, ..Shutdown::default() };
    let options = Options { shutdown, tracer, host: Host::Node, ..options("console.log()").0 };
    let renderer = Renderer::start(options).unwrap();
    is_stuck.recv().unwrap();
    renderer.remote().main_loop().quit();
    assert_eq!(renderer.wait().cause, Some(Cause::Closed));
}

#[test]
fn dropping_a_renderer_halts_it() {
    let renderer = Renderer::start(options("for (;;);").0).unwrap();
    let remote = renderer.remote();
    while remote.main_loop().now() < Time::ZERO + Duration::from_millis(10) {
        std::thread::yield_now();
    }
    drop(renderer);
    assert!(remote.main_loop().is_halted());
}

#[cfg(unix)]
#[test]
fn a_peer_that_dies_before_it_connects_ends_the_run() {
    for clock in [Clock::Real, Clock::Virtual] {
        let (options, _) = options("console.log('never')");
        let peers = renderloop::ipc::Placement::ProcessOf("false".into());
        let outcome = Renderer::start(Options { clock, peers, ..options }).unwrap().wait();
        assert_eq!(outcome.code, 1);
        assert!(outcome.explanation().unwrap().contains("before it connected"), "{outcome:?}");
    }
}
