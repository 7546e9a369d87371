//! The life of a script's process.

use std::fs;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use serde_json::json;

use super::{Playground, Reply};
use crate::children::{children, is_running};
use crate::support::{renderloop, signal, wait_until};

/// A job whose process is frozen, so that it neither ends nor times out by itself.
fn frozen_job(playground: &Playground) -> (TcpStream, u32) {
    let earlier = children(&playground.process);
    let client =
        playground.begin(playground.request(&json!({ "action": "run", "code": "for (;;);" })));
    let has_begun =
        |pid: &u32| fs::read_dir(format!("/proc/{pid}/task")).is_ok_and(|it| it.count() > 1);
    let new_child = || {
        children(&playground.process)
            .into_iter()
            .filter(has_begun)
            .find(|pid| !earlier.contains(pid))
    };
    wait_until("the script runs", || new_child().is_some());
    let child = new_child().unwrap();
    signal(child, "STOP");
    (client, child)
}

#[test]
fn a_fifth_job_is_refused_until_a_client_leaves() {
    let playground = Playground::start();
    let mut jobs: Vec<_> = (0..4).map(|_| frozen_job(&playground)).collect();
    let fifth = playground.request(&json!({ "action": "run", "code": "" }));
    playground.send(&fifth).is(503, "4 scripts are running");
    playground.get("/").is(200, "playground");
    jobs.clear();
    wait_until("the scripts are stopped", || children(&playground.process).is_empty());
    wait_until("a seat is free", || playground.send(&fifth).status == 200);
}

#[test]
fn a_crash_costs_only_its_own_job() {
    let playground = Playground::start();
    let (client, child) = frozen_job(&playground);
    signal(child, "KILL");
    Reply::read(client).is(422, "died");
    playground.still_works();
}

#[test]
fn a_script_does_not_outlive_a_killed_server() {
    let mut playground = Playground::start();
    let (_client, child) = frozen_job(&playground);
    signal(child, "CONT");
    playground.process.signal("KILL").wait();
    wait_until("the script has ended", || !is_running(child));
}

/// The test above would also pass if only the script's timeout ended it.
#[test]
fn a_child_that_loses_its_parent_does_not_finish_its_job() {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    writeln!(ours, "{}", json!({ "action": "run", "code": "for (;;);" })).unwrap();
    ours.shutdown(Shutdown::Write).unwrap();
    let mut child =
        renderloop(&["--renderloop-sandbox"]).stdin(OwnedFd::from(theirs)).spawn().unwrap();
    assert_eq!(io::read_to_string(ours).unwrap(), "");
    assert_eq!(child.wait().unwrap().code(), Some(5));
}
