//! One request and its response, within limits on size and time.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

pub(super) const JSON: &str = "application/json";

/// Cookies that other servers on this machine have set come along too.
const LARGEST_HEAD: u64 = 32 << 10;
const MOST_HEADERS: usize = 64;
const LARGEST_BODY: u64 = 256 << 10;
/// For a whole request to come in, and again for a whole response to go out.
const PATIENCE: Duration = Duration::from_secs(5);
/// For the rest of a refused request to come in.
const LINGER: Duration = Duration::from_secs(1);

const USUAL_HEADERS: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
        connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
        require-trusted-types-for 'script'\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n";

#[derive(Clone, Copy, Debug)]
pub(super) enum Status {
    Ok = 200,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    RequestTimeout = 408,
    LengthRequired = 411,
    ContentTooLarge = 413,
    UnprocessableContent = 422,
    HeadersTooLarge = 431,
    ServiceUnavailable = 503,
}

pub(super) struct Response {
    status: Status,
    content_type: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: Status::Ok, content_type, body: body.into() }
    }

    pub fn text(status: Status, text: impl Display) -> Self {
        Self { status, content_type: "text/plain", body: format!("{text}\n").into() }
    }

    fn malformed(cause: impl Display) -> Self {
        Self::text(Status::BadRequest, format!("the request is malformed: {cause}"))
    }
}

impl From<io::Error> for Response {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::TimedOut | ErrorKind::WouldBlock => Self::text(
                Status::RequestTimeout,
                format!("a request must arrive within {PATIENCE:?}"),
            ),
            _ => Self::malformed(error),
        }
    }
}

/// A request without its body.
pub(super) struct Head {
    pub method: String,
    /// Without the query.
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    fn parse(bytes: &[u8]) -> Result<Self, Response> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let is_complete = request.parse(bytes).map_err(Response::malformed)?.is_complete();
        let (true, Some(method), Some(target)) = (is_complete, request.method, request.path) else {
            return Err(Response::malformed("it ends early"));
        };
        let path = target.split_once('?').map_or(target, |(path, _)| path);
        let headers = request.headers.iter();
        let headers = headers.map(|it| (it.name.into(), String::from_utf8_lossy(it.value).into()));
        Ok(Self { method: method.into(), path: path.into(), headers: headers.collect() })
    }

    /// Refuses a header that is given twice.
    pub fn header(&self, name: &str) -> Result<Option<&str>, Response> {
        let mut found = self.headers.iter().filter(|(it, _)| it.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (first, None) => Ok(first.map(|(_, value)| value.as_str())),
            _ => Err(Response::malformed(format!("it has more than one {name}"))),
        }
    }
}

pub(super) struct Connection(BufReader<Hurried>);

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        let _ = stream.set_nodelay(true);
        Self(BufReader::new(Hurried { stream, deadline: Instant::now() + PATIENCE }))
    }

    /// Waits for the first byte.
    pub fn has_request(&mut self) -> bool {
        self.0.fill_buf().is_ok_and(|bytes| !bytes.is_empty())
    }

    pub fn read_head(&mut self) -> Result<Head, Response> {
        let (mut reader, mut bytes) = (self.0.by_ref().take(LARGEST_HEAD), Vec::new());
        while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
            match reader.read_until(b'\n', &mut bytes)? {
                0 if reader.limit() == 0 => {
                    return Err(too_large(Status::HeadersTooLarge, LARGEST_HEAD));
                }
                0 => break,
                _ => {}
            }
        }
        Head::parse(&bytes)
    }

    pub fn read_body(&mut self, head: &Head) -> Result<Vec<u8>, Response> {
        let (Some(length), None) =
            (head.header("content-length")?, head.header("transfer-encoding")?)
        else {
            return Err(Response::text(
                Status::LengthRequired,
                "the request needs a Content-Length",
            ));
        };
        let length: u64 = length.parse().map_err(Response::malformed)?;
        if length > LARGEST_BODY {
            return Err(too_large(Status::ContentTooLarge, LARGEST_BODY));
        }
        let mut body = vec![0; length as usize];
        self.0.read_exact(&mut body)?;
        Ok(body)
    }

    /// Whether the client still waits for its response.
    pub fn is_open(&self) -> bool {
        let stream = &self.0.get_ref().stream;
        let peeked = stream.set_nonblocking(true).and_then(|()| stream.peek(&mut [0]));
        let is_open =
            peeked.map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0);
        stream.set_nonblocking(false).is_ok() && is_open
    }

    /// Responds, and closes. A client that has gone is no error.
    pub fn finish(self, response: &Response) {
        let _ = self.0.into_inner().finish(response);
    }
}

fn too_large(status: Status, limit: u64) -> Response {
    Response::text(status, format!("the request is larger than the limit of {}", ByteSize(limit)))
}

/// A stream with one deadline for all its calls. A timeout for each would let a client send a byte now and then.
struct Hurried {
    stream: TcpStream,
    deadline: Instant,
}

impl Hurried {
    fn time_left(&self) -> io::Result<Duration> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() { Err(ErrorKind::TimedOut.into()) } else { Ok(left) }
    }

    fn finish(mut self, Response { status, content_type, body }: &Response) -> io::Result<u64> {
        let head = format!(
            "HTTP/1.1 {} {status:?}\r\nContent-Type: {content_type}; charset=utf-8\r\n\
             Content-Length: {}\r\n{USUAL_HEADERS}\r\n",
            *status as u16,
            body.len()
        );
        self.deadline = Instant::now() + PATIENCE;
        self.write_all(head.as_bytes())?;
        self.write_all(body)?;
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with bytes unread would reset the connection, and the client could lose the response.
        self.deadline = Instant::now() + LINGER;
        io::copy(&mut self, &mut io::sink())
    }
}

impl Read for Hurried {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.set_read_timeout(Some(self.time_left()?))?;
        self.stream.read(buffer)
    }
}

impl Write for Hurried {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.set_write_timeout(Some(self.time_left()?))?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
