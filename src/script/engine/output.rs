//! Where a script's stdout and stderr go.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::event_loop::{Halt, Handle};
use crate::platform::Blocking;
use crate::script::{Engine, Stream, Unsupported};
use crate::trace::What;

/// How long a page may go on printing once nobody reads its stdout. It cannot learn of that, so an endless one would
/// otherwise hold up `| head` for ever.
const TIME_TO_FINISH: Duration = Duration::from_secs(2);

/// The destination of what scripts print. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Output {
    destination: Destination,
    /// When stdout was found to have no reader.
    closed_at: Arc<OnceLock<Instant>>,
}

#[derive(Clone, Debug, Default)]
enum Destination {
    #[default]
    Standard,
    Captured(Captured),
    /// The output of another process.
    Forwarded(Arc<dyn Forward>),
}

/// Takes what is printed to the process that has the real [`Output`].
pub(crate) trait Forward: fmt::Debug + Send + Sync {
    fn print(&self, stream: Stream, bytes: &[u8]);
    fn remark(&self, text: &str);
}

/// What has been written to a capturing [`Output`].
#[derive(Clone, Debug, Default)]
pub struct Captured {
    kept: Arc<Mutex<Kept>>,
    limit: Option<usize>,
}

#[derive(Debug, Default)]
struct Kept {
    streams: [Vec<u8>; 2],
    /// The parts of the streams that the script wrote, in their order. Neighbours are joined.
    printed: Vec<(Stream, Range<usize>)>,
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
        (Self { destination: Destination::Captured(captured.clone()), ..Self::default() }, captured)
    }

    pub(crate) fn forwarding(to: Arc<dyn Forward>) -> Self {
        Self { destination: Destination::Forwarded(to), ..Self::default() }
    }

    /// Whether this is the process's own stdout and stderr.
    pub fn is_standard(&self) -> bool {
        matches!(self.destination, Destination::Standard)
    }

    /// Writes all of `bytes`, in one piece with respect to other threads. It waits for a slow reader.
    pub fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match (&self.destination, stream) {
            (Destination::Captured(captured), _) => captured.print(stream, bytes),
            (Destination::Forwarded(to), _) => {
                to.print(stream, bytes);
                Ok(())
            }
            (Destination::Standard, Stream::Stderr) => {
                Blocking(io::stderr().lock()).write_all(bytes)
            }
            (Destination::Standard, Stream::Stdout) => {
                let mut stdout = Blocking(io::stdout().lock());
                stdout.write_all(bytes).and_then(|()| stdout.flush())
            }
        }
    }

    /// Writes renderloop's own words to stderr. They are no part of what the script printed.
    pub(crate) fn remark(&self, text: &str) {
        // There is nowhere else to say that this failed.
        match &self.destination {
            Destination::Captured(captured) => {
                _ = captured.append(&mut captured.kept.lock(), Stream::Stderr, text.as_bytes());
            }
            Destination::Forwarded(to) => to.remark(text),
            Destination::Standard => _ = self.write(Stream::Stderr, text.as_bytes()),
        }
    }

    /// Prints for a script on `main`, and fails if the system does. If stdout is full, the loop is halted instead.
    fn try_print(
        &self,
        run: (&Handle, &Unsupported),
        stream: Stream,
        bytes: &[u8],
    ) -> io::Result<()> {
        let Err(error) = self.write(stream, bytes) else { return Ok(()) };
        let (main, unsupported) = run;
        let is_unread = matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset);
        match stream {
            Stream::Stdout if is_unread => return Err(error),
            Stream::Stdout => main.halt(Halt::Limit(format!("cannot write to stdout: {error}"))),
            Stream::Stderr if self.is_standard() => return Err(error),
            // The limit of a capture is no concern of the script's, but what is dropped cannot be compared.
            Stream::Stderr => unsupported.note(&format!("stderr was cut short: {error}")),
        }
        Ok(())
    }

    /// The same for a script that cannot be told that the reader has gone.
    pub(crate) fn print(&self, run: (&Handle, &Unsupported), stream: Stream, bytes: &[u8]) {
        if self.try_print(run, stream, bytes).is_err()
            && stream == Stream::Stdout
            && self.closed_at.get_or_init(Instant::now).elapsed() > TIME_TO_FINISH
        {
            run.0.halt(Halt::OutputClosed);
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

    /// What the script printed, cut wherever it changed streams.
    #[cfg(feature = "lab")]
    pub(crate) fn printed(&self) -> Vec<(Stream, Vec<u8>)> {
        let Kept { streams, printed } = &*self.kept.lock();
        let mut parts: Vec<(Stream, Vec<u8>)> = Vec::new();
        for (stream, range) in printed {
            let bytes = &streams[*stream as usize][range.clone()];
            match parts.last_mut() {
                Some((last, part)) if last == stream => part.extend(bytes),
                _ => parts.push((*stream, bytes.to_vec())),
            }
        }
        parts
    }

    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let kept = &mut *self.kept.lock();
        let added = self.append(kept, stream, bytes)?;
        match kept.printed.last_mut() {
            _ if added.is_empty() => {}
            Some((last, range)) if *last == stream && range.end == added.start => {
                range.end = added.end
            }
            _ => kept.printed.push((stream, added)),
        }
        Ok(())
    }

    fn append(&self, kept: &mut Kept, stream: Stream, bytes: &[u8]) -> io::Result<Range<usize>> {
        let kept = &mut kept.streams[stream as usize];
        match self.limit {
            Some(limit) if kept.len() + bytes.len() > limit => Err(io::Error::other(format!(
                "the output passed the limit of {}",
                bytesize::ByteSize(limit as u64)
            ))),
            _ => kept.write_all(bytes).map(|()| kept.len() - bytes.len()..kept.len()),
        }
    }

    fn text(&self, stream: Stream) -> String {
        String::from_utf8_lossy(&self.kept.lock().streams[stream as usize]).into()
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

/// [`printable`], for text that must not break the line that it is put in.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

impl Engine {
    pub(crate) fn output(&self) -> &Output {
        &self.options().output
    }

    /// Prints renderloop's own words about the script.
    pub(crate) fn remark(&self, text: &str) {
        self.trace_printing(Stream::Stderr, text.as_bytes());
        self.output().remark(text);
    }

    fn trace_printing(&self, stream: Stream, bytes: &[u8]) {
        self.context().record(|| What::Console {
            stream,
            text: String::from_utf8_lossy(bytes).into(),
            source: self.locate(),
        });
    }

    /// Prints for a script that cannot be told that the reader has gone.
    pub(crate) fn write(&self, stream: Stream, bytes: &[u8]) {
        self.output().print(self.prepare_to_print(stream, bytes), stream, bytes);
    }

    /// Prints for the script, and fails if the system does. If stdout is full, the loop is halted instead.
    pub(crate) fn try_write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.output().try_print(self.prepare_to_print(stream, bytes), stream, bytes)
    }

    fn prepare_to_print(&self, stream: Stream, bytes: &[u8]) -> (&Handle, &Unsupported) {
        self.charge_printing(bytes.len());
        self.context().before_printing();
        self.trace_printing(stream, bytes);
        (self.context().handle(), &self.options().unsupported)
    }
}
