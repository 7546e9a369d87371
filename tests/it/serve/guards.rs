//! Who may ask, and what becomes of a bad request.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::{Playground, Reply};
use crate::support::{Running, renderloop};

fn good_request(playground: &Playground) -> String {
    playground.request(&json!({ "action": "run", "code": "console.log('ran')" }))
}

#[test]
fn a_job_needs_the_token_of_this_launch() {
    let (playground, other) = (Playground::start(), Playground::start());
    let (request, token) = (good_request(&playground), &playground.token);
    playground.send(&request).is(200, "ran");
    for wrong in [&other.token, &token[1..], &format!("{token}x"), ""] {
        playground.send(request.replace(token, wrong)).is(401, "token");
    }
    playground.send(request.replace("Authorization", "Cookie")).is(401, "token");
}

#[test]
fn the_host_must_be_this_server() {
    let playground = Playground::start();
    let (request, port) = (good_request(&playground), playground.port);
    let own = format!("127.0.0.1:{port}");
    playground.send(request.replace(&own, &format!("localhost:{port}"))).is(200, "ran");
    let names =
        ["other.test", "localhost.test", "127.0.0.1.test"].map(|name| format!("{name}:{port}"));
    for host in names.iter().map(String::as_str).chain(["127.0.0.1", "127.0.0.1:1", ""]) {
        playground.send(request.replace(&own, host)).is(403, "Host");
        playground.send(format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n")).is(403, "Host");
    }
    playground.send("GET / HTTP/1.0\r\n\r\n").is(403, "Host");
    playground.send(request.replace("Origin", "host")).is(400, "more than one host");
}

#[test]
fn another_origin_is_refused_even_with_the_token() {
    let playground = Playground::start();
    let (request, own) =
        (good_request(&playground), format!("http://127.0.0.1:{}", playground.port));
    for origin in ["null", "http://other.test", "http://127.0.0.1:1", &format!("{own}.test"), ""] {
        playground.send(request.replace(&own, origin)).is(403, "Origin");
    }
}

#[test]
fn it_serves_only_its_own_files_under_a_strict_policy_and_without_the_token() {
    let playground = Playground::start();
    for path in ["/", "/?any", "/playground.js", "/playground.css", "/examples.json", "/icon.svg"] {
        let reply = playground.get(path);
        assert!(reply.is(200, "").head.contains("Policy: default-src 'none'; script-src 'self';"));
        assert!(!reply.head.contains("unsafe-") && !reply.head.contains("Access-Control"));
        assert!(!reply.body.contains(&playground.token));
    }
    for path in ["/Cargo.toml", "/../Cargo.toml", "/jobs"] {
        playground.get(path).is(404, "nothing here");
    }
}

#[test]
fn a_malformed_request_is_refused_with_its_fault() {
    let playground = Playground::start();
    let request = good_request(&playground);
    playground.send(b"\x16\x03\x01\xff\r\n\r\n").is(400, "malformed");
    playground.send(request.replace("Length: ", "Length: -")).is(400, "malformed");
    playground
        .send(request.replace("Content-Length", "Transfer-Encoding"))
        .is(411, "Content-Length");
    playground.send(request.replace('{', "[")).is(400, "no job");
    playground.send(request.replace("\"run\"", "\"fly\"")).is(400, "fly");
    for length in [1, 30, request.len() - 1] {
        let stream = playground.begin(&request[..length]);
        stream.shutdown(Shutdown::Write).unwrap();
        Reply::read(stream).is(400, "malformed");
    }
    playground.still_works();
}

#[test]
fn a_request_has_a_largest_size() {
    let playground = Playground::start();
    let job = |spaces| json!({ "action": "run", "code": " ".repeat(spaces) });
    let most = (256 << 10) - job(0).to_string().len();
    playground.send(playground.request(&job(most))).is(200, "");
    playground.send(playground.request(&job(most + 1))).is(413, "256.0 KiB");
    playground.get(&"/long".repeat(7000)).is(431, "32.0 KiB");
}

#[test]
fn slow_clients_hold_nobody_up_and_are_sent_away() {
    let playground = Playground::start();
    let request = good_request(&playground);
    let (mut silent, stalled) =
        (playground.begin(""), playground.begin(&request[..request.len() - 1]));
    let dripping = playground.begin("GET /");
    let mut drip = dripping.try_clone().unwrap();
    thread::spawn(move || {
        while drip.write_all(b"a").is_ok() {
            thread::sleep(Duration::from_millis(100));
        }
    });
    playground.still_works();
    Reply::read(dripping).is(408, "within 5s");
    Reply::read(stalled).is(408, "within 5s");
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_port_that_is_taken_is_named() {
    let playground = Playground::start();
    let port = playground.port.to_string();
    let ran = Running::start(&mut renderloop(&["serve", "--port", &port])).finish();
    ran.exits(2).reports(&format!("cannot listen on port {port}"));
}
