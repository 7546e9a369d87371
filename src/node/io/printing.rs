//! Writes to stdout and stderr, and how a script learns that their reader has gone.

use std::io;

use rquickjs::{Ctx, Result};

use super::conflicts::Use;
use super::failure::SystemFailure;
use crate::node::Node;
use crate::script::{Stream, call_builtin};

const STDIO: &str = "node/io/js/stdio.js";

pub(super) fn stream_of(fd: i32) -> Stream {
    if fd == 1 { Stream::Stdout } else { Stream::Stderr }
}

fn descriptor_of(stream: Stream) -> i32 {
    if stream == Stream::Stdout { 1 } else { 2 }
}

impl Node {
    /// Fails if the reader has gone.
    pub(super) fn write_standard(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.before_using(|| Use::Output);
        self.engine.try_write(stream, bytes)
    }

    /// The main thread's stream is made only if it has a failure to report. A worker always prints through its own.
    pub(crate) fn print_for_console(
        &self,
        ctx: &Ctx<'_>,
        stream: Stream,
        text: &str,
    ) -> Result<()> {
        if self.is_worker() {
            return call_builtin(ctx, STDIO, "logThroughStream", (descriptor_of(stream), text));
        }
        self.write_standard(stream, text.as_bytes()).or_else(|error| {
            call_builtin(ctx, STDIO, "consoleFailed", (descriptor_of(stream), SystemFailure(error)))
        })
    }
}
