//! Streams a trace in the Trace Event format, which Perfetto and `chrome://tracing` open.
//!
//! The file is a bare array, and only whole events are written to it. Those tools accept such an
//! array without its closing bracket, so the trace of a process that was killed opens too.

mod output;
mod record;
mod translator;

use std::io::{self, Write};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::trace::{Event, Sink};
pub use output::TraceOutput;
use record::Record;
use translator::Translator;

/// An event is in the file this long after it happened, even if nothing follows it.
const FLUSH_PERIOD: Duration = Duration::from_millis(50);
const BUFFER_BYTES: usize = 64 << 10;

/// A [`Sink`] that writes a Trace Event file. Clones share it.
#[derive(Clone)]
pub struct TraceFile(Arc<Mutex<Translator>>);

impl TraceFile {
    /// Starts the array, and a thread that keeps `file` up to date until the last clone is dropped.
    pub fn new(file: impl Write + Send + 'static) -> io::Result<Self> {
        let output =
            Output { file: Some(Box::new(file)), buffer: b"[".to_vec(), ..Output::default() };
        let translator = Arc::new(Mutex::new(Translator::new(output)));
        let watched = Arc::downgrade(&translator);
        thread::Builder::new().name("trace-file".into()).spawn(move || keep_flushing(&watched))?;
        Ok(Self(translator))
    }

    /// Closes the array, and returns the first error in writing it. Later events are ignored.
    pub fn finish(&self) -> io::Result<()> {
        let output = &mut self.0.lock().output;
        output.buffer.extend(b"\n]\n");
        output.flush();
        output.file = None;
        output.error.take().map_or(Ok(()), Err)
    }
}

impl Sink for TraceFile {
    fn record(&self, event: Event) {
        self.0.lock().translate(event);
    }
}

fn keep_flushing(translator: &Weak<Mutex<Translator>>) {
    while translator.upgrade().map(|it| it.lock().output.flush()).is_some() {
        thread::sleep(FLUSH_PERIOD);
    }
}

#[derive(Default)]
struct Output {
    file: Option<Box<dyn Write + Send>>,
    buffer: Vec<u8>,
    has_events: bool,
    error: Option<io::Error>,
}

impl Output {
    fn push(&mut self, record: &Record) {
        let separator = if std::mem::replace(&mut self.has_events, true) { ",\n" } else { "\n" };
        self.buffer.extend(separator.as_bytes());
        serde_json::to_writer(&mut self.buffer, record).expect("a vector takes any JSON");
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        // A kill must not leave a lone bracket, which nothing marks as a trace.
        if self.buffer == b"[" {
            return;
        }
        if let Some(Err(error)) = self.file.as_mut().map(|file| file.write_all(&self.buffer)) {
            (self.file, self.error) = (None, Some(error));
        }
        self.buffer.clear();
    }
}
