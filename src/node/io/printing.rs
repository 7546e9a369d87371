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
    /// Fails if the reader has gone. In Node a worker prints through its parent's stream, so the failure goes there.
    pub(super) fn write_standard(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.before_using(|| Use::Output);
        self.engine
            .try_write(stream, bytes)
            .or_else(|error| self.send_write_failure_to_parent(stream, error))
    }

    /// The script's stream object is made only if it has a failure to report.
    pub(crate) fn print_for_console(
        &self,
        ctx: &Ctx<'_>,
        stream: Stream,
        text: &str,
    ) -> Result<()> {
        self.write_standard(stream, text.as_bytes()).or_else(|error| {
            call_builtin(ctx, STDIO, "consoleFailed", (descriptor_of(stream), SystemFailure(error)))
        })
    }

    pub(crate) fn hear_of_write_failure(&self, stream: Stream, error: io::Error) {
        if let Err(error) = self.send_write_failure_to_parent(stream, error) {
            let details = (descriptor_of(stream), SystemFailure(error));
            self.call(|ctx| call_builtin(ctx, STDIO, "workerFailed", details));
        }
    }
}
