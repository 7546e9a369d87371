//! The playground: a page on loopback that edits a script, and has it run, compared or explored.
//!
//! ```no_run
//! use renderloop::serve::{Server, work_if_child};
//!
//! work_if_child();
//! let server = Server::bind(0)?;
//! println!("{}", server.address());
//! server.run();
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! A connection has one thread and carries one request. `http` reads it within limits, and `guard` decides who may
//! ask. The `page` is the same for everyone, so it needs no token. A `job` does, and is done in a `sandbox`, one process
//! for each. This process never parses or runs a script.

mod examples;
mod guard;
mod http;
mod job;
mod page;
mod sandbox;
mod seats;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use guard::Guard;
use http::{Connection, Head, Response, Status};
pub use sandbox::work_if_child;
use seats::Seats;

const MOST_CONNECTIONS: usize = 128;
const MOST_JOBS: usize = 4;
/// With no descriptors left, accepting fails until a connection ends.
const ACCEPT_PAUSE: Duration = Duration::from_millis(20);

/// A playground that is listening. Its program must call [`work_if_child`] first in `main`.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    service: Arc<Service>,
}

#[derive(Debug)]
struct Service {
    guard: Guard,
    jobs: Seats,
}

impl Server {
    /// Listens on this port of 127.0.0.1, or on a free one if it is 0.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        Ok(Self { listener, service: Arc::new(Service { guard, jobs: Seats::new(MOST_JOBS) }) })
    }

    /// The URL to open. It holds the token, so whoever has it can run scripts.
    pub fn address(&self) -> String {
        self.service.guard.address()
    }

    /// Serves until the process ends, which also ends the scripts that are running.
    pub fn run(self) -> ! {
        let connections = Seats::new(MOST_CONNECTIONS);
        loop {
            let Ok((stream, _)) = self.listener.accept() else {
                thread::sleep(ACCEPT_PAUSE);
                continue;
            };
            // Without a seat or a thread, the connection is closed unanswered.
            let Some(seat) = connections.take() else { continue };
            let service = self.service.clone();
            let _ = thread::Builder::new().name("connection".into()).spawn(move || {
                service.attend(stream);
                drop(seat);
            });
        }
    }
}

impl Service {
    fn attend(&self, stream: TcpStream) {
        let mut connection = Connection::new(stream);
        // A browser opens connections ahead of need, and would take a refusal for a later request's answer.
        if connection.has_request() {
            let response = self.answer(&mut connection).unwrap_or_else(|refusal| refusal);
            connection.finish(&response);
        }
    }

    fn answer(&self, connection: &mut Connection) -> Result<Response, Response> {
        let head = connection.read_head()?;
        self.guard.check_site(&head)?;
        let found = match (head.method.as_str(), head.path.as_str()) {
            ("POST", "/jobs") => Some(self.do_job(&head, connection)?),
            ("GET", path) => page::file(path),
            _ => None,
        };
        found.ok_or_else(|| Response::text(Status::NotFound, "there is nothing here"))
    }

    fn do_job(&self, head: &Head, connection: &mut Connection) -> Result<Response, Response> {
        self.guard.check_token(head)?;
        let job = serde_json::from_slice(&connection.read_body(head)?).map_err(|error| {
            Response::text(Status::BadRequest, format!("this is no job: {error}"))
        })?;
        let _seat = self.jobs.take().ok_or_else(|| {
            let reason = format!("{MOST_JOBS} scripts are running already; try again in a moment");
            Response::text(Status::ServiceUnavailable, reason)
        })?;
        match sandbox::perform(&job, || connection.is_open()) {
            Ok(answer) => Ok(Response::ok(http::JSON, answer)),
            Err(failure) => Err(Response::text(Status::UnprocessableContent, failure)),
        }
    }
}
