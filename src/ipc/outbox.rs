//! One direction of a link, at its sending end. The module docs of `ipc` argue the protocol.

use std::fmt;
use std::sync::LazyLock;

use ipc_channel::ipc::IpcSender;
use ipc_channel::platform::OsIpcSender;
use serde::{Deserialize, Serialize};

use super::record::{self, MAX_MESSAGE_BYTES, Record};

/// How many frames may be on their way.
const WINDOW: u64 = 4;

/// A full window, with the kernel's bookkeeping, stays well inside the socket's buffer.
pub(super) static FRAME_BYTES: LazyLock<usize> =
    LazyLock::new(|| (OsIpcSender::get_max_fragment_size() / 6).min(32 << 10));

/// One ipc-channel message.
#[derive(Serialize, Deserialize)]
pub(super) struct Frame {
    /// How many frames of the other direction have been read, in all.
    pub(super) acknowledged: u64,
    /// The sender's window is filling, so it cannot wait for an acknowledgement to ride on a reply.
    pub(super) wants_acknowledgement: bool,
    /// Empty in a bare acknowledgement, which is itself not counted.
    #[serde(with = "serde_bytes")]
    pub(super) bytes: Vec<u8>,
}

/// Why a message was not sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The other end is gone, or the renderer is shutting down.
    #[error("the link is closed")]
    Closed,
    /// The peer has stopped reading, and [`MAX_UNSENT_BYTES`](super::MAX_UNSENT_BYTES) are waiting.
    #[error("the peer is not reading its messages")]
    Full,
    /// It is this many bytes, which is more than [`MAX_MESSAGE_BYTES`].
    #[error("a message of {0} bytes is over the limit of {limit} MiB", limit = MAX_MESSAGE_BYTES >> 20)]
    TooLarge(usize),
    /// Its type cannot be written with postcard.
    #[error("the message cannot be encoded: {0}")]
    Unencodable(String),
}

/// A refused message, handed back.
#[derive(thiserror::Error)]
#[error("{refusal}")]
pub struct SendError<M> {
    /// The message.
    pub message: M,
    /// Why.
    pub refusal: Refusal,
}

impl<M> fmt::Debug for SendError<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refusal.fmt(f)
    }
}

pub(super) struct Outbox {
    /// `None` once the stream has ended or broken.
    channel: Option<IpcSender<Frame>>,
    stream: Vec<u8>,
    /// How much of `stream` has left.
    written: usize,
    frames_sent: u64,
    frames_acknowledged: u64,
    /// What the next frame acknowledges of the other direction.
    pub(super) frames_read: u64,
    ending: bool,
}

impl Outbox {
    pub(super) fn new(channel: IpcSender<Frame>) -> Self {
        Self {
            channel: Some(channel),
            stream: Vec::new(),
            written: 0,
            frames_sent: 0,
            frames_acknowledged: 0,
            frames_read: 0,
            ending: false,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.channel.is_some() && !self.ending
    }

    pub(super) fn has_ended(&self) -> bool {
        self.channel.is_none()
    }

    pub(super) fn unsent_bytes(&self) -> usize {
        self.stream.len() - self.written
    }

    pub(super) fn awaits_acknowledgement(&self) -> bool {
        self.frames_sent - self.frames_acknowledged >= WINDOW / 2
    }

    /// Buffers a record. It leaves with a later [`flush`](Self::flush).
    #[inline]
    pub(super) fn append<M: Serialize>(&mut self, record: &Record<M>) -> Result<(), Refusal> {
        if self.is_open() { record::encode(record, &mut self.stream) } else { Err(Refusal::Closed) }
    }

    /// Sends as much as the window allows.
    #[inline]
    pub(super) fn flush(&mut self) {
        while self.unsent_bytes() > 0 && self.frames_sent - self.frames_acknowledged < WINDOW {
            self.send_frame();
        }
        if self.ending && self.unsent_bytes() == 0 {
            self.channel = None;
        }
    }

    pub(super) fn on_acknowledged(&mut self, frames: u64) {
        self.frames_acknowledged = frames.clamp(self.frames_acknowledged, self.frames_sent);
        self.flush();
    }

    pub(super) fn send_bare_acknowledgement(&mut self) {
        self.transmit(Vec::new(), false);
    }

    /// Refuses more, and closes the channel once the rest has left.
    pub(super) fn end(&mut self) {
        self.ending = true;
        self.flush();
    }

    /// Closes the channel now, and forgets the rest.
    pub(super) fn abandon(&mut self) {
        (self.channel, self.stream, self.written) = (None, Vec::new(), 0);
    }

    fn send_frame(&mut self) {
        let bytes = self.stream[self.written..][..self.unsent_bytes().min(*FRAME_BYTES)].to_vec();
        self.written += bytes.len();
        if self.written >= self.unsent_bytes() {
            self.stream.drain(..std::mem::take(&mut self.written));
            self.stream.shrink_to(self.stream.len().max(8 * *FRAME_BYTES));
        }
        self.frames_sent += 1;
        self.transmit(bytes, self.awaits_acknowledgement());
    }

    fn transmit(&mut self, bytes: Vec<u8>, wants_acknowledgement: bool) {
        let frame = Frame { acknowledged: self.frames_read, wants_acknowledgement, bytes };
        if self.channel.as_ref().is_none_or(|channel| channel.send(frame).is_err()) {
            self.abandon();
        }
    }
}
