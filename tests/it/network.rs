//! The network peer: its root, routes, sockets and beacons.

use std::fs::File;

use crate::support::Scratch;

/// Defines `show(url)`, which prints what comes of a fetch.
const SHOW: &str = "const show = (url, init) => fetch(url, init)
    .then(async (r) => console.log(r.status, await r.text()), (e) => console.log(e.name));";

fn page(steps: &str) -> String {
    format!("{SHOW} (async () => {{ {steps} }})()")
}

#[test]
fn nothing_above_the_root_can_be_read() {
    let paths = "['../secret.txt', '/%2e%2e/secret.txt', '/..%2fsecret.txt', '/sub/..%2f..%2fsecret.txt', 'sub/ok.txt']";
    Scratch::new()
        .file("secret.txt", "secret")
        .file("site/sub/ok.txt", "ok")
        .file("site/main.js", page(&format!("for (const path of {paths}) await show(path)")))
        .run(&["site/main.js"])
        .prints(&["404 not found", "404 not found", "TypeError", "TypeError", "200 ok"])
        .reports("--root");
}

#[test]
fn an_absolute_path_does_not_replace_the_root() {
    let scratch = Scratch::new().file("secret.txt", "secret");
    let secret = scratch.path("secret.txt").display().to_string();
    let steps =
        format!("await show('file://{secret}'); await show('/' + encodeURIComponent('{secret}'))");
    scratch
        .file("site/main.js", page(&steps))
        .run(&["site/main.js"])
        .prints(&["TypeError", "TypeError"]);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_followed_only_within_the_root() {
    let scratch =
        Scratch::new().file("site-private/secret.txt", "secret").file("site/ok.txt", "ok").file(
            "site/main.js",
            page("for (const path of ['in', 'out', 'up/secret.txt']) await show(path)"),
        );
    for (target, link) in
        [("ok.txt", "in"), ("../site-private/secret.txt", "out"), ("../site-private", "up")]
    {
        std::os::unix::fs::symlink(target, scratch.path("site").join(link)).unwrap();
    }
    scratch.run(&["site/main.js"]).prints(&["200 ok", "TypeError", "TypeError"]);
    scratch.run(&["site/main.js", "--root", "."]).succeeds().prints(&[
        "200 ok",
        "200 secret",
        "200 secret",
    ]);
}

#[test]
fn code_with_no_file_has_no_root_until_one_is_named() {
    let scratch = Scratch::new().file("my notes/index.html", "index");
    let code = page("await show('my notes/')");
    scratch.run(&["-e", &code]).prints(&["TypeError"]).reports("--root");
    scratch.run(&["-e", &code, "--root", "."]).succeeds().prints(&["200 index"]);
}

#[test]
fn a_remote_url_needs_a_route() {
    let code = page("await show('https://api.test/users?page=2')");
    Scratch::new()
        .run(&["-e", &code])
        .exits(0)
        .prints(&["TypeError"])
        .reports("--route 'https://api.test/users=FILE'");
}

#[test]
fn a_site_serves_its_own_origin_from_its_own_folder() {
    let urls = "['http://a.test/', 'http://a.test/routed', 'http://a.test/..%2fmain.js', 'https://a.test/', 'http://a.test/none']";
    let scratch = Scratch::new()
        .file("a/index.html", "a's index")
        .file("b", "route")
        .file("main.js", page(&format!("for (const url of {urls}) await show(url)")));
    let arguments = ["main.js", "--site", "http://a.test=a", "--route", "http://a.test/routed=b"];
    for peers in ["threads", "processes"] {
        scratch
            .run(&[&arguments[..], &["--peers", peers]].concat())
            .prints(&["200 a's index", "200 route", "TypeError", "TypeError", "404 not found"])
            .reports("serve its origin with --site");
    }
    scratch.run(&["main.js", "--site", "http://a.test=gone"]).exits(2).reports("cannot use gone");
}

#[test]
fn routes_give_the_best_fit_with_its_latency_and_status() {
    let code = page(
        "setTimeout(() => console.log('timer'), 100);
         show('https://api.test/find?q=slow'); await show('https://api.test/find?q=other');
         await show('https://api.test/else', { method: 'POST' }); await show('/local', { method: 'HEAD' })",
    );
    let routes = [
        "https://api.test/find?q=slow=a,latency=200ms",
        "https://api.test/find=b",
        "https://api.test/*=c,status=503",
        "/local=a",
    ];
    let mut args = vec!["-e", &code];
    args.extend(routes.iter().flat_map(|route| ["--route", route]));
    let scratch = Scratch::new().file("a", "slow").file("b", "any query").file("c", "down");
    scratch.run(&args).succeeds().prints(&[
        "200 any query",
        "503 down",
        "200 ",
        "timer",
        "200 slow",
    ]);
}

#[test]
fn an_aborted_or_timed_out_request_holds_nothing_up() {
    let code = page(
        "await show('/slow', { signal: AbortSignal.timeout(10) });
         const xhr = new XMLHttpRequest();
         xhr.open('GET', '/slow');
         xhr.timeout = 20;
         xhr.ontimeout = () => console.log('timeout', xhr.readyState);
         xhr.send();",
    );
    let scratch = Scratch::new().file("a", "");
    let ran = scratch.start(&["run", "-e", &code, "--route", "/slow=a,latency=1h"]).finish();
    ran.succeeds().prints(&["TimeoutError", "timeout 4"]);
}

#[test]
fn bodies_are_served_up_to_the_limit() {
    let code = page(
        "console.log((await (await fetch('large')).arrayBuffer()).byteLength); await show('huge');
         await show('large', { method: 'PUT', body: new Uint8Array(2 ** 26 + 1) })",
    );
    let scratch = Scratch::new().file("main.js", code).file("large", vec![7; 3_000_000]);
    File::create(scratch.path("huge")).unwrap().set_len((64 << 20) + 1).unwrap();
    for peers in ["threads", "processes"] {
        let ran = scratch.run(&["main.js", "--peers", peers]);
        ran.prints(&["3000000", "TypeError", "TypeError"]).reports("larger than the limit of 64");
    }
}

#[test]
fn a_worker_fetches_while_the_page_is_busy() {
    let main = "const worker = new Worker('worker.js');
        worker.onmessage = () => {
          for (const start = performance.now(); performance.now() - start < 500; );
          console.log('page is free');
        };";
    Scratch::new()
        .file("main.js", main)
        .file("worker.js", page("postMessage(0); await show('a.txt')"))
        .file("a.txt", "a")
        .run(&["main.js"])
        .succeeds()
        .prints(&["200 a", "page is free"]);
}

const SOCKET: &str = "const socket = new WebSocket('wss://chat.test/room');
    socket.onopen = () => console.log('open');
    socket.onmessage = ({ data }) => (data === 'bye' ? socket.close(4000, 'done') : console.log(data));
    socket.onclose = (e) => console.log('close', e.code, e.wasClean);";

#[test]
fn ws_actions_reach_open_sockets() {
    let scratch = Scratch::new()
        .file("main.js", SOCKET)
        .file("in", "50ms ws {\"a\": 1}\n60ms ws bye\n90ms ws late");
    for peers in ["threads", "processes"] {
        let ran = scratch.run(&["main.js", "--input", "in", "--peers", peers]);
        ran.exits(0)
            .prints(&["open", "{\"a\": 1}", "close 4000 true"])
            .reports("no WebSocket is open");
    }
}

#[test]
fn a_ws_message_queues_while_the_page_is_busy() {
    let busy = "setTimeout(() => {
        while (performance.now() < 100);
        setTimeout(() => console.log('timer'));
    }, 20);";
    let scratch =
        Scratch::new().file("main.js", format!("{SOCKET}{busy}")).file("in", "50ms ws hello");
    scratch.run(&["main.js", "--input", "in"]).succeeds().prints(&["open", "hello", "timer"]);
}

