//! Where a script's stdout and stderr go.

use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::event_loop::Halt;
use crate::platform::Blocking;
use crate::script::{Engine, Stream};
use crate::trace::What;

/// How long a page may go on printing once nobody reads its stdout. It cannot learn of that, so an endless one would
/// otherwise hold up `| head` for ever.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

/// The destination of what scripts print. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Output {
    captured: Option<Captured>,
    /// When stdout was found to have no reader.
    closed_at: Arc<OnceLock<Instant>>,
}

/// What has been written to a capturing [`Output`].
#[derive(Clone, Debug, Default)]
pub struct Captured {
    streams: Arc<Mutex<[Vec<u8>; 2]>>,
    limit: Option<usize>,
}

impl Output {
    /// The process's own streams. Nothing is buffered, so a line shows even if the script then
    /// spins or is killed.
    pub fn standard() -> Self {
        Self::default()
    }

    /// An output that keeps everything in memory, and the means to read it.
    pub fn capture() -> (Self, Captured) {
        Self::keeping(Captured::default())
    }

    /// Like [`capture`](Self::capture), but a stream takes no more than `bytes`. A run that fills stdout is stopped.
    pub fn capture_at_most(bytes: usize) -> (Self, Captured) {
        Self::keeping(Captured { limit: Some(bytes), ..Captured::default() })
    }

    fn keeping(captured: Captured) -> (Self, Captured) {
        (Self { captured: Some(captured.clone()), ..Self::default() }, captured)
    }

    /// Whether this is the process's own stdout and stderr.
    pub fn is_standard(&self) -> bool {
        self.captured.is_none()
    }

    /// Writes all of `bytes`, in one piece with respect to other threads. It waits for a slow reader.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match (&self.captured, stream) {
            (Some(captured), _) => captured.append(stream, bytes),
            (None, Stream::Stderr) => Blocking(io::stderr().lock()).write_all(bytes),
            (None, Stream::Stdout) => {
                let mut stdout = Blocking(io::stdout().lock());
                stdout.write_all(bytes).and_then(|()| stdout.flush())
            }
        }
    }
}

impl Captured {
    /// All that was written to stdout so far.
    pub fn stdout(&self) -> String {
        self.text(Stream::Stdout)
    }

    /// All that was written to stderr so far.
    pub fn stderr(&self) -> String {
        self.text(Stream::Stderr)
    }

    fn append(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let kept = &mut self.streams.lock()[stream as usize];
        match self.limit {
            Some(limit) if kept.len() + bytes.len() > limit => Err(io::Error::other(format!(
                "the output passed the limit of {}",
                bytesize::ByteSize(limit as u64)
            ))),
            _ => kept.write_all(bytes),
        }
    }

    fn text(&self, stream: Stream) -> String {
        String::from_utf8_lossy(&self.streams.lock()[stream as usize]).into()
    }
}

/// Spells out what would steer a terminal, for a message that quotes a script or a file. Line breaks stay.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push(c),
            '\t' => shown.push_str("    "),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(c.escape_default()),
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

impl Engine {
    pub(crate) fn output(&self) -> &Output {
        &self.options().output
    }

    /// Prints for a script that cannot be told that the reader has gone.
    pub(crate) fn write(&self, stream: Stream, bytes: &[u8]) {
        if self.try_write(stream, bytes).is_err()
            && stream == Stream::Stdout
            && self.output().closed_at.get_or_init(Instant::now).elapsed() > TIME_TO_FINISH
        {
            self.context().halt(Halt::OutputClosed);
        }
    }

    /// Prints for the script, and fails if the system does. If stdout is full, the loop is halted instead.
    pub(crate) fn try_write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let cx = self.context();
        cx.before_printing();
        cx.record(|| What::Console {
            stream,
            text: String::from_utf8_lossy(bytes).into(),
            source: self.locate(),
        });
        let Err(error) = self.output().write(stream, bytes) else { return Ok(()) };
        let is_unread = matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset);
        match stream {
            Stream::Stdout if is_unread => return Err(error),
            Stream::Stdout => cx.halt(Halt::Limit(format!("cannot write to stdout: {error}"))),
            Stream::Stderr if self.output().is_standard() => return Err(error),
            // The limit of a capture is no concern of the script's.
            Stream::Stderr => {}
        }
        Ok(())
    }
}
