//! `renderloop serve`, as a client on loopback sees it. `tests/browser` has the tests of its page.

mod guards;
mod jobs;
#[cfg(target_os = "linux")]
mod processes;
mod sandbox;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{PATIENCE, Running, renderloop};

/// A server that is killed at the end of the test.
struct Playground {
    process: Running,
    port: u16,
    token: String,
}

#[derive(Debug)]
struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Playground {
    fn start() -> Self {
        Self::start_with(&mut renderloop(&["serve"]))
    }

    fn start_with(command: &mut Command) -> Self {
        let mut process = Running::start(command);
        let address = process.next_line();
        let rest = address.trim_end().strip_prefix("http://127.0.0.1:").unwrap();
        let (port, token) = rest.split_once("/#token=").unwrap();
        Self { process, port: port.parse().unwrap(), token: token.into() }
    }

    /// Opens a connection and sends these bytes.
    fn begin(&self, request: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_ref()).unwrap();
        stream
    }

    fn send(&self, request: impl AsRef<[u8]>) -> Reply {
        Reply::read(self.begin(request))
    }

    fn get(&self, path: &str) -> Reply {
        self.send(format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{}\r\n\r\n", self.port))
    }

    /// The request that the page would send.
    fn request(&self, job: &Value) -> String {
        let (Self { port, token, .. }, body) = (self, job.to_string());
        format!(
            "POST /jobs HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\n\
             Authorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    #[track_caller]
    fn ask(&self, job: Value) -> Value {
        serde_json::from_str(&self.send(self.request(&job)).is(200, "").body).unwrap()
    }

    #[track_caller]
    fn run(&self, host: &str, code: &str) -> Value {
        self.ask(json!({ "action": "run", "host": host, "code": code }))
    }

    #[track_caller]
    fn still_works(&self) {
        assert_eq!(self.run("browser", "console.log(6 * 7)")["stdout"], "42\n");
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("a response");
        Self { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    #[track_caller]
    fn is(&self, status: u16, words: &str) -> &Self {
        assert!(
            self.status == status && self.body.contains(words),
            "{} {}",
            self.status,
            self.body
        );
        self
    }
}

#[track_caller]
fn assert_complains(answer: &Value, words: &str) {
    assert!(answer["stderr"].as_str().unwrap().contains(words), "{}", answer["stderr"]);
}
