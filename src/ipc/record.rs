//! What a link's byte stream holds: records, each behind its length.

use std::fmt::{self, Debug, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::trace::{Event, Id, Text, Time};

/// The largest message, once encoded: 256 MiB.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;

const HEADER: usize = size_of::<u32>();

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Record<M> {
    Message(M),
    /// A message of a traced or simulated run. `arrival` is its virtual time.
    Detailed {
        message: M,
        arrival: Option<Time>,
        id: Option<Id>,
    },
    /// On the virtual clock: the peer has answered this many more calls in full.
    Settled(u32),
    Trace(Box<Event>),
    /// This many messages with this label were given to `send_at`, and will never leave.
    Withheld(Text, u64),
}

impl<M> Record<M> {
    pub(super) fn new(message: M, arrival: Option<Time>, id: Option<Id>) -> Self {
        match (arrival, id) {
            (None, None) => Self::Message(message),
            _ => Self::Detailed { message, arrival, id },
        }
    }
}

/// Appends `record` to `stream`, or leaves it as it was.
pub(super) fn encode<M: Serialize>(
    record: &Record<M>,
    stream: &mut Vec<u8>,
) -> Result<(), Refusal> {
    let start = stream.len();
    stream.extend([0; HEADER]);
    let encoded = postcard::to_io(record, &mut *stream).map(drop);
    let length = stream.len() - start - HEADER;
    let refusal = match encoded {
        Err(error) => Refusal::Unencodable(error.to_string()),
        Ok(()) if length > MAX_MESSAGE_BYTES => Refusal::TooLarge(length),
        Ok(()) => {
            stream[start..][..HEADER].copy_from_slice(&(length as u32).to_le_bytes());
            return Ok(());
        }
    };
    stream.truncate(start);
    stream.shrink_to_fit();
    Err(refusal)
}

/// The other end sent something that is not a record.
#[derive(Debug, thiserror::Error)]
pub(super) enum Garbled {
    #[error("it announced a message of {0} bytes, which is over the limit")]
    TooLarge(usize),
    #[error("it sent a message that cannot be decoded: {0}")]
    Undecodable(#[from] postcard::Error),
}

/// Puts records together again from frames that may end anywhere.
#[derive(Default)]
pub(super) struct Decoder {
    unfinished: Vec<u8>,
}

impl Decoder {
    /// Calls `each` with every record that `frame` completes, and with its size.
    pub(super) fn decode<M: DeserializeOwned>(
        &mut self,
        frame: Vec<u8>,
        mut each: impl FnMut(Record<M>, usize),
    ) -> Result<(), Garbled> {
        if self.unfinished.is_empty() {
            self.unfinished = frame;
        } else {
            self.unfinished.extend(frame);
        }
        let mut rest = self.unfinished.as_slice();
        while let Some((header, body)) = rest.split_first_chunk::<HEADER>() {
            let length = u32::from_le_bytes(*header) as usize;
            if length > MAX_MESSAGE_BYTES {
                return Err(Garbled::TooLarge(length));
            }
            let Some((record, after)) = body.split_at_checked(length) else { break };
            each(postcard::from_bytes(record)?, length);
            rest = after;
        }
        if rest.len() < self.unfinished.len() {
            self.unfinished = rest.to_vec();
        }
        Ok(())
    }
}

/// What the trace calls a message: its variant or type, as its `Debug` output begins.
pub(super) fn label(message: &impl Debug) -> Text {
    struct FirstWord(String);

    impl Write for FirstWord {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
            self.0.push_str(&text[..end.unwrap_or(text.len())]);
            // Failing stops the formatter before it gets to the payload.
            end.map_or(Ok(()), |_| Err(fmt::Error))
        }
    }

    let mut word = FirstWord(String::new());
    let _ = write!(word, "{message:?}");
    if word.0.starts_with(char::is_alphabetic) { word.0.into() } else { "message".into() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(256))]

        #[test]
        fn records_survive_any_cut(messages: Vec<String>, cut in 1..40usize) {
            let mut stream = Vec::new();
            for message in &messages {
                encode(&Record::Message(message), &mut stream).unwrap();
            }
            let (mut decoder, mut decoded) = (Decoder::default(), Vec::new());
            for frame in stream.chunks(cut) {
                decoder.decode(frame.to_vec(), |record, _| decoded.push(record)).unwrap();
            }
            prop_assert_eq!(decoded, messages.into_iter().map(Record::Message).collect::<Vec<_>>());
        }

        #[test]
        fn noise_is_refused_or_decoded_within_its_length(body: Vec<u8>) {
            let frame = [&(body.len() as u32).to_le_bytes(), body.as_slice()].concat();
            let mut sizes = Vec::new();
            let result = Decoder::default().decode::<Vec<String>>(frame, |_, size| sizes.push(size));
            prop_assert_eq!(sizes, if result.is_ok() { vec![body.len()] } else { vec![] });
        }
    }

    #[test]
    fn an_absurd_length_is_refused_before_its_body_comes() {
        let result = Decoder::default().decode::<u8>(vec![0xff; 4], |_, _| {});
        assert!(matches!(result, Err(Garbled::TooLarge(_))));
    }

    #[test]
    fn labels_leave_the_payload_out() {
        assert_eq!(label(&Some("secret")), "Some");
        assert_eq!(label(&"secret"), "message");
    }
}