#[test]
fn a_routed_socket_gets_its_file_line_by_line_and_keeps_no_page_alive() {
    let scratch = Scratch::new().file("main.js", SOCKET).file("lines", "one\r\ntwo\r\n");
    scratch
        .run(&["main.js", "--route", "wss://chat.test/room=lines"])
        .succeeds()
        .prints(&["open", "one", "two"]);
    scratch
        .run(&["main.js"])
        .prints(&["close 1006 false"])
        .reports("--route 'wss://chat.test/room=FILE'");
}

#[test]
fn local_storage_outlives_a_run_only_in_a_named_file() {
    let count = "localStorage.gone = 1; delete localStorage.gone;
        console.log(localStorage.visits = +(localStorage.visits ?? 0) + 1, localStorage.length, sessionStorage.length);
        sessionStorage.a = 1;";
    let scratch = Scratch::new().file("main.js", count);
    for (visits, peers) in [("1 1 0", "threads"), ("2 1 0", "processes"), ("3 1 0", "threads")] {
        scratch
            .run(&["main.js", "--storage", "items.json", "--peers", peers])
            .succeeds()
            .prints(&[visits]);
        scratch.run(&["main.js"]).succeeds().prints(&["1 1 0"]);
    }
}

#[test]
fn a_requests_mode_decides_what_another_origin_shows() {
    let steps = "for (const mode of ['cors', 'no-cors', 'same-origin']) await show('https://other.test/', { mode })";
    Scratch::new()
        .file("reply", "secret")
        .run(&["-e", &page(steps), "--route", "https://other.test/=reply"])
        .prints(&["200 secret", "0 ", "TypeError"]);
}

#[test]
fn a_head_has_a_length_and_an_empty_status_has_no_body() {
    let code = "for (const [method, url] of [['HEAD', '/reply'], ['GET', '/none']]) {
        const request = new XMLHttpRequest();
        request.open(method, url, false);
        request.send();
        console.log(request.getResponseHeader('content-length'), request.responseText.length);
    }";
    Scratch::new()
        .file("reply", "12345")
        .run(&["-e", code, "--root", ".", "--route", "/none=reply,status=204"])
        .prints(&["5 0", "0 0"]);
}

#[test]
fn a_cache_and_an_xml_response_are_refused_by_name() {
    let steps = "await show('/a.xml', { cache: 'only-if-cached', mode: 'same-origin' });
        const request = new XMLHttpRequest();
        request.open('GET', '/a.xml', false);
        request.send();
        try { request.responseXML } catch (error) { console.log(error.name) }";
    Scratch::new()
        .file("a.xml", "<a/>")
        .run(&["-e", &page(steps), "--root", "."])
        .prints(&["NotSupportedError"; 2]);
}

#[test]
fn a_sweep_sees_a_synchronous_request() {
    let code = "setTimeout(() => {
        const request = new XMLHttpRequest();
        request.open('POST', '/save', false);
        request.send('draft');
    }, 5000)";
    let ran = Scratch::new().start(&["shutdown", "-e", code, "--root", "."]).finish();
    assert!(ran.stdout.contains("POST http://localhost/save: draft"), "{ran:#?}");
}
